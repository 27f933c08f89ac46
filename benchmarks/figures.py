"""Draws every frame of every stock figure on sheets, and measures their CPU time and size.

python -m benchmarks.figures FOLDER [--style smooth|pixel] [--view side|top|front] [WORDS...]
"""

import argparse
import statistics
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from playloom.runtime.assets.stock.figures.descriptions import describe
from playloom.runtime.assets.stock.figures.making import draw_figure
from playloom.runtime.assets.stock.figures.shading import Finish
from playloom.runtime.assets.stock.things import figure_recipes
from playloom.runtime.imaging.edits import trim
from playloom.runtime.imaging.sheets import Sprite

ROWS = 20


def strips(sprite: Sprite) -> list[Image.Image]:
    """One for each direction. A frame keeps its height above the ground."""
    clips = sprite.traits.clips.values()
    ways = zip(*([clip.frames, *clip.directions.values()] for clip in clips), strict=True)
    found = []
    for way in ways:
        frames = [sprite.frames[name] for names in way for name in names]
        narrow = (np.pad(f[:, f[..., 3].any(0)], ((0, 0), (0, 3), (0, 0))) for f in frames)
        found.append(Image.fromarray(trim(np.concatenate(list(narrow), 1))))
    return found


def sheet(rows: list[tuple[str, Image.Image]]) -> Image.Image:
    size = max(row.width for _, row in rows) + 70, sum(row.height for _, row in rows)
    whole, y = Image.new("RGB", size, "#9fb8a8"), 0
    for name, row in rows:
        whole.paste(row, (70, y), row)
        ImageDraw.Draw(whole).text((2, y + row.height // 2), name[:12], "black")
        y += row.height
    return whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--style", choices=("smooth", "pixel"), default="smooth")
    parser.add_argument("--view", choices=("side", "top", "front"), default="side")
    parser.add_argument("--size", type=int, default=96)
    options = parser.parse_intermixed_args()
    rows, seconds, sizes = [], [], []
    for words in options.words or figure_recipes():
        if not (figure := describe(words)):
            parser.error(f"{words} is no figure")
        start = time.process_time()
        drawn = draw_figure(figure, options.size, Finish(options.style), options.view, "right")
        sizes.append(sum(map(len, drawn.companions().values())) / 1000)
        seconds.append(time.process_time() - start)
        rows += [(words, strip) for strip in strips(drawn.sprite)]
    options.folder.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(rows), ROWS):
        name = f"{options.view}-{options.style}-{start // ROWS:02}.png"
        sheet(rows[start : start + ROWS]).save(options.folder / name, compress_level=1)
    print(f"CPU seconds a figure: median {statistics.median(seconds):.3f}, most {max(seconds):.3f}")
    print(f"KB of clips: median {statistics.median(sizes):.0f}, most {max(sizes):.0f}")


if __name__ == "__main__":
    main()
