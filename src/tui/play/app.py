"""The app behind `playloom play`: the play screen and nothing else."""

import asyncio
import signal
from contextlib import nullcontext
from pathlib import Path

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import ModalScreen
from textual.widgets import Input

from ...runtime.records.commands import Send
from ...runtime.records.errors import EXPECTED, explain
from ...runtime.records.text import printable
from ...runtime.studio.live_play import LiveGame, game_in_folder, store_moment
from ...runtime.studio.viewer import Viewer, open_viewer
from ..keymap import load_keymap
from ..pictures.app import PictureApp
from .controls import FaultReported, MomentCaptured
from .screen import PlayScreen


class MomentDialog(ModalScreen[str]):
    """Asks for the message that goes with a captured moment."""

    DEFAULT_CSS = """
    MomentDialog { align: center middle; }
    MomentDialog > Input { width: 76; max-width: 100%; border: round $border; }
    """
    BINDINGS = [Binding("escape,ctrl+c,ctrl+q", "dismiss('')", show=False, priority=True)]

    def compose(self) -> ComposeResult:
        field = Input(placeholder="What felt wrong here?")
        field.cursor_blink = False
        field.border_title = "Send this moment to the Supervisor"
        field.border_subtitle = "enter sends, esc goes back"
        yield field

    def on_input_submitted(self, message: Input.Submitted) -> None:
        self.dismiss(message.value.strip())


class PlayApp(PictureApp, inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False

    def __init__(
        self,
        path: Path,
        game: LiveGame,
        viewer: Viewer | None,
        graphics: str | None = None,
        screen: type[PlayScreen] = PlayScreen,
    ) -> None:
        super().__init__(graphics)
        self.sent = 0
        self._game_path, self._game, self._viewer = path, game, viewer
        self._screen_class = screen

    def on_mount(self) -> None:
        try:
            self.set_keymap(load_keymap())
        except EXPECTED as error:
            self.notify(printable(str(explain(error))), severity="error", markup=False, timeout=10)
        path, viewer = self._game_path, self._viewer
        hidden = () if viewer else ("report", "moment")
        self._play = self._screen_class(path, self._game, viewer, hidden=hidden, alone=True)
        self.push_screen(self._play, lambda _: self.exit())
        for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, self.exit)

    def on_fault_reported(self, message: FaultReported) -> None:
        self.run_worker(self._send(message.text))

    def on_moment_captured(self, moment: MomentCaptured) -> None:
        def answered(text: str | None) -> None:
            self._play.area.game.pause(False)
            if text:
                self.run_worker(self._send(f"{text}\n\n{moment.text}", moment.picture))

        self.push_screen(MomentDialog(), answered)

    async def _send(self, text: str, *pictures: bytes) -> None:
        assert self._viewer
        try:
            images = [await store_moment(self._viewer, picture) for picture in pictures]
            await self._viewer.send(Send(text=text, images=tuple(images)))
        except EXPECTED as error:
            self._play.area.show_notice(str(explain(error)))
        else:
            self.sent += 1
            self._play.area.show_notice("Sent to the Supervisor. The game reloads as it changes.")


async def play_alone(
    project_root: Path | None, path: Path, entry: str | None, graphics: str | None
) -> PlayApp:
    """Play until the user leaves, and return the finished app."""
    async with open_viewer(project_root) if project_root else nullcontext() as viewer:
        app = PlayApp(path, game_in_folder(path, entry), viewer, graphics)
        await app.run_async()
    return app


async def watch_alone(
    project_root: Path | None,
    path: Path,
    entry: str | None,
    graphics: str | None,
    *,
    player: Path | None,
    speed: float,
    stage: str | None,
) -> PlayApp:
    """The same for the game's playthrough. Raises `UsageError` if that has no such `stage`."""
    from ...runtime.studio.watch_playthrough import replayed_game
    from .watching import WatchScreen

    async with open_viewer(project_root) if project_root else nullcontext() as viewer:
        game = await replayed_game(path, entry=entry, player=player, speed=speed, stage=stage)
        app = PlayApp(path, game, viewer, graphics, WatchScreen)
        await app.run_async()
    if game.refusal:
        raise game.refusal
    return app
