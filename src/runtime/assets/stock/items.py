"""Reads Playloom's own drawings of items. items.toml explains the notation."""

import re
from functools import cache

from .relief import Shape
from .things import load_table

_OVAL = re.compile(r"O([\d.]+) ([\d.]+) ([\d.]+)(?: ([\d.]+))?")
_BOX = re.compile(r"R([\d.]+) ([\d.]+) ([\d.]+) ([\d.]+) ([\d.]+)")


def idle_motion(name: str) -> str:
    return str(load_table("items")[name].get("idle", ""))


@cache
def item_shapes(name: str) -> list[Shape]:
    item = load_table("items")[name]
    turn = f"rotate({item.get('turn', 0)} 18 18)"
    return [_shape(line, turn) for line in item["shapes"].strip().splitlines()]


def _shape(line: str, turn: str) -> Shape:
    material, colour, path = line.split(None, 2)
    paint = f'fill="{colour}" fill-rule="evenodd"'
    if path[0] not in "MOR":
        width, path = path.split(None, 1)
        paint = (
            f'fill="none" stroke="{colour}" stroke-width="{width}" '
            'stroke-linecap="round" stroke-linejoin="round"'
        )
    path = _BOX.sub(lambda found: box(*map(float, found.groups())), path)
    path = _OVAL.sub(lambda found: oval(*map(float, found.groups("0"))), path)
    return Shape(f'<path {paint} transform="{turn}" d="{path}"/>', material)


def oval(x: float, y: float, across: float, down: float = 0) -> str:
    arc = f"a{across:.2f} {down or across:.2f} 0 1 1"
    return f"M{x - across:.2f} {y:.2f}{arc} {2 * across:.2f} 0{arc} {-2 * across:.2f} 0z"


def box(x: float, y: float, width: float, height: float, r: float) -> str:
    across, down, arc = width - 2 * r, height - 2 * r, f"a{r} {r} 0 0 1"
    return (
        f"M{x + r} {y}h{across}{arc} {r} {r}v{down}{arc} {-r} {r}"
        f"h{-across}{arc} {-r} {-r}v{-down}{arc} {r} {-r}z"
    )
