"""Reads an LDtk project: a map for each level, and its tilesets."""

import posixpath
from collections.abc import Iterator

import numpy as np

from ...imaging.edits import crop
from ...imaging.files import BadFile, check_size
from ...imaging.formats.limits import Budget, reading
from ...imaging.formats.parts import Parts, parse_json
from ...records.maps import Grid, Layer, MapObject, MapTile, Neighbour, Number, Properties, TileMap
from ...records.messages import Json
from ...records.sprites import Box, Point, Size, TileRole
from .map_files import MAX_CELLS, Level, LevelArt, tidy
from .tilesets import MAX_TILES, SourceTileset, cut

MAX_LEVELS = 1000
_SIDES = {"n": "up", "s": "down", "w": "left", "e": "right", ">": "above", "<": "below"}


def is_project(data: Json) -> bool:
    return "defs" in data and "jsonVersion" in data


def read_ldtk(parts: Parts, key: str) -> tuple[list[Level], list[SourceTileset]]:
    name = posixpath.basename(key)
    with reading(name, "LDtk project"):
        project = _Project(parts, key, parse_json(parts.read(key), name))
        return list(project.levels()), list(project.tilesets.values())


def _fields(owner: Json) -> Properties:
    return {each["__identifier"]: each["__value"] for each in owner.get("fieldInstances", [])}


