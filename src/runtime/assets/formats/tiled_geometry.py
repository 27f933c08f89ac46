"""Where Tiled puts a map's cells and objects, in each of its orientations."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...records.maps import MapObject, Shape
from ...records.messages import Json
from ...records.sprites import Box
from .map_files import tidy
from .tiled_tilesets import properties_of, type_of

Numbers = NDArray[np.int64]
_SHAPES: tuple[Shape, ...] = ("ellipse", "point", "polygon", "polyline", "text")


@dataclass(frozen=True)
class Geometry:
    map: Json

    @property
    def orientation(self) -> str:
        return str(self.map.get("orientation", "orthogonal"))

    def corners(self, columns: Numbers, rows: Numbers) -> tuple[Numbers, Numbers]:
        """The left and top of these cells."""
        w, h = self.map["tilewidth"], self.map["tileheight"]
        if self.orientation == "orthogonal":
            return columns * w, rows * h
        if self.orientation == "isometric":
            return (columns - rows + self.map["height"] - 1) * w // 2, (columns + rows) * h // 2
        side = self.map.get("hexsidelength", 0) if self.orientation == "hexagonal" else 0
        even = self.map.get("staggerindex") == "even"
        if self.map.get("staggeraxis") == "x":
            return columns * ((w + side) // 2), rows * h + (columns + even) % 2 * (h // 2)
        return columns * w + (rows + even) % 2 * (w // 2), rows * ((h + side) // 2)

    def order(self, x: Numbers, y: Numbers) -> Numbers:
        """In which to draw cells with these corners."""
        is_plain = self.orientation == "orthogonal"
        way = self.map.get("renderorder", "right-down") if is_plain else "right-down"
        return np.lexsort((-x if "left" in way else x, -y if "up" in way else y))

    def bounds(self, left: int, top: int, right: int, bottom: int) -> Box:
        """Of the cells from `left`, `top` up to `right`, `bottom`."""
        across = np.array([left, left + 1, right - 2, right - 1]).clip(left, right - 1)
        down = np.array([top, top + 1, bottom - 2, bottom - 1]).clip(top, bottom - 1)
        x, y = self.corners(*np.meshgrid(across, down))
        w, h = np.ptp(x) + self.map["tilewidth"], np.ptp(y) + self.map["tileheight"]
        return Box(x=int(x.min()), y=int(y.min()), w=int(w), h=int(h))

    def _projected(self, x: float, y: float) -> tuple[float, float]:
        if self.orientation != "isometric":
            return x, y
        return (x - y) * self.map["tilewidth"] / self.map["tileheight"] / 2, (x + y) / 2

    def shape(self, data: Json, dx: float = 0, dy: float = 0) -> MapObject:
        """An object, less its tile."""
        x, y = self._projected(data.get("x", 0), data.get("y", 0))
        w, h = data.get("width", 0), data.get("height", 0)
        shape: Shape = next((each for each in _SHAPES if data.get(each)), "rectangle")
        points = [(p["x"], p["y"]) for p in data.get("polygon") or data.get("polyline") or []]
        if self.orientation == "isometric":
            x += self.map["height"] * self.map["tilewidth"] / 2
            if shape == "rectangle" and "gid" not in data and (w or h):
                shape, points = "polygon", [(0, 0), (w, 0), (w, h), (0, h)]
        points = [self._projected(*point) for point in points]
        return MapObject(
            id=data.get("id", 0),
            name=data.get("name", ""),
            type=type_of(data),
            shape=shape,
            x=tidy(x + dx),
            y=tidy(y + dy),
            w=tidy(w),
            h=tidy(h),
            angle=tidy(data.get("rotation", 0)),
            points=[(tidy(x), tidy(y)) for x, y in points] or None,
            text=data["text"].get("text", "") if shape == "text" else None,
            visible=bool(data.get("visible", True)),
            properties=properties_of(data),
        )

    def aligned(self, thing: MapObject, tileset: Json, size: tuple[int, int]) -> MapObject:
        """A tile's object is placed by a point of its tileset's choice. This gives its corner."""
        point = tileset.get("objectalignment", "unspecified")
        if point == "unspecified":
            point = "bottom" if self.orientation == "isometric" else "bottomleft"
        w, h, offset = thing.w or size[0], thing.h or size[1], tileset.get("tileoffset", {})
        across = 0 if "left" in point else 1 if "right" in point else 0.5
        down = 0 if "top" in point else 1 if "bottom" in point else 0.5
        dx = (offset.get("x", 0) / size[0] - across) * w
        dy = (offset.get("y", 0) / size[1] - down) * h
        cosine, sine = math.cos(math.radians(thing.angle)), math.sin(math.radians(thing.angle))
        x, y = thing.x + dx * cosine - dy * sine, thing.y + dx * sine + dy * cosine
        return thing.model_copy(update={"x": tidy(x), "y": tidy(y), "w": w, "h": h})
