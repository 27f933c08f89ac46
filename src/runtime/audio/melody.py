"""Writes a theme: a few four-bar phrases of melody and chords, which grow from one motif.

Pitches here are scale degrees (0 is the tonic), so that all stays in key.
"""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from .moods import Mood

# `x` starts a note, `-` holds it and `.` rests, for each sixteenth of a bar.
_RHYTHMS = {
    "lively": (
        "x-x-x-x-x---x-x-", "x--x--x-x-x-x---", "x-x-..x-x-x-x-x-", "x-xxx-x-x---x---",
        "x--x--x-..x-x-x-", "x---x-x-..x-x---",
    ),
    "march": (
        "x---x--xx---x---", "x-----x-x---x-x-", "x--xx-x-x-----x-", "x---x-x-x---x---",
        "x-----xxx---x---", "x--x--x-x---x---",
    ),
    "slow": (
        "x-----x-x---x---", "x---x---x-----x-", "x-------x---x-x-", "x-----x-x-----x-",
        "x---x-x-x-------", "x-x-x-------x-x-",
    ),
}  # fmt: skip
_ANSWERS = ("x---x-x-x-----..", "x-----x-x-----..", "x-x-x---x-----..", "x--x--x-------..")
_CADENCES = ("x-x-x---------..", "x---x---------..")
_RUNS = ("x-x-x-x-x-x-x-x-", "x-x-x-xxx-x-x---", "x-xxx-x-x-xxx-x-")
_CONTOURS = (
    (0, 2, 4, 3), (0, 4, 3, 2), (4, 3, 2, 0), (2, 0, 2, 4), (0, 1, 2, 4),
    (2, 4, 2, 1), (4, 2, 3, 0),
)  # fmt: skip
_DEGREES = range(-7, 12)


@dataclass(frozen=True)
class Bar:
    chord: int
    rhythm: str
    tune: tuple[int, ...]

    def notes(self) -> Iterator[tuple[int, int, int]]:
        """Yields each note's step, length and degree."""
        for (step, length, _), degree in zip(hits(self.rhythm), self.tune, strict=True):
            yield step, length, degree


Phrase = tuple[Bar, ...]


@cache
def hits(pattern: str) -> tuple[tuple[int, int, str], ...]:
    """The step, length and letter of each note in a pattern."""
    return tuple((m.start(), len(m[0]), m[0][0]) for m in re.finditer(r"[^-.]-*", pattern))


def in_chord(degree: int, chord: int) -> bool:
    return (degree - chord) % 7 in (0, 2, 4)


def write_phrases(mood: Mood, rng: random.Random) -> dict[str, Phrase]:
    """`A` asks and `A'` answers. `B` and `C` contrast, `V` varies `A`, and `M` is its motif."""
    verse = _degrees(rng.choice(mood.verse_chords.split()))
    bridge, third = (_degrees(each) for each in rng.sample(mood.bridge_chords.split(), 2))
    contour, *others = rng.sample(_CONTOURS, 3)
    contrast = "march" if mood.pace == "slow" else "slow"
    a = _question(mood, verse, rng.choice(_RHYTHMS[mood.pace]), [d + 1 for d in contour], rng)
    b = _question(mood, bridge, rng.choice(_RHYTHMS[contrast]), [d + 4 for d in others[0]], rng)
    c = _question(mood, third, rng.choice(_RHYTHMS["march"]), [d + 2 for d in others[1]], rng)
    answer, run = _answer(mood, a, (verse[3] or 4, 0)), rng.choice(_RUNS)
    return {
        "A": a,
        "A'": answer,
        "B": b,
        "B'": _answer(mood, b, (bridge[2], bridge[3])),
        "C": c,
        "C'": _answer(mood, c, (third[2], third[3])),
        "V": _varied(mood, a, run),
        "V'": _varied(mood, answer, run),
        "M": _fragments(mood, a),
    }


def counter_line(mood: Mood, bar: Bar, chord: int, previous: int) -> Bar:
    """A lower voice, which holds while the melody moves, and moves while it holds."""
    last_step = hits(bar.rhythm)[-1][0]
    moving = "x-----x-x-x-x---" if last_step < 6 else "x-------x-x-x---"
    rhythm = moving if last_step <= 8 else "x-------x-------"
    places, melody = hits(rhythm), list(bar.notes())

    def friction(index: int, degree: int) -> float:
        start, length, _ = places[index]
        above = [d for step, span, d in melody if step < start + length and start < step + span]
        return sum((1.5, 4, 0, 0.4, 0.3, 0, 4)[(d - degree) % 7] + 3 * (d <= degree) for d in above)

    # It goes down where the melody goes up.
    centre, slope = min(bar.tune) - 4, -2 if bar.tune[-1] > bar.tune[0] else 2
    return _fitted(
        mood, chord, rhythm, (centre - slope / 2, centre + slope / 2), previous, friction
    )


def _degrees(digits: str) -> list[int]:
    return [int(digit) - 1 for digit in digits]


