"""Finds a stock sprite's dominant colour, and compares sprites by it."""

import cmath
import colorsys
import math
from functools import cache

import numpy as np

from ...assets.stock.sprites import flat_picture
from ...assets.stock.things import Thing
from ...imaging.palette import hex_colour

_CLEAR_DIFFERENCE = 0.7


@cache
def _dominant_colour(thing: Thing) -> tuple[float, float, float]:
    """Returns the commonest colour as RGB from 0 to 1, with vivid ones counting for more."""
    pixels = flat_picture(thing, 38)[4:-4, 4:-4].reshape(-1, 4)
    solid = pixels[pixels[:, 3] >= min(250, pixels[:, 3].max()), :3].astype(int)
    bins = (solid // 52) @ (25, 5, 1)
    weights = np.where(solid.max(axis=1) > 70, np.ptp(solid, axis=1) + 51, 1)
    red, green, blue = solid[bins == np.bincount(bins, weights).argmax()].mean(axis=0)
    return round(red) / 255, round(green) / 255, round(blue) / 255


def colour_gap(first: Thing, second: Thing) -> float:
    """Returns how different two things are in colour. At 1 or more they are easy to tell apart."""
    return math.dist(_wheel_position(first), _wheel_position(second)) / _CLEAR_DIFFERENCE


def _wheel_position(thing: Thing) -> tuple[float, float, float]:
    """Places a thing on a colour wheel, where hue counts for most: brown is a dark orange."""
    hue, saturation, value = colorsys.rgb_to_hsv(*_dominant_colour(thing))
    point = cmath.rect(min(1, saturation * 2), hue * math.tau)
    return point.real, point.imag, value / 2


def bright_colour(thing: Thing) -> str:
    """Returns a thing's colour, made light enough for sparks."""
    hue, light, saturation = colorsys.rgb_to_hls(*_dominant_colour(thing))
    channels = colorsys.hls_to_rgb(hue, max(light, 0.55), saturation)
    return hex_colour(value * 255 for value in channels)
