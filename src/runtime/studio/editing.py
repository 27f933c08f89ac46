"""The user's own edits, to assets and to tuning: checkpointed, and taken back by undo."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from ..assets.changes import Changes
from ..assets.library import Library
from ..records.commands import WriteFiles
from ..records.errors import ProjectBusy
from . import views
from .viewer import Viewer

POLL_SECONDS = 0.25
Waiting = Callable[[], object] | None
"""Called when an edit has to wait for a run. With `None`, it is refused instead."""


@dataclass(frozen=True)
class AssetEdit:
    plan: Callable[[Library], Changes | Awaitable[Changes]]
    paid: bool = False
    """Planned only once. Any other is planned again after a wait, from what the run left."""


async def edit_assets(viewer: Viewer, edit: AssetEdit, waiting: Waiting = None) -> Changes:
    async def plan() -> Changes:
        planned = await asyncio.to_thread(lambda: edit.plan(Library(viewer.project)))
        return await planned if isinstance(planned, Awaitable) else planned

    if edit.paid:
        bought = await plan()
        return await edit_assets(viewer, AssetEdit(lambda _: bought), waiting)
    return await write_edit(viewer, plan, waiting)


async def write_edit(
    viewer: Viewer, plan: Callable[[], Awaitable[Changes]], waiting: Waiting
) -> Changes:
    while True:
        try:
            async with viewer.editing:
                changes = await plan()
                if hashes := await asyncio.to_thread(_stored, viewer, changes):
                    await viewer.send(WriteFiles(files=hashes, summary=changes.summary))
                return changes
        except ProjectBusy:
            if waiting is None:
                raise
        waiting()
        viewer.unwritten.append(changes.summary)
        await asyncio.sleep(POLL_SECONDS)
        while (await views.present_run(viewer.workspace, viewer.log)).live:
            await asyncio.sleep(POLL_SECONDS)
        viewer.unwritten.remove(changes.summary)


def _stored(viewer: Viewer, changes: Changes) -> dict[str, str | None]:
    put = viewer.workspace.objects.put
    return {path: None if data is None else put(data) for path, data in changes.files.items()}
