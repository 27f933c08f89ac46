"""Imports files, folders and downloaded packs into the library."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from ..imaging.pool import in_pool
from ..records.errors import EXPECTED, UsageError, explain
from ..records.text import count, numbered
from ..workspace.file_lists import DEPENDENCIES, web_files
from ..workspace.privacy.secrets import is_secret
from ..workspace.unzip import open_zip
from .changes import Changes
from .library import SOUNDS, Library, is_asset
from .licences import folder_origins
from .saving import asset_path, in_project
from .sound_imports import files_with_original, master_imports

MAX_FILES = 10_000
MAX_BYTES = 500 << 20
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini", *DEPENDENCIES}
_BROWSER_SUFFIXES = {"PNG": ".png", "JPEG": ".jpg", "GIF": ".gif", "WEBP": ".webp", "AVIF": ".avif"}


async def import_assets(
    library: Library, sources: Sequence[Path], licence: str = "", credit: str = ""
) -> Changes:
    """Imports each source. A `licence` or `credit` that is given overrides a pack's own."""
    project = library.project
    files: dict[str, bytes] = {}
    problems: list[str] = []
    notes: list[str] = []
    licences = set()
    for source in sources:
        try:
            stem, members, refused = await in_pool(_read, source.expanduser())
            base = in_project(project, asset_path(stem, ""))
        except EXPECTED as error:
            problems.append(str(explain(error)))
            continue
        problems += refused
        members, originals = await master_imports(library, base, members)
        base = await asyncio.to_thread(_free_base, project.root, base, members, files)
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
            from_pack = origin_from_licence(ending[1:])
            given = {"licence": licence or from_pack.licence, "credit": credit or from_pack.credit}
            origin = from_pack.model_copy(update=imported | given)
            licences.add(origin.licence or "unknown")
            files |= files_with_original(
                library, base + ending, content, origin, originals.get(ending)
            )
    changes = Changes("", files, tuple(notes), problems=tuple(problems))
    terms = f" Licence: {', '.join(sorted(licences))}." if licences else ""
    return replace(changes, summary=f"Imported {count(len(changes.made), 'asset')}.{terms}")


def _free_base(root: Path, base: str, members: dict[str, bytes], taken: dict[str, bytes]) -> str:
    """Returns the first name under which these files would overwrite nothing different."""
    pending = {path.casefold(): data for path, data in taken.items()}

    def clashes(stem: str, ending: str) -> bool:
        file, key, content = root / (stem + ending), (stem + ending).casefold(), members[ending]
        if key in pending:
            return pending[key] != content
        return file.exists() and (not file.is_file() or file.read_bytes() != content)

    return next(stem for stem in numbered(base) if not any(clashes(stem, e) for e in members))


def _read(source: Path) -> tuple[str, dict[str, bytes], list[str]]:
    """Returns a stem, the files keyed by the rest of their paths, and the errors for bad files."""
    from ..imaging.files import read_bytes

    if source.is_dir():
        listing = {name: s for name, s in web_files(source).items() if _is_wanted(name)}
        _check_size(source, [each.st_size for each in listing.values()])
        members = {name: (source / name).read_bytes() for name in listing}
    elif source.suffix.lower() == ".zip" and source.is_file():
        members = _unzipped(source)
    else:
        return source.stem, dict([_for_browsers(read_bytes(source), str(source))]), []
    while _in_one_folder(members):
        members = {name.partition("/")[2]: content for name, content in members.items()}
    accepted, refused = {}, []
    for name, content in sorted(members.items()):
        try:
            if is_asset(name):  # its name stays, since the pack's own data files refer to it
                _for_browsers(content, f"{source.name}/{name}")
            accepted[f"/{name}"] = content
        except UsageError as error:
            refused.append(str(error))
    if not any(map(is_asset, accepted)):
        return source.stem, {}, [*refused, f"{source} holds no picture or sound."]
    return source.resolve().stem, accepted, refused


def _in_one_folder(paths: Collection[str]) -> bool:
    return all("/" in path for path in paths) and len({path.split("/")[0] for path in paths}) == 1


def _unzipped(source: Path) -> dict[str, bytes]:
    with open_zip(source, _is_wanted) as (archive, members):
        _check_size(source, [member.file_size for member in members.values()])
        return {
            "/".join(parts): archive.open(member).read(member.file_size + 1)
            for parts, member in members.items()
        }


def _is_wanted(name: str) -> bool:
    """Rejects hidden, secret and junk files, and so also absolute paths and those with `..`."""
    return name.isprintable() and name == name.strip() and not any(map(_is_junk, name.split("/")))


def _is_junk(part: str) -> bool:
    is_hidden = not part or part.startswith(".")
    return is_hidden or part.lower() in _CLUTTER or is_secret(part) or len(part.encode()) >= 250


def _check_size(source: Path, sizes: list[int]) -> None:
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_BYTES or max(sizes, default=0) > MAX_BYTES // 4:
        raise UsageError(
            f"{source} is past the limit of {MAX_FILES:,} files, {MAX_BYTES >> 20} MB in all and "
            f"{MAX_BYTES >> 22} MB for one. Import only the part that the game needs."
        )


def _for_browsers(content: bytes, name: str) -> tuple[str, bytes]:
    """Validates a file. Returns its true suffix and its bytes, converted if a browser needs it."""
    from ..audio.files import sound_info
    from ..imaging.files import decode_frames, is_svg, open_picture, png

    looks_like_sound = content.startswith((b"OggS", b"ID3")) or content[8:12] == b"WAVE"
    if looks_like_sound or name.lower().endswith(SOUNDS):
        return f".{sound_info(content, name).format}", content
    frames, _ = decode_frames(content, name)
    if is_svg(content):
        return ".svg", content
    with open_picture(content, name) as picture:
        suffix = _BROWSER_SUFFIXES.get(picture.format or "") if picture.mode != "CMYK" else None
    return (suffix, content) if suffix else (".png", png(frames[0]))
