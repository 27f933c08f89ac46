"""Sound effects: each is a few layers of sliding tones and bursts of noise."""

import random
from dataclasses import dataclass

import numpy as np

from ..records.errors import UsageError
from ..records.text import suggest
from .loudness import EFFECT_LUFS, levelled
from .synth import RATE, Samples, Sound, faded, hertz, noise, oscillator, sample_times


@dataclass(frozen=True)
class Layer:
    shape: str
    """An oscillator's shape, or `noise`."""
    start: float
    end: float
    """Frequencies that it slides between."""
    seconds: float
    at: float = 0
    gain: float = 1
    decay: float = 3
    attack: float = 0.002
    vibrato: float = 0


def _notes(
    shape: str, pitches: tuple[int, ...], step: float, ring: float, gain: float = 1
) -> list[Layer]:
    """Plays notes one after another. The last rings on for `ring` seconds."""
    layers = []
    for index, pitch in enumerate(pitches):
        length, decay = (ring, 3.5) if index == len(pitches) - 1 else (step * 1.25, 1)
        layers.append(Layer(shape, hertz(pitch), hertz(pitch), length, index * step, gain, decay))
    return layers


def _chimes(pitches: tuple[int, ...], step: float, ring: float) -> list[Layer]:
    return [
        Layer("sine", hertz(pitch) * ratio, hertz(pitch) * ratio, ring, index * step, gain, decay)
        for index, pitch in enumerate(pitches)
        for ratio, gain, decay in ((1, 1, 5), (3, 0.2, 12))
    ]


_RECIPES = {
    "jump": [Layer("square", 250, 700, 0.18, gain=0.6, decay=2), Layer("sine", 250, 700, 0.18)],
    "flap": [Layer("noise", 500, 1500, 0.12, attack=0.02), Layer("triangle", 300, 560, 0.11)],
    "land": [Layer("sine", 170, 60, 0.11), Layer("noise", 800, 250, 0.08, gain=0.7)],
    "step": [Layer("noise", 900, 400, 0.08, decay=4), Layer("sine", 190, 110, 0.08)],
    "dash": [
        Layer("noise", 500, 3600, 0.24, attack=0.05, decay=2),
        Layer("saw", 140, 420, 0.2, gain=0.15),
    ],
    "bounce": [
        Layer("sine", 190, 540, 0.17, vibrato=0.07),
        Layer("triangle", 380, 1080, 0.09, gain=0.4),
    ],
    "coin": [*_notes("square", (84, 91), 0.06, 0.26, 0.6), *_notes("sine", (84, 91), 0.06, 0.3)],
    "eat": [
        Layer("triangle", 520, 240, 0.07),
        Layer("noise", 2200, 900, 0.04, gain=0.6),
        Layer("triangle", 330, 720, 0.09, 0.08),
        Layer("noise", 2600, 900, 0.04, 0.08, 0.4),
    ],
    "pop": [Layer("sine", 340, 1300, 0.07), Layer("noise", 2600, 1500, 0.02, gain=0.5)],
    "match": [*_chimes((76, 81, 85, 88), 0.05, 0.3)],
    "heal": [
        *_chimes((72, 76, 79, 84), 0.09, 0.45),
        Layer("sine", 262, 524, 0.5, gain=0.4, attack=0.1),
    ],
    "powerup": [
        *_notes("pulse", (60, 67, 72, 64, 71, 76, 67, 74, 79, 84), 0.04, 0.25),
        Layer("triangle", 130, 520, 0.5, decay=1),
    ],
    "magic": [
        *_chimes((86, 93, 90, 98, 95, 102), 0.04, 0.28),
        Layer("noise", 2500, 7000, 0.4, gain=0.3, attack=0.08),
    ],
    "shoot": [Layer("pulse", 1050, 260, 0.12), Layer("noise", 3500, 1200, 0.04, gain=0.6)],
    "laser": [Layer("saw", 2100, 220, 0.22), Layer("sine", 2160, 240, 0.22, vibrato=0.04)],
    "swing": [Layer("noise", 3600, 700, 0.17, attack=0.04, decay=2.5)],
    "hit": [Layer("noise", 2600, 500, 0.1, decay=4), Layer("square", 280, 80, 0.11, gain=0.8)],
    "hurt": [
        Layer("saw", 440, 105, 0.3, vibrato=0.1, decay=2),
        Layer("noise", 1700, 300, 0.15),
        Layer("sine", 160, 55, 0.2),
    ],
    "break": [
        Layer("triangle", 260, 90, 0.09),
        *(Layer("noise", 4200 - 600 * n, 1200, 0.11, 0.05 * n, 1 - 0.2 * n, 5) for n in range(4)),
    ],
    "explosion": [
        Layer("noise", 1500, 90, 0.7, decay=3.5),
        Layer("sine", 130, 34, 0.45),
        Layer("noise", 4500, 900, 0.12, gain=0.5),
    ],
    "splash": [
        Layer("noise", 3200, 800, 0.4, attack=0.015, decay=4),
        *(
            Layer("sine", 380 + 170 * n, 900 + 260 * n, 0.06, 0.03 + 0.08 * n, 0.5 - 0.13 * n)
            for n in range(3)
        ),
    ],
    "click": [Layer("triangle", 1150, 850, 0.06, decay=3)],
    "error": [*_notes("square", (54, 49), 0.11, 0.2)],
    "alarm": [*_notes("pulse", (81, 75, 81, 75), 0.14, 0.2)],
    "start": [
        *_notes("pulse", (67, 72, 79), 0.09, 0.35),
        *_notes("triangle", (55, 60, 67), 0.09, 0.35),
    ],
    "win": [
        *_notes("pulse", (67, 72, 76, 79, 76, 84), 0.1, 0.7),
        *_notes("square", (64, 67, 72, 76, 72, 76), 0.1, 0.7, 0.45),
        *_notes("triangle", (48, 55, 60), 0.25, 0.7),
    ],
    "lose": [
        *_notes("square", (67, 63, 60), 0.19, 0.24, 0.7),
        *_notes("triangle", (55, 51, 48), 0.19, 0.24),
        Layer("square", 247, 175, 0.6, 0.57, 0.7, 2.5, vibrato=0.02),
        Layer("triangle", 123, 87, 0.6, 0.57),
    ],
}
EFFECTS = tuple(_RECIPES)
_ALIASES = {
    "coin": "pickup collect score point gem catch star",
    "lose": "gameover death die fail defeat",
    "win": "victory success complete clear goal",
    "powerup": "levelup upgrade bonus",
    "shoot": "shot fire gun throw",
    "explosion": "explode boom blast crash bomb",
    "hurt": "damage ouch",
    "click": "select button blip menu tap tick move",
    "dash": "whoosh boost",
    "swing": "slash attack sword",
    "magic": "spell sparkle teleport",
    "error": "miss wrong",
    "match": "merge combo chime",
    "hit": "punch impact",
    "break": "smash shatter",
}
_NAMES = {name: name for name in EFFECTS} | {
    alias: name for name, aliases in _ALIASES.items() for alias in aliases.split()
}


