"""Restyles a sprite. Every choice is made once for all of its frames, so that none flickers."""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np
from PIL import Image

from ...records.sprites import Box, Point, Size, Traits
from ..edits import enlarge
from ..files import Mask, Pixels
from ..palette import find_palette, parse_colour, parse_palette, recolour
from ..sheets import Sprite
from . import edges
from .edges import Colour
from .finish import Finish, Role
from .grid import cell_of, grid_origin, voted
from .light import is_flat, shaded

Frames = dict[str, Pixels]
_LARGEST_SUBJECT = 640
_FEWEST_CELLS = 8
"""Across a subject. An outline would swamp a smaller one."""
_LARGEST_SCALED = 2048


def restyle(
    sprite: Sprite,
    finish: Finish,
    role: Role = "subject",
    *,
    is_new: bool = False,
    is_smooth: bool = False,
) -> Sprite:
    """Frames keep their size, except that new pixel art is scaled to the style's cells.

    Art that `is_new`, so that no game counts on it yet, is also given room for its outline.
    `is_smooth` says that it is no pixel art, however square it looks.
    """
    frames, traits = sprite.frames, sprite.traits
    if traits.tileset or traits.slices or _is_surface(frames.values()):
        role = "surface"
    if cell := 0 if is_smooth else traits.pixel or cell_of(frames.values()):
        return _from_pixel_art(sprite, cell, finish, role, is_new)
    side = max(max(frame.shape[:2]) for frame in frames.values())
    side = max(traits.body.w, traits.body.h) if traits.body else side
    thinnest = min(min(frame.shape[:2]) for frame in frames.values())
    width = finish.cell or max(round(side / 32), 1)
    ink = parse_colour(finish.outline) if finish.outline and role != "surface" else None
    ink = ink if thinnest >= width * _FEWEST_CELLS else None
    old = edges.outline_of(frames.values(), ink) if ink else None
    is_plain = is_flat(max(frames.values(), key=lambda frame: int(frame[..., 3].sum())))
    is_done = old == ink and finish.palette and _keeps_to(frames, finish.palette)
    if finish.light and role == "subject" and is_plain and not is_done:
        frames = _each(frames, lambda frame: shaded(frame, bool(finish.cell)))
    is_bare = ink and not old and role == "subject"
    if is_bare and is_new and not traits.hitbox and not _all_have_room(frames, width):
        frames = _each(frames, lambda frame: edges.shrunk(frame, width))
    if ink and old:
        frames = _each(frames, lambda frame: edges.recoloured(frame, old, ink, width + 2))
    if finish.cell:
        frames = _as_cells(frames, finish, role, ink if is_bare or old else None, bool(old))
        return Sprite(frames, traits.model_copy(update={"pixel": finish.cell}))
    if finish.palette and not _keeps_to(frames, finish.palette):
        frames = _each(frames, lambda frame: _in_palette(frame, finish.palette, is_plain))
    if ink and is_bare:
        draw = edges.outlined_outside if _all_have_room(frames, width) else edges.outlined_inside
        frames = _each(frames, lambda frame: draw(frame, ink, width))
    return Sprite(frames, traits)


def _each(frames: Frames, change: Callable[[Pixels], Pixels]) -> Frames:
    return {name: change(frame) for name, frame in frames.items()}


