"""What tiles are made of. Each material fills a swatch from its colour and a second one."""

from collections.abc import Callable
from functools import partial

import numpy as np

from .swatch import TURN, UNITS, Field, Paint, Swatch, box, oval, stroke, tone, wrapped


def _mottled(s: Swatch, colour: Paint, strength: float) -> None:
    s.fill(colour)
    for steps in (-strength, strength):
        for x, y, dice in s.spots(2, 3):
            wide = dice.uniform(1.6, 2.6)
            s.shade(np.minimum(oval(x, y, wide, 1.2), oval(x - 1, y - 1, wide * 0.8, 1.1)), steps)


def _specks(s: Swatch, count: int, steps: float) -> None:
    dots = [oval(x, y, dice.uniform(0.35, 0.6), 0.38) for x, y, dice in s.spots(count, 0.6)]
    s.shade(np.minimum.reduce(dots), steps)


def _pebble(s: Swatch, x: Field, y: Field, size: float, colour: Paint) -> None:
    if s.grid.pixel:
        wide, tall = round(size * 2.7), round(size * 1.9)
        x, y = x + (wide + 1) % 2 / 2, y + (tall + 1) % 2 / 2
        body = box(x, y, wide / 2, tall / 2)
        body = np.maximum(body, abs(x) + abs(y) - (wide + tall) / 2 + 1.5) if tall > 2 else body
    else:
        body = oval(x + y * 0.2, y, size * 1.3, size)
    step = max(round(s.grid.side / UNITS * 0.7), 1)
    s.shade(np.roll(body, step, -2), -1.1)
    s.put(body, tone(colour, 0.9))
    s.put(np.maximum(body, np.roll(body, (step, step // 2), (-2, -1))), tone(colour))


def _somewhere(s: Swatch) -> tuple[Field, Field]:
    return s.x - s.own.randint(4, 11) - 0.5, s.y - s.own.randint(4, 10) - 0.5


def earth(s: Swatch, colour: str, second: str) -> None:
    s.fill(colour)
    layer = wrapped(s.y - 3 - s.noise(1) * 1.6 - s.wobble(s.x) * 2)
    s.shade(abs(layer) - 1.2 - s.wobble(s.x) * 1.4, -0.45)
    s.shade(abs(wrapped(layer - 8)) - s.wobble(s.x) * 1.6 + 0.2, 0.35)
    _specks(s, 4, -1)
    _specks(s, 3, 1)
    for x, y, dice in s.spots(2, 2.4):
        if dice.random() < 0.7:
            _pebble(s, x, y, dice.uniform(0.8, 1.6), tone(colour, 0.8))
    if s.variant % 4 == 2:
        _pebble(s, *_somewhere(s), s.own.uniform(1.6, 2.3), (tone(second) + tone(colour)) / 2)


def dirt(s: Swatch, colour: str, second: str) -> None:
    _mottled(s, colour, 0.22)
    _specks(s, 5, -0.7)
    _specks(s, 3, 0.7)
    if s.variant % 2:
        _pebble(s, *_somewhere(s), 1, second)


def grass(s: Swatch, colour: str, second: str) -> None:
    _mottled(s, colour, 0.16)
    thin = 0.45 if s.grid.pixel else 0.1
    for steps, count in ((-0.75, 3), (0.7, 2)):
        for x, y, dice in s.spots(count, 2):
            leans = ((-1, 1), (-1, 0, 1), (0, 1))[dice.randrange(3)]
            blades = [stroke(x - k, y - 1, k * 0.6, abs(k) * 0.7 - 2.2, 0.42, thin) for k in leans]
            s.shade(np.minimum.reduce(blades), steps)


def sand(s: Swatch, colour: str, second: str) -> None:
    _mottled(s, colour, 0.1)
    for x, y, dice in s.spots(2, 4):
        wave = y - np.sin(x * 0.8 + dice.random() * 6) * 0.6
        wide = dice.uniform(2.6, 4)
        s.shade(oval(x, wave - 0.4, wide, 0.55), -0.5)
        s.shade(oval(x + 0.4, wave + 0.6, wide, 0.5), 0.4)
    _specks(s, 4, -0.6)


def snow(s: Swatch, colour: str, second: str) -> None:
    s.fill(colour)
    for x, y, dice in s.spots(2, 4):
        wide = dice.uniform(2.2, 3.8)
        if dice.random() < 0.75:
            s.put(np.maximum(oval(x, y, wide, 1.6), -oval(x + 0.4, y + 1, wide, 1.6)), second, 0.5)
            s.shade(oval(x + 0.4, y + 0.6, wide * 0.8, 1), 0.4)
    _specks(s, 4, 1)


def asphalt(s: Swatch, colour: str, second: str) -> None:
    _mottled(s, colour, 0.12)
    _specks(s, 9, -0.7)
    _specks(s, 7, 0.9)


def craters(s: Swatch, colour: str, second: str) -> None:
    asphalt(s, colour, second)
    if s.variant % 3:
        size = s.own.uniform(1.6, 3.6)
        x, y = s.x - s.own.uniform(6, 10), s.y - s.own.uniform(5, 11)
        s.put(oval(x, y - 0.3, size + 0.9, size * 0.8 + 0.8), tone(colour, 0.9))
        s.put(oval(x, y, size, size * 0.8), tone(colour, -1.5))
        s.put(oval(x - 0.4, y - 0.7, size - 0.5, size * 0.8 - 0.7), tone(colour, -0.5))


def cells(s: Swatch, spots: list[tuple[float, float]], tall: float = 1) -> tuple[Field, Field]:
    """Rounded Voronoi cells: the distance in from a cell's edge, and the number of its spot."""
    near = np.array([(x + i, y + j) for x, y in spots for i in (-16, 0, 16) for j in (-16, 0, 16)])
    kept = (abs(near - 8) < 17).all(1)
    points, owners = near[kept].astype(np.float32), np.flatnonzero(kept) // 9
    across, down = points[:, 0], points[:, 1] / tall
    squares = (s.x - across[:, None, None]) ** 2 + (s.y / tall - down[:, None, None]) ** 2
    nearest = squares.argmin(0)
    apart = np.hypot(across[:, None] - across, down[:, None] - down)[:, nearest]
    gaps = np.where(apart > 0, (squares - squares.min(0)) / (2 * apart + 1e-6), 99)
    inward = -np.log(np.exp(-2.2 * np.minimum(gaps, 20)).sum(0)) / 2.2
    return inward[None].astype(np.float32), owners[nearest][None].astype(np.float32)


def _laid(s: Swatch, shape: Field, numbers: Field, colour: str, gap: Paint, relief: float) -> None:
    """Paints pieces in shades of their own. Those that cross an edge are alike in all variants."""
    number, inside = numbers.astype(int)[0], shape[0] < 0
    rim = np.ones_like(inside)
    rim[1:-1, 1:-1] = False
    crossing = set(number[rim & inside & inside[::-1] & inside[:, ::-1]].tolist())
    steps = [
        (s.shared if each in crossing else s.own).choice((-0.45, -0.1, 0.1, 0.45)) * relief
        for each in range(number.max() + 1)
    ]
    s.fill(gap)
    alike = ~rim | np.isin(number, [*crossing])
    s.raised(shape, tone(colour, np.array(steps, np.float32)[number] * alike), relief)
    _specks(s, 4, -0.55 * relief)


def stones(s: Swatch, colour: str, second: str, tall: float = 0.85, relief: float = 1) -> None:
    places = [(8, 7), (0.5, 5), (15, 10), (4, 14.5), (11.5, 0.5)]
    spots = [(x + s.shared.uniform(-0.5, 0.5), y + s.shared.uniform(-0.5, 0.5)) for x, y in places]
    inward, numbers = cells(s, spots, tall)
    if s.variant % 3 == 1:  # the middle stone lies within the tile, so it alone can be split
        turn = s.own.uniform(0, TURN)
        crack = abs((s.x - 8) * np.cos(turn) + (s.y - 7) * np.sin(turn))
        inward = np.where(
            (numbers == 0) & (oval(s.x - 8, s.y - 7.5, 7, 7) < 0), np.minimum(inward, crack), inward
        )
    _laid(s, 0.45 * s.grid.line - inward, numbers, colour, second, relief)


def _courses(s: Swatch, along: Field, wide: float, tall: float) -> Field:
    """In pixel art a joint is one whole cell, so it lies to one side of the line."""
    gap = s.grid.line / 2
    shift = gap if s.grid.pixel else 0
    x, y = along % wide - wide / 2 + shift, s.y % tall - tall / 2 + shift
    return box(x, y, wide / 2 - gap, tall / 2 - gap, 0.7)


def blocks(
    s: Swatch, colour: str, second: Paint, wide: float = 8, tall: float = 4, stagger: float = 0.5,
    relief: float = 1,
) -> None:  # fmt: skip
    row = s.y // tall
    along = (s.x + row * stagger * wide) % UNITS
    shape = _courses(s, along, wide, tall)
    _laid(s, shape, row * 4 + along // wide, colour, second, relief)


def planks(s: Swatch, colour: str, second: str) -> None:
    """Long boards. Only some variants have a butt joint, with its nails."""
    line = s.grid.line
    y = s.y % 4 - 2 + (line / 2 if s.grid.pixel else 0)
    shades = np.array(s.shared.sample((-0.3, 0, 0.1, 0.35), 4), np.float32)
    s.fill(tone(second, 0.8))
    s.raised(abs(y) - 2 + line / 2 + s.x * 0, tone(colour, shades[(s.y // 4).astype(int)]), 0.45)
    for x, grain, dice in s.spots(5, 4):
        s.shade(oval(x, grain + np.sin(x) * 0.15, dice.uniform(2.4, 4), 0.24), -0.6)
    for row in s.own.sample(range(4), s.variant % 2):
        x, y = s.x - s.own.randint(4, 11) - 0.5, s.y - row * 4 - (1.5 if s.grid.pixel else 2)
        s.put(box(x, y, line / 2, 1.6), tone(second, 0.8))
        s.put(oval(abs(x) - 2, y, 0.42, 0.42), second)


def plates(s: Swatch, colour: str, second: str) -> None:
    blocks(s, colour, second, 16, 8, 0.5, 0.8)
    x, y = abs((s.x + s.y // 8 * 8) % 16 - 7.5) - 5, s.y % 8 - 3.5
    s.shade(oval(x, y - 0.6, 0.65, 0.65), -1.5)
    s.put(oval(x, y, 0.6, 0.6), tone(colour, 1.8))
    if s.variant % 4 == 2:
        s.shade(np.maximum(box(s.x - 7.5, s.y - 3.5, 3, 1.5), abs(s.x % 2 - 1.5) - 0.45), -2)


def circuit(s: Swatch, colour: str, second: str) -> None:
    blocks(s, colour, tone(colour, -2), 16, 16, 0, 1)
    if s.variant % 3 == 1:
        x, y = (s.x - 7.5) * s.own.choice((-1, 1)), (s.y - 7.5) * s.own.choice((-1, 1))
        x, y = (y, x) if s.own.random() < 0.5 else (x, y)
        half = s.grid.line / 2.4
        trace = [stroke(x + 4, y + 2, 4, 0, half, half), stroke(x, y + 2, 4, 4, half, half)]
        ends = [oval(x + 4, y + 2, 1, 1), oval(x - 4, y - 2, 1, 1)]
        s.put(np.minimum.reduce([*trace, *ends]), second, 0.4)


def checks(s: Swatch, colour: str, second: str) -> None:
    both = np.where((s.x // 8 + s.y // 8) % 2, tone(second), tone(colour))
    s.fill(tone(both, -0.6))
    s.raised(_courses(s, s.x, 8, 8), both, 0.35)


def cake(s: Swatch, colour: str, second: str) -> None:
    _mottled(s, colour, 0.3)
    _specks(s, 9, -1.2)
    _specks(s, 4, 1)
    y = s.y - 11.5 - np.sin(s.x * TURN / 8) * 0.5
    s.shade(abs(y - 1) - 1.2, -1.2)
    s.raised(abs(y) - 1.1 - s.wobble(s.x) * 0.6, second, 0.6)


def icing(s: Swatch, colour: str, second: str) -> None:
    _mottled(s, colour, 0.12)
    for x, y, dice in s.spots(2, 2):
        if dice.random() < 0.7:
            lean: tuple[float, float] = dice.choice(((1.2, 0), (1, 1), (1, -1)))
            s.shade(stroke(x, y - 0.6, *lean, 0.5, 0.5), -0.6)
            s.put(stroke(x, y, *lean, 0.48, 0.48), dice.choice((second, "#fffdf4", "#ffe27a")))


def leaves(s: Swatch, colour: str, second: str) -> None:
    s.fill(tone(colour, -1.3))
    for index, (across, down) in enumerate(((12.5, 13), (4, 10.5), (10, 5.5), (1.5, 2))):
        x, y = wrapped(s.x - across), wrapped(s.y - down)
        clump = oval(x, y, 5.2, 4.4) + abs(np.sin(np.arctan2(y, x) * 4 + index)) * -0.9 + 0.5
        s.put(clump, tone(colour, -1.3))
        s.put(
            np.roll(clump, -max(s.grid.side // UNITS, 1), -2) + 0.3, tone(colour, index % 2 * 0.3)
        )
        s.shade(oval(x + 0.8, y + 2.2, 2.4, 1.3) + np.sin(x * 2.6) * 0.35, 0.7)
    for x, y, dice in s.spots(3, 1.5):
        s.shade(stroke(x, y, dice.choice((-1, 1)), -0.8, 0.55, 0.3), dice.choice((-1, 1.2)))
    if s.variant % 4 == 1:
        _pebble(s, *_somewhere(s), 0.8, second)


def shingles(s: Swatch, colour: str, second: str) -> None:
    s.fill(colour)
    for row in range(4, -2, -1):
        x, y = wrapped(s.x + row % 2 * 2, 4), s.y - row * 4
        s.put(box(x, y - 1, 2.1, 4, 1.9), tone(colour, -1.8))
        s.put(box(x + 0.4, y, 1.6, 4, 1.5), colour)
        s.put(box(x + 0.9, y - 2, 0.5, 1, 0.4), tone(colour, 0.9))


def cloud(s: Swatch, colour: str, second: str) -> None:
    _mottled(s, colour, 0.08)
    if s.variant % 3:
        x, y, size = s.x - s.own.uniform(7, 9), s.y - s.own.uniform(5, 11), s.own.uniform(2, 3)
        lobes = (
            oval(x + 0.5, y, size, size),
            oval(abs(x) - size, y - size / 3, size * 0.9, size * 0.6),
        )
        puff = np.minimum(*lobes)
        s.put(np.roll(puff, max(s.grid.side // UNITS, 1), -2), second, 0.55)
        s.put(puff, tone(colour, 0.6))


def turf(s: Swatch, colour: str, second: str) -> None:
    s.fill(colour)
    s.shade(abs(s.y - 8) - 4, 0.35)
    for steps in (-0.5, 0.5):
        blades = [stroke(x, y, 0.2, -1, 0.35, 0.15) for x, y, _ in s.spots(6, 1.2)]
        s.shade(np.minimum.reduce(blades), steps)


def furrows(s: Swatch, colour: str, second: str) -> None:
    dirt(s, colour, second)
    y = wrapped(s.y - 3 - s.wobble(s.x) * 0.8, 16 / 3)
    s.shade(abs(y) - 0.7, -0.9)
    s.shade(abs(y - 1.5) - 0.5, 0.5)


def flowers(s: Swatch, x: Field, y: Field, colour: str) -> None:
    for across, down in ((0, 0), (4, 3))[: s.own.randint(1, 2)]:
        u, v = x - across, y - down
        petals = np.minimum(oval(abs(u) - 1, v, 0.75, 0.7), oval(u, abs(v) - 1, 0.7, 0.75))
        s.shade(oval(u - 0.3, v - 1.2, 1.5, 1.1), -0.9)
        s.put(petals, colour)
        s.put(oval(u, v, 0.55, 0.55), "#f5a623")


def litter(s: Swatch, x: Field, y: Field, colour: str) -> None:
    for across, down, lean in ((0, 0, 1.6), (4, 3, -1.6)):
        s.shade(stroke(x - across, y - down - 0.7, lean, -1, 0.95, 0.2), -0.9)
        s.put(stroke(x - across, y - down, lean, -1, 0.95, 0.2), tone(colour, -across / 5))


def pebbles(s: Swatch, x: Field, y: Field, colour: str) -> None:
    _pebble(s, x, y, 1.3, colour)
    _pebble(s, x - 3, y - 2, 0.8, colour)


def cracks(s: Swatch, x: Field, y: Field, colour: str) -> None:
    half = s.grid.line * 0.42
    runs = ((-2, -1, 2, 1), (0, 0, 1, 2), (1, 2, 3, 1), (0, 0, 2, -2))
    s.put(
        np.minimum.reduce([stroke(x - a, y - b, c, d, half, half) for a, b, c, d in runs]), colour
    )


def starfish(s: Swatch, x: Field, y: Field, colour: str) -> None:
    turn = s.own.random()
    tips = [(np.sin(turn + k * TURN / 5) * 2.2, np.cos(turn + k * TURN / 5) * 2) for k in range(5)]
    for drop, paint in ((0.6, tone(colour, -1.6)), (0, tone(colour))):
        arms = [stroke(x - 1, y - 1 - drop, float(a), float(b), 0.8, 0.35) for a, b in tips]
        s.put(np.minimum.reduce(arms), paint)


MATERIALS: dict[str, Callable[[Swatch, str, str], None]] = {
    **{each.__name__: each for each in (earth, dirt, grass, sand, snow, asphalt, craters, planks)},
    **{each.__name__: each for each in (plates, circuit, checks, cake, icing, leaves, shingles)},
    **{each.__name__: each for each in (cloud, turf, furrows)},
    "stones": stones,
    "cobbles": partial(stones, relief=0.55),
    "crags": partial(stones, tall=1.7),
    "strata": partial(stones, tall=0.6),
    "bricks": blocks,
    "blocks": partial(blocks, tall=8),
    "ashlar": partial(blocks, wide=16, tall=8),
    "slabs": partial(blocks, tall=8, relief=0.45),
    "paving": partial(blocks, tall=8, stagger=0, relief=0.4),
    "squares": partial(blocks, tall=8, stagger=0, relief=1.3),
}
DETAILS = {each.__name__: each for each in (flowers, litter, pebbles, cracks, starfish)}
"""What lies here and there on the ground."""
