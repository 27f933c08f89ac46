"""Chooses the true 1x pixel art in a tree of packs, and splits it by file into two parts.

Tune on one part. Measure the held-back part seldom, and do not study its failures.
"""

import hashlib
from pathlib import Path

import numpy as np
from playloom.runtime.imaging.files import Pixels

from tests.support.pixel_art import load

from .corpus import LONGEST_SIDE

PARTS = ("tuning", "held-back")
SEED = 1
MIN_SIDE = 8
MAX_SIDE = LONGEST_SIDE // 3 - 16
"""With its margins, a larger picture cannot be enlarged three times."""
MAX_COLOURS = 256
SAMPLE = Path(__file__).with_name("sample.txt").read_text().split()
"""Files that are among the 24 sample pictures. Those are tuned on, so are never held back."""


def art_in(packs: Path, part: str, count: int) -> dict[str, Pixels]:
    """The part's first files, in a seeded order. Copies of one picture are in one part."""
    art: dict[str, Pixels] = {}
    files = {_digest(file.read_bytes()): file for file in sorted(packs.rglob("*.png"))}
    for digest, file in sorted(files.items()):
        name = file.relative_to(packs).as_posix()
        if len(art) == count:
            break
        if PARTS[digest[-1] % 2] != part or name.startswith("3d-") or "preview" in name.lower():
            continue
        if part == "held-back" and name in SAMPLE:
            continue
        if is_pixel_art(cells := load(file)):
            art[name] = cells
    return art


def is_pixel_art(pixels: Pixels) -> bool:
    """Whether it has hard alpha and few colours, and is drawn at one pixel a cell."""
    alpha, sides = pixels[..., 3], pixels.shape[:2]
    if min(sides) < MIN_SIDE or max(sides) > MAX_SIDE or not np.isin(alpha, (0, 255)).all():
        return False
    colours = pixels.view(np.uint32)[..., 0] * (alpha > 0)
    if not 2 <= len(np.unique(colours)) <= MAX_COLOURS:
        return False
    return not any(_is_enlarged(each) for each in (colours, colours.T))


def _is_enlarged(colours: np.ndarray) -> bool:
    """Whether nine edges in ten lie on every second column, or every third, and so on."""
    edges = (colours[:, 1:] != colours[:, :-1]).sum(0)
    on_one_grid = (edges[start::step].sum() for step in range(2, 9) for start in range(step))
    return bool(max(on_one_grid) >= 0.9 * edges.sum())


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(bytes([SEED]) + content).digest()
