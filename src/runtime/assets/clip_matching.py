"""Gives a sprite the clip names, frame names, facing and size of the one that it replaces."""

from dataclasses import dataclass, field

import numpy as np

from ..imaging import sprite_edits as edit
from ..imaging.edits import bounds
from ..imaging.files import Pixels
from ..imaging.sheets import Sprite
from ..records.sprites import Box, Clip, Direction, Point, Traits
from . import clip_names

STILL = "still"
"""The one clip of a picture that has none."""
_SIDEWAYS = {"left", "right"}


@dataclass
class Matched:
    sprite: Sprite
    renamed: dict[str, str] = field(default_factory=dict)
    """For an old clip's name, the new clip of the same meaning."""
    lacking: dict[str, str] = field(default_factory=dict)
    """For an old clip's name, what stands in."""
    undrawn: set[Direction] = field(default_factory=set)
    """Directions that the old sprite had."""


def from_still(pixels: Pixels, old: Sprite) -> Sprite:
    """A picture as a sprite, which faces and stands as `old` does."""
    (height, width), body, size = pixels.shape[:2], edit.body_of(old), edit.frame_size(old)
    x, y = old.traits.anchor.x * size[0] - body.x, old.traits.anchor.y * size[1] - body.y
    traits = Traits(
        clips={STILL: Clip(frames=(STILL,), times=(100,))},
        anchor=Point(x=x / body.w, y=y / body.h),
        body=Box(x=0, y=0, w=width, h=height) if old.traits.body else None,
        facing=old.traits.facing,
        view=old.traits.view,
    )
    return Sprite({STILL: pixels}, traits)


def rest_frame(sprite: Sprite) -> Pixels:
    clips = sprite.traits.clips
    return sprite.frames[clips[clip_names.stand_ins("idle", clips)[0]].frames[0]]


def visible_box(pixels: Pixels) -> Box:
    x, y, w, h = bounds(pixels[..., 3] > 0) or (0, 0, *pixels.shape[1::-1])
    return Box(x=x, y=y, w=w, h=h)


def faces_away(new: Sprite, old: Sprite) -> bool:
    return {new.traits.facing, old.traits.facing} == _SIDEWAYS


def with_names_of(new: Sprite, old: Sprite) -> Matched:
    """Every clip and frame that `old` has is there by its name. The new one's others stay too."""
    frames, clips, aliases = dict(new.frames), dict(new.traits.clips), dict[str, str]()
    matched = Matched(new)
    for name, wanted in old.traits.clips.items():
        same = clip_names.alike(name, new.traits.clips)
        choices = same or clip_names.stand_ins(name, new.traits.clips)
        way = clip_names.parse(name)[1] or old.traits.facing
        source, names = _facing(new, frames, choices, way) or (choices[0], None)
        found = new.traits.clips[source]
        directions = {} if clip_names.parse(name)[1] else dict(found.directions)
        for direction in wanted.directions:
            drawn = _facing(new, frames, choices, direction)
            directions[direction] = _resampled(drawn[1] if drawn else found.frames, found.frames)
            matched.undrawn |= set() if drawn else {direction}
        if not names and way and new.traits.facing:
            matched.undrawn.add(way)
        # A game may wait for a one-shot clip to end, so a still takes as long as the old one did.
        times = (sum(wanted.times),) if source == STILL else found.times
        clip = Clip(
            frames=names or found.frames, times=times, loop=wanted.loop, directions=directions
        )
        clips[name] = clip
        pairs = [(wanted.frames, clip.frames)]
        pairs += [(each, directions[direction]) for direction, each in wanted.directions.items()]
        for before, after in pairs:
            aliases = dict(zip(before, _resampled(after, before), strict=True)) | aliases
        if not same:
            matched.lacking[name] = source
        elif source != name:
            matched.renamed[name] = source
    clips = {name: clips[name] for name in (*old.traits.clips, *clips) if name != STILL}
    matched.sprite = _with_aliases(
        edit.with_traits(Sprite(frames, new.traits), clips=clips), old, aliases
    )
    every = list(new.traits.clips)  # a fall is often drawn once, for all directions
    matched.undrawn = {way for way in matched.undrawn if not _facing(new, {**frames}, every, way)}
    return matched


