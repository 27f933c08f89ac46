"""Reads the catalogue: one TOML file for each pack, whose format docs/packs.md explains.

A search reads all of it, so this imports nothing heavy and parses an item's details on demand.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from ...records.errors import UsageError
from ...records.text import suggest
from ...settings.home import home
from ...settings.text_files import read_text

BUILT_IN = Path(__file__).with_name("catalogue")
AUDIO = ("sound", "music")
PICTURES = ("figure", "item", "prop", "shot", "backdrop", "tileset", "floor", "effect", "portrait")
KINDS = (*PICTURES, "ui", *AUDIO)
"""In the order that a search prefers."""
_LAYER = re.compile(r"(?P<path>[^#@]+)(?:#(?P<box>\d+(?: \d+){3}))?(?:@(?P<at>\d+ \d+))?")
_MAX_BYTES = 4 << 20


@dataclass(frozen=True)
class Pack:
    name: str
    hashes: Path
    """As `sha256sum` writes them."""
    repository: str
    commit: str
    licence: str
    credit: str
    folder: str = ""
    words: str = ""
    view: str = ""
    scale: int = 1


@dataclass(frozen=True)
class Group:
    """What several items share."""

    kind: str
    source: str
    words: str = ""
    view: str = ""
    facing: str = ""
    scale: int = 0
    grid: str = "1x1"
    clips: Mapping[str, str] = field(default_factory=dict)
    directions: Mapping[str, int] = field(default_factory=dict)
    """What to add to a frame's number, for each other direction."""
    parallax: bool = False
    tile: int = 0
    roles: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Layer:
    path: str
    box: tuple[int, ...]
    """Left, top, width and height. Empty for the whole file."""
    at: tuple[int, ...]


@dataclass(frozen=True)
class NumberedClip:
    frames: tuple[int, ...]
    times: tuple[int, ...]
    loop: bool
    turns: bool


@dataclass(frozen=True, eq=False)
class Item:
    pack: Pack
    group: Group
    name: str
    fill: str = ""
    """What goes into the group's source. Default: the name."""
    words: str = ""
    detail: str = ""
    """A picture's own grid, or what was measured of a sound."""

    @property
    def id(self) -> str:
        return f"{self.pack.name}/{self.name}"

    @property
    def kind(self) -> str:
        return self.group.kind

    @property
    def is_audio(self) -> bool:
        return self.kind in AUDIO

    @property
    def view(self) -> str:
        return "" if self.is_audio else self.group.view or self.pack.view

    @property
    def scale(self) -> int:
        return self.group.scale or self.pack.scale

    @property
    def grid(self) -> tuple[int, int]:
        """Columns and rows."""
        columns, rows = (self.detail or self.group.grid).split("x")
        return int(columns), int(rows)

    @property
    def stacks(self) -> list[list[Layer]]:
        """The layers of each picture that gives frames, from back to front."""
        source = self.group.source.format(*(self.fill or self.name).split(","))
        return [[*map(_layer, stack.split(" + "))] for stack in source.split("; ")]

    @property
    def files(self) -> list[str]:
        return [*dict.fromkeys(layer.path for stack in self.stacks for layer in stack)]

    @property
    def clips(self) -> dict[str, NumberedClip]:
        return {name: self._clip(text) for name, text in self.group.clips.items()}

    def _clip(self, text: str) -> NumberedClip:
        columns, rows = self.grid
        numbers, _, pace = text.replace("all", f"0-{columns * rows - 1}").partition("@")
        spans = ([*map(int, span.split("-"))] for span in re.findall(r"[\d-]+", numbers))
        frames = tuple(frame for span in spans for frame in range(span[0], span[-1] + 1))
        times = tuple(map(int, re.findall(r"\d+", pace))) or (100,)
        times = times * len(frames) if len(times) == 1 else times
        return NumberedClip(frames, times, "once" not in text, "fixed" not in text)

    def facts(self) -> dict[str, object]:
        """As `packs search --json` gives it."""
        clips = {name: {"frames": len(clip.frames)} for name, clip in self.clips.items()}
        named = {"id": self.id, "kind": self.kind, "pack": self.pack.name}
        words = f"{self.name.replace('-', ' ')} {self.words} {self.group.words}".split()
        more = {"view": self.view or None, "words": [*dict.fromkeys(words)]}
        return {**named, "licence": self.pack.licence, "clips": clips, **more}

    @property
    def about(self) -> str:
        """In a line, from the catalogue alone."""
        if self.is_audio:
            return ", ".join(filter(None, [self.kind, self.detail, self.words]))
        group = self.group
        has_view = self.view and self.kind in ("figure", "tileset", "prop")
        facts = [self.kind, f"{self.view} view" if has_view else ""]
        if group.directions:
            facts.append(f"{len(group.directions) + 1} directions")
        elif group.facing:
            facts.append(f"faces {group.facing}")
        facts += [
            f"{k} {' '.join(v)}" for k, v in (("clips", group.clips), ("roles", group.roles)) if v
        ]
        return ", ".join(filter(None, facts))


def _layer(text: str) -> Layer:
    if not (found := _LAYER.fullmatch(text)):
        raise ValueError(f"`{text}` is no source")
    box, at = (found["box"] or "").split(), (found["at"] or "0 0").split()
    return Layer(found["path"], tuple(map(int, box)), tuple(map(int, at)))


def catalogue() -> dict[str, Item]:
    """By id: the built-in packs, and those in `packs/` beside the user's settings."""
    files = [*sorted(BUILT_IN.glob("*.toml")), *sorted((home() / "packs").glob("*.toml"))]
    return {item.id: item for file in files for item in _read(file, file.stat().st_mtime_ns)}


@lru_cache(maxsize=64)
def _read(file: Path, changed: int) -> list[Item]:
    try:
        items = [*_items(file, tomllib.loads(read_text(file, _MAX_BYTES)))]
        if file.parent != BUILT_IN:  # a test checks ours, so that a search need not
            for item in items:
                _check(item)
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise UsageError(f"{file} is not a pack's catalogue: {error}. Mend or remove it.") from None
    return items


def _items(file: Path, table: dict[str, Any]) -> Iterator[Item]:
    groups = table.pop("group")
    pack = Pack(file.stem.lower(), file.with_suffix(".sha256"), **table)
    for entry in groups:
        lines = entry.pop("items").splitlines()
        group = Group(**entry)
        for line in filter(str.strip, lines):
            name, *rest = map(str.strip, line.split("|"))
            yield Item(pack, group, name.lower(), *rest)


def _check(item: Item) -> None:
    if item.kind not in KINDS:
        raise ValueError(f"the kind of {item.name} should be one of {', '.join(KINDS)}")
    if not item.files or not all(clip.frames for clip in item.clips.values()):
        raise ValueError(f"{item.name} has a clip with no frames")


def find_item(name: str) -> Item:
    """By its id, or by its name if only one pack has that."""
    items, wanted = catalogue(), name.strip().lower()
    if wanted in items:
        return items[wanted]
    named = [id for id, item in items.items() if item.name == wanted]
    if len(named) == 1:
        return items[named[0]]
    if named:
        raise UsageError(f"{wanted} may be {' or '.join(named)}. Say which.")
    hint = suggest(wanted[:80], [*items], otherwise="Search the packs for an id.")
    raise UsageError(f"The packs have no `{name[:80]}`. {hint}")
