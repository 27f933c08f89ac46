"""What viewers ask of a project's owner, and how it answers."""

from typing import ClassVar, Self

from .base import Record
from .errors import MissingError, NeedsUser, PlayloomError, ProjectBusy, UsageError
from .messages import Image
from .options import RunOptions

MAX_MESSAGE = 1_000_000


class Command(Record):
    type: ClassVar[str]


class Outcome(Record):
    """The answer to a command. A refusal has a non-zero `exit_status`, and a `message`."""

    message: str = ""
    exit_status: int = 0
    busy: bool = False
    conversation: str = ""
    run: str = ""
    revision: str = ""
    """The revision that a `Check` plays."""
    files: tuple[str, ...] = ()
    after: int = 0
    """The `seq` of the last event before this command took effect."""

    @classmethod
    def from_error(cls, error: PlayloomError) -> Self:
        busy = isinstance(error, ProjectBusy)
        return cls(message=str(error), exit_status=error.exit_status, busy=busy)

    def as_error(self) -> PlayloomError:
        kinds = {kind.exit_status: kind for kind in (UsageError, NeedsUser, MissingError)}
        kind = ProjectBusy if self.busy else kinds.get(self.exit_status, PlayloomError)
        return kind(self.message)


class Send(Command):
    """Start a run, or steer the live one. An unknown conversation is made; `None` is the latest."""

    type = "send"
    text: str
    conversation: str | None = None
    images: tuple[Image, ...] = ()
    options: RunOptions = RunOptions()
    queue: bool = False
    """Queue it until the live run ends."""
    agent: str | None = None
    """Give it to this specialist alone."""


class Resume(Command):
    """Carry on a run that was interrupted, failed, or stopped to wait for a person."""

    type = "resume"
    conversation: str | None = None
    options: RunOptions = RunOptions()


class Stop(Command):
    """Stop one agent, one conversation's run, or with neither, every run."""

    type = "stop"
    conversation: str | None = None
    agent: str | None = None


class Pause(Command):
    type = "pause"
    conversation: str | None = None
    paused: bool = True


class Answer(Command):
    type = "answer"
    id: str
    answer: str


class UpdateConversation(Command):
    type = "update-conversation"
    conversation: str
    title: str | None = None
    archived: bool | None = None


class Fork(Command):
    """Start a conversation from everything before the event `seq`; `rewind` also reverts files."""

    type = "fork"
    conversation: str
    seq: int
    rewind: bool = False


class Compact(Command):
    type = "compact"
    conversation: str


class SetGoal(Command):
    type = "set-goal"
    conversation: str
    outcome: str
    constraints: tuple[str, ...] = ()
    criteria: tuple[str, ...] = ()


class Check(Command):
    """Playtest the game as it stands, with no model. A pass makes a version."""

    type = "check"
    conversation: str | None = None
    """The conversation that shows the result. Default: the latest."""
    summary: str = ""


class WriteFiles(Command):
    """The user's own checkpointed change: object hashes by path, `None` to delete."""

    type = "write-files"
    files: dict[str, str | None]
    summary: str


class RecordPicture(Command):
    """The user paid an image or sound model, outside any run."""

    type = "record-picture"
    model: str
    cost: float | None = None


class Undo(Command):
    type = "undo"
    target: str = ""
    """If set, the undo is refused unless this run is the latest change."""
    anyway: bool = False
    """Also undo later edits to the same files."""


class Revert(Command):
    """Undo what one version or one run changed, and keep later changes."""

    type = "revert"
    number: int = 0
    run: str = ""


class Redo(Command):
    type = "redo"
    anyway: bool = False


class Restore(Command):
    type = "restore"
    number: int


class NameVersion(Command):
    type = "name-version"
    number: int
    name: str


COMMANDS = {kind.type: kind for kind in Command.__subclasses__()}
