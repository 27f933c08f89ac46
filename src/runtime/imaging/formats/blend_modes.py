"""Lays one picture over another in any of Aseprite's blend modes."""

from collections.abc import Callable

import numpy as np
from PIL import Image

from ..files import Floats, Pixels

_TINY = 1e-6
_LUMA = np.array([0.3, 0.59, 0.11], np.float32)


def _hard_light(under: Floats, over: Floats) -> Floats:
    return np.where(over < 0.5, 2 * under * over, 1 - 2 * (1 - under) * (1 - over))


def _soft_light(under: Floats, over: Floats) -> Floats:
    lifted = np.where(under <= 0.25, ((16 * under - 12) * under + 4) * under, np.sqrt(under))
    return under + (2 * over - 1) * np.where(over <= 0.5, under * (1 - under), lifted - under)


def _luma(colours: Floats) -> Floats:
    return np.asarray(colours @ _LUMA)[..., None]


def _with_luma(colours: Floats, model: Floats) -> Floats:
    luma = _luma(model)
    offsets = colours - _luma(colours)
    room_below = luma / np.maximum(-offsets.min(-1, keepdims=True), _TINY)
    room_above = (1 - luma) / np.maximum(offsets.max(-1, keepdims=True), _TINY)
    return np.asarray(luma + offsets * np.minimum(np.minimum(room_below, room_above), 1))


def _with_saturation(colours: Floats, model: Floats) -> Floats:
    spread, wanted = (np.ptp(each, -1, keepdims=True) for each in (colours, model))
    return np.asarray((colours - colours.min(-1, keepdims=True)) * wanted / spread.clip(_TINY))


_MODES: dict[int, Callable[[Floats, Floats], Floats]] = {
    1: np.multiply,
    2: lambda under, over: under + over - under * over,  # screen
    3: lambda under, over: _hard_light(over, under),  # overlay
    4: np.minimum,
    5: np.maximum,
    6: lambda under, over: under / (1 - over).clip(_TINY),  # colour dodge
    7: lambda under, over: 1 - (1 - under) / over.clip(_TINY),  # colour burn
    8: _hard_light,
    9: _soft_light,
    10: lambda under, over: np.abs(under - over),
    11: lambda under, over: under + over - 2 * under * over,  # exclusion
    12: lambda under, over: _with_luma(_with_saturation(over, under), under),  # hue
    13: lambda under, over: _with_luma(_with_saturation(under, over), under),  # saturation
    14: lambda under, over: _with_luma(over, under),  # colour
    15: _with_luma,
    16: np.add,
    17: np.subtract,
    18: lambda under, over: under / over.clip(_TINY),  # divide
}


def blend(canvas: Pixels, picture: Pixels, x: int, y: int, opacity: float, mode: int = 0) -> None:
    """Changes `canvas`. What lies outside it is left out."""
    over = picture[max(-y, 0) : max(len(canvas) - y, 0), max(-x, 0) : max(canvas.shape[1] - x, 0)]
    if not over.size:
        return
    over = over.copy()
    under = canvas[max(y, 0) :, max(x, 0) :][: len(over), : over.shape[1]]
    if opacity < 1:
        over[..., 3] = (over[..., 3] * np.float32(opacity)).round()
    if mode in _MODES:
        below, above = under / np.float32(255), over[..., :3] / np.float32(255)
        mixed = _MODES[mode](below[..., :3], above).clip(0, 1)
        over[..., :3] = ((above + (mixed - above) * below[..., 3:]) * 255).round()
    under[:] = np.asarray(Image.alpha_composite(Image.fromarray(under), Image.fromarray(over)))
