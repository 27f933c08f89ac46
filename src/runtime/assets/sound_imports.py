"""Levels and compresses the sounds of an import, and keeps their originals."""

import asyncio
import posixpath
import re
from collections.abc import Iterable, Mapping

from ..imaging.pool import in_pool
from ..records.assets import Origin, Parent
from ..records.text import numbered_files
from ..workspace.storage.objects import digest
from .library import SOUNDS, Library, is_asset
from .saving import ORIGINALS, asset_files, in_game

_MAX_TEXT_BYTES = 4 << 20
_BUILT_PATH = re.compile(rb"""[}"'`]\.wav\b""")

Original = tuple[str, bytes]
"""A suffix, and the bytes that were given."""


async def master_imports(
    library: Library, base: str, members: Mapping[str, bytes]
) -> tuple[dict[str, bytes], dict[str, Original]]:
    """`members` are keyed by what follows `base` in their paths, and so are both results: the
    members to save, and the originals of those that changed."""
    sounds = {key: content for key, content in members.items() if key.lower().endswith(SOUNDS)}
    if not sounds:
        return dict(members), {}
    text = await asyncio.to_thread(_text_of, library, members)
    taken = {key.lower() for key in members}
    fixed = {
        key
        for key in sounds
        if posixpath.basename(base + key).lower().encode() in text
        or _BUILT_PATH.search(text)
        or f"{key[:-4]}.ogg".lower() in taken
    }
    saved, originals = {key: data for key, data in members.items() if key not in sounds}, {}
    for key, (new_key, content) in (await in_pool(_master_all, sounds, fixed)).items():
        saved[new_key] = content
        if content != sounds[key]:
            originals[new_key] = key[-4:], sounds[key]
    return saved, originals


def files_with_original(
    library: Library, path: str, content: bytes, origin: Origin, original: Original | None
) -> dict[str, bytes]:
    """An asset and its record, and the same for its original if it has one."""
    project = library.project
    if original is None:
        return asset_files(project, path, content, origin)
    suffix, given = original
    stem = posixpath.splitext(in_game(project, path).removeprefix("assets/"))[0]
    wanted = project.relative(project.root / project.settings.folders / ORIGINALS / (stem + suffix))
    kept = next(
        name
        for name in numbered_files(wanted)
        if not (project.root / name).exists() or library.read(name) == given
    )
    parent = Parent(path=in_game(project, kept), hash=digest(given))
    made = asset_files(project, path, content, origin.model_copy(update={"made_from": (parent,)}))
    return made | asset_files(project, kept, given, origin)


def _text_of(library: Library, members: Mapping[str, bytes]) -> bytes:
    """All that could name a sound: the game's files, and those that come with the import."""
    small = (path for path, stat in library.shipped.items() if stat.st_size < _MAX_TEXT_BYTES)
    contents = [library.read(path) for path in small if not is_asset(path)]
    contents += [data for key, data in members.items() if not is_asset(key) and not _is_prose(key)]
    return b"\n".join(contents).lower().replace(b"%20", b" ")


def _is_prose(path: str) -> bool:
    return path.lower().endswith((".txt", ".md", ".pdf"))


def _master_all(sounds: Mapping[str, bytes], fixed: Iterable[str]) -> dict[str, tuple[str, bytes]]:
    from ..audio.mastering import mastered

    results = {}
    for key, content in sounds.items():
        may_rename = key not in fixed and key.lower().endswith(".wav")
        suffix, new = mastered(content, key, compress=may_rename)
        was_compressed = suffix == ".ogg" and not content.startswith(b"OggS")
        results[key] = key[:-4] + suffix if was_compressed else key, new
    return results
