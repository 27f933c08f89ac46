"""Props that someone made. Each takes its two colours, and a state from 0 to 1."""

import math

from ..colours import mix
from .pen import Pen, oval, rect, toned

_DARK = "#241a2b"
_GOLD = "#ffd23f"
_STONE = "#9a97a8"
_LOG = "#8f5c38"


def chest(p: Pen, wood: str, metal: str, state: float) -> None:
    if state > 0.5:
        p.form(rect(-8, -12 - 5 * state, 16, 4 + 5 * state, 2), metal)
        p.flat(rect(-6, -10 - 5 * state, 12, 2 + 5 * state, 1), toned(wood, -4))
    if state:
        p.flat(rect(-7, -11, 14, 4), _DARK, outlined=True)
        p.form("M-7 -8q1 -3 4 -3q3 -3 6 0q3 0 4 3z", _GOLD, 0.6, 2)
        p.flat(oval(-2, -10, 1) + oval(3, -9.5, 0.7), "#fffbe0")
        p.flat("M1 -12l1.5 -1.5l1.5 1.5l-1.5 1.5z", "#f0485a")
    p.form(rect(-8, -8, 16, 8, 1), wood)
    p.line("M-7 -3.5h14", toned(wood, -2.2))
    for x in (-8, 5):
        p.form(rect(x, -8, 3, 8, 0.6), metal, 0.8)
    p.flat(rect(-5, -8, 10, 1), toned(wood, -3))
    if state <= 0.5:
        with p.at(0, -state * 8):
            p.form("M-8 -8v-2q0 -4 4 -4h8q4 0 4 4v2z", toned(wood, 0.6))
            p.line("M-5 -11.5h10", toned(wood, -1.6))
            p.form("M-8 -8v-2q0 -4 3 -4v6zM8 -8v-2q0 -4 -3 -4v6z", metal, 0.8)
    p.form(rect(-2, -10 if not state else -8, 4, 5 if not state else 3, 1), metal, 0.7, 2)
    p.flat(rect(-0.5 - p.pixel / 2, -8 if not state else -7.5, 1, 2 - state, 0.4), _DARK)


def door(p: Pen, wood: str, metal: str, state: float) -> None:
    frame = toned(_STONE, -0.2)
    p.form("M-11 0v-17a11 11 0 0 1 22 0v17z", frame)
    joints = "".join(f"M{x} {y}h3" for x in (-11, 8) for y in (-5.5, -11.5, -17.5))
    p.line(joints + "M-7.5 -24.5l2 2M7.5 -24.5l-2 2", toned(frame, -3))
    p.flat("M-8 0v-17a8 8 0 0 1 16 0v17z", _DARK)
    p.flat("M-8 0l3 -3h13v3z", toned(_DARK, 5))
    wide = 16 - 12 * state
    right, high = wide - 8, 17 + 7 * state
    top = (
        "a8 8 0 0 1 16 0V0"
        if not state
        else f"Q-7 -25 {min(right, 0)} -25Q{right} -25 {right} {-high}V{-state * 2}"
    )
    p.form(f"M-8 0v-17{top}z", toned(wood, -state))
    for share in (0.28, 0.53, 0.78)[: 3 if state < 0.7 else 0]:
        p.line(f"M{wide * share - 8} -1.5V{-24 + abs(share - 0.53) * 6}", toned(wood, -2.4))
    for y in (-18, -6):
        p.form(rect(-8, y, wide * 0.55, 2, 0.8), metal, 0.6)
    p.form(oval(right - 3 + state * 2, -11, 1.5 - state * 0.5, 1.5), metal, 0.6, 2)
    p.form("M-2 -24l-1 -5h6l-1 5z", toned(frame, 0.8), 0.8)


def _scattered(p: Pen, colour: str, piece: str, state: float) -> None:
    """Pieces in the air, and then on the ground."""
    flying = ((-4, -11, -70), (4.4, -13, 25), (-4, -3.5, 15), (4.6, -5, -55))
    fallen = ((2, -5, -28), (-3, -4, 24), (-4, -2, -4), (3.5, -2, 6))
    for index, (x, y, turn) in enumerate(fallen if state == 1 else flying):
        with p.at(x, y, turn):
            p.form(piece, toned(colour, index * 0.3 - 0.6), 0.7)


