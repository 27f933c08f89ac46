"""Renders a drawing's shapes as solid forms: each is rounded, lined, and shadows those behind."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from xml.etree import ElementTree
from xml.sax.saxutils import quoteattr

import numpy as np
from numpy.typing import NDArray

from ...imaging.files import Floats, Pixels
from ...imaging.restyle.light import BASE, LINE, LIT, SHADOW, SHINE, Tones, dome, toned, tones_of
from .canvas import render

ROUNDNESS = {"matt": 1, "gloss": 1, "rough": 0.9, "metal": 0.6, "slab": 0.3, "glow": 1}
"""The materials of a form. Paint, which is `on` a form, takes that form's light."""
_LEAVES = ("path", "circle", "ellipse", "rect", "polygon")
_PAINT = re.compile(r'\b(fill|stroke)="(?!none)[^"]*"')
_OPACITY = re.compile(r'[\w-]*opacity="[^"]*"')
_MASK = 40
_MAX_SHAPES = 80


@dataclass(frozen=True)
class Shape:
    svg: str
    material: str = ""
    """One of `ROUNDNESS`, or `on`. With none, its size and place decide."""


def shapes_of(drawing: str) -> list[Shape]:
    """Splits SVG into its shapes, each within its groups. An intricate drawing stays one."""
    if re.search(r"<(defs|use|clipPath|mask|\w+Gradient)\b", drawing):
        return [Shape(drawing)]
    found = [*map(Shape, _leaves(ElementTree.fromstring(f'<g fill="#000">{drawing}</g>')))]
    return found if len(found) <= _MAX_SHAPES else [Shape(drawing)]


def _leaves(element: ElementTree.Element) -> Iterator[str]:
    attributes = "".join(f" {key}={quoteattr(value)}" for key, value in element.items())
    if element.tag in _LEAVES:
        yield f"<{element.tag}{attributes}/>"
    for child in element:
        yield from (f"<g{attributes}>{leaf}</g>" for leaf in _leaves(child))


def drawn(bodies: Sequence[str], view: str, side: int, crisp: bool = False) -> list[Pixels]:
    """Renders each in a square, all in one go."""
    left, top, span = map(float, view.split())
    squares = "".join(
        f'<g transform="translate({index * side}) scale({side / span}) translate({-left} {-top})">'
        f"{body}</g>"
        for index, body in enumerate(bodies)
    )
    strip = render(
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{side * len(bodies)}" height="{side}">{squares}</svg>',
        crisp,
    )
    return np.hsplit(np.asarray(strip), len(bodies))


def in_relief(shapes: Sequence[Shape], view: str, side: int, pixel: bool) -> Pixels:
    """`view` is the left, top and side of the square that is drawn."""
    [flat] = drawn(["".join(shape.svg for shape in shapes)], view, side, pixel)
    masks = [each[..., 3] / np.float32(255) for each in drawn([s.svg for s in shapes], view, _MASK)]
    materials = _materials(shapes, masks)
    solids = [index for index, material in enumerate(materials) if material != "on"]
    labelled = (
        _PAINT.sub(rf'\1="#{index + 1:02x}0000"', _OPACITY.sub("", shapes[index].svg))
        for index in solids
    )
    forms = drawn([f'<g fill="#010000">{"".join(labelled)}</g>'], view, side, True)[0][..., 0]
    tones = np.full(forms.shape, BASE, np.uint8)
    for index in solids:
        if (area := forms == index + 1).any():
            light = dome(masks[index], side, side, ROUNDNESS[materials[index]])
            if materials[index] == "rough":
                light += _lumps(side)
            tones[area] = _tones(light[area], materials[index], pixel)
    unlit = np.isin(forms, [index + 1 for index in solids if materials[index] == "glow"])
    casting = np.where(unlit, 0, forms)
    tones[_behind(casting, side // 60, side // 26)] = SHADOW
    line = max(round(side / 70), 1)
    for across, down in () if pixel else ((line, 0), (-line, 0), (0, line), (0, -line)):
        edge = _behind(casting, across, down)
        if not shapes[0].material:  # Twemoji also builds one form from shapes of like colours
            other = np.roll(flat, (down * 2, across * 2), (0, 1))[edge]
            edge[edge] = np.abs(other.astype(int) - flat[edge])[:, :3].sum(1) > 40
        tones[edge] = LINE
    return toned(flat, tones)


def _materials(shapes: Sequence[Shape], masks: Sequence[Floats]) -> list[str]:
    """A shape that lies within earlier ones is paint."""
    materials, covered = [], np.zeros((_MASK, _MASK), "f4")
    for shape, mask in zip(shapes, masks, strict=True):
        is_paint = np.minimum(mask, covered).sum() > mask.sum() * 0.96
        materials.append(shape.material or ("on" if is_paint else "matt"))
        covered = np.minimum(covered + mask, 1)
    return materials


def _tones(light: Floats, material: str, pixel: bool) -> Tones:
    if material == "glow":
        return np.full(light.shape, BASE, np.uint8)
    tones = tones_of(light, pixel)
    if material in ("gloss", "metal"):
        tones[light > 0.83] = LIT
        tones[light > 0.98] = SHINE
    return tones


def _behind(forms: NDArray[np.uint8], across: int, down: int) -> NDArray[np.bool_]:
    """Where a nearer form lies that far to the left and above."""
    room = max(abs(across), abs(down))
    moved = np.pad(forms, room)[room - down :, room - across :][: len(forms), : len(forms)]
    return (moved > forms) & (forms > 0)


def _lumps(side: int) -> Floats:
    y, x = np.ogrid[: 2 * np.pi : side * 1j, : 2 * np.pi : side * 1j]
    return np.asarray(0.17 * np.sin(x * 5 + np.sin(y * 3) * 2) * np.sin(y * 6 + np.sin(x * 4)))
