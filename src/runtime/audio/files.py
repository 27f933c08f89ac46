"""Sound files: writes WAV, Ogg Vorbis and MP3, and reads them by content and not by name."""

import io
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from ..records.errors import UsageError
from .synth import RATE, Samples, Sound

MAX_SECONDS = 20 * 60
_FORMATS = {"WAV": "wav", "WAVEX": "wav", "OGG": "ogg", "MP3": "mp3"}
_SUBTYPES = {"wav": "PCM_16", "ogg": "VORBIS", "mp3": "MPEG_LAYER_III"}
_BLOCK = 1 << 15
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


@dataclass(frozen=True)
class SoundInfo:
    format: str
    seconds: float
    rate: int
    channels: int


def encode(sound: Sound, format: str = "wav") -> bytes:
    """Encodes as `wav` or `ogg`. The same sound always gives the same bytes."""
    return encode_blocks([sound.samples], RATE, 1, format)


def encode_small(sound: Sound, format: str, quality: float = 0) -> bytes:
    """Gives up a little for size: Ogg its sound above 9 kHz, and WAV the low bits, which hold only
    what is 60 dB down and which ZIP cannot compress."""
    samples = sound.samples
    if format == "wav":
        return encode_blocks([np.round(samples * 512) / 512], RATE, 1)
    size = (len(samples) // 2**16 + 1) * 2**16  # a length whose FFT is quick
    slower = np.fft.irfft(np.fft.rfft(samples, size), size * 3 // 4) * 0.75
    return encode_blocks([slower[: len(samples) * 3 // 4]], RATE * 3 // 4, 1, format, quality)


def encode_blocks(
    blocks: Iterable[Samples], rate: int, channels: int, format: str = "wav", quality: float = 0.25
) -> bytes:
    """`quality` goes from 0 to 1, and is a tenth of Vorbis's own number."""
    buffer = io.BytesIO()
    level = {"ogg": 1 - quality, "mp3": (1 - quality) / 2}.get(format)
    with soundfile.SoundFile(
        buffer, "w", rate, channels, _SUBTYPES[format], format=format.upper(),
        compression_level=level,
    ) as file:  # fmt: skip
        for block in blocks:
            # The Vorbis encoder keeps a whole write on the stack.
            for start in range(0, len(block), _BLOCK):
                file.write(block[start : start + _BLOCK])
    return _with_fixed_serial(buffer.getvalue()) if format == "ogg" else buffer.getvalue()


def _with_fixed_serial(content: bytes) -> bytes:
    """Replaces the encoder's random stream serial, which would make equal games differ."""
    pages, at = bytearray(content), 0
    while at < len(pages):
        body = at + 27 + pages[at + 26]
        end = body + sum(pages[at + 27 : body])
        pages[at + 14 : at + 18], pages[at + 22 : at + 26] = b"loom", bytes(4)
        # Ogg's checksum is zlib's with the bits in the other order.
        check = zlib.crc32(pages[at:end].translate(_REVERSED_BITS), 0xFFFFFFFF) ^ 0xFFFFFFFF
        pages[at + 22 : at + 26] = check.to_bytes(4, "big").translate(_REVERSED_BITS)
        at = end
    return bytes(pages)


@contextmanager
def open_sound(source: Path | bytes, name: str = "") -> Iterator[tuple[soundfile.SoundFile, str]]:
    """Yields the file and its format."""
    name = name or (source.name if isinstance(source, Path) else "The file")
    invalid = UsageError(f"{name} is not a whole WAV, OGG or MP3 sound.")
    try:
        with (
            source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as stream,
            soundfile.SoundFile(stream) as file,
        ):
            if file.format not in _FORMATS or not 0 < file.frames < 1 << 62:
                raise invalid
            if file.frames > MAX_SECONDS * file.samplerate:
                limit = MAX_SECONDS // 60
                raise UsageError(f"{name} lasts more than {limit} minutes. Cut it shorter.")
            if _is_truncated(file):
                raise invalid
            yield file, _FORMATS[file.format]
    except soundfile.SoundFileError:
        raise invalid from None


def _is_truncated(file: soundfile.SoundFile) -> bool:
    """Detects a truncated file, which the decoder accepts and mentions only in its log."""
    if file.format == "MP3":
        file.seek(int(file.frames * 0.9))  # with no index, the length is only an estimate
        ended = not len(file.read(1))
        file.seek(0)
        return ended
    if claimed := re.search(r"data : (\d+) \(should be (\d+)", file.extra_info):
        # A WAV that was written to a pipe has no known length, and claims 2 GB or more.
        return int(claimed[2]) + 8 < int(claimed[1]) < 2_000_000_000
    return "Junk after the last page" in file.extra_info and "end-of-stream" in file.extra_info


def read_blocks(file: soundfile.SoundFile, size: int) -> Iterator[Samples]:
    while len(block := file.read(size, "float32", always_2d=True)):
        yield np.nan_to_num(block, copy=False, posinf=0, neginf=0)


def sound_info(source: Path | bytes, name: str = "") -> SoundInfo:
    with open_sound(source, name) as (file, format):
        seconds = file.frames / file.samplerate
        return SoundInfo(format, seconds, file.samplerate, file.channels)


def waveform(source: Path | bytes, columns: int) -> list[float]:
    """Returns the peak, from 0 to 1, of each of `columns` equal stretches of the sound."""
    peaks = np.zeros(max(columns, 1))
    with open_sound(source) as (file, _):
        done = 0
        for block in read_blocks(file, _BLOCK):
            places = np.arange(done, done + len(block)) * len(peaks) // file.frames
            levels = np.abs(block).max(1).astype(float)
            np.maximum.at(peaks, np.minimum(places, len(peaks) - 1), levels)
            done += len(block)
    return [float(peak) for peak in np.minimum(peaks, 1)[:columns]]
