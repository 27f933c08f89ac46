"""Makes the sprites and scenery that specs describe, with a contact sheet of them."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from pydantic import JsonValue

from ...imaging.edits import enlarge
from ...imaging.palette import hex_colour, parse_colour, parse_palette, recolour
from ...records.assets import OWN, Origin
from ...records.errors import UsageError
from ..saving import NewAsset, asset_path
from . import twemoji
from .backdrops import backdrop
from .canvas import CELL
from .colours import mix
from .contact_sheets import contact_sheet, with_scene_preview
from .drawings import from_grid, from_svg, read_grid
from .extras import make_extra
from .figures.assets import make_figure, with_remarks
from .figures.descriptions import variation
from .figures.making import draw_still
from .figures.sheets import key_frames, with_strips
from .in_style import in_style, with_idle_clip
from .png import png
from .scene_settings import Setting, find_setting, scene_settings
from .specs import Batch, Look, MadeAsset, Scenery, SpriteSpec
from .sprites import idle_clip, sprite
from .things import Thing, find_thing
from .tiles import floor, tiles

_SIZE = 96
_TILE_USES = {
    "top": "the ground's surface; repeats sideways",
    "fill": "goes under the top; repeats both ways",
    "platform": "a ledge in the upper half; repeats sideways",
    "wall": "repeats both ways",
    "block": "a crate",
    "spikes": "a hazard in the lower two thirds",
}


def make_pictures(
    look: Look,
    sprites: Sequence[SpriteSpec] = (),
    scenery: Sequence[Scenery] = (),
    *,
    extras: Sequence[str] = (),
) -> Batch:
    if scenery and not look.setting.strip():
        raise UsageError(f"Scenery needs a setting. Choose from: {', '.join(scene_settings())}.")
    setting = find_setting(look.setting) if look.setting.strip() else None
    if look.palette:
        look = replace(look, palette=tuple(map(hex_colour, parse_palette(look.palette))))
        setting = setting and replace(setting, palette=setting.palette.towards(look.palette))
    if setting and look.finish and look.finish.outline:
        setting = replace(setting, palette=replace(setting.palette, ink=look.finish.outline))
    batch = Batch()
    for spec in sprites:
        batch.attempt(spec.name, partial(_styled_sprite, spec, look, setting))
    count = len(batch.made)
    for kind in dict.fromkeys(scenery):
        assert setting
        batch.attempt(kind, partial(_scenery, kind, look, setting))
    for text in extras:
        batch.attempt(text, partial(make_extra, text, look, setting))
    if batch.made:
        batch.sheet = _sheet(batch.assets, count, setting)
        strips = [(Path(m.asset.path).name, m.key_frames) for m in batch.made if m.key_frames]
        batch.sheet = with_strips(batch.sheet, strips)
    return batch


def stock_sheet(found: Sequence[Thing], query: str = "") -> bytes:
    pictures = [(each.name, sprite(each)) for each in found]
    if varied := variation(query):
        pictures.insert(0, ("as described", draw_still(varied)))
    return png(contact_sheet(pictures, box=_SIZE))


def describe(each: Thing) -> str:
    details = [each.kind, "" if each.facing == "front" else f"faces {each.facing}", *each.settings]
    details.insert(2, "animated" if each.figure else "")
    return f"{each.name} {each.chinese}".strip() + f": {', '.join(filter(None, details))}"


def _styled_sprite(spec: SpriteSpec, look: Look, setting: Setting | None) -> Iterator[MadeAsset]:
    drawn_as = look
    if spec.is_still_drawing and (look.raw or look.finish):
        drawn_as = replace(look, style="smooth", palette=())
    return (in_style(made, spec, look, bool(setting)) for made in _sprite(spec, drawn_as, setting))


def _sprite(spec: SpriteSpec, look: Look, setting: Setting | None) -> Iterator[MadeAsset]:
    is_emoji = twemoji.file_of(spec.name.strip())
    path = asset_path(find_thing(spec.name).name if is_emoji else spec.name, ".png")
    if spec.grid and (spec.stock or spec.svg):
        raise UsageError("Give only one of stock, svg and grid.")
    if spec.size is not None and not 8 <= spec.size <= 1024:
        raise UsageError(f"A sprite is 8 to 1024 pixels wide, not {spec.size}.")
    words = spec.stock or (spec.name if is_emoji else path.removesuffix(".png").rpartition("/")[2])
    if figure := make_figure(spec, words, look, setting):
        asked = spec.model_dump(exclude_defaults=True)
        made = _made(path, figure.drawn.still, figure.about, figure.origin, look, sprites=[asked])
        asset = replace(made.asset, companions=figure.drawn.companions())
        yield MadeAsset(asset, made.about, figure.stand_in, key_frames(figure.drawn.sprite))
        return
    origin, about, idle = Origin(source="drawn", licence=OWN), "", None
    if spec.svg:
        picture = _from_svg(spec, look)
    elif spec.grid:
        rows, colours = read_grid(spec.grid)
        width = max(map(len, rows), default=1)
        scale = max(min((spec.size or _SIZE) // width, 1024 // max(len(rows), 1)), 1)
        picture = _limited(from_grid(rows, colours, scale), look)
        about = ", short rows padded" if len(set(map(len, rows))) > 1 else ""
    else:
        found = find_thing(words)
        tint = hex_colour(parse_colour(spec.tint)) if spec.tint else None
        palette = look.palette or (setting.palette if setting else None)
        how = (found, spec.size or _SIZE, palette, look.style, spec.facing, look.cell, tint)
        idle = idle_clip(*how)
        picture = Image.fromarray(idle.frames["idle-0"]) if idle else sprite(*how)
        facing = found.turned(spec.facing)
        about = f", {found.name}" if facing == "front" else f", {found.name}, faces {facing}"
        credit = "" if found.own else twemoji.LINKED_CREDIT
        licence = OWN if found.own else twemoji.LICENCE
        origin = Origin(source="stock", prompt=found.name, licence=licence, credit=credit)
    asked = spec.model_dump(exclude_defaults=True)
    made = with_idle_clip(_made(path, picture, about, origin, look, sprites=[asked]), idle)
    yield with_remarks(made, spec, words)


def _from_svg(spec: SpriteSpec, look: Look) -> Image.Image:
    picture = from_svg(spec.svg, spec.size)
    if spec.size is None and max(picture.size) < 48:  # a small viewBox is units, not pixels
        picture = from_svg(spec.svg, _SIZE)
    if look.style == "pixel":
        cells = max(picture.width // CELL, 1), max(picture.height // CELL, 1)
        pixels = np.array(picture.resize(cells, Image.Resampling.NEAREST))
        solid = pixels[..., 3] >= 128
        pixels[solid, 3], pixels[~solid] = 255, 0
        picture = Image.fromarray(enlarge(pixels, CELL)).crop((0, 0, *picture.size))
    return _limited(picture, look)


def _scenery(kind: Scenery, look: Look, setting: Setting) -> Iterator[MadeAsset]:
    match kind:
        case "backdrop":
            parts = [
                (layer.name, layer.image, f"repeats sideways, parallax {layer.speed:g}")
                for layer in backdrop(setting, *look.screen, look.style, look.seed)
            ]
        case "tiles":
            made = tiles(setting, look.tile, look.style, look.seed)
            parts = [(name, image, _TILE_USES[name]) for name, image in made.items()]
        case "floor":
            image = floor(setting, style=look.style, seed=look.seed)
            parts = [("floor", image, "seen from above; repeats both ways")]
    origin = Origin(source="generated", prompt=f"{setting.name} {kind}", licence=OWN)
    for name, image, use in parts:
        image = _limited(image, look) if look.style == "pixel" else image
        path = asset_path(f"{setting.name}-{name}", ".png")
        yield _made(path, image, f", {use}", origin, look, scenery=[kind])


def _limited(picture: Image.Image, look: Look) -> Image.Image:
    if not look.palette:
        return picture
    return Image.fromarray(recolour(np.array(picture), parse_palette(look.palette)))


def _made(
    path: str, picture: Image.Image, about: str, origin: Origin, look: Look, **inputs: JsonValue
) -> MadeAsset:
    inputs |= {"setting": look.setting, "style": look.style, "palette": [*look.palette]}
    if "scenery" in inputs:
        inputs |= {"seed": look.seed, "screen": [*look.screen], "tile": look.tile}
    origin = origin.model_copy(update={"maker": "make_sprites", "inputs": inputs})
    size = f"{picture.width}x{picture.height}"
    return MadeAsset(NewAsset(path, png(picture), origin), size + about)


def _sheet(assets: Sequence[NewAsset], sprites: int, setting: Setting | None) -> bytes:
    """Every file, and the sprites on their scenery, where a weak contrast shows."""
    images = (Image.open(io.BytesIO(asset.content)).convert("RGBA") for asset in assets)
    pictures = [(Path(asset.path).name, image) for asset, image in zip(assets, images, strict=True)]
    behind = mix(setting.palette.far, "#8792a6", 0.4) if setting else "#8792a6"
    scenery = {Path(name).stem.rpartition("-")[2]: each for name, each in pictures[sprites:]}
    cast = [each for _, each in pictures[:sprites]]
    return png(with_scene_preview(contact_sheet(pictures, behind), scenery, cast))
