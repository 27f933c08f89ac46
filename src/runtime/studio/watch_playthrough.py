"""Starts a game's playthrough for a person to watch."""

import asyncio
from pathlib import Path

from ..engines.build_and_play import files_to_playtest, player_to_watch
from ..engines.wins import read_stored_win
from ..live.file_watcher import WatchedFolder
from ..live.watching.game import ReplayedGame as ReplayedGame
from ..live.watching.speed import faster as faster
from ..live.watching.speed import slower as slower
from ..playtest.playthrough.player import Player, without_player
from ..playtest.playthrough.recording import Recordings, load_recordings
from ..settings.project import Project, project_of_game
from ..workspace.game_lookup import Game, find_game
from ..workspace.storage.objects import digest


async def replayed_game(
    path: Path,
    *,
    entry: str | None = None,
    player: Path | None = None,
    speed: float = 1,
    stage: str | None = None,
) -> ReplayedGame:
    """Raises `UsageError` if the game has no playthrough to watch."""

    def find_player() -> tuple[Player, Project | None]:
        game = find_game(path, entry)
        return player_to_watch(game, player), game.project or project_of_game(game.folder)

    async def read_player() -> tuple[Player, Recordings]:
        found, project = await asyncio.to_thread(find_player)
        return found, await _last_win(project, found) if project else {}

    async def files(game: Game) -> dict[str, Path]:
        return dict(without_player(await files_to_playtest(game), first))

    first, _ = await asyncio.to_thread(find_player)
    return ReplayedGame(WatchedFolder(path, entry, files), read_player, speed, stage)


async def _last_win(project: Project, player: Player) -> Recordings:
    """Only if this player found it: whoever edits a player wants to see it play."""
    stored, own = await read_stored_win(project), digest(player.source.encode())
    recordings = load_recordings(stored) if stored else {}
    return {screen: each for screen, each in recordings.items() if each.player == own}
