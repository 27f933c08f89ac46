"""The tool that lists, shows and changes the asset library."""

import asyncio
import json
from pathlib import Path
from typing import Literal

from ..assets.details import clips_picture, describe_size, detail_rows, details
from ..assets.library import Asset, Library
from ..imaging.pool import in_pool
from ..operations.manage_assets import DeleteAsset, ImportAssets, RenameAsset, SetStyle, SwapAsset
from ..operations.operation import Output
from ..records.arguments import Arguments
from ..records.errors import ToolError
from ..records.events import VersionCreated
from ..records.text import head_and_tail
from .asset_services import fetch_from_service, is_service_id, search_services
from .context import ToolContext
from .operations import as_result, run_operation
from .reading import permit_reading
from .tool import Result, tool

MAX_LISTED = 60
MAX_SOURCE = 12_000


class Assets(Arguments):
    """The asset library. list searches for path; show has clips, or svg; import takes a file or
    ZIP in the project; use puts path in place of to (sheet#3x1: in each frame); search finds
    photo textures, skies and models online."""

    action: Literal["list", "show", "search", "import", "rename", "delete", "use", "restyle"]
    path: str = ""
    to: str = ""

    def summary(self) -> str:
        return f"{self.action} {self.path}".strip()


@tool("write")
async def assets(context: ToolContext, arguments: Assets) -> Result | str:
    action, path, to = arguments.action, arguments.path, arguments.to
    if action not in ("list", "restyle") and (not path or (action in ("rename", "use") and not to)):
        raise ToolError("Give `path`, and for rename and use also `to`.")
    match action:
        case "list":
            return await asyncio.to_thread(_list, context, path)
        case "show":
            versions = await context.journal.log.bodies(VersionCreated)
            return await _show(context, path, versions)
        case "search":
            return await search_services(context, path)
        case "import" if is_service_id(path):
            return await fetch_from_service(context, path, to)
        case "import":
            return await run_operation(context, ImportAssets.with_options([path], to))
        case "rename":
            return await run_operation(context, RenameAsset(name=path, new_name=to))
        case "delete":
            return await run_operation(context, DeleteAsset(name=path))
        case "restyle":
            return await run_operation(context, SetStyle(apply=True))
        case "use":
            return await run_operation(context, SwapAsset(new=path, old=to))


def _list(context: ToolContext, query: str) -> str:
    library = Library(context.workspace.project)
    found = library.search(query)
    lines = [
        ", ".join([f"{a.path}: {describe_size(library, a)}", a.licence, *_atlases(library, a)])
        for a in found[:MAX_LISTED]
    ]
    if len(found) > MAX_LISTED:
        lines.append(f"{len(found) - MAX_LISTED} more: search to narrow.")
    return "\n".join(lines) or "No assets match."


def _atlases(library: Library, asset: Asset) -> list[str]:
    endings = library.companions(asset.path)
    return [f"frames in {asset.stem}{ending}" for ending in endings if ending.endswith(".json")]


async def _show(context: ToolContext, name: str, versions: list[VersionCreated]) -> Result:
    library = await asyncio.to_thread(Library, context.workspace.project)
    asset = library.find(name)
    found = await asyncio.to_thread(details, library, asset, versions)
    rows = detail_rows(found)
    pictures = {}
    if asset.kind == "animation":
        for path in (asset.path, *library.companions(asset.path).values()):
            await permit_reading(context, path)
        if sheet := await in_pool(clips_picture, *library.sheet_files(asset)):
            pictures[f"clips of {asset.stem}"] = sheet
    if "preview" in found:
        for path in (asset.path, *library.companions(asset.path).values()):
            await permit_reading(context, path)
        pictures[asset.stem] = await asyncio.to_thread(Path(found["preview"]).read_bytes)
        rows = [row for row in rows if row[0] != "Preview"]
    if companions := library.companions(asset.path):
        rows.append(("With", ", ".join(companions.values())))
    if asset.origin.inputs:
        inputs = json.dumps(asset.origin.inputs, ensure_ascii=False)
        rows.append((f"Given to {asset.origin.maker}", head_and_tail(inputs, MAX_SOURCE)))
    output = Output("\n".join(f"{label}: {text}" for label, text in rows), pictures=pictures)
    return await asyncio.to_thread(as_result, output, context.workspace)


TOOLS = (assets,)
