"""Gives a cut-out soft edges that hold none of the backdrop's colour.

An edge pixel is a blend of the backdrop and of the subject just inside it. Working outwards one
layer at a time, each takes that inner colour, and its share of the blend becomes its alpha.
"""

import numpy as np
from numpy.typing import NDArray

from .backdrop import Backdrop
from .files import Floats, Mask, Pixels

DEEPEST = 24
Places = NDArray[np.intp]


def unmix(pixels: Pixels, behind: Mask, backdrop: Backdrop, stain: float) -> Pixels:
    """An edge pixel whose own colour proves to be within `stain` of the backdrop is dropped."""
    canvas = np.ascontiguousarray(np.pad(pixels, ((1, 1), (1, 1), (0, 0))))
    colours, width = canvas.reshape(-1, 4), canvas.shape[1]
    around = np.array([-1, 1, -width, width, -width - 1, -width + 1, width - 1, width + 1])
    unseen = DEEPEST + 2
    framed = np.pad(np.where(behind, np.int8(0), np.int8(unseen)), 1, constant_values=-1)
    depth = framed.ravel()
    outside = framed == 0
    touching = outside[:-2, 1:-1] | outside[2:, 1:-1] | outside[1:-1, :-2] | outside[1:-1, 2:]
    layer = np.flatnonzero(np.pad(touching & ~behind, 1))
    depth[layer] = 1
    outer = layer[:, None] + around[:4]
    grounds = _ground(colours[layer + around[(depth[outer] == 0).argmax(1)]], backdrop)

    layers: list[tuple[Places, Floats]] = []
    while len(layer) and len(layers) < DEEPEST:
        beside = (layer[:, None] + around[:4]).ravel()
        fresh = np.flatnonzero(depth[beside] == unseen)
        deeper, first = np.unique(beside[fresh], return_index=True)
        depth[deeper] = len(layers) + 2
        sample = np.s_[:: len(layer) // 3000 + 1]
        alpha, _ = _blend(colours, depth, layer[sample], around, grounds[sample], backdrop, True)
        if np.mean(alpha < 0.93) < 0.22 and len(layers) >= max(
            backdrop.window // 2, 2 * bool(stain)
        ):
            break
        layers.append((layer, grounds))
        layer, grounds = deeper, grounds[fresh[first] // 4]
    if len(layers) > backdrop.window // 2 and len(layer):
        layers.append((layer, grounds))

    for layer, grounds in reversed(layers):
        for part in np.array_split(np.arange(len(layer)), len(layer) // 50_000 + 1):
            places = layer[part]
            alpha, source = _blend(colours, depth, places, around, grounds[part], backdrop, False)
            if layer is layers[0][0] or stain:
                faint = np.linalg.norm(colours[source, :3] - grounds[part], axis=1)
                alpha[faint < max(stain, 3 * backdrop.noise)] = 0
            colours[places, :3] = colours[source, :3]
            colours[places, 3] = (colours[places, 3] * alpha).round()
    result = canvas[1:-1, 1:-1]
    result.view(np.uint32)[..., 0] *= ~behind & (result[..., 3] > 0)
    return result


def _ground(outer: Pixels, backdrop: Backdrop) -> Floats:
    """The backdrop's colour nearest to each of these pixels."""
    nearest = np.linalg.norm(outer[:, None, :3] - backdrop.colours, axis=2).argmin(1)
    return np.asarray(backdrop.colours[nearest])


def _blend(
    colours: Pixels,
    depth: NDArray[np.int8],
    layer: Places,
    around: Places,
    grounds: Floats,
    backdrop: Backdrop,
    strict: bool,
) -> tuple[Floats, Places]:
    """Each pixel's alpha, and the neighbour whose colour it is a blend of: itself, if none."""
    beside = layer[:, None] + around
    own, inner = colours[layer, :3] - grounds, colours.take(beside, 0)[..., :3] - grounds[:, None]
    strength = np.sqrt(np.einsum("ijk,ijk->ij", inner, inner)) + 1e-3
    along = np.einsum("ijk,ik->ij", inner, own) / strength
    length = np.einsum("ik,ik->i", own, own)[:, None]
    astray = np.sqrt(np.maximum(length - np.maximum(along, 0) ** 2, 0))
    grain = 1 + backdrop.noise
    # Strictly, to learn whether edges are soft at all; then loosely, since JPEG shifts their hue.
    slack = 0.12 * along + 0.015 * strength if strict else 0.35 * strength
    fits = (astray <= slack + 1.5 * grain) & (along < strength - grain)
    fits &= depth[beside] >= depth[layer, None]
    best = np.where(fits, strength - 2 * astray + 1000, 0).argmax(1)
    chosen = np.arange(len(layer)), best
    blended, along, strength = fits[chosen], along[chosen], strength[chosen]
    alpha = np.where(blended, along / strength, 1)
    alpha[along > strength - 2.5 * grain] = 1
    alpha[np.where(blended, along, np.sqrt(length[:, 0])) < 2 * grain] = 0
    return alpha, np.where(blended, beside[chosen], layer)
