"""The figures of a game's balance, as `--json` gives them."""

from ...records.base import Record
from ...records.playtest import Finding

MAX_SHOWN_STAGES = 20


class Figures(Record):
    """Of one skill, in one stage or in the whole game."""

    runs: int
    """Those that got there, less any in which the player or the game failed there."""
    wins: int
    """Those that got past it."""
    deaths: float | None
    """The mean for a run."""
    seconds: float | None
    """The median of the wins, in game time."""
    failed: int
    """The runs that `runs` leaves out."""


class StageFigures(Record):
    name: str
    skills: dict[str, Figures]
    wall: bool = False


class BalanceReport(Record):
    summary: str
    confirmed: bool
    """Whether a fresh page repeated each run that was replayed."""
    skills: dict[str, Figures] = {}
    """The whole game, from the weakest skill to the best. Empty if no run finished."""
    stages: tuple[StageFigures, ...] = ()
    findings: tuple[Finding, ...] = ()
    left_out: tuple[str, ...] = ()
    """What there was no time for."""

    def rows(self) -> list[StageFigures]:
        """What tables and the plot show: the hardest stages in their order, then the whole game."""

        def hardness(stage: StageFigures) -> tuple[bool, int, float]:
            skills = stage.skills.values()
            lost = sum(each.runs - each.wins + each.failed for each in skills)
            return stage.wall, lost, sum(each.deaths or 0 for each in skills)

        hardest = sorted(self.stages, key=hardness, reverse=True)[:MAX_SHOWN_STAGES]
        whole = [StageFigures(name="Whole game", skills=self.skills)] if self.skills else []
        return [*(stage for stage in self.stages if stage in hardest), *whole]
