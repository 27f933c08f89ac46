"""Makes a game's effects and panels as assets."""

from collections.abc import Iterator

from PIL import Image

from ...imaging.palette import parse_palette, recolour
from ...imaging.sheets import Sprite, pack
from ...records.assets import OWN, Origin
from ...records.errors import UsageError
from ...records.text import suggest
from ..saving import NewAsset, asset_path
from .effects import EFFECTS, effects
from .panels import LOOKS, default_look, panels
from .png import png, with_fewer_colours
from .scene_settings import Setting, scene_settings
from .specs import Extra, Look, MadeAsset


def make_extra(text: str, look: Look, setting: Setting | None) -> Iterator[MadeAsset]:
    extra, place = Extra.parse(text), setting or scene_settings()["meadow"]
    if extra.kind == "effects":
        sprite = effects([*EFFECTS], place.palette, look.style, cell=look.cell)
        what, use = "effects", "K.effect(clip, x, y, size) plays one"
    else:
        chosen = extra.choice or default_look(place.name)
        if chosen not in LOOKS:
            raise UsageError(f"`{chosen[:40]}` is no look. {suggest(chosen[:40], [*LOOKS])}")
        sprite = panels(chosen, place.palette, look.style, look.cell)
        what, use = f"{chosen} panels", f"nine-slices for the kit's menus; looks: {' '.join(LOOKS)}"
    inputs = {
        "extras": [text],
        "setting": look.setting,
        "style": look.style,
        "palette": [*look.palette],
    }
    origin = Origin.model_validate(
        {
            "source": "generated",
            "prompt": what,
            "licence": OWN,
            "maker": "make_sprites",
            "inputs": inputs,
        }
    )
    limit = look.palette if look.style == "pixel" else ()
    asset = _sheet(asset_path(extra.name, ".png"), sprite, origin, limit)
    yield MadeAsset(asset, f"{what}, clips {' '.join(sprite.traits.clips)}; {use}")


def _sheet(path: str, sprite: Sprite, origin: Origin, palette: tuple[str, ...]) -> NewAsset:
    sheet, atlas = pack(sprite)
    sheet = recolour(sheet, parse_palette(palette)) if palette else sheet
    picture = Image.fromarray(sheet)
    if not sprite.traits.pixel:
        picture = with_fewer_colours(picture, 64 if sprite.traits.slices else 40)
    return NewAsset(path, png(picture), origin, {".json": atlas})
