"""Makes the asset that a spec asks for, if it is a figure."""

from dataclasses import dataclass

import numpy as np

from ....imaging.palette import hex_colour, parse_colour
from ....records.assets import OWN, Origin
from ....records.errors import UsageError
from ....records.sprites import View
from ....records.text import suggest
from ..drawings import from_grid, read_grid
from ..scene_settings import Setting
from ..specs import Look, SpriteSpec
from . import own_parts
from .descriptions import describe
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
    finish = Finish(look.style, look.palette or (setting.palette if setting else None), tint)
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
    else:
        return None
    traits = drawn.sprite.traits
    seen = {"top": "from above, ", "front": "portrait, "}.get(traits.view or "", "")
    about = f", {name}, {seen}faces {traits.facing}, clips {' '.join(traits.clips)}"
    stand_in = "; ".join(notes)
    return MadeFigure(drawn, about + (f". STAND-IN: {stand_in}" if notes else ""), origin, stand_in)
