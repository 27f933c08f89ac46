"""Replays recorded inputs as real events, in a page that never loads the player."""

from collections import deque

from ...browser.page import Page
from .play import Play
from .recording import Recording


class Replay(Play):
    def __init__(self, page: Page, recording: Recording) -> None:
        super().__init__(page, recording.exact)
        self.recording = recording
        self._inputs = deque(recording.inputs)

    async def start(self) -> None:
        await self.load(self.recording.seed, self.recording.screen)

    async def advance(self, frame: int, seen: bool = False, forget: bool = False) -> None:
        while self._inputs and self._inputs[0].frame <= self.progress.frames:
            before, self.held = self.held, self._inputs.popleft()
            await self._send(before, self.held)
        end = min(frame, self._inputs[0].frame) if self._inputs else frame
        result = await self._play_frames("__playloom.follow", end, seen and end == frame, forget)
        if result.get("slow"):
            await self.page.watchdog.check_frame_time(self.page.faults, self.page.frames)

    async def advance_to(self, frame: int) -> None:
        """Play on to this very frame, and draw it."""
        while self.progress.frames < frame:
            await self.advance(frame, seen=True)

    async def let_go(self) -> None:
        """Release what is held and drop the rest of the inputs, for someone else to play on."""
        self._inputs.clear()
        before, self.held = self.held, self.held.released(self.progress.frames)
        await self._send(before, self.held)
