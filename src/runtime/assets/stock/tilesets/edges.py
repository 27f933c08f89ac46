"""Cuts a material to the shapes that join.

Each quarter of a tile depends on three neighbours, and has one of five shapes. So a role is
painted five times, and each of its 47 tiles is put together from those quarters.
"""

from dataclasses import dataclass

import numpy as np

from ....imaging.files import Pixels
from .swatch import UNITS, Field, Grid

FULL, ACROSS, UPRIGHT, OUTER, INNER = range(5)
"""No edge, one along the top or bottom, one along a side, both, and a notch in the corner."""
CASES = 5
Inset = float | Field


@dataclass(frozen=True)
class Edges:
    grid: Grid
    radius: float
    """Of outer corners."""
    split: float = UNITS / 2
    """Where the upper quarters end."""

    def shape(self, top: Inset, right: Inset, bottom: Inset, left: Inset) -> Field:
        """The five shapes, drawn in from each open side. An inset must stay within its quarter."""
        x, y, half = self.grid.x, self.grid.y, UNITS / 2
        side, end = np.where(x < half, left, right), np.where(y < self.split, top, bottom)
        across = half - abs(x - half) - side
        down = np.where(y < self.split, y, UNITS - y) - end
        room = np.minimum(
            half - side, np.where(y < self.split, self.split, UNITS - self.split) - end
        )
        outer, inner = np.clip(room, 0, self.radius), np.clip(np.minimum(side, end), 0, self.radius)
        shapes = np.full((CASES, self.grid.side, self.grid.side), -99, np.float32)
        shapes[ACROSS], shapes[UPRIGHT] = -down, -across
        shapes[OUTER] = _corner(outer - across, outer - down) - outer
        shapes[INNER] = inner - _corner(across + inner, down + inner)
        return shapes

    def tile(self, painted: list[Pixels], mask: int) -> Pixels:
        """Puts the tile for a mask of neighbours together from the five pictures."""
        grid = self.grid
        row, column = (
            int((axis < at).sum()) * grid.cell for axis, at in ((grid.y, self.split), (grid.x, 8))
        )
        tile = np.empty_like(painted[0])
        for rows, end, corners in ((slice(row), 0, (7, 1)), (slice(row, None), 4, (5, 3))):
            sides = zip((slice(column), slice(column, None)), (6, 2), corners, strict=True)
            for columns, side, corner in sides:
                case = (0 if mask >> end & 1 else ACROSS) + (0 if mask >> side & 1 else UPRIGHT)
                case = case or (FULL if mask >> corner & 1 else INNER)
                tile[rows, columns] = painted[case][rows, columns]
        return tile


def _corner(x: Field, y: Field) -> Field:
    outside = np.hypot(np.maximum(x, 0), np.maximum(y, 0))
    distance: Field = outside + np.minimum(np.maximum(x, y), 0)
    return distance
