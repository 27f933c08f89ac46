"""A game that a person plays: runs it in Chromium, takes input, and follows its files."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..browser.devtools import Browser, BrowserError
from ..browser.file_server import serve
from ..browser.keyboard import SHIFT, key_event
from ..browser.launcher import launch
from ..records.errors import EXPECTED, explain
from ..records.messages import Json
from .file_watcher import Snapshot, Unplayable, WatchedFolder
from .page import LivePage
from .screencast import Size
from .terminal_keys import Key

LOAD_SECONDS = 15
FIRST_FRAMES_SECONDS = 0.3
BLANK_SECONDS = 3
HANG_SECONDS = 6
RECENT_SECONDS = 8
HUNG = "The game has stopped responding. It may be in an endless loop."

MouseAction = Literal["mouseMoved", "mousePressed", "mouseReleased", "mouseWheel"]


@dataclass(frozen=True)
class Viewport:
    """The size of the game's window, and of the frames to capture from it."""

    page: Size
    capture: Size


class LiveGame:
    """It is frozen while paused or while nobody watches, and catches up with its files after."""

    def __init__(self, source: WatchedFolder | Snapshot) -> None:
        self.fault: str | None = None
        """What the game itself did wrong."""
        self.stale = False
        """The latest files have that fault, so the game from before them is still showing."""
        self.unavailable: str | None = "Starting the game…"
        """Why there is nothing to play."""
        self.paused = False
        self.frames = 0
        self.listeners: list[Callable[[str | None], object]] = []
        """Called when any of those changes, or with a notice to show for a moment."""
        self.on_frame: Callable[[], object] = lambda: None
        self._source = source
        self._viewports: dict[object, Viewport] = {}
        self._page: LivePage | None = None
        self._applied_viewport: Viewport | None = None
        self._frozen = False
        self._hung = False
        self._snapshot: Snapshot | None = None
        self._files: dict[str, Path] = {}
        self._pending: Literal["tune", "reload", "restart"] | None = None
        self._loading: asyncio.Timeout | None = None
        self._changed = asyncio.Event()
        self._inputs: deque[tuple[float, str]] = deque(maxlen=24)

    @property
    def window(self) -> Size | None:
        """The size of the game's window, if that cannot follow the viewer's."""
        return None

    async def run(self, program: str | None = None) -> None:
        """Play until cancelled. If the browser dies, `restart` starts another."""
        while True:
            try:
                await self._run_browser(program)
            except* EXPECTED as error:
                self.unavailable = f"{explain(error)} Restart to try again."
                self._set_fault(None)
            finally:
                if self._page:
                    self._page.detach()
                self._page = None
            self._pending = None
            while self._pending != "restart":
                await self._wait_for_change()

    def watch(self, viewer: object, viewport: Viewport | None) -> None:
        """Add a viewer, or with `None` remove it. The latest one sets the size."""
        if self._viewports.get(viewer) != viewport:
            self._viewports.pop(viewer, None)
            if viewport:
                self._viewports[viewer] = viewport
            self._changed.set()

    def pace(self, interval: float) -> None:
        """Set the shortest time between frames."""
        if self._page:
            self._page.screencast.interval = interval

    def frame(self) -> bytes | None:
        return self._page.frame() if self._page else None

    async def screenshot(self) -> bytes | None:
        """At the game's own size where the page can still give that; else the latest frame."""
        with suppress(BrowserError, TimeoutError):
            if self._page and not self._frozen:
                return await asyncio.wait_for(self._page.tab.screenshot(), 2)
        return self.frame()

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self._notify()
        self._changed.set()

    def restart(self) -> None:
        self._pending = "restart"
        self._stop_loading()
        self.pause(False)

    def key(self, key: Key, down: bool, repeat: bool = False) -> None:
        if not self._page or self._frozen:
            return
        if not repeat:
            self._inputs.append((time.monotonic(), f"{key.code} {'down' if down else 'up'}"))
        event = key_event(key.key, key.code, key.number, down, SHIFT if key.shift else 0, repeat)
        self._page.send("Input.dispatchKeyEvent", **event)

    def mouse(self, action: MouseAction, at: tuple[float, float], **details: object) -> None:
        """`at` is in fractions of the picture's width and height."""
        if not self._page or self._frozen:
            return
        x, y = at[0] * self._page.size[0], at[1] * self._page.size[1]
        if action == "mousePressed":
            self._inputs.append((time.monotonic(), f"click at {x:.0f},{y:.0f}"))
        self._page.send("Input.dispatchMouseEvent", type=action, x=x, y=y, **details)

    def recent_input(self) -> str:
        now = time.monotonic()
        text = [f"{what} {at - now:.1f}s" for at, what in self._inputs if now - at < RECENT_SECONDS]
        return f"(The player's input just before: {', '.join(text) or 'none'}.)"

    def _notify(self, notice: str | None = None) -> None:
        for listener in self.listeners:
            listener(notice)

    def _set_fault(self, fault: str | None, stale: bool = False, hung: bool = False) -> None:
        self.fault, self.stale, self._hung = fault, stale, hung
        self._notify()

    def _stop_loading(self) -> None:
        if self._loading and not self._loading.expired():
            self._loading.reschedule(0)

    async def _wait_for_change(self) -> None:
        await self._changed.wait()
        self._changed.clear()

    async def _run_browser(self, program: str | None) -> None:
        async with launch(program) as browser:
            with serve(lambda: self._files) as port:
                await self._play(browser, port)

    async def _play(self, browser: Browser, port: int) -> None:
        origin = f"http://127.0.0.1:{port}/"
        context = await browser.offline_context(port)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._follow_files())
            tasks.create_task(self._watch_for_hangs(browser))
            while True:
                await self._catch_up(browser, context, origin)
                await self._wait_for_change()

    async def _follow_files(self) -> None:
        async for snapshot in self._source.snapshots():
            if isinstance(snapshot, Unplayable):
                self._snapshot = None
                if self._page:
                    self._set_fault(snapshot.reason, stale=True)
                else:
                    self.unavailable = f"No game to play yet. {snapshot.reason}"
                    self._set_fault(snapshot.reason if snapshot.broken else None)
                continue
            self._snapshot, self._files = snapshot, snapshot.files
            if self._pending != "restart":
                up_to_date = self._pending != "reload" and self._healthy and not self.stale
                self._pending = "tune" if snapshot.balance and up_to_date else "reload"
            if self._pending != "tune":
                self._stop_loading()
            self._changed.set()

    async def _catch_up(self, browser: Browser, context: Json, origin: str) -> None:
        """Bring the page in line with the pause, the files and the latest viewer's size."""
        viewport = next(reversed(self._viewports.values()), None)
        frozen = self.paused or not viewport
        if self._page and self._frozen != frozen:
            self._frozen, self._applied_viewport = frozen, None
            self._page.screencast.restart(None)
            await self._page.freeze(frozen)
        if frozen or not viewport:
            return
        if self._snapshot and (work := self._pending):
            self._pending, snapshot = None, self._snapshot
            if work != "tune" or not await self._tune(snapshot):
                page = await LivePage.open(browser, context, origin)
                await self._load(page, snapshot, viewport, forced=work == "restart")
        if self._page and viewport != self._applied_viewport:
            if not self._applied_viewport or self._applied_viewport.page != viewport.page:
                with suppress(BrowserError, TimeoutError):
                    await asyncio.wait_for(self._page.fit(viewport.page), 2)
            self._applied_viewport = viewport
            self._page.screencast.restart(viewport.capture)

    async def _tune(self, snapshot: Snapshot) -> bool:
        script = f"window.applyBalance?.({snapshot.balance})"
        with suppress(BrowserError, TimeoutError):
            if self._page and await asyncio.wait_for(self._page.evaluate(script), 2) is True:
                self._notify("Saved. Some values, such as lives, wait for a restart.")
                return True
        return False

    async def _load(self, page: LivePage, snapshot: Snapshot, view: Viewport, forced: bool) -> None:
        """Load the files in a new page. Show it, unless it has a fault that the old page lacks."""
        fallback = self._page if self._healthy and not forced else None
        hung = False
        try:
            async with asyncio.timeout(LOAD_SECONDS) as self._loading:
                await page.load(snapshot.entry, view.page)
                with suppress(BrowserError):  # it may be going on to another page already
                    await page.fit(view.page)
                page.screencast.restart(view.capture)
                fault = await _first_fault(page) if fallback else page.fault
        except TimeoutError:
            fault, hung = page.fault or HUNG, not page.fault
            page.screencast.restart(view.capture)
        except BaseException:
            page.detach()
            raise
        finally:
            self._loading = None
        if self._pending in ("reload", "restart"):  # newer files have come meanwhile
            await page.close()
        elif fallback and fault not in (None, fallback.fault):
            self._set_fault(fault, stale=True)
            await page.close()
        else:
            self.fault, self._hung, self._applied_viewport = fault, hung, view
            await self._show(page)

    async def _show(self, page: LivePage) -> None:
        old, self._page = self._page, page
        page.screencast.on_frame, page.on_dialog = self._count_frame, self._notify
        page.on_fault = lambda fault: None if self.stale else self._set_fault(fault)
        self.stale, self.unavailable, self._frozen = False, None, False
        self._notify("Reloaded." if old else None)
        self._count_frame()
        if old:
            await old.close()

    @property
    def _healthy(self) -> bool:
        return self._page is not None and not self._page.threw and not self._hung

    def _count_frame(self) -> None:
        self.frames += 1
        self.on_frame()

    async def _watch_for_hangs(self, browser: Browser) -> None:
        while True:
            await asyncio.sleep(1)
            await browser.call("Browser.getVersion")  # raises if the browser has died
            if (page := self._page) and not self._frozen:
                try:
                    await asyncio.wait_for(page.evaluate("0"), HANG_SECONDS)
                except BrowserError:
                    continue
                except TimeoutError:
                    if page is self._page and not (self._frozen or page.threw):
                        self._set_fault(HUNG, hung=True)
                else:
                    if self._hung:
                        self._set_fault(None)


async def _first_fault(page: LivePage) -> str | None:
    """What is wrong with a page that has just loaded, if anything."""
    deadline = time.monotonic() + BLANK_SECONDS
    await asyncio.sleep(FIRST_FRAMES_SECONDS)
    while not page.threw and page.is_blank():
        if time.monotonic() > deadline:
            return f"The game shows nothing. {page.fault or ''}".strip()
        await asyncio.sleep(0.1)
    return page.fault
