"""Lists the files that make up a game or a project, and a project's saved scenarios."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import get_args

from ..records.errors import UsageError
from ..settings.project import PINNED, PROJECT_FILE, STATE_FOLDER, OwnFolder, Project
from . import package_detection
from .gitignore import IgnoreRules
from .privacy.secrets import is_secret

Listing = dict[str, os.stat_result]
"""Regular files, by their path from the listed folder."""

MAX_FILES = 50_000
PLAYER = "player.js"
DEPENDENCIES = frozenset({"node_modules", "__pycache__", ".godot", ".import"})
SERVED_AT_ROOT = ("public", "static")


def walk(root: Path, skip: Callable[[str, os.DirEntry[str]], bool]) -> Listing:
    """Symbolic links are never followed or listed."""
    files: Listing = {}
    folders = [""]
    while folders:
        prefix = folders.pop()
        for entry in entries(root / prefix):
            path = prefix + entry.name
            if skip(path, entry):
                continue
            if entry.is_dir(follow_symlinks=False):
                folders.append(f"{path}/")
            elif entry.is_file(follow_symlinks=False):
                with suppress(FileNotFoundError):
                    files[path] = entry.stat()
                if len(files) > MAX_FILES:
                    raise UsageError(
                        f"{root} holds more than the limit of {MAX_FILES:,} files. "
                        "Point Playloom at the game's own folder."
                    )
    return files


def entries(folder: Path) -> Iterator[os.DirEntry[str]]:
    with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as found:
        yield from found


def web_files(folder: Path, without: frozenset[str] = frozenset()) -> Listing:
    """The one list that defines a game for hashing, serving and packaging."""

    def skip(path: str, entry: os.DirEntry[str]) -> bool:
        name = entry.name
        return name[0] == "." or name in DEPENDENCIES or path in without or is_secret(name)

    return walk(folder, skip)


def game_files(project: Project) -> Listing:
    if project.game.resolve() != project.game:
        return {}
    own = [project.root / PROJECT_FILE, *map(project.folder, get_args(OwnFolder))]
    own += project.generated
    own += filter(None, [saved_player(project.root / "playtests")])
    inside = [path.relative_to(project.game) for path in own if project.game in path.parents]
    files = web_files(project.game, frozenset(path.as_posix() for path in inside))
    # Writing a package beside the game must not make a new revision of it.
    for name in [name for name in files if name.endswith(package_detection.SUFFIXES)]:
        with suppress(OSError):
            if name != project.page and package_detection.is_package(project.game / name):
                del files[name]
    return files


def project_files(project: Project) -> Listing:
    """What search covers: all that `.gitignore` files allow, less secrets."""
    rules = IgnoreRules.of(project.root)
    exports = project.relative(project.folder("exports"))

    def skip(path: str, entry: os.DirEntry[str]) -> bool:
        name = entry.name
        if name in DEPENDENCIES or name in (".git", STATE_FOLDER) or path == exports:
            return True
        return is_secret(name) or rules.ignores(path, entry.is_dir(follow_symlinks=False))

    return walk(project.root, skip)


def saved_scenarios(folder: Path) -> list[Path]:
    """The scenarios in a project's `playtests`, pinned ones first. No link is followed."""
    found = (sorted(place.glob("[!.]*.[jJ][sS][oO][nN]")) for place in (folder / PINNED, folder))
    return [path for paths in found for path in paths if path.is_file() and path.resolve() == path]


def saved_player(folder: Path) -> Path | None:
    """The player in a project's `playtests`, in any letter case. No link is followed."""
    found = sorted(folder.glob("[pP][lL][aA][yY][eE][rR].[jJ][sS]"), reverse=True)
    return next((path for path in found if path.is_file() and path.resolve() == path), None)


def player_folders(project: Project) -> list[Path]:
    """Its own `playtests`, then the one that a folder had before it was opened as a project."""
    return list(dict.fromkeys([project.folder("playtests"), project.root / "playtests"]))


def project_player(project: Project) -> Path | None:
    return next(filter(None, map(saved_player, player_folders(project))), None)


def is_pinned(path: Path) -> bool:
    return path.parent.name == PINNED
