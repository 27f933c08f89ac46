"""The context of one tool call: its workspace, permissions and checkpointed writes."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Literal

from ..balance import offline_copy
from ..engines.revision_checks import Checks
from ..records.changes import Change
from ..records.errors import ToolError
from ..records.events import CommandStarted, FilesChanged
from ..records.text import count, first_few, head_and_tail
from ..settings.user import Settings
from ..store.log import Journal
from ..workspace.gitignore import IGNORE_FILE
from ..workspace.privacy.private_files import Privacy, mark_agent_written, preserving_secrets
from ..workspace.storage.diffs import diff
from ..workspace.tracking.change_tracker import ChangeTracker, Record, track_changes
from ..workspace.workspace import Workspace
from .play_sessions import PlaySessions
from .redaction_marks import refuse_marks

Permission = Literal[
    "write",
    "command",
    "network",
    "paid",
    "mcp",
    "git",
    "user-memory",
    "private",
    "unstored",
    "unsandboxed",
]
UNSEEN = ""
"""In place of a hash: the file holds edits of the user's that the agent has not read."""


@dataclass(frozen=True)
class PermissionRequest:
    """Asks permission for an action. An approval covers exactly `detail`."""

    permission: Permission
    text: str
    detail: str
    is_exact: bool = True
    """Off when `detail` may leave part of the action out, so that "always" would cover others."""


def unstored_request(paths: list[str]) -> PermissionRequest:
    text = f"Go on with no stored copy of {count(len(paths), 'file')}, too large or unreadable"
    return PermissionRequest("unstored", text, head_and_tail("\n".join(paths), 4000))


@dataclass
class ToolContext:
    workspace: Workspace
    settings: Settings
    checks: Checks
    plays: PlaySessions
    journal: Journal
    call: str
    permit: Callable[[PermissionRequest], Awaitable[None]]
    """Raises `ToolError` when the action is not allowed."""
    guard: Callable[[Change], bool]
    """Whether this agent has seen the user's edits to the file. Raises if another agent owns it."""
    seen: dict[str, str | None] = field(default_factory=dict)
    changes: tuple[Change, ...] = ()

    async def game_revision(self) -> str:
        """Raises `ToolError` when there is no game."""
        if (revision := await self.workspace.revision()) is None:
            project = self.workspace.project
            entry = project.game_prefix + project.settings.entry
            raise ToolError(f"There is no game yet. Write {entry} first.")
        return revision

    async def write(
        self, contents: Mapping[str, bytes | None], verb: str = "Write", *, in_place: bool = False
    ) -> None:
        """Change files by path, with approval and a checkpoint. `None` deletes.

        A change `in_place` was made on the file as it is now, so it keeps the user's edits. The
        agent has still not seen those, and may not replace the file until it has.
        """
        changes = await asyncio.to_thread(self.workspace.prepare, contents)
        await asyncio.to_thread(self._refuse_marks, contents)
        generated = await asyncio.to_thread(self.workspace.prepare, self._generated_from(contents))
        await self.change(changes, verb, in_place=in_place, generated=generated)

    async def change(
        self,
        changes: tuple[Change, ...],
        verb: str,
        *,
        in_place: bool = False,
        generated: tuple[Change, ...] = (),
    ) -> None:
        """As `write`, for changes whose old and new contents are already stored."""
        workspace = self.workspace
        if not changes:
            return
        unseen = [change.path for change in changes if not self.guard(change)]
        if unseen and not in_place:
            raise ToolError(
                f"Not written: the user changed {unseen[0]} since you last saw it. "
                "Read it again, and keep their changes."
            )
        changes += generated
        names = first_few([change.path for change in changes])
        shown = await asyncio.to_thread(diff, workspace.objects, changes)
        await self.permit(PermissionRequest("write", f"{verb} {names}", shown))
        stale = await asyncio.to_thread(workspace.changed_since, changes)
        if stale := stale or await self._apply(changes):
            self.seen |= dict.fromkeys(stale, UNSEEN)
            raise ToolError(f"{stale[0]} changed while this waited. Read it again first.")
        self.seen |= dict.fromkeys(unseen, UNSEEN)

    async def _apply(self, changes: tuple[Change, ...]) -> list[str]:
        project, changed = self.workspace.project, FilesChanged(changes=changes, call=self.call)
        secrets: list[str] = []
        prefix = project.game_prefix
        if any(c.path.endswith(IGNORE_FILE) or c.path.startswith(prefix) for c in changes):
            secrets = (await asyncio.to_thread(Privacy(project).scan)).secrets
        with preserving_secrets(project, secrets):
            stale = await self.workspace.write(changes, lambda: self.record(changed))
        await asyncio.to_thread(mark_agent_written, project, changes)
        return stale

    def _refuse_marks(self, contents: Mapping[str, bytes | None]) -> None:
        for path, content in contents.items():
            if content and b"\0" not in content:
                old = self.workspace.read(self.workspace.name(path)) or b""
                refuse_marks(content.decode(errors="replace"), old.decode(errors="replace"))

    def _generated_from(self, contents: Mapping[str, bytes | None]) -> dict[str, bytes]:
        """The kit's copy of the balance follows it, so that the game still opens from disk."""
        prefix = self.workspace.project.game_prefix
        balance = contents.get(f"{prefix}balance.json")
        if not balance or prefix + offline_copy.PATH in contents:
            return {}
        return offline_copy.copy_for(self.workspace, balance)

    @asynccontextmanager
    async def unknown_effects(
        self, *, sandboxed: bool = False, record: Record | None = None
    ) -> AsyncIterator[ChangeTracker]:
        """Tracks the changes of a program that may write any file, and must never be repeated."""
        scope, record = self.journal.scope, record or self.record
        tracking = track_changes(self.workspace, scope, self.call, record, sandboxed=sandboxed)
        async with tracking as effects:
            if effects.unstored:
                asked = time.time()
                await self.permit(unstored_request(effects.unstored))
                await effects.ignore_between(asked)
            await self.journal.record(CommandStarted(call=self.call))
            yield effects

    async def record(self, changed: FilesChanged) -> None:
        await self.journal.record(changed)
        self.changes += changed.changes
        self.seen |= {change.path: change.after for change in changed.changes}
