"""Effects, music, written notes and sound files."""

import io
import zlib

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from playloom.runtime.audio.compose import compose, music
from playloom.runtime.audio.effects import EFFECTS, effect
from playloom.runtime.audio.files import encode, encode_small, sound_info, waveform
from playloom.runtime.audio.loudness import MUSIC_LUFS, loudness
from playloom.runtime.audio.moods import MOODS
from playloom.runtime.audio.notation import read_parts, read_score
from playloom.runtime.audio.score import render_score
from playloom.runtime.audio.synth import RATE
from playloom.runtime.records.errors import UsageError


def strongest(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


def written(text, tempo=120):
    return render_score(read_score(read_parts(text), tempo)).samples


@given(st.sampled_from(EFFECTS), st.integers(), st.floats(0.25, 4), st.floats(0.25, 4))
def test_an_effect_is_heard_and_neither_clips_nor_clicks(name, seed, pitch, length):
    samples = effect(name, seed, pitch, length).samples
    assert 0.1 < np.abs(samples).max() <= 0.801
    assert samples[0] == samples[-1] == 0


def test_effects_differ_by_name_and_seed_only():
    assert len({encode(effect(name)) for name in EFFECTS}) == len(EFFECTS)
    assert encode(effect("hit", 5)) == encode(effect(" Enemy_HIT ", 5)) != encode(effect("hit", 6))
    assert effect("Game Over").about == "lose"


def test_pitch_and_length_do_what_they_say():
    plain, changed = effect("coin"), effect("coin", pitch=0.5, length=2)
    assert changed.seconds == pytest.approx(plain.seconds * 2, 0.01)
    assert strongest(changed.samples) == pytest.approx(strongest(plain.samples) / 2, 0.02)


@pytest.mark.parametrize("mood", MOODS)
def test_a_decoded_loop_neither_clips_nor_clicks(mood):
    sound = music(mood, seed=3, tempo=240)
    samples, _ = soundfile.read(io.BytesIO(encode(sound, "ogg")))
    assert len(samples) == len(sound.samples)
    assert samples.std() > 0.08 and np.abs(samples).max() < 0.95
    assert loudness(samples) == pytest.approx(MUSIC_LUFS, abs=0.5)
    assert abs(samples[0] - samples[-1]) < min(0.02, np.abs(np.diff(samples)).max() / 5)


@given(st.sampled_from([*MOODS]), st.integers(), st.sampled_from(["D major", " b MINOR "]))
def test_music_has_every_part_and_stays_in_key(mood, seed, key):
    score = compose(mood, seed, 100, key)
    assert score.beats == 112
    assert all(
        len(score.tracks[part].notes) >= 16 for part in ("melody", "chords", "bass", "drums")
    )
    pitched = (track for track in score.tracks.values() if track.instrument != "drums")
    heard = {note.pitch % 12 for track in pitched for note in track.notes}
    assert heard <= {2, 4, 6, 7, 9, 11, 1} | ({10} if "MINOR" in key else set())
    assert len({note.pitch for note in score.tracks["melody"].notes}) >= 4


@pytest.mark.parametrize("format", ["wav", "ogg"])
def test_a_small_file_keeps_its_pitch_length_and_loudness(format):
    sound = render_score(read_score(read_parts("flute: A4:4")))
    samples, rate = soundfile.read(io.BytesIO(small := encode_small(sound, format)))
    assert len(zlib.compress(small)) < 0.9 * len(zlib.compress(encode(sound, format)))
    assert len(samples) / rate == pytest.approx(2, abs=0.001)
    assert strongest(samples) * rate / RATE == pytest.approx(440, abs=3)
    assert loudness(samples, rate) == pytest.approx(MUSIC_LUFS, abs=0.5)


def test_a_seed_fixes_the_file():
    first, again, other = (encode(music("sad", seed, 240), "ogg") for seed in (1, 1, 2))
    assert first == again != other


def test_written_notes_sound_at_their_pitch_and_time():
    samples = written("flute: A4:2 | Eb5:2", 60)
    assert len(samples) == 4 * RATE
    assert strongest(samples[: 2 * RATE]) == pytest.approx(440, abs=3)
    assert strongest(samples[2 * RATE :]) == pytest.approx(622, abs=4)


def test_a_last_note_rings_on_at_the_start_of_the_loop():
    samples = written("bell: r:3.75 A5:0.25")
    assert samples[: RATE // 5].std() > 20 * samples[RATE : RATE * 3 // 2].std()


def test_notes_read_the_same_however_they_were_saved():
    messy = "# tune\r\n\r\n PIANO : c4,  E4:1/2 \r\npiano: R:.5\r\nDrums: KICK+hat\r\n"
    clean = "piano: C4 E4:0.5 r:0.5\ndrums: kick+hat kick+hat"
    assert np.array_equal(written(messy), written(clean))


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: written("piano: C4 H4"), "`H4`, note 2 of piano"),
        (lambda: written("piano: C4:nan"), "note 1"),
        (lambda: written("piano: C4:1/0"), "note 1"),
        (lambda: written("drums: C4"), "one of kick"),
        (lambda: written("tuba: C4"), "no instrument"),
        (lambda: written("C4 E4"), "Line 1"),
        (lambda: written("piano: r r"), "no notes"),
        (lambda: written("pad: " + "C4:32 " * 9), "120 s"),
        (lambda: written("pad: " + "C4:32 " * 7 + "\nbell: C4+E4:1/16"), "6000 notes"),
        (lambda: music("happy", tempo=0), "40 to 240"),
        (lambda: music("happy", key="H"), "no key"),
        (lambda: music("spoky"), "Did you mean `spooky`"),
        (lambda: effect("jump", pitch=float("nan")), "0.25 to 4"),
    ],
)
def test_bad_input_is_refused_with_its_cause(make, reason):
    with pytest.raises(UsageError, match=reason):
        make()


@pytest.mark.parametrize("kind", ["wav", "ogg", "mp3"])
def test_a_file_is_read_by_content_and_refused_when_cut(kind, tmp_path):
    hiss = np.random.default_rng(0).uniform(-0.5, 0.5, (44100, 2))
    path = tmp_path / "misnamed.WAV"
    soundfile.write(path, np.concatenate([hiss * 0, hiss]), 44100, format=kind.upper())
    facts = sound_info(path)
    assert (facts.format, round(facts.seconds, 1), facts.channels) == (kind, 2, 2)
    peaks = waveform(path.read_bytes(), 5)
    assert max(peaks[:2]) < 0.01 and min(peaks[3:]) > 0.4
    for damaged in (path.read_bytes()[: path.stat().st_size * 2 // 3], b"", b"not a sound" * 50):
        path.write_bytes(damaged)
        with pytest.raises(UsageError, match=r"misnamed\.WAV is not a whole"):
            sound_info(path)


def test_a_wav_that_was_written_to_a_pipe_is_whole():
    content = encode(effect("coin"))
    at = content.index(b"data") + 4
    assert sound_info(content[:at] + b"\xff" * 4 + content[at + 4 :]) == sound_info(content)
