"""A playthrough as it is expected to go: its inputs, where its stages start, and how it ends."""

from bisect import bisect_right

from ...browser.input_events import FRAMES_A_SECOND
from ...playtest.playthrough.explanation import why_stopped
from ...playtest.playthrough.player_run import Stop
from ...playtest.playthrough.recording import Recording
from ...records.errors import UsageError
from ...records.text import first_few, one_line, printable


class Timeline:
    def __init__(self, recording: Recording, stop: Stop) -> None:
        self.recording = recording
        self.progress = recording.progress()
        self.wins = stop.cause == "won"
        self._stop = stop
        self._visits = [visit for visit in self.progress.visits() if visit.stage]
        self.stages = list(dict.fromkeys(visit.stage or "" for visit in self._visits))

    @property
    def seconds(self) -> float:
        return self.recording.frames / FRAMES_A_SECOND

    @property
    def stopped(self) -> str:
        """Where and why it does not win, in words that follow "not beaten:". Empty if it wins."""
        if self.wins:
            return ""
        place, detail = self.progress.place, self._stop.detail
        if self._stop.cause == "aborted":
            return f"the game stopped running {place}: {detail}"
        _, short, detail = why_stopped(self._stop, place)
        return f"{short}: {detail}" if detail else short

    def next_input(self, frame: int) -> int | None:
        inputs = self.recording.inputs
        index = bisect_right(inputs, frame, key=lambda held: held.frame)
        return inputs[index].frame if index < len(inputs) else None

    def next_stage(self, frame: int) -> int:
        """Its first frame. After the last stage comes the end."""
        later = (visit.start for visit in self._visits if visit.start > frame)
        return next(later, max(self.recording.frames, frame))

    def previous_stage(self, frame: int) -> int:
        """The first frame of the last stage that is over by `frame`, or else of the game."""
        frame += frame >= self.recording.frames
        return max((visit.start for visit in self._visits if visit.end <= frame), default=0)

    def start_of(self, name: str) -> int:
        """A stage's first frame, by its name in any letter case, or else by its number."""
        word = name.strip().casefold()
        matches = [stage for stage in self.stages if stage == name]
        matches += [stage for stage in self.stages if stage.strip().casefold() == word]
        matches += [stage for number, stage in enumerate(self.stages, 1) if str(number) == word]
        if matches:
            return next(visit.start for visit in self._visits if visit.stage == matches[0])
        names = first_few([f"`{one_line(stage)}`" for stage in self.stages], 30)
        text = f"The playthrough reaches no stage `{one_line(name)}`. "
        text += f"It goes through {names}." if names else "Its game names no stages."
        raise UsageError(printable(text if self.wins else f"{text} Then {self.stopped}."))
