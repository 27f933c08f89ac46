"""Makes sprites, tiles and backdrops with no image model."""

import asyncio
from typing import Literal

from pydantic import Field

from ..assets.stock.specs import Batch, Fill, Look, Scenery, SpriteSpec
from ..records.assets import OWN, Origin
from ..records.errors import UsageError
from ..records.text import one_line
from ..workspace.storage.objects import digest
from .batch_saving import BatchOutput, save_batch
from .context import Context
from .fonts import add_fonts, is_font
from .game_style import project_style, style_for
from .operation import Operation

_DRAW_YOUR_OWN = 'For a stand-in you can draw your own, with the same clips: read_guide("figures").'


class MakeSprites(Operation):
    """Make all pictures in one call, as assets/NAME.png: stock sprites (most things exist), your
    own svg or grid, and scenery (floor is top-down)."""

    offered_to = ("agent",)
    family = "sprites"

    sprites: list[SpriteSpec] = Field([], max_length=48)
    scenery: list[Scenery] = []
    extras: list[str] = Field([], max_length=48, description="effects panels font")
    setting: str = Field("", description="forest, space, city...")
    style: Literal["smooth", "pixel", "raw"] | None = None
    palette: list[str] = Field([], description="only these")
    screen: list[int] = Field([960, 540], min_length=2, max_length=2)
    tile: int = 48
    seed: int = 0

    def summary(self) -> str:
        return one_line(
            ", ".join([*(spec.name for spec in self.sprites), *self.scenery, *self.extras])
        )

    async def run(self, context: Context) -> BatchOutput:
        if not (self.sprites or self.scenery or self.extras):
            raise UsageError(
                'Nothing was asked for. Give `sprites`, as in [{"name": "cat"}], or `scenery`.'
            )
        width, height = self.screen
        asked = Look(
            self.setting, "smooth", tuple(self.palette), self.seed, (width, height), self.tile
        )
        is_only_drawings = all(spec.is_still_drawing for spec in self.sprites) and not (
            self.scenery or self.extras
        )
        style = await asyncio.to_thread(project_style, context)
        look, recorded = await asyncio.to_thread(
            style_for, style, asked, self.style, is_only_drawings
        )
        extras = [text for text in self.extras if not is_font(text)]
        sprites, fills, unread = [], {}, []
        for spec in self.sprites:
            try:
                if spec.join and spec.stock:
                    fills[spec.stock] = await _read_fill(context, spec.stock)
                sprites.append(spec)
            except UsageError as error:
                unread.append((spec.name, str(error)))
        batch, advice = await context.compute(_make, look, sprites, self.scenery, extras, fills)
        batch.failed += unread
        await add_fonts(context, batch, [*filter(is_font, self.extras)], look)
        return await save_batch(context, batch, *advice, style=recorded)


async def _read_fill(context: Context, name: str) -> Fill:
    """An asset passes on its licence and credit."""
    from ..imaging.files import read_bytes

    file = await context.input_path(name.strip())
    content, library = await asyncio.to_thread(read_bytes, file), await context.library()
    if source := library.with_hash(digest(content)):
        lineage = {"source": "edited", "made_from": (library.as_parent(source),)}
        return Fill(content, source.origin.model_copy(update=lineage))
    is_drawing = file.suffix.lower() in (".svg", ".txt")
    return Fill(
        content, Origin(source="drawn", licence=OWN) if is_drawing else Origin(source="edited")
    )


def _make(
    look: Look,
    sprites: list[SpriteSpec],
    scenery: list[Scenery],
    extras: list[str],
    fills: dict[str, Fill],
) -> tuple[Batch, list[str]]:
    from ..assets.stock.pictures import make_pictures
    from ..assets.stock.scene_settings import find_setting

    batch = make_pictures(look, sprites, scenery, extras=extras, fills=fills)
    advice = [_DRAW_YOUR_OWN] if any(made.stand_in for made in batch.made) else []
    if any(spec.join for spec in sprites) or {*scenery} - {"backdrop"}:
        advice.append('To draw maps and props: read_guide("tiles").')
    if look.palette or not look.setting.strip():
        return batch, advice
    setting = find_setting(look.setting)
    colours = ", ".join(f"{name} {colour}" for name, colour in vars(setting.palette).items())
    return batch, [*advice, f"Setting {setting.name}: {colours}. Fitting music: {setting.mood}."]
