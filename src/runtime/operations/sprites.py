"""Makes sprites, tiles and backdrops with no image model."""

import asyncio

from pydantic import Field

from ..assets.stock.specs import Batch, Look, Scenery, SpriteSpec, Style
from ..assets.style import load_style
from ..records.errors import UsageError
from ..records.text import one_line
from ..settings.project import find_project, load_project
from .batch_saving import BatchOutput, save_batch
from .context import Context
from .operation import Operation

_DRAW_YOUR_OWN = 'For a stand-in you can draw your own, with the same clips: read_guide("figures").'


class MakeSprites(Operation):
    """Make all of a game's pictures in one call, as assets/NAME.png: stock sprites (most things
    exist), your own svg or grid, and scenery (parallax backdrop, tiles, top-down floor)."""

    offered_to = ("agent",)
    family = "sprites"

    sprites: list[SpriteSpec] = Field([], max_length=48)
    scenery: list[Scenery] = []
    setting: str = Field(
        "", description="forest, space, ocean, city, dungeon, graveyard, snow, desert..."
    )
    style: Style = "smooth"
    palette: list[str] = Field([], description="use only these colours")
    screen: list[int] = Field([960, 540], min_length=2, max_length=2)
    tile: int = 48
    seed: int = 0

    def summary(self) -> str:
        return one_line(", ".join([*(spec.name for spec in self.sprites), *self.scenery]))

    async def run(self, context: Context) -> BatchOutput:
        if not (self.sprites or self.scenery):
            raise UsageError(
                'Nothing was asked for. Give `sprites`, as in [{"name": "cat"}], or `scenery`.'
            )
        palette = tuple(self.palette) or await asyncio.to_thread(_project_palette, context)
        width, height = self.screen
        look = Look(self.setting, self.style, palette, self.seed, (width, height), self.tile)
        batch, advice = await context.compute(_make, look, self.sprites, self.scenery)
        return await save_batch(context, batch, *advice)


def _project_palette(context: Context) -> tuple[str, ...]:
    """That of the project which the files go into, if any."""
    root = None if context.output else find_project(context.game.folder)
    return load_style(load_project(root)).palette if root else ()


def _make(look: Look, sprites: list[SpriteSpec], scenery: list[Scenery]) -> tuple[Batch, list[str]]:
    from ..assets.stock.pictures import make_pictures
    from ..assets.stock.scene_settings import find_setting

    batch = make_pictures(look, sprites, scenery)
    advice = [_DRAW_YOUR_OWN] if any(made.stand_in for made in batch.made) else []
    if look.palette or not look.setting.strip():
        return batch, advice
    setting = find_setting(look.setting)
    colours = ", ".join(f"{name} {colour}" for name, colour in vars(setting.palette).items())
    return batch, [*advice, f"Setting {setting.name}: {colours}. Fitting music: {setting.mood}."]
