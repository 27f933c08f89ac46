"""Reads an animated GIF, PNG or WebP as a sprite."""

from ...records.sprites import Traits
from ..files import decode_frames, open_picture
from ..layouts import Layout
from ..sheets import Sprite
from .clips import FEET, FRAME_TIME, requested_clips

_TOO_SHORT = 10
"""Browsers show a frame of at most so many milliseconds for the usual time."""


def read_animation(content: bytes, name: str, layout: Layout | None = None) -> Sprite:
    """Frames are named from 0. A still has one, and no clip."""
    layout = layout or Layout()
    pictures, lengths = decode_frames(content, name)
    frames = {str(index): each for index, each in enumerate(pictures)}
    if len(frames) == 1:
        return Sprite(frames)
    lengths = [round(1000 / layout.fps)] * len(frames) if layout.fps else lengths
    times = {str(n): time if time > _TOO_SHORT else FRAME_TIME for n, time in enumerate(lengths)}
    clips, facing = requested_clips(layout.clips, [list(frames)], times)
    with open_picture(content, name) as picture:
        if not layout.clips and picture.info.get("loop", 1) == 1:
            clips = {
                title: clip.model_copy(update={"loop": False}) for title, clip in clips.items()
            }
    return Sprite(frames, Traits(clips=clips, facing=facing, anchor=FEET))
