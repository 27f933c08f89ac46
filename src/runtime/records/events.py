"""The events of a project's log. `docs/events.md` documents their public fields."""

from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, TypeVar

from .base import Record
from .changes import Change
from .messages import CallDelta, Image, Json, Reply, ToolSpec
from .options import Approve, Mode, RunOptions
from .playtest import Report

SUPERVISOR = "supervisor"
NOTE_TAG = "[Playloom] "
"""Starts a note, so that the model does not take it for a message from the user."""
RunStatus = Literal["completed", "failed", "cancelled", "needs-user"]
BODIES: dict[str, type["Body"]] = {}
_UNPUBLISHED = {"replay", "seen", "as_played"}


class Body(Record):
    """An event's payload. Adding an optional field keeps `version`; any other change raises it."""

    type: ClassVar[str]
    version: ClassVar[int] = 1

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        BODIES[cls.type] = cls


@dataclass(frozen=True)
class Scope:
    """What an event belongs to. Any part may be empty."""

    conversation: str = ""
    run: str = ""
    agent: str = ""


B_co = TypeVar("B_co", bound=Body, covariant=True)


@dataclass(frozen=True)
class EventOf(Generic[B_co]):
    seq: int
    time: str
    """ISO 8601, in UTC."""
    conversation: str
    run: str
    agent: str
    body: B_co

    def as_json(self) -> Json:
        head = {"seq": self.seq, "time": self.time, "type": self.body.type}
        scope = {"conversation": self.conversation, "run": self.run, "agent": self.agent}
        return head | scope | self.body.model_dump(mode="json", exclude=_UNPUBLISHED)


Event = EventOf[Body]


@dataclass(frozen=True)
class Draft:
    """What has arrived so far of a reply that is still streaming."""

    conversation: str
    run: str
    agent: str
    text: str = ""
    reasoning: str = ""
    call: CallDelta | None = None
    """The tool call being written."""


# Conversations and runs


class ConversationUpdated(Body):
    """A conversation was created, renamed or archived. The latest such event applies."""

    type = "conversation.updated"
    title: str
    archived: bool = False


class RunStarted(Body):
    type = "run.started"
    text: str
    mode: Mode
    model: str | None
    approve: Approve
    options: RunOptions = RunOptions()
    installation: str = ""
    """The installation that chose `options`. Another installation does not trust them."""


class RunResumed(RunStarted):
    type = "run.resumed"


class RunHeld(Body):
    """The run is waiting for its turn to write, or is paused. `None` when it continues."""

    type = "run.held"
    reason: Literal["turn", "paused"] | None


class RunWriting(Body):
    """The run took its turn to write, with the game at `revision`."""

    type = "run.writing"
    revision: str | None


class RunFinished(Body):
    type = "run.finished"
    status: RunStatus
    verified: bool = False
    beaten: bool = False
    revision: str | None = None
    message: str = ""
    exit_status: int = 0
    cost: float | None = None
    """Of the whole run in US dollars, unless a part of it is unknown."""
    failure: Literal["interrupted", "game-exists"] | None = None
    """Set if the run's owner died, or if a remix was asked to change an existing game."""


class Notice(Body):
    """The runtime tells the user something."""

    type = "notice"
    text: str
    level: Literal["info", "warning"] = "info"
    exit_status: int = 0
    """Of the failure that it reports, if any."""


# What agents read and say


class UserMessage(Body):
    type = "message.user"
    text: str
    images: tuple[Image, ...] = ()
    steering: bool = False

    @property
    def for_model(self) -> str:
        """The text, followed by the paths of the attached pictures."""
        paths = (image.path for image in self.images if image.path)
        return "\n".join([self.text, *(f"[Attached, as the file {path}]" for path in paths)])


class MessageQueued(Body):
    """A message kept for when the live run ends."""

    type = "message.queued"
    text: str
    images: tuple[Image, ...] = ()


class Note(Body):
    """The runtime tells an agent something."""

    type = "message.note"
    text: str
    images: tuple[Image, ...] = ()
    seen: dict[str, str | None] = {}
    """As in `ToolFinished`."""
    echo: bool = False
    """It only repeats what the user has been shown, so the chat leaves it out."""
    instructions: dict[str, str] | None = None
    """As in `EpochStarted`. Set when the note reports a change to them."""
    brief: bool = False
    """It gives a specialist its task."""
    asks_for: Literal["player", "win"] | None = None
    """Set when the gate sends a game back for a player, or for one that wins."""

    @property
    def for_user(self) -> str:
        return self.text.removeprefix(NOTE_TAG)


class AssistantMessage(Body, Reply):
    type = "message.assistant"
    window: int | None = None
    """The model's context window in tokens."""


class EpochStarted(Body):
    """Fixes an agent's model, prompt and tools. If `compacted`, `summary` replaces its history."""

    type = "epoch.started"
    model: str
    protocol: str
    system: str
    tools: tuple[ToolSpec, ...]
    compacted: bool = False
    summary: str = ""
    images: bool = True
    unseen: tuple[Image, ...] = ()
    """Pictures that go with `summary`, as the model has not had them yet."""
    instructions: dict[str, str] = {}
    """The hash of each of the user's instruction and memory files in `system`."""


