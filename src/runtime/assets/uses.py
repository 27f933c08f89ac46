"""Finds and rewrites references to assets in a game's files, and the versions that hold one."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from ..records.events import VersionCreated
from ..records.sprites import CLIPS
from ..records.text import count
from ..settings.project import Project
from ..workspace.file_lists import SERVED_AT_ROOT
from ..workspace.storage.objects import Objects
from . import theme_atlases
from .library import SOUNDS, Asset, Library
from .saving import NewAsset

MAX_SOURCE_BYTES = 4 << 20
OFFLINE_COPY = "kit/offline.js"
_NAME = r"[\w.@+%-]"


def _source_texts(library: Library) -> Iterator[tuple[str, str]]:
    """Less plain text, which loads nothing, and binary files, where a path cannot be edited."""
    from ..workspace.references.string_literals import READABLE

    suffixes = tuple(suffix for suffix in READABLE if suffix not in (".txt", ".glb"))
    for path, stat in sorted(library.shipped.items()):
        if path.lower().endswith(suffixes) and stat.st_size <= MAX_SOURCE_BYTES:
            with suppress(OSError):
                # With surrogateescape, a file in any encoding is written back byte for byte.
                yield path, library.read(path).decode("utf-8", "surrogateescape")


def used_by(library: Library, path: str) -> list[str]:
    """Lists the files that name an asset or a companion. A path built at run time is not seen."""
    return naming_files(library, [path, *library.companions(path).values()])


def naming_files(library: Library, paths: Collection[str]) -> list[str]:
    own = [*paths, library.project.game_prefix + OFFLINE_COPY]
    return [
        source
        for source, text in _source_texts(library)
        if source not in own
        and any(_replace_path(library, source, text, each, each + "~") != text for each in paths)
    ]


def may_be_loaded(library: Library, path: str) -> bool:
    """Whether the game may load a file, even by a path that it builds at run time."""
    from ..workspace.references.used_files import used_files

    project, prefix = library.project, library.project.game_prefix
    files = {each.removeprefix(prefix): project.root / each for each in library.shipped}
    own = [each.removeprefix(prefix) for each in (path, *library.companions(path).values())]
    return bool(used_files(files, own, project.settings.entry))


def rewrite_paths(library: Library, moves: dict[str, str]) -> dict[str, bytes]:
    """Returns the source files that change when each old path becomes its new one."""
    changed = {}
    for source, before in _source_texts(library):
        text = before
        for old, new in moves.items():
            text = _replace_path(library, source, text, old, new)
        if text != before:
            changed[source] = text.encode("utf-8", "surrogateescape")
    return changed


def _replace_path(library: Library, source: str, text: str, old: str, new: str) -> str:
    """Replaces a path relative to the game's root, its page, a bundler's `public/`, or `source`.

    A bare file name that no other file has is replaced too, since a loader may add the folder.
    """
    project, name = library.project, posixpath.basename(old)
    if name not in text and quote(name) not in text:
        return text
    page = posixpath.dirname(project.game_prefix + project.settings.entry)
    bases = [project.game_prefix, page, posixpath.dirname(source)]
    served = (f"{project.game_prefix}{folder}/" for folder in SERVED_AT_ROOT)
    bases += [folder for folder in served if old.startswith(folder)]
    if sum(path.endswith(f"/{name}") for path in library.shipped) == 1:
        bases.append(posixpath.dirname(old))
    spellings: dict[str, str] = {}
    for base in reversed(bases):
        was, now = (posixpath.relpath(f"/{path}", f"/{base}") for path in (old, new))
        spellings |= {quote(was): quote(now), was: now}
    any_of = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    pattern = rf"(?<!{_NAME})(?<!/)((?:\./|/|res://)?)({any_of})(?!{_NAME})"
    return re.sub(pattern, lambda found: found[1] + spellings[found[2]], text)


def theme_following(
    project: Project, assets: Iterable[NewAsset], pending: Mapping[str, bytes | None] = {}
) -> dict[str, bytes]:
    """The theme of a game on the kit, if it must change to load these assets' clips, or no more."""
    file = project.game / theme_atlases.THEME
    if file.is_symlink() or not file.is_file():
        return {}
    if not (project.game / theme_atlases.PLAYER).is_file():
        return {}
    content = pending.get(project.relative(file)) or file.read_bytes()
    theme = before = content.decode("utf-8", "surrogateescape")
    for asset in (each for each in assets if not each.path.lower().endswith(SOUNDS)):
        if asset.path == theme_atlases.FONT and (project.game / theme_atlases.PANELS).is_file():
            theme = theme_atlases.with_font(theme, asset.path)
        stem = posixpath.splitext(asset.path)[0]
        for ending in (f"{CLIPS}.json", ".json"):
            if ending not in asset.companions:
                theme = theme_atlases.without_atlas(theme, stem + ending)
        if endings := [end for end in (f"{CLIPS}.json", ".json") if end in asset.companions]:
            theme = theme_atlases.with_atlas(theme, asset.path, stem + endings[0])
    changed = {project.relative(file): theme.encode("utf-8", "surrogateescape")}
    return changed if theme != before else {}


def versions_with(objects: Objects, versions: Iterable[VersionCreated], hash: str) -> list[int]:
    return [each.number for each in versions if hash in _hashes(objects.folder, each.revision)]


@lru_cache(maxsize=256)
def _hashes(folder: Path, revision: str) -> frozenset[str]:
    with suppress(FileNotFoundError):
        return frozenset(Objects(folder).get_manifest(revision).values())
    return frozenset()


def _imported(library: Library) -> list[Asset]:
    return [a for a in library.assets if a.ships and a.origin.source in ("imported", "edited")]


def _unreferenced(library: Library, assets: list[Asset]) -> list[Asset]:
    code = "\n".join(text for _, text in _source_texts(library)) if assets else ""
    words = set(re.findall(r"\w+", code))  # by word, to allow for names built at run time
    return [each for each in assets if not words.issuperset(re.findall(r"\w+", each.stem))]


def unused_sources(library: Library, asset: Asset) -> list[Asset]:
    """Returns an asset and its ancestors, where they would ship though no script names them."""
    ancestry = library.ancestors(asset)
    return _unreferenced(library, [each for each in _imported(library) if each in ancestry])


def sharing_warnings(library: Library, left_out: Collection[str] = ()) -> list[str]:
    """Warns of imported and edited files that would ship unused, or with an unknown licence."""
    prefix = library.project.game_prefix
    imported = [a for a in _imported(library) if a.path.removeprefix(prefix) not in left_out]
    unused = _unreferenced(library, imported)
    unlicensed = [a for a in imported if not a.origin.licence]
    problems = (
        (unused, "would ship, unnamed by any script", "Delete what the game does not use."),
        (unlicensed, "would ship with an unknown licence", "Set it among the assets."),
    )
    return [
        f"{count(len(found), 'asset')} {what}: {', '.join(a.path for a in found[:5])}. {remedy}"
        for found, what, remedy in problems
        if found
    ]
