"""What the app shows of the artists' packs."""

from ..assets.packs.files import fetch
from ..assets.packs.items import Item, catalogue
from ..assets.packs.search import packs_used, search
from ..imaging.pool import in_pool
from ..operations.packs import AddFromPacks
from ..settings.project import Project

__all__ = ["AddFromPacks", "Item"]


def find(project: Project, query: str) -> list[Item]:
    """With no words, everything: the game's own pack first, and the figures with most clips."""
    used = packs_used(project.game)
    if query.strip():
        return search(query, used)
    return sorted(
        catalogue().values(),
        key=lambda item: (
            item.pack.name not in used,
            item.kind != "figure",
            -len(item.group.clips),
        ),
    )


async def preview(item: Item) -> bytes | list[float]:
    """A picture, or a sound's waveform. Its files are downloaded if the cache lacks them."""
    return await in_pool(_preview, item, (await fetch([item]))[item.id])


def _preview(item: Item, files: dict[str, bytes]) -> bytes | list[float]:
    from ..assets.packs import previews
    from ..audio.files import waveform

    return waveform(files[item.files[0]], 400) if item.is_audio else previews.preview(item, files)
