"""What a player holds from one frame on, and the input events that lead there."""

from dataclasses import dataclass, replace
from typing import Literal

from .input_events import Send
from .keyboard import MODIFIER_BITS, SHIFT, Key, find_key, key_event

Button = Literal["none", "left", "right"]
_BUTTON_BITS = {"none": 0, "left": 1, "right": 2}


@dataclass(frozen=True)
class Held:
    frame: int = 0
    keys: tuple[str, ...] = ()
    """Their codes, in the order that they went down."""
    pointer: tuple[int, int] | None = None
    """In window pixels. `None` until it first moves."""
    button: Button = "none"
    scroll: tuple[int, int] = (0, 0)
    """How far the page was scrolled when the pointer was last used."""
    panes: tuple[tuple[int, int, int], ...] = ()
    """The same for what scrolls under it: each element's index in the page, left and top."""

    def __post_init__(self) -> None:
        if unknown := [code for code in self.keys if not find_key(code)]:
            raise ValueError(f"{unknown[0]} is not a key")

    def released(self, frame: int) -> "Held":
        return replace(self, frame=frame, keys=(), button="none")

    def needs_scroll(self, before: "Held") -> bool:
        """Also at each press, as a new page or a list that is made anew starts at its top."""
        if (self.scroll, self.panes) != (before.scroll, before.panes):
            return True
        return (any(self.scroll) or bool(self.panes)) and self.button not in ("none", before.button)


def key_events(before: Held, after: Held) -> list[Send]:
    events, down = [], list(before.keys)
    releases = [code for code in before.keys if code not in after.keys]
    for code in (*releases, *(code for code in after.keys if code not in before.keys)):
        down = [each for each in down if each != code] if code in releases else [*down, code]
        key, modifiers = _key(code), _modifiers(down)
        value = key.key.upper() if modifiers & SHIFT and len(key.key) == 1 else key.key
        params = key_event(value, key.code, key.number, code in down, modifiers, repeat=False)
        events.append(Send("Input.dispatchKeyEvent", params))
    return events


def mouse_events(before: Held, after: Held) -> list[Send]:
    if not after.pointer:
        return []
    x, y = after.pointer

    def event(kind: str, button: Button, held: Button) -> Send:
        place = {"type": kind, "x": x, "y": y, "modifiers": _modifiers(list(after.keys))}
        clicks = int(kind != "mouseMoved")
        buttons = {"button": button, "buttons": _BUTTON_BITS[held], "clickCount": clicks}
        return Send("Input.dispatchMouseEvent", place | buttons)

    events = []
    if after.pointer != before.pointer:
        events.append(event("mouseMoved", before.button, before.button))
    if before.button not in (after.button, "none"):
        events.append(event("mouseReleased", before.button, "none"))
    if after.button not in (before.button, "none"):
        events.append(event("mousePressed", after.button, after.button))
    return events


def _key(code: str) -> Key:
    key = find_key(code)
    assert key, "`Held` has checked it"
    return key


def _modifiers(codes: list[str]) -> int:
    return sum({MODIFIER_BITS.get(_key(code).name, 0) for code in codes})
