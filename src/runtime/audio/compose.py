"""Composes a mood's theme, its calm, tense and boss variants, and its stings."""

import random
from dataclasses import replace

from .arrange import arranged, lose_sting, win_sting
from .forms import BEATS, MIN_SECONDS, form
from .melody import write_phrases
from .moods import MOODS, Mood, mood_name, variant_of
from .notation import read_key
from .score import Score, check_tempo, render_score
from .synth import Sound

_PITCH_NAMES = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")


def music(
    mood: str, seed: int = 0, tempo: float | None = None, key: str | None = None, variant: str = ""
) -> Sound:
    return render_score(compose(mood, seed, tempo, key, variant))


def compose(
    word: str, seed: int = 0, tempo: float | None = None, key: str | None = None, variant: str = "",
    seconds: float = MIN_SECONDS,
) -> Score:  # fmt: skip
    """Each variant derives its tempo from the theme's `tempo`. A loop lasts more than `seconds`."""
    name = mood_name(word)
    mood, rng = MOODS[name], random.Random(f"{name} {seed}")
    usual_tempo, tonic = mood.tempo + rng.randint(-4, 4), rng.choice((0, 2, 4, 5, 7, 9))
    mood = replace(mood, tempo=check_tempo(usual_tempo if tempo is None else tempo))
    if key:
        tonic, scale = read_key(key)
        mood = _in_scale(mood, scale)
    phrases = write_phrases(mood, rng)
    mood = variant_of(mood, variant)
    label = f"{name} {variant}".strip()
    about = f"{label}, {_PITCH_NAMES[tonic]} {_scale_name(mood)}, {mood.tempo:g} bpm"
    if variant in ("win", "lose"):
        sting, beats = (win_sting, 8) if variant == "win" else (lose_sting, 6)
        tracks = sting(mood, tonic, phrases["A"][0])
        return Score(mood.tempo, beats, tracks, mood.reverb, about, loops=False)
    sections = form(mood.tempo, seconds)
    tracks = arranged(mood, tonic, sections, phrases)
    return Score(mood.tempo, BEATS * len(sections), tracks, mood.reverb, about)


def _scale_name(mood: Mood) -> str:
    return mood.scale.replace("harmonic", "minor")


def _in_scale(mood: Mood, scale: str | None) -> Mood:
    if not scale or scale == _scale_name(mood):
        return mood
    other = MOODS["calm" if scale == "major" else "sad"]
    verse, bridge = other.verse_chords, other.bridge_chords
    return replace(mood, scale=scale, verse_chords=verse, bridge_chords=bridge)
