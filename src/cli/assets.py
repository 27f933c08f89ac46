"""`playloom assets`: a project's pictures and sounds."""

import asyncio
import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, get_args

import click

from ..runtime.assets.changes import Changes
from ..runtime.assets.details import detail_rows, details
from ..runtime.assets.image_prompts import Purpose
from ..runtime.assets.library import Kind, Library
from ..runtime.assets.style import load_style
from ..runtime.imaging.steps import Action
from ..runtime.operations import manage_assets
from ..runtime.operations.asset_operation import AssetOperation
from ..runtime.operations.edit_pictures import EditArt
from ..runtime.operations.fetch_asset import FetchAsset
from ..runtime.operations.generate_art import GenerateArt
from ..runtime.records.errors import PlayloomError
from ..runtime.records.events import VersionCreated
from ..runtime.settings import hints
from ..runtime.settings.project import load_project
from ..runtime.studio.operations import Waiting
from ..runtime.studio.verify import verify
from ..runtime.studio.viewer import Viewer
from .operations import command_for, project_context
from .options import choice, folder_and_json_options
from .output import echo, echo_err, echo_json, echo_result, echo_stage
from .project import with_viewer

_Change = AssetOperation | GenerateArt


class Assets(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """With no command, it lists."""
        named = args and (not args[0].startswith("-") or args[0] in ctx.help_option_names)
        return super().parse_args(ctx, args if named else ["list", *args])


@click.group(cls=Assets)
def assets() -> None:
    """List, import, edit and swap a project's pictures and sounds. `undo` takes a change back.

    \b
    Examples:
      playloom assets import kenney_pixel-platformer.zip
      playloom assets edit hero outline "#102030"
      playloom assets use hero-outline hero
    """


@assets.command("list")
@click.argument("words", nargs=-1)
@click.option("--kind", type=choice(*get_args(Kind)))
@folder_and_json_options
def list_assets(words: tuple[str, ...], kind: str | None, folder: Path, as_json: bool) -> None:
    """List them all, or those that match."""
    found = Library(load_project(folder)).search(" ".join(words), kind)
    if as_json:
        echo_json(
            [
                {"path": a.path, "kind": a.kind, "source": a.origin.source, "licence": a.licence}
                for a in found
            ]
        )
    elif found:
        width = min(max(len(each.path) for each in found), 60)
        for a in found:
            echo(f"{a.path:{width}}  {a.kind:9}  {a.origin.source:9}  {a.licence}")
    else:
        command = hints.in_project(folder.resolve(), "assets", "import", "FILE")
        echo_err(f"No assets match. Add some with: {command}")


@assets.command()
@click.argument("name")
@folder_and_json_options
def show(name: str, folder: Path, as_json: bool) -> None:
    """Show an asset's source, licence, lineage and uses."""
    library = Library(load_project(folder))
    versions = with_viewer(folder, lambda viewer: viewer.log.bodies(VersionCreated))
    found = details(library, library.find(name), versions)
    lines = (f"{label:10} {text}" for label, text in detail_rows(found))
    echo_result(as_json, found, "\n".join(lines))


@assets.command()
@click.argument("name")
@click.argument("action", type=choice(*get_args(Action)))
@click.argument("value", default="")
@click.option("--name", "new_name", default="", help="For the result.")
@folder_and_json_options
def edit(name: str, action: Action, value: str, new_name: str, folder: Path, as_json: bool) -> None:
    """Make a new asset from one. VALUE is a grid, size, box, colour or palette, as it needs."""
    _change(EditArt(path=name, action=action, value=value, name=new_name), folder, as_json)


@assets.command()
@click.argument("prompt", required=False)
@click.option("--kind", type=choice(*get_args(Purpose)), help="Default: character.")
@click.option("--name", help="For the result.")
@click.option("--from", "source", metavar="ASSET", help="Change this, or work from it.")
@click.option("--grid", metavar="COLUMNSxROWS", help="Of icons, tiles or frames.")
@click.option("--clips", metavar="A,B", help="Of an animation, a row each. Default: the prompt's.")
@click.option("--again", metavar="ASSET", help="Repeat the request that made this.")
@folder_and_json_options
def generate(again: str | None, folder: Path, as_json: bool, **given: str | None) -> None:
    """Have the image model paint an asset. Each use is one paid request."""
    if not (again or (given["prompt"] or "").strip()):
        raise click.UsageError("The prompt is empty. Say what to paint.")
    arguments = {"prompt": "", "again": again or ""} | {k: v for k, v in given.items() if v}
    # It has been paid for by the time it is saved, so it waits for a run and is not refused.
    on_wait = partial(echo_err, "Waiting for a run to end, to save it.")
    _change(GenerateArt.model_validate(arguments), folder, as_json, on_wait)


@assets.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--kind", type=choice("texture", "sky", "model"))
@click.option("--service", type=choice("polyhaven", "ambientcg"), help="Default: both.")
@folder_and_json_options
def search(
    words: tuple[str, ...], kind: Any, service: str | None, folder: Path, as_json: bool
) -> None:
    """Search Poly Haven and ambientCG for textures, skies and models. `fetch` imports one."""
    from ..runtime.assets.services import catalogue

    found = asyncio.run(catalogue.search(" ".join(words), kind, service))
    echo_result(
        as_json, [*map(asdict, found.items)], "\n".join(found.lines()) or "Nothing matches."
    )
    for line in (*found.problems, found.credit):
        echo_err(line)
    if found.problems:
        sys.exit(1)


def _show_or_set_style(operation: manage_assets.SetStyle, folder: Path, as_json: bool) -> None:
    if operation.model_fields_set:
        return _change(operation, folder, as_json)
    style = load_style(load_project(folder))
    shown = {**style.model_dump(), "palette": ", ".join(style.palette)}
    lines = (f"{key.capitalize().replace('_', ' '):12} {shown[key] or 'none'}" for key in shown)
    return echo_result(as_json, style.model_dump(), "\n".join(lines))


def _change(operation: _Change, folder: Path, as_json: bool, on_wait: Waiting = None) -> None:
    async def run(viewer: Viewer) -> tuple[Changes, str | None]:
        changes = (await operation.run(project_context(viewer, on_wait=on_wait))).changes
        for line in (*changes.problems, *changes.notes):
            echo_err(line)
        if not as_json:
            echo(changes.summary)
        if not changes.replay:
            return changes, None
        echo_err("Playing the game again…")
        report = await verify(viewer, changes.summary, echo_stage)
        if report:
            echo_err(report.describe(viewer.project.game_prefix))
        return changes, report.verdict if report else None

    try:
        changes, verdict = with_viewer(folder, run)
    except PlayloomError as error:
        if as_json:
            echo_json({"ok": False, "message": str(error), "assets": []})
        raise
    status = 2 if changes.problems else int(verdict not in (None, "pass"))
    if as_json:
        played = {"verdict": verdict} if verdict else {}
        echo_json({"ok": not status, "message": changes.summary, "assets": changes.made, **played})
    if status:
        sys.exit(status)


assets.add_command(command_for("import", manage_assets.ImportAssets, _change))
assets.add_command(command_for("fetch", FetchAsset, _change))
assets.add_command(command_for("rename", manage_assets.RenameAsset, _change))
assets.add_command(command_for("delete", manage_assets.DeleteAsset, _change))
assets.add_command(command_for("licence", manage_assets.SetLicence, _change))
assets.add_command(command_for("style", manage_assets.SetStyle, _show_or_set_style))
assets.add_command(command_for("use", manage_assets.SwapAsset, _change))
