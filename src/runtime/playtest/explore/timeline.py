"""The history of a blind play: each step, and what was shown after it."""

import re
from dataclasses import dataclass

from ...browser.observation import Observation
from ...browser.steps import Step, parse_step
from .screen_text import FINAL, Prompt, only_offers_restart, prompt_in, prompts_in, without_numbers

_BLINK_SECONDS = 1.5
_PAGE_STEPS = 24


@dataclass(frozen=True)
class Moment:
    step: Step
    seen: Observation
    seconds: float
    """The game time at its end."""
    menu_input: bool
    """Meant to start, restart, pause or the like, and so no proof of steering."""
    prompts: dict[str, Prompt]
    """The prompts on the screen, by their words."""
    blocking: Prompt | None
    """A title, an ending or a pause that stands in the way of the game."""

    @property
    def control(self) -> str:
        """The input's name: its keys, or else its verb."""
        return "+".join(key.name for key in self.step.keys) or self.step.verb


class Timeline(list[Moment]):
    def __init__(self, first: Observation, seconds: float) -> None:
        self._texts_under: dict[str, set[tuple[str, ...]]] = {}
        """For each prompt on the screen, the other texts that have been shown along with it."""
        self.add(parse_step("look"), first, seconds, menu_input=True)

    @property
    def last(self) -> Moment:
        return self[-1]

    @property
    def seen(self) -> Observation:
        """What is on the screen now."""
        return self.last.seen

    def add(self, step: Step, seen: Observation, seconds: float, menu_input: bool) -> None:
        prompts = prompts_in(seen.lines)
        others = tuple(line for line in seen.lines if not prompt_in(line))
        self._texts_under = {
            words: self._texts_under.get(words, set()) | {others} for words in prompts
        }
        blocking = self._blocking(seen, prompts)
        self.append(Moment(step, seen, seconds, menu_input, prompts, blocking))

    def lines(self) -> tuple[str, ...]:
        """All the text that has been shown."""
        return tuple(dict.fromkeys(line for moment in self for line in moment.seen.lines))

    def changed(self, index: int) -> bool:
        seen = self[index].seen
        return index > 0 and (seen.changed_since(self[index - 1].seen) or bool(seen.dialogs))

    def last_change(self) -> int:
        return next((i for i in reversed(range(len(self))) if self.changed(i)), 0)

    def still_steps(self) -> int:
        """How many steps have changed nothing."""
        return len(self) - 1 - self.last_change()

    def blocked_steps(self) -> int:
        """How many steps a prompt has stood in the way, even if it blinks."""
        first, clear = len(self), 0.0
        for index in reversed(range(1, len(self))):
            if self[index].blocking:
                first, clear = index, 0.0
            else:
                clear = clear + self[index].seconds - self[index - 1].seconds
            if clear > 0.8:
                break
        return len(self) - first if self.last.blocking else 0

    def prompts_before(self, index: int, unanswered: set[int]) -> dict[str, Prompt]:
        """Those on the screen as a step began, and those that had only just blinked off."""
        prompts = dict(self[index - 1].prompts)
        at = index - 1
        while at in unanswered and self[index - 1].seconds - self[at - 1].seconds < _BLINK_SECONDS:
            at -= 1
            prompts |= self[at].prompts
        return prompts

    def counts_down(self) -> bool:
        """Whether a number shown fell in each of the last two steps. 1:30 is read as 130."""
        rows = [
            [int(n.replace(":", "")) for n in re.findall(r"\d[\d:]{0,5}", " ".join(m.seen.lines))]
            for m in self[-3:]
        ]
        return len(rows) == 3 and any(a > b > c for a, b, c in zip(*rows, strict=False))

    def turns_pages(self) -> bool:
        """Whether the last steps kept bringing up text that had not been shown before."""
        # A running game's numbers change by themselves, so there only new words count.
        read = str if self.seen.idle else without_numbers
        known = {read(line) for moment in self[:-_PAGE_STEPS] for line in moment.seen.lines}
        pages = 0
        for moment in self[-_PAGE_STEPS:]:
            lines = set(map(read, moment.seen.lines))
            pages += not lines <= known
            known |= lines
        return pages * 6 >= _PAGE_STEPS

    def endings(self) -> list[int]:
        """The steps at which an ending came up."""
        return [
            index
            for index in range(1, len(self))
            if (self[index].blocking == "ending" and self[index - 1].blocking != "ending")
            or any(prompt_in(said) == "ending" for said in self[index].seen.dialogs)
        ]

    def _blocking(self, seen: Observation, prompts: dict[str, Prompt]) -> Prompt | None:
        """A prompt blocks if it is in the middle of the canvas, or if all stopped when it came."""
        middle = seen.canvas.inset(0.2) if seen.canvas else None
        for text in seen.texts:
            kind = prompt_in(text.text)
            central = kind and text.over and middle and middle.contains(text.x, text.y)
            if central and (kind in ("start", "paused") or FINAL.search(text.text)):
                endings = [words for words, kind in prompts.items() if kind == "ending"]
                if "paused" in prompts.values() and all(map(only_offers_restart, endings)):
                    return "paused"  # a pause menu offers a restart too
                has_begun = any(not moment.blocking for moment in self)
                return "ending" if endings and has_begun else kind
        for words, kind in prompts.items():
            # Words that were always there are instructions, as are those that play goes on under.
            came = any(words not in moment.prompts for moment in self)
            stops = kind == "paused" or (kind == "ending" and not only_offers_restart(words))
            if stops and came and len(self._texts_under[words]) <= 2:
                return kind
        return None
