"""Gathers the tiles that a map draws, and saves the two as one sheet with its JSON."""

import json
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...imaging.files import MAX_PIXELS, Pixels, png, read_bytes
from ...imaging.formats.limits import MAX_FRAMES, Budget, reading
from ...imaging.formats.parts import parse_json
from ...imaging.sheets import Sprite, pack
from ...records.maps import MapTile, Number, TileMap
from ...records.sprites import Clip, Traits

MAX_CELLS = 2_000_000
MAX_SIDE = 1 << 24


@dataclass(frozen=True)
class Level:
    map: TileMap
    art: Sprite
    pictures: tuple[str, ...]
    """The keys of those that its tiles come from."""


class LevelArt:
    def __init__(self, name: str, first_number: int = 1) -> None:
        self.tiles: dict[int, MapTile] = {}
        self.numbers: dict[Hashable, int] = {}
        """For each reader's own idea of a tile."""
        self.sizes: dict[int, tuple[int, int]] = {}
        self._name, self._next = name, first_number
        self._frames: dict[str, Pixels] = {}
        self._clips: dict[str, Clip] = {}
        self._pictures: dict[str, None] = {}
        self._pixels = Budget(MAX_PIXELS, "pixels in its different tiles")
        self._count = Budget(MAX_FRAMES, "different tiles")
        self._cells = Budget(MAX_CELLS, "cells and objects in all its layers")

    def count_cells(self, cells: int) -> None:
        self._cells.spend(cells, self._name)

    def add(
        self,
        key: Hashable,
        frames: list[tuple[Pixels, int]],
        picture: str = "",
        number: int = 0,
        about: MapTile | None = None,
    ) -> int:
        """A tile of one frame or more, each with its milliseconds. Returns its number."""
        if not number:
            number, self._next = self._next, self._next + 1
        moves = len(frames) > 1
        names = tuple(f"{number}-{n}" if moves else str(number) for n in range(len(frames)))
        for name, (pixels, _) in zip(names, frames, strict=True):
            self._count.spend(1, self._name)
            self._pixels.spend(pixels.size // 4, self._name)
            self._frames[name] = pixels
        if moves:
            times = tuple(max(time, 1) for _, time in frames)
            self._clips[str(number)] = Clip(frames=names, times=times)
        self.tiles[number] = (about or MapTile(name="")).model_copy(update={"name": str(number)})
        self.numbers[key], self.sizes[number] = number, frames[0][0].shape[1::-1]
        if picture:
            self._pictures[picture] = None
        return number

    def level(self, tile_map: TileMap) -> Level:
        Budget(MAX_SIDE, "pixels a side").spend(
            max(tile_map.bounds.w, tile_map.bounds.h), self._name
        )
        frames = self._frames or {"0": np.zeros((1, 1, 4), np.uint8)}
        whole = tile_map.model_copy(update={"tiles": dict(sorted(self.tiles.items()))})
        return Level(whole, Sprite(frames, Traits(clips=self._clips)), tuple(self._pictures))


def tidy(number: float) -> Number:
    """To a thousandth of a pixel, and whole where it can be."""
    rounded = round(float(number), 3)
    return int(rounded) if rounded == int(rounded) else rounded


def level_files(level: Level) -> tuple[bytes, bytes]:
    """The sheet and its JSON."""
    sheet, atlas = pack(level.art)
    data = {"type": "map", **json.loads(atlas), "map": level.map.model_dump(exclude_none=True)}
    return png(sheet), json.dumps(data, separators=(",", ":"), allow_nan=False).encode()


def read_map(file: Path) -> TileMap:
    with reading(file.name, "map"):
        return TileMap.model_validate(parse_json(read_bytes(file), file.name)["map"])
