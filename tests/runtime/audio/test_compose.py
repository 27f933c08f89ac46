"""A theme's form, its variants and its stings."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from playloom.runtime.audio.compose import compose, music
from playloom.runtime.audio.loudness import EFFECT_LUFS, loudness
from playloom.runtime.audio.moods import MOODS

moods, seeds = st.sampled_from([*MOODS]), st.integers()
LOOPS = ("", "calm", "tense", "boss")


def pitched(score):
    return [
        n for track in score.tracks.values() if track.instrument != "drums" for n in track.notes
    ]


def tune(score, count, part="melody"):
    return [note.pitch % 12 for note in score.tracks[part].notes[:count]]


@given(moods, seeds, st.floats(40, 240), st.sampled_from(LOOPS))
def test_a_loop_lasts_a_minute_and_no_section_comes_twice(mood, seed, tempo, variant):
    score = compose(mood, seed, tempo, variant=variant)
    assert 60 < score.beats * 60 / score.tempo <= 120
    sections = [set() for _ in range(round(score.beats / 16))]
    for part, track in score.tracks.items():
        for note in track.notes:
            sections[int(note.beat // 16)].add((part, round(note.beat % 16, 2), note.pitch))
    assert len(set(map(frozenset, sections))) == len(sections) >= 5
    bands = [frozenset(part for part, _, _ in section) for section in sections]
    assert len(set(bands)) >= 4 and all(track.notes for track in score.tracks.values())


@given(moods, seeds)
def test_variants_and_stings_share_the_theme_and_its_key(mood, seed):
    theme, calm, tense, boss = (compose(mood, seed, variant=each) for each in LOOPS)
    assert tune(theme, 24) == tune(calm, 24) == tune(tense, 24) == tune(boss, 24)
    assert len(
        {note.pitch % 12 for each in (theme, calm, tense, boss) for note in pitched(each)}
    ) <= (8 if MOODS[mood].scale == "harmonic" else 7)
    assert calm.tempo < theme.tempo < tense.tempo < boss.tempo
    assert tune(compose(mood, seed, variant="win"), 4) == tune(theme, 4)
    assert tune(compose(mood, seed, variant="lose"), 3, "second") == tune(theme, 3)


@given(moods, seeds, st.sampled_from([*LOOPS, "win", "lose"]))
def test_no_two_notes_grate_for_more_than_a_beat(mood, seed, variant):
    sounding = {}
    for note in pitched(compose(mood, seed, variant=variant)):
        for step in range(round(note.beat * 4), round((note.beat + note.beats) * 4)):
            sounding.setdefault(step, set()).add(note.pitch)
    clashes = {(s, p) for s, notes in sounding.items() for p in notes if {p + 1, p + 13} & notes}
    assert not [s for s, p in clashes if all((s + later, p) in clashes for later in range(1, 6))]


@given(moods, seeds)
def test_the_melody_can_be_sung(mood, seed):
    notes = [note.pitch for note in compose(mood, seed).tracks["melody"].notes if note.beat < 16]
    moves = np.abs([b - a for a, b in pairwise(notes)])
    assert max(notes) - min(notes) <= 19 and moves.max() <= 12 and np.median(moves) <= 4


def test_a_major_theme_meets_its_boss_over_minor_chords():
    def first_bass_note(variant):
        return compose("happy", key="C", variant=variant).tracks["bass"].notes[0].pitch % 12

    assert (first_bass_note(""), first_bass_note("boss")) == (0, 9)


@pytest.mark.parametrize("variant", ["win", "lose"])
@pytest.mark.parametrize("mood", ["sad", "action"])
def test_a_sting_is_short_and_rings_out(mood, variant):
    sound = music(mood, variant=variant)
    assert 2 < sound.seconds < 4.5 and np.abs(sound.samples[-2400:]).max() < 0.01
    assert loudness(sound.samples) == pytest.approx(EFFECT_LUFS, abs=0.3)
