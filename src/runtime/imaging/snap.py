"""Snaps enlarged, damaged pixel art back to one pixel for each cell of its grid.

The pitch is the width of a cell. Each level of an image pyramid proposes pitches from one octave,
so that the cells sought are always a few pixels wide, whatever their size and blur. The proposal
that best explains the edges wins.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image

from .files import Pixels, UnsuitablePicture
from .snapping.cells import Texture, cell_colours, texture
from .snapping.cuts import Fit, fit_axis
from .snapping.edges import BINS, JPEG_BLOCK, Profile, busy_bands, periodicity, profile
from .snapping.margins import all_cuts

OCTAVE = (4.6, 10.0)
"""The pitches sought at each level of the pyramid. At full size, smaller ones are too."""
MIN_PITCH = 1.9
MIN_CELLS = 4
MIN_CONFIDENCE = 0.54
FAINT = 35
"""Edges weaker than this may be lost in noise."""
MIN_CONTRAST = 6
"""Fainter steps between soft cells are the bands of a gradient."""


@dataclass(frozen=True)
class Snapped:
    pixels: Pixels
    confidence: float
    """The share of the picture's edges that lie on the grid, above what chance would give."""


@dataclass(frozen=True)
class Proposal:
    across: Fit
    down: Fit
    contrast: float
    bilinear: bool

    @property
    def share(self) -> float:
        return float(np.sqrt(self.across.share * self.down.share))

    @property
    def evidence(self) -> float:
        return self.across.evidence + self.down.evidence

    @property
    def score(self) -> float:
        return float(np.sqrt(self.across.score * self.down.score))

    @property
    def is_square(self) -> bool:
        return abs(self.across.pitch / self.down.pitch - 1) < 0.1

    @property
    def is_clear(self) -> bool:
        """Whether square cells explain nearly every edge, and most of their cuts have one."""
        anchors = len(self.across.numbers) + len(self.down.numbers)
        well_filled = self.score > 0.78 and anchors >= 12 and self.contrast > FAINT
        return self.is_square and self.share > 0.93 and well_filled

    @property
    def rank(self) -> float:
        return float(self.score * self.evidence**0.05 * (0.85 if self.bilinear else 1))


def snap(pixels: Pixels) -> Snapped:
    """Raises `UnsuitablePicture` for a picture with no grid."""
    height, width = pixels.shape[:2]
    pyramid = _Pyramid(pixels)
    found = list(pyramid.proposals(bilinear=False))
    if found and not any(each.share > 0.85 and each.is_square for each in found):
        across = max((each.across for each in found), key=lambda fit: fit.score)
        down = max((each.down for each in found), key=lambda fit: fit.score)
        if min(across.share, down.share) > 0.85:  # stretched: each axis has its own pitch
            found.append(Proposal(across, down, found[-1].contrast, bilinear=False))
    likely = [each for each in found if _is_likely(each)]
    if not any(each.share > 0.8 for each in likely):
        likely += filter(_is_likely, pyramid.proposals(bilinear=True))
    is_faint = all(each.contrast < FAINT for each in found if each.across.pitch < OCTAVE[1])
    if is_faint and not any(each.share > 0.9 for each in likely):
        likely += filter(_is_likely, pyramid.proposals(bilinear=False, faint=True))
    for best in sorted(likely, key=lambda each: -each.rank)[:3]:
        shift = 0.5 if best.bilinear else 0  # bilinear anchors are the middles of cells
        cuts = all_cuts(best.across, best.down, (width, height), shift)
        if _has_cells(texture(pixels, *cuts), best):
            return Snapped(cell_colours(pixels, *cuts), best.share)
    raise UnsuitablePicture(
        "no pixel grid was found: it is smooth art, or already one pixel a cell"
    )


