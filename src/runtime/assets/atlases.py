"""Reads a picture's frames and clips, whichever program made it."""

from contextlib import suppress
from pathlib import Path

from ..imaging.files import decode, read_bytes
from ..imaging.formats.animations import read_animation
from ..imaging.formats.atlas_json import Page, page_for, sprite_from
from ..imaging.formats.limits import reading
from ..imaging.formats.parts import parse_json
from ..imaging.sheets import Sprite
from ..records.errors import EXPECTED
from .library import Asset, Library


def read_sprite(picture: Path, data: Path | None = None) -> Sprite:
    """A sheet with the JSON in `data`, or a picture alone. The library reads all art here."""
    if not data:
        return read_animation(read_bytes(picture), picture.name)
    with reading(data.name, "list of a sheet's frames"):
        listed = parse_json(read_bytes(data), data.name)
        page = Page(decode(read_bytes(picture), picture.name), page_for(listed, picture.name))
    return sprite_from(listed, [page], data.name)


def sprite_of(library: Library, asset: Asset) -> Sprite | None:
    """`None` for a still, a sound, and an animation that cannot be read."""
    if asset.kind == "animation":
        with suppress(*EXPECTED):
            return read_sprite(*library.sheet_files(asset))
    return None