def _together(frames: Frames) -> Pixels:
    """What shows of every frame, as one column. Large art is sampled."""
    shown = np.concatenate([frame[frame[..., 3] > 0] for frame in frames.values()])
    return shown[:: len(shown) // 100_000 + 1, None] if len(shown) else np.zeros((1, 1, 4), "u1")


def _all_have_room(frames: Frames, width: int) -> bool:
    return all(edges.has_room(frame, width) for frame in frames.values())


def _keeps_to(frames: Frames, palette: tuple[str, ...]) -> bool:
    shown = _together(frames)
    return bool((recolour(shown, parse_palette(palette)) == shown).all(2).mean() > 0.7)


def _is_soft(frames: Collection[Pixels]) -> bool:
    """As a glow, a shadow or smoke is."""
    shown = sum(int((frame[..., 3] > 8).sum()) for frame in frames)
    return sum(int((frame[..., 3] > 200).sum()) for frame in frames) <= shown * 0.5


def _is_surface(frames: Collection[Pixels]) -> bool:
    """A tile or a backdrop runs from one edge to the opposite one, and has the same there."""

    def repeats(solid: Mask) -> bool:
        both = int((solid[0] & solid[-1]).sum())
        inner = int(solid[len(solid) // 2].sum())
        return both > 0 and both >= max(inner * 0.75, solid.shape[1] * 0.1)

    solids = [frame[..., 3] >= 128 for frame in frames]
    spanning = sum(repeats(solid) or repeats(solid.T) for solid in solids)
    is_large = max(max(solid.shape) for solid in solids) > _LARGEST_SUBJECT
    return is_large or spanning * 2 > len(solids) or _is_soft(frames)


def _in_palette(frame: Pixels, palette: tuple[str, ...], is_plain: bool) -> Pixels:
    """Painted art takes only the hues, since a few flat colours would band its shading."""
    mapped = recolour(frame, parse_palette(palette))
    if not is_plain:
        lighter = (frame[..., :3].astype("i2") - mapped[..., :3]).sum(2, keepdims=True) // 3
        mapped[..., :3] = (mapped[..., :3] + lighter).clip(0, 255) * (frame[..., 3:] > 0)
    return mapped


def _as_cells(
    frames: Frames, finish: Finish, role: Role, ink: Colour | None, had_outline: bool
) -> Frames:
    """Spare pixels go above and to the right, as in the stock."""
    cell, is_soft = finish.cell, _is_soft(frames.values())
    own = find_palette(_together(frames), 48 if role == "surface" else 24)

    def cells(frame: Pixels) -> Pixels:
        spare = ((-len(frame) % cell, 0), (0, -frame.shape[1] % cell), (0, 0))
        if role != "surface":
            return voted(np.pad(frame, spare), cell, own)
        small = np.array(Image.fromarray(np.pad(frame, spare, "edge")).reduce(cell))
        alpha = small[..., 3]
        small[..., 3] = (alpha / 51).round() * 51 if is_soft else (alpha >= 128) * 255
        return recolour(small, own)

    small = _each(frames, cells)
    if finish.palette:
        small = _each(small, lambda frame: recolour(frame, parse_palette(finish.palette)))
    if ink:
        is_inside = had_outline or not _all_have_room(small, 1)
        draw = edges.outlined_inside if is_inside else edges.outlined_outside
        small = _each(small, lambda frame: draw(frame, ink, 1))
    return {
        name: enlarge(small[name], cell)[-len(frame) :, : frame.shape[1]]
        for name, frame in frames.items()
    }


def _from_pixel_art(sprite: Sprite, cell: int, finish: Finish, role: Role, is_new: bool) -> Sprite:
    """Each cell was placed on purpose, so none is shaded, merged or blurred."""
    before = {
        name: tuple(-start % cell for start in grid_origin(frame, cell))
        for name, frame in sprite.frames.items()
    }
    small = {}
    for name, frame in sprite.frames.items():
        above, left = before[name]
        small[name] = np.pad(frame, ((above, 0), (left, 0), (0, 0)), "edge")[::cell, ::cell]
    longest = max(max(frame.shape[:2]) for frame in small.values())
    may_resize = is_new and finish.cell and longest * finish.cell <= _LARGEST_SCALED
    ink = parse_colour(finish.outline) if finish.outline and role != "surface" else None
    old = edges.outline_of(small.values(), ink) if ink else None
    margin, is_bare = 0, not old and role == "subject" and longest >= _FEWEST_CELLS
    if ink and is_bare and may_resize and not _all_have_room(small, 1):
        margin, small = 1, _each(small, lambda frame: np.pad(frame, ((1, 1), (1, 1), (0, 0))))
    if ink and old:
        small = _each(small, lambda frame: edges.with_lines_recoloured(frame, old, ink))
    elif ink and is_bare and _all_have_room(small, 1):
        small = _each(small, lambda frame: edges.outlined_outside(frame, ink, 1))
    if finish.palette:
        small = _each(small, lambda frame: recolour(frame, parse_palette(finish.palette)))
    if may_resize:
        frames = _each(small, lambda frame: enlarge(frame, finish.cell))
        return Sprite(
            frames, _scaled(sprite, frames, finish.cell / cell, margin * finish.cell, finish.cell)
        )
    frames = {}
    for name, frame in sprite.frames.items():
        (above, left), (rows, columns) = before[name], frame.shape[:2]
        frames[name] = enlarge(small[name], cell)[above : above + rows, left : left + columns]
    return replace(sprite, frames=frames)


def _scaled(sprite: Sprite, frames: Frames, scale: float, margin: int, cell: int) -> Traits:
    """The anchor and the boxes stay on the same part of the art."""
    traits, (name, frame) = sprite.traits, next(iter(frames.items()))
    rows, columns = sprite.frames[name].shape[:2]

    def size(old: Size, more: int = 0) -> dict[str, int]:
        return {"w": max(round(old.w * scale), 1) + more, "h": max(round(old.h * scale), 1) + more}

    def box(old: Box | None, grows: bool) -> Box | None:
        shift, more = (0, 2 * margin) if grows else (margin, 0)
        return old and Box(
            x=round(old.x * scale) + shift, y=round(old.y * scale) + shift, **size(old, more)
        )

    anchor = Point(
        x=(traits.anchor.x * columns * scale + margin) / frame.shape[1],
        y=(traits.anchor.y * rows * scale + margin) / len(frame),
    )
    tileset = traits.tileset
    return traits.model_copy(
        update={
            "anchor": anchor if margin else traits.anchor,
            "hitbox": box(traits.hitbox, grows=False),
            "body": box(traits.body, grows=True),
            "tileset": tileset and tileset.model_copy(update={"size": Size(**size(tileset.size))}),
            "pixel": cell,
        }
    )
