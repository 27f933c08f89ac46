"""Draws panels, cards, buttons and bars in several looks, as frames to cut in nine.

A unit is one cell of pixel art. The middle of every frame is 16 units wide, and repeats.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...imaging.edits import enlarge
from ...imaging.files import Pixels
from ...imaging.sheets import Sprite
from ...records.sprites import Clip, NineSlice, Traits
from .canvas import CELL, render
from .colours import Palette, lightness, mix, shade
from .items import box, oval

_SMOOTH_UNIT = 6
"""Pixels, which is twice the size shown."""
_GOLD = "#ffc93c"


@dataclass(frozen=True)
class Material:
    rim: str
    face: str
    stud: str
    radius: float
    texture: str = ""
    """Of the face."""
    trim: str = ""
    """The pattern of the rim."""


def _materials(p: Palette) -> dict[str, Material]:
    return {
        "wood": Material("#b97c44", "#54331f", "#cfd3dc", 2.5, "planks", "grain"),
        "stone": Material(mix("#9c9aae", p.top, 0.12), "#35334a", "", 2, "bricks", "joints"),
        "parchment": Material("#d9b072", "#f5e3b5", "#b5482f", 1.5, "fibres", "torn"),
        "metal": Material("#9fadc6", mix("#263048", p.ink, 0.2), "#e3eaf4", 2, "plates", "vents"),
        "neon": Material(p.ink, mix(p.ink, p.far, 0.3), "", 4, "scan", "tube"),
        "candy": Material("#fff3f8", "#7a3568", "", 6, "dots", "stripes"),
        "ice": Material("#bfe9fb", mix("#245a96", p.ink, 0.3), "", 4.5, "frost", "facets"),
        "lacquer": Material("#e3a93a", "#7c1c26", "#ffe27a", 1.5, "lattice", "key"),
    }


SETTING_LOOKS = {
    "stone": "dungeon cave castle graveyard volcano",
    "parchment": "desert",
    "metal": "space city stadium",
    "neon": "neon",
    "candy": "candy",
    "ice": "snow sky ocean",
    "lacquer": "festival",
}
"""Every other setting has wood."""
LOOKS = ("wood", *SETTING_LOOKS)

# Each is a path to stroke, for a square of 16 units.
_TEXTURES = {
    "planks": ("M0 .5h16M0 8.5h16", "M2 3.5h7M10 5.5h4M5 11.5h8M1 13.5h5"),
    "bricks": ("M0 .5h16M0 8.5h16M4.5 1v7M12.5 9v7", "M6 1.5h9M1 9.5h10M8 5.5h2M3 13.5h2"),
    "fibres": ("", "M1 2.5h4M9 6.5h5M3 11.5h3M11 13.5h2"),
    "plates": ("", "M0 .5h16M.5 1v15M8 8.5h1"),
    "scan": ("", "M0 .5h16M0 4.5h16M0 8.5h16M0 12.5h16"),
    "dots": ("", "M2 3l2 1M11 5l1-2M6 11l2-1M13 12l1 2"),
    "frost": ("", "M2 7l5-5M5 7l2-2M10 15l4-4"),
    "lattice": ("", "M0 8l8-8 8 8-8 8z"),
}
_TRIMS = {
    "grain": "M1 2.5h6M10 2.5h3",
    "joints": "M.5 1v3M8.5 1v3",
    "torn": "M3 1l1 2 1-2M11.5 1v2",
    "vents": "M5.5 2v1.2M7.5 2v1.2M9.5 2v1.2",
    "stripes": "M1 4l2-3M9 4l2-3",
    "facets": "M3 4l2-3M6 4l2-3",
    "key": "M1 2.5h5M9 2.5h5",
}


def default_look(setting: str) -> str:
    return next((look for look, names in SETTING_LOOKS.items() if setting in names.split()), "wood")


def _fill(path: str, colour: str) -> str:
    return f'<path d="{path}" fill="{colour}"/>'


def _line(path: str, colour: str, width: float, place: str = "scale(1)") -> str:
    paint = f'fill="none" stroke="{colour}" stroke-width="{width}"'
    return f'<path d="{path}" {paint} transform="{place}"/>' if path else ""


@dataclass(frozen=True)
class _Plate:
    """One frame."""

    material: Material
    width: int
    height: int
    border: int
    rim: int
    """How wide that is."""

    def inset(self, by: float, down: float = 0, less: float = 0) -> str:
        radius = max(min(self.material.radius + 1, self.border) - by * 0.7, 0.4)
        return box(by, by + down, self.width - 2 * by, self.height - 2 * by - down - less, radius)

    def shapes(self, key: str, p: Palette, hair: float) -> Iterator[str]:
        m, inner = self.material, self.rim + 1
        yield _fill(self.inset(0), p.ink)
        yield _fill(self.inset(1), mix(shade(m.rim, -0.16), "#483888", 0.15))
        yield _fill(self.inset(1, 0, 1), mix(shade(m.rim, 0.12), "#fff3c8", 0.15))
        yield _fill(self.inset(1, hair, 1), m.rim)
        yield f'<clipPath id="r{key}"><path d="{self.inset(1)}"/></clipPath>'
        yield f'<g clip-path="url(#r{key})">{"".join(self._trim(p, hair))}</g>'
        yield _fill(self.inset(inner - hair), mix(shade(m.rim, -0.3), p.ink, 0.5))
        is_sunk = self.rim > 2
        yield _fill(self.inset(inner), shade(m.face, -0.07 if is_sunk else 0.12))
        yield _fill(self.inset(inner, 1), m.face if is_sunk else shade(m.face, -0.08))
        if not is_sunk:
            yield _fill(self.inset(inner, 1, 2), m.face)
        yield f'<clipPath id="f{key}"><path d="{self.inset(inner + 0.5, 1, 1)}"/></clipPath>'
        yield f'<g clip-path="url(#f{key})">{"".join(self._texture(hair))}</g>'
        if m.trim == "tube":
            glow = m.stud or p.accent
            for width, colour in ((2.8, mix(glow, p.ink, 0.6)), (1.4, glow), (0.5, p.light)):
                if hair < 1 or width > 1:
                    yield _line(self.inset(1.5), colour, width)
        elif m.stud and is_sunk:
            for x in (3.5, self.width - 3.5):
                for y in (3.5, self.height - 3.5):
                    yield _fill(oval(x, y, 2.4), p.ink) + _fill(
                        oval(x, y, 1.7), shade(m.stud, -0.2)
                    )
                    yield _fill(oval(x - 0.3, y - 0.3, 1.2), m.stud)

    def _trim(self, p: Palette, hair: float) -> Iterator[str]:
        m, (w, h) = self.material, (self.width, self.height)
        colour, width = shade(m.rim, -0.22), hair
        if m.trim in ("stripes", "facets"):
            colour, width = ("#f7508f", 3) if m.trim == "stripes" else (p.light, 1)
        sides = ["", f"translate({w} {h}) rotate(180)"]
        if self.rim > 2:
            sides += [f"translate({w}) rotate(90)", f"translate(0 {h}) rotate(-90)"]
        for side in sides:
            for start in range(self.border - 16, max(w, h), 16):
                yield _line(_TRIMS.get(m.trim, ""), colour, width, f"{side} translate({start})")

    def _texture(self, hair: float) -> Iterator[str]:
        face = self.material.face
        seams, marks = _TEXTURES.get(self.material.texture, ("", ""))
        mark = shade(face, -0.06 if lightness(face) > 0.5 else 0.035)
        for x in range(self.border - 16, self.width, 16):
            for y in range(self.border - 16, self.height, 16):
                place = f"translate({x} {y})"
                yield _line(seams, shade(face, -0.055), 1, place) + _line(marks, mark, hair, place)


def _plates(m: Material, p: Palette) -> dict[str, _Plate]:
    """Games write on a button in `light`, and on an active one in `ink`."""
    dark = m.face if lightness(m.face) < 0.5 else "#6e4426"
    bright = shade(p.accent, max(0.66 - lightness(p.accent), 0) * 0.6)
    plain = replace(m, face=shade(dark, 0.05), texture="")
    active = replace(plain, face=bright, rim=mix(m.rim, p.light, 0.35), stud=m.stud or p.light)
    hover = replace(active, face=shade(dark, 0.13))
    grey = mix(p.ink, "#808080", 0.55)
    off = replace(plain, rim=grey, face=mix(p.ink, grey, 0.35), stud=grey, trim="")
    buttons = {"": plain, "-hover": hover, "-active": active, "-disabled": off}
    card = replace(m, face=dark)
    return {
        "panel": _Plate(m, 32, 32, 8, 3),
        "card": _Plate(card, 32, 32, 8, 3),
        "card-active": _Plate(replace(card, face=bright, rim=_GOLD, texture=""), 32, 32, 8, 3),
        **{f"button{state}": _Plate(each, 28, 18, 6, 2) for state, each in buttons.items()},
        "bar": _Plate(
            replace(plain, face=p.ink, trim="", rim=mix(m.rim, p.light, 0.15)), 22, 8, 3, 1
        ),
    }


def panels(look: str, palette: Palette, style: str = "smooth", cell: int = CELL) -> Sprite:
    """A button's and a card's states are also clips."""
    pixel, plates = style == "pixel", _plates(_materials(palette)[look], palette)
    unit = 1 if pixel else _SMOOTH_UNIT
    groups = "".join(
        f'<g transform="translate({index * 32})">'
        f"{''.join(plate.shapes(str(index), palette, 1 if pixel else 0.6))}</g>"
        for index, plate in enumerate(plates.values())
    )
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{32 * unit * len(plates)}" '
        f'height="{32 * unit}"><g transform="scale({unit})">{groups}</g></svg>'
    )
    squares = np.hsplit(np.asarray(render(svg, crisp=pixel)), len(plates))
    frames: dict[str, Pixels] = {}
    slices = {}
    for (name, plate), square in zip(plates.items(), squares, strict=True):
        frame = square[: plate.height * unit, : plate.width * unit]
        frames[name] = enlarge(frame, cell) if pixel else frame
        slices[name] = NineSlice(
            border=plate.border * (cell if pixel else unit),
            scale=1 if pixel else CELL / unit,
            text=palette.ink if lightness(plate.material.face) > 0.5 else palette.light,
        )
    clips = {name: Clip(frames=(name,), times=(100,)) for name in frames}
    return Sprite(frames, Traits(clips=clips, slices=slices, pixel=cell if pixel else 0))
