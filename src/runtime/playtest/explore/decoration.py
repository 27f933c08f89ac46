"""Experiments that tell a game from what only decorates it: a cursor, a switch, or its HUD."""

import re

from .classifier import SMALL_CHANGE, ResponseClassifier
from .control_deck import OPPOSITE
from .control_run import ControlRun
from .explorer import Explorer
from .screen_text import asks_for_keys, prompt_in

POINTING = frozenset({"move", "drag"})
"""The controls that a crosshair answers."""
_ASKS_FOR_CLICKS = re.compile(r"\b(click|tap|shoot|fire)\b|点击", re.IGNORECASE)


class DecorationCheck:
    def __init__(self, explorer: Explorer, run: ControlRun, classifier: ResponseClassifier) -> None:
        self._explorer = explorer
        self._timeline = explorer.timeline
        self._control_run = run
        self._classifier = classifier

    async def pointing_with_effect(self, start: int) -> int | None:
        """A step by which the pointer's path has left a mark, as a paddle's does on the ball.

        Both plays end with the pointer in one place, where a crosshair looks the same in both.
        """
        explorer, timeline = self._explorer, self._timeline
        for x, y in (await explorer.targets.spots())[:4]:
            await explorer.turn(f"move {x} {y}")
            await explorer.act("wait 0.3")
        moves = self._steps_of(POINTING, start)
        await explorer.act("move {} {}".format(*explorer.targets.area.at(0.47, 0.53)))
        await explorer.act("wait 1.5")
        if not moves:
            return None
        async for index, seen in self._control_run.replay(moves[0], blocked=moves):
            shown = timeline[index].seen
            ends_apart = index == len(timeline) - 1 and seen.hash != shown.hash
            if ends_apart or seen.lines != shown.lines or seen.distance(shown) > SMALL_CHANGE:
                return max(move for move in moves if move <= index)
        return None

    def wants_more_than_pointing(self) -> bool:
        """Whether the game asks for clicks or keys, or listens for clicks that begin no round."""
        timeline = self._timeline
        lines = [line for line in timeline.lines() if prompt_in(line) in (None, "serve")]
        if asks_for_keys(tuple(lines)) or any(map(_ASKS_FOR_CLICKS.search, lines)):
            return True
        return "buttons" in timeline.seen.listens and not any(m.prompts for m in timeline)

    async def is_switch(self, index: int) -> bool:
        """Whether a second click undoes the first and leaves no trace, as on a mute button."""
        timeline, first = self._timeline, len(self._timeline)
        for step in (timeline[index].step.source, "wait 0.5", timeline[index].step.source):
            await self._explorer.act(step, menu_input=True)
        replay = self._control_run.replay(first, blocked=(first, first + 2))
        same = [seen.hash == timeline[at].seen.hash async for at, seen in replay]
        return same == [False, False, True]

    async def moves_only_numbers(self) -> bool:
        """Whether the direction keys change nothing that can be seen, but numbers in the HUD."""
        if not (presses := self._steps_of(frozenset(OPPOSITE), 1)):
            return False
        async for index, seen in self._control_run.replay(presses[0], blocked=presses):
            if not seen.scene or seen.scene != self._timeline[index].seen.scene:
                return False
        return True

    def _steps_of(self, controls: frozenset[str], start: int) -> list[int]:
        steps = range(start, len(self._timeline))
        chosen = (index for index in steps if self._timeline[index].control in controls)
        return list(filter(self._classifier.could_steer, chosen))
