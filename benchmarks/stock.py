"""The CPU time and size of a whole game's assets, and the levels and seams of its music.

python -m benchmarks.stock [--quick]
"""

import io
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import soundfile
from playloom.runtime.assets.stock.backdrops import backdrop
from playloom.runtime.assets.stock.extras import make_extra
from playloom.runtime.assets.stock.figures.descriptions import describe
from playloom.runtime.assets.stock.figures.making import draw_figure
from playloom.runtime.assets.stock.figures.shading import Finish
from playloom.runtime.assets.stock.png import png
from playloom.runtime.assets.stock.scene_settings import Setting, scene_settings
from playloom.runtime.assets.stock.scenery import SceneryPainter
from playloom.runtime.assets.stock.specs import Look, Style
from playloom.runtime.assets.stock.sprites import sprite
from playloom.runtime.audio.compose import music
from playloom.runtime.audio.effects import EFFECTS as ALL_EFFECTS
from playloom.runtime.audio.effects import effect
from playloom.runtime.audio.files import encode
from playloom.runtime.audio.loudness import EFFECT_LUFS, MUSIC_LUFS, loudness
from playloom.runtime.audio.moods import MOODS
from playloom.runtime.audio.synth import RATE, Samples

from benchmarks.baseline import BASELINE, export

EFFECTS = ("jump", "coin", "hit", "hurt", "shoot", "powerup", "win", "lose")
_TIME_BASELINE = """
import statistics, sys, time, timeit
from benchmarks.stock import scene_settings, whole_game
places = list(scene_settings().values())[:: int(sys.argv[2])]
timers = (timeit.Timer(lambda: whole_game(p, sys.argv[1]), timer=time.process_time) for p in places)
print(statistics.median(timer.timeit(1) for timer in timers))
"""


def whole_game(place: Setting, style: Style) -> list[bytes]:
    cast = filter(None, map(describe, (place.heroes[0], *place.enemies[:4])))
    figures = [draw_figure(each, 96, Finish(style, place.palette)) for each in cast]
    clips = [content for each in figures for content in each.companions().values()]
    items = (*place.pickups[:4], place.shots[0])
    pictures = [sprite(each, 96, place.palette, style) for each in items]
    pictures += [each.still for each in figures]
    pictures += [layer.image for layer in backdrop(place, style=style)]
    parts = list(SceneryPainter(place, Look(style=style)).parts("tiles", props=True))
    pictures += [part.image for part in parts]
    clips += [atlas for part in parts for atlas in part.companions.values()]
    for name in ("effects", "panels"):
        [made] = make_extra(name, Look(style=style), place)
        clips += made.asset.files.values()
    sounds = [encode(effect(name)) for name in EFFECTS]
    return [*map(png, pictures), *clips, *sounds, encode(music(place.mood), "ogg")]


def zipped(files: list[bytes]) -> int:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, content in enumerate(files):
            archive.writestr(str(number), content)
    return buffer.tell()


def report(label: str, values: list[float], digits: int) -> None:
    middle, most = statistics.median(values), max(values)
    print(f"{label}: median {middle:.{digits}f}, most {most:.{digits}f} (n={len(values)})")


def resemblance(samples: Samples) -> float:
    """How alike a loop and itself are at the worst shift of 4 s or more, where 1 is a repeat."""
    spectrum = np.abs(np.fft.rfft(samples))
    alike = np.fft.irfft(spectrum**2)
    return float(alike[4 * RATE : -4 * RATE].max() / alike[0])


def report_sound(step: int) -> None:
    figures: dict[str, list[float]] = defaultdict(list)
    for index, mood in enumerate(list(MOODS)[::step]):
        for variant in ("", ("calm", "tense", "boss")[index % 3]):
            start = time.process_time()
            content = encode(music(mood, 11 + index, variant=variant), "ogg")
            figures["CPU seconds"].append(time.process_time() - start)
            samples, _ = soundfile.read(io.BytesIO(content))
            seam = abs(samples[0] - samples[-1]) / np.abs(np.diff(samples)).mean()
            for label, value in {
                "KB": len(content) / 1000,
                "seconds": len(samples) / RATE,
                "peak (1 clips)": np.abs(samples).max(),
                "LU from the target": abs(loudness(samples) - MUSIC_LUFS),
                "step at the seam, over the mean step": seam,
                "likeness to itself (1 repeats)": resemblance(samples),
            }.items():
                figures[label].append(float(value))
    for label, values in figures.items():
        report(f"decoded loop, {label}", values, 2)
    misses = [abs(loudness(effect(name).samples) - EFFECT_LUFS) for name in ALL_EFFECTS]
    report("effect, LU from the target", misses, 2)


def baseline_seconds(style: Style, step: int) -> float:
    """The median CPU time of the baseline commit's own `whole_game`."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-c", _TIME_BASELINE, style, str(step)]
        return float(subprocess.check_output(command, cwd=export(BASELINE, Path(folder))))


def main() -> None:
    step = 6 if "--quick" in sys.argv else 1
    for style in ("smooth", "pixel"):
        seconds, sizes = [], []
        for place in list(scene_settings().values())[::step]:
            start = time.process_time()
            files = whole_game(place, style)
            seconds.append(time.process_time() - start)
            sizes.append(zipped(files) / 1000)
        report(f"{style} game, CPU seconds", seconds, 2)
        ratio = statistics.median(seconds) / (before := baseline_seconds(style, step))
        print(f"{style} game, to {BASELINE}'s {before:.2f} CPU seconds: {ratio:.2f}")
        report(f"{style} game, zipped KB", sizes, 0)
    report_sound(step)
    print(f"scipy loaded: {'scipy' in sys.modules}")


if __name__ == "__main__":
    main()