def crate(p: Pen, wood: str, metal: str, state: float) -> None:
    if state:
        return _scattered(p, wood, "M-4 -1.5h7l1 1l-1 1l1 1h-8z", state)
    p.form(rect(-8, -16, 16, 16, 1), toned(wood, 0.5))
    p.flat(rect(-5, -13, 10, 10), toned(wood, -1.4))
    p.line("M-1.5 -13v9.5M1.5 -13v9.5", toned(wood, -3))
    p.flat("M-5 -13h10v1h-9v9h-1z", toned(wood, -3.5))
    p.form("M-5 -3v-2l8 -8h2v2l-8 8z", toned(wood, 0.5), 0.6)
    p.flat("".join(oval(x, y, 0.7) for x in (-6.5, 6.5) for y in (-14.5, -1.5)), toned(metal, -1))
    return None


def barrel(p: Pen, wood: str, metal: str, state: float) -> None:
    if state:
        return _scattered(p, wood, "M-4 -1q4 -2 8 0v2.4q-4 -2 -8 0z", state)
    p.form("M-6 -15q-3.5 7 0 14q6 2 12 0q3.5 -7 0 -14z", wood, 1.8)
    p.line("M-2.5 -13q-1.5 6 0 12M2.5 -13q1.5 6 0 12", toned(wood, -2.5))
    for y in (-12, -5):
        p.form(f"M-7.3 {y}q7.3 2.4 14.6 0v2q-7.3 2.4 -14.6 0z", metal, 0.6)
    p.form(oval(0, -15, 6, 2.2), toned(wood, 1), 0.5)
    p.flat(oval(0, -15, 4.4, 1.2), toned(wood, -1.5))
    return None


def pot(p: Pen, wood: str, metal: str, state: float) -> None:
    clay = mix("#dd7a48", wood, 0.5)
    if state == 1:
        p.flat(oval(-1, -5, 5.5, 2), toned(clay, -5), outlined=True)
        p.form("M-5 0q-2 -3 -2 -7l3 3l2 -2l2 3l3 -3l2 0q0 4 -2 6z", clay)
        return p.form("M4 0l2 -4l3 4z", toned(clay, 0.5), 0.6)
    if state:
        return _scattered(p, clay, "M-3 2l2 -5l4 2l-1 3z", state)
    p.form("M-4 0q-5 -6 -2 -10q2 -1.5 3 -2v-2h6v2q1 .5 3 2q3 4 -2 10z", clay, 2)
    p.line("M-6 -7.5l2 2l2 -2l2 2l2 -2l2 2l2 -2", toned(metal, 1.5), 0.9)
    p.form(oval(0, -14, 5, 2), toned(clay, 0.7), 0.7)
    p.flat(oval(0, -14.3, 3.2, 0.9), toned(clay, -6))
    return None


def lever(p: Pen, wood: str, metal: str, state: float) -> None:
    with p.at(0, -3, state * 70 - 35):
        p.limb("M0 0v-9", wood, 2)
        p.form(oval(0, -10, 2.5), "#5fd06a" if state == 1 else "#f0485a", 1, 2)
    p.form("M-5 -2a5 4.6 0 0 1 10 0z", metal)
    p.flat(oval(0, -4, 1), toned(metal, -4))
    p.form(rect(-7, -3, 14, 3, 1), _STONE, 0.8)


def sign(p: Pen, wood: str, metal: str, state: float) -> None:
    p.form(rect(-1.5, -17, 3, 17, 0.8), toned(wood, -1))
    p.form("M-8 -15h13l4 4.5l-4 4.5h-13v-3l1 -1l-1 -1z", toned(wood, 1.2))
    p.line("M-5 -12.5h3M0 -12.5h3M-5 -9.5h5M2 -9.5h2", toned(wood, -4), 0.9)


