"""Makes the effects and music that specs describe, with a picture of their waveforms."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from PIL import Image, ImageDraw
from pydantic import JsonValue

from ...audio.compose import music
from ...audio.effects import effect
from ...audio.files import encode, waveform
from ...audio.notation import read_parts, read_score
from ...audio.score import render_score
from ...audio.synth import Sound
from ...records.assets import OWN, Origin, Source
from ...records.errors import UsageError
from ..saving import NewAsset, asset_path
from .contact_sheets import contact_sheet
from .png import png
from .specs import Batch, EffectSpec, MadeAsset, MusicSpec


def make_sounds(
    effects: Sequence[EffectSpec] = (), loops: Sequence[MusicSpec] = (), music_as: str = "ogg"
) -> Batch:
    batch = Batch()
    for spec in effects:
        batch.attempt(spec.name, partial(_effect, spec))
    for loop in loops:
        batch.attempt(loop.name, partial(_music, loop, music_as))
    if batch.made:
        waves = [(each.path.rpartition("/")[2], _wave(each.content)) for each in batch.assets]
        batch.sheet = png(contact_sheet(waves, "#20242e", sizes=False))
    return batch


def _effect(spec: EffectSpec) -> Iterator[MadeAsset]:
    path = asset_path(spec.name, ".wav")
    sound = effect(spec.like or path.removesuffix(".wav"), spec.seed, spec.pitch, spec.length)
    yield _made(path, sound, "generated", effects=[spec.model_dump(exclude_defaults=True)])


def _music(spec: MusicSpec, suffix: str) -> Iterator[MadeAsset]:
    path = asset_path(spec.name, f".{suffix}")
    if spec.notes.strip():
        if spec.key:
            raise UsageError("Written notes have their own key. Leave `key` out.")
        if spec.variants:
            raise UsageError("Variants are made from a mood's theme, not from written notes.")
        tempo = 120 if spec.tempo is None else spec.tempo
        sound = render_score(read_score(read_parts(spec.notes), tempo))
    else:
        sound = music(spec.mood, spec.seed, spec.tempo, spec.key)
    source: Source = "drawn" if spec.notes.strip() else "generated"
    inputs = spec.model_dump(exclude_defaults=True)
    yield _made(path, sound, source, music=[inputs])
    for variant in dict.fromkeys(spec.variants):
        sound = music(spec.mood, spec.seed, spec.tempo, spec.key, variant)
        name = f"{path.rpartition('.')[0]}-{variant}.{suffix}"
        yield _made(name, sound, source, music=[inputs])


def _made(path: str, sound: Sound, source: Source, **inputs: JsonValue) -> MadeAsset:
    content = encode(sound, path.rpartition(".")[2])
    origin = Origin(
        source=source, prompt=sound.about, licence=OWN, maker="make_sounds", inputs=inputs
    )
    peak = 20 * np.log10(np.abs(sound.samples).max())
    size = f"{sound.seconds:.2f} s, {len(content) / 1000:.0f} KB"
    about = f"{size}, peak {peak:.0f} dB, {sound.about}"
    return MadeAsset(NewAsset(path, content, origin), about)


def _wave(content: bytes) -> Image.Image:
    picture = Image.new("RGBA", (128, 96), "#2d3342")
    pen = ImageDraw.Draw(picture)
    for x, peak in enumerate(waveform(content, 128)):
        pen.line([(x, 48 - peak * 48), (x, 48 + peak * 48)], "#6fd8c8")
    return picture
