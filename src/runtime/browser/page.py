"""One game in one tab, with a clock that moves only as steps are played."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any, Literal
from urllib.parse import quote

from ..records.messages import Json
from . import world
from .devtools import Browser, BrowserError, Tab, exception_text
from .fault_log import FaultLog
from .file_server import Files
from .input_events import FLUSH_MOVE, FRAMES_A_SECOND, Advance, InputDevices, Send
from .observation import Box, Observation
from .steps import Step, parse_step
from .watchdog import Watchdog

Screen = Literal["desktop", "phone"]
SIZES: dict[Screen, tuple[int, int]] = {"desktop": (1024, 768), "phone": (390, 844)}
_OPENING_FRAMES = 30
OPENING_SECONDS = _OPENING_FRAMES / FRAMES_A_SECOND
_MAX_PAGE_CHANGES = 20
_ALL_INPUT = ("keys", "buttons", "moves", "touches", "forms")
_AS_TOUCH = {"click": "tap", "drag": "swipe", "mousedown": "touchdown"}
_DESCRIBE = "function () { try { if (this !== window) return __playloom.describe(this) } catch {} }"
_NAVIGATION_ERRORS = ("navigated", "context", "Promise was collected")
"""Chromium has no code for a call that a navigation cut off, only these words."""


@dataclass(frozen=True)
class Site:
    """A game that is being served, and the browser to play it in."""

    browser: Browser
    port: int
    files: Files
    entry: str

    @property
    def origin(self) -> str:
        return f"http://127.0.0.1:{self.port}/"


class LabelNotFound(Exception):
    """A step names a label that is not on the screen."""


class ScriptError(Exception):
    """JavaScript given to `evaluate` threw."""


class Page:
    def __init__(self, site: Site, tab: Tab, stack: AsyncExitStack) -> None:
        self.site = site
        self.second_tab: Page | None = None
        self._stack = stack
        self.seed = 1
        self.screen: Screen = "desktop"
        self.view = Box(0, 0, *SIZES["desktop"])
        self._tab = tab
        self.watchdog = Watchdog(tab)
        self.scripts: dict[str, Json] = {}
        """What the debugger said of each script, by its id."""
        self._world_script: Json = {}
        self._navigated = asyncio.Event()
        self.slow_to_draw = False
        """Whether a screenshot has taken a costly WebGL frame."""
        self._reset()
        tab.listen(self._on_event)

    def _reset(self) -> None:
        self.steps: list[Step] = []
        """What has been played since the game was loaded."""
        self.frames = 0
        self.faults = FaultLog(self.site.origin, self.site.files, self.moment)
        self._devices = InputDevices()
        self._blocked_input: tuple[str, ...] = ()
        self._skipped_canvases: tuple[int, ...] = ()
        self._target_frame = 0
        """Where the present advance will stop."""

    @property
    def tab(self) -> Tab:
        return self._tab

    @property
    def seconds(self) -> float:
        return self.frames / FRAMES_A_SECOND

    def moment(self) -> Json:
        """The `time` and `inputs` of a finding that is made now."""
        inputs = [step.source for step in self.steps if step.verb not in ("look", "expect")][-5:]
        return {"time": round(self.seconds, 1), "inputs": tuple(inputs)}

    async def load(self, seed: int = 1, screen: Screen = "desktop") -> Observation:
        """Start afresh, with empty storage, and play the first half second."""
        if self._world_script:
            await self.evaluate("window.__playloom?.forget()")
            origin = self.site.origin[:-1]
            kinds = "cookies,indexeddb,cache_storage,service_workers"
            await self.call("Storage.clearDataForOrigin", origin=origin, storageTypes=kinds)
            await self.call("Page.removeScriptToEvaluateOnNewDocument", **self._world_script)
        if not self._world_script or screen != self.screen:
            mobile = screen == "phone"
            await self.watchdog.watch(self._tab.resize(*SIZES[screen], mobile), self.faults)
            await self.call("Emulation.setTouchEmulationEnabled", enabled=mobile)
        source = world.script(seed)
        self._world_script = await self.call("Page.addScriptToEvaluateOnNewDocument", source=source)
        self.seed, self.screen = seed, screen
        self._reset()
        self._navigated.clear()
        answer = await self.call("Page.navigate", url=self.site.origin + quote(self.site.entry))
        if answer.get("errorText"):
            raise BrowserError(f"The browser could not open the page: {answer['errorText']}.")
        await self.watchdog.watch(self._navigated.wait(), self.faults)
        await self._advance(_OPENING_FRAMES, observe=False)
        self.view = Box(0, 0, *await self.evaluate("__playloom.scrollToStage()"))
        return await self.look()

    async def open_second_tab(self) -> "Page":
        """Another tab on the same game. It is opened once, and closes with this one."""
        if not self.second_tab:
            self.second_tab = await self._stack.enter_async_context(open_page(self.site))
        return self.second_tab

    async def run(self, *steps: str) -> None:
        for step in steps:
            await self.play(parse_step(step))

    async def play(self, step: Step, skipped_canvases: tuple[int, ...] = ()) -> None:
        """Play a step. Nothing is drawn on the `skipped_canvases`, to save time."""
        await self._play(step, observe=False, skipped=skipped_canvases)

    async def play_and_look(self, step: Step, blocked: bool = False) -> Observation:
        """The input of a `blocked` step is sent, but kept from the game's listeners."""
        seen = await self._play(step, observe=True, blocked=blocked)
        dialogs = tuple(text for each in seen for text in each.dialogs)
        return replace(seen[-1], held_hash=seen[0].hash if seen[1:] else None, dialogs=dialogs)

    async def look(self) -> Observation:
        return (await self._advance(0, observe=True))[0]

    async def state(self) -> Any:
        """What the game exposes as `window.gameState`, if anything."""
        return json.loads(await self.evaluate("__playloom.state()") or "null")

    async def screenshot(self) -> bytes:
        await self.evaluate("window.__playloom?.dropSelection(), window.__playloom?.drawOwed()")
        self.slow_to_draw |= bool(await self.evaluate("window.__playloom?.present()"))
        return await self.watchdog.watch(self._tab.screenshot(optimizeForSpeed=True), self.faults)

    async def evaluate(self, code: str) -> Any:
        options = {"expression": code, "awaitPromise": True, "returnByValue": True}
        return (await self._result("Runtime.evaluate", **options)).get("value")

    async def run_script(self, code: str) -> str | None:
        """Its last value, in words. A promise is not awaited, as the clock stands still."""
        last = await self._result("Runtime.evaluate", expression=f"{{{code}\n}}")
        if last["type"] == "object" and last.get("subtype") in (None, "array"):
            call = {"objectId": last["objectId"], "functionDeclaration": _DESCRIBE}
            last = await self._result("Runtime.callFunctionOn", **call)
        if "value" not in last:
            return last.get("unserializableValue")
        return last["value"] if last["type"] == "string" else json.dumps(last["value"])

    async def _result(self, method: str, **params: object) -> Json:
        answer = await self.call(method, **params)
        if details := answer.get("exceptionDetails"):
            raise ScriptError(exception_text(details))
        return dict(answer["result"])

    async def call(self, method: str, **params: object) -> Json:
        return await self.watchdog.watch(self._tab.call(method, **params), self.faults)

    async def send(self, *events: Send) -> None:
        """Send input events in order, without waiting for each."""
        if events[-1].params["type"] == "mouseMoved":
            events = (*events, FLUSH_MOVE)
        calls = asyncio.gather(*(self._tab.call(each.method, **each.params) for each in events))
        await self.watchdog.watch(calls, self.faults)

    async def play_frames(self, function: str, count: int, *values: object) -> Json:
        """Call one of the page's functions that play up to `count` frames, and give those `left`.

        If it says that the game is `leaving`, the next page is there by the time this returns.
        """
        await self._finish_loading()
        self._navigated.clear()
        end = self._target_frame = self.frames + count
        try:
            result: Json = await self.evaluate(f"{function}(...{json.dumps([count, *values])})")
        except BrowserError as error:
            if not any(words in str(error) for words in _NAVIGATION_ERRORS):
                raise
            result = {"leaving": True, "dialogs": [], "left": count}
        self.frames = end - result["left"]
        if result.get("leaving"):
            await self._wait_for_navigation()
        return result

    def _on_event(self, method: str, event: Json) -> None:
        if method == "Runtime.consoleAPICalled":
            match [argument.get("value") for argument in event["args"]]:
                case ["playloom-clue", *_, int(left)]:
                    self.frames = self._target_frame - left
        self.watchdog.on_event(method, event)
        self.faults.on_event(method, event)
        if method == "Debugger.scriptParsed":
            self.scripts[event["scriptId"]] = event
        if method == "Page.frameNavigated" and "parentId" not in event["frame"]:
            self._navigated.set()

    async def _play(
        self, step: Step, observe: bool, blocked: bool = False, skipped: tuple[int, ...] = ()
    ) -> list[Observation]:
        if self.screen == "phone":
            step = replace(step, verb=_AS_TOUCH.get(step.verb, step.verb))
        place = step.numbers
        if step.verb in ("click", "tap") and step.text:
            if not (found := await self.evaluate(f"__playloom.locate({json.dumps(step.text)})")):
                raise LabelNotFound(step.text)
            place = (found["x"], found["y"])
        blocked_input = self._blocked_input
        if step.is_input:
            blocked_input = _input_to_block(step) if blocked else ()
        if (blocked_input, skipped) != (self._blocked_input, self._skipped_canvases):
            self._blocked_input, self._skipped_canvases = blocked_input, skipped
            await self._advance(0, observe=False)
        self.steps.append(step)
        seen: list[Observation] = []
        actions = list(self._devices.actions_for(step, place))
        for action in actions:
            match action:
                case Send():
                    await self.send(action)
                case Advance(frames, held):
                    seen += await self._advance(frames, observe and (held or action is actions[-1]))
        return seen

    async def _advance(self, frames: int, observe: bool) -> list[Observation]:
        """Run frames. When the game goes to another page, the rest of them are run there."""
        left, end, page_changes, dialogs = frames, self.frames + frames, 0, []
        while page_changes < _MAX_PAGE_CHANGES:
            self.frames, values = end - left, (self._blocked_input, self._skipped_canvases)
            result = await self.play_frames("__playloom.advance", left, observe, *values)
            if result.get("leaving"):
                page_changes = page_changes + 1 if left - result["left"] < _OPENING_FRAMES else 1
                left = max(result["left"], 1)
                dialogs += result["dialogs"]
            elif result["left"]:
                left = result["left"]
                await self.watchdog.check_frame_time(self.faults, end - left)
            else:
                return [self._observation(result["sight"], dialogs)] if observe else []
        raise await self.watchdog.abort(self.faults, "hang", "The page reloads without end.")

    def _observation(self, data: Json, earlier_dialogs: list[str]) -> Observation:
        for url in data["brokenPictures"]:
            self.faults.broken_picture(url)
        return Observation.read(data | {"dialogs": earlier_dialogs + data["dialogs"]})

    async def _wait_for_navigation(self) -> None:
        """A navigation can also come to nothing, as a download does."""
        try:
            await asyncio.wait_for(self._navigated.wait(), 90)
        except TimeoutError:
            await self.evaluate("__playloom.stay()")

    async def _finish_loading(self) -> None:
        """Wait for what the page cannot wait for itself, such as an `import()` or a CSS picture."""
        for _ in range(500):
            if not self.faults.loading:
                return
            with suppress(BrowserError):
                await self.evaluate("__playloom.pause()")
                await self.evaluate("__playloom.pause()")
        self.faults.stop_waiting()


def _input_to_block(step: Step) -> tuple[str, ...]:
    """The move before a click gets through, or a hover effect would pass for the click's result."""
    return tuple(kind for kind in _ALL_INPUT if kind != "moves" or not step.verb.endswith("click"))


@asynccontextmanager
async def open_page(site: Site) -> AsyncIterator[Page]:
    """A tab with storage of its own."""
    context = await site.browser.offline_context(site.port)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(site.browser.dispose_context, context)
        tab = await site.browser.open_tab(**context)
        stack.callback(tab.stop_listening)
        page = Page(site, tab, stack)
        for domain in ("Inspector", "Page", "Runtime", "Network", "Performance", "Debugger"):
            await page.call(f"{domain}.enable")
        await page.watchdog.find_process()
        await page.call("Debugger.setBreakpointsActive", active=False)
        await page.call("Network.setBypassServiceWorker", bypass=True)
        await page.call("Animation.setPlaybackRate", playbackRate=0)
        await page.call("Emulation.setFocusEmulationEnabled", enabled=True)
        await page.call("Page.setInterceptFileChooserDialog", enabled=True)
        yield page
