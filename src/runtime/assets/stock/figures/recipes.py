"""Puts a figure together from its recipe: a list of parts, and settings such as colours."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache

from ..things import figure_recipes, load_table
from .shapes import FEATURES, Joint, Numbers, Part, Shape, parse_part

PARENTS = {
    "body": "root", "leg": "root", "shin": "leg", "head": "body", "jaw": "head", "arm": "body",
    "held": "arm", "shield": "arm", "flash": "held", "tail": "body", "wing": "body",
    "back": "body", "wheel": "root", "rotor": "body", "screw": "body", "flame": "body",
    "ride": "root", "swoosh": "root", "blast": "root", "emote": "head",
}  # fmt: skip
"""Each bone comes after its parent."""
_PAIRED = ("leg", "shin", "arm", "wing", "wheel")
_POSING, _SIZING = ("mood", "fill", "stance"), ("-size", "-wide")
_CROWN = 4.5
"""Hair that starts above this would poke through a hat."""


@dataclass(frozen=True)
class Bone:
    name: str
    number: int
    side: int
    """1 is the near side, and -1 the far one, which is a mirror image."""
    place: Numbers
    rest: dict[str, float]
    shapes: tuple[Shape, ...]


@dataclass(frozen=True)
class Figure:
    bones: tuple[Bone, ...]
    settings: dict[str, str]


@dataclass
class Recipe:
    parts: dict[str, Part] = field(default_factory=dict)
    """By slot. A second hat takes the place of the first."""
    settings: dict[str, str] = field(default_factory=lambda: dict(_table()["defaults"]))

    names: set[str] = field(default_factory=set)
    """Of the parts that were added."""

    @property
    def wears_clothes(self) -> bool:
        return "person" in self.names

    def colour(self, name: str) -> str:
        return colour_of(name, self.settings)[0]

    def look(self) -> object:
        """Is equal for recipes that draw the same."""
        used = {s.colour for part in self.parts.values() for s in part.shapes}
        colours = {name: colour_of(name, self.settings) for name in used}
        others = {k: v for k, v in self.settings.items() if k in _POSING or k.endswith(_SIZING)}
        return dict(self.parts), colours, others

    def add(self, words: Iterable[str]) -> "Recipe":
        for word in words:
            key, _, value = word.partition("=")
            if key == "like":
                self.use(word, parse_part(figure_recipes()[value]))
            elif value:
                self.settings[key] = value
            elif word.startswith("-"):
                self.parts.pop(word[1:], None)
            else:
                name, _, colour = word.partition(":")
                slot, text = parts()[name]
                part = parse_part(text)
                self.names.add(name)
                self.use(name if slot == "extra" else slot, dyed(part, colour) if colour else part)
        return self

    def use(self, slot: str, part: Part) -> None:
        self.add(part.words)
        self.parts[slot] = part

    def figure(self) -> Figure:
        joints: dict[str, Joint] = {}
        shapes: dict[str, list[Shape]] = {}
        covered = "hat" in self.parts and "covers=yes" in self.parts["hat"].words
        for slot, part in self.parts.items():
            joints |= {joint.bone: joint for joint in part.joints}
            for shape in part.shapes:
                if covered and slot == "hair" and shape.numbers[0][1] > _CROWN:
                    continue
                others = shapes.setdefault(shape.bone, [])
                if shape.kind in FEATURES:
                    others[:] = [each for each in others if each.kind != shape.kind]
                others.append(shape)
        bones = []
        for name in PARENTS:
            if not (joint := joints.get(name) or _usual_joint(name, joints, shapes)):
                continue
            rest = dict(joint.rest)
            rest["size"] = rest.get("size", 1) * float(self.settings.get(f"{name}-size", 1))
            rest["sx"] = rest.get("sx", 1) * float(self.settings.get(f"{name}-wide", 1))
            sides = (1, -1) if name in _PAIRED and not rest.get("single") else (1,)
            for number, place in enumerate(joint.places):
                for side in (-1,) if name == "held" else sides:
                    own = tuple(shapes.get(name, ()))
                    bones.append(Bone(name, number, side, place, rest, own))
        return Figure(tuple(bones), self.settings)


def _usual_joint(
    name: str, joints: dict[str, Joint], shapes: dict[str, list[Shape]]
) -> Joint | None:
    """So that anything can carry a thing, and wear a cape or wings."""
    head = joints["head"]
    (x, y, _), size = head.places[0], head.rest.get("size", 1)
    trunk = next((s for s in shapes.get("body", ()) if s.kind in ("ball", "limb")), None)
    top = y - 3 * size
    if trunk:
        first, second = trunk.numbers[0], trunk.numbers[-1 if trunk.kind == "limb" else 2]
        top = second[1] + (second[3] if trunk.kind == "limb" else first[1])
    match name:
        case "held" | "shield":
            across = 3 if name == "held" else 7
            return Joint(name, ((x + (11 - across) * size, y - 7 * size, across * size),), {})
        case "back":
            return Joint(name, ((x - 5 * size, top - 1, 0),), {"turn": -72, "gain": 0.5})
        case "wing":
            return Joint(name, ((x - 8 * size, top - 2, 2),), {"roll": -20, "gain": 0.5})
        case "flash" | "swoosh" | "blast" | "emote" | "ride" | "jaw":
            return Joint(name, ((0, 0, 0),), {})
    return None


def dyed(part: Part, colour: str) -> Part:
    """Replaces the part's first colour, with its darker and lighter forms."""
    if not part.shapes:
        return part
    old = part.shapes[0].colour.rstrip("+-")
    if old in ("coat", "hair"):
        return replace(part, words=(*part.words, f"{old}={colour}"))

    def new(name: str) -> str:
        return colour + name[len(old) :] if name.rstrip("+-") == old else name

    shapes = (replace(each, colour=new(each.colour), on=new(each.on)) for each in part.shapes)
    return replace(part, shapes=tuple(shapes))


def _table() -> dict[str, dict[str, str]]:
    return load_table("figures/parts")


@cache
def parts() -> dict[str, tuple[str, str]]:
    """Each part's slot and notation."""
    tables = (_table(), load_table("figures/bodies"))
    return {
        name: (slot, text)
        for table in tables
        for slot, entries in table.items()
        if slot not in ("defaults", "textures")
        for name, text in entries.items()
    }


def recipe(name: str) -> Recipe:
    return Recipe().add(["effects", f"like={name}"])


def colour_of(name: str, settings: dict[str, str]) -> tuple[str, int, str]:
    """Returns `#rrggbb`, the steps by which it is lighter, and its texture."""
    steps, texture = 0, ""
    while True:
        steps += name.count("+") - name.count("-")
        name = name.rstrip("+-")
        texture = texture or settings.get(f"{name}-texture") or _table()["textures"].get(name, "")
        if name.startswith("#"):
            return name, steps, texture or "plain"
        name = settings[name]
