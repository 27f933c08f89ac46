"""Places one axis's cuts for a proposed pitch, and measures how well they explain its edges."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..files import Floats
from .edges import BINS

STIFFNESS = 10
"""The cost of an uneven cell, against at most 1 for a cut that lies on an edge."""
REACH = 0.16
"""How far from a cut, in cells, an edge still belongs to it."""


@dataclass(frozen=True)
class Fit:
    anchors: Floats
    """The cuts that lie on a clear edge, in pixels."""
    numbers: NDArray[np.intp]
    """The index of each anchor among all the cuts."""
    pitch: float
    share: float
    """The share of edges that lie on cuts, above what chance would give."""

    @property
    def score(self) -> float:
        """The share, reduced for cuts with no edge: half the true pitch captures as many edges."""
        filled = len(self.numbers) / (self.numbers[-1] - self.numbers[0] + 1)
        return float(self.share * filled**0.35)

    @cached_property
    def evidence(self) -> float:
        """The log odds of anchors this regular, against anchors placed by chance."""
        steps = np.diff(self.numbers)
        misses = np.diff(self.anchors) / self.pitch - steps
        spread = np.array([[0.01], [0.03], [0.07], [0.14]]) * np.sqrt(steps)
        density = np.exp(-0.5 * (misses / spread) ** 2) / (spread * np.sqrt(2 * np.pi))
        return float(np.log(0.9 * density + 0.1).sum(1).max())


def fit_axis(weights: Floats, pitch: float, scale: int) -> Fit | None:
    """Fits cuts to a profile taken at 1/`scale` of full size. `pitch` is in its bins."""
    reach = max(round(REACH * pitch), 1)
    near = np.convolve(weights, np.hanning(2 * reach + 3)[1:-1], "same")
    if not near.any():
        return None
    typical = float(np.sqrt((near**3).sum() / near.sum()))
    span = round(1.5 * pitch)
    local = sliding_window_view(np.pad(near, span), 2 * span + 1).max(1)
    reward = np.sqrt(near / (local + 0.1 * typical))
    clear = near > 0.06 * local + 0.03 * typical

    def measure(cuts: NDArray[np.intp]) -> Fit | None:
        numbers = np.flatnonzero(clear[cuts])
        if len(numbers) < 3:
            return None
        around = np.clip(cuts[:, None] + np.arange(-reach, reach + 1), 0, len(weights) - 1)
        captured = weights[around].sum(1)
        anchors = (weights[around] * around).sum(1)[numbers] / captured[numbers]
        roots = np.sqrt(np.diff(numbers))
        found = float((np.diff(anchors) / roots).sum() / roots.sum())
        chance = min((2 * reach + 1) / found, 0.9)
        share = np.clip((captured.sum() / weights.sum() - chance) / (1 - chance), 0, 1)
        return Fit(anchors * scale / BINS, numbers, found * scale / BINS, float(share))

    steady = measure(_steady_cuts(weights, pitch))
    if steady and steady.share > 0.97:
        return steady
    drifting = measure(_best_path(reward, np.full(len(reward), pitch)))
    for threshold in (0.4, 0.7):
        if drifting and drifting.share > threshold:
            drifting = measure(_best_path(reward, _local_pitch(drifting, len(reward), scale)))
    # Prefer steady cuts: drifting ones gain a little by following noise, and then miscount cells.
    if steady and (not drifting or steady.share > drifting.share - 0.3 * (1.15 - drifting.share)):
        return steady
    return drifting


def _steady_cuts(weights: Floats, pitch: float) -> NDArray[np.intp]:
    """Finds the best cuts with one pitch throughout, from the peak of the axis's spectrum."""
    size = 8 << len(weights).bit_length()
    spectrum = np.fft.rfft(weights, size)
    low, high = int(size / pitch / 1.12), int(size / pitch * 1.12)
    peak = low + int(np.abs(spectrum[low : high + 1]).argmax())
    pitch = size / peak
    start = -np.angle(spectrum[peak]) / (2 * np.pi) % 1 * pitch
    return np.array(np.rint(np.arange(start, len(weights) - 1, pitch)), np.intp)


def _local_pitch(fit: Fit, length: int, scale: int) -> Floats:
    """Returns, for each bin, the mean width of nearby cells that have an edge on both sides."""
    anchors, pitch = fit.anchors * BINS / scale, fit.pitch * BINS / scale
    steps = np.diff(fit.numbers)
    positions = np.linspace(0, length, round(length / pitch / 3) + 2)
    distances = (positions[:, None] - (anchors[1:] + anchors[:-1]) / 2) / (4 * pitch)
    weights = np.exp(-0.5 * distances**2) / steps
    local = (weights @ (np.diff(anchors) / steps) + pitch) / (weights.sum(1) + 1)
    return np.asarray(np.interp(np.arange(length), positions, local))


def _best_path(reward: Floats, pitches: Floats) -> NDArray[np.intp]:
    """Finds the best cuts by dynamic programming, `min_width` independent positions at a time."""
    min_width, max_width = max(round(0.7 * pitches.min() - 1), 2), round(1.3 * pitches.max() + 1)
    widths, wanted = np.arange(max_width, min_width - 1, -1), pitches[:, None]
    gain = reward[:, None] - (widths - wanted) ** 2 * (STIFFNESS / (wanted**2 + (2 * BINS) ** 2))
    padded = np.zeros(max_width + len(reward))
    best, earlier = padded[max_width:], sliding_window_view(padded, len(widths))[: len(reward)]
    for start in range(0, len(reward), min_width):
        block = slice(start, start + min_width)
        np.maximum.reduce(earlier[block] + gain[block], 1, out=best[block])
    back = widths[(earlier + gain).argmax(1)].tolist()
    tail = max(len(reward) - max_width, 0)
    position = tail + int(best[tail:].argmax())
    cuts = []
    while position >= 0:
        cuts.append(position)
        position -= back[position]
    return np.array(cuts[::-1])
