"""Aseprite's tags as clips, and its slices as an anchor and a hit box.

The kit's atlases.js does the same, for a JSON file that a game loads as it is.
"""

import re
from collections.abc import Mapping, Sequence

from ...records.messages import Json
from ...records.sprites import ONLY_CLIP, Box, Clip, Point, Size, Traits
from ...records.text import numbered
from .clips import FEET, with_directions
from .limits import MAX_FRAMES, Budget

MAX_REPEATS = 16
_ANCHOR = re.compile(r"(?i)pivot|anchor|origin|feet")
_HITBOX = re.compile(r"(?i)hit|hurt|colli|body|box")


def traits_from_tags(
    times: Mapping[str, int], tags: Sequence[Json], slices: Sequence[Json], size: Size
) -> Traits:
    """`times` has every frame, in order. With no tag, they are one clip."""
    clips: dict[str, Clip] = {}
    every, budget = list(times), Budget(16 * MAX_FRAMES, "frames in its tags")
    whole: list[Json] = [{"name": ONLY_CLIP, "from": 0, "to": len(every)}] if len(every) > 1 else []
    for tag in tags or whole:
        repeat = min(int(tag.get("repeat") or 0), MAX_REPEATS)
        span = every[int(tag["from"]) : int(tag["to"]) + 1]
        if names := _played(span, tag.get("direction", ""), repeat):
            budget.spend(len(names) + len(clips), "The sprite")
            name = next(n for n in numbered(tag["name"].strip() or ONLY_CLIP) if n not in clips)
            lengths = tuple(times[each] for each in names)
            clips[name] = Clip(frames=tuple(names), times=lengths, loop=not repeat)
    joined, facing = with_directions(clips)
    boxes = [(each["name"], each["keys"][0]) for each in slices if each["keys"]]
    return Traits(
        clips=clips | {name: clip for name, clip in joined.items() if name not in clips},
        facing=facing,
        anchor=_anchor(boxes, size),
        hitbox=_hitbox(boxes),
    )


def _played(names: list[str], direction: str, repeat: int) -> list[str]:
    names = names[::-1] if direction.endswith("reverse") else names
    if not direction.startswith("pingpong") or len(names) < 2:
        return names * max(repeat, 1)
    cycle = names + names[-2:0:-1]
    return (cycle * repeat)[: repeat * (len(names) - 1) + 1] if repeat else cycle


def _anchor(slices: list[tuple[str, Json]], size: Size) -> Point:
    named = [key for name, key in slices if _ANCHOR.search(name)]
    for key in (*named, *(key for _, key in slices if "pivot" in key)):
        box = key["bounds"]
        pivot = key.get("pivot", {"x": box["w"] / 2, "y": box["h"] / 2})
        return Point(x=(box["x"] + pivot["x"]) / size.w, y=(box["y"] + pivot["y"]) / size.h)
    return FEET


def _hitbox(slices: list[tuple[str, Json]]) -> Box | None:
    """The slice that is named as one, or else the only plain one."""
    others = [(name, key) for name, key in slices if not _ANCHOR.search(name)]
    lone = [key for _, key in others if len(others) == 1 and "center" not in key]
    boxes = [key["bounds"] for key in [key for name, key in others if _HITBOX.search(name)] or lone]
    return next((Box(**box) for box in boxes if box["w"] and box["h"]), None)
