"""Lists the steps that are worth trying on the present screen, the likeliest first."""

import string
from collections.abc import Iterable

from ...browser.observation import Button
from .click_targets import ClickTargets
from .control_deck import ARROWS, FIRST_TRIES, NOT_KEYS
from .screen_text import Purpose, keys_named, menu_keys, prompt_in, purpose_of, purpose_of_label
from .timeline import Timeline

STUCK_STEPS = 10


class Candidates:
    def __init__(self, timeline: Timeline, targets: ClickTargets) -> None:
        self._timeline = timeline
        self._targets = targets
        self._verb = targets.verb

    @property
    def _has_keyboard(self) -> bool:
        return "keys" in self._timeline.seen.listens and self._verb == "click"

    def to_pass_prompt(self) -> list[str]:
        seen, blocking = self._timeline.seen, self._timeline.last.blocking
        ended = blocking == "ending" or self._timeline.still_steps() >= STUCK_STEPS
        wanted: tuple[Purpose, ...] = ("again", "start") if ended else ("start",)
        if blocking == "paused":
            wanted += ("pause",)
        prompts = tuple(filter(prompt_in, seen.lines))
        drawn = [t for t in seen.texts if t.over and purpose_of_label(t.text) in wanted]
        x, y = self._targets.area.at(0.5, 0.5)
        steps = [
            *([] if ended else self.clicks("choice")[:1]),
            *self.clicks(*wanted),
            *self._presses(name for name in keys_named(prompts) if ended or name != "r"),
            *(f"{self._verb} {t.x} {t.y}" for t in drawn[:3]),
            *self._presses(["Enter", "Space"]),
            f"{self._verb} {x} {y}",
        ]
        return list(dict.fromkeys(steps))

    def to_start_round(self) -> list[str]:
        """Only those that do no harm to a game that is already going."""
        first = set(self._timeline[0].seen.lines)
        named = keys_named(tuple(line for line in self._timeline.seen.lines if line not in first))
        keys = [key for key in (*named, "r") if key not in ("p", "m", "Escape")]
        return list(dict.fromkeys([*self.clicks("again", "start")[:2], *self._presses(keys)]))

    def to_get_unstuck(self) -> list[str]:
        """Everything that might start a game that is not going."""
        seen = self._timeline.seen
        short = [t for t in seen.texts if t.over and len(t.text) < 40]
        labels = [t for t in short if purpose_of_label(t.text) in ("choice", "pause")]
        links = [b for b in seen.buttons[:40] if b.leaves and purpose_of(b) == "play"]
        # A story's only ways on may read like a menu's buttons: `Help` and `Exit`.
        has_choices = any(purpose_of(b) == "play" for b in seen.buttons)
        return [
            *([] if has_choices or seen.canvas else self.clicks("aside", "exit")[::-1]),
            *self.to_pass_prompt(),
            *self.to_start_round(),
            *self.clicks("choice"),
            *(f"{self._verb} {t.x} {t.y}" for t in labels[:4]),
            *self._presses(["n", "Backspace"]),
            *self.clicks("pause"),
            *self._presses(["Escape", "p"]),
            *map(self._click, links),
            "wait 1.5",
        ]

    def clicks(self, *purposes: Purpose) -> list[str]:
        buttons = sorted(self._timeline.seen.buttons, key=lambda button: bool(button.cover))
        return [self._click(b) for b in buttons if purpose_of(b) in purposes][:4]

    def every_key(self) -> list[str]:
        skipped = menu_keys(self._timeline.seen.lines)
        names = [*string.ascii_lowercase, *string.digits, "Shift", "Control", "Backspace", "Tab"]
        return self._presses(name for name in names if name not in skipped)

    def untried_keys(self) -> list[str]:
        """The keys that the screen has named, and the commonest others."""
        lines = self._timeline.lines()
        usual = [*FIRST_TRIES, "x", "z", "e", "Shift", "1"] if lines else ["Space", "Enter"]
        done = {moment.control for moment in self._timeline} | menu_keys(lines) | NOT_KEYS
        keys = dict.fromkeys([*keys_named(lines), *usual])
        return self._presses(key for key in keys if key not in done)

    async def gestures(self) -> list[str]:
        """Long presses, drags and typing: what a brief press or click would miss."""
        seen, (x, y) = self._timeline.seen, self._targets.area.at(0.5, 0.5)
        if self._verb == "tap":
            swipes = [await self._targets.pointer_step("swipe") for _ in range(6)]
            return [f"tap {x} {y} 1", *swipes]
        steps = self._presses(f"{name} 1" for name in (*ARROWS, "Space"))
        if "buttons" in seen.listens:
            steps += [f"click {x} {y} 1", f"rightclick {x} {y}", f"doubleclick {x} {y}"]
            steps.append("wheel 120")
            spots = (await self._targets.spots())[:10]
            for (x, y), (to_x, to_y) in zip(spots, spots[::-1], strict=True):
                steps += [f"drag {x} {y} {to_x} {to_y}", f"drag {x} {y} {max(x - 70, 0)} {y + 30}"]
        if self._has_keyboard:
            words = [line for line in seen.lines if line.isalpha() and 2 < len(line) < 12]
            steps += [f"type {word.lower()}" for word in words[:3]]
        return steps

    def _presses(self, names: Iterable[str]) -> list[str]:
        return [f"press {name}" for name in names] if self._has_keyboard else []

    def _click(self, button: Button) -> str:
        if not button.inside and button.label and not button.label[0].isdigit():
            return f"{self._verb} {button.label}"  # a click by label scrolls to it
        return f"{self._verb} {button.x} {button.y}"
