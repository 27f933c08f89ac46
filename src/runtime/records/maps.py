"""The one shape of a map. It is the key `map` in the JSON of the sheet that holds its tiles."""

from typing import Literal

from pydantic import JsonValue

from .base import Record
from .sprites import Box, Point, Size

MAP = ".map"
"""`level.tmx` becomes `level.map.png` and `level.map.json`."""

MIRROR, FLIP, TRANSPOSE, TURN_60, TURN_120 = 1, 2, 4, 8, 16
"""The bits of a tile's flips. It is transposed, then mirrored and flipped, then turned."""

Number = int | float
Properties = dict[str, JsonValue]
Shape = Literal["rectangle", "ellipse", "point", "polygon", "polyline", "text"]


class MapObject(Record):
    id: int | str = 0
    name: str = ""
    type: str = ""
    shape: Shape = "rectangle"
    x: Number
    y: Number
    """The top left corner, which it turns around."""
    w: Number = 0
    h: Number = 0
    angle: Number = 0
    """Degrees, clockwise."""
    points: list[tuple[Number, Number]] | None = None
    """From `x` and `y`."""
    text: str | None = None
    tile: int | None = None
    flips: int = 0
    visible: bool = True
    properties: Properties = {}


class MapTile(Record):
    name: str
    """Of a clip, or else of a frame."""
    type: str | None = None
    properties: Properties | None = None
    shapes: list[MapObject] | None = None
    """For collisions, from the tile's corner."""


class Grid(Record):
    size: Size
    cells: list[list[int]]
    """Rows of numbers, with 0 for nothing: those of tiles, or the values that `names` explains."""
    start: tuple[int, int] = (0, 0)
    """The column and row of the first cell."""
    names: dict[int, str] | None = None


class Layer(Record):
    name: str
    x: Number = 0
    y: Number = 0
    """The corner of cell 0, 0. Tiles and objects have been moved by it already."""
    visible: bool = True
    opacity: Number = 1
    parallax: Point = Point(x=1, y=1)
    repeat: tuple[bool, bool] = (False, False)
    """Whether its picture repeats across, and down."""
    grid: Grid | None = None
    tiles: list[tuple[Number, ...]] = []
    """Left, top, tile, flips and perhaps opacity, in the order of drawing."""
    objects: list[MapObject] = []
    properties: Properties = {}


class Neighbour(Record):
    name: str
    side: str


class TileMap(Record):
    """All places are in pixels."""

    name: str
    bounds: Box
    cell: Size
    orientation: Literal["orthogonal", "isometric", "staggered", "hexagonal"] = "orthogonal"
    background: str | None = None
    parallax_origin: Point = Point(x=0, y=0)
    world: Point | None = None
    neighbours: list[Neighbour] = []
    properties: Properties = {}
    tiles: dict[int, MapTile] = {}
    layers: list[Layer]
    """From the back to the front."""
