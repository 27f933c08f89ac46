"""Runs operations on an open project, as the user: the owner saves, so undo takes changes back."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..assets.changes import Changes
from ..operations.context import Plan, ProjectContext
from ..records.commands import RecordPicture, WriteFiles
from ..records.errors import ProjectBusy
from ..workspace.game_lookup import Game
from .status import current_run
from .verify import verify
from .viewer import Viewer, open_viewer

POLL_SECONDS = 0.25
Waiting = Callable[[], object] | None
"""Called when a change has to wait for a run. With `None`, it is refused instead."""


@dataclass(kw_only=True)
class UserContext(ProjectContext):
    viewer: Viewer
    on_wait: Waiting = None
    confirm_payment: Callable[[str, str], Awaitable[None]] | None = None
    """Takes the image model's name and the prompt, and raises if the user declines."""

    @classmethod
    def of(cls, viewer: Viewer, **options: Any) -> "UserContext":
        game = Game.of_project(viewer.project)
        return cls(viewer=viewer, game=game, workspace=viewer.workspace, log=viewer.log, **options)

    async def save(self, plan: Plan) -> Changes:
        if self.root and await self._is_run_live():
            # A model over MCP, so probably the run's own external agent. The run tracks its writes.
            return await super().save(plan)
        return await save_as_user(self.viewer, plan, self.on_wait)

    async def verify(self) -> None:
        if not await self._is_run_live():  # a run verifies its own work, and makes its version
            await verify(self.viewer, on_stage=self.on_stage)

    async def current_revision(self) -> str | None:
        return (await self.viewer.status()).revision

    async def approve_payment(self, model: str, prompt: str, what: str = "a picture") -> None:
        if self.confirm_payment:
            await self.confirm_payment(model, prompt)
        self.on_step(f"Asking {model}")

    async def record_payment(self, model: str, cost: float | None) -> None:
        await self.viewer.send(RecordPicture(model=model, cost=cost))

    async def _is_run_live(self) -> bool:
        return (await current_run(self.workspace, self.log)).live


@asynccontextmanager
async def open_for_mcp(folder: Path, root: Path) -> AsyncIterator[ProjectContext]:
    async with open_viewer(folder) as viewer:
        yield UserContext.of(viewer, root=root)


async def save_as_user(viewer: Viewer, plan: Plan, on_wait: Waiting) -> Changes:
    while True:
        try:
            async with viewer.edit_lock:
                changes = await plan()
                if hashes := await asyncio.to_thread(_store, viewer, changes):
                    await viewer.send(WriteFiles(files=hashes, summary=changes.summary))
                return changes
        except ProjectBusy:
            if on_wait is None:
                raise
        on_wait()
        viewer.pending_edits.append(changes.summary)
        await asyncio.sleep(POLL_SECONDS)
        while (await current_run(viewer.workspace, viewer.log)).live:
            await asyncio.sleep(POLL_SECONDS)
        viewer.pending_edits.remove(changes.summary)


def _store(viewer: Viewer, changes: Changes) -> dict[str, str | None]:
    put = viewer.workspace.objects.put
    return {path: None if data is None else put(data) for path, data in changes.files.items()}
