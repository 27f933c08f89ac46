"""Oscillators, envelopes and filters on mono float arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.floating]
RATE = 24_000
MAX_PEAK = 0.8
"""The highest peak, with room for the overshoot of lossy encoding and resampling."""


@dataclass(frozen=True, eq=False)
class Sound:
    samples: Samples
    about: str = ""

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE


def sample_times(seconds: float) -> Samples:
    return np.arange(max(round(seconds * RATE), 2)) / RATE


def hertz(pitch: float) -> float:
    """Returns the frequency of a MIDI note number."""
    return float(440 * 2 ** ((pitch - 69) / 12))


def oscillator(shape: str, frequency: Samples) -> Samples:
    """Generates a `sine`, `triangle`, `saw`, `square` or `pulse`, at a frequency for each sample.

    All start upwards, so that layers of one pitch add up and do not cancel.
    """
    step = np.clip(frequency, 1, RATE * 0.45) / RATE
    phase = np.cumsum(step)
    match shape:
        case "sine":
            return np.asarray(np.sin(2 * np.pi * phase))
        case "triangle":
            return np.asarray(4 * np.abs((phase + 0.75) % 1 - 0.5) - 1)
        case "saw":
            return _saw(phase, step) * -0.8
    return (_saw(phase, step) - _saw(phase + (0.5 if shape == "square" else 0.25), step)) * -0.6


def _saw(phase: Samples, step: Samples) -> Samples:
    """Generates a saw wave, smoothing each jump over two samples (PolyBLEP) against aliasing."""
    phase = phase % 1
    after, before = np.maximum(1 - phase / step, 0), np.maximum(1 - (1 - phase) / step, 0)
    return np.asarray(2 * phase - 1 + after**2 - before**2)


def noise(count: int, low: float, high: float, seed: int) -> Samples:
    """Generates noise between two frequencies, about as loud as an oscillator."""
    size = 1 << (count - 1).bit_length()
    spectrum = np.fft.rfft(np.random.default_rng(seed).standard_normal(size))
    at = np.fft.rfftfreq(size, 1 / RATE) + 1
    band = np.fft.irfft(spectrum / np.sqrt((1 + (low / at) ** 4) * (1 + (at / high) ** 4)), size)
    return np.asarray(band[:count] / band.std() * 0.4)


def faded(samples: Samples, attack: float = 0.002, release: float = 0.01) -> Samples:
    """Fades in from zero and out to zero, so that the sound cannot click."""
    samples = samples.copy()
    for view, seconds in ((samples, attack), (samples[::-1], release)):
        count = min(max(round(seconds * RATE), 1), len(view))
        view[:count] *= np.sin(np.linspace(0, np.pi / 2, count)) ** 2
    return samples


def mix_into_loop(loop: Samples, samples: Samples, start: int) -> None:
    """Mixes samples in, wrapping whatever passes the end of the loop round to its start."""
    start %= len(loop)
    while len(samples):
        part = samples[: len(loop) - start]
        loop[start : start + len(part)] += part
        samples, start = samples[len(part) :], 0
