"""How far a play has got: its stages, deaths and result, from what `gameState` said and when."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from ...browser.input_events import FRAMES_A_SECOND
from ...records.base import Record
from ...records.playtest import Stage
from ...records.text import clock_time, well_formed

MAX_STAGES = 500


class Standing(Record):
    """What the page says whenever one of these changes."""

    stage: str | None
    result: Literal["won", "lost"] | None
    lives: int | None
    deaths: int | None
    declared: tuple[str, ...] = ()
    goal: str = ""


@dataclass(frozen=True)
class Mark:
    """The stage and the result, from this frame on."""

    frame: int
    stage: str | None
    result: Literal["won", "lost"] | None = None


@dataclass(frozen=True)
class Visit:
    stage: str | None
    start: int
    end: int

    @property
    def frames(self) -> int:
        return self.end - self.start


@dataclass
class Progress:
    marks: list[Mark] = field(default_factory=list)
    frames: int = 0
    """How many have been played, since the half second in which the game loads."""
    deaths: Counter[str | None] = field(default_factory=Counter)
    reached: dict[str | None, int] = field(default_factory=dict)
    """The frame at which each stage was first reached."""
    declared: dict[str, None] = field(default_factory=dict)
    goal: str = ""
    _last: Standing | None = None
    _died_at: int | None = None

    def note(self, standing: Standing) -> None:
        """Take what the page said after the latest frame."""
        before, self._last = self._last, standing
        self.declared |= dict.fromkeys(map(well_formed, standing.declared))
        self.goal = standing.goal or self.goal
        if before:
            self._count_deaths(before, standing)
        stage = standing.stage and well_formed(standing.stage)
        if stage not in self.reached and len(self.reached) >= MAX_STAGES:
            stage = self.stage
        self.reached.setdefault(stage, self.frames)
        if not self.marks or (stage, standing.result) != (self.stage, self.result):
            self.marks.append(Mark(self.frames, stage, standing.result))

    def _count_deaths(self, before: Standing, now: Standing) -> None:
        """By `deaths` or `lives`. A loss is a death too, unless it follows from one."""
        died = 0
        if now.deaths is not None and before.deaths is not None:
            died = max(now.deaths - before.deaths, 0)
        elif now.lives is not None and before.lives is not None and not before.result:
            died = int(now.lives < before.lives and now.stage == before.stage)
        just_died = self._died_at is not None and self.frames - self._died_at < 5 * FRAMES_A_SECOND
        if now.result == "lost" and before.result != "lost" and not just_died:
            died = max(died, 1)
        if died:
            self.deaths[self.stage] += died
            self._died_at = self.frames

    @property
    def stage(self) -> str | None:
        return self.marks[-1].stage if self.marks else None

    @property
    def result(self) -> str | None:
        return self.marks[-1].result if self.marks else None

    @property
    def won(self) -> bool:
        return self.result == "won"

    @property
    def seconds(self) -> float:
        return self.frames / FRAMES_A_SECOND

    @property
    def place(self) -> str:
        """Such as ``in the stage `cave`, at 1:05``."""
        stage = f"in the stage `{self.stage}`, " if self.stage else ""
        return f"{stage}at {clock_time(self.seconds)}"

    def visits(self) -> list[Visit]:
        """Each unbroken stay in a stage. One that begins with the win is the ending."""
        visits: list[Visit] = []
        for mark, following in pairwise([*self.marks, Mark(self.frames + (not self.won), None)]):
            start = mark.frame
            if visits and visits[-1].stage == mark.stage:
                start = visits.pop().start
            visits.append(Visit(mark.stage, start, following.frame))
        return [visit for visit in visits if visit.frames]

    def until_lost(self, visit: Visit) -> Visit:
        """Less the screen that says so, if the visit ended in a loss."""
        last = [mark for mark in self.marks if visit.start < mark.frame < visit.end][-1:]
        lost = next((mark.frame for mark in last if mark.result == "lost"), visit.end)
        return Visit(visit.stage, visit.start, lost)

    def stages(self) -> tuple[Stage, ...]:
        frames = Counter[str]()
        for visit in self.visits():
            if visit.stage:
                frames[visit.stage] += visit.frames
        return tuple(
            Stage(name=name, seconds=round(n / FRAMES_A_SECOND, 2), deaths=self.deaths[name])
            for name, n in frames.items()
        )

    def first_difference(self, other: "Progress") -> Mark | None:
        """The first mark that one of two plays lacks, among the frames that both played."""
        end = min(self.frames, other.frames)
        differing = set(self.marks) ^ set(other.marks)
        return min((m for m in differing if m.frame <= end), key=lambda m: m.frame, default=None)
