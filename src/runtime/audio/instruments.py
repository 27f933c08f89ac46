"""Synthesises one note of each instrument and drum."""

from dataclasses import dataclass

import numpy as np

from .synth import RATE, Samples, faded, hertz, noise, oscillator, sample_times

_WAVETABLE_SIZE = 2048


@dataclass(frozen=True)
class Instrument:
    harmonics: tuple[float, ...]
    attack: float = 0.004
    decay: float = 0
    """How fast the note dies away, per second."""
    dulling: float = 0
    """How fast its overtones die away, as they do in a plucked or struck note."""
    release: float = 0.05
    vibrato: float = 0
    detune: float = 0
    """The relative pitch offset of a second voice, which thickens the sound."""


def _harmonics(count: int, slope: float, even: float = 1) -> tuple[float, ...]:
    return tuple((1 if n % 2 else even) / n**slope for n in range(1, count + 1))


INSTRUMENTS = {
    "square": Instrument(_harmonics(13, 1.15, 0.12), decay=1.6, vibrato=0.005),
    "saw": Instrument(_harmonics(16, 1.1), decay=1.2, dulling=2.5, vibrato=0.004, detune=0.004),
    "brass": Instrument((1, 0.8, 0.6, 0.42, 0.28, 0.17, 0.1, 0.05), 0.025, 0.5, 0.8, 0.08, 0.005),
    "flute": Instrument((1, 0.28, 0.13, 0.04, 0.02), 0.035, 0.5, 0, 0.1, 0.007),
    "organ": Instrument((1, 0.6, 0.3, 0.35, 0, 0.14, 0, 0.12), 0.02, 0.3, 0, 0.1, 0.002, 0.003),
    "piano": Instrument((1, 0.55, 0.3, 0.2, 0.1, 0.07, 0.03), 0.003, 2.4, 2.5, 0.2, 0, 0.0012),
    "pluck": Instrument(_harmonics(12, 0.95), 0.002, 4.5, 9, 0.2),
    "bell": Instrument((1, 0.12, 0.36, 0, 0.05, 0, 0.16), 0.002, 3.2, 4, 0.55),
    "marimba": Instrument((1, 0.05, 0, 0.55, 0, 0, 0, 0, 0, 0.14), 0.002, 7, 20, 0.2),
    "harp": Instrument((1, 0.42, 0.2, 0.1, 0.05, 0.03), 0.003, 3, 5, 0.45),
    "strings": Instrument(_harmonics(12, 1.25), 0.07, 0.15, 0, 0.22, 0.005, 0.0035),
    "fuzz": Instrument(_harmonics(28, 0.85, 0.6), 0.003, 2, 7, 0.03, 0, 0.006),
    "pad": Instrument(_harmonics(8, 1.5), 0.22, 0.1, 0, 0.45, 0, 0.005),
    "bass": Instrument((1, 0.65, 0.42, 0.24, 0.15, 0.1, 0.05), 0.005, 1.3, 3, 0.04),
}
DRUMS = ("kick", "snare", "hat", "open", "tom", "low", "wood", "crash")


def note(name: str, pitch: int, seconds: float) -> Samples:
    instrument = INSTRUMENTS[name]
    time, frequency = sample_times(seconds + instrument.release).astype(np.float32), hertz(pitch)
    # Overtones past half the rate would alias.
    strengths = np.array(instrument.harmonics[: max(1, int(RATE * 0.45 / frequency))])
    cycles = np.arange(len(time)) * (frequency / RATE)
    if instrument.vibrato:
        depth = np.clip(time * 4 - 0.5, 0, 1) * (instrument.vibrato * frequency / 34)
        cycles += depth * np.sin(34 * time)
    bright = _wavetable(strengths)
    dull = _wavetable(strengths / np.arange(1, len(strengths) + 1) ** 1.5)
    wave = np.zeros(len(time), np.float32)
    voices = [(1, 0.75), (1 + instrument.detune, 0.4)] if instrument.detune else [(1.0, 1.0)]
    for ratio, gain in voices:
        at = (cycles * (ratio * _WAVETABLE_SIZE)).astype(np.int64) & (_WAVETABLE_SIZE - 1)
        wave += gain * (dull[at] + (bright - dull)[at] * np.exp(-instrument.dulling * time))
    wave *= np.exp(-instrument.decay * time) / float(np.linalg.norm(strengths))
    return faded(wave, min(instrument.attack, seconds), instrument.release)


def _wavetable(strengths: Samples) -> Samples:
    spectrum = np.concatenate([[0], -0.5j * _WAVETABLE_SIZE * strengths])
    return np.fft.irfft(spectrum, _WAVETABLE_SIZE).astype(np.float32)


def drum(name: str) -> Samples:
    def thump(high: float, low: float, seconds: float) -> Samples:
        time = sample_times(seconds)
        wave = oscillator("sine", low + (high - low) * np.exp(-time * 38))
        return np.asarray(wave * np.exp(-time * 4 / seconds))

    def hiss(low: float, high: float, seconds: float) -> Samples:
        time = sample_times(seconds)
        return np.asarray(noise(len(time), low, high, 7) * np.exp(-time * 5 / seconds))

    match name:
        case "kick":
            wave = np.tanh(thump(190, 52, 0.22) * 1.7) * 1.3
        case "snare":
            wave = hiss(1100, 7500, 0.2) * 1.5 + thump(280, 185, 0.2) ** 3 * 0.8
        case "hat":
            wave = hiss(6500, 11000, 0.08) * 1.1
        case "open":
            wave = hiss(5500, 11000, 0.26) * 0.7
        case "tom":
            wave = thump(210, 112, 0.3)
        case "low":
            wave = thump(150, 78, 0.42) * 1.15
        case "wood":
            wave = thump(1000, 840, 0.06) * 0.8
        case _:
            wave = hiss(3500, 9500, 1.4) * 0.5
    return faded(wave, 0.001, 0.02).astype(np.float32)
