"""Reads the clips of rigs.toml, and places a figure's bones in a pose."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ..things import load_table
from .recipes import PARENTS, Bone, Figure
from .shapes import MIRROR, Array, rotation, settings

CLIPS = ("idle", "move", "attack", "hurt", "die")
_SCALES = ("size", "sx", "sy", "sz")
_HIDDEN = ("swoosh", "flash", "blast", "emote")
"""Bones that show only in a pose that gives them a size."""
_OTHER_PHASE = {"a": "b", "b": "a"}


@dataclass(frozen=True)
class Pose:
    time: int = 0
    mood: str = ""
    moves: tuple[tuple[str, dict[str, float]], ...] = ()
    """Each is a bone, or some of its kind such as `leg.a`, and what it does."""

    def plus(self, other: "Pose") -> "Pose":
        return replace(self, moves=self.moves + other.moves)

    def of(self, *names: str) -> dict[str, float]:
        total: dict[str, float] = {}
        for name, values in self.moves:
            if name in names:
                for key, value in values.items():
                    before = total.get(key, key in _SCALES)
                    total[key] = before * value if key in _SCALES else before + value
        return total


@cache
def parse_pose(line: str) -> Pose:
    first, *moves = (each.split() for each in line.split(";"))
    time, mood = [*first, "", ""][:2]
    return Pose(int(time or 0), mood, tuple((each[0], settings(each[1:])) for each in moves))


def rig_entry(rig: str, key: str) -> str:
    table = load_table("figures/rigs")[rig]
    if key in table or "like" not in table:
        return str(table.get(key, ""))
    return rig_entry(table["like"], key)


def poses(figure: Figure, clip: str) -> list[Pose]:
    rig, grip = figure.settings["rig"], figure.settings["grip"]
    armed = any(bone.name == "arm" for bone in figure.bones) and any(
        bone.name == "held" and bone.shapes for bone in figure.bones
    )
    text = (rig_entry(grip, clip) if armed else "") or rig_entry(rig, clip)
    found: list[Pose] = []
    for line in map(str.strip, text.strip().splitlines()):
        found += [*map(_other_foot, found)] if line == "swap" else [parse_pose(line)]
    hold = parse_pose(rig_entry(grip, "hold") if armed else "")
    stance = parse_pose(rig_entry(figure.settings["stance"], "hold"))
    return [each.plus(hold).plus(stance) for each in found]


def _other_foot(pose: Pose) -> Pose:
    moves = []
    for name, values in pose.moves:
        bone, dot, phase = name.partition(".")
        if not dot and bone in ("body", "tail"):
            values = {k: -v if k in ("roll", "spin") else v for k, v in values.items()}
        moves.append((bone + dot + _OTHER_PHASE.get(phase, phase), values))
    return replace(pose, moves=tuple(moves))


def placed(figure: Figure, pose: Pose, every: bool = False) -> Iterator[tuple[Bone, Array, Array]]:
    """Yields each bone that shows, or else `every` one, with its axes and its joint's place."""
    root = pose.of("root")
    frames = {("root", 0, 1): (_axes(root), _shift(root))}
    for bone in figure.bones:
        phase = "ab"[(bone.number + (bone.side < 0)) % 2]
        moves = pose.of(bone.name, f"{bone.name}.{phase}", f"{bone.name}.{bone.number}")
        if bone.name in _HIDDEN and "size" not in moves:
            continue
        if figure.settings.get("drawn") == "flat":
            moves = _flattened(bone, moves)
        gain, values = bone.rest.get("gain", 1), dict(bone.rest)
        for key, value in moves.items():
            scales = key in _SCALES
            values[key] = (
                values.get(key, 1) * value if scales else values.get(key, 0) + value * gain
            )
        values["spin"] = values.get("spin", 0) + bone.rest.get("fan", 0) * bone.number
        kind = PARENTS[bone.name]
        keys = ((kind, bone.number, bone.side), (kind, 0, 1), (kind, 0, -1), ("body", 0, 1))
        parent = next(key for key in keys if key in frames)
        axes, origin = frames[parent]
        if bone.side < 0 < parent[2]:
            axes = axes @ MIRROR
        origin = origin + axes @ (bone.place + _shift(values))
        if parent[0] == "arm":  # a wrist keeps a lantern upright, however the arm swings
            axes = frames["body", 0, 1][0] @ (MIRROR if bone.side < 0 else np.eye(3))
        axes = axes @ _axes(values)
        frames[bone.name, bone.number, bone.side] = axes, origin
        if bone.shapes or every:
            yield bone, axes, origin


def _flattened(bone: Bone, moves: dict[str, float]) -> dict[str, float]:
    """A drawing's part stays in its plane. Only a wing may fold over."""
    kept = {k: v for k, v in moves.items() if k != "spin" and (k != "roll" or bone.name == "wing")}
    if bone.name == "tail":
        kept["turn"] = kept.get("turn", 0) + moves.get("spin", 0) / 3
    return kept


def _shift(values: dict[str, float]) -> Array:
    return np.array([values.get("x", 0), values.get("y", 0), values.get("z", 0)], float)


def _axes(values: dict[str, float]) -> Array:
    size, across = values.get("size", 1), values.get("sx", 1)
    turned = rotation(values.get("turn", 0), values.get("roll", 0), values.get("spin", 0))
    return turned * (size * across, size * values.get("sy", 1), size * across * values.get("sz", 1))
