"""Turns a step into the browser's input events, and the frames that pass between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ..records.messages import Json
from .keyboard import MODIFIER_BITS, SHIFT, Key, key_event, key_for
from .steps import FRAMES_A_SECOND as FRAMES_A_SECOND
from .steps import Step

_TAP_FRAMES, _REST_FRAMES, _DRAG_PARTS = 5, 9, 4
_REPEAT_DELAY_FRAMES, _REPEAT_FRAMES = 30, 6
_PRESSES = ("click", "rightclick", "doubleclick", "drag", "tap", "swipe", "mousedown", "touchdown")


@dataclass(frozen=True)
class Send:
    method: str
    params: Json


@dataclass(frozen=True)
class Advance:
    frames: int
    held: bool = False
    """A key or button is still down. What it moves may spring back, so look before the release."""


Action = Send | Advance
FLUSH_MOVE = Send("Input.dispatchKeyEvent", {"type": "keyUp", "code": "F24"})
"""Sent after a pointer's move, which would otherwise wait 16 ms. The game never gets it."""


def _frames(step: Step, default: int) -> int:
    if step.seconds is None:
        return default
    return max(round(step.seconds * FRAMES_A_SECOND), 0 if step.in_frames else 1)


class InputDevices:
    """A keyboard, mouse and touch screen, which remember the held keys and the pointer."""

    def __init__(self) -> None:
        self._down: set[Key] = set()
        self._pointer = (0.0, 0.0)
        self._pressing: Literal["mouse", "finger"] | None = None
        """What a `mousedown` has left down."""

    def actions_for(self, step: Step, place: tuple[float, ...]) -> Iterator[Action]:
        """Always ends by letting frames pass."""
        length, exact = _frames(step, _TAP_FRAMES), step.in_frames
        rest = 0 if exact else _REST_FRAMES
        if step.verb in _PRESSES:
            yield from self._release()
        match step.verb:
            case "press":
                yield from self._press(step.keys, length)
            case "down" | "up":
                yield from (self._key(key, step.verb == "down") for key in step.keys)
                rest = _frames(step, 1)
            case "mousedown":
                yield from (self._mouse("mouseMoved", place), self._button_down(place))
                self._pressing, rest = "mouse", _frames(step, 1)
            case "touchdown":
                yield _touch("touchStart", place)
                self._pressing, rest = "finger", _frames(step, 1)
            case "mouseup":
                yield from self._release()
                rest = _frames(step, 1)
            case "type":
                for key in map(key_for, step.text):
                    yield from (self._key(key, True), Advance(2), self._key(key, False))
            case "move":
                yield self._move(place)
                rest = _frames(step, _REST_FRAMES)
            case "wheel":
                yield self._mouse("mouseWheel", self._pointer, deltaX=0, deltaY=place[0])
            case "click" | "rightclick" | "doubleclick":
                yield from self._click(step.verb, place, length, exact)
            case "drag":
                yield from self._drag(place, _frames(step, 12), exact)
            case "tap":
                yield from (_touch("touchStart", place), Advance(length, True), _touch("touchEnd"))
            case "swipe":
                yield from (_touch("touchStart", place[:2]), Advance(0 if exact else 1))
                for point, advance in _stroke(place, _frames(step, 12), exact):
                    yield from (_touch("touchMove", point), advance)
                yield _touch("touchEnd")
            case _:
                rest = round((step.seconds or 0) * FRAMES_A_SECOND)
        yield Advance(rest)

    def _move(self, place: tuple[float, ...]) -> Send:
        if self._pressing == "finger":
            return _touch("touchMove", place)
        if self._pressing == "mouse":
            return self._mouse("mouseMoved", place, button="left", buttons=1)
        return self._mouse("mouseMoved", place)

    def _button_down(self, place: tuple[float, ...]) -> Send:
        return self._mouse("mousePressed", place, button="left", buttons=1, clickCount=1)

    def _release(self) -> Iterator[Send]:
        if self._pressing == "finger":
            yield _touch("touchEnd")
        elif self._pressing == "mouse":
            yield self._mouse("mouseReleased", self._pointer, button="left", clickCount=1)
        self._pressing = None

    def _press(self, keys: tuple[Key, ...], frames: int) -> Iterator[Action]:
        yield from (self._key(key, True) for key in keys)
        stretch = _REPEAT_DELAY_FRAMES
        while frames > stretch:
            yield from (Advance(stretch), self._key(keys[-1], True))
            frames, stretch = frames - stretch, _REPEAT_FRAMES
        yield Advance(frames, held=frames > _TAP_FRAMES)
        yield from (self._key(key, False) for key in reversed(keys))

    def _click(
        self, verb: str, place: tuple[float, ...], frames: int, exact: bool
    ) -> Iterator[Action]:
        button, mask = ("right", 2) if verb == "rightclick" else ("left", 1)
        yield from (self._mouse("mouseMoved", place), Advance(0 if exact else 2))
        for count in (1, 2) if verb == "doubleclick" else (1,):
            yield self._mouse("mousePressed", place, button=button, buttons=mask, clickCount=count)
            yield Advance(frames, held=frames > _TAP_FRAMES)
            yield self._mouse("mouseReleased", place, button=button, clickCount=count)

    def _drag(self, line: tuple[float, ...], frames: int, exact: bool) -> Iterator[Action]:
        yield from (self._mouse("mouseMoved", line[:2]), Advance(0 if exact else 1))
        yield from (self._button_down(line[:2]), Advance(0 if exact else 2))
        for point, advance in _stroke(line, frames, exact):
            yield from (self._mouse("mouseMoved", point, button="left", buttons=1), advance)
        yield self._mouse("mouseReleased", line[2:], button="left", clickCount=1)

    def _key(self, key: Key, down: bool) -> Send:
        repeats = down and key in self._down
        self._down = self._down | {key} if down else self._down - {key}
        modifiers = sum(MODIFIER_BITS.get(held.name, 0) for held in self._down)
        value = key.key.upper() if modifiers & SHIFT and len(key.key) == 1 else key.key
        params = key_event(value, key.code, key.number, down, modifiers, repeats)
        return Send("Input.dispatchKeyEvent", params)

    def _mouse(self, kind: str, place: tuple[float, ...], **details: object) -> Send:
        x, y = self._pointer = place[0], place[1]
        return Send("Input.dispatchMouseEvent", {"type": kind, "x": x, "y": y, **details})


def _touch(kind: str, place: tuple[float, ...] = ()) -> Send:
    points = [{"x": place[0], "y": place[1]}] if place else []
    return Send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def _stroke(
    line: tuple[float, ...], frames: int, exact: bool
) -> Iterator[tuple[tuple[float, float], Advance]]:
    x, y, to_x, to_y = line
    for part in range(1, _DRAG_PARTS + 1):
        share = part / _DRAG_PARTS
        point = (x + (to_x - x) * share, y + (to_y - y) * share)
        length = (frames + part - 1) // _DRAG_PARTS if exact else max(frames // _DRAG_PARTS, 1)
        yield point, Advance(length, held=part == _DRAG_PARTS)
