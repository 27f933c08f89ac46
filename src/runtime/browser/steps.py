"""The steps of a play, as they are written in scenarios, traces and tool calls."""

import json
import re
from dataclasses import dataclass, replace
from typing import Literal

from ..records.text import one_line
from .keyboard import Key, find_key

FRAMES_A_SECOND = 60
MAX_SECONDS = 600
GRAMMAR = (
    "wait SECONDS; press|down|up KEY[+KEY] [SECONDS]; type TEXT; "
    "click|tap|rightclick|move|mousedown X Y [SECONDS]; click|tap LABEL; "
    "mouseup [SECONDS]; doubleclick X Y; "
    "drag|swipe X Y X Y [SECONDS]; wheel PIXELS; look; js CODE; expect CONDITION; "
    "until SECONDS CONDITION. SECONDS may be frames, as in `3f`. "
    "A CONDITION is `text WORDS`, `no text WORDS` or `state PATH OP VALUE`"
)
_NUMBER_COUNTS = {
    "look": (0,),
    "wheel": (1,),
    "wait": (1,),
    "mouseup": (0, 1),
    "doubleclick": (2,),
    **dict.fromkeys(("click", "tap", "rightclick", "move", "mousedown"), (2, 3)),
    **dict.fromkeys(("drag", "swipe"), (4, 5)),
}
"""How many numbers may follow each verb. An odd one out is the duration, except for `wheel`."""
_FRAMES = re.compile(r"\d{1,6}f", re.I)
_NUMBER = re.compile(r"-?(\d{1,6}(\.\d*)?|\.\d+)s?")
_STATE = re.compile(r"state\s+([^\s=!<>]+)\s*(==|!=|<=|>=|<|>|=)\s*(.+)", re.I | re.S)
_TEXT = re.compile(r"(no\s+)?text\s+(.+)", re.I | re.S)


@dataclass(frozen=True)
class Condition:
    kind: Literal["text", "no text", "state"]
    subject: str
    operator: str = ""
    value: object = None


@dataclass(frozen=True)
class Step:
    source: str
    verb: str
    numbers: tuple[float, ...] = ()
    seconds: float | None = None
    keys: tuple[Key, ...] = ()
    text: str = ""
    condition: Condition | None = None
    in_frames: bool = False
    """Its duration was given in frames, so exactly that many pass: none before, and none after."""

    @property
    def is_input(self) -> bool:
        return self.verb not in ("wait", "look", "js", "expect", "until")


def parse_step(source: str) -> Step:
    """Raises `ValueError`, with the cause in words."""
    source = source.strip()
    try:
        step = _parse(source)
        if step.seconds is not None and not 0 <= step.seconds <= MAX_SECONDS:
            raise ValueError(f"seconds must be from 0 to {MAX_SECONDS}")
    except ValueError as error:
        raise ValueError(f"`{one_line(source, 60)}`: {error}") from None
    return step


def _parse(source: str) -> Step:
    verb, rest = [*source.split(None, 1), "", ""][:2]
    verb, words = verb.lower(), rest.split()
    if verb == "expect":
        return Step(source, verb, condition=_condition(rest))
    if verb == "until" and len(words) > 1 and _is_duration(words[0]):
        return _lasting(Step(source, verb, condition=_condition(rest.split(None, 1)[1])), words[0])
    if verb == "js" and rest:
        return Step(source, verb, text=rest)
    if verb == "type" and 0 < len(rest) <= 200:
        return Step(source, verb, text=_unquote(rest))
    if verb in ("press", "down", "up") and words:
        names = re.sub(r"\s*\+\s*", "+", rest).split()
        if len(names) <= 2:
            step = Step(source, verb, keys=tuple(map(_key, names[0].split("+"))))
            return _lasting(step, names[1]) if names[1:] else step
    words = rest.replace(",", " ").split()
    if len(words) in _NUMBER_COUNTS.get(verb, ()):
        duration = words.pop() if len(words) % 2 and verb != "wheel" else None
        if all(map(_NUMBER.fullmatch, words)) and (not duration or _is_duration(duration)):
            step = Step(source, verb, tuple(map(_number, words)))
            return _lasting(step, duration) if duration else step
    if verb in ("click", "tap") and rest:
        return Step(source, verb, text=_unquote(rest))
    raise ValueError(f"not a step. Steps are: {GRAMMAR}")


def _is_duration(word: str) -> bool:
    return bool(_NUMBER.fullmatch(word) or _FRAMES.fullmatch(word))


def _lasting(step: Step, duration: str) -> Step:
    if _FRAMES.fullmatch(duration):
        return replace(step, seconds=int(duration[:-1]) / FRAMES_A_SECOND, in_frames=True)
    return replace(step, seconds=_number(duration))


def _number(word: str) -> float:
    if not _NUMBER.fullmatch(word):
        raise ValueError(f"{one_line(word, 20)} is not a number of seconds, or of whole frames")
    return float(word.removesuffix("s"))


def _key(name: str) -> Key:
    if key := find_key(name):
        return key
    raise ValueError("no such key. Use names such as ArrowLeft, Space, Enter, Escape, Shift, a, 1")


def _unquote(text: str) -> str:
    return text[1:-1] if len(text) > 2 and text[0] == text[-1] and text[0] in "\"'" else text


def _condition(text: str) -> Condition:
    if match := _TEXT.fullmatch(text):
        return Condition("no text" if match[1] else "text", _unquote(match[2]))
    if not (match := _STATE.fullmatch(text)):
        raise ValueError("a condition is `text WORDS`, `no text WORDS` or `state PATH OP VALUE`")
    try:
        value = json.loads(match[3])
    except json.JSONDecodeError:
        value = _unquote(match[3])
    return Condition("state", match[1], "==" if match[2] == "=" else match[2], value)
