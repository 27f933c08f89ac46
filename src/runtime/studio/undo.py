"""Works out the changes that undo, redo, rewind or restore would make. It makes none itself."""

from collections.abc import Iterable

from ..assets.saving import RECORDS
from ..records.errors import PlayloomError, UsageError
from ..records.events import Change, FilesChanged
from ..store.log import Log
from ..workspace.snapshots import compare
from ..workspace.workspace import Workspace


async def undo(workspace: Workspace, log: Log) -> FilesChanged:
    done, _ = await _stacks(log)
    for target, changes in reversed(done.items()):
        if back := reverse(workspace, changes, "undo"):
            return FilesChanged(changes=back, cause="undo", target=target)
    raise UsageError("There is nothing to undo.")


async def redo(workspace: Workspace, log: Log) -> FilesChanged:
    _, undone = await _stacks(log)
    if not undone:
        raise UsageError("There is nothing to redo.")
    target, changes = undone[-1]
    return FilesChanged(changes=reverse(workspace, changes, "redo"), cause="redo", target=target)


async def standing_runs(log: Log) -> set[str]:
    """Those whose changes have not been undone."""
    return set((await _stacks(log))[0])


async def _stacks(log: Log) -> tuple[dict[str, list[Change]], list[tuple[str, list[Change]]]]:
    """The changes that stand, by run, oldest first; and the undos that can be redone."""
    done: dict[str, list[Change]] = {}
    undone: list[tuple[str, list[Change]]] = []
    for event in await log.events(FilesChanged):
        match event.body:
            case FilesChanged(cause="undo", target=target, changes=changes):
                done.pop(target, None)
                undone.append((target, list(changes)))
            case FilesChanged(cause="redo", target=target, changes=changes):
                undone.pop()
                done[target] = list(changes)
            case FilesChanged(changes=changes):
                key = event.run or f"change-{event.seq}"
                done[key] = [*done.pop(key, []), *changes]
                undone.clear()
    return done, undone


def reverse(workspace: Workspace, changes: Iterable[Change], verb: str) -> tuple[Change, ...]:
    """Walk each file back. A state that the changes do not explain is someone else's work."""
    now: dict[str, str | None] = {}
    then: dict[str, str | None] = {}
    conflicts = set()
    for change in reversed(list(changes)):
        path = change.path
        if path not in now:
            if is_blocked(workspace, path):
                conflicts.add(path)
                continue
            now[path] = then[path] = workspace.keep(path)
        if then[path] == change.after:
            then[path] = change.before
        elif then[path] != change.before:
            conflicts.add(path)
    if conflicts:
        raise PlayloomError(
            f"Cannot {verb}, and changed nothing: {', '.join(sorted(conflicts))} changed in ways "
            "that would be lost. Put your edits aside and try again, or restore a version, which "
            "saves the present first."
        )
    return tuple(
        Change(path=path, before=now[path], after=then[path])
        for path in sorted(now)
        if now[path] != then[path]
    )


def is_blocked(workspace: Workspace, path: str) -> bool:
    """A link or a folder now stands where the file was."""
    file = workspace.root / path
    return file.resolve() != file or file.is_dir()


async def restore(
    workspace: Workspace, log: Log, present: str | None, revision: str
) -> FilesChanged:
    prefix, wanted = workspace.project.game_prefix, workspace.objects.get_manifest(revision)
    changes = [
        change.model_copy(update={"path": prefix + change.path})
        for change in compare(workspace.objects.get_manifest(present), wanted)
    ]
    # An asset's record is no part of a revision, so an undo may have taken it away for good.
    stems = tuple(f"{prefix}{RECORDS}/{change.after[:16]}" for change in changes if change.after)
    records = {
        change.path: change.after
        for event in await log.bodies(FilesChanged)
        for change in event.changes
        if change.after
        and change.path.startswith(stems)
        and not (workspace.root / change.path).exists()
    }
    changes += [Change(path=path, before=None, after=hash) for path, hash in records.items()]
    return FilesChanged(changes=tuple(changes), cause="restore")
