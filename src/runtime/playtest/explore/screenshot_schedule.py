"""Chooses the moments of a play to photograph. Screenshots are its slowest part."""

from ...browser.page import Page
from ..evidence import Shot
from .timeline import Timeline

_EVERY_SECONDS = 8
_SLOW_EVERY_SECONDS = 30
"""For a game in 3D, where one screenshot costs as much as dozens of looks."""
_MAX_SHOTS = 26
_MAX_NOTABLE = 5


class ScreenshotSchedule:
    def __init__(self, page: Page, timeline: Timeline, enabled: bool) -> None:
        self._page = page
        self._timeline = timeline
        self._enabled = enabled
        self.burst = 0
        """How many of the next steps to photograph one after another, for the clip."""
        self._last_index = -1
        self._saw_pause = False
        self.shots: list[Shot] = []
        self.best: Shot | None = None
        """The game in play."""

    async def after_step(self) -> None:
        now = self._timeline.last
        if not self._enabled or len(self.shots) >= _MAX_SHOTS:
            return
        if not self.shots:
            await self.take(notable=True)
            return
        then = self._timeline[self._last_index]
        if now.seen.hash == then.seen.hash:
            return
        if now.blocking == "paused":  # one picture of that menu is enough
            if not self._saw_pause:
                await self.take(notable=True)
            self._saw_pause = True
        elif now.blocking != then.blocking and sum(s.notable for s in self.shots) < _MAX_NOTABLE:
            await self.take(notable=True)
        elif self.burst > 0:
            self.burst -= 1
            if self._page.slow_to_draw and self.best:
                return
            shot = await self.take()
            if not now.blocking:
                self.best = shot
        elif now.seconds - then.seconds >= self._interval():
            await self.take()

    def _interval(self) -> float:
        if self._page.slow_to_draw:
            return _SLOW_EVERY_SECONDS
        return _EVERY_SECONDS * (1 + len(self.shots) // 10)

    async def take(self, notable: bool = False) -> Shot:
        now = self._timeline.last
        if not self.shots or now.seen.hash != self._timeline[self._last_index].seen.hash:
            step = now.step.source if len(self._timeline) > 1 else "loaded"
            caption = f"{now.seconds:.1f} s  {step}"
            self.shots.append(Shot(await self._page.screenshot(), caption, notable))
            self._last_index = len(self._timeline) - 1
        return self.shots[-1]
