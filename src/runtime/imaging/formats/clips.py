"""Makes clips from the names of frames, or from a list that a user gives.

The kit's atlases.js reads names in the same way, for a JSON file that a game loads as it is.
"""

import re
from collections.abc import Mapping, Sequence

from ...records.errors import UsageError
from ...records.sprites import ONLY_CLIP, Clip, Direction, Point
from ...records.text import count
from ..clip_lists import ACTIONS, ClipRequest, plays_once

FRAME_TIME = 100
FEET = Point(x=0.5, y=1)
"""The anchor of a sprite that gives none."""

Clips = tuple[dict[str, Clip], Direction | None]
"""By name, and the way that their own frames face."""

_WAYS: dict[Direction, tuple[str, ...]] = {
    "right": ("right", "east", "side"),
    "left": ("left", "west"),
    "down": ("down", "south", "front"),
    "up": ("up", "north", "back"),
}
_WAY = {word: way for way, words in _WAYS.items() for word in words}
_JOINTS = " _-./#("
_WORD = re.compile(r"[^ _\-./#(]+?(?:[ _\-./#(]+|$|(?<=[a-z])(?=[A-Z]))")
_SUFFIX = re.compile(r"(?i)\.(png|jpe?g|gif|webp|svg|bmp|tga|psd|ase|aseprite)$")


def without_suffix(frame: str) -> str:
    return _SUFFIX.sub("", frame)


def clip_of(name: str, frames: Sequence[str], times: Mapping[str, int]) -> Clip:
    lengths = tuple(times[each] for each in frames)
    return Clip(frames=tuple(frames), times=lengths, loop=not plays_once(name))


def clips_from_names(times: Mapping[str, int], have_one_size: bool) -> Clips:
    """`hero/walk-down-2` is a frame of `walk`, going down. `times` has every frame's name."""
    groups: dict[str, list[tuple[int, str]]] = {}
    for frame in times:
        text = without_suffix(frame.strip())[-200:].removesuffix(")")
        label = text.rstrip("0123456789")
        groups.setdefault(label.strip(_JOINTS), []).append((int(text[len(label) :] or 0), frame))
    if len(times) < 2 or (len(groups) == len(times) and not have_one_size):
        return {}, None
    ordered = {label: [frame for _, frame in sorted(found)] for label, found in groups.items()}
    clips, facing = with_directions({n: clip_of(n, each, times) for n, each in ordered.items()})
    return dict(zip(_without_subject(list(clips)), clips.values(), strict=True)), facing


def _without_subject(labels: list[str]) -> list[str]:
    """`hero_idle` and `hero_walk` are `idle` and `walk`."""
    words = [_WORD.findall(label) for label in labels]
    shared = 0
    for index, (word, *others) in enumerate(zip(*(each[:-1] for each in words), strict=False)):
        if word.strip(_JOINTS).lower() in ACTIONS or any(each != word for each in others):
            break
        if others or "/" in word:
            shared = index + 1
    short = ["".join(each[shared:]) or ONLY_CLIP for each in words]
    return short if len(set(short)) == len(short) else labels


def with_directions(clips: Mapping[str, Clip]) -> Clips:
    """Joins `walk-down` and `walk-up` into `walk`, where they have as many frames."""
    families: dict[str, dict[Direction, str]] = {}
    for name in clips:
        words = _WORD.findall(name)
        ways = [word for word in words if word.strip(_JOINTS).lower() in _WAY]
        if len(ways) == 1:
            base = "".join(word for word in words if word != ways[0]).strip(_JOINTS) or ONLY_CLIP
            families.setdefault(base, {}).setdefault(_WAY[ways[0].strip(_JOINTS).lower()], name)
    families = {
        base: family
        for base, family in families.items()
        if len(family) > 1
        and base not in clips
        and len({len(clips[name].frames) for name in family.values()}) == 1
    }
    facing = next((way for way in _WAYS if any(way in each for each in families.values())), None)
    bases = {name: base for base, family in families.items() for name in family.values()}
    joined: dict[str, Clip] = {}
    for name, clip in clips.items():
        if family := families.get(bases.get(name, "")):
            own = clips[next(family[way] for way in _WAYS if way in family)]
            others = {way: clips[each].frames for way, each in family.items() if way != facing}
            joined[bases[name]] = own.model_copy(update={"directions": others})
        else:
            joined[name] = clip
    return joined, facing


def requested_clips(
    requests: Sequence[ClipRequest], rows: Sequence[Sequence[str]], times: Mapping[str, int]
) -> Clips:
    """Each clip takes its span of frames, which are named by number, or else a row."""
    every = [frame for row in rows for frame in row]
    requests = requests or [ClipRequest(ONLY_CLIP)]
    if len(requests) == 1:
        rows = [every]
    elif len(rows) != len(requests) and not all(each.span for each in requests):
        raise UsageError(
            f"{count(len(requests), 'clip')} cannot take a row each of {count(len(rows), 'row')}. "
            "Name every row, or give frames: idle:0-3,walk:4-9."
        )
    clips = {}
    for index, request in enumerate(requests):
        frames = [str(each) for each in request.span] if request.span else rows[index]
        if lacking := [frame for frame in frames if frame not in times]:
            raise UsageError(
                f"{request.name} has no frame {lacking[0]}: the last is {[*times][-1]}."
            )
        own = dict.fromkeys(frames, round(1000 / request.fps)) if request.fps else times
        clips[request.name] = clip_of(request.name, frames, own)
    return with_directions(clips)
