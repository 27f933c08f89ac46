"""Each setting's tilesets, and the single tiles and the floor that are cut from the same paint."""

import random
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

import numpy as np
from PIL import Image

from ....imaging.edits import enlarge
from ....imaging.files import Pixels
from ....imaging.sheets import Sprite
from ....imaging.tilemaps import masks_of
from ....records.errors import UsageError
from ..colours import mix, shade
from . import side_view, top_view
from .assembly import ALL_AROUND, OPEN_ABOVE, PHASES, Assembly
from .edges import ACROSS, CASES, Edges
from .materials import DETAILS, MATERIALS
from .swatch import TURN, Field, Grid, Swatch, tone
from .terrains import Material, Terrain

MAX_JOINED = 128
"""The largest tile of a tileset, whose sheet holds some hundreds."""
_VARIANTS = 8
_ABOVE, _RIGHT, _LEFT = 1, 4, 64


def tile_grid(size: int, style: str, most: int = MAX_JOINED, cell: int = 0) -> Grid:
    if not 8 <= size <= 512:
        raise UsageError(f"A tile is 8 to 512 pixels wide, not {size}.")
    return Grid(min(size, most), style == "pixel", cell)


@dataclass(frozen=True)
class _Painter:
    land: Terrain
    grid: Grid
    seed: int

    def swatch(self, purpose: str, variant: int = 0, count: int = 1) -> Swatch:
        return Swatch(self.grid, f"{self.land.name} {purpose} {self.seed}", variant, count)

    def material(self, material: Material, variant: int) -> Swatch:
        s = self.swatch(material.kind, variant)
        MATERIALS[material.kind](s, material.colour, material.second)
        return s

    def edges(self, material: Material, radius: float = 4, split: float = 8) -> Edges:
        return Edges(self.grid, radius if material.rough else 1.5, split)

    def ground(self, variant: int) -> Swatch:
        land, s = self.land, self.swatch("ground", variant, CASES)
        edges, fill = self.edges(land.fill), self.material(land.fill, variant).colour
        rim = (
            mix(land.surface.colour, land.fill.colour, 0.4) if land.surface.kind == "glow" else None
        )
        calm = "" if land.fill.kind in ("earth", "cake") else shade(land.fill.colour, -0.05)
        side_view.ground(s, edges, fill, rim, land.fill.rough, calm)
        side_view.surface(s, self.edges(land.fill, 3), land.surface.kind, land.surface.colour)
        return s

    def back(self, variant: int) -> Swatch:
        back, s = self.land.back, self.swatch("back", variant, CASES)
        side_view.back_wall(s, self.edges(back), self.material(back, variant).colour, back.rough)
        return s

    def ledge(self) -> tuple[Edges, Swatch]:
        ledge, s = self.land.ledge, self.swatch("ledge", 0, CASES)
        edges = self.edges(ledge, split=3.5)
        side_view.ledge(s, edges, self.material(ledge, 0).colour, ledge.rough)
        return edges, s

    def hazard(self) -> Swatch:
        hazard, s = self.land.hazard, self.swatch("hazard")
        side_view.hazard(s, hazard.kind, hazard.colour, hazard.second)
        return s

    def liquid(self, variant: int, phase: float) -> Swatch:
        liquid, s = self.land.liquid, self.swatch("liquid", variant)
        top_view.ripples(s, liquid.kind, liquid.colour, liquid.second, phase)
        return s

    def floors(self) -> list[Swatch]:
        """Six plain variants, and then those with details."""
        made = [self.material(self.land.ground, n) for n in range(6 + 2 * len(self.land.details))]
        for s, detail in zip(made[6:], self.land.details * 2, strict=True):
            x, y = (axis - s.own.randint(4, 8) - 0.5 for axis in (s.x, s.y))
            DETAILS[detail.kind](s, x, y, detail.colour)
        return made


def _back_wall(p: _Painter, made: Assembly) -> None:
    made.joined("wall", p.edges(p.land.back), [[p.back(n)] for n in range(3)], behind=("ground",))


def _pools(p: _Painter, made: Assembly) -> None:
    liquid, deep, surfaces = p.land.liquid, [], []
    for variant in range(4):
        frames = [p.liquid(variant, phase) for phase in PHASES]
        deep.append(made.tile(f"liquid-deep-{variant}", [s.pixels()[0] for s in frames]))
        for s, phase in zip(frames, PHASES, strict=True):
            side_view.pool(s, liquid.colour, liquid.second, phase)
        surfaces.append(made.tile(f"liquid-surface-{variant}", [s.pixels()[0] for s in frames]))
    tiles = {mask: tuple(deep if mask & _ABOVE else surfaces) for mask in masks_of("sides")}
    made.role("liquid", "sides", tiles, behind=("ground",))


def _ground(p: _Painter, made: Assembly) -> None:
    variants = [[p.ground(n)] for n in range(_VARIANTS)]
    made.joined("ground", p.edges(p.land.fill), variants, solid=True)


def _ledges(p: _Painter, made: Assembly) -> None:
    edges, ledge = p.ledge()
    cases, ends = ledge.pixels(), _LEFT | _RIGHT
    names = {
        end: made.tile(f"ledge-{end}", [edges.tile(cases, end)]) for end in (0, _RIGHT, _LEFT, ends)
    }
    made.role("ledge", "sides", {mask: (names[mask & ends],) for mask in masks_of("sides")})


