"""Lists and finds a game's numbered versions."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from ...engines.verification import Conditions, earlier_playtest, latest_playtest, passed
from ...records.errors import EXPECTED
from ...records.events import PlaytestFinished, VersionCreated, VersionNamed
from ...store.log import Log
from ...workspace.workspace import Workspace


@dataclass(frozen=True)
class Version:
    number: int
    revision: str
    time: str
    summary: str
    verified: bool
    name: str
    beaten: bool
    shown: str
    """What its playtest showed, if it is verified."""


async def list_versions(workspace: Workspace, log: Log) -> list[Version]:
    """Oldest first. The current revision's version is verified exactly when its status is."""
    names = {named.number: named.name for named in await log.bodies(VersionNamed)}
    created = await log.events_of(VersionCreated)
    current = None
    with suppress(*EXPECTED):  # versions are listed even when the game cannot be read
        current = await workspace.revision()
    playtests = await log.bodies(PlaytestFinished)
    deciding = await asyncio.to_thread(_deciding_results, workspace, playtests)
    if current:
        deciding[current] = await latest_playtest(log, workspace.project, current)
    versions = []
    for event in created:
        made, result = event.body, deciding.get(event.body.revision)
        report = result.report if result and made.verified and passed(result) else None
        version = Version(
            made.number,
            made.revision,
            event.time,
            made.summary,
            verified=report is not None,
            name=names.get(made.number, ""),
            beaten=report is not None and report.beaten,
            shown=report.shown if report else "",
        )
        versions.append(version)
    return versions


def _deciding_results(
    workspace: Workspace, playtests: list[PlaytestFinished]
) -> dict[str, PlaytestFinished | None]:
    by_revision: dict[str, list[PlaytestFinished]] = defaultdict(list)
    for playtest in playtests:
        by_revision[playtest.revision].append(playtest)
    now = Conditions(workspace.project)
    return {revision: earlier_playtest(now, results) for revision, results in by_revision.items()}
