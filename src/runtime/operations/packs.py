"""Searches the artists' packs, and adds their items to a game."""

import asyncio
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from ..assets.packs.usage import how_to_use
from ..assets.saving import asset_path
from ..assets.stock.specs import Batch
from ..imaging.restyle.finish import Finish
from ..records.errors import UsageError
from ..records.text import numbered, one_line
from .batch_saving import BatchOutput, save_batch
from .context import Context
from .game_style import project_style
from .operation import Operation, Output

if TYPE_CHECKING:
    from ..assets.packs.items import Item
    from ..assets.packs.search import Hit

MAX_ITEMS = 100
MAX_PICTURED = 54
Wanted = tuple[str, "Item", bool]
Files = dict[str, dict[str, bytes]]


class SearchPacks(Operation):
    """Search artists' animated pixel art, tiles and audio for a whole game at once:
    ["ninja", "coin sound"]."""

    effect = "read"
    offered_to = ("agent",)
    family = "packs"

    things: list[str] = Field(min_length=1, max_length=40)

    def summary(self) -> str:
        return one_line(", ".join(self.things))

    async def run(self, context: Context) -> Output:
        from ..assets.downloads import DownloadError
        from ..assets.packs.files import already_cached, fetch

        lines, items = await asyncio.to_thread(_cast, self.things, context.project.game)
        if not items:
            return Output("\n".join([*lines, "Use the stock, or draw it."]))
        pictured = [item for item in items if not item.is_audio][:MAX_PICTURED]
        try:
            files = await fetch(pictured)
            lines.append('Add all that you choose in one add_from_packs: ["hero=ID", ...].')
        except DownloadError as error:
            files = await asyncio.to_thread(already_cached, pictured)
            had = (
                "Only what is pictured is sure to be had" if files else "These cannot be added now"
            )
            lines.append(f"{error} {had}, so use the stock.")
        sheet = await context.compute(_preview, [i for i in pictured if i.id in files], files)
        return Output("\n".join(lines), pictures={"contact sheet": sheet} if sheet else {})


def _cast(things: list[str], game: Path) -> tuple[list[str], list["Item"]]:
    from ..assets.packs.search import cast, packs_used

    used = packs_used(game)
    pack, parts = cast(things, used, each=min(max(72 // len(things), 3), 24))
    lines = [f"From {pack}{', which the game uses' if pack in used else ''}."] if pack else []
    for part in parts:
        found = [*map(_line, part.own), *(f"{_line(hit)} (another pack)" for hit in part.others)]
        lines += [f"{one_line(part.query, 60)}:{'' if found else ' nothing matches.'}", *found]
    items = list(dict.fromkeys(hit.item for part in parts for hit in (*part.own, *part.others)))
    if any(item.is_audio for item in items):
        lines.append("Sounds and music are labelled from their names and measurements, not by ear.")
    return lines, items


def _line(hit: "Hit") -> str:
    return f"  {hit.item.id}: {hit.item.about}{'' if hit.covered >= 0.9 else ' (partial match)'}"


class AddFromPacks(Operation):
    """Add what search_packs found, each as NAME=ID."""

    offered_to = ("agent",)
    family = "packs"

    items: list[str] = Field(min_length=1, max_length=MAX_ITEMS)
    raw: SkipJsonSchema[bool] = False

    def summary(self) -> str:
        return one_line(", ".join(self.items))

    async def run(self, context: Context) -> BatchOutput:
        """Adds all of them or none."""
        from ..assets.packs.files import fetch

        wanted = await asyncio.to_thread(_wanted, self.items, context.project.game)
        files = await fetch(item for _, item, _ in wanted)
        style = None if self.raw else await asyncio.to_thread(project_style, context)
        batch = await context.compute(_make, wanted, files, style and style.finish, self.raw)
        output = await save_batch(context, batch)
        prefix = context.project.game_prefix
        placed = zip(batch.assets, output.paths, strict=True)
        assets = [replace(asset, path=path.removeprefix(prefix)) for asset, path in placed]
        return replace(output, text=f"{output.text}\n{how_to_use(assets)}")


def _wanted(entries: list[str], game: Path) -> list[Wanted]:
    """Only a name that was given may take the place of an earlier result."""
    from ..assets.packs.items import find_item
    from ..assets.packs.search import item_ids

    held, wanted = item_ids(game), dict[tuple[str, bool], Wanted]()
    parts = (entry.rpartition("=") for entry in entries)
    asked = dict.fromkeys((name.strip(), find_item(id)) for name, _, id in parts)
    named = {(asset_path(name, "").casefold(), item.is_audio) for name, item in asked if name}

    def is_free(stem: str, item: "Item") -> bool:
        paths = [stem + end for end in ((".wav", ".ogg") if item.is_audio else (".png",))]
        is_taken = any((game / path).exists() and held.get(path) != item.id for path in paths)
        return not is_taken and (stem.casefold(), item.is_audio) not in {*named, *wanted}

    for name, item in asked:
        stem = asset_path(name or item.name, "")
        if not name:
            stem = next(each for each in numbered(stem) if is_free(each, item))
        if (key := (stem.casefold(), item.is_audio)) in wanted:
            raise UsageError(
                f"{wanted[key][1].id} and {item.id} are both named {name}. Rename one."
            )
        is_still = (game / f"{stem}.png").exists() and not (game / f"{stem}.json").exists()
        wanted[key] = stem, item, is_still and item.kind != "tileset"
    return list(wanted.values())


# These run in the pool, so that the agents' process never loads numpy.


def _preview(items: list["Item"], files: Files) -> bytes:
    from ..assets.packs.previews import preview_sheet

    return preview_sheet(items, files)


def _make(wanted: list[Wanted], files: Files, finish: Finish | None, raw: bool) -> Batch:
    from ..assets.packs.making import make_assets
    from ..assets.stock.in_style import pack_items_in_style

    return pack_items_in_style(make_assets(wanted, files), finish, raw)
