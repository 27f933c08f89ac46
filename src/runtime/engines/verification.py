"""Decides whether a revision is verified, from playtests under today's settings and scenarios."""

import asyncio
from collections.abc import Iterable, Sequence
from functools import cached_property

from ... import __version__
from ..records.events import EventOf, PlaytestFinished
from ..settings.project import Project
from ..store.log import Log
from ..workspace.file_lists import is_pinned, project_player, saved_scenarios
from ..workspace.storage.objects import digest
from .catalogue import engine_for
from .stay_beaten import is_outdated, judged

FIRST_RELEASE = "0.1.0"
"""Its results have only `conditions`, a hash that the release's number went into."""
_PLAYER_BYTES_READ = 2 << 20
"""Enough to tell that a player is past its limit."""


class Conditions:
    """All that a verdict depends on besides the game's files and the seed. It reads the disk."""

    def __init__(self, project: Project, player: bytes | None = None) -> None:
        """`player` takes the place of the project's own."""
        self._project = project
        self.player = _read_player(project) if player is None else player
        # Nothing is added where there is none, so that results stored without one still count.
        self._player = [] if self.player is None else [("player", digest(self.player))]
        paths = self.scenario_files = saved_scenarios(project.folder("playtests"))
        self._contents = {path: (path.parent.name, path.name, path.read_bytes()) for path in paths}
        settings, build = project.settings, engine_for(project).build_inputs(project)
        pinned = [self._contents[path] for path in paths if is_pinned(path)]
        self.setup = _hash([settings.engine, settings.entry, build, *pinned])
        unpinned = [self._contents[path] for path in paths if not is_pinned(path)]
        self.scenarios = _hash([*unpinned, *self._player])

    def cache_key(self, seed: int, release: str = __version__) -> str:
        """Stricter than `matches`: a new release, or a new build of the engine, plays again."""
        settings, scenarios = self._project.settings, [*self._contents.values(), *self._player]
        return _hash([release, seed, settings.engine, settings.entry, self._engine, *scenarios])

    def matches(self, result: PlaytestFinished) -> bool:
        """Whether a recorded result still counts."""
        if not result.setup:
            return result.conditions in ("", self.cache_key(result.report.seed, FIRST_RELEASE))
        return (result.setup, result.scenarios) == (self.setup, self.scenarios)

    def matches_setup(self, result: PlaytestFinished) -> bool:
        """For an earlier version, which need not pass scenarios saved for later features."""
        return result.setup in ("", self.setup)

    @cached_property
    def _engine(self) -> object:
        return engine_for(self._project).conditions(self._project)


def _read_player(project: Project) -> bytes | None:
    path = project_player(project)
    if path is None or not engine_for(project).takes_player:
        return None
    with path.open("rb") as file:
        return file.read(_PLAYER_BYTES_READ)


def latest_per_seed(results: Iterable[PlaytestFinished]) -> list[PlaytestFinished]:
    return list({result.report.seed: result for result in results}.values())


def deciding_result(results: Iterable[PlaytestFinished]) -> PlaytestFinished | None:
    """Of each seed's latest result, a failure, else the usual seed's."""
    latest = latest_per_seed(results)
    return min(latest, key=lambda r: (r.report.verdict != "fail", r.report.seed != 1), default=None)


def passed(result: PlaytestFinished | None) -> bool:
    return result is not None and result.report.verdict == "pass"


def beaten(result: PlaytestFinished | None) -> bool:
    return result is not None and result.report.beaten


async def latest_playtest(
    log: Log, project: Project, revision: str | None
) -> PlaytestFinished | None:
    """The result that decides whether a revision is verified now."""
    where = {"revision": revision}
    events = await log.events_of(PlaytestFinished, where=where) if revision else []
    if not events:
        return None
    valid = await asyncio.to_thread(_latest_that_count, project, events)
    current = [event.body for event in valid if not await is_outdated(log, event)]
    return deciding_result([await judged(log, project, result) for result in current])


def _latest_that_count(
    project: Project, events: list[EventOf[PlaytestFinished]]
) -> list[EventOf[PlaytestFinished]]:
    now = Conditions(project)
    return list({e.body.report.seed: e for e in events if now.matches(e.body)}.values())


def earlier_playtest(
    now: Conditions, results: Sequence[PlaytestFinished]
) -> PlaytestFinished | None:
    """Of a revision's results, the one that decides it when it is not the game as it stands.

    It need not suit today's player or unpinned scenarios, and a win of it stays a win.
    """
    played = [r.model_copy(update={"report": r.played, "as_played": None}) for r in results]
    same_setup = [*filter(now.matches_setup, played)]
    deciding = deciding_result([*filter(now.matches, played)] or same_setup)
    wins = [result for result in same_setup if result.report.beaten and result.report.seed == 1]
    return wins[-1] if wins and passed(deciding) else deciding


async def version_playtest(
    log: Log, project: Project, revision: str, current: str | None
) -> PlaytestFinished | None:
    """The result that decides a version, when the game as it stands is `current`."""
    if revision == current:
        return await latest_playtest(log, project, revision)
    results = await log.bodies(PlaytestFinished, where={"revision": revision})
    return await asyncio.to_thread(lambda: earlier_playtest(Conditions(project), results))


async def is_verified(log: Log, project: Project, revision: str | None) -> bool:
    return passed(await latest_playtest(log, project, revision))


def _hash(inputs: Sequence[object]) -> str:
    return digest(repr(inputs).encode())
