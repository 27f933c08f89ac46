"""Detects a picture's backdrop from its border: one colour, or a painted checkerboard."""

from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy import ndimage

from .files import Floats, Mask, Pixels, UnsuitablePicture

MIN_BORDER_SHARE = 0.6
"""The share of the border that must be backdrop. The subject may touch the rest."""
SHADING = 14
"""How far a flat backdrop's colour may vary."""
MAX_NOISE = 45
_PIXELS_IN_CACHE = 1 << 16


@dataclass(frozen=True)
class Backdrop:
    colours: Floats
    """One RGB row, or a checkerboard's two."""
    noise: float
    """The typical deviation of a single pixel."""
    window: int
    """The side of the square to average over, to smooth out the noise."""
    tolerance: float
    """How far that average may deviate and still be backdrop."""

    def distance(self, pixels: Pixels) -> Floats:
        """Returns each pixel's distance from the nearest backdrop colour, after averaging."""
        squares = [self._squared_distance(pixels, colour) for colour in self.colours]
        if len(squares) == 2:
            # Where squares meet, a blend of both is backdrop too. Elsewhere it is a grey subject.
            first, second = squares
            separation = float(((self.colours[0] - self.colours[1]) ** 2).sum())
            side = self.window + 4
            seams = ndimage.maximum_filter(first < separation / 9, side)
            seams &= ndimage.maximum_filter(second < separation / 9, side)
            difference = first[seams] - second[seams]
            along = ((difference + separation) / (2 * separation)).clip(0, 1)
            blended = first[seams] - along * (difference + separation * (1 - along))
            np.minimum(first, second, out=first)[seams] = blended.clip(0)
        return np.sqrt(squares[0], out=squares[0])

    def nearest(self, colours: Floats | Pixels) -> Floats:
        """Returns the backdrop colour nearest to each of these."""
        distances = np.linalg.norm(colours[:, None, :3] - self.colours, axis=2)
        return np.asarray(self.colours[distances.argmin(1)])

    def _squared_distance(self, pixels: Pixels, colour: Floats) -> Floats:
        total = np.zeros(pixels.shape[:2], np.float32)
        rows = _PIXELS_IN_CACHE // pixels.shape[1] + self.window
        for channel in range(3):
            padded = np.pad(pixels[..., channel], self.window // 2, "symmetric")
            for top in range(0, len(total), rows):
                strip = _box_mean(padded[top : top + rows + self.window - 1], self.window)
                total[top : top + rows] += np.square(strip - colour[channel])
        return total


def _box_mean(plane: Pixels, window: int) -> Floats:
    """Averages each whole window. SciPy's filter walks down columns, which is slow when wide."""
    height, width = (side - window + 1 for side in plane.shape)
    wide = plane.astype(np.uint16)
    tall = reduce(np.add, (wide[top : top + height] for top in range(window)))
    sums = reduce(np.add, (tall[:, left : left + width] for left in range(window)))
    return sums / np.float32(window**2)


def find_backdrop(pixels: Pixels) -> Backdrop:
    depth = int(np.clip(min(pixels.shape[:2]) // 60, 1, 5))
    transposed = pixels.swapaxes(0, 1)
    sides = [pixels[:depth], pixels[::-1][:depth], transposed[:depth], transposed[::-1][:depth]]
    lines = [side[..., :3].mean(0, dtype=np.float32) for side in sides]
    border = np.concatenate([side[..., :3] for side in sides], 1)
    noise = float(np.median(np.linalg.norm(np.diff(border.astype("f4"), axis=1), axis=2))) / 1.41
    if noise > MAX_NOISE:
        raise _not_flat("the border is too rough to be one colour")
    allowed = SHADING + 1.5 * noise / np.sqrt(depth)
    colours = _checkerboard_colours([side[0, :, :3].astype("f4") for side in sides], noise)
    if colours is None:
        colours = np.median(np.concatenate(lines), 0)[None]
    allowed += float(np.linalg.norm(colours[0] - colours[-1])) / 2
    near = [np.linalg.norm(line - colours.mean(0), axis=1) <= allowed for line in lines]
    on_border = np.concatenate(near)
    if on_border.mean() < MIN_BORDER_SHARE:
        raise _not_flat(f"only {on_border.mean():.0%} of the border is one colour")
    if not all(side.any() for side in near):
        raise _not_flat("one whole side is another colour")
    if len(colours) == 1 and noise:
        colours = border[:, on_border].mean((0, 1), dtype=np.float64).astype("f4")[None]
    window = 1
    if noise >= 2.5:
        window = 3 if noise < 16 or depth < 5 else 5
    deviations = Backdrop(colours, noise, window, 0).distance(border)[depth // 2]
    usual, high = np.quantile(deviations[on_border], [0.5, 0.9])
    return Backdrop(colours, noise, window, float(4 + min(2 * high, high + 4 * usual)))


def _not_flat(reason: str) -> UnsuitablePicture:
    return UnsuitablePicture(f"its backdrop is not flat: {reason}")


def _checkerboard_colours(lines: list[Floats], noise: float) -> Floats | None:
    """Finds two colours that alternate evenly along at least three sides."""
    border = np.concatenate(lines)
    brightness = border.sum(1)
    dark, light = (border[np.argsort(brightness)[int(at * len(border))]] for at in (0.3, 0.8))
    separation = float(np.linalg.norm(light - dark))
    if separation < 8 + 2.5 * noise:
        return None

    def is_light(line: Floats) -> Mask:
        return np.asarray((line - (dark + light) / 2) @ (light - dark) > 0)

    even_sides = 0
    for line in lines:
        runs = np.diff(np.flatnonzero(np.diff(ndimage.median_filter(is_light(line), 3))))
        run = np.median(runs) if len(runs) >= 2 else 0
        regular = runs[np.abs(runs - run) <= 0.25 * run + 1]
        if run >= 3 and regular.sum() > 0.6 * (len(line) - 2 * run):
            even_sides += 1
    if even_sides < 3:
        return None
    light_pixels = is_light(border)
    return np.array([np.median(border[~light_pixels], 0), np.median(border[light_pixels], 0)])
