"""Makes the sprites and scenery that specs describe, with a contact sheet of them."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from pydantic import JsonValue

from ...imaging.edits import enlarge
from ...imaging.palette import hex_colour, parse_colour, parse_palette, recolour
from ...imaging.sheets import pack, unpack
from ...records.assets import OWN, Origin
from ...records.errors import UsageError
from ...records.sprites import CLIPS, Atlas
from ..saving import NewAsset, asset_path
from . import twemoji
from .canvas import CELL
from .colours import mix
from .contact_sheets import contact_sheet, with_scenes
from .drawings import from_grid, from_svg, read_grid
from .extras import make_extra
from .figures.assets import make_figure, with_remarks
from .figures.descriptions import variation
from .figures.making import draw_still
from .figures.sheets import key_frames, with_strips
from .in_style import in_style, with_idle_clip
from .png import png
from .scene_settings import Setting, find_setting, scene_settings
from .scenery import Part, SceneryPainter, sheet_part
from .specs import Batch, Fill, Look, MadeAsset, Scenery, SpriteSpec
from .sprites import idle_clip, sprite
from .things import Thing, find_thing, vocabulary
from .tilesets.own import joined, read_fill, read_join
from .tilesets.samples import sample_patch
from .tilesets.settings import tile_grid
from .tilesets.terrains import terrain
from .words import matches, phrase
from .world_props.catalogue import PROPS, one_prop
from .world_props.names import find_prop, props_in

_SIZE = 96


def make_pictures(
    look: Look,
    sprites: Sequence[SpriteSpec] = (),
    scenery: Sequence[Scenery] = (),
    *,
    extras: Sequence[str] = (),
    fills: Mapping[str, Fill] | None = None,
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
    for spec in (each for each in sprites if not each.join):
        batch.attempt(spec.name, partial(_styled_sprite, spec, look, setting))
    count = len(batch.made)
    for spec in (each for each in sprites if each.join):
        batch.attempt(spec.name, partial(_own_tiles, spec, (fills or {}).get(spec.stock), look))
    painter = SceneryPainter(setting, look) if setting else None
    painted: list[Scenery] = []
    for kind in dict.fromkeys(scenery):
        assert painter
        before, props = len(batch.made), kind != "backdrop" and not {*painted} - {"backdrop"}
        batch.attempt(kind, partial(_scenery, kind, look, painter, props))
        if len(batch.made) > before:
            painted.append(kind)
    for text in extras:
        batch.attempt(text, partial(make_extra, text, look, setting))
    if batch.made:
        batch.sheet = _sheet(batch.assets, count, painter, painted)
        strips = [(Path(m.asset.path).name, m.key_frames) for m in batch.made if m.key_frames]
        batch.sheet = with_strips(batch.sheet, strips)
    return batch


def stock_sheet(found: Sequence[Thing], query: str = "") -> bytes:
    pictures = [(each.name, _as_made(each)) for each in found]
    if varied := variation(query):
        pictures.insert(0, ("as described", draw_still(varied)))
    return png(contact_sheet(pictures, box=_SIZE))


def _as_made(thing: Thing) -> Image.Image:
    if not (prop := find_prop(thing.name)):
        return sprite(thing)
    made = _prop("", *prop, SpriteSpec(name=thing.name), Look(), None)
    return Image.open(io.BytesIO(made.asset.content)).convert("RGBA")


def describe(each: Thing) -> str:
    details = [each.kind, "" if each.facing == "front" else f"faces {each.facing}", *each.settings]
    details.insert(2, "animated" if each.figure else "")
    if prop := find_prop(each.name):
        details.append(f"clips {' '.join(PROPS[prop[0]].states)}")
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
    if not (spec.svg or spec.grid or spec.rig) and (prop := find_prop(words)):
        yield _prop(path, *prop, spec, look, setting)
        return
    if figure := make_figure(spec, words, look, setting):
        asked = spec.model_dump(exclude_defaults=True)
        made = _made(path, figure.drawn.still, figure.about, figure.origin, look, sprites=[asked])
        asset = replace(made.asset, companions=figure.drawn.companions())
        yield MadeAsset(asset, made.about, figure.stand_in, key_frames(figure.drawn.sprite))
        return
    if not (spec.svg or spec.grid) and (near := _nearest_prop(words)):
        kind, state, lacks = near
        made = _prop(path, kind, state, spec, look, setting)
        about = f"{made.about}. STAND-IN: {lacks}" if lacks else made.about
        yield replace(made, about=about, stand_in=lacks)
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


def _nearest_prop(words: str) -> tuple[str, str, str] | None:
    """For `rusty lever`: the prop that the words end in, its state, and what it leaves out."""
    words = words.strip()
    prop = next((each for each in props_in(words) if each.end == len(words)), None)
    if not prop or twemoji.file_of(words) or " ".join(phrase(words)) in twemoji.unicode_names():
        return None
    if any(each.start < prop.start < each.end for each in matches(words, vocabulary().words)):
        return None
    states, before = PROPS[prop.value].states, words[: prop.start].replace("-", " ").split()
    state = next((word for word in map(str.lower, before) if word in states), next(iter(states)))
    rest = " ".join(word for word in before if word.lower() not in (state, "a", "an", "the"))
    lacks = f"this is the stock's {words[prop.start :]}, and it does not show `{rest[:60]}`"
    return prop.value, state, lacks if rest else ""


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


def _prop(
    path: str, kind: str, state: str, spec: SpriteSpec, look: Look, setting: Setting | None
) -> MadeAsset:
    place = setting or scene_settings()["meadow"]
    tint = hex_colour(parse_colour(spec.tint)) if spec.tint else ""
    drawn = one_prop(
        kind,
        terrain(place.name),
        place.palette.ink,
        spec.size or _SIZE,
        look.style,
        tint,
        look.cell,
    )
    sheet, atlas = pack(drawn)
    still = _limited(Image.fromarray(drawn.frames[drawn.traits.clips[state].frames[0]]), look)
    origin = Origin(source="stock", prompt=kind, licence=OWN)
    about = f", {kind}, clips {' '.join(drawn.traits.clips)}"
    made = _made(path, still, about, origin, look, sprites=[spec.model_dump(exclude_defaults=True)])
    clips = {f"{CLIPS}.png": png(_limited(Image.fromarray(sheet), look)), f"{CLIPS}.json": atlas}
    return replace(made, asset=replace(made.asset, companions=clips))


def _own_tiles(spec: SpriteSpec, fill: Fill | None, look: Look) -> Iterator[MadeAsset]:
    if sum(map(bool, (fill, spec.svg, spec.grid))) != 1:
        raise UsageError("Give the fill to join as one of svg, grid and stock (a picture's path).")
    grid, join = (
        tile_grid(spec.size or look.tile, look.style, cell=look.tile_cell),
        read_join(spec.join),
    )
    part = sheet_part(spec.name, joined(read_fill(spec, fill, grid.size), grid, *join), flat=False)
    origin = fill.origin if fill else Origin(source="drawn", licence=OWN)
    part, asked = (
        replace(part, image=_limited(part.image, look)),
        spec.model_dump(exclude_defaults=True),
    )
    yield _made_part(spec.name, part, origin, look, sprites=[asked], tile=look.tile)


def _scenery(
    kind: Scenery, look: Look, painter: SceneryPainter, props: bool
) -> Iterator[MadeAsset]:
    name = painter.setting.name
    origin = Origin(source="generated", prompt=f"{name} {kind}", licence=OWN)
    for part in painter.parts(kind, props):
        shown = replace(part, image=_limited(part.image, look)) if look.style == "pixel" else part
        yield _made_part(f"{name}-{part.name}", shown, origin, look, scenery=[kind])


def _made_part(name: str, part: Part, origin: Origin, look: Look, **inputs: JsonValue) -> MadeAsset:
    made = _made(asset_path(name, ".png"), part.image, f", {part.use}", origin, look, **inputs)
    return replace(made, asset=replace(made.asset, companions=part.companions))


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


def _sheet(
    assets: Sequence[NewAsset],
    sprites: int,
    painter: SceneryPainter | None,
    painted: Sequence[Scenery],
) -> bytes:
    """Every file, and the sprites in their scenery, where a weak contrast shows."""
    pictures, patches = [], []
    for asset in assets:
        image = Image.open(io.BytesIO(asset.content)).convert("RGBA")
        if ".json" in asset.companions and "sprites" in asset.origin.inputs:
            patches.append(
                sample_patch(
                    unpack(np.asarray(image), Atlas.model_validate_json(asset.companions[".json"]))
                )
            )
        pictures.append((Path(asset.path).name, image))
    behind = mix(painter.setting.palette.far, "#8792a6", 0.4) if painter else "#8792a6"
    scenes = painter.scenes(painted, [each for _, each in pictures[:sprites]]) if painter else []
    if painter and painter.look.style == "pixel":
        scenes = [_limited(scene, painter.look) for scene in scenes]
    if patches:
        scenes.append(contact_sheet([("", each) for each in patches], behind, 250, sizes=False))
    return png(with_scenes(contact_sheet(pictures, behind), scenes))
