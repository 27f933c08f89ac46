"""Edits an asset that has frames, so that the result has them too."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..imaging import sprite_edits
from ..imaging.edits import resized_size
from ..imaging.files import decode, png, read_bytes
from ..imaging.palette import find_palette, hex_colour, parse_colour
from ..imaging.pipeline import process
from ..imaging.sheets import Sprite, pack
from ..imaging.steps import ImageSteps, Processed
from ..records.errors import UsageError
from ..records.sprites import CLIPS
from .atlases import read_sprite


def edit_with_clips(picture: Path, sheet: Path, data: Path, steps: ImageSteps) -> Processed:
    """`steps` flip, resize, recolour or outline. `picture` is the still, or else the sheet."""
    if steps.colours:  # one palette, or the still and its clips would differ
        palette = find_palette(decode(read_bytes(sheet), sheet.name), steps.colours)
        steps = replace(steps, colours=None, palette=tuple(map(hex_colour, palette)))
    if steps.palette:
        pixels, atlas = process(sheet, sheet.name, steps).files[".png"], read_bytes(data)
    else:
        packed, atlas = pack(_reshaped(read_sprite(sheet, data), picture, steps))
        pixels = png(np.ascontiguousarray(packed))
    if picture == sheet:
        return Processed({".png": pixels, ".json": atlas})
    still = process(picture, picture.name, steps)
    return replace(still, files=still.files | {f"{CLIPS}.png": pixels, f"{CLIPS}.json": atlas})


def _reshaped(sprite: Sprite, picture: Path, steps: ImageSteps) -> Sprite:
    if not sprite.frames:
        raise UsageError(f"The atlas of {picture.name} lists no frames.")
    if steps.size:
        body = sprite_edits.body_of(sprite)
        width, height = resized_size(body.w, body.h, *steps.size)
        return sprite_edits.scaled(sprite, width / body.w, height / body.h)
    if sprite.traits.tileset:
        raise UsageError(f"{picture.name} is a tileset, whose tiles would no longer join.")
    if steps.outline:
        return sprite_edits.outlined(sprite, parse_colour(steps.outline), steps.outline_width)
    return sprite_edits.flipped(sprite, steps.flip == "vertical")
