"""Makes text from users, models and tools safe to store and to show."""

import itertools
import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

REDACTED = "[key removed]"
BINARY_DIFF = "Binary or large file: "
"""Part of the stored diff format: starts the line that stands in for such a file's hunks."""
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def well_formed(text: str) -> str:
    """Join surrogate pairs that a stream split, and replace lone ones."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def printable(text: str) -> str:
    """Replace what a terminal would obey: escape sequences and bidirectional overrides."""
    return _CONTROLS.sub("\ufffd", well_formed(text).replace("\r\n", "\n"))


def one_line(text: str, width: int = 100) -> str:
    line = " ".join(text[: width * 8].split())
    return line if len(line) <= width else line[: width - 1] + "…"


def head_and_tail(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]}\n[… {len(text) - 2 * half:,} characters left out …]\n{text[-half:]}"


def redact(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, REDACTED)
    return text


def json_problem(error: Exception) -> str:
    """Describe a JSON error. Python's own message for a trailing comma points past the comma."""
    if isinstance(error, json.JSONDecodeError):
        before = error.doc[: error.pos].rstrip()
        if before.endswith(",") and error.doc.startswith(("}", "]"), error.pos):
            line = before.count("\n") + 1
            return f"remove the comma after the last item, on line {line}"
    return str(error)


def numbered(stem: str, joint: str = "-") -> Iterator[str]:
    """`cat`, `cat-2`, `cat-3` and so on, to find a name that is free."""
    yield stem
    yield from (f"{stem}{joint}{number}" for number in itertools.count(2))


def numbered_files(path: str) -> Iterator[str]:
    """`cat.png`, `cat-2.png` and so on."""
    stem, suffix = posixpath.splitext(path)
    return (each + suffix for each in numbered(stem))


def first_few(names: Sequence[str], limit: int = 5) -> str:
    """Such as `a, b and 3 more`."""
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def slug(words: str, default: str = "game") -> str:
    """For the name of a file or folder."""
    return "-".join(re.findall(r"\w+", words.lower())[:5])[:40] or default


def count(number: int, noun: str) -> str:
    """`1 file`, `2 files`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clock_time(seconds: float) -> str:
    """`0:07`, `4:10`, `75:00`."""
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def money(dollars: float) -> str:
    """Rounded to cents, unless that would show a cost as zero."""
    return f"${max(dollars, 0.0001):.4f}" if 0 < dollars < 0.01 else f"${dollars:,.2f}"


def suggest(word: str, known: list[str], otherwise: str = "") -> str:
    import difflib

    if close := difflib.get_close_matches(word, known):
        # Of the close ones, the one with the same letters: `modle` is `model`, not `mode`.
        best = max(close, key=lambda name: difflib.SequenceMatcher(None, word, name).quick_ratio())
        return f"Did you mean `{best}`?"
    return otherwise or f"Choose from: {', '.join(known)}."
