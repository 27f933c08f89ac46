"""Draws one bone: its solids, their paint and texture, and a face.

A pixel is one integer that holds its depth, then its shape's number, then its colour and tone.
So `maximum` puts the nearer of two layers in front.
"""

from dataclasses import dataclass

import numpy as np

from ..colours import lightness, shade
from . import faces
from .recipes import Bone, Figure, colour_of
from .shading import BASE, TEXELS, TEXTURES, TONES, textures, tone_table
from .shapes import FEATURES, PAINTS, Array, Shape
from .solids import Grid, patches

SHAPE_SHIFT, DEPTH_SHIFT = 11, 19
CODE = (1 << SHAPE_SHIFT) - 1
DEPTH_STEPS = 16
"""In one unit of a figure."""
_SHUT = ("happy", "blink", "hurt", "dead")
_MIDDLE = 2048
_FEATURE_REACH = 2.4
"""How far a surface may be from an eye's place, in depth, and still show the eye."""


@dataclass(frozen=True)
class Layer:
    left: int
    top: int
    pixels: Grid


class Materials:
    """Numbers a figure's colours from 1."""

    def __init__(self, figure: Figure) -> None:
        shapes = [shape for bone in figure.bones for shape in bone.shapes]
        names = ["dark", "white", "tongue"]
        for shape in shapes:
            names += shape.card.colours if shape.card else [shape.colour]
        self.numbers = {name: number for number, name in enumerate(dict.fromkeys(names), 1)}
        found = [colour_of(name, figure.settings) for name in self.numbers]
        self.colours = [shade(colour, steps * 0.11) for colour, steps, _ in found]
        self.textures = np.array([0, *(TEXTURES.index(texture) for _, _, texture in found)])
        self.levels = np.array([0, *map(lightness, self.colours)])


def draw_layer(
    bone: Bone, matrix: Array, camera: Array, unit: float, materials: Materials, pixel: bool
) -> Layer:
    """`matrix` takes the bone's axes to pixels, of which a figure's unit has `unit`."""
    solids = [shape for shape in bone.shapes if shape.kind not in (*PAINTS, *FEATURES)]
    found = [(n, patch) for n, shape in enumerate(solids, 1) for patch in patches(shape, matrix)]
    if not found:
        return Layer(0, 0, np.zeros((1, 1), np.int32))
    left, top = min(p.left for _, p in found), min(p.top for _, p in found)
    width = max(p.left + p.depth.shape[1] for _, p in found) - left
    height = max(p.top + len(p.depth) for _, p in found) - top
    depth = np.full((height, width), -1e6, np.float32)
    light, tags = np.zeros_like(depth), np.zeros(depth.shape, np.int32)
    for number, patch in found:
        (rows, columns), shape = patch.depth.shape, solids[number - 1]
        x, y = patch.left - left, patch.top - top
        area = np.s_[y : y + rows, x : x + columns]
        nearer = patch.covered & (patch.depth > depth[area])
        np.copyto(depth[area], patch.depth, where=nearer)
        np.copyto(light[area], patch.light, where=nearer)
        colour: int | Grid
        if shape.card and patch.colours is not None:
            table = [0, *(materials.numbers[each] for each in shape.card.colours)]
            colour = np.array(table, np.int32)[patch.colours]
        else:
            colour = materials.numbers[shape.colour]
        np.copyto(tags[area], colour + (number % 128 << 8), where=nearer)
    where = np.flatnonzero(tags)
    tag, z = tags.take(where), depth.take(where)
    down = where // width
    points = np.array([where - down * width + (left + 0.5), down + (top + 0.5), z], np.float32)
    local = np.linalg.inv(matrix).astype(np.float32) @ points
    colours = _painted(tag & 255, local, bone, materials)
    kinds = materials.textures.take(colours)
    u, v = (camera[:2].astype(np.float32) @ local * TEXELS + 640).astype(np.int32) & 63
    grain = textures().take((kinds << 12) + (v << 6) + u)
    lit = light.take(where) + (grain * 0.45 if pixel else grain) + (bone.name == "head") * 0.07
    levels = np.minimum(np.maximum(lit * 32 + 32, 0), 63).astype(np.int32)
    tones = tone_table(pixel).take((kinds << 6) + levels)
    steps = (z * (DEPTH_STEPS / unit) + _MIDDLE).astype(np.int32)
    pixels = np.zeros(depth.shape, np.int32)
    pixels.put(where, (steps << DEPTH_SHIFT) + (tag >> 8 << SHAPE_SHIFT) + colours * TONES + tones)
    return Layer(left, top, pixels)


