"""`playloom undo`, `redo`, `restore`, `versions`, `name`, `diff` and `clean`."""

from dataclasses import asdict
from datetime import datetime
from pathlib import Path

import click

from ..runtime.records.commands import NameVersion, Redo, Restore, Revert, Undo
from ..runtime.store.versions import find_version
from ..runtime.studio.history.versions import list_versions
from ..runtime.studio.store_cleanup import clean_store
from ..runtime.studio.viewer import Viewer
from ..runtime.workspace.storage import diffs, snapshots
from .options import VERSION_NUMBER, folder_and_json_options, json_option
from .output import echo, echo_result
from .project import pass_viewer, send_and_report


@click.command()
@click.option(
    "--only",
    metavar="VERSION",
    type=VERSION_NUMBER,
    help="Take back just what this version changed, and keep what came after.",
)
@click.option(
    "--anyway", is_flag=True, help="Take back your later edits to its files too. Redo returns them."
)
@folder_and_json_options
def undo(only: int | None, anyway: bool, folder: Path, as_json: bool) -> None:
    """Take back the latest run, tuning or asset edit, and nothing that you did by hand."""
    if only and anyway:
        raise click.UsageError("--anyway is for a plain undo. Leave it out, or --only.")
    send_and_report(folder, Revert(number=only) if only else Undo(anyway=anyway), as_json)


@click.command()
@click.option(
    "--anyway", is_flag=True, help="Replace your later edits to its files. Undo returns them."
)
@folder_and_json_options
def redo(anyway: bool, folder: Path, as_json: bool) -> None:
    """Bring back what the last undo took."""
    send_and_report(folder, Redo(anyway=anyway), as_json)


@click.command()
@click.argument("number", type=VERSION_NUMBER)
@folder_and_json_options
def restore(number: int, folder: Path, as_json: bool) -> None:
    """Return the game to a version, saving the present as one first."""
    send_and_report(folder, Restore(number=number), as_json)


@click.command()
@pass_viewer
@json_option
async def versions(viewer: Viewer, as_json: bool) -> None:
    """List a project's versions, oldest first."""
    found = await list_versions(viewer.workspace, viewer.log)
    lines = []
    for version in found:
        time = datetime.fromisoformat(version.time).astimezone()
        marks = f" [{version.name}]" if version.name else ""
        marks += f" ({version.shown})" if version.verified else " (not verified)"
        lines.append(f"{version.number:3}  {time:%Y-%m-%d %H:%M}  {version.summary}{marks}")
    text = "\n".join(lines) or "No versions yet. Each change that passes its playtest makes one."
    echo_result(as_json, [*map(asdict, found)], text)


@click.command("name")
@click.argument("number", type=VERSION_NUMBER)
@click.argument("name")
@folder_and_json_options
def name_version(number: int, name: str, folder: Path, as_json: bool) -> None:
    """Give version NUMBER a name. An empty one takes its name away."""
    send_and_report(folder, NameVersion(number=number, name=name), as_json)


@click.command()
@click.argument("old", type=VERSION_NUMBER)
@click.argument("new", type=VERSION_NUMBER, required=False)
@pass_viewer
async def diff(viewer: Viewer, old: int, new: int | None) -> None:
    """Compare version OLD with version NEW, or with the game as it stands."""
    workspace = viewer.workspace
    before = (await find_version(viewer.log, old)).revision
    after = (await find_version(viewer.log, new)).revision if new else await workspace.revision()
    changes = snapshots.compare(*map(workspace.objects.get_manifest, (before, after)))
    echo(diffs.diff(workspace.objects, changes, limit=1 << 30) or "They are the same.")


@click.command()
@pass_viewer
async def clean(viewer: Viewer) -> None:
    """Free stored files that no version, undo or message refers to."""
    echo(f"Freed {await clean_store(viewer) / 1e6:.1f} MB.")
