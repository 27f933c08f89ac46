"""Tiled's terrains, or Wang sets, as roles with edge rules."""

from collections import defaultdict
from collections.abc import Callable, Mapping

from ...records.messages import Json
from ...records.sprites import EdgeRule, TileRole
from ...records.text import numbered

MAX_WEIGHT = 32
_MAX_COLOURS = 254
_RULES: dict[int, EdgeRule] = {0b10101010: "corners", 0b01010101: "sides"}

Pattern = tuple[int, ...]
"""A colour for each side and corner, clockwise from above like a role's mask. 0 is none."""


def wang_roles(
    tileset: Json, names: Mapping[int, str], is_solid: Callable[[Json], bool]
) -> dict[str, TileRole]:
    """`names` has the clip or frame of each tile."""
    chances = {tile["id"]: tile.get("probability", 1) for tile in tileset.get("tiles", [])}
    roles: dict[str, TileRole] = {}
    for wang_set in tileset.get("wangsets") or _from_terrains(tileset):
        patterns = {
            tile["tileid"]: tuple(_numbers(tile["wangid"]))
            for tile in wang_set.get("wangtiles", [])
            if tile["tileid"] in names and not str(tile["wangid"]).startswith("0x")
        }
        colours = wang_set.get("colors", [])[:_MAX_COLOURS]
        for colour, (rule, masks) in _layered(patterns, len(colours)).items():
            about = colours[colour - 1]
            wanted = about.get("name") or wang_set.get("name") or "terrain"
            tiles = {mask: _weighted(ids, chances, names) for mask, ids in sorted(masks.items())}
            name = next(each for each in numbered(wanted) if each not in roles)
            roles[name] = TileRole(rule=rule, solid=is_solid(about), tiles=tiles)
    return roles


def _numbers(listed: str | list[int]) -> list[int]:
    return [int(n or -1) for n in listed.split(",")] if isinstance(listed, str) else listed


def _from_terrains(tileset: Json) -> list[Json]:
    """Before Tiled 1.5, a tile listed the terrains at its corners, row by row."""
    tiles = []
    for tile in tileset.get("tiles", []):
        if "terrain" in tile:
            a, b, c, d = (terrain + 1 for terrain in _numbers(tile["terrain"]))
            tiles.append({"tileid": tile["id"], "wangid": [0, b, 0, d, 0, c, 0, a]})
    return [{"colors": tileset.get("terrains", []), "wangtiles": tiles}]


def _layered(
    patterns: dict[int, Pattern], colours: int
) -> dict[int, tuple[EdgeRule, dict[int, list[int]]]]:
    """From the lowest colour up. Each takes the tiles where it meets one colour that is lower."""
    used = sum(1 << bit for bit in range(8) if any(each[bit] for each in patterns.values()))
    pairs: dict[frozenset[int], list[int]] = defaultdict(list)
    for tile, pattern in patterns.items():
        pairs[frozenset(c for bit, c in enumerate(pattern) if used >> bit & 1)].append(tile)

    def meets(colour: int) -> int:
        return sum(len(pair) == 2 and colour in pair for pair in pairs)

    lower, layered = [0], {}
    for colour in sorted(range(1, colours + 1), key=lambda colour: -meets(colour)):
        edges = max((pairs.get(frozenset((colour, other)), []) for other in lower), key=len)
        masks: dict[int, list[int]] = defaultdict(list)
        for tile in (*edges, *pairs.get(frozenset([colour]), [])):
            mask = sum(1 << bit for bit in range(8) if patterns[tile][bit] == colour)
            masks[mask if edges else 0].append(tile)
        if masks:
            layered[colour] = (_RULES.get(used, "blob") if edges else "none", dict(masks))
        lower.append(colour)
    return layered


def _weighted(
    tiles: list[int], chances: Mapping[int, float], names: Mapping[int, str]
) -> tuple[str, ...]:
    """Variants are equally likely, so a likelier tile is listed more often."""
    weights = {tile: chance for tile in tiles if (chance := chances.get(tile, 1)) > 0}
    weights = weights or dict.fromkeys(tiles, 1)
    least = min(weights.values())
    times = {tile: min(round(weight / least), MAX_WEIGHT) for tile, weight in weights.items()}
    return tuple(names[tile] for tile, count in times.items() for _ in range(count))
