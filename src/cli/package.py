"""`playloom package`."""

from pathlib import Path

import click

from ..runtime.operations.package import Package
from ..runtime.records.errors import PastLimits
from ..runtime.studio.viewer import Viewer
from .operations import project_context
from .options import PATH, json_option
from .output import echo_err, echo_result
from .project import pass_viewer


@click.command()
@pass_viewer
@click.option(
    "-o",
    "--output",
    type=PATH,
    help="FILE.zip, or FILE.html for one page. Default: a ZIP under exports/.",
)
@click.option("--version", "number", type=int, help="Default: the game as it stands.")
@click.option("--anyway", is_flag=True, help="Write it even if it is past itch.io's limits.")
@json_option
async def package(
    viewer: Viewer, output: Path | None, number: int | None, anyway: bool, as_json: bool
) -> None:
    """Write the game as a ZIP for itch.io, or as one HTML file, and play that once more."""
    operation = Package(out=str(output or ""), version=number, anyway=anyway)
    try:
        result = await operation.run(project_context(viewer))
    except PastLimits as error:
        raise PastLimits(f"{error} For another host, add --anyway.") from None
    made = result.package
    warnings = (f"Warning: {text}" for text in result.warnings)
    for line in (*made.notes, *warnings, result.shown, made.play_summary):
        if line:
            echo_err(line)
    facts = {"path": str(made.path), "revision": made.revision}
    proof = {"verified": result.verified, "beaten": result.beaten}
    shortfalls = {"warnings": result.warnings, "left_out": made.left_out}
    echo_result(as_json, {**facts, **proof, **shortfalls}, str(made.path))
