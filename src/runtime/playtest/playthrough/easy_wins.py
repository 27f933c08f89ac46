"""Tries to win without playing: by doing nothing, and by holding one key."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import pairwise

from ...browser.held_input import Held
from ...browser.page import Site, open_page
from ...records.finding_codes import finding
from ...records.playtest import Finding
from ...records.text import clock_time
from .coverage import Coverage
from .play import PAUSE_FRAMES
from .player import Player
from .player_run import MINUTE, PlayerRun
from .recording import Recording

_MAX_MENU_FRAMES = 5 * PAUSE_FRAMES
_TAP_FRAMES = 10
_MIN_PLAYED_FRAMES = 2 * PAUSE_FRAMES
"""A player leaves a menu sooner."""


async def try_easy_wins(
    site: Site, recording: Recording, deadline: float, coverage: Coverage, keys: int = 1
) -> list[Finding]:
    """A warning if one wins, and any errors on the way: these plays lose, which players avoid.

    `keys` is how many of the keys that the recording holds longest are tried.
    """
    opening, found = _opening(recording), []
    start = opening[-1] if opening else Held(-1)
    limit = min(recording.frames * 3 // 2 + MINUTE, 10 * MINUTE)
    for key in (None, *_most_held(recording, keys)):
        inputs = [*opening, replace(start, frame=start.frame + 1, keys=(key,) if key else ())]
        async with open_page(site) as page:
            await coverage.start(page)
            run = PlayerRun(page, Player.of_inputs(inputs), exact=recording.exact, limit=limit)
            run.still_limit = MINUTE
            advance = partial(run.advance, limit, forget=True)
            stop = await run.run(recording.seed, "desktop", deadline, advance)
            if stop.cause in ("won", "lost", "stalled"):
                await coverage.collect(page)
            what = f"only {key} was held" if key else "the game was left alone"
            for fault in page.faults.findings:
                message = f"{fault.message.rstrip('.')}. This was when {what}."
                found += [fault.model_copy(update={"message": message})] if fault.is_error else []
        if run.progress.won:
            time = clock_time(run.progress.seconds)
            if key:
                return [*found, finding("wins-one-key", f"Holding {key} wins, in {time}.")]
            return [*found, finding("wins-idle", f"Once started, doing nothing wins, in {time}.")]
    return found


async def outplays_idling(site: Site, recording: Recording, deadline: float) -> bool:
    """For inputs that do not win: whether they get past a stage that does not pass by itself."""
    visits = recording.progress().visits()
    passed = [
        (visit, following)
        for visit, following in pairwise(v for v in visits if v.stage)
        if visit.frames >= _MIN_PLAYED_FRAMES
        and not any(v.stage == following.stage and v.start < following.start for v in visits)
    ]
    if not passed:
        return False
    visit, following = passed[-1]
    player = Player.of_inputs(_inputs_until(recording, visit.start) or _opening(recording))
    async with open_page(site) as page:
        run = PlayerRun(page, player, exact=recording.exact, limit=following.start + MINUTE)
        stop = await run.run(recording.seed, "desktop", deadline)
    reached = run.progress.reached
    has_ended = stop.cause in ("lost", "stalled")
    return has_ended and visit.stage in reached and following.stage not in reached


def _opening(recording: Recording) -> list[Held]:
    """The inputs that start the game: up to its first real stage, or else the first press."""
    visits = recording.progress().visits()
    first = next((v for v in visits if v.stage and (v.start or v.frames > _MAX_MENU_FRAMES)), None)
    end = first.start if first else 0
    if not end:
        press = next(
            (held for held in recording.inputs if held.keys or held.button != "none"), None
        )
        end = press.frame + 1 if press else 0
    return _inputs_until(recording, end)


def _inputs_until(recording: Recording, end: int) -> list[Held]:
    """And then all is let go."""
    inputs = [held for held in recording.inputs if held.frame < end]
    if not inputs:
        return []
    later = [held.frame for held in recording.inputs if held.frame >= end]
    return [*inputs, inputs[-1].released(min([*later, end + _TAP_FRAMES]))]


def _most_held(recording: Recording, count: int) -> list[str]:
    frames = Counter[str]()
    for held, following in pairwise([*recording.inputs, Held(recording.frames)]):
        frames.update(dict.fromkeys(held.keys, following.frame - held.frame))
    return [key for key, _ in frames.most_common(count)]
