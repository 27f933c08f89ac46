"""Cuts a game's fonts again as part of the run that changed its text."""

import asyncio

from ...records.events import FilesChanged
from ...store.log import Journal
from ...workspace.file_lists import game_files
from ...workspace.workspace import Workspace
from ..saving import files_for


async def recut_in_run(workspace: Workspace, journal: Journal) -> None:
    """Undoing the run undoes this too. What cannot be cut now is tried again when packaging."""
    project = workspace.project
    names = await asyncio.to_thread(game_files, project)
    if not any(name.lower().endswith(".woff") for name in names):
        return
    from .making import recut

    assets, _ = await recut({name: project.game / name for name in names})
    if assets:
        changes = await asyncio.to_thread(workspace.prepare, files_for(project, assets))
        await journal.record(FilesChanged(changes=changes))
        await asyncio.to_thread(workspace.apply, changes)
