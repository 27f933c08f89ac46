"""Palettes, and arithmetic on `#rrggbb` colours."""

import colorsys
from collections.abc import Sequence
from dataclasses import astuple, dataclass


@dataclass(frozen=True)
class Palette:
    sky: str
    horizon: str
    far: str
    near: str
    ground: str
    top: str
    """The surface of the ground: grass, snow, sand."""
    accent: str
    light: str
    ink: str

    @property
    def colours(self) -> tuple[str, ...]:
        return astuple(self)

    @property
    def dark(self) -> bool:
        return lightness(mix(self.sky, self.horizon, 0.5)) < 0.48

    def depth(self, share: float) -> str:
        """Returns the colour of land, from -1 at the horizon through 0 (far) to 1 (near)."""
        return mix(self.far, self.near if share >= 0 else self.horizon, abs(share))

    def towards(self, colours: Sequence[str]) -> "Palette":
        return Palette(*(towards(each, colours) for each in self.colours))


def rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:7])
    return red, green, blue


def mix(colour: str, other: str, share: float) -> str:
    pairs = zip(rgb(colour), rgb(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def lightness(colour: str) -> float:
    red, green, blue = rgb(colour)
    return (0.299 * red + 0.587 * green + 0.114 * blue) / 255


def closest(colour: str, choices: Sequence[str]) -> str:
    def distance(other: str) -> float:
        gaps = sum((a - b) ** 2 for a, b in zip(rgb(colour), rgb(other), strict=True))
        return gaps + 3 * (255 * (lightness(colour) - lightness(other))) ** 2

    return min(choices, key=distance)


def shade(colour: str, change: float) -> str:
    """Lightens or darkens a colour, without greying it as a mix with white or black does."""
    hue, light, saturation = colorsys.rgb_to_hls(*(part / 255 for part in rgb(colour)))
    parts = colorsys.hls_to_rgb(hue, min(max(light + change, 0), 1), saturation)
    return "#" + bytes(round(part * 255) for part in parts).hex()


def towards(colour: str, colours: Sequence[str]) -> str:
    """Shifts to the nearest of `colours`, but keeps most of the lightness, which shows depth."""
    target = closest(colour, colours)
    return shade(target, (lightness(colour) - lightness(target)) * 0.6)
