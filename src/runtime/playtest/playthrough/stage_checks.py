"""Faults that show only in the picture, or in how a game answers: asked where a replay stands."""

import asyncio
from contextlib import suppress

from ...browser.file_server import file_at
from ...browser.page import LabelNotFound, Page
from ...records.finding_codes import finding
from ...records.playtest import Finding
from ...records.text import one_line
from ..evidence import Shot, is_flat
from ..explore.screen_text import keys_named, purpose_of_label

_KEYS = ("Enter", "Space", "Escape", "p", "r", "1", "Left", "Right", "Up", "Down")
_MAX_CLICKS = 8


async def unseen(page: Page, png: bytes, steered: bool = False) -> Finding | None:
    """Why the game cannot be seen now, if that is so. Unless something is `steered` in this
    stage, a caption may be all that it has to show."""
    seen = await page.look()
    lost = None if seen.canvas else await page.evaluate("__playloom.lostCanvas()")
    if lost and lost["outside"] and not seen.buttons:
        return finding("off-screen", f"The game cannot be seen: {lost['why']}.", **page.moment())
    if await asyncio.to_thread(is_flat, Shot(png)):
        return finding("blank", "The page is blank.", **page.moment())
    over = seen.canvas and any(seen.canvas.contains(text.x, text.y) for text in seen.texts)
    if seen.canvas_colour is not None and not over:
        return finding("blank", "The canvas is blank: it shows one flat colour.", **page.moment())
    if steered and seen.scene and seen.scene.bare:
        return finding("blank", "The canvas is blank: it shows only its HUD.", **page.moment())
    return None


async def missing_page(page: Page) -> Finding | None:
    """Whether the game has gone to a page that it does not have."""
    history = await page.call("Page.getNavigationHistory")
    name = file_at(history["entries"][history["currentIndex"]]["url"])
    for fault in page.faults.findings:
        if fault.code == "missing-file" and fault.subject == name:
            place = fault.model_dump(include={"subject", "file", "line", "url", "time"})
            return finding("missing-page", f"The game goes to {name}, which it lacks.", **place)
    return None


async def frozen(page: Page) -> Finding | None:
    """For a game that is neither won nor lost: whether its loop has ended, and nothing wakes it."""
    before, moment = await page.look(), page.moment()
    if not (before.idle and await page.evaluate("__playloom.hasLooped()")):
        return None
    box = before.canvas or page.view
    places = [*((b.x, b.y) for b in before.buttons), *((t.x, t.y) for t in before.texts)]
    places = [*places[:_MAX_CLICKS], *(box.at(x / 4, y / 4) for x in (1, 2, 3) for y in (1, 2, 3))]
    steps = [f"press {key}" for key in (*_KEYS, *keys_named(before.lines))]
    for step in (*steps, *(f"click {x} {y}" for x, y in places)):
        await page.run(step)
        after = await page.look()
        if not after.idle or after.changed_since(before):
            return None
    message = "The game's loop has stopped, with no win or loss, and no key or click wakes it."
    return finding("frozen", message, subject="loop", **moment)


async def no_restart(page: Page) -> Finding | None:
    """For a game that is won. It need not offer another round, but an offer must work."""
    seen = await page.look()
    offers = [line for line in seen.lines if purpose_of_label(line) == "again"]
    if not offers:
        return None
    keys = dict.fromkeys([*keys_named(seen.lines), "Enter", "Space", "r"])
    for step in (*(f"click {line}" for line in offers), *(f"press {key}" for key in keys)):
        with suppress(LabelNotFound):
            await page.run(step, "wait 1.5")
        still_won = await page.evaluate('__playloom.readState()?.result === "won"')
        if not still_won or not set(seen.lines) <= set((await page.look()).lines):
            return None
    message = (
        f"The ending says `{one_line(offers[0], 80)}`, but no key or click starts a new round."
    )
    return finding("no-restart", message, subject="win", **page.moment())
