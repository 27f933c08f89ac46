"""Splits a sheet into pieces, by its connected parts or by a grid."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from .edits import Box, bounds, crop
from .files import Floats, Pixels, UnsuitablePicture

MAX_PIECES = 4096
FAINT = 24
"""Alpha below this is haze, which joins nothing."""
_BACKGROUND = -2
Numbers = NDArray[np.signedinteger]


@dataclass(frozen=True)
class Piece:
    pixels: Pixels
    box: Box


def check_grid(columns: int, rows: int, width: int, height: int) -> None:
    if not (0 < columns <= width and 0 < rows <= height) or columns * rows > MAX_PIECES:
        raise UnsuitablePicture(
            f"a grid of {columns}x{rows} does not fit its {width}x{height}, "
            f"or is past the limit of {MAX_PIECES:,} pieces"
        )


def by_grid(pixels: Pixels, columns: int, rows: int) -> list[Piece]:
    """Cuts whole cells, so that frames keep their positions. Empty cells are left out."""
    height, width = pixels.shape[:2]
    check_grid(columns, rows, width, height)
    boxes = (
        (column * width // columns, row * height // rows, width // columns, height // rows)
        for row in range(rows)
        for column in range(columns)
    )
    pieces = (Piece(crop(pixels, box), box) for box in boxes)
    return [piece for piece in pieces if piece.pixels[..., 3].max() >= FAINT]


def by_parts(pixels: Pixels, gap: int | None = None) -> list[Piece]:
    """Finds connected parts, in reading order. With `gap`, only parts that close are joined."""
    solid = pixels[..., 3] >= FAINT
    joined = ndimage.maximum_filter(solid, gap + 1) if gap else solid
    labels, count = ndimage.label(joined, np.ones((3, 3)))
    if not count:
        raise UnsuitablePicture("it is wholly transparent")
    if count > 25 * MAX_PIECES:
        raise UnsuitablePicture(f"it has {count:,} separate parts, which is noise and not a sheet")
    labels *= solid
    areas = np.bincount(labels[solid], minlength=count + 1)[1:]
    spans = ndimage.find_objects(labels)
    boxes = np.array([(x.start, y.start, x.stop, y.stop) for y, x in spans])
    owners = _group_parts(boxes, areas, attach=gap is None)
    main_parts = _reading_order(boxes, np.unique(owners[owners >= 0]))
    lookup = np.concatenate([[_BACKGROUND], owners])
    return [_piece(pixels, labels, lookup, main, boxes[main]) for main in main_parts]


def longest_part(pixels: Pixels) -> int:
    """The longest side of any connected part."""
    spans = ndimage.find_objects(ndimage.label(pixels[..., 3] >= FAINT, np.ones((3, 3)))[0])
    return max((int(side.stop - side.start) for span in spans for side in span), default=0)


def _group_parts(boxes: Numbers, areas: Numbers, attach: bool) -> Numbers:
    """Maps each part to its piece's main part, or a speck to -1. Grows the main parts' boxes."""
    large = areas >= 0.05 * areas.max()
    typical = float(np.median(areas[large]))
    is_speck = areas <= min(max(0.004 * typical, min(4, typical / 12)), 64)
    owners = np.full(len(areas), -1)
    main_parts = np.empty(0, np.intp)
    reach, own_boxes = 0.6 * _spacing(boxes[areas >= 0.5 * typical][:500]), boxes.copy()
    for part in np.argsort(-areas, kind="stable"):
        if attach and len(main_parts):
            gaps = _gaps(boxes[part], boxes[main_parts])
            main = main_parts[gaps.argmin()]
            gap = float((_gaps(own_boxes[part], own_boxes[main]) if is_speck[part] else gaps).min())
            ratio = areas[part] / areas[main]
            if _belongs(own_boxes[part], own_boxes[main], ratio, gap, reach, is_speck[part]):
                owners[part] = main
                boxes[main, :2] = np.minimum(boxes[main, :2], boxes[part, :2])
                boxes[main, 2:] = np.maximum(boxes[main, 2:], boxes[part, 2:])
                continue
        if not is_speck[part]:
            owners[part], main_parts = part, np.append(main_parts, part)
            if len(main_parts) > MAX_PIECES:
                raise UnsuitablePicture(f"it has more than the limit of {MAX_PIECES:,} pieces")
    return owners


def _belongs(
    part: Numbers, main: Numbers, ratio: float, gap: float, reach: float, is_speck: bool
) -> bool:
    """Whether a part joins `main`. The smaller it is in comparison, the further off it may lie."""
    shared = (np.minimum(part[2:], main[2:]) - np.maximum(part[:2], main[:2])).clip(0).prod()
    if shared > 0.4 * (part[2:] - part[:2]).prod():
        return True
    side = float((main[2:] - main[:2]).max())
    if is_speck:
        return gap <= min(max(0.1 * side, 2), reach)
    if ratio > 0.3:
        closer_than_usual = reach < np.inf and gap < reach / 3
        return gap <= min(0.08 * side, reach / 2) and (ratio < 0.6 or closer_than_usual)
    return gap <= min(side * (0.35 if ratio < 0.08 else 0.2), reach)


def _gaps(box: Numbers, others: Numbers) -> Floats:
    apart = np.maximum(others[..., :2] - box[..., 2:], box[..., :2] - others[..., 2:]).clip(0)
    return np.asarray(np.hypot(apart[..., 0], apart[..., 1]))


def _spacing(boxes: Numbers) -> float:
    """Returns the typical gap between a sprite and its nearest neighbour."""
    gaps = _gaps(boxes[:, None], boxes)
    np.fill_diagonal(gaps, np.inf)
    return float(np.sort(gaps.min(1))[len(boxes) * 2 // 3])


def _reading_order(boxes: Numbers, main_parts: Numbers) -> list[int]:
    rows: list[list[int]] = []
    top = bottom = -1.0
    for main in sorted(main_parts.tolist(), key=lambda main: boxes[main, 1] + boxes[main, 3]):
        _, upper, _, lower = boxes[main]
        if min(lower, bottom) - max(upper, top) <= 0.3 * min(lower - upper, bottom - top):
            rows.append([])
            top, bottom = upper, lower
        rows[-1].append(main)
        top, bottom = min(top, upper), max(bottom, (bottom + lower) / 2)
    return [main for row in rows for main in sorted(row, key=lambda main: boxes[main, 0])]


def _piece(pixels: Pixels, labels: Numbers, owners: Numbers, main: int, box: Numbers) -> Piece:
    """Crops a piece with its own haze, and without any neighbour that reaches into its box."""
    left, top = (box[:2] - 2).clip(0).tolist()
    area = np.s_[top : box[3] + 2, left : box[2] + 2]
    owner_at = owners[labels[area]]
    own = owner_at == main
    own |= (owner_at == _BACKGROUND) & (pixels[area][..., 3] > 0) & ndimage.maximum_filter(own, 5)
    x, y, width, height = inner = bounds(own) or (0, 0, 1, 1)
    return Piece(crop(pixels[area] * own[..., None], inner), (left + x, top + y, width, height))
