"""What a project's log knows of its game's wins, and of its player."""

import asyncio
from contextlib import suppress

from ..records.changes import Change
from ..records.errors import EXPECTED, PlayloomError
from ..records.events import (
    EventOf,
    FilesChanged,
    PlaytestFinished,
    PlaytestStarted,
    RunFinished,
    RunWriting,
    ToolFinished,
)
from ..settings.project import Project
from ..store.database import read_database
from ..store.log import Log
from ..workspace.file_lists import PLAYER, game_files, player_folders, project_player
from ..workspace.storage.objects import Objects, revision_of

Win = EventOf[PlaytestFinished]
USUAL_SEED = 1


async def last_win(
    log: Log, revision: str | None = None, seed: int = USUAL_SEED, before: int | None = None
) -> Win | None:
    """Of this revision, or with none given, of the game as it stood at any time."""
    won = {"report.playthrough.beaten": True, "report.seed": seed}
    which = {"revision": revision} if revision else {"traced": False}
    return await log.latest_event(PlaytestFinished, where=won | which, before=before)


async def stored_win(
    log: Log, objects: Objects, revision: str | None, seed: int = USUAL_SEED
) -> bytes | None:
    """The inputs that last won this revision, or else any: its `playthrough` evidence."""
    win = await last_win(log, revision, seed) or await last_win(log, seed=seed)
    if win and (inputs := win.body.images.get("playthrough")):
        with suppress(PlayloomError):  # The player can find them again.
            return await asyncio.to_thread(objects.get, inputs.hash)
    return None


async def read_stored_win(project: Project, seed: int = USUAL_SEED) -> bytes | None:
    """The same for the files on disk, without writing or creating anything in the project."""
    with suppress(*EXPECTED, ValueError):  # The player can do without a history.
        async with read_database(project.state) as db:
            if await last_win(log := Log(db), seed=seed):
                names = await asyncio.to_thread(game_files, project)
                revision = await asyncio.to_thread(revision_of, project.game, names)
                return await stored_win(log, Objects(project.state / "objects"), revision, seed)
    return None


async def win_before(log: Log, revision: str) -> Win | None:
    """The same game's last win from before this revision existed."""
    seq, _ = await _first_seen(log, revision)
    return await _same_game(log, await last_win(log, before=seq), seq)


async def win_before_run(log: Log, revision: str) -> Win | None:
    """The same, from before the run that made the revision: a run's own drafts do not count."""
    seq, run = await _first_seen(log, revision)
    writing = await log.events(RunWriting, run=run) if run else []
    began = min(writing[0].seq, seq) if writing else seq
    return await _same_game(log, await last_win(log, before=began), seq)


async def _first_seen(log: Log, revision: str) -> tuple[int, str]:
    """The `seq` and run of the first event that names a revision. With none, it is seen now."""
    kinds = (PlaytestStarted, PlaytestFinished, RunWriting, RunFinished)
    events = await log.events(*kinds, where={"revision": revision})
    return (events[0].seq, events[0].run) if events else (await log.end() + 1, "")


async def _same_game(log: Log, win: Win | None, seq: int) -> Win | None:
    """`win`, unless a new game had taken the place of the one that was won, by `seq`."""
    if win is None:
        return None
    begun = await last_start(log, after=win.seq, before=seq)
    for event in await log.events_of(RunWriting, after=begun or win.seq, before=seq):
        if not (found := event.body.revision):
            is_resumed = await log.latest(RunWriting, run=event.run, before=event.seq)
            begun = begun if is_resumed else event.seq
        elif begun and await last_win(log, found):
            begun = None  # an undo or a restore brought the old game back
    return None if begun else win


async def last_start(
    log: Log, *, run: str | None = None, after: int = 0, before: int | None = None
) -> int | None:
    """The `seq` at which a starter was last written, which happens only where there is no game."""
    within = {"run": run, "after": after, "before": before}
    starts = (
        await log.latest_event(ToolFinished, where={"name": "start_game", "ok": True}, **within),
        await log.latest_event(FilesChanged, where={"call": "starter"}, **within),
    )
    return max((start.seq for start in starts if start), default=None)


def player_path(project: Project) -> str:
    """Where it is, or else where it belongs."""
    return project.relative(project_player(project) or project.folder("playtests") / PLAYER)


def player_changes(project: Project, changed: FilesChanged) -> list[Change]:
    """Those to the player in any letter case, and any move of a folder that holds it."""
    paths = [project.relative(folder / PLAYER).lower() for folder in player_folders(project)]

    def touches(change: Change, path: str) -> bool:
        return change.path.lower() == path or path.startswith(f"{change.moved_from}/".lower())

    return [change for change in changed.changes if any(touches(change, p) for p in paths)]


async def player_history(
    log: Log, project: Project, *, run: str | None = None, after: int = 0
) -> list[EventOf[FilesChanged]]:
    """The recorded changes to the player, oldest first. The user's own edits are not among them."""
    events = await log.events_of(FilesChanged, run=run, after=after, containing="playtests")
    return [event for event in events if player_changes(project, event.body)]


async def agent_removed_player(log: Log, project: Project) -> bool:
    """For a project that has no player now. A redo of an agent's removal is that removal."""
    if not (history := await player_history(log, project)):
        return False
    last = history[-1]
    left = [change.new for change in player_changes(project, last.body)]
    if any(state.hash and not state.is_link for state in left):
        return False
    if last.body.cause not in ("tool", "command", "redo"):
        return False
    since = await log.events_of(PlaytestFinished, after=last.seq, where={"traced": False})
    user_put_one_back = any(e.body.player and not (e.run and e.run == last.run) for e in since)
    return not user_put_one_back
