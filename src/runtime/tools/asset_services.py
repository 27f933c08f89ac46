"""The `assets` tool's search of Poly Haven and ambientCG, and its import from them."""

import re

from ..operations.fetch_asset import FetchAsset
from ..records.errors import PlayloomError, ToolError
from .context import PermissionRequest, ToolContext
from .operations import run_operation
from .tool import Result

_HOW = "Import one by its id as path. ID+maps adds normal and roughness maps, for 3D."


def is_service_id(path: str) -> bool:
    return re.match(r"\s*(polyhaven|ambientcg):", path, re.I) is not None


async def search_services(context: ToolContext, words: str) -> str:
    from ..assets.services.catalogue import search
    from .web import UNTRUSTED

    await context.permit(PermissionRequest("network", "Search Poly Haven and ambientCG", words))
    try:
        found = await search(words)
    except PlayloomError as error:
        raise ToolError(f"{error} Use the stock instead.") from None
    lines = [UNTRUSTED, *found.lines(), _HOW] if found.items else ["Nothing matches."]
    return "\n".join([*lines, *found.problems, found.credit])


async def fetch_from_service(context: ToolContext, path: str, name: str) -> Result:
    from ..assets.downloads import DownloadError

    id, plus, _ = path.partition("+")
    await context.permit(PermissionRequest("network", "Download an asset", id))
    try:
        return await run_operation(context, FetchAsset(id=id, name=name, maps=bool(plus)))
    except DownloadError as error:
        raise ToolError(f"{error} Use the stock instead.") from None
