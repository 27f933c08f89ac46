"""The tempo, scale, chords, instruments and patterns of each mood of music."""

from dataclasses import dataclass, replace

from ..records.errors import UsageError
from ..records.text import suggest

SCALES = {
    "major": (0, 2, 4, 5, 7, 9, 11),
    "minor": (0, 2, 3, 5, 7, 8, 10),
    "harmonic": (0, 2, 3, 5, 7, 8, 11),
    "dorian": (0, 2, 3, 5, 7, 9, 10),
    "mixolydian": (0, 2, 4, 5, 7, 9, 10),
    "lydian": (0, 2, 4, 6, 7, 9, 11),
}


@dataclass(frozen=True)
class Mood:
    """A pattern has a character for each sixteenth of a bar: `-` holds and `.` rests."""

    tempo: float
    scale: str
    verse_chords: str
    bridge_chords: str
    """Progressions to choose from, as the scale degrees of four chords."""
    instruments: str
    """Of the melody, the bridge's melody, the accompaniment, the solo and the counter-line."""
    pace: str
    accompaniment: str
    """Two patterns. 0 to 4 are the chord's notes from the bottom, and `c` is the whole chord."""
    bass: str
    """Two patterns. 1 is the root, 3 the third, 5 the fifth and 8 the octave."""
    drums: str
    """Patterns that play together. A letter is a drum's initial."""
    drum_gain: float = 1
    swing: float = 0
    reverb: float = 0.25
    pentatonic: bool = False
    pad: str = "pad"
    bass_instrument: str = "bass"
    dark: bool = False
    """Whether a major key's tune is played over its minor chords."""

    def scale_over(self, chord: int) -> tuple[int, ...]:
        # The raised seventh belongs to the dominant chord alone.
        return SCALES["minor" if self.scale == "harmonic" and chord != 4 else self.scale]


MOODS = {
    "happy": Mood(
        126, "major", "1564 1645 1465", "4536 6415 4125", "square marimba pluck flute organ",
        "lively", "..c...c...c...c. 0-2-3-2-4-3-2-1-", "1-..5-..1-.15-.. 1--1--5-8-..5-3-",
        "k...s...k.k.s... h.h.h.h.h.h.h.o.",
    ),
    "calm": Mood(
        84, "major", "1645 1364 1425", "4325 6425", "flute piano piano bell strings",
        "slow", "0-1-2-3-2-1-2-1- c-----c-----3-2-", "1-------5-----1- 1-----1-3---5---",
        "k.......w....... ..h...h...h...h.", 0.5, 0.08, 0.4,
    ),
    "adventure": Mood(
        118, "mixolydian", "1741 1417 1547", "4517 6747", "flute square pluck harp brass",
        "march", "0-2-1-2-3-2-1-2- c--c--c-c--c--c-", "1--1--5-1--1--5- 1-..1-5-8-..5-1-",
        "k..k..s.k..k..s. h.h.h.h.h.h.h.hh", 0.85, pad="strings",
    ),
    "spooky": Mood(
        104, "harmonic", "1615 1415 1645", "4165 6415", "bell organ pluck marimba flute",
        "march", "..c...c...c...c. 0-2-1-3-0-2-1-3-", "1-..5-..1-..5-.. 1-..3-..5-..8-5-",
        "k...w...k...w.w. ..h...h...h...h.", 0.7, 0.22, 0.42,
    ),
    "tense": Mood(
        132, "minor", "1167 1614 1145", "6745 4465", "saw brass pluck bell strings",
        "slow", "0.02.02.0.02.13. 0.0.2.0.3.0.2.1.", "1-1-1-1-1-1-1-8- 1--1--1-1--1--8-",
        "k..k..k.s.....t. h.h.h.h.h.h.h.h.", 0.95, pad="strings",
    ),
    "heroic": Mood(
        120, "major", "1415 1564 1645", "6415 4565", "brass flute pluck bell strings",
        "march", "c..cc.c.c..cc.c. 0123432101234321", "1--15-1-1--15-8- 1-----1-5---1-5-",
        "k...s..sk.k.s.ss h...h...h...h...", 0.9, 0, 0.33, pad="strings",
    ),
    "mysterious": Mood(
        92, "dorian", "1414 1714 1347", "3745 7345", "flute bell marimba harp strings",
        "slow", "0--2--3-1--2--3- 0-3-1-4-2-3-1-2-", "1-----1-5------- 1-----5-----8---",
        "k.....t...t..w.. ..h...h...h...h.", 0.6, 0, 0.48,
    ),
    "playful": Mood(
        132, "major", "1625 1415 1425", "4125 2545", "marimba square pluck flute brass",
        "lively", "..c...c...c..c.. 0.2.c...1.3.c...", "1-..5-..1-..5-8- 1-..3-..5-..3-..",
        "k...s...k...s.w. h.h.h.h.h.h.h.h.", 0.8, 0.28, 0.2,
    ),
    "dreamy": Mood(
        88, "lydian", "1212 1263 1362", "6352 3625", "bell flute harp piano strings",
        "slow", "0-1-2-3-1-2-3-2- 0123--4-3-2---1-", "1-------1---5--- 1-----------5---",
        "k.........k..... ....h.......h.h.", 0.45, 0, 0.55,
    ),
    "festive": Mood(
        116, "major", "1615 1625 1465", "6215 4165", "flute pluck pluck bell strings",
        "lively", "0-2-3-2-0-233-2- c-.3c-2-c-.3c-4-", "1-..5-..1-..5-1- 1--1--5-1-..5-..",
        "k...t.t.k...t... ..w...w...w.w.w.", 0.8, 0, 0.33, True,
    ),
    "action": Mood(
        148, "minor", "1637 1767 1647", "6715 4637", "saw square square pluck brass",
        "lively", "0123012301230213 c..c..c...c.c...", "1-1-8-1-1-1-8-1- 1-11.11-1-11.18-",
        "k...k...k...k... ....s.......s... h.o.h.o.h.o.h.oh", 1.05,
    ),
    "sad": Mood(
        72, "minor", "1637 1465 1645", "6415 4165", "piano flute harp bell strings",
        "slow", "0-2-3-2-1-2-3-2- c-------2-3-4-3-", "1-------1------- 1-------5---3---",
        "k............... ........h.......", 0.4, 0, 0.45, pad="strings",
    ),
}  # fmt: skip
_ALIASES = {
    "happy": "cheerful upbeat bright joyful sunny",
    "calm": "peaceful relaxed relaxing chill cozy cosy gentle",
    "spooky": "creepy scary eerie haunted horror",
    "tense": "dark boss danger suspense",
    "heroic": "epic triumphant",
    "playful": "cute silly bouncy",
    "dreamy": "ambient magical",
    "action": "battle fast energetic intense retro arcade",
    "sad": "melancholy",
}


