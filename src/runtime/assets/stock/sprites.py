"""Makes a stock picture a game's sprite: tinted, turned, lit, outlined, smooth or pixel art."""

import re
from collections.abc import Sequence

import numpy as np
from PIL import Image

from ...imaging.edits import bounds, enlarge, outline
from ...imaging.files import Pixels
from ...imaging.palette import find_palette, parse_palette, recolour
from ...imaging.restyle.grid import voted
from ...imaging.sheets import Sprite
from ...records.errors import UsageError
from ...records.sprites import Box, Clip, Traits
from . import twemoji
from .canvas import CELL
from .colours import Palette, closest, lightness, mix, rgb, shade
from .figures.descriptions import describe
from .figures.making import draw_still
from .figures.shading import Finish
from .item_motions import MOTIONS, Frames
from .items import idle_motion, item_shapes
from .relief import Shape, drawn, in_relief, shapes_of
from .specs import DEFAULT_INK
from .things import Thing

_CLOCKWISE = ("right", "down-right", "down", "down-left", "left", "up-left", "up", "up-right")
_COLOUR = re.compile(r'(?<=")#([0-9a-fA-F]{6}|[0-9a-fA-F]{3})(?=")')
_SAMPLES = 4


def sprite(
    thing: Thing,
    size: int = 96,
    palette: Palette | Sequence[str] | None = None,
    style: str = "smooth",
    facing: str | None = None,
    cell: int = CELL,
    tint: str | None = None,
) -> Image.Image:
    """Draws a sprite. A setting's palette tints it, and a list of colours limits it to those.

    `tint` repaints it in shades of one colour, to make a variant.
    """
    if not 8 <= size <= 1024:
        raise UsageError(f"A sprite is 8 to 1024 pixels wide, not {size}.")
    if figure := describe(thing):
        return draw_still(figure, size, Finish(style, palette, tint, cell), facing=facing)
    return Image.fromarray(_frames(thing, size, palette, style, facing, cell, tint)[0][0])


def idle_clip(
    thing: Thing,
    size: int = 96,
    palette: Palette | Sequence[str] | None = None,
    style: str = "smooth",
    facing: str | None = None,
    cell: int = CELL,
    tint: str | None = None,
) -> Sprite | None:
    """An item's `idle` clip, if it has one. Its first frame is what `sprite` draws."""
    if not (motion := thing.own and not thing.figure and idle_motion(thing.name)):
        return None
    if motion == "stream" and thing.turned(facing) != thing.facing:
        motion = "beat"
    pictures, times = zip(
        *_frames(thing, size, palette, style, facing, cell, tint, motion), strict=True
    )
    frames = {f"idle-{index}": picture for index, picture in enumerate(pictures)}
    x, y, w, h = bounds(pictures[0][..., 3] > 0) or (0, 0, size, size)
    traits = Traits(
        clips={"idle": Clip(frames=tuple(frames), times=times)},
        hitbox=Box(x=x, y=y, w=w, h=h),
        pixel=_cell(cell, size) if style == "pixel" else 0,
    )
    return Sprite(frames, traits)


def flat_picture(thing: Thing, size: int) -> Pixels:
    """Its own colours, with no light or outline, unless it is a figure."""
    if thing.figure:
        return np.asarray(sprite(thing, size))
    return drawn(["".join(shape.svg for shape in _shapes(thing))], "0 0 36", size)[0]


def _shapes(thing: Thing) -> list[Shape]:
    return item_shapes(thing.name) if thing.own else shapes_of(twemoji.drawing(thing.emoji))


def _cell(wanted: int, size: int) -> int:
    return max(min(wanted, size // 16), 1)


def _frames(
    thing: Thing,
    size: int,
    palette: Palette | Sequence[str] | None,
    style: str,
    facing: str | None,
    cell: int,
    tint: str | None,
    motion: str = "",
) -> Frames:
    turn = _transform(thing.facing, thing.turned(facing))
    shapes = []
    for shape in _shapes(thing):
        svg = _COLOUR.sub(lambda found: _restyled(found[1], palette, tint), shape.svg)
        shapes.append(Shape(f'<g transform="{turn}">{svg}</g>', shape.material))
    pixel, cell, width = style == "pixel", _cell(cell, size), max(2, round(size / 16))
    cells = size // cell - 2
    samples = max(min(_SAMPLES, 400 // cells), 1)
    view = _view(shapes) if thing.own or "rotate" in turn else "0 0 36"
    large = in_relief(shapes, view, cells * samples if pixel else (size - width) * 2, pixel)
    if palette and not isinstance(palette, Palette):
        large = recolour(large, parse_palette(palette))
    # A dark subject on a dark backdrop needs a light edge, or it vanishes.
    light_edge = palette.light if isinstance(palette, Palette) and palette.dark else None
    edge = rgb(_outline_colour(large, _darkest(palette), light_edge))

    def finished(picture: Pixels) -> Pixels:
        if picture is not large and palette and not isinstance(palette, Palette):
            picture = recolour(picture, parse_palette(palette))
        if not pixel:
            return np.asarray(Image.fromarray(outline(picture, edge, width, cycle=5)).reduce(2))
        art = outline(voted(picture, samples, find_palette(picture, 24)), edge, 1)
        return np.pad(enlarge(art, cell), ((size % cell, 0), (0, size % cell), (0, 0)))

    moments = MOTIONS[motion](large) if motion else [(large, 0)]
    return [(finished(picture), time) for picture, time in moments]


def _restyled(digits: str, palette: Palette | Sequence[str] | None, tint: str | None) -> str:
    colour = "#" + (digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))
    if tint:
        middle = shade(tint, 0.5 - (max(rgb(tint)) + min(rgb(tint))) / 510)
        colour = mix(colour, shade(middle, (lightness(colour) - 0.6) * 0.85), 0.85)
    if isinstance(palette, Palette):
        level = lightness(colour)
        ambient = mix(palette.ink, palette.light, level)
        nearest = closest(colour, palette.colours)
        return mix(mix(colour, ambient, 0.05), shade(nearest, level - lightness(nearest)), 0.1)
    return closest(colour, palette) if palette else colour


def _darkest(palette: Palette | Sequence[str] | None) -> str:
    if isinstance(palette, Palette):
        return palette.ink
    return min(palette, key=lightness) if palette else DEFAULT_INK


def _outline_colour(pixels: Pixels, ink: str, light_edge: str | None) -> str:
    if not light_edge:
        return ink
    level = np.median((pixels[pixels[..., 3] > 128][::7, :3] * (0.299, 0.587, 0.114)).sum(1)) / 255
    return mix(ink, light_edge, 0.72) if level < 0.27 else ink


def _transform(given: str, wanted: str) -> str:
    if given == wanted or wanted not in _CLOCKWISE:
        return "scale(1)"
    if {given, wanted} == {"left", "right"}:
        return "translate(36) scale(-1 1)"
    return f"rotate({45 * (_CLOCKWISE.index(wanted) - _CLOCKWISE.index(given))} 18 18)"


def _view(shapes: list[Shape]) -> str:
    """The square that the shapes fill, even after a rotation has changed their bounds."""
    [trial] = drawn(["".join(shape.svg for shape in shapes)], "-9 -9 54", 108)
    x, y, width, height = (each / 2 for each in bounds(trial[..., 3] > 0) or (0, 0, 108, 108))
    side = max(width, height)
    return f"{x - 9 - (side - width) / 2} {y - 9 - (side - height) / 2} {side}"
