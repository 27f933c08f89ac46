"""Trees, rocks and plants. Each takes its two colours, and a state: 0 whole, 1 cut or broken."""

from .pen import Pen, oval, puff, rect, toned

_BARK = "#8a5a3a"


def _stump(p: Pen, bark: str, inside: str = "#ecc88f", wide: float = 4) -> None:
    p.form(f"M{-wide - 2} 0q2 -2 2 -6h{2 * wide}q0 4 2 6z", bark, 1.4)
    p.line("M-1.5 -1.5v-2M1.5 -1v-1.5", toned(bark, -2.5))
    p.form(oval(0, -6, wide, 2), inside, 0.4)
    p.flat(oval(0, -6, wide * 0.45, 0.7), toned(inside, -1.6))


def _foliage(p: Pen, x: float, y: float, across: float, down: float, colour: str) -> None:
    p.form(puff(x, y, across, down, round(across * 1.3) + 1), colour, min(down * 0.45, 2.6))
    p.flat(
        puff(x - across * 0.25, y - down * 0.4, across * 0.45, down * 0.28, 6), toned(colour, 0.9)
    )
    marks = ((-0.55, 0.15), (0.25, -0.15), (-0.05, 0.4))
    p.line(
        "".join(f"M{x + a * across:.1f} {y + b * down:.1f}q1 1.3 2 0" for a, b in marks),
        toned(colour, -1.6),
    )


def _fruit(
    p: Pen, spots: tuple[tuple[float, float], ...], leaf: str, colour: str, size: float
) -> None:
    for x, y in spots if colour != leaf else ():
        p.flat(oval(x + 0.2, y + 0.5, size), toned(leaf, -3))
        p.flat(oval(x, y, size), colour)
        p.flat(oval(x - 0.45, y - 0.45, size * 0.36), toned(colour, 4))


def oak(p: Pen, leaf: str, fruit: str, state: float) -> None:
    if state:
        return _stump(p, _BARK)
    p.form("M-6 0q3 -2 3 -8l-1 -10h8l-1 10q0 6 3 8z", _BARK, 1.8)
    p.line("M-1 -2v-4M1 -6v-3", toned(_BARK, -2.5))
    for x, y, across, down, steps in (
        (0, -19, 12, 6, -1.8),
        (9, -21, 7, 6, -0.6),
        (-9, -21, 7, 6, 0),
        (0, -29, 11, 7, 0.4),
    ):
        _foliage(p, x, y, across, down, toned(leaf, steps))
    return _fruit(p, ((-10, -19), (6, -30), (10, -19), (-5, -27), (1, -18)), leaf, fruit, 1.3)


def pine(p: Pen, leaf: str, snow: str, state: float) -> None:
    if state:
        return _stump(p, _BARK)
    p.form("M-4 0q1.5 -2 1.5 -9h5q0 7 1.5 9z", _BARK)
    for tier, (y, wide) in enumerate(((-7, 14), (-15, 11), (-23, 8))):
        step, colour = wide / 2, toned(leaf, tier * 0.5 - 0.6)
        hem = f"q{-step / 2} 3 {-step} .4" * 2 + f"q{-step / 2} 2.4 {-step} -.4" * 2
        p.form(
            f"M0 {y - 15}Q{wide * 0.4} {y - 6} {wide} {y}{hem}Q{-wide * 0.4} {y - 6} 0 {y - 15}z",
            colour,
            2.2,
        )
        p.line(
            f"M{-wide * 0.4} {y - 3}l-1 2M0 {y - 3}v2M{wide * 0.4} {y - 3}l1 2", toned(colour, -1.8)
        )
        if snow != leaf:
            w = wide * 0.68
            drifts = "".join(f"q{-w / 3} 2.6 {-w * 2 / 3} {drop}" for drop in (-0.5, 0, 0.5))
            right, left = f"Q{w / 2} {y - 8} {w} {y - 4}", f"Q{-w / 2} {y - 8} 0 {y - 15}z"
            p.form(f"M0 {y - 15}{right}{drifts}{left}", snow, 0.9)
    return None


