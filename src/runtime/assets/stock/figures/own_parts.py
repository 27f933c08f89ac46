"""Puts the parts of someone's own drawing on a rig."""

import re
from dataclasses import dataclass, replace

import numpy as np

from ....imaging.edits import bounds, crop
from ....imaging.files import Pixels
from ....imaging.palette import find_palette, hex_colour
from ....imaging.svg import svg_layers
from ....records.errors import UsageError
from ..drawings import from_svg
from .clips import TRIAL_UNIT, cameras
from .frames import Camera, Painter
from .recipes import PARENTS, Bone, Figure, Recipe, recipe
from .rigs import Pose, placed
from .shading import Finish
from .shapes import Array, Card, Shape
from .solids import LIGHT

RIGS = {
    "biped": "man", "quadruped": "dog", "flier": "bird", "swimmer": "fish", "blob": "slime",
    "vehicle": "car",
}  # fmt: skip
"""For each rig, the stock figure whose parts a drawing with no body gets."""
PIVOTS = {
    "body": (0.5, 0.85), "head": (0.5, 0.6), "jaw": (0.1, 0.3), "arm": (0.5, 0.14),
    "leg": (0.45, 0.1), "held": (0.5, 0.8), "tail": (0.92, 0.6), "wing": (0.75, 0.92),
    "wheel": (0.5, 0.5), "flame": (0.95, 0.5),
}  # fmt: skip
"""Where each part turns, in fractions of its box."""
_ID = re.compile(rf"(?i)\s*({'|'.join(PIVOTS)})([-_ ]?(\d+|near|far|front|back|left|right))*\s*")
_WIDTH, _MAX_PARTS, _MAX_COLOURS, _HEIGHT = 384, 16, 40, 30


@dataclass(frozen=True, eq=False)
class Piece:
    bone: str
    pixels: Pixels
    left: int
    top: int
    named: bool = False

    def at(self, across: float, down: float) -> Array:
        rows, columns, _ = self.pixels.shape
        return np.array([self.left + across * columns, self.top + down * rows])


def has_parts(svg: str) -> bool:
    return any(_ID.fullmatch(name) for name in re.findall(r"""\bid\s*=\s*["']([^"']*)""", svg))


def svg_pieces(svg: str) -> list[Piece]:
    """In the order of drawing. Whatever is in no part belongs to the body."""
    whole = from_svg(svg, 48)
    width = max(round(_WIDTH * min(whole.width / whole.height, 1)), 1)
    layers = svg_layers(svg, lambda name: bool(_ID.fullmatch(name)), width, _MAX_PARTS)
    return [piece for name, pixels in layers for piece in whole_piece(pixels, name)]


def whole_piece(pixels: Pixels, name: str = "") -> list[Piece]:
    if not (box := bounds(pixels[..., 3] > 100)):
        return []
    bone = found[1].lower() if (found := _ID.fullmatch(name)) else "body"
    padded = np.pad(crop(pixels, box), ((1, 1), (1, 1), (0, 0)))
    return [Piece(bone, padded, box[0] - 1, box[1] - 1, bool(found))]


def rigged(pieces: list[Piece], rig: str, stock: Recipe | None) -> Figure:
    """`stock` has the parts that the drawing lacks."""
    if not pieces:
        raise UsageError("The drawing is too faint to animate. Give its shapes solid colours.")
    if stock and {piece.bone for piece in pieces} == {"body"} and not pieces[0].named:
        raise UsageError(
            "Give only one of stock and svg, unless the svg has parts such as id=head."
        )
    bones = {piece.bone for piece in pieces}
    if stock is None and "body" in bones:
        # With nothing to swing, a drawing can only squash, lunge and fall.
        whole = bones == {"body"} and rig not in ("vehicle", "swimmer")
        rig = {"flier": "floater"}.get(rig, "blob") if whole else rig
        base = Recipe().add(["effects", "bare", f"rig={rig}", "spin=0", "drawn=flat"]).figure()
        return _assembled(base, pieces, *_own_place(pieces))
    base = (stock or recipe(RIGS[rig])).figure()
    spin = cameras(base, "side")["right"].spin
    base = replace(base, settings=base.settings | {"spin": str(spin), "drawn": "mixed"})
    return _assembled(base, pieces, *_stock_place(base, pieces, Camera(spin, 0)))


def _own_place(pieces: list[Piece]) -> tuple[float, Array]:
    """The scale and the shift that take the drawing's pixels to a figure's units on the screen."""
    least = np.min([piece.at(0, 0) for piece in pieces], 0)
    most = np.max([piece.at(1, 1) for piece in pieces], 0)
    body, scale = next(p for p in pieces if p.bone == "body"), _HEIGHT / float(max(most - least))
    return scale, -np.array([body.at(0.5, 0)[0], most[1]]) * scale


def _stock_place(base: Figure, pieces: list[Piece], camera: Camera) -> tuple[float, Array]:
    """Fits the drawing's main part over the stock's own."""
    piece = min(pieces, key=lambda each: list(PIVOTS).index(each.bone))
    bare = replace(base, bones=tuple(b for b in base.bones if b.name != piece.bone or b.side > 0))
    layer = Painter(bare, TRIAL_UNIT, Finish()).flat(Pose(), camera, (piece.bone,))
    size = np.array(layer.pixels.shape[::-1]) / TRIAL_UNIT
    if not layer.pixels.any():
        return 14 / max(piece.pixels.shape), np.zeros(2)
    scale = float(np.sqrt(size.prod() / piece.pixels[..., 0].size)) * 0.92
    foot = np.array([layer.left, layer.top]) / TRIAL_UNIT + size * (0.5, 1)
    return scale, foot - piece.at(0.5, 1) * scale


