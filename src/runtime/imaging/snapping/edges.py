"""Measures where a picture's edges lie along one axis, at one level of the image pyramid."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..files import Floats, Mask

BINS = 3
"""Bins of a profile in each pixel."""
MAX_LINES = 128
JPEG_BLOCK = 8
MAX_NOISE = 24
RINGING = 0.35
"""JPEG and sharp filters leave an edge up to this strong beside a real one."""
FAINT_SHARE = 0.15
"""An edge weaker than this share of a strong one is more often damage than drawing."""
CLEAR_STEP = 9
"""A step this large is never faint, whatever else the picture holds."""
WINDOW = 10
"""Cells over which a drifting pitch is still nearly constant."""

# Brightness counts for more than hue, which JPEG smears and shifts.
_CHANNELS = np.array(
    [[0.299, 0.587, 0.114, 0], [-0.1, -0.2, 0.3, 0], [0.3, -0.25, -0.05, 0], [0, 0, 0, 0.5]], "f4"
)


@dataclass(frozen=True)
class Profile:
    weights: Floats
    """The edges in each bin, summed over the lines that cross it."""
    contrast: float
    """The step in brightness of a strong edge."""


def profile(
    pixels: NDArray[np.uint8], busy: Mask, scale: int, bilinear: bool, faint: bool
) -> Profile:
    """Profiles the edges along the rows of premultiplied RGBA, in the bands that are `busy`.

    Each edge is thinned to its steepest point, so a blurred grid looks like a crisp one. Bilinear
    scaling leaves no steepest point, so the second derivative finds the middles of its cells.
    To find `faint` edges, the noise is first averaged away.
    """
    rows, length = pixels.shape[:2]
    weights = np.zeros(length * BINS + 1)
    if length < 4 or rows < 2:
        return Profile(weights, 0)
    chosen = np.arange(0, rows - 1, 2)
    if len(chosen) > MAX_LINES and (useful := busy[chosen * len(busy) // rows]).any():
        chosen = chosen[useful]
    chosen = chosen[np.linspace(0, len(chosen) - 1, min(len(chosen), MAX_LINES)).astype(int)]
    lines = pixels[chosen].astype(np.int16) + pixels[chosen + 1]
    if faint:
        lines += pixels[(chosen - 1).clip(0)]
        lines += pixels[(chosen + 2).clip(max=rows - 1)]
        wide = np.pad(lines, ((0, 0), (1, 1), (0, 0)), "edge")
        lines = wide[:, :-2] + 2 * lines + wide[:, 2:]
    order = 2 if bilinear else 1
    steps = (
        _CHANNELS
        / (16 if faint else 2)
        @ np.diff(lines, order, axis=1).reshape(-1, 4).astype("f4").T
    )
    slope = np.zeros((len(chosen), length + 6 - order), "f4")
    slope[:, 3:-3] = np.sqrt(np.einsum("ij,ij->j", steps, steps)).reshape(len(chosen), -1)
    if scale <= 2 and not bilinear:
        _soften_blocks(slope[:, 2:-3], JPEG_BLOCK // scale)
    flat = slope.ravel()
    floor = min((0.5 if faint else 1) + 4 * float(np.quantile(slope[::3, 3:-3:3], 0.25)), MAX_NOISE)
    at = np.flatnonzero((flat[1:-1] > np.maximum(flat[:-2], floor)) & (flat[1:-1] >= flat[2:])) + 1
    if not len(at):
        return Profile(weights, 0)
    before, peak, after = flat[at - 1], flat[at], flat[at + 1]
    beside = np.maximum.reduce([flat[at + shift] for shift in (-3, -2, 2, 3)])
    floor = max(floor, min(FAINT_SHARE * float(np.quantile(peak, 0.95)), CLEAR_STEP))
    strength = np.maximum(peak - np.maximum(floor, RINGING * beside), 0)
    low = np.minimum(before, after)
    position = at % slope.shape[1] - 2 + (order - 1) / 2
    position += (after - before) / (peak - low + np.abs(after - before))
    bins = np.rint(position * BINS).astype(int)
    weights += np.bincount(bins, strength / np.sqrt(strength + 20), len(weights))
    return Profile(weights, float(np.quantile(before + peak + after, 0.9)))


def busy_bands(pixels: NDArray[np.uint8]) -> Mask:
    """Marks a thumbnail's rows that have any detail, so that empty margins are not sampled."""
    return np.asarray(np.ptp(pixels, axis=1).max(1) > 10)


def _soften_blocks(slope: Floats, block: int) -> None:
    """Removes the faint steps between JPEG's blocks, by as much as they stand out."""
    left, seams, right = (
        slope[:, block + at :: block][:, : slope.shape[1] // block - 1] for at in (-1, 0, 1)
    )
    if seams.size:
        level = (left + right) / 2
        step = min(2 * float(np.quantile(seams, 0.75) - np.quantile(level, 0.75)), 14)
        np.minimum(seams, np.maximum(seams - step, level), out=seams)


def periodicity(weights: Floats, pitches: Floats) -> Floats:
    """Scores each pitch (in bins) from 0 to 1, by how well short stretches of edges follow it."""
    size = int(WINDOW * np.median(pitches))
    padded = np.pad(weights, size // 2 + 1)
    stretches = sliding_window_view(padded, size)[:: size // 2] * np.hanning(size)
    spectrum = np.abs(np.fft.rfft(stretches, 4 * size)).sum(0)
    places = np.arange(len(spectrum))
    return np.asarray(np.interp(4 * size / pitches, places, spectrum / (spectrum[0] + 1e-9)))