def _frond(p: Pen, turn: float, length: float, colour: str, flip: bool) -> None:
    with p.at(0, 0, -turn if flip else turn, flip=flip):
        notches = ((-4, -1.5), (-1, -1.4), (-1.2, 1.4), (-2.6, -0.4), (-0.8, -1.4), (-1.2, 1.6))
        n = length / 16
        edge = "".join(f"l{x * n:.2f} {y * n:.2f}" for x, y in notches)
        p.form(f"M0 0Q{7 * n} {-8 * n} {length} {3 * n}{edge}z", colour, 0.9)


def palm(p: Pen, leaf: str, nut: str, state: float) -> None:
    bark = "#b98850"
    if state:
        return _stump(p, bark, wide=3)
    p.form("M-4 0Q-4 -16 0 -28h3.5Q1 -14 4 0z", bark, 1.5)
    p.line(
        "".join(
            f"M{-3.4 + k * k * 0.1} {-3.5 - k * 4}q2.4 1.2 {5.4 - k * 0.45} 0" for k in range(6)
        ),
        toned(bark, -2.4),
    )
    with p.at(1.5, -27):
        for turn, length, steps in ((24, 13, -1.4), (-48, 12, -0.4), (-10, 16, 0.4)):
            for flip in (False, True):
                _frond(p, turn, length, toned(leaf, steps), flip)
        for x, y in ((-2, 1.5), (2, 2)):
            p.form(oval(x, y, 2.1), nut, 0.8, 2)
    return None


def snag(p: Pen, bark: str, glow: str, state: float) -> None:
    if state:
        return _stump(p, bark, toned(bark, 3))
    p.limb(
        "M-8 -23l-1 -6l-3 -3M8 -26l1 -6M1 -28l-3 -5l1 -3M-8 -23l-5 1l-2 -3M8 -26l5 0l2 -4",
        bark,
        1.8,
    )
    p.limb("M0 -15Q-6 -17 -8 -23M1 -19Q6 -21 8 -26M0 -18L1 -28", bark, 3.2)
    p.form("M-8 0q5 -3 4 -9q-1 -6 2 -11h5q0 6 1 10q0 7 4 10l-5 0l-2 -1.5l-2 1.5z", bark, 2)
    p.line("M-.4 -17L.4 -22M-1 -15.6l-3 -1.6M2 -19.4l2 -1", bark, 2)
    p.line("M-2 -3v-3M2 -5v-2M-1 -16v-2", toned(bark, -3))
    p.flat(oval(0, -11, 2, 2.8), toned(bark, -7))
    p.flat(oval(0, -10.5, 0.9, 1.2), glow)
    return None


def cactus(p: Pen, green: str, bloom: str, state: float) -> None:
    if state:
        return _stump(p, green, "#d9eea8", 3.5)
    p.limb("M0 -12h-5q-4 0 -4 -4v-6M0 -16h5q4 0 4 -4v-6", green, 5)
    p.form("M-4 0v-29a4 4 0 0 1 8 0v29z", green, 2)
    p.line("M-1.5 -1v-29M1.5 -1v-29", toned(green, -1.6))
    p.line(
        "M-2.5 -6.5l-1 -1M.5 -11.5l1 -1M-2 -19.5l-1 -1M.5 -24.5l1 -1M-9 -18l-1 -1M9 -22l1 -1",
        "#f6f0c8",
    )
    return p.form(puff(1, -33, 2.2, 1.5, 5), bloom, 0.6)


def lollipop(p: Pen, colour: str, cream: str, state: float) -> None:
    p.form(rect(-1.5, -7 if state else -20, 3, 7 if state else 20, 1), cream, 0.9)
    if state:
        return p.form("M3 0l2 -5q4 1 5 5zM-9 0q0 -3 4 -4l1 4z", colour, 0.8)
    p.form(oval(0, -26, 11), colour, 2)
    p.line(
        "M0 -26a1.5 1.5 0 0 1 3 0a3.8 3.8 0 0 1 -7.6 0a6 6 0 0 1 12 0a8.2 8.2 0 0 1 -16.2 1",
        cream,
        2,
    )
    return p.form("M0 -13l-5 -2.5v5zM0 -13l5 -2.5v5z", "#4fd6c0", 0.7)


