"""Plays a game that it knows nothing of: fills in forms, gets past prompts and tries controls."""

import random

from ...browser.page import LabelNotFound, Page
from ...browser.steps import parse_step
from .candidates import STUCK_STEPS, Candidates
from .click_targets import ClickTargets
from .control_deck import NOT_KEYS, OPPOSITE, ControlDeck
from .screenshot_schedule import ScreenshotSchedule
from .timeline import Timeline

_WAKE_STEPS = 3
_ANSWERS = ("Ada", "50", "look", "crane", "7", "north")


class Explorer:
    def __init__(self, page: Page, timeline: Timeline, screenshots: ScreenshotSchedule) -> None:
        self.page = page
        self.timeline = timeline
        self.controls: list[str] = []
        """What has been shown to steer."""
        self._screenshots = screenshots
        self._rng = random.Random(page.seed)
        self.targets = ClickTargets(page, timeline, self._rng)
        self.candidates = Candidates(timeline, self.targets)
        self._deck = ControlDeck(self._rng, touch=page.screen == "phone")
        self._prompts: frozenset[str] = frozenset()
        self._prompt_steps: list[str] = []
        """What is left to try on those prompts, as listed at the step `_prompt_steps_at`."""
        self._prompt_steps_at = 0
        self._passed_by: dict[frozenset[str], str] = {}
        """The step that got past each set of prompts before."""
        self._rescue_steps: list[str] = []
        self._rescued_at = 0
        self._answers_given = 0
        self._typed_at = -10
        self._wake_step = ""
        """A key press that once set a still game moving."""
        self._round_starts = 0

    async def act(self, step: str, menu_input: bool = False) -> None:
        """Play one step, and add it to the timeline."""
        parsed, before = parse_step(step), self.timeline.last
        try:
            seen = await self.page.play_and_look(parsed)
        except LabelNotFound:
            return
        self.timeline.add(parsed, seen, self.page.seconds, menu_input)
        after = self.timeline.last
        if after.blocking == "paused" and before.blocking != "paused" and parsed.is_input:
            self._deck.pausing.add(after.control)
            self._passed_by[frozenset(after.prompts)] = step
        self._note_round_start(step)
        await self._screenshots.after_step()

    async def play(self, turns: int) -> None:
        for _ in range(turns):
            await self.turn()

    async def finish_first_deck(self) -> None:
        if self._deck.decks_dealt == 1:
            await self.play(len(self._deck.cards))

    async def turn(self, step: str | None = None) -> None:
        """Deal with any form or prompt, then play `step`, or else the next control of the deck."""
        await self._fill_in_form()
        await self._get_past_prompts()
        still = self.timeline.still_steps()
        if still >= STUCK_STEPS or self.timeline.blocked_steps() >= STUCK_STEPS:
            await self._rescue()
        elif still == _WAKE_STEPS and self._wake_step:
            await self.act(self._wake_step)
        await self.act(step or await self.step_for(self._draw()))

    def _note_round_start(self, step: str) -> None:
        """In a one-button game, what starts a round also plays it, so try that again at once."""
        timeline, now = self.timeline, len(self.timeline) - 1
        control = timeline.last.control
        prompts_gone = timeline[now - 1].prompts.keys() - timeline.last.prompts.keys()
        woke = timeline.changed(now) and not timeline.changed(now - 1) and not timeline.seen.idle
        if control not in ("Space", "Enter", "click", "tap") or not (prompts_gone or woke):
            return
        if woke and timeline.last.step.keys:
            self._wake_step = step
        self._round_starts += 1
        if self._round_starts % 2 and not self.controls and control not in self._deck.pausing:
            self._deck.cards.insert(0, control)

    async def _rescue(self) -> None:
        """Try the next thing that might start a game that is not going."""
        if not self._rescue_steps or len(self.timeline) - self._rescued_at > 2 * STUCK_STEPS:
            self._rescue_steps = self.candidates.to_get_unstuck()
        self._rescued_at = len(self.timeline)
        await self.act(self._rescue_steps.pop(0), menu_input=True)

    async def _fill_in_form(self) -> None:
        # A typing game keeps a wrong answer in its field, to be typed over.
        retype = self._answers_given and (not self.controls or "type" in self.controls)
        visible = [f for f in self.timeline.seen.fields if self.page.view.contains(f.x, f.y)]
        fields = [field for field in visible if retype or not field.filled]
        if not fields or len(self.timeline) - self._typed_at < 5:
            return
        for field in fields[:3]:
            words = [line for line in self.timeline.seen.lines if line.isalpha() and len(line) < 12]
            answer = _ANSWERS[self._answers_given % len(_ANSWERS)]
            if field.numeric:
                answer = str(self._rng.randint(1, 9 if self._answers_given % 2 else 99))
            elif words and (field.filled or self._answers_given % 2):
                answer = self._rng.choice(words)
            self._answers_given += 1
            verb = "doubleclick" if field.filled else self.targets.verb
            await self.act(f"{verb} {field.x} {field.y}", menu_input=True)
            await self.act(f"type {answer}")
        await self.act("press Enter")
        self._typed_at = len(self.timeline)

    async def _get_past_prompts(self) -> None:
        for _ in range(8):
            moment = self.timeline.last
            ignored = ("loading",) if moment.blocking else ("loading", "ending")
            showing = frozenset(w for w, kind in moment.prompts.items() if kind not in ignored)
            showing |= frozenset(self.candidates.clicks("choice")[:1])
            stale = moment.blocking and len(self.timeline) - self._prompt_steps_at > 12
            if showing - self._prompts or (stale and not self._prompt_steps):
                known = self._passed_by.get(frozenset(moment.prompts))
                steps = filter(None, [known, *self.candidates.to_pass_prompt()])
                self._prompt_steps = list(dict.fromkeys(steps))
                self._prompt_steps_at = len(self.timeline)
            elif self._prompts - showing and not moment.blocking:
                self._prompt_steps = []
            self._prompts = showing
            if not showing or not self._prompt_steps:
                return
            step = self._prompt_steps.pop(0)
            await self.act(step, menu_input=True)
            if moment.prompts.keys() - self.timeline.last.prompts.keys():
                self._passed_by[frozenset(moment.prompts)] = step

    def _draw(self) -> str:
        return self._deck.draw(self.timeline.seen, self.controls)

    async def step_for(self, control: str) -> str:
        if control in OPPOSITE:
            return f"press {control} {self._deck.hold_seconds}"
        if control not in NOT_KEYS:
            return f"press {control}"
        if control == "type":
            return f"type {self._rng.choice(_ANSWERS)}"
        if control == "wheel":
            return f"wheel {self._rng.choice((-120, 120))}"
        return await self.targets.pointer_step(control)
