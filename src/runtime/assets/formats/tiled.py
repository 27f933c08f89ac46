"""Reads a Tiled map, with the tilesets, templates and pictures that it names."""

import base64
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...imaging.edits import resize
from ...imaging.files import BadFile, Pixels
from ...imaging.formats.limits import inflate, reading
from ...imaging.formats.parts import Parts
from ...records.maps import (
    FLIP,
    MIRROR,
    TRANSPOSE,
    TURN_60,
    TURN_120,
    Grid,
    Layer,
    MapObject,
    MapTile,
    Number,
    TileMap,
)
from ...records.messages import Json
from ...records.sprites import Point, Size
from .map_files import Level, LevelArt, tidy
from .tiled_geometry import Geometry, Numbers
from .tiled_tilesets import (
    TILESETS,
    TiledTileset,
    picture_of,
    properties_of,
    read_tileset,
    tileset_from,
    type_of,
)
from .tilesets import MAX_TILES, SourceTileset
from .tmx import read_document

_NUMBER = (1 << 28) - 1
_WHITE = (1.0, 1.0, 1.0, 1.0)


@dataclass(frozen=True)
class _Inherited:
    """What a layer has from itself and from the groups that it is in."""

    x: float = 0
    y: float = 0
    opacity: float = 1
    visible: bool = True
    parallax: tuple[float, float] = (1, 1)
    tint: tuple[float, ...] = _WHITE

    def within(self, layer: Json) -> "_Inherited":
        colour = bytes.fromhex(css_colour(layer.get("tintcolor") or "#ffffff")[1:].ljust(8, "f"))
        across, down = self.parallax
        return _Inherited(
            self.x + layer.get("offsetx", 0),
            self.y + layer.get("offsety", 0),
            self.opacity * layer.get("opacity", 1),
            self.visible and bool(layer.get("visible", True)),
            (across * layer.get("parallaxx", 1), down * layer.get("parallaxy", 1)),
            tuple(old * new / 255 for old, new in zip(self.tint, colour, strict=True)),
        )


def is_map(data: Json) -> bool:
    return data.get("type", "map") == "map" and "tilewidth" in data and "layers" in data


def css_colour(colour: str) -> str:
    """Tiled writes the alpha first."""
    digits = bytes.fromhex(colour.lstrip("#")).hex()
    return f"#{digits[-6:].zfill(6)}{digits[-8:-6]}"


def read_tiled(parts: Parts, key: str) -> tuple[Level, list[SourceTileset]]:
    name = posixpath.basename(key)
    with reading(name, "Tiled map"):
        data = read_document(parts.read(key), name)
        if not is_map({"layers": []} | data):
            raise BadFile(f"{name} is not a Tiled map.")
        reader = _Reader(parts, key, data)
        return reader.level(), [each.art for each in reader.tilesets.values()]


