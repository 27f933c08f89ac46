"""Decides whether a response to input was steering, or only a prompt or a widget answering."""

import math
from typing import Literal

from ...browser.observation import Observation
from .control_run import Response
from .screen_text import METER, asks_for_keys, prompts_in, purpose_of_label, without_numbers
from .timeline import Timeline

Kind = Literal["steers", "opens", "doubtful", "widget"]
"""What a response shows. One that `opens` got past a prompt; a `doubtful` one may have."""
START_KEYS = ("Space", "Enter")
SMALL_CHANGE = 0.05
"""The share of the window that a cursor or an icon can change."""
_ICON_PIXELS = 40
_MIN_GAME_AREA = 300 * 300
_MAX_METER_AREA = 200 * 100
_MAX_WIDGETS = 2
_LAUNCH_SECONDS = 1.0


class ResponseClassifier:
    def __init__(self, timeline: Timeline, unanswered: set[int]) -> None:
        """`unanswered` is the growing set of steps whose input made no difference."""
        self._timeline = timeline
        self._unanswered = unanswered
        self._widgets: set[object] = set()
        self._switches: list[tuple[float, ...]] = []

    def could_steer(self, index: int) -> bool:
        """Whether a step is worth a test: it is input, and not meant for a menu or a widget."""
        before, moment = self._timeline[index - 1], self._timeline[index]
        if not moment.step.is_input or moment.menu_input:
            return False
        if self._pointed_at(index) in self._widgets and len(self._widgets) <= _MAX_WIDGETS:
            return False
        if self._at_switch(index) and len(self._switches) <= _MAX_WIDGETS:
            return False
        prompts_gone = before.prompts.keys() - moment.prompts.keys()
        at_prompt = before.blocking or prompts_gone or moment.blocking == "paused"
        return not at_prompt or self._is_button_move(index)

    def classify(self, response: Response, start: int) -> Kind:
        """`start` is the step at which the present check began."""
        timeline, index = self._timeline, response.cause
        before, moment = timeline[index - 1].seen, timeline[response.shown]
        if self._is_widget(response):
            return "widget"
        if self._is_button_move(index):
            return "steers"
        soon = timeline[index : response.shown + 4]
        prompts = timeline.prompts_before(index, self._unanswered)
        # A round can also end and be restarted within the step: the control run shows that.
        prompts |= prompts_in(response.without_input.lines)
        if any(words not in later.prompts for words in prompts for later in soon):
            return "opens"
        if moment.blocking == "ending" and "ending" not in prompts.values():
            return "steers"
        if response.without_input.hash == before.hash and self._only_launches(index, start):
            return "doubtful"
        if timeline[index].control not in (*START_KEYS, "click", "tap"):
            return "steers"
        # A starting key may only have left a title that has no words, or have paused the game.
        shown = {without_numbers(line) for line in moment.seen.lines}
        wordless = not before.lines or not all(without_numbers(t) in shown for t in before.lines)
        scene_cut = moment.seen.distance(before) > 0.2 > 4 * response.without_input.distance(before)
        stops = (
            response.without_input.hash != before.hash
            and response.shown + 1 < len(timeline)
            and not timeline.changed(response.shown + 1)
            and timeline.changed(index - 1)
            and moment.seen.lines == before.lines
        )
        return "doubtful" if (wordless and scene_cut) or stops else "steers"

    def may_be_cursor(self, response: Response) -> bool:
        """Whether all that a move changed is small, in a game that takes other input too."""
        seen, without = self._timeline[response.shown].seen, response.without_input
        takes_more = "moves" in seen.listens and bool(seen.listens & {"buttons", "keys"})
        return takes_more and seen.lines == without.lines and seen.distance(without) <= SMALL_CHANGE

    def may_be_switch(self, response: Response) -> bool:
        """Whether a click at the side of a canvas changed no more than an icon or its label."""
        step, seen = self._timeline[response.cause].step, self._timeline[response.shown].seen
        if step.verb != "click" or not step.numbers or not seen.canvas:
            return False
        words = set(seen.lines) ^ set(response.without_input.lines)
        return (
            len(self._switches) <= _MAX_WIDGETS
            and not seen.canvas.inset(0.15).contains(*step.numbers)
            and seen.distance(response.without_input) <= SMALL_CHANGE / 2
            and all(len(line) < 4 or purpose_of_label(line) == "aside" for line in words)
        )

    def add_switch(self, index: int) -> bool:
        """False once there are so many that they must be the game, as in Lights Out."""
        self._switches.append(self._timeline[index].step.numbers[:2])
        return len(self._switches) <= _MAX_WIDGETS

    def _at_switch(self, index: int) -> bool:
        place = self._timeline[index].step.numbers[:2]
        return len(place) == 2 and any(math.dist(place, at) < _ICON_PIXELS for at in self._switches)

    def _is_button_move(self, index: int) -> bool:
        """A click that changes the text while its button stays, such as Rock after `You win`."""
        step = self._timeline[index].step
        if step.verb not in ("click", "tap") or not step.numbers:
            return False
        before, after = self._timeline[index - 1].seen, self._timeline[index].seen
        button_stays = all(seen.buttons_at(*step.numbers[:2]) for seen in (before, after))
        return button_stays and before.lines != after.lines and not before.canvas

    def _is_widget(self, response: Response) -> bool:
        """Whether what answered was a frame-rate meter, or a thing beside a keyboard game."""
        place = self._timeline[response.cause].step.numbers[:2]
        seen = self._timeline[response.shown].seen
        if len(place) < 2 or seen.canvas_hash != response.without_input.canvas_hash:
            return False
        if not (self._is_meter(response.cause) or self._beside_keyboard_game(seen, *place)):
            return False
        self._widgets.add(self._pointed_at(response.cause))
        return len(self._widgets) <= _MAX_WIDGETS

    def _is_meter(self, index: int) -> bool:
        place, seen = self._timeline[index].step.numbers[:2], self._timeline[index - 1].seen
        boxes = [b.box for b in seen.buttons_at(*place) if b.box.area < _MAX_METER_AREA]
        texts = [t.text for t in seen.texts if any(box.contains(t.x, t.y) for box in boxes)]
        return bool(seen.canvas and texts) and all(map(METER.search, texts))

    def _beside_keyboard_game(self, seen: Observation, x: float, y: float) -> bool:
        """Whether a point is outside the canvas of a game that listens for keys, or names them."""
        if not seen.canvas or seen.canvas.area < _MIN_GAME_AREA or seen.canvas.contains(x, y):
            return False
        return "keys" in seen.listens or asks_for_keys(self._timeline.lines())

    def _pointed_at(self, index: int) -> object:
        """The outermost button under a step's pointer, or else the place itself."""
        place = self._timeline[index].step.numbers[:2]
        buttons = self._timeline[index - 1].seen.buttons_at(*place) if len(place) == 2 else []
        return next((button.name or button.box for button in buttons), place)

    def _only_launches(self, index: int, start: int) -> bool:
        """Whether a step in a still game may only have begun a round that then plays itself."""
        timeline = self._timeline
        at = index - 1
        while at >= max(start, 1) and not timeline.changed(at):
            at -= 1
        if at < start:
            return not timeline[index].seen.idle
        moved = 0.0
        while at in self._unanswered and timeline.changed(at):
            moved += timeline[at].seconds - timeline[at - 1].seconds
            at -= 1
        return moved >= _LAUNCH_SECONDS or timeline[at].menu_input