def _assembled(base: Figure, pieces: list[Piece], scale: float, shift: Array) -> Figure:
    mixed, view = base.settings["drawn"] == "mixed", Camera(float(base.settings["spin"]), 0).axes
    palette = find_palette(
        np.concatenate([p.pixels.reshape(1, -1, 4) for p in pieces], 1), _MAX_COLOURS
    )
    drawn = {piece.bone for piece in pieces}
    in_place = not mixed or "body" in drawn
    gone = drawn | ({"shin"} if "leg" in drawn else set()) | ({"jaw"} if "head" in drawn else set())
    bones = [replace(b, shapes=()) if b.name in gone else b for b in base.bones]
    settings = dict(base.settings)
    if "held" in drawn and settings["grip"] == "none":
        settings["grip"] = "swing"
    for name in (each for each in PARENTS if each in drawn):
        own = [piece for piece in pieces if piece.bone == name]
        joints = [bone for bone in bones if bone.name == name]
        if in_place or not joints:
            bones = [bone for bone in bones if bone.name != name]
            joints = _joints(name, own)
        figure = Figure(
            tuple(_in_order([*(b for b in bones if b.name != name), *joints])), settings
        )
        bones = [bone for bone in bones if bone.name != name]
        frames = {id(b): (axes, origin) for b, axes, origin in placed(figure, Pose(), every=True)}
        for index, joint in enumerate(joints):
            axes, origin = frames[id(joint)]
            shapes = []
            for piece in own if name == "body" else [own[index % len(own)]]:
                pivot = own[0].at(*PIVOTS[name]) if name == "body" else _pivot(piece, pieces)
                if in_place or name not in {b.name for b in base.bones}:
                    target = view.T @ (*(pivot * scale + shift), 0)
                    joint = replace(joint, place=tuple(np.linalg.inv(axes) @ (target - origin)))
                elif name == "head":
                    pivot = (view[:2] @ origin - shift) / scale
                order = pieces.index(piece) - len(pieces) / 2
                depth = (
                    {"head": 7, "body": 4}.get(name, 1 + order * in_place * 2)
                    if mixed
                    else order * 1.3
                )
                basis = np.linalg.inv(axes) @ view.T * scale
                corner = tuple(piece.at(0, 0) - pivot)
                card = _card(piece.pixels, palette)
                shapes.append(Shape("card", name, "", (corner, (depth / scale,)), basis, card=card))
            bones.append(replace(joint, shapes=tuple(shapes)))
    return Figure(tuple(_in_order(bones)), settings)


def _in_order(bones: list[Bone]) -> list[Bone]:
    return sorted(bones, key=lambda bone: list(PARENTS).index(bone.name))


def _joints(name: str, own: list[Piece]) -> list[Bone]:
    """A bone for each piece. Of two side by side, the one drawn first is the far one."""
    if name in ("body", "held"):
        return [Bone(name, 0, -1 if name == "held" else 1, (0, 0, 0), {}, ())]
    across = sorted(own, key=lambda piece: piece.at(0.5, 0)[0])
    joints = []
    for piece in own:
        number = across.index(piece) // 2
        pair = across[number * 2 : number * 2 + 2]
        far = len(pair) == 2 and piece is min(pair, key=own.index)
        joints.append(Bone(name, number, -1 if far else 1, (0, 0, 0), {}, ()))
    return joints


def _pivot(piece: Piece, pieces: list[Piece]) -> Array:
    """A wing or a tail turns where it is nearest to the body, however it was drawn."""
    body = next((each for each in pieces if each.bone == "body"), None)
    if body is None or piece.bone not in ("wing", "tail"):
        return piece.at(*PIVOTS[piece.bone])
    points = np.argwhere(piece.pixels[..., 3] > 100)[:, ::-1] + piece.at(0, 0)
    return np.asarray(points[((points - body.at(0.5, 0.5)) ** 2).sum(1).argmin()])


def _card(pixels: Pixels, palette: Pixels) -> Card:
    """Lit as a cushion of its shape would be."""
    solid = pixels[..., 3] > 100
    points, centres = pixels[..., :3].astype(np.float32), palette.astype(np.float32)
    numbers = (((centres**2).sum(1) - 2 * points @ centres.T).argmin(2) + 1) * solid
    radius = max(float(np.sqrt(solid.sum())) / 7, 1)
    rows, columns = (_blur(count, radius) for count in solid.shape)
    height = rows @ solid.astype(np.float32) @ columns
    down, across = (each * radius * -4.5 for each in np.gradient(height))
    light = (across * LIGHT[0] + down * LIGHT[1] + LIGHT[2]) / np.sqrt(across**2 + down**2 + 1)
    colours = tuple(map(hex_colour, palette))
    return Card(numbers.astype(np.uint8), light.astype(np.float32), colours)


def _blur(count: int, radius: float) -> Array:
    """The matrix of a Gaussian blur along one axis."""
    gaps = (np.arange(count)[:, None] - np.arange(count)) / radius
    return np.asarray(np.exp(-(gaps**2) / 2) / (radius * 2.507))
