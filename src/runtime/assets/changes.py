"""Works out changes to the asset library, as files to write. It writes nothing itself."""

import posixpath
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from ..imaging.steps import Processed
from ..records.assets import Origin
from ..records.errors import EXPECTED, UsageError
from ..records.sprites import CLIPS, COMPANIONS
from ..records.text import count, first_few
from ..workspace.storage.objects import digest
from .library import Asset, Library, is_asset
from .saving import ORIGINALS, NewAsset, asset_path, files_for, in_game, in_project, record_file
from .style import load_style, style_files
from .uses import OFFLINE_COPY, may_be_loaded, rewrite_paths, used_by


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
        """One path for each asset, and none for its companions."""
        paths = [path for path, content in self.files.items() if content and is_asset(path)]
        sheets = {f"{posixpath.splitext(path)[0]}{CLIPS}.png" for path in paths}
        return [path for path in paths if path not in sheets and f"/{ORIGINALS}" not in f"/{path}"]


def add_pictures(
    library: Library, processed: Processed, stem: str, origin: Origin, source: str
) -> Changes:
    """Under a name that is free. An atlas plays in the library, so its preview is not kept."""
    project = library.project
    files = processed.named(stem := library.free_stem(stem, [*processed.files, *COMPANIONS[1:]]))
    companions = {end: files.pop(stem + end) for end in COMPANIONS if stem + end in files}
    pictures, whole = [path for path in files if path.endswith(".png")], f"{stem}.png"
    new = (
        NewAsset(in_game(project, path), files[path], origin, companions if path == whole else {})
        for path in pictures
    )
    first, *others = pictures
    more = f" and {count(len(others), 'more piece')}" if others else ""
    return Changes(f"Made {first}{more} from {source}.", files_for(project, new), processed.notes)


def rename(library: Library, asset: Asset, name: str) -> Changes:
    """In its own folder, unless `name` has one. The files that name it follow."""
    project, suffix = library.project, posixpath.splitext(asset.path)[1]
    stem = in_project(project, asset_path(name, ""))
    if "/" not in name:
        stem = posixpath.join(posixpath.dirname(asset.path), posixpath.basename(stem))
    moves = {asset.path: stem + suffix}
    moves |= {path: stem + end for end, path in library.companions(asset.path).items()}
    strays = [] if asset.kind == "sound" else [f"{stem}{CLIPS}.png"]  # it would join this asset
    for target in (*moves.values(), *strays):
        if (project.root / target).exists():
            raise UsageError(f"{target} exists already. Choose another name.")
    users = rewrite_paths(library, moves) if asset.ships else {}
    files = {**users, **move_files(library, asset, stem)}
    changed = sorted(users.keys() - moves.keys() - {project.game_prefix + OFFLINE_COPY})
    notes = (f"Updated {', '.join(changed)}.",) if changed else ()
    return Changes(f"Renamed {asset.path} to {stem}{suffix}.", files, notes, asset.ships)


def delete(library: Library, asset: Asset, force: bool = False) -> Changes:
    """Its record stays, for the credits of older versions."""
    users = used_by(library, asset.path) if asset.ships else []
    if users and not force:
        names = ", ".join(users[:5])
        raise UsageError(f"{asset.path} is used by {names}. Take it out there first.")
    paths = [asset.path, *library.companions(asset.path).values()]
    replay = bool(users) or (asset.ships and may_be_loaded(library, asset.path))
    return Changes(f"Deleted {first_few(paths)}.", dict.fromkeys(paths), replay=replay)


def set_licence(library: Library, asset: Asset, licence: str, credit: str | None) -> Changes:
    word = licence.strip()
    word = {"unknown": "", "own": "own"}.get(word.lower(), word)
    credit = asset.origin.credit if credit is None else credit.strip()
    origin = asset.origin.model_copy(update={"licence": word, "credit": credit})
    record: dict[str, bytes] = {}
    for path in (asset.path, *library.companions(asset.path).values()):
        record |= record_file(in_game(library.project, path), digest(library.read(path)), origin)
    files = {in_project(library.project, path): content for path, content in record.items()}
    return Changes(f"The licence of {asset.path} is {word or 'unknown'}.", files)


def set_style(library: Library, values: dict[str, str]) -> Changes:
    changes: dict[str, object] = dict(values)
    if values.get("reference"):
        changes["reference"] = library.find(values["reference"]).path
    if values.get("setting"):
        from .stock.scene_settings import find_setting

        changes["setting"] = find_setting(values["setting"]).name
    if "palette" in values:
        changes["palette"] = values["palette"].replace(",", " ").split()
    return Changes("Set the project's style.", style_files(library.project, **changes))


def with_style_offer(library: Library, imported: Changes) -> Changes:
    """A user's own picture arrives as it is."""
    with suppress(*EXPECTED):  # a damaged style file stops no import
        if any(p.endswith(".png") for p in imported.made) and load_style(library.project).is_set:
            offer = "Once the game uses it, `assets style --apply` brings it into the game's style."
            return replace(imported, notes=(*imported.notes, offer))
    return imported


def copy_files(library: Library, asset: Asset, path: str) -> dict[str, bytes]:
    """With its companions."""
    return files_for(library.project, [library.copy(asset, path)])


def move_files(library: Library, asset: Asset, stem: str) -> dict[str, bytes | None]:
    """The files to write and delete to move an asset, with its companions."""
    gone = dict.fromkeys([asset.path, *library.companions(asset.path).values()])
    return {**gone, **copy_files(library, asset, stem + posixpath.splitext(asset.path)[1])}