class _Project:
    def __init__(self, parts: Parts, key: str, data: Json) -> None:
        self.parts, self.key, self.name, self.data = parts, key, posixpath.basename(key), data
        self.cells = Budget(4 * MAX_CELLS, "cells in all its levels")
        self.layers = {each["uid"]: each for each in data["defs"].get("layers", [])}
        # One with no path is the editor's own sheet of icons.
        self.listed = {each["uid"]: each for each in data["defs"]["tilesets"] if each["relPath"]}
        self.tilesets = {uid: self._tileset(each) for uid, each in self.listed.items()}

    def _tileset(self, data: Json) -> SourceTileset:
        key, sheet = self.parts.picture(self.key, data["relPath"])
        side, margin = data["tileGridSize"], data.get("padding", 0)
        step, size = side + data.get("spacing", 0), Size(w=side, h=side)
        columns, rows = (range(margin, length - margin, step) for length in sheet.shape[1::-1])
        Budget(MAX_TILES, "tiles").spend(len(columns) * len(rows), posixpath.basename(key))
        self.cells.spend(8 * len(columns) * len(rows), self.name)
        every = enumerate(cut(key, sheet, size, columns, rows))
        tiles = {number: tile for number, tile in every if tile.pixels.shape[:2] == (side, side)}
        roles = {
            tag["enumValueId"]: TileRole(tiles={0: names})
            for tag in data.get("enumTags", [])
            if (names := tuple(str(each) for each in tag["tileIds"] if each in tiles))
        }
        return SourceTileset(key, size, tiles, roles=roles)

    def levels(self) -> Iterator[Level]:
        worlds = [self.data, *self.data.get("worlds", [])]
        listed = [level for world in worlds for level in world.get("levels", [])]
        Budget(MAX_LEVELS, "levels").spend(len(listed), self.name)
        names = {each.get("iid"): each["identifier"] for each in listed}
        for level in listed:
            if level.get("layerInstances") is None:
                key = self.parts.locate(self.key, level["externalRelPath"], (".ldtkl",), "level")
                level = parse_json(self.parts.read(key), posixpath.basename(key))
            yield self._level(level, names)

    def _level(self, data: Json, names: dict[str, str]) -> Level:
        art, listed = LevelArt(f"{self.name}'s {data['identifier'][:60]}"), data["layerInstances"]
        is_bare = not any(each.get("gridTiles") or each.get("autoLayerTiles") for each in listed)
        layers = [self._layer(each, art, is_bare) for each in reversed(listed)]
        if data.get("bgRelPath") and data.get("__bgPos"):
            layers.insert(0, self._backdrop(data, art))
        side = min((each["__gridSize"] for each in listed), default=16)
        neighbours = [
            Neighbour(name=names[each["levelIid"]], side=_SIDES.get(each["dir"], each["dir"]))
            for each in data.get("__neighbours", [])
            if each.get("levelIid", "") in names
        ]
        colour = data.get("__bgColor")
        tile_map = TileMap(
            name=data["identifier"],
            bounds=Box(x=0, y=0, w=data["pxWid"], h=data["pxHei"]),
            cell=Size(w=side, h=side),
            background=f"#{int(colour.lstrip('#')[:6], 16):06x}" if colour else None,
            parallax_origin=Point(x=data["pxWid"] / 2, y=data["pxHei"] / 2),
            world=Point(x=data.get("worldX", 0), y=data.get("worldY", 0)),
            neighbours=neighbours,
            properties=_fields(data),
            layers=layers,
        )
        return art.level(tile_map)

    def _backdrop(self, level: Json, art: LevelArt) -> Layer:
        key, pixels = self.parts.picture(self.key, level["bgRelPath"])
        place = level["__bgPos"]
        left, top, w, h = map(int, place["cropRect"])
        number = art.add(key, [(pixels[top : top + max(h, 1), left : left + max(w, 1)], 0)], key)
        (x, y), (across, down) = place["topLeftPx"], place["scale"]
        picture = MapObject(x=x, y=y, w=tidy(w * across), h=tidy(h * down), tile=number)
        return Layer(name="background", objects=[picture])

    def _layer(self, data: Json, art: LevelArt, is_bare: bool) -> Layer:
        """Where a level has no tiles at all, an IntGrid is drawn in its colours."""
        side, columns, rows = data["__gridSize"], data["__cWid"], data["__cHei"]
        x, y = data.get("__pxTotalOffsetX", 0), data.get("__pxTotalOffsetY", 0)
        rules = self.layers.get(data.get("layerDefUid"), {})
        placed = [*data.get("autoLayerTiles", []), *data.get("gridTiles", [])]
        entities = data.get("entityInstances", [])
        cost = abs(columns * rows) + len(placed) + 10 * len(entities) + 100
        art.count_cells(cost)
        self.cells.spend(cost, self.name)
        cells, tiles = np.zeros((rows, columns), np.int64), list[tuple[Number, ...]]()
        uid = data.get("__tilesetDefUid", -1)
        for each in placed if uid in self.tilesets else []:
            size, (left, top) = self.tilesets[uid].size, each["px"]
            number = self._tile(art, uid, (*each["src"], size.w, size.h), each.get("t"))
            at = (
                tidy(x + left + rules.get("tilePivotX", 0) * (side - size.w)),
                tidy(y + top + rules.get("tilePivotY", 0) * (side - size.h)),
            )
            opacity = [each["a"]] if each.get("a", 1) != 1 else []
            tiles.append((*at, number, each.get("f", 0) & 3, *opacity))
            if 0 <= top // side < rows and 0 <= left // side < columns:
                cells[top // side, left // side] = number
        names = None
        if data["__type"] == "IntGrid":
            values = {each["value"]: each for each in rules.get("intGridValues", [])}
            names = {value: each.get("identifier") or str(value) for value, each in values.items()}
            cells = np.array(data["intGridCsv"], np.int64).reshape(rows, columns)
            for row, column in np.argwhere(cells).tolist() if is_bare else []:
                colour = values.get(cells[row, column], {}).get("color", "#808080")
                tiles.append((x + column * side, y + row * side, _swatch(art, colour, side), 0))
        grid = Grid(size=Size(w=side, h=side), cells=cells.tolist(), names=names)
        return Layer(
            name=data["__identifier"],
            x=x,
            y=y,
            visible=data.get("visible", True),
            opacity=data.get("__opacity", 1),
            parallax=Point(**{a: 1 - rules.get(f"parallaxFactor{a.upper()}", 0) for a in "xy"}),
            grid=None if data["__type"] == "Entities" else grid,
            tiles=tiles,
            objects=[self._entity(each, art, x, y) for each in entities],
        )

    def _tile(self, art: LevelArt, uid: int, box: tuple[int, ...], index: int | None = None) -> int:
        if (uid, box) in art.numbers:
            return art.numbers[uid, box]
        data = self.listed[uid]
        key, sheet = self.parts.picture(self.key, data["relPath"])
        x, y, w, h = box
        if not (0 <= x < sheet.shape[1] and 0 <= y < len(sheet)):
            raise BadFile(f"{self.name} uses a tile at {x},{y}, outside {posixpath.basename(key)}.")
        pixels = crop(sheet, (x, y, min(w, sheet.shape[1] - x), min(h, len(sheet) - y)))
        tags = [tag["enumValueId"] for tag in data.get("enumTags", []) if index in tag["tileIds"]]
        notes = [each["data"] for each in data.get("customData", []) if each["tileId"] == index]
        properties = dict.fromkeys(tags, True) | ({"data": notes[0]} if notes else {})
        about = MapTile(name="", type=next(iter(tags), None), properties=properties or None)
        return art.add((uid, box), [(pixels, 0)], key, about=about)

    def _entity(self, data: Json, art: LevelArt, dx: int, dy: int) -> MapObject:
        """Its tile is the editor's icon for it, so is not drawn unless the game asks."""
        (x, y), (across, down), w, h = data["px"], data["__pivot"], data["width"], data["height"]
        icon, tile = data.get("__tile") or {}, None
        if icon.get("tilesetUid") in self.tilesets and "w" in icon:
            tile = self._tile(art, icon["tilesetUid"], tuple(icon[key] for key in "xywh"))
        return MapObject(
            id=data.get("iid", 0),
            type=data["__identifier"],
            x=tidy(dx + x - across * w),
            y=tidy(dy + y - down * h),
            w=w,
            h=h,
            tile=tile,
            visible=False,
            properties=_fields(data),
        )


def _swatch(art: LevelArt, colour: str, side: int) -> int:
    if (colour, side) not in art.numbers:
        check_size(side, side, "A cell", BadFile)
        pixels = np.full((side, side, 4), (*bytes.fromhex(colour[1:7]), 255), np.uint8)
        art.add((colour, side), [(pixels, 0)])
    return art.numbers[colour, side]
