"""`playloom packs`: search the artists' packs, and add their items to a game."""

from pathlib import Path

import click

from .options import folder_and_json_options
from .output import echo, echo_err, echo_json, echo_result

MAX_LISTED = 40


@click.group()
def packs() -> None:
    """Search free artists' packs of sprites, tiles, sounds and music, and add from them.

    \b
    Examples:
      playloom packs search green ninja
      playloom packs add hero=ninja-adventure/green-ninja ninja-adventure/coin
    """


@packs.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--limit", default=MAX_LISTED, type=click.IntRange(1), help="How many to list.")
@folder_and_json_options
def search(words: tuple[str, ...], limit: int, folder: Path, as_json: bool) -> None:
    """List the items that match, with no network. The game's own pack comes first."""
    from ..runtime.assets.packs import search as searching
    from ..runtime.settings.project import is_project, load_project

    game = load_project(folder).game if is_project(folder) else folder
    found = searching.search(" ".join(words), searching.packs_used(game))
    shown = found[:limit]
    if as_json:
        echo_json([item.facts() for item in shown])
    elif shown:
        width = max(len(item.id) for item in shown)
        echo("\n".join(f"{item.id:{width}}  {item.about}" for item in shown))
        more = f"{len(found) - limit} more match. " if len(found) > limit else ""
        echo_err(f"{more}Add one with: playloom packs add {shown[0].id}")
    else:
        echo_err("Nothing in the packs matches. Try a plainer word, such as knight or music.")


@packs.command()
@click.argument("items", nargs=-1, required=True, metavar="[NAME=]ID...")
@click.option("--raw", is_flag=True, help="Leave them out of the project's style.")
@folder_and_json_options
def add(items: tuple[str, ...], raw: bool, folder: Path, as_json: bool) -> None:
    """Copy items into a game's assets, with their credits. `undo` takes them back."""
    import asyncio

    from ..runtime.operations.packs import MAX_ITEMS, AddFromPacks
    from ..runtime.settings.project import is_project, project_of_game
    from .operations import folder_context, project_context
    from .project import with_viewer

    if len(items) > MAX_ITEMS:
        raise click.UsageError(f"Add at most {MAX_ITEMS} items at a time.")
    operation = AddFromPacks(items=list(items), raw=raw)
    if not is_project(folder) and (project := project_of_game(folder.resolve())):
        folder = project.root
    if is_project(folder) or not folder.is_dir():
        result = with_viewer(folder, lambda viewer: operation.run(project_context(viewer)))
    else:
        result = asyncio.run(operation.run(folder_context(folder)))
    for note in result.changes.notes:
        echo_err(note)
    for name, made in zip(result.paths, result.batch.made, strict=True):
        origin, path = made.asset.origin, folder / name
        terms = {"licence": origin.licence, "credit": origin.credit}
        facts = {"ok": True, "id": origin.inputs["id"], "output": str(path), **terms}
        echo_result(as_json, facts, f"{path}  {made.about}")
