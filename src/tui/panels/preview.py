"""The game in a panel: its latest picture until it is played, then the game itself."""

from pathlib import Path
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical

from ...runtime.records.errors import EXPECTED, UsageError, explain
from ...runtime.records.text import printable
from ..pictures.app import PictureApp
from ..play.controls import GameLeft, MomentCaptured
from ..widgets.picture import Picture

if TYPE_CHECKING:
    from ...runtime.studio.live_play import LiveGame
    from ...runtime.studio.viewer import Viewer
    from ..play.area import PlayArea


class PreviewPanel(Vertical, can_focus=True):
    BINDINGS = [
        Binding("enter", "play", "Play", id="preview.play"),
        Binding("f", "full_screen", "Full screen", id="preview.full_screen"),
        Binding("w", "watch", "Watch", id="preview.watch"),
        Binding("x", "stop", "Stop", id="preview.stop"),
    ]

    app: PictureApp

    def __init__(self, root: Path, viewer: "Viewer | None" = None, alone: bool = False) -> None:
        """When it is `alone` on its screen, it plays at once."""
        super().__init__()
        self._root, self._viewer, self._alone = root, viewer, alone
        self.still = Picture(placeholder="No picture yet. Enter plays.")
        self._game: LiveGame | None = None
        self._area: PlayArea | None = None

    def compose(self) -> ComposeResult:
        yield self.still

    def on_mount(self) -> None:
        if self._alone:
            self.call_after_refresh(self.play)

    def play(self) -> None:
        """Play here, and take the keyboard."""
        from ..play.area import PlayArea

        game = self._running_game()
        if not self._area:
            hidden = {"tuning", "full_screen"} if self._alone else {"tuning"}
            self._area = PlayArea(game, self._root, hidden)
            self._area.unfocused_hint = "Enter or a click plays"
            self.still.display = False
            self.mount(self._area)
        game.pause(False)
        # Tab must not land in the game, which would then keep it.
        self._area.view.can_focus = True
        self._area.call_after_refresh(self._area.view.focus)

    def full_screen(self) -> None:
        from ..play.screen import PlayScreen

        def left(_: None) -> None:
            if not (self._area or game.paused):
                self.stop()

        game = self._running_game()
        game.pause(False)
        self.app.push_screen(PlayScreen(self._root, game, self._viewer, running=True), left)

    async def watch_playthrough(self, stage: str | None = None) -> None:
        """Raises `UsageError` if there is none to watch."""
        from ..play.watching import watch_project

        if not self._viewer or await self._viewer.workspace.revision() is None:
            raise UsageError("There is no game to watch yet. Say what to make.")
        await watch_project(self.app, self._viewer, stage)

    async def action_watch(self) -> None:
        try:
            await self.watch_playthrough()
        except EXPECTED as error:
            self.notify(printable(str(explain(error))), severity="error", markup=False, timeout=10)

    def stop(self) -> None:
        """Close the game and its browser, and show the still picture again."""
        self.workers.cancel_group(self, "game")
        if self._area:
            self._area.remove()
        self._game = self._area = None
        self.still.display = True
        self.refresh_bindings()

    action_play, action_full_screen, action_stop = play, full_screen, stop

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        playing = bool(self._area and self._area.view.has_focus)
        return not playing and (action != "stop" or self._game is not None)

    def on_click(self) -> None:
        self.play()

    def on_descendant_blur(self) -> None:
        if self._area and self.screen.is_active and self.app.app_focus:
            self._area.view.can_focus = self._area.view.has_focus

    def on_play_area_control_pressed(self, message: "PlayArea.ControlPressed") -> None:
        message.stop()
        if message.name == "full_screen":
            self.full_screen()
        else:
            self.screen.set_focus(self)
            self.post_message(GameLeft())

    def on_moment_captured(self, _: MomentCaptured) -> None:
        self.screen.set_focus(self)

    def _running_game(self) -> "LiveGame":
        from ...runtime.studio.live_play import game_in_folder

        if not self._game:
            self._game = game_in_folder(self._root)
            self.run_worker(self._game.run(self.app.play_settings.browser), group="game")
        return self._game
