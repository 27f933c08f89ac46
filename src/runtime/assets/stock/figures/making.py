"""Makes a figure's still picture and its clips. This is what other modules call."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from PIL import Image

from ....imaging.files import Pixels
from ....imaging.sheets import Sprite, pack
from ....imaging.sprite_edits import flipped
from ....records.errors import UsageError
from ....records.sprites import CLIPS, Direction, View
from ..png import png
from . import rigs
from .clips import Stage
from .descriptions import Description
from .portraits import portrait
from .recipes import Figure
from .shading import Finish

MAX_CLIP_SIZE = 256
"""A larger still has clips of this size, which are drawn enlarged."""
_PLAIN = Finish()
_DIRECTIONS: tuple[Direction, ...] = ("right", "left", "down", "up")


@dataclass(frozen=True)
class Drawn:
    still: Image.Image
    sprite: Sprite
    exact: bool
    """Whether its sheet must keep every colour."""

    def companions(self) -> dict[str, bytes]:
        """For `NewAsset`, beside the still."""
        sheet, atlas = pack(self.sprite)
        picture = Image.fromarray(sheet if self.exact else _indexed(sheet))
        return {f"{CLIPS}.png": png(picture), f"{CLIPS}.json": atlas}


def draw_figure(
    subject: Description | Figure,
    size: int = 96,
    finish: Finish = _PLAIN,
    view: View | None = None,
    facing: str | None = None,
    turning: Collection[str] = rigs.CLIPS,
) -> Drawn:
    """`describe` makes the subject from words or a `Thing`. The view `front` is its portrait."""
    figure, view, way = _staging(subject, size, view, facing)
    exact = finish.style == "pixel"
    drawn_way: Direction = "right" if way == "left" else way
    if view == "front":
        sprite = portrait(figure, size, finish)
        still = sprite.frames["neutral"]
    else:
        stage = Stage(figure, view, size, finish)
        drawn_way = drawn_way if drawn_way in stage.cameras else "right"
        still = stage.still(drawn_way)
        if size > MAX_CLIP_SIZE and exact:  # the same cells, smaller
            stage.square = stage.square.reduced(MAX_CLIP_SIZE)
        elif size > MAX_CLIP_SIZE:
            stage = Stage(figure, view, MAX_CLIP_SIZE, finish)
        sprite = stage.sprite(drawn_way, turning)
    if way == "left":
        still, sprite = still[:, ::-1], flipped(sprite)
    return Drawn(Image.fromarray(np.ascontiguousarray(still)), sprite, exact)


def draw_still(
    subject: Description,
    size: int = 96,
    finish: Finish = _PLAIN,
    view: View | None = None,
    facing: str | None = None,
) -> Image.Image:
    """The still of `draw_figure`, in a tenth of the time."""
    figure, view, way = _staging(subject, size, view, facing)
    still = Stage(figure, view, size, finish).still("right" if way == "left" else way)
    return Image.fromarray(np.ascontiguousarray(still[:, ::-1] if way == "left" else still))


def _staging(
    subject: Description | Figure, size: int, view: View | None, facing: str | None
) -> tuple[Figure, View, Direction]:
    if not 8 <= size <= 1024:
        raise UsageError(f"A sprite is 8 to 1024 pixels wide, not {size}.")
    way = next((each for each in _DIRECTIONS if each in (facing or "")), None)
    if isinstance(subject, Description):
        thing = subject.thing
        if thing.facing == "up" or (thing.emoji_facing == "up" and way in ("up", "down")):
            view, way = view or "top", way or "up"
        subject = subject.recipe.figure()
    if view != "top" and way != "left":
        way = "right"
    return subject, view or "side", way or "right"


def _indexed(sheet: Pixels) -> Pixels:
    """Keeps the 256 commonest colours, which makes the file a third of the size.

    A figure has fewer tones than that. Only the blends at their edges move, to the nearest.
    """
    packed = np.ascontiguousarray(sheet).view(np.uint32)[..., 0]
    shown = packed > 0
    colours, where, counts = np.unique(packed[shown], return_inverse=True, return_counts=True)
    kept = np.argsort(-counts, kind="stable")[:255]
    points = colours.view(np.uint8).reshape(-1, 4).astype(np.float32) * np.array((1, 1, 1, 4), "f4")
    nearest = ((points[kept] ** 2).sum(1) - 2 * points @ points[kept].T).argmin(1)
    result = np.zeros_like(packed)
    result[shown] = colours[kept][nearest][where]
    return result[..., None].view(np.uint8)
