"""Chooses and draws the tiles of a map by a tileset's edge rules, as `kit/tiles.js` does."""

from collections.abc import Iterator, Mapping, Sequence

from PIL import Image

from ..records.sprites import NEIGHBOURS, EdgeRule, TileRole, Tileset
from .sheets import Sprite

Legend = Mapping[str, Sequence[str]]
"""The roles that each letter of a map stands for."""

_SIDES = 0b01010101
_CORNERS = 0b10101010


def reduced(mask: int, rule: EdgeRule) -> int:
    """Leaves out the neighbours that the rule does not count."""
    flanked = (mask << 1) & (mask >> 1 | mask << 7) & mask & _CORNERS
    sides = mask & _SIDES
    return {"none": 0, "sides": sides, "corners": flanked, "blob": sides | flanked}[rule]


def masks_of(rule: EdgeRule) -> list[int]:
    return sorted({reduced(mask, rule) for mask in range(256)})


def choose(role: TileRole, neighbours: int, column: int, row: int) -> str | None:
    """A variant that depends on the place alone. The most alike mask stands in for one it lacks."""
    wanted = reduced(neighbours, role.rule)

    def unlike(mask: int) -> tuple[int, int]:
        differ = mask ^ wanted
        return (differ & _SIDES).bit_count() * 5 + (differ & _CORNERS).bit_count(), mask

    drawn = [mask for mask, variants in role.tiles.items() if variants]
    if not drawn:
        return None
    variants = role.tiles.get(wanted) or role.tiles[min(drawn, key=unlike)]
    mixed = (column * 0x27D4EB2D ^ row * 0x165667B1) & 0xFFFFFFFF
    mixed = (mixed ^ mixed >> 15) * 0x2C1B3C6D & 0xFFFFFFFF
    return variants[(mixed >> 12) % len(variants)]


def tiles_at(
    tileset: Tileset, rows: Sequence[str], legend: Legend, column: int, row: int
) -> Iterator[str]:
    """A cell's tiles, from the lowest. Beyond the map, its edge is taken to go on."""
    last = max(map(len, rows)) - 1

    def roles(x: int, y: int) -> Sequence[str]:
        line = rows[min(max(y, 0), len(rows) - 1)].ljust(last + 1)
        return legend.get(line[min(max(x, 0), last)], ())

    here, around = roles(column, row), [roles(column + x, row + y) for x, y in NEIGHBOURS]
    for name, role in tileset.roles.items():
        hidden = any(each in role.behind for each in here) and any(name in each for each in around)
        if name in here or hidden:
            joins = {name, *role.behind}
            mask = sum(1 << bit for bit, each in enumerate(around) if not joins.isdisjoint(each))
            if tile := choose(role, mask, column, row):
                yield tile


def draw_map(sprite: Sprite, rows: Sequence[str], legend: Legend, frame: int = 0) -> Image.Image:
    tileset, clips = sprite.traits.tileset, sprite.traits.clips
    assert tileset
    width, height, columns = tileset.size.w, tileset.size.h, max(map(len, rows))
    picture = Image.new("RGBA", (columns * width, len(rows) * height))
    for row in range(len(rows)):
        for column in range(columns):
            for tile in tiles_at(tileset, rows, legend, column, row):
                frames = clips[tile].frames if tile in clips else (tile,)
                pixels = sprite.frames[frames[frame % len(frames)]]
                picture.alpha_composite(Image.fromarray(pixels), (column * width, row * height))
    return picture
