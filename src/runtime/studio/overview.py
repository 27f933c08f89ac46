"""The recent projects, and the state of each at a glance."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..engines.verification import Conditions
from ..records.errors import EXPECTED, explain
from ..records.events import PlaytestFinished
from ..settings import recent
from ..settings.project import PROJECT_FILE, STATE_FOLDER, is_project, load_project
from ..store.lock import is_owned
from ..workspace.file_lists import game_files
from .status import State, run_view
from .viewer import open_viewer


@dataclass(frozen=True)
class Summary:
    root: Path
    name: str
    state: State | Literal["moved", "damaged"]
    time: str = ""
    verified: bool = False
    problem: str = ""
    picture: Path | None = None
    shown: str = ""
    """What its playtest showed, in short, if it is verified."""


def recent_roots(but: Path | None = None) -> list[Path]:
    """Newest first."""
    return [root for root in recent.projects() if root != but]


def forget_project(root: Path) -> None:
    recent.forget(root)


class Overview:
    """Caches each project's summary until its log, settings, owner, game or scenarios change."""

    def __init__(self, verify: bool = True) -> None:
        """Without `verify`, no game's files are read, and none counts as verified."""
        self._verify = verify
        self._cache: dict[Path, tuple[object, Summary]] = {}

    async def summary(self, root: Path) -> Summary:
        fingerprint = [_project_fingerprint(root)]
        if self._verify:
            fingerprint.append(await asyncio.to_thread(_game_fingerprint, root))
        if root not in self._cache or self._cache[root][0] != fingerprint:
            self._cache[root] = (fingerprint, await _summarise(root, self._verify))
        return self._cache[root][1]


def _project_fingerprint(root: Path) -> object:
    state = root / STATE_FOLDER
    try:
        files = (root / PROJECT_FILE, state / "state.db", state / "state.db-wal")
        stats = [file.stat() for file in files if file.exists()]
        return [stat.st_mtime_ns for stat in stats if stat.st_size], is_owned(state)
    except OSError as error:
        return error.errno, root.exists()


def _game_fingerprint(root: Path) -> object:
    try:
        project = load_project(root)
        now, files = Conditions(project), game_files(project)
    except EXPECTED:
        return None
    return now.setup, now.scenarios, hash(frozenset((n, s.st_ctime_ns) for n, s in files.items()))


async def _summarise(root: Path, verify: bool) -> Summary:
    try:
        if not is_project(root):
            return Summary(root, root.name, "moved", problem="It is no longer in this folder.")
        async with open_viewer(root) as viewer:
            name = viewer.project.settings.name
            if not verify:
                return Summary(root, name, (await run_view(viewer.log, viewer.has_owner)).state)
            status = await viewer.status()
            latest = await viewer.log.events(last=1)
            time = latest[0].time if latest else ""
            playtest = await viewer.log.latest(PlaytestFinished)
            image = playtest.images.get("screenshot") if playtest else None
            picture = viewer.workspace.objects.path(image.hash) if image else None
            state, verified = status.run.state, status.verified
            shown = status.playtest.report.shown_briefly if status.playtest and verified else ""
            return Summary(root, name, state, time, verified, picture=picture, shown=shown)
    except ValueError:
        return Summary(root, root.name, "damaged", problem="Its history cannot be read.")
    except EXPECTED as error:
        return Summary(root, root.name, "damaged", problem=str(explain(error)))