def _mushroom(p: Pen, cap: str, stalk: str, wide: float, tall: float) -> None:
    w = wide / 3.2
    rise, fall = f"q{w * 0.4} {-tall / 2} {w * 0.3} {-tall}", f"q0 {tall / 2} {w * 0.3} {tall}"
    p.form(f"M{-w} 0{rise}h{w * 1.4}{fall}z", stalk, w * 0.45)
    dome = f"c0 {-wide * 1.25} {2 * wide} {-wide * 1.25} {2 * wide} 0"
    p.form(f"M{-wide} {-tall}{dome}q{-wide} {wide * 0.4} {-2 * wide} 0z", cap, wide * 0.16)
    dots = ((-0.5, 0.3, 0.17), (0.05, 0.62, 0.2), (0.55, 0.25, 0.14))
    p.flat(
        "".join(
            oval(x * wide, -tall - y * wide, r * wide + 0.1, r * wide * 0.8) for x, y, r in dots
        ),
        toned(stalk, 1),
    )


def toadstool(p: Pen, cap: str, stalk: str, state: float) -> None:
    return _stump(p, toned(stalk, -1), stalk) if state else _mushroom(p, cap, stalk, 15, 20)


def mushrooms(p: Pen, stalk: str, cap: str, state: float) -> None:
    for x, wide, tall in ((-2, 5, 6), (4, 3.4, 3)):
        with p.at(x, 0):
            _mushroom(p, cap, stalk, wide, tall)


def potted(p: Pen, leaf: str, clay: str, state: float) -> None:
    p.limb(f"M0 -8v{-3 if state else -12}", _BARK, 2.6)
    if not state:
        _foliage(p, 0, -26, 10, 8.5, leaf)
    p.form("M-4.5 0l-1.5 -7h12l-1.5 7z", clay, 1.4)
    p.form(rect(-7, -9, 14, 3, 1), toned(clay, 0.6), 0.8)


def coral(p: Pen, colour: str, tips: str, state: float) -> None:
    if state:
        return _stump(p, colour, tips, 3)
    p.limb(
        "M-10 -19q-4 -1 -4 -6M-8 -16v-12M8 -20q6 0 6 -7M7 -18v-14M0 -24q-3 -3 -2 -10", colour, 3.6
    )
    p.limb("M0 -2.5V-24M0 -9Q-9 -10 -10 -19M0 -13Q7 -13 8 -20", colour, 5)
    ends = (
        (-14, -25),
        (-8, -28),
        (14, -27),
        (7, -32),
        (-2, -34),
        (0, -6),
        (-1, -17),
        (-6, -12),
        (6, -16),
    )
    return p.flat("".join(oval(x - 0.3, y, 1) for x, y in ends), tips)


def _rubble(p: Pen, colour: str) -> None:
    for index, piece in enumerate(
        ("M-3 -1l1 -5l4 -1l2 3l-1 3z", "M-8 0l1 -4l4 0l2 4z", "M2 0l2 -3l3 0l1 3z")
    ):
        p.form(piece, toned(colour, index * 0.4 - 0.5), 0.9)


def boulder(p: Pen, stone: str, moss: str, state: float) -> None:
    if state:
        return _rubble(p, stone)
    p.form("M-7 0l-2 -4l2 -6l5 -3l5 1l4 4l1 5l-2 3z", stone, 2.2)
    p.flat("M-6 -9.6l4 -2.4l4.4 .8l-2 3l-5 1.4z", toned(stone, 1.3))
    p.line("M1 -7l1.5 2l-1 2M2.5 -5l2.5 -.5", toned(stone, -3))
    if moss != stone:
        p.form("M-8 -8l1 -2.4l5 -3l5 1l2 2q-2 2 -3.5 .4q-2 3 -4 .6q-2 3 -5.5 1.4z", moss, 0.7)
    return p.form("M4 0l1 -3l3 -.5l1.5 3.5z", toned(stone, 0.4), 0.8)


def gravestone(p: Pen, stone: str, moss: str, state: float) -> None:
    if state:
        return _rubble(p, stone)
    p.form("M-6 -2v-9a6 6 0 0 1 12 0v9z", stone, 1.6)
    p.line("M-.5 -13v7M-3 -10.5h5", toned(stone, -3.5), 1.2)
    p.line("M4 -15l-1.5 2l1 1.5", toned(stone, -4))
    p.form(rect(-8, -3, 16, 3, 1), toned(stone, -0.6), 0.8)
    return p.form(puff(-5, -2, 2.6, 1.2, 6), moss, 0.6)


