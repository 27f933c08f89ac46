"""Eyes and mouths in each mood, as small stamps."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

MOODS = ("neutral", "happy", "sad", "angry", "surprised", "hurt")
DARK, WHITE, OWN, RED = 1, 2, 3, 4
Stamp = NDArray[np.uint8]

# Too few cells for curves. Each is the left eye, whose nose is to the right.
_SMALL_EYES = {
    "neutral": "21 11 11", "angry": "1.. .11 .21 .11", "sad": ".1 1. 21 11",
    "surprised": "222 212 222", "happy": ".1. 1.1", "blink": ".. 11", "hurt": "1. .1 1.",
    "dead": "1.1 .1. 1.1",
}  # fmt: skip
_TINY_MOUTHS = {"happy": "11 44", "surprised": "1 4", "hurt": "11 44", "dead": "11"}
_SMALL_MOUTHS = {
    "happy": "1111 1441 .11.", "sad": ".11. 1..1", "angry": "1111 1221", "surprised": "11 44 11",
    "hurt": ".11. 1441", "dead": ".11. 1..1",
}  # fmt: skip


def _typed(rows: str) -> Stamp:
    return np.array([[int(c) for c in row.replace(".", "0")] for row in rows.split()], np.uint8)


def _square(width: float, height: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Coordinates that are 1 at `width` and `height` pixels from the centre."""
    columns, rows = max(round(width * 3.4), 1), max(round(height * 3.8), 1)
    y, x = np.mgrid[:rows, :columns]
    return (x - (columns - 1) / 2) / width, (y - (rows - 1) / 2) / height


@cache
def eye(mood: str, kind: str, radius: float, narrow: float, right: bool) -> Stamp:
    """`kind` is `dark` for a bead, `white` for an eye with a pupil, or else one that glows."""
    if radius < 1.75:
        stamp = _typed(_SMALL_EYES[mood])
        if mood in ("neutral", "angry", "sad"):
            if kind == "white":
                stamp = _typed({"angry": "11 21 21"}.get(mood, "22 21 21"))
            elif kind != "dark":
                stamp = _typed({"angry": "3. 33"}.get(mood, "33 33"))
            elif radius < 0.95 or narrow < 0.7:
                stamp = _typed("1 1")
        elif kind not in ("dark", "white"):
            stamp = np.where(stamp == DARK, OWN, stamp).astype(np.uint8)
        mirrored = right and (mood == "hurt" or (mood != "neutral" and kind != "white"))
        return stamp[:, ::-1] if mirrored else stamp
    x, y = _square(radius * narrow, radius * (1.15 if kind == "white" else 1.36))
    inward, far, thin = -x if right else x, np.hypot(x, y), max(0.24, 0.5 / radius)
    stamp = np.zeros(x.shape, np.uint8)
    line = DARK if kind in ("dark", "white") else OWN
    match mood:
        case "happy":
            stamp[(abs(np.hypot(x * 0.9, y - 0.45) - 0.85) < thin) & (y < 0.4)] = line
        case "blink":
            stamp[(abs(y - 0.45 + x * x * 0.3) < thin * 0.85) & (abs(x) < 1.15)] = line
        case "hurt":
            stamp[(abs(abs(y) - (0.8 - inward) * 0.4) < thin) & (abs(x) < 1.05)] = line
        case "dead":
            stamp[(abs(abs(y) - abs(x) * 0.78) < thin * 1.15) & (far < 1.25)] = line
        case _:
            if kind == "white" or (mood == "surprised" and kind == "dark"):
                size = 1.25 if mood == "surprised" else 1
                stamp[far < size + 0.17] = DARK if radius > 4 else WHITE
                stamp[far < size] = WHITE
                stamp[np.hypot(x - 0.2, y * 0.85) < 0.58] = DARK
                stamp[np.hypot(x, y + 0.28) < 0.2] = WHITE
            elif kind == "dark":
                stamp[far < 1] = DARK
                stamp[np.hypot(x + 0.25, (y + 0.4) * 1.3) < 0.43] = WHITE
            else:
                stamp[far < (1.2 if mood == "surprised" else 1)] = OWN
                stamp[np.hypot(x + 0.2, y + 0.1) < 0.4] = WHITE
            if slant := {"angry": 0.42, "sad": -0.36}.get(mood):
                lid = y + (0.62 if slant > 0 else 0.95) - inward * slant
                stamp[lid < 0] = 0
                stamp[(abs(lid + 0.1) < thin * 0.9) & (abs(x) < 1.35)] = DARK
    return stamp


@cache
def mouth(mood: str, radius: float, narrow: float) -> Stamp:
    if radius < 1.5:
        return _typed(_TINY_MOUTHS.get(mood, "44" if radius > 1.1 else "4"))
    if radius < 2.6:
        return _typed(_SMALL_MOUTHS.get(mood, "1..1 .11."))
    x, y = _square(radius * narrow, radius)
    stamp, thin = np.zeros(x.shape, np.uint8), max(0.17, 0.5 / radius)
    match mood:
        case "neutral" | "blink":
            stamp[(abs(y - 0.2 + x * x * 0.5) < thin) & (abs(x) < 0.9)] = DARK
        case "sad" | "dead":
            stamp[(abs(y + 0.1 - x * x * 0.55) < thin) & (abs(x) < 0.85)] = DARK
        case "angry":
            stamp[(y > x * x * 0.45 - 0.45) & (y < 0.5) & (abs(x) < 1.1)] = DARK
            stamp[(y > x * x * 0.45 - 0.22) & (y < 0.24) & (abs(x) < 0.85)] = WHITE
        case _:
            wide = {"happy": 1.15, "surprised": 0.6, "hurt": 0.95}[mood]
            inside = np.hypot(x / wide, (y - 0.1) / 0.75) < 1
            if mood == "happy":
                inside = (np.hypot(x / wide, (y + 0.3) / 1.2) < 1) & (y > -0.3)
            stamp[inside] = DARK
            stamp[inside & (np.hypot(x, y - 0.85) < 0.58)] = RED
    return stamp
