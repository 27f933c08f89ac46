"""Removes a flat backdrop from a picture, without changing its size."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from .backdrop import Backdrop, find_backdrop
from .files import Floats, Mask, Pixels, UnsuitablePicture
from .fringe import unmix
from .shades import find_shades

HALO_SHARE = 0.14
"""Beside a strong edge, JPEG and resizing tint the backdrop by up to this share of the edge."""
MAX_HALO = 34
MIN_HOLE = 4
"""The pixels in the smallest hole that is worth pointing out."""


@dataclass(frozen=True)
class Cutout:
    pixels: Pixels
    has_holes: bool
    """Whether enclosed patches of the backdrop's colour were kept."""


def _is_cut_out(pixels: Pixels) -> bool:
    alpha = pixels[..., 3]
    border = np.concatenate([alpha[0], alpha[-1], alpha[:, 0], alpha[:, -1]])
    return bool((border < 32).mean() > 0.2)


def cutout(pixels: Pixels, holes: bool = False) -> Pixels:
    """Removes the backdrop. Enclosed patches of it stay, unless `holes` or it is a checkerboard."""
    return separate(pixels, holes).pixels


def separate(pixels: Pixels, holes: bool) -> Cutout:
    """As `cutout`, and says whether it kept holes."""
    if _is_cut_out(pixels):
        return Cutout(pixels, False)
    backdrop = find_backdrop(pixels)
    distance = backdrop.distance(pixels)
    matching = distance <= backdrop.tolerance
    is_backdrop, kept = _backdrop_mask(matching, matching, pixels, backdrop, holes)
    halo, shades = 0.0, np.zeros_like(matching)
    if _has_halo(distance, is_backdrop, backdrop):
        allowed = ndimage.maximum_filter(
            np.minimum(distance * HALO_SHARE, MAX_HALO).astype("u1"), 21
        )
        halo = 1.5 * float(np.median(allowed[~is_backdrop]))
        shades = find_shades(pixels, distance, backdrop, allowed)
        matching = (matching | (distance <= allowed)) & ~shades
        close = distance <= backdrop.tolerance + 10
        is_backdrop, kept = _backdrop_mask(matching, close, pixels, backdrop, holes)
    is_backdrop |= _noise_specks(~is_backdrop, distance, backdrop)
    del distance, matching
    if is_backdrop.all():
        raise UnsuitablePicture("it is all backdrop, with no subject")
    result = unmix(pixels, is_backdrop, backdrop, halo, shades)
    # JPEG's ripples enclose bits of the backdrop too, but those go with the fringe.
    return Cutout(result, bool((result[kept, 3] == 255).sum() >= MIN_HOLE))


def _backdrop_mask(
    matching: Mask, close: Mask, pixels: Pixels, backdrop: Backdrop, holes: bool
) -> tuple[Mask, Mask]:
    """Also marks the holes kept. Part of a hole must be `close`, or it is a detail of a shade."""
    labels, count = ndimage.label(matching)
    removed = np.zeros(count + 1, bool)
    removed[np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])] = True
    enclosed = matching & ~removed[labels]
    patches, kept = labels[enclosed], np.zeros_like(enclosed)
    areas = np.bincount(patches, minlength=count + 1)
    if len(backdrop.colours) == 2:  # a white eye has one of the colours, and a hole has both
        distances = np.linalg.norm(pixels[enclosed, None, :3] - backdrop.colours, axis=2)
        share = np.bincount(patches, distances.argmin(1), count + 1) / np.maximum(areas, 1)
        removed |= (np.abs(share - 0.5) < 0.25) & (areas > 30)
    else:
        is_hole = np.bincount(patches, close[enclosed], count + 1) > 0.1 * areas
        if holes:
            removed |= is_hole
        else:
            kept[enclosed] = (is_hole & (areas >= MIN_HOLE))[patches]
    removed[0] = False
    return np.asarray(removed[labels]), kept


def _has_halo(distance: Floats, is_backdrop: Mask, backdrop: Backdrop) -> bool:
    """Whether the subject's edges fade in. Crisp art has no halo, so keeps its faint colours."""
    inset = backdrop.window
    across = (is_backdrop[:, :-1] & ~is_backdrop[:, 1:])[:, : max(is_backdrop.shape[1] - inset, 0)]
    down = (is_backdrop[:-1] & ~is_backdrop[1:])[: max(len(is_backdrop) - inset, 0)]
    last = np.concatenate([distance[:, :-inset][across], distance[:-inset][down]])
    first = np.concatenate([distance[:, inset:][across], distance[inset:][down]])
    if not last.any():
        return False
    compressed = backdrop.noise < 0.5 and np.mean(last > 0.5) > 0.3  # flat, except near the subject
    return bool(compressed or np.mean(first < backdrop.tolerance + 8) > 0.2)


def _noise_specks(subject: Mask, distance: Floats, backdrop: Backdrop) -> Mask:
    """Finds islands that barely differ from the backdrop. A bright spark stays, however small."""
    labels, count = ndimage.label(subject, np.ones((3, 3)))
    areas = np.bincount(labels[subject], minlength=count + 1)
    clear = np.bincount(labels[distance > 2 * backdrop.tolerance + 16], minlength=count + 1)
    faint = (clear == 0) & (areas < 0.1 * areas.max())
    return np.asarray(faint[labels])
