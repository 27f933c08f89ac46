"""What the sprite and sound commands share: their options, and printing a batch of results."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..runtime.records.errors import UsageError
from ..runtime.settings.text_files import read_text
from .options import FOLDER, combined, folder_and_json_options
from .output import echo_err, echo_json, echo_result

if TYPE_CHECKING:
    from ..runtime.operations.sounds import MakeSounds
    from ..runtime.operations.sprites import MakeSprites

MAX_TEXT_BYTES = 200_000

_OUTPUT_HELP = "A folder to write to. Default: the project's assets."
saving_options = combined(
    click.option("-o", "--output", type=FOLDER, help=_OUTPUT_HELP), folder_and_json_options
)


def read_drawing_or_notes(path: Path) -> str:
    if not path.is_file():
        raise UsageError(f"{path} is not a file.")
    if not (text := read_text(path, MAX_TEXT_BYTES)).strip():
        raise UsageError(f"{path} is empty.")
    return text


def split_name(word: str) -> tuple[str, str]:
    """`hero=witch` gives both, and `witch` gives that twice."""
    return word.partition("=")[0].strip(), word.rpartition("=")[2]


def make(
    operation: "MakeSprites | MakeSounds",
    output: Path | None,
    folder: Path,
    as_json: bool,
    unread: Sequence[tuple[str, str]] = (),
) -> None:
    """Exits 2 when nothing could be made, and 1 when only some of it.

    `unread` are the inputs that failed before the operation, each with the reason.
    """
    from ..runtime.settings.project import is_project
    from .operations import folder_context, project_context
    from .project import with_viewer

    if output:
        result = asyncio.run(operation.run(folder_context(output, output=output)))
    elif is_project(folder):
        # What has been paid for waits for a run to end, and is not refused.
        is_paid = operation.effect == "external"
        on_wait = partial(echo_err, "Waiting for a run to end, to save it.") if is_paid else None
        result = with_viewer(folder, lambda v: operation.run(project_context(v, on_wait=on_wait)))
    else:
        raise click.UsageError(
            f"{folder.resolve()} is not a Playloom project. Name one with --dir, "
            "or write to any folder with -o DIR."
        )
    for note in result.changes.notes:
        echo_err(note)
    for name, made in zip(result.paths, result.batch.made, strict=True):
        path = (output or folder) / name
        facts = {"ok": True, "output": str(path), "credit": made.asset.origin.credit}
        if made.stand_in:
            facts["stand_in"] = made.stand_in
        if endings := made.asset.companions:
            companions = [str(path.with_name(path.stem + ending)) for ending in endings]
            facts |= {"companions": companions, "clips": made.asset.clips}
        echo_result(as_json, facts, f"{path}  {made.about}")
    for credit in result.batch.credits:
        echo_err(f"Credit this in the game: {credit}")
    report_failures([*result.batch.failed, *unread], as_json, 1 if result.paths else 2)


def report_failures(failures: Sequence[tuple[str, str]], as_json: bool, status: int) -> None:
    for name, reason in failures:
        echo_err(f"Error: {name}: {reason}")
        if as_json:
            echo_json({"ok": False, "input": name, "error": reason})
    if failures:
        raise click.exceptions.Exit(status)
