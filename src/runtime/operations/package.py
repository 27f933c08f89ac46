"""Packages a game as a ZIP or as one HTML file."""

import asyncio
import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field

from ..assets.uses import sharing_warnings
from ..engines.catalogue import recognise
from ..engines.stay_beaten import NO_LONGER_BEATEN
from ..engines.verification import latest_playtest, version_playtest
from ..records.errors import EXPECTED, PlayloomError, UsageError
from ..records.playtest import Report
from ..settings import hints
from ..settings.project import update_project
from ..store.versions import find_version
from ..workspace.file_lists import saved_player
from ..workspace.workspace import Workspace
from .context import Context, ProjectContext
from .operation import Operation, Output

if TYPE_CHECKING:
    from ..shipping.packager import Packaged
    from ..shipping.selection import GameLocation


@dataclass(frozen=True, kw_only=True)
class PackageOutput(Output):
    package: "Packaged"
    verified: bool
    beaten: bool
    shown: str
    """A sentence on what its playtest showed, if it is verified."""
    warnings: tuple[str, ...]


class Package(Operation):
    """Package a web game as a ZIP for itch.io, or as one .html file."""

    offered_to = ()

    out: str = Field("", description="The file to write. Default: a ZIP under exports/")
    version: int | None = Field(None, description="Default: the game as it stands")
    anyway: bool = Field(False, description="Overlook itch.io's limits")

    async def run(self, context: Context) -> PackageOutput:
        """Raises `PastLimits`, to which each caller adds its own way to set `anyway`."""
        from ..shipping.writing import check_target

        target = context.output_path(self.out).absolute() if self.out else None
        if target:
            check_target(context.project, target)
        if isinstance(context, ProjectContext):
            revision, report = await self._played_revision(context)
            return await self._package(context, context.workspace, revision, report, target)
        if self.version is not None or not target:
            raise UsageError("This folder is not a project. Name the file, and give no version.")
        with tempfile.TemporaryDirectory() as scratch:
            workspace = await asyncio.to_thread(_copy_into_project, context, Path(scratch))
            return await self._package(context, workspace, await workspace.revision(), None, target)

    async def _played_revision(self, context: ProjectContext) -> tuple[str | None, Report | None]:
        """The current revision is playtested first, if it never was."""
        log, project = context.log, context.project
        if self.version is not None:
            chosen, current = (await find_version(log, self.version)).revision, None
            with suppress(*EXPECTED):  # a version is packaged even when the game cannot be read
                current = await context.current_revision()
            played = await version_playtest(log, project, chosen, current)
            return chosen, played.report if played else None
        revision = await context.current_revision()
        if revision and not await latest_playtest(log, project, revision):
            context.on_step("Playtesting it first")
            with suppress(PlayloomError):  # playing the package reports the same trouble
                await context.verify()
            revision = await context.current_revision()
        played = await latest_playtest(log, project, revision)
        return revision, played.report if played else None

    async def _package(
        self,
        context: Context,
        workspace: Workspace,
        revision: str | None,
        report: Report | None,
        target: Path | None,
    ) -> PackageOutput:
        from ..shipping.packager import Packager

        context.on_step("Packaging it, and playing the package")
        packager = Packager(workspace, revision, _location(context))
        package = await packager.write(target, report, self.anyway, current=self.version is None)
        verified = report is not None and report.verdict == "pass"
        warnings = list(package.warnings)
        if not verified:
            warnings.append(f"This revision is not verified: {_why_unverified(report, package)}.")
        if self.version is None:
            warnings += sharing_warnings(await context.library(), package.left_out)
        shown = f"Verified. {report.shown_sentence}" if report and verified else ""
        lines = [f"Wrote {self.out or package.path}.", shown, *package.notes, *warnings]
        return PackageOutput(
            "\n".join(filter(None, lines)),
            package=package,
            verified=verified,
            beaten=report is not None and report.beaten,
            shown=shown,
            warnings=tuple(warnings),
        )


def _location(context: Context) -> "GameLocation | None":
    """Of a plain folder, whose copy is packaged but whose own ignore files apply."""
    from ..shipping.selection import GameLocation

    if isinstance(context, ProjectContext):
        return None
    root = context.root or context.game.folder
    return GameLocation(root, "".join(f"{p}/" for p in context.game.folder.relative_to(root).parts))


def _why_unverified(report: Report | None, package: "Packaged") -> str:
    if report and report.verdict == "fail":
        lost_win = all(error.code == NO_LONGER_BEATEN for error in report.errors) and report.errors
        return "it is no longer beaten" if lost_win else "it failed its playtest"
    return "only its package was played" if package.play_summary else "it has not passed a playtest"


def _copy_into_project(context: Context, scratch: Path) -> Workspace:
    """A folder that is not a project must not become one by being packaged."""
    game = context.game
    if (engine := (recognise(game.folder) or {}).get("engine", "html5")) != "html5":
        command = hints.command("open", str(game.folder))
        raise UsageError(f"This {engine} game must be built. First run: {command}")
    project = update_project(scratch, entry=game.entry)
    player = saved_player(game.folder / "playtests")
    for name, file in game.files().items():
        if file == player:
            continue
        (project.game / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, project.game / name)
    return Workspace(project)
