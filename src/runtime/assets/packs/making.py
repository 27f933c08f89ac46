"""Turns items and their files into assets, with their records."""

import posixpath
from collections.abc import Mapping, Sequence

from PIL import Image

from ...audio.files import sound_info
from ...audio.mastering import TRACK_SECONDS, as_effect, mastered
from ...imaging import sheets
from ...imaging.files import Pixels
from ...records.assets import Origin
from ...records.sprites import CLIPS
from ..saving import NewAsset
from ..stock.png import png
from ..stock.specs import Batch, MadeAsset
from .cutting import parallax_layers, sprite_of
from .items import Item
from .previews import contact_sheet_of, still_of
from .search import MAKER


def make_assets(
    wanted: Sequence[tuple[str, Item, bool]], files: Mapping[str, dict[str, bytes]]
) -> Batch:
    """Each has its path with no suffix, and says whether it takes the place of a still picture."""
    batch, shown = Batch(), []
    for stem, item, as_still in wanted:
        if item.is_audio:
            made = [_sound(stem, item, files[item.id][item.files[0]])]
        else:
            sprite = sprite_of(item, files[item.id])
            shown.append((posixpath.basename(stem), sprite))
            made = [_picture(stem, item, sprite, as_still)]
            made += _layers(stem, item, parallax_layers(item, files[item.id]))
        batch.attempt(item.id, made.copy)
    batch.sheet = contact_sheet_of(shown)
    return batch


def _origin(item: Item, **more: float) -> Origin:
    pack, words = item.pack, f"{item.id} {item.words}".strip()
    terms = {"licence": pack.licence, "credit": pack.credit}
    place = f"{pack.repository}@{pack.commit}"
    inputs = {"id": item.id, "kind": item.kind, "from": place, **more}
    return Origin.model_validate(
        {"source": "pack", "prompt": words, "maker": MAKER, "inputs": inputs, **terms}
    )


def _png(pixels: Pixels) -> bytes:
    return png(Image.fromarray(pixels))


def _picture(stem: str, item: Item, sprite: sheets.Sprite, as_still: bool) -> MadeAsset:
    """A game that draws a picture whole would show a sheet, so that one stays a still."""
    path, still, traits = f"{stem}.png", still_of(sprite), sprite.traits
    size = f"{still.shape[1]}x{len(still)}"
    if not (traits.clips or traits.tileset):
        return MadeAsset(NewAsset(path, _png(still), _origin(item)), f"{size} {item.about}")
    sheet, atlas = sheets.pack(sprite)
    if as_still:
        companions = {f"{CLIPS}.png": _png(sheet), f"{CLIPS}.json": atlas}
        asset = NewAsset(path, _png(still), _origin(item), companions)
    else:
        asset = NewAsset(path, _png(sheet), _origin(item), {".json": atlas})
    about = f"{size} {item.about}"
    if traits.tileset:
        solid = [name for name, role in traits.tileset.roles.items() if role.solid]
        about += f", solid: {' '.join(solid)}" if solid else ""
        about += "" if traits.tileset.roles else ', frames named "COLUMN,ROW"'
    return MadeAsset(asset, about)


def _layers(stem: str, item: Item, layers: list[Pixels]) -> list[MadeAsset]:
    made = []
    for number, layer in enumerate(layers):
        speed = round(0.05 + 0.55 * number / max(len(layers) - 1, 1), 2)
        asset = NewAsset(
            f"{stem}-layer{number + 1}.png", _png(layer), _origin(item, parallax=speed)
        )
        made.append(MadeAsset(asset, f"its layer, parallax {speed}"))
    return made


def _sound(stem: str, item: Item, content: bytes) -> MadeAsset:
    """An effect is a WAV and a track is Ogg, so that either can take the place of the stock's."""
    if item.kind == "sound" and sound_info(content, item.id).seconds < TRACK_SECONDS:
        suffix, ready = ".wav", as_effect(content, item.id)
    else:
        suffix, ready = mastered(content, item.id)
    about = f"{item.kind}, {sound_info(ready).seconds:.1f} s"
    return MadeAsset(NewAsset(stem + suffix, ready, _origin(item)), about)
