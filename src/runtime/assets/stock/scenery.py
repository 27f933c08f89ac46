"""A setting's scenery as files: backdrop layers, tilesets, props, single tiles and the floor."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import Literal

from PIL import Image

from ...imaging.edits import trim
from ...imaging.sheets import Sprite, pack
from .backdrops import Layer, backdrop
from .canvas import Canvas
from .colours import mix
from .land import nebula, stars
from .png import with_fewer_colours
from .scene_settings import Setting
from .specs import Look, Scenery
from .tilesets.samples import sample_world
from .tilesets.settings import floor, single_tiles, tile_grid, tileset
from .tilesets.terrains import Terrain, terrain
from .world_props.catalogue import FRAME_TILES, one_prop, setting_props

_FLOOR = 384
_TILE_USES = {
    "top": "the ground's surface; repeats sideways",
    "fill": "goes under the top; repeats both ways",
    "platform": "a ledge in the upper half; repeats sideways",
    "wall": "repeats both ways",
    "block": "a crate",
    "spikes": "a hazard in the lower two thirds",
}


@dataclass(frozen=True)
class Part:
    name: str
    image: Image.Image
    use: str
    companions: dict[str, bytes] = field(default_factory=dict)


def sheet_part(name: str, sprite: Sprite, flat: bool = True) -> Part:
    """A tileset's or the props' sheet, with the names that a game needs.

    Art in `flat` tones is stored in 256 colours, which takes a third of the room.
    """
    sheet, atlas = pack(sprite)
    image = Image.fromarray(sheet)
    if flat and not sprite.traits.pixel:
        image = with_fewer_colours(image, 256)
    if joined := sprite.traits.tileset:
        roles = (key + (" (solid)" if role.solid else "") for key, role in joined.roles.items())
        use = f"{joined.size.w} px tiles that join, with a .json; roles: {', '.join(roles)}"
    else:
        states: dict[str, list[str]] = {}
        for prop, _, state in (clip.partition("-") for clip in sprite.traits.clips):
            states.setdefault(prop, []).append(state)
        clips = ", ".join(f"{prop}-{'|'.join(each)}" for prop, each in states.items())
        use = f"frames {FRAME_TILES} tiles wide, with a .json; clips: {clips}"
    return Part(name, image, use, {".json": atlas})


@dataclass
class SceneryPainter:
    """Paints each thing once, when it is first asked for."""

    setting: Setting
    look: Look

    @cached_property
    def land(self) -> Terrain:
        return terrain(self.setting.name, self.look.palette)

    @cached_property
    def layers(self) -> list[Layer]:
        return backdrop(
            self.setting, *self.look.screen, self.look.style, self.look.seed, self.look.cell
        )

    @cached_property
    def side(self) -> Sprite:
        return self.tileset("side")

    @cached_property
    def top(self) -> Sprite:
        return self.tileset("top")

    @cached_property
    def props(self) -> Sprite:
        return self.some_props(())

    def tileset(self, view: Literal["side", "top"], roles: Collection[str] = ()) -> Sprite:
        return tileset(
            self.land,
            view,
            self.look.tile,
            self.look.style,
            self.look.seed,
            roles,
            self.look.tile_cell,
        )

    def some_props(self, names: Collection[str]) -> Sprite:
        grid = tile_grid(self.look.tile, self.look.style, cell=self.look.tile_cell)
        return setting_props(self.land, self.setting.palette.ink, grid, names)

    def floor(self) -> Image.Image:
        if self.land.floor != "stars":
            return floor(self.land, self.look.style, self.look.seed, self.look.tile_cell)
        palette, pixel = self.setting.palette, self.look.style == "pixel"
        c = Canvas(
            _FLOOR, _FLOOR, f"{self.setting.name} floor {self.look.seed}", pixel, self.look.cell
        )
        c.band(0, _FLOOR, mix(palette.sky, palette.horizon, 0.15))
        nebula(c, palette)
        stars(c, palette.light, 1)
        return c.image((_FLOOR, _FLOOR), "xy")

    def block(self) -> Image.Image:
        """The crate, filling a tile."""
        size, style = self.look.tile, self.look.style
        grid = tile_grid(size, style, size, self.look.tile_cell)
        crate = one_prop(
            "crate", self.land, self.setting.palette.ink, grid.side, style, cell=1, units=18
        )
        picture = Image.fromarray(trim(next(iter(crate.frames.values()))))
        return picture.resize((size, size), Image.Resampling.NEAREST if grid.pixel else None)

    def tiles(self) -> dict[str, Image.Image]:
        """Single tiles, for a game that joins none."""
        made = single_tiles(
            self.land, self.look.tile, self.look.style, self.look.seed, self.look.tile_cell
        )
        return {
            name: Image.fromarray(made[name]) if name in made else self.block()
            for name in _TILE_USES
        }

    def parts(self, kind: Scenery, props: bool) -> Iterator[Part]:
        match kind:
            case "backdrop":
                for each in self.layers:
                    yield Part(each.name, each.image, f"repeats sideways, parallax {each.speed:g}")
            case "tiles":
                yield from (
                    Part(name, tile, _TILE_USES[name]) for name, tile in self.tiles().items()
                )
                yield sheet_part("tileset-side", self.side)
            case "floor":
                yield Part("floor", self.floor(), "seen from above; repeats both ways")
                yield sheet_part("tileset-top", self.top)
        if props:
            yield sheet_part("props", self.props)

    def scenes(self, kinds: Sequence[Scenery], cast: Sequence[Image.Image]) -> list[Image.Image]:
        """The sprites in their scenery, where a weak contrast shows."""
        palette = self.setting.palette
        behind = Image.new("RGBA", (1, 1), mix(palette.sky, palette.horizon, 0.5))
        if "backdrop" in kinds:
            behind = reduce(Image.alpha_composite, (layer.image for layer in self.layers))
        scenes = []
        if "tiles" in kinds:
            scenes.append(sample_world(self.side, self.props, cast, behind))
        elif "backdrop" in kinds:
            scenes.append(_in_a_row(behind, cast))
        if "floor" in kinds:
            scenes.append(sample_world(self.top, self.props, cast, behind))
        return scenes


def _in_a_row(scene: Image.Image, cast: Sequence[Image.Image]) -> Image.Image:
    shown = [each for each in cast if max(each.size) <= min(scene.size) // 2][:12]
    for index, each in enumerate(shown):
        x = round((index + 0.5) / len(shown) * scene.width) - each.width // 2
        y = scene.height - 24 - each.height - index % 3 * scene.height // 5
        scene.alpha_composite(each, (x, y))
    return scene
