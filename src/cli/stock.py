"""The commands of `playloom art` that need no image model: stock, sprite, draw and scenery.

Their imports are lazy, so that the other `art` commands start quickly.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from ..runtime.records.errors import PlayloomError, UsageError, explain
from .batches import make, read_drawing_or_notes, report_failures, saving_options, split_name
from .options import FILE, PATH, choice, combined, json_option, seed_option
from .output import echo_err, echo_result, write_results

size_option = click.option("--size", type=int, help="Width in pixels.")
view_option = click.option(
    "--view", type=choice("side", "top", "portrait"), help="Of a figure. A portrait has moods."
)
setting_option = click.option("--setting", default="", help="Default: the project's, or meadow.")
look_options = combined(
    click.option(
        "--style",
        type=choice("smooth", "pixel", "raw"),
        help="Default: the project's, or smooth. raw leaves a drawing as it is.",
    ),
    click.option("--palette", default="", metavar="COLOURS", help="Default: the project's."),
    saving_options,
)


def _make(
    palette: str,
    output: Path | None,
    folder: Path,
    as_json: bool,
    unread: Sequence[tuple[str, str]] = (),
    **arguments: Any,
) -> None:
    from ..runtime.operations.sprites import MakeSprites

    # Not validated: click has checked these, and the limit on a batch's size is for models.
    operation = MakeSprites.model_construct(palette=palette.replace(",", " ").split(), **arguments)
    make(operation, output, folder, as_json, unread)


@click.command()
@click.argument("query", nargs=-1)
@click.option("--limit", default=24, type=click.IntRange(1, 500), show_default=True)
@click.option("--sheet", type=FILE, help="Draw them in a PNG.")
@json_option
def stock(query: tuple[str, ...], limit: int, sheet: Path | None, as_json: bool) -> None:
    """Search the stock sprites, in English or Chinese. With no QUERY, list the settings."""
    from ..runtime.assets.stock.figures.descriptions import search_remarks
    from ..runtime.assets.stock.pictures import describe, stock_sheet
    from ..runtime.assets.stock.scene_settings import scene_settings
    from ..runtime.assets.stock.things import search

    if not query:
        for each in scene_settings().values():
            facts = {"setting": each.name, "mood": each.mood, "palette": vars(each.palette)}
            cast = ", ".join(thing.name for thing in (each.heroes[0], *each.enemies[:3]))
            echo_result(as_json, facts, f"{each.name} {each.chinese}: {cast}; {each.mood} music")
        return
    if not (found := search(" ".join(query), limit)):
        raise PlayloomError("Nothing matches. Try a plainer word, or a setting such as forest.")
    for thing in found:
        facts = {key: getattr(thing, key) for key in ("name", "kind", "facing", "settings")}
        echo_result(as_json, {**facts, "animated": thing.figure}, describe(thing))
    for remark in search_remarks(" ".join(query)):
        echo_err(remark)
    if sheet:
        write_results(sheet.parent, {sheet.name: stock_sheet(found, " ".join(query))})


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="[NAME=]WORD...")
@size_option
@click.option("--setting", default="", help="Light them as this setting is lit.")
@click.option("--facing", type=choice("left", "right", "up", "down"))
@click.option("--tint", default="", metavar="COLOUR", help="Repaint in shades of one colour.")
@view_option
@look_options
def sprite(
    words: tuple[str, ...], size: int | None, facing: Any, tint: str, view: Any, **options: Any
) -> None:
    """Make sprites from the stock, as in `sprite hero="an old witch with a lantern" 南瓜`."""
    from ..runtime.assets.stock.specs import SpriteSpec

    specs = [
        SpriteSpec(name=name, stock=like, size=size, facing=facing, tint=tint, view=view)
        for name, like in map(split_name, words)
    ]
    _make(sprites=specs, **options)


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH)
@size_option
@click.option(
    "--rig", default="", help="Animate as a biped, quadruped, flier, swimmer, blob or vehicle."
)
@click.option("--like", default="", metavar="WORDS", help="The figure that lends any other parts.")
@view_option
@look_options
def draw(
    files: tuple[Path, ...], size: int | None, rig: str, like: str, view: Any, **options: Any
) -> None:
    """Render SVG files, and text files that hold a pixel grid, to PNG."""
    from ..runtime.assets.stock.specs import SpriteSpec

    specs, unread = [], []
    for path in files:
        try:
            text = read_drawing_or_notes(path)
        except (UsageError, OSError) as error:
            unread.append((str(path), str(explain(error))))
        else:
            svg, grid = (text, "") if re.search(r"<(\w+:)?svg", text) else ("", text)
            spec = SpriteSpec(name=path.stem, svg=svg, grid=grid, size=size)
            specs.append(spec.model_copy(update={"rig": rig, "stock": like, "view": view}))
    if not specs:
        report_failures(unread, options["as_json"], 2)
    _make(sprites=specs, unread=unread, **options)


@click.command()
@click.argument("setting")
@click.option("--size", default=48, show_default=True, help="Of a tile, in pixels.")
@click.option("--view", type=choice("side", "top"), help="Default: both.")
@seed_option
@look_options
def tiles(size: int, view: str | None, **options: Any) -> None:
    """Make a setting's tiles that join, from the side and from above, and its props."""
    scenery = {"side": ["tiles"], "top": ["floor"], None: ["tiles", "floor"]}[view]
    _make(scenery=scenery, tile=size, **options)


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option(
    "--role", type=choice("ground", "path", "wall", "liquid"), default="ground", show_default=True
)
@click.option("--rim", default="", metavar="COLOUR", help="Of its edge, or of a liquid's bank.")
@click.option(
    "--surface",
    default="",
    metavar="COLOUR",
    help="Of grass or snow on ground, a wall's top, or foam.",
)
@click.option("--size", default=48, show_default=True, help="Of a tile, in pixels.")
@look_options
def join(
    files: tuple[Path, ...], role: Any, rim: str, surface: str, size: int, **options: Any
) -> None:
    """Make a tileset that joins at edges and corners from each picture, SVG or grid of a fill."""
    from ..runtime.assets.stock.specs import SpriteSpec

    how = f"{role} rim={rim} surface={surface}"
    specs = [SpriteSpec(name=f"{path.stem}-tileset", stock=str(path), join=how) for path in files]
    _make(sprites=specs, tile=size, **options)


