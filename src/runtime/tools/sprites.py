"""The tool that searches the stock sprites."""

import asyncio
import re

from ..imaging.pool import in_pool
from ..operations.operation import Output
from ..records.arguments import Arguments
from ..records.text import one_line
from .context import ToolContext
from .operations import as_result
from .tool import Result, tool

MAX_QUERY = 200
MAX_PICTURED = 24
_FILLERS = ("a", "an", "the", "and", "or", "of", "with", "in", "on", "for", "和", "的")


class FindSprites(Arguments):
    """See stock sprites by word, kind or setting."""

    query: str


@tool("read")
async def find_sprites(context: ToolContext, arguments: FindSprites) -> Result:
    query, unread = arguments.query[:MAX_QUERY], arguments.query[MAX_QUERY:]
    text, sheet = await in_pool(_find, query)
    if unread.strip():
        text += f"\nToo long. Ask again for the rest: {one_line(unread)}"
    output = Output(text, pictures={"contact sheet": sheet} if sheet else {})
    return await asyncio.to_thread(as_result, output, context.workspace)


# These run in the pool, so that the agents' process never loads numpy.


def _find(query: str) -> tuple[str, bytes]:
    from ..assets.stock.figures.descriptions import search_remarks, variation
    from ..assets.stock.pictures import describe, stock_sheet
    from ..assets.stock.scene_settings import scene_settings
    from ..assets.stock.things import search

    found = search(query, 3 * MAX_PICTURED)
    pictured, others = found[:MAX_PICTURED], [each.name for each in found[MAX_PICTURED:]]
    lines = [*map(describe, pictured)]
    if others:
        lines.append(f"Also, not pictured: {', '.join(others)}.")
    lines += search_remarks(query)
    for word in [] if variation(query) else _unused_words(query, [each.name for each in found]):
        if near := ", ".join(each.name for each in search(word, 3)):
            lines.append(f"`{word}` has no exact match above. Nearest: {near}.")
        else:
            lines.append(f"Nothing matches `{word}`.")
    if not found:
        settings = ", ".join(scene_settings())
        lines.append(f"Try one word, an emoji or a setting ({settings}), or draw it.")
    return "\n".join(lines), stock_sheet(pictured, query) if found else b""


def _unused_words(query: str, names: list[str]) -> list[str]:
    """Those that are no stock thing, setting or kind, nor part of a name that was found."""
    from ..assets.stock.things import load_table, vocabulary
    from ..assets.stock.words import matches, phrase

    single = [*_FILLERS, *load_table("things"), *(word for name in names for word in phrase(name))]
    known = [*vocabulary().words, *vocabulary().places, *map(phrase, single)]
    for match in reversed([*matches(query, dict.fromkeys(known))]):
        query = f"{query[: match.start]} {query[match.end :]}"
    return [*dict.fromkeys(re.findall(r"[^\W_]+", query))]


TOOLS = (find_sprites,)
