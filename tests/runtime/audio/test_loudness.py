"""One loudness for every source, and no clipping."""

import io

import numpy as np
import pytest
import soundfile
from playloom.runtime.audio.effects import EFFECTS, effect
from playloom.runtime.audio.loudness import EFFECT_LUFS, MUSIC_LUFS, levelled, loudness
from playloom.runtime.audio.mastering import as_effect, as_loop, mastered

from tests.support.sounds import decoded, sound_file, tone


@pytest.mark.parametrize("rate", [8000, 22050, 24000, 44100, 48000])
def test_the_standards_reference_tone_measures_as_it_says(rate):
    assert loudness(tone(997, 5, 1, rate), rate) == pytest.approx(-3.01, abs=0.15)


def test_the_ear_weighs_a_rumble_less_and_a_hiss_more():
    low, middle, high = (loudness(tone(hertz, 3, 0.5), 24000) for hertz in (31, 997, 8000))
    assert low - middle == pytest.approx(-8.7, abs=0.6)
    assert high - middle == pytest.approx(3.3, abs=0.1)


def test_silence_around_a_sound_and_a_second_channel_change_nothing():
    beep = tone(600, 0.15, 0.3)
    assert loudness(np.pad(beep, 30_000)) == pytest.approx(loudness(beep), abs=0.2)
    assert loudness(np.stack([beep, beep], 1)) == pytest.approx(loudness(beep))


def test_every_effect_is_as_loud_as_the_others():
    levels = {name: loudness(effect(name).samples) for name in EFFECTS}
    assert levels == pytest.approx(dict.fromkeys(EFFECTS, EFFECT_LUFS), abs=0.7)


def test_peaks_are_pressed_down_so_that_the_rest_can_reach_the_target():
    samples = tone(440, 4, 0.02)
    samples[::20_000] = 0.25
    result = levelled(samples, MUSIC_LUFS)
    assert np.abs(result).max() <= 0.8001
    assert loudness(result) == pytest.approx(MUSIC_LUFS, abs=0.2)


@pytest.mark.parametrize("format", ["wav", "ogg", "mp3"])
@pytest.mark.parametrize(
    ("seconds", "peak", "target"), [(0.5, 0.01, EFFECT_LUFS), (9, 1, MUSIC_LUFS)]
)
def test_a_file_is_brought_to_its_target_once(format, seconds, peak, target):
    given = sound_file(np.stack([tone(440, seconds, peak)] * 2, 1), format)
    suffix, content = mastered(given)
    samples, rate = decoded(content)
    assert suffix == (".ogg" if (format, seconds) == ("wav", 9) else f".{format}")
    assert samples.shape == decoded(given)[0].shape and np.abs(samples).max() < 0.9
    assert loudness(samples, rate) == pytest.approx(target, abs=0.5)
    assert mastered(content) == (suffix, content)


def test_odd_files_survive():
    silent = sound_file(np.zeros(500))
    assert mastered(silent) == (".wav", silent)
    for samples, rate in ((np.array([0.5]), 24000), (tone(20, 9, 0.5, 100), 100)):
        assert len(decoded(mastered(sound_file(samples, rate=rate))[1])[0]) == len(samples)
    broken, buffer = tone(440, 1, 3), io.BytesIO()
    broken[[5, 9]] = np.nan, np.inf
    soundfile.write(buffer, broken, 24000, "FLOAT", format="WAV")
    assert loudness(*decoded(mastered(buffer.getvalue())[1])) == pytest.approx(EFFECT_LUFS, abs=0.3)


def test_a_models_effect_starts_at_once():
    samples, rate = decoded(as_effect(sound_file(np.pad(tone(440, 0.3, 0.9), 9000)), "it"))
    assert len(samples) / rate == pytest.approx(0.3, abs=0.01)
    assert samples[0] == samples[-1] == 0


def test_a_piece_that_fades_out_loops_with_no_hole():
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, 240_000)
    piece = np.pad(noise * np.minimum(np.linspace(10, 0, len(noise)), 1), 24_000)
    samples, _ = decoded(as_loop(sound_file(piece), "it", "wav"))
    levels = samples[: len(samples) // 2400 * 2400].reshape(-1, 2400).std(1)
    assert levels.min() > 0.6 * np.median(levels) and samples[0] == samples[-1] == 0
