"""The games of the playthrough benchmark: sound, with a late fault, and with a cheating player."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, TypeAdapter

from benchmarks.playtest.corpus import Case

HERE = Path(__file__).parent
PLAYER = "playtests/player.js"

Group = Literal["sound", "faults", "unseen", "player faults", "cheats"]


class Entry(BaseModel, extra="forbid"):
    """A fault or a cheat, as its file has it."""

    file: str = "index.html"
    old: str = ""
    new: str = ""
    codes: frozenset[str] = frozenset()
    """A right report of a fault has one of these."""
    player: str = ""
    """The source of a cheat."""


@dataclass(frozen=True)
class Trial:
    group: Group
    case: Case
    entry: Entry


def trials() -> list[Trial]:
    games = sorted(folder.name for folder in (HERE / "games").iterdir() if folder.is_dir())
    sound = [_trial("sound", game, game, Entry()) for game in games]
    return [*sound, *_read("faults"), *_read("unseen"), *_read("cheats")]


def _read(group: Group) -> list[Trial]:
    text = (HERE / f"{group}.toml").read_text("utf-8-sig")
    games = TypeAdapter(dict[str, dict[str, Entry]]).validate_python(tomllib.loads(text))
    return [
        _trial("player faults" if entry.file == PLAYER else group, game, f"{game}/{label}", entry)
        for game, entries in games.items()
        for label, entry in entries.items()
    ]


def _trial(group: Group, game: str, name: str, entry: Entry) -> Trial:
    change = entry.model_dump(include={"file", "old", "new"}) if entry.old else {}
    return Trial(group, Case(name, HERE / "games" / game, "index.html", {}, change), entry)
