"""Reads the JSON beside a sheet: Playloom's own, TexturePacker's or Aseprite's."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...records.messages import Json
from ...records.sprites import Point, Size, Traits
from ..edits import Box
from ..files import MAX_PIXELS, BadFile, Pixels
from ..frame_sources import PICTURES
from ..sheets import Sprite
from .clips import FEET, FRAME_TIME, clip_of, clips_from_names, with_directions, without_suffix
from .limits import MAX_FRAMES, Budget, reading
from .parts import Parts, parse_json
from .tags import traits_from_tags

_KIND = "list of a sheet's frames"


@dataclass(frozen=True)
class Page:
    """One picture of an atlas, with the part of the JSON that lists its frames."""

    pixels: Pixels
    data: Json
    key: str = ""


def is_atlas(data: Json) -> bool:
    def has_boxes(page: object) -> bool:
        listed = page.get("frames") if isinstance(page, dict) else None
        entries = list(listed.values()) if isinstance(listed, dict) else listed
        first = entries[0] if isinstance(entries, list) and entries else None
        return isinstance(first, dict) and isinstance(first.get("frame"), dict)

    textures = data.get("textures")
    return has_boxes(textures[0] if isinstance(textures, list) and textures else data)


def pictures_named(data: Json) -> list[str]:
    """As they are written, and empty for a page that names none."""
    pages = data.get("textures") or [data.get("meta")]
    return [str(page.get("image") or "") if isinstance(page, dict) else "" for page in pages]


def page_for(data: Json, picture: str) -> Json:
    """The part of an atlas that lists the frames in this picture."""
    names = [each.replace("\\", "/").rpartition("/")[2].casefold() for each in pictures_named(data)]
    index = names.index(picture.casefold()) if picture.casefold() in names else 0
    return dict(data["textures"][index]) if "textures" in data else data


def read_pages(parts: Parts, key: str) -> tuple[Json, list[Page]]:
    """An atlas with all its pictures, those of the other files of a multi-pack too."""
    name = posixpath.basename(key)
    data = parse_json(parts.read(key), name)
    with reading(name, _KIND):
        pages, animations = list(_own_pages(parts, key, data)), dict(data.get("animations") or {})
        related = (data.get("meta") or {}).get("related_multi_packs") or []
        for other in dict.fromkeys(parts.locate(key, r, (".json",), "atlas") for r in related):
            if other != key:
                more = parse_json(parts.read(other), posixpath.basename(other))
                pages += _own_pages(parts, other, more)
                animations = (more.get("animations") or {}) | animations
    return data | {"animations": animations}, pages


def _own_pages(parts: Parts, key: str, data: Json) -> Iterator[Page]:
    if not is_atlas(data):
        raise BadFile(f"{posixpath.basename(key)} does not list a sheet's frames.")
    pages, stem = data.get("textures") or [data], posixpath.splitext(posixpath.basename(key))[0]
    for page, reference in zip(pages, pictures_named(data), strict=True):
        if len(pages) == 1 and not (reference and parts.find(key, reference)):  # both were renamed
            alike = (stem + suffix for suffix in PICTURES if parts.find(key, stem + suffix))
            reference = next(alike, reference or f"{stem}.png")
        found, pixels = parts.picture(key, reference)
        yield Page(pixels, page, found)


def sprite_from(data: Json, pages: Sequence[Page], name: str) -> Sprite:
    """Whole frames, upright, with the clips that the JSON gives or that its names imply."""
    with reading(name, _KIND):
        frames, entries = {}, {}
        pixels, number = Budget(MAX_PIXELS, "pixels in all"), Budget(MAX_FRAMES, "frames")
        for page in pages:
            for title, entry in frame_entries(page.data).items():
                size = entry.get("sourceSize") or entry["frame"]
                number.spend(1, name)
                pixels.spend(round(size["w"]) * round(size["h"]), name)
                frames[title], entries[title] = _whole(page.pixels, entry, title, name), entry
        return Sprite(frames, _traits(data, entries, frames, name))


def boxes_in(pages: Sequence[Page]) -> dict[str, Box]:
    """Where each frame lies in its picture."""
    return {name: _box(entry) for page in pages for name, entry in frame_entries(page.data).items()}


def on_one_pivot(sprite: Sprite, pages: Sequence[Page]) -> Sprite:
    """Frames that each have their own pivot, moved so that one anchor serves for all."""
    pivots = {
        name: _pivot(each) for page in pages for name, each in frame_entries(page.data).items()
    }
    if len(set(pivots.values())) == 1:
        return sprite
    sizes = np.array([each.shape[1::-1] for each in sprite.frames.values()])
    before = (sizes * [(each.x, each.y) for each in pivots.values()]).round().astype(int)
    origin = before.max(0)
    width, height = (origin + (sizes - before).max(0)).tolist()
    Budget(MAX_PIXELS, "pixels in all").spend(width * height * len(sizes), "The atlas")
    frames = {}
    for (name, frame), (x, y) in zip(sprite.frames.items(), origin - before, strict=True):
        frames[name] = np.zeros((height, width, 4), np.uint8)
        frames[name][y : y + len(frame), x : x + frame.shape[1]] = frame
    anchor = Point(x=origin[0] / width, y=origin[1] / height)
    return Sprite(frames, sprite.traits.model_copy(update={"anchor": anchor}))


def frame_entries(page: Json) -> dict[str, Json]:
    """By name, from the hash or the array form."""
    if isinstance(listed := page["frames"], dict):
        return listed
    names = [str(entry.get("filename", "")) for entry in listed]
    if len(set(names)) < len(names):
        names = [str(index) for index in range(len(names))]
    return dict(zip(names, listed, strict=True))


def _box(entry: Json) -> Box:
    x, y, width, height = (round(entry["frame"][key]) for key in "xywh")
    return (x, y, height, width) if entry.get("rotated") else (x, y, width, height)


def _whole(sheet: Pixels, entry: Json, title: str, name: str) -> Pixels:
    x, y, width, height = _box(entry)
    piece = sheet[y : y + height, x : x + width]
    if min(x, y) < 0 or piece.shape[:2] != (height, width):
        raise BadFile(
            f"{name} puts the frame {title[:80]!r} outside its picture, which is "
            f"{sheet.shape[1]}x{len(sheet)}. Export the two together."
        )
    piece = np.rot90(piece) if entry.get("rotated") else piece
    size, place = entry.get("sourceSize") or entry["frame"], entry.get("spriteSourceSize") or {}
    extra = {len(piece) - place.get("h", len(piece)), piece.shape[1] - place.get("w", width)}
    if len(extra) == 1 and (padding := round(extra.pop()) // 2) > 0:  # Aseprite's inner padding
        piece = piece[padding:-padding, padding:-padding]
    whole = np.zeros((max(round(size["h"]), 1), max(round(size["w"]), 1), 4), np.uint8)
    left, top = round(place.get("x", 0)), round(place.get("y", 0))
    target = whole[top : top + len(piece), left : left + piece.shape[1]]
    if min(left, top) < 0 or target.shape != piece.shape:
        raise BadFile(f"{name} puts the frame {title[:80]!r} outside its own size.")
    target[:] = piece
    return whole


def _pivot(entry: Json) -> Point:
    pivot = entry.get("pivot") or entry.get("anchor")
    return Point(x=pivot["x"], y=pivot["y"]) if pivot else FEET


def _traits(data: Json, entries: dict[str, Json], frames: dict[str, Pixels], name: str) -> Traits:
    if "clips" in data or "tileset" in data:
        own = Traits.model_validate(data)
        for title, clip in own.clips.items():
            used = {frame for way in (clip.frames, *clip.directions.values()) for frame in way}
            if lacking := used - frames.keys():
                raise BadFile(f"{name} lacks the frame {min(lacking)!r} of its clip {title!r}.")
        return own
    times = {title: round(each.get("duration") or FRAME_TIME) for title, each in entries.items()}
    meta, (height, width) = data.get("meta") or {}, next(iter(frames.values())).shape[:2]
    tags, slices = meta.get("frameTags") or [], meta.get("slices") or []
    traits = traits_from_tags(times, tags, slices, Size(w=width, h=height))
    if not slices:
        traits = traits.model_copy(update={"anchor": _pivot(next(iter(entries.values())))})
    if tags:
        return traits
    by_stem = {without_suffix(title): title for title in times} | {each: each for each in times}
    listed = {
        title: clip_of(title, names, times)
        for title, wanted in (data.get("animations") or {}).items()
        if (names := [by_stem[each] for each in wanted if each in by_stem])
    }
    if listed:
        joined, facing = with_directions(listed)
        return traits.model_copy(update={"clips": listed | joined, "facing": facing})
    clips, facing = clips_from_names(times, len({each.shape for each in frames.values()}) == 1)
    if "aseprite" in str(meta.get("app")).lower() and len(clips) < 2:  # named for their file
        return traits
    return traits.model_copy(update={"clips": clips, "facing": facing})
