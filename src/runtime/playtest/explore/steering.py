"""Proves that input steers a game, by playing it and comparing with the control run."""

from collections.abc import AsyncIterator, Collection, Sequence

from .classifier import START_KEYS, Kind, ResponseClassifier
from .control_deck import OPPOSITE
from .control_run import ControlRun, Response
from .decoration import POINTING, DecorationCheck
from .explorer import Explorer
from .screen_text import asks_for_keys

_MAX_REPLAYS = 9


class SteeringCheck:
    def __init__(self, explorer: Explorer, control_run: ControlRun) -> None:
        self._explorer = explorer
        self._timeline = explorer.timeline
        self._control_run = control_run
        self._responses: dict[int, Kind] = {}
        """The steps that were answered."""
        self._unanswered: set[int] = set()
        """The steps that were shown to go the same way with their input blocked."""
        self._classifier = ResponseClassifier(self._timeline, self._unanswered)
        self.decoration = DecorationCheck(explorer, control_run, self._classifier)
        self._next_to_examine = 1
        self._replays = 0
        self._cursor_steps: list[int] = []
        """Moves whose answer may only be a crosshair or a highlight."""
        self._doubts_pointing = False
        self._pointing_steers = False
        self.saw_switch = False
        self.keys_move_scene = False
        """Whether a direction key was seen to change more than a number in the HUD."""

    @property
    def last_steered(self) -> int:
        return max((i for i, kind in self._responses.items() if kind == "steers"), default=0)

    async def prove(self, needed: int, briefly: bool = False) -> bool:
        """Play with growing effort until `needed` inputs are shown to steer."""
        start = self._next_to_examine = len(self._timeline)
        again = bool(self._explorer.controls)
        self._cursor_steps = []
        self._doubts_pointing = not self._pointing_steers and bool(
            set(self._explorer.controls) - POINTING
        )
        rounds = 0
        async for _ in self._play_in_rounds(briefly):
            self._replays, rounds = 0, rounds + 1
            while len(self._proven_steps(start)) < needed:
                response = await self._next_response(POINTING if self._doubts_pointing else ())
                if not response:
                    break
                self._responses[response.cause] = await self._classify(response, start, briefly)
            if len(proven := self._proven_steps(start)) >= needed:
                return self._accept(proven)
            if (2 if again else 1) <= rounds <= 3 and await self._pointing_has_effect(start):
                return True
        if rounds > 3 and await self._pointing_has_effect(start):
            return True
        if self._cursor_steps and not again and not self.decoration.wants_more_than_pointing():
            self._pointing_steers = True
            return self._accept(self._cursor_steps)
        return False

    async def _classify(self, response: Response, start: int, briefly: bool) -> Kind:
        classifier, index = self._classifier, response.cause
        kind = classifier.classify(response, start)
        if briefly or kind not in ("steers", "doubtful"):
            return kind
        pointing = self._timeline[index].control in POINTING and not self._pointing_steers
        if pointing and classifier.may_be_cursor(response):
            self._cursor_steps.append(index)
            self._doubts_pointing = True
            return "widget"
        if classifier.may_be_switch(response) and await self.decoration.is_switch(index):
            self.saw_switch = True
            return "widget" if classifier.add_switch(index) else kind
        return kind

    async def _pointing_has_effect(self, start: int) -> bool:
        points = self._cursor_steps or POINTING & set(self._explorer.controls)
        if not (self._doubts_pointing and points):
            return False
        if (index := await self.decoration.pointing_with_effect(start)) is None:
            return False
        self._responses[index], self._pointing_steers = "steers", True
        return self._accept(self._cursor_steps)

    def _accept(self, steps: list[int]) -> bool:
        for index in steps:
            self._responses[index] = "steers"
            if (control := self._timeline[index].control) not in self._explorer.controls:
                self._explorer.controls.append(control)
        return True

    @property
    def saw_cursor(self) -> bool:
        """Whether something followed the pointer, to no effect."""
        return bool(self._cursor_steps) and not self._pointing_steers

    async def silent(self, controls: Collection[str], start: int) -> set[str]:
        """Those of `controls` that made no difference from the step `start` on."""
        left, self._next_to_examine, self._replays = set(controls), start, 0
        while left and (response := await self._next_response(self._all_but(left))):
            left.discard(self._timeline[response.cause].control)
            if self._classifier.classify(response, 0) == "steers":
                self._accept([response.cause])
        return left

    async def any_answers(self, controls: Collection[str], start: int) -> bool:
        self._next_to_examine, self._replays = start, 0
        return bool(await self._next_response(self._all_but(controls)))

    def tries_in_vain(self, control: str, start: int) -> int:
        """How often a control was shown to make no difference, with no prompt in the way."""
        steps = (i for i in self._unanswered if i >= start and self._timeline[i].control == control)
        return sum(map(self._classifier.could_steer, steps))

    def _all_but(self, controls: Collection[str]) -> set[str]:
        return {moment.control for moment in self._timeline} - set(controls)

    async def discover(self, replays: int) -> None:
        """Find more controls in the play so far, by blocking all but those already known."""
        self._next_to_examine, self._replays = 1, _MAX_REPLAYS - replays
        tried = set(self._explorer.controls)
        while True:
            if tried & {"click", "move"}:
                tried.add("drag")  # it is also a click and a move, so it would answer for them
            if not (response := await self._next_response(tried)):
                return
            control = self._timeline[response.cause].control
            if self._classifier.classify(response, 0) == "steers":
                self._explorer.controls.append(control)
            tried.add(control)

    async def ignores(self, keys: Sequence[str]) -> bool:
        """Whether each key was held with no prompt in the way, and made no difference."""
        timeline, start = self._timeline, len(self._timeline)
        for key in [*keys, *reversed(keys)]:
            await self._explorer.turn(f"press {key} 0.4")
        self._next_to_examine, self._replays = start, 0
        if await self._next_response(self._all_but(keys)):
            return False
        shown = (i for i in self._unanswered if i >= start and not timeline[i - 1].blocking)
        return {timeline[i].control for i in shown if not timeline[i].menu_input} >= set(keys)

    async def _play_in_rounds(self, briefly: bool) -> AsyncIterator[None]:
        """Try ever more things, and yield after each round so that it can be examined."""
        explorer = self._explorer

        async def first_round() -> None:
            await explorer.act("wait 0.4")
            await explorer.play(3 if explorer.controls or briefly else 6)

        await self._control_run.follow(first_round(), until=len(self._timeline))
        yield
        await explorer.play(4 if briefly else 9)
        yield
        if self._accepts_nothing():
            return
        await explorer.act("wait 2.5")
        for step in explorer.candidates.to_start_round():
            await explorer.act(step, menu_input=True)
        await explorer.play(4 if briefly else 18)
        yield
        if briefly:
            for step in explorer.targets.touch_control_taps():
                await explorer.turn(step)
            yield
        has_errors = any(fault.is_error for fault in explorer.page.faults.findings)
        if briefly or has_errors or self._accepts_nothing():
            return
        await explorer.act("wait 4")
        for steps in (
            await explorer.targets.clicks_on_everything(24),
            await explorer.candidates.gestures(),
            explorer.candidates.every_key(),
        ):
            for step in steps:
                await explorer.turn(step)
            yield
        await explorer.act("wait 12")
        for step in explorer.candidates.to_get_unstuck():
            await explorer.act(step, menu_input=True)
            await explorer.play(3)
        await explorer.play(8)
        yield
        if self._timeline.seen.listens & {"buttons", "touches"} and self._timeline.seen.canvas:
            for step in explorer.targets.grid(7) + await explorer.targets.clicks_on_everything(40):
                await explorer.turn(step)
            await explorer.play(12)
            yield

    def _accepts_nothing(self) -> bool:
        seen = self._timeline.seen
        return seen.idle and not (seen.listens or seen.buttons or seen.fields)

    async def _next_response(self, allowed: Collection[str] = ()) -> Response | None:
        """The next step whose input made a difference. `allowed` controls are never blocked."""
        response = await self._find_response(allowed)
        if response and self._timeline[response.cause].control in OPPOSITE:
            seen, without = self._timeline[response.shown].seen, response.without_input
            in_hud = seen.scene and seen.scene == without.scene and seen.lines != without.lines
            self.keys_move_scene |= not in_hud
        return response

    async def _find_response(self, allowed: Collection[str]) -> Response | None:
        timeline = self._timeline

        def blocked(index: int) -> bool:
            return timeline[index].control not in allowed and self._classifier.could_steer(index)

        # No replay is needed while nothing is shown, nor while only input can change anything.
        while (index := self._next_to_examine) < len(timeline):
            before = timeline[index - 1].seen
            later = range(index, len(timeline))
            if not before.idle and any(map(timeline.changed, later)):
                break
            self._next_to_examine += 1
            if not timeline.changed(index):
                self._unanswered.add(index)
            elif blocked(index):
                return Response(index, index, before)
        else:
            return None
        if self._replays >= _MAX_REPLAYS:
            return None
        self._replays += 1
        response = await self._control_run.first_response(index, blocked)
        end = response.cause if response else len(timeline)
        silent = (i for i in range(index, end) if blocked(i) or not timeline[i].step.is_input)
        self._unanswered.update(silent)
        self._next_to_examine = response.shown + 1 if response else end
        return response

    def _proven_steps(self, start: int) -> list[int]:
        """Doubtful steps count too, except the first, unless a starting key is among them."""
        timeline = self._timeline
        sure = [i for i, kind in self._responses.items() if i >= start and kind == "steers"]
        doubtful = [i for i, kind in self._responses.items() if i >= start and kind == "doubtful"]
        keys = [timeline[i].control for i in doubtful if timeline[i].step.keys]
        wants_keys = asks_for_keys(timeline.seen.lines) and not keys
        all_known = all(timeline[i].control in self._explorer.controls for i in doubtful)
        if not all_known and (wants_keys or any(key in START_KEYS for key in keys)):
            return sorted(sure)
        return sorted(sure + doubtful[1:])