def _flame(p: Pen, phase: float, size: float) -> None:
    sway, leap = math.sin(phase * 2 * math.pi) * 1.6, math.cos(phase * 2 * math.pi)
    left, right = -7 - leap * 1.2, -7 + leap * 1.2
    with p.at(0, 0, scale=size):
        tongues = f"Q-6 -3 -4 {left}l1.5 1.5Q-3 -9 {sway} {-12 - abs(leap)}"
        tongues += f"Q{1 + sway / 2} -8 2.6 -6L4 {right}Q6 -3 3.5 -1"
        p.flat(f"M0 .5Q-2 .5 -3.5 -1{tongues}Q2 .5 0 .5z", "#f2552c", outlined=True)
        p.flat(f"M0 0C-5 0 -3.5 -5 {sway * 0.6} -8.5C2 -5 5.5 0 0 0z", "#ffa62e")
        p.flat(f"M0 0C-3 0 -2 -3 {-sway * 0.3} {-5 - leap / 2}C1.5 -3 3 0 0 0z", "#fff3a8")


def torch(p: Pen, wood: str, metal: str, state: float) -> None:
    p.form("M-1 0l-1 -10h4l-1 10z", wood, 0.8)
    p.flat(oval(0, -11, 2.5, 2), "#4a3a40", outlined=True)
    if state < 1:
        with p.at(0, -10.5):
            _flame(p, state, 0.75)
    p.form("M-2 -8l-2 -3h8l-2 3z", metal, 0.7)


def campfire(p: Pen, wood: str, metal: str, state: float) -> None:
    log = _LOG if state < 1 else "#54444a"
    p.limb("M-6 -6L6 -3", toned(log, -0.6), 3)
    p.limb("M6 -6L-6 -3", log, 3)
    if state < 1:
        with p.at(0, -4):
            _flame(p, state, 1.08)
    for x, y in ((-7, -2.2), (7, -2.2), (-2.4, -1.8), (2.4, -1.8)):
        p.form(oval(x, y, 2.3, 1.8), toned(_STONE, x % 1.3 - 0.6), 0.8)


def fountain(p: Pen, water: str, foam: str, state: float) -> None:
    stone = toned(_STONE, 1)
    p.form("M-14 -8v5q14 6 28 0v-5z", stone)
    p.line("M-7.5 -4v3M.5 -3v2.5M7.5 -4v3", toned(stone, -2.5))
    p.form(oval(0, -8, 14, 4.6), toned(stone, 0.8), 0.7)
    p.flat(oval(0, -8.2, 11.6, 3), water)
    p.form(rect(-2, -16, 4, 8.5, 1), stone)
    p.form("M-6 -18h12q-1 4 -6 4t-6 -4z", toned(stone, 0.6))
    p.limb(f"M0 -19v{-6 - math.sin(state * 2 * math.pi)}", toned(water, 2), 1.8)
    for side in (-1, 1):
        p.limb(f"M0 -24Q{side * 8} -28 {side * 8.5} -10", toned(water, 2), 1.6)
    for side in (-1, 1):
        p.flat(oval(side * 8.5, -8.5, 1.6 + state * 1.5, 1.1), foam)
        for t in ((state + drop) / 3 for drop in range(3)):
            x, y = (
                16 * t * (1 - t) + 8.5 * t * t,
                -24 * (1 - t) ** 2 - 56 * t * (1 - t) - 10 * t * t,
            )
            p.flat(oval(side * x, y, 0.7, 1), foam)


def _doneness(raw: str, cooked: str, state: float) -> str:
    return "#45363c" if state == 1 else cooked if state else raw


def _steam(p: Pen, state: float) -> None:
    for x in (-3, 2) if state else ():
        p.limb(f"M{x} -12.5q-1.4 -1 0 -2t0 -2", "#8a8494" if state == 1 else "#ffffff", 0.9)


