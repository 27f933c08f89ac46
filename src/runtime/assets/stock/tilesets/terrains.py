"""What each setting's tiles and props are made of, as terrains.toml gives it."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ..colours import towards

_BUILT = {
    "planks",
    "plates",
    "circuit",
    "checks",
    "bricks",
    "blocks",
    "ashlar",
    "slabs",
    "paving",
    "squares",
    "shingles",
    "asphalt",
}


@dataclass(frozen=True)
class Material:
    kind: str
    colours: tuple[str, ...]

    @property
    def colour(self) -> str:
        return self.colours[0]

    @property
    def second(self) -> str:
        return self.colours[min(len(self.colours), 2) - 1]

    @property
    def rough(self) -> float:
        """How far its edges wander, in units. What is built has straight ones."""
        return 0 if self.kind in _BUILT else 1


@dataclass(frozen=True)
class Terrain:
    name: str
    fill: Material
    surface: Material
    back: Material
    ledge: Material
    hazard: Material
    liquid: Material
    ground: Material
    details: tuple[Material, ...]
    path: Material
    roof: Material
    face: Material
    timber: Material
    tree: Material
    rock: Material
    plant: Material
    flower: Material
    floor: str
    """What a game with no map is played over: `ground`, `liquid` or `stars`."""


@cache
def _table() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def terrain(setting: str, palette: Sequence[str] = ()) -> Terrain:
    """With a palette, every colour takes on the nearest of its hues."""

    def material(text: str) -> Material:
        words = text.split()
        colours = [towards(word, palette) if palette else word for word in words if word[0] == "#"]
        return Material("" if text[0] == "#" else words[0], tuple(colours))

    entry = dict(_table()[setting])
    details = tuple(map(material, entry.pop("details")))
    floor = entry.pop("floor", "ground")
    return Terrain(
        setting,
        details=details,
        floor=floor,
        **{key: material(text) for key, text in entry.items()},
    )
