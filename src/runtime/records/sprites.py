"""The one shape of all art: the JSON beside a sheet, with its frames, clips and tile roles.

It is TexturePacker's hash format, which Phaser and PixiJS load, with more keys.
"""

from typing import Literal, Self

from pydantic import Field, model_validator

from .base import Record

CLIPS = ".clips"
"""A still picture `hero.png` may have its clips in `hero.clips.png` and `hero.clips.json`."""
COMPANIONS = (".json", f"{CLIPS}.png", f"{CLIPS}.json")
"""What takes the place of a picture's suffix in the names of the files that go with it."""
ONLY_CLIP = "default"
"""The name of the clip in an animation that names none."""

Direction = Literal["right", "left", "down", "up"]
View = Literal["side", "top", "front"]
EdgeRule = Literal["none", "sides", "corners", "blob"]
"""Which neighbours choose a tile: none, the four at its sides, or all eight. For `corners` and
`blob` a corner counts only with both sides beside it, and `corners` then leaves the sides out."""

NEIGHBOURS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
"""Clockwise from above. In a mask, the bit `1 << n` says that neighbour n has the same role."""


class Size(Record):
    w: int = Field(gt=0)
    h: int = Field(gt=0)


class Box(Size):
    x: int
    y: int


class Point(Record):
    x: float
    y: float


class Frame(Record):
    frame: Box
    """In the sheet. Playloom stores no frame rotated."""
    trimmed: bool = False
    spriteSourceSize: Box
    """Where those pixels lie in the whole frame."""
    sourceSize: Size


class Clip(Record):
    frames: tuple[str, ...] = Field(min_length=1)
    """Their names, as the sprite faces."""
    times: tuple[int, ...]
    """Milliseconds, for each frame."""
    loop: bool = True
    directions: dict[Direction, tuple[str, ...]] = {}
    """As many frames again, for each other direction that is drawn. Left and right mirror."""

    @model_validator(mode="after")
    def _has_one_length(self) -> Self:
        if any(len(each) != len(self.frames) for each in (self.times, *self.directions.values())):
            raise ValueError("a clip's frames, times and directions differ in length")
        return self


class TileRole(Record):
    rule: EdgeRule = "none"
    solid: bool = False
    tiles: dict[int, tuple[str, ...]]
    """For each mask of neighbours, its variants: names of clips, or else of frames."""
    behind: tuple[str, ...] = ()
    """Roles that it joins and runs on under, as water does at a bank, so that no gap shows."""


class Tileset(Record):
    size: Size
    roles: dict[str, TileRole] = {}
    """From the lowest to the highest, where they are drawn over one another."""


class NineSlice(Record):
    """How a frame fills a box of any size: its corners stay, and the rest repeats."""

    border: int
    """The side of a corner, in the frame's pixels."""
    scale: float = 1
    """A game's units for each of those pixels."""
    text: str = ""
    """A colour that can be read on it."""


class Traits(Record):
    """All but where the pixels are."""

    clips: dict[str, Clip] = {}
    anchor: Point = Point(x=0.5, y=0.5)
    """Where it stands, in fractions of a whole frame."""
    hitbox: Box | None = None
    """In a whole frame's pixels."""
    body: Box | None = None
    """The part of a frame that a still picture shows, where frames have room around it."""
    facing: Direction | None = None
    view: View | None = None
    pixel: int = 0
    """The side of a pixel-art cell, or 0 for smooth art."""
    tileset: Tileset | None = None
    slices: dict[str, NineSlice] | None = None
    """By frame."""


class Atlas(Traits):
    frames: dict[str, Frame]

    @model_validator(mode="after")
    def _has_its_frames(self) -> Self:
        for name, clip in self.clips.items():
            used = {*clip.frames, *(frame for way in clip.directions.values() for frame in way)}
            if lacking := used - self.frames.keys():
                raise ValueError(f"the clip {name} uses a frame {min(lacking)} that it lacks")
        return self
