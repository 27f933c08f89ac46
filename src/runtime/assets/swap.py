"""Works out how to put one asset in the place of another."""

import posixpath
from collections.abc import Collection
from dataclasses import replace

from ..imaging.files import picture_size
from ..imaging.sheets import Sprite
from ..records.errors import UsageError
from ..records.sprites import CLIPS, COMPANIONS
from ..records.text import count, first_few
from . import fitting
from .atlases import sprite_of
from .changes import Changes, copy_files, move_files
from .clip_swap import StandIn, stand_in
from .library import Asset, Library
from .saving import NewAsset, files_for, in_game, in_project
from .uses import rewrite_paths, theme_following, unused_sources

Files = dict[str, bytes | None]


def use_instead(
    library: Library, new: Asset, old: Asset, frame: str = "", fit: bool = False, tidy: bool = False
) -> Changes:
    """The game gets `new` where it had `old`, which is kept under `art/replaced/`.

    `frame` is as for `into_frame`. `fit` gives the new picture the old one's size. `tidy`
    takes out of the game the drafts that led to it. Clips keep the names that the game knows.
    """
    _check(library, new, old, frame)
    project, new_atlas = library.project, library.atlas(new.path)
    result = None if frame else stand_in(library, new, old, fit)
    result = result or _whole(library, new, old, frame, fit)
    backup, files = _back_up(library, old)
    suffix = ".png" if result.is_converted else posixpath.splitext(new.path)[1]
    target, rewritten = _path_with_suffix(library, old, suffix)
    asset = replace(result.asset, path=in_game(project, target))
    files |= dict.fromkeys(library.companions(old.path).values())
    files |= rewritten | _own_files(library, asset, old)
    files |= theme_following(project, [asset], rewritten)
    notes = [f"The old one is kept as {backup}.", *result.notes]
    was, now = fitting.size(library, old), fitting.size(library, new)
    if result.is_converted:
        now = was if library.atlas(old.path) else "{}x{}".format(*picture_size(asset.content, ""))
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


def _whole(library: Library, new: Asset, old: Asset, frame: str, fit: bool) -> StandIn:
    """The new asset as it is, or its picture fitted to the old one or into the old one's frames."""
    copy, notes = library.copy(new, old.path), []
    if frame or (library.atlas(old.path) and not library.atlas(new.path)):
        content, origin = fitting.into_frame(library, new, old, frame)
        kept = library.copy(old, old.path)
        return StandIn(replace(kept, content=content, origin=origin), is_converted=True)
    if fit:
        content, origin = fitting.to_size(library, new, old)
        return StandIn(replace(copy, content=content, origin=origin), is_converted=True)
    before, after = sprite_of(library, old), sprite_of(library, new)
    if f"{CLIPS}.json" in library.companions(old.path) and not before:
        raise UsageError(f"The clips of {old.path} cannot be read. Mend or delete them first.")
    lacking = [n for n in _names(before) if n not in _names(after)] if before and after else []
    if lacking and library.atlas(old.path):
        notes.append(f"Lacking in {new.stem}: {first_few(lacking, 12)}. The game may need them.")
    return StandIn(copy, tuple(notes))


def _names(sprite: Sprite) -> Collection[str]:
    """Those that a game asks for: a tileset's roles, or else the frames."""
    return sprite.traits.tileset.roles if sprite.traits.tileset else sprite.frames


def _own_files(library: Library, asset: NewAsset, old: Asset) -> dict[str, bytes]:
    project, own = library.project, (old.path, *library.companions(old.path).values())
    for path in (in_project(project, each) for each in asset.files):
        if path not in own and (project.root / path).exists():
            raise UsageError(f"The new one needs the name {path}, which another file has.")
    return files_for(project, [asset])


def _check(library: Library, new: Asset, old: Asset, frame: str) -> None:
    if not old.ships:
        raise UsageError(f"{old.path} is not in the game. Choose an asset that is.")
    if (new.kind == "sound") != (old.kind == "sound"):
        raise UsageError(f"{new.path} cannot stand in for {old.path}: only one is a sound.")
    if "map" in (new.kind, old.kind) and (frame or new.kind != old.kind):
        raise UsageError("A map can only take the place of another map, whole.")
    if frame and library.companions(old.path) and not library.atlas(old.path):
        raise UsageError(f"{old.path} has its frames beside it. Replace it whole, as {old.stem}.")
    sheets = [library.sheet_files(each)[0] for each in (new, old)]
    if (
        new.kind != "map"
        and new.hash == old.hash
        and sheets[0].read_bytes() == sheets[1].read_bytes()
    ):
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
    free, companions = library.free_stem(stem, [suffix]), library.companions(old.path)
    moves = {old.path: (target := free + suffix)}
    moves |= {path: free + ending for ending, path in companions.items()}
    if not (users := rewrite_paths(library, moves)):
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
