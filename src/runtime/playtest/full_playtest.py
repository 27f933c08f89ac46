"""One whole playtest: blind play on a desktop and on a phone, then the saved scenarios."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..browser.page import Page, Screen, Site, open_page
from ..browser.watchdog import GameAborted
from ..records.errors import UsageError
from ..records.finding_codes import finding
from ..records.playtest import Finding, Report
from ..workspace.file_lists import is_pinned
from .evidence import Shot, write_evidence
from .explore.blind_play import BRIEF_SECONDS, BlindPlay
from .playthrough.result import Result
from .playthrough.second_opinion import mistaken
from .scenarios import scenario_file
from .scenarios.runner import ScenarioRunner
from .scenarios.scenario_file import Scenario
from .scenarios.stages import Stages
from .verdict import Outcome

PLAY_SECONDS = 220.0
"""Real time. With closing the tabs and saving the pictures, a playtest ends within 240 seconds."""
_SCENARIO_SHARE = 0.3
_LAST_PHASES_SHARE = 0.35
"""With this much of the time left, blind play stops waiting for an ending and steers again."""
_CLOSING_SECONDS = 1
_PHONE = "a phone's screen"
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
    finished: bool = False


class FullPlaytest:
    def __init__(
        self,
        site: Site,
        seed: int,
        out: Path | None,
        playthrough: Awaitable[Result] | None = None,
        stages: Stages | None = None,
    ) -> None:
        """`playthrough` is already under way, beside this."""
        self._playthrough = playthrough
        self._stages = stages or Stages()
        self._stage = ""
        """Where the scenario that is being played starts."""
        self._site = site
        self._seed = seed
        self._out = out
        self._outcome = Outcome()
        self._play: BlindPlay | None = None
        self._trace = Scenario(seed=seed, steps=())
        self._aborted = False
        self._phone: asyncio.Task[PhonePlay] | None = None
        self._phone_play: PhonePlay | None = None
        self._phone_shot: Shot | None = None
        self._page: Page | None = None
        self._hurry_at = math.inf
        self._blind_play_ended = False
        self._activity = ""
        """What it is doing, once the main play is over."""

    async def run(self, scenarios: Sequence[Path], on_progress: OnProgress | None) -> Report:
        # A TaskGroup would wrap the play's own errors.
        reporting = asyncio.create_task(self._report_progress(on_progress)) if on_progress else None
        try:
            await self._play_in_time(scenarios)
            self._activity = "playing it to the end"
            result = await self._playthrough if self._playthrough else None
            if result and result.playthrough.beaten:
                await self._drop_mistaken_findings(result)
            self._activity = "saving its pictures"
            return await asyncio.to_thread(self._report, result)
        finally:
            await _cancel(reporting, self._phone)

    async def _drop_mistaken_findings(self, result: Result) -> None:
        found = self._outcome.findings
        refuted = await mistaken(self._site, found, self._trace.steps, result.recording)
        self._outcome.findings = [fault for fault in found if fault not in refuted]

    async def _play_in_time(self, scenarios: Sequence[Path]) -> None:
        """Blind play leaves time for the scenarios, of which the pinned ones come first."""
        end = time.monotonic() + PLAY_SECONDS
        blind_end = end - (PLAY_SECONDS * _SCENARIO_SHARE if scenarios else 0)
        self._hurry_at = blind_end - PLAY_SECONDS * _LAST_PHASES_SHARE
        if not await _finishes_by(blind_end, self._play_blind()):
            self._collect_unfinished()
        if scenarios and not self._aborted:
            waiting = sorted(scenarios, key=lambda path: not is_pinned(path))
            if not await _finishes_by(end, self._play_scenarios(waiting)):
                self._outcome.left_out += [f"the scenario {path.name}" for path in waiting]
                self._outcome.pinned_left_out = any(map(is_pinned, waiting))

    async def _play_blind(self) -> None:
        async with open_page(self._site) as page:
            self._page = page
            try:
                await self._explore(page)
            except GameAborted:
                self._collect_aborted(page)
            finally:
                await _cancel(self._phone)

    async def _play_scenarios(self, waiting: list[Path]) -> None:
        """Each leaves `waiting` once it has been played."""
        total = len(waiting)
        async with open_page(self._site) as page:
            try:
                while waiting:
                    self._activity = f"scenario {total - len(waiting) + 1} of {total}"
                    await self._check_scenario(page, waiting[0])
                    del waiting[0]
            except GameAborted:
                self._collect_aborted(page)
            except asyncio.CancelledError:
                self._collect(page, f"This was in the scenario {waiting[0].name}.")
                raise

    def _collect_unfinished(self) -> None:
        """Keep what blind play had found when its time ran out."""
        outcome, play, phone = self._outcome, self._play, self._phone_play
        if self._page and not self._aborted:
            self._trace = _trace_of(self._page)
            self._collect(self._page)
        if play and play.fault and play.page.faults.last_thrown is None:
            outcome.findings.append(play.fault)
        if not (play and play.steered):
            outcome.left_out += ["whether its controls work", _PHONE]
            return
        outcome.findings += play.findings
        play.cut_short |= not self._blind_play_ended
        if phone:
            self._collect_phone(phone)
        if not (phone and phone.finished) and play.page.screen == "desktop":
            outcome.left_out.append(_PHONE)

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
            self._collect_phone(await self._phone)

    async def _play_on_phone(self) -> PhonePlay:
        """In tabs of its own, so that it can run beside the main play."""
        async with open_page(self._site) as page:
            play = self._phone_play = PhonePlay(page)
            await _try_phone(play, self._seed, record=bool(self._out))
        return play

    def _collect_phone(self, phone: PhonePlay) -> None:
        self._outcome.findings += phone.findings
        self._outcome.answers_touch, self._phone_shot = bool(phone.steers), phone.shot
        collect = self._collect_aborted if phone.aborted else self._collect
        collect(phone.page, "This was on a phone.")

    async def _blind_play(self, page: Page, screen: Screen) -> BlindPlay:
        first, record = await page.load(self._seed, screen), bool(self._out)
        play = self._play = BlindPlay(page, first, record)
        play.hurry_at, self._blind_play_ended = self._hurry_at, False
        if self._playthrough:
            play.play_seconds = BRIEF_SECONDS
        if await play.find_controls():
            if screen == "desktop":
                self._phone = asyncio.create_task(self._play_on_phone())
            await play.play_rest()
        self._blind_play_ended = True
        self._trace = _trace_of(page)
        self._collect(page)
        if fault := await play.fault_to_report():
            self._outcome.findings.append(fault)
        self._outcome.findings += play.findings
        self._outcome.listens = bool(play.timeline.seen.listens)
        return play

    async def _check_scenario(self, page: Page, path: Path) -> None:
        findings = self._outcome.findings
        try:
            scenario = scenario_file.read(path)
        except UsageError as error:
            findings.append(finding("scenario-invalid", str(error), subject=path.name))
            return
        self._stage = scenario.stage
        if missed := await ScenarioRunner(page).run(scenario, self._stages):
            code, kind = "scenario-missed", "scenario"
            if is_pinned(path):
                code, kind = "pinned-scenario", "the pinned scenario"
            message = f"In {kind} {path.name}, {missed}."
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
        self._trace = _trace_of(page).model_copy(update={"stage": self._stage})

    def _report(self, playthrough: Result | None) -> Report:
        outcome, play, evidence = self._outcome, self._play, {}
        if play:
            outcome.steered, outcome.doubt = play.steered, play.doubt
            if play.cut_short:
                outcome.left_out.insert(0, "the later part of blind play")
            outcome.controls = tuple(play.explorer.controls)
            outcome.seconds = round(play.timeline.last.seconds, 1)
            outcome.ended, outcome.second_round = bool(play.timeline.endings()), play.second_round
        if playthrough:
            outcome.add_playthrough(playthrough)
        if self._out:
            shots, best = (play.screenshots.shots, play.screenshots.best) if play else ([], None)
            evidence = write_evidence(self._out, self._trace.dump(), shots, best, self._phone_shot)
        return outcome.report(self._seed, evidence)


async def _try_phone(play: PhonePlay, seed: int, record: bool) -> None:
    """A short blind play."""
    page = play.page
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
    play.finished = True


async def _finishes_by(deadline: float, work: Coroutine[object, object, None]) -> bool:
    """Cancels the work if it does not."""
    task = asyncio.create_task(work)
    try:
        await asyncio.wait([task], timeout=deadline - time.monotonic())
        if not task.done():
            return False
        task.result()
        return True
    finally:
        await _cancel(task)


async def _cancel(*tasks: asyncio.Task[object] | None) -> None:
    """Again and again, as closing a tab waits for a browser that may be too busy to answer."""
    started = [task for task in tasks if task]
    while running := [task for task in started if task.cancel()]:
        await asyncio.wait(running, timeout=_CLOSING_SECONDS)
    await asyncio.gather(*started, return_exceptions=True)


def _trace_of(page: Page) -> Scenario:
    return Scenario(seed=page.seed, screen=page.screen, steps=tuple(s.source for s in page.steps))
