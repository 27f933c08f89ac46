"""The props and their states: one by its name, or all that a setting has in one sheet."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import numpy as np

from ....imaging.edits import bounds
from ....imaging.files import Pixels
from ....imaging.sheets import Sprite
from ....records.sprites import Box, Clip, Point, Traits
from ..canvas import CELL
from ..tilesets.swatch import UNITS, Grid
from ..tilesets.terrains import Material, Terrain
from . import built, natural
from .pen import Pen, frames_of

FRAME_TILES = 3
"""The side of a frame in a setting's sheet, which is room for a tree."""
States = Mapping[str, tuple[float, ...]]

_LOOP = (0, 0.25, 0.5, 0.75)
_LOOPING = ("burning", "flowing")
_OPENS: States = {"closed": (0,), "opening": (0, 0.3, 0.65, 1), "open": (1,)}
_BREAKS: States = {"whole": (0,), "breaking": (0.5, 1), "broken": (1,)}
_CRUMBLES: States = {"whole": (0,), "broken": (1,)}
_FALLS: States = {"standing": (0,), "chopped": (1,)}
_COOKS: States = {"raw": (0,), "cooked": (0.5,), "burnt": (1,)}
_BURNS: States = {"burning": _LOOP, "out": (1,)}
_STANDS: States = {"idle": (0,)}


@dataclass(frozen=True)
class Prop:
    draw: Callable[[Pen, str, str, float], None]
    units: int
    """The side of the square that it fits in."""
    states: States
    colours: str = ""
    """Where the setting gives none. With none here either, they are its wood and metal."""


PROPS = {
    "chest": Prop(built.chest, 20, _OPENS),
    "door": Prop(built.door, 32, _OPENS),
    "crate": Prop(built.crate, 20, _BREAKS),
    "barrel": Prop(built.barrel, 20, _BREAKS),
    "pot": Prop(built.pot, 20, _BREAKS),
    "lever": Prop(built.lever, 20, {"off": (0,), "on": (1,)}),
    "sign": Prop(built.sign, 20, _STANDS),
    "torch": Prop(built.torch, 24, _BURNS),
    "campfire": Prop(built.campfire, 22, _BURNS),
    "fountain": Prop(built.fountain, 32, {"flowing": _LOOP}),
    "meat": Prop(built.meat, 20, _COOKS),
    "fish": Prop(built.fish, 20, _COOKS),
    "oak": Prop(natural.oak, 40, _FALLS, "#55ad45 #55ad45"),
    "pine": Prop(natural.pine, 40, _FALLS, "#2f8553 #2f8553"),
    "palm": Prop(natural.palm, 40, _FALLS, "#45b556 #7a4a26"),
    "snag": Prop(natural.snag, 40, _FALLS, "#75594f #ffb63d"),
    "cactus": Prop(natural.cactus, 38, _FALLS, "#55a558 #ff7fa0"),
    "lollipop": Prop(natural.lollipop, 40, _FALLS, "#ff6fa8 #fffafd"),
    "toadstool": Prop(natural.toadstool, 38, _FALLS, "#e0483c #f1e3c4"),
    "potted": Prop(natural.potted, 40, _FALLS, "#55ad58 #d9704a"),
    "coral": Prop(natural.coral, 38, _FALLS, "#ff7f6b #ffd9b0"),
    "lamp": Prop(built.lamp, 40, _FALLS, "#4a5070 #ffe08a"),
    "mast": Prop(built.mast, 40, _FALLS, "#a9b0d6 #ff5d7a"),
    "pillar": Prop(built.pillar, 40, _FALLS, "#b5b0c2 #6fa65a"),
    "boulder": Prop(natural.boulder, 22, _CRUMBLES, "#a3a6b0 #a3a6b0"),
    "gravestone": Prop(natural.gravestone, 20, _CRUMBLES, "#9c98b8 #5b8468"),
    "gumdrop": Prop(natural.gumdrop, 20, _CRUMBLES, "#4fd6c0 #fffafd"),
    "crystals": Prop(natural.crystals, 20, _CRUMBLES, "#9f7af0 #6a7090"),
    "cone": Prop(built.cone, 20, _CRUMBLES, "#ff7f3a #fff9ee"),
    "bush": Prop(natural.bush, 22, _STANDS, "#4fa548 #ff6f7d"),
    "fern": Prop(natural.fern, 22, _STANDS, "#3f9d4c #8fd05a"),
    "reeds": Prop(natural.reeds, 20, _STANDS, "#6f9f45 #85552f"),
    "kelp": Prop(natural.kelp, 20, _STANDS, "#35a878 #8fdc8a"),
    "blooms": Prop(natural.blooms, 16, _STANDS, "#4f9f45 #ffd23f"),
    "mushrooms": Prop(natural.mushrooms, 18, _STANDS, "#f1e3c4 #e0483c"),
}
_EVERYWHERE = [name for name, prop in PROPS.items() if not prop.colours]
_FITTED = ("tree", "rock", "plant", "flower")
"""Each setting has its own drawing of these."""
_SMALL = 22
"""The most units that a plant takes, though a tree has the same drawing."""


