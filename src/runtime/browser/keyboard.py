"""A US keyboard: the names that steps use, and what the browser is told for each key."""

from dataclasses import dataclass

from ..records.messages import Json

MODIFIER_BITS = {"Alt": 1, "Control": 2, "Shift": 8}
"""What each adds to an input event's `modifiers`."""
SHIFT = MODIFIER_BITS["Shift"]


@dataclass(frozen=True)
class Key:
    name: str
    key: str
    code: str
    number: int
    """The Windows virtual key code."""


NAMED = {
    "ArrowLeft": 37,
    "ArrowUp": 38,
    "ArrowRight": 39,
    "ArrowDown": 40,
    "Backspace": 8,
    "Tab": 9,
    "Enter": 13,
    "Escape": 27,
    "Insert": 45,
    "Delete": 46,
    "PageUp": 33,
    "PageDown": 34,
    "End": 35,
    "Home": 36,
    **{f"F{number}": 111 + number for number in range(1, 13)},
}
MODIFIERS = {"Shift": 16, "Control": 17, "Alt": 18}
PRINTED = (
    *((f"Key{chr(n)}", n, chr(n).lower() + chr(n)) for n in range(ord("A"), ord("Z") + 1)),
    *((f"Digit{n}", 48 + n, f"{n}{shifted}") for n, shifted in enumerate(")!@#$%^&*(")),
    *(("Space", 32, "  "), ("Semicolon", 186, ";:"), ("Equal", 187, "=+"), ("Comma", 188, ",<")),
    *(("Minus", 189, "-_"), ("Period", 190, ".>"), ("Slash", 191, "/?"), ("Backquote", 192, "`~")),
    *(("BracketLeft", 219, "[{"), ("Backslash", 220, "\\|"), ("BracketRight", 221, "]}")),
    ("Quote", 222, "'\""),
)
"""Each key's code and number, and what it types without and with Shift."""

_NUMPAD = (
    *(("Multiply", "*", 106), ("Add", "+", 107), ("Subtract", "-", 109)),
    *(("Decimal", ".", 110), ("Divide", "/", 111), ("Enter", "Enter", 13)),
)

_KEYS = (
    *(Key(name, name, name, number) for name, number in NAMED.items()),
    *(Key(name, name, f"{name}Left", number) for name, number in MODIFIERS.items()),
    *(Key(typed[0].strip() or code, typed[0], code, number) for code, number, typed in PRINTED),
)
_TWINS = (
    *(Key(name, name, f"{name}Right", number) for name, number in MODIFIERS.items()),
    *(Key(f"Numpad{n}", str(n), f"Numpad{n}", 96 + n) for n in range(10)),
    *(Key(f"Numpad{name}", key, f"Numpad{name}", n) for name, key, n in _NUMPAD),
)
"""They type what another key does, so only their codes name them."""
_BY_NAME = {name.lower(): key for key in _KEYS for name in (key.name, key.key, key.code)}
_BY_NAME |= {key.code.lower(): key for key in _TWINS}
_BY_NAME |= {side: _BY_NAME[f"arrow{side}"] for side in ("left", "right", "up", "down")}
_CONTROL_TEXT = dict.fromkeys(NAMED | MODIFIERS, "") | {"Enter": "\r"}
"""What each key that is not a character types."""
_ALIASES = {"esc": "escape", "return": "enter", "ctrl": "control", "spacebar": "space"}


def find_key(name: str) -> Key | None:
    return _BY_NAME.get(_ALIASES.get(name.lower(), name.lower()))


def keys_by_name() -> dict[str, Key]:
    """Every name that `find_key` knows, in lower case."""
    return _BY_NAME | {alias: _BY_NAME[name] for alias, name in _ALIASES.items()}


def key_for(character: str) -> Key:
    """The key that types a character."""
    key = find_key(character)
    return Key(character, character, key.code if key else "", key.number if key else 0)


def key_event(key: str, code: str, number: int, down: bool, modifiers: int, repeat: bool) -> Json:
    """The parameters of `Input.dispatchKeyEvent`."""
    event = {"key": key, "code": code, "windowsVirtualKeyCode": number, "modifiers": modifiers}
    if not down:
        return event | {"type": "keyUp"}
    text = _CONTROL_TEXT.get(key, key)
    return event | {"type": "keyDown" if text else "rawKeyDown", "text": text, "autoRepeat": repeat}
