"""Draws the pictures and synthesises the sounds that a design needs."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

from PIL import Image

from ...assets.saving import NewAsset
from ...assets.stock.backdrops import backdrop
from ...assets.stock.png import png
from ...assets.stock.sprites import sprite
from ...assets.stock.things import find_thing
from ...assets.stock.tiles import floor, tiles
from ...assets.stock.twemoji import LICENCE, LINKED_CREDIT
from ...records.assets import OWN, Origin
from ..catalogue import Role
from .design import Design
from .soundtrack import soundtrack
from .sprite_choice import SpriteChoice

_PIXEL_CELLS = 21


@dataclass
class Media:
    assets: list[NewAsset] = field(default_factory=list)
    images: dict[str, str] = field(default_factory=dict)
    """Paths, keyed by the name that the game's code uses."""
    atlases: dict[str, str] = field(default_factory=dict)
    sounds: dict[str, str] = field(default_factory=dict)
    backdrop: dict[str, float] = field(default_factory=dict)
    """Each layer's parallax, from back to front."""


def mood(design: Design) -> str:
    return "calm" if design.parsed.pace == "slow" else design.setting.mood


def make_media(design: Design) -> Media:
    media = Media()
    # Encoders release the GIL, so the music can be made at the same time as the pictures.
    with ThreadPoolExecutor(1) as pool:
        sounds = pool.submit(soundtrack, design, mood(design))
        for name, (stem, picture) in _pictures(design, media).items():
            path = media.images[name] = f"assets/{stem}.png"
            media.assets.append(NewAsset(path, png(picture), _origin(name, design)))
        for name, sound in sounds.result().items():
            media.sounds[name] = sound.path
            media.assets.append(sound)
    return media


def _generated(what: str) -> Origin:
    return Origin(source="generated", prompt=what, licence=OWN)


def _origin(picture: str, design: Design) -> Origin:
    if (choice := design.sprites.get(picture)) is None:
        return _generated(f"{design.setting.name} {picture}")
    if choice.thing.own and not choice.crowned:
        return Origin(source="stock", prompt=choice.thing.name, licence=OWN)
    return Origin(source="stock", prompt=choice.thing.name, licence=LICENCE, credit=LINKED_CREDIT)


def _pictures(design: Design, media: Media) -> dict[str, tuple[str, Image.Image]]:
    """Draws each picture, with its file's stem. Records the backdrop's speeds in `media`."""
    starter, setting, seed = design.starter, design.setting, design.seed
    style = "pixel" if design.parsed.pixel else "smooth"
    pictures = {}
    for name, choice in design.sprites.items():
        stem = name if name == choice.thing.name else f"{name}-{choice.thing.name}"
        pictures[name] = stem, _draw_sprite(choice, starter.roles[name], design, style)
    size = (960, 540) if design.parsed.pixel else (1440, 810)
    for index, layer in enumerate(backdrop(setting, *size, style, seed)):
        # The kit stands layers on the bottom edge, so their empty tops need not be drawn.
        top = (layer.image.getbbox() or (0, 0))[1] if index else 0
        pictures[layer.name] = layer.name, layer.image.crop((0, top, *layer.image.size))
        media.backdrop[layer.name] = layer.speed
    if starter.floor:
        pictures["floor"] = "floor", floor(setting, style, seed)
    if starter.tiles:
        drawn = tiles(setting, 48 if design.parsed.pixel else 96, style, seed)
        pictures |= {name: (f"tile-{name}", drawn[name]) for name in starter.tiles}
    return pictures


def _draw_sprite(choice: SpriteChoice, role: Role, design: Design, style: str) -> Image.Image:
    cell = role.size // _PIXEL_CELLS
    draw = partial(sprite, palette=design.setting.palette, style=style, cell=cell)
    if not choice.crowned:
        return draw(choice.thing, role.size, facing=role.facing, tint=choice.tint)
    body, crown = role.size * 13 // 16, role.size * 7 // 16
    picture = Image.new("RGBA", (role.size, role.size))
    figure = draw(choice.thing, body, facing=role.facing)
    picture.alpha_composite(figure, ((role.size - body) // 2, role.size - body))
    head = (figure.getbbox() or (0, 0))[1]
    worn = draw(find_thing("crown"), crown)
    picture.alpha_composite(worn, ((role.size - crown) // 2, head * 3 // 4))
    return picture
