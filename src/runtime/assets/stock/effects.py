"""Draws effects, such as a hit or a blast, as clips in a setting's colours.

A frame is 32 units square about the origin, and a unit is one cell of pixel art.
"""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ...imaging.edits import enlarge
from ...imaging.files import Pixels
from ...imaging.sheets import Sprite
from ...records.sprites import Clip, Traits
from .canvas import CELL, Disc, polyline
from .colours import Palette, mix, shade
from .items import oval
from .relief import drawn

Shapes = Iterator[str]
_FRAMES = 6


def _fill(path: str, colour: str, edge: str = "") -> str:
    line = f'<path d="{path}" stroke="{edge}" stroke-width="1.3"/>' if edge else ""
    return f'{line}<path d="{path}" fill="{colour}"/>'


def _polar(turns: float, radius: float) -> tuple[float, float]:
    return math.cos(turns * math.tau) * radius, math.sin(turns * math.tau) * radius


def _spikes(count: int, outer: float, inner: float, turn: float = 0) -> str:
    radii = (inner if n % 2 else outer * (1 - 0.3 * (n % 4 == 2)) for n in range(count * 2))
    return polyline(_polar(n / count / 2 + turn, r) for n, r in enumerate(radii)) + "z"


def _twinkle(x: float, y: float, r: float) -> str:
    tips = ((x + r, y), (x, y + r), (x - r, y), (x, y - r))
    waists = ((1, -1), (1, 1), (-1, 1), (-1, -1))
    curves = (
        f"Q{x + a * r * 0.14:.2f} {y + b * r * 0.14:.2f} {tip[0]:.2f} {tip[1]:.2f}"
        for (a, b), tip in zip(waists, tips, strict=True)
    )
    return f"M{x:.2f} {y - r:.2f}{''.join(curves)}z"


def _streak(turns: float, near: float, far: float, width: float) -> str:
    (x, y), (a, b) = _polar(turns, near * 0.3 + far * 0.7), _polar(turns + 0.25, width)
    return polyline([_polar(turns, near), (x + a, y + b), _polar(turns, far), (x - a, y - b)]) + "z"


def _ring(radius: float, width: float, colour: str, y: float = 0, flat: float = 1) -> str:
    path = oval(0, y, radius, radius * flat)
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width:.2f}"/>'


def _cloud(discs: Sequence[Disc], edge: str, shadow: str, base: str, lit: str) -> Shapes:
    discs = [disc for disc in discs if disc[2] > 0.4]
    yield _fill("".join(oval(*disc) for disc in discs), shadow, edge)
    yield _fill("".join(oval(x - r * 0.1, y - r * 0.16, r * 0.82) for x, y, r in discs), base)
    yield _fill("".join(oval(x - r * 0.2, y - r * 0.32, r * 0.5) for x, y, r in discs), lit)
    yield _fill("".join(oval(x - r * 0.05, y - r * 0.08, r * 0.5) for x, y, r in discs), base)


def _lumpy(discs: Sequence[Disc]) -> list[Disc]:
    """Gives each puff two smaller ones, so that it is no ball."""
    lumps = [
        (x + a, y + b, r * 0.62)
        for n, (x, y, r) in enumerate(discs)
        for a, b in (_polar(n * 0.37, r * 0.6), _polar(n * 0.37 + 0.42, r * 0.62))
    ]
    return [*lumps, *((x, y, r * 0.88) for x, y, r in discs)]


def _out(time: float) -> float:
    return 1 - math.pow(1 - time, 2.4)


def _hit(p: Palette, t: float) -> Shapes:
    edge = mix(shade(p.accent, -0.22), p.ink, 0.3)
    if t < 0.55:
        size = 14.5 * min(0.6 + t * 2.4, 1.5 - t * 2, 1)
        yield _fill(_spikes(8, size, size * 0.4, 0.03), p.accent, edge)
        yield _fill(_spikes(8, size * 0.66, size * 0.26, 0.03), p.light)
    for n in range(7) if t > 0.2 else ():
        far = (9 + 6 * _out(t)) * (1 - n % 2 * 0.15)
        path = _streak(n / 7 + 0.09, far - 9 * (1 - t), far, 1.6 * (1.1 - t))
        yield _fill(path, p.light, edge)


