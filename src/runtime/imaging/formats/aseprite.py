"""Reads Aseprite's own files, and flattens their layers as its export does."""

import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...records.messages import Json
from ...records.sprites import Size
from ..files import MAX_PIXELS, BadFile, Pixels
from ..sheets import Sprite
from .blend_modes import blend
from .clips import FRAME_TIME
from .limits import MAX_FRAMES, Budget, inflate, reading
from .tags import traits_from_tags

_VISIBLE, _BACKGROUND, _REFERENCE = 1, 8, 64
_HAS_OPACITY, _BLENDS_GROUPS = 1, 2
_GROUP, _TILEMAP = 1, 2
_RAW_CEL, _LINKED_CEL, _TILEMAP_CEL = 0, 1, 3
_DIRECTIONS = ("forward", "reverse", "pingpong", "pingpong_reverse")
_LEAST_COST = 4096
"""In pixels: what handling a cel or a tile costs, however small it is."""


class _Stream(io.BytesIO):
    def take(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(f"<{layout}", self.read(struct.calcsize(f"<{layout}")))

    def text(self) -> str:
        return self.read(*self.take("H")).decode("utf-8", "replace")


@dataclass(frozen=True)
class _Layer:
    index: int
    flags: int
    is_group: bool
    mode: int
    opacity: float
    tileset: int
    children: list["_Layer"] = field(default_factory=list)


@dataclass(frozen=True)
class _Cel:
    x: int
    y: int
    opacity: float
    kind: int
    z: int
    data: bytes


def is_aseprite(content: bytes) -> bool:
    return content[4:6] == b"\xe0\xa5" and content[12:14] in (b"\x08\0", b"\x10\0", b"\x20\0")


def read_aseprite(content: bytes, name: str) -> Sprite:
    """Frames are named from 0."""
    if not is_aseprite(content):
        raise BadFile(f"{name} is not an Aseprite file.")
    with reading(name, "Aseprite file"):
        return _Document(content, name).sprite()


class _Document:
    def __init__(self, content: bytes, name: str) -> None:
        self.name, self.stream = name, _Stream(content)
        header = self.stream.take("6xHHHHIH8xB99x")
        self.length, self.width, self.height, self.depth, self.flags, self.speed = header[:6]
        self.clear_index = header[6]
        Budget(MAX_FRAMES, "frames").spend(self.length, name)
        Budget(MAX_PIXELS, "pixels in all").spend(self.length * self.width * self.height, name)
        self.work = Budget(16 * MAX_PIXELS, "pixels in all its layers")
        self.palette = np.zeros((256, 4), np.uint8)
        self.has_new_palette = False
        self.layers: list[_Layer] = []
        self.levels = [self.layers]
        self.layer_count = 0
        self.cels: list[dict[int, _Cel]] = []
        self.tilesets: dict[int, Pixels] = {}
        self.tags: list[Json] = []
        self.slices: list[Json] = []

    def sprite(self) -> Sprite:
        frames, times = {}, {}
        for index in map(str, range(self.length)):
            size, magic, few, time, many = self.stream.take("IHHH2xI")
            if magic != 0xF1FA or size < 16:
                raise ValueError
            self.cels.append({})
            self._read_chunks(_Stream(self.stream.read(size - 16)), many or few)
            frames[index], times[index] = self._flat(self.layers), time or self.speed or FRAME_TIME
        whole = Size(w=self.width, h=self.height)
        return Sprite(frames, traits_from_tags(times, self.tags, self.slices, whole))

    def _read_chunks(self, frame: _Stream, count: int) -> None:
        readers = {
            0x0004: self._old_palette,
            0x0011: lambda chunk: self._old_palette(chunk, 63),
            0x2004: self._layer,
            0x2005: self._cel,
            0x2018: self._tags,
            0x2019: self._palette,
            0x2022: self._slice,
            0x2023: self._tileset,
        }
        for _ in range(count):
            size, kind = frame.take("IH")
            self.work.spend(_LEAST_COST, self.name)
            chunk = _Stream(*frame.take(f"{size - 6}s"))
            if kind in readers:
                readers[kind](chunk)

    def _old_palette(self, chunk: _Stream, top: int = 255) -> None:
        at = 0
        for _ in range(0 if self.has_new_palette else chunk.take("H")[0]):
            skip, count = chunk.take("BB")
            for index in range(at + skip, at := at + skip + (count or 256)):
                self.palette[index] = (*(value * 255 // top for value in chunk.take("3B")), 255)

    def _palette(self, chunk: _Stream) -> None:
        self.has_new_palette = True
        first, last = chunk.take("4xII8x")
        for index in range(first, min(last + 1, 256)):
            flags, *self.palette[index] = chunk.take("H4B")
            if flags & 1:
                chunk.text()

    def _layer(self, chunk: _Stream) -> None:
        flags, kind, level, mode, opacity = chunk.take("HHH4xHB3x")
        chunk.text()
        tileset = chunk.take("I")[0] if kind == _TILEMAP else 0
        is_valid = self.flags & (_BLENDS_GROUPS if kind == _GROUP else _HAS_OPACITY)
        opacity = opacity / 255 if is_valid and not flags & _BACKGROUND else 1
        layer = _Layer(self.layer_count, flags, kind == _GROUP, mode, opacity, tileset)
        self.levels[level].append(layer)
        self.levels[level + 1 :] = [layer.children]
        self.layer_count += 1

    def _cel(self, chunk: _Stream) -> None:
        layer, x, y, opacity, kind, z = chunk.take("HhhBHh5x")
        if kind != _LINKED_CEL:
            self.cels[-1][layer] = _Cel(x, y, opacity / 255, kind, z, chunk.read())
        elif linked := self.cels[chunk.take("H")[0]].get(layer):
            self.cels[-1][layer] = replace(linked, x=x, y=y, opacity=opacity / 255, z=z)

    def _tags(self, chunk: _Stream) -> None:
        for _ in range(*chunk.take("H8x")):
            first, last, way, repeat = chunk.take("HHBH10x")
            span = {"from": first, "to": last, "direction": _DIRECTIONS[way % 4], "repeat": repeat}
            self.tags.append({"name": chunk.text(), **span})

    def _slice(self, chunk: _Stream) -> None:
        """Its first key, as Aseprite's JSON has it."""
        count, flags = chunk.take("II4x")
        name, key = chunk.text(), {}
        if count:
            key["bounds"] = dict(zip("xywh", chunk.take("4xiiII"), strict=True))
            if flags & 1:
                key["center"] = dict(zip("xywh", chunk.take("iiII"), strict=True))
            if flags & 2:
                key["pivot"] = dict(zip("xy", chunk.take("ii"), strict=True))
            self.slices.append({"name": name, "keys": [key]})

    def _tileset(self, chunk: _Stream) -> None:
        number, flags, count, width, height = chunk.take("IIIHH16x")
        title = chunk.text()
        if not flags & 2:
            raise BadFile(f"{self.name} keeps its tileset {title!r} in another file. Embed it.")
        (size,) = chunk.take("8xI" if flags & 1 else "I")
        values = self._values(chunk.read(size), width, height * count, self.depth // 8)
        self.tilesets[number] = values.reshape(count, height, width, self.depth // 8)

    def _spend(self, width: int, height: int) -> None:
        Budget(MAX_PIXELS, "pixels in one cel").spend(width * height, self.name)
        self.work.spend(max(width * height, _LEAST_COST), self.name)

    def _values(self, data: bytes, width: int, height: int, each: int, raw: bool = False) -> Pixels:
        self._spend(width, height)
        size = width * height * each
        content = data[:size] if raw else inflate(data, size, self.name)
        return np.frombuffer(content, np.uint8).reshape(height, width, each)

    def _colours(self, values: Pixels, layer: _Layer) -> Pixels:
        if self.depth != 8:
            return values if self.depth == 32 else values[..., [0, 0, 0, 1]]
        palette = self.palette.copy()
        if not layer.flags & _BACKGROUND:
            palette[self.clear_index] = 0
        return palette[values[..., 0]]

    def _picture(self, cel: _Cel, layer: _Layer) -> Pixels:
        data = _Stream(cel.data)
        width, height = data.take("HH")
        if cel.kind != _TILEMAP_CEL:
            values = self._values(data.read(), width, height, self.depth // 8, cel.kind == _RAW_CEL)
            return self._colours(values, layer)
        bits, number, mirror, flip, turn = data.take("HIIII10x")
        tiles = self.tilesets[layer.tileset]
        _, down, across, _ = tiles.shape
        self._spend(width * across, height * down)
        cells = self._values(data.read(), width, height, bits // 8).view(f"<u{bits // 8}")[..., 0]
        kinds, places = np.unique(cells, return_inverse=True)
        self.work.spend(len(kinds) * _LEAST_COST, self.name)
        drawn = np.zeros((len(kinds), down, across, 4), np.uint8)
        for target, cell in zip(drawn, kinds.tolist(), strict=True):
            if cell & number < len(tiles):
                tile = self._colours(tiles[cell & number], layer)
                tile = tile.swapaxes(0, 1) if cell & turn and down == across else tile
                target[:] = tile[:: -1 if cell & flip else 1, :: -1 if cell & mirror else 1]
        laid = drawn[places.reshape(height, width)]
        return laid.swapaxes(1, 2).reshape(height * down, width * across, 4)

    def _shown(self, layers: list[_Layer]) -> Iterator[_Layer]:
        self.work.spend(64 * len(layers), self.name)
        for layer in layers:
            if layer.flags & _VISIBLE and not layer.flags & _REFERENCE:
                if layer.is_group and not self.flags & _BLENDS_GROUPS:
                    yield from self._shown(layer.children)
                else:
                    yield layer

    def _flat(self, layers: list[_Layer]) -> Pixels:
        """The newest frame, as these layers show it."""
        self._spend(self.width, self.height)
        canvas, cels = np.zeros((self.height, self.width, 4), np.uint8), self.cels[-1]

        def order(layer: _Layer) -> tuple[int, int]:
            z = cels[layer.index].z if layer.index in cels else 0
            return layer.index + z, z

        for layer in sorted(self._shown(layers), key=order):
            if layer.is_group:
                blend(canvas, self._flat(layer.children), 0, 0, layer.opacity, layer.mode)
            elif cel := cels.get(layer.index):
                opacity = layer.opacity * cel.opacity
                blend(canvas, self._picture(cel, layer), cel.x, cel.y, opacity, layer.mode)
        return canvas
