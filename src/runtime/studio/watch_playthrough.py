"""Starts a game's playthrough for a person to watch."""

import asyncio
from pathlib import Path

from ..engines.build_and_play import files_to_playtest, player_to_watch
from ..engines.wins import stored_win
from ..live.file_watcher import WatchedFolder
from ..live.watching.game import ReplayedGame as ReplayedGame
from ..live.watching.speed import faster as faster
from ..live.watching.speed import slower as slower
from ..playtest.playthrough.player import Player, without_player
from ..playtest.playthrough.recording import Recordings, load_recordings
from ..workspace.game_lookup import Game, find_game
from ..workspace.storage.objects import digest
from .viewer import Viewer


async def replayed_game(
    path: Path,
    viewer: Viewer | None,
    *,
    entry: str | None = None,
    player: Path | None = None,
    speed: float = 1,
    stage: str | None = None,
) -> ReplayedGame:
    """Raises `UsageError` if the game has no playthrough to watch."""

    def find_player() -> Player:
        return player_to_watch(find_game(path, entry), player)

    async def read_player() -> tuple[Player, Recordings]:
        found = await asyncio.to_thread(find_player)
        return found, await _last_win(viewer, found) if viewer else {}

    async def files(game: Game) -> dict[str, Path]:
        return dict(without_player(await files_to_playtest(game), first))

    first = await asyncio.to_thread(find_player)
    return ReplayedGame(WatchedFolder(path, entry, files), read_player, speed, stage)


async def _last_win(viewer: Viewer, player: Player) -> Recordings:
    """Only if this player found it: whoever edits a player wants to see it play."""
    workspace, own = viewer.workspace, digest(player.source.encode())
    stored = await stored_win(viewer.log, workspace.objects, await workspace.revision())
    recordings = load_recordings(stored) if stored else {}
    return {screen: each for screen, each in recordings.items() if each.player == own}
