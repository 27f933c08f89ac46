"""One blind play on one screen: start, steer, play on, reach an ending, and steer again."""

import math
import time
from contextlib import suppress
from itertools import cycle, islice

from ...browser.observation import Observation
from ...browser.page import Page
from ...records.finding_codes import finding
from ...records.playtest import Finding
from ...records.text import one_line
from ..evidence import is_flat
from . import diagnosis, embedding
from .control_deck import ARROWS, NOT_KEYS, OPPOSITE, WASD
from .control_run import ControlRun, Unrepeatable
from .dead_controls import DeadControlCheck
from .decoration import POINTING
from .explorer import Explorer
from .named_controls import named_controls
from .screen_text import asks_for_keys, promises_movement
from .screenshot_schedule import ScreenshotSchedule
from .steering import SteeringCheck
from .timeline import Timeline

PLAY_SECONDS = 20
BRIEF_SECONDS = 5
"""Where a playthrough plays the game itself."""
ENDING_WAIT_SECONDS = 70
"""How long to wait for an ending: long enough for a round of a minute."""
COUNTDOWN_WAIT_SECONDS = 190
"""The same, while a number on the screen is counting down."""
_MAX_CPU_SECONDS = 25
_SLOW_FRAME_SECONDS = 1 / 30
_GIVE_UP_STEPS = 24
_MAX_STORY_STEPS = 1000


