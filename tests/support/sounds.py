"""Tones and sound files for tests."""

import io

import numpy as np
import soundfile


def tone(hertz, seconds, peak, rate=24000):
    return peak * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def sound_file(samples, format="wav", rate=24000):
    buffer = io.BytesIO()
    soundfile.write(buffer, samples, rate, format=format.upper())
    return buffer.getvalue()


def decoded(content):
    return soundfile.read(io.BytesIO(content))
