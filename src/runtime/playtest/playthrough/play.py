"""What a player's run and a replay share: a page played frame by frame, and its progress."""

import json
from dataclasses import dataclass

from ...browser.held_input import Held, key_events, mouse_events
from ...browser.input_events import FRAMES_A_SECOND
from ...browser.page import Page, Screen
from ...records.messages import Json
from .progress import Progress, Standing

PAUSE_FRAMES = FRAMES_A_SECOND
"""Every play yields to the browser at multiples of this, so that what the browser does in its own
time, such as an `import()`, arrives at the same frame in each."""


@dataclass(frozen=True)
class State:
    """The game's `gameState`, for a report."""

    text: str = ""
    problem: str = ""
    """Why there is none."""
    hash: int = 0
    detailed: bool = False
    """It holds more than the stage and the result."""


class Play:
    def __init__(self, page: Page, exact: bool) -> None:
        self.page = page
        self.exact = exact
        self.progress = Progress()
        self.held = Held()

    async def load(self, seed: int, screen: Screen) -> None:
        await self.page.load(seed, screen)
        await self.read_standing()

    async def read_standing(self) -> None:
        await self._play_frames("__playloom.follow", 0)

    async def advance(self, frame: int, seen: bool = False, forget: bool = False) -> None:
        """Play towards `frame`. It stops sooner when the stage or the result changes, and may
        stop for other reasons. With `seen`, that frame is drawn. With `forget`, the picture may be
        dropped until the game draws it again."""
        raise NotImplementedError

    async def state(self) -> State:
        return State(**await self.page.evaluate("__playloom.describeState()"))

    async def _play_frames(
        self, function: str, frame: int, seen: bool = False, forget: bool = False
    ) -> Json:
        progress = self.progress
        end = min(frame, (progress.frames // PAUSE_FRAMES + 1) * PAUSE_FRAMES)
        options = {"seen": seen and end == frame, "forget": forget, "everyFrame": self.exact}
        count = end - progress.frames
        result = await self.page.play_frames(function, count, options)
        progress.frames += count - min(max(int(result["left"]), 0), count)
        if standing := result.get("standing"):
            progress.note(Standing.model_validate(standing))
        return result

    async def _send(self, before: Held, after: Held) -> None:
        """As the browser's own events. Keys and the mouse take different ways to the page."""
        if after.needs_scroll(before):
            places = json.dumps([after.scroll, after.panes])
            await self.page.evaluate(f"__playloom.restoreScroll(...{places})")
        for events in (key_events(before, after), mouse_events(before, after)):
            if events:
                await self.page.send(*events)