def _slash(p: Palette, t: float) -> Shapes:
    start, end = -0.3 + 0.5 * t**2.2, -0.3 + 0.6 * _out(min(t * 1.5 + 0.2, 1))
    for colour, share, edge in ((p.accent, 1, shade(p.accent, -0.25)), (p.light, 0.58, "")):
        steps = [(start + (end - start) * n / 16, n / 16) for n in range(17)]
        width = 9 * (1 - t * 0.8) * share
        outer = [_polar(turn, 15) for turn, _ in steps]
        inner = [_polar(turn, 15 - width * math.sin(math.pi * s**1.5)) for turn, s in steps]
        yield _fill(polyline((x - 2, y) for x, y in outer + inner[::-1]) + "z", colour, edge)
    if t > 0.3:
        yield _fill(_twinkle(*_polar(0.1, 11 + 2 * t), 4.5 * (1.1 - t)), p.light)


def _smoke(p: Palette, t: float) -> Shapes:
    size, discs = min(0.62 + t * 2.2, 1, 1.62 - t * 1.6), []
    for n in range(6):
        x, y = _polar(n / 6 + 0.68, 3.5 + 7 * _out(t))
        discs.append((x, y * 0.9 - t * 2 + 1, (4.6 + n * 7 % 3 * 0.7) * size))
    base = mix(p.light, p.far, 0.14)
    shadow = mix(mix(base, "#6a5fa8", 0.34), p.far, 0.15)
    puffs = _lumpy([*discs, (0, 0, 7 - t * 11)])
    yield from _cloud(puffs, mix(shadow, p.ink, 0.55), shadow, base, p.light)


def _dust(p: Palette, t: float) -> Shapes:
    size, base = min(0.65 + t * 2, 1.45 - t * 1.4, 1), mix(p.ground, p.light, 0.68)
    discs = [
        (side * (1.5 + reach * _out(t + 0.1 * (1 - t))), 3 - r * size - t * reach * 0.25, r * size)
        for side in (-1, 1)
        for reach, r in ((2.5, 2.4), (6.5, 3.2), (10.8, 3.9))
    ]
    shadow = mix(base, p.ground, 0.42)
    yield from _cloud(_lumpy(discs), mix(p.ground, p.ink, 0.3), shadow, base, p.light)


def _sparkle(p: Palette, t: float) -> Shapes:
    stars = (
        (0, 0, 13, 0.2),
        (-9, -8, 6, 0.45),
        (9, 7, 6, 0.55),
        (8, -9, 4.6, 0.7),
        (-8, 9, 4, 0.8),
    )
    for x, y, size, peak in stars:
        if (r := size * (1 - abs(t - peak) * 2.3)) > 1:
            yield _fill(_twinkle(x, y, r), p.accent, shade(p.accent, -0.2))
            yield _fill(_twinkle(x, y, r * 0.7), p.light)


def _blast(p: Palette, t: float) -> Shapes:
    flame = ("#7a1f2b", "#ee4b2b", mix("#ff9a2a", p.accent, 0.12), "#ffe46a")
    if t < 0.1:
        yield _fill(_spikes(8, 13, 6), "#ffd23f", flame[1])
        yield _fill(oval(0, 0, 5), p.light)
        return
    soot = [mix(mix(p.ink, p.light, share), p.far, 0.15) for share in (0.04, 0.26, 0.42, 0.58)]
    size = min(0.75 + t, 1.75 - t * 1.65)
    discs = [
        (*_polar(n / 8 + 0.6, 4.5 + 6.4 * _out(t)), (4.3 + n * 5 % 3 * 0.55) * size)
        for n in range(8)
    ]
    yield from _cloud(_lumpy(discs), *(flame if t < 0.6 else soot))
    core = [(*_polar(n / 4 + 0.1, 2 + 5 * t), 7.4 - t * 9) for n in range(4)]
    yield from _cloud(_lumpy(core), *(("", flame[2], flame[3], p.light) if t < 0.6 else flame))
    for n in range(8) if t > 0.25 else ():
        far = 12 + 3.6 * t
        yield _fill(_streak(n / 8 + 0.04, far - 5 * (1 - t), far, 1.2 - t * 0.6), flame[3])


