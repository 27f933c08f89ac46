"""A project's status: the state of its latest run, and whether its game is verified."""

from dataclasses import dataclass
from typing import Literal

from ..agents.questions import open_questions
from ..balance.offline_copy import refresh_unless_saved
from ..engines.verification import beaten, latest_playtest, passed
from ..records.events import PlaytestFinished, QuestionAsked, RunFinished, RunHeld, VersionCreated
from ..store.lock import is_owned
from ..store.log import Log
from ..workspace.workspace import Workspace
from .conversations import last_start, list_conversations

State = Literal[
    "new", "running", "paused", "needs-user", "interrupted", "completed", "failed", "cancelled"
]
RESUMABLE = ("interrupted", "failed", "needs-user")


@dataclass(frozen=True)
class RunView:
    """A conversation's latest run."""

    state: State = "new"
    live: bool = False
    conversation: str = ""
    run: str = ""
    time: str = ""
    message: str = ""
    questions: tuple[QuestionAsked, ...] = ()
    failure: str | None = None
    """As in `RunFinished`."""


@dataclass(frozen=True)
class Status:
    run: RunView
    revision: str | None
    playtest: PlaytestFinished | None
    """The playtest of this revision, under the current settings, scenarios and player."""
    version: int | None
    """The newest version of this revision."""

    @property
    def verified(self) -> bool:
        return passed(self.playtest)

    @property
    def beaten(self) -> bool:
        return beaten(self.playtest)


async def run_view(log: Log, owned: bool, conversation: str | None = None) -> RunView:
    """`owned` says whether the project has an owner, without which no run is live."""
    if (start := await last_start(log, conversation)) is None:
        return RunView()
    questions = tuple(event.body for event in await open_questions(log, start.run))
    # The latest: a run that was interrupted, or waits for the user, ends again when it is stopped.
    if end := await log.latest_event(RunFinished, run=start.run, after=start.seq):
        status, message, failure = end.body.status, end.body.message, end.body.failure
        asked = questions if status == "needs-user" else ()
        return RunView(status, False, end.conversation, end.run, end.time, message, asked, failure)
    state: State = "interrupted"
    if owned and questions:
        state = "needs-user"
    elif owned:
        held = await log.latest(RunHeld, run=start.run, after=start.seq)
        state = "paused" if held and held.reason == "paused" else "running"
    return RunView(state, owned, start.conversation, start.run, start.time, "", questions)


async def current_run(workspace: Workspace, log: Log, conversation: str | None = None) -> RunView:
    """The given conversation's run; with none given, any live run, or else the latest."""
    owned = is_owned(workspace.project.state)
    run = await run_view(log, owned, conversation)
    if owned and not conversation and not run.live:
        runs = [await run_view(log, owned, each.id) for each in await list_conversations(log)]
        return next((other for other in runs if other.live), run)
    return run


async def read_status(workspace: Workspace, log: Log, conversation: str | None = None) -> Status:
    run = await current_run(workspace, log, conversation)
    if not run.live:
        await refresh_unless_saved(workspace, log)
    revision = await workspace.revision()
    version = await log.latest(VersionCreated, where={"revision": revision or ""})
    playtest = await latest_playtest(log, workspace.project, revision)
    return Status(run, revision, playtest, version.number if version else None)
