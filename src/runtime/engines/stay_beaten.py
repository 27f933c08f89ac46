"""Holds a result to the project's earlier wins: a game that was beaten must stay so."""

from ..records.events import EventOf, PlaytestFinished
from ..records.finding_codes import finding
from ..records.playtest import Finding, Report
from ..records.text import first_few
from ..settings.project import Project
from ..store.log import Log
from .wins import (
    USUAL_SEED,
    agent_removed_player,
    last_win,
    player_path,
    win_before,
    win_before_run,
)

NO_LONGER_BEATEN = "no-longer-beaten"
STAGES_LOST = "stages-lost"


async def judged(log: Log, project: Project, result: PlaytestFinished) -> PlaytestFinished:
    """The result as the log now stands. It is worked out at each use, since the log grows."""
    played = result.played
    report = await _held_to_wins(log, project, result)
    as_played = played if report else None
    return result.model_copy(update={"report": report or played, "as_played": as_played})


async def is_outdated(log: Log, event: EventOf[PlaytestFinished]) -> bool:
    """Whether a player lost, and inputs that win the same revision have been stored since."""
    through = event.body.played.playthrough
    if through is None or through.beaten:
        return False
    win = await last_win(log, event.body.revision, event.body.report.seed)
    return win is not None and win.seq > event.seq


async def with_lost_stages(log: Log, revision: str, report: Report) -> Report:
    """Adds a warning if a win lacks stages that the game's last win had."""
    if not (report.playthrough and report.playthrough.beaten) or report.seed != USUAL_SEED:
        return report
    win = await win_before_run(log, revision)
    earlier = win.body.report.playthrough if win else None
    reached = {stage.name for stage in report.playthrough.stages}
    lost = [f"`{s.name}`" for s in earlier.stages if s.name not in reached] if earlier else []
    if not lost:
        return report
    message = f"The last win went through {first_few(lost, 8)}, and this one does not."
    return report.model_copy(update={"findings": (*report.findings, finding(STAGES_LOST, message))})


async def _held_to_wins(log: Log, project: Project, result: PlaytestFinished) -> Report | None:
    """`None` if the report stands as it was played."""
    report, through = result.played, result.played.playthrough
    if through.beaten if through else result.player:
        return None  # It won, or never got as far as being played.
    if await last_win(log) is None:
        return None
    own = await last_win(log, result.revision)
    if not (own or await win_before(log, result.revision)):
        return None
    if through is None:
        if not await agent_removed_player(log, project):
            return None
        message = f"The game was beaten, and its player, {player_path(project)}, was removed."
        remedy = "Write it again. Only the user may remove it: by hand, once it is back."
        return _failed(report, finding(NO_LONGER_BEATEN, message, subject="removed", remedy=remedy))
    if own and report.seed != USUAL_SEED:
        return None  # The game is beaten, and its player need not win on every seed.
    if through.out_of_time:
        summary = f"It was beaten before, and time ran out to show it again. {report.summary}"
        update = {"verdict": "inconclusive", "summary": summary}
        return None if report.errors else report.model_copy(update=update)
    message = f"The game was beaten, and is not now: {through.stopped}."
    return _failed(report, finding(NO_LONGER_BEATEN, message))


def _failed(report: Report, error: Finding) -> Report:
    warnings = [each for each in report.findings if not each.is_error]
    findings = (*report.errors, error, *warnings)
    summary = f"It is no longer beaten. {report.summary}".strip()
    return report.model_copy(update={"verdict": "fail", "findings": findings, "summary": summary})
