"""The moving picture of a game, which also takes the mouse."""

import asyncio
import time
from contextlib import suppress

from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.reactive import reactive, var
from textual.strip import Strip
from textual.widget import Widget

from ...runtime.graphics.bitmaps import Bitmap
from ...runtime.graphics.boxes import Box
from ...runtime.graphics.sizing import Framing, Scale, frame
from ...runtime.records.text import printable
from ...runtime.studio.live_play import LiveGame, MouseAction, Viewport
from ..pictures import placeholders
from ..pictures.app import PictureApp
from ..pictures.textual_internals import is_drawn
from .controls import Controls

POLL_SECONDS = 0.2
UNFOCUSED_FPS = 15
REPAINT_SECONDS = 4.0
"""When tmux redraws a pane it keeps only the last few pieces, so there all is resent this often."""
REPAINT_SHARE = 0.02
"""Less often, if that would take more than this share of the link's time."""
PANE_HIDDEN = "The game waits until this tmux pane is on a screen."
BUTTONS = {1: ("left", 1), 2: ("middle", 4), 3: ("right", 2)}


class GameView(Widget, can_focus=True):
    DEFAULT_CSS = "GameView { width: 1fr; height: 1fr; }"
    ALLOW_SELECT = False
    app: PictureApp

    _pane_hidden = reactive(False)
    reduced = var(False)
    """The picture has been made smaller to keep up."""
    provisional = var(False)
    """It is in blocks until the terminal can be asked."""

    def __init__(self, game: LiveGame, fps: int, controls: Controls) -> None:
        super().__init__()
        self.game = game
        self._controls = controls
        self.scale = Scale()
        self._interval = 1 / fps
        self._bitmap: Bitmap | None = None
        self._wake = asyncio.Event()
        self._work_seconds = 0.0
        self._button = 0

    def on_mount(self) -> None:
        self.app.start_pictures(self)
        self.run_worker(self._stream())

    def on_unmount(self) -> None:
        self.game.watch(self, None)

    def on_resize(self) -> None:
        self._wake.set()

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """So that no footer offers a key which the game would take."""
        return "+" not in key.removeprefix("shift+") or key in self._controls.by_key

    @property
    def picture(self) -> Region:
        """Where the game is, within this widget."""
        columns, rows = self._bitmap.box[2:] if self._bitmap else (0, 0)
        left, top = max(self.size.width - columns, 0) // 2, max(self.size.height - rows, 0) // 2
        return Region(left, top, columns, rows)

    def render_line(self, y: int) -> Strip:
        style, width, picture = self.rich_style, self.size.width, self.picture
        strip = Strip([], 0)
        if reason := self.game.unavailable:
            text = Text(PANE_HIDDEN if self._pane_hidden else printable(reason), justify="center")
            lines = text.wrap(self.app.console, max(width, 1), justify="center")
            if 0 <= (row := y - max(self.size.height - len(lines), 0) // 2) < len(lines):
                strip = Strip(lines[row].render(self.app.console))
        elif self._bitmap and 0 <= y - picture.y < picture.height:
            # With no terminal to paint on, the picture can only be text.
            drawn = placeholders.line(self._bitmap, y - picture.y, as_text=not self.app.terminal)
            strip = Strip.join([Strip.blank(picture.x), drawn])
        return strip.apply_style(style).adjust_cell_length(width, style)

    def _framing(self) -> Framing | None:
        """None while it cannot be seen."""
        shown = self.screen.is_active and is_drawn(self)
        if not (shown and self.size.area and self.app.capabilities.visible):
            return None
        return frame(self.size, self.app.capabilities.encoding, self.scale.value, self.game.window)

    async def _stream(self) -> None:
        """Draw frames for ever: only the newest, and only when it can be sent at once."""
        found, sender = self.app.capabilities, self.app.sender
        await found.known.wait()
        await sender.time_round_trip()
        drawn: object = None
        repaint_at, repaint_seconds = None, REPAINT_SECONDS
        while True:
            if not self.game.paused:
                self.scale.reset_if_idle(time.monotonic())
            framing, self._pane_hidden = self._framing(), not found.visible
            self.provisional = found.awaits_keyboard
            self.game.watch(self, Viewport(framing.page, framing.capture) if framing else None)
            if framing:
                self.game.on_frame = self._wake.set
            if repaint_at and time.monotonic() > repaint_at:
                repaint_at = None
                took = await self.app.renderer.repaint_now()
                repaint_seconds = max(REPAINT_SECONDS, took / REPAINT_SHARE)
            if not framing or drawn == (self.game.frames, framing, found.encoding):
                self._wake.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(POLL_SECONDS):
                        await self._wake.wait()
                continue
            await sender.ready()
            drawn = (self.game.frames, framing, found.encoding)
            if await self._draw(framing):
                seconds = self._work_seconds + sender.frame_seconds
                self.scale.record(seconds, time.monotonic(), sender.link.proved_fast)
                interval = max(self._interval, 0 if self.has_focus else 1 / UNFOCUSED_FPS)
                self.game.pace(max(interval, min(seconds, 0.2) * 0.6))
                if found.graphics.tmux:
                    repaint_at = repaint_at or time.monotonic() + repaint_seconds

    async def _draw(self, framing: Framing) -> bool:
        """Draw the newest frame. True if it was sent as changes to the picture on screen."""
        if (png := self.game.frame()) is None:
            return False
        encoding, shown = self.app.capabilities.encoding, self._bitmap
        window = framing.page if self.game.paused else None  # a frozen page cannot be resized

        def prepare() -> tuple[Bitmap, list[tuple[Box, str]] | None]:
            from ...runtime.graphics.video import next_frame

            started = time.thread_time()
            prepared = next_frame(png, framing.cells, encoding, shown, window)
            self._work_seconds += (time.thread_time() - started - self._work_seconds) * 0.2
            return prepared

        # A thread, because copying frames to the pool and back costs more than the work.
        bitmap, pieces = await asyncio.to_thread(prepare)
        if shown and pieces is not None and self.app.terminal:
            shown.replace_pixels(bitmap)
            self.app.renderer.patch(shown, pieces)
            return bool(pieces)
        self._bitmap = bitmap
        self.reduced = self.scale.value < 1
        self.refresh()
        return False

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button in BUTTONS and self.picture.contains_point(event.offset):
            self._button = event.button
            self.capture_mouse()
            self._send_mouse("mouseMoved", event, button="none", buttons=0)
            self._send_mouse("mousePressed", event, clickCount=1)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if self._button:
            self._send_mouse("mouseReleased", event, clickCount=1, buttons=0)
            self._button = 0
            self.release_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.has_focus:
            self._send_mouse("mouseMoved", event)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._send_mouse("mouseWheel", event, deltaX=0, deltaY=-100)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._send_mouse("mouseWheel", event, deltaX=0, deltaY=100)

    def _send_mouse(self, action: MouseAction, event: events.MouseEvent, **details: object) -> None:
        if not (picture := self.picture).area:
            return
        # Most terminals give only the cell, and then its middle is the best guess.
        x, y = (at + 0.5 if at == int(at) else at for at in (event.pointer_x, event.pointer_y))
        across, down = (x - picture.x) / picture.width, (y - picture.y) / picture.height
        button, buttons = BUTTONS.get(self._button, ("none", 0))
        at = (min(max(across, 0), 0.999), min(max(down, 0), 0.999))
        self.game.mouse(action, at, **({"button": button, "buttons": buttons} | details))
