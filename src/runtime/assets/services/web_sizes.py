"""Shrinks a service's pictures to what a web game should load."""

import io

from PIL import Image

from ..downloads import DownloadError
from .service import Map


def web_pictures(pictures: dict[Map, bytes], width: int) -> dict[str, bytes]:
    """By what follows the asset's name. A picture with see-through parts is a PNG."""
    shrunk = {role: _shrunk(content, width) for role, content in pictures.items()}
    if opacity := shrunk.pop("opacity", None):
        shrunk["colour"].putalpha(opacity.convert("L").resize(shrunk["colour"].size))
    files = {}
    for role, picture in shrunk.items():
        buffer, ending = io.BytesIO(), "" if role == "colour" else f"-{role}"
        if picture.mode == "RGBA":
            picture.save(buffer, "PNG")
        else:
            # A normal map keeps directions in its colours, which chroma subsampling would blur.
            picture.save(buffer, "JPEG", quality=85, subsampling=0 if role == "normal" else 2)
        files[ending + (".png" if picture.mode == "RGBA" else ".jpg")] = buffer.getvalue()
    return files


def _shrunk(content: bytes, width: int) -> Image.Image:
    try:
        with Image.open(io.BytesIO(content), formats=("JPEG", "PNG")) as picture:
            picture.thumbnail((width, width), Image.Resampling.LANCZOS)
            return picture.convert("RGBA" if picture.mode == "P" else "RGB").convert("RGB")
    except (OSError, ValueError, Image.DecompressionBombError):
        raise DownloadError("The service sent a picture that is damaged, or too large.") from None
