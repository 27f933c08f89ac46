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
    """Show one live panel, for a side pane or a second login.

    Outside a project and with no --dir, it shows the one that was last opened.
    """
    from ..runtime.settings import recent
    from ..runtime.settings.project import is_project

    source = click.get_current_context().get_parameter_source("folder")
    if source is click.core.ParameterSource.DEFAULT:
        folder = next(filter(is_project, [folder, *recent.projects()]), folder)
    launch(folder, panel, graphics)
