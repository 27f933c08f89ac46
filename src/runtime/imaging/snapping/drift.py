"""Models how the width of cells varies along one axis, to predict it where no edge shows.

A cell's width is a base pitch, plus a slow wave, plus jitter, and each edge is found with some
error. Bayesian linear regression fits models with more or less of each. Their weighted mean extends
a steady grid exactly, and a drifting one along its curve.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ..files import Floats, Mask

_TURNS = np.array([*np.arange(0.5, 2.6, 0.2), 3, 4, 5.5])
"""How many times the wave repeats across the picture."""
_WAVES = np.array([(0, 0), (0.025, 0.01), (0.055, 0.01), (0.03, 0.6)])
"""The wave's height, as a share of the pitch, and how irregular it is."""
_JITTERS = np.array([0.002, 0.035, 0.085])
_EDGE_ERRORS = np.array([0.008, 0.04, 0.1])
"""In cells. Rounding to whole pixels adds to it."""
_PRIOR = np.log([[3, 0.3, 0.3, 0.1], [0.05, 0.3, 0.3, 0.1], [0.05, 0.3, 0.3, 0.1]])
"""How common each jitter is with each wave. Most grids are steady."""
_SPREADS = np.array(
    [[h, h, *[h * (0.4 + odd)] * 2, *[h * odd] * 2] for h, odd in _WAVES], float
).clip(1e-5)


@dataclass(frozen=True)
class Belief:
    """What one axis says of the other, if cells are square."""

    pitch: float
    spread: float
    """The pitch's uncertainty, as a share of it."""
    likelihood: Floats
    """The log likelihood of each jitter with each wave."""


def predict(
    gaps: Floats, counts: Floats, known: Mask, pitch: float, belief: Belief | None
) -> tuple[Floats, Belief]:
    """Returns the likeliest number of cells in each gap, from the counts that are `known`.

    `gaps` are in pixels and span the picture. The other counts need only be rough.
    """
    belief = belief or Belief(pitch, 0.08, np.zeros(_PRIOR.shape))
    basis, excess = _basis(counts), gaps / belief.pitch - counts
    noise = _noise(counts, pitch)[:, :, known]
    whiten = np.linalg.inv(np.linalg.cholesky(noise[:, known]))
    terms = whiten[:, None] @ basis[:, known]
    target = whiten @ excess[known]

    # From here the axes are noise, turns and wave, then the terms.
    spreads = np.insert(_SPREADS, 0, belief.spread, 1)
    precision = (terms.mT @ terms)[:, :, None] + np.eye(spreads.shape[1]) / spreads[:, None] ** 2
    pull = (terms.mT @ target[:, None, :, None])[:, :, None]
    covariance = np.linalg.inv(precision)
    weights = (covariance @ pull)[..., 0]
    misfit = (target**2).sum(1) - 2 * np.log(np.diagonal(whiten, 0, 1, 2)).sum(1)
    likelihood = 0.5 * (
        (weights * pull[..., 0]).sum(3) - misfit[:, None, None] - np.linalg.slogdet(precision)[1]
    ) - np.log(spreads).sum(1)
    likelihood = np.exp(likelihood - likelihood.max())
    prior = np.exp(_PRIOR + belief.likelihood).repeat(len(_EDGE_ERRORS), 0)
    posterior = likelihood * prior[:, None]
    posterior /= posterior.sum()

    drifts = np.tensordot((posterior[..., None] * weights).sum(2), basis, ((1, 2), (0, 2)))
    # What the drift leaves unexplained shows how far each gap's own edges were misplaced.
    left = (posterior.sum((1, 2))[:, None] * excess - drifts)[:, known, None]
    misplaced = (noise @ (whiten.mT @ (whiten @ left))).sum(0)[:, 0]
    base = float((posterior * weights[..., 0]).sum())
    variance = (posterior * (covariance[..., 0, 0] + (weights[..., 0] - base) ** 2)).sum()
    by_kind = likelihood.reshape(len(_JITTERS), -1, len(_WAVES)).sum(1)
    learnt = Belief(belief.pitch * (1 + base), np.sqrt(variance), np.log(by_kind + 1e-3))
    return (gaps / belief.pitch - misplaced) * counts / (counts + drifts.sum(0)), learnt


def _basis(counts: Floats) -> Floats:
    """Returns what each term adds to each gap: the base, the wave, its swell and its overtone."""
    total = counts.sum()
    places = np.concatenate([[0], counts.cumsum()]) / total - 0.5
    rate = 2j * np.pi * _TURNS[:, None]
    wave = np.exp(rate * places) / rate
    sums = (wave, wave * (places - 1 / rate), np.exp(2.3 * rate * places) / (2.3 * rate))
    parts = [part for each in sums for part in (each.real, each.imag)]
    return np.asarray(
        total * np.diff(np.stack([np.broadcast_to(places, wave.shape), *parts], 2), axis=1)
    )


def _noise(counts: Floats, pitch: float) -> Floats:
    """Returns the covariance of the gaps, for each jitter with each error in the edges."""
    size = len(counts)
    shared_edges = 2 * np.eye(size) - np.eye(size, k=1) - np.eye(size, k=-1)
    variances = list(product(_JITTERS**2, _EDGE_ERRORS**2 + (0.27 / pitch) ** 2))
    return np.tensordot(variances, np.array([np.diag(counts), shared_edges]), 1)
