"""Paints the roles of a view from above: paths, shores, and walls with a front face."""

import numpy as np

from .edges import Edges
from .materials import cells
from .swatch import TURN, Field, Paint, Swatch, box, oval, tone, wrapped

WALL_SPLIT = 5
_FACE = 8


def path(s: Swatch, edges: Edges, fill: Field, rim: Paint, rough: float) -> None:
    """Sunk a little into the ground, which overhangs it in tufts if it is rough."""
    across, down = (
        0.2 + (s.wobble(axis) * 1.3 + abs(wrapped(axis - 0.5, 4)) * 0.35) * rough
        for axis in (s.y, s.x)
    )
    line = s.grid.line
    s.put(edges.shape(down, across, down, across), rim)
    inside = edges.shape(down + line, across + line, down + line, across + line)
    s.put(inside, fill)
    s.shade(np.maximum(inside, -edges.shape(down + line + 1.1, 0, 0, across + line + 0.8)), -0.7)


def ripples(s: Swatch, kind: str, colour: str, foam: str, phase: float) -> None:
    """Fills a swatch with `water`, `lava` or `ooze`, at one moment of its loop."""
    s.fill(colour)
    if kind == "lava":
        places = enumerate(((2, 3), (10, 2), (6, 10), (13.5, 11)))
        turns = [(x, y, (phase + index * 0.37) * TURN) for index, (x, y) in places]
        inward, _ = cells(
            s, [(x + np.sin(at) * 0.7, y + np.cos(at) * 0.7) for x, y, at in turns], 0.8
        )
        s.put(inward - 0.9, foam, 0.3)
        s.put(inward - 0.15, foam, 0.6)
        s.shade(1.9 - inward, -0.6)
    else:
        swell = s.noise(1) * 1.3 + np.sin((s.x / 16 + phase) * TURN) * 0.5
        s.shade(abs(wrapped(s.y - swell - 4)) - s.wobble(s.x) * 2.6 + 0.3, -0.4)
    for index in range(s.variant % 2 + (kind == "water")):
        x, y = s.x - s.own.randint(5, 10), s.y - s.own.randint(3, 5) - 0.5 - index * 6
        age = (phase + s.own.random()) % 1
        if kind == "water":
            wide = 0.8 + 2 * float(np.sin(age * TURN / 2))
            glints = box(x - age, y, wide, 0.45, 0.45), box(x + age - 2, y - 2, 3 - wide, 0.4, 0.4)
            s.put(np.minimum(*glints), foam, 0.5)
        else:
            s.put(abs(oval(x, y, 1 + age * 1.7, 0.8 + age * 1.4)) - s.grid.line * 0.5, foam, 0.7)


def shore(
    s: Swatch, edges: Edges, fill: Field, bank: Paint, foam: Paint, rough: float, phase: float
) -> None:
    """The far bank shows its face, and the foam laps in and out."""
    across, down = s.wobble(s.y) * rough, s.wobble(s.x) * rough

    def inset(by: float, face: float = 2, lap: float = 0) -> Field:
        side, end = (
            base
            + by
            + lap * (1 + np.sin((axis / 8 + phase) * TURN) * 0.5 + np.sin(phase * TURN) * 0.5)
            for base, axis in ((across, s.y), (down, s.x))
        )
        return edges.shape(end + face, side, end, side)

    s.put(inset(0, 0), tone(bank, 0.6))
    s.put(inset(1, 0), tone(bank, -1.6))
    s.put(inset(1.5), tone(foam))
    water = inset(1.9, lap=0.45)
    s.put(water, fill)
    s.shade(np.maximum(water, -inset(4.2, 1.4, 0.3)), 1.1)


def wall(s: Swatch, edges: Edges, top: Field, face: Field, rim: Paint | None, rough: float) -> None:
    line, side, end = s.grid.line, s.wobble(s.y) * rough, s.wobble(s.x) * rough
    side = side * 0.6 + (0 if s.grid.pixel else 1)
    foot = end * 0.6 + (0 if s.grid.pixel else 0.8)
    if not s.grid.pixel:
        s.put(edges.shape(2, side * 0.3, 0, 1), "#141028", 0.28)
    top_line, face_line = (tone(each.mean((2, 3), keepdims=True), -4) for each in (top, face))
    s.put(edges.shape(end + 1, side, foot, side), face_line if rim is None else rim)
    front = edges.shape(end + 2, side + line, foot + line, side + line)
    s.put(front, face)
    brow = _FACE - 0.6 + end * 1.2
    s.shade(np.maximum(front, edges.shape(0, side, brow - 1.5, side)), -1.5)
    s.shade(np.maximum(front, -edges.shape(0, side + line + 1.2, foot + line + 1.2, side)), -0.9)
    s.put(edges.shape(end, side, brow, side), top_line if rim is None else rim)
    inside = edges.shape(end + line, side + line, brow + line * 0.6, side + line)
    s.put(inside, top)
    lip = edges.shape(end + line + 1, side + line + 1, brow + line + 1, side + line + 1)
    s.shade(np.maximum(inside, -lip), 1.1)
