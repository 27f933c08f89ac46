"""Encodes pictures as small PNG files."""

import io

import numpy as np
from PIL import Image


def png(image: Image.Image) -> bytes:
    """Encodes losslessly. A picture with few colours, such as pixel art, gets a palette."""
    image, buffer = image.convert("RGBA"), io.BytesIO()
    if counted := image.getcolors(256):
        colours = np.sort(np.array([colour for _, colour in counted], np.uint8).view("<u4")[:, 0])
        indices = np.searchsorted(colours, np.asarray(image).view("<u4")[..., 0])
        image = Image.fromarray(indices.astype(np.uint8))
        image.putpalette(colours.tobytes(), "RGBA")
    elif image.getchannel("A").getextrema() == (255, 255):
        image = image.convert("RGB")
    image.save(buffer, "PNG", compress_level=5)
    return buffer.getvalue()


def with_fewer_colours(image: Image.Image, count: int) -> Image.Image:
    """Keeps the colours whose loss would show most, and moves each other one to the nearest.

    A cartoon has few tones, so only the blends at their edges move, and its PNG is far smaller.
    """
    packed = np.array(image.convert("RGBA")).view("<u4")[..., 0]
    shown = packed >= 1 << 24
    colours, where, uses = np.unique(packed[shown], return_inverse=True, return_counts=True)
    if len(colours) < count:
        return image
    points = colours.view(np.uint8).reshape(-1, 4).astype(np.int32).T.copy()
    nearest, errors = colours.copy(), np.full(len(colours), 1 << 20)
    for _ in range(count - 1):  # one is left for what is clear
        kept = int((errors * uses).argmax())
        distances = np.square(points - points[:, kept, None]).sum(0)
        nearest[distances < errors] = colours[kept]
        errors = np.minimum(errors, distances)
    result = np.zeros_like(packed)
    result[shown] = nearest[where]
    return Image.fromarray(result[..., None].view(np.uint8))
