"""Plays a scenario's steps on a page, checks its expectations, and reports what they led to."""

import asyncio
import json
import operator
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ...browser.observation import Observation
from ...browser.page import LabelNotFound, Page, ScriptError, Site, open_page
from ...browser.steps import Condition, Step, parse_step
from ...browser.watchdog import GameAborted
from ...records.finding_codes import finding
from ...records.playtest import Report, verdict_of
from ...records.text import count, one_line
from ..evidence import Shot, write_evidence
from ..verdict import merge_findings
from .scenario_file import Scenario
from .stages import StageNotReached, Stages

MAX_LOOKS = 8
_MAX_VALUES = 6
_SHORT_WAIT, _ONE_FRAME = parse_step("wait 0.1"), parse_step("wait 1f")
_ABSENT = object()
_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


async def replay(site: Site, scenario: Scenario, out: Path | None, stages: Stages) -> Report:
    """Play these steps and no others. Evidence goes under `out`."""
    async with open_page(site) as page:
        runner, missed = ScenarioRunner(page, record=bool(out)), None
        try:
            missed = await runner.run(scenario, stages)
            shown = await describe(page, runner.values)
            if not missed and any(step.condition for step in page.steps):
                shown = f"Every expectation held. {shown}"
            await runner.take_screenshot()
        except GameAborted:
            shown = "It was cut off."
    found = page.faults.findings
    if missed:
        found.append(finding("trace-missed", sentence(missed), **page.moment()))
    findings = merge_findings(found, page.faults.blocked_scripts, steered=True)
    evidence = {}
    if out:
        evidence = await asyncio.to_thread(write_evidence, out, scenario.dump(), runner.shots)
    return Report(
        verdict=verdict_of(findings),
        findings=findings,
        summary=f"Played {count(len(page.steps), 'step')} in {page.seconds:.1f} s. {shown}",
        seed=scenario.seed,
        seconds=round(page.seconds, 1),
        evidence=evidence,
    )


class ScenarioRunner:
    def __init__(self, page: Page, record: bool = False) -> None:
        self._page = page
        self._record = record
        self.shots: list[Shot] = []
        self.values: list[tuple[int, str]] = []
        """What `js` steps gave, with each step's number."""
        self.played: list[str] = []
        """Steps that do the same again. Of one that failed, only the time that it took is kept."""

    async def run(self, scenario: Scenario, stages: Stages) -> str | None:
        """Play from a fresh load. Returns the first thing to fail, as part of a sentence."""
        try:
            await stages.load(self._page, scenario)
        except StageNotReached as error:
            return str(error)
        return await self.play(scenario.steps)

    async def play(self, steps: Sequence[str], looks_after: int = 0) -> str | None:
        """Play on from where the page is. The first `looks_after` steps take no pictures."""
        for number, step in enumerate(map(parse_step, steps), 1):
            began = self._page.frames
            if found := await self._run_step(number, step):
                if waited := self._page.frames - began:
                    self.played.append(f"wait {waited}f")
                return f"step {number}, `{one_line(step.source)}`, did not hold: {found}"
            self.played.append(step.source)
            if step.verb == "look" and number > looks_after and len(self.shots) < MAX_LOOKS:
                await self.take_screenshot()
        return None

    async def take_screenshot(self) -> None:
        if self._record:
            page = self._page
            last = next((step.source for step in reversed(page.steps) if step.verb != "look"), "")
            shot = Shot(await page.screenshot(), f"{page.seconds:.1f} s  {last}")
            if shot not in self.shots[-1:]:
                self.shots.append(shot)

    async def _run_step(self, number: int, step: Step) -> str | None:
        """Returns what was found instead, if the step did not hold."""
        page, found = self._page, None
        if step.verb == "js":
            page.steps.append(step)
            try:
                if (value := await page.run_script(step.text)) is not None:
                    self.values.append((number, value))
            except ScriptError as error:
                return f"it threw {one_line(str(error), 300)}"
            await self._wait(_SHORT_WAIT)  # so that the game shows it
        elif step.condition:
            end = page.seconds + (step.seconds or 0)
            while (found := await _unmet(page, step.condition)) and page.seconds < end - 0.01:
                await self._wait(_ONE_FRAME if step.in_frames else _SHORT_WAIT)
            page.steps.append(step)
        else:
            try:
                await page.play(step)
            except LabelNotFound:
                return _describe_text(await page.look())
        return found

    async def _wait(self, wait: Step) -> None:
        """The wait is no step of the scenario's, so it is left out of the trace."""
        await self._page.play(wait)
        self._page.steps.pop()


def sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


async def describe(page: Page, values: list[tuple[int, str]]) -> str:
    seen = await page.look()
    lines = [f"Step {n} gave {one_line(value, 600)}." for n, value in values[-_MAX_VALUES:]]
    lines.append(f"At the end {_describe_text(seen)}.")
    if buttons := [b for b in seen.buttons if not b.cover][:20]:
        names = (f"{one_line(b.label or b.name, 24)} ({b.x} {b.y})".lstrip() for b in buttons)
        lines.append(f"Buttons: {', '.join(names)}.")
    if box := seen.canvas:
        corners = f"{box.left:.0f} {box.top:.0f} to {box.right:.0f} {box.bottom:.0f}"
        lines.append(f"The canvas spans {corners}.")
    try:
        if (state := await page.state()) is not None:
            brief = json.loads(json.dumps(state), parse_float=lambda text: round(float(text), 3))
            lines.append(f"State: {one_line(json.dumps(brief, ensure_ascii=False), 1500)}")
    except ScriptError as error:
        lines.append(f"window.gameState cannot be read as JSON: {one_line(str(error))}")
    return " ".join(lines)


def _describe_text(seen: Observation) -> str:
    lines = one_line(" | ".join([*seen.dialogs, *seen.sentences]), 600)
    return f"the screen says `{lines}`" if lines else "the screen shows no text"


async def _unmet(page: Page, condition: Condition) -> str | None:
    """What was found instead, unless the condition holds."""
    if condition.kind != "state":
        seen = await page.look()
        wanted = " ".join(condition.subject.casefold().split())
        texts = (" ".join([*seen.dialogs, *lines]) for lines in (seen.sentences, seen.lines))
        shown = any(wanted in text.casefold() for text in texts)
        return None if shown == (condition.kind == "text") else _describe_text(seen)
    try:
        value = await page.state()
    except ScriptError as error:
        return f"window.gameState cannot be read as JSON: {one_line(str(error))}"
    if value is None:
        return "the game exposes no window.gameState"
    for name in condition.subject.replace("[", ".").replace("]", "").split("."):
        if (value := _part(value, name)) is _ABSENT:
            return f"the state has no {condition.subject}"
    try:
        holds = _OPERATORS[condition.operator](value, condition.value)
    except TypeError:
        holds = False
    return None if holds else f"{condition.subject} is {one_line(json.dumps(value))}"


def _part(value: Any, name: str) -> Any:
    if isinstance(value, dict):
        return value.get(name, _ABSENT)
    if isinstance(value, list | str) and name == "length":
        return len(value)
    if isinstance(value, list) and name.isdecimal() and int(name) < len(value):
        return value[int(name)]
    return _ABSENT
