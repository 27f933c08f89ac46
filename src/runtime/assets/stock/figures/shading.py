"""The tones of a colour in light and shadow, and the textures that break them up."""

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ....imaging.palette import parse_palette, recolour
from ..colours import Palette, closest, lightness, mix, rgb, shade

LINE, SHADOW, HALF, BASE, LIT, SHINE = range(6)
TONES = 8
TEXTURES = ("plain", "fur", "cloth", "hair", "scales", "feathers", "wood", "stone", "metal", "glow")
TEXELS = 6
"""In one unit of a figure."""
_DEFAULT_INK = "#221c2e"


@dataclass(frozen=True)
class Finish:
    """How a game's figures are drawn."""

    style: str = "smooth"
    palette: Palette | Sequence[str] | None = None
    """A setting's palette tints a figure, and a list of colours limits it to those."""
    tint: str | None = None
    cell: int = 3

    @property
    def ink(self) -> str:
        if isinstance(self.palette, Palette):
            return self.palette.ink
        return min(self.palette, key=lightness) if self.palette else _DEFAULT_INK

    def edge(self, level: float) -> str:
        """A dark figure on a dark backdrop needs a light outline, or it vanishes."""
        if isinstance(self.palette, Palette) and self.palette.dark and level < 0.27:
            return mix(self.ink, self.palette.light, 0.6)
        return self.ink

    def restyled(self, colour: str) -> str:
        if self.tint:
            middle = shade(self.tint, 0.5 - (max(rgb(self.tint)) + min(rgb(self.tint))) / 510)
            colour = mix(colour, shade(middle, (lightness(colour) - 0.6) * 0.85), 0.85)
        if isinstance(self.palette, Palette):
            level, nearest = lightness(colour), closest(colour, self.palette.colours)
            colour = mix(colour, mix(self.palette.ink, self.palette.light, level), 0.05)
            return mix(colour, shade(nearest, level - lightness(nearest)), 0.1)
        return colour


def colour_table(colours: Sequence[str], edge: str, finish: Finish) -> NDArray[np.uint32]:
    """RGBA for each `colour * TONES + tone`. The colours count from 1: 0 is clear, 1 the edge."""
    rows = [[edge] * TONES, *(_tones(finish.restyled(each), finish.ink) for each in colours)]
    table = np.array([[(*rgb(each), 255) for each in row] for row in rows], np.uint8)
    if finish.palette and not isinstance(finish.palette, Palette):
        table = recolour(table, parse_palette(finish.palette))
    table[0, 0] = 0
    return table.view(np.uint32).ravel()


@cache
def _tones(colour: str, ink: str) -> list[str]:
    hue, saturation, value = colorsys.rgb_to_hsv(*(part / 255 for part in rgb(colour)))
    cooler = (0.72 - hue + 0.5) % 1 - 0.5
    parts = colorsys.hsv_to_rgb(
        (hue + max(min(cooler, 0.025), -0.025)) % 1, min(saturation * 1.2, 1), value * 0.8
    )
    shadow = mix("#" + bytes(round(part * 255) for part in parts).hex(), "#483888", 0.15)
    shadow = shadow if lightness(colour) > 0.3 else shade(colour, -0.06)
    lit = mix(shade(colour, 0.06), "#fff3c8", 0.17)
    line = mix(shade(shadow, -0.14), ink, 0.55)
    return [line, shadow, mix(colour, shadow, 0.42), colour, lit, mix(lit, "#ffffff", 0.7)] + [
        ink
    ] * 2


@cache
def textures() -> NDArray[np.float32]:
    """For each of `TEXTURES`, a repeating square of what it adds to the light."""
    y, x = np.mgrid[:64, :64] / 64

    def rows(across: int, down: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The place within a cell of a brick pattern, from -1 to 1 across and 0 to 1 down."""
        return (x * across + np.floor(y * down) / 2) % 1 * 2 - 1, y * down % 1

    def wave(share: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.sin(share * 2 * np.pi)

    u, v = rows(2, 2)
    tuft = (abs(v - 0.55 + abs(abs(u + 0.05) - 0.18) * 1.2) < 0.09) & (abs(u) < 0.42)
    fur = (abs((x * 5 + y * 2) % 1 - 0.5) - 0.25) * 0.5 - tuft * 0.3
    cloth = 0.1 * wave(x * 3 + 0.2 * wave(y)) - 0.3 * (wave(x * 2 + 0.13 * wave(y)) > 0.94)
    hair = 0.1 * wave(x * 6) - 0.34 * (wave(x * 3 + 0.2 * wave(y)) > 0.9)
    u, v = rows(4, 4)
    scales = 0.06 - 0.32 * (abs(np.hypot(u * 0.8, v) - 0.85) < 0.14)
    u, v = rows(3, 2)
    feathers = 0.05 - 0.3 * ((abs(np.hypot(u * 0.9, v) - 0.88) < 0.11) & (v > 0.35))
    wood = 0.05 - 0.36 * (wave(y * 4 + 0.1 * wave(x)) > 0.8)
    lumps = wave(x * 2 + 0.3 * wave(y * 2)) * wave(y * 2 + 0.3 * wave(x * 3))
    stone = 0.13 * lumps - 0.3 * (lumps > 0.82)
    metal = 0.07 * wave(x + y) + 0.06
    return np.array([x * 0, fur, cloth, hair, scales, feathers, wood, stone, metal, x * 0], "f4")


@cache
def tone_table(pixel: bool) -> NDArray[np.int32]:
    """For each of `TEXTURES`, the tone at 64 levels of light from -1 to 1."""
    light = (np.arange(64) + 0.5) / 32 - 1
    half = BASE if pixel else HALF
    matt = np.select([light < 0.14, light < 0.36, light < 0.87], [SHADOW, half, BASE], LIT)
    table = np.tile(matt, (len(TEXTURES), 1)).astype(np.int32)
    table[TEXTURES.index("metal"), light > 0.76] = LIT
    table[TEXTURES.index("metal"), light > 0.96] = SHINE
    table[TEXTURES.index("glow")] = np.select([light < 0.6], [BASE], LIT)
    return table
