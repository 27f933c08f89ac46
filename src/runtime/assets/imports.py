"""Imports files, folders and downloaded packs into the library."""

import asyncio
import posixpath
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..imaging.layouts import Layout
from ..imaging.pool import in_pool
from ..records.assets import Origin
from ..records.errors import EXPECTED, explain
from ..records.sprites import CLIPS
from ..records.text import count, numbered
from .changes import Changes
from .library import PICTURES, Library, is_asset
from .licences import folder_origins
from .saving import asset_path, in_project, naming_sheet
from .sound_imports import Original, files_with_original, master_imports

MAX_NOTES = 10


@dataclass(frozen=True)
class Source:
    stem: str
    members: dict[str, bytes]
    """By what follows the stem in their paths: `.png`, or `/tiles/a.png` in a folder."""
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    made_from: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For a picture that was made from others of a pack, their paths in it."""
    originals: dict[str, Original] = field(default_factory=dict)
    parts: list[Path] = field(default_factory=list)
    """The files that a loose one brought with it."""


@dataclass(frozen=True)
class Reach:
    """Which other files a loose one may bring."""

    root: Path | None = None
    permit: Callable[[Path], Awaitable[object]] | None = None
    """Raises for a file that the caller may not read."""


async def import_assets(
    library: Library,
    sources: Sequence[Path],
    licence: str = "",
    credit: str = "",
    layout: Layout | None = None,
    reach: Reach | None = None,
) -> Changes:
    """Imports each source. A `licence` or `credit` that is given overrides a pack's own."""
    project, reach = library.project, reach or Reach()
    files: dict[str, bytes] = {}
    problems: list[str] = []
    notes: list[str] = []
    licences, brought = set(), set[Path]()
    paths = [source.expanduser().absolute() for source in sources]
    for source in sorted(paths, key=lambda path: path.suffix.lower() == ".json"):
        if source.suffix.lower() == ".json" and source.resolve() in brought:
            continue
        try:
            read = await in_pool(_read, source, layout or Layout(), reach.root)
            base = in_project(project, asset_path(read.stem, ""))
        except EXPECTED as error:
            problems.append(str(explain(error)))
            continue
        for part in read.parts:
            if reach.permit and part.resolve() != source.resolve():
                await reach.permit(part)
            brought.add(part.resolve())
        problems += read.problems
        more = len(read.notes) - MAX_NOTES
        notes += read.notes[:MAX_NOTES] + ([f"So were {more} more."] if more > 0 else [])
        members, originals = await master_imports(library, base, read.members)
        base, members = await asyncio.to_thread(_free_base, project.root, base, members, files)
        if not members:
            continue
        if all((project.root / (base + ending)).exists() for ending in members):
            notes.append(f"{source.name} is in the library already.")
            continue
        imported = {"source": "imported", "inputs": {"from": source.name}}
        by_name = {ending[1:]: content for ending, content in members.items()}
        origin_from_licence = folder_origins(by_name, by_name.__getitem__)
        for ending, content in members.items():
            if not is_asset(ending):
                files[base + ending] = content
                continue
            own = read.made_from.get(ending[1:]) or [ending[1:]]
            from_pack = _together([*map(origin_from_licence, own)])
            given = {"licence": licence or from_pack.licence, "credit": credit or from_pack.credit}
            origin = from_pack.model_copy(update=imported | given)
            licences.add(origin.licence or "unknown")
            original = (originals | read.originals).get(ending)
            files |= files_with_original(library, base + ending, content, origin, original)
    changes = Changes("", files, tuple(notes), problems=tuple(problems))
    terms = f" Licence: {', '.join(sorted(licences))}." if licences else ""
    return replace(changes, summary=f"Imported {count(len(changes.made), 'asset')}.{terms}")


def _read(source: Path, layout: Layout, root: Path | None) -> Source:
    from .import_sources import read_source

    return read_source(source, layout, root)


def _together(origins: list[Origin]) -> Origin:
    """One unknown licence makes the whole unknown."""
    licences = sorted({each.licence for each in origins})
    credit = "; ".join(dict.fromkeys(each.credit for each in origins if each.credit))
    licence = "" if "" in licences else " and ".join(licences)
    return origins[0].model_copy(update={"licence": licence, "credit": credit})


def _free_base(
    root: Path, base: str, members: dict[str, bytes], taken: dict[str, bytes]
) -> tuple[str, dict[str, bytes]]:
    """The first name under which these files would overwrite nothing different, and the files."""
    pending = {path.casefold(): data for path, data in taken.items()}

    def exists(path: str) -> bool:
        return path.casefold() in pending or (root / path).exists()

    def clashes(path: str, content: bytes) -> bool:
        if (key := path.casefold()) in pending:
            return pending[key] != content
        file = root / path
        return file.exists() and (not file.is_file() or file.read_bytes() != content)

    for stem in numbered(base):
        own = dict(members)
        if any(exists(stem + end) for end in PICTURES if end not in own):
            # Clips of that name would belong to the other picture, so these stand alone.
            own = {_as_sheet(ending): content for ending, content in own.items()}
        own = _named(stem, own)
        if not any(clashes(stem + ending, content) for ending, content in own.items()):
            return stem, own
    raise AssertionError


def _as_sheet(ending: str) -> str:
    return f"-sheet{ending.removeprefix(CLIPS)}" if ending.startswith(f"{CLIPS}.") else ending


def _named(stem: str, members: dict[str, bytes]) -> dict[str, bytes]:
    """With the name of its picture in each JSON file of a loose import."""
    named = dict(members)
    for ending in members:
        if ending.endswith(".json") and "/" not in ending:
            sheets = (ending.removesuffix(".json") + suffix for suffix in PICTURES)
            if sheet := next(filter(members.__contains__, sheets), None):
                named[ending] = naming_sheet(members[ending], posixpath.basename(stem) + sheet)
    return named
