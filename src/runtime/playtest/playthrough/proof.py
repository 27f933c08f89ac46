"""Replays inputs in a fresh page and judges the game on the way. Only this can show a win."""

import asyncio
from copy import deepcopy
from dataclasses import dataclass, field

from ...browser.fault_log import ScriptUse
from ...browser.page import OPENING_SECONDS, Site, open_page
from ...browser.watchdog import GameAborted
from ...records.playtest import Finding
from . import stage_checks
from .coverage import Coverage
from .pictures import Album, visits_to_picture
from .play import PAUSE_FRAMES, State
from .progress import Progress, Visit
from .recording import Recording
from .replay import Replay

_ENDING_FRAMES = 2 * PAUSE_FRAMES
"""How long an ending is given to appear."""
SLACK_FRAMES = 3
"""A finding's time is rounded to a tenth of a second."""


@dataclass
class Proof:
    recording: Recording
    progress: Progress = field(default_factory=Progress)
    findings: list[Finding] = field(default_factory=list)
    """Faults of the game, each with its stage."""
    blocked_scripts: dict[Finding, ScriptUse] = field(default_factory=dict)
    album: Album = field(default_factory=lambda: Album({}))
    state: State = field(default_factory=State)
    out_of_time: bool = False
    aborted: bool = False
    restarted: bool = False


async def prove(
    site: Site, recording: Recording, end: int, deadline: float, coverage: Coverage
) -> Proof:
    """Replay until the game is won, or to the frame `end`."""
    proof = await _Prover(recording, coverage, careful=False).run(site, end, deadline)
    if proof.progress.won and proof.album.lacks(proof.progress):
        known = recording.with_progress(proof.progress)
        again = await _Prover(known, coverage, careful=True).run(site, end, deadline)
        return again if again.progress.won else proof
    return proof


class _Prover:
    def __init__(self, recording: Recording, coverage: Coverage, careful: bool) -> None:
        """Unless `careful`, it saves time in a way that now and then costs a picture."""
        self._proof = Proof(recording)
        self._coverage = coverage
        self._careful = careful
        progress = recording.progress()
        visits = [progress.until_lost(visit) for visit in visits_to_picture(progress)]
        self._due = {_moment_to_picture(visit): visit for visit in visits}
        self._looked_blank: set[Visit] = set()

    async def run(self, site: Site, end: int, deadline: float) -> Proof:
        proof = self._proof
        async with open_page(site) as page:
            replay = Replay(page, proof.recording)
            proof.progress = replay.progress
            try:
                async with asyncio.timeout_at(deadline):
                    await self._coverage.start(page)
                    await replay.start()
                    proof.album.title = await page.screenshot()
                    await self._play(replay, end)
                    proof.progress, proof.state = deepcopy(replay.progress), await replay.state()
                    await self._after_the_end(replay)
                    await self._coverage.collect(page)
            except TimeoutError:
                proof.out_of_time = not proof.progress.won
            except GameAborted:
                proof.aborted = True
            proof.blocked_scripts = page.faults.blocked_scripts
            found = [
                _with_inputs(f, proof.recording) for f in (*page.faults.findings, *proof.findings)
            ]
            proof.findings = [_with_stage(fault, proof.progress) for fault in found]
        return proof

    async def _play(self, replay: Replay, end: int) -> None:
        progress, expected = replay.progress, replay.recording.frames
        while not progress.won and progress.frames < end:
            due = min(self._due, default=end)
            if due <= progress.frames:
                await self._look(replay, self._due.pop(due))
                continue
            unseen = min(due, expected, end) - progress.frames > 2 * PAUSE_FRAMES
            await replay.advance(min(due, end), seen=True, forget=unseen and not self._careful)

    async def _look(self, replay: Replay, visit: Visit) -> None:
        """Take a stage's picture. One that is blank gets a second look, in case it was a fade."""
        page, proof = replay.page, self._proof
        png = await page.screenshot()
        if replay.progress.stage != visit.stage or await page.evaluate("__playloom.lacksDrawing()"):
            return
        proof.album.stages[visit.stage] = png
        steered = replay.recording.moving_frames(visit.start, visit.end) > PAUSE_FRAMES
        fault = await stage_checks.unseen(page, png, steered)
        if visit.frames < PAUSE_FRAMES or not fault:
            return
        if visit in self._looked_blank:
            proof.findings.append(fault.model_copy(update={"subject": visit.stage or ""}))
        else:
            self._looked_blank.add(visit)
            self._due[max(visit.start + visit.frames * 7 // 8, replay.progress.frames + 1)] = visit

    async def _after_the_end(self, replay: Replay) -> None:
        page, proof, progress = replay.page, self._proof, replay.progress
        await replay.let_go()
        await replay.advance_to(progress.frames + 1)
        proof.album.ending = await page.screenshot()
        if not proof.progress.won:
            # What stopped the player may take some frames to show as a fault.
            await replay.advance_to(progress.frames + PAUSE_FRAMES)
            explained = progress.result or page.faults.last_thrown is not None
            fault = None if explained else await stage_checks.frozen(page)
        elif proof.progress.goal:
            return
        else:
            await replay.advance_to(progress.frames + _ENDING_FRAMES)
            if not progress.won:
                return
            proof.album.ending = await page.screenshot()
            fault = await stage_checks.no_restart(page)
            proof.restarted = await page.evaluate("__playloom.readState()?.result !== 'won'")
        proof.findings += filter(None, [await stage_checks.missing_page(page) or fault])


def _moment_to_picture(visit: Visit) -> int:
    """Past the middle, which on a race track is the start again. If the visit is long enough, it
    is where a play pauses anyway."""
    if visit.frames < 4 * PAUSE_FRAMES:
        return visit.start + visit.frames // 2
    return (visit.start + visit.frames * 5 // 8) // PAUSE_FRAMES * PAUSE_FRAMES


def frame_of(fault: Finding) -> int:
    """When in a playthrough it was found."""
    return round(((fault.time or 0) - OPENING_SECONDS) * PAUSE_FRAMES)


def _with_inputs(fault: Finding, recording: Recording) -> Finding:
    """The last that were given before it. A page knows only of steps, and a replay has none."""
    if fault.time is None or fault.inputs:
        return fault
    return fault.model_copy(
        update={"inputs": recording.presses(frame_of(fault) + SLACK_FRAMES)[-5:]}
    )


def _with_stage(fault: Finding, progress: Progress) -> Finding:
    if fault.time is None or "the stage `" in fault.message:
        return fault
    frame = frame_of(fault)
    where = "in the playthrough"
    if progress.won and frame > progress.frames + SLACK_FRAMES:
        where = "after the win"
    elif stages := [mark.stage for mark in progress.marks if mark.frame <= frame + SLACK_FRAMES]:
        where += f", in the stage `{stages[-1]}`" if stages[-1] else ""
    message = f"{fault.message.rstrip('.')}. This was {where}."
    return fault.model_copy(update={"message": message})
