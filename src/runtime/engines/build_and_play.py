"""Builds and plays the game at a path that a user gave, whatever its engine."""

import asyncio
import tempfile
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..records.errors import UsageError
from ..records.playtest import Playthrough, Report
from ..settings import hints
from ..settings.project import Project, ProjectSettings, project_of_game
from ..settings.user import load_settings
from ..workspace.file_lists import game_files, project_player, saved_scenarios
from ..workspace.game_lookup import Game
from ..workspace.privacy.private_files import Privacy
from .catalogue import check, engine_for, recognise
from .engine import Files, NotPlayable, PlayOptions
from .wins import read_stored_win

if TYPE_CHECKING:
    from ..playtest.playthrough.player import Player
    from ..playtest.scenarios.scenario_file import Scenario


@dataclass(frozen=True)
class Played:
    report: Report
    files: dict[str, bytes]
    """The evidence, by the names that `report.evidence` gives."""


async def collect_evidence(play: Callable[[Path], Awaitable[Report]]) -> Played:
    """`play` writes its evidence into the scratch folder that it is given."""
    with tempfile.TemporaryDirectory(prefix="playloom-") as out:
        report = await play(Path(out))
        return Played(report, {n: Path(out, n).read_bytes() for n in report.evidence.values()})


async def play_game(
    game: Game,
    seed: int = 1,
    on_stage: Callable[[str], object] = str,
    *,
    evidence: bool = True,
    only: "Scenario | None" = None,
    player: Path | None = None,
) -> Played:
    """A whole playtest, with a project's saved scenarios, and its player and last win unless
    another player is given; or else `only` those steps."""
    from ..playtest.playtester import Playtester
    from ..playtest.playthrough.player import Player, without_player
    from ..playtest.scenarios.stages import Stages

    project, files = await asyncio.to_thread(_as_project, game)
    files = await asyncio.to_thread(without_secrets, project, files)
    owner = game.project or project_of_game(game.folder)
    scenarios = saved_scenarios(owner.folder("playtests")) if owner else []
    chosen = Player.read(player) if player else player_of(owner or project)
    is_own = owner is not None and chosen is not None and not (player or only)
    stored = await read_stored_win(owner, seed) if owner and is_own else None
    tester = Playtester(load_settings().browser)

    async def report_stage(stage: str) -> None:
        on_stage(stage)

    async def play(out: Path | None) -> Report:
        if only:
            built, stages = (
                without_player(await built_files(project, files), chosen),
                Stages(chosen),
            )
            return await tester.replay(built, only, entry=game.entry, out=out, stages=stages)
        options = PlayOptions(tester, seed, out, scenarios, report_stage, chosen, stored)
        report = await check(project, files, options)
        is_missing = chosen and engine_for(project).takes_player and not report.playthrough
        return _with_empty_playthrough(report) if is_missing else report

    async with tester:
        return await collect_evidence(play) if evidence else Played(await play(None), {})


def _with_empty_playthrough(report: Report) -> Report:
    """Scripts take a null `playthrough` to mean that there is no player."""
    stopped, unjudged = "the game could not be played", report.verdict == "inconclusive"
    empty = Playthrough(beaten=False, seconds=0, stopped=stopped, out_of_time=unjudged)
    return report.model_copy(update={"playthrough": empty})


def player_of(project: Project) -> "Player | None":
    from ..playtest.playthrough.player import Player

    path = project_player(project)
    return Player.read(path, project.relative(path)) if path else None


async def files_to_playtest(game: Game) -> dict[str, Path]:
    """What a playtest serves: the game's own files without secrets, or its build."""
    project, files = await asyncio.to_thread(_as_project, game)
    return await built_files(project, await asyncio.to_thread(without_secrets, project, files))


def player_to_watch(game: Game, path: Path | None) -> "Player":
    """The one at `path`, or else the game's own. Raises `UsageError` if there is none."""
    from ..playtest.playthrough.player import Player

    project = _as_project(game)[0]
    owner = game.project or project_of_game(game.folder)
    if project.settings.engine == "godot":
        raise UsageError(
            "A Godot game has no playthrough to watch: only web games have a player. To play it "
            f"yourself: {hints.command('play', project.root)}"
        )
    if player := Player.read(path) if path else player_of(owner or project):
        return player
    if owner:
        request = hints.in_project(owner.root, "ask", "write a player for this game")
        advice = f"Ask for one: {request}"
    else:
        guide = hints.command("read-guide", "player")
        advice = f"Name one with --player. To write one, see: {guide}"
    missing = (owner or project).folder("playtests") / "player.js"
    raise UsageError(f"The game has no player ({missing}), so no playthrough to watch. {advice}")


def without_secrets(project: Project, files: Files) -> Files:
    """A page can show a model any file that it is served, so a playtest serves no secret."""
    if project.needs_build:
        return files
    is_secret, prefix = Privacy(project).holds_secrets, project.game_prefix
    return {name: path for name, path in files.items() if not is_secret(prefix + name)}


async def files_to_serve(game: Game) -> dict[str, Path]:
    """What a browser plays: the game's own files, or its build. Raises `UsageError`."""
    return await built_files(*await asyncio.to_thread(_as_project, game))


async def files_to_share(game: Game) -> dict[str, Path]:
    """The same without secrets, for a port that other users and web pages can reach."""
    project, files = await asyncio.to_thread(_as_project, game)
    served, privacy = await built_files(project, files), Privacy(project)

    def is_secret(name: str) -> bool:
        return served[name] == files.get(name) and privacy.holds_secrets(project.game_prefix + name)

    return await asyncio.to_thread(lambda: {n: served[n] for n in served if not is_secret(n)})


async def built_files(project: Project, files: Files) -> dict[str, Path]:
    """What a browser plays, for a stored revision's `files`."""
    try:
        return dict(await engine_for(project).build(project, files))
    except NotPlayable as stopped:
        raise UsageError(str(stopped.as_error(project.game_prefix))) from None


def _as_project(game: Game) -> tuple[Project, Files]:
    """A folder that was never opened is played as it is if it can be, and is not written to."""
    if game.project:
        settings = game.project.settings.model_copy(update={"entry": game.entry})
        return Project(game.project.root, settings), game.files()
    files = game.files()
    is_source = game.entry not in files or (game.folder / "node_modules").is_dir()
    found = recognise(game.folder) if is_source and game.entry == "index.html" else None
    if not found or found["engine"] == "html5":
        settings = ProjectSettings.model_construct(game=".", entry=game.entry)
        return Project(game.folder, settings), files
    project = Project(game.folder, ProjectSettings.model_validate(found | {"folders": "playloom"}))
    return project, {name: project.game / name for name in game_files(project)}