class SessionStarted(Body):
    """An external agent's own session, which keeps its history."""

    type = "session.started"
    model: str
    id: str
    installation: str
    instructions: dict[str, str] = {}


class RequestStarted(Body):
    type = "request.started"
    model: str


class RequestRetrying(Body):
    type = "request.retrying"
    attempt: int
    delay: float
    reason: str


class PictureGenerated(Body):
    """An image or sound model was paid: by an agent, or by the user outside any run."""

    type = "picture.generated"
    model: str
    cost: float | None = None


class AgentStarted(Body):
    type = "agent.started"
    role: str
    task: str
    acceptance: tuple[str, ...] = ()
    call: str = ""

    @property
    def for_model(self) -> str:
        return "\n- ".join([f"{self.task}\nDone when:", *self.acceptance])


class AgentFinished(Body):
    type = "agent.finished"
    status: Literal["completed", "failed", "cancelled"]
    result: str = ""
    call: str = ""


# What agents do


class ToolStarted(Body):
    type = "tool.started"
    call: str
    name: str
    summary: str
    path: str = ""
    """The file that a `write_file` or `edit_file` call names."""


class ToolFinished(Body):
    type = "tool.finished"
    call: str
    name: str
    ok: bool
    output: str
    diff: str = ""
    images: tuple[Image, ...] = ()
    seen: dict[str, str | None] = {}
    """The hash of each file as the agent now knows it."""

    @property
    def problem(self) -> str:
        """The part of a failed call's output that gives the cause. For a command, its end."""
        if self.name != "run_command":
            return self.output
        return " ".join(self.output[-400:].splitlines()[-2:])


class CommandStarted(Body):
    """Something that cannot be repeated safely is about to happen."""

    type = "command.started"
    call: str
    checkpoint: str | None = None
    """A manifest of the project, in format 1 only."""


class FilesChanged(Body):
    """Recorded before a write, and after a command."""

    type = "files.changed"
    changes: tuple[Change, ...]
    cause: Literal["tool", "command", "user", "undo", "redo", "restore"] = "tool"
    call: str = ""
    target: str = ""
    """The run that is undone or redone."""
    summary: str = ""
    """The name of a change that belongs to no run."""


class QuestionAsked(Body):
    type = "question.asked"
    id: str = ""
    kind: Literal["approval", "question", "plan", "budget"]
    text: str
    detail: str = ""
    """The exact command, diff or plan."""
    options: tuple[str, ...] = ()
    default: str = ""
    subject: str = ""
    """Identifies what is asked, so that a resumed run finds the question again."""
    installation: str = ""


class QuestionAnswered(Body):
    type = "question.answered"
    id: str
    answer: str
    """`yes`, `always`, `no` or free text. Unless `kind` is `question`, free text is a refusal."""
    installation: str = ""


class Step(Record):
    title: str
    state: Literal["pending", "active", "done", "failed", "blocked"] = "pending"
    id: str = ""
    role: str = ""
    after: tuple[str, ...] = ()
    """Ids of the steps that this one waits for."""
    task: str = ""
    acceptance: tuple[str, ...] = ()


class PlanUpdated(Body):
    type = "plan.updated"
    steps: tuple[Step, ...]


class GoalUpdated(Body):
    type = "goal.updated"
    outcome: str
    constraints: tuple[str, ...] = ()
    criteria: tuple[str, ...] = ()
    by_user: bool = False

    @property
    def text(self) -> str:
        return "\n- ".join([self.outcome, *self.constraints, *self.criteria])


# Playtests and versions


class PlaytestStarted(Body):
    type = "playtest.started"
    revision: str


class PlaytestProgressed(Body):
    type = "playtest.progressed"
    stage: str


class PlaytestFinished(Body):
    type = "playtest.finished"
    revision: str
    report: Report
    images: dict[str, Image] = {}
    """The report's evidence, by kind."""
    conditions: str = ""
    """A hash of all else that the result depends on: seed, entry page, scenarios, release."""
    setup: str = ""
    """A hash of the engine, entry page, build settings and pinned scenarios."""
    scenarios: str = ""
    """A hash of the player and the other scenarios. The verdict counts while both hashes hold."""
    cached: bool = False
    player: str = ""
    """The player's hash in the object store, if there was one."""
    traced: bool = False
    """An earlier revision was played, only to learn where a fault came from."""
    as_played: Report | None = None
    """Set if the project's earlier wins changed the verdict in `report`."""

    @property
    def played(self) -> Report:
        """What the play itself showed."""
        return self.as_played or self.report


class VersionCreated(Body):
    type = "version.created"
    number: int
    revision: str
    summary: str
    verified: bool = True


class VersionNamed(Body):
    type = "version.named"
    number: int
    name: str
