"""What a project's log knows of its game's wins."""

import asyncio
from contextlib import suppress

from ..records.errors import PlayloomError
from ..records.events import PlaytestFinished
from ..store.log import Log
from ..workspace.storage.objects import Objects

_WON = {"report.playthrough.beaten": True}


async def stored_win(
    log: Log, objects: Objects, revision: str | None, seed: int = 1
) -> bytes | None:
    """The inputs that last won this revision, or else any: its `playthrough` evidence."""
    won = _WON | {"report.seed": seed}
    result = await log.latest(PlaytestFinished, where=won | {"revision": revision})
    result = result or await log.latest(PlaytestFinished, where=won)
    if result and (inputs := result.images.get("playthrough")):
        with suppress(PlayloomError):  # The player can find them again.
            return await asyncio.to_thread(objects.get, inputs.hash)
    return None
