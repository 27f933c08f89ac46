"""The units that a document is made of. A block is drawn only once it is in view."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from textual.strip import Strip

from ..theme import Theme, Tone
from .code import MAX_LINE_LENGTH, highlight
from .diffs import SIGNS, draw_diff, parse_diff
from .lines import BLANK, bullet, fit, fold, indent, line, prose, spread

T = TypeVar("T")
LINES_PER_BLOCK = 50
Draw = Callable[[int, Theme], list[Strip]]


class Block:
    selectable = False
    gap = False
    """A blank line goes above it."""
    _drawn: tuple[int, Theme, list[Strip]] | None = None

    @property
    def gap_rows(self) -> int:
        return 1 if self.gap else 0

    def source(self) -> str:
        """What is searched and copied."""
        return ""

    def draw(self, width: int, theme: Theme) -> list[Strip]:
        raise NotImplementedError

    def lines(self, width: int, theme: Theme) -> list[Strip]:
        if self._drawn is None or self._drawn[:2] != (width, theme):
            rows = self.draw(width, theme)
            self._drawn = (width, theme, [BLANK, *rows] if self.gap and rows else rows)
        return self._drawn[2]

    def invalidate(self) -> None:
        self._drawn = None


class CustomBlock(Block):
    def __init__(self, draw: Draw, source: str = "", gap: bool = False) -> None:
        self._draw, self._source, self.gap = draw, source, gap

    def source(self) -> str:
        return self._source

    def draw(self, width: int, theme: Theme) -> list[Strip]:
        return self._draw(width, theme)


@dataclass(eq=False)
class Row(Block):
    """An item of a list."""

    value: object
    label: str
    note: str = ""
    """At the right."""
    detail: str = ""
    """On a second line."""
    mark: str = ""
    tone: Tone = "muted"
    aside: str = ""
    """Straight after the label."""
    selectable: bool = True
    gap: bool = False
    footnote: str = ""
    """On a line after `detail`."""

    def source(self) -> str:
        return f"{self.label} {self.aside} {self.detail}"

    def draw(self, width: int, theme: Theme) -> list[Strip]:
        mark = f"{self.mark} " if self.mark else ""
        aside = (f"  {self.aside}" if self.aside else "", theme.muted)
        left = line((mark, theme[self.tone]), (self.label, theme.text), aside)
        rows = [spread(left, line((self.note, theme.muted)), width)]
        for text in filter(None, (self.detail, self.footnote)):
            rows.append(fit(line((" " * len(mark) + text, theme.muted)), width))
        return rows


def paragraph(text: str, tone: Tone = "text", gap: bool = False) -> Block:
    return CustomBlock(lambda width, theme: prose(text, theme[tone], width), text, gap)


def heading(text: str, gap: bool = True) -> Block:
    return CustomBlock(lambda width, theme: prose(text, theme.title, width), text, gap)


def marked(mark: str, tone: Tone, text: str, gap: bool = False) -> Block:
    def draw(width: int, theme: Theme) -> list[Strip]:
        return bullet(mark, theme[tone], [(text, theme.text)], width)

    return CustomBlock(draw, text, gap)


def _batches(items: list[T]) -> Iterator[tuple[int, list[T]]]:
    return ((at, items[at : at + LINES_PER_BLOCK]) for at in range(0, len(items), LINES_PER_BLOCK))


def diff_blocks(diff: str) -> list[Block]:
    blocks: list[Block] = []
    for at, batch in _batches(parse_diff(diff)):
        source = "\n".join(d.kind + d.text if d.kind in SIGNS else d.text for d in batch)
        gap = at > 0 and batch[0].kind == "file"
        blocks.append(CustomBlock(partial(draw_diff, batch), source, gap))
    return blocks


def code_blocks(code: str, language: str = "", numbered: bool = True) -> list[Block]:
    sources = code.replace("\r\n", "\n").removesuffix("\n").split("\n")
    if not numbered:  # plain text, such as a command to approve, is shown to its last character
        size = MAX_LINE_LENGTH
        sources = [row[at : at + size] for row in sources for at in range(0, len(row) or 1, size)]
    whole, digits = "\n".join(sources), len(str(len(sources)))

    def draw(at: int, batch: list[str], width: int, theme: Theme) -> list[Strip]:
        if len(sources) > 1500:  # too long to lex in one go
            strips = highlight("\n".join(batch), language, theme)
        else:
            strips = highlight(whole, language, theme)[at : at + len(batch)]
        rows = []
        for number, strip in enumerate(strips, at + 1):
            margin = f"{number:>{digits}}  " if numbered else ""
            rows += indent(fold(strip, width - len(margin)), (margin, theme.muted))
        return rows

    batches = _batches(sources)
    return [CustomBlock(partial(draw, at, batch), "\n".join(batch)) for at, batch in batches]
