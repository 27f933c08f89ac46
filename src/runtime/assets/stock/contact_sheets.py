"""Lays many pictures out as one labelled picture, for a person or a model to review."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from .colours import lightness


def contact_sheet(
    pictures: Sequence[tuple[str, Image.Image]],
    background: str = "#8792a6",
    box: int = 128,
    sizes: bool = True,
) -> Image.Image:
    columns = min(len(pictures), max(1, 1270 // (box + 12)))
    width, height = box + 12, box + 38
    rows = math.ceil(len(pictures) / columns)
    sheet = Image.new("RGB", (columns * width, rows * height), background)
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(12)
    text_colour = "black" if lightness(background) > 0.5 else "white"
    for index, (name, picture) in enumerate(pictures):
        x, y = index % columns * width + width // 2, index // columns * height + 4
        shown = picture.convert("RGBA")
        if scale := box // max(picture.size):
            size = (picture.width * scale, picture.height * scale)
            shown = shown.resize(size, Image.Resampling.NEAREST)
        else:
            shown.thumbnail((box, box))
        sheet.paste(shown, (x - shown.width // 2, y + (box - shown.height) // 2), shown)
        label = name[-box // 6 :]
        if sizes:
            label += f"\n{picture.width}x{picture.height}"
        draw.multiline_text((x, y + box + 1), label, text_colour, font, "ma", 1, "center")
    return sheet


def with_scenes(sheet: Image.Image, scenes: Sequence[Image.Image]) -> Image.Image:
    """Adds the scenes above the sheet, one under another."""
    shown = [scene.copy() for scene in scenes]
    for scene in shown:
        scene.thumbnail((800, 450))
    rows = [*shown, sheet]
    size = max(row.width for row in rows), sum(row.height for row in rows)
    whole, top = Image.new("RGB", size, "#20242e"), 0
    for row in rows:
        whole.paste(row, ((whole.width - row.width) // 2, top))
        top += row.height
    return whole
