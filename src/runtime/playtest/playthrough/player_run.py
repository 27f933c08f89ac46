"""Runs a player against a game, to find inputs. Nothing that happens here counts as proof."""

import asyncio
import json
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from pydantic import ValidationError

from ...browser.devtools import BrowserError, exception_text
from ...browser.held_input import Held
from ...browser.input_events import FRAMES_A_SECOND
from ...browser.keyboard import keys_by_name
from ...browser.page import Page, Screen, ScriptError, Site
from ...browser.watchdog import Crashed, GameAborted
from ...records.base import Record
from ...records.messages import Json
from ...records.text import one_line, well_formed
from ...workspace.storage.objects import digest
from .play import Play, State
from .player import Player
from .recording import Recording

PLAYER_SECONDS = 100
"""Of real time, for one run of a player."""
MINUTE = 60 * FRAMES_A_SECOND
MAX_FRAMES = 120 * MINUTE
MAX_STAGE_FRAMES = 20 * MINUTE
"""Without reaching a new stage."""
MAX_STILL_FRAMES = 3 * MINUTE
"""Without any change in a state that holds more than the stage and the result."""
_MAX_STATELESS_FRAMES = MINUTE
_MAX_FINISHED_FRAMES = MINUTE
_MAX_LOST_FRAMES = 10 * FRAMES_A_SECOND
_MAX_THROWING_SECONDS = 5
_MAX_LOSSES = 10
_MAX_PAGE_CHANGES = 20
_MAX_SEARCHED_BYTES = 500_000
_SCRIPT_NAME = "playloom-player"

Cause = Literal["won", "error", "hang", "aborted", "stalled", "lost", "no-state", "time"]


@dataclass(frozen=True)
class Stop:
    cause: Cause
    detail: str = ""


@dataclass(frozen=True)
class Skill:
    """A player that is late. While it acts on one choice, it makes no other."""

    reaction: int
    """Each press, and each move of the pointer, comes up to this many frames late."""
    slips: float
    """The share of those that come `slip_frames` later still."""
    slip_frames: int = 20


class _Thrown(Record):
    message: str
    stack: str
    deadEnd: bool = False


class _Answer(Record):
    """The page is the player's to damage, so nothing in this is taken on trust."""

    changes: tuple[Held, ...] = ()
    choosing: bool = False
    error: _Thrown | None = None
    finished: bool = False
    notes: tuple[str, ...] = ()
    wantsEvents: bool = False
    leaving: bool = False
    state: State | None = None


