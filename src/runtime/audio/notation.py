"""Reads written music: `C4 E4:0.5 r:0.5 C4+E4+G4:2` for instruments, `kick hat snare` for drums."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace

from ..records.errors import UsageError
from .instruments import DRUMS, INSTRUMENTS
from .score import MAX_SECONDS, Note, Score, Track, check_tempo

MAX_NOTES = 6000
MAX_BEATS = 8000
"""The summed length of all notes, on which the rendering time depends."""
_NAME = r"([a-g])([#♯b♭]?)"
_SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
_ACCIDENTALS = {"": 0, "#": 1, "♯": 1, "b": -1, "♭": -1}
_GAINS = {"pad": 0.4, "bass": 0.85, "fuzz": 0.7, "drums": 0.8}


def read_key(text: str) -> tuple[int, str | None]:
    """Returns the tonic in semitones above C, and `major` or `minor` if the text says which."""
    found = re.fullmatch(_NAME + r"\s*(m|min|minor|maj|major)?", text.strip().lower())
    if not found:
        raise UsageError(f"`{text[:40]}` is no key. Write one like C, F#, Bb major or A minor.")
    tonic = (_SEMITONES[found[1]] + _ACCIDENTALS[found[2]]) % 12
    if not found[3]:
        return tonic, None
    return tonic, "major" if found[3].startswith("maj") else "minor"


def read_score(parts: Mapping[str, str], tempo: float = 120) -> Score:
    """Parses each instrument's notes. The longest part sets the length, and the others repeat."""
    check_tempo(tempo)
    parsed = {name: _read_part(name, text) for name, text in parts.items()}
    if not any(track.notes for track, _ in parsed.values()):
        raise UsageError("There are no notes. Write some like `C4 E4:0.5 r:0.5 C4+E4+G4:2`.")
    beats = max(length for _, length in parsed.values())
    if not 0.25 <= (seconds := beats * 60 / tempo) <= MAX_SECONDS:
        allowed = f"from 0.25 to {MAX_SECONDS} s"
        raise UsageError(f"The music lasts {seconds:.2f} s. It may last {allowed}.")
    tracks: dict[str, Track] = {}
    count = total_beats = 0.0
    for name, (track, length) in parsed.items():
        repeats = math.ceil(beats / length - 1e-6) if track.notes else 0
        count += repeats * len(track.notes)
        total_beats += repeats * sum(note.beats for note in track.notes)
        if count > MAX_NOTES or total_beats > MAX_BEATS:
            raise UsageError(f"That is more than {MAX_NOTES} notes, or {MAX_BEATS} beats of them.")
        notes = [
            replace(note, beat=start, beats=min(note.beats, beats - start))
            for repeat in range(repeats)
            for note in track.notes
            if (start := note.beat + repeat * length) < beats - 1e-6
        ]
        tracks[name] = replace(track, notes=notes)
    lengths = ", ".join(f"{name} {length:g}" for name, (_, length) in parsed.items())
    return Score(tempo, beats, tracks, about=f"{tempo:g} bpm; beats: {lengths}")


def read_parts(text: str) -> dict[str, str]:
    """Splits lines of `instrument: notes` into parts. An instrument's lines play in sequence."""
    parts: dict[str, str] = {}
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            name, colon, notes = line.partition(":")
            if not colon:
                raise UsageError(f"Line {number} must start with an instrument, as in `piano: C4`.")
            name = name.strip().lower()
            parts[name] = f"{parts.get(name, '')} {notes}"
    return parts


def _read_part(name: str, text: str) -> tuple[Track, float]:
    instrument = name.strip().lower().rstrip("0123456789 _-")
    instrument = {"lead": "square", "melody": "square", "chords": "pad"}.get(instrument, instrument)
    if instrument not in (*INSTRUMENTS, "drums"):
        known = ", ".join((*INSTRUMENTS, "drums"))
        raise UsageError(f"`{name[:40]}` is no instrument. Choose from: {known}.")
    words = re.sub("[|,]", " ", text).split()
    if len(words) > MAX_NOTES:
        raise UsageError(f"{name} has more than {MAX_NOTES} notes.")
    notes, beat = [], 0.0
    for index, word in enumerate(words, 1):
        names, _, length = word.lower().partition(":")
        try:
            beats = _beats(length or "1")
            chord = [] if names in ("r", "rest", "-", ".") else names.split("+")
            gain = 1 if instrument == "drums" else max(len(chord), 1) ** -0.5
            notes += [Note(beat, beats, _pitch(each, instrument), gain) for each in chord]
        except (ValueError, ZeroDivisionError):
            drums = f"one of {', '.join(DRUMS)}"
            what = drums if instrument == "drums" else "a pitch from C1 to B7"
            raise UsageError(
                f"Cannot read `{word[:40]}`, note {index} of {name}. Write {what}, several joined "
                "by +, or r for a rest; then, for a length other than one beat, :0.5, :1/3 or :2 "
                "(1/16 to 32)."
            ) from None
        beat += beats
    return Track(instrument, notes, _GAINS.get(instrument, 0.8)), beat


def _beats(text: str) -> float:
    numerator, _, denominator = text.partition("/")
    if not 1 / 16 <= (beats := float(numerator) / float(denominator or 1)) <= 32:
        raise ValueError(text)
    return beats


def _pitch(text: str, instrument: str) -> int | str:
    if instrument == "drums":
        if text in DRUMS:
            return text
    elif found := re.fullmatch(_NAME + "([1-7])", text):
        return 12 * (int(found[3]) + 1) + _SEMITONES[found[1]] + _ACCIDENTALS[found[2]]
    raise ValueError(text)
