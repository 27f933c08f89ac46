"""A play's inputs, as they are stored with a playtest and replayed later."""

from itertools import pairwise

from pydantic import TypeAdapter

from ...browser.held_input import Held
from ...browser.page import Screen
from ...records.base import Record
from .progress import Mark, Progress

_MOVING_KEYS = {"ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "KeyW", "KeyA", "KeyS", "KeyD"}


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

    def presses(self, until: int) -> tuple[str, ...]:
        """Each key and button that went down up to this frame, in the words of a scenario."""
        steps = []
        for before, held in pairwise([Held(), *(h for h in self.inputs if h.frame <= until)]):
            steps += [f"press {code}" for code in held.keys if code not in before.keys]
            if held.pointer and held.button not in ("none", before.button):
                verb = "rightclick" if held.button == "right" else "click"
                steps.append(f"{verb} {held.pointer[0]} {held.pointer[1]}")
        return tuple(steps)

    def moving_frames(self, start: int, end: int) -> int:
        """For how many frames between these an arrow or one of WASD is held."""
        return sum(
            max(min(following.frame, end) - max(held.frame, start), 0)
            for held, following in pairwise([*self.inputs, Held(end)])
            if _MOVING_KEYS.intersection(held.keys)
        )

    def with_progress(self, progress: Progress) -> "Recording":
        return self.model_copy(update={"marks": tuple(progress.marks), "frames": progress.frames})


Recordings = dict[Screen, Recording]


def dump_recordings(recordings: Recordings) -> bytes:
    return TypeAdapter(Recordings).dump_json(recordings)


def load_recordings(content: bytes) -> Recordings:
    return TypeAdapter(Recordings).validate_json(content)
