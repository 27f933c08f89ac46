"""Draws side-view parallax backdrops."""

from dataclasses import dataclass

from PIL import Image

from ...records.errors import UsageError
from .canvas import CELL, Canvas
from .scene_settings import Setting
from .scenes import built, country, remote

SPEEDS = {"sky": 0.0, "far": 0.1, "mid": 0.25, "near": 0.5}
_PAINTERS = vars(built) | vars(country) | vars(remote)


@dataclass(frozen=True)
class Layer:
    name: str
    image: Image.Image
    speed: float
    """How far it moves when the camera moves by one."""


def backdrop(
    setting: Setting,
    width: int = 960,
    height: int = 540,
    style: str = "smooth",
    seed: int = 0,
    cell: int = CELL,
) -> list[Layer]:
    """Returns the layers from back to front. Each has the full size, and repeats sideways."""
    if not (64 <= width <= 4096 and 64 <= height <= 4096 and 1 / 4 <= width / height <= 8):
        raise UsageError(
            f"A backdrop cannot be {width}x{height}. Each side is 64 to 4096 pixels, "
            "and its shape is between 1:4 and 8:1."
        )
    scale = min(width, height) / 540
    canvases = [
        Canvas(
            width / scale, height / scale, f"{setting.name} {name} {seed}", style == "pixel", cell
        )
        for name in SPEEDS
    ]
    _PAINTERS[setting.name](setting.palette, *canvases)
    return [
        Layer(name, canvas.image((width, height)), speed)
        for (name, speed), canvas in zip(SPEEDS.items(), canvases, strict=True)
    ]
