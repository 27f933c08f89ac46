"""Edits every frame of a sprite alike, and moves its anchor and boxes to match."""

from collections.abc import Callable

import numpy as np

from ..records.sprites import Box, Clip, Direction, Point, Size, Traits
from . import edits
from .files import Pixels, check_size
from .sheets import Sprite

_OPPOSITE: dict[Direction, Direction] = {
    "left": "right",
    "right": "left",
    "up": "down",
    "down": "up",
}


def frame_size(sprite: Sprite) -> tuple[int, int]:
    """The width and height of the first frame, which the boxes and the anchor are measured in."""
    height, width = next(iter(sprite.frames.values())).shape[:2]
    return width, height


def body_of(sprite: Sprite) -> Box:
    width, height = frame_size(sprite)
    return sprite.traits.body or Box(x=0, y=0, w=width, h=height)


def with_traits(sprite: Sprite, **traits: object) -> Sprite:
    return Sprite(sprite.frames, sprite.traits.model_copy(update=traits))


def flipped(sprite: Sprite, vertical: bool = False) -> Sprite:
    (width, height), traits = frame_size(sprite), sprite.traits
    turned = ("up", "down") if vertical else ("left", "right")

    def way(direction: Direction) -> Direction:
        return _OPPOSITE[direction] if direction in turned else direction

    def box(old: Box) -> Box:
        place = {"y": height - old.y - old.h} if vertical else {"x": width - old.x - old.w}
        return old.model_copy(update=place)

    def clip(old: Clip) -> Clip:
        return old.model_copy(update={"directions": {way(d): f for d, f in old.directions.items()}})

    x, y = traits.anchor.x, traits.anchor.y
    frames = {name: np.flip(each, 0 if vertical else 1) for name, each in sprite.frames.items()}
    return with_traits(
        Sprite(frames, _with_boxes(traits, box)),
        clips={name: clip(each) for name, each in traits.clips.items()},
        anchor=Point(x=x, y=1 - y) if vertical else Point(x=1 - x, y=y),
        facing=traits.facing and way(traits.facing),
    )


def scaled(sprite: Sprite, across: float, down: float) -> Sprite:
    def size(width: int, height: int) -> tuple[int, int]:
        return max(round(width * across), 1), max(round(height * down), 1)

    def box(old: Box) -> Box:
        w, h = size(old.w, old.h)
        return Box(x=round(old.x * across), y=round(old.y * down), w=w, h=h)

    traits, sizes = sprite.traits, [size(*each.shape[1::-1]) for each in sprite.frames.values()]
    check_size(sum(w * h for w, h in sizes) // sizes[0][1], sizes[0][1], "The animation")
    smooth = not (traits.pixel or all(map(edits.is_pixel_art, sprite.frames.values())))
    resized = (
        edits.resize(p, *s, smooth) for p, s in zip(sprite.frames.values(), sizes, strict=True)
    )
    result = Sprite(dict(zip(sprite.frames, resized, strict=True)), _with_boxes(traits, box))
    if tileset := traits.tileset:
        w, h = size(tileset.size.w, tileset.size.h)
        result = with_traits(result, tileset=tileset.model_copy(update={"size": Size(w=w, h=h)}))
    return with_traits(result, pixel=traits.pixel and max(round(traits.pixel * across), 1))


def reframed(sprite: Sprite, left: int, top: int, width: int, height: int) -> Sprite:
    """Puts each frame's corner at `left`, `top` of a new frame. What then lies outside is cut."""

    def placed(pixels: Pixels) -> Pixels:
        whole = np.zeros((height, width, 4), np.uint8)
        part = pixels[max(-top, 0) : max(height - top, 0), max(-left, 0) : max(width - left, 0)]
        whole[max(top, 0) :, max(left, 0) :][: len(part), : part.shape[1]] = part
        return whole

    def box(old: Box) -> Box:
        return old.model_copy(update={"x": old.x + left, "y": old.y + top})

    (across, down), old = frame_size(sprite), sprite.traits.anchor
    anchor = Point(x=(old.x * across + left) / width, y=(old.y * down + top) / height)
    frames = {name: placed(each) for name, each in sprite.frames.items()}
    return with_traits(Sprite(frames, _with_boxes(sprite.traits, box)), anchor=anchor)


def outlined(sprite: Sprite, colour: tuple[int, int, int], line: int) -> Sprite:
    """Frames and the body grow by `line` on every side, as an outlined still does."""
    width, height = frame_size(sprite)
    traits = reframed(sprite, line, line, width + 2 * line, height + 2 * line).traits
    frames = {name: edits.outline(each, colour, line) for name, each in sprite.frames.items()}
    old = sprite.traits.body
    body = old and Box(x=old.x, y=old.y, w=old.w + 2 * line, h=old.h + 2 * line)
    return with_traits(Sprite(frames, traits), body=body)


def _with_boxes(traits: Traits, move: Callable[[Box], Box]) -> Traits:
    boxes = {"hitbox": traits.hitbox, "body": traits.body}
    return traits.model_copy(update={name: box and move(box) for name, box in boxes.items()})
