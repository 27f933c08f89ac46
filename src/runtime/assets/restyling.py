"""Restyles an asset's files: a still, a sheet with its JSON, or a still with its clips."""

import json
from dataclasses import replace

import numpy as np
from PIL import Image

from ..imaging.edits import crop
from ..imaging.files import BadFile, Pixels, decode
from ..imaging.restyle.finish import Finish, Role
from ..imaging.restyle.frames import restyle
from ..imaging.sheets import Sprite, pack, unpack
from ..records.assets import Origin
from ..records.sprites import CLIPS, Atlas
from .saving import NewAsset
from .stock.png import png

_STILL = "\0still"
_SURFACES = ("backdrop", "floor", "tileset", "tiles", "effect", "ui", "portrait")
"""Kinds of a pack's items, and of requests to the image model."""


def role_of(origin: Origin) -> Role:
    if origin.source == "generated" or origin.inputs.get("kind") in _SURFACES:
        return "surface"
    return "finished" if origin.source in ("stock", "pack") else "subject"


def restyled(
    asset: NewAsset,
    finish: Finish,
    role: Role = "subject",
    *,
    is_new: bool = False,
    is_smooth: bool = False,
) -> NewAsset:
    """Art that is in the style already keeps its bytes."""
    picture, companions = decode(asset.content, asset.path), dict(asset.companions)
    has_clips = f"{CLIPS}.json" in companions
    sheet = decode(companions[f"{CLIPS}.png"], asset.path) if has_clips else picture
    data = companions.get(f"{CLIPS}.json" if has_clips else ".json")
    boxes = _foreign_boxes(data, asset.path) if data else {}
    if boxes:
        before = Sprite({name: crop(sheet, box) for name, box in boxes.items()})
    else:
        before = unpack(sheet, Atlas.model_validate_json(data)) if data else Sprite({})
    if has_clips or not data:
        before = replace(before, frames={**before.frames, _STILL: picture})
    after = restyle(before, finish, role, is_new=is_new and not boxes, is_smooth=is_smooth)
    if all(_look_alike(after.frames[name], frame) for name, frame in before.frames.items()):
        return asset
    frames = dict(after.frames)
    still = frames.pop(_STILL, None)
    if boxes:
        sheet = sheet.copy()
        for name, (x, y, width, height) in boxes.items():
            sheet[y : y + height, x : x + width] = frames[name]
    elif data:
        sheet, data = pack(Sprite(frames, after.traits))
    if data and has_clips:
        companions |= {f"{CLIPS}.png": _png(sheet), f"{CLIPS}.json": data}
    elif data:
        companions[".json"] = data
    return replace(asset, content=_png(sheet if still is None else still), companions=companions)


def _foreign_boxes(data: bytes, name: str) -> dict[str, tuple[int, int, int, int]]:
    """Where another program's frames lie. Its JSON is the game's to read, so they stay there."""
    try:
        atlas = json.loads(data)
        meta = atlas.get("meta", {})
        # With no size, it describes a user's own sheet, which the game may cut by its grid.
        if meta.get("app") == "playloom" and "size" in meta:
            Atlas.model_validate(atlas)
            return {}
        listed, boxes = atlas["frames"], {}
        for index, entry in enumerate(listed.values() if isinstance(listed, dict) else listed):
            x, y, w, h = (int(entry["frame"][key]) for key in "xywh")
            boxes[str(index)] = (x, y, h, w) if entry.get("rotated") else (x, y, w, h)
        return {"0": boxes["0"], **boxes}
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BadFile(f"The JSON beside {name} does not list its frames.") from None


def _look_alike(one: Pixels, other: Pixels) -> bool:
    return one.shape == other.shape and bool(
        np.all((one == other).all(2) | ((one[..., 3] == 0) & (other[..., 3] == 0)))
    )


def _png(pixels: Pixels) -> bytes:
    return png(Image.fromarray(np.ascontiguousarray(pixels)))
