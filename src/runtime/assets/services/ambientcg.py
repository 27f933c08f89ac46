"""ambientCG's API, version 3. It gives no hashes, so a ZIP is checked by its size and its CRCs."""

import asyncio
import io
import re
import zipfile
import zlib

from pydantic import BaseModel

from ...records.errors import UsageError
from ...records.text import one_line
from ..downloads import DownloadError, fetch
from .service import MAX_BYTES, WIDTHS, Fetched, Item, Kind, Map, ask, checked_link, resolution

_KINDS: dict[str, Kind] = {
    "material": "texture",
    "decal": "texture",
    "atlas": "texture",
    "hdri": "sky",
}
_MAPS: dict[Map, str] = {
    "colour": "color|tonemapped",
    "normal": "normalgl",
    "roughness": "roughness",
    "opacity": "opacity",
}


class _Archive(BaseModel):
    attributes: str = ""
    extension: str = ""
    url: str = ""
    size: int | None = None


class _Asset(BaseModel):
    id: str
    type: str
    title: str | None = None
    tags: list[str] | None = None
    downloads: list[_Archive] | None = None


class _Page(BaseModel):
    assets: list[_Asset]


class AmbientCG:
    title = "ambientCG"

    def __init__(self, base_url: str) -> None:
        self._url = base_url

    async def search(self, words: list[str], kind: Kind | None, limit: int) -> list[Item]:
        if not (types := [name for name, each in _KINDS.items() if kind in (None, each)]):
            return []
        query = {"q": " ".join(words), "type": ",".join(types), "sort": "popular"}
        return [*map(_item, await self._assets(**query, limit=limit, include="type,title,tags"))]

    async def fetch(self, name: str, size: int, with_maps: bool) -> Fetched:
        found = await self._assets(id=name, include="type,title,tags,downloads")
        if not (asset := next((a for a in found if a.id.lower() == name.lower()), None)):
            raise UsageError(f"ambientCG has no texture or sky called {name}.")
        archives = {a.attributes.upper(): a for a in asset.downloads or () if a.extension == "zip"}
        step = resolution(size or WIDTHS[_KINDS[asset.type]])
        names = [f"{k}K{format}" for k in (step, 2, 1) for format in ("-JPG", "")]
        if not (archive := next((archives[n] for n in names if n in archives), None)):
            raise UsageError(f"ambientCG has no file of {name} that a web game can use.")
        content = await fetch(checked_link(archive.url, self._url), MAX_BYTES)
        roles = [role for role in _MAPS if with_maps or role in ("colour", "opacity")]
        pictures = await asyncio.to_thread(_unzipped, content, roles)
        if archive.size not in (None, 0, len(content)) or "colour" not in pictures:
            raise DownloadError(f"ambientCG's ZIP of {name} is damaged, or is not the one listed.")
        return Fetched(_item(asset), pictures)

    async def _assets(self, **query: str | int) -> list[_Asset]:
        page = await ask(self.title, f"{self._url}/api/v3/assets", _Page, **query)
        return [asset for asset in page.assets if asset.type in _KINDS]


def _unzipped(content: bytes, roles: list[Map]) -> dict[Map, bytes]:
    """Nothing, if it is damaged."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            chosen = {
                role: member
                for role in roles
                for member in archive.infolist()
                if re.search(rf"[_-]({_MAPS[role]})\.(jpg|png)$", member.filename, re.I)
                and member.file_size <= MAX_BYTES
            }
            return {role: archive.open(m).read(m.file_size + 1) for role, m in chosen.items()}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        return {}


def _item(asset: _Asset) -> Item:
    title = one_line(asset.title or asset.id, 80)
    credit = f"{title}, from ambientCG (ambientcg.com)"
    return Item(f"ambientcg:{asset.id}", _KINDS[asset.type], title, tuple(asset.tags or ()), credit)
