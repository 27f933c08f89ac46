"""Draws a map as a picture, as the kit's maps.js draws it in a game."""

import math
from functools import cache

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont

from ...imaging.files import Pixels
from ...imaging.sheets import Sprite
from ...records.maps import FLIP, MIRROR, TRANSPOSE, TURN_60, TURN_120, Layer, MapObject, TileMap

SIDE = 1600
_MARK = (255, 235, 59, 255)
_MAX_LABELS = 60
_MAX_REPEATS = 64


def render(tile_map: TileMap, art: Sprite, side: int = SIDE, marks: bool = True) -> Pixels:
    """At most `side` pixels long. `marks` outlines and names the objects that are not drawn."""
    painter = _Painter(tile_map, art, side)
    for layer in tile_map.layers:
        if layer.visible:
            painter.layer(layer)
    if marks:
        painter.mark([each for layer in tile_map.layers for each in layer.objects])
    return np.asarray(painter.canvas)


class _Painter:
    def __init__(self, tile_map: TileMap, art: Sprite, side: int) -> None:
        self.map, self.art, box = tile_map, art, tile_map.bounds
        room = side / max(box.w, box.h)
        self.scale = room if room < 1 else int(room)
        size = math.ceil(box.w * self.scale), math.ceil(box.h * self.scale)
        self.canvas = Image.new("RGBA", size, ImageColor.getrgb(tile_map.background or "#0000"))
        self.flipped = cache(self._flipped)

    def _flipped(self, tile: int, flips: int, opacity: float) -> Image.Image:
        name = self.map.tiles[tile].name
        clip = self.art.traits.clips.get(name)
        pixels = self.art.frames[clip.frames[0] if clip else name]
        pixels = pixels.swapaxes(0, 1) if flips & TRANSPOSE else pixels
        pixels = pixels[:: -1 if flips & FLIP else 1, :: -1 if flips & MIRROR else 1].copy()
        pixels[..., 3] = pixels[..., 3] * min(max(opacity, 0), 1)
        return Image.fromarray(pixels)

    def _at(self, x: float, y: float) -> tuple[float, float]:
        return (x - self.map.bounds.x) * self.scale, (y - self.map.bounds.y) * self.scale

    def layer(self, layer: Layer) -> None:
        @cache
        def scaled(picture: tuple[int, int, float], width: int, height: int) -> Image.Image:
            method = Image.Resampling.BOX if self.scale < 1 else Image.Resampling.NEAREST
            return self.flipped(*picture).resize((width, height), method)

        for x, y, tile, flips, *own in layer.tiles:
            key = int(tile), int(flips), layer.opacity * (own[0] if own else 1)
            picture = self.flipped(*key)
            if turn := (60 if key[1] & TURN_60 else 0) + (120 if key[1] & TURN_120 else 0):
                across, down = picture.width / 2, picture.height / 2
                x, y = np.array([x + across, y + down]) - _turned(across, down, turn)
                self._stretch(picture, x, y, *picture.size, turn)
                continue
            left, top = map(math.floor, self._at(x, y))
            right, bottom = map(math.floor, self._at(x + picture.width, y + picture.height))
            if right > left and bottom > top:
                self.canvas.alpha_composite(scaled(key, right - left, bottom - top), (left, top))
        for each in layer.objects:
            if each.tile and each.visible and each.w and each.h:
                picture, box = self.flipped(each.tile, each.flips, layer.opacity), self.map.bounds
                for y in _copies(each.y, each.h, box.y, box.h, layer.repeat[1]):
                    for x in _copies(each.x, each.w, box.x, box.w, layer.repeat[0]):
                        self._stretch(picture, x, y, each.w, each.h, each.angle)

    def _stretch(
        self, picture: Image.Image, x: float, y: float, w: float, h: float, angle: float
    ) -> None:
        origin = np.array(self._at(x, y))
        across, down = _turned(w * self.scale, 0, angle), _turned(0, h * self.scale, angle)
        corners = origin + np.array([(0, 0), across, down, across + down])
        low = np.floor(corners.min(0)).clip(0, self.canvas.size).astype(int)
        high = np.ceil(corners.max(0)).clip(0, self.canvas.size).astype(int)
        if (high > low).all():
            back = np.linalg.inv(np.array([across / picture.width, down / picture.height]).T)
            matrix = np.column_stack([back, back @ (low - origin)]).ravel().tolist()
            drawn = picture.transform(tuple((high - low).tolist()), Image.Transform.AFFINE, matrix)
            self.canvas.alpha_composite(drawn, tuple(low.tolist()))

    def mark(self, objects: list[MapObject]) -> None:
        draw, font = ImageDraw.Draw(self.canvas), ImageFont.load_default(12)
        unseen = [each for each in objects if not (each.tile and each.visible)]
        for index, each in enumerate(unseen):
            outline = [np.add((each.x, each.y), _turned(*p, each.angle)) for p in _outline(each)]
            points = [self._at(*point) for point in outline]
            if max(abs(value) for point in points for value in point) < 8 * SIDE:
                draw.line(points, _MARK)
                if index < _MAX_LABELS:
                    label = " ".join((each.name or each.type).split())[:24]
                    corner = min(x for x, _ in points), min(y for _, y in points) - 14
                    draw.text(corner, label, "white", font, stroke_width=1, stroke_fill="black")


def _turned(x: float, y: float, degrees: float) -> np.ndarray:
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([x * cosine - y * sine, x * sine + y * cosine])


def _copies(at: float, step: float, start: int, length: int, repeats: bool) -> list[float]:
    first = start - (start - at) % step
    count = min(math.ceil(length / step) + 1, _MAX_REPEATS)
    return [first + index * step for index in range(count)] if repeats else [at]


def _outline(shape: MapObject) -> list[tuple[float, float]]:
    w, h = shape.w, shape.h
    if shape.points:
        return [*shape.points, *(shape.points[:1] if shape.shape == "polygon" else [])]
    if shape.shape == "ellipse":
        angles = np.linspace(0, 2 * math.pi, 25)
        return [((1 + math.cos(a)) * w / 2, (1 + math.sin(a)) * h / 2) for a in angles]
    if not w and not h:
        return [(0, -3), (3, 0), (0, 3), (-3, 0), (0, -3)]
    return [(0, 0), (w, 0), (w, h), (0, h), (0, 0)]