def gumdrop(p: Pen, colour: str, sugar: str, state: float) -> None:
    if state:
        return _rubble(p, colour)
    p.form("M-6 0q-2.5 0 -2 -3c1 -13 15 -13 16 0q.5 3 -2 3z", colour, 2, 1.8)
    grains = (
        (-3.5, -8.5),
        (0.5, -9.5),
        (2.5, -6.5),
        (-1.5, -5.5),
        (-5.5, -3.5),
        (4.5, -3.5),
        (0.5, -2.5),
    )
    return p.flat("".join(oval(x, y, 0.6) for x, y in grains), sugar)


def crystals(p: Pen, colour: str, base: str, state: float) -> None:
    if state:
        return _rubble(p, colour)
    for x, turn, tall in ((-2, -30, 10), (2, 28, 11), (0, -3, 15)):
        with p.at(x, -1.5, turn):
            p.form(f"M-2 0l-.6 {3 - tall}l2.6 -3l2.6 3l-.6 {tall - 3}z", colour, 0.6)
            p.flat(f"M-1.4 0l-.6 {3.2 - tall}l2 -2.4V0z", toned(colour, 2.4))
    return p.form("M-6 0l2 -3l4 1l4 -1l2 3z", base, 0.7)


def bush(p: Pen, leaf: str, berry: str, state: float) -> None:
    _foliage(p, 0, -8, 6, 4.4, toned(leaf, 0.3))
    _foliage(p, 4, -4.2, 4, 3, toned(leaf, -0.6))
    _foliage(p, -3.5, -4.4, 4.5, 3.2, leaf)
    _fruit(p, ((-5, -4), (2, -9), (5, -4)), leaf, berry, 1.1)


def fern(p: Pen, leaf: str, young: str, state: float) -> None:
    fan = ((-30, 13, young), (32, 12.5, young), (0, 15, leaf), (-64, 9.5, leaf), (66, 9.5, leaf))
    for turn, length, colour in fan:
        with p.at(0, -1.2, turn):
            half = f"{-length * 0.55}"
            p.form(f"M0 1Q-4.6 {half} 0 {-length}Q4.6 {half} 0 1z", colour, 0.9)
            p.line(f"M0 -2V{3.5 - length}", toned(colour, -2), 0.5)


def reeds(p: Pen, leaf: str, head: str, state: float) -> None:
    for x, tall in ((-3.5, 13), (0.5, 16), (4.5, 12)):
        p.limb(f"M{x / 2} -1Q{x} -5 {x} {1 - tall}", leaf, 1)
        p.form(rect(x - 1.5, -tall, 3, 5.5, 1.5), head, 0.8)
    p.form("M-4 0q0 -4 -4 -7q5 1 6.5 4l1.5 -4l1.5 4q2 -3 6.5 -3q-4 3 -4 6z", leaf, 0.8)


def kelp(p: Pen, leaf: str, young: str, state: float) -> None:
    for x, tall, colour in ((-5, 11, toned(leaf, -0.6)), (5, 12, young), (0, 17, leaf)):
        step = tall / 3
        p.limb(
            f"M{x * 0.6} -1.2q{x * 0.5 + 2} {-step / 2} {x * 0.3} {-step}t0 {-step}t0 {1.5 - step}",
            colour,
            2.6,
        )


def blooms(p: Pen, leaf: str, petal: str, state: float) -> None:
    p.limb("M-1 -1Q-3 -4 -3.5 -9M1 -1Q3 -3 4.5 -6", leaf, 1.1)
    p.form("M0 0q-5 0 -6 -4q4 0 6 3q1 -2 5 -1q-1 2 -5 2z", leaf, 0.6)
    for x, y, size in ((-3.5, -9.5, 2.3), (4.5, -6.5, 1.9)):
        p.form(puff(x, y, size, size, 5), petal, 0.6)
        p.flat(oval(x, y, size * 0.45), "#d97a22")
