"""The starters. Each is a folder in games/, described by its starter.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

FOLDER = Path(__file__).parent
Language = Literal["en", "zh"]
Part = Literal["hero", "foe", "boss", "hazard", "prize", "piece", "shot", "home", "scenery", "ally"]


@dataclass(frozen=True)
class Role:
    """A sprite that a starter needs."""

    part: Part | None = None
    """The kind of thing from an idea that can fill it. With no part, it is always `thing`."""
    thing: str | None = None
    """The default, when the idea names nothing for this part."""
    size: int = 128
    clip_size: int = 88
    """Of a figure in its clips, which are a large part of a game's download."""
    turning: tuple[str, ...] = ()
    """The clips that a figure seen from above also has facing down and up."""
    facing: str = "right"
    flies: bool = False
    """Whether to prefer something that flies."""
    holds: bool = False
    """Whether a container that the idea names, such as a basket, fills it."""


@dataclass(frozen=True)
class Starter:
    folder: Path
    name: str
    summary: str
    scripts: list[str]
    roles: dict[str, Role]
    text: dict[Language, dict[str, str]]
    titles: dict[Language, list[str]]
    sounds: list[str]
    genre: tuple[str, ...] = ()
    """Words that ask for this starter by name."""
    hints: tuple[str, ...] = ()
    """Words that merely suggest it."""
    setting: str | None = None
    """The default, when the idea suggests no setting."""
    floor: bool = False
    tiles: tuple[str, ...] = ()
    tileset: tuple[str, ...] = ()
    """The roles that it joins: from above if it has a floor, and else from the side."""
    props: tuple[str, ...] = ()
    pace: tuple[str, ...] = ()
    """Values in balance.json that grow in a faster game."""
    challenge: tuple[str, ...] = ()
    """Values in balance.json that grow in a harder game."""

    def player(self) -> bytes | None:
        """The script that plays it to its win. The bare starter has no win, and so none."""
        path = self.folder / "player.js"
        return path.read_bytes() if path.is_file() else None


def _load(folder: Path) -> Starter:
    fields = tomllib.loads((folder / "starter.toml").read_text("utf-8"))
    text: dict[Language, dict[str, str]] = {"en": fields.pop("en"), "zh": fields.pop("zh")}
    titles = {language: list(words.pop("titles")) for language, words in text.items()}
    roles = {name: Role(**role) for name, role in fields.pop("roles").items()}
    return Starter(folder=folder, roles=roles, text=text, titles=titles, **fields)


@cache
def starters() -> dict[str, Starter]:
    return {name: _load(FOLDER / "games" / name) for name in starter_names()}


def starter_names() -> list[str]:
    return sorted(path.parent.name for path in FOLDER.glob("games/*/starter.toml"))


def bare_starter() -> Starter:
    return _load(FOLDER / "bare")
