"""Imports a texture, sky or model from Poly Haven or ambientCG."""

import asyncio
from typing import TYPE_CHECKING

from pydantic import Field

from ..assets.changes import Changes
from ..assets.library import Library
from ..assets.saving import asset_files, asset_path, in_project
from ..records.assets import Origin
from ..records.text import first_few
from .asset_operation import AssetOperation
from .context import Context

if TYPE_CHECKING:
    from ..assets.services.service import Item

_USES = {
    "texture": "",
    "sky": "It is a panorama, in the equirectangular projection.",
    "model": "It is a glTF model, with its textures beside it.",
}


class FetchAsset(AssetOperation):
    """Import a texture, sky or model from Poly Haven or ambientCG, by the ID that `search` gave."""

    id: str
    name: str = Field("", description="For the result.")
    size: int = Field(0, description="In pixels. Default: 512, or 2048 for a sky.")
    maps: bool = Field(False, description="Also its normal and roughness maps, for 3D.")

    async def plan(self, context: Context, library: Library) -> Changes:
        from ..assets.services.catalogue import fetch_item
        from ..assets.services.service import WIDTHS
        from ..assets.services.web_sizes import web_pictures

        got = await fetch_item(self.id, self.size, self.maps)
        if got.model:
            files = {f"/{path}": content for path, content in got.model.items()}
        else:
            width = self.size or WIDTHS[got.item.kind]
            files = await context.compute(web_pictures, got.pictures, width)
        return await asyncio.to_thread(self._changes, library, got.item, files)

    def _changes(self, library: Library, item: "Item", files: dict[str, bytes]) -> Changes:
        project = library.project
        stem = in_project(project, asset_path(self.name or item.id.partition(":")[2], ""))
        if all(
            stem + end in library.files and library.read(stem + end) == files[end] for end in files
        ):
            return Changes(f"{item.id} is in the library already, as {stem}.", {})
        stem = library.free_stem(stem, files)
        origin = Origin(
            source="imported", prompt=item.title, licence=item.licence, credit=item.credit,
            inputs={"from": item.id},
        )  # fmt: skip
        written: dict[str, bytes] = {}
        for ending, content in files.items():
            written |= asset_files(project, stem + ending, content, origin)
        names = first_few([stem + ending for ending in files])
        summary = f"Imported {names}: {item.credit}. Licence: {item.licence}."
        return Changes(summary, written, tuple(filter(None, [_USES[item.kind]])))
