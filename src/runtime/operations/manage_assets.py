"""Imports, renames, swaps and deletes assets, and sets their licences and the project's style."""

import asyncio
import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from pydantic import Field, ValidationError

from ..assets import changes
from ..assets.changes import Changes
from ..assets.library import Library
from ..assets.style import style_after
from ..records.errors import UsageError
from .asset_operation import AssetOperation
from .context import Context

_SHEET_OPTIONS = {"grid", "frame", "margin", "spacing", "clips", "fps"}


class ImportAssets(AssetOperation):
    """Import pictures, sounds, Aseprite files, atlases, maps, folders, or a pack's ZIP."""

    sources: list[str]
    licence: str = Field("", description="Default: what a pack says.")
    credit: str = Field("", description="Who made it.")
    grid: str = Field("", description="A plain sheet's columns and rows, such as 4x2.")
    frame: str = Field("", description="The size of its frames, such as 32x32.")
    margin: int = Field(0, ge=0, description="Pixels around its frames.")
    spacing: int = Field(0, ge=0, description="Pixels between its frames.")
    clips: str = Field("", description="A row each, as idle,walk. Or idle:0-3,walk:4-9@12.")
    fps: float = Field(0, ge=0, le=1000, description="Default: the file's, or 10.")

    @classmethod
    def with_options(cls, sources: list[str], text: str) -> Self:
        """From options as they are typed: `--grid 4x2 --clips idle,walk`."""
        before, *options = re.split(r"(?:^|\s)--", text.strip())
        pairs = (re.sub(r"[\s=]+", "=", each.strip(), count=1).partition("=") for each in options)
        given = {key: value.strip("\"'") for key, _, value in pairs}
        with suppress(ValidationError):
            if not before and given.keys() <= _SHEET_OPTIONS:
                return cls.model_validate({"sources": sources, **given})
        raise UsageError(
            "A plain sheet takes --grid 4x2 or --frame 32x32, with --margin N, --spacing N, "
            "--fps N and --clips idle,walk or --clips idle:0-3,walk:4-9."
        )

    async def plan(self, context: Context, library: Library) -> Changes:
        from ..assets.imports import Reach, import_assets
        from ..imaging.layouts import parse_layout

        async def permit(part: Path) -> None:
            await context.input_path(os.path.relpath(part, context.root))

        layout = parse_layout(
            self.grid, self.frame, self.margin, self.spacing, self.clips, self.fps
        )
        reach = Reach(context.root, permit) if context.root else Reach()
        sources = [await context.input_path(name) for name in self.sources]
        imported = await import_assets(library, sources, self.licence, self.credit, layout, reach)
        return await asyncio.to_thread(changes.with_style_offer, library, imported)


class RenameAsset(AssetOperation):
    """Rename an asset, and update the files that name it."""

    name: str
    new_name: str

    async def plan(self, context: Context, library: Library) -> Changes:
        asset = library.find(self.name)
        await context.input_path(asset.path)  # git may not ignore it under its new name
        return await asyncio.to_thread(changes.rename, library, asset, self.new_name)


class DeleteAsset(AssetOperation):
    """Delete an asset."""

    name: str
    force: bool = Field(False, description="Even if the game uses it.")

    async def plan(self, context: Context, library: Library) -> Changes:
        return await asyncio.to_thread(changes.delete, library, library.find(self.name), self.force)


class SetLicence(AssetOperation):
    """Set an asset's licence: a name such as CC-BY-4.0, `own` or `unknown`."""

    name: str
    terms: str
    credit: str | None = Field(None, description="Who made it.")

    async def plan(self, context: Context, library: Library) -> Changes:
        return changes.set_licence(library, library.find(self.name), self.terms, self.credit)


class SetStyle(AssetOperation):
    """Set the style that all new art is brought into. With no option, show it."""

    description: str | None = Field(None, description="Such as: pixel art with dark outlines.")
    palette: str | None = Field(None, description="Colours with commas between.")
    reference: str | None = Field(None, description="An asset whose style to match.")
    style: str | None = Field(None, description="smooth or pixel.")
    pixel_size: int | None = Field(None, description="The side of a pixel-art cell, 1 to 8.")
    outline: str | None = Field(None, description="A colour, or none.")
    light: str | None = Field(None, description="upper-left shades flat art; none does not.")
    setting: str | None = Field(None, description="Such as forest.")
    apply: bool = Field(False, description="Also restyle every picture that the game uses.")

    async def plan(self, context: Context, library: Library) -> Changes:
        values = self.model_dump(exclude_none=True, exclude={"apply"})
        changed = changes.set_style(library, values) if values else Changes("", {})
        if not self.apply:
            return changed
        from ..assets.style_applying import apply_style

        style = style_after(library.project, changed.files)
        applied = await asyncio.to_thread(apply_style, library, style)
        return replace(applied, files={**changed.files, **applied.files})


class SwapAsset(AssetOperation):
    """Use NEW in the game instead of OLD. OLD can be one frame of an atlas (sheet#ball), every
    frame (sheet#all), or each cell of a sheet with so many columns and rows (bird#3x1)."""

    new: str
    old: str
    fit: bool = Field(False, description="Give it the size that OLD has.")
    tidy: bool = Field(False, description="Move NEW and its unused sources to art/drafts/.")

    async def plan(self, context: Context, library: Library) -> Changes:
        from ..assets.swap import use_instead

        new, (old, frame) = library.find(self.new), library.find_frame(self.old)
        await context.input_path(new.path)  # git may not ignore it under its new name
        return await asyncio.to_thread(use_instead, library, new, old, frame, self.fit, self.tidy)
