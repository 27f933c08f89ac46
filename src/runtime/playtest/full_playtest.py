"""One whole playtest: blind play on a desktop and on a phone, then the saved scenarios."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..browser.page import Page, Screen, Site, open_page
from ..browser.watchdog import GameAborted
from ..records.errors import UsageError
from ..records.finding_codes import finding
from ..records.playtest import Finding, Report
from ..workspace.file_lists import is_pinned
from .evidence import Shot, write_evidence
from .explore.blind_play import BlindPlay
from .playthrough.result import Result
from .scenarios import scenario_file
from .scenarios.runner import ScenarioRunner
from .scenarios.scenario_file import Scenario
from .verdict import Outcome

PROGRESS_SECONDS = 10.0
_OVERFLOW_PIXELS = 8
OnProgress = Callable[[str], Awaitable[object]]
"""Called now and then with how far a long play has got, for a person who waits."""


@dataclass
class PhonePlay:
    page: Page
    findings: list[Finding] = field(default_factory=list)
    """Besides the page's own faults."""
    steers: bool | None = None
    shot: Shot | None = None
    aborted: bool = False


class FullPlaytest:
    def __init__(
        self, site: Site, seed: int, out: Path | None, playthrough: Awaitable[Result] | None = None
    ) -> None:
        """`playthrough` is already under way, beside this."""
        self._playthrough = playthrough
        self._site = site
        self._seed = seed
        self._out = out
        self._outcome = Outcome()
        self._play: BlindPlay | None = None
        self._trace = Scenario(seed=seed, steps=())
        self._aborted = False
        self._phone: asyncio.Task[PhonePlay] | None = None
        self._phone_shot: Shot | None = None
        self._activity = ""
        """What it is doing, once the main play is over."""

    async def run(self, scenarios: Sequence[Path], on_progress: OnProgress | None) -> Report:
        # A TaskGroup would wrap the play's own errors.
        reporting = asyncio.create_task(self._report_progress(on_progress)) if on_progress else None
        try:
            async with open_page(self._site) as page:
                try:
                    await self._explore(page)
                    for number, path in enumerate([] if self._aborted else scenarios, 1):
                        self._activity = f"scenario {number} of {len(scenarios)}"
                        await self._check_scenario(page, path)
                except GameAborted:
                    self._collect_aborted(page)
                    await _cancel(self._phone)
            self._activity = "playing it to the end"
            result = await self._playthrough if self._playthrough else None
            self._activity = "saving its pictures"
            return await asyncio.to_thread(self._report, result)
        finally:
            await _cancel(reporting, self._phone)

    async def _report_progress(self, on_progress: OnProgress) -> None:
        reported = ""
        while True:
            await asyncio.sleep(PROGRESS_SECONDS)
            progress = self._activity or (self._play.progress if self._play else "loading")
            if progress != reported:
                reported = progress
                await on_progress(progress)

    async def _explore(self, page: Page) -> None:
        outcome, desktop = self._outcome, await self._blind_play(page, "desktop")
        if desktop.seems_touch_only:
            desktop_findings, desktop_trace = outcome.findings, self._trace
            outcome.findings = []
            touch = await self._blind_play(page, "phone")
            if touch.steered:
                self._phone_shot = await touch.screenshots.take()
                outcome.findings.append(finding("touch-only", "The mouse and keys do nothing."))
            else:
                self._play, outcome.findings, self._trace = desktop, desktop_findings, desktop_trace
        elif self._phone and not any(fault.is_error for fault in outcome.findings):
            self._activity = "on a phone"
            phone = await self._phone
            outcome.findings += phone.findings
            outcome.answers_touch, self._phone_shot = bool(phone.steers), phone.shot
            collect = self._collect_aborted if phone.aborted else self._collect
            collect(phone.page, "This was on a phone.")
        await _cancel(self._phone)

    async def _blind_play(self, page: Page, screen: Screen) -> BlindPlay:
        first, record = await page.load(self._seed, screen), bool(self._out)
        play = self._play = BlindPlay(page, first, record)
        if await play.find_controls():
            if screen == "desktop":
                self._phone = asyncio.create_task(_try_phone(self._site, self._seed, record))
            await play.play_rest()
        self._trace = _trace_of(page)
        self._collect(page)
        if fault := await play.fault_to_report():
            self._outcome.findings.append(fault)
        return play

    async def _check_scenario(self, page: Page, path: Path) -> None:
        findings = self._outcome.findings
        try:
            scenario = scenario_file.read(path)
        except UsageError as error:
            findings.append(finding("scenario-invalid", str(error), subject=path.name))
            return
        if missed := await ScenarioRunner(page).run(scenario):
            code, kind = "scenario-missed", "scenario"
            if is_pinned(path):
                code, kind = "pinned-scenario", "the pinned scenario"
            message = f"In {kind} {path.name}, step {missed}."
            findings.append(finding(code, message, subject=path.name, **page.moment()))
        else:
            self._outcome.scenarios_held += 1
        self._collect(page, f"This was in the scenario {path.name}.")

    def _collect(self, page: Page, where: str = "") -> None:
        """Take a page's findings, with a sentence on `where` they were made."""
        self._outcome.blocked_scripts |= page.faults.blocked_scripts
        for fault in page.faults.findings:
            message = f"{fault.message.rstrip('.')}. {where}" if where else fault.message
            self._outcome.findings.append(fault.model_copy(update={"message": message}))

    def _collect_aborted(self, page: Page, where: str = "") -> None:
        """The trace is that of the tab in which the game was aborted."""
        self._aborted = True
        self._collect(page, where)
        if other := page.second_tab:
            causes = [f for f in other.faults.findings if f.code in ("hang", "out-of-memory")]
            self._outcome.findings += causes
            page = other if causes else page
        self._trace = _trace_of(page)

    def _report(self, playthrough: Result | None) -> Report:
        outcome, play, evidence = self._outcome, self._play, {}
        if play:
            outcome.steered, outcome.doubt = play.steered, play.doubt
            outcome.controls = tuple(play.explorer.controls)
            outcome.seconds = round(play.timeline.last.seconds, 1)
            outcome.ended, outcome.second_round = bool(play.timeline.endings()), play.second_round
        if playthrough:
            outcome.add_playthrough(playthrough)
        if self._out:
            shots, best = (play.screenshots.shots, play.screenshots.best) if play else ([], None)
            evidence = write_evidence(self._out, self._trace.dump(), shots, best, self._phone_shot)
        return outcome.report(self._seed, evidence)


async def _try_phone(site: Site, seed: int, record: bool) -> PhonePlay:
    """A short blind play in tabs of its own, so that it can run beside the main play."""
    async with open_page(site) as page:
        play = PhonePlay(page)
        try:
            blind_play = BlindPlay(page, await page.load(seed, "phone"), record=False)
            if (extra := await page.evaluate("__playloom.overflow()")) > _OVERFLOW_PIXELS:
                message = f"On a phone 390 pixels wide, the page spills {extra} pixels off it."
                play.findings.append(finding("phone-overflow", message))
            play.steers = await blind_play.steers_at_all()
            if play.steers is False:
                play.findings.append(finding("no-touch", "On a phone, no tap or swipe steered it."))
            if record:
                play.shot = await blind_play.screenshots.take()
        except GameAborted:
            play.aborted = True
    return play


async def _cancel(*tasks: asyncio.Task[object] | None) -> None:
    for task in filter(None, tasks):
        task.cancel()
    await asyncio.gather(*filter(None, tasks), return_exceptions=True)


def _trace_of(page: Page) -> Scenario:
    return Scenario(seed=page.seed, screen=page.screen, steps=tuple(s.source for s in page.steps))
