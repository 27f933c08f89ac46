"""Downloads files whose hashes are known, into a cache that all of a user's projects share."""

import asyncio
import hashlib
import time
from collections.abc import Iterable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

import httpx

from ..providers import network
from ..records.errors import PlayloomError, ProviderSetupError
from ..records.text import one_line
from ..settings.home import home, write_atomically
from ..settings.user import load_settings

SIDE_BY_SIDE = 8
SILENT_SECONDS = 5.0
"""How long a host may take to connect, or to send more."""
TOTAL_SECONDS = 300.0
RETRY_SECONDS = 30.0
"""A host that kept us waiting is not asked again for this long, so that the wait is paid once."""
MAX_REDIRECTS = 5
USER_AGENT = "Playloom"

_silent_since: dict[str, float] = {}


class DownloadError(PlayloomError):
    """A file could not be had. Nothing of it was kept."""


@dataclass(frozen=True)
class Download:
    url: str
    hash: str
    """In hexadecimal."""
    max_bytes: int = 32 << 20
    algorithm: Literal["sha256", "sha512", "sha1", "md5"] = "sha256"
    public_only: bool = False
    """For a service, whose redirects must pass `may_lead_to`. A user's own mirror need not."""

    @property
    def cache_path(self) -> Path:
        """A hash may come from a service's reply, so it is parsed before it names a file."""
        try:
            return home() / "downloads" / f"{self.algorithm}-{bytes.fromhex(self.hash).hex()}"
        except ValueError:
            raise self.error("its hash is not hexadecimal") from None

    def matches(self, content: bytes) -> bool:
        return hashlib.new(self.algorithm, content).hexdigest() == self.hash.lower()

    def error(self, reason: str) -> DownloadError:
        name = one_line("/".join(self.url.partition("?")[0].split("/")[3:][-3:]), 100)
        return DownloadError(f"Could not download {name} from {_host(self.url)}: {reason}.")


class _Unhashed(Download):
    def matches(self, content: bytes) -> bool:
        return True


async def fetch(url: str, max_bytes: int = 32 << 20) -> bytes:
    """For what has no known hash, such as a service's reply. It is never cached."""
    wanted = _Unhashed(url, "", max_bytes, public_only=True)
    if load_settings().offline:
        raise wanted.error("the settings say `offline = true`")
    return (await _fetch_all([wanted]))[wanted]


def may_lead_to(start: str, link: str) -> bool:
    """A reply may name its own host or an https:// one, but none on this machine or its network."""
    try:
        parts, own = urlsplit(link), urlsplit(start)
    except ValueError:
        return False
    host = (parts.hostname or "").rstrip(".")
    try:
        is_public = ip_address(host).is_global
    except ValueError:
        _, dot, top = host.rpartition(".")
        is_public = bool(dot) and top[:1].isalpha() and top not in ("localhost", "local")
    return parts[:2] == own[:2] or (parts.scheme == "https" and is_public)


def cached(wanted: Download) -> bytes | None:
    """A damaged copy counts as none."""
    try:
        content = wanted.cache_path.read_bytes()
    except OSError:
        return None
    return content if wanted.matches(content) else None


async def download(wanted: Download) -> bytes:
    return (await download_all([wanted]))[wanted]


async def download_all(files: Iterable[Download]) -> dict[Download, bytes]:
    """Fetches side by side what the cache lacks. The first failure stops all, and caches none."""
    found = await asyncio.to_thread(lambda: {each: cached(each) for each in files})
    contents = {each: content for each, content in found.items() if content is not None}
    if lacking := [each for each in found if each not in contents]:
        if load_settings().offline:
            raise lacking[0].error("the settings say `offline = true`, and it is not in the cache")
        fetched = await _fetch_all(lacking)
        await asyncio.to_thread(_keep, fetched)
        contents |= fetched
    return contents


def _keep(fetched: dict[Download, bytes]) -> None:
    for each, content in fetched.items():
        write_atomically(each.cache_path, content, sync=False)  # `cached` checks the hash


async def _fetch_all(files: list[Download]) -> dict[Download, bytes]:
    try:
        async with _Connections() as connections, asyncio.TaskGroup() as group:
            tasks = {each: group.create_task(connections.fetch(each)) for each in files}
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return {each: task.result() for each, task in tasks.items()}


class _Connections(AsyncExitStack):
    """One client for each host, since each has its own proxy."""

    def __init__(self) -> None:
        super().__init__()
        self._clients: dict[tuple[str, bytes], httpx.AsyncClient] = {}
        self._slots = asyncio.Semaphore(SIDE_BY_SIDE)

    async def fetch(self, wanted: Download) -> bytes:
        host = _host(wanted.url)
        if time.monotonic() < _silent_since.get(host, -RETRY_SECONDS) + RETRY_SECONDS:
            raise wanted.error("it did not answer a moment ago. Try again in a minute")
        try:
            async with self._slots, asyncio.timeout(TOTAL_SECONDS):
                content = await self._follow(wanted)
        except (httpx.TimeoutException, TimeoutError):
            _silent_since[host] = time.monotonic()
            raise wanted.error("it did not answer in time. Check your connection") from None
        except network.CONNECTION_ERRORS as error:
            refused = network.certificate_error(wanted.url, error)
            reason = str(refused or "it cannot be reached. Check your connection and any proxy")
            raise wanted.error(reason.rstrip(".")) from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol):
            raise wanted.error("that is not an http:// or https:// address") from None
        except httpx.HTTPError:
            raise wanted.error("the download was cut short. Try again") from None
        except ProviderSetupError as error:
            raise wanted.error(str(error).rstrip(".")) from None
        if not wanted.matches(content):
            raise wanted.error("its hash is wrong, so it is damaged or another file")
        return content

    async def _follow(self, wanted: Download) -> bytes:
        url = httpx.URL(wanted.url)
        for _ in range(MAX_REDIRECTS + 1):
            async with self._client(url).stream("GET", url) as response:
                if not response.has_redirect_location:
                    return await _body(response, wanted)
                url = url.join(response.headers["location"])
            if wanted.public_only and not may_lead_to(wanted.url, str(url)):
                raise wanted.error("it redirects to what is not a public https:// address")
        raise wanted.error("it redirects too often")

    def _client(self, url: httpx.URL) -> httpx.AsyncClient:
        if (key := (url.scheme, url.netloc)) not in self._clients:
            timeout, headers = httpx.Timeout(SILENT_SECONDS), {"User-Agent": USER_AGENT}
            self._clients[key] = network.http_client(str(url), timeout, headers)
            self.push_async_callback(self._clients[key].aclose)
        return self._clients[key]


async def _body(response: httpx.Response, wanted: Download) -> bytes:
    if response.status_code != 200:
        raise wanted.error(f"it answered {response.status_code} {response.reason_phrase}".strip())
    content = bytearray()
    async for piece in response.aiter_bytes():
        content += piece
        if len(content) > wanted.max_bytes:
            raise wanted.error(f"it is larger than the limit of {wanted.max_bytes:,} bytes")
    return bytes(content)


def _host(url: str) -> str:
    """Without any password."""
    try:
        return urlsplit(url).netloc.rpartition("@")[2] or "its host"
    except ValueError:
        return "its host"
