"""Restyles a stock picture as a game's sprite: tinted, turned, outlined, smooth or pixel art."""

import re
from collections.abc import Sequence

import numpy as np
from PIL import Image

from ...imaging.edits import dilate, outline
from ...records.errors import UsageError
from . import items, twemoji
from .canvas import CELL, render
from .colours import Palette, closest, lightness, mix, rgb, shade
from .figures.descriptions import describe
from .figures.making import draw_still
from .figures.shading import Finish
from .things import Thing

_DEFAULT_INK = "#221c2e"
_CLOCKWISE = ("right", "down-right", "down", "down-left", "left", "up-left", "up", "up-right")
_COLOUR = re.compile(r'(?<=")#([0-9a-fA-F]{6}|[0-9a-fA-F]{3})(?=")')
_SAMPLES = 6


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
    body = items.drawing(thing.name) if thing.own else twemoji.drawing(thing.emoji)
    body = f'<g fill="#000">{body}</g>'
    body = _COLOUR.sub(lambda found: _restyled(found[1], palette, tint), body)
    colours = sorted({f"#{colour}" for colour in _COLOUR.findall(body)})
    body = f'<g transform="{_transform(thing.facing, thing.turned(facing))}">{body}</g>'
    ink = _darkest(palette)
    # A dark subject on a dark backdrop needs a light edge, or it vanishes.
    light_edge = palette.light if isinstance(palette, Palette) and palette.dark else None
    if style == "pixel":
        cell = max(min(cell, size // 16), 1)
        cells = size // cell
        large = _fitted(body, (cells - 2) * _SAMPLES, crisp=True)
        edge = _outline_colour(large, ink, light_edge)
        side = cells * cell
        art = _pixelated(large, colours, edge).resize((side, side), Image.Resampling.NEAREST)
        return art.crop((0, side - size, size, side))  # spare pixels go above and to the right
    width = max(2, round(size / 16))
    large = _fitted(body, (size - width) * 2, crisp=False)
    edge = _outline_colour(large, ink, light_edge)
    return Image.fromarray(outline(np.asarray(large), rgb(edge), width, cycle=5)).reduce(2)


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
    return min(palette, key=lightness) if palette else _DEFAULT_INK


def _outline_colour(picture: Image.Image, ink: str, light_edge: str | None) -> str:
    pixels = np.asarray(picture)
    level = np.median(pixels[pixels[..., 3] > 128][:, :3] @ (0.299, 0.587, 0.114)) / 255
    return mix(ink, light_edge, 0.72) if light_edge and level < 0.27 else ink


def _transform(drawn: str, wanted: str) -> str:
    if drawn == wanted or wanted not in _CLOCKWISE:
        return "scale(1)"
    if {drawn, wanted} == {"left", "right"}:
        return "translate(36) scale(-1 1)"
    return f"rotate({45 * (_CLOCKWISE.index(wanted) - _CLOCKWISE.index(drawn))} 18 18)"


def _fitted(body: str, side: int, crisp: bool) -> Image.Image:
    """Renders shapes to fill a square, even after a rotation has changed their bounds."""

    def drawn(view: str, pixels: int) -> Image.Image:
        return render(
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'width="{pixels}" height="{pixels}" viewBox="{view}">{body}</svg>',
            crisp,
        )

    if not body.startswith('<g transform="rotate'):
        return drawn("0 0 36 36", side)
    box = drawn("-9 -9 54 54", 108).getbbox() or (0, 0, 108, 108)
    left, top, right, bottom = (edge / 2 - 9 for edge in box)
    return drawn(f"{left} {top} {right - left} {bottom - top}", side)


def _pixelated(large: Image.Image, colours: list[str], edge: str) -> Image.Image:
    """Gives each cell one of the picture's own colours by vote, so that nothing is blurred."""
    pixels, cells = np.asarray(large), large.width // _SAMPLES
    packed, labels = np.unique(pixels.view("<u4"), return_inverse=True)
    seen = packed.view(np.uint8).reshape(-1, 4)
    table = np.array([rgb(colour) for colour in colours])
    nearest = ((seen[:, None, :3] - table) ** 2).sum(2).argmin(1)
    labels = np.where(seen[:, 3] > 128, nearest, len(table))[labels.reshape(pixels.shape[:2])]
    row, column = np.indices(labels.shape) // _SAMPLES
    slots = (row * cells + column) * (len(table) + 1) + labels
    votes = np.bincount(slots.ravel(), minlength=cells**2 * (len(table) + 1))
    votes = votes.reshape(cells, cells, -1)[..., :-1]
    # Rare dark colours are eyes and mouths, which a plain majority would wipe out.
    shares = votes.sum((0, 1)) / max(votes.sum(), 1)
    weights = 1 + np.where(shares < 0.05, np.where(table.mean(1) < 90, 1.25, 0.35), 0)
    solid = votes.sum(2) >= 0.42 * _SAMPLES**2
    art = np.zeros((cells + 2, cells + 2, 4), np.uint8)
    art[1:-1, 1:-1, :3] = table[(votes * weights).argmax(2)] * solid[..., None]
    art[1:-1, 1:-1, 3] = solid * 255
    art[dilate(art[..., 3]) > art[..., 3]] = (*rgb(edge), 255)
    return Image.fromarray(art)
