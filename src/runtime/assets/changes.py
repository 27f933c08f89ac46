"""Works out changes to the asset library, as files to write. It writes nothing itself."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass

from ..imaging.steps import Processed
from ..records.assets import Origin
from ..records.errors import UsageError
from ..records.text import count
from .library import Asset, Library, is_asset
from .saving import (
    ORIGINALS,
    NewAsset,
    asset_files,
    asset_path,
    files_for,
    in_game,
    in_project,
    record_file,
)
from .style import style_files
from .uses import may_be_loaded, rewrite_paths, used_by


@dataclass(frozen=True)
class Changes:
    summary: str
    files: Mapping[str, bytes | None]
    """By path in the project. `None` deletes."""
    notes: tuple[str, ...] = ()
    replay: bool = False
    """The game now looks or loads differently, so should be played again."""
    problems: tuple[str, ...] = ()
    """Inputs that were refused, while the rest went on."""

    @property
    def made(self) -> list[str]:
        new = (path for path, content in self.files.items() if content and is_asset(path))
        return [path for path in new if f"/{ORIGINALS}" not in f"/{path}"]


def add_pictures(
    library: Library, processed: Processed, stem: str, origin: Origin, source: str
) -> Changes:
    """Under a name that is free. An atlas plays in the library, so its preview is not kept."""
    project = library.project
    named = processed.named(library.free_stem(stem, processed.files))
    pictures = {path: content for path, content in named.items() if path.endswith(".png")}
    new = (NewAsset(in_game(project, path), content, origin) for path, content in pictures.items())
    atlases = {path: content for path, content in named.items() if path.endswith(".json")}
    first, *others = pictures
    more = f" and {count(len(others), 'more piece')}" if others else ""
    summary = f"Made {first}{more} from {source}."
    return Changes(summary, files_for(project, new) | atlases, processed.notes)


def rename(library: Library, asset: Asset, name: str) -> Changes:
    """In its own folder, unless `name` has one. The files that name it follow."""
    project, suffix = library.project, posixpath.splitext(asset.path)[1]
    stem = in_project(project, asset_path(name, ""))
    if "/" not in name:
        stem = posixpath.join(posixpath.dirname(asset.path), posixpath.basename(stem))
    moves = {asset.path: stem + suffix}
    if atlas := library.atlas(asset.path):
        moves[atlas] = f"{stem}.json"
    for target in moves.values():
        if (project.root / target).exists():
            raise UsageError(f"{target} exists already. Choose another name.")
    users = rewrite_paths(library, moves) if asset.ships else {}
    files = {**users, **move_files(library, asset, stem)}
    changed = sorted(users.keys() - moves.keys())
    notes = (f"Updated {', '.join(changed)}.",) if changed else ()
    return Changes(f"Renamed {asset.path} to {stem}{suffix}.", files, notes, asset.ships)


def delete(library: Library, asset: Asset, force: bool = False) -> Changes:
    """Its record stays, for the credits of older versions."""
    users = used_by(library, asset.path) if asset.ships else []
    if users and not force:
        names = ", ".join(users[:5])
        raise UsageError(f"{asset.path} is used by {names}. Take it out there first.")
    paths = list(filter(None, [asset.path, library.atlas(asset.path)]))
    replay = bool(users) or (asset.ships and may_be_loaded(library, asset.path))
    return Changes(f"Deleted {' and '.join(paths)}.", dict.fromkeys(paths), replay=replay)


def set_licence(library: Library, asset: Asset, licence: str, credit: str | None) -> Changes:
    word = licence.strip()
    word = {"unknown": "", "own": "own"}.get(word.lower(), word)
    credit = asset.origin.credit if credit is None else credit.strip()
    origin = asset.origin.model_copy(update={"licence": word, "credit": credit})
    record = record_file(in_game(library.project, asset.path), asset.hash, origin)
    files = {in_project(library.project, path): content for path, content in record.items()}
    return Changes(f"The licence of {asset.path} is {word or 'unknown'}.", files)


def set_style(library: Library, values: dict[str, str]) -> Changes:
    changes: dict[str, object] = dict(values)
    if values.get("reference"):
        changes["reference"] = library.find(values["reference"]).path
    if "palette" in values:
        changes["palette"] = values["palette"].replace(",", " ").split()
    return Changes("Set the project's style.", style_files(library.project, **changes))


def copy_files(library: Library, asset: Asset, path: str) -> dict[str, bytes]:
    return asset_files(library.project, path, library.read(asset.path), asset.origin)


def move_files(library: Library, asset: Asset, stem: str) -> dict[str, bytes | None]:
    """The files to write and delete to move an asset, with its atlas."""
    path = stem + posixpath.splitext(asset.path)[1]
    files = {asset.path: None, **copy_files(library, asset, path)}
    if atlas := library.atlas(asset.path):
        files |= {atlas: None, f"{stem}.json": atlas_naming(library, atlas, asset.path, path)}
    return files


def atlas_naming(library: Library, atlas: str, old: str, new: str) -> bytes:
    """An atlas's JSON, naming the picture `new` in place of `old`."""
    before, after = (f'"{posixpath.basename(path)}"'.encode() for path in (old, new))
    return library.read(atlas).replace(before, after)
