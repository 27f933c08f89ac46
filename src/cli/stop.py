"""`playloom stop` and `pause`."""

from pathlib import Path

import click

from .options import folder_option, json_option, send_and_report


@click.command()
@folder_option
@click.option("--agent", metavar="NAME", help="Stop only this specialist, such as coder-1.")
@json_option
def stop(folder: Path, agent: str | None, as_json: bool) -> None:
    """Stop a project's runs, keeping their work."""
    from ..runtime.records.commands import Stop

    send_and_report(folder, Stop(agent=agent), as_json)


@click.command()
@folder_option
@json_option
def pause(folder: Path, as_json: bool) -> None:
    """Hold the live run at its next step. `resume` lets it go on."""
    from ..runtime.records.commands import Pause

    send_and_report(folder, Pause(), as_json)
