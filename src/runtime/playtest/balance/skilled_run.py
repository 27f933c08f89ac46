"""One run of a player at one skill, and how it ended."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from ...browser.page import Site, open_page
from ..playthrough.player import Player
from ..playthrough.player_run import MINUTE, PlayerRun, Skill, Stop
from ..playthrough.progress import Progress
from ..playthrough.recording import Recording

SKILLS = {
    "novice": Skill(reaction=18, slips=0.1),
    "average": Skill(reaction=10, slips=0.04),
    "expert": Skill(reaction=3, slips=0.005),
}
"""From the weakest to the best."""
MAX_DEATHS = 10
"""In one stage, beyond those of the plain run. It ends a run in a game that has no game over."""
_PATIENCE = 5
"""A stage may take this many times the plain run's longest, and two minutes more."""

Ending = Literal["won", "lost", "player-failed", "game-failed"]


@dataclass(frozen=True)
class Run:
    skill: str
    ending: Ending
    progress: Progress
    recording: Recording
    cause: str = ""
    """Of a failure."""
    had_errors: bool = False

    @property
    def last_stage(self) -> str | None:
        """A game may name no stage once it is over."""
        return next((mark.stage for mark in reversed(self.progress.marks) if mark.stage), None)


async def run_at_skill(
    site: Site, player: Player, skill: str, seed: int, plain: Progress, exact: bool, deadline: float
) -> Run | None:
    """`plain` is how the player did with no lateness. `None` if the time ran out."""
    async with open_page(site) as page:
        run = PlayerRun(page, player, exact=exact, skill=SKILLS[skill])

        async def advance() -> None:
            await run.advance(run.progress.frames + MINUTE, forget=True)
            if not run.progress.won:
                run.stop = _why_give_up(run.progress, plain) or run.stop

        stop = await run.run(seed, "desktop", deadline, advance)
        errors = [fault for fault in page.faults.findings if fault.is_error]
    ending: Ending
    match stop.cause:
        case "time":
            return None
        case "won" | "lost":
            ending, cause = stop.cause, ""
        case "error":
            ending, cause = "player-failed", f"it threw {stop.detail}"
        case "hang":
            ending, cause = "player-failed", f"it hung, as {stop.detail}"
        case "stalled" if not errors:
            ending, cause = "player-failed", f"it stalled, as {stop.detail}"
        case _:
            ending, cause = "game-failed", errors[0].message if errors else stop.detail
    return Run(skill, ending, run.progress, run.recording(), cause, bool(errors))


def _why_give_up(progress: Progress, plain: Progress) -> Stop | None:
    """A game over ends a run, unless the plain run needed as many to win."""
    if _losses(progress) > (_losses(plain) if plain.won else 0):
        return Stop("lost")
    if max((progress.deaths - plain.deaths).values(), default=0) >= MAX_DEATHS:
        return Stop("lost")
    firsts = sorted([*plain.reached.values(), plain.frames])
    longest = max((b - a for a, b in pairwise(firsts)), default=0)
    newest = max(progress.reached.values(), default=0)
    if progress.frames - newest > _PATIENCE * longest + 2 * MINUTE:
        return Stop("stalled", "it reached no new stage in several times its usual time")
    return None


def _losses(progress: Progress) -> int:
    results = [None, *(mark.result for mark in progress.marks)]
    return sum(now == "lost" != before for before, now in pairwise(results))
