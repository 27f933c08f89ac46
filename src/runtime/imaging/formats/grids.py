"""Describes a sheet of even cells, with a margin around them and spacing between."""

from collections.abc import Mapping

from ...records.errors import UsageError
from ...records.sprites import Atlas, Box, Frame, Size, Traits
from ..edits import crop
from ..files import Pixels
from ..layouts import Layout
from .clips import FEET, FRAME_TIME, requested_clips
from .limits import MAX_FRAMES, Budget


def grid_atlas(sheet: Pixels, layout: Layout, name: str) -> Atlas:
    """Frames are named from 0 in reading order. An empty one plays only within a clip's span."""
    size = sheet.shape[1], sheet.shape[0]
    (columns, w), (rows, h) = (_along(size[axis], axis, layout, name) for axis in (0, 1))
    Budget(MAX_FRAMES, "frames").spend(columns * rows, name)
    boxes, filled = {}, dict[int, list[str]]()
    for index in range(columns * rows):
        row, column = divmod(index, columns)
        x, y = (layout.margin + n * (side + layout.spacing) for n, side in ((column, w), (row, h)))
        boxes[str(index)] = Box(x=x, y=y, w=w, h=h)
        if crop(sheet, (x, y, w, h))[..., 3].any():
            filled.setdefault(row, []).append(str(index))
    if not filled:
        raise UsageError(f"Every frame of {name} is wholly transparent.")
    times = dict.fromkeys(boxes, round(1000 / layout.fps) if layout.fps else FRAME_TIME)
    try:
        clips, facing = requested_clips(layout.clips, list(filled.values()), times)
    except UsageError as error:
        raise UsageError(f"{name}: {error}") from None
    return atlas_of(boxes, Traits(clips=clips, facing=facing, anchor=FEET))


def atlas_of(boxes: Mapping[str, Box], traits: Traits) -> Atlas:
    """For frames that stay where they are in a user's picture."""
    frames = {
        name: Frame(
            frame=box,
            spriteSourceSize=Box(x=0, y=0, w=box.w, h=box.h),
            sourceSize=Size(w=box.w, h=box.h),
        )
        for name, box in boxes.items()
    }
    return Atlas(frames=frames, **dict(traits))


def _along(length: int, axis: int, layout: Layout, name: str) -> tuple[int, int]:
    """How many cells there are along one side, and how long each is."""
    margin, spacing = layout.margin, layout.spacing
    if layout.frame:
        side = layout.frame[axis]
        room = (length - margin + spacing) // (side + spacing)
        cells = layout.grid[axis] if layout.grid else room
        if 0 < cells <= room:
            return cells, side
    elif layout.grid:
        cells = layout.grid[axis]
        for end in (
            margin,
            spacing,
            0,
            margin + spacing,
        ):  # programs differ on what follows the last
            side, rest = divmod(length - margin - end - (cells - 1) * spacing, cells)
            if side > 0 and not rest:
                return cells, side
    wanted = f"{layout.grid[axis]} even" if layout.grid else "any"
    raise UsageError(
        f"{name} is {length} pixels {('wide', 'high')[axis]}, which does not hold {wanted} "
        f"{('columns', 'rows')[axis]} with a margin of {margin} and spacing of {spacing}. "
        "Check the grid, frame size, margin and spacing."
    )
