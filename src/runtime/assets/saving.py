"""Turns new assets into the files to write: each asset, and the record of where it came from.

A record is a file of its own, named for the asset's bytes and path. So agents that work side by
side never write the same file, and an old version still finds its credits.
"""

import json
import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from ..records.assets import AssetRecord, Origin
from ..records.errors import UsageError
from ..records.sprites import CLIPS
from ..settings.project import Project
from ..workspace.storage.objects import digest

RECORDS = ".assets"
ORIGINALS = "art/originals/"
"""Files as they arrived, before they were cleaned or levelled."""


@dataclass(frozen=True)
class NewAsset:
    path: str
    """From the game's folder, such as `assets/hero.png`."""
    content: bytes
    origin: Origin
    companions: dict[str, bytes] = field(default_factory=dict)
    """Files that go with it, by what takes the place of its suffix: `.json`, `.clips.png`."""

    @property
    def clips(self) -> list[str]:
        atlas = self.companions.get(f"{CLIPS}.json") or self.companions.get(".json") or b"{}"
        return list(json.loads(atlas).get("clips", {}))

    @property
    def files(self) -> dict[str, bytes]:
        stem = posixpath.splitext(self.path)[0]
        files = {self.path: self.content} | {stem + e: data for e, data in self.companions.items()}
        for sheet in [self.path, *(path for path in files if path.endswith(".png"))]:
            if (atlas := posixpath.splitext(sheet)[0] + ".json") in files:
                files[atlas] = naming_sheet(files[atlas], posixpath.basename(sheet))
        return files


def naming_sheet(atlas: bytes, sheet: str) -> bytes:
    """PixiJS finds a sheet by the name in its JSON, so that follows the file's."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        data = json.loads(atlas)
        pages = data.get("textures", [])
        meta = pages[0] if len(pages) == 1 else data["meta"]
        if (old := meta.get("image")) and isinstance(old, str):
            for is_ascii in (True, False):
                was, now = (json.dumps(each, ensure_ascii=is_ascii) for each in (old, sheet))
                atlas = atlas.replace(was.encode(), now.encode())
        elif meta.get("app") == "playloom":
            named = data | {"meta": meta | {"image": sheet}}
            return json.dumps(named, separators=(",", ":")).encode()
    return atlas


def game_files_for(assets: Iterable[NewAsset]) -> dict[str, bytes]:
    """By path in the game's folder."""
    files = {}
    for asset in assets:
        for path, content in asset.files.items():
            files[path] = content
            files |= record_file(path, digest(content), asset.origin)
    return files


def files_for(project: Project, assets: Iterable[NewAsset]) -> dict[str, bytes]:
    """By path in the project."""
    return {in_project(project, path): data for path, data in game_files_for(assets).items()}


def asset_files(project: Project, path: str, content: bytes, origin: Origin) -> dict[str, bytes]:
    """One asset and its record. All paths are in the project."""
    return files_for(project, [NewAsset(in_game(project, path), content, origin)])


def record_path(path: str, hash: str) -> str:
    """Both paths are from the game's folder."""
    return f"{RECORDS}/{hash[:16]}-{digest(path.encode())[:8]}.json"


def record_file(path: str, hash: str, origin: Origin) -> dict[str, bytes]:
    text = AssetRecord(path=path, hash=hash, origin=origin).model_dump_json(indent=2)
    return {record_path(path, hash): f"{text}\n".encode()}


def in_project(project: Project, path: str) -> str:
    return posixpath.normpath(project.game_prefix + path)


def in_game(project: Project, path: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{project.game_prefix}")


def asset_path(name: str, suffix: str) -> str:
    """`hero`, `hero.PNG` and `game/assets/hero.png` all give `assets/hero.png`."""
    text = name.strip().replace("\\", "/")
    text = re.sub(
        r"(?i)^(\./)?(game/)?(assets/)?|\.(png|jpe?g|gif|webp|svg|wav|ogg|mp3)$", "", text
    )
    parts = [re.sub(r"[^\w.-]+", "-", part).strip("-.") for part in text.split("/")]
    if not all(parts) or any(len(part.encode()) > 120 for part in parts):
        raise UsageError(f"{name[:80]!r} cannot name an asset. Use a short name such as hero.")
    return f"assets/{'/'.join(parts)}{suffix}"
