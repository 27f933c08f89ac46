"""The control experiment: replays the same seed and steps in a second tab, with input blocked."""

import asyncio
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from ...browser.observation import Observation
from ...browser.page import LabelNotFound, Page
from ...browser.steps import Step
from .timeline import Timeline


class Unrepeatable(Exception):
    """Two plays that were given the same input went differently."""


@dataclass(frozen=True)
class Response:
    cause: int
    """The step whose input was answered."""
    shown: int
    """The step after which it showed."""
    without_input: Observation
    """What is shown instead when that input is blocked."""


class ControlRun:
    def __init__(self, page: Page, timeline: Timeline) -> None:
        """`page` is the one whose play `timeline` records."""
        self.comparing = False
        """The play itself is waiting for a replay."""
        self._page = page
        self._timeline = timeline
        self._next_step: int | None = None
        """The next step to play. None when this run has diverged, and must load again."""
        self._draws_everything = False

    async def follow(self, play: Awaitable[None], until: int = sys.maxsize) -> None:
        """Keeps up with `play` on another core, to be ready for a comparison from step `until` on.

        It stays a step behind, where it knows what the next step will paint over.
        """
        playing = asyncio.ensure_future(play)
        try:
            with suppress(LabelNotFound):
                while not playing.done() and not self._timeline.seen.idle:
                    latest = min(len(self._timeline) - 1, until)
                    await self._catch_up(min(max(latest, self._next_step or 0), until), latest)
                    await asyncio.wait([playing], timeout=0.1)
            await playing
        finally:
            playing.cancel()

    async def _catch_up(self, index: int, first_looked_at: int) -> Page:
        """Play as the timeline did, up to just before the step `index`."""
        page, timeline = await self._page.open_second_tab(), self._timeline
        start, self._next_step = self._next_step, None
        if start is None or start > index:
            await page.load(self._page.seed, self._page.screen)
            start = 1
        for at in range(start, index):
            skipped: tuple[int, ...] = ()  # the canvases that the next step clears
            if at < first_looked_at and not self._draws_everything:
                skipped = timeline[at + 1].seen.cleared_since(timeline[at].seen)
            await page.play(timeline[at].step, skipped)
        self._next_step = max(start, index)
        return page

    async def first_response(self, start: int, blocked: Callable[[int], bool]) -> Response | None:
        """The first difference that it makes to block the chosen steps, from `start` on."""
        timeline = self._timeline
        if not (steps := list(filter(blocked, range(start, len(timeline))))):
            return None
        async for index, seen in self.replay(steps[0], steps):
            if seen.differs(timeline[index].seen):
                return Response(max(step for step in steps if step <= index), index, seen)
        self._next_step = len(timeline)
        return None

    async def replay(
        self, start: int, blocked: Collection[int] = (), instead: Mapping[int, Step] | None = None
    ) -> AsyncIterator[tuple[int, Observation]]:
        """What each step from `start` on shows, with some `blocked` or replaced."""
        with self._comparison():
            page = await self._just_before(start)
        self._next_step = None
        for index in range(start, len(self._timeline)):
            step = (instead or {}).get(index, self._timeline[index].step)
            with self._comparison():
                seen = await page.play_and_look(step, index in blocked)
            yield index, seen

    @contextmanager
    def _comparison(self) -> Iterator[None]:
        self.comparing = True
        try:
            yield
        except LabelNotFound:
            raise Unrepeatable from None
        finally:
            self.comparing = False

    async def _just_before(self, index: int) -> Page:
        for _ in range(2):
            page = await self._catch_up(index, index - 1)
            if (await page.look()).hash == self._timeline[index - 1].seen.hash:
                return page
            # A clear may have been partial, as under a clip, so skipping was wrong.
            self._next_step, self._draws_everything = None, True
        raise Unrepeatable
