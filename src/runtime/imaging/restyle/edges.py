"""Finds whether art has an outline, and gives it exactly one."""

from collections.abc import Collection

import numpy as np
from PIL import Image

from ..edits import dilate, outline
from ..files import Mask, Pixels

Colour = tuple[int, int, int]
_DARK = 75
_ALIKE = 60
"""Colours nearer than this, over the three channels, are of one line."""


def _rim(frame: Pixels, width: int) -> Mask:
    """What lies within `width` of a clear pixel."""
    grown = np.pad(frame[..., 3] < 200, width, constant_values=True).view(np.uint8)
    for step in range(width):
        grown = dilate(grown, square=step % 2 == 1)
    return (grown[width:-width, width:-width] > 0) & (frame[..., 3] > 0)


def _level(colours: Pixels) -> Pixels:
    return np.asarray((colours[..., :3] * (0.3, 0.59, 0.11)).sum(-1))


def _distance(pixels: Pixels, colour: Colour) -> Pixels:
    return np.asarray(np.abs(pixels[..., :3].astype(int) - colour).sum(-1))


def outline_of(frames: Collection[Pixels], ink: Colour) -> Colour | None:
    """The colour of the outline that the frames have, which is `ink` or else a dark one."""
    rims = [_rim(frame, 1) & (frame[..., 3] >= 200) for frame in frames]
    edge = np.concatenate([frame[rim] for frame, rim in zip(frames, rims, strict=True)])
    if not len(edge) or (_distance(edge, ink) < _ALIKE).mean() > 0.8:
        return ink
    whole = np.concatenate([frame[frame[..., 3] >= 200] for frame in frames])
    limit = max(_DARK, float(np.percentile(_level(whole), 70)) * 0.5)
    if (_level(edge) < limit).mean() < 0.7:
        return None
    red, green, blue = np.median(edge[:, :3], axis=0).astype(int).tolist()
    return red, green, blue


def recoloured(frame: Pixels, old: Colour, ink: Colour, width: int) -> Pixels:
    """Changes the outline's colour. Eyes and lines further in keep theirs."""
    if sum(abs(a - b) for a, b in zip(old, ink, strict=True)) < 12:
        return frame
    result = frame.copy()
    result[_rim(frame, width) & (_distance(frame, old) < _ALIKE * 1.5), :3] = ink
    return result


def with_lines_recoloured(frame: Pixels, old: Colour, ink: Colour) -> Pixels:
    """For pixel art, whose outline runs on into the lines within. Eyes keep their colour."""
    result = recoloured(frame, old, ink, 1)
    lines = (_distance(frame, old) < _ALIKE / 2) & (frame[..., 3] > 0)
    inked = (result != frame).any(2)
    while (joined := lines & ~inked & (dilate(inked.view(np.uint8), square=True) > 0)).any():
        inked |= joined
        result[joined, :3] = ink
    return result


def has_room(frame: Pixels, width: int) -> bool:
    solid = frame[..., 3] >= 128
    return int(solid[width:-width, width:-width].sum()) == int(solid.sum())


def outlined_outside(frame: Pixels, ink: Colour, width: int) -> Pixels:
    return outline(frame, ink, width, cycle=5)[width:-width, width:-width]


def outlined_inside(frame: Pixels, ink: Colour, width: int) -> Pixels:
    result = frame.copy()
    result[_rim(frame, width), :3] = ink
    return result


def shrunk(frame: Pixels, margin: int) -> Pixels:
    """On a canvas of the same size, with `margin` clear on every side."""
    rows, columns = frame.shape[:2]
    scale = 1 - 2 * margin / min(rows, columns)
    size = max(round(columns * scale), 1), max(round(rows * scale), 1)
    result = Image.new("RGBA", (columns, rows))
    small = Image.fromarray(frame).resize(size, Image.Resampling.HAMMING)
    result.paste(small, ((columns - size[0]) // 2, (rows - size[1]) // 2))
    return np.array(result)
