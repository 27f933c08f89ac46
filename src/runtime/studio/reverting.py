"""Works out how to take back one earlier change and keep those that came after it."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from ..records.errors import PlayloomError, UsageError
from ..records.events import Change
from ..starters import offline
from ..workspace.workspace import Workspace
from .undo import is_blocked

MOST_MERGED_BYTES = 300_000


def revert(workspace: Workspace, changes: Iterable[Change]) -> tuple[Change, ...]:
    """`changes` has one entry a file."""
    objects, prefix = workspace.objects, workspace.project.game_prefix
    wanted: dict[str, str | None] = {}
    conflicts = []
    for change in changes:
        if is_blocked(workspace, change.path):
            conflicts.append(change.path)
        elif (now := workspace.keep(change.path)) in (change.after, change.before):
            wanted[change.path] = change.before
        elif change.path != prefix + offline.PATH:
            texts = [objects.get(hash) for hash in (change.before, change.after, now) if hash]
            if len(texts) < 3 or (merged := without(*texts)) is None:
                conflicts.append(change.path)
            else:
                wanted[change.path] = objects.put(merged)
    if conflicts:
        raise PlayloomError(
            "Cannot undo that alone, and changed nothing: later work changed the same parts of "
            f"{', '.join(sorted(conflicts))}. Ask for it to be taken out, or restore a version."
        )
    if balance := wanted.get(f"{prefix}balance.json"):
        copy = workspace.read(prefix + offline.PATH) or b""
        fresh = offline.refreshed({"balance.json": objects.get(balance), offline.PATH: copy})
        wanted |= {prefix + path: objects.put(script) for path, script in fresh.items()}
    back = (Change(path=path, before=workspace.keep(path), after=wanted[path]) for path in wanted)
    if not (made := tuple(change for change in back if change.before != change.after)):
        raise UsageError("There is nothing of that change left to undo.")
    return made


def without(before: bytes, after: bytes, now: bytes) -> bytes | None:
    """`now`, less the edits from `before` to `after`. `None` if later edits changed their lines."""
    if any(len(text) > MOST_MERGED_BYTES or b"\0" in text for text in (before, after, now)):
        return None
    old, base, lines = (text.splitlines(keepends=True) for text in (before, after, now))
    kept = SequenceMatcher(None, base, lines, autojunk=False).get_matching_blocks()
    edits = SequenceMatcher(None, base, old, autojunk=False).get_opcodes()
    for _, start, end, old_start, old_end in reversed([e for e in edits if e[0] != "equal"]):
        around = (run for run in kept if run.size and run.a <= start and end <= run.a + run.size)
        if (run := next(around, None)) is None:
            return None
        shift = run.b - run.a
        lines[start + shift : end + shift] = old[old_start:old_end]
    return b"".join(lines)
