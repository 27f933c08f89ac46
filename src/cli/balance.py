"""`playloom balance`."""

import asyncio
from pathlib import Path

import click

from ..runtime.operations.balance import DEFAULT_SEEDS, MAX_SEEDS, Balance
from ..runtime.operations.context import Context
from ..runtime.workspace.game_lookup import find_game
from .options import EXISTING_PATH, FOLDER, PATH, json_option
from .output import echo_result, echo_stage, write_results
from .playtest import make_evidence_folder

_PLOT = "balance.png"


@click.command()
@click.argument("path", type=EXISTING_PATH)
@json_option
@click.option("--player", type=PATH, help="What plays it. Default: playtests/player.js.")
@click.option(
    "--seeds",
    type=click.IntRange(1, MAX_SEEDS),
    default=DEFAULT_SEEDS,
    help=f"Runs at each skill. Default: {DEFAULT_SEEDS}.",
)
@click.option("--out", type=FOLDER, help=f"Write the plot here, as {_PLOT}.")
@click.option("--entry", help="The page to start from. Default: index.html.")
def balance(
    path: Path, as_json: bool, player: Path | None, seeds: int, out: Path | None, entry: str | None
) -> None:
    """Measure wins, deaths and time by stage, at three skills.

    It runs the game's player with slower reactions, for five minutes at most.

    \b
    Examples:
      playloom balance path/to/game --out .evidence
      playloom balance path/to/game --player player.js --seeds 10
    """
    game = find_game(path, entry)
    if out:
        make_evidence_folder(out, game)
    context = Context(game=game, on_stage=echo_stage, player=player)
    output = asyncio.run(Balance(seeds=seeds).run(context))
    lines, name = [output.report.summary, *output.bars, *output.notes], None
    if out and (plot := output.plot()):
        name = write_results(out, {_PLOT: plot})[_PLOT]
        lines.append(f"The plot: {out / name}")
    figures = output.report.model_dump(mode="json") | {"plot": name}
    echo_result(as_json, figures, "\n".join(lines).rstrip())
