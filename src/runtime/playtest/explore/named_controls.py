"""Reads which controls a game says that it has, as in `Arrows to move, Space to jump`."""

import re
from dataclasses import dataclass
from functools import partial

from ...browser.keyboard import find_key
from .control_deck import ARROWS, WASD
from .screen_text import menu_keys

_pattern = partial(re.compile, flags=re.IGNORECASE)
_MOVING = r"move(?:ment|s)?|steers?|walks?|drives?|runs?|turns?|移动"
_PLAIN_ACTIONS = r"shoot|fire|jump|flap"
_ACTION = (
    rf"(?P<action>{_PLAIN_ACTIONS}|attack|dash|bomb|punch|kick|boost|thrust|brake|dodge|roll|block"
    r"|throw|drop|rotate|interact|use|swing|slide|duck|crouch|sprint|reload|shield|cast|dig)s?\b"
)
_CONTROL = r"(?:space(?: ?bar)?|enter|shift|ctrl|(?<!right[ -])click|(?-i:[A-Z]))"
_CONTROLS = rf"(?<![\w'’/])(?P<controls>{_CONTROL}(?:\]? ?(?:/|or) ?\[?{_CONTROL})*)(?![\w'’])"
_NAMED_ACTIONS = (
    _pattern(rf"{_CONTROLS}[\])]?(?: key)?(?: to | for (?:an? )?| ?[-–—:=] ?|(?<!A) ){_ACTION}"),
    _pattern(rf"\b{_ACTION}(?: with | ?[-–—:=] ?| [\[(])\[?{_CONTROLS}"),
)
_MORE_WORDS = _pattern(r" (?!or\b|and\b|with\b)(?-i:[a-z])")
_DIRECTIONS = {
    ARROWS[:2]: _pattern(r"←\W{0,3}→|left(\W{1,3}| and | or )right"),
    ARROWS[2:]: _pattern(r"↑\W{0,3}↓|\bup(\W{1,3}| and | or )down"),
    WASD[:2]: re.compile(r"\bA( ?/ ?| and | or )D\b"),
    WASD[2:]: re.compile(r"\bW( ?/ ?| and | or )S\b"),
}
_FAMILIES = {
    ARROWS: _pattern(r"\barrow ?keys\b|\barrows\b|[←→↑↓](\W{0,3}[←→↑↓]){3}|方向键"),
    WASD: _pattern(r"\bw\W?a\W?s\W?d\b"),
}
_MOVES = _pattern(rf"(?<![a-z])({_MOVING})(?![a-z])")
_OF_KEYS = _pattern(r"arrow|\bkeys?\b|[←→↑↓]")
_CONDITIONS = _pattern(
    r"\b(ammo|bullets?|shells?|energy|mana|fuel|charge[ds]?|unlock\w*|pick ?ups?|power.?ups?|find"
    r"|weapons?|guns?|once|when|after|if|while|select\w*|player 2|p2)\b"
)
_GRAVITY = _pattern(r"\b(jump|climb|ladder|thrust|fly|flap|accelerate|gas)")


@dataclass(frozen=True)
class NamedControl:
    line: str
    """The words that name it."""
    by_name: bool = True
    """Rather than as one of `the arrows`, of which a game may use only two."""
    always: bool = False
    """Nothing says that it must be earned or charged first."""


def named_controls(lines: tuple[str, ...]) -> dict[str, NamedControl]:
    """By the names that the timeline gives to controls."""
    named: dict[str, NamedControl] = {}
    conditional = any(map(_CONDITIONS.search, lines))
    for line in filter(lambda line: len(line) < 160, lines):
        for match in (match for words in _NAMED_ACTIONS for match in words.finditer(line)):
            plain = bool(re.fullmatch(_PLAIN_ACTIONS, match["action"].lower()))
            always = plain and not conditional and not _MORE_WORDS.match(line, match.end("action"))
            for name in re.split(r"\]? ?(?:/|\bor\b) ?\[?", match["controls"].lower()):
                key = find_key(name.replace(" ", ""))
                control = key.name if key else name
                if always is False or control not in named:
                    named[control] = NamedControl(line, always=always and key is not None)
        if _MOVES.search(line):
            named |= _directions_in(line)
    return {name: control for name, control in named.items() if name not in menu_keys(lines)}


def has_gravity(lines: tuple[str, ...]) -> bool:
    """Whether Up may work in a game where Down rightly does nothing."""
    return any(map(_GRAVITY.search, lines))


def _directions_in(line: str) -> dict[str, NamedControl]:
    found: dict[str, NamedControl] = {}
    for family, words in _FAMILIES.items():
        if words.search(line):
            found |= dict.fromkeys(family, NamedControl(line, by_name=False))
    for pair, words in _DIRECTIONS.items():
        if words.search(line) and (pair[0] in WASD or _OF_KEYS.search(line)):
            found |= dict.fromkeys(pair, NamedControl(line))
    return found
