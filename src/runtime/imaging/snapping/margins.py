"""Counts the cells where no edge shows: the margins, and wide flat gaps."""

from dataclasses import replace

import numpy as np

from ..files import Floats
from .cuts import Fit
from .drift import Belief, predict

MAX_ANCHORS = 48
WIDE_GAP = 4
"""A gap of this many cells is counted again."""
MAX_WIDE_GAPS = 24
MIN_STEADY_ANCHORS = 8
STEADY = 0.75
"""How closely anchors must keep in phase with a constant pitch, from 0 to 1."""


def all_cuts(across: Fit, down: Fit, size: tuple[int, int], shift: float) -> tuple[Floats, Floats]:
    """Returns the bounds of every cell that is at least half visible, even past the border.

    `shift` is how far into its cell each anchor lies.
    """
    steady = _renumbered(across, down)
    across, down = steady or (across, down)
    columns, rows = _Axis(across, size[0], bool(steady)), _Axis(down, size[1], bool(steady))
    of_columns, of_rows = columns.belief(), rows.belief()
    if abs(of_columns.pitch / of_rows.pitch - 1) > 3 * np.hypot(of_columns.spread, of_rows.spread):
        return columns.cuts(None, shift), rows.cuts(None, shift)  # stretched
    return columns.cuts(of_rows, shift), rows.cuts(of_columns, shift)


def _renumbered(across: Fit, down: Fit) -> tuple[Fit, Fit] | None:
    """Numbers the anchors afresh, if one constant pitch passes through nearly all of them."""
    fits = (across, down)
    if min(len(fit.anchors) for fit in fits) < MIN_STEADY_ANCHORS:
        return None
    cells = max(fit.numbers[-1] - fit.numbers[0] for fit in fits)
    pitches = np.sqrt(across.pitch * down.pitch) * np.geomspace(0.9, 1.1, 4 * cells + 20)
    samples = (fit.anchors[:: len(fit.anchors) // MAX_ANCHORS + 1] for fit in fits)
    phases = np.array([np.exp(2j * np.pi * each / pitches[:, None]).mean(1) for each in samples])
    best = np.abs(phases).sum(0).argmax()
    if np.abs(phases[:, best]).min() < STEADY:
        return None

    def renumber(fit: Fit, phase: complex) -> Fit:
        places = fit.anchors / pitches[best] - np.angle(phase) / (2 * np.pi)
        on_grid = np.abs(places - places.round()) < 0.33
        numbers, first = np.unique(places[on_grid].round().astype(np.intp), return_index=True)
        anchors = fit.anchors[on_grid][first]
        return replace(fit, anchors=anchors, numbers=numbers, pitch=float(pitches[best]))

    return renumber(across, phases[0, best]), renumber(down, phases[1, best])


class _Axis:
    """The gaps between some of the anchors, with a margin at each end."""

    def __init__(self, fit: Fit, length: int, is_steady: bool) -> None:
        self._fit, self._length = fit, length
        steps = np.diff(fit.numbers)
        widest = np.argsort(-steps, kind="stable")[: 0 if is_steady else MAX_WIDE_GAPS]
        self._wide = widest[steps[widest] >= WIDE_GAP]
        if len(steps) - len(self._wide) < 2:
            self._wide = self._wide[: len(steps) // 2]
        kept = np.arange(len(fit.numbers))
        if len(kept) > MAX_ANCHORS:
            denser_at_ends = (1 - np.cos(np.linspace(0, np.pi, MAX_ANCHORS))) / 2
            spread = np.rint(denser_at_ends * len(steps)).astype(int)
            kept = np.unique(np.concatenate([spread, self._wide, self._wide + 1]))
        self._wide_gaps = np.searchsorted(kept, self._wide) + 1
        self._gaps = np.diff(np.concatenate([[0], fit.anchors[kept], [length]])).clip(1e-3)
        self._counts = self._gaps / fit.pitch
        self._counts[1:-1] = np.diff(fit.numbers[kept])
        self._known = np.ones(len(self._gaps), bool)
        self._known[[0, -1, *self._wide_gaps]] = False

    def belief(self) -> Belief:
        return predict(self._gaps, self._counts, self._known, self._fit.pitch, None)[1]

    def cuts(self, belief: Belief | None, shift: float) -> Floats:
        fit, counts, known = self._fit, self._counts.copy(), self._known.copy()
        while True:
            predicted = predict(self._gaps, counts, known, fit.pitch, belief)[0]
            counts[~known] = predicted[~known].clip(1e-3)
            waiting = self._wide_gaps[~known[self._wide_gaps]]
            if not len(waiting):
                break
            # The surest go first, and help to count the rest.
            odds = (0.5 - np.abs(counts[waiting] - counts[waiting].round())) / counts[waiting]
            surest = waiting[odds >= 0.3 * odds.max()]
            counts[surest], known[surest] = counts[surest].round().clip(1), True
        steps = np.diff(fit.numbers)
        steps[self._wide] = counts[self._wide_gaps]
        numbers = np.concatenate([[0], steps.cumsum()]) + shift
        first, last = numbers[0] - counts[0], numbers[-1] + counts[-1]
        cells = np.concatenate([[first - 1, first], numbers, [last, last + 1]])
        at = np.concatenate(
            [[-fit.pitch, 0], fit.anchors, [self._length, self._length + fit.pitch]]
        )
        bounds = np.arange(np.ceil(first - 0.5), np.floor(last + 0.5) + 1)
        return np.asarray(np.interp(bounds, cells, at))
