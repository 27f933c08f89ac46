"""Moves the clock of a replay's page: at a speed, to a frame, or for a person who took over."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

from ...browser.input_events import FRAMES_A_SECOND
from ...playtest.playthrough.play import PAUSE_FRAMES
from ...playtest.playthrough.replay import Replay
from .speed import Pacer
from .timeline import Timeline

_ENDING_FRAMES = 2 * FRAMES_A_SECOND
"""How long an ending is given to appear."""
_GRACE_FRAMES = 5 * FRAMES_A_SECOND
"""A replay may win a little later than expected."""
_DRAW_SECONDS = 1 / 40


class Playback:
    def __init__(self, replay: Replay, timeline: Timeline, on_change: Callable[[], object]) -> None:
        """`on_change` is called after any frames have been played."""
        self.progress = replay.progress
        self.timeline = timeline
        self.won_at: int | None = None
        self.taken_over = False
        self.pacer: Pacer | None = None
        """There is none while it stands still."""
        self.target: int | None = None
        """The frame that it is on its way to."""
        self.skipping = False
        """It is on a long way, whose frames are not drawn."""
        self._replay, self._on_change = replay, on_change
        self._speed = 0.0
        self._has_let_go = self._undrawn = False
        self._drawn_at = 0.0
        self._early_input: list[Callable[[], object]] | None = []
        """The person's, which must wait until the replay's own keys are up. Then `None`."""
        self._changed = asyncio.Event()

    @property
    def frame(self) -> int:
        """Where it is, or is about to be."""
        return self.progress.frames if self.target is None else self.target

    @property
    def seconds_to_win(self) -> float | None:
        return None if self.won_at is None else self.won_at / FRAMES_A_SECOND

    @property
    def ended(self) -> bool:
        return not self.taken_over and self.progress.frames >= self._end

    @property
    def _end(self) -> int:
        if self.won_at is not None:
            # An endless game goes on after its goal, and would be lost with nobody playing.
            return self.won_at + (0 if self.progress.goal else _ENDING_FRAMES)
        return self.timeline.recording.frames + (_GRACE_FRAMES if self.timeline.wins else 0)

    def set_speed(self, speed: float) -> None:
        """Zero holds it still."""
        if speed != self._speed:
            self._speed, self.pacer = speed, None
            self._changed.set()

    def go_to(self, frame: int) -> None:
        """Forwards only."""
        self.target = frame
        self.skipping |= frame - self.progress.frames > FRAMES_A_SECOND // 2
        self._changed.set()

    def take_over(self) -> None:
        self.taken_over = True
        self._changed.set()

    def send_input(self, send: Callable[[], object]) -> None:
        if self._early_input is None:
            send()
        else:
            self._early_input.append(send)

    async def run(self) -> None:
        """Until cancelled. Raises `GameAborted` if the game hangs."""
        await self._draw()
        while True:
            self._changed.clear()
            if self.target is not None:
                await self._approach(self.target)
            elif self.taken_over and self._early_input is not None:
                await self._let_go()
                early, self._early_input = self._early_input, None
                for send in early:
                    send()
            elif self._speed and not self.ended:
                await self._play_what_is_due()
            elif self._undrawn:
                await self._draw()
            else:
                self.pacer = None
                await self._changed.wait()

    async def _approach(self, target: int) -> None:
        if (frame := min(target, self._end)) <= self.progress.frames:
            self.target, self.skipping, self.pacer = None, False, None
            await self._draw()
        elif self.skipping:
            await self._replay.advance(frame, seen=True)
            await self._note_win()
        else:
            await self._show_frames(frame)
        self._on_change()

    async def _play_what_is_due(self) -> None:
        pacer = self.pacer = self.pacer or Pacer(self._speed, time.monotonic())
        if wait := pacer.wait(time.monotonic()):
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), wait)
                return
        before = self.progress.frames
        frame = before + max(pacer.due(time.monotonic()), 1)
        await self._show_frames(frame if self.taken_over else min(frame, self._end))
        pacer.played(self.progress.frames - before, time.monotonic())
        self._on_change()

    async def _show_frames(self, frame: int) -> None:
        """Play towards it, as far as one call goes, and draw as often as can be shown."""
        now = self.progress.frames
        next_input = None if self._has_let_go else self.timeline.next_input(now)
        stop = min(frame, next_input or frame, (now // PAUSE_FRAMES + 1) * PAUSE_FRAMES)
        due = time.monotonic() - self._drawn_at > _DRAW_SECONDS
        await self._replay.advance(stop, seen=due or stop == frame)
        self._undrawn = True
        if due:
            await self._draw()
        await self._note_win()

    async def _draw(self) -> None:
        """Draw what the page has put off, as it does with all of WebGL."""
        await self._replay.page.evaluate("window.__playloom?.drawForWatcher()")
        self._undrawn, self._drawn_at = False, time.monotonic()

    async def _note_win(self) -> None:
        if self.progress.won and not self._has_let_go:
            self.won_at = self.progress.frames
            await self._let_go()

    async def _let_go(self) -> None:
        self._has_let_go = True
        await self._replay.let_go()
