"""python -m benchmarks.imaging FOLDER_OF_1X_ART [--seed N] [--photos FOLDER] [--quick]

With `--part`, the folder is a checkout of sparklinlabs/superpowers-asset-packs (CC0).
With `perfect-pixel` installed, it is given the same pictures in the same run.
"""

import argparse
import os
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the pool, so that CPU time is time

from tests.support.pixel_art import load

from . import accuracy, scaling, split

PARTS = ("snap", "cutout", "slice", "scaling")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("art", type=Path, help="a folder of true 1x PNGs")
parser.add_argument("--photos", type=Path, help="a folder of pictures with no grid")
parser.add_argument("--part", choices=split.PARTS, help="which part of the packs to measure")
parser.add_argument("--files", type=int, default=100, help="how many files of that part")
parser.add_argument("--seed", type=int, default=2)
parser.add_argument("--only", choices=PARTS, action="append")
parser.add_argument("--quick", action="store_true")
options = parser.parse_args()

if options.part:
    art = split.art_in(options.art, options.part, options.files)
else:
    art = {file.name: load(file) for file in sorted(options.art.glob("*.png"))}
art = dict(list(art.items())[:: 4 if options.quick else 1])
photos = [load(file) for file in sorted(options.photos.iterdir())] if options.photos else []
if not art:
    parser.error(f"{options.art} holds no PNGs")
parts = options.only or PARTS
if "snap" in parts:
    accuracy.snapping(art, photos, options.seed)
if "cutout" in parts:
    accuracy.cutting(art, options.seed)
if "slice" in parts:
    accuracy.slicing(art, options.seed)
if "scaling" in parts:
    scaling.with_pixels((512, 1024) if options.quick else (1024, 2048, 4096))
    scaling.with_cores(8 if options.quick else 32)
