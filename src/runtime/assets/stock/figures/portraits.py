"""Draws a figure's head and shoulders in each mood."""

from dataclasses import replace

from ....imaging.sheets import Sprite
from ....records.sprites import Clip, Traits
from .clips import TRIAL_UNIT, Square
from .faces import MOODS
from .frames import Camera, Painter
from .layers import Layer
from .recipes import Bone, Figure, parts
from .rigs import parse_pose, placed, rig_entry
from .shading import Finish
from .shapes import parse_part

_SPIN = 66
_SPAN = (25, 33)
"""The least and the most of a head's own units that the square shows. A tall hat takes more."""


def portrait(figure: Figure, size: int, finish: Finish) -> Sprite:
    square, frames = Square.of(size, finish), {}
    square = replace(square, edge=max(round(square.edge * 0.8), 1))
    # A fish or a car has no head of its own to come close to, so it is shown whole.
    head = next(bone for bone in figure.bones if bone.name == "head")
    close = any(shape.kind in ("eye", "card") for shape in head.shapes)
    hidden = ("held", "ride", "tail", "wing") if close else ()
    figure = replace(figure, bones=tuple(b for b in figure.bones if b.name not in hidden))
    spin = (
        float(figure.settings["spin"]) if figure.settings.get("drawn") else _SPIN if close else 42
    )
    camera, rest = Camera(spin, 0 if figure.settings.get("drawn") else 5), parse_pose("0")
    trial = Painter(figure, TRIAL_UNIT, finish).flat(rest, camera, ("head", "jaw") if close else ())
    rows, columns = (each / TRIAL_UNIT for each in trial.pixels.shape)
    centre, top = trial.left / TRIAL_UNIT + columns / 2, trial.top / TRIAL_UNIT
    if close and not figure.settings.get("drawn"):
        axes, origin = next((a, o) for bone, a, o in placed(figure, rest) if bone is head)
        scale, (centre, middle, _) = float(axes[1, 1]), camera.axes @ origin
        span = min(max(middle - top + 13 * scale, columns + 2, _SPAN[0] * scale), _SPAN[1] * scale)
        top = middle + 11.5 * scale - span
    else:
        span = max(rows, columns) * 1.3
        top -= (span - rows) * (0.3 if close else 0.6)
    unit = square.dots * square.samples / span
    level = None
    for mood in MOODS:
        painter = Painter(_with_emote(figure, mood, close), unit, finish, square.edge)
        painter.level = level
        picture = painter.picture(painter.flat(parse_pose(rig_entry("portrait", mood)), camera))
        level = painter.level
        x, y = (round(each * unit / square.samples) for each in (centre - span / 2, top))
        frames[mood] = square.frame(Layer(picture.left - x, picture.top - y, picture.pixels))
    clips = {mood: Clip(frames=(mood,), times=(1000,)) for mood in MOODS}
    pixel = square.cell if finish.style == "pixel" else 0
    return Sprite(frames, Traits(clips=clips, facing="right", view="front", pixel=pixel))


def _with_emote(figure: Figure, mood: str, close: bool) -> Figure:
    """A tear or a spark by the head, which shows the mood of a helmet or a car too."""
    shapes = parse_part(parts()[mood][1]).shapes if mood in parts() else ()
    size, place = (1, (0, 0, 0)) if close else (2, (-6, 10 if mood == "sad" else -2, 6))
    emote = Bone("emote", 0, 1, place, {"size": size}, shapes)
    bones = (emote if bone.name == "emote" else bone for bone in figure.bones)
    return replace(figure, bones=tuple(bones))
