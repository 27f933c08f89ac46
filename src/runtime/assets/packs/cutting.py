"""Cuts an item's frames out of its files, as a sprite in the one shape."""

import numpy as np
from PIL import Image

from ...imaging.edits import bounds, check_box, crop, enlarge, trim
from ...imaging.files import BadFile, Pixels, decode_frames
from ...imaging.sheets import Sprite
from ...records.sprites import Box, Clip, Point, Size, TileRole, Tileset, Traits
from .items import Item, Layer

_UP, _RIGHT, _DOWN, _LEFT = 1, 4, 16, 64
_STANDING = ("figure", "prop")


def sprite_of(item: Item, files: dict[str, bytes]) -> Sprite:
    """Enlarged by the pack's scale, since a browser blurs a small picture that it stretches."""
    cells = _cells(item, files)
    try:
        frames, traits = _tiles(item, cells) if item.kind == "tileset" else _clips(item, cells)
        known = {"facing": item.group.facing or None, "view": item.view or None}
        whole = Traits.model_validate({**dict(traits), **known, "pixel": item.scale})
    except (ValueError, IndexError) as error:
        raise BadFile(f"The catalogue's entry for {item.id} is wrong: {error}") from None
    return Sprite({name: enlarge(each, item.scale) for name, each in frames.items()}, whole)


def parallax_layers(item: Item, files: dict[str, bytes]) -> list[Pixels]:
    """From back to front, each of the backdrop's whole size."""
    if not item.group.parallax:
        return []
    layers = [(_pixels(layer, files), layer.at) for layer in item.stacks[0]]
    return [enlarge(_stacked([each], layers[0][0].shape), item.scale) for each in layers]


def _pixels(layer: Layer, files: dict[str, bytes]) -> Pixels:
    """A GIF counts as a strip of its frames."""
    whole = np.hstack(decode_frames(files[layer.path], layer.path)[0])
    if not layer.box:
        return whole
    left, top, width, height = layer.box
    check_box((left, top, width, height), whole.shape[1], len(whole))
    return crop(whole, (left, top, width, height))


def _cells(item: Item, files: dict[str, bytes]) -> list[Pixels]:
    """The grid divides a stack's first layer, and the others are laid over each cell."""
    (columns, rows), cells = item.grid, []
    for first, *rest in item.stacks:
        sheet, over = _pixels(first, files), [(_pixels(each, files), each.at) for each in rest]
        if len(sheet) % rows or sheet.shape[1] % columns:
            raise BadFile(f"{item.id} does not divide into {columns}x{rows} frames.")
        for cell in (cell for row in np.vsplit(sheet, rows) for cell in np.hsplit(row, columns)):
            shape = cell.shape if item.group.parallax else None
            cells.append(_stacked([(cell, first.at), *over], shape) if over else cell)
    height, width = (max(cell.shape[axis] for cell in cells) for axis in (0, 1))
    return [_standing_in(cell, width, height) for cell in cells]


def _standing_in(cell: Pixels, width: int, height: int) -> Pixels:
    spare = width - cell.shape[1]
    return np.pad(cell, ((height - len(cell), 0), (spare // 2, spare - spare // 2), (0, 0)))


def _stacked(layers: list[tuple[Pixels, tuple[int, ...]]], shape: tuple[int, ...] | None) -> Pixels:
    width = shape[1] if shape else max(at[0] + each.shape[1] for each, at in layers)
    height = shape[0] if shape else max(at[1] + len(each) for each, at in layers)
    whole = Image.new("RGBA", (width, height))
    for each, (x, y) in layers:
        whole.alpha_composite(Image.fromarray(each), (x, y))
    return np.asarray(whole)


def _clips(item: Item, cells: list[Pixels]) -> tuple[dict[str, Pixels], Traits]:
    if not item.group.clips:
        is_loose = item.kind in ("figure", "prop", "item")
        return {"0": trim(cells[0]) if is_loose else cells[0]}, Traits()
    clips, used = {}, set[int]()
    for name, clip in item.clips.items():
        turns = item.group.directions if clip.turns else {}
        ways = {way: [frame + step for frame in clip.frames] for way, step in turns.items()}
        used.update(clip.frames, *ways.values())
        named = {way: [*map(str, frames)] for way, frames in ways.items()}
        fields = {"frames": [*map(str, clip.frames)], "times": clip.times, "directions": named}
        clips[name] = Clip.model_validate({**fields, "loop": clip.loop})
    frames = {str(number): cells[number] for number in sorted(used)}
    if item.kind not in _STANDING:
        return frames, Traits(clips=clips)
    # A frame has room for a swing or a fall. The body is what the first clip covers.
    height, width = cells[0].shape[:2]
    covered = np.any([frames[name][..., 3] > 0 for name in next(iter(clips.values())).frames], 0)
    x, y, w, h = bounds(np.asarray(covered)) or (0, 0, width, height)
    if item.group.directions:  # which differ in width, and turn about the frame's middle
        x, y, w, h = 0, 0, width, height
    anchor = Point(x=round((x + w / 2) / width, 3), y=round((y + h) / height, 3))
    x, y, w, h = (side * item.scale for side in (x, y, w, h))
    hitbox = Box(x=x + w // 8, y=y + h // 8, w=w - w // 8 * 2, h=h - h // 8)
    return frames, Traits(clips=clips, anchor=anchor, body=Box(x=x, y=y, w=w, h=h), hitbox=hitbox)


def _tiles(item: Item, cells: list[Pixels]) -> tuple[dict[str, Pixels], Traits]:
    """With no roles, a tile is named for its column and row."""
    side, columns = item.group.tile, item.grid[0]
    frames: dict[str, Pixels] = {}
    roles = {}
    for name, text in item.group.roles.items():
        left, top, across, down = [
            *(int(w) * side for w in text.split() if w.isdigit()),
            side,
            side,
        ][:4]
        patch = crop(cells[0], (left, top, across, down))
        joins = across > side
        sides = [mask for mask in range(256) if not mask & 0b10101010] if joins else [0]
        names = {mask: f"{name}-{mask}" if joins else name for mask in sides}
        frames |= {names[mask]: _joined(patch, side, mask, "mirror" in text) for mask in sides}
        tiles = {mask: (each,) for mask, each in names.items()}
        roles[name] = TileRole(
            rule="sides" if joins else "none", solid="solid" in text, tiles=tiles
        )
    if not roles:
        drawn = ((n, cell) for n, cell in enumerate(cells) if cell[..., 3].any())
        frames = {f"{n % columns},{n // columns}": cell for n, cell in drawn}
    size = Size(w=side * item.scale, h=side * item.scale)
    return frames, Traits(tileset=Tileset(size=size, roles=roles))


def _joined(patch: Pixels, side: int, mask: int, mirror: bool) -> Pixels:
    """Each quarter comes from the patch's rim or its middle, so nine tiles give all sixteen."""
    half, (height, width) = side // 2, patch.shape[:2]
    if mirror:  # only its left edge is drawn
        patch = np.hstack([patch[:, :-half], patch[:, half - 1 :: -1]])

    def lines(length: int, before: int, after: int) -> list[int]:
        middle = (length - side) // 2
        first = middle if mask & before else 0
        second = middle + half if mask & after else length - half
        return [*range(first, first + half), *range(second, second + half)]

    return patch[lines(height, _UP, _DOWN)][:, lines(width, _LEFT, _RIGHT)]
