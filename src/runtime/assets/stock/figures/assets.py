"""Makes the asset that a spec asks for, if it is a figure."""

from dataclasses import dataclass, replace

import numpy as np

from ....imaging.edits import dilate
from ....imaging.files import Pixels
from ....imaging.palette import hex_colour, parse_colour
from ....records.assets import OWN, Origin
from ....records.errors import UsageError
from ....records.sprites import View
from ....records.text import suggest
from .. import twemoji
from ..drawings import from_grid, read_grid
from ..scene_settings import Setting
from ..specs import Look, MadeAsset, SpriteSpec
from ..sprites import sprite
from ..things import Thing, find_thing
from . import own_parts
from .descriptions import describe, unshown
from .making import Drawn, draw_figure
from .shading import Finish

_VIEWS: dict[str | None, View] = {"side": "side", "top": "top", "portrait": "front"}


@dataclass(frozen=True)
class MadeFigure:
    drawn: Drawn
    about: str
    origin: Origin
    stand_in: str


def make_figure(
    spec: SpriteSpec, words: str, look: Look, setting: Setting | None
) -> MadeFigure | None:
    drawing, rig = bool(spec.svg or spec.grid), spec.rig.strip().lower()
    if rig and rig not in own_parts.RIGS:
        raise UsageError(f"`{rig[:40]}` is no rig. {suggest(rig[:40], [*own_parts.RIGS])}")
    if drawing and not (rig or spec.stock):
        return None
    described = describe(words) if spec.stock or not drawing else None
    notes = list(described.stand_ins) if described else []
    tint = hex_colour(parse_colour(spec.tint)) if spec.tint else None
    finish = Finish(
        look.style, look.palette or (setting.palette if setting else None), tint, look.cell
    )
    size, view = spec.size or 96, _VIEWS.get(spec.view)
    if drawing:
        if spec.stock and not described:
            raise UsageError(f"`{words[:60]}` is no stock figure, so it has no parts to lend.")
        pieces = (
            own_parts.svg_pieces(spec.svg)
            if spec.svg
            else own_parts.whole_piece(np.asarray(from_grid(*read_grid(spec.grid), 4)))
        )
        figure = own_parts.rigged(pieces, rig or "biped", described.recipe if described else None)
        drawn = draw_figure(figure, size, finish, view, spec.facing)
        name = f"your {', '.join(dict.fromkeys(piece.bone for piece in pieces))}"
        origin = Origin(source="drawn", licence=OWN)
        if view == "top":
            notes.append("a drawing has one side, so it faces right in every direction")
    elif described:
        drawn = draw_figure(described, size, finish, view, spec.facing)
        name = described.thing.name
        origin = Origin(source="stock", prompt=name, licence=OWN)
    elif rig:
        thing = find_thing(words)
        figure = own_parts.rigged(own_parts.whole_piece(_unlined(thing)), rig, None)
        drawn, name = draw_figure(figure, size, finish, view, spec.facing), thing.name
        licence, credit = (OWN, "") if thing.own else (twemoji.LICENCE, twemoji.LINKED_CREDIT)
        origin = Origin(source="stock", prompt=name, licence=licence, credit=credit)
        notes += filter(None, [unshown(words, thing)])
    else:
        return None
    traits = drawn.sprite.traits
    seen = {"top": "from above, ", "front": "portrait, "}.get(traits.view or "", "")
    about = f", {name}, {seen}faces {traits.facing}, clips {' '.join(traits.clips)}"
    stand_in = "; ".join(notes)
    return MadeFigure(drawn, about + (f". STAND-IN: {stand_in}" if notes else ""), origin, stand_in)


def _unlined(thing: Thing) -> Pixels:
    """Its picture less most of its outline, since a rig draws one."""
    pixels = np.pad(np.asarray(sprite(thing, 192, facing="right")), ((1, 1), (1, 1), (0, 0)))
    clear = 255 - pixels[..., 3]
    for step in range(5):
        clear = dilate(clear, square=step % 2 == 1)
    pixels[..., 3] = 255 - clear
    return pixels


def with_remarks(made: MadeAsset, spec: SpriteSpec, words: str) -> MadeAsset:
    """For a sprite that is no figure: says what it leaves out, or how it could move."""
    if spec.svg and own_parts.has_parts(spec.svg):
        return replace(made, about=f"{made.about}, a still: give a `rig` to animate its parts")
    if spec.svg or spec.grid:
        return made
    lacks = unshown(words, find_thing(words)) if spec.stock else ""
    if spec.view == "portrait":
        lacks = "; ".join(filter(None, [lacks, "only a figure has a portrait"]))
    return (
        replace(made, about=f"{made.about}. STAND-IN: {lacks}", stand_in=lacks) if lacks else made
    )
