"""Reads a Tiled tileset: one picture cut into cells, or a collection of pictures."""

import posixpath
from dataclasses import dataclass, replace

from ...imaging.files import BadFile, Pixels
from ...imaging.formats.limits import Budget, reading
from ...imaging.formats.parts import Parts
from ...records.maps import Properties
from ...records.messages import Json
from ...records.sprites import Box, Clip, Size, TileRole
from .tilesets import MAX_TILES, SourceTileset, Tile, cut
from .tmx import read_document
from .wang_sets import wang_roles

TILESETS = (".tsx", ".tsj", ".json", ".xml")
_SOLID = ("solid", "collides", "collision", "collidable")


@dataclass(frozen=True)
class TiledTileset:
    art: SourceTileset
    data: Json
    about: dict[int, Json]
    """What it says of each tile."""


def is_tileset(data: Json) -> bool:
    has_tiles = "image" in data or "tiles" in data
    return data.get("type", "tileset") == "tileset" and "tilewidth" in data and has_tiles


def properties_of(data: Json) -> Properties:
    listed = data.get("properties") or {}
    return listed if isinstance(listed, dict) else {each["name"]: each["value"] for each in listed}


def type_of(data: Json) -> str:
    return str(data.get("class") or data.get("type") or "")


def read_tileset(parts: Parts, key: str) -> TiledTileset:
    name = posixpath.basename(key)
    with reading(name, "Tiled tileset"):
        if not is_tileset(data := read_document(parts.read(key), name)):
            raise BadFile(f"{name} is not a Tiled tileset.")
        return tileset_from(parts, key, data)


def tileset_from(parts: Parts, owner: str, data: Json) -> TiledTileset:
    """`owner` is the file that holds `data`."""
    if isinstance(listed := data.get("tiles", []), dict):  # before Tiled 1.2
        data = data | {"tiles": [tile | {"id": int(key)} for key, tile in listed.items()]}
    about = {tile["id"]: tile for tile in data.get("tiles", [])}
    size, budget = Size(w=data["tilewidth"], h=data["tileheight"]), Budget(MAX_TILES, "tiles")
    budget.spend(len(about), posixpath.basename(owner))
    if data.get("image"):
        key, sheet = picture_of(parts, owner, data)
        margin, spacing = data.get("margin", 0), data.get("spacing", 0)
        columns = range(margin, sheet.shape[1] - size.w + 1, size.w + spacing)
        rows = range(margin, len(sheet) - size.h + 1, size.h + spacing)
        budget.spend(len(columns) * len(rows) - len(about), posixpath.basename(key))
        tiles = dict(enumerate(cut(key, sheet, size, columns, rows)))
        art = SourceTileset(key, size, tiles, is_as_saved=not data.get("transparentcolor"))
    else:
        tiles = {
            n: _own_picture(parts, owner, tile) for n, tile in about.items() if "image" in tile
        }
        art = SourceTileset(owner, size, tiles, is_as_saved=False)
    clips = {
        f"animation-{number}": Clip(
            frames=tuple(str(frame["tileid"]) for frame in frames),
            times=tuple(max(frame["duration"], 1) for frame in frames),
        )
        for number, tile in about.items()
        if (frames := [each for each in tile.get("animation", []) if each["tileid"] in tiles])
    }
    names = {n: f"animation-{n}" if f"animation-{n}" in clips else str(n) for n in tiles}
    roles = wang_roles(data, names, _is_solid)
    roles |= {name: role for name, role in _by_type(about, names).items() if name not in roles}
    return TiledTileset(replace(art, clips=clips, roles=roles), data, about)


def picture_of(parts: Parts, owner: str, data: Json) -> tuple[str, Pixels]:
    key, pixels = parts.picture(owner, data["image"])
    if colour := data.get("transparentcolor"):
        clear = (pixels[..., :3] == tuple(bytes.fromhex(colour[-6:]))).all(-1)
        pixels = pixels * ~clear[..., None]
    return key, pixels


def _own_picture(parts: Parts, owner: str, tile: Json) -> Tile:
    key, pixels = parts.picture(owner, tile["image"])
    w, h = tile.get("width") or pixels.shape[1], tile.get("height") or len(pixels)
    x, y = max(tile.get("x", 0), 0), max(tile.get("y", 0), 0)
    return Tile(
        key, pixels, Box(x=x, y=y, w=min(w, pixels.shape[1] - x), h=min(h, len(pixels) - y))
    )


def _is_solid(data: Json) -> bool:
    flags = (value for name, value in properties_of(data).items() if name.lower() in _SOLID)
    return any(flag in (True, "true") for flag in flags)


def _by_type(about: dict[int, Json], names: dict[int, str]) -> dict[str, TileRole]:
    kinds: dict[str, list[int]] = {}
    for number, tile in about.items():
        if number in names and (kind := type_of(tile)):
            kinds.setdefault(kind, []).append(number)
    return {
        kind: TileRole(
            solid=all(_is_solid(about[each]) for each in tiles),
            tiles={0: tuple(names[each] for each in tiles)},
        )
        for kind, tiles in kinds.items()
    }
