"""Draws a figure in a pose: puts its bones' layers together, with shadows, lines and an outline."""

from dataclasses import dataclass, field

import numpy as np
from PIL import Image

from ....imaging.edits import bounds, dilate
from .layers import (
    CODE,
    DEPTH_SHIFT,
    DEPTH_STEPS,
    SHAPE_SHIFT,
    Layer,
    Materials,
    draw_layer,
    with_face,
)
from .recipes import Figure
from .rigs import Pose, placed
from .shading import LINE, SHADOW, TEXTURES, TONES, Finish, colour_table
from .shapes import FEATURES, Array, rotation
from .solids import Grid

_SCREEN = np.diag([1.0, -1.0, 1.0])


@dataclass(frozen=True)
class Camera:
    spin: float
    pitch: float
    turn: float = 0
    pose: Pose = field(default_factory=Pose)
    """What a figure adds to every pose for this camera, such as a look up at it."""

    @property
    def axes(self) -> Array:
        return _SCREEN @ rotation(self.turn, -self.pitch, self.spin)


class Painter:
    """Draws at `unit` samples to a figure's unit, and keeps each layer for the next pose."""

    def __init__(self, figure: Figure, unit: float, finish: Finish, edge: int = 0) -> None:
        self.figure, self.unit, self.finish, self.edge = figure, unit, finish, edge
        self.pixel = finish.style == "pixel"
        self.materials = Materials(figure)
        self._layers: dict[tuple[object, ...], Layer] = {}
        self._table: Grid | None = None
        self.level: float | None = None
        """How light the figure is, which chooses its outline. By default, its first picture's."""

    def flat(self, pose: Pose, camera: Camera, only: tuple[str, ...] = ()) -> Layer:
        """The bones together, cropped. The figure stands at 0, 0."""
        pose, view = pose.plus(camera.pose), camera.axes
        screen = rotation(-pose.of("root").get("tip", 0)) @ view * self.unit
        mood, placements = pose.mood or self.figure.settings["mood"], []
        for number, (bone, axes, origin) in enumerate(placed(self.figure, pose)):
            if only and bone.name not in only:
                continue
            matrix = screen @ axes
            key = (bone.shapes, matrix.round(3).tobytes())
            if key not in self._layers:
                self._layers[key] = draw_layer(
                    bone, matrix, view, self.unit, self.materials, self.pixel
                )
            layer = self._layers[key]
            if any(shape.kind in FEATURES for shape in bone.shapes):
                layer = with_face(layer, bone, matrix, self.unit, self.materials, mood)
            x, y, z = (screen @ origin).tolist()
            lift = round(z / self.unit * DEPTH_STEPS) << DEPTH_SHIFT
            tagged = (layer.pixels ^ (number * 37 % 256 << SHAPE_SHIFT)) + lift
            tagged *= layer.pixels > 0
            placements.append(Layer(layer.left + round(x), layer.top + round(y), tagged))
        return _merged(placements)

    def picture(self, layer: Layer) -> Layer:
        """Colours it. A smooth picture has a pixel for two samples each way."""
        step = 1 if self.pixel else 2
        reach = max(round(self.unit * 1.1), 1)
        margin = max(self.edge, reach) + 1
        left, top = (layer.left - margin) // step * step, (layer.top - margin) // step * step
        (rows, columns), x, y = layer.pixels.shape, layer.left - left, layer.top - top
        size = (-((y + rows + margin) // -step) * step, -((x + columns + margin) // -step) * step)
        whole = np.zeros(size, np.int32)
        whole[y : y + rows, x : x + columns] = layer.pixels
        codes = self._shaded(whole, reach)
        solid = grown = (whole > 0).view(np.uint8)
        for count in range(self.edge):
            grown = dilate(grown, square=count % 5 % 2 == 1)
        codes += grown - solid
        rgba = self._colours(layer).take(codes).view(np.uint8).reshape(*size, 4)
        if step > 1:
            # Alpha is all or nothing, and clear is black, so the pixels are premultiplied already.
            large = Image.frombuffer("RGBa", size[::-1], rgba.tobytes(), "raw", "RGBa", 0, 1)
            rgba = np.asarray(large.reduce(step).convert("RGBA"))
        x, y, width, height = bounds(rgba[..., 3] > 0) or (0, 0, 1, 1)
        return Layer(left // step + x, top // step + y, rgba[y : y + height, x : x + width])

    def _shaded(self, whole: Grid, reach: int) -> Grid:
        """Adds the shadow that a nearer shape casts, and the line along its edge."""
        flat, width = whole.ravel(), whole.shape[1]
        depth = (flat >> DEPTH_SHIFT).astype(np.int16)
        shape, codes = (flat >> SHAPE_SHIFT).astype(np.uint8), (flat & CODE).astype(np.int16)

        def under(offsets: list[int], gap: float) -> Grid:
            found, limit = np.zeros(flat.shape, bool), depth + round(gap * DEPTH_STEPS)
            for offset in offsets:
                here, there = slice(abs(offset), None), slice(-abs(offset))
                if offset < 0:
                    here, there = there, here
                found[here] |= (depth[there] > limit[here]) & (shape[there] != shape[here])
            return found & (flat > 0)

        colours = codes // TONES
        matt = (self.materials.textures != TEXTURES.index("glow")).take(colours) & (colours > 1)
        cast = under([reach * width + reach // 2], 1.2) & matt
        np.copyto(codes, colours * TONES + SHADOW, where=cast)
        line = max(round(self.edge * 0.42), 1)
        offsets = [line, -line, line * width, -line * width]
        lined = under(offsets, 3.4 if self.pixel else 0.85) & (colours > 1)
        np.copyto(codes, colours * TONES + np.where(matt, LINE, SHADOW), where=lined)
        return codes.reshape(whole.shape)

    def _colours(self, first: Layer) -> Grid:
        if self._table is None:
            colours = (first.pixels[first.pixels > 0] & CODE) // TONES
            if self.level is None:
                self.level = float(np.median(self.materials.levels[colours])) if colours.size else 1
            edge = self.finish.edge(self.level)
            self._table = colour_table(self.materials.colours, edge, self.finish)
        return self._table


def _merged(layers: list[Layer]) -> Layer:
    layers = layers or [Layer(0, 0, np.zeros((1, 1), np.int32))]
    left, top = min(each.left for each in layers), min(each.top for each in layers)
    width = max(each.left + each.pixels.shape[1] for each in layers) - left
    height = max(each.top + len(each.pixels) for each in layers) - top
    whole = np.zeros((height, width), np.int32)
    for each in layers:
        (rows, columns), x, y = each.pixels.shape, each.left - left, each.top - top
        area = whole[y : y + rows, x : x + columns]
        np.maximum(area, each.pixels, out=area)
    x, y, width, height = bounds(whole > 0) or (0, 0, 1, 1)
    return Layer(left + x, top + y, whole[y : y + height, x : x + width])