def _colours(kind: str, land: Terrain) -> tuple[str, ...]:
    if kind == "fountain":
        return land.liquid.colours[:2]
    own = (
        each.colours
        for each in (land.tree, land.rock, land.plant, land.flower)
        if each.kind == kind
    )
    return next(own, tuple(PROPS[kind].colours.split()) or land.timber.colours)


def _drawn(
    material: Material,
    states: States,
    units: int,
    size: int,
    cell: int,
    ink: str,
    prefix: str = "",
    tint: str = "",
) -> tuple[dict[str, Pixels], dict[str, Clip]]:
    prop, moments = PROPS[material.kind], list(dict.fromkeys(sum(states.values(), ())))
    pens = [Pen(bool(cell), f"p{index}") for index in range(len(moments))]
    for pen, moment in zip(pens, moments, strict=True):
        with pen.at(0, 0, scale=units / prop.units if units < prop.units * 0.8 else 1):
            prop.draw(pen, material.colour, material.second, moment)
    names = {moment: f"{prefix}{index}" for index, moment in enumerate(moments)}
    clips = {
        prefix + state: Clip(
            frames=tuple(names[each] for each in shown),
            times=(120,) * len(shown),
            loop=state in _LOOPING or len(shown) == 1,
        )
        for state, shown in states.items()
    }
    return dict(
        zip(names.values(), frames_of(pens, units, size, cell, ink, tint), strict=True)
    ), clips


def one_prop(
    kind: str,
    land: Terrain,
    ink: str,
    size: int = 96,
    style: str = "smooth",
    tint: str = "",
    cell: int = CELL,
    units: int = 0,
) -> Sprite:
    """It fills its frames, unless they are given other `units`. The first is its first state."""
    prop, cell = PROPS[kind], max(min(cell, size // UNITS), 1) if style == "pixel" else 0
    material = Material(kind, _colours(kind, land))
    frames, clips = _drawn(material, prop.states, units or prop.units, size, cell, ink, tint=tint)
    x, y, w, h = bounds(next(iter(frames.values()))[..., 3] > 0) or (0, 0, size, size)
    hitbox, body = Box(x=x, y=y, w=w, h=h), Box(x=0, y=0, w=size, h=size)
    return Sprite(
        frames,
        Traits(
            clips=clips,
            anchor=Point(x=0.5, y=1),
            hitbox=hitbox,
            body=body,
            view="front",
            pixel=cell,
        ),
    )


def setting_props(land: Terrain, ink: str, grid: Grid, only: Collection[str] = ()) -> Sprite:
    """All in scale with the tiles, with clips such as `chest-open` and `tree-chopped`."""
    wanted = {kind: Material(kind, _colours(kind, land)) for kind in _EVERYWHERE}
    wanted |= {name: getattr(land, name) for name in _FITTED}
    frames: dict[str, Pixels] = {}
    clips: dict[str, Clip] = {}
    cell, whole = grid.cell if grid.pixel else 0, grid.size * FRAME_TILES
    for name in only or wanted:
        material = wanted[name]
        prop, small = PROPS[material.kind], name in ("plant", "flower")
        units = min(prop.units, _SMALL) if small else prop.units
        size = round(units * grid.side / UNITS) * grid.cell
        own, states = _drawn(
            material, _STANDS if small else prop.states, units, size, cell, ink, f"{name}-"
        )
        left = (whole - size) // grid.cell // 2 * grid.cell
        room = ((whole - size, 0), (left, whole - size - left), (0, 0))
        frames |= {key: np.pad(frame, room) for key, frame in own.items()}
        clips |= states
    return Sprite(frames, Traits(clips=clips, anchor=Point(x=0.5, y=1), view="front", pixel=cell))