class PlayerRun(Play):
    def __init__(
        self,
        page: Page,
        player: Player,
        *,
        exact: bool = False,
        skill: Skill | None = None,
        limit: int = MAX_FRAMES,
    ) -> None:
        """`limit` is in frames."""
        super().__init__(page, exact)
        self.inputs: list[Held] = []
        self.notes: tuple[str, ...] = ()
        """The last that it gave to `bot.log`."""
        self.last_state = State()
        self.stop: Stop | None = None
        self._player = player
        self._skill = skill
        self._limit = limit
        self.still_limit = MAX_STILL_FRAMES
        self._changed_at = 0
        self._finished_at: int | None = None
        self._page_changes = 0
        self._throwing: set[int] = set()
        """The latest seconds, if the game threw in each."""

    async def run(
        self,
        seed: int,
        screen: Screen,
        deadline: float,
        advance: Callable[[], Awaitable[object]] | None = None,
    ) -> Stop:
        """Play until something sets `stop`. `deadline` is by the event loop's clock. `advance`,
        if given, is called to play each stretch, and can take pictures or set `stop` itself."""
        try:
            async with asyncio.timeout_at(deadline):
                await self.load(seed, screen)
                self.stop = self._why_stop()
                while not self.stop:
                    await (advance() if advance else self.advance(self._limit))
        except TimeoutError:
            self.stop = Stop("time")
        except GameAborted:
            self.stop = await self._why_aborted()
        except Crashed:
            self.stop = Stop("aborted", "its page crashed")
        except (ScriptError, ValidationError, KeyError, TypeError, ValueError) as error:
            self.stop = Stop("error", f"it broke the page: {one_line(str(error), 200)}")
        return self.stop

    def recording(self) -> Recording:
        return Recording(
            seed=self.page.seed,
            screen=self.page.screen,
            inputs=tuple(self.inputs),
            frames=self.progress.frames,
            marks=tuple(self.progress.marks),
            exact=self.exact,
            player=digest(self._player.source.encode()),
        )

    async def advance(self, frame: int, seen: bool = False, forget: bool = False) -> None:
        began = self.progress.frames
        call = "(window.__player?.play ?? ((left) => ({ left, absent: true })))"
        result = await self._play_frames(call, frame, seen, forget)
        if result.get("absent"):
            await self._load_player()
            return
        answer = _Answer.model_validate(result)
        before = self._take(answer)
        if answer.wantsEvents:
            await self._send(before, self.held)
        self._page_changes = 0 if self.progress.frames > began else self._page_changes
        if answer.error:
            self.stop = Stop(
                "stalled" if answer.error.deadEnd else "error", self._describe(answer.error)
            )
        self.stop = Stop("won") if self.progress.won else self.stop or self._why_stop()

    def _take(self, answer: _Answer) -> Held:
        """Returns what was held before the last change."""
        before = self.held
        for held in answer.changes:
            if self.inputs and held.frame <= self.inputs[-1].frame:
                raise ValueError("its inputs are out of order")
            before, self.held = self.held, held
            self.inputs.append(held)
        self.notes = tuple(well_formed(note) for note in answer.notes) or self.notes
        if answer.finished and self._finished_at is None:
            self._finished_at = self.progress.frames
        if answer.state:
            if answer.state.hash != self.last_state.hash:
                self._changed_at = self.progress.frames
            self.last_state = answer.state
        return before

    def _why_stop(self) -> Stop | None:
        progress, state = self.progress, self.last_state
        now, newest = progress.frames, max(progress.reached.values(), default=0)
        if progress.won:
            return Stop("won")
        if progress.result == "lost":
            losses = sum(m.result == "lost" and m.frame >= newest for m in progress.marks)
            if losses >= _MAX_LOSSES or now - progress.marks[-1].frame >= _MAX_LOST_FRAMES:
                return Stop("lost", f"{losses} times" if losses > 1 else "")
        thrown = self.page.faults.last_thrown
        threw = thrown is not None and self.page.seconds - thrown <= 1
        self._throwing = self._throwing | {int(self.page.seconds)} if threw else set()
        if len(self._throwing) > _MAX_THROWING_SECONDS:
            return Stop("stalled", "the game kept throwing in the player's page")
        if state.problem and now - self._changed_at >= _MAX_STATELESS_FRAMES:
            return Stop("no-state", one_line(state.problem, 300))
        if self._finished_at is not None and now - self._finished_at >= _MAX_FINISHED_FRAMES:
            return Stop("stalled", "its steps ended, and no win followed within a minute")
        if state.detailed and now - self._changed_at >= self.still_limit:
            return Stop("stalled", f"the state did not change for {_minutes(self.still_limit)}")
        if now - newest >= MAX_STAGE_FRAMES:
            return Stop("stalled", f"it reached no new stage for {_minutes(MAX_STAGE_FRAMES)}")
        if now >= self._limit:
            return Stop("stalled", f"it had not won after {_minutes(self._limit)}")
        return None

    async def _why_aborted(self) -> Stop:
        """The page is paused in the debugger, and can still be asked whose code was running."""
        cause = next((f for f in self.page.faults.findings if f.code == "out-of-memory"), None)
        detail = "it filled the memory" if cause else "it never returned"
        with suppress(BrowserError, GameAborted, TimeoutError, ValueError, KeyError):
            ask = self.page.call(
                "Runtime.evaluate", expression="__player.takeReport()", returnByValue=True
            )
            answer = _Answer.model_validate((await asyncio.wait_for(ask, 5))["result"]["value"])
            self._take(answer)
            if answer.choosing:
                return Stop("hang", detail)
        return Stop("aborted", detail)

    async def _load_player(self) -> None:
        """Into the first page, and into each that the game goes on to."""
        self._page_changes += 1
        if self._page_changes > _MAX_PAGE_CHANGES:
            self.stop = Stop("aborted", "its page reloads without end")
            return
        skill = self._skill
        settings = {
            "keys": {name: (k.key, k.code, k.number) for name, k in keys_by_name().items()},
            "seed": self.page.seed % 2**31,
            "frame": self.progress.frames,
            "asked": self.inputs[-1].frame if self.inputs else -1,
            "held": asdict(self.held),
            "realEvents": self.exact,
            "skill": skill and asdict(skill) | {"slipFrames": skill.slip_frames},
        }
        await self.page.evaluate(f"{_bot_script()}({json.dumps(settings)}, __playloom.builtins)")
        # In functions of its own, so that its names meet none of the game's, from line 1.
        script = (
            f"__player.load(function (bot) {{ return (function () {{ {self._player.source}\n;"
            'return typeof player === "function" ? player : null; }).call(this); })'
            f"\n//# sourceURL={_SCRIPT_NAME}"
        )
        answer: Json = await self.page.call("Runtime.evaluate", expression=script)
        if details := answer.get("exceptionDetails"):
            line = min(details["lineNumber"], self._player.source.count("\n")) + 1
            thrown = _Thrown(message=exception_text(details), stack=f"{_SCRIPT_NAME}:{line}")
            self.stop = Stop("error", self._describe(thrown))

    def _describe(self, thrown: _Thrown) -> str:
        line = re.search(rf"{_SCRIPT_NAME}:(\d+)", thrown.stack)
        place = f"{self._player.name}:{line[1]}" if line else self._player.name
        return f"{one_line(well_formed(thrown.message), 500).rstrip('.')} ({place})"


def checks_trust(site: Site) -> bool:
    """Whether the game's code can tell real events from those that a page makes."""
    scripts = (p for name, p in site.files.items() if name.endswith((".js", ".mjs", ".html")))
    small = (path for path in scripts if path.stat().st_size <= _MAX_SEARCHED_BYTES)
    return any(b"isTrusted" in path.read_bytes() for path in small)


def _minutes(frames: int) -> str:
    return f"{frames / MINUTE:g} minutes"


@cache
def _bot_script() -> str:
    """A function of the settings and the browser's own classes, whose names a game may take."""
    folder = files(__package__) / "bot"
    names = ("devices", "search", "helpers", "driver")
    source = "\n".join((folder / f"{name}.js").read_text("utf-8") for name in names)
    return f"'use strict'; ((settings, {{ Array, Map, Set, Element }}) => {{\n{source}\n}})"