def _splash(p: Palette, t: float) -> Shapes:
    water = mix("#45b8f5", p.sky, 0.15)
    foam, deep = mix(water, p.light, 0.75), mix(shade(water, -0.2), p.ink, 0.2)
    yield _ring(5 + 9.5 * _out(t), 2.6 * (1.1 - t), deep, 9.6, 0.26)
    yield _ring(5 + 9.5 * _out(t), 2.0 * (1.1 - t), foam, 9, 0.26)
    if (tall := math.sin(math.pi * min(t * 1.25 + 0.15, 1)) * 16) > 2:
        for colour, share, edge in ((water, 1, deep), (foam, 0.5, "")):
            w, h = (7 + t * 7) * share, tall * share
            crown = (
                f"M{-w * 0.6} 9Q{-w * 0.6} {9 - h * 0.4} {-w} {9 - h * 0.72}"
                f"Q{-w * 0.3} {9 - h * 0.6} {-w * 0.25} {9 - h * 0.4}Q{-w * 0.2} {9 - h} 0 {9 - h}"
                f"Q{w * 0.2} {9 - h} {w * 0.25} {9 - h * 0.4}Q{w * 0.3} {9 - h * 0.6} {w} "
                f"{9 - h * 0.72}Q{w * 0.6} {9 - h * 0.4} {w * 0.6} 9Q0 12 {-w * 0.6} 9z"
            )
            yield _fill(crown, colour, edge)
    thrown = ((-14, 48), (-7, 62), (1, 69), (8, 60), (14, 46)) if t > 0.1 else ()
    drops = [(x * _out(t), 3 - up * t + 70 * t * t, 2.3 - t * 1.2) for x, up in thrown]
    yield from _cloud(drops, deep, water, water, foam)


def _magic(p: Palette, t: float) -> Shapes:
    violet, radius = mix("#b26bff", p.accent, 0.15), 5 + 8 * _out(t)
    if t < 0.8:
        yield _ring(radius, 3.6 * (1 - t), violet)
        yield _ring(radius, 1.5 * (1 - t), p.light)
    if t < 0.55:
        yield _fill(_spikes(4, 12 - abs(t - 0.2) * 22, 2.4, t / 4), p.light, violet)
    for n in range(6):
        x, y = _polar(n / 6 + t / 4, radius - n % 2 * 3 * t)
        size = min(2 + t * 8, 7.5 - t * 6.4, 3.4)
        yield _fill(_twinkle(x * 0.9, y * 0.9, size), p.accent if n % 2 else p.light, violet)


EFFECTS: dict[str, tuple[Callable[[Palette, float], Shapes], int]] = {
    "hit": (_hit, 40),
    "slash": (_slash, 40),
    "smoke": (_smoke, 70),
    "dust": (_dust, 55),
    "sparkle": (_sparkle, 65),
    "blast": (_blast, 70),
    "splash": (_splash, 70),
    "magic": (_magic, 75),
}
"""What draws each at a moment from 0 to 1, and the milliseconds of a frame."""


def effects(
    names: Sequence[str], palette: Palette, style: str = "smooth", size: int = 96, cell: int = CELL
) -> Sprite:
    """One clip for each name. None loops, and a slash goes to the right."""
    cell = max(min(cell, size // 16), 1) if style == "pixel" else 0
    frames: dict[str, Pixels] = {}
    clips = {}
    for name in names:
        draw, time = EFFECTS[name]
        moments = ("".join(draw(palette, index / _FRAMES)) for index in range(_FRAMES))
        bodies = [f'<g stroke-linejoin="round">{body}</g>' for body in moments]
        pictures = drawn(bodies, "-16.5 -16.5 33", size // (cell or 1), crisp=bool(cell))
        if cell:
            spare = ((size % cell, 0), (0, size % cell), (0, 0))
            pictures = [np.pad(enlarge(each, cell), spare) for each in pictures]
        own = {f"{name}-{index}": picture for index, picture in enumerate(pictures)}
        frames |= own
        clips[name] = Clip(frames=tuple(own), times=(time,) * _FRAMES, loop=False)
    return Sprite(frames, Traits(clips=clips, facing="right", pixel=cell))
