"""Draws a prop's frames from shapes, which it shades and outlines.

A unit is one cell of pixel art, and a tile is 16. The origin is the middle of the prop's foot.
"""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache

import numpy as np

from ....imaging.edits import dilate, enlarge
from ....imaging.files import Pixels
from ..canvas import render
from ..colours import lightness, mix, rgb, shade
from ..tilesets.swatch import tone


@cache
def toned(colour: str, steps: float) -> str:
    return "#" + bytes(tone(colour, steps).ravel().astype(np.uint8)).hex()


def rect(x: float, y: float, width: float, height: float, radius: float = 0) -> str:
    r, across, down = radius, width - 2 * radius, height - 2 * radius
    arc = f"a{r} {r} 0 0 1"
    upper = f"M{x + r} {y}h{across}{arc} {r} {r}v{down}"
    return f"{upper}{arc} {-r} {r}h{-across}{arc} {-r} {-r}v{-down}{arc} {r} {-r}z"


def oval(x: float, y: float, across: float, down: float = 0) -> str:
    arc = f"a{across:.2f} {down or across:.2f} 0 1 1"
    return f"M{x - across:.2f} {y:.2f}{arc} {2 * across:.2f} 0{arc} {-2 * across:.2f} 0z"


def puff(x: float, y: float, across: float, down: float, lobes: int) -> str:
    """An oval with a scalloped edge, as of leaves."""
    turns = [
        (index + 0.3 * math.sin(index * 2.4 + x)) * 2 * math.pi / lobes for index in range(lobes)
    ]
    points = [(x + math.cos(turn) * across, y + math.sin(turn) * down) for turn in turns]
    path = "M{:.2f} {:.2f}".format(*points[-1])
    for index, point in enumerate(points):
        radius = math.dist(points[index - 1], point) * 0.6
        path += "A{0:.2f} {0:.2f} 0 0 1 {1:.2f} {2:.2f}".format(radius, *point)
    return path + "z"


class Pen:
    def __init__(self, pixel: bool, name: str) -> None:
        self.pixel, self._name = pixel, name
        self.outlines: list[str] = []
        self.paint: list[str] = []

    def form(self, path: str, colour: str, depth: float = 1.2, shine: float = 1.2) -> None:
        """A solid shape, with a shadow `depth` wide at its lower right and a light upper left."""
        self.outlines.append(f'<path d="{path}" stroke-width="2"/>')
        key, gleam = f"{self._name}-{len(self.paint)}", 1 if self.pixel else 0.8
        edge = (
            ""
            if self.pixel
            else f'<path d="{path}" stroke="{toned(colour, -4)}" stroke-width=".8"/>'
        )
        shadow = f'<path d="{path}" fill="{toned(colour, -1.5)}"/>'
        away = f'transform="translate({-depth * 0.8:.2f} {-depth})"'
        self.paint.append(
            f'{edge}{shadow}<clipPath id="{key}"><path d="{path}"/></clipPath>'
            f'<g clip-path="url(#{key})"><path d="{path}" fill="{colour}" {away}/>'
            f'<path d="{path}" fill="none" stroke="{toned(colour, shine)}" stroke-width="{gleam}" '
            f'transform="translate({gleam * 0.4:.2f} {gleam * 0.5})"/></g>'
        )

    def flat(self, path: str, colour: str, outlined: bool = False) -> None:
        if outlined:
            self.outlines.append(f'<path d="{path}" stroke-width="1.6"/>')
        self.paint.append(f'<path d="{path}" fill="{colour}"/>')

    def line(self, path: str, colour: str, width: float = 0.6) -> None:
        width = max(width, 1) if self.pixel else width
        self.paint.append(
            f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'
        )

    def limb(self, path: str, colour: str, width: float) -> None:
        """A stem, a branch or a rod."""
        self.outlines.append(f'<path d="{path}" fill="none" stroke-width="{width + 1.8}"/>')
        self.line(path, toned(colour, -1.5), width)
        with self.at(-width * 0.14, -width * 0.12):
            self.line(path, colour, width * 0.62)
        if width > 2.5:
            with self.at(-width * 0.26, -width * 0.2):
                self.line(path, toned(colour, 1.1), width * 0.2)

    @contextmanager
    def at(
        self, x: float, y: float, turn: float = 0, scale: float = 1, flip: bool = False
    ) -> Iterator[None]:
        size = f"{-scale if flip else scale} {scale}"
        opening = f'<g transform="translate({x:.2f} {y:.2f}) rotate({turn:.1f}) scale({size})">'
        for layer in (self.outlines, self.paint):
            layer.append(opening)
        yield
        for layer in (self.outlines, self.paint):
            layer.append("</g>")


def frames_of(
    pens: Sequence[Pen], units: float, size: int, cell: int, ink: str, tint: str = ""
) -> list[Pixels]:
    """Renders squares of `units` at `size` pixels, all in one go. A `cell` of 0 is smooth."""
    side = size // (cell or 1)
    scale = side / units
    foot = side - 1 if cell else side - scale
    body = "".join(
        f'<g transform="translate({index * side + side // 2} {foot}) scale({scale})">'
        + ("" if cell else f'<g fill="{ink}" stroke="{ink}">{"".join(pen.outlines)}</g>')
        + _tinted("".join(pen.paint), tint)
        + "</g>"
        for index, pen in enumerate(pens)
    )
    strip = render(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{side * len(pens)}" height="{side}" '
        f'stroke-linejoin="round" stroke-linecap="round">{body}</svg>',
        crisp=bool(cell),
    )
    frames = np.hsplit(np.array(strip), len(pens))
    return [_pixel_art(frame, cell, size, ink) for frame in frames] if cell else list(frames)


def _tinted(paint: str, tint: str) -> str:
    def repainted(found: re.Match[str]) -> str:
        return mix(found[0], shade(tint, lightness(found[0]) - lightness(tint)), 0.85)

    return re.sub(r"#[0-9a-f]{6}", repainted, paint) if tint else paint


def _pixel_art(frame: Pixels, cell: int, size: int, ink: str) -> Pixels:
    solid = np.zeros(frame.shape[:2], bool)
    solid[1:-1, 1:-1] = frame[1:-1, 1:-1, 3] >= 128
    frame = frame * solid[..., None]
    frame[solid, 3] = 255
    frame[dilate(frame[..., 3]) > frame[..., 3]] = (*rgb(ink), 255)
    spare = size % cell
    return np.pad(enlarge(frame, cell), ((spare, 0), (0, spare), (0, 0)))
