"""Readies a sound file from any source for a game: at the common loudness, and compressed."""

import numpy as np

from .files import encode_blocks, open_sound, read_blocks
from .loudness import EFFECT_LUFS, MUSIC_LUFS, SILENCE_LUFS, block_size, levelled, measure
from .synth import Samples

TRACK_SECONDS = 8
"""A sound this long is music, or ambience. A shorter one is an effect."""
TOLERANCE_LU = 1.0
"""A file this near its target is not encoded again, which would cost it some quality."""
_JOIN_SECONDS = 2.0
_VORBIS_RATES = range(8000, 192_001)


def mastered(content: bytes, name: str = "", *, compress: bool = True) -> tuple[str, bytes]:
    """Returns the suffix and bytes. A long WAV becomes Ogg, if `compress` allows a new suffix.

    The rate, channels and length stay, so a loop still joins. A finished file comes back as it is.
    """
    with open_sound(content, name) as (file, format):
        rate, channels, size = file.samplerate, file.channels, block_size(file.samplerate)
        is_track = file.frames >= TRACK_SECONDS * rate
        envelope = measure(read_blocks(file, size), rate)
    target = MUSIC_LUFS if is_track else EFFECT_LUFS
    shrinks = compress and is_track and format == "wav" and rate in _VORBIS_RATES
    is_even = abs(envelope.lufs - target) <= TOLERANCE_LU and envelope.peak.max() < 1
    if not shrinks and (is_even or envelope.lufs <= SILENCE_LUFS):
        return f".{format}", content
    with open_sound(content, name) as (file, _):
        format = "ogg" if shrinks else format
        blocks = envelope.apply(read_blocks(file, size), target)
        return f".{format}", encode_blocks(blocks, rate, channels, format, quality=0.4)


def as_effect(content: bytes, name: str) -> bytes:
    """A mono WAV that starts at once."""
    samples, rate = _trimmed(content, name, 0.01)
    mono = samples.mean(1, keepdims=True)
    return encode_blocks([levelled(_with_silent_ends(mono, rate), EFFECT_LUFS, rate)], rate, 1)


def as_loop(content: bytes, name: str, format: str) -> bytes:
    """A piece that has an ending is made to loop: its end fades out over its start."""
    samples, rate = _trimmed(content, name, 0.05)
    if join := min(round(_JOIN_SECONDS * rate), len(samples) // 4):
        angles = np.linspace(0, np.pi / 2, join)[:, None]
        samples[:join] = samples[:join] * np.sin(angles) + samples[-join:] * np.cos(angles)
        samples = samples[:-join]
    loop = levelled(_with_silent_ends(samples, rate), MUSIC_LUFS, rate)
    return encode_blocks([loop], rate, loop.shape[1], format, quality=0.2)


def _trimmed(content: bytes, name: str, share: float) -> tuple[Samples, int]:
    """Without the start and end that stay under this `share` of the peak."""
    with open_sound(content, name) as (file, _):
        samples, rate = np.concatenate([*read_blocks(file, file.frames)]), file.samplerate
    levels = np.abs(samples).max(1)
    heard = np.flatnonzero(levels >= levels.max() * share)
    return samples[heard[0] : heard[-1] + 1], rate


def _with_silent_ends(samples: Samples, rate: int) -> Samples:
    place = np.arange(len(samples), dtype=np.float32)
    return np.asarray(samples * np.minimum(np.minimum(place, place[::-1]) * 500 / rate, 1)[:, None])
