"""`playloom undo`, `redo` and `restore`."""

from pathlib import Path

import click

from .options import folder_option, json_option, send_and_report


@click.command()
@click.option(
    "--only",
    metavar="VERSION",
    type=click.IntRange(1, 1 << 31),
    help="Take back just what this version changed, and keep what came after.",
)
@folder_option
@json_option
def undo(only: int | None, folder: Path, as_json: bool) -> None:
    """Take back the last run's changes, and none of yours."""
    from ..runtime.records.commands import Revert, Undo

    send_and_report(folder, Revert(number=only) if only else Undo(), as_json)


@click.command()
@folder_option
@json_option
def redo(folder: Path, as_json: bool) -> None:
    """Bring back what the last undo took."""
    from ..runtime.records.commands import Redo

    send_and_report(folder, Redo(), as_json)


@click.command()
@click.argument("number", type=click.IntRange(1, 1 << 31))
@folder_option
@json_option
def restore(number: int, folder: Path, as_json: bool) -> None:
    """Return the game to a version, saving the present as one first."""
    from ..runtime.records.commands import Restore

    send_and_report(folder, Restore(number=number), as_json)
