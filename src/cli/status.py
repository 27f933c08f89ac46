"""`playloom status` and `usage`."""

from dataclasses import asdict
from typing import Any

import click

from ..runtime.settings import hints
from ..runtime.settings.user import load_settings
from ..runtime.studio.usage import spending_summary, usage_totals
from ..runtime.studio.viewer import Viewer
from .options import choice, json_option
from .output import echo, echo_err, echo_json
from .project import pass_viewer


@click.command()
@pass_viewer
@json_option
async def status(viewer: Viewer, as_json: bool) -> None:
    """Show what a project is doing, and whether its game is verified and beaten."""
    found, project = await viewer.status(), viewer.project
    run = found.run
    if as_json:
        shown = {"id", "kind", "text", "detail", "options", "default"}
        questions = [question.model_dump(include=shown) for question in run.questions]
        game = {"revision": found.revision, "verified": found.verified, "beaten": found.beaten}
        latest = {"run": run.run or None, "message": run.message, "questions": questions}
        echo_json({"state": run.state, **game, "version": found.version, **latest})
        return
    resume, verify = (hints.in_project(project.root, name) for name in ("resume", "verify"))
    hints_by_state = {
        "interrupted": f"Carry on with `{resume}`.",
        "running": f"Follow it with `{resume}`.",
    }
    hint = hints_by_state.get(run.state, run.message)
    echo(f"State: {run.state}. {hint if run.state != 'completed' else ''}".rstrip())
    if found.revision is None:
        echo(f"Game: none yet in {project.game}.")
    else:
        version = f", version {found.version}" if found.version else ""
        proof = "not verified."
        if found.playtest and found.verified:
            proof = f"verified. {found.playtest.report.shown_sentence}"
        echo(f"Game: revision {found.revision[:12]}{version}, {proof}")
        unplayed = f"It has no recorded playtest as it now stands. `{verify}` makes one."
        if not (page := project.game / project.settings.entry).is_file():
            unplayed = f"It cannot be played: {page} is missing."
        if found.playtest or not run.live:
            echo(found.playtest.report.describe() if found.playtest else unplayed)
    for question in run.questions:
        echo(f"Question {question.id}: {question.text} [{' | '.join(question.options)}]")
        if question.detail:
            echo(question.detail)


@click.command()
@pass_viewer
@click.option(
    "--by", type=choice("project", "run", "role", "model"), default="model", show_default=True
)
@json_option
async def usage(viewer: Viewer, by: Any, as_json: bool) -> None:
    """Show the requests, tokens and money that a project has spent."""
    totals = await usage_totals(viewer.log, by)
    if as_json:
        echo_json([{"name": name, **asdict(spent)} for name, spent in totals.items()])
        return
    row = f"{{:{max(map(len, [by, *totals]))}}}" + "{:>11}" * 5
    echo(row.format(by, "requests", "input", "cached", "output", "cost"))
    for name, spent in totals.items():
        counts = (f"{n:,}" for n in (spent.requests, spent.input, spent.cached, spent.output))
        cost = "unknown" if spent.dollars is None else f"${spent.dollars:.4f}"
        echo(row.format(name, *counts, cost))
    if summary := spending_summary(load_settings().budget):
        echo_err(summary)
