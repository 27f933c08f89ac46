"""Where an operation works, and how it reads, saves, pays and reports there."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar, TypeVar

from ..assets.changes import Changes
from ..assets.library import Library, is_replaceable
from ..engines.build_and_play import Played, files_to_playtest, play_game
from ..engines.stay_beaten import judged, with_lost_stages
from ..engines.verification import Conditions
from ..imaging.pool import in_pool
from ..records.errors import UsageError
from ..records.events import PlaytestFinished
from ..records.sprites import COMPANIONS
from ..settings.home import write_atomically
from ..settings.project import Project, ProjectSettings
from ..store.log import Log
from ..workspace.game_lookup import Game
from ..workspace.paths import safe_path
from ..workspace.storage.objects import digest
from ..workspace.workspace import Workspace

T = TypeVar("T")
Plan = Callable[[], Awaitable[Changes]]
"""Works out what to write. It is called again if saving had to wait for a run."""


def _ignore(text: str) -> None:
    pass


@dataclass(kw_only=True)
class Context:
    """A folder with no history. Nothing can be undone here, so no file of the user's is replaced.

    Each caller passes this or a subclass, and an operation does not need to know which.
    """

    game: Game
    root: Path | None = None
    """For a model: the folder that its paths are relative to, and must stay within."""
    output: Path | None = None
    """A folder for new assets, in place of the game's `assets/`."""
    use_pool: bool = True
    """Off for a command, which has no screen or other agent to keep responsive."""
    wants_evidence: bool = True
    """Off when nobody will see a playtest's pictures, which take time to make."""
    player: Path | None = None
    """What a playtest uses in place of the game's own player."""
    on_step: Callable[[str], object] = _ignore
    """Called with each slow step of an operation as it begins."""
    on_stage: Callable[[str], object] = _ignore
    """Called as a long playtest gets further."""
    in_run: ClassVar[bool] = False
    can_undo: ClassVar[bool] = False

    @cached_property
    def project(self) -> Project:
        """The game's project. A plain folder stands in as one whose game is the whole folder."""
        stand_in = ProjectSettings.model_construct(game=".", entry=self.game.entry)
        return self.game.project or Project(self.game.folder, stand_in)

    async def library(self) -> Library:
        return await asyncio.to_thread(Library, self.project)

    async def input_path(self, name: str) -> Path:
        """The file or folder that an argument names, if the caller may read it."""
        return safe_path(self.root, name) if self.root else Path(name).expanduser()

    def output_path(self, name: str) -> Path:
        return safe_path(self.root, name, write=True) if self.root else Path(name).expanduser()

    def shown_path(self, path: str) -> str:
        """A path in the project, as the caller would name it."""
        return (self.project.root / path).relative_to(self.root or self.project.root).as_posix()

    async def compute(self, function: Callable[..., T], *arguments: object) -> T:
        """Call a slow module-level function."""
        return await in_pool(function, *arguments) if self.use_pool else function(*arguments)

    async def write(self, files: Mapping[str, bytes | None], summary: str) -> None:
        """Write files by their paths in the project. `None` deletes."""

        async def plan() -> Changes:
            return Changes(summary, files)

        await self.save(plan)

    async def save(self, plan: Plan) -> Changes:
        changes = await plan()
        await asyncio.to_thread(self._write_without_undo, changes.files)
        return changes

    def _write_without_undo(self, files: Mapping[str, bytes | None]) -> None:
        contents = {}
        for name, content in files.items():
            is_deletion = content is None and not name.endswith(COMPANIONS)
            if is_deletion or not is_replaceable(self.project, name):
                raise UsageError(
                    f"{self.shown_path(name)} exists, and changing it could not be undone, so "
                    "nothing was written. Choose another name or folder."
                )
            contents[safe_path(self.project.root, name, write=True)] = content
        for path, content in contents.items():
            if content is None:  # the companion of a result that is replaced
                path.unlink(missing_ok=True)
            else:
                write_atomically(path, content)

    async def playtest(self, seed: int) -> Played:
        evidence, player = self.wants_evidence, self.player
        return await play_game(self.game, seed, self.on_stage, evidence=evidence, player=player)

    async def playable_files(self) -> Mapping[str, Path]:
        return await files_to_playtest(self.game)

    async def approve_payment(self, model: str, prompt: str, what: str = "a picture") -> None:
        """Raises if the user declines."""
        raise UsageError("A paid request needs a Playloom project, to record its cost.")

    async def record_payment(self, model: str, cost: float | None) -> None:
        """Reached only in a subclass, since `approve_payment` refuses here."""
        raise NotImplementedError


@dataclass(kw_only=True)
class ProjectContext(Context):
    """A project, where `save` can be undone and playtests are recorded."""

    workspace: Workspace
    log: Log
    can_undo = True

    async def playtest(self, seed: int) -> Played:
        """Not recorded, but held to the project's earlier wins as the gate will hold it."""
        revision = await self.workspace.revision()
        played = await super().playtest(seed)
        if revision is None:
            return played
        report = await with_lost_stages(self.log, revision, played.report)
        player = (await asyncio.to_thread(Conditions, self.project)).player
        hash = "" if player is None else digest(player)
        result = PlaytestFinished(revision=revision, report=report, player=hash)
        return Played((await judged(self.log, self.project, result)).report, played.files)

    async def verify(self) -> None:
        """Playtest the current revision, and record the result."""
        await self.playtest(seed=1)

    async def current_revision(self) -> str | None:
        """`None` when there is no game."""
        return await self.workspace.revision()
