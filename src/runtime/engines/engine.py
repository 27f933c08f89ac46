"""The base class of engines. Its defaults suit a game that a browser plays with no build."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..records.errors import MissingError, PlayloomError, UsageError
from ..records.finding_codes import finding
from ..records.playtest import Finding, Report
from ..settings.project import Project

if TYPE_CHECKING:
    from ..playtest.playtester import Playtester
    from ..playtest.playthrough.player import Player

Files = Mapping[str, Path]
"""Where each of a game's files lies, by its path in the game."""


@dataclass(frozen=True)
class PlayOptions:
    tester: "Playtester"
    seed: int = 1
    out: Path | None = None
    scenarios: Sequence[Path] = ()
    progress: Callable[[str], Awaitable[object]] | None = None
    player: "Player | None" = None
    stored: bytes | None = None
    """The `playthrough` evidence of an earlier win."""


class NotPlayable(Exception):
    """The game did not get as far as being played. The report says why."""

    def __init__(self, report: Report) -> None:
        super().__init__(report.summary)
        self.report = report

    def as_error(self, prefix: str) -> PlayloomError:
        """For callers that wanted files, not a verdict."""
        report = self.report
        text = "\n".join([report.summary, *(each.describe(prefix) for each in report.errors)])
        return UsageError(text) if report.verdict == "fail" else MissingError(text)


def failed(summary: str, *findings: Finding) -> NotPlayable:
    """The game itself is at fault."""
    return NotPlayable(Report(verdict="fail", summary=summary, findings=findings))


def not_run(why: str, remedy: str = "") -> NotPlayable:
    """Something is missing on this machine, which is no fault of the game's."""
    warning = finding("not-run", why, remedy=remedy)
    return NotPlayable(Report(verdict="inconclusive", summary=why, findings=(warning,)))


class Engine:
    entry: str | None = None
    """The file that a new game starts from, where that is not the usual page."""
    extra_tools: tuple[str, ...] = ()
    """The names of the tools in `tools/engine.py` that its projects are offered."""
    withheld_tools: tuple[str, ...] = ()
    """The names of the usual tools that make no sense for its projects."""
    takes_player = True
    """Whether a script in a browser can play its games to the end."""
    packs_source = False
    """Its build puts the game's files into one archive, where none can be left out afterwards."""
    needed_suffixes: tuple[str, ...] = ()
    """Files that such a build is given even when an ignore file lists them."""

    def recognise(self, root: Path) -> dict[str, str] | None:
        """The settings for a folder that holds such a game. It reads, and runs nothing."""
        raise NotImplementedError

    def describe(self, project: Project) -> str:
        """What kind of game it is, in a few words."""
        raise NotImplementedError

    def briefing(self, project: Project) -> str:
        """What an agent must know to work on it."""
        return ""

    def starter(self, name: str) -> dict[str, bytes]:
        """The files of a new game, when they do not come from a remix."""
        return {}

    def availability(self) -> str | None:
        """What this machine has of the programs that the engine needs."""
        return None

    def build_inputs(self, project: Project) -> object:
        """What a build takes from the project besides the revision. It must be quick to read."""
        return None

    def conditions(self, project: Project) -> object:
        """All else that a build or a check depends on. Its `repr` goes into cache keys."""
        return self.build_inputs(project)

    async def build(self, project: Project, files: Files) -> Files:
        """The files for a browser, to play or to package. Raises `NotPlayable`."""
        return files

    async def check(self, project: Project, files: Files, play: PlayOptions) -> Report:
        """Playtest the game. May raise `NotPlayable`."""
        built = await self.build(project, files)
        return await play.tester.play(
            built,
            project.page,
            play.seed,
            play.out,
            play.scenarios,
            play.progress,
            play.player,
            play.stored,
        )
