"""What every service gives, and how its replies and links are taken."""

from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeVar

import httpx
from pydantic import TypeAdapter, ValidationError

from ..downloads import DownloadError, fetch, may_lead_to

Kind = Literal["texture", "sky", "model"]
Map = Literal["colour", "normal", "roughness", "opacity"]
LICENCE = "CC0-1.0"
"""Of all that either service has."""
MAX_BYTES = 96 << 20
WIDTHS = {"texture": 512, "sky": 2048}
"""In pixels, unless another size is asked for."""
T = TypeVar("T")


@dataclass(frozen=True)
class Item:
    id: str
    """`SERVICE:NAME`."""
    kind: Kind
    title: str
    tags: tuple[str, ...]
    credit: str
    licence: str = LICENCE


@dataclass(frozen=True)
class Fetched:
    item: Item
    pictures: dict[Map, bytes] = field(default_factory=dict)
    model: dict[str, bytes] = field(default_factory=dict)
    """A glTF file, and then all that it names, by path."""


class Service(Protocol):
    title: str

    async def search(self, words: list[str], kind: Kind | None, limit: int) -> list[Item]: ...

    async def fetch(self, name: str, size: int, with_maps: bool) -> Fetched:
        """The pictures are at least `size` pixels wide, if it has any so large."""


async def ask(service: str, url: str, shape: type[T], **query: str | int) -> T:
    reply = await fetch(str(httpx.URL(url, params=query or None)))
    try:
        return TypeAdapter(shape).validate_json(reply)
    except ValidationError:
        raise DownloadError(
            f"{service} answered in a form that Playloom does not know. Check its address under "
            "[services] in the settings."
        ) from None


def checked_link(link: str, base_url: str) -> str:
    if may_lead_to(base_url, link):
        return link
    raise DownloadError("The service gave a link that is not a public https:// address.")


def resolution(size: int) -> int:
    """In the services' steps of 1024 pixels."""
    return next(step for step in (1, 2, 4) if size <= step * 1024)
