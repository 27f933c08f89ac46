"""Draws the sprite for each of a starter's roles, with clips for those that act."""

from functools import partial

from PIL import Image

from ...assets.saving import NewAsset
from ...assets.stock.figures.descriptions import Description, describe
from ...assets.stock.figures.making import draw_figure, draw_still
from ...assets.stock.figures.shading import Finish
from ...assets.stock.png import png, with_fewer_colours
from ...assets.stock.sprites import idle_clip, sprite
from ...assets.stock.things import find_thing
from ...assets.stock.twemoji import LICENCE, LINKED_CREDIT
from ...imaging.sheets import Sprite, pack
from ...records.assets import OWN, Origin
from ...records.sprites import CLIPS, View
from ..catalogue import Role
from .design import Design
from .sprite_choice import SpriteChoice

_PIXEL_CELLS = 21
_FIGURE_CELLS = 32
"""A face needs more of them than an item does."""
_COLOURS = 64
_ACTING = ("hero", "foe", "boss", "ally", "hazard", "piece")


def role_asset(design: Design, name: str) -> NewAsset:
    choice, role = design.sprites[name], design.starter.roles[name]
    stem = name if name == choice.thing.name else f"{name}-{choice.thing.name}"
    origin = Origin(source="stock", prompt=choice.thing.name, licence=OWN)
    if figure := describe(choice.thing):
        still, companions = _figure(figure, choice, role, design)
    else:
        still, companions = _moving_item(choice, role, design) or (_item(choice, role, design), {})
        if not choice.thing.own or (choice.crowned and not find_thing("crown").own):
            origin = origin.model_copy(update={"licence": LICENCE, "credit": LINKED_CREDIT})
    return NewAsset(f"assets/{stem}.png", _small_png(still), origin, companions)


def _figure(
    figure: Description, choice: SpriteChoice, role: Role, design: Design
) -> tuple[Image.Image, dict[str, bytes]]:
    if choice.crowned:
        figure.recipe.add(["crown"])
    style, cell = "pixel" if design.parsed.pixel else "smooth", role.size // _FIGURE_CELLS
    finish = Finish(style, design.setting.palette, choice.tint, cell)
    view: View | None = "top" if design.starter.floor else None
    if role.part not in _ACTING:
        return draw_still(figure, role.size, finish, view, role.facing), {}
    size = role.size if design.parsed.pixel else role.clip_size
    drawn = draw_figure(figure, size, finish, view, role.facing, role.turning)
    still = drawn.still
    if size != role.size:
        still = draw_still(figure, role.size, finish, view, role.facing)
    return still, _clip_files(drawn.sprite)


def _clip_files(clips: Sprite) -> dict[str, bytes]:
    sheet, atlas = pack(clips)
    return {f"{CLIPS}.png": _small_png(Image.fromarray(sheet)), f"{CLIPS}.json": atlas}


def _small_png(picture: Image.Image) -> bytes:
    return png(with_fewer_colours(picture, _COLOURS))


def _moving_item(
    choice: SpriteChoice, role: Role, design: Design
) -> tuple[Image.Image, dict[str, bytes]] | None:
    """A prize spins or glints, if it can."""
    if role.part != "prize" or choice.crowned:
        return None
    style, cell = "pixel" if design.parsed.pixel else "smooth", role.size // _PIXEL_CELLS
    palette = design.setting.palette
    idle = idle_clip(choice.thing, role.size, palette, style, role.facing, cell, choice.tint)
    return (Image.fromarray(idle.frames["idle-0"]), _clip_files(idle)) if idle else None


def _item(choice: SpriteChoice, role: Role, design: Design) -> Image.Image:
    style, cell = "pixel" if design.parsed.pixel else "smooth", role.size // _PIXEL_CELLS
    draw = partial(sprite, palette=design.setting.palette, style=style, cell=cell)
    if not choice.crowned:
        return draw(choice.thing, role.size, facing=role.facing, tint=choice.tint)
    body, crown = role.size * 13 // 16, role.size * 7 // 16
    picture = Image.new("RGBA", (role.size, role.size))
    wearer = draw(choice.thing, body, facing=role.facing)
    picture.alpha_composite(wearer, ((role.size - body) // 2, role.size - body))
    head = (wearer.getbbox() or (0, 0))[1]
    worn = draw(find_thing("crown"), crown)
    picture.alpha_composite(worn, ((role.size - crown) // 2, head * 3 // 4))
    return picture
