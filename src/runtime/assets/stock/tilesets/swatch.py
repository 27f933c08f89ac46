"""Paints one repeating tile from signed distances, as smooth or as pixel art.

A tile is 16 units square at any size, so that a unit is one cell of pixel art. A shape is each
pixel's distance from its edge, below zero inside.
"""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....imaging.edits import enlarge
from ....imaging.files import Pixels
from ..colours import rgb

Field = NDArray[np.floating[Any]]
Paint = str | Field
"""A colour as `#rrggbb`, or red, green and blue in the first axis: one colour, or a picture."""

UNITS = 16
TURN = 2 * math.pi
_COOL = np.array([0.86, 0.875, 0.915], np.float32).reshape(3, 1, 1, 1)
_WARM = np.array([1.115, 1.105, 1.07], np.float32).reshape(3, 1, 1, 1)


def tone(paint: Paint, steps: float | Field = 0) -> Field:
    """Warmer and lighter above zero, cooler and darker below."""
    if isinstance(paint, str):
        paint = np.array(rgb(paint), np.float32).reshape(3, 1, 1, 1)
    up, down = np.maximum(steps, 0, dtype=np.float32), np.minimum(steps, 0, dtype=np.float32)
    toned: Field = np.minimum(paint * (_WARM**up * _COOL**-down) + 3 * up, 255)
    return toned


def box(x: Field, y: Field, half_width: float, half_height: float, radius: float = 0) -> Field:
    across, down = abs(x) - half_width + radius, abs(y) - half_height + radius
    outside = np.hypot(np.maximum(across, 0), np.maximum(down, 0))
    distance: Field = outside + np.minimum(np.maximum(across, down), 0) - radius
    return distance


def oval(x: Field, y: Field, half_width: float, half_height: float) -> Field:
    distance: Field = (np.hypot(x / half_width, y / half_height) - 1) * min(half_width, half_height)
    return distance


def stroke(x: Field, y: Field, across: float, down: float, start: float, end: float) -> Field:
    """A line from the origin, whose half width goes from `start` to `end`."""
    along = np.clip((x * across + y * down) / (across**2 + down**2), 0, 1)
    distance: Field = np.hypot(x - across * along, y - down * along) - start - (end - start) * along
    return distance


def wrapped(offset: Field, period: float = UNITS) -> Field:
    nearest: Field = (offset + period / 2) % period - period / 2
    return nearest


