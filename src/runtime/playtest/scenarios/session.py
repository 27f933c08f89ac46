"""A page that stays open, so that more steps can be played on it later."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ...browser.devtools import BrowserError
from ...browser.page import Page, ScriptError
from ...browser.steps import FRAMES_A_SECOND, parse_step
from ...browser.watchdog import GameAborted
from ...records.finding_codes import finding
from ...records.playtest import Finding
from ...records.text import count
from ..evidence import Shot
from ..verdict import merge_findings
from .runner import MAX_LOOKS, ScenarioRunner, describe, sentence
from .scenario_file import Scenario
from .stages import Stages


@dataclass(frozen=True)
class Turn:
    """What some steps led to."""

    summary: str
    findings: tuple[Finding, ...]
    """Those that no earlier turn gave."""
    shots: tuple[Shot, ...] = ()
    """One for each `look`, and one of the end."""

    @property
    def ok(self) -> bool:
        return not any(fault.is_error for fault in self.findings)


class Session:
    def __init__(self, page: Page, start: Scenario) -> None:
        """The steps of `start` are played before the first turn's."""
        self.start = start
        self.played: list[str] = []
        self.seconds = 0.0
        """Of game time, in the steps that were played."""
        self._page = page
        self._opening = start.steps
        self._reported: set[object] = set()
        self._cut_off = False

    async def load(self, stages: Stages) -> str:
        """Returns where it starts, in words. Raises `StageNotReached`."""
        try:
            return await stages.load(self._page, self.start)
        except GameAborted:
            self._cut_off = True
            stage = self.start.stage
            return f"the title, on the way to `{stage}`" if stage else "the title"

    @property
    def cut_off(self) -> bool:
        """The game hung or filled the memory, or a turn never ended."""
        return self._cut_off

    async def answers(self) -> bool:
        """Whether its tab and its browser are still there."""
        with suppress(BrowserError, GameAborted, ScriptError):
            return bool(await self._page.evaluate("true"))
        return False

    async def play(self, steps: Sequence[str]) -> Turn:
        page, opening, self._opening = self._page, self._opening, ()
        runner, began = ScenarioRunner(page, record=True), page.frames
        missed, shown = None, "It was cut off."
        if not self._cut_off:
            self._cut_off = True
            with suppress(GameAborted):
                missed = await runner.play([*opening, *steps], looks_after=len(opening))
                shown = await describe(page, runner.values)
                await runner.take_screenshot()
                self._cut_off = False
        frames = page.frames - began
        self.played += runner.played
        self.seconds += frames / FRAMES_A_SECOND
        lines = [f"Played {frames / FRAMES_A_SECOND:.2f} s ({count(frames, 'frame')})."]
        if not missed and not self._cut_off and has_check(runner.played):
            lines.append("Every expectation held.")
        if opening and steps:
            lines.append(f"Yours are counted after the scenario's {count(len(opening), 'step')}.")
        if sum(parse_step(step).verb == "look" for step in steps) > MAX_LOOKS:
            lines.append(f"Only the first {MAX_LOOKS} looks take a picture.")
        return Turn(" ".join([*lines, shown]), self._new_findings(missed), tuple(runner.shots))

    def _new_findings(self, missed: str | None) -> tuple[Finding, ...]:
        page = self._page
        found = merge_findings(page.faults.findings, page.faults.blocked_scripts, steered=True)
        new = [fault for fault in found if fault.identity not in self._reported]
        self._reported |= {fault.identity for fault in found}
        if missed:
            new.append(finding("trace-missed", sentence(missed), **page.moment()))
        return tuple(new)


def has_check(steps: Sequence[str]) -> bool:
    return any(parse_step(step).condition for step in steps)
