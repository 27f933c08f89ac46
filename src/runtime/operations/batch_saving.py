"""Saves a batch of new sprites or sounds, with one rule for a name that is taken.

A result replaces an earlier result that is unchanged. Beside any other file it becomes `NAME-2`.
An asset and its companions always share one name.
"""

import asyncio
import json
import posixpath
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..assets.changes import Changes
from ..assets.library import PICTURES, Library, is_replaceable
from ..assets.saving import NewAsset, files_for, in_project
from ..assets.stock.specs import Batch
from ..assets.style import load_style, style_files
from ..assets.uses import naming_files, theme_following
from ..records.sprites import COMPANIONS
from ..records.text import first_few, numbered_files
from ..settings.output_folder import OutputFolder, renamed_notice
from ..settings.project import Project
from .context import Context
from .operation import Output


@dataclass(frozen=True, kw_only=True)
class BatchOutput(Output):
    batch: Batch
    paths: list[str]
    """Where each of `batch.made` went: in the project, or in the output folder."""
    changes: Changes


async def save_batch(
    context: Context, batch: Batch, *advice: str, style: Mapping[str, object] | None = None
) -> BatchOutput:
    """`advice` is for a model, about what was made. `style` is what to add to the project's."""
    paths: list[str] = []

    async def plan() -> Changes:
        paths[:], changes = await asyncio.to_thread(_save_in_project, context, batch)
        if style and batch.made and context.can_undo:
            recorded = await asyncio.to_thread(_record_style, context.project, style)
            return replace(changes, files={**changes.files, **recorded})
        return changes

    if context.output:
        paths, changes = await asyncio.to_thread(_write_to_folder, context.output, batch)
    else:
        changes = await context.save(plan)
    changes = replace(changes, problems=tuple(f"{name}: {why}" for name, why in batch.failed))
    placed = zip(paths, batch.made, strict=True)
    lines = [f"{context.shown_path(path)}: {made.about}" for path, made in placed]
    lines += [f"NOT made, {name[:60]}: {reason}" for name, reason in batch.failed]
    if batch.made:
        credits = [f"Show this credit in the game: {credit}" for credit in batch.credits]
        lines += [*changes.notes, *advice, *credits]
    pictures = {"contact sheet": batch.sheet} if batch.sheet else {}
    text = "\n".join(lines)
    return BatchOutput(text, not batch.failed, pictures, batch=batch, paths=paths, changes=changes)


def _record_style(project: Project, values: Mapping[str, object]) -> dict[str, bytes]:
    """Another agent may have set a part of it meanwhile, and that part stays."""
    now = load_style(project)
    lacking = {
        k: v for k, v in values.items() if k not in now.model_fields_set or not getattr(now, k)
    }
    return style_files(project, **lacking) if lacking else {}


@dataclass(frozen=True)
class _Folder:
    path: Path
    can_write: Callable[[str, bytes | None], bool]

    def place(self, assets: list[NewAsset]) -> list[NewAsset]:
        """Gives each asset the first name under which all of its files can be written."""
        wanted = {asset.path.casefold() for asset in assets}
        written: set[str] = set()
        placed = []
        for asset in assets:
            taken = written | (wanted - {asset.path.casefold()})
            candidates = (replace(asset, path=path) for path in numbered_files(asset.path))
            placed.append(next(each for each in candidates if self._fits(each, taken)))
            written.update(path.casefold() for path in placed[-1].files)
        return placed

    def leftovers(self, asset: NewAsset) -> list[str]:
        """Files that would pass for the asset's companions, though they are not."""
        stem, suffix = posixpath.splitext(asset.path)
        endings = [end for end in COMPANIONS if suffix in PICTURES and end not in asset.companions]
        found = [stem + end for end in endings if (self.path / (stem + end)).is_file()]
        return [name for name in found if name != f"{stem}.json" or self._lists_frames(name)]

    def _lists_frames(self, name: str) -> bool:
        with (self.path / name).open("rb") as file:
            return b'"frames"' in file.read(2000)

    def _fits(self, asset: NewAsset, taken: set[str]) -> bool:
        files = {**dict.fromkeys(self.leftovers(asset)), **asset.files}
        return all(n.casefold() not in taken and self.can_write(n, files[n]) for n in files)


def _save_in_project(context: Context, batch: Batch) -> tuple[list[str], Changes]:
    project = context.project
    folder = _Folder(project.game, lambda n, _: is_replaceable(project, in_project(project, n)))
    assets = folder.place(batch.assets)
    paths = [in_project(project, asset.path) for asset in assets]
    notes, replaced = [], []
    for wanted, asset, path in zip(batch.assets, assets, paths, strict=True):
        if asset.path != wanted.path:
            notes.append(renamed_notice(Path(in_project(project, wanted.path)), Path(path)))
        on_disk = ((project.game / name, content) for name, content in asset.files.items())
        if any(file.exists() and file.read_bytes() != content for file, content in on_disk):
            replaced.append(posixpath.basename(path))
        if lost := [role for role in _roles_on_disk(project, asset) if role not in _roles(asset)]:
            notes.append(f"The new {path} lacks the roles {first_few(lost)}, which maps may use.")
    if replaced:
        notes.append(f"Replaced the earlier {first_few(replaced)}.")
    stale = [in_project(project, name) for asset in assets for name in folder.leftovers(asset)]
    theme = theme_following(project, assets) if context.can_undo else {}
    if theme:
        is_font = all(path.endswith(".woff") for path in paths)
        notes.append(f"Updated THEME.{'font' if is_font else 'atlases'} in theme.js.")
    if stale and (users := [p for p in naming_files(Library(project), stale) if p not in theme]):
        notes.append(f"{first_few(stale)} went with it. Change {first_few(users)} to do without.")
    summary = f"Made {first_few([posixpath.basename(path) for path in paths]) or 'nothing'}."
    files = {**dict.fromkeys(stale), **files_for(project, assets), **theme}
    return paths, Changes(summary, files, tuple(notes), replay=bool(replaced or stale or theme))


def _roles(asset: NewAsset) -> list[str]:
    with suppress(ValueError, LookupError, TypeError):
        return list(json.loads(asset.companions[".json"])["tileset"]["roles"])
    return []


def _roles_on_disk(project: Project, asset: NewAsset) -> list[str]:
    """Those of the tileset that this asset is about to replace."""
    atlas = (project.game / asset.path).with_suffix(".json")
    if not (asset.path.endswith(PICTURES) and atlas.is_file()):
        return []
    return _roles(replace(asset, companions={".json": atlas.read_bytes()}))


def _write_to_folder(path: Path, batch: Batch) -> tuple[list[str], Changes]:
    output = OutputFolder(path)
    folder = _Folder(path, output.can_write)
    wanted = [replace(asset, path=asset.path.removeprefix("assets/")) for asset in batch.assets]
    assets = folder.place(wanted)
    if assets:
        output.write({name: data for asset in assets for name, data in asset.files.items()})
    for name in [name for asset in assets for name in folder.leftovers(asset)]:
        output.remove(name)
    moved = ((a.path, b.path) for a, b in zip(wanted, assets, strict=True) if a.path != b.path)
    notes = tuple(renamed_notice(path / old, Path(new)) for old, new in moved)
    return [asset.path for asset in assets], Changes("", {}, notes)
