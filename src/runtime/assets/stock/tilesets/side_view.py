"""Paints the roles of a side view: ground, ledges, the wall behind, ladders, hazards and liquid."""

import numpy as np

from .edges import FULL, INNER, UPRIGHT, Edges
from .swatch import TURN, UNITS, Field, Paint, Swatch, box, tone, wrapped


def ground(
    s: Swatch, edges: Edges, fill: Field, rim: Paint | None, rough: float, calm: str = ""
) -> None:
    """Deep inside, the fill fades towards `calm`, so that a busy one draws no eye."""
    line = s.grid.line
    left, right, low = (s.wobble(axis) * rough for axis in (s.y, s.y, s.x))
    s.put(
        edges.shape(rough, right, low, left),
        tone(fill.mean((2, 3), keepdims=True), -4) if rim is None else rim,
    )
    s.put(edges.shape(rough + line, right + line, low + line, left + line), fill)
    s.shade(-edges.shape(0, right + line + 1.2, low + line + 1.4, 0), -0.9)
    lit = edges.shape(rough + line + 0.9, 0, 0, left + line + 0.9)
    s.shade(np.maximum(-lit, edges.shape(rough + line, right + line, low + line, left + line)), 0.9)
    core = edges.shape(7.4, 4.5 + right * 2, 4 + low * 2, 4.5 + left * 2)
    if calm:
        s.put(core, calm, 0.4)
    s.shade(
        np.maximum(-core, edges.shape(2, 2, 2, 2)),
        0.7,
    )


def surface(s: Swatch, edges: Edges, kind: str, colour: str, depth: float = 4) -> None:
    """Lays grass, snow or a coping on ground that is open above."""
    line, x, y = s.grid.line, s.x, s.y
    vary = s.wobble(x)
    top: Field = np.zeros_like(x)
    low: Field
    match kind:
        case "grass":
            low = depth - 0.2 + (1 - abs(wrapped(x - 0.5, 4)) / 2) ** 1.3 * (1.2 + vary * 1.8)
            top = abs(wrapped(x - 0.5, 16 / 6)) * 0.75 * (0 if s.grid.pixel else vary)
        case "drips":
            lobe, along = np.divmod(x, UNITS / 3)
            drops = np.array([s.own.uniform(1, 3) for _ in range(3)])[lobe.astype(int)]
            round_end = np.sqrt(np.clip(1 - ((along - UNITS / 6) / 2.2) ** 2, 0, 1))
            low = depth - 0.1 + round_end * drops
            top = vary * 0.45
        case "drift":
            low, top = depth + vary * 2, vary * 0.45
        case _:
            low = top + depth + (-0.6 if kind == "glow" else 0.4)

    def layer(inset: float, lowest: Field) -> Field:
        shape: Field = np.maximum(edges.shape(top + inset, inset, -9, inset), y - lowest)
        # Where the ground steps up, the surface ends in a round tip.
        inward = 8 - abs(x - 8)
        tip = inward - 2.4 + inset + ((y - depth * 0.6) / depth) ** 2 * 1.4
        upper = top + inset - y + np.maximum(inward - 0.5, 0) * 0.4
        shape[INNER] = np.maximum(np.maximum(tip, y - lowest), upper)
        shape[[FULL, UPRIGHT]] = 99
        return shape

    s.shade(layer(0, np.minimum(low + 1.3, 7.6)), -1.6)
    s.put(layer(0, low), tone(colour, -3))
    s.put(layer(line, low - line * 0.7), tone(colour, -0.9))
    s.put(layer(line, low * 0.62 + 0.4), tone(colour))
    s.put(
        layer(line, top + line + 0.8 + vary * (kind == "grass")),
        tone(colour, 2.4 if kind == "glow" else 1.1),
    )
    if kind == "slab":
        s.shade(np.maximum(layer(line, low - line), abs(wrapped(x - 3.5, 8)) - line / 2), -1.4)


def ledge(s: Swatch, edges: Edges, fill: Field, rough: float) -> None:
    line, low = s.grid.line, 9 + s.wobble(s.x) * rough
    s.put(edges.shape(0, 0, low, 0), tone(fill.mean((2, 3), keepdims=True), -4))
    inside = edges.shape(line, line, low + line, line)
    s.put(inside, fill)
    s.shade(np.maximum(inside, -edges.shape(0, line + 1, low + line + 1, 0)), -1)
    s.shade(np.maximum(inside, s.y - line - 1), 1.2)


def back_wall(s: Swatch, edges: Edges, fill: Field, rough: float) -> None:
    line, across, down = s.grid.line, s.wobble(s.y) * rough, s.wobble(s.x) * rough
    mean = fill.mean((2, 3), keepdims=True)
    s.put(edges.shape(down, across, down, across), tone(mean, -2))
    s.put(
        edges.shape(down + line, across + line, down + line, across + line),
        (fill + mean * 0.6) / 1.6,
    )


def ladder(s: Swatch, colour: str) -> None:
    rungs = box(s.x - 8, wrapped(s.y - 2, 16 / 3 if not s.grid.pixel else 8), 5, 0.9)
    rails = abs(abs(s.x - 8) - 5) - 1 + s.y * 0
    for shape, steps in ((rungs, -0.3), (rails, 0)):
        s.put(shape - s.grid.line * 0.9, tone(colour, -5))
        s.raised(shape, tone(colour, steps), 1.3)


def hazard(s: Swatch, kind: str, colour: str, base: str) -> None:
    """Points in the lower two thirds: even `spikes`, or `shards` that lean."""
    points = [(4, 10.6, 0), (12, 10.6, 0)] if kind == "spikes" else [(12, 8, 0.1), (5, 10.6, -0.08)]
    for middle, tall, lean in points:
        up = UNITS - s.y
        x = s.x - middle - up * lean * (not s.grid.pixel)
        point = np.maximum((abs(x) - 0.5 - 4 * (1 - up / tall)) * 0.93, up - tall)
        s.put(point, tone(base, -6))
        inside = np.maximum(point + s.grid.line * 0.95, up - tall + 1)
        s.put(inside, tone(colour, -1.6))
        s.put(np.maximum(inside, x), tone(colour, 0.6))
        s.shade(np.maximum(inside, up - 3.4), -0.8)
    s.put(box(s.x - 8, s.y - 16, 9 if kind == "spikes" else 7.6, 2, 1), tone(base, -4))
    s.put(box(s.x - 8, s.y - 15.2, 9 if kind == "spikes" else 6.8, 0.6, 0.5), base)


def pool(s: Swatch, colour: str, foam: str, phase: float) -> None:
    """Gives a swatch of liquid a surface, in waves."""
    turn, fill = s.x * TURN / UNITS, s.colour.copy()
    below = s.y - 3.2 - np.sin(turn + phase * TURN) * 0.55 - np.sin(turn * 2 - phase * TURN) * 0.25
    s.colour[:], s.alpha[:] = 0, 0
    s.put(-below, fill)
    s.put(abs(below - 2) - 2, tone(colour, 1))
    s.put(abs(below - 0.5) - 0.52, foam)
