"""Packs named frames into one sheet with its JSON, and takes them out again."""

import json
import math
from dataclasses import dataclass, field

import numpy as np

from ..records.sprites import Atlas, Box, Frame, Size, Traits
from .edits import bounds, crop
from .files import MAX_PIXELS, BadFile, Pixels, check_size

_GAP = 2
"""Between frames, so that a scaled one takes no colour from the next."""


@dataclass(frozen=True)
class Sprite:
    """Any art in memory: a figure, a prop with states, an effect or a tileset."""

    frames: dict[str, Pixels]
    """Whole, not trimmed."""
    traits: Traits = field(default_factory=Traits)


def pack(sprite: Sprite) -> tuple[Pixels, bytes]:
    """Returns the sheet and its JSON. Frames are trimmed, and equal ones are stored once."""
    trims = {name: bounds(each[..., 3] > 0) or (0, 0, 1, 1) for name, each in sprite.frames.items()}
    pieces = {name: crop(sprite.frames[name], trim) for name, trim in trims.items()}
    keys = {name: (piece.shape, piece.tobytes()) for name, piece in pieces.items()}
    unique = {keys[name]: piece for name, piece in pieces.items()}
    corners, (width, height) = _shelves([piece.shape[:2] for piece in unique.values()])
    check_size(width, height, "The sheet")
    sheet = np.zeros((height, width, 4), np.uint8)
    for piece, (x, y) in zip(unique.values(), corners, strict=True):
        sheet[y : y + len(piece), x : x + piece.shape[1]] = piece
    places, frames = dict(zip(unique, corners, strict=True)), {}
    for name, (left, top, w, h) in trims.items():
        (x, y), (down, across) = places[keys[name]], sprite.frames[name].shape[:2]
        frames[name] = Frame(
            frame=Box(x=x, y=y, w=w, h=h),
            trimmed=(w, h) != (across, down),
            spriteSourceSize=Box(x=left, y=top, w=w, h=h),
            sourceSize=Size(w=across, h=down),
        )
    data = Atlas(frames=frames, **dict(sprite.traits)).model_dump(exclude_none=True)
    meta = {"app": "playloom", "size": {"w": width, "h": height}, "scale": "1"}
    data = {"frames": data.pop("frames"), **data, "meta": meta}
    return sheet, json.dumps(data, separators=(",", ":")).encode()


def _shelves(shapes: list[tuple[int, ...]]) -> tuple[list[tuple[int, int]], tuple[int, int]]:
    """Each piece's corner in rows of a nearly square sheet, and that sheet's size."""
    area = sum((height + _GAP) * (width + _GAP) for height, width in shapes)
    limit = max(math.isqrt(area), *(width for _, width in shapes))
    corners, x, y, right, bottom = [], 0, 0, 0, 0
    for height, width in shapes:
        if x and x + width > limit:
            x, y = 0, bottom + _GAP
        corners.append((x, y))
        right, bottom = max(right, x + width), max(bottom, y + height)
        x += width + _GAP
    return corners, (right, bottom)


def unpack(sheet: Pixels, atlas: Atlas) -> Sprite:
    if sum(each.sourceSize.w * each.sourceSize.h for each in atlas.frames.values()) > MAX_PIXELS:
        raise BadFile(f"The atlas's frames are past the limit of {MAX_PIXELS:,} pixels in all.")
    frames = {}
    for name, frame in atlas.frames.items():
        box, place, size = frame.frame, frame.spriteSourceSize, frame.sourceSize
        piece = sheet[box.y : box.y + box.h, box.x : box.x + box.w]
        whole = frames[name] = np.zeros((size.h, size.w, 4), np.uint8)
        target = whole[place.y : place.y + box.h, place.x : place.x + box.w]
        fits = piece.shape[:2] == target.shape[:2] == (box.h, box.w)
        if min(box.x, box.y, place.x, place.y) < 0 or not fits:
            raise BadFile(f"The frame {name} lies outside its sheet, or outside its own size.")
        target[:] = piece
    return Sprite(frames, Traits(**{name: getattr(atlas, name) for name in Traits.model_fields}))
