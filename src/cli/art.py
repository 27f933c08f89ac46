"""`playloom art`: from any picture to a game-ready one. These need no project."""

import asyncio
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ..runtime.imaging.batch import FileResult, run_batch
from ..runtime.imaging.clip_lists import parse_clips
from ..runtime.imaging.steps import (
    Action,
    ImageSteps,
    parse_box,
    parse_colours,
    parse_grid,
    parse_size,
    steps_for,
)
from ..runtime.records.errors import UsageError
from ..runtime.records.text import count
from .options import PATH, F, choice, combined, json_option
from .output import echo, echo_err, echo_json
from .stock import COMMANDS


@click.group(commands=COMMANDS)
def art() -> None:
    """Snap, cut out, slice and edit pictures, or make new ones.

    \b
    Examples:
      playloom art clean sheet.png -o sprites
      playloom art snap *.jpg -o snapped --colours 16 --scale 4
      playloom art frames walk.gif -o game/assets
    """


def _scale(text: str) -> int | str:
    word = text.strip().lower()
    if word != "auto" and not (word.isdecimal() and len(word) < 4 and int(word)):
        raise UsageError(f"{text[:40]!r} is not a whole number from 1 to 999, or auto.")
    return word if word == "auto" else int(word)


def _palette(text: str) -> tuple[str, ...]:
    from ..runtime.imaging.palette import parse_palette
    from ..runtime.imaging.pipeline import palette_of

    colours = parse_colours(text)
    if len(colours) == 1 and Path(text).suffix.lower() in (".hex", ".txt"):
        colours = parse_colours(Path(text).read_text("utf-8-sig", "replace"))
    elif Path(text).suffix:
        return palette_of(Path(text))
    parse_palette(colours)
    return colours


def _option(*names: str, parse: Callable[[str], Any], **settings: Any) -> Callable[[F], F]:
    def callback(context: click.Context, option: click.Parameter, text: str | None) -> Any:
        try:
            return None if text is None else parse(text)
        except UsageError as error:
            raise click.BadParameter(str(error)) from None

    return click.option(*names, callback=callback, **settings)


_files = combined(
    click.argument("files", nargs=-1, required=True),
    click.option("-o", "--output", required=True, type=PATH, metavar="DIR"),
    json_option,
)
_colours = click.option(
    "--colours", "--colors", "colours", type=click.IntRange(1, 256), help="At most this many."
)
_to_palette = _option(
    "--palette", parse=_palette, help="Colours with commas between, a picture, or a .hex file."
)
_enlarge = _option(
    "--scale", parse=_scale, metavar="N|auto", help="Enlarge the result; auto is about as it was."
)
_holes = click.option("--holes", is_flag=True, help="Also remove backdrop that is enclosed.")
_grid = _option("--grid", parse=parse_grid, metavar="COLUMNSxROWS", help="Cut into even cells.")
_gap = click.option(
    "--gap", type=click.IntRange(0, 999), help="Join parts this many pixels apart, and no others."
)
_cutout = click.option("--cutout/--no-cutout", default=True, help="Remove a flat backdrop.")
_snap = click.option("--snap/--no-snap", default=True, help="Snap pixel art to its grid.")
_fit = click.option("--fit", type=click.IntRange(1), help="Shrink smooth art to this longest side.")
_for_pieces = combined(_grid, _gap, _fit, _colours, _to_palette, _enlarge)


@art.command()
@_files
@_enlarge
@_colours
@_to_palette
def snap(**options: Any) -> None:
    """Recover the true grid of enlarged pixel art, and write one pixel a cell."""
    _run("snap", **options)


@art.command()
@_files
@_holes
def cutout(**options: Any) -> None:
    """Remove a flat backdrop or a painted checkerboard."""
    _run("cutout", **options)


@art.command("slice")
@_files
@_grid
@_gap
def slice_sheet(**options: Any) -> None:
    """Split a sheet into pieces, in reading order."""
    _run("slice", **options)


@art.command()
@_files
@_cutout
@_holes
@_snap
@click.option("--slice/--no-slice", default=True, help="Split a sheet into pieces.")
@_for_pieces
def clean(**options: Any) -> None:
    """Cut out, snap, slice and trim: whichever of them the picture allows."""
    _run("clean", **options)


@art.command()
@_files
@click.option("--anchor", "animate", type=choice("feet", "centre", "none"), default="feet")
@click.option("--fps", type=click.FloatRange(0.1, 60), help="Default: the source's, or 10.")
@_option("--clips", parse=parse_clips, help="A row each, as idle,walk. Or idle:0-3,walk:4-9@12.")
@_cutout
@_holes
@_snap
@_for_pieces
def frames(**options: Any) -> None:
    """Make a sheet, GIF, folder or video into an aligned atlas with JSON and a preview."""
    _run("frames", **options)


@art.command()
@_files
@_option("--size", parse=parse_size, required=True, metavar="WxH|W|xH")
@click.option("--smooth/--crisp", default=None, help="Default: crisp for pixel art.")
def resize(**options: Any) -> None:
    """Resize. With one side given, the other keeps the shape."""
    _run(None, **options)


@art.command()
@_files
@_option("--box", "crop", parse=parse_box, metavar="X,Y,W,H", help="Default: to what shows.")
def crop(**options: Any) -> None:
    """Crop to a box, or trim the transparent margin."""
    _run(None, trim=not options["crop"], **options)


@art.command()
@_files
@click.option("--vertical", is_flag=True, help="Top to bottom, not left to right.")
def flip(vertical: bool, **options: Any) -> None:
    """Mirror."""
    _run(None, flip="vertical" if vertical else "horizontal", **options)


@art.command()
@_files
@_to_palette
@_colours
def recolour(**options: Any) -> None:
    """Map to a palette, or limit the number of colours."""
    if not options["palette"] and not options["colours"]:
        raise click.UsageError("Give --palette or --colours.")
    _run(None, **options)


@art.command()
@_files
@click.option("--colour", "--color", "outline", default="#000000", show_default=True)
@click.option("--width", "outline_width", type=click.IntRange(1, 64), default=1, show_default=True)
def outline(**options: Any) -> None:
    """Draw an outline round the subject."""
    _run(None, **options)


def _run(
    action: Action | None, files: tuple[str, ...], output: Path, as_json: bool, **options: Any
) -> None:
    """The options that were given go over the usual steps of `action`."""
    given = {name: value for name, value in options.items() if value is not None}
    steps = replace(steps_for(action) if action else ImageSteps(), **given)

    async def report() -> int:
        status = 0
        async for result in run_batch(files, output, steps):
            _echo_file(result, as_json)
            status = max(status, result.error.exit_status if result.error else 0)
        return status

    sys.exit(asyncio.run(report()))


def _echo_file(result: FileResult, as_json: bool) -> None:
    for note in result.notes:
        echo_err(f"{result.input}: {note}")
    if result.error:
        echo_err(str(result.error))
    if as_json:
        echo_json(result.as_json())
    elif not result.error:
        first, *others = result.outputs
        size = " ({width}x{height})".format(**result.facts) if "width" in result.facts else ""
        more = f" and {count(len(others), 'more file')}" if others else ""
        echo(f"{first}{size}{more}")
