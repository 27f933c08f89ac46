"""Lists a project's pictures and sounds, with where each came from.

There is no index to go stale: the folders are scanned, and an origin record is found by the hash
of a file. So a file that is added, moved or restored shows correctly at once.
"""

import hashlib
import os
import posixpath
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from ..records.assets import OWN, AssetRecord, Origin, Parent
from ..records.errors import UsageError
from ..records.maps import MAP
from ..records.sprites import CLIPS
from ..records.text import numbered, suggest
from ..settings.project import Project
from ..workspace.file_lists import game_files, web_files
from ..workspace.storage.objects import digest
from .licences import folder_origins
from .saving import RECORDS, NewAsset, in_game, in_project

Kind = Literal["picture", "animation", "sound", "map"]
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".bmp", ".avif")
_MADE = (".json", ".woff", "-licence.txt")
SOUNDS = (".wav", ".ogg", ".mp3")
_FRAMES = re.compile(rb'"frames"\s*:\s*[\[{]')
_MAP_START = re.compile(rb'\W*"type"\s*:\s*"map"\s*,\s*"frames"')


@dataclass(frozen=True)
class Asset:
    path: str
    """Relative to the project's root."""
    kind: Kind
    hash: str
    size: int
    origin: Origin
    ships: bool

    @property
    def stem(self) -> str:
        return Path(self.path).stem

    @property
    def licence(self) -> str:
        labels = {"": "unknown", OWN: "made for this project"}
        return labels.get(self.origin.licence, self.origin.licence)

    def matches(self, query: str) -> bool:
        origin = self.origin
        fields = self.path, self.kind, origin.source, origin.prompt, self.licence, origin.credit
        text = " ".join(fields).casefold()
        return all(word in text for word in query.casefold().split())


class OriginRecords:
    """A project's origin records. A damaged one is skipped, and its asset shows as `found`."""

    def __init__(self, project: Project) -> None:
        self._by_hash: dict[str, list[AssetRecord]] = {}
        self._by_path: dict[str, AssetRecord] = {}
        found = []
        for file in (project.game / RECORDS).glob("*.json"):
            with suppress(OSError, ValidationError):
                if not file.is_symlink():
                    stat = file.stat()
                    record = _read_record(file, stat.st_ino, stat.st_ctime_ns)
                    found.append((stat.st_mtime_ns, record))
        for _, record in sorted(found, key=lambda pair: pair[0]):
            self._by_hash.setdefault(record.hash, []).append(record)
            self._by_path[record.path] = record

    def origin(self, path: str, hash: str) -> Origin | None:
        """Finds a file's origin by its hash, else by its `path` within the game's folder."""
        if same := self._by_hash.get(hash):
            return next((record for record in same if record.path == path), same[-1]).origin
        if earlier := self._by_path.get(path):
            # Changed in another program, or replaced: the credit may still be required.
            parent = Parent(path=path, hash=earlier.hash)
            return Origin(source="found", credit=earlier.origin.credit, made_from=(parent,))
        return None


@lru_cache(maxsize=20_000)
def _read_record(file: Path, *cache_key: int) -> AssetRecord:
    return AssetRecord.model_validate_json(file.read_text("utf-8-sig", "replace"))


@lru_cache(maxsize=50_000)
def _hash_file(file: Path, *cache_key: int) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def is_asset(path: str) -> bool:
    return path.lower().endswith(PICTURES + SOUNDS)


def is_replaceable(project: Project, path: str) -> bool:
    """Whether writing there loses nothing of the user's: the path is free, or it holds a sprite,
    atlas or sound that Playloom made and nobody has changed, or the record of one."""
    file = project.root / path
    if not os.path.lexists(file) or file.parent.name == RECORDS:
        return True
    if file.is_symlink() or not file.is_file() or not (is_asset(path) or path.endswith(_MADE)):
        return False
    origin = OriginRecords(project).origin(in_game(project, path), digest(file.read_bytes()))
    return origin is not None and origin.source in ("stock", "drawn", "generated", "pack")


