"""Aligns frames on one anchor, and writes them as an atlas and a preview."""

import io
import json
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image

from ..records.sprites import ONLY_CLIP, Box, Clip, Direction, Point, Traits
from .edits import bounds, crop, enlarge
from .files import Floats, Pixels, UnsuitablePicture, check_size, png
from .steps import Anchor

ATLAS_WIDTH = 4096
PREVIEW_SIDE = 128


def align(frames: list[Pixels], anchor: Anchor) -> tuple[list[Pixels], tuple[float, float]]:
    """Returns the frames trimmed to one size, and their anchor as fractions of that size."""
    boxes = [bounds(frame[..., 3] > 0) for frame in frames]
    visible = {index: crop(frames[index], box) for index, box in enumerate(boxes) if box}
    if not visible:
        raise UnsuitablePicture("every frame is wholly transparent")
    corners = np.array([box[:2] for box in boxes if box])
    sizes = np.array([frame.shape[1::-1] for frame in visible.values()])
    if anchor != "none":
        weights = [frame[..., 3] / np.float32(255) for frame in visible.values()]
        corners[:, 0] = _aligned_offsets([each.sum(0) for each in weights])
        corners[:, 1] = _aligned_offsets([each.sum(1) for each in weights])
    if anchor == "feet":
        corners[:, 1] = -sizes[:, 1]
    origin = corners.min(0)
    width, height = ((corners + sizes).max(0) - origin).tolist()
    check_size(width * len(frames), height, "The animation")
    aligned = [np.zeros((height, width, 4), np.uint8) for _ in frames]
    for (index, frame), (left, top) in zip(visible.items(), corners - origin, strict=True):
        aligned[index][top : top + len(frame), left : left + frame.shape[1]] = frame
    x, y = (0.5, 0.5) if anchor == "none" else (-origin / (width, height)).round(4).tolist()
    return aligned, (x, y)


def _aligned_offsets(profiles: list[Floats]) -> list[int]:
    """Returns each profile's offset from the first one's middle, for the greatest overlap.

    Centring each frame by its own box would make the body lurch whenever a sword swings out.
    """
    first = profiles[0]
    middle = int(np.searchsorted(first.cumsum(), first.sum() / 2))
    overlaps = (np.correlate(first**2, profile**2, "full") for profile in profiles)
    starts = []
    for profile, overlap in zip(profiles, overlaps, strict=True):
        best = np.flatnonzero(overlap >= overlap.max() * (1 - 1e-5))
        starts.append(int(np.median(best)) - len(profile) + 1 - middle)
    return starts


def atlas(
    frames: list[Pixels],
    times: list[int],
    pivot: tuple[float, float],
    clips: dict[str, Clip] | None = None,
    facing: Direction | None = None,
    names: Sequence[str] = (),
) -> dict[str, bytes]:
    """Returns an even sprite sheet, its JSON for Phaser's `load.atlas`, and a GIF preview.

    `names` are those that the frames had in their source, if any.
    """
    height, width = frames[0].shape[:2]
    rows = math.ceil(len(frames) / max(ATLAS_WIDTH // width, 1))
    columns = math.ceil(len(frames) / rows)
    sheet = np.zeros((rows * height, columns * width, 4), np.uint8)
    size, entries = {"w": width, "h": height}, {}
    for index, (frame, time) in enumerate(zip(frames, times, strict=True)):
        x, y = index % columns * width, index // columns * height
        sheet[y : y + height, x : x + width] = frame
        entries[str(index)] = {
            "frame": {"x": x, "y": y, **size},
            "rotated": False,
            "trimmed": False,
            "spriteSourceSize": {"x": 0, "y": 0, **size},
            "sourceSize": size,
            "pivot": {"x": pivot[0], "y": pivot[1]},
            "duration": time,
            **({"name": names[index]} if names else {}),
        }
    clips = clips or {ONLY_CLIP: Clip(frames=tuple(entries), times=tuple(times))}
    posed = [frames[int(name)] for name in next(iter(clips.values())).frames]
    anchor = Point(x=pivot[0], y=pivot[1])
    traits = Traits(clips=clips, facing=facing, anchor=anchor, hitbox=_hitbox(posed))
    shape = traits.model_dump(exclude_none=True)
    meta = {"app": "playloom", "size": {"w": columns * width, "h": rows * height}, "scale": "1"}
    return {
        ".png": png(sheet),
        ".json": json.dumps({"frames": entries, **shape, "meta": meta}).encode(),
        "-preview.gif": preview(frames, times),
    }


def _hitbox(frames: list[Pixels]) -> Box | None:
    """Around what most frames cover, so that a swung sword is left out."""
    covered = sum((frame[..., 3] > 127).astype(np.uint16) for frame in frames)
    box = bounds(np.asarray(covered) * 2 > len(frames))
    return Box(**dict(zip("xywh", box, strict=True))) if box else None


def preview(frames: list[Pixels], times: list[int]) -> bytes:
    scale = max(PREVIEW_SIDE // max(frames[0].shape[:2]), 1)
    pictures = []
    for frame in frames:
        hard = enlarge(frame, scale)
        hard[..., 3] = np.where(hard[..., 3] >= 128, 255, 0)
        hard[hard[..., 3] == 0] = 0
        pictures.append(Image.fromarray(hard))
    buffer = io.BytesIO()
    pictures[0].save(
        buffer, "GIF", save_all=True, append_images=pictures[1:], duration=times, loop=0, disposal=2
    )
    return buffer.getvalue()
