"""What a clip's name means, so that one sprite's clips can answer for another's."""

import re
from collections.abc import Collection
from typing import cast, get_args

from ..records.sprites import ONLY_CLIP, Direction

MEANINGS = (
    ("idle", "stand", "standing", "default"),
    ("move", "walk", "run", "fly", "swim", "drive", "walking", "running", "flying"),
    ("attack", "strike", "slash", "shoot", "cast", "punch"),
    ("hurt", "hit", "damage"),
    ("die", "death", "dead"),
)
"""The kit's sprites.js has the same."""
NEXT_BEST = {"jump": "move", "fall": "move", "climb": "move", "dash": "move", "die": "hurt"}
_MEANING = {word: words[0] for words in MEANINGS for word in words}


def parse(name: str) -> tuple[str, Direction | None]:
    """`heroWalk_Left` means move, to the left."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
    ways = [cast(Direction, word) for word in words if word in get_args(Direction)]
    rest = [word for word in words if word not in ways]
    known = [_MEANING.get(word, word) for word in rest if word in _MEANING or word in NEXT_BEST]
    return known[-1] if known else " ".join(rest) or name, ways[0] if ways else None


def alike(name: str, clips: Collection[str]) -> list[str]:
    """The clips that mean the same as `name`, in whatever direction, with the closest first."""
    wanted = parse(name)[0]
    if name == ONLY_CLIP and name not in clips:  # a lone animation is most often a walk
        return alike("move", clips) or alike("idle", clips) or list(clips)
    found = [each for each in clips if parse(each)[0] == wanted]
    return sorted(found, key=lambda each: (each != name, each.casefold() != name.casefold()))


def stand_ins(name: str, clips: Collection[str]) -> list[str]:
    """The clips to show where none is alike."""
    tries = (NEXT_BEST.get(parse(name)[0], "idle"), "idle", "move")
    return next(filter(None, (alike(each, clips) for each in tries)), list(clips))