class BlindPlay:
    def __init__(self, page: Page, first: Observation, record: bool) -> None:
        """`first` is what `page` showed once loaded. With `record`, screenshots are taken."""
        self.page = page
        self.timeline = timeline = Timeline(first, page.seconds)
        self.screenshots = ScreenshotSchedule(page, timeline, record)
        self.explorer = Explorer(page, timeline, self.screenshots)
        self._control_run = ControlRun(page, timeline)
        self._steering = SteeringCheck(self.explorer, self._control_run)
        self._dead_controls = DeadControlCheck(self.explorer, self._steering, self._control_run)
        self.fault: Finding | None = None
        """What the play itself showed to be wrong."""
        self.findings: list[Finding] = []
        """What else it found, in a game that may well play on."""
        self.steered = False
        self.doubt = ""
        """Why the play could not be judged."""
        self.second_round = False
        self.hurry_at = math.inf
        """From this `time.monotonic()` on, the long phases are left out."""
        self.play_seconds = PLAY_SECONDS
        self.cut_short = False
        self._began = time.monotonic()

    @property
    def progress(self) -> str:
        if self._control_run.comparing and (tab := self.page.second_tab):
            return f"checking the controls by a replay, second {tab.seconds:.0f}"
        seconds, usual = self.page.seconds, ENDING_WAIT_SECONDS + 10
        return f"game second {seconds:.0f}" + (f" of about {usual}" if seconds < usual else "")

    @property
    def seems_touch_only(self) -> bool:
        """Whether it could not be steered, and listens for touch but not for keys."""
        seen = self.timeline.seen
        for_touch = "touches" in seen.listens and "keys" not in seen.listens
        return for_touch and not (self.steered or self.doubt or asks_for_keys(seen.lines))

    async def find_controls(self) -> bool:
        """Whether the game can be steered, so that `play_rest` can follow."""
        await self.screenshots.after_step()
        try:
            self.steered = await self._steering.prove(2)
        except Unrepeatable:
            self.doubt = (
                "The game goes differently each time, even with the same clock, seed and input, so "
                "its response to input cannot be measured. Video and workers can cause that."
            )
        shot = await self.screenshots.take()
        for _ in range(6):  # a game that steers is played on while it is blank, as in a fade
            if not self.steered or not is_flat(shot):
                break
            await self.explorer.play(2)
            shot = await self.screenshots.take()
        if not self.steered:
            self.fault = await diagnosis.not_visible(self.page, self.timeline, shot, steers=False)
            if not self.fault and not self.doubt:
                self.fault = diagnosis.never_steered(self.timeline, self._steering.last_steered > 0)
        return self.steered

    async def play_rest(self) -> None:
        shot = self.screenshots.shots[-1]
        await self._control_run.follow(self.explorer.finish_first_deck(), until=1)
        began = self.page.seconds
        with suppress(Unrepeatable):
            await self._check_controls()
        await self._control_run.follow(self._play_on(began))
        await self._steer_again()
        if not self.fault:
            with suppress(Unrepeatable):
                self.findings += await self._dead_controls.finish()
                self.fault = await self._check_hero_is_seen()
        if not self.fault:
            await self._try_the_rest()
        if self.fault or is_flat(shot):
            shot = await self.screenshots.take()
        hidden = await diagnosis.not_visible(self.page, self.timeline, shot, steers=not self.fault)
        self.fault = hidden or self.fault
        if self.fault and self.fault.code == "blank":
            self.findings.clear()  # where nothing can be seen, no control shows its effect
        self.findings += embedding.scrolls_host(self.page, self.explorer.controls)
        self.findings += await embedding.needs_storage(self.page, self.timeline)

    async def fault_to_report(self) -> Finding | None:
        """`fault`, unless an exception already explains why the game stopped or never started."""
        fault, thrown_at = self.fault, self.page.faults.last_thrown
        if fault and thrown_at is not None:
            stopped = min(self.timeline[self.timeline.last_change()].seconds, fault.time or 0)
            if fault.code in ("blank", "never-starts") or thrown_at >= stopped - 2:
                return None
        if not fault or fault.code in ("blank", "off-screen"):
            return fault
        if fault.code == "ignores-input":
            steering = self._steering
            fault = diagnosis.with_decoration(fault, steering.saw_cursor, steering.saw_switch)
        return await diagnosis.with_listeners(self.page, fault)

    async def _check_controls(self) -> None:
        """Each control costs a replay, so a game that says how to move is taken at its word."""
        await self._dead_controls.begin()
        named = named_controls(self.timeline.lines()).keys()
        if not named & OPPOSITE.keys() & set(self.explorer.controls):
            await self._steering.discover(replays=3)
        self.fault = await self._check_named_keys()

    async def _check_hero_is_seen(self) -> Finding | None:
        """A moving background and a HUD that answers can hide that nothing else is drawn."""
        keys = OPPOSITE.keys() & self.explorer.controls
        named = keys & named_controls(self.timeline.lines()).keys()
        if self._steering.keys_move_scene or not (named or len(keys) > 2):
            return None
        if not await self._steering.decoration.moves_only_numbers():
            return None
        message = "What the keys move cannot be seen: they change only numbers in the HUD."
        return finding("blank", message)

    async def _check_named_keys(self) -> Finding | None:
        """Test the keys that the game names. A mute button alone can pass for steering."""
        promise = next(filter(promises_movement, self.timeline.lines()), None)
        if not promise or self.page.screen != "desktop" or set(self.explorer.controls) - NOT_KEYS:
            return None
        if not await self._steering.ignores((*ARROWS, *WASD)):
            return None
        message = f"The game says `{one_line(promise, 80)}`, but the arrows and WASD do nothing."
        return finding("ignores-input", message, **self.page.moment())

    async def steers_at_all(self) -> bool | None:
        """A short look, for the phone. `None` when it cannot be told."""
        seen = self.timeline.seen
        if seen.listens == {"keys"} and not seen.buttons:
            return False
        with suppress(Unrepeatable):
            return await self._steering.prove(1, briefly=True)
        return None

    async def _play_on(self, began: float) -> None:
        explorer, timeline = self.explorer, self.timeline
        # With no text, and nothing that moves by itself, a long play would show no more.
        bare = all(moment.seen.idle and not moment.seen.lines for moment in timeline)
        self.screenshots.burst = 3 if bare else self.play_seconds // 2
        until = max(began + (0 if bare else self.play_seconds), self.page.seconds + 5)
        while self.page.seconds < until and not self._stuck() and not await self._out_of_cpu():
            await explorer.turn()
        await self._read_on()
        if self._stuck():
            return
        at_title = "start" in timeline.last.prompts.values()
        if "keys" in self.timeline.seen.listens:
            await self._toggle(["press p", "press Escape", "press m"])
        if not at_title and "start" in timeline.last.prompts.values():
            await explorer.turn()  # Escape has quit to the title, where no ending would come
        await self._wait_for_an_ending()

    async def _read_on(self) -> None:
        """Follow a story for as long as it has new pages: each costs only a few frames."""
        explorer, timeline = self.explorer, self.timeline
        controls = [name for name in explorer.controls if name not in POINTING]
        if not controls or OPPOSITE.keys() & controls:
            return
        while len(timeline) < _MAX_STORY_STEPS and timeline.turns_pages():
            if timeline.endings() or await self._out_of_cpu():
                return
            for control in islice(cycle(controls), 8):
                await explorer.turn(await explorer.step_for(control))

    async def _wait_for_an_ending(self) -> None:
        explorer, timeline = self.explorer, self.timeline
        spent, frames = await self.page.watchdog.cpu_seconds(), self.page.frames
        stride = 1
        while not timeline.seen.idle and not await self._out_of_cpu():
            limit = COUNTDOWN_WAIT_SECONDS if timeline.counts_down() else ENDING_WAIT_SECONDS
            if self.page.seconds >= limit:
                break
            await explorer.act(f"wait {stride}")
            stride = min(stride * 2, 10)
        frames = self.page.frames - frames
        each = (await self.page.watchdog.cpu_seconds() - spent) / max(frames, 1)
        if frames > 120 and each > _SLOW_FRAME_SECONDS:
            message = f"A frame takes {each * 1000:.0f} ms of CPU time here; 60 a second allow 16."
            self.page.faults.add("slow-frames", message)

    async def _steer_again(self) -> None:
        since = len(self.timeline)
        try:
            steered = await self._steering.prove(1)
        except Unrepeatable:
            self.fault = diagnosis.stuck_at_ending(self.timeline)
            return
        if steered:
            last = self._steering.last_steered
            self.second_round = any(ending < last for ending in self.timeline.endings())
        else:
            self.fault = diagnosis.no_longer_steered(self.timeline, since)

    async def _try_the_rest(self) -> None:
        """Go far, and press the other keys and buttons, to find what throws."""
        explorer = self.explorer
        if await self._out_of_cpu():
            return
        onward = [key for key in ("ArrowRight", "ArrowUp", "d") if key in explorer.controls]
        for _ in range(2 if onward else 0):
            await explorer.turn(f"press {onward[0]} 2")
            await explorer.turn(f"press {onward[0]}+Space 0.5")
        for step in explorer.candidates.untried_keys():
            await explorer.turn(step)
        if self.timeline.last.blocking == "ending" and not self.second_round:
            await self._steer_again()
        if self.fault:
            return
        await self._toggle(explorer.candidates.clicks("pause", "aside", "again", "choice"))
        if "keys" in self.timeline.seen.listens:
            await explorer.act("press r", menu_input=True)
            await explorer.play(2)

    async def _toggle(self, steps: list[str]) -> None:
        """Play each step twice, to switch something on and off again."""
        for step in steps:
            await self.explorer.act(step, menu_input=True)
            await self.explorer.act(step, menu_input=True)

    def _stuck(self) -> bool:
        return max(self.timeline.still_steps(), self.timeline.blocked_steps()) >= _GIVE_UP_STEPS

    async def _out_of_cpu(self) -> bool:
        """A very heavy game, or any on a very busy machine, is played for less long."""
        now = time.monotonic()
        if now - self._began >= _MAX_CPU_SECONDS and not self.cut_short:
            self.cut_short = await self.page.watchdog.cpu_seconds() > _MAX_CPU_SECONDS
        self.cut_short |= now >= self.hurry_at
        return self.cut_short
