"""Fits a picture in place of another: to its size, or into the frames of its sheet."""

import json
import posixpath
import re
from contextlib import suppress

import numpy as np

from ..imaging.clip_sheets import cropped_alike
from ..imaging.edits import crop, resize
from ..imaging.files import Pixels, decode, png, read_bytes
from ..imaging.formats.atlas_json import frame_entries, page_for
from ..imaging.frame_grid import find_frame_grid
from ..records.assets import OWN, Origin
from ..records.errors import EXPECTED, UsageError
from ..records.messages import Json
from ..records.sprites import ONLY_CLIP
from . import clip_names
from .atlases import sprite_of
from .details import dimensions
from .library import Asset, Library

MAX_FRAMES_LISTED = 30
ALL_FRAMES = "all"
_GRID = re.compile(r"(?i)([1-9]\d?) *[x×] *([1-9]\d?)")


def size(library: Library, asset: Asset) -> str:
    """Returns a size such as `24x20`. It is empty for a sound or a damaged picture."""
    if asset.kind != "sound":
        with suppress(*EXPECTED):
            return dimensions(library, asset)
    return ""


def frames(library: Library, sheet: Asset) -> dict[str, Json]:
    """Returns a sheet's frames by name, from either form of a Phaser atlas."""
    if not (atlas := library.atlas(sheet.path)):
        return {}
    try:
        data = json.loads(read_bytes(library.project.root / atlas))
        return frame_entries(page_for(data, posixpath.basename(sheet.path)))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise UsageError(f"{atlas} does not list its frames by name.") from None


def grid(library: Library, sheet: Asset) -> str:
    """Returns a grid such as `3x1` if a picture with no atlas looks like equal frames."""
    if sheet.kind != "sound" and not library.atlas(sheet.path):
        with suppress(UsageError):  # what cannot be read can still be replaced whole
            if found := find_frame_grid(pixels_of(library, sheet)):
                return f"{found[0]}x{found[1]}"
    return ""


def lost_grid(library: Library, new: Asset, old: Asset) -> str:
    """Returns the grid of `old`, unless `new` has the same one."""
    found = grid(library, old)
    return found if found and found != grid(library, new) else ""


def to_size(library: Library, new: Asset, old: Asset) -> tuple[bytes, Origin]:
    if "sound" in (new.kind, old.kind) or library.atlas(new.path):
        raise UsageError("Only a single picture can be fitted.")
    height, width = pixels_of(library, old).shape[:2]
    return png(letterboxed(pixels_of(library, new), width, height)), combined_origin(library, new)


def into_frame(library: Library, new: Asset, sheet: Asset, name: str) -> tuple[bytes, Origin]:
    """Returns the sheet with `new` drawn into `name`: an atlas frame, `all`, or a grid."""
    pixels = pixels_of(library, sheet).copy()
    if not (atlas_frames := frames(library, sheet)):
        layout = grid(library, sheet) if name.lower() == ALL_FRAMES else name
        chosen = _grid_frames(sheet, pixels, layout)
    elif name in atlas_frames or name.lower() == ALL_FRAMES:
        chosen = {name: atlas_frames[name]} if name in atlas_frames else atlas_frames
    else:
        raise UsageError(
            f"{sheet.path} is an atlas. Name the frame to replace, as {sheet.stem}#FRAME, "
            f"from: {', '.join([*atlas_frames][:MAX_FRAMES_LISTED])}. "
            f"{sheet.stem}#{ALL_FRAMES} replaces every one."
        )
    poses = _poses(library, new) or [pixels_of(library, new)]
    for index, (each, frame) in enumerate(chosen.items()):
        drawing = poses[index * len(poses) // len(chosen)]
        try:
            left, top, width, height = (int(frame["frame"][key]) for key in "xywh")
        except (ValueError, LookupError, TypeError):
            raise UsageError(f"The atlas of {sheet.path} gives no box for {each}.") from None
        turns = 1 if frame.get("rotated") else 0
        region = crop(pixels, (left, top, height, width) if turns else (left, top, width, height))
        region[:] = np.rot90(letterboxed(drawing, width, height), -turns)
    return png(pixels), combined_origin(library, sheet, new)


def _poses(library: Library, asset: Asset) -> list[Pixels]:
    """The frames of its walk, or of what is nearest to one. A still has none."""
    sprite = sprite_of(library, asset) if library.companions(asset.path) else None
    if not sprite or not (clips := sprite.traits.clips):
        return []
    names = clips[clip_names.alike(ONLY_CLIP, clips)[0]].frames
    cropped = cropped_alike({name: sprite.frames[name] for name in names})
    return [cropped[name] for name in names]


def _grid_frames(sheet: Asset, pixels: Pixels, grid: str) -> dict[str, Json]:
    """Returns the cells of a grid such as `3x1`, in the form of atlas frames."""
    found = _GRID.fullmatch(grid.strip())
    if not found or int(found[1]) > pixels.shape[1] or int(found[2]) > pixels.shape[0]:
        raise UsageError(
            f"{sheet.path} has no atlas to name its frames. To fill each of them, give its "
            f"columns and rows, as in {sheet.stem}#3x1."
        )
    columns, rows = int(found[1]), int(found[2])
    width, height = pixels.shape[1] // columns, pixels.shape[0] // rows
    return {
        f"{x},{y}": {"frame": {"x": x * width, "y": y * height, "w": width, "h": height}}
        for y in range(rows)
        for x in range(columns)
    }


def pixels_of(library: Library, asset: Asset) -> Pixels:
    return decode(read_bytes(library.project.root / asset.path), asset.path)


def letterboxed(pixels: Pixels, width: int, height: int) -> Pixels:
    """Scales a picture to fit, keeping its shape, and centres it on a clear canvas."""
    rows, columns = pixels.shape[:2]
    scale = min(width / columns, height / rows)
    columns, rows = (max(round(side * scale), 1) for side in (columns, rows))
    left, top = (width - columns) // 2, (height - rows) // 2
    canvas = np.zeros((height, width, 4), np.uint8)
    canvas[top : top + rows, left : left + columns] = resize(pixels, columns, rows)
    return canvas


def combined_origin(library: Library, *sources: Asset) -> Origin:
    """Combines the sources' licences and credits. One unknown licence makes the whole unknown."""
    licences = sorted({each.origin.licence for each in sources} - {OWN}) or [OWN]
    credit = "; ".join(dict.fromkeys(each.origin.credit for each in sources if each.origin.credit))
    licence = "" if "" in licences else " and ".join(licences)
    parents = tuple(library.as_parent(each) for each in sources)
    return Origin(source="edited", licence=licence, credit=credit, made_from=parents)
