"""Tells a strip or grid of like frames from a single picture, where no atlas says."""

import numpy as np
from numpy.typing import NDArray

from .files import Pixels

SMALLEST_FRAME, MOST_ALONG, MOST_PIXELS = 8, 16, 2048 * 2048
LEAST_LIKENESS = 0.6
"""Of a frame's shape to the usual shape: what they share, over what they cover."""
MOST_JOINED = 0.4
"""Of a frame's extent. Neighbours may touch, but a cut through one figure joins far more."""


def find_grid(pixels: Pixels) -> tuple[int, int] | None:
    """Columns and rows, the most that fit. Frames must lie on a clear ground."""
    solid = pixels[..., 3] > 127
    if solid.size > MOST_PIXELS or solid.all() or not solid.any():
        return None
    grids = [(across, down) for across in _cuts(solid) for down in _cuts(solid.T)]
    grids.sort(key=lambda grid: -grid[0] * grid[1])
    return next((grid for grid in grids[:-1] if _alike(solid, *grid)), None)


def _cuts(solid: NDArray[np.bool_]) -> list[int]:
    """The numbers of equal columns that cut through no figure."""
    width = solid.shape[1]

    def parts(step: int) -> bool:
        joined = solid[:, step - 1 : -1 : step] & solid[:, step::step]
        return bool(joined.sum(axis=0).max() <= MOST_JOINED * solid.any(axis=1).sum())

    counts = range(2, min(MOST_ALONG, width // SMALLEST_FRAME) + 1)
    return [1, *(count for count in counts if width % count == 0 and parts(width // count))]


def _alike(solid: NDArray[np.bool_], columns: int, rows: int) -> bool:
    height, width = solid.shape[0] // rows, solid.shape[1] // columns
    cells = solid.reshape(rows, height, columns, width).swapaxes(1, 2).reshape(columns * rows, -1)
    if not 1 / 3 <= width / height <= 3 or not cells.any(axis=1).all():
        return False
    usual = cells.mean(axis=0) > 0.5
    likeness = (cells & usual).sum(axis=1) / (cells | usual).sum(axis=1)
    alike = np.median(likeness) >= LEAST_LIKENESS and likeness.min() >= LEAST_LIKENESS / 2
    shape = usual.reshape(height, width)
    return bool(alike) and _one_figure(shape.sum(axis=0)) and _one_figure(shape.sum(axis=1))


def _one_figure(profile: NDArray[np.intp]) -> bool:
    """Most of it lies in one unbroken run. Cells that hold several are of the wrong grid."""
    runs = np.split(profile, np.flatnonzero(profile == 0))
    return bool(max(run.sum() for run in runs) > 0.8 * profile.sum())
