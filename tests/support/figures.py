"""Small animated figures whose every frame can be told from the others by its colour."""

import numpy as np
from playloom.runtime.assets.saving import NewAsset
from playloom.runtime.imaging.files import png
from playloom.runtime.imaging.sheets import Sprite, pack
from playloom.runtime.records.assets import Origin
from playloom.runtime.records.sprites import Box, Clip, Point, Traits

STOCK = Origin(source="stock", prompt="knight", licence="CC-BY-4.0", credit="The set's makers")
CLIPS = {"idle": 2, "move": 4, "attack": 3, "die": 2}


def figure(clips=CLIPS, blue=0, size=16, facing="right", directions=("down",)):
    """Red counts the frames, and green the clips. A white nose shows the way that it faces."""
    margin, frames, made = size // 4, {}, {}

    def strip(name, count, green):
        for index in range(count):
            body = np.zeros((size, size, 4), np.uint8)
            body[size // 4 :, size // 4 : -size // 4] = (index * 40, green, blue, 255)
            body[size // 4 : size // 2, -size // 4 :] = 255
            body = body[:, ::-1] if facing == "left" else body
            frames[f"{name}-{index}"] = np.pad(body, ((2 * margin, 0), (margin, margin), (0, 0)))
        return tuple(f"{name}-{index}" for index in range(count))

    for number, (name, count) in enumerate(clips.items()):
        made[name] = Clip(
            frames=strip(name, count, number * 40),
            times=(100,) * count,
            loop=name not in ("attack", "die", "death", "hurt"),
            directions={d: strip(f"{name}-{d}", count, number * 40 + 20) for d in directions},
        )
    traits = Traits(
        clips=made,
        anchor=Point(x=0.5, y=1),
        body=Box(x=margin, y=2 * margin, w=size, h=size),
        hitbox=Box(x=2 * margin, y=3 * margin, w=3 * margin, h=3 * margin),
        facing=facing,
    )
    return Sprite(frames, traits)


def still_of(sprite):
    body = sprite.traits.body
    return next(iter(sprite.frames.values()))[body.y :, body.x : body.x + body.w].copy()


def with_clips(name, sprite=None, origin=STOCK):
    sprite = sprite or figure()
    sheet, atlas = pack(sprite)
    companions = {".clips.png": png(sheet), ".clips.json": atlas}
    return NewAsset(f"assets/{name}.png", png(still_of(sprite)), origin, companions)


def as_sheet(name, sprite=None, origin=STOCK):
    sheet, atlas = pack(sprite or figure())
    return NewAsset(f"assets/{name}.png", png(sheet), origin, {".json": atlas})