@dataclass(frozen=True)
class Grid:
    """The pixels of a tile."""

    size: int
    pixel: bool
    wanted_cell: int = 0
    """A style's pixel size. With none, a tile has about `UNITS` cells."""

    @cached_property
    def cell(self) -> int:
        wanted = min(self.wanted_cell, self.size // 12) or self.size // UNITS
        most = max(wanted, 1) if self.pixel else 1
        return max(each for each in range(1, most + 1) if self.size % each == 0)

    @property
    def side(self) -> int:
        return self.size // self.cell

    @property
    def line(self) -> float:
        """The width of an outline, in units."""
        return 1 if self.pixel else 0.6

    @cached_property
    def x(self) -> Field:
        return ((np.arange(self.side, dtype=np.float32) + 0.5) * UNITS / self.side)[None, None, :]

    @cached_property
    def y(self) -> Field:
        return self.x.swapaxes(1, 2)

    def cover(self, shape: Field) -> Field:
        if self.pixel:
            return (shape <= 0.001).astype(np.float32)
        share: Field = np.clip(0.5 - shape * (self.side / UNITS), 0, 1)
        return share


class Swatch:
    """`count` pictures of one tile, painted at once. All variants of a seed agree at the edges."""

    def __init__(self, grid: Grid, seed: str = "", variant: int = 0, count: int = 1) -> None:
        self.grid, self.x, self.y, self.variant = grid, grid.x, grid.y, variant
        self.shared, self.own = random.Random(seed), random.Random(f"{seed} {variant}")
        self.colour: Field = np.zeros((3, count, grid.side, grid.side), np.float32)
        """Multiplied by `alpha`."""
        self.alpha: Field = np.zeros((count, grid.side, grid.side), np.float32)

    def fill(self, paint: Paint) -> None:
        self.colour[:], self.alpha[:] = tone(paint), 1

    def put(self, shape: Field, paint: Paint, opacity: float = 1) -> None:
        cover = self.grid.cover(shape) * opacity
        self.colour += ((tone(paint) if isinstance(paint, str) else paint) - self.colour) * cover
        self.alpha += (1 - self.alpha) * cover

    def shade(self, shape: Field, steps: float) -> None:
        """Lightens or darkens what is there."""
        toned = np.minimum(tone(self.colour, steps), self.alpha * 255)
        self.colour += (toned - self.colour) * self.grid.cover(shape)

    def raised(self, shape: Field, paint: Paint, relief: float = 1) -> None:
        """Paints a shape that repeats, lit from the upper left."""
        step = max(round(self.grid.side / UNITS * 0.7), 1)
        lit = np.maximum(shape, np.roll(shape, (-step, -step // 2), (-2, -1)))
        self.put(shape, tone(paint, -0.7 * relief))
        self.put(lit, tone(paint, 0.9 * relief))
        self.put(np.maximum(lit, np.roll(shape, (step, step // 2), (-2, -1))), tone(paint))

    def spots(self, count: int, reach: float) -> Iterator[tuple[Field, Field, random.Random]]:
        """Spreads marks of that radius: the offsets from each, and the dice to draw it with.

        A mark that crosses an edge is the same in all variants, and the others differ.
        """
        reach = min(reach + 0.5, 7)
        spread = _spread(self.shared, count, [], 0)
        crossing = [spot for spot in spread if min(*spot, UNITS - max(spot)) < reach * 0.7]
        inner = _spread(self.own, count - len(crossing), crossing, reach)
        for index, (x, y) in enumerate([*crossing, *inner]):
            dice = self.shared if index < len(crossing) else self.own
            yield wrapped(self.x - x), wrapped(self.y - y), random.Random(dice.random())

    def noise(self, waves: int = 2) -> Field:
        """Smooth, from about -1 to 1. Variants differ away from the edges."""

        def waved(dice: random.Random) -> Field:
            total = np.zeros((1, self.grid.side, self.grid.side), np.float32)
            for across, down in ((waves - 1, waves), (-waves, waves - 1), (1, -waves - 1), (1, 1)):
                total += np.sin(
                    (across * self.x + down * self.y) * TURN / UNITS + dice.random() * 7
                )
            return total / 2.4

        shared, own = waved(self.shared), waved(self.own)
        mixed: Field = shared + (own - shared) * _inward(self.x) * _inward(self.y)
        return mixed

    def wobble(self, along: Field) -> Field:
        """From 0 to 1 along one axis. Variants differ away from its ends."""

        def waved(dice: random.Random) -> Field:
            slow, fast = (np.sin(along * k * TURN / UNITS + dice.random() * 7) for k in (1, 3))
            both: Field = 0.5 + 0.28 * slow + 0.22 * fast
            return both

        shared, own = waved(self.shared), waved(self.own)
        mixed: Field = shared + (own - shared) * _inward(along)
        return mixed

    def pixels(self) -> list[Pixels]:
        straight = self.colour / np.maximum(self.alpha, 1e-4)
        planes = np.concatenate([straight, self.alpha[None] * 255])
        pictures = np.moveaxis(np.clip(planes + 0.5, 0, 255).astype(np.uint8), 0, -1)
        return [enlarge(picture, self.grid.cell) for picture in pictures]


def _inward(along: Field) -> Field:
    share = np.clip((UNITS / 2 - abs(along - UNITS / 2) - 0.6) / 3.5, 0, 1)
    eased: Field = share * share * (3 - 2 * share)
    return eased


def _spread(
    dice: random.Random, count: int, taken: list[tuple[float, float]], margin: float
) -> list[tuple[float, float]]:
    """Cells' centres, each the farthest of a few tries from all before it."""
    spots = list(taken)

    def room(spot: tuple[float, float]) -> float:
        gaps = (
            ((spot[0] - x + 8) % 16 - 8) ** 2 + ((spot[1] - y + 8) % 16 - 8) ** 2 for x, y in spots
        )
        return min(gaps, default=0)

    def anywhere() -> float:
        return int(dice.uniform(margin, UNITS - margin)) + 0.5

    for _ in range(count):
        spots.append(max([(anywhere(), anywhere()) for _ in range(4)], key=room))
    return spots[len(taken) :]
