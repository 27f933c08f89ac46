"""The speeds of a replay, and the pacing that holds it to one."""

import math
from collections import deque

from ...browser.input_events import FRAMES_A_SECOND
from ...records.errors import UsageError

SPEEDS = (0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32, math.inf)
SLOWEST = 0.01
_MAX_LAG_SECONDS = 0.25
_MEASURED_SECONDS = 2


def parse_speed(text: str) -> float:
    """From `2`, `0.5x` or `max`."""
    word = text.strip().lower()
    try:
        speed = math.inf if word == "max" else float(word.rstrip("x×"))
    except ValueError:
        speed = math.nan
    if not speed >= SLOWEST:
        raise UsageError(f"Give --speed a number from {SLOWEST} up, such as 0.5 or 4, or `max`.")
    return speed


def faster(speed: float) -> float:
    return next((each for each in SPEEDS if each > speed), speed)


def slower(speed: float) -> float:
    return next((each for each in reversed(SPEEDS) if each < speed), speed)


class Pacer:
    """Says how many frames are due. A game that falls behind goes slower, and never rushes."""

    def __init__(self, speed: float, now: float) -> None:
        self.speed = speed
        self._rate = speed * FRAMES_A_SECOND
        self._played_to = now
        self._total = 0
        self._recent = deque([(now, 0)])

    def due(self, now: float) -> int:
        """At most a second of the game."""
        if self._rate == math.inf:
            return FRAMES_A_SECOND
        self._played_to = max(self._played_to, now - _MAX_LAG_SECONDS - 1 / self._rate)
        return int(min((now - self._played_to) * self._rate, FRAMES_A_SECOND))

    def wait(self, now: float) -> float:
        """The seconds until a frame is due. Above real speed, frames go in batches."""
        return max(self._played_to + 1 / min(self._rate, FRAMES_A_SECOND) - now, 0)

    def played(self, frames: int, now: float) -> None:
        self._played_to += frames / self._rate
        self._total += frames
        self._recent.append((now, self._total))
        while now - self._recent[1][0] > _MEASURED_SECONDS:
            self._recent.popleft()

    @property
    def reached(self) -> float | None:
        """The speed that it has lately had, if that is well below the one asked for."""
        (start, before), (end, after) = self._recent[0], self._recent[-1]
        if end - start < _MEASURED_SECONDS / 2:
            return None
        speed = (after - before) / FRAMES_A_SECOND / (end - start)
        return speed if speed < self.speed * 0.8 else None