def mood_name(text: str) -> str:
    known = {name: name for name in MOODS}
    known |= {alias: name for name, aliases in _ALIASES.items() for alias in aliases.split()}
    for word in text.lower().replace(",", " ").split():
        if word in known:
            return known[word]
    raise UsageError(f"`{text[:60]}` is no mood. {suggest(text[:60], [*MOODS])}")


def variant_of(mood: Mood, variant: str) -> Mood:
    """Changes the tempo and the band. The scale and the tune stay, so any two can crossfade."""
    lead = mood.instruments.split()[0]

    def tempo(factor: float, low: int, high: int) -> int:
        return min(max(round(mood.tempo * factor), low), high)

    match variant:
        case "":
            return mood
        case "calm":
            soft = "flute piano" if lead == "piano" else "piano flute"
            return replace(
                mood, tempo=tempo(0.72, 40, 100), instruments=f"{soft} harp bell strings",
                accompaniment="0-2-3-4-3-2-1-2- 0---2-3-----4-3-", pad="pad",
                bass="1--------------- 1-------5-------", drums="........h.......",
                drum_gain=0.35, reverb=0.5,
            )  # fmt: skip
        case "tense":
            return replace(
                mood, tempo=tempo(1.06, 108, 240), instruments="strings pluck pluck bell brass",
                accompaniment="0.00.00.0.00.02. 0.2.0.3.0.2.0.32", pad="strings",
                bass="1-1-1-1-1-1-1-1- 1--1--1-1--1--1-", drums="k..k....l..k..l. h.hhh.hhh.hhh.hh",
                drum_gain=0.8, swing=0, reverb=0.35, dark=True,
            )  # fmt: skip
        case "boss":
            return replace(
                mood, tempo=tempo(1.25, 144, 240), instruments="saw brass square organ brass",
                accompaniment="0230230230230232 c..c..c.c..c..c.", pad="organ",
                bass="1-111-111-118-11 1--1--1-1-1-8-5-", bass_instrument="fuzz",
                drums="k.kk..k.k.kk..k. ....s.......s... h.h.h.o.h.h.h.o.",
                drum_gain=1.15, swing=0, reverb=0.2, dark=True,
            )  # fmt: skip
        case "win":
            return replace(mood, tempo=tempo(1.4, 160, 200), pad="brass", drum_gain=0.9, swing=0)
        case "lose":
            return replace(mood, tempo=tempo(1, 110, 130), drum_gain=0.7, swing=0)
    raise UsageError(
        f"`{variant[:40]}` is no variant. Choose from calm, tense, boss, win and lose."
    )
