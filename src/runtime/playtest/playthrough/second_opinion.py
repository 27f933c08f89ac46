"""Tests blind play's findings against a win's inputs, as it may only not have known how to play."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ...browser.held_input import Held
from ...browser.keyboard import find_key
from ...browser.page import LabelNotFound, Site, open_page
from ...browser.watchdog import GameAborted
from ...records.playtest import Finding
from .play import PAUSE_FRAMES, Play
from .player import Player
from .player_run import PlayerRun
from .recording import Recording

MAX_SECONDS = 20
"""Of real time, for all of it."""
_GRACE_FRAMES = 5 * PAUSE_FRAMES


async def mistaken(
    site: Site, findings: Sequence[Finding], steps: Sequence[str], win: Recording
) -> list[Finding]:
    """Those that the win refutes. `steps` are those of the blind play that found them."""
    refuted = []
    with suppress(TimeoutError):
        async with asyncio.timeout(MAX_SECONDS):
            for fault in findings:
                if await _is_mistaken(site, fault, steps, win):
                    refuted.append(fault)
    return refuted


async def _is_mistaken(site: Site, fault: Finding, steps: Sequence[str], win: Recording) -> bool:
    with suppress(GameAborted, LabelNotFound):
        if fault.code in ("dead-control", "silent-control"):
            return await _needs_controls(site, fault.subject.split(), win)
        if fault.code == "frozen":
            return await _plays_on(site, steps, win)
    return False


async def _needs_controls(site: Site, names: list[str], win: Recording) -> bool:
    """Whether the win goes differently without each, as with a gun that must first be found."""
    for name in names:
        if (inputs := [_without(held, name) for held in win.inputs]) == list(win.inputs):
            return False
        async with open_page(site) as page:
            run = PlayerRun(page, Player.of_inputs(inputs), exact=win.exact, limit=win.frames)
            await run.run(win.seed, win.screen, asyncio.get_running_loop().time() + MAX_SECONDS)
        if not win.progress().first_difference(run.progress):
            return False
    return True


def _without(held: Held, control: str) -> Held:
    if key := find_key(control):
        return replace(held, keys=tuple(code for code in held.keys if code != key.code))
    return replace(held, button="none") if control == "click" else held


async def _plays_on(site: Site, steps: Sequence[str], win: Recording) -> bool:
    """Whether the win's inputs for the stage where blind play stuck get past it, as a password."""
    async with open_page(site) as page:
        await page.load(win.seed, win.screen)
        await page.run(*steps)
        stuck = Play(page, win.exact)
        await stuck.read_standing()
        stage = stuck.progress.stage
        visit = next((each for each in win.progress().visits() if each.stage == stage), None)
        if stuck.progress.result or not visit:
            return False
        within = (held for held in win.inputs if visit.start <= held.frame <= visit.end)
        inputs = [replace(held, frame=held.frame - visit.start) for held in within]
        end = visit.frames + _GRACE_FRAMES
        run = PlayerRun(page, Player.of_inputs(inputs), exact=True, limit=end)
        progress = run.progress = stuck.progress
        while not run.stop and progress.stage == stage:
            await run.advance(end)
    return progress.won or progress.stage not in (stage, None)
