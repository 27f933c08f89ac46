"""Gives a cut-out soft edges that hold none of the backdrop's colour.

An edge pixel is a blend of the backdrop and of the subject just inside it. Working outwards one
layer at a time, each takes that inner colour, and its share of the blend becomes its alpha.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from .backdrop import Backdrop
from .files import Floats, Mask, Pixels

MAX_LAYERS = 24
Indices = NDArray[np.intp]


def unmix(
    pixels: Pixels, is_backdrop: Mask, backdrop: Backdrop, halo: float, shades: Mask
) -> Pixels:
    """Clears the backdrop, and edge colours within `halo` of it, and softens the edge.

    `shades` are the subject's own colours, however near to the backdrop's.
    """
    canvas = np.ascontiguousarray(np.pad(pixels, ((1, 1), (1, 1), (0, 0))))
    colours, width = canvas.reshape(-1, 4), canvas.shape[1]
    offsets = np.array([-1, 1, -width, width, -width - 1, -width + 1, width - 1, width + 1])
    # `depth` is each pixel's layer: 0 for the backdrop, 1 for the edge, and -1 for the padding.
    unvisited = MAX_LAYERS + 2
    framed = np.pad(np.where(is_backdrop, np.int8(0), np.int8(unvisited)), 1, constant_values=-1)
    depth = framed.ravel()
    outside = framed == 0
    touching = outside[:-2, 1:-1] | outside[2:, 1:-1] | outside[1:-1, :-2] | outside[1:-1, 2:]
    layer = np.flatnonzero(np.pad(touching & ~is_backdrop, 1))
    depth[layer] = 1
    outer = layer[:, None] + offsets[:4]
    behind = backdrop.nearest(colours[layer + offsets[(depth[outer] == 0).argmax(1)]])

    # Go inwards, one layer at a time, for as long as the pixels are blends.
    estimate = partial(_estimate_alpha, colours, depth, offsets, 1 + backdrop.noise)
    min_layers = max(backdrop.window // 2, 2 if halo else 0)
    layers: list[tuple[Indices, Floats]] = []
    while len(layer) and len(layers) < MAX_LAYERS:
        neighbours = (layer[:, None] + offsets[:4]).ravel()
        fresh = np.flatnonzero(depth[neighbours] == unvisited)
        deeper, first = np.unique(neighbours[fresh], return_index=True)
        depth[deeper] = len(layers) + 2
        sample = np.s_[:: len(layer) // 3000 + 1]
        alpha, _ = estimate(layer[sample], behind[sample], strict=True)
        if np.mean(alpha < 0.93) < 0.22 and len(layers) >= min_layers:
            break
        layers.append((layer, behind))
        layer, behind = deeper, behind[fresh[first] // 4]
    if len(layers) > backdrop.window // 2 and len(layer):
        layers.append((layer, behind))

    is_shade = np.pad(shades, 1).ravel()
    is_shade &= not _is_glow(colours, layers, is_shade)
    beside_shade = is_shade
    if len(layers) > 3 and is_shade.any():  # JPEG bleeds a shade into the colours that it meets
        beside_shade = ndimage.maximum_filter(is_shade.reshape(-1, width), 7).ravel()
    for layer, behind in reversed(layers):
        for part in np.array_split(np.arange(len(layer)), len(layer) // 50_000 + 1):
            indices = layer[part]
            alpha, source = estimate(indices, behind[part], strict=False)
            if layer is layers[0][0] or halo:
                faint = np.linalg.norm(colours[source, :3] - behind[part], axis=1)
                alpha[(faint < max(halo, 3 * backdrop.noise)) & ~is_shade[indices]] = 0
            solid = is_shade[indices] & ((depth[indices] > 1) | (alpha < 0.5))
            solid |= beside_shade[indices] & (depth[indices] > 3)
            alpha[solid], source[solid] = 1, indices[solid]
            colours[indices, :3] = colours[source, :3]
            colours[indices, 3] = (colours[indices, 3] * alpha).round()
    result = canvas[1:-1, 1:-1]
    result.view(np.uint32)[..., 0] *= ~is_backdrop & (result[..., 3] > 0)
    return result


def _is_glow(colours: Pixels, layers: list[tuple[Indices, Floats]], is_shade: Mask) -> bool:
    """Whether the shades strengthen inwards. A wide glow fades slowly enough to look level."""
    if len(layers) <= 8:
        return False
    strengths = [
        np.linalg.norm(colours[layer, :3] - behind, axis=1)[is_shade[layer]]
        for layer, behind in layers
    ]
    rim, inside = np.concatenate(strengths[:5]), np.concatenate(strengths[5:])
    return bool(len(inside) and (not len(rim) or np.median(rim) < 0.7 * np.median(inside)))


def _estimate_alpha(
    colours: Pixels,
    depth: NDArray[np.int8],
    offsets: Indices,
    noise: float,
    layer: Indices,
    behind: Floats,
    strict: bool,
) -> tuple[Floats, Indices]:
    """Returns each pixel's alpha, and the neighbour whose colour it blends (itself, if none)."""
    neighbours = layer[:, None] + offsets
    own, inner = colours[layer, :3] - behind, colours.take(neighbours, 0)[..., :3] - behind[:, None]
    strength = np.sqrt(np.einsum("ijk,ijk->ij", inner, inner)) + 1e-3
    along = np.einsum("ijk,ik->ij", inner, own) / strength
    length = np.einsum("ik,ik->i", own, own)[:, None]
    off_axis = np.sqrt(np.maximum(length - np.maximum(along, 0) ** 2, 0))
    # A strict pass finds whether edges are soft at all. The final one is loose: JPEG shifts hues.
    tolerance = 0.12 * along + 0.015 * strength if strict else 0.35 * strength
    fits = (off_axis <= tolerance + 1.5 * noise) & (along < strength - noise)
    fits &= depth[neighbours] >= depth[layer, None]
    best = np.where(fits, strength - 2 * off_axis + 1000, 0).argmax(1)
    chosen = np.arange(len(layer)), best
    blended, along, strength = fits[chosen], along[chosen], strength[chosen]
    alpha = np.where(blended, along / strength, 1)
    alpha[along > strength - 2.5 * noise] = 1
    alpha[np.where(blended, along, np.sqrt(length[:, 0])) < 2 * noise] = 0
    return alpha, np.where(blended, neighbours[chosen], layer)
