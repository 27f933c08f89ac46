"""What has been proved about a game, and what stands between it and shipping."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..assets.library import Library
from ..assets.uses import sharing_warnings
from ..engines.verification import version_playtest
from ..records.events import PlaytestFinished
from ..records.text import count
from ..settings import hints
from ..shipping.packager import Packager
from .history.versions import Version
from .status import RunView, Status
from .viewer import Viewer


@dataclass(frozen=True)
class Fact:
    standing: Literal["proved", "plain", "advice", "obstacle"]
    text: str


async def version_status(viewer: Viewer, version: Version) -> Status:
    """As if that version were the game as it stands."""
    current = await viewer.workspace.revision()
    playtest = await version_playtest(viewer.log, viewer.project, version.revision, current)
    return Status(RunView(), version.revision, playtest, version.number)


def headline(facts: list[Fact], status: Status, is_current: bool) -> str:
    if any(fact.standing == "obstacle" for fact in facts):
        return "Not ready to ship"
    if status.playtest:
        return "Ready to ship"
    return "Packaging will playtest it first" if is_current else "Not playtested"


def download_command(package: Path) -> str | None:
    """Over SSH, the command that copies a package to the user's own machine."""
    return hints.scp(package)


async def shipping_facts(viewer: Viewer, status: Status) -> list[Fact]:
    """Read from the log and the game's files alone."""
    if status.revision is None:
        return [Fact("obstacle", "There is no game yet.")]
    project = viewer.project
    files = viewer.workspace.objects.files(status.revision)
    entry = project.settings.entry
    left_out: Collection[str] = ()
    packager = Packager(viewer.workspace, status.revision) if entry in files else None
    if not packager:
        facts = [Fact("obstacle", f"It has no {project.game_prefix}{entry} to start from.")]
    elif project.needs_build:
        facts = [Fact("plain", f"It is built from {count(len(files), 'file')}.")]
    else:
        sizes, left_out = await packager.sizes()
        size = f"{count(len(sizes), 'file')}, {max(1, sum(sizes.values()) / 1e3):,.0f} KB"
        facts = [Fact("plain", f"It starts from {entry}: {size}.")]
    if status.run.live:
        facts.append(Fact("obstacle", "A run is under way, and may still change it."))
    advice = await asyncio.to_thread(lambda: sharing_warnings(Library(project), left_out))
    facts += [Fact("advice", text) for text in advice]
    if packager and (package := packager.default_target()).is_file():
        facts.append(Fact("plain", f"It is packaged as {project.relative(package)}."))
    if status.playtest is None:
        played = await viewer.log.latest(PlaytestFinished)
        stale = "It has changed since its last playtest." if played else "It has not been played."
        if await viewer.log.latest(PlaytestFinished, where={"revision": status.revision}):
            stale = "Its player, scenarios or settings have changed since its last playtest."
        return [*facts, Fact("advice", stale)]
    report = status.playtest.report
    if status.verified:
        facts.append(Fact("proved", f"It passed its playtest. {report.summary}".strip()))
    else:
        verdict = "failed" if report.verdict == "fail" else "was inconclusive"
        facts.append(Fact("obstacle", f"Its playtest {verdict}. {report.summary}".strip()))
    if status.version:
        facts.append(Fact("plain", f"It is saved as version {status.version}."))
    return facts + [
        Fact("obstacle" if finding.severity == "error" else "advice", finding.message)
        for finding in report.findings
    ]
