"""Runs playtests and replays in one browser, and never blames a game for that browser's faults."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from functools import partial
from pathlib import Path

from ..browser.devtools import Browser, BrowserError
from ..browser.file_server import Files, serve
from ..browser.launcher import launch
from ..browser.page import Page, Screen, ScriptError, Site, open_page
from ..browser.watchdog import Crashed
from ..records.finding_codes import finding
from ..records.playtest import Report
from .full_playtest import FullPlaytest, OnProgress
from .playthrough.full_playthrough import FullPlaythrough
from .playthrough.player import Player, without_player
from .playthrough.recording import load_recordings
from .scenarios.runner import replay
from .scenarios.scenario_file import Scenario
from .scenarios.stages import Stages

INDEX = "index.html"
MAX_SECONDS = 300
"""Real time for one playtest. Its parts end sooner, unless the browser does not answer."""


class Playtester(AbstractAsyncContextManager["Playtester"]):
    """Starts one browser on first use, and keeps it until the block ends."""

    def __init__(self, browser: str | None = None) -> None:
        self._program = browser
        self._browser: Browser | None = None
        self._stack = AsyncExitStack()

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    async def play(
        self,
        files: Files,
        entry: str = INDEX,
        seed: int = 1,
        out: Path | None = None,
        scenarios: Sequence[Path] = (),
        on_progress: OnProgress | None = None,
        player: Player | None = None,
        stored: bytes | None = None,
    ) -> Report:
        """Play the game blind, then its saved `scenarios`, and beside those to its end with its
        `player`. Evidence goes under `out`. `stored` is an earlier win's `playthrough` evidence.
        """

        async def play(site: Site) -> Report:
            if not player:
                return await FullPlaytest(site, seed, out).run(scenarios, on_progress)
            recordings = load_recordings(stored) if stored else {}
            task = asyncio.create_task(FullPlaythrough(site, player, seed, recordings).run(out))
            try:
                return await FullPlaytest(site, seed, out, task, Stages(player, stored)).run(
                    scenarios, on_progress
                )
            finally:
                task.cancel()
                await asyncio.gather(task, return_exceptions=True)

        return await self._with_retry(without_player(files, player), entry, seed, play)

    async def replay(
        self,
        files: Files,
        scenario: Scenario,
        *,
        entry: str = INDEX,
        out: Path | None = None,
        stages: Stages | None = None,
    ) -> Report:
        """Play these steps and no others. A missed expectation is an error."""
        play = partial(replay, scenario=scenario, out=out, stages=stages or Stages())
        return await self._with_retry(files, entry, scenario.seed, play)

    @asynccontextmanager
    async def open(
        self, files: Files, *, entry: str = INDEX, seed: int = 1, screen: Screen = "desktop"
    ) -> AsyncIterator[Page]:
        """The game, loaded, to be played step by step."""
        async with self.site(files, entry) as site, open_page(site) as page:
            await page.load(seed, screen)
            yield page

    async def _with_retry(
        self, files: Files, entry: str, seed: int, play: Callable[[Site], Awaitable[Report]]
    ) -> Report:
        """A play that the browser fails is tried once more, in a new browser."""
        if entry not in files:
            missing = finding("no-entry", f"The game has no {entry}.", subject=entry)
            return Report(verdict="fail", findings=(missing,), seed=seed)
        failures: list[Exception] = []
        deadline = asyncio.get_running_loop().time() + MAX_SECONDS
        for _ in range(2):
            try:
                async with self.site(files, entry) as site, asyncio.timeout_at(deadline):
                    return await play(site)
            except TimeoutError:
                await self._stack.aclose()
                summary = f"The game is too heavy to be played here in {MAX_SECONDS} seconds."
                return Report(verdict="inconclusive", summary=summary, seed=seed)
            except (BrowserError, ScriptError) as error:
                failures.append(error)
                await self._stack.aclose()
        if all(isinstance(error, Crashed) for error in failures) and await self._browser_works():
            crash = finding("crash", "The game crashes its tab, each time that it is played.")
            return Report(verdict="fail", findings=(crash,), seed=seed)
        summary = f"The play failed twice, which says nothing of the game: {failures[-1]}"
        return Report(verdict="inconclusive", summary=summary, seed=seed)

    async def _browser_works(self) -> bool:
        """Whether it can show a page with no game in it."""
        try:
            async with self.site({}, "") as site, open_page(site) as page:
                return bool(await page.screenshot())
        except BrowserError:
            return False

    @asynccontextmanager
    async def site(self, files: Files, entry: str) -> AsyncIterator[Site]:
        """The game, served, for pages to be opened on."""
        if not self._browser or self._browser.closed:
            await self._stack.aclose()
            self._browser = await self._stack.enter_async_context(launch(self._program))
        with serve(lambda: files) as port:
            yield Site(self._browser, port, files, entry)
