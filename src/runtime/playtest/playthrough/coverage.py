"""Which of a game's functions never ran, by Chromium's own coverage."""

import re
from dataclasses import dataclass, field

from ...browser.file_server import file_at
from ...browser.page import Page
from ...records.text import well_formed

MAX_LISTED = 100
_NOT_THE_GAME = re.compile(r"(^|/)(kit|libs?|vendor|third.?party)/|\.min\.js$", re.I)
_MAX_BYTES = 200_000
"""A larger file is a library or a bundle, most of which no game uses."""
_MAX_MEAN_LINE = 300

_Place = tuple[str, int, int]
"""A function's file, the line on which its script begins, and its offset in that script."""


@dataclass
class Coverage:
    """Adds up over plays."""

    _ran: set[_Place] = field(default_factory=set)
    _not_run: dict[_Place, tuple[int, str]] = field(default_factory=dict)
    """Each one's line and name."""

    async def start(self, page: Page) -> None:
        """Before the game is loaded."""
        await page.call("Profiler.enable")
        await page.call("Profiler.startPreciseCoverage", callCount=False, detailed=False)

    async def collect(self, page: Page) -> None:
        for script in (await page.call("Profiler.takePreciseCoverage"))["result"]:
            name, parsed = file_at(script["url"]), page.scripts.get(script["scriptId"])
            if not (parsed and script["url"].startswith(page.site.origin)):
                continue
            if not (text := _source(page, name, parsed["startLine"], parsed["startColumn"])):
                continue
            for function in script["functions"]:
                offset, ran = function["ranges"][0]["startOffset"], function["ranges"][0]["count"]
                place = (name, parsed["startLine"], offset)
                if ran:
                    self._ran.add(place)
                elif _is_written(function["functionName"], text):
                    before = text[: 2 * offset].decode("utf-16-le", "replace")
                    line = parsed["startLine"] + before.count("\n") + 1
                    self._not_run[place] = (line, well_formed(function["functionName"]))

    def never_ran(self) -> tuple[str, ...]:
        found = sorted((p[0], *self._not_run[p]) for p in self._not_run.keys() - self._ran)
        return tuple(f"{name} ({file}:{line})" for file, line, name in found[:MAX_LISTED])


def _source(page: Page, name: str, line: int, column: int) -> bytes:
    """A file from where a script begins in it, in UTF-16, which is what offsets count."""
    path = page.site.files.get(name)
    if not path or _NOT_THE_GAME.search(name) or path.stat().st_size > _MAX_BYTES:
        return b""
    lines = path.read_bytes().decode("utf-8-sig", "replace")
    if name.lower().endswith((".html", ".htm")):
        lines = lines.replace("\r\n", "\n")  # as the HTML parser does
    if len(lines) > _MAX_MEAN_LINE * (lines.count("\n") + 10):
        return b""
    return lines.split("\n", line)[-1][column:].encode("utf-16-le")


def _is_written(name: str, source: bytes) -> bool:
    """For a function with no name, Chromium makes one up from the words around it."""
    return bool(re.match(r"[\w$]", name)) and name.encode("utf-16-le", "replace") in source
