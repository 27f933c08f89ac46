"""Pictures of figures' clips: a few frames for an agent, and every frame for a review."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ....imaging.clip_sheets import cropped_alike
from ....imaging.sheets import Sprite
from ..png import png

KEY_FRAMES = (("move", 0), ("move", 2), ("attack", 0), ("attack", 1), ("hurt", 0), ("die", -1))
MAX_STRIPS = 18
_WIDTH, _HEIGHT, _LABEL = 1260, 64, 14


def key_frames(sprite: Sprite) -> bytes:
    """A PNG strip of the frames that say most, or of a portrait's moods."""
    clips = sprite.traits.clips
    keys = KEY_FRAMES if "move" in clips else tuple((mood, 0) for mood in clips)
    names = [clips[clip].frames[index] for clip, index in keys]
    if "move" in clips and (others := clips["move"].directions):
        names[:2] = [frames[0] for frames in others.values()]
    frames = cropped_alike({name: sprite.frames[name] for name in names})
    strip = Image.fromarray(np.concatenate(list(frames.values()), 1))
    strip.thumbnail((_WIDTH // 3 - 8, _HEIGHT), Image.Resampling.BOX)
    return png(strip)


def with_strips(sheet: bytes, strips: Sequence[tuple[str, bytes]]) -> bytes:
    """Adds the first strips under a contact sheet."""
    if not (shown := strips[:MAX_STRIPS]):
        return sheet
    above, wide, high = Image.open(io.BytesIO(sheet)), _WIDTH // 3, _HEIGHT + _LABEL
    width = max(above.width, wide * min(len(shown), 3))
    whole = Image.new("RGB", (width, above.height + high * -(len(shown) // -3)), "#8792a6")
    whole.paste(above.convert("RGBA"))
    draw, font = ImageDraw.Draw(whole), ImageFont.load_default(12)
    for index, (name, content) in enumerate(shown):
        x, y = index % 3 * wide + 4, above.height + index // 3 * high
        strip = Image.open(io.BytesIO(content)).convert("RGBA")
        draw.text((x, y), name[-60:], "black", font)
        whole.paste(strip, (x, y + _LABEL), strip)
    return png(whole)