def _question(
    mood: Mood, chords: list[int], rhythm: str, contour: list[int], rng: random.Random
) -> Phrase:
    """A motif, a reply, the motif again a little higher, and a cadence that stays open."""
    first = _fitted(mood, chords[0], rhythm, contour, contour[0])
    end = first.tune[-1]
    reply = (end + 1, end + rng.choice((-1, 2)), contour[0] + rng.choice((-1, 1)))
    second = _fitted(mood, chords[1], rng.choice(_ANSWERS), reply, end)
    third = _sequence(mood, first, chords[2], second.tune[-1], (1, 2, 0, -1))
    end = third.tune[-1]
    return (
        first,
        second,
        third,
        _fitted(mood, chords[3], rng.choice(_CADENCES), (end, end - 2), end),
    )


def _answer(mood: Mood, question: Phrase, chords: tuple[int, int]) -> Phrase:
    """Keeps the opening, climbs to the phrase's highest note, and comes to rest."""
    first, second, *_ = question
    top = min(max(degree for bar in question for degree in bar.tune) + 1, 10)
    home = min((d for d in range(11) if (d - chords[1]) % 7 == 0), key=lambda d: abs(top - 3 - d))
    start = second.tune[-1]
    climb = _fitted(mood, chords[0], first.rhythm, (start + 2, top, top, home + 3), start)
    return first, second, climb, Bar(chords[1], _CADENCES[0], (home + 2, home + 1, home))


def _sequence(mood: Mood, motif: Bar, chord: int, previous: int, shifts: Sequence[int]) -> Bar:
    """The motif over another chord, moved by the first of the shifts that best keeps its shape."""
    moved = [[degree + shift for degree in motif.tune] for shift in shifts]
    pairs = [(_fitted(mood, chord, motif.rhythm, each, previous), each) for each in moved]
    return min(pairs, key=lambda p: sum(a != b for a, b in zip(p[0].tune, p[1], strict=True)))[0]


def _varied(mood: Mood, phrase: Phrase, run: str) -> Phrase:
    """Runs that circle the melody's notes, in the bars where the motif was."""
    bars = list(phrase)
    for index in (0, 2):
        bar = phrase[index]
        held = [[d for at, _, d in bar.notes() if at <= step][-1] for step, _, _ in hits(run)]
        circling = [degree + (0, 1, 2, 1, 0, -1)[n % 6] for n, degree in enumerate(held)]
        bars[index] = _fitted(mood, bar.chord, run, circling, bar.tune[0])
    return tuple(bars)


def _fragments(mood: Mood, phrase: Phrase) -> Phrase:
    """The motif's first three notes in long notes, over each of its chords."""
    head = Bar(0, "x---x---x-------", phrase[0].tune[:3])
    shifts = (0, -1, 1, -2, 2)
    return tuple(_sequence(mood, head, bar.chord, head.tune[0], shifts) for bar in phrase)


def _fitted(
    mood: Mood, chord: int, rhythm: str, contour: Sequence[float], previous: int,
    friction: Callable[[int, int], float] = lambda index, degree: 0,
) -> Bar:  # fmt: skip
    """Finds the most singable line along a contour. Long, strong and last notes are chord tones,
    and any other is reached and left by step."""
    places = hits(rhythm)
    gaps = (3, 6) if mood.pentatonic else (5,) if (mood.scale, chord) == ("harmonic", 4) else ()
    best: dict[int, tuple[float, tuple[int, ...]]] = {previous: (0, ())}
    for index, (step, length, _) in enumerate(places):
        whole, share = divmod(index * (len(contour) - 1) / max(len(places) - 1, 1), 1)
        aim = contour[int(whole)] * (1 - share) + contour[int(whole + (share > 0))] * share
        aim = min(max(aim, _DEGREES[2]), _DEGREES[-3])
        is_strong = step % 8 == 0 or length > 4 or index == len(places) - 1
        barred = (*gaps, *_grating(mood, chord)) if length > 2 else gaps
        options = [
            degree
            for degree in _DEGREES
            if abs(degree - aim) <= 3
            and (in_chord(degree, chord) or not (is_strong or degree % 7 in barred))
        ]
        lines = {}
        for degree in options:
            own = 0.7 * abs(degree - aim) + friction(index, degree)
            lines[degree] = min(
                (cost + own + _move_cost(tune, before, degree, chord), (*tune, degree))
                for before, (cost, tune) in best.items()
            )
        best = lines
    return Bar(chord, rhythm, min(best.values())[1])


def _grating(mood: Mood, chord: int) -> list[int]:
    """The degrees a semitone above a chord tone, which may only pass quickly."""
    scale = mood.scale_over(chord)
    tones = [scale[(chord + third) % 7] for third in (0, 2, 4)]
    return [d for d in range(7) if any((scale[d] - tone) % 12 == 1 for tone in tones)]


def _move_cost(tune: tuple[int, ...], before: int, degree: int, chord: int) -> float:
    leap = abs(degree - before)
    cost = max(leap - 2, 0) * 0.6 + 0.7 * tune.count(degree) - 0.3 * (leap == 1)
    if not tune:
        return cost / 2
    if leap != 1 and not (in_chord(before, chord) and in_chord(degree, chord)):
        cost += 8
    return cost + (1.6 if leap == 0 else 0)
