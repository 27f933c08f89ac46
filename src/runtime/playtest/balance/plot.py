"""A balance report as a picture: wins, deaths and time, with a bar for each stage and skill."""

import io
from html import escape

from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len, set_cell_size

from ...imaging.svg import render_svg
from .report import BalanceReport, Figures, StageFigures
from .tables import label, numbers

_PAPER, _BAND, _TRACK = "#1c1d22", "#26282f", "#383b45"
_INK, _MUTED, _ALARM = "#f0f0f0", "#a4a8b3", "#ff7b72"
_SKILL_COLOURS = ("#f0b03f", "#56b4e9", "#3fc79a")
_WIDTH, _TOP, _MARGIN = 1100, 112, 24
_NAME_WIDTH, _NAME_CELLS = 230, 20
_PANELS = ("Got past it", "Deaths in a run (mean)", "Time to get past (median)")
_PANEL_WIDTH, _BAR_WIDTH = 280, 200
_BAR_STEP, _ROW_HEIGHT = 18, 70
_FAMILIES = "Noto Sans, Noto Sans CJK SC, DejaVu Sans, Liberation Sans, Helvetica, Arial"


def draw_plot(report: BalanceReport) -> bytes:
    rows = report.rows()
    picture = Image.new("RGB", (_WIDTH, _TOP + len(rows) * _ROW_HEIGHT + _MARGIN), _PAPER)
    _draw_heading(ImageDraw.Draw(picture), report)
    for index, row in enumerate(rows):
        # The whole game's totals would dwarf the stages' bars, so they have a scale of their own.
        is_whole, top = index == len(rows) - 1, _TOP + index * _ROW_HEIGHT
        _draw_row(picture, row, top + 8 * is_whole, [row] if is_whole else rows[:-1], is_whole)
    content = io.BytesIO()
    picture.save(content, "PNG")
    return content.getvalue()


def _draw_heading(pen: ImageDraw.ImageDraw, report: BalanceReport) -> None:
    _write(pen, _MARGIN, 36, "Balance", 26)
    left = _MARGIN + _NAME_WIDTH
    for index, (skill, colour) in enumerate(zip(report.skills, _SKILL_COLOURS, strict=True)):
        x = left + index * 120
        pen.rounded_rectangle((x, 29, x + 14, 43), 3, colour)
        _write(pen, x + 22, 36, skill, 17)
    if not report.confirmed or report.left_out:
        caution = "Cut short by the time limit" if report.confirmed else "Not confirmed by a replay"
        _write(pen, left + 2 * _PANEL_WIDTH, 36, caution, 17, _ALARM)
    for index, title in enumerate(_PANELS):
        _write(pen, left + index * _PANEL_WIDTH, _TOP - 20, title, 17, _MUTED)


def _draw_row(
    picture: Image.Image, row: StageFigures, top: int, peers: list[StageFigures], banded: bool
) -> None:
    """`peers` share its scale."""
    pen, middle = ImageDraw.Draw(picture), top + _ROW_HEIGHT // 2
    if banded:
        pen.rectangle((0, top, _WIDTH, top + _ROW_HEIGHT), _BAND)
    else:
        pen.line((_MARGIN, top, _WIDTH - _MARGIN, top), _TRACK)
    _write_name(picture, label(row), middle - 10 * row.wall)
    if row.wall:
        _write(pen, _MARGIN, middle + 13, "a wall", 15, _ALARM)
    everything = [_lengths(figures) for peer in peers for figures in peer.skills.values()]
    scales = [max(1, *lengths) for lengths in zip(*everything, strict=True)]
    for at, (figures, colour) in enumerate(zip(row.skills.values(), _SKILL_COLOURS, strict=True)):
        y, texts = middle + (at - 1) * _BAR_STEP, list(numbers(figures))
        texts[0] += f" +{figures.failed} failed" if figures.failed else ""
        for panel, length in enumerate(_lengths(figures)):
            x = _MARGIN + _NAME_WIDTH + panel * _PANEL_WIDTH
            full = _BAR_WIDTH if panel else _BAR_WIDTH - 40
            width = round(full * length / scales[panel])
            if not panel and figures.runs:
                pen.rectangle((x, y - 6, x + full, y + 6), _TRACK)
            if width:
                pen.rectangle((x, y - 6, x + width, y + 6), colour)
            _write(pen, x + (width if panel else full) + 8, y, texts[panel], 15)


def _lengths(figures: Figures) -> tuple[float, float, float]:
    return figures.wins / max(figures.runs, 1), figures.deaths or 0, figures.seconds or 0


def _write(
    pen: ImageDraw.ImageDraw, x: int, y: int, text: str, size: int, colour: str = _INK
) -> None:
    pen.text((x, y), text, colour, ImageFont.load_default(size), "lm")


def _write_name(picture: Image.Image, name: str, y: int) -> None:
    """PIL's own font has little beyond ASCII. The SVG renderer finds a system font for the rest."""
    if cell_len(name) > _NAME_CELLS:
        name = set_cell_size(name, _NAME_CELLS - 2).rstrip() + "..."
    strip = Image.new("RGBA", (_NAME_WIDTH - 10, 30))
    if name.isascii():
        _write(ImageDraw.Draw(strip), 0, 15, name, 18)
    else:
        text = escape("".join(each for each in name if each not in "\ufffe\uffff"))
        style = f'font-family="{_FAMILIES}" font-size="18" fill="{_INK}"'
        size = f'width="{strip.width}" height="{strip.height}"'
        strip = Image.fromarray(render_svg(f'<svg {size}><text y="22" {style}>{text}</text></svg>'))
    picture.paste(strip, (_MARGIN, y - 15), strip)
