"""Shades flat shapes as rounded forms that are lit from the upper left."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..files import Floats, Pixels

Tones = NDArray[np.uint8]
LINE, SHADOW, HALF, BASE, LIT, SHINE = range(6)
_TOWARDS_LIGHT = (-0.4, -0.62, 0.675)
_WARM = np.array([[255], [243], [200]])
_COOL = np.array([[72], [56], [136]])
_MASK_SIDE = 48


@cache
def _tone_table() -> Pixels:
    """By tone, channel and value. The power makes a shadow more saturated than its base."""
    base = np.tile(np.arange(256.0), (3, 1))
    shadow = (base / 255) ** 1.65 * 255 * 0.78 + _COOL * 0.15
    shadow = np.minimum(np.maximum(shadow, base * 0.6), base * 0.9 + 4)
    lit = np.minimum(base * 1.06, 255) * 0.76 + _WARM * 0.24
    tones = (shadow * 0.52, shadow, base * 0.58 + shadow * 0.42, base, lit, lit * 0.2 + 204)
    return np.array(tones).round().astype(np.uint8)


def toned(pixels: Pixels, tones: Tones) -> Pixels:
    result = pixels.copy()
    result[..., :3] = _tone_table()[tones[..., None], np.arange(3), pixels[..., :3]]
    result[pixels[..., 3] == 0] = 0
    return result


def dome(mask: Floats, rows: int, columns: int, roundness: float = 1) -> Floats:
    """The light, from -1 to 1, on a small mask that is blown up like a cushion to this size."""
    down, across = np.gradient(np.pad(mask, 1))
    thickness = 2 * float(mask.sum()) / max(float(np.hypot(down, across).sum()), 1)
    spread = max(thickness * 0.48 * roundness, 0.7)

    def blurred(values: Floats, is_slope: bool) -> Floats:
        """Along its columns, and transposed. With `@`, BLAS would spin its threads."""
        gaps = np.subtract.outer(*[np.arange(len(values), dtype="f4")] * 2) / spread
        weights = np.exp(-0.5 * gaps**2) / spread * (gaps * 1.12 if is_slope else 0.4)
        return np.asarray(np.einsum("ij,jk->ki", weights, values))

    x, y = blurred(blurred(mask, False), True), blurred(blurred(mask, True), False)
    z = np.sqrt(np.maximum(1 - x * x - y * y, 0))
    light = _TOWARDS_LIGHT[0] * x + _TOWARDS_LIGHT[1] * y + _TOWARDS_LIGHT[2] * z
    return np.array(
        Image.fromarray(light.astype("f4")).resize((columns, rows), Image.Resampling.BICUBIC)
    )


def tones_of(light: Floats, pixel: bool) -> Tones:
    """Pixel art has no half tone."""
    bands = np.array([SHADOW, BASE if pixel else HALF, BASE, LIT], np.uint8)
    return bands[np.searchsorted((0.18 if pixel else 0.08, 0.34, 0.88), light)]


def shaded(pixels: Pixels, pixel: bool) -> Pixels:
    """Shades a picture by its silhouette. Dark lines and eyes take no highlight."""
    alpha = Image.fromarray(pixels[..., 3])
    alpha.thumbnail((_MASK_SIDE, _MASK_SIDE), Image.Resampling.BOX)
    tones = tones_of(dome(np.asarray(alpha, "f4") / 255, len(pixels), pixels.shape[1]), pixel)
    tones[pixels[..., :3].max(2) < 80] = BASE
    return toned(pixels, tones)


def is_flat(pixels: Pixels) -> bool:
    """Whether a few plain fills cover it, and none lies below or beside another as its shadow."""
    solid = pixels[..., 3] == 255
    packed, where, counts = np.unique(
        np.ascontiguousarray(pixels[solid]).view("<u4"), return_inverse=True, return_counts=True
    )
    common = counts >= counts.sum() * 0.015
    if counts[common].sum() <= counts.sum() * 0.8:
        return False
    fills = packed.view(np.uint8).reshape(-1, 4)[:, :3].astype(float)
    common &= fills.max(1) >= 80
    fills = fills[common]
    chroma = fills - fills.mean(1, keepdims=True)
    hues = chroma / np.maximum(np.linalg.norm(chroma, axis=1, keepdims=True), 1)
    ratios = fills.sum(1)[:, None] / fills.sum(1)
    y, x = ((np.bincount(where.ravel(), along) / counts)[common] for along in solid.nonzero())
    apart = np.maximum(y[:, None] - y, np.abs(x[:, None] - x)) > np.sqrt(counts.sum()) * 0.1
    return not ((hues @ hues.T > 0.95) & (ratios > 0.6) & (ratios < 0.93) & apart).any()
