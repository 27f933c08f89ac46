"""The idle motions of items. Each turns a shaded picture into the frames of a loop."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PIL import Image

from ...imaging.files import Pixels
from ...imaging.restyle.light import BASE, LIT, SHADOW, SHINE, toned

Frames = list[tuple[Pixels, int]]
"""Each with its milliseconds. The first is the picture as it was given."""


def _scaled(picture: Pixels, across: float, down: float, shift: int = 0) -> Image.Image:
    side = len(picture)
    size = max(round(side * across), 1), max(round(side * down), 1)
    result = Image.new("RGBA", (side, side))
    small = Image.fromarray(picture).resize(size, Image.Resampling.NEAREST)
    result.paste(small, ((side - size[0]) // 2 + shift, (side - size[1]) // 2))
    return result


def _spin(picture: Pixels) -> Frames:
    side, frames = len(picture), [(picture, 200)]
    rim = picture.copy()
    rim[..., :3] = np.median(picture[picture[..., 3] == 255][:, :3], axis=0)
    rim = toned(rim, np.full((side, side), SHADOW, np.uint8))
    for width, turn in ((0.8, 0.5), (0.48, 0.85), (0.12, 1), (0.48, -0.85), (0.8, -0.5)):
        depth = round(side * 0.07 * turn)
        frame = _scaled(rim, width, 1, depth)
        frame.alpha_composite(_scaled(rim, width, 1))
        frame.alpha_composite(_scaled(picture, width, 1, -depth))
        frames.append((np.asarray(frame), 85))
    return frames


def _glint(picture: Pixels) -> Frames:
    diagonal = np.add(*np.indices(picture.shape[:2])) / (2 * len(picture))
    frames = [(picture, 1100)]
    for place in (0.3, 0.5, 0.7):
        gap = np.abs(diagonal - place)
        tones = np.select([gap < 0.03, gap < 0.08], [SHINE, LIT], BASE).astype(np.uint8)
        frames.append((toned(picture, tones), 70))
    return frames


def _beat(picture: Pixels) -> Frames:
    steps = ((0.95, 0.95, 90), (0.9, 0.88, 260), (0.94, 0.98, 80))
    return [(picture, 300), *((np.asarray(_scaled(picture, x, y)), ms) for x, y, ms in steps)]


def _whirl(picture: Pixels) -> Frames:
    """For what looks the same after a quarter turn."""
    turned = (np.asarray(Image.fromarray(picture).rotate(-angle)) for angle in (30, 60))
    return [(picture, 60), *((each, 60) for each in turned)]


def _flicker(picture: Pixels, sideways: bool = False) -> Frames:
    """The tip, at the top or else at the left, sways and the root stays."""
    side = len(picture)
    source = np.pad(picture.swapaxes(0, 1) if sideways else picture, ((0, 0), (side, side), (0, 0)))
    rows, frames = np.arange(side)[:, None], [(picture, 90)]
    for step in (1, 2, 3):
        wave = np.sin(rows / side * 8 + step * math.pi / 2) - np.sin(rows / side * 8)
        shifts = (wave * (1 - rows / side) * side * 0.04).astype(int)
        frame = source[rows, np.arange(side) + side + shifts]
        frames.append((np.ascontiguousarray(frame.swapaxes(0, 1) if sideways else frame), 90))
    return frames


MOTIONS: dict[str, Callable[[Pixels], Frames]] = {
    "spin": _spin,
    "glint": _glint,
    "beat": _beat,
    "whirl": _whirl,
    "flicker": _flicker,
    "stream": partial(_flicker, sideways=True),
}
