"""The shapes that figures are made of, and their notation, which parts.toml explains."""

import math
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Numbers = tuple[float, ...]
MIRROR = np.diag([1.0, 1.0, -1.0])
PAINTS = ("paint", "stripes", "spots")
FEATURES = ("eye", "mouth")
_PLANES = {"slab": (0, 1, 2), "plan": (0, 2, 1), "pane": (2, 1, 0)}
_KINDS = ("ball", "limb", "cone", "box", *_PLANES, *PAINTS, *FEATURES)


@dataclass(frozen=True, eq=False)
class Card:
    """A flat drawing, as a colour's number for each pixel. 0 is clear."""

    numbers: NDArray[np.uint8]
    light: NDArray[np.float32]
    colours: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Shape:
    kind: str
    bone: str
    colour: str
    numbers: tuple[Numbers, ...]
    basis: Array = field(default_factory=lambda: np.eye(3))
    """From its own axes to its bone's."""
    on: str = ""
    """The colour that a paint covers."""
    card: Card | None = None


@dataclass(frozen=True)
class Joint:
    bone: str
    places: tuple[Numbers, ...]
    rest: dict[str, float]


@dataclass(frozen=True)
class Part:
    words: tuple[str, ...]
    """Other parts that it uses, and settings such as `coat=red`."""
    shapes: tuple[Shape, ...]
    joints: tuple[Joint, ...]


@cache
def rotation(turn: float = 0, roll: float = 0, spin: float = 0) -> Array:
    """In degrees: `spin` takes forward to near, `roll` near to up, and `turn` forward to up."""
    (a, b), (c, d), (e, f) = (
        (math.cos(angle), math.sin(angle)) for angle in map(math.radians, (turn, roll, spin))
    )
    about_z = np.array([[a, -b, 0], [b, a, 0], [0, 0, 1]])
    about_x = np.array([[1, 0, 0], [0, c, d], [0, -d, c]])
    about_y = np.array([[e, 0, -f], [0, 1, 0], [f, 0, e]])
    return np.asarray(about_z @ about_x @ about_y)


def settings(words: list[str]) -> dict[str, float]:
    return {key: float(value) for key, _, value in (w.partition("=") for w in words) if value}


@cache
def parse_part(text: str) -> Part:
    uses: list[str] = []
    shapes: list[Shape] = []
    joints, bone, last = [], "head", ""
    for words in filter(None, map(str.split, text.replace(";", "\n").split("\n"))):
        if words[0].startswith("@"):
            bone = words[0][1:]
            if len(words) > 1:
                joints.append(Joint(bone, _numbers(words[1:]), settings(words[1:])))
            continue
        if words[0].removesuffix("2") not in _KINDS:
            uses += words
            continue
        shape = _shape(words, bone, last)
        shapes.append(shape)
        if words[0].endswith("2"):
            shapes.append(replace(shape, basis=MIRROR @ shape.basis))
        if shape.kind not in (*PAINTS, *FEATURES):
            last = shape.colour
    return Part(tuple(uses), tuple(shapes), tuple(joints))


def _numbers(words: list[str]) -> tuple[Numbers, ...]:
    return tuple(tuple(map(float, word.split(","))) for word in words if "=" not in word)


def _shape(words: list[str], bone: str, last: str) -> Shape:
    kind, numbers, options = words[0].removesuffix("2"), _numbers(words[2:]), settings(words[2:])
    colour, _, on = words[1].partition("/")
    basis = np.eye(3)
    if kind in ("ball", "paint"):
        centre, radii = numbers
        axes = rotation(**options) * (radii * 3)[:3]
        numbers = (centre, *map(tuple, axes))
    elif kind == "box":
        (x, y, z), (a, b, c) = numbers
        corners = ((x - a, y - b), (x + a, y - b), (x + a, y + b), (x - a, y + b))
        kind, numbers = "slab", ((z - c, z + c), *corners)
    elif kind in _PLANES:
        basis = np.eye(3)[:, _PLANES[kind]]
        outline = numbers[1:]
        for _ in range(int(options.get("round", 0))):
            outline = _rounded(outline)
        kind, numbers = "slab", (numbers[0], *outline)
    elif kind == "cone":
        basis = np.diag([options.get("deep", 1), 1, options.get("wide", 1)])
    return Shape(kind, bone, colour, numbers, basis, on or last)


def _rounded(points: tuple[Numbers, ...]) -> tuple[Numbers, ...]:
    """Cuts every corner, as Chaikin's algorithm does."""
    return tuple(
        (a + (c - a) * share, b + (d - b) * share)
        for (a, b), (c, d) in zip(points, (*points[1:], points[0]), strict=True)
        for share in (0.22, 0.78)
    )
