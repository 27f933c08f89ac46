"""Describes a sprite's clips, anchor, hit box and tile roles."""

from typing import TYPE_CHECKING

from ..records.messages import Json
from ..records.text import count, first_few

if TYPE_CHECKING:
    from ..imaging.sheets import Sprite

MAX_NAMED = 40


def clip_details(sprite: "Sprite | None") -> Json:
    """For JSON. A still has no clips, and nothing more."""
    if not sprite or not sprite.frames:
        return {"clips": {}}
    traits, (height, width) = sprite.traits, next(iter(sprite.frames.values())).shape[:2]
    own = [traits.facing] if traits.facing else []
    clips = {
        name: {
            "frames": len(clip.frames),
            "times": list(clip.times),
            "loop": clip.loop,
            "directions": list(dict.fromkeys([*own, *clip.directions])),
        }
        for name, clip in traits.clips.items()
    }
    found = {"clips": clips, "frame_size": {"w": width, "h": height}}
    found |= traits.model_dump(include={"anchor", "hitbox", "body", "facing", "view"})
    if tileset := traits.tileset:
        roles = {
            name: {"rule": role.rule, "solid": role.solid, "tiles": len(role.tiles)}
            for name, role in tileset.roles.items()
        }
        return found | {"roles": roles, "frame_size": tileset.size.model_dump()}
    return found if clips else found | {"frames": list(sprite.frames)}


def clip_rows(found: Json) -> list[tuple[str, str]]:
    """`clip_details` as labels and texts."""
    clips = found.get("clips", {})
    rows = [("Clips", first_few([_clip(*each) for each in clips.items()], MAX_NAMED))]
    ways = dict.fromkeys(way for clip in clips.values() for way in clip["directions"])
    rows.append(("Faces", ", ".join(ways)))
    roles = [_role(*each) for each in found.get("roles", {}).items()]
    rows.append(("Roles", first_few(roles, MAX_NAMED)))
    rows.append(("Frames", first_few(found.get("frames", []), MAX_NAMED)))
    if clips or roles:
        parts = ["{w}x{h}".format(**found["frame_size"])]
        if not roles:
            parts.append("anchor {x:.3g},{y:.3g}".format(**found["anchor"]))
        for key, label in (("body", "body"), ("hitbox", "hit box")):
            if found[key]:
                parts.append("{} {w}x{h} at {x},{y}".format(label, **found[key]))
        rows.append(("Frame", "; ".join(parts)))
    return [(label, text) for label, text in rows if text]


def _clip(name: str, clip: Json) -> str:
    if clip["frames"] == 1:
        return name
    once = "" if clip["loop"] else ", once"
    return f"{name} ({count(clip['frames'], 'frame')}, {sum(clip['times']) / 1000:g} s{once})"


def _role(name: str, role: Json) -> str:
    notes = [f"joins by {role['rule']}"] if role["rule"] != "none" else []
    notes += ["solid"] if role["solid"] else []
    return f"{name} ({', '.join(notes)})" if notes else name
