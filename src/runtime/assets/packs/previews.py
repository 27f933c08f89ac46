"""Shows items before or after they are added: on a contact sheet, or one at a time in motion."""

import io
from collections.abc import Mapping, Sequence

import numpy as np
from PIL import Image

from ...imaging.edits import crop
from ...imaging.files import Pixels
from ...imaging.sheets import Sprite
from ..stock.contact_sheets import contact_sheet
from ..stock.png import png
from .cutting import sprite_of
from .items import Item

_GROUND = "#8792a6"
_SAMPLE = (".###.", "#####", "##...", "##.#.")
_JOINS = {(0, -1): 1, (1, 0): 4, (0, 1): 16, (-1, 0): 64}
_MIN_CLIP_MS = 900


def still_of(sprite: Sprite) -> Pixels:
    """A figure's body at rest, an effect at its height, or a tileset's plainest tile."""
    traits, frames = sprite.traits, sprite.frames
    if traits.tileset and traits.tileset.roles:
        tiles = next(iter(traits.tileset.roles.values())).tiles
        return frames[tiles[max(tiles)][0]]
    if not traits.clips:
        return next(iter(frames.values()))
    clip = next(iter(traits.clips.values()))
    shown = clip.frames[:1] if clip.loop else clip.frames
    frame = max((frames[name] for name in shown), key=lambda each: np.count_nonzero(each[..., 3]))
    return crop(frame, (b.x, b.y, b.w, b.h)) if (b := traits.body) else frame


def picture_of(sprite: Sprite) -> Image.Image:
    """A tileset shows a patch of each role, or else all of its tiles."""
    if not (tileset := sprite.traits.tileset):
        return Image.fromarray(still_of(sprite))
    if not tileset.roles:
        places = [
            (int(name.split(",")[0]), int(name.split(",")[1]), name) for name in sprite.frames
        ]
    else:
        places, across = [], 2
        drawn = [(x, y) for y, row in enumerate(_SAMPLE) for x, c in enumerate(row) if c == "#"]
        for n, role in enumerate(tileset.roles.values()):
            for x, y in drawn:
                mask = sum(bit for (dx, dy), bit in _JOINS.items() if (x + dx, y + dy) in drawn)
                name = role.tiles.get(mask, role.tiles[0])[0]
                places.append((x + n % across * 5, y + n // across * 4, name))
    side = tileset.size.w
    columns, rows = max(x for x, _, _ in places) + 1, max(y for _, y, _ in places) + 1
    whole = np.zeros((rows * side, columns * side, 4), np.uint8)
    for x, y, name in places:
        whole[y * side : (y + 1) * side, x * side : (x + 1) * side] = sprite.frames[name]
    return Image.fromarray(whole)


def contact_sheet_of(shown: Sequence[tuple[str, Sprite]]) -> bytes:
    pictures = [(label, picture_of(sprite)) for label, sprite in shown]
    return png(contact_sheet(pictures, _GROUND, sizes=False)) if pictures else b""


def preview_sheet(items: Sequence[Item], files: Mapping[str, dict[str, bytes]]) -> bytes:
    return contact_sheet_of([(item.name, sprite_of(item, files[item.id])) for item in items])


def preview(item: Item, files: dict[str, bytes]) -> bytes:
    """A GIF of every clip in turn, or a PNG if it has none."""
    sprite = sprite_of(item, files)
    if not sprite.traits.clips:
        return png(picture_of(sprite))
    frames: list[str] = []
    times: list[int] = []
    for clip in sprite.traits.clips.values():
        ways = [clip.frames, *(clip.directions.values() if len(clip.frames) > 1 else ())]
        repeats = max(_MIN_CLIP_MS // sum(clip.times), 1) if clip.loop else 1
        frames += [name for way in ways for name in way * repeats]
        times += clip.times * repeats * len(ways)
        times[-1] += 0 if clip.loop else 300
    pictures = {name: Image.fromarray(sprite.frames[name]) for name in frames}
    first, *rest = (pictures[name] for name in frames)
    buffer = io.BytesIO()
    first.save(buffer, "GIF", save_all=True, append_images=rest, duration=times, loop=0, disposal=2)
    return buffer.getvalue()
