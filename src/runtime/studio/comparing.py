"""What runs changed, and how two revisions differ."""

from dataclasses import dataclass, field

from ..records.events import Change, FilesChanged, RunStarted
from ..workspace.snapshots import compare, net_changes
from .undo import standing_runs
from .viewer import Viewer


@dataclass(frozen=True)
class ChangedRun:
    run: str
    text: str
    time: str
    undone: bool = field(compare=False)


async def changed_runs(viewer: Viewer, last: int = 50) -> list[ChangedRun]:
    """The latest runs that changed a file, newest first."""
    standing = await standing_runs(viewer.log)
    return [
        ChangedRun(event.run, event.body.text, event.time, event.run not in standing)
        for event in reversed(await viewer.log.events(RunStarted, last=last))
        if isinstance(event.body, RunStarted)
        and await viewer.log.events(FilesChanged, run=event.run, last=1)
    ]


def changes_between(viewer: Viewer, old: str | None, new: str | None) -> list[Change]:
    """From one revision to another, by path in the project."""
    manifest, prefix = viewer.workspace.objects.get_manifest, viewer.project.game_prefix
    changes = compare(manifest(old), manifest(new))
    return [change.model_copy(update={"path": prefix + change.path}) for change in changes]


async def run_changes(viewer: Viewer, run: str) -> tuple[Change, ...]:
    """What a run changed in all, one entry a file."""
    return net_changes(await viewer.log.bodies(FilesChanged, run=run))
