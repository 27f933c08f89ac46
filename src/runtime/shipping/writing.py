"""Writes a package from a game's built files, or refuses and writes nothing."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ..assets.credits import credits_to_add
from ..balance import offline_copy
from ..engines.engine import Files
from ..records.errors import PastLimits, UsageError
from ..records.text import well_formed
from ..settings.home import write_atomically
from ..settings.project import Project
from ..workspace.package_detection import is_package
from ..workspace.storage.objects import Manifest, Objects
from ..workspace.workspace import Workspace
from . import api_key_scan, contents, itch_limits, single_file


@dataclass(frozen=True)
class Written:
    warnings: list[str]
    untagged: list[str]
    """The files that lost private tags."""


def check_target(project: Project, target: Path) -> None:
    """Refuses to replace anything but an earlier package that is not itself the game's page."""
    is_game = target.resolve() == project.game / project.page
    if target.exists() and (is_game or not (target.is_file() and is_package(target))):
        raise UsageError(
            f"{target} exists and is not a package that Playloom wrote, so it was left alone. "
            "Choose a new name, or move that file."
        )


def check_keys(objects: Objects, files: Files) -> None:
    api_key_scan.refuse_known_keys(_read(objects, files))


def write_package(
    workspace: Workspace,
    credited: Manifest,
    built: Files,
    target: Path,
    anyway: bool,
    fonts: Mapping[str, bytes],
) -> Written:
    """A `target` that ends in `.html` gets one page. `anyway` overlooks itch.io's limits.

    `fonts` take the place of the built files of their names.
    """
    project, page = workspace.project, workspace.project.page
    is_page = target.suffix.lower() in (".html", ".htm")
    if bad_name := next((name for name in built if well_formed(name) != name), None):
        raise UsageError(f"The name {well_formed(bad_name)} is not UTF-8. Rename that file.")
    if not is_page:  # before half a gigabyte is read
        _check_limits({name: path.stat().st_size for name, path in built.items()}, anyway)
    game = {name: fonts.get(name, data) for name, data in _read(workspace.objects, built).items()}
    files = {**game, **offline_copy.refreshed(game), **credits_to_add(project, credited, game)}
    files |= (untagged := contents.untagged(files))
    api_key_scan.refuse_known_keys(files)
    warnings = api_key_scan.key_warnings(files)
    if is_page:
        package = single_file.as_page(files, page)
        warnings += single_file.pitfalls(files, page)
        warnings += _check_limits({target.name: len(package)}, anyway)
    else:
        if page != contents.INDEX and contents.INDEX in files:
            warnings.append(f"The game starts at {page}, but itch.io will open its index.html.")
        files = contents.with_index(files, page)
        warnings += _check_limits({name: len(data) for name, data in files.items()}, anyway)
        warnings += itch_limits.pitfalls(files, page)
        if target.suffix.lower() != ".zip":
            warnings.append(f"{target.name} is a ZIP, whatever its name. Hosts expect .zip.")
        package = contents.as_zip(files)
    check_target(project, target)  # again, as a build takes time
    write_atomically(target, package)
    return Written(warnings, sorted(untagged))


def _read(objects: Objects, files: Files) -> dict[str, bytes]:
    return {
        name: objects.get(path.parent.name + path.name)
        if path.is_relative_to(objects.folder)
        else path.read_bytes()
        for name, path in files.items()
    }


def _check_limits(sizes: Mapping[str, int], anyway: bool) -> list[str]:
    broken = itch_limits.broken_limits(sizes)
    problems = [f"itch.io would refuse this. {problem}" for problem in broken]
    if problems and not anyway:
        raise PastLimits("\n".join([*problems, "Nothing was written. Make the game smaller."]))
    return problems