class Library:
    """A snapshot of a project's assets."""

    def __init__(self, project: Project) -> None:
        self.project = project
        art = project.folder("art")
        self.shipped = {project.game_prefix + name: s for name, s in game_files(project).items()}
        unshipped = {} if art.is_symlink() else web_files(art)
        self.files = self.shipped | {project.relative(art / n): s for n, s in unshipped.items()}
        records = OriginRecords(project)
        from_licence = folder_origins(self.files, self.read, project.game_prefix)
        self.assets: list[Asset] = []
        paths = set(filter(is_asset, self.files))
        paths -= {clips[0] for path in paths if (clips := self._clips(path))}
        for path in sorted(paths, key=lambda path: (path not in self.shipped, path.lower())):
            stat = self.files[path]
            with suppress(FileNotFoundError, PermissionError):
                hash = _hash_file(project.root / path, stat.st_ino, stat.st_size, stat.st_ctime_ns)
                origin = records.origin(in_game(project, path), hash) or from_licence(path)
                ships = path in self.shipped
                self.assets.append(Asset(path, self._kind(path), hash, stat.st_size, origin, ships))
        self._by_hash = {each.hash: each for each in reversed(self.assets)}

    def read(self, path: str) -> bytes:
        return (self.project.root / path).read_bytes()

    def _kind(self, path: str) -> Kind:
        if path.lower().endswith(SOUNDS):
            return "sound"
        if atlas := self.atlas(path):
            with suppress(OSError), (self.project.root / atlas).open("rb") as stream:
                if _MAP_START.match(stream.read(100)):
                    return "map"
        return "animation" if path.lower().endswith(".gif") or self.companions(path) else "picture"

    def companions(self, path: str) -> dict[str, str]:
        """The files that are one asset with a picture, by what takes the place of its suffix."""
        stem = posixpath.splitext(path)[0]
        found = filter(None, [self.atlas(path), *(self._clips(path) or ())])
        return {each.removeprefix(stem): each for each in found}

    def sheet_files(self, asset: Asset) -> tuple[Path, Path | None]:
        """The picture that holds an asset's frames, and the JSON that lists them."""
        sheet, data = self._clips(asset.path) or (asset.path, self.atlas(asset.path))
        return self.project.root / sheet, self.project.root / data if data else None

    def copy(self, asset: Asset, path: str) -> NewAsset:
        """The asset with its companions, to save at another path in the project."""
        companions = {end: self.read(each) for end, each in self.companions(asset.path).items()}
        content = self.read(asset.path)
        return NewAsset(in_game(self.project, path), content, asset.origin, companions)

    def _clips(self, path: str) -> tuple[str, str] | None:
        """The sheet and JSON beside a still. Of two stills with one stem, they are the PNG's."""
        stem = posixpath.splitext(path)[0]
        sheet, data = f"{stem}{CLIPS}.png", f"{stem}{CLIPS}.json"
        if sheet not in self.files or data not in self.files or path.lower().endswith(SOUNDS):
            return None
        owner = next((stem + end for end in PICTURES if stem + end in self.files), path)
        return (sheet, data) if owner == path else None

    def atlas(self, path: str) -> str | None:
        """Returns the path of the JSON file beside a picture that lists its frames."""
        data = posixpath.splitext(path)[0] + ".json"
        if data not in self.files or path.lower().endswith(SOUNDS):
            return None
        same_stem = (data.removesuffix(".json") + suffix for suffix in PICTURES)
        is_ambiguous = any(other != path and other in self.files for other in same_stem)
        with suppress(OSError), (self.project.root / data).open("rb") as stream:
            head = stream.read(2000)
            if b'"frames"' not in head and not _FRAMES.search(head := head + stream.read(1 << 20)):
                return None
            if not is_ambiguous or posixpath.basename(path).encode() in head + stream.read():
                return data
        return None

    def search(self, query: str = "", kind: str | None = None) -> list[Asset]:
        return [each for each in self.assets if kind in (None, each.kind) and each.matches(query)]

    def find_frame(self, name: str) -> tuple[Asset, str]:
        """Finds an asset and a frame name, as in `sheet#ball`. A plain name has an empty frame."""
        sheet, _, frame = name.rpartition("#")
        ending = posixpath.basename(name.strip()).casefold()
        if sheet and not any(ending in each.path.casefold() for each in self.assets):
            return self.find(sheet), frame.strip()
        return self.find(name), ""

    def find(self, name: str) -> Asset:
        """Finds the one asset with this path, path ending or stem, preferring those that ship."""
        text = posixpath.normpath(name.strip().replace("\\", "/"))
        text = text.removeprefix(f"{self.project.root}/")
        ending = f"/{text.casefold()}"
        tests: list[Callable[[str], bool]] = [
            lambda path: path == text,
            lambda path: f"/{path.casefold()}".endswith(ending),
            lambda path: f"/{posixpath.splitext(path)[0].casefold()}".endswith(ending),
            lambda path: f"/{path.casefold()}".endswith(f"{ending}{MAP}.png"),
        ]
        for test in tests:
            found = [each for each in self.assets if test(each.path)]
            found = [each for each in found if each.ships] or found
            if len(found) == 1:
                return found[0]
            if found:
                choices = " or ".join(each.path for each in found[:4])
                raise UsageError(f"{name} may be {choices}. Say which.")
        stems = [each.stem for each in self.assets]
        hint = suggest(Path(text).stem, stems, otherwise="List the assets to see their names.")
        raise UsageError(f"There is no asset {name}. {hint}")

    def with_hash(self, hash: str) -> Asset | None:
        return self._by_hash.get(hash)

    def as_parent(self, asset: Asset) -> Parent:
        return Parent(path=in_game(self.project, asset.path), hash=asset.hash)

    def parents(self, asset: Asset) -> list[str]:
        """Returns the current path of each source of an asset, or its old path if it is gone."""
        paths = []
        for parent in asset.origin.made_from:
            now, was = self.with_hash(parent.hash), in_project(self.project, parent.path)
            paths.append(now.path if now else f"{was} (as it was)")
        return paths

    def ancestors(self, asset: Asset) -> list[Asset]:
        """The asset, and all in the library that it was made from."""
        found = [asset]
        for each in found:
            parents = (self.with_hash(parent.hash) for parent in each.origin.made_from)
            found += [parent for parent in parents if parent and parent not in found]
        return found

    def children(self, asset: Asset) -> list[Asset]:
        return [a for a in self.assets if any(p.hash == asset.hash for p in a.origin.made_from)]

    def free_stem(self, stem: str, endings: Collection[str]) -> str:
        """Returns `stem`, or `stem-2` and so on, such that no file with these endings exists."""
        root = self.project.root
        free = (s for s in numbered(stem) if not any((root / (s + e)).exists() for e in endings))
        return next(free)
