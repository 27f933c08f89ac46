"""One agent's browser, and the session in it. No playtest, and no other agent, can close it."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace

from ..browser.devtools import BrowserError
from ..browser.file_server import Files
from ..browser.page import ScriptError, open_page
from ..playtest.playtester import MAX_SECONDS, Playtester
from ..playtest.playthrough.player import Player
from ..playtest.scenarios.runner import sentence
from ..playtest.scenarios.scenario_file import Scenario
from ..playtest.scenarios.session import Session, Turn
from ..playtest.scenarios.stages import StageNotReached, Stages
from ..records.errors import ToolError
from ..records.playtest import Report

TITLE = Scenario(steps=())


@dataclass(frozen=True)
class Build:
    """What is played."""

    revision: str
    entry: str
    files: Files
    player: Player | None = field(compare=False)
    stored: bytes | None = field(compare=False)
    """The `playthrough` evidence of an earlier win."""


@dataclass(frozen=True)
class _Open:
    session: Session
    build: Build
    stack: AsyncExitStack


class AgentBrowser:
    def __init__(self, program: str | None) -> None:
        self.start = TITLE
        """Where the latest session began. It outlasts the session."""
        self.is_open = False
        self._tester = Playtester(program)
        self._open: _Open | None = None
        self._ended = ""
        """Why the latest session is gone."""
        self._stages: tuple[Build, Stages] | None = None

    @property
    def session(self) -> Session:
        assert self._open, "a turn that was not cut off leaves it open"
        return self._open.session

    async def play(
        self, build: Build, start: Scenario, steps: Sequence[str], restart: bool
    ) -> Turn:
        """Go on if the session is still the one asked for, or else start another."""
        self.is_open = True
        try:
            async with asyncio.timeout(MAX_SECONDS):
                opening = await self._prepare(build, start, restart)
                turn = await self.session.play(steps)
        except StageNotReached as error:
            raise ToolError(f"Not played. {sentence(str(error))}{self._advice(start)}") from None
        except (BrowserError, ScriptError, TimeoutError) as error:
            await self.close("the last play broke off")
            slow = f"It took over {MAX_SECONDS} seconds of real time."
            cause = slow if isinstance(error, TimeoutError) else error
            raise ToolError(f"The play broke off, and the next starts afresh. {cause}") from None
        if self.session.cut_off:
            await self.close("the last play was cut off")
        return replace(turn, summary=f"{opening} {turn.summary}")

    async def replay(self, build: Build, scenario: Scenario) -> Report:
        """From a fresh load, in another page, as a playtest would."""
        stages = self._stages_of(build)
        return await self._tester.replay(build.files, scenario, entry=build.entry, stages=stages)

    async def close(self, why: str = "the last session was closed") -> None:
        """The browser goes first, so that nothing waits for a page that hangs."""
        old, self._open, self.is_open = self._open, None, False
        try:
            await self._tester.__aexit__()
        finally:
            if old:
                self._ended = why
                await old.stack.aclose()

    async def _prepare(self, build: Build, start: Scenario, restart: bool) -> str:
        """Returns a sentence on where the steps begin. A stage that cannot be reached leaves the
        old session as it was."""
        if self._open and (self.session.cut_off or not await self.session.answers()):
            await self.close("the last page was lost")
            self.is_open = True
        old, why = self._open, self._ended
        if restart or start != self.start:
            why = ""
        elif old and old.build != build:
            why = "the game changed"
        elif old and start.stage and old.build.player != build.player:
            why = "the player changed"
        elif old:
            return "Went on."
        async with AsyncExitStack() as stack:
            site = await stack.enter_async_context(self._tester.site(build.files, build.entry))
            session = Session(await stack.enter_async_context(open_page(site)), start)
            place = await session.load(self._stages_of(build))
            self._open, self.start = _Open(session, build, stack.pop_all()), start
        if old:
            await old.stack.aclose()
        details = [f" ({why})" if why else "", " on a phone" if start.screen == "phone" else ""]
        details += [f" with seed {start.seed}"] if start.seed != TITLE.seed else []
        details += [", with the scenario's steps,"] if start.steps else []
        return f"Started afresh{''.join(details)} at {place}."

    def _stages_of(self, build: Build) -> Stages:
        known = self._stages
        if not known or known[0] != build or known[0].player != build.player:
            known = self._stages = build, Stages(build.player, build.stored)
        return known[1]

    def _advice(self, start: Scenario) -> str:
        return " `restart` begins at the title." if start == self.start else ""
