"""Playtests a game in a real browser."""

from dataclasses import dataclass

from ..engines.build_and_play import Played
from ..engines.stay_beaten import NO_LONGER_BEATEN
from ..records.playtest import Report
from .context import Context
from .operation import Operation, Output

_PICTURES = {
    "stages": "the title, each stage that the player reached, and its last moment",
    "stopped": "where the player stopped, at full size",
    "phone-stages": "the stages on a phone, played with keys, so touch buttons may be hidden",
    "contact_sheet": "moments of blind play",
    "screenshot": "a moment of blind play",
    "phone": "blind play on a phone, by touch",
}


@dataclass(frozen=True, kw_only=True)
class PlaytestOutput(Output):
    played: Played


class Playtest(Operation):
    """Play the game in a browser. Gives its faults, and desktop and phone pictures."""

    effect = "read"
    offered_to = ("agent",)
    family = "playing"

    seed: int = 1

    def summary(self) -> str:
        return ""

    async def run(self, context: Context) -> PlaytestOutput:
        return playtest_output(await context.playtest(self.seed), context.project.game_prefix)


def playtest_output(played: Played, game_prefix: str) -> PlaytestOutput:
    report = played.report
    names = [report.evidence[kind] for kind in _kinds_shown(report)]
    text = "\n".join(filter(None, [report.describe(game_prefix), describe_pictures(report)]))
    pictures = {name: played.files[name] for name in names}
    return PlaytestOutput(text, report.verdict != "fail", pictures, played=played)


def describe_pictures(report: Report) -> str:
    """What each picture that a model gets shows, in their order."""
    shown = [f"({n}) {_PICTURES[kind]}" for n, kind in enumerate(_kinds_shown(report), 1)]
    return f"Pictures: {'; '.join(shown)}." if shown else ""


def _kinds_shown(report: Report) -> list[str]:
    """The playthrough's sheet takes the place of blind play's, unless that found an error."""
    evidence = report.evidence
    own_error = any(not (f.in_playthrough or f.code == NO_LONGER_BEATEN) for f in report.errors)
    kinds = ["stages", "stopped", "phone-stages"]
    if own_error or "stages" not in evidence:
        kinds.append("contact_sheet" if "contact_sheet" in evidence else "screenshot")
    return [kind for kind in (*kinds, "phone") if kind in evidence]