def _painted(colours: Grid, local: Grid, bone: Bone, materials: Materials) -> Grid:
    painted = colours.copy()
    for shape in bone.shapes:
        if shape.kind in PAINTS and shape.on in materials.numbers:
            inside = _inside(shape, local) & (colours == materials.numbers[shape.on])
            painted[inside] = materials.numbers[shape.colour]
    return painted


def _inside(paint: Shape, local: Grid) -> Grid:
    first = paint.numbers[0]
    if paint.kind == "paint":
        inverse = np.linalg.inv(paint.basis @ paint.numbers[1:])
        offset = inverse @ paint.basis @ first
        x, y, z = inverse.astype(np.float32) @ local - offset.astype(np.float32)[:, None]
        return np.asarray(x * x + y * y + z * z < 1)
    if paint.kind == "stripes":
        step = np.array(first, np.float32)
        along = step / (step @ step) @ local
        return np.asarray(along - np.floor(along) < paint.numbers[1][0])
    x, y, z = np.cos(local * np.float32(6.283 / first[0]) + np.float32(1))
    return np.asarray(x * y + y * z + z * x > 1.7 - 3 * paint.numbers[1][0])


def with_face(
    layer: Layer, bone: Bone, matrix: Array, unit: float, materials: Materials, mood: str
) -> Layer:
    pixels = layer.pixels.copy()
    scale = float(np.linalg.norm(matrix[:2])) / 2**0.5
    for shape in bone.shapes:
        if shape.kind not in FEATURES or not shape.numbers[1][0]:
            continue
        (x, y, z), radius = shape.numbers[0], round(shape.numbers[1][0] * scale, 1)
        inks = np.array([0, 1, 2, materials.numbers[shape.colour], 3]) * TONES + BASE
        for across in {z, -z}:
            outward = matrix @ (max(x, 4.0), 0, across * 0.8)
            facing = float(outward[2] / np.linalg.norm(outward))
            if facing < 0.1:
                continue
            narrow = round(min(0.5 + facing * 0.6, 1), 1)
            place = matrix @ (x, y, across)
            if shape.kind == "eye":
                stamp = faces.eye(mood, shape.colour, radius, narrow, across < 0)
            else:
                stamp = faces.mouth(mood, radius, narrow)
            rows, columns = np.nonzero(stamp)
            ink = inks[stamp[rows, columns]]
            rows = rows + round(place[1] - len(stamp) / 2) - layer.top
            columns = columns + round(place[0] - stamp.shape[1] / 2) - layer.left
            fits = (rows >= 0) & (rows < len(pixels)) & (columns >= 0) & (columns < pixels.shape[1])
            rows, columns, ink = rows[fits], columns[fits], ink[fits]
            under = pixels[rows, columns]
            gap = ((under >> DEPTH_SHIFT) - _MIDDLE) / DEPTH_STEPS - place[2] / unit
            if (
                shape.kind == "eye" and mood in _SHUT
            ):  # a shut eye would vanish on a mask or dark fur
                on_dark = materials.levels[(under & CODE) // TONES] < 0.3
                ink = np.where(on_dark & (ink == inks[faces.DARK]), inks[faces.WHITE], ink)
            shows = (gap < _FEATURE_REACH * scale / unit) & (under > 0)
            pixels[rows, columns] = np.where(shows, under & ~CODE | ink, under)
    return Layer(layer.left, layer.top, pixels)
