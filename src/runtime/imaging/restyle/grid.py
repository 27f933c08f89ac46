"""Finds the cells of true pixel art, and turns smooth art into cells."""

from collections.abc import Collection

import numpy as np

from ..edits import is_pixel_art
from ..files import Mask, Pixels
from ..palette import Palette, recolour

_FINEST = 64
"""Art with hard edges and no larger cells is pixel art up to this side, or if it is busy."""
_BUSY = 0.12
_FEWEST_GAPS = 6
"""With fewer, it is a plain box and no grid."""


def _changes(frame: Pixels) -> tuple[Mask, Mask]:
    """Where the next row differs, and, transposed, where the next column does."""
    packed = np.ascontiguousarray(frame).view("<u4")[..., 0] * (frame[..., 3] > 0)
    return packed[1:] != packed[:-1], packed.T[1:] != packed.T[:-1]


def cell_of(frames: Collection[Pixels]) -> int:
    """The side of the cells, which may be cut at the picture's edges. 0 for smooth art."""
    changes = [each for frame in frames for each in _changes(frame)]
    gaps = np.concatenate([np.diff(np.flatnonzero(each.any(1))) for each in changes])
    if len(gaps) >= _FEWEST_GAPS and (cell := int(np.gcd.reduce(gaps))) > 1:
        return cell
    shown = sum(int((frame[..., 3] > 0).sum()) for frame in frames)
    is_busy = sum(int(each.sum()) for each in changes) > shown * 2 * _BUSY
    is_small = max(max(frame.shape[:2]) for frame in frames) <= _FINEST
    return int((is_small or is_busy) and all(map(is_pixel_art, frames)))


def grid_origin(frame: Pixels, cell: int) -> tuple[int, int]:
    """The row and column, less than `cell`, at which whole cells begin."""
    lines = (np.flatnonzero(each.any(1)) for each in _changes(frame))
    row, column = (int(found[0] + 1) % cell if len(found) else 0 for found in lines)
    return row, column


def voted(pixels: Pixels, samples: int, colours: Palette) -> Pixels:
    """Gives each square of `samples` one of the colours by vote, so that nothing is blurred."""
    rows, columns, count = len(pixels) // samples, pixels.shape[1] // samples, len(colours)
    pixels = pixels[: rows * samples, : columns * samples]
    keys = colours.astype(np.int32) @ (1 << 16, 1 << 8, 1)
    seen = recolour(pixels, colours)[..., :3].astype(np.int32) @ (1 << 16, 1 << 8, 1)
    order = np.argsort(keys)
    labels = order[np.searchsorted(keys[order], seen).clip(0, count - 1)]
    row, column = np.indices(labels.shape) // samples
    slots = ((row * columns + column) * count + labels)[pixels[..., 3] > 128]
    votes = np.bincount(slots, minlength=rows * columns * count).reshape(rows, columns, count)
    # Rare dark colours are eyes and mouths, which a plain majority would wipe out.
    shares = votes.sum((0, 1)) / max(votes.sum(), 1)
    weights = 1 + np.where(shares < 0.05, np.where(colours.mean(1) < 90, 1.0, 0.3), 0)
    art = np.full((rows, columns, 4), 255, np.uint8)
    art[..., :3] = colours[(votes * weights).argmax(2)]
    art[votes.sum(2) < 0.42 * samples**2] = 0
    return art
