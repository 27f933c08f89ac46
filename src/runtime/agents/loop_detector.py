"""Detects an agent that repeats itself without progress: first nudges it, then stops it."""

import re
from collections import Counter
from collections.abc import Sequence

from ..records.errors import PlayloomError
from ..records.events import ToolFinished
from ..records.messages import ToolCall
from ..records.text import one_line

NUDGE_AT = 3
END_AT = 6
_PLAYS_PER_REPEAT = 5
"""`play` goes on where it stopped, so the same steps can lead somewhere new."""


class Stuck(PlayloomError):
    """An agent makes no progress."""


class LoopDetector:
    def __init__(self) -> None:
        self._repeats: Counter[object] = Counter()
        self._failures: Counter[object] = Counter()
        self._progress = 0

    def step(self, results: Sequence[tuple[ToolCall, ToolFinished]], progress: int) -> str | None:
        """Take one reply's results, and a count that grows with progress. Returns any nudge."""
        if progress > self._progress:
            self._progress = progress
            self._repeats.clear()
            self._failures.clear()
            return None
        same = {(c.name, c.arguments, _output_kind(d.output), _view(d)): d for c, d in results}
        plays = {c.arguments: done for c, done in results if _view(done)}
        failed = {(c.name, _failure_kind(done.output)): done for c, done in results if not done.ok}
        if not failed:
            self._failures.clear()
        self._repeats.update([*same, *plays])
        self._failures.update(failed.keys())
        counts = [(self._repeats[key], done) for key, done in same.items()]
        counts += [(self._repeats[key] // _PLAYS_PER_REPEAT, done) for key, done in plays.items()]
        # Different attempts that fail alike may still be a search, so they count for less.
        counts += [(self._failures[key] * 2 // 3, done) for key, done in failed.items()]
        times, done = max(counts, key=lambda item: item[0])
        return self._judge(times, f"{done.name} keeps giving: {one_line(done.output, 200)}")

    def unusable_reply(self, problem: str) -> str:
        self._failures[problem] += 2
        self._judge(self._failures[problem], problem)
        return f"{problem} Go on from where you were, in smaller pieces, or give your answer."

    def _judge(self, times: int, cause: str) -> str | None:
        if times >= END_AT:
            stopped = "Stopped because the model is stuck in a loop with no progress."
            raise Stuck(f"{stopped} {cause} Give it a hint, or try another model.")
        if times == NUDGE_AT:
            return f"You are repeating yourself: {cause}\nTry another way, or say what blocks you."
        return None


def _view(done: ToolFinished) -> str:
    """The last picture of a `play` that went well."""
    return done.images[-1].hash if done.name == "play" and done.ok and done.images else ""


def _output_kind(output: str) -> str:
    """Output without its numbers, which vary between tries."""
    return re.sub(r"\d+", "", output)


def _failure_kind(output: str) -> str:
    """The start of a failure's output, without its numbers and paths."""
    return re.sub(r"\S*[/.]\w\S*|\d+", "", output)[:60]
