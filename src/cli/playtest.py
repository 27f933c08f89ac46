"""`playloom playtest` and `verify`."""

import asyncio
import sys
from pathlib import Path

import click

from ..runtime.engines.build_and_play import play_game
from ..runtime.operations.context import Context
from ..runtime.operations.playtest import Playtest
from ..runtime.records.errors import UsageError
from ..runtime.studio.verify import verify as verify_game
from ..runtime.studio.viewer import Viewer
from ..runtime.workspace.game_lookup import Game, find_game
from .options import EXISTING_PATH, FOLDER, PATH, json_option
from .output import echo_err, echo_result, echo_stage, write_results
from .project import pass_viewer


@click.command()
@click.argument("path", type=EXISTING_PATH)
@json_option
@click.option("--seed", type=int, help="For the game's randomness and the player's. Default: 1.")
@click.option("--out", type=FOLDER, help="Keep evidence here.")
@click.option("--entry", help="The page to start from. Default: index.html.")
@click.option("--trace", type=PATH, help="Play only this trace or scenario, exactly.")
@click.option("--player", type=PATH, help="What plays it. Default: playtests/player.js.")
def playtest(
    path: Path,
    as_json: bool,
    seed: int | None,
    out: Path | None,
    entry: str | None,
    trace: Path | None,
    player: Path | None,
) -> None:
    """Play a project or any web game's folder in a real browser.

    \b
    Examples:
      playloom playtest path/to/game --out evidence
      playloom playtest path/to/game --player player.js
      playloom playtest path/to/game --trace evidence/trace.json
    """
    from ..runtime.playtest.scenarios import scenario_file

    if trace and player:
        raise UsageError("Give --trace or --player, not both: a trace is played with no player.")
    game = find_game(path, entry)
    scenario = scenario_file.read(trace) if trace else None
    if scenario and seed is not None:
        scenario = scenario.model_copy(update={"seed": seed})
    if out:
        make_evidence_folder(out, game)
    if scenario:
        played = asyncio.run(play_game(game, evidence=bool(out), only=scenario))
    else:
        context = Context(game=game, on_stage=echo_stage, wants_evidence=bool(out), player=player)
        played = asyncio.run(Playtest(seed=1 if seed is None else seed).run(context)).played
    report = played.report
    if out:
        names = write_results(out, played.files)
        evidence = {kind: names[name] for kind, name in report.evidence.items()}
        report = report.model_copy(update={"evidence": evidence})
    if above := game.outside_reference():
        findings = (
            f.model_copy(update={"remedy": above.advice("playtest")})
            if f.code.startswith("missing-")
            else f
            for f in report.findings
        )
        report = report.model_copy(update={"findings": tuple(findings)})
    text = report.describe(game.project.game_prefix if game.project else "")
    if out and report.evidence:
        text += f"\nEvidence in {out}: {', '.join(sorted(report.evidence.values()))}"
    echo_result(as_json, report.model_dump(mode="json"), text)
    sys.exit(report.verdict != "pass")


@click.command()
@pass_viewer
@json_option
async def verify(viewer: Viewer, as_json: bool) -> int:
    """Playtest a project's game and record the result. A pass makes a version."""
    project = viewer.project
    if not (report := await verify_game(viewer, on_stage=echo_stage)):
        raise UsageError(f"There is no game: {project.game / project.settings.entry} is missing.")
    echo_result(as_json, report.model_dump(mode="json"), report.describe(project.game_prefix))
    return 0 if report.verdict == "pass" else 1


def make_evidence_folder(out: Path, game: Game) -> None:
    out.mkdir(parents=True, exist_ok=True)
    if game.project and out.resolve().is_relative_to(game.folder):
        within = out.resolve().relative_to(game.folder)
        if not any(part.startswith(".") for part in within.parts):
            echo_err(f"Warning: {out} is in the game's folder, so would ship. Try --out .evidence")
