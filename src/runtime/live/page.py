"""One load of a game in headless Chromium, running in real time."""

import asyncio
import base64
import io
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import quote, unquote

from ..browser import world
from ..browser.devtools import Browser, BrowserError, Tab, exception_text
from ..records.messages import Json
from .screencast import Screencast, Size

MAX_PAGE_SIZE = (1920, 1200)
MAX_PENDING_CALLS = 500
_CONTENT_SIZE = """(() => {
  const boxes = [...document.querySelectorAll("canvas")].map((c) => c.getBoundingClientRect());
  const { scrollWidth, scrollHeight } = document.documentElement;
  return [Math.max(scrollWidth, ...boxes.map((box) => box.width)),
          Math.max(scrollHeight, ...boxes.map((box) => box.height))];
})()"""


class LivePage:
    def __init__(self, tab: Tab, origin: str) -> None:
        self.tab = tab
        self.screencast = Screencast(self.send)
        self.fault: str | None = None
        self.threw = False
        """Its fault is an exception or a crash, not just a file that did not load."""
        self.size: Size = (640, 360)
        self.on_fault: Callable[[str], object] = lambda text: None
        self.on_dialog: Callable[[str], object] = lambda text: None
        self._origin = origin
        self._loaded = asyncio.Event()
        self._calls: set[asyncio.Task[None]] = set()
        tab.listen(self._on_event)
        for domain in ("Page", "Runtime", "Log", "Inspector"):
            self.send(f"{domain}.enable")

    @classmethod
    async def open(cls, browser: Browser, context: Json, origin: str) -> "LivePage":
        page = cls(await browser.open_tab(newWindow=True, **context), origin)
        await page.tab.call("Emulation.setFocusEmulationEnabled", enabled=True)
        return page

    @classmethod
    async def attach(cls, tab: Tab, origin: str, size: Size) -> "LivePage":
        """Show a tab of this size that other code drives, through a session of its own."""
        browser, target = tab.browser, tab.target
        attached = await browser.call("Target.attachToTarget", targetId=target, flatten=True)
        page = cls(Tab(browser, target, attached["sessionId"]), origin)
        page.size = size
        return page

    def send(self, method: str, **params: object) -> None:
        """Make a call, in order, without waiting. It is dropped if the page stopped answering."""

        async def call() -> None:
            with suppress(BrowserError):
                await self.tab.call(method, **params)

        if len(self._calls) < MAX_PENDING_CALLS:
            task = asyncio.create_task(call())
            self._calls.add(task)
            task.add_done_callback(self._calls.discard)

    async def evaluate(self, script: str, **options: bool) -> object:
        call = self.tab.call("Runtime.evaluate", expression=script, returnByValue=True, **options)
        return (await call)["result"].get("value")

    async def load(self, entry: str, size: Size) -> None:
        await self._resize(*size)
        self._loaded.clear()
        await self.tab.call("Page.navigate", url=self._origin + quote(entry))
        await self._loaded.wait()

    async def fit(self, size: Size) -> None:
        """Give it a window of this shape, made larger if the game will not shrink to fit."""
        await self._resize(*size)
        await self.evaluate("new Promise(requestAnimationFrame)", awaitPromise=True)
        match await self.evaluate(_CONTENT_SIZE):
            case [int() | float() as width, int() | float() as height]:
                if width > size[0] + 32 or height > size[1] + 32:
                    limit = max(1, min(MAX_PAGE_SIZE[0] / size[0], MAX_PAGE_SIZE[1] / size[1]))
                    scale = min(max(width / size[0], height / size[1]), limit)
                    await self._resize(round(size[0] * scale), round(size[1] * scale))

    async def _resize(self, width: int, height: int) -> None:
        self.size = width, height
        await self.tab.resize(width, height)

    async def freeze(self, frozen: bool) -> None:
        """The debugger stops every script and timer, whatever the game is built with."""
        with suppress(BrowserError, TimeoutError):
            async with asyncio.timeout(2):
                # Wait for this: Chromium handles a pause out of turn, ahead of other calls.
                await self.tab.call("Debugger.enable" if frozen else "Debugger.disable")
                if frozen:
                    await self.tab.call("Debugger.pause")

    def frame(self) -> bytes | None:
        """The latest, as a PNG."""
        return base64.b64decode(self.screencast.frame) if self.screencast.frame else None

    def is_blank(self) -> bool:
        from PIL import Image

        frame = self.frame()
        return not frame or bool(Image.open(io.BytesIO(frame)).getcolors(1))

    def detach(self) -> None:
        """Stop all work for the page, with no call to a browser that may be gone."""
        self.tab.stop_listening()
        self.screencast.cancel_timer()
        for call in self._calls:
            call.cancel()

    async def close(self) -> None:
        self.detach()
        with suppress(BrowserError):
            await self.tab.browser.call("Target.closeTarget", targetId=self.tab.target)

    def _on_event(self, method: str, event: Json) -> None:
        match method:
            case "Page.screencastFrame":
                self.screencast.receive(event)
            case "Page.loadEventFired":
                self._loaded.set()
            case "Page.javascriptDialogOpening":
                self.send("Page.handleJavaScriptDialog", accept=True)
                self.on_dialog(event["message"])
            case "Runtime.exceptionThrown":
                details = event["exceptionDetails"]
                lines = exception_text(details).split("\n")
                text = "\n".join(line for line in lines if f"{world.NAME}:" not in line)
                if "\n    at " not in text and details.get("url"):
                    text += f"\n    at {details['url']}:{details['lineNumber'] + 1}"
                self._report(text)
            case "Log.entryAdded" if fault := _failed_request(event["entry"], self._origin):
                self._report(fault, threw=False)
            case "Inspector.targetCrashed":
                self._report("The game's page crashed, perhaps for lack of memory.")

    def _report(self, text: str, threw: bool = True) -> None:
        """Only the first fault counts: the rest usually follow from it, sixty times a second."""
        if self.fault is None or (threw and not self.threw):
            self.threw = threw
            self.fault = unquote(text.replace(self._origin, ""))[:4000]
            self.on_fault(self.fault)


def _failed_request(entry: Json, origin: str) -> str | None:
    url = entry.get("url", "")
    if (entry["source"], entry["level"]) != ("network", "error") or url.endswith("/favicon.ico"):
        return None
    if url.startswith(origin):
        return f"The game asked for {url}, which is not among its files."
    return f"The game asked for {url}, but has no network here."
