"""Asks a model for a player that wins. It never fails a run, and uses none of its repairs."""

import asyncio

from ..engines.catalogue import engine_for
from ..engines.wins import last_start, player_changes, player_history, player_path
from ..records.events import FilesChanged, Note, PlaytestFinished, RunWriting
from ..records.playtest import Report
from ..starters.guide_index import guide
from ..tools.operations import playtest_result
from ..workspace.storage.snapshots import net_changes
from .run import Run


async def player_request(run: Run, result: PlaytestFinished) -> Note | None:
    """For a game with no error. Earlier requests are counted in the log, so resuming adds none."""
    report, project = result.report, run.workspace.project
    if not engine_for(project).takes_player or not (report.verdict == "pass" or report.seconds):
        return None
    path = player_path(project)
    if not result.player:
        if not await _made_new_game(run) or await _times_asked(run, "player"):
            return None
        text = (
            "You cannot finish yet: the new game has no player, so nothing shows that it can be "
            f"won. Write {path} as the guide `player` says, then finish again.\n\n{guide('player')}"
        )
        return Note(text=text.strip(), asks_for="player")
    if report.playthrough is None or (report.playthrough.beaten and not player_failed(report)):
        return None
    is_ours = await _made_new_game(run) or await changed_player(run)
    if not is_ours or await _times_asked(run, "win") >= run.settings.repairs:
        return None
    shown = await asyncio.to_thread(playtest_result, result, run.workspace)
    text = (
        f"You cannot finish yet: {path} does not win. Look at the player first (the guide "
        f"`player`), and never make the game trivial so that it wins.\n{shown.text}"
    )
    return Note(text=text, images=shown.images, asks_for="win")


def player_failed(report: Report) -> bool:
    """Whether only the inputs of an earlier win beat the game, as its player did not."""
    return report.beaten and any(finding.is_about_player for finding in report.findings)


async def changed_player(run: Run) -> bool:
    project = run.workspace.project
    history = await player_history(run.journal.log, project, run=run.journal.scope.run)
    changes = tuple(change for event in history for change in player_changes(project, event.body))
    moved = any(change.moved_from for change in changes)
    return moved or bool(net_changes([FilesChanged(changes=changes)]))


async def _made_new_game(run: Run) -> bool:
    """Whether the run found no game, or put a starter in place of the one that it found."""
    log, id, workspace = run.journal.log, run.journal.scope.run, run.workspace
    first, *_ = await log.bodies(RunWriting, run=id)
    found = await asyncio.to_thread(workspace.objects.get_manifest, first.revision)
    # Art may come before a game, and a game that is built need not have its page among its files.
    had_game = bool(found) and (workspace.project.needs_build or workspace.project.page in found)
    return not had_game or await last_start(log, run=id) is not None


async def _times_asked(run: Run, what: str) -> int:
    where = {"asks_for": what}
    return len(await run.journal.log.events(Note, run=run.journal.scope.run, where=where))
