"""The clips that a user asks for: in a list such as `idle:0-3,walk:4-9@12`, or in a prompt."""

import re
from dataclasses import dataclass

from ..records.errors import UsageError

_LOOPING = {
    "idle": "idle|idles|idling",
    "walk": "walk|walks|walking",
    "run": "run|runs|running",
    "fly": "flies|flying",
    "swim": "swim|swims|swimming",
    "climb": "climb|climbs|climbing",
}
_ONCE = {
    "jump": "jump|jumps|jumping",
    "attack": "attack|attacks|attacking|strikes|striking|slashes|slashing",
    "hurt": "hurt|hurts",
    "die": "die|dies|dying|death",
}
_ALSO_ONCE = ("hit", "dead", "death")
ACTIONS = frozenset((*_LOOPING, *_ONCE, *_ALSO_ONCE, "move"))
_ENTRY = re.compile(
    r"([^:=@]{1,60}?)\s*(?:[:=]\s*(\d{1,4})(?:\s*-\s*(\d{1,4}))?)?\s*(?:@\s*([1-9]\d?))?"
)


@dataclass(frozen=True)
class ClipRequest:
    name: str
    span: range | None = None
    fps: int | None = None


def parse_clips(text: str) -> tuple[ClipRequest, ...]:
    requests: dict[str, ClipRequest] = {}
    for entry in filter(None, map(str.strip, text.split(","))):
        if not (found := _ENTRY.fullmatch(entry)) or not entry.isprintable():
            raise UsageError(f"{entry[:40]!r} is not a clip such as walk, walk:4-9 or walk:4-9@12.")
        if (name := found[1]) in requests:
            raise UsageError(f"The clip {name} is named twice.")
        span = None
        if found[2]:
            first, last = int(found[2]), int(found[3] or found[2])
            span = range(first, last + 1) if first <= last else range(first, last - 1, -1)
        requests[name] = ClipRequest(name, span, int(found[4]) if found[4] else None)
    return tuple(requests.values())


def clips_in_prompt(prompt: str) -> tuple[ClipRequest, ...]:
    """In the order that it names them."""
    places = {
        name: found.start()
        for name, words in (_LOOPING | _ONCE).items()
        if (found := re.search(rf"(?i)\b({words})\b", prompt))
    }
    return tuple(ClipRequest(name) for name in sorted(places, key=places.__getitem__))


def plays_once(clip: str) -> bool:
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", clip).lower())
    return any(word in _ONCE or word in _ALSO_ONCE for word in words)