class _Pyramid:
    def __init__(self, pixels: Pixels) -> None:
        if pixels[..., 3].min() < 255:
            pixels = np.asarray(Image.fromarray(pixels).convert("RGBa"))
        self._full = np.ascontiguousarray(pixels)
        # As CMYK, Pillow shrinks the four channels as they are, with no second premultiplying.
        size = (pixels.shape[1], pixels.shape[0])
        self._levels = [Image.frombuffer("CMYK", size, self._full, "raw", "CMYK", 0, 1)]
        while min(self._levels[-1].size) >= 2 * MIN_CELLS * OCTAVE[0]:
            self._levels.append(self._levels[-1].reduce(2))
        thumbnail = np.asarray(self._levels[max(len(self._levels) - 3, 0)])
        self._busy = busy_bands(thumbnail), busy_bands(thumbnail.swapaxes(0, 1))

    def proposals(self, bilinear: bool, faint: bool = False) -> Iterator[Proposal]:
        """Yields proposals from coarse to fine, until one explains nearly all the edges."""
        finest = MIN_PITCH + 1 if bilinear or faint else MIN_PITCH
        for level in reversed(range(len(self._levels))):
            small = np.asarray(self._levels[level]) if level else self._full
            profiles = [
                profile(oriented, busy, 2**level, bilinear, faint)
                for oriented, busy in zip((small, small.swapaxes(0, 1)), self._busy, strict=True)
            ]
            for pitch in _pitches(profiles, OCTAVE[0] if level else finest):
                across, down = (fit_axis(each.weights, pitch, 2**level) for each in profiles)
                if across and down:
                    contrast = max(each.contrast for each in profiles)
                    proposal = Proposal(across, down, contrast, bilinear)
                    yield proposal
                    if proposal.share > 0.96 and proposal.evidence > 25 and contrast > 20:
                        return


def _pitches(profiles: list[Profile], min_pitch: float) -> list[float]:
    """Returns the most periodic pitches, in bins, largest first."""
    pitches = np.geomspace(min_pitch / 1.05, OCTAVE[1] * 1.05, 160) * BINS
    strength = np.mean([periodicity(each.weights, pitches) for each in profiles], 0)
    inner = strength[1:-1]
    strong = inner > max(0.25, 0.4 * inner.max())
    peaks = np.flatnonzero((inner > strength[:-2]) & (inner >= strength[2:]) & strong) + 1
    max_peaks = 2 if min_pitch == OCTAVE[0] else 4
    return sorted(pitches[peaks[np.argsort(-strength[peaks])[:max_peaks]]], reverse=True)


def _is_likely(proposal: Proposal) -> bool:
    share, fits = proposal.share, (proposal.across, proposal.down)
    if min(fit.pitch for fit in fits) < 2.7 and (share < 0.93 or proposal.contrast < 35):
        return False  # most pictures have edges near every other pixel
    if all(map(_is_on_jpeg_blocks, fits)) and (proposal.bilinear or proposal.contrast < 20):
        return False
    if not proposal.is_square:
        min_evidence = 12 if share > 0.93 else 20
    elif proposal.is_clear:
        min_evidence = 4
    else:
        min_evidence = 8 if share > 0.93 else 14 if share > 0.88 else 20
    return proposal.score > 0.48 and share >= MIN_CONFIDENCE and proposal.evidence > min_evidence


def _is_on_jpeg_blocks(fit: Fit) -> bool:
    half = JPEG_BLOCK / 2
    on_blocks = np.abs((fit.anchors + half / 2) % half - half / 2) < 0.75
    return bool(on_blocks.mean() > 0.8)


def _has_cells(cells: Texture, proposal: Proposal) -> bool:
    """Whether the cells are flat. Smoothly enlarged clouds have regular edges too."""
    is_sharp = proposal.share > 0.98 and not proposal.bilinear
    if cells.softness < (0.3 if not is_sharp else 0.58 if proposal.is_square else 0.45):
        return True
    if proposal.contrast < MIN_CONTRAST:
        return False
    if proposal.is_clear and cells.softness < 1.1 and cells.busyness < 0.15:
        return True
    enough = 35 if proposal.share > 0.93 and proposal.score > 0.66 else 100
    if proposal.score < 0.84 * proposal.share and proposal.evidence < enough:
        return False  # vector art is often drawn on a grid, but few of its lines have an edge
    if proposal.evidence < (14 if proposal.share > 0.88 else 20 if proposal.share > 0.75 else 45):
        return False
    if not proposal.is_square and proposal.evidence < 45:
        return False
    if proposal.share > 0.9 and not proposal.bilinear:
        return cells.busyness < 0.45
    if cells.softness < 0.7 and proposal.evidence > 100:
        return cells.busyness < 0.35
    return cells.softness < 1.02 and cells.busyness < 0.25
