"""The owner's side of commands that change files with no agent: undo, redo, restore, user edits."""

import asyncio

from ..agents.gate import is_verified, make_version
from ..records.commands import Fork, Outcome, Redo, Restore, Undo, WriteFiles
from ..records.errors import UsageError
from ..records.events import Change, FilesChanged, Notice, RunStarted, Scope, VersionCreated
from ..records.text import count, one_line
from ..store.log import Journal, Log
from ..workspace.workspace import Workspace
from . import undo

FileCommand = Undo | Redo | Restore | WriteFiles | Fork


async def change_files(workspace: Workspace, log: Log, command: FileCommand, id: str) -> Outcome:
    """`id` finds the recorded intent again, if a crash came before the acknowledgement."""
    journal = Journal(log)
    changed = await log.latest(FilesChanged, where={"call": id})
    if changed is None:
        changed = (await _plan(workspace, log, command)).model_copy(update={"call": id})
        await journal.record(changed)
    await asyncio.to_thread(workspace.settle, changed.changes)
    files = tuple(change.path for change in changed.changes)
    asked = ""
    if changed.target and (starts := await log.events(RunStarted, run=changed.target)):
        assert isinstance(starts[0].body, RunStarted)
        asked = f", from “{one_line(starts[0].body.text, 60).rstrip('.')}”"
    else:
        starts = await log.events(RunStarted, last=1)
    if starts:
        journal = Journal(log, Scope(starts[0].conversation))  # so that its chat says so
    match command:
        case Restore(number=number):
            revision = await workspace.revision() or ""
            verified = await is_verified(log, revision)
            new = await make_version(journal, revision, f"Restored version {number}", verified)
            message = f"Restored version {number} as version {new}."
        case WriteFiles(summary=message):
            pass
        case Undo():
            message = f"Undid changes to {count(len(files), 'file')}{asked}."
            by_commands = await log.bodies(
                FilesChanged, run=changed.target, where={"cause": "command"}
            )
            if names := {c.path for event in by_commands for c in event.changes} & set(files):
                message += f" Changed while a command ran: {', '.join(sorted(names))}."
            now = {"revision": await workspace.revision() or ""}
            if version := await log.latest(VersionCreated, where=now):
                message += f" The game is version {version.number} again."
        case _:
            message = f"Brought back {count(len(files), 'file')}{asked}."
    await journal.record(Notice(text=message))
    return Outcome(message=message, files=files)


def only_adds(workspace: Workspace, command: FileCommand) -> bool:
    """It replaces and deletes nothing, so it cannot cross a run's work."""
    return isinstance(command, WriteFiles) and all(
        workspace.keep(path) in (None, hash) for path, hash in command.files.items()
    )


async def _plan(workspace: Workspace, log: Log, command: FileCommand) -> FilesChanged:
    match command:
        case Undo():
            return await undo.undo(workspace, log)
        case Redo():
            return await undo.redo(workspace, log)
        case Restore(number=number):
            version = await find_version(log, number)
            if present := await workspace.revision():
                verified = await is_verified(log, present)
                await make_version(Journal(log), present, "Saved before a restore", verified)
            return await undo.restore(workspace, log, present, version.revision)
        case Fork(conversation=conversation, seq=seq):
            later = await log.bodies(FilesChanged, conversation=conversation, after=seq - 1)
            back = undo.reverse(workspace, (c for event in later for c in event.changes), "rewind")
            return FilesChanged(changes=back, cause="restore")
        case WriteFiles(files=files):
            changes = (
                Change(
                    path=workspace.name(path, write=True), before=workspace.keep(path), after=hash
                )
                for path, hash in files.items()
            )
            return FilesChanged(changes=tuple(changes), cause="user")


async def find_version(log: Log, number: int) -> VersionCreated:
    version = await log.latest(VersionCreated, where={"number": number})
    if version is None:
        raise UsageError(f"There is no version {number}. `playloom versions` lists them.")
    return version