class _Reader:
    def __init__(self, parts: Parts, key: str, data: Json) -> None:
        self.parts, self.key, self.name, self.data = parts, key, posixpath.basename(key), data
        self.geometry, self.cell = Geometry(data), Size(w=data["tilewidth"], h=data["tileheight"])
        self.art = LevelArt(self.name, first_number=_NUMBER + 1)
        self.tilesets: dict[int, TiledTileset] = {}
        self.first_numbers: dict[str, int] = {}
        self.templates: dict[str, Json] = {}
        self.extents: list[tuple[int, int, int, int]] = []
        for entry in data.get("tilesets", []):
            if "source" in entry:
                self._external(key, entry["source"], entry["firstgid"])
            else:
                self._add_tileset(entry["firstgid"], tileset_from(parts, key, entry))

    def _add_tileset(self, first: int, tileset: TiledTileset) -> None:
        self.art.count_cells(8 * len(tileset.art.tiles))
        self.tilesets[first] = tileset

    def _external(self, owner: str, source: str, first: int = 0) -> int:
        """Returns the number of its first tile in this map."""
        key = self.parts.locate(owner, source, TILESETS, "tileset")
        if first or key not in self.first_numbers:
            first = first or max(self.tilesets, default=0) + MAX_TILES
            self._add_tileset(first, read_tileset(self.parts, key))
            self.first_numbers[key] = first
        return self.first_numbers[key]

    def level(self) -> Level:
        data = self.data
        layers = list(self._layers(data.get("layers", []), _Inherited()))
        extent = 0, 0, data["width"], data["height"]
        if data.get("infinite") and self.extents:
            left, top, right, bottom = zip(*self.extents, strict=True)
            extent = min(left), min(top), max(right), max(bottom)
        colour = data.get("backgroundcolor")
        tile_map = TileMap(
            name=posixpath.splitext(self.name)[0],
            bounds=self.geometry.bounds(*extent),
            cell=self.cell,
            orientation=data.get("orientation", "orthogonal"),
            background=css_colour(colour) if colour else None,
            parallax_origin=Point(
                x=data.get("parallaxoriginx", 0), y=data.get("parallaxoriginy", 0)
            ),
            properties=properties_of(data),
            layers=layers,
        )
        return self.art.level(tile_map)

    def _layers(self, listed: list[Json], outer: _Inherited, path: str = "") -> Iterator[Layer]:
        """A layer in a group is named `group/layer`."""
        for data in listed:
            own, name = outer.within(data), path + data.get("name", "")
            self.art.count_cells(100)
            content: Json = {}
            if data["type"] == "group":
                inner = self._layers(data.get("layers", []), own, f"{name}/")
                for layer in inner:
                    yield layer.model_copy(
                        update={"properties": properties_of(data) | layer.properties}
                    )
                continue
            if data["type"] == "tilelayer":
                content = self._tile_layer(data, own)
            elif data["type"] == "objectgroup":
                objects = [self._object(each, own) for each in data.get("objects", [])]
                if data.get("draworder", "topdown") == "topdown":
                    objects.sort(key=lambda each: each.y + each.h if each.tile else each.y)
                content = {"objects": objects}
            elif data.get("image"):
                content = self._picture_layer(data, own)
            yield Layer(
                name=name,
                x=tidy(own.x),
                y=tidy(own.y),
                visible=own.visible,
                opacity=tidy(own.opacity),
                parallax=Point(x=own.parallax[0], y=own.parallax[1]),
                properties=properties_of(data),
                **content,
            )

    def _cells(self, layer: Json, chunk: Json) -> Numbers:
        width, height, data = chunk["width"], chunk["height"], chunk.get("data", "")
        if isinstance(data, str) and layer.get("encoding") == "base64":
            content, packing = base64.b64decode(data), layer.get("compression")
            if packing and packing not in ("zlib", "gzip"):
                raise BadFile(
                    f"{self.name} is compressed with {packing[:20]}. In Tiled's map properties, "
                    "set the tile layer format to CSV or zlib."
                )
            content = inflate(content, 4 * width * height, self.name) if packing else content
            data = np.frombuffer(content, "<u4")
        elif isinstance(data, str):
            data = data.replace(",", " ").split(None, width * height)
        if len(data) != width * height:
            title = layer.get("name", "")[:60]
            raise BadFile(f"The layer {title!r} of {self.name} has not {width}x{height} cells.")
        return np.array(data, np.int64).reshape(height, width)

    def _gather(self, layer: Json) -> tuple[Numbers, int, int]:
        """All of a layer's cells, and the column and row of the first."""
        is_infinite = self.data.get("infinite") and not layer.get("data")
        chunks = layer.get("chunks", []) if is_infinite else [layer | {"x": 0, "y": 0}]
        left, top = (min((each[axis] for each in chunks), default=0) for axis in "xy")
        right = max((each["x"] + each["width"] for each in chunks), default=0)
        bottom = max((each["y"] + each["height"] for each in chunks), default=0)
        stored = sum(abs(each["width"] * each["height"]) for each in chunks)
        self.art.count_cells(max((right - left) * (bottom - top), stored))
        cells = np.zeros((bottom - top, right - left), np.int64)
        for each in chunks:
            part = self._cells(layer, each)
            cells[each["y"] - top :, each["x"] - left :][: len(part), : part.shape[1]] = part
        return cells, left, top

    def _tile_layer(self, layer: Json, own: _Inherited) -> Json:
        cells, left, top = self._gather(layer)
        rows, columns = np.nonzero(cells & _NUMBER)
        values, columns, rows = cells[rows, columns], columns + left, rows + top
        if len(values):
            self.extents.append((columns.min(), rows.min(), columns.max() + 1, rows.max() + 1))
        x, y = self.geometry.corners(columns, rows)
        kinds = {value: self._placing(value, own) for value in np.unique(values).tolist()}
        tiles = []
        for at, down, value in np.stack([x, y, values], 1)[self.geometry.order(x, y)].tolist():
            dx, dy, number, flips = kinds[value]
            tiles.append((at + dx, down + dy, number, flips))
        grid = Grid(size=self.cell, cells=(cells & _NUMBER).tolist(), start=(left, top))
        return {"grid": grid, "tiles": tiles}

    def _placing(self, value: int, own: _Inherited) -> tuple[Number, Number, int, int]:
        """How far a tile is from its cell's corner, its number and its flips."""
        (number, tileset), flips = self._tile(value & _NUMBER, own.tint), self._flips(value)
        height = self.art.sizes[number][0 if flips & TRANSPOSE else 1]
        offset = tileset.data.get("tileoffset", {})
        dy = own.y + offset.get("y", 0) + self.cell.h - height
        return tidy(own.x + offset.get("x", 0)), tidy(dy), number, flips

    def _flips(self, value: int) -> int:
        turns = (TURN_60, TURN_120) if self.geometry.orientation == "hexagonal" else (TRANSPOSE, 0)
        return sum(bit for n, bit in enumerate((MIRROR, FLIP, *turns)) if value >> (31 - n) & 1)

    def _tile(self, number: int, tint: tuple[float, ...]) -> tuple[int, TiledTileset]:
        """A tile keeps Tiled's number. A tinted copy gets another."""
        first = max((each for each in self.tilesets if each <= number), default=0)
        tileset, index = self.tilesets.get(first), number - first
        if not tileset or index not in tileset.art.tiles:
            raise BadFile(f"{self.name} uses the tile {number}, which none of its tilesets has.")
        if (number, tint) in self.art.numbers:
            return self.art.numbers[number, tint], tileset
        if tint != _WHITE:
            self._tile(number, _WHITE)  # the layer's grid has the plain number
        about, tiles = tileset.about.get(index, {}), tileset.art.tiles
        clip = tileset.art.clips.get(f"animation-{index}")
        steps = zip(map(int, clip.frames), clip.times, strict=True) if clip else [(index, 0)]
        frames = [(self._look(tiles[n].pixels, tint, tileset.data), time) for n, time in steps]
        shapes = [
            Geometry({}).shape(each) for each in about.get("objectgroup", {}).get("objects", [])
        ]
        facts = MapTile(
            name="",
            type=type_of(about) or None,
            properties=properties_of(about) or None,
            shapes=shapes or None,
        )
        own = number if tint == _WHITE else 0
        return self.art.add((number, tint), frames, tiles[index].picture, own, facts), tileset

    def _look(self, pixels: Pixels, tint: tuple[float, ...], tileset: Json) -> Pixels:
        if tileset.get("tilerendersize") == "grid":
            pixels = resize(np.ascontiguousarray(pixels), self.cell.w, self.cell.h)
        return (
            pixels if tint == _WHITE else (pixels * np.array(tint, "f4")).round().astype(np.uint8)
        )

    def _object(self, data: Json, own: _Inherited) -> MapObject:
        self.art.count_cells(10)
        if "template" in data:
            template = self._template(data["template"])
            data = template | data | {"properties": properties_of(template) | properties_of(data)}
        thing = self.geometry.shape(data, own.x, own.y)
        if not (value := data.get("gid", 0)) & _NUMBER:
            return thing
        number, tileset = self._tile(value & _NUMBER, own.tint)
        tile = self.art.tiles[number]
        update = {
            "tile": number,
            "flips": self._flips(value) & (MIRROR | FLIP),
            "type": thing.type or tile.type or "",
            "properties": (tile.properties or {}) | thing.properties,
        }
        placed = self.geometry.aligned(thing, tileset.data, self.art.sizes[number])
        return placed.model_copy(update=update)

    def _template(self, source: str) -> Json:
        key = self.parts.locate(self.key, source, (".tx", ".tj", ".json"), "template")
        if key not in self.templates:
            with reading(name := posixpath.basename(key), "Tiled template"):
                data = read_document(self.parts.read(key), name)
                thing = self.templates[key] = dict(data["object"])
                if tileset := data.get("tileset"):
                    thing["gid"] += self._external(key, tileset["source"]) - tileset["firstgid"]
        return self.templates[key]

    def _picture_layer(self, layer: Json, own: _Inherited) -> Json:
        key, pixels = picture_of(self.parts, self.key, layer)
        look = key, own.tint, layer.get("transparentcolor")
        if look not in self.art.numbers:
            self.art.add(look, [(self._look(pixels, own.tint, {}), 0)], key)
        x, y = tidy(own.x + layer.get("x", 0)), tidy(own.y + layer.get("y", 0))
        picture = MapObject(x=x, y=y, w=pixels.shape[1], h=len(pixels), tile=self.art.numbers[look])
        repeat = bool(layer.get("repeatx")), bool(layer.get("repeaty"))
        return {"objects": [picture], "repeat": repeat}