def _facing(
    new: Sprite, frames: dict[str, Pixels], choices: list[str], way: Direction | None
) -> tuple[str, tuple[str, ...]] | None:
    """The first of these clips that is drawn that way, or the other way round, and its frames."""
    drawn: dict[Direction | None, tuple[str, tuple[str, ...]]] = {}
    for name in reversed(choices):
        clip = new.traits.clips[name]
        drawn |= {each: (name, names) for each, names in clip.directions.items()}
        drawn[clip_names.parse(name)[1] or new.traits.facing] = name, clip.frames
    other: Direction = "left" if way == "right" else "right"
    if way in drawn or way not in _SIDEWAYS or other not in drawn:
        return drawn.get(way)
    name, names = drawn[other]
    frames |= {f"{each}-mirrored": np.fliplr(frames[each]) for each in names}
    return name, tuple(f"{each}-mirrored" for each in names)


def _resampled(names: tuple[str, ...], like: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(names[index * len(names) // len(like)] for index in range(len(like)))


def _with_aliases(new: Sprite, old: Sprite, aliases: dict[str, str]) -> Sprite:
    """Each old frame's name shows its counterpart. A new frame that had the name gets another."""
    moved = {name: f"{name}+" for name in new.frames if aliases.get(name, name) != name}
    for name in moved:
        while moved[name] in new.frames or moved[name] in old.frames:
            moved[name] += "+"

    def names(frames: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(moved.get(each, each) for each in frames)

    def clip(each: Clip) -> Clip:
        directions = {way: names(frames) for way, frames in each.directions.items()}
        return each.model_copy(update={"frames": names(each.frames), "directions": directions})

    rest = rest_frame(new)
    frames = {name: new.frames.get(aliases.get(name, name), rest) for name in old.frames}
    frames |= {moved.get(name, name): each for name, each in new.frames.items()}
    clips = {name: clip(each) for name, each in new.traits.clips.items()}
    return edit.with_traits(Sprite(frames, new.traits), clips=clips)


def placed_like(new: Sprite, old: Sprite, exact: bool) -> Sprite:
    """Stands `new` in its frames as `old` stood in its own, and cuts nothing off.

    `exact` gives the frames the old size. Otherwise no pixel is scaled: the kit goes by the body.
    """
    if new.traits.body and not exact:
        return new
    both = new.traits.body and old.traits.body
    was, now = (edit.body_of(s) if both else visible_box(rest_frame(s)) for s in (old, new))
    scale, (width, height) = min(was.w / now.w, was.h / now.h), edit.frame_size(old)
    boxes = [visible_box(each) for each in new.frames.values() if each[..., 3].any()] or [now]
    x, y = was.x + was.w / 2, float(was.y + was.h)
    feet = now.x + now.w / 2, now.y + now.h
    reach = (
        max(feet[0] - box.x for box in boxes),
        max(feet[1] - box.y for box in boxes),
        max(box.x + box.w - feet[0] for box in boxes),
        max(box.y + box.h - feet[1] for box in boxes),
    )
    if exact:
        scale = min(scale, width / (reach[0] + reach[2]), height / (reach[1] + reach[3]))
        scale = int(scale) if scale > 1 and new.traits.pixel else scale
        new = new if scale == 1 else edit.scaled(new, scale, scale)
        x = min(max(x, reach[0] * scale), width - reach[2] * scale)
        y = min(max(y, reach[1] * scale), height - reach[3] * scale)
        corner = round(x - feet[0] * scale), round(y - feet[1] * scale)
        placed, body = edit.reframed(new, *corner, width, height), old.traits.body
        hitbox = placed.traits.hitbox or old.traits.hitbox
        return edit.with_traits(placed, body=body, anchor=old.traits.anchor, hitbox=hitbox)
    shown = edit.body_of(old)
    left, top = round(feet[0] + (shown.x - x) / scale), round(feet[1] + (shown.y - y) / scale)
    body = Box(x=left, y=top, w=max(round(shown.w / scale), 1), h=max(round(shown.h / scale), 1))
    (across, down), anchor = edit.frame_size(new), old.traits.anchor
    stand = feet[0] + (anchor.x * width - x) / scale, feet[1] + (anchor.y * height - y) / scale
    return edit.with_traits(new, body=body, anchor=Point(x=stand[0] / across, y=stand[1] / down))
