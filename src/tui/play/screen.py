"""The game on the whole screen, with its tuning beside it."""

from collections.abc import Collection
from pathlib import Path

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen

from ...runtime.studio.live_play import LiveGame
from ...runtime.studio.viewer import Viewer
from ..pictures.app import KeyTaker, PictureApp
from .area import PlayArea
from .controls import MomentCaptured
from .tuning import TuningPanel


class PlayScreen(Screen[None], KeyTaker):
    DEFAULT_CSS = """
    PlayScreen { layout: horizontal; overflow: hidden; }
    PlayScreen > TuningPanel { width: 36; max-width: 50%; border: round $border-blurred; }
    PlayScreen > TuningPanel:focus-within { border: round $border; }
    """
    AUTO_FOCUS = "GameView"

    app: PictureApp

    def __init__(
        self,
        root: Path,
        game: LiveGame,
        viewer: Viewer | None = None,
        *,
        hidden: Collection[str] = (),
        running: bool = False,
        alone: bool = False,
    ) -> None:
        """`running` means that another widget runs the game; `alone`, that no workbench is behind.

        `hidden` names controls to leave out. Without `viewer` there is no tuning.
        """
        super().__init__()
        self._viewer, self._game_is_running, self._alone = viewer, running, alone
        hidden = {"full_screen", *hidden} if viewer else {"full_screen", "tuning", *hidden}
        self.area = self._new_area(game, root, hidden)

    def _new_area(self, game: LiveGame, root: Path, hidden: set[str]) -> PlayArea:
        return PlayArea(game, root, hidden)

    def compose(self) -> ComposeResult:
        yield self.area

    def on_mount(self) -> None:
        if not self._game_is_running:
            self.run_worker(self.area.game.run(self.app.play_settings.browser))

    def take_key(self, key: events.Key, down: bool) -> bool:
        """Play's own keys work from the tuning panel too."""
        if key.key == "tab" and down:
            self.area.view.focus()
            return True
        return key.key in self.area.controls.by_key and self.area.take_key(key, down)

    def on_play_area_control_pressed(self, message: PlayArea.ControlPressed) -> None:
        message.stop()
        if message.name == "leave":
            self._leave()
        elif not self._viewer:
            return
        elif not (panels := self.query(TuningPanel)):
            self.mount(panel := TuningPanel(self._viewer))
            panel.border_title = "Tuning"
            panel.focus()
            keys = self.area.controls.keys
            closing = f"{keys['tuning']} closes tuning, {keys.get('leave', 'no key')} leaves"
            self.area.unfocused_hint = f"tab goes to the game, {closing}"
        else:
            self.area.view.focus()
            self.area.unfocused_hint = ""
            panels.remove()

    def on_moment_captured(self, message: MomentCaptured) -> None:
        if not self._alone:
            # The app will focus its composer, so this screen must be gone first.
            message.stop()
            self._leave()
            self.app.post_message(MomentCaptured(message.picture, message.text))

    def _leave(self) -> None:
        if self.is_active:
            self.dismiss()