@click.command()
@click.argument("setting")
@click.option("--size", default="960x540", show_default=True, metavar="WIDTHxHEIGHT")
@seed_option
@look_options
def backdrop(size: str, **options: Any) -> None:
    """Make a setting's backdrop, as four parallax layers that repeat sideways."""
    if not (sides := re.fullmatch(r"\s*(\d{1,6})\s*[xX×]\s*(\d{1,6})\s*", size)):
        raise click.BadParameter("write it like 960x540.", param_hint="--size")
    _make(scenery=["backdrop"], screen=[int(sides[1]), int(sides[2])], **options)


@click.command()
@setting_option
@look_options
def effects(**options: Any) -> None:
    """Make a sheet of effects: hit, slash, smoke, dust, sparkle, blast, splash and magic."""
    _make(extras=["effects"], **options)


@click.command()
@click.argument("look", default="")
@setting_option
@look_options
def panels(look: str, **options: Any) -> None:
    """Make nine-slice panels, cards, buttons and bars.

    LOOK is wood, stone, parchment, metal, neon, candy, ice or lacquer. Default: the setting's.
    """
    _make(extras=[f"{look} panels"], **options)


@click.command()
@click.argument("words", nargs=-1, metavar="[NAME=][FONT]")
@click.option("--list", "listing", is_flag=True, help="List the fonts.")
@saving_options
def font(words: tuple[str, ...], listing: bool, **options: Any) -> None:
    """Download a font, as in `font spooky`, and cut it down to the game's letters."""
    from ..runtime.assets.fonts.catalogue import fonts

    if not listing:
        _make("", extras=[" ".join([*words, "font"])], **options)
        return
    for each in fonts().values():
        facts = {"name": each.id, "words": each.words.split(), "scripts": each.subsets.split()}
        echo_result(options["as_json"], facts, f"{each.id:22} {each.words}")


COMMANDS = (stock, sprite, draw, effects, panels, font, tiles, join, backdrop)
