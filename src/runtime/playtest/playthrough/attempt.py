"""One attempt to beat a game on a desktop: by stored inputs, or by a player and then its replay."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

from ...browser.devtools import BrowserError
from ...browser.input_events import FRAMES_A_SECOND
from ...browser.page import Site, open_page
from ...browser.watchdog import GameAborted
from .coverage import Coverage
from .play import State
from .player import Player
from .player_run import MINUTE, PLAYER_SECONDS, PlayerRun, Stop, checks_trust
from .progress import Progress
from .proof import Proof, prove
from .recording import Recording

_GRACE_FRAMES = 5 * FRAMES_A_SECOND
"""A replay may win a little later than expected."""


@dataclass(frozen=True)
class Search:
    """What came of a player's own run."""

    stop: Stop
    recording: Recording
    progress: Progress
    state: State
    notes: tuple[str, ...]
    picture: bytes | None
    last_fault: int
    """The frame of the last error in its page, which may be the game's."""


@dataclass(frozen=True)
class Attempt:
    proof: Proof
    search: Search | None = None
    """`None` for stored inputs."""


async def try_stored(site: Site, stored: Recording, deadline: float, coverage: Coverage) -> Attempt:
    return Attempt(await prove(site, stored, stored.frames + _GRACE_FRAMES, deadline, coverage))


async def try_player(
    site: Site, player: Player, seed: int, deadline: float, coverage: Coverage
) -> Attempt:
    """The player runs the quick way, and if the replay goes differently, the exact way."""
    for exact in (True,) if await asyncio.to_thread(checks_trust, site) else (False, True):
        search = await search_inputs(site, player, seed, deadline, exact)
        proof = await prove(site, search.recording, _replay_end(search), deadline, coverage)
        differs = search.progress.first_difference(proof.progress)
        if proof.progress.won or proof.aborted or proof.out_of_time or not differs:
            break
    return Attempt(proof, search)


async def search_inputs(
    site: Site, player: Player, seed: int, deadline: float, exact: bool = False
) -> Search:
    deadline = min(deadline, asyncio.get_running_loop().time() + PLAYER_SECONDS)
    async with open_page(site) as page:
        run, picture = PlayerRun(page, player, exact=exact), None
        stop = await run.run(seed, "desktop", deadline)
        if stop.cause == "stalled":
            with suppress(BrowserError, GameAborted):
                await page.run("wait 0.02")
                picture = await page.screenshot()
        times = [fault.time or 0 for fault in page.faults.findings if fault.is_error]
        last_fault = round(max(times, default=0) * FRAMES_A_SECOND)
    return Search(
        stop, run.recording(), run.progress, run.last_state, run.notes, picture, last_fault
    )


def _replay_end(search: Search) -> int:
    """A long stall is replayed only as far as it could show anything new."""
    frames, newest = search.progress.frames, max(search.progress.reached.values(), default=0)
    if search.stop.cause in ("won", "aborted"):
        return frames + _GRACE_FRAMES
    if search.stop.cause in ("stalled", "no-state", "time"):
        return min(frames, max(newest + MINUTE, search.last_fault + FRAMES_A_SECOND))
    return frames
