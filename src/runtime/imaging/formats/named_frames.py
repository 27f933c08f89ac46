"""Finds the frames that a file names itself: an Aseprite file, an atlas, or a sheet beside one."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ...records.text import numbered
from ..edits import Box
from ..files import BadFile, Pixels, decode, read_bytes
from ..sheets import Sprite
from .aseprite import read_aseprite
from .atlas_json import Page, boxes_in, is_atlas, page_for, pictures_named, read_pages, sprite_from
from .clips import FRAME_TIME, without_suffix
from .parts import ASEPRITE, DiskParts, parse_json


@dataclass(frozen=True)
class NamedFrames:
    sprite: Sprite
    boxes: dict[str, Box]

    @property
    def times(self) -> list[int]:
        """Each frame's milliseconds."""
        known = {
            frame: time
            for clip in self.sprite.traits.clips.values()
            for way in (clip.frames, *clip.directions.values())
            for frame, time in zip(way, clip.times, strict=True)
        }
        return [known.get(frame, FRAME_TIME) for frame in self.sprite.frames]


def describes_itself(source: Path) -> bool:
    return source.suffix.lower() in (".json", *ASEPRITE) and source.is_file()


def named_frames(source: Path, prepare: Callable[[Pixels], Pixels]) -> NamedFrames | None:
    """`None` for a picture with no atlas. Each sheet goes through `prepare` before it is cut."""
    parts, key = DiskParts(source.parent), DiskParts.key(source)
    if source.suffix.lower() in ASEPRITE:
        sprite = read_aseprite(read_bytes(source), source.name)
        frames = {name: prepare(each) for name, each in sprite.frames.items()}
        boxes = {name: (0, 0, each.shape[1], each.shape[0]) for name, each in frames.items()}
        return NamedFrames(Sprite(frames, sprite.traits), boxes)
    if describes_itself(source):
        name, (data, pages) = source.name, read_pages(parts, key)
    else:
        beside = parts.find(key, name := f"{source.stem}.json") if source.is_file() else None
        if not beside or b'"frames"' not in parts.read(beside):
            return None
        if not is_atlas(data := parse_json(parts.read(beside), name)):
            raise BadFile(f"{name} does not list a sheet's frames.")
        named = {parts.find(key, each) for each in pictures_named(data) if each} - {None}
        if named and key not in named:
            return None
        pages = [Page(decode(read_bytes(source), str(source)), page_for(data, source.name))]
    pages = [replace(page, pixels=prepare(page.pixels)) for page in pages]
    return NamedFrames(sprite_from(data, pages, name), boxes_in(pages))


def file_names(frames: Iterable[str]) -> list[str]:
    """A different, safe name for each frame."""
    taken: dict[str, str] = {}
    for frame in frames:
        safe = re.sub(r"[^\w-]+", "-", without_suffix(frame))[-40:].strip("-") or "frame"
        name = next(each for each in numbered(safe) if each.casefold() not in taken)
        taken[name.casefold()] = name
    return list(taken.values())
