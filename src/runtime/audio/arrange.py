"""Turns a theme's phrases into the notes of each instrument, section by section."""

from collections.abc import Mapping, Sequence

from .forms import Section
from .instruments import DRUMS
from .melody import Bar, Phrase, counter_line, hits, in_chord
from .moods import SCALES, Mood
from .score import Note, Track

_DRUM_NAMES = {drum[0]: drum for drum in DRUMS}
_ENDINGS = {"fill": "........s.sst.ll", "roll": "s...s...s.s.ssss", "stop": "k.......k......."}
_GENTLE_ENDINGS = {"fill": "............t.l.", "roll": "........l...l.l.", "stop": ""}
_GAINS = {"marimba": 1.3, "pluck": 1.3, "harp": 1.1, "bell": 1, "piano": 0.9, "saw": 0.88}
"""What makes instruments equally loud. Notes that die away need more than held ones."""
_USUAL_GAIN = 0.65
_HIGH = ("bell", "marimba", "flute", "piano", "harp")
"""These play an octave up, where that is not shrill."""
_HIGHEST_PITCH = 86


class Band:
    """The tracks of one mood, and how a bar is played on them."""

    def __init__(self, mood: Mood, tonic: int) -> None:
        """`tonic` is in semitones above C."""
        self.mood, self.tonic = mood, 60 + tonic if tonic < 10 else 48 + tonic
        lead, second, backing, solo, counter = mood.instruments.split()
        parts = {
            "melody": (lead, 0.6), "second": (second, 0.58), "solo": (solo, 0.58),
            "harmony": (lead, 0.26), "counter": (counter, 0.33), "accompaniment": (backing, 0.25),
        }  # fmt: skip
        self.tracks = {
            part: Track(name, [], gain * _GAINS.get(name, _USUAL_GAIN))
            for part, (name, gain) in parts.items()
        }
        self.tracks["chords"] = Track(mood.pad, [], 0.1)
        self.tracks["bass"] = Track(mood.bass_instrument, [], 0.42)
        self.tracks["drums"] = Track("drums", [], 0.62 * mood.drum_gain)
        self.bar = 0
        """The bar that is being written."""
        self._counter_degree = -3
        self._lift = 0

    def play(self, part: str, step: int, length: int, pitch: int | str, gain: float = 1) -> None:
        start, end = (self._beat(self.bar * 16 + each) for each in (step, step + length))
        accent = 1 if step % 8 == 0 else 0.92 if step % 4 == 0 else 0.82
        self.tracks[part].notes.append(Note(start, end - start, pitch, gain * accent))

    def pitch(self, degree: int, chord: int) -> int:
        return self.tonic + 12 * (degree // 7) + self.mood.scale_over(chord)[degree % 7]

    def sing(self, part: str, step: int, length: int, degree: int, chord: int, gain: float) -> None:
        self.play(part, step, length, self.pitch(degree, chord) + self._lift, gain)

    def voicing(self, chord: int) -> list[int]:
        """Within one octave, so that chords move by the smallest steps."""
        return sorted(50 + (self.pitch(chord + third, chord) - 50) % 12 for third in (0, 2, 4))

    def root(self, chord: int) -> int:
        return 35 + (self.pitch(chord, chord) - 35) % 12

    def darkened(self, chord: int) -> int:
        """The minor chord a third under a major one. It holds the same melody, in the same key."""
        is_minor = [self.pitch(c + 2, c) - self.pitch(c, c) == 3 for c in (chord, chord - 2)]
        has_fifth = self.pitch(chord + 2, chord) - self.pitch(chord - 2, chord) == 7
        is_bright = SCALES[self.mood.scale][2] == 4
        return (chord - 2) % 7 if is_bright and is_minor == [False, True] and has_fifth else chord

    def section(self, section: Section, phrase: Phrase) -> None:
        top = self.pitch(max(degree for bar in phrase for degree in bar.tune), 0)
        is_high = self.tracks[section.lead].instrument in _HIGH and top + 12 <= _HIGHEST_PITCH
        self._lift = 12 * is_high
        for index, bar in enumerate(phrase):
            chord = self.darkened(bar.chord) if self.mood.dark else bar.chord
            ending = section.ending if index == 3 else ""
            # The band leaves the second half of a `stop` to the melody.
            until = 8 if ending == "stop" else 16
            self._lines(section, bar, chord, index)
            self._backing(section, chord, until)
            self._bass(section, chord, until)
            self._drums(section, index, ending)
            self.bar += 1

    def _lines(self, section: Section, bar: Bar, chord: int, index: int) -> None:
        gain = (0.94, 0.97, 1.03, 0.97)[index] * (0.85 if section.energy == 0 else 1)
        part = "counter" if "echo" in section.layers and index % 2 else section.lead
        for step, length, degree in bar.notes():
            self.sing(part, step, length, degree, chord, gain)
            if "harmony" in section.layers and in_chord(degree, bar.chord):
                below = next(degree - n for n in (2, 3, 4) if in_chord(degree - n, chord))
                self.sing("harmony", step, length, below, chord, gain)
        if "counter" in section.layers:
            line = counter_line(self.mood, bar, chord, self._counter_degree)
            self._counter_degree = line.tune[-1]
            for step, length, degree in line.notes():
                self.sing("counter", step, length, degree, chord, 1)

    def _backing(self, section: Section, chord: int, until: int) -> None:
        notes = self.voicing(chord)
        if "chords" in section.layers:
            for each in notes:
                self.play("chords", 0, until, each, 1.3 if section.figure == "none" else 1)
        main, other = self.mood.accompaniment.split()
        pattern = {"main": main, "other": other, "none": ""}[section.figure]
        ladder = [*notes, notes[0] + 12, notes[1] + 12]
        for step, length, mark in hits(pattern[:until]):
            for each in notes if mark == "c" else [ladder[int(mark)]]:
                self.play("accompaniment", step, length, each, 0.65 if mark == "c" else 1)

    def _bass(self, section: Section, chord: int, until: int) -> None:
        root, (main, other) = self.root(chord), self.mood.bass.split()
        if section.energy == 0:
            self.play("bass", 0, 16, root, 0.6)
            return
        third, fifth = (self.pitch(chord + n, chord) - self.pitch(chord, chord) for n in (2, 4))
        offsets = {"1": 0, "3": third, "5": fifth - 12 * (root > 41), "8": 12}
        for step, length, mark in hits((other if section.figure == "other" else main)[:until]):
            self.play("bass", step, length, root + offsets[mark])

    def _drums(self, section: Section, index: int, ending: str) -> None:
        is_lively, energy = self.mood.drum_gain >= 0.7, section.energy
        patterns = self.mood.drums.split() if energy else []
        if energy == 1:
            patterns = [p.replace("s", "w").replace("o", "h") for p in patterns]
        if energy == 3:
            patterns.append(".h.h.h.h.h.h.h.h" if is_lively else "......h.......h.")
        if ending:
            turn = (_ENDINGS if is_lively else _GENTLE_ENDINGS)[ending]
            patterns = [*(pattern[:8] for pattern in patterns), turn]
        if index == 0 and is_lively and energy >= 2 and section.phrase[-1] != "'":
            patterns.append("c")
        for step, mark in sorted({(s, m) for pattern in patterns for s, _, m in hits(pattern)}):
            gain = 0.5 if mark == "h" and step % 2 else 0.8 if energy == 1 else 1
            gain *= 0.35 + step / 24 if ending == "roll" else 1
            self.play("drums", step, 1, _DRUM_NAMES[mark], gain)

    def _beat(self, step: int) -> float:
        return step / 4 + self.mood.swing * (0, 0.25, 0.5, 0.25)[step % 4]


def arranged(
    mood: Mood, tonic: int, sections: Sequence[Section], phrases: Mapping[str, Phrase]
) -> dict[str, Track]:
    band = Band(mood, tonic)
    for section in sections:
        band.section(section, phrases[section.phrase])
    return band.tracks


def win_sting(mood: Mood, tonic: int, motif: Bar) -> dict[str, Track]:
    """The motif, a rising call, and a major chord to end on, even in a minor key."""
    band = Band(mood, tonic)
    for step, length, degree in motif.notes():
        band.sing("melody", step, length, degree, motif.chord, 1)
    for each in band.voicing(motif.chord):
        band.play("chords", 0, 16, each, 1.3)
    for step, _, mark in hits("k.......s.s.ssss"):
        band.play("drums", step, 1, _DRUM_NAMES[mark], 0.5 + step / 32)
    band.play("bass", 0, 14, band.root(motif.chord))
    band.bar = 1
    for step, length, rise in ((0, 2, 4), (2, 2, 7), (4, 12, 12)):
        band.play("melody", step, length, band.tonic + rise, 1.1)
    for index, rise in enumerate((-12, -5, 0, 4, 7, 12, 16, 19)):
        band.play("solo", 4 + index, 4, band.tonic + rise, 0.45)
    for rise in (-12, -5, 4):
        band.play("chords", 0, 16, band.tonic + rise, 1.8)
    band.play("bass", 0, 16, band.root(0))
    for drum in ("kick", "crash"):
        band.play("drums", 4, 1, drum)
    return band.tracks


def lose_sting(mood: Mood, tonic: int, motif: Bar) -> dict[str, Track]:
    """The motif's first notes, which slow down and sink into a minor chord."""
    band = Band(mood, tonic)
    chord = band.darkened(0)
    home = max(d for d in range(-7, motif.tune[2]) if d % 7 == chord)
    tune = (*motif.tune[:3], home + 2, home + 1, home)
    for step, length, degree in Bar(chord, "x-x-x---x--x----x-------", tune).notes():
        band.sing("second", step, length, degree, chord, 1 - step / 80)
    for each in band.voicing(chord):
        band.play("chords", 8, 16, each, 1.5)
    for step, length in ((0, 14), (16, 8)):
        band.play("bass", step, length, band.root(chord), 0.8)
    band.play("drums", 16, 1, "low")
    return band.tracks
