"""A live game that starts as a replay of its playthrough, until the person takes over."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial

from ...browser.devtools import Browser
from ...browser.page import SIZES, ScriptError, Site, open_page
from ...browser.watchdog import GameAborted
from ...playtest.playthrough.known_inputs import known_inputs
from ...playtest.playthrough.player import Player
from ...playtest.playthrough.recording import Recordings
from ...playtest.playthrough.replay import Replay
from ...records.errors import UsageError
from ...records.messages import Json
from ..file_watcher import Snapshot, WatchedFolder
from ..game import HUNG, LiveGame, MouseAction
from ..page import LivePage
from ..screencast import Size
from ..terminal_keys import Key
from .playback import Playback
from .timeline import Timeline

FINDING = "Finding the inputs: the player is playing the game through, out of sight…"
FILES_CHANGED = "The game's files have changed. Start again to watch it as it is now."

ReadPlayer = Callable[[], Awaitable[tuple[Player, Recordings]]]
"""Gives the player as it is now, and the inputs of its last win."""


class _ReplayPage(LivePage):
    """Its window must keep the size that the inputs were found in, and `Playback` has its clock."""

    async def fit(self, size: Size) -> None:
        pass

    async def freeze(self, frozen: bool) -> None:
        pass


class ReplayedGame(LiveGame):
    """After a take-over, a restart or a reload gives an ordinary live page."""

    def __init__(
        self, source: WatchedFolder, read_player: ReadPlayer, speed: float, stage: str | None
    ) -> None:
        super().__init__(source)
        self.speed = speed
        self.taken_over = False
        self.timeline: Timeline | None = None
        self.playback: Playback | None = None
        self.finding_since: float | None = None
        self.refusal: UsageError | None = None
        """Why it cannot start where it was asked to."""
        self._read_player, self._first_stage = read_player, stage
        self._found_for: tuple[Snapshot, Player] | None = None
        self._exact = False
        self._start_frame = 0
        """Where the next replay is first seen."""
        self._replaying: asyncio.Task[None] | None = None
        self._capture_size: Size | None = None
        self._pending = "restart"

    @property
    def window(self) -> Size | None:
        return None if self.taken_over and not self.playback else SIZES["desktop"]

    @property
    def position(self) -> int:
        """The frame that is showing, or that it is on its way to."""
        return self.playback.frame if self.playback else self._start_frame

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._changed.set()

    def step(self) -> None:
        """Pause, or when paused play one frame."""
        if self.paused and self.playback:
            self.playback.go_to(self.position + 1)
        self.pause(True)

    def next_stage(self) -> None:
        if self.timeline:
            self._go_to(self.timeline.next_stage(self.position))

    def previous_stage(self) -> None:
        if self.timeline:
            self._go_to(self.timeline.previous_stage(self.position))

    def take_over(self) -> None:
        if self.playback:
            self.taken_over, self._start_frame = True, self.position
            self._applied_viewport = None
            self.playback.take_over()
            self.pause(False)

    def watch_again(self) -> None:
        """Go back to where the person took over."""
        self.taken_over = False
        self._replay_from(self._start_frame)
        self.pause(False)

    def restart(self) -> None:
        if not self.taken_over:
            self._replay_from(0)
        super().restart()

    def pause(self, paused: bool) -> None:
        super().pause(paused)
        self._pace()

    def key(self, key: Key, down: bool, repeat: bool = False) -> None:
        self._send_input(partial(super().key, key, down, repeat))

    def mouse(self, action: MouseAction, at: tuple[float, float], **details: object) -> None:
        self._send_input(partial(super().mouse, action, at, **details))

    def recent_input(self) -> str:
        if self.playback and not self.taken_over:
            return f"(I was watching the playthrough, {self.playback.progress.place}.)"
        return super().recent_input()

    def _send_input(self, send: Callable[[], object]) -> None:
        if self.taken_over and self.playback:
            self.playback.send_input(send)
        elif self.taken_over:
            send()

    def _go_to(self, frame: int) -> None:
        if self.playback and frame > self.playback.progress.frames:
            self.playback.go_to(frame)
            self._changed.set()
        elif frame != self.position:
            self._replay_from(frame)

    def _replay_from(self, frame: int) -> None:
        """A game cannot run backwards, so this takes a fresh page."""
        if self._replaying:
            self._replaying.cancel()
        self._start_frame, self._pending, self.playback = frame, "restart", None
        self._stop_loading()
        self._changed.set()

    async def _play(self, browser: Browser, port: int) -> None:
        self._port = port
        async with asyncio.TaskGroup() as self._tasks:
            await super()._play(browser, port)

    async def _catch_up(self, browser: Browser, context: Json, origin: str) -> None:
        self._pace()
        if self.taken_over:
            await super()._catch_up(browser, context, origin)
        elif self._snapshot and (work := self._pending):
            self._pending = None
            if work == "restart":
                site = Site(browser, self._port, self._snapshot.files, self._snapshot.entry)
                self._replaying = self._tasks.create_task(self._replay(site, self._snapshot))
            else:
                self._notify(FILES_CHANGED)
        if not self.taken_over:
            self._stream()

    def _pace(self) -> None:
        if self.playback:
            speed = 1 if self.taken_over else self.speed
            self.playback.set_speed(0 if self.paused or not self._viewports else speed)

    def _stream(self) -> None:
        """Frames come while it is paused too, since it can still be stepped."""
        viewport = next(reversed(self._viewports.values()), None)
        shown = self.playback and not self.playback.skipping
        size = viewport.capture if viewport and shown else None
        if self._page and size != self._capture_size:
            self._capture_size = size
            self._page.screencast.restart(size)

    async def _show(self, page: LivePage) -> None:
        if self._replaying and not isinstance(page, _ReplayPage):
            self._replaying.cancel()
            self.playback = None
        await super()._show(page)

    async def _replay(self, site: Site, snapshot: Snapshot) -> None:
        timeline = await self._find_inputs(site, snapshot)
        if self._first_stage is not None:
            try:
                self._start_frame, self._first_stage = timeline.start_of(self._first_stage), None
            except UsageError as error:
                self.refusal = error
                self._notify()
                return
        async with open_page(site) as page:
            shown = await _ReplayPage.attach(page.tab, site.origin, SIZES["desktop"])
            replay = Replay(page, timeline.recording)
            playback = Playback(replay, timeline, self._played)
            try:
                await replay.start()
                await self._begin(playback, shown)
                await playback.run()
            except (GameAborted, ScriptError) as error:
                found = (f for f in page.faults.findings if f.code in ("hang", "out-of-memory"))
                shown.threw, self.playback = True, None
                self.unavailable = self.unavailable and "The game did not start."
                if not self.taken_over:
                    self._start_frame = playback.progress.frames
                self._set_fault(next((f.message for f in found), str(error) or HUNG))
            finally:
                shown.detach()
                if self.playback is playback:
                    self.playback = None

    async def _begin(self, playback: Playback, shown: LivePage) -> None:
        if self._page:
            await self._page.close()
        self._page, self._capture_size = None, None
        self.playback, self.fault, self._hung = playback, shown.fault, False
        playback.go_to(self._start_frame)
        await self._show(shown)
        self._changed.set()

    async def _find_inputs(self, site: Site, snapshot: Snapshot) -> Timeline:
        """Again only if the game or the player has changed."""
        player, stored = await self._read_player()
        known = self._found_for
        if self.timeline and known and known[0] is snapshot and known[1] == player:
            return self.timeline
        self.timeline, self.unavailable, self.finding_since = None, FINDING, time.monotonic()
        self._set_fault(None)
        try:
            self.timeline = Timeline(*await known_inputs(site, player, stored, exact=self._exact))
        finally:
            self.finding_since = None
        self._found_for = snapshot, player
        return self.timeline

    def _played(self) -> None:
        if self.taken_over or not (playback := self.playback):
            return
        self._stream()
        timeline = playback.timeline
        if not timeline.recording.exact and timeline.progress.first_difference(playback.progress):
            # As in a playtest: the player's quick way has shown something that real events do not.
            self._exact, self._found_for = True, None
            self._replay_from(self.position)
