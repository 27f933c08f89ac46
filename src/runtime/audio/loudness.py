"""Measures loudness, and brings any sound to one level without clipping.

The measure is that of ITU-R BS.1770: K-weighted power, with both of its gates. It differs in two
ways. Windows last 0.1 s, not 0.4 s, so that a short effect can be measured. Channels are averaged,
not summed, since a browser plays a mono file through both speakers.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from .synth import MAX_PEAK, RATE, Samples

MUSIC_LUFS = -18.0
EFFECT_LUFS = -17.0
SILENCE_LUFS = -70.0
MAX_LIMITING = 4.0
"""How far peaks may be pressed down, as a factor. A spikier sound stays under the target."""
_HOPS_PER_SECOND = 200
_WINDOW_HOPS = 20
_LIMITER_HOPS = 3
# The standard's shelf and high-pass filters at 48 kHz, each as a numerator and a denominator.
_K_FILTERS = (
    ((1.5351248596, -2.6916961894, 1.1983928109), (1, -1.6906592932, 0.7324807742)),
    ((1, -2, 1), (1, -1.9900474548, 0.9900722504)),
)


@dataclass(frozen=True, eq=False)
class Envelope:
    """The K-weighted power and the peak of each 5 ms. A long file need not be held in memory."""

    power: Samples
    peak: Samples
    hop: int

    @property
    def lufs(self) -> float:
        return _gated(self.power)

    def gains(self, target: float) -> Samples:
        """Returns each hop's gain: one for all, less wherever a peak would pass `MAX_PEAK`."""
        gains: Samples = np.ones(len(self.power))
        if self.lufs <= SILENCE_LUFS:
            return gains
        room = MAX_PEAK / np.maximum(self.peak, 1e-9)
        gain, most = 1.0, float(room.min()) * MAX_LIMITING
        for _ in range(8):
            gain = min(gain * 10 ** ((target - _gated(self.power * gains**2)) / 20), most)
            # The minimum reaches a hop further than the mean, so no gain can pass its hop's room.
            lowest = _around(np.minimum(room, gain), _LIMITER_HOPS + 1).min(1)
            gains = _around(lowest, _LIMITER_HOPS).mean(1)
            if room.min() >= gain:
                break
        return gains

    def apply(self, blocks: Iterable[Samples], target: float) -> Iterator[Samples]:
        """Yields the blocks that were measured, at the `target` loudness."""
        gains = self.gains(target)
        for index, block in enumerate(blocks):
            own = gains[index * _HOPS_PER_SECOND :][: _HOPS_PER_SECOND + 1].astype(np.float32)
            slopes = np.diff(own, append=own[-1:])[:, None] / self.hop
            ramps = own[:, None] + slopes * np.arange(self.hop, dtype=np.float32)
            yield block * ramps.reshape(-1, 1)[: len(block)]


def block_size(rate: int) -> int:
    return max(rate // _HOPS_PER_SECOND, 1) * _HOPS_PER_SECOND


def measure(blocks: Iterable[Samples], rate: int) -> Envelope:
    """Each block has a column for each channel, and all but the last have `block_size` rows."""
    size = block_size(rate)
    hop, power, peak = size // _HOPS_PER_SECOND, [], []
    for block in blocks:
        channels = np.zeros((block.shape[1], size), np.float32)
        channels[:, : len(block)] = block.T
        weighted = np.fft.irfft(np.fft.rfft(channels) * _k_weights(rate), size)
        hops = -(-len(block) // hop)
        power.append((weighted**2).reshape(len(channels), -1, hop).mean((0, 2))[:hops])
        peak.append(np.abs(channels).reshape(len(channels), -1, hop).max((0, 2))[:hops])
    return Envelope(np.concatenate(power).astype(float), np.concatenate(peak).astype(float), hop)


def loudness(samples: Samples, rate: int = RATE) -> float:
    """In LUFS."""
    return measure(_blocks(samples, rate), rate).lufs


def levelled(samples: Samples, target: float, rate: int = RATE) -> Samples:
    blocks = _blocks(samples, rate)
    return np.concatenate([*measure(blocks, rate).apply(blocks, target)]).reshape(samples.shape)


def _blocks(samples: Samples, rate: int) -> list[Samples]:
    columns, size = samples.reshape(len(samples), -1), block_size(rate)
    return [columns[start : start + size] for start in range(0, len(columns), size)]


@cache
def _k_weights(rate: int) -> Samples:
    frequencies = np.minimum(np.fft.rfftfreq(block_size(rate), 1 / rate), 24_000)
    z = np.exp(2j * np.pi * frequencies / 48_000)
    gains = [np.abs(np.polyval(top, z) / np.polyval(bottom, z)) for top, bottom in _K_FILTERS]
    return np.asarray(gains[0] * gains[1], np.float32)


def _gated(power: Samples) -> float:
    # Windows run over both ends, so that silence around a sound changes nothing.
    windows = np.convolve(power, np.full(_WINDOW_HOPS, 1 / _WINDOW_HOPS))
    heard = windows[windows > 10 ** ((SILENCE_LUFS + 0.691) / 10)]
    if not len(heard):
        return SILENCE_LUFS
    return float(10 * np.log10(heard[heard > heard.mean() / 10].mean()) - 0.691)


def _around(values: Samples, reach: int) -> Samples:
    """A row of neighbours for each value. The ends join, so that a loop's gain has no step."""
    return sliding_window_view(np.pad(values, reach, "wrap"), 2 * reach + 1)
