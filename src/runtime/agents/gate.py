"""The completion gate: playtests the game before a run finishes. Only faults of ours block it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from ..assets.fonts.keeping_up import recut_in_run
from ..balance.offline_copy import refresh_in_run
from ..engines.stay_beaten import STAGES_LOST
from ..engines.verification import latest_per_seed, latest_playtest
from ..records import events
from ..records.events import NOTE_TAG, Note, PlaytestFinished, RunFinished, RunWriting
from ..records.playtest import Report
from ..records.text import count, one_line
from ..store.versions import make_version
from ..tools.operations import playtest_result
from .blame import Blame
from .player_requests import changed_player, player_failed, player_request
from .run import Run

CompletionCheck = Callable[[], Awaitable[Note | None]]
"""Called when an agent asks to finish. Returns why it may not."""


@dataclass(frozen=True)
class Accepted:
    message: str = ""
    verified: bool = False


@dataclass(frozen=True)
class Rejected:
    note: Note
    """For the model."""
    cause: str
    """For the user, if repairs run out."""


@dataclass(frozen=True)
class PlayerWanted:
    """The game has no error, but no player wins it."""

    note: Note


class Gate:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._workspace = run.workspace
        self._checks = run.checks
        self._journal = run.journal
        self._summary = run.start.text

    async def judge(self, must_build: bool) -> Accepted | Rejected | PlayerWanted:
        """Playtests the game if the run changed it or its player. A pass makes a version."""
        log, project = self._journal.log, self._workspace.project
        writing = await log.bodies(RunWriting, run=self._journal.scope.run)
        if writing and await log.latest(events.FilesChanged, run=self._journal.scope.run):
            await refresh_in_run(self._workspace, self._journal)
            await recut_in_run(self._workspace, self._journal)
        if not (writing or must_build):
            return Accepted()
        revision = await self._workspace.revision()
        before = writing[0].revision if writing else revision
        if revision is None and (must_build or before):
            text = (
                f"You cannot finish: there is no game. Write {project.game_prefix}"
                f"{project.settings.entry} with your tools; text in a reply makes no file."
            )
            return Rejected(Note(text=text), "The model left no game.")
        if revision is None or not writing:
            return Accepted()
        changed = revision != before or await changed_player(self._run)
        if not (changed or await self._attempted_fix(revision)):
            return Accepted()
        result = await self._playtest(revision)
        report = result.report
        if report.verdict == "fail":
            return await self._failed(result)
        has_model = self._run.start.mode != "remix"
        if has_model and (request := await player_request(self._run, result)):
            return PlayerWanted(request)
        if report.verdict == "inconclusive":
            return Accepted(f"Not verified: the playtest could not judge it. {report.summary}")
        number = await make_version(self._journal, revision, self._summary)
        return Accepted(_verified(number, report), verified=True)

    async def _playtest(self, revision: str) -> PlaytestFinished:
        log = self._journal.log
        # Seeds that failed before go first, so that passing the default seed hides no fault.
        known = latest_per_seed(await log.bodies(PlaytestFinished, where={"revision": revision}))
        failed = [each.report.seed for each in known if each.played.verdict == "fail"]
        for seed in (*(seed for seed in failed if seed != 1), 1):
            result = await self._checks.playtest(self._journal, revision, seed)
            if result.played.verdict == "fail":
                break
        return result

    async def _failed(self, result: PlaytestFinished) -> Accepted | Rejected:
        report = result.report
        ours = await Blame(self._workspace, self._checks, self._journal.log).our_faults(result)
        if not ours:
            faults, first = count(len(report.errors), "fault"), report.errors[0].message
            cause = f"the game keeps {faults} that came with your own files"
            return Accepted(f"Not verified: {cause}. {one_line(first, 300)}")
        about_player = [finding for finding in report.findings if finding.is_about_player]
        blocking = report.model_copy(update={"findings": (*ours, *about_player)})
        shown = playtest_result(result.model_copy(update={"report": blocking}), self._workspace)
        text = (
            "You cannot finish yet: Playloom played the game and it failed. Fix the cause, then "
            f"finish again.\n{shown.text}"
        )
        cause = f"The game fails its playtest: {one_line(ours[0].message, 300)}"
        return Rejected(Note(text=text, images=shown.images), cause)

    async def last_run_note(self) -> Note | None:
        """Tells the model how the conversation's last run ended, which it has not seen."""
        log = self._journal.log
        last = await log.latest_event(RunFinished, conversation=self._journal.scope.conversation)
        if last is None:
            return None
        end = last.body
        if end.status == "completed" and end.message:
            text = f'After your last turn, the user was told: "{end.message}"'
            if end.revision != await self._workspace.revision():
                text += " The game has changed since."
        elif end.status != "completed" and await log.latest(RunWriting, run=last.run):
            text = "Your last turn did not complete, and made no version."
        else:
            return None
        return Note(text=f"{NOTE_TAG}{text}", echo=True)

    async def _attempted_fix(self, revision: str) -> bool:
        """Whether the game is known to fail, and the run tried to write to it."""
        log, prefix = self._journal.log, self._workspace.project.game_prefix
        known = await latest_playtest(log, self._workspace.project, revision)
        if known is None or known.report.verdict != "fail":
            return False
        calls = await log.bodies(events.ToolStarted, run=self._journal.scope.run)
        return any(c.path and c.path.removeprefix("./").startswith(prefix) for c in calls)


def _verified(version: int, report: Report) -> str:
    sentences = [f"Verified: version {version} passed its playtest.", report.shown_sentence]
    if player_failed(report):
        sentences.append("The inputs of an earlier win did that: its player no longer wins.")
    sentences += [finding.message for finding in report.findings if finding.code == STAGES_LOST]
    return " ".join(sentences)
