"""Gets the files of items: from the cache, or else from their maker's repository."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

from ...records.errors import UsageError
from ...settings.text_files import read_text
from ..downloads import Download, cached, download_all
from .items import Item

HOST = "https://raw.githubusercontent.com"
MAX_FILE_BYTES = 16 << 20

Files = dict[str, bytes]
"""One item's, by path in its pack."""


def downloads_of(item: Item) -> dict[str, Download]:
    pack, host = item.pack, os.environ.get("PLAYLOOM_PACKS_URL", "").strip().rstrip("/") or HOST
    hashes, wanted = _hashes(pack.hashes, pack.hashes.stat().st_mtime_ns), {}
    for path in item.files:
        if path not in hashes:
            raise UsageError(f"{pack.hashes} has no hash for {path}. Add it with sha256sum.")
        place = "/".join(filter(None, [pack.repository, pack.commit, pack.folder, path]))
        wanted[path] = Download(f"{host}/{quote(place)}", hashes[path], MAX_FILE_BYTES)
    return wanted


@lru_cache(maxsize=64)
def _hashes(file: Path, changed: int) -> dict[str, str]:
    lines = re.findall(r"(?m)^(\w{64}) [ *](?:\./)?(.+?)\r?$", read_text(file, MAX_FILE_BYTES))
    return {path: hash for hash, path in lines}


async def fetch(items: Iterable[Item]) -> dict[str, Files]:
    """By id. All of them, or a `DownloadError`."""
    wanted = {item.id: downloads_of(item) for item in items}
    got = await download_all(each for files in wanted.values() for each in files.values())
    return {id: {path: got[each] for path, each in files.items()} for id, files in wanted.items()}


def already_cached(items: Iterable[Item]) -> dict[str, Files]:
    found = {}
    for item in items:
        wanted = downloads_of(item)
        files = {path: content for path, each in wanted.items() if (content := cached(each))}
        if len(files) == len(wanted):
            found[item.id] = files
    return found
