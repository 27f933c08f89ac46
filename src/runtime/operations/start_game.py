"""Starts a new game from a starter. Of the files that exist, it replaces only a player."""

import asyncio
import posixpath
from dataclasses import replace
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from pydantic import Field

from ..assets.saving import record_path
from ..assets.style import load_style, style_files
from ..assets.theme_atlases import THEME, without_atlas
from ..balance import offline_copy
from ..engines.catalogue import starter_for
from ..engines.wins import player_path
from ..records.errors import UsageError
from ..records.sprites import CLIPS, COMPANIONS
from ..settings.project import Project
from ..starters.catalogue import Starter, bare_starter, starter_names, starters
from ..starters.guide_index import guide
from ..workspace.file_lists import game_files, project_player
from ..workspace.storage.objects import digest
from .context import Context
from .operation import Operation, Output

if TYPE_CHECKING:
    from ..providers.client import Client
    from ..starters.remix.from_idea import Remix

_CODE = (".html", ".htm", ".js", ".mjs", ".ts", ".godot", ".gd", ".tscn")
_NEXT_STEPS = """\
It plays as it is, but it is not yet the user's game. Every file but kit/ and assets/ is below, \
so edit now: several edits in one reply. Put in each thing and rule that was asked for, take out \
what does not belong, reword theme.js to match, then playtest. Sprites are the nearest in stock, \
and their file names say what they show: replace any that does not fit the idea. Ask \
make_sprites for a figure in words, or draw it on a rig (guide `figures`), and play its clips."""
_MERGED_TUNING = (
    "The values already in balance.json were kept, and the starter's added: make the code read "
    "the new ones, and check that the rest use its units."
)


class GameExists(UsageError):
    """The folder has a game already."""


class StartGame(Operation):
    """Begin a new 2D web game with working code, sprites, backdrop, sounds, music, menus and touch
    controls. Take a starter only if it has the idea's core loop (shooter scrolls up; defence is
    tower defence; match is match-three; survivor is top-down); else, or for a tiny game, `bare`,
    the kit with no rules. Returns the code and its guides."""

    offered_to = ("agent",)
    family = "starting"

    starter: str = Field(json_schema_extra={"enum": [*starter_names(), "bare"]})
    """Empty leaves the choice to the idea's words: a remix."""
    idea: str = Field(
        description="Picks the art. One sentence in the user's language: "
        "'a fox collects gems and avoids bats in a cave'"
    )
    title: str = ""

    async def run(self, context: Context) -> Output:
        project, prefix = context.project, context.project.game_prefix
        game = await self.plan(project)
        await context.write(files_to_write(project, game), "Start a game")
        if not (starter := self._chosen_starter()):
            return Output(game.summary)
        names = (project.settings.entry, "theme.js", "balance.json", *starter.scripts)
        code = [f"--- {prefix}{name}\n{game.files[name].decode().strip()}" for name in names]
        if game.player:
            code.append(f"--- {player_path(project)}\n{game.player.decode().strip()}")
        opening = f"Started in {prefix or './'} ({starter.summary}). {_NEXT_STEPS}"
        guides = (guide(topic).strip() for topic in ("kit", "sprites", "player"))
        return Output("\n\n".join([opening, *game.notes, *guides, *code]))

    async def plan(self, project: Project, client: "Client | None" = None) -> "Remix":
        """The files to write. With a `client`, a model chooses what the idea leaves open."""
        from ..starters.remix.from_idea import remix

        starter = self._chosen_starter()
        present = await check_no_game(project)
        if game := await starter_for(project):
            return _around_files(project, game, present)
        if project.needs_build or "/" in project.settings.entry:
            raise UsageError("Starters suit only a web game with its page at the top.")
        style = await asyncio.to_thread(load_style, project)
        game = await remix(self.idea, client, starter, self.title, style.style == "pixel")
        game.files[project.settings.entry] = game.files.pop("index.html")
        return _around_files(project, game, present)

    def _chosen_starter(self) -> Starter | None:
        choices, name = starters() | {"bare": bare_starter()}, self.starter.strip().lower()
        if name and name not in choices:
            raise UsageError(f"There is no such starter. Choose from: {', '.join(choices)}.")
        return choices.get(name)


async def check_no_game(project: Project) -> set[str]:
    """Returns the files in the game's folder, which may hold art made ahead of the code."""
    present = set(await asyncio.to_thread(game_files, project))
    if code := sorted(name for name in present if PurePosixPath(name).suffix.lower() in _CODE):
        raise GameExists(
            f"A game exists here already ({project.game_prefix}{code[0]}), and a starter never "
            "replaces one. Edit it. Only if the user asked to start over, delete it first."
        )
    return present


def files_to_write(project: Project, game: "Remix") -> dict[str, bytes | None]:
    """By path in the project. An earlier game's player is replaced, or with `None` deleted."""
    files: dict[str, bytes | None] = {
        project.game_prefix + name: content for name, content in game.files.items()
    }
    if game.player or project_player(project):
        files[player_path(project)] = game.player
    if design := game.design:
        look, setting = "pixel" if design.parsed.pixel else "smooth", design.setting
        if lacking := load_style(project).lacking(look, setting.name, setting.palette.ink):
            files |= style_files(project, **lacking)
    return files


def _shares_stem(name: str, others: list[str]) -> bool:
    def stem(path: str) -> str:
        return posixpath.splitext(path)[0].removesuffix(CLIPS)

    return stem(name) in {stem(each) for each in others if each.endswith((".png", ".json"))}


def _around_files(project: Project, game: "Remix", present: set[str]) -> "Remix":
    """The game less the files that exist, and with the tuning that exists."""
    from ..balance.merging import with_tuning

    files, notes = dict(game.files), []
    if kept := sorted(files.keys() & present - {"balance.json"}):
        notes.append(f"Kept as they were: {', '.join(kept)}.")
    # The starter's clips would be drawn in place of the user's picture, or from the user's sheet.
    foreign = [name for name in files if name not in present and _shares_stem(name, kept)]
    for name in (name for name in foreign if name.endswith(".json") and THEME in files):
        files[THEME] = without_atlas(files[THEME].decode(), name).encode()
    for name in (*kept, *(name for name in foreign if name.endswith(COMPANIONS))):
        # Its record would credit the starter's artist with the user's file.
        files.pop(record_path(name, digest(files.pop(name))), None)
    if "balance.json" in present and "balance.json" in files:
        files |= with_tuning(files["balance.json"], (project.game / "balance.json").read_bytes())
        notes.append(_MERGED_TUNING)
    files |= offline_copy.refreshed(files)
    if project_player(project):
        fate = "replaced" if game.player else "deleted"
        notes.append(f"{player_path(project)} was written for another game, and was {fate}.")
    return replace(game, files=files, notes=tuple(notes), summary=" ".join([game.summary, *notes]))
