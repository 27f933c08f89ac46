"""Draws the pictures and synthesises the sounds that a design needs."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from PIL import Image

from ...assets.saving import NewAsset
from ...assets.stock.backdrops import backdrop
from ...assets.stock.png import png, with_fewer_colours
from ...assets.stock.scenery import SceneryPainter, sheet_part
from ...assets.stock.specs import Look
from ...records.assets import OWN, Origin
from ...records.sprites import CLIPS
from .cast import role_asset
from .design import Design
from .soundtrack import soundtrack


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
        for name in design.sprites:
            media.assets.append(asset := role_asset(design, name))
            media.images[name] = asset.path
            if asset.companions:
                media.atlases[name] = f"{asset.path.removesuffix('.png')}{CLIPS}.json"
        for name, (stem, picture) in _pictures(design, media).items():
            path = media.images[name] = f"assets/{stem}.png"
            media.assets.append(NewAsset(path, png(picture), _origin(name, design)))
        _add_sheets(design, media)
        for name, sound in sounds.result().items():
            media.sounds[name] = sound.path
            media.assets.append(sound)
    return media


def _generated(what: str) -> Origin:
    return Origin(source="generated", prompt=what, licence=OWN)


def _origin(picture: str, design: Design) -> Origin:
    return _generated(f"{design.setting.name} {picture}")


def _pictures(design: Design, media: Media) -> dict[str, tuple[str, Image.Image]]:
    """Draws the scenery, with its file's stem. Records the backdrop's speeds in `media`."""
    starter, setting, seed = design.starter, design.setting, design.seed
    style = "pixel" if design.parsed.pixel else "smooth"
    pictures = {}
    # A game with a floor shows its backdrop only behind the title.
    size = (960, 540) if design.parsed.pixel or starter.floor else (1440, 810)
    for index, layer in enumerate(backdrop(setting, *size, style, seed)):
        # The kit stands layers on the bottom edge, so their empty tops need not be drawn.
        top = (layer.image.getbbox() or (0, 0))[1] if index else 0
        shown = layer.image.crop((0, top, *layer.image.size))
        pictures[layer.name] = layer.name, with_fewer_colours(shown, 96) if index else shown
        media.backdrop[layer.name] = layer.speed
    painter = _scenery_painter(design)
    if starter.floor:
        pictures["floor"] = "floor", with_fewer_colours(painter.floor(), 24)
    if starter.tiles:
        drawn = painter.tiles()
        pictures |= {name: (f"tile-{name}", drawn[name]) for name in starter.tiles}
    return pictures


def _scenery_painter(design: Design) -> SceneryPainter:
    look = Look(style="pixel", tile=48) if design.parsed.pixel else Look(tile=64)
    return SceneryPainter(design.setting, replace(look, seed=design.seed))


def _add_sheets(design: Design, media: Media) -> None:
    """The tile roles and the props that the starter uses."""
    starter, painter, sheets = design.starter, _scenery_painter(design), {}
    if starter.tileset:
        sheets["tileset"] = painter.tileset("top" if starter.floor else "side", starter.tileset)
    if starter.props:
        sheets["props"] = painter.some_props(starter.props)
    for name, drawn in sheets.items():
        part, path = sheet_part(name, drawn, flat=False), f"assets/{name}"
        media.atlases[name] = f"{path}.json"
        sheet = png(with_fewer_colours(part.image, 32 if starter.floor else 64))
        origin = _origin(name, design)
        media.assets.append(NewAsset(f"{path}.png", sheet, origin, companions=part.companions))
