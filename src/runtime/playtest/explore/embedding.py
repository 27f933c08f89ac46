"""Finds what would go wrong with a game in a frame on another site's page, as on itch.io."""

import re
from collections.abc import Sequence
from contextlib import suppress

from ...browser.fault_log import StackFrame
from ...browser.file_server import file_at
from ...browser.page import LabelNotFound, Page, open_page
from ...browser.watchdog import GameAborted
from ...records.finding_codes import finding
from ...records.playtest import Finding
from .timeline import Timeline

_REFUSAL = "Access is denied for this document"
_REFUSE_STORAGE = f"""for (const name of ["localStorage", "sessionStorage"]) {{
  const message = `Failed to read the '${{name}}' property from 'Window': {_REFUSAL}.`;
  const get = () => {{ throw new DOMException(message, "SecurityError"); }};
  Object.defineProperty(window, name, {{ get, configurable: true }});
}}"""
_OPEN_TRY = re.compile(r"\btry\s*\{[^{}]*$")


def scrolls_host(page: Page, controls: Sequence[str]) -> list[Finding]:
    """A warning if a control that steers the game is left to scroll as well."""
    if not (loose := [name for name in controls if name in page.faults.scrolling_inputs]):
        return []
    message = (
        f"The game does not call preventDefault() for {', '.join(loose)}. In a frame, as on "
        "itch.io, playing it will scroll the page around it."
    )
    return [finding("embed-scroll", message)]


async def needs_storage(page: Page, timeline: Timeline) -> list[Finding]:
    """Plays the same steps with storage refused, as far as the game might throw for that."""
    times = [at for place, at in page.faults.storage_uses.items() if not _in_try(page, place)]
    if not times:
        return []
    async with open_page(page.site) as refused:
        await refused.call("Page.addScriptToEvaluateOnNewDocument", source=_REFUSE_STORAGE)
        with suppress(LabelNotFound, GameAborted):
            await refused.load(page.seed, page.screen)
            for moment in timeline[1:]:
                if _refusals(refused) or refused.seconds > max(times) + 0.1:
                    break
                await refused.play(moment.step)
    message = (
        "The game throws where localStorage or sessionStorage is refused, as it is in a frame on "
        "itch.io when the browser blocks third-party cookies."
    )
    place = {"file", "line", "column", "time", "inputs"}
    return [
        finding("embed-storage", message, **thrown.model_dump(include=place))
        for thrown in _refusals(refused)[:1]
    ]


def _refusals(page: Page) -> list[Finding]:
    return [f for f in page.faults.findings if f.code == "exception" and _REFUSAL in f.message]


def _in_try(page: Page, place: StackFrame) -> bool:
    """Whether a place is plainly inside a `try` block, which saves playing up to it."""
    try:
        lines = page.site.files[file_at(place.url)].read_text("utf-8", "replace").split("\n")
        before = [*lines[: place.line - 1][-8:], lines[place.line - 1][: (place.column or 1) - 1]]
    except (LookupError, OSError):
        return False
    return bool(_OPEN_TRY.search("\n".join(before)[-400:]))
