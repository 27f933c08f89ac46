"""A map editor's tileset: its tiles, and itself as an asset with roles."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ...imaging.files import Pixels
from ...imaging.formats.grids import atlas_of
from ...imaging.sheets import Sprite
from ...records.sprites import Atlas, Box, Clip, Size, TileRole, Tileset, Traits

MAX_TILES = 1 << 16


@dataclass(frozen=True)
class Tile:
    picture: str
    """Its key."""
    sheet: Pixels
    box: Box

    @property
    def pixels(self) -> Pixels:
        return self.sheet[self.box.y :, self.box.x :][: self.box.h, : self.box.w]


@dataclass(frozen=True)
class SourceTileset:
    key: str
    """Of the file that its asset is named for: its picture, or its own file if it has many."""
    size: Size
    tiles: dict[int, Tile]
    clips: dict[str, Clip] = field(default_factory=dict)
    roles: dict[str, TileRole] = field(default_factory=dict)
    is_as_saved: bool = True
    """Whether every tile can be drawn straight from the picture."""

    def sprite(self) -> Sprite:
        """Frames are named by the editor's numbers."""
        traits = Traits(clips=self.clips, tileset=Tileset(size=self.size, roles=self.roles))
        return Sprite({str(number): tile.pixels for number, tile in self.tiles.items()}, traits)

    def atlas(self) -> Atlas:
        boxes = {str(number): tile.box for number, tile in self.tiles.items()}
        return atlas_of(boxes, self.sprite().traits)


def cut(picture: str, sheet: Pixels, size: Size, columns: Iterable[int], rows: range) -> list[Tile]:
    """In reading order, from the left and top of each column and row."""
    return [Tile(picture, sheet, Box(x=x, y=y, w=size.w, h=size.h)) for y in rows for x in columns]
