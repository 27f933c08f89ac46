"""Finds the game at a path that a user gave: a project, any folder, or a page in one."""

import os
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path

from ..records.errors import UsageError
from ..settings import hints
from ..settings.project import Project, is_project, load_project
from .file_lists import game_files, saved_player, web_files

_SOURCES = ("project.godot", "package.json")
"""A folder with one of these may have no page until it is built."""
_UPWARD = re.compile(
    r"""(?i)\b(?:src|href)\s*=\s*["']?((?:\./)?\.\./[\w./@ +-]{1,200}\.\w{1,8})\b"""
)


@dataclass(frozen=True)
class OutsideReference:
    """A page names a file above its game's folder, which therefore is not served."""

    cause: str
    root: Path
    """The nearest folder that holds both."""
    entry: str

    def advice(self, verb: str) -> str:
        command = hints.command(verb, self.root, "--entry", self.entry)
        return f"{self.cause} Give the folder that holds both: {command}"


@dataclass(frozen=True)
class Game:
    folder: Path
    entry: str
    project: Project | None = None

    @classmethod
    def of_project(cls, project: Project) -> "Game":
        return cls(project.game, project.page, project)

    def files(self) -> dict[str, Path]:
        """The files on disk now. For a game that is built, these are its source."""
        if self.project:
            return {name: self.folder / name for name in game_files(self.project)}
        player = saved_player(self.folder / "playtests")
        without = frozenset({f"playtests/{player.name}"} if player else ())
        return {name: self.folder / name for name in web_files(self.folder, without)}

    def outside_reference(self) -> OutsideReference | None:
        page = self.folder / self.entry
        text = page.read_text("utf-8", "replace") if page.is_file() else ""
        named = {name: (page.parent / name).resolve() for name in _UPWARD.findall(text)}
        above = [n for n, f in named.items() if f.is_file() and not f.is_relative_to(self.folder)]
        if not above:
            return None
        root = Path(os.path.commonpath([self.folder, *(named[name] for name in above)]))
        cause = f"{self.entry} uses {above[0]}, which lies outside the game's folder."
        return OutsideReference(cause, root, page.relative_to(root).as_posix())


def find_game(path: Path, entry: str | None = None) -> Game:
    folder = path.expanduser().resolve()
    if folder.is_file() and folder.suffix.lower() in (".html", ".htm"):
        folder, entry = folder.parent, entry or folder.name
    if not folder.is_dir():
        raise UsageError(f"{path} is not a folder. Give the folder that holds the game.")
    project = load_project(folder) if is_project(folder) else None
    page = entry or (project.page if project else "index.html")
    page = posixpath.normpath(page.strip().replace("\\", "/"))
    game = Game(project.game if project else folder, page, project)
    if project and project.needs_build:
        return game
    if page not in (files := game.files()):
        pages = sorted(name for name in files if name.lower().endswith((".html", ".htm")))
        same = [name for name in pages if name.lower() == page.lower()]
        if len(same) == 1:
            return Game(game.folder, same[0], project)
        if not (project or entry or pages) and any(name in files for name in _SOURCES):
            return game
        hint = f"Choose a page with --entry: {', '.join(pages[:5])}" if pages else "It has no page."
        raise UsageError(f"There is no {page} in {game.folder}. {hint}")
    return game
