"""Works out how to put one asset in the place of another."""

import posixpath

from ..records.errors import UsageError
from ..records.sprites import COMPANIONS
from ..records.text import count
from . import fitting
from .changes import Changes, copy_files, move_files
from .library import Asset, Library
from .saving import asset_files
from .uses import rewrite_paths, unused_sources

Files = dict[str, bytes | None]


def use_instead(
    library: Library, new: Asset, old: Asset, frame: str = "", fit: bool = False, tidy: bool = False
) -> Changes:
    """The game gets `new` where it had `old`, which is kept under `art/replaced/`.

    `frame` is as for `into_frame`. `fit` gives the new picture the old one's size. `tidy`
    takes out of the game the drafts that led to it.
    """
    _check(new, old)
    project = library.project
    new_atlas, old_atlas = library.atlas(new.path), library.atlas(old.path)
    fitted = None
    if frame or (old_atlas and not new_atlas):
        fitted = fitting.into_frame(library, new, old, frame)
    elif fit:
        fitted = fitting.to_size(library, new, old)
    backup, files = _back_up(library, old)
    suffix = ".png" if fitted else posixpath.splitext(new.path)[1]
    target, rewritten = _path_with_suffix(library, old, suffix)
    files |= rewritten
    notes = [f"The old one is kept as {backup}."]
    if fitted:
        files |= asset_files(project, target, *fitted)
    else:
        files |= copy_files(library, new, target)
        was, now = fitting.size(library, old), fitting.size(library, new)
        if was != now:
            notes.append(f"It was {was} and is now {now}, so it may be drawn at another size.")
    if not frame and not new_atlas and (grid := fitting.lost_grid(library, new, old)):
        notes.append(
            f"It looked like {grid} frames, so the game may now show only a part, or nothing. "
            f"To fill each frame, undo this and replace {old.stem}#{grid}."
        )
    place = f"{target}#{frame}" if frame else target
    if frame and frame not in fitting.frames(library, old):
        place = f"each frame of {target}"
    summary = f"Put {posixpath.basename(new.path) if tidy else new.path} in place of {place}."
    if tidy and (drafts := [each for each in unused_sources(library, new) if each != old]):
        folder = project.relative(project.folder("art") / "drafts")
        files = _move_to(library, drafts, folder) | files
        summary += f" Moved {count(len(drafts), 'unused source')} out of the game, to {folder}/."
    return Changes(summary, files, tuple(notes), replay=True)


def _check(new: Asset, old: Asset) -> None:
    if not old.ships:
        raise UsageError(f"{old.path} is not in the game. Choose an asset that is.")
    if (new.kind == "sound") != (old.kind == "sound"):
        raise UsageError(f"{new.path} cannot stand in for {old.path}: only one is a sound.")
    if new.hash == old.hash:
        raise UsageError(f"{new.path} and {old.path} are the same already.")


def _back_up(library: Library, asset: Asset) -> tuple[str, Files]:
    """The copy's path, and the files that make it."""
    project, suffix = library.project, posixpath.splitext(asset.path)[1]
    stem = project.relative(project.folder("art") / "replaced" / asset.stem)
    stem = library.free_stem(stem, [suffix, *COMPANIONS])
    files: Files = dict(copy_files(library, asset, stem + suffix))
    return stem + suffix, files


def _path_with_suffix(library: Library, old: Asset, suffix: str) -> tuple[str, Files]:
    """Where the new bytes go, and the changes that point the game there if the format differs."""
    stem, old_suffix = posixpath.splitext(old.path)
    if suffix.lower() == old_suffix.lower():
        return old.path, {}
    target = library.free_stem(stem, [suffix]) + suffix
    if not (users := rewrite_paths(library, {old.path: target})):
        raise UsageError(
            f"No file names {old.path}, so the game cannot be pointed at a {suffix} file. "
            f"Use a {old_suffix} file instead."
        )
    return target, {**users, old.path: None}


def _move_to(library: Library, assets: list[Asset], folder: str) -> Files:
    files: Files = {}
    for asset in assets:
        stem, suffix = posixpath.splitext(asset.path.removeprefix(library.project.game_prefix))
        free = library.free_stem(f"{folder}/{stem.removeprefix('assets/')}", [suffix, *COMPANIONS])
        files |= move_files(library, asset, free)
    return files
