"""Poly Haven's public API. It has no search, so its list is searched here."""

import posixpath
import re
from typing import Any

from pydantic import BaseModel, ValidationError

from ...records.errors import UsageError
from ...records.text import one_line
from ..downloads import Download, download_all
from .service import MAX_BYTES, Fetched, Item, Kind, Map, ask, checked_link, resolution

_KINDS: dict[int, Kind] = {0: "sky", 1: "texture", 2: "model"}
_TYPES = {"sky": "hdris", "texture": "textures", "model": "models", None: "all"}
_MAPS: dict[Map, str] = {
    "colour": "diffuse|diff|col(or)?(_?0?1)?",
    "normal": "nor_gl",
    "roughness": "rough",
    "opacity": "alpha|opacity",
}
_MAX_FILES = 64
_PATH = re.compile(r"(\w[\w .-]{0,99}/){0,3}\w[\w .-]{0,99}\.(gltf|bin|jpe?g|png|webp)", re.I)


class _Asset(BaseModel):
    name: str = ""
    type: int = -1
    tags: list[str] = []
    categories: list[str] = []
    category: str | None = None
    authors: dict[str, Any] = {}
    download_count: int = 0


class _File(BaseModel):
    url: str
    md5: str
    include: "dict[str, _File]" = {}


class PolyHaven:
    title = "Poly Haven"

    def __init__(self, base_url: str) -> None:
        self._url = base_url

    async def search(self, words: list[str], kind: Kind | None, limit: int) -> list[Item]:
        listed = await ask(self.title, f"{self._url}/assets", dict[str, _Asset], type=_TYPES[kind])
        ranks = {
            name: _rank(asset, words) for name, asset in listed.items() if asset.type in _KINDS
        }
        best = max((rank[0] for rank in ranks.values()), default=0) or 1
        found = [name for name, rank in ranks.items() if rank[0] == best]
        found.sort(key=ranks.__getitem__, reverse=True)
        return [_item(name, listed[name]) for name in found[:limit]]

    async def fetch(self, name: str, size: int, with_maps: bool) -> Fetched:
        asset = await ask(self.title, f"{self._url}/info/{name}", _Asset)
        if asset.type not in _KINDS:
            raise UsageError(f"Poly Haven's {name} is no texture, sky or model.")
        item, step = _item(name, asset), f"{resolution(size)}k"
        tree = await ask(self.title, f"{self._url}/files/{name}", dict[str, Any])
        if item.kind == "model":
            if gltf := _file(tree, "gltf", step, "gltf") or _file(tree, "gltf", "1k", "gltf"):
                files = {posixpath.basename(gltf.url.partition("?")[0]): gltf, **gltf.include}
                if len(files) <= _MAX_FILES and all(map(_PATH.fullmatch, files)):
                    return Fetched(item, model=await self._download(files))
        else:
            found = {"colour": _file(tree, "tonemapped")} if item.kind == "sky" else {}
            for role, key in _MAPS.items() if item.kind == "texture" else ():
                if with_maps or role in ("colour", "opacity"):
                    found[role] = _file(tree, key, step, "jpg") or _file(tree, key, "1k", "jpg")
            if found["colour"]:
                got = await self._download({role: file for role, file in found.items() if file})
                return Fetched(item, {role: got[role] for role in _MAPS if role in got})
        raise UsageError(f"Poly Haven has no file of {name} that a web game can use.")

    async def _download(self, files: dict[str, _File]) -> dict[str, bytes]:
        wanted = {
            key: Download(
                checked_link(file.url, self._url), file.md5, MAX_BYTES, "md5", public_only=True
            )
            for key, file in files.items()
        }
        contents = await download_all(wanted.values())
        return {key: contents[each] for key, each in wanted.items()}


def _file(tree: Any, *patterns: str) -> _File | None:
    for pattern in patterns:
        branches = tree.items() if isinstance(tree, dict) else ()
        tree = next((value for key, value in branches if re.fullmatch(pattern, key, re.I)), None)
    try:
        return _File.model_validate(tree)
    except ValidationError:
        return None


def _rank(asset: _Asset, words: list[str]) -> tuple[int, int, int]:
    """How many of the words it has, how many are in its name, and how popular it is."""
    everything = " ".join([asset.name, asset.category or "", *asset.tags, *asset.categories])
    patterns = [rf"\b{re.escape(word.removesuffix('s') or word)}" for word in words]
    anywhere, named = (
        sum(bool(re.search(pattern, text, re.I)) for pattern in patterns)
        for text in (everything, asset.name)
    )
    return anywhere, named, asset.download_count


def _item(name: str, asset: _Asset) -> Item:
    title, authors = one_line(asset.name or name, 80), one_line(", ".join(asset.authors), 120)
    credit = f"{title}{f' by {authors}' if authors else ''}, from Poly Haven (polyhaven.com)"
    return Item(f"polyhaven:{name}", _KINDS[asset.type], title, tuple(asset.tags), credit)
