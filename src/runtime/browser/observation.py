"""An observation: the text, buttons and picture that a page shows at one moment."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from ..records.messages import Json


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    def at(self, across: float, down: float) -> tuple[int, int]:
        """The point at these fractions of the width and height."""
        width, height = self.right - self.left, self.bottom - self.top
        return round(self.left + across * width), round(self.top + down * height)

    def contains(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def inset(self, margin: float) -> "Box":
        return Box(*self.at(margin, margin), *self.at(1 - margin, 1 - margin))


@dataclass(frozen=True)
class Text:
    text: str
    x: int
    y: int
    over: bool
    """Drawn on a canvas, or floating over the page."""
    repeat: bool = False
    """It is part of a sentence that is also read whole."""


@dataclass(frozen=True)
class Button:
    label: str
    name: str
    """Its id, title and accessible name."""
    x: int
    y: int
    inside: bool
    """Whether it is in the window, or must be scrolled to."""
    cover: str
    """The element that a click on it would reach instead."""
    leaves: bool
    """A link to another page."""
    box: Box


@dataclass(frozen=True)
class Field:
    x: int
    y: int
    numeric: bool
    filled: bool


@dataclass(frozen=True)
class Scene:
    """What a page with a canvas shows, apart from the numbers of its HUD."""

    hash: int
    bare: bool
    """The canvas shows nothing within its HUD and its frame."""


@dataclass(frozen=True)
class Observation:
    hash: int
    """Of all that is shown."""
    texts: tuple[Text, ...]
    buttons: tuple[Button, ...]
    fields: tuple[Field, ...]
    dialogs: tuple[str, ...]
    """What alert, confirm and prompt said since the last look."""
    brightness: bytes
    """Of the window, on a coarse grid."""
    canvas: Box | None
    """The largest one."""
    canvas_hash: int
    canvas_colour: int | None
    """Set only when the whole canvas has one colour."""
    clears: dict[int, int]
    """How often each canvas has been cleared, by its number, unless the game reads from it."""
    listens: frozenset[str]
    """The kinds of input that the page has listeners for."""
    idle: bool
    """No timer, frame or animation is due, so only input can change anything."""
    scene: Scene | None = None
    held_hash: int | None = None
    """The `hash` just before a held key or button was released."""

    @classmethod
    def read(cls, data: Json) -> Self:
        return cls(
            hash=data["hash"],
            texts=tuple(Text(**text) for text in data["texts"] if text["text"]),
            buttons=tuple(Button(**b | {"box": Box(**b["box"])}) for b in data["buttons"]),
            fields=tuple(Field(**field) for field in data["fields"]),
            dialogs=tuple(data["dialogs"]),
            brightness=bytes.fromhex(data["cells"]),
            canvas=Box(**data["stage"]) if data["stage"] else None,
            canvas_hash=data["stageHash"],
            canvas_colour=data["flat"],
            clears=dict(data["wipes"]),
            listens=frozenset(data["listens"]),
            idle=data["idle"],
            scene=Scene(**data["scene"]) if data["scene"] else None,
        )

    @cached_property
    def lines(self) -> tuple[str, ...]:
        """All the text in the order of the page: sentences, their parts, and then labels."""
        labels = (button.label for button in self.buttons if button.label)
        return tuple(dict.fromkeys([*(text.text for text in self.texts), *labels]))

    @property
    def sentences(self) -> tuple[str, ...]:
        """The text as a person would read it out, with nothing said twice."""
        texts = [text.text for text in self.texts if not text.repeat]
        letters = _letters("".join(texts))
        labels = (button.label for button in self.buttons if _letters(button.label) not in letters)
        return tuple(dict.fromkeys([*texts, *labels]))

    def buttons_at(self, x: float, y: float) -> list[Button]:
        """The outermost first."""
        return [button for button in self.buttons if button.box.contains(x, y)]

    def differs(self, other: Self) -> bool:
        """Whether two plays of one step went differently."""
        same = self.hash == other.hash and self.held_hash == other.held_hash
        return not same or self.dialogs != other.dialogs

    def changed_since(self, before: Self) -> bool:
        return self.hash != before.hash or self.held_hash not in (None, before.hash)

    def cleared_since(self, before: Self) -> tuple[int, ...]:
        """The canvases on which nothing is left of what was drawn by then."""
        return tuple(n for n, clears in before.clears.items() if self.clears.get(n, 0) > clears)

    def distance(self, other: Self) -> float:
        """The share of the window that looks clearly different."""
        pairs = zip(self.brightness, other.brightness, strict=True)
        return sum(abs(a - b) > 6 for a, b in pairs) / len(self.brightness)


def _letters(text: str) -> str:
    return "".join(text.casefold().split())
