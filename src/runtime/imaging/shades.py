"""Finds the parts of a subject whose colour is near the backdrop's, such as green cloth on green.

One pixel of such a shade looks like the halo that JPEG or blur leaves round a strong edge. But a
halo ripples or fades, and a shade holds its colour. So level patches are found first, and each
grows over the pixels that are nearer to its colour than to the backdrop's.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from .backdrop import Backdrop
from .files import Floats, Mask, Pixels

NEAR = 80
"""A colour further than this from the backdrop's is never taken for a halo."""
PATCH = 5
ROUGHNESS = 0.3
"""How far a level patch's pixels deviate, as a share of its distance from the backdrop."""
MIN_PATCHES = 6
"""JPEG's ripples are level here and there, but not over this many overlapping patches."""
REACH = 10
SEAM = 5
_PATCHES_IN_CACHE = 1 << 13
Indices = NDArray[np.intp]


def find_shades(pixels: Pixels, distance: Floats, backdrop: Backdrop, halo: Pixels) -> Mask:
    """`halo` is how far from the backdrop's colour a halo may be at each pixel."""
    near = np.pad((distance > backdrop.tolerance) & (distance < 1.5 * NEAR), PATCH)
    width = near.shape[1]
    colours = np.pad(pixels, ((PATCH, PATCH), (PATCH, PATCH), (0, 0)), "edge").reshape(-1, 4)
    inner = np.flatnonzero(ndimage.minimum_filter(near, PATCH))
    means, spread = _patches(colours, inner, width)
    behind = backdrop.nearest(means)
    shade = means - behind
    strength = np.linalg.norm(shade, axis=1)
    faintest = np.maximum(backdrop.tolerance + 6, np.pad(halo, PATCH).ravel()[inner] / 2)
    level = (strength > faintest) & (strength < NEAR)
    level &= spread < ROUGHNESS * strength + backdrop.noise

    found = np.zeros(near.size, bool)
    found[inner[level]] = True
    labels = ndimage.label(found.reshape(near.shape), np.ones((3, 3)))[0].ravel()[inner]
    level &= np.bincount(labels)[labels] >= MIN_PATCHES
    found[inner[~level]] = False
    if not level.any():
        return np.zeros(distance.shape, bool)

    layer, shade, behind = inner[level], shade[level], behind[level]
    for _ in range(REACH):
        neighbours = (layer[:, None] + [-1, 1, -width, width]).ravel()
        fresh = np.flatnonzero(near.ravel()[neighbours] & ~found[neighbours])
        layer, first = np.unique(neighbours[fresh], return_index=True)
        shade, behind = shade[fresh[first] // 4], behind[fresh[first] // 4]
        own, full = colours[layer, :3] - behind, (shade**2).sum(1)
        belongs = ((own * shade).sum(1) > full / 2) & (((own - shade) ** 2).sum(1) < full + 400)
        layer, shade, behind = layer[belongs], shade[belongs], behind[belongs]
        found[layer] = True
    # Ripples leave pinholes in a shade, and whiskers on it.
    shades = _grow(~_grow(~_close(found.reshape(near.shape), 3), 3), 3)[PATCH:-PATCH, PATCH:-PATCH]
    # Where a shade meets another colour, their blend can look like the backdrop.
    others = (distance > NEAR / 2) & ~_grow(shades, 3)
    seams = _close(shades | others, SEAM) & _grow(shades, SEAM + 2) & _grow(others, SEAM + 2)
    return np.asarray(shades | (seams & ~others & (distance > backdrop.tolerance)))


def _grow(mask: Mask, side: int) -> Mask:
    return np.asarray(ndimage.maximum_filter(mask, side))


def _close(mask: Mask, side: int) -> Mask:
    return ~_grow(~_grow(mask, side), side)


def _patches(colours: Pixels, middles: Indices, width: int) -> tuple[Floats, Floats]:
    """Returns each patch's mean colour, and how far its pixels typically lie from that."""
    side = np.arange(PATCH) - PATCH // 2
    offsets = (side[:, None] * width + side).ravel()
    means, spread = np.zeros((len(middles), 3), "f4"), np.zeros(len(middles), "f4")
    for start in range(0, len(middles), _PATCHES_IN_CACHE):
        part = slice(start, start + _PATCHES_IN_CACHE)
        patches = colours.take(offsets[:, None] + middles[part], 0).astype("f4")
        means[part] = patches.mean(0)[:, :3]
        spread[part] = np.sqrt(patches.var(0)[:, :3].sum(1))
    return means, spread
