"""`playloom watch`."""

from pathlib import Path

import click

from .app import launch
from .options import choice, folder_option, graphics_option


@click.command()
@click.argument("panel", type=choice("chat", "plan", "agents", "preview"))
@folder_option
@graphics_option
def watch(panel: str, folder: Path, graphics: str | None) -> None:
    """Show one live panel, for a side pane or a second login."""
    launch(folder, panel, graphics)
