"""Gathers painted roles into a tileset: a frame or a clip for each mask of neighbours."""

from collections.abc import Sequence

from ....imaging.files import Pixels
from ....imaging.sheets import Sprite
from ....imaging.tilemaps import masks_of
from ....records.sprites import Clip, EdgeRule, Size, TileRole, Tileset, Traits, View
from .edges import Edges
from .swatch import Grid, Swatch

PHASES = (0, 0.25, 0.5, 0.75)
"""The moments of a liquid's loop."""
ALL_AROUND = 255
OPEN_ABOVE = 0b01111100
_FRAME_TIME = 200
_LONG_EDGES = (OPEN_ABOVE, 0b11110001, 0b11000111, 0b00011111, 0b01000100, 0b00010001)
"""The masks that come in runs, and so need variants."""
_EDGE_VARIANTS = 3


class Assembly:
    def __init__(self, grid: Grid, view: View) -> None:
        self.grid, self._view = grid, view
        self._frames: dict[str, Pixels] = {}
        self._clips: dict[str, Clip] = {}
        self._roles: dict[str, TileRole] = {}

    def tile(self, name: str, frames: Sequence[Pixels]) -> str:
        """Stores a frame, or a clip of several, and returns its name."""
        if len(frames) == 1:
            self._frames[name] = frames[0]
        else:
            named = {f"{name}.{index}": frame for index, frame in enumerate(frames)}
            self._frames |= named
            self._clips[name] = Clip(frames=tuple(named), times=(_FRAME_TIME,) * len(named))
        return name

    def role(
        self, name: str, rule: EdgeRule, tiles: dict[int, tuple[str, ...]], solid: bool = False,
        behind: tuple[str, ...] = (),
    ) -> None:  # fmt: skip
        self._roles[name] = TileRole(rule=rule, solid=solid, tiles=tiles, behind=behind)

    def plain(self, name: str, variants: Sequence[Swatch], often: int = 0) -> None:
        """A role with no edges. Its first `often` variants come up four times as often."""
        names = [self.tile(f"{name}-{n}", each.pixels()) for n, each in enumerate(variants)]
        self.role(name, "none", {0: (*names, *names[:often] * 3)})

    def joined(
        self, name: str, edges: Edges, variants: Sequence[Sequence[Swatch]], solid: bool = False,
        behind: tuple[str, ...] = (),
    ) -> None:  # fmt: skip
        """A role of 47 shapes. Each variant is its five cases, for each frame."""
        painted = [[frame.pixels() for frame in variant] for variant in variants]
        edge_variants = _EDGE_VARIANTS if len(painted[0]) == 1 else 1
        tiles = {}
        for mask in masks_of("blob"):
            count = (
                len(painted) if mask == ALL_AROUND else edge_variants if mask in _LONG_EDGES else 1
            )
            tiles[mask] = tuple(
                self.tile(f"{name}-{mask}-{n}", [edges.tile(cases, mask) for cases in frames])
                for n, frames in enumerate(painted[:count])
            )
        self.role(name, "blob", tiles, solid, behind)

    def sprite(self) -> Sprite:
        grid = self.grid
        tileset = Tileset(size=Size(w=grid.size, h=grid.size), roles=self._roles)
        pixel = grid.cell if grid.pixel else 0
        traits = Traits(clips=self._clips, view=self._view, pixel=pixel, tileset=tileset)
        return Sprite(self._frames, traits)
