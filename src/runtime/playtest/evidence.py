"""Pictures of a play: screenshots, a contact sheet and a clip."""

import io
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFont

from ..browser.observation import Box

_MAX_SHEET_SHOTS = 9
_WIDE, _TALL = (3, (400, 300)), (5, (260, 570))
"""A sheet's columns and cell, for a desktop's pictures and for a phone's."""
_CAPTION_HEIGHT = 20
_CLIP_SIZE = (480, 360)
_EDGE_LEVEL = 6
_THREADS = 4


@dataclass(frozen=True)
class Shot:
    png: bytes
    caption: str = ""
    notable: bool = False
    """It shows a turning point, such as a title or an ending."""

    def open(self) -> Image.Image:
        return Image.open(io.BytesIO(self.png)).convert("RGB")


def is_flat(shot: Shot, box: Box | None = None) -> bool:
    """Whether a picture has no edges. A smooth gradient has none."""
    picture = shot.open()
    if box:
        inner = box.inset(0.03)
        picture = picture.crop((inner.left, inner.top, inner.right, inner.bottom))
    width, height = picture.size
    beside = ImageChops.difference(
        picture.crop((0, 0, width - 1, height - 1)), picture.crop((1, 1, width, height))
    )
    return beside.point(lambda level: 255 if level > _EDGE_LEVEL else 0).getbbox() is None


def contact_sheet(chosen: list[Shot]) -> bytes:
    """Many pictures are made smaller, so that the sheet stays a size that models take."""
    across, down = Image.open(io.BytesIO(chosen[0].png)).size
    columns, cell = _WIDE if across >= down else _TALL
    if len(chosen) > _MAX_SHEET_SHOTS + 3:
        more = math.ceil(columns * math.sqrt(len(chosen) / _MAX_SHEET_SHOTS))
        shrink = min(1.3 * columns / more, 1)
        columns, cell = more, (round(cell[0] * shrink), round(cell[1] * shrink))
    pictures = _cropped(chosen, cell)
    width, height = max(pictures[0].width, min(cell[0], 260)), pictures[0].height + _CAPTION_HEIGHT
    columns = min(len(chosen), columns)
    rows = math.ceil(len(chosen) / columns)
    sheet = Image.new("RGB", (columns * (width + 4) - 4, rows * (height + 4) - 4), "#202024")
    pen, font = ImageDraw.Draw(sheet), ImageFont.load_default(13)
    for index, (shot, picture) in enumerate(zip(chosen, pictures, strict=True)):
        x, y = index % columns * (width + 4), index // columns * (height + 4)
        sheet.paste(picture, (x + (width - picture.width) // 2, y + _CAPTION_HEIGHT))
        pen.text((x + 4, y + 2), shot.caption[: width // 7], "#f0f0f0", font)
    return _png(sheet)


def cover(shot: Shot) -> bytes:
    """The game, without the empty page around it."""
    return _png(_cropped([shot], (4096, 4096))[0])


def write_evidence(
    out: Path, trace: str, shots: list[Shot], best: Shot | None = None, phone: Shot | None = None
) -> dict[str, str]:
    out.mkdir(parents=True, exist_ok=True)
    files = {"trace": ("trace.json", trace.encode())}
    if shots:
        files["screenshot"] = ("screenshot.png", (best or shots[-1]).png)
        files["contact_sheet"] = ("contact-sheet.png", contact_sheet(_spread(shots)))
        files["clip"] = ("clip.gif", _clip(shots))
    if phone:
        files["phone"] = ("phone.png", phone.png)
    for name, content in files.values():
        (out / name).write_bytes(content)
    return {kind: name for kind, (name, _) in files.items()}


def _spread(shots: list[Shot]) -> list[Shot]:
    """The first and last, the first few notable ones, and the rest evenly."""
    kept = {0, len(shots) - 1, *[i for i, shot in enumerate(shots) if shot.notable][:4]}
    while len(kept) < min(len(shots), _MAX_SHEET_SHOTS):
        kept.add(max(range(len(shots)), key=lambda i: min(abs(i - k) for k in kept)))
    return [shots[index] for index in sorted(kept)]


def _cropped(shots: list[Shot], size: tuple[int, int]) -> list[Image.Image]:
    """All cut alike, to where any of them shows something."""

    def cut(picture: Image.Image) -> Image.Image:
        if box[2] - box[0] >= 160 and box[3] - box[1] >= 120:
            picture = picture.crop(box)
        picture.thumbnail(size, Image.Resampling.HAMMING)
        return picture

    with ThreadPoolExecutor(_THREADS) as pool:
        pictures = list(pool.map(Shot.open, shots))
        left, top, right, bottom = zip(*pool.map(_shown_part, pictures), strict=True)
        box = (min(left), min(top), max(right), max(bottom))
        return list(pool.map(cut, pictures))


def _shown_part(picture: Image.Image) -> tuple[int, int, int, int]:
    width, height = picture.size
    page = Image.new("RGB", picture.size, picture.getpixel((width - 1, height - 1)))
    return ImageChops.difference(picture, page).getbbox() or (0, 0, width, height)


def _clip(shots: list[Shot]) -> bytes:
    first, *rest = (p.quantize(128, Image.Quantize.FASTOCTREE) for p in _cropped(shots, _CLIP_SIZE))
    lengths = [700 if shot.notable else 250 for shot in shots]
    content = io.BytesIO()
    first.save(content, "GIF", save_all=True, append_images=rest, duration=lengths, loop=0)
    return content.getvalue()


def _png(picture: Image.Image) -> bytes:
    content = io.BytesIO()
    picture.save(content, "PNG", compress_level=3)
    return content.getvalue()
