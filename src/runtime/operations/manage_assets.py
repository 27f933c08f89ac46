"""Imports, renames, swaps and deletes assets, and sets their licences and the project's style."""

import asyncio
from dataclasses import replace

from pydantic import Field

from ..assets import changes
from ..assets.changes import Changes
from ..assets.library import Library
from ..assets.style import style_after
from .asset_operation import AssetOperation
from .context import Context


class ImportAssets(AssetOperation):
    """Import files, folders, or a pack's ZIP."""

    sources: list[str]
    licence: str = Field("", description="Default: what a pack says.")
    credit: str = Field("", description="Who made it.")

    async def plan(self, context: Context, library: Library) -> Changes:
        from ..assets.imports import import_assets

        sources = [await context.input_path(name) for name in self.sources]
        imported = await import_assets(library, sources, self.licence, self.credit)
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
