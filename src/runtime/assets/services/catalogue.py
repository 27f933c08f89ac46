"""Searches all the services at once, and fetches an item by its id."""

import asyncio
import re
from dataclasses import dataclass, field
from itertools import zip_longest

from ...records.errors import UsageError
from ...records.text import one_line, printable
from ...settings.user import load_settings
from ..downloads import DownloadError
from .ambientcg import AmbientCG
from .polyhaven import PolyHaven
from .service import Fetched, Item, Kind, Service

PER_SERVICE = 10
SIZES = range(16, 4097)


@dataclass
class Results:
    items: list[Item] = field(default_factory=list)
    answered: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        rows = (f"{i.id}  {i.kind}  {i.title}: {', '.join(i.tags[:8])}" for i in self.items)
        return [printable(one_line(row, 200)) for row in rows]

    @property
    def credit(self) -> str:
        """Poly Haven's terms ask for this wherever its items are shown."""
        return f"Powered by {' and '.join(self.answered)}. All are CC0."


def services() -> dict[str, Service]:
    urls = load_settings().services
    return {"polyhaven": PolyHaven(urls.polyhaven), "ambientcg": AmbientCG(urls.ambientcg)}


async def search(text: str, kind: Kind | None = None, only: str | None = None) -> Results:
    """One service's failure does not hide the other's results."""
    if not (words := re.findall(r"[^\W_]+", text.lower())) or len(text) > 200:
        raise UsageError("Give a few words to search for, such as: mossy stone.")
    results = Results()

    async def ask(service: Service) -> list[Item]:
        try:
            found = await service.search(words, kind, PER_SERVICE)
        except DownloadError as error:
            results.problems.append(f"{service.title}: {error}")
            return []
        results.answered = sorted([*results.answered, service.title])
        return found

    chosen = [service for name, service in services().items() if only in (None, name)]
    lists = await asyncio.gather(*map(ask, chosen))
    if not results.answered:
        raise DownloadError("\n".join(sorted(results.problems)))
    results.items = [item for row in zip_longest(*lists) for item in row if item]
    return results


async def fetch_item(id: str, size: int, with_maps: bool) -> Fetched:
    """With a `size` of 0, at the usual size for its kind."""
    prefix, _, name = (part.strip() for part in id.partition(":"))
    if not (service := services().get(prefix.lower())) or not re.fullmatch(r"[\w-]{1,100}", name):
        raise UsageError(
            f"`{id[:60]}` is no id. A search gives ids such as polyhaven:brick_wall_02."
        )
    if size and size not in SIZES:
        raise UsageError(f"A size is {SIZES[0]} to {SIZES[-1]} pixels, not {size}.")
    return await service.fetch(name, size, with_maps)
