"""A piece of music as notes, and its mixing into a loop."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ..records.errors import UsageError
from . import instruments
from .loudness import EFFECT_LUFS, MUSIC_LUFS, levelled
from .synth import RATE, Samples, Sound, faded, mix_into_loop, noise, sample_times

MAX_SECONDS = 120
_RING_SECONDS = 0.7
_FFT_SIZE = 1 << 17


@dataclass(frozen=True)
class Note:
    beat: float
    beats: float
    pitch: int | str
    """A MIDI number, or a drum."""
    gain: float = 1


@dataclass(frozen=True)
class Track:
    instrument: str
    notes: list[Note]
    gain: float = 1


@dataclass(frozen=True)
class Score:
    tempo: float
    beats: float
    tracks: dict[str, Track]
    reverb: float = 0.25
    about: str = ""
    loops: bool = True
    """A sting does not: it rings out, and is as loud as an effect."""


def check_tempo(tempo: float) -> float:
    if not 40 <= tempo <= 240:
        raise UsageError(f"A tempo is 40 to 240 beats a minute, not {tempo}.")
    return tempo


def render_score(score: Score) -> Sound:
    """Mixes a seamless loop: notes and echoes that outlast the end wrap round to the start."""
    beat = 60 / score.tempo
    count = round((score.beats * beat + (0 if score.loops else _RING_SECONDS)) * RATE)
    length = count if score.loops else count + 3 * RATE  # so that nothing wraps
    dry, wet = np.zeros(length, np.float32), np.zeros(length, np.float32)

    @cache
    def note_samples(instrument: str, pitch: int | str, beats: float) -> Samples:
        if isinstance(pitch, str):
            return instruments.drum(pitch)
        return instruments.note(instrument, pitch, beats * beat * 0.92)

    for track in score.tracks.values():
        bus = dry if track.instrument in ("bass", "fuzz", "drums") else wet
        for note in track.notes:
            samples = note_samples(track.instrument, note.pitch, round(note.beats, 3))
            mix_into_loop(bus, samples * (note.gain * track.gain), round(note.beat * beat * RATE))
    _add_with_reverb(dry, wet, score.reverb, beat)
    dry -= dry.mean()
    if not score.loops:
        return Sound(levelled(faded(dry[:count], 0.003, _RING_SECONDS), EFFECT_LUFS), score.about)
    # Browsers resample a file as if silence surrounded it, which ticks unless both ends are at
    # zero. The dip is too short to hear under the first beat.
    return Sound(faded(levelled(dry, MUSIC_LUFS), 0.003, 0.005), score.about)


def _add_with_reverb(loop: Samples, samples: Samples, reverb: float, beat: float) -> None:
    time = sample_times(1.6)
    response = noise(len(time), 300, 3200, 1) * np.exp(-time * 4) * np.minimum(time * 30, 1)
    response *= reverb / np.linalg.norm(response)
    response[0] = 1
    response[round(beat * 0.75 * RATE)] += reverb * 0.5
    spectrum, size = np.fft.rfft(response.astype(np.float32), _FFT_SIZE), _FFT_SIZE - len(time)
    for start in range(0, len(samples), size):
        block = samples[start : start + size]
        echoed = np.fft.irfft(np.fft.rfft(block, _FFT_SIZE) * spectrum)
        mix_into_loop(loop, echoed[: len(block) + len(time)], start)
