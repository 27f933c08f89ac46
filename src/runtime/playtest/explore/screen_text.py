"""Recognises prompts, buttons and named keys in a game's text. It guides, and never judges."""

import re
from functools import lru_cache, partial
from typing import Literal

from ...browser.keyboard import find_key
from ...browser.observation import Button

Prompt = Literal["start", "ending", "paused", "loading", "serve"]
Purpose = Literal["start", "again", "choice", "pause", "aside", "exit", "play"]
"""What a button is for. An `aside`, such as help or mute, is no part of the play."""

_pattern = partial(re.compile, flags=re.IGNORECASE)
_DO = r"(press|click|tap|hit|push|touch|space\w*|enter|any key)\b"
_START = (
    r"^\W*((start|play|begin)( (the |a )?(new )?(game|now|playing|adventure|quiz))?|press start"
    r"|let'?s (go|play)|(jugar|jouer|jogar|spielen|starten|empezar|comenzar|iniciar|commencer)"
    r"|играть|начать|시작|スタート|(点击)?开始(游戏)?)\W*$"
    rf"|{_DO}.{{0,45}}\bto (start|play|begin)( the game| game| playing)?\W*$|press any key\W*$"
)
_AGAIN = (
    r"(play|try|start|go) (again|over)|restart|replay|retry|rematch|再来|重新|再玩|もう一度|다시"
)
_PROMPTS: dict[Prompt, re.Pattern[str]] = {
    "ending": _pattern(
        r"game ?over|\byou (win|won|lose|lost|died|crashed|are dead)\b|time'?s? (is )?up"
        r"|\w wins\W*$"
        rf"|^\W*(victory|defeat(ed)?|the end|draw|it'?s a (draw|tie))\W*$|final score|{_AGAIN}"
        r"|游戏结束|ゲームオーバー|게임 오버|fin del juego|игра окончена"
    ),
    "start": _pattern(_START),
    "paused": _pattern(r"^\W*(game )?paused\b|^\W*resume\W*$|已暂停"),
    "loading": _pattern(r"^\W*(now )?loading\b|加载中"),
    "serve": _pattern(rf"{_DO}.{{0,45}}\bto (launch|serve|start|begin|play|resume)\b|get ready"),
}
FINAL = _pattern(r"game ?over|play again|to restart|游戏结束|ゲームオーバー")
"""Words that a game never leaves up in the middle of its play."""
_PURPOSES: dict[Purpose, re.Pattern[str]] = {
    "again": _pattern(
        rf"{_AGAIN}|reset|new (game|round|puzzle|board)|shuffle|^\W*again\W*$|[↻↺⟳🔄]"
    ),
    "start": _pattern(_START),
    "exit": _pattern(
        r"\b(quit|exit|share|tweet|download|donate|delete|log ?in|sign|export|import|wipe)\b"
    ),
    "pause": _pattern(r"pause|resume|[⏸⏯❚]|^(II|\|\|)$|暂停"),
    "aside": _pattern(
        r"mute|\b(sounds?|music|audio|sfx|volume|help|how to|instructions|rules|settings|options"
        r"|credits|about|leaderboard|high ?scores|stats|full ?screen|theme|dark mode|menu|language"
        r"|hint|undo|save|solve)\b|[🔊🔇🔈🔉⚙♪♫ℹ☰]|^\?$"
    ),
    "choice": _pattern(r"^\W*(easy|normal|medium|hard|expert|beginner|[12] ?(p|players?))\b"),
}
_MENU_FILLER = _pattern(
    r"\b(the|to|of|my|your|all|and|in|up|out|on|off|is|with|toggle|turn|show|hide|view|open|close"
    r"|back|return|main|go|get|use|un|enable|disable|switch|change|game|play|level|move|last|data"
    r"|progress|scores?|results?|effects?|mode|left|it|title|screen|desktop|load|slot|file|d)\b"
)
"""What a menu's button may say beside the word that gives its purpose."""
_KEY = r"(?:space(?:bar)?|enter|return|shift|ctrl|esc(?:ape)?|tab|backspace|[a-z0-9])"
_NAMED_KEYS = (
    _pattern(rf"\b(?:press|hit|hold|tap|use|push)\s+(?:the\s+)?[\[\"'(<]?({_KEY})\b(?!')"),
    _pattern(rf"(?<![\w'’])({_KEY})[\]\"')>]?\s*(?:key\b|to\s|[:=]\s*[a-z]|[-–—]\s)"),
    _pattern(rf"[\[(]({_KEY})[\])]"),
    re.compile(r"(?<![\w'’])([A-Z])(?=\s*/|\s+(?:and|or)\s+[A-Z]\b)|(?:/|\band|\bor)\s*([A-Z])\b"),
)
_MENU_KEY = _pattern(r"\b([a-z])\b\W{1,4}(?:to |for )?(?:pause|restart|reset|mute|quit|menu|new)")
_STEERING_KEYS = _pattern(r"arrow|wasd|[←→↑↓]|\bkeys?\b|keyboard|space ?bar|press space|方向键")
_DIRECTION_KEYS = _pattern(r"arrow ?keys|\barrows (to|or)\b|[←→↑↓].*[←→↑↓]|wasd|方向键")
_MOVING = _pattern(r"\b(move|steer|walk|drive)\b|移动")
METER = _pattern(r"^[\d.]+ ?(fps|ms|mb)\b|^fps\W*\d")
"""The reading of a frame-rate meter, such as stats.js."""
MENU_KEYS = frozenset({"p", "m", "r", "n", "h", "Escape"})
"""Keys that usually pause, mute, restart or help."""