def _ladders(p: _Painter, made: Assembly) -> None:
    s = p.swatch("ladder")
    side_view.ladder(s, p.land.timber.colour)
    made.plain("ladder", [s])


def _hazards(p: _Painter, made: Assembly) -> None:
    made.plain("hazard", [p.hazard()])


def _floors(p: _Painter, made: Assembly) -> None:
    made.plain("ground", p.floors(), often=6)


def _paths(p: _Painter, made: Assembly) -> None:
    path, rim = p.land.path, tone(p.land.ground.colour, -1.4)
    edges, variants = p.edges(path, 6), [p.swatch("path", n, CASES) for n in range(5)]
    for n, s in enumerate(variants):
        top_view.path(s, edges, p.material(path, n).colour, rim, path.rough)
    made.joined("path", edges, [[s] for s in variants])


def _shores(p: _Painter, made: Assembly) -> None:
    edges, (_, foam, bank) = p.edges(p.land.ground, 7), p.land.liquid.colours
    variants = [[p.swatch("shore", n, CASES) for _ in PHASES] for n in range(4)]
    for n, frames in enumerate(variants):
        for s, phase in zip(frames, PHASES, strict=True):
            fill = p.liquid(n, phase).colour
            top_view.shore(s, edges, fill, bank, foam, p.land.ground.rough, phase)
    made.joined("liquid", edges, variants, solid=True)


def _walls(p: _Painter, made: Assembly) -> None:
    edges = p.edges(p.land.face, 3.5, top_view.WALL_SPLIT)
    variants = [p.swatch("wall", n, CASES) for n in range(5)]
    for n, s in enumerate(variants):
        roof, face = (p.material(each, n).colour for each in (p.land.roof, p.land.face))
        top_view.wall(s, edges, roof, face, None, p.land.face.rough)
    made.joined("wall", edges, [[s] for s in variants], solid=True)


_ROLES = {
    "side": {
        "wall": _back_wall,
        "liquid": _pools,
        "ground": _ground,
        "ledge": _ledges,
        "ladder": _ladders,
        "hazard": _hazards,
    },
    "top": {"ground": _floors, "path": _paths, "liquid": _shores, "wall": _walls},
}


def tileset(
    land: Terrain,
    view: Literal["side", "top"],
    size: int = 48,
    style: str = "smooth",
    seed: int = 0,
    only: Collection[str] = (),
    cell: int = 0,
) -> Sprite:
    """With all of the view's roles, or `only` those."""
    p = _Painter(land, tile_grid(size, style, cell=cell), seed)
    made = Assembly(p.grid, view)
    for role, paint in _ROLES[view].items():
        if role in only or not only:
            paint(p, made)
    return made.sprite()


def single_tiles(
    land: Terrain, size: int = 48, style: str = "smooth", seed: int = 0, cell: int = 0
) -> dict[str, Pixels]:
    """Tiles for a game that joins none. `fill` and `wall` repeat both ways, the others sideways."""
    p = _Painter(land, tile_grid(size, style, size, cell), seed)
    ground, edges = p.ground(0).pixels(), p.edges(land.fill)
    return {
        "top": edges.tile(ground, OPEN_ABOVE),
        "fill": edges.tile(ground, ALL_AROUND),
        "platform": p.ledge()[1].pixels()[ACROSS],
        "wall": p.material(
            Material("bricks", (land.face if not land.face.rough else land.back).colours), 0
        ).pixels()[0],
        "spikes": p.hazard().pixels()[0],
    }


def floor(land: Terrain, style: str = "smooth", seed: int = 0, cell: int = 0) -> Image.Image:
    """Eight tiles square of the ground from above, with broad patches of light and shade."""
    p, dice = (
        _Painter(land, tile_grid(48, style, cell=cell), seed),
        random.Random(f"{land.name} {seed}"),
    )
    swatches = [p.liquid(n, n / 6) for n in range(6)] if land.floor == "liquid" else p.floors()
    variants = [s.colour for s in swatches]
    choices = [*variants, *variants[:6] * 2]
    colour: Field = np.block([[dice.choice(choices) for _ in range(8)] for _ in range(8)])
    along = (np.arange(colour.shape[-1], dtype=np.float32) + 0.5) / colour.shape[-1] * TURN
    waves = (
        (1, 2, 1),
        (2, -1, 1),
        (1, -3, 0.7),
        (3, 2, 0.6),
        (5, -7, 0.2),
        (9, 13, 0.12),
        (4, 9, 0.2),
    )
    height = sum(
        np.sin(a * along + b * along[:, None] + dice.random() * 7) * k for a, b, k in waves
    )
    strength = 0.3 if land.ground.rough else 0.15
    for steps, shape in ((-strength, height + 0.8), (strength * 0.7, 1 - height)):
        colour = colour + (tone(colour, steps) - colour) * p.grid.cover(np.asarray(shape) * 10)
    pixels = np.moveaxis(colour[:, 0] + 0.5, 0, -1).astype(np.uint8)
    return Image.fromarray(enlarge(pixels, p.grid.cell)).convert("RGBA")
