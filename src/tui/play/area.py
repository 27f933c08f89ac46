"""A game being played: its picture, its keyboard, its fault, and the line of keys under it."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.keys import key_to_character
from textual.message import Message
from textual.timer import Timer
from textual.widgets import Static

from ...runtime.records.errors import explain
from ...runtime.records.text import one_line, printable
from ...runtime.studio import live_play
from ..pictures.app import KeyTaker, PictureApp
from .controls import LABELS, Controls, FaultReported, MomentCaptured
from .view import GameView

NOTICE_SECONDS = 5
NO_RELEASES = "A held key lags once. Keep holding."


class PlayArea(Vertical, KeyTaker):
    DEFAULT_CSS = """
    PlayArea > Static { height: 1; padding: 0 1; text-wrap: nowrap; text-overflow: ellipsis; }
    PlayArea > #fault { height: auto; max-height: 4; display: none; }
    """

    LINES: tuple[str, ...] = ("fault", "state", "keys")
    """The ids of the lines under the game."""

    app: PictureApp

    @dataclass
    class ControlPressed(Message):
        """For a control that the screen or panel around it handles."""

        name: str

    def __init__(self, game: live_play.LiveGame, root: Path, hidden: set[str]) -> None:
        """`hidden` names the controls that mean nothing here."""
        super().__init__()
        self.game = game
        self.unfocused_hint = ""
        self._root, self._hidden = root, hidden
        self.controls = Controls(self.app._keymap)
        self._settings = self.app.play_settings.play
        self.view = GameView(game, self._settings.fps, self.controls)
        self._keyboard = live_play.GameKeyboard(game, self._settings, self._draw)
        self._browser_command = printable(live_play.browser_command(root))
        self._notice = ""
        self._notice_timer: Timer | None = None
        self._shown: dict[str, Content] = {}

    def compose(self) -> ComposeResult:
        yield self.view
        yield from (Static(id=name) for name in self.LINES)

    def on_mount(self) -> None:
        self.game.listeners.append(self.show_notice)
        self.watch(self.view, "has_focus", self._focus_moved)
        self.watch(self.view, "reduced", self._draw)
        self.watch(self.view, "provisional", self._draw)
        self.show_notice(None)

    def on_unmount(self) -> None:
        self.game.listeners.remove(self.show_notice)
        self._grab_keyboard(False)

    def on_resize(self) -> None:
        self._draw()

    def _focus_moved(self) -> None:
        self._grab_keyboard(self.view.has_focus)
        self._draw()

    def _grab_keyboard(self, grab: bool) -> None:
        self._keyboard.release_all()
        if terminal := self.app.terminal:
            terminal.want_releases(self, grab)

    def take_key(self, key: events.Key, down: bool) -> bool:
        if (control := self.controls.by_key.get(key.key)) and control not in self._hidden:
            if down:
                self._run_control(control)
            return True
        *modifiers, name = key.key.split("+")
        # A key may come up while Ctrl is down, and must not be left held.
        if down and {*modifiers} - {"shift"}:
            return False
        character = key.character if key.is_printable else key_to_character(name)
        keyboard, had_lagged = self._keyboard, self._keyboard.has_lagged
        keyboard.keys.real_releases = bool(self.app.terminal and self.app.terminal.releases)
        keyboard.send(name, character or "", "shift" in modifiers, down)
        if keyboard.has_lagged and not had_lagged:
            self.show_notice(NO_RELEASES)
        return True

    def _run_control(self, name: str) -> None:
        self._keyboard.release_all()
        match name:
            case "pause":
                self.game.pause(not self.game.paused)
            case "restart":
                self.game.restart()
            case "screenshot" | "moment":
                self.run_worker(self._capture(name))
            case "report" if self.game.fault:
                self.post_message(FaultReported(live_play.fault_report(self.game)))
                self.show_notice("Sending the error to the Supervisor.")
            case "report":
                self.show_notice("The game has no error to send.")
            case _:
                self.post_message(self.ControlPressed(name))
        self._draw()

    async def _capture(self, name: str) -> None:
        recent = self.game.recent_input()
        if (picture := await self.game.screenshot()) is None:
            self.show_notice("There is no picture yet.")
        elif name == "moment":
            self.game.pause(True)
            self.post_message(MomentCaptured(picture, recent))
        else:
            try:
                path = await asyncio.to_thread(live_play.save_screenshot, self._root, picture)
                self.show_notice(f"Saved {path}")
            except OSError as error:
                self.show_notice(str(explain(error)))

    def show_notice(self, text: str | None) -> None:
        """Redraw, with `text` in the state line for a few seconds."""
        if text:
            self._notice = one_line(printable(text), 300)
            if self._notice_timer:
                self._notice_timer.stop()
            self._notice_timer = self.set_timer(NOTICE_SECONDS, self._clear_notice)
        self.view.refresh()
        self._draw()

    def _clear_notice(self) -> None:
        self._notice = ""
        self._draw()

    def _draw(self) -> None:
        for name, content in self._lines().items():
            if not content.is_same(self._shown.get(name, Content())):
                self._shown[name] = content
                for line in self.query(f"#{name}").results(Static):
                    grows = bool(line.styles.height and line.styles.height.is_auto)
                    line.update(content, layout=grows)
                    line.display = bool(content) or not grows

    def _lines(self) -> dict[str, Content]:
        return {"fault": self._fault(), "state": self._state(), "keys": self._keys()}

    def _fault(self) -> Content:
        if not self.game.fault:
            return Content()
        lines = [one_line(line, 300) for line in printable(self.game.fault).splitlines()[:2]]
        key = "" if "report" in self._hidden else self.controls.keys.get("report", "")
        fault, advice = Content.styled("✗ " + "\n  ".join(lines), "$error"), Content()
        if key:
            lead = "" if self.view.has_focus else "In play, "
            advice = Content.assemble(lead, (key, "$accent"), " sends it to the Supervisor. ")
        if self.game.stale:
            advice += "Showing the last version that worked."
        return fault + "\n  " + advice if advice else fault

    def _state(self) -> Content:
        keys = self._keyboard.keys
        if held := " ".join(key.label for key in keys.held):
            stop = "" if keys.real_releases else f"   {self._settings.stop_key} lets go"
            muted = "$text-muted"
            return Content.assemble(("Held: ", muted), (held, "bold"), (stop, muted))
        if self._notice:
            return Content(self._notice)
        if self.game.paused:
            return Content.styled("Paused", "bold $warning")
        *fuller, shortest = self._advice()
        fitting = (text for text in fuller if cell_len(text) <= self.size.width - 2)
        return Content.styled(next(fitting, shortest), "$text-muted")

    def _advice(self) -> tuple[str, ...]:
        """What the terminal lacks and the remedy, from the fullest wording to the shortest."""
        browser = self._browser_command
        if self.view.provisional:
            return "In blocks until this tmux pane has the keyboard.", "Select this pane to sharpen"
        if (graphics := self.app.capabilities.graphics).protocol == "blocks" and graphics.advice:
            return f"In blocks. {graphics.advice}", "In blocks. `doctor` has a remedy"
        if self.view.reduced and self.app.capabilities.link_is_guessed:
            return (
                "Drawn smaller: tmux hides the link's speed. Set `megabits` under [play].",
                "Small? Set [play] megabits",
            )
        if self.view.reduced:
            return (
                f"Drawn smaller to keep up. For the full size: {browser}",
                "Drawn smaller to keep up. Full size: `play --browser`",
                "Drawn smaller to keep up",
            )
        return (
            f"Sound plays only in a browser: {browser}",
            "Sound plays only in a browser: `play --browser`",
            "Sound: `play --browser`",
        )

    def _keys(self) -> Content:
        if self.unfocused_hint and not self.view.has_focus:
            return Content.styled(self.unfocused_hint, "$text-muted")
        line = Content()
        for key, label in self._hints():
            gap = "  " if line else ""
            hint = Content.assemble(gap, (key, "$accent"), (f" {label}", "$text-muted"))
            if not line or line.cell_length + hint.cell_length <= self.size.width - 2:
                line += hint
        return line

    def _hints(self) -> list[tuple[str, str]]:
        """Keys and their labels. The last are left out first when there is no room."""
        labels = LABELS | {"pause": "resume"} if self.game.paused else LABELS
        shown = (each for each in self.controls.keys.items() if each[0] not in self._hidden)
        return [(key, labels.get(name, name)) for name, key in shown if name != "report"]
