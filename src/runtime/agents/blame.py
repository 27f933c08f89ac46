"""Tells the faults that a run brought in from those that came with the user's own files."""

import asyncio

from ..engines.revision_checks import Checks
from ..engines.stay_beaten import NO_LONGER_BEATEN
from ..engines.verification import Conditions
from ..engines.wins import USUAL_SEED, Win, last_win, player_changes, player_history
from ..records.events import EventOf, PlaytestFinished, RunFinished, RunWriting
from ..records.playtest import Finding
from ..store.log import Log
from ..workspace.workspace import Workspace

MAX_RUNS_TRACED = 200
_RevisionChange = tuple[str | None, str | None]


class Blame:
    def __init__(self, workspace: Workspace, checks: Checks, log: Log) -> None:
        self._workspace = workspace
        self._checks = checks
        self._log = log

    async def our_faults(self, result: PlaytestFinished) -> list[Finding]:
        """Found by playing the game as it was before and after each change of the user's."""
        ours: list[Finding] = []
        faults, seed = result.played.errors, result.report.seed
        for before, after in await _user_changes(self._log):
            older = await self._present_in(after, faults, seed)
            ours += [fault for fault in faults if fault not in older]
            faults = await self._present_in(before, older, seed)  # the rest came from the user
        lost_win = [fault for fault in result.report.errors if fault.code == NO_LONGER_BEATEN]
        if lost_win and result.player and await self._user_lost_the_win():
            lost_win = []
        return ours + faults + lost_win

    async def _present_in(
        self, revision: str | None, faults: list[Finding], seed: int
    ) -> list[Finding]:
        if revision is None or not faults:
            return []
        result = await self._checks.trace(self._log, revision, seed)
        present = {fault.identity for fault in result.played.errors}
        return [fault for fault in faults if fault.identity in present]

    async def _user_lost_the_win(self) -> bool:
        """Whether the user turned a beaten game into one that no player of that time can win.

        Today's player would not do, as a run may have broken it.
        """
        win = await last_win(self._log)
        edit = await _edit_after(self._log, win) if win else None
        if not (edit and edit.body.revision):
            return False
        where = {"report.playthrough.beaten": True, "report.playthrough.stored": False}
        found_a_win = await self._log.latest(PlaytestFinished, where=where)
        players = [found_a_win.player if found_a_win else None, await self._player_at(edit.seq)]
        for player in dict.fromkeys(filter(None, players)):
            result = await self._checks.trace(self._log, edit.body.revision, USUAL_SEED, player)
            through = result.played.playthrough
            if through and (through.beaten or through.out_of_time):
                return False
            if result.played.verdict == "inconclusive" and not through:
                return False
        return any(players)

    async def _player_at(self, seq: int) -> str | None:
        """The hash of the player as it was then."""
        project = self._workspace.project
        if later := await player_history(self._log, project, after=seq):
            states = (change.old for change in player_changes(project, later[0].body))
            return next((state.hash for state in states if state.hash and not state.is_link), None)
        player = (await asyncio.to_thread(Conditions, project)).player
        return None if player is None else self._workspace.objects.put(player)


async def _edit_after(log: Log, win: Win) -> EventOf[RunWriting] | None:
    """Where a run found that the user had edited a beaten game, unless it is beaten again."""
    left: str | None = win.body.revision
    edit = None
    for event in await log.events(RunWriting, RunFinished, after=win.seq):
        wrote_before = await log.latest(RunWriting, run=event.run, before=event.seq)
        match event.body:
            case RunWriting(revision=found) if not wrote_before:
                if found and await last_win(log, found):
                    edit = None
                elif left and await last_win(log, left):
                    edit = await log.latest_event(RunWriting, before=event.seq + 1)
                left = found
            case RunFinished(revision=left_by_run) if wrote_before:
                left = left_by_run
    return edit


async def _user_changes(log: Log) -> list[_RevisionChange]:
    """Each time that the game changed between runs, newest first, as two revisions."""
    changes: list[_RevisionChange] = []
    left: str | None = None  # the revision that the previous run left
    writing_runs: set[str] = set()
    changes_at: dict[str | None, list[_RevisionChange]] = {None: []}
    for event in await log.events(RunWriting, RunFinished, last=2 * MAX_RUNS_TRACED):
        match event.body:
            case RunWriting(revision=found) if event.run not in writing_runs:
                writing_runs.add(event.run)
                # An undo or a restore returns to a known revision, and so to its changes.
                changes = changes_at.get(found, [(left, found), *changes])
                changes_at[found], left = changes, found
            case RunFinished(revision=left_by_run) if event.run in writing_runs:
                writing_runs.discard(event.run)
                left = left_by_run
                changes_at.setdefault(left, changes)
    return changes
