"""Draws all of a figure's clips, fitted so that its idle pose fills a square."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from ....imaging.files import Pixels
from ....imaging.sheets import Sprite
from ....records.sprites import Box, Clip, Direction, Point, Traits, View
from .frames import Camera, Painter
from .layers import Layer
from .recipes import Figure
from .rigs import CLIPS, Pose, parse_pose, poses, rig_entry
from .shading import Finish

TRIAL_UNIT = 2
_CORE = ("body", "head", "leg", "shin", "wheel")


@dataclass(frozen=True)
class Square:
    """The still picture, in dots: pixel art's cells, or else pixels."""

    size: int
    cell: int
    samples: int
    """Along a dot."""
    edge: int
    """The outline's width, in samples."""

    @classmethod
    def of(cls, size: int, finish: Finish) -> "Square":
        if finish.style == "pixel":
            return cls(size, max(min(finish.cell, size // 16), 1), 1, 1)
        return cls(size, 1, 2, max(round(size / 20), 1))

    def reduced(self, size: int) -> "Square":
        cell = max(size // self.dots, 1)
        return Square(self.dots * cell, cell, self.samples, self.edge)

    @property
    def dots(self) -> int:
        return self.size // self.cell

    def frame(self, picture: Layer, wide: int = 0, above: int = 0, below: int = 0) -> Pixels:
        """The square and so many dots around it. Spare pixels go above and to the right."""
        rows, columns = self.dots + above + below, self.dots + 2 * wide
        whole = np.zeros((rows, columns, 4), np.uint8)
        x, y = picture.left + wide, picture.top + above
        piece = picture.pixels[max(-y, 0) : max(rows - y, 0), max(-x, 0) : max(columns - x, 0)]
        x, y = max(x, 0), max(y, 0)
        whole[y : y + len(piece), x : x + piece.shape[1]] = piece
        if self.cell == 1:
            return whole
        spare = self.size % self.cell
        large = whole.view(np.uint32).repeat(self.cell, 0).repeat(self.cell, 1).view(np.uint8)
        return np.pad(large, ((spare, 0), (0, spare), (0, 0))) if spare else large


def cameras(figure: Figure, view: View) -> dict[Direction, Camera]:
    rig = figure.settings["rig"]
    spin = float(figure.settings.get("spin") or rig_entry(rig, "spin"))
    if figure.settings.get("drawn"):
        return {"right": Camera(spin, 0)}
    if view == "side":
        return {"right": Camera(spin, 7, pose=parse_pose(rig_entry(rig, "side")))}
    if figure.settings.get("above", rig_entry(rig, "above")) == "yes":
        turns: dict[Direction, int] = {"right": 0, "down": -90, "up": 90}
        return {way: Camera(0, 90, turn) for way, turn in turns.items()}
    spins: dict[Direction, float] = {"right": spin * 0.85, "down": 90, "up": -90}
    pitch = float(rig_entry(rig, "pitch"))
    return {
        way: Camera(angle, pitch, pose=parse_pose(rig_entry(rig, way)))
        for way, angle in spins.items()
    }


class Stage:
    """A figure before its cameras, at the scale that fits the square."""

    def __init__(self, figure: Figure, view: View, size: int, finish: Finish) -> None:
        self.figure, self.view, self.square = figure, view, Square.of(size, finish)
        self.cameras, self.idle = cameras(figure, view), poses(figure, "idle")[0]
        square = self.square
        room = (square.dots * square.samples - 2 * square.edge) * float(figure.settings["fill"])
        self.painter = Painter(figure, TRIAL_UNIT, finish)
        unit, slack = TRIAL_UNIT * (room - square.samples + 1) / self._longest(), square.samples - 1
        for _ in range(8):  # a trial's pixels are coarse, and the thinnest shapes do not scale
            self.painter = Painter(figure, unit, finish, square.edge)
            if (longest := self._longest()) <= room - slack:
                break
            unit *= (room - slack - 0.3) / longest
        self._pictures: dict[tuple[str, ...], Layer] = {}
        self.rests = {way: self._picture(self.idle, way) for way in self.cameras}
        self.origins = {way: self._origin(rest) for way, rest in self.rests.items()}

    def _picture(self, pose: Pose, way: Direction) -> Layer:
        if (key := (pose.mood, repr(pose.moves), way)) not in self._pictures:
            self._pictures[key] = self.painter.picture(self.painter.flat(pose, self.cameras[way]))
        return self._pictures[key]

    def _longest(self) -> int:
        layers = (self.painter.flat(self.idle, camera) for camera in self.cameras.values())
        return max(int(max(layer.pixels.shape)) for layer in layers)

    @property
    def grounded(self) -> bool:
        overhead = any(camera.pitch == 90 for camera in self.cameras.values())
        return not (overhead or rig_entry(self.figure.settings["rig"], "floats"))

    def _origin(self, rest: Layer) -> tuple[int, int]:
        """Where it stands in the square: in the middle, as nearly as its reach allows."""
        (rows, columns, _), dots = rest.pixels.shape, self.square.dots
        x = min(max(dots // 2, -rest.left), dots - columns - rest.left)
        return x, (dots - rows) // (1 if self.grounded else 2) - rest.top

    def draw(self, pose: Pose, way: Direction) -> Layer:
        """Placed from the square's corner."""
        (x, y), rest, root = self.origins[way], self.rests[way], pose.of("root")
        fallen = pose.mood == "dead" and rig_entry(self.figure.settings["rig"], "falls")
        picture = self._picture(pose, "right" if fallen else way)
        left, top = picture.left, picture.top
        if "tip" in root:
            # It tips about its middle, and lands on the line where it stood.
            dot = self.painter.unit / self.square.samples
            high, wide = np.subtract(rest.pixels.shape, picture.pixels.shape)[:2].tolist()
            left = rest.left + wide // 2 + round(root.get("x", 0) * dot) * (way == "right")
            lands = self.cameras[way].pitch < 90
            top = rest.top + (high - round(root.get("y", 0) * dot) if lands else high // 2)
        return Layer(left + x, top + y, picture.pixels)

    def still(self, way: Direction) -> Pixels:
        return self.square.frame(self.draw(self.idle, way))

    def sprite(self, way: Direction, turning: Collection[str] = CLIPS) -> Sprite:
        """Only the clips in `turning` are drawn in the other directions."""
        pictures: dict[str, Layer] = {}
        clips = {}
        for name in CLIPS:
            steps = poses(self.figure, name)
            names = {
                each: tuple(f"{name}-{each}-{n}" for n in range(len(steps)))
                for each in (self.cameras if name in turning else [way])
            }
            for each, frames in names.items():
                pictures |= {n: self.draw(p, each) for n, p in zip(frames, steps, strict=True)}
            times, own = tuple(step.time for step in steps), names.pop(way)
            clips[name] = Clip(frames=own, times=times, loop=name in CLIPS[:2], directions=names)
        square, drawn = self.square, pictures.values()
        wide = 1 + max(0, *(max(-p.left, p.left + p.pixels.shape[1] - square.dots) for p in drawn))
        above = 1 + max(0, *(-each.top for each in drawn))
        below = 1 + max(0, *(each.top + len(each.pixels) - square.dots for each in drawn))
        whole = {name: square.frame(each, wide, above, below) for name, each in pictures.items()}
        height = len(next(iter(whole.values())))
        body = Box(x=wide * square.cell, y=above * square.cell, w=square.size, h=square.size)
        foot = body.y + square.size * (1 if self.grounded else 0.5)
        return Sprite(
            whole,
            Traits(
                clips=clips,
                anchor=Point(x=0.5, y=round(foot / height, 4)),
                hitbox=self._hitbox(way, body),
                body=body,
                facing=way,
                view=self.view,
                pixel=square.cell if self.painter.pixel else 0,
            ),
        )

    def _hitbox(self, way: Direction, body: Box) -> Box:
        """Around most of the head, trunk and legs: not a hat's tip, a tail or a sword."""
        core, square = self.painter.flat(self.idle, self.cameras[way], _CORE), self.square
        rows, columns = np.nonzero(core.pixels)
        if not rows.size:
            return body
        (x, y), spare = self.origins[way], square.size % square.cell
        left, right = (np.quantile(columns, (0.04, 0.96)) + core.left) / square.samples + x
        top, bottom = (np.quantile(rows, (0.05, 0.97)) + core.top) / square.samples + y
        left, top, right, bottom = (round(n) * square.cell for n in (left, top, right, bottom))
        bottom = square.size - spare if self.grounded else bottom
        return Box(
            x=body.x + left, y=body.y + spare + top, w=max(right - left, 1), h=max(bottom - top, 1)
        )
