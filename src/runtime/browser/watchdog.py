"""Waits on a page, and aborts a game that never yields or takes too much memory.

A hang is measured in the page's own CPU time, so a busy machine slows a play but causes no hang.
"""

import asyncio
import time
from collections.abc import Awaitable
from typing import Any, TypeVar

from ..records.messages import Json
from . import memory
from .devtools import BrowserError, Tab
from .fault_log import FaultLog, StackFrame
from .launcher import HEAP_MEGABYTES

T = TypeVar("T")

HANG_SECONDS = 12.0
MAX_SILENCE_SECONDS = 240
_MAX_FRAME_SECONDS = 0.3
_POLL_SECONDS = 0.5
_ANSWER_SECONDS = 5
_BUSY_ANSWER_SECONDS = 1
_COLLECTION_SECONDS = 30


class GameAborted(Exception):
    """The page cannot be played on, and a finding says why."""


class Crashed(BrowserError):
    """The page's process died. Only a second crash shows that the game is the cause."""


class Watchdog:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._crashed = asyncio.Future[None]()
        self._paused = asyncio.Future[Json]()
        self._script_urls: dict[str, str] = {}
        self._process = 0
        self._heap_bytes = 0
        self._heap_read_at = time.monotonic()
        self._growth = memory.Growth()
        self._growth_of: FaultLog | None = None
        """Each load of the game has its own log."""
        self._slow_since = (1 << 30, 0.0)
        """The frame, and the CPU time, from which every frame has been too slow."""

    async def find_process(self) -> None:
        """Chromium names a tab's process only in the ids of its requests, so make one."""
        await self._try_call("Runtime.evaluate", expression='void fetch("data:,")')

    def on_event(self, method: str, event: Json) -> None:
        if method == "Debugger.scriptParsed":
            self._script_urls[event["scriptId"]] = event["url"]
        elif method == "Debugger.paused" and not self._paused.done():
            self._paused.set_result(event)
        elif method == "Network.requestWillBeSent" and "." in event["requestId"]:
            self._process = int(event["requestId"].partition(".")[0])
        elif method == "Inspector.targetCrashed" and not self._crashed.done():
            self._crashed.set_result(None)

    async def watch(self, call: Awaitable[T], faults: FaultLog) -> T:
        """Await a call to the page. Raises `GameAborted` if the game hangs or fills the memory."""
        task = asyncio.ensure_future(call)
        began, first = time.monotonic(), None
        try:
            while True:
                await self._wait(task, _POLL_SECONDS)
                await self._check_memory(faults, is_busy=not task.done())
                if task.done():
                    return task.result()
                if time.monotonic() - began > MAX_SILENCE_SECONDS:
                    raise BrowserError("The browser stopped answering.")
                if not (spent := await self.cpu_seconds()):
                    continue
                first = min(spent, first or spent)
                if spent - first > HANG_SECONDS:
                    cause = f"ran for {HANG_SECONDS:g} seconds of CPU time without yielding"
                    raise await self.abort(faults, "hang", f"The page hangs: a script {cause}.")
        finally:
            _discard(task)

    async def check_frame_time(self, faults: FaultLog, frame: int) -> None:
        """Called while frames are slow. Aborts a game whose frames stay too slow to play."""
        now = await self.cpu_seconds()
        frames, spent = frame - self._slow_since[0], now - self._slow_since[1]
        if not 0 < frames <= spent / _MAX_FRAME_SECONDS:
            self._slow_since = frame, now
        elif frames >= 10 and spent > HANG_SECONDS:
            cause = f"each frame takes {spent / frames:.1f} seconds of CPU time"
            faults.add("hang", f"The page all but hangs: {cause}.")
            raise GameAborted

    async def cpu_seconds(self) -> float:
        """Zero if the page does not answer."""
        return await self._metric("ThreadTime")

    async def abort(self, faults: FaultLog, code: str, message: str) -> GameAborted:
        """Log a finding at the script that is running, and return the exception to raise."""
        await self._try_call("Debugger.setSkipAllPauses", skip=False)
        await self._try_call("Debugger.setBreakpointsActive", active=True)
        await self._try_call("Debugger.pause")
        await asyncio.wait([self._paused], timeout=_ANSWER_SECONDS)
        stack = []
        for frame in self._paused.result()["callFrames"] if self._paused.done() else []:
            url = self._script_urls.get(frame["location"]["scriptId"], "")
            stack.append(StackFrame.read(frame | frame["location"] | {"url": url}))
        faults.add(code, message, **faults.location(stack))
        return GameAborted()

    async def _metric(self, name: str) -> float:
        """The browser answers this even in the middle of a script."""
        metrics = (await self._try_call("Performance.getMetrics")).get("metrics", ())
        return next((metric["value"] for metric in metrics if metric["name"] == name), 0)

    async def _check_memory(self, faults: FaultLog, is_busy: bool) -> None:
        """Only this tab's own. Growth is judged between calls, when garbage can be collected."""
        if faults is not self._growth_of:
            self._growth_of, self._growth = faults, memory.Growth()
        if time.monotonic() - self._heap_read_at >= _POLL_SECONDS:
            await self._read_heap()
        seconds, used = faults.moment()["time"], self._used_bytes()
        rises = not is_busy and self._growth.would_rise(used, seconds)
        if not rises and not self._takes_too_much(used):
            return
        # An earlier load of the game in this tab is garbage too.
        patience = _BUSY_ANSWER_SECONDS if is_busy else _COLLECTION_SECONDS
        await self._try_call("HeapProfiler.collectGarbage", patience)
        await self._read_heap()
        used = self._used_bytes()
        self._growth.note(used, seconds)
        size = f"{used / 2**20:,.0f} MB"
        if self._takes_too_much(used):
            message = f"The game took {size} of memory, more than is safe here, and was stopped."
        elif self._growth.is_endless(used):
            message = f"The game's memory grows for as long as it is played. It reached {size}."
        else:
            return
        raise await self.abort(faults, "out-of-memory", message)

    async def _read_heap(self) -> None:
        self._heap_bytes = int(await self._metric("JSHeapUsedSize"))
        self._heap_read_at = time.monotonic()

    def _used_bytes(self) -> int:
        return max(memory.resident_bytes(self._process), self._heap_bytes)

    def _takes_too_much(self, used: int) -> bool:
        fills_heap = self._heap_bytes > HEAP_MEGABYTES * 0.7 * 2**20
        return fills_heap or memory.endangers_machine(used)

    async def _try_call(
        self, method: str, seconds: float = _ANSWER_SECONDS, **params: object
    ) -> Json:
        """Empty if the call fails or is not answered soon."""
        task = asyncio.ensure_future(self._tab.call(method, **params))
        try:
            await self._wait(task, seconds)
            return task.result() if task.done() and not task.exception() else {}
        finally:
            _discard(task)

    async def _wait(self, task: asyncio.Future[Any], seconds: float) -> None:
        either = [task, self._crashed]
        await asyncio.wait(either, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        if self._crashed.done():
            raise Crashed("The page crashed.")


def _discard(task: asyncio.Future[Any]) -> None:
    """Its exception is read, or asyncio would log it. A cancelled `gather` ends with one."""
    task.cancel()
    task.add_done_callback(lambda done: done.cancelled() or done.exception())
