"""Reads a picture's frames and clips, whichever program made it."""

import json
from contextlib import suppress
from pathlib import Path

from ..imaging.files import BadFile, decode, decode_frames, read_bytes
from ..imaging.sheets import Sprite, unpack
from ..records.errors import EXPECTED
from ..records.messages import Json
from ..records.sprites import ONLY_CLIP, Atlas, Clip, Traits
from .library import Asset, Library

_FRAME_TIME = 100


def read_sprite(picture: Path, data: Path | None = None) -> Sprite:
    """A sheet with the JSON in `data`, or a picture alone. The library reads all art here."""
    if data:
        return unpack(decode(read_bytes(picture), picture.name), _atlas(data))
    frames, times = decode_frames(read_bytes(picture), picture.name)
    named = {str(index): frame for index, frame in enumerate(frames)}
    clip = Clip(frames=tuple(named), times=tuple(time or _FRAME_TIME for time in times))
    return Sprite(named, Traits(clips={ONLY_CLIP: clip} if len(frames) > 1 else {}))


def sprite_of(library: Library, asset: Asset) -> Sprite | None:
    """`None` for a still, a sound, and an animation that cannot be read."""
    if asset.kind == "animation":
        with suppress(*EXPECTED):
            return read_sprite(*library.sheet_files(asset))
    return None


def _atlas(file: Path) -> Atlas:
    try:
        data = json.loads(read_bytes(file))
        listed = data["frames"]
        entries = listed if isinstance(listed, dict) else {e["filename"]: e for e in listed}
        frames = {name: _untrimmed(entry) | entry for name, entry in entries.items()}
        if any(frame.get("rotated") for frame in frames.values()):
            raise BadFile(f"{file.name} has rotated frames.")
        implied = {} if "clips" in data else _as_one_clip(frames)
        return Atlas.model_validate(implied | data | {"frames": frames})
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BadFile(f"{file.name} does not list a sheet's frames and clips.") from None


def _untrimmed(entry: Json) -> Json:
    size = {"w": entry["frame"]["w"], "h": entry["frame"]["h"]}
    return {"sourceSize": size, "spriteSourceSize": {"x": 0, "y": 0, **size}}


def _as_one_clip(frames: dict[str, Json]) -> Json:
    """Frames of one size, which no clip names, play in their order."""
    sizes = {(each["sourceSize"]["w"], each["sourceSize"]["h"]) for each in frames.values()}
    if len(sizes) != 1 or len(frames) < 2:
        return {}
    times = [int(each.get("duration") or _FRAME_TIME) for each in frames.values()]
    pivot = next(iter(frames.values())).get("pivot")
    clips = {ONLY_CLIP: {"frames": [*frames], "times": times}}
    return {"clips": clips, "anchor": pivot} if pivot else {"clips": clips}
