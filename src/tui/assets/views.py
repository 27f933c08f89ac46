"""An asset as a row of the list, and at full size."""

import asyncio
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.strip import Strip
from textual.widget import Widget

from ...runtime.records.events import VersionCreated
from ...runtime.studio import assets
from ...runtime.studio.assets import Asset, Library
from ..formatting import truncate
from ..theme import Theme
from ..widgets.blocks import Block, CustomBlock, Row
from ..widgets.canvas import Canvas
from ..widgets.document import Document
from ..widgets.lines import fit, indent, line, prose
from ..widgets.picture import Picture, PictureLines

THUMBNAIL = (6, 3)
_WHOLE_SHEET = ""
_BARS = " ▁▂▃▄▅▆▇█"


class AssetRow(Row):
    def __init__(self, owner: Widget, library: Library, asset: Asset) -> None:
        folder, _, name = asset.path.rpartition("/")
        super().__init__(asset.path, truncate(name), detail=truncate(folder))
        self.asset = asset
        file = library.project.root / asset.path
        sound = asset.kind == "sound"
        self._thumbnail = None if sound else PictureLines(owner, file, *THUMBNAIL, centred=True)

    def lines(self, width: int, theme: Theme) -> list[Strip]:
        """Never cached: a thumbnail arrives later, and keeps its own lines."""
        columns, rows = THUMBNAIL
        warning = "" if self.asset.origin.licence else "  ! no licence"
        words = [
            line((self.label, theme.text)),
            line((self.detail, theme.muted)),
            line((self.asset.origin.source, theme.muted), (warning, theme.warning)),
        ]
        if self._thumbnail:
            left = [self._thumbnail.line(y) for y in range(rows)]
        else:
            left = [line((mark.center(columns), theme.accent)) for mark in ("", "♪", "")]
        gap = line((" ", theme.text))
        words = [fit(each, width - columns - 1) for each in words]
        return [Strip.join([a, gap, b]) for a, b in zip(left, words, strict=True)]


class Waveform(Canvas):
    DEFAULT_CSS = "Waveform { height: 1fr; padding: 1 1 0 1; }"
    levels: Sequence[float] = ()

    def draw(self, width: int, theme: Theme) -> list[Strip]:
        if not (count := len(self.levels)):
            return []
        rows = min(self.size.height, 12)
        starts = [x * count // width for x in range(width + 1)]
        spans = (self.levels[start : end + 1] for start, end in pairwise(starts))
        eighths = [max(round(max(span) * rows * 8), 1) for span in spans]
        return [
            line(("".join(_BARS[min(max(e - 8 * y, 0), 8)] for e in eighths), theme.primary))
            for y in reversed(range(rows))
        ]


class AssetView(Vertical):
    DEFAULT_CSS = """
    AssetView > Horizontal { height: 3fr; }
    AssetView > Document { height: 2fr; max-height: 12; border-top: solid $border-blurred; }
    AssetView.-comparing Picture { border-top: solid $border-blurred; margin: 0 1; }
    AssetView Picture { border-title-color: $foreground; border-title-align: center; }
    """

    def __init__(self) -> None:
        super().__init__(id="item", classes="box")
        self.facts = Document()
        self._before, self._picture = Picture(loop=True), Picture(loop=True)
        self._waveform = Waveform()
        self._clips: dict[str, list[str]] = {}
        self._clip = self._direction = ""
        self._before.border_title, self._picture.border_title = "Before", "After"
        self.clear()

    def compose(self) -> ComposeResult:
        yield Horizontal(self._before, self._picture, self._waveform)
        yield self.facts

    def clear(self) -> None:
        self.border_title = ""
        self._clips = {}
        self._before.display = self._picture.display = self._waveform.display = False
        self.facts.show([])

    async def show(
        self, library: Library, asset: Asset, versions: Sequence[VersionCreated], compare: bool
    ) -> None:
        file, sound = library.project.root / asset.path, asset.kind == "sound"
        before = assets.source_picture(library, asset) if compare else None
        self.border_title = Content(truncate(asset.path))
        self.set_class(before is not None, "-comparing")
        self._before.display = before is not None
        self._picture.display, self._waveform.display = not sound, sound
        self._before.show(before)
        self._picture.show(None if sound else file)
        self._waveform.levels = ()
        self._clips = {}
        found = await asyncio.to_thread(assets.details, library, asset, versions)
        self.facts.show([_fact(label, text) for label, text in assets.detail_rows(found)[2:]])
        if sound:
            self._waveform.levels = await assets.waveform(library, asset)
            self._waveform.refresh()
        elif asset.kind == "map":
            self._picture.show(Path(found.get("preview", file)))
        elif found["companions"]:
            self._clips = {name: clip["directions"] for name, clip in found["clips"].items()}
            if "roles" in found or not self._clips:
                self._clips = {_WHOLE_SHEET: [], **self._clips}
            self.screen.refresh_bindings()
            await self.play(library, asset)

    @property
    def has_clips(self) -> bool:
        return len(self._clips) > 1

    @property
    def has_directions(self) -> bool:
        return any(len(ways) > 1 for ways in self._clips.values())

    async def play(self, library: Library, asset: Asset, clips: int = 0, turns: int = 0) -> None:
        """Moves on by so many clips and directions. Both stay chosen for the next asset."""
        if not self._clips:
            return
        clip = _step(list(self._clips), self._clip, clips)
        direction = _step(self._clips[clip] or [""], self._direction, turns)
        self._clip = clip if clips else self._clip
        self._direction = direction if turns else self._direction
        place = f"{list(self._clips).index(clip) + 1}/{len(self._clips)}" if self.has_clips else ""
        words = [clip or "sheet", direction if self.has_directions else "", place]
        if place:
            title = [asset.path.rpartition("/")[2], *filter(None, words)]
            self.border_title = Content(truncate(" · ".join(title)))
        moving = await assets.animation(library, asset, clip, direction) if clip else None
        self._picture.show(moving or library.project.root / asset.path)


def _step(choices: list[str], chosen: str, steps: int) -> str:
    index = choices.index(chosen) if chosen in choices else 0
    return choices[(index + steps) % len(choices)]


def _fact(label: str, text: str) -> Block:
    def draw(width: int, theme: Theme) -> list[Strip]:
        return indent(prose(text, theme.text, width - 10), (f"{label:10}", theme.muted))

    return CustomBlock(draw, text)
