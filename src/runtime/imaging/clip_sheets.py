"""Lays out sprites' clips as one labelled picture, for a person or a model to review."""

from collections.abc import Iterator, Mapping
from functools import reduce

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .edits import bounds, crop, enlarge, fit
from .files import Pixels, png
from .sheets import Sprite

WIDTH, MAX_HEIGHT = 1280, 1400
MAX_FRAMES = 12
"""Of a longer clip, so many are shown, evenly spaced."""
_LABEL, _GAP = 16, 10


def clip_sheet(sprites: Mapping[str, Sprite], side: int = 96, background: str = "#8792a6") -> bytes:
    """A PNG with a strip for each clip and direction, and for each frame of a sprite with no clips.

    No frame is drawn larger than `side`. A last line counts the strips that did not fit.
    """
    strips = [
        (f"{name} {label}" if len(sprites) > 1 else label, frames)
        for name, sprite in sprites.items()
        for label, frames in _strips(sprite, side)
    ]
    sheet = Image.new("RGB", (WIDTH, MAX_HEIGHT + _LABEL), background)
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(12)
    x, y, right, bottom = _GAP, 0, 0, 0
    for index, (label, frames) in enumerate(strips):
        width = max(sum(each.shape[1] + 2 for each in frames), int(font.getlength(label)))
        if x > _GAP and x + width > WIDTH:
            x, y = _GAP, bottom
        if (end := y + _LABEL + len(frames[0]) + _GAP) > MAX_HEIGHT:
            draw.text((_GAP, bottom), f"and {len(strips) - index} more", "black", font)
            bottom += _LABEL
            break
        draw.text((x, y + 2), label, "black", font)
        for place, frame in enumerate(map(Image.fromarray, frames)):
            corner = x + place * (frame.width + 2), y + _LABEL
            box = (*corner, corner[0] + frame.width - 1, corner[1] + frame.height - 1)
            draw.rectangle(box, "#9ba5b7")
            sheet.paste(frame, corner, frame)
        x, right, bottom = x + width + _GAP, max(right, x + width + _GAP), max(bottom, end)
    return png(np.asarray(sheet.crop((0, 0, min(max(right, 100), WIDTH), max(bottom, 1)))))


def _strips(sprite: Sprite, side: int) -> Iterator[tuple[str, list[Pixels]]]:
    frames, traits = cropped_alike(sprite.frames), sprite.traits

    def shown(names: tuple[str, ...]) -> list[Pixels]:
        count = min(len(names), MAX_FRAMES)
        picked = (frames[names[index * len(names) // count]] for index in range(count))
        return [fit(enlarge(p, max(side // max(p.shape[:2]), 1)), side) for p in picked]

    for name, clip in traits.clips.items():
        length = f"{len(clip.frames)} frames, {sum(clip.times) / 1000:g} s"
        about = f": {length}{'' if clip.loop else ', once'}" if len(clip.frames) > 1 else ""
        yield name + about, shown(clip.frames)
        for direction, names in clip.directions.items():
            yield f"{name} {direction}", shown(names)
    if not traits.clips or traits.tileset:
        used = {frame for clip in traits.clips.values() for frame in clip.frames}
        yield from ((name, shown((name,))) for name in frames if name not in used)


def cropped_alike(frames: dict[str, Pixels]) -> dict[str, Pixels]:
    """Less the margin that all leave empty, if they have one size."""
    if len({each.shape for each in frames.values()}) != 1:
        return frames
    box = bounds(reduce(np.maximum, (each[..., 3] for each in frames.values())) > 0)
    return {name: crop(each, box) for name, each in frames.items()} if box else frames