def meat(p: Pen, wood: str, metal: str, state: float) -> None:
    flesh, bone = _doneness("#ec6f7a", "#c26f32", state), "#a89c94" if state == 1 else "#fbf1dc"
    p.limb("M0 -5L6 -8", bone, 2.2)
    for x, y in ((6, -9.4), (7.2, -7.2)):
        p.form(oval(x, y, 1.5), bone, 0.5)
    p.form("M3 -8.5Q-2 -12 -6 -9.5C-10 -6 -8 1 -2 0Q2 -1 4 -5z", flesh, 1.6, 1.6)
    marks = (
        "M-5.5 -4l1.5 -4M-2.5 -3l1.5 -5M.5 -4l1 -3"
        if state
        else "M-4.5 -7.5q3 2 1 5M-1 -8q2.5 2 1.5 4"
    )
    p.line(marks, toned(flesh, -3.5) if state else "#ffdcd6", 0.8)
    _steam(p, state)


def fish(p: Pen, wood: str, metal: str, state: float) -> None:
    skin = _doneness("#6fb0d9", "#dc9a48", state)
    p.form("M-3 -5l-5 -4q1.5 4 0 8zM-1 -8l2 -2.6l3 2z", toned(skin, -1), 0.6)
    p.form("M-5 -5q7 -8 13 0q-6 9 -13 0z", skin, 1.6, 1.8)
    p.line(
        "M-1.5 -4l1 -2.5M1 -3.5l1 -3.5" if state else "M3 -7.5q-1.5 2.5 0 5", toned(skin, -3.5), 0.8
    )
    p.flat(oval(5, -5.5, 0.8), "#fbf1dc" if state else _DARK)
    _steam(p, state)


def cone(p: Pen, colour: str, stripe: str, state: float) -> None:
    with p.at(*((6, -7, -104) if state else (0, 0, 0))):
        p.form("M-5 -2l3.6 -11h2.8l3.6 11z", colour, 1.4)
        p.flat("M-3.7 -6l1 -3h5.4l1 3z", stripe)
        p.form(rect(-6.5, -2, 13, 2, 0.8), toned(colour, -1), 0.6)


def lamp(p: Pen, iron: str, light: str, state: float) -> None:
    if not state:
        p.form(rect(-1.5, -28, 3, 26), iron, 1)
        p.form("M-3 -27l-2 -7h10l-2 7z", light, 0.8, 2)
        p.flat(oval(0, -31, 1.6, 2.2), "#ffffff")
        p.form("M-6 -34l6 -4l6 4z" + rect(-4, -27, 8, 2, 1), iron, 0.8)
    p.form("M-4 0v-2l1.5 -1v-5l2 -1l1 1l2 -1v6l1.5 1v2z", iron)


def mast(p: Pen, iron: str, light: str, state: float) -> None:
    if not state:
        p.limb("M-5 -2L0 -33L5 -2M-4 -8L3 -14L-2.4 -19L1.6 -23", iron, 1.5)
        with p.at(-2, -25, -35):
            p.limb("M0 0v-6", iron, 1.2)
            p.form("M-8 -2q8 10 16 0z", toned(iron, 1.5))
            p.flat(oval(0, -2, 8, 1.6), toned(iron, -1.5), outlined=True)
        p.form(oval(0, -35, 2.4), light, 0.8, 2.5)
    p.limb("M-5 -2l1 -6M5 -2l-1.5 -5", iron, 1.5)
    p.form(rect(-8, -4, 16, 4, 1), toned(iron, -1))
    p.flat(rect(-5, -3, 2, 1) + rect(-1, -3, 2, 1), light)


def pillar(p: Pen, stone: str, moss: str, state: float) -> None:
    p.form("M-5 -2v-9l3 2l2 -3l5 4v6z" if state else rect(-5, -33, 10, 31), stone, 2)
    high = 4 if state else 27
    p.line(f"M-2.5 -4v{-high}M.5 -4v{-high}", toned(stone, -1.8), 0.8)
    if not state:
        p.line("M5 -20l-3 1l-1 2l-2 .5", toned(stone, -4))
        p.form(rect(-6, -34, 12, 3, 1.4), stone, 0.8)
        p.form(rect(-8, -37, 16, 3, 0.6), toned(stone, 0.6), 0.8)
    p.form(rect(-7, -4, 14, 4, 1), stone)
    p.form("M-7 0q-1 -4 2 -4q2 -2 3 1q2 1 1 3z", moss, 0.7)