def _effect_name(text: str) -> str:
    """Finds the effect that a name such as `Game Over` or `enemy_hit` asks for."""
    words = "".join(each if each.isalpha() else " " for each in text.lower()).split()
    for word in ("".join(words), "".join(words[-2:]), *reversed(words)):
        if word in _NAMES:
            return _NAMES[word]
    raise UsageError(f"`{text[:60]}` is no effect. {suggest(text[:60], [*EFFECTS])}")


def effect(name: str, seed: int = 0, pitch: float = 1, length: float = 1) -> Sound:
    """Synthesises an effect. `pitch` and `length` are factors, and each seed is a variation."""
    name = _effect_name(name)
    for label, factor in (("pitch", pitch), ("length", length)):
        if not 0.25 <= factor <= 4:
            raise UsageError(f"An effect's {label} is a factor from 0.25 to 4, not {factor}.")
    rng = random.Random(f"{name} {seed}")
    swaps = {}
    if seed:
        pitch *= 2 ** (rng.uniform(-3, 3) / 12)
        length *= rng.uniform(0.88, 1.15)
        swaps = {shape: rng.choice(("square", "pulse")) for shape in ("square", "pulse")}
    layers = _RECIPES[name]
    mix = np.zeros(round(max(each.at + each.seconds for each in layers) * length * RATE) + 2)
    for layer in layers:
        shape = swaps.get(layer.shape, layer.shape)
        samples = _render(layer, shape, pitch, length, rng.getrandbits(32))
        start = round(layer.at * length * RATE)
        mix[start : start + len(samples)] += samples
    return Sound(levelled(faded(mix - mix.mean(), 0.001), EFFECT_LUFS), about=name)


def _render(layer: Layer, shape: str, pitch: float, length: float, seed: int) -> Samples:
    time = sample_times(layer.seconds * length)
    progress = time / time[-1]
    frequency = pitch * layer.start * (layer.end / layer.start) ** progress
    if shape == "noise":  # a filter sweep, as a cross-fade through three bands
        wave: Samples = np.zeros(len(time))
        for index, centre in enumerate(frequency[[0, len(time) // 2, -1]]):
            share = np.maximum(1 - np.abs(progress * 2 - index), 0)
            wave += noise(len(time), centre / 2, centre * 1.4, seed) * share * 1.5
    else:
        wave = oscillator(shape, frequency * (1 + layer.vibrato * np.sin(2 * np.pi * 26 * time)))
    shaped = wave * layer.gain * np.exp(-layer.decay * progress)
    return faded(shaped, layer.attack * length, layer.seconds * length / 4)
