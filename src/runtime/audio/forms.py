"""The sections of a piece: their order, and who plays what in each."""

from dataclasses import dataclass
from typing import Literal

MIN_SECONDS = 60
BEATS = 16
"""Of one section."""


@dataclass(frozen=True)
class Section:
    rank: int
    """A slow piece needs fewer sections, and takes those of the lowest ranks."""
    phrase: str
    lead: Literal["melody", "second", "solo"]
    energy: Literal[0, 1, 2, 3]
    """0 has no drums, 1 light ones, 2 the mood's own, and 3 more than those."""
    figure: Literal["main", "other", "none"] = "main"
    """The accompaniment's pattern."""
    layers: str = ""
    """Any of `chords`, `counter` (a second line), `harmony` (under the melody) and `echo`
    (the counter-line's instrument takes every second bar)."""
    ending: Literal["", "fill", "roll", "stop"] = ""


_SECTIONS = (
    Section(1, "A", "melody", 1),
    Section(2, "A'", "melody", 2, layers="chords counter", ending="fill"),
    Section(3, "B", "second", 2, "other", "chords"),
    Section(7, "B'", "second", 3, "other", "chords harmony", "stop"),
    Section(8, "V", "solo", 2),
    Section(9, "V'", "solo", 2, layers="chords counter", ending="fill"),
    Section(10, "C", "melody", 1, "none", "chords counter"),
    Section(11, "C'", "melody", 2, "other", "chords harmony", "fill"),
    Section(13, "B", "solo", 1, "main", "counter"),
    Section(14, "B'", "melody", 3, "main", "chords counter", "stop"),
    Section(16, "V'", "melody", 1, "other", "harmony"),
    Section(12, "M", "second", 1, "other", "echo"),
    Section(4, "M", "solo", 0, "none", "chords echo", "roll"),
    Section(6, "A", "melody", 3, "main", "chords harmony"),
    Section(15, "V", "second", 3, "other", "chords counter", "stop"),
    Section(5, "A'", "melody", 3, "other", "chords harmony counter", "fill"),
)


def form(tempo: float, seconds: float = MIN_SECONDS) -> list[Section]:
    count = max(int(seconds * tempo / 60 / BEATS) + 1, 5)
    return [section for section in _SECTIONS if section.rank <= count]
