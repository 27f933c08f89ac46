"""A play's inputs, as they are stored with a playtest and replayed later."""

from pydantic import TypeAdapter

from ...browser.held_input import Held
from ...browser.page import Screen
from ...records.base import Record
from .progress import Mark, Progress


class Recording(Record):
    seed: int
    screen: Screen = "desktop"
    inputs: tuple[Held, ...]
    frames: int
    marks: tuple[Mark, ...] = ()
    """How the play went, so that a replay knows when to take its pictures."""
    exact: bool = False
    """The game plays differently unless it gets only real events, and every frame is drawn."""
    player: str = ""
    """A hash of the player that found the inputs."""

    def progress(self) -> Progress:
        return Progress(list(self.marks), self.frames)

    def with_progress(self, progress: Progress) -> "Recording":
        return self.model_copy(update={"marks": tuple(progress.marks), "frames": progress.frames})


Recordings = dict[Screen, Recording]


def dump_recordings(recordings: Recordings) -> bytes:
    return TypeAdapter(Recordings).dump_json(recordings)


def load_recordings(content: bytes) -> Recordings:
    return TypeAdapter(Recordings).validate_json(content)