@lru_cache(maxsize=4096)
def prompt_in(line: str) -> Prompt | None:
    if len(line) > 90:
        return None
    return next((kind for kind, words in _PROMPTS.items() if words.search(line)), None)


def prompts_in(lines: tuple[str, ...]) -> dict[str, Prompt]:
    return {without_numbers(line): kind for line in lines if (kind := prompt_in(line))}


def only_offers_restart(line: str) -> bool:
    """Many games offer that all the time, so it announces no ending."""
    return not prompt_in(re.sub(r"(?i)restart|start over|重新(开始)?", "", line))


def without_numbers(line: str) -> str:
    return re.sub(r"[\d.,]+", "", line).strip().lower()


@lru_cache(maxsize=4096)
def purpose_of(button: Button) -> Purpose:
    """By its label, or by its name when the label is only a sign."""
    worded = re.search(r"\w\w", button.label)
    words = re.sub(r"[-_]|(?<=[a-z])(?=[A-Z])", " ", button.name)
    name = re.sub(r"(?i)\b(btn|button)\b", "", words)
    purpose = purpose_of_label(button.label)
    return purpose if worded or purpose != "play" else _purpose_in(name.strip())


@lru_cache(maxsize=4096)
def purpose_of_label(label: str) -> Purpose:
    """A story's choice may hold a menu's word among others, as `Help him pull` does."""
    purpose = _purpose_in(label)
    if purpose not in ("exit", "pause", "aside"):
        return purpose
    for words in _PURPOSES.values():
        label = words.sub(" ", label)
    return "play" if re.search(r"[A-Za-z]{2}", _MENU_FILLER.sub(" ", label)) else purpose


def _purpose_in(text: str) -> Purpose:
    if len(text) > 60:
        return "play"
    return next((kind for kind, words in _PURPOSES.items() if words.search(text)), "play")


def keys_named(lines: tuple[str, ...]) -> list[str]:
    matches = (match for line in lines for words in _NAMED_KEYS for match in words.finditer(line))
    found = (find_key(name) for match in matches for name in match.groups() if name)
    return list(dict.fromkeys(key.name for key in found if key))[:10]


def menu_keys(lines: tuple[str, ...]) -> frozenset[str]:
    return MENU_KEYS | {name.lower() for line in lines for name in _MENU_KEY.findall(line)}


def promises_movement(line: str) -> bool:
    """Such as `Arrow keys to move`."""
    return bool(_DIRECTION_KEYS.search(line) and _MOVING.search(line))


def asks_for_keys(lines: tuple[str, ...]) -> bool:
    return any(map(_STEERING_KEYS.search, lines))
