"""A playthrough on the whole screen: where it stands, its keys, and taking over from it."""

import math
import time
from pathlib import Path
from typing import Any

from textual import events
from textual.app import App
from textual.content import Content

from ...runtime.records.text import clock_time, count, one_line, printable
from ...runtime.studio.live_play import LiveGame
from ...runtime.studio.viewer import Viewer
from ...runtime.studio.watch_playthrough import ReplayedGame, faster, replayed_game, slower
from ..keymap import key_name
from .area import PlayArea
from .controls import WatchControls
from .screen import PlayScreen

REDRAW_SECONDS = 0.1
_MUTED = "$text-muted"


class WatchArea(PlayArea):
    DEFAULT_CSS = """
    WatchArea > #stopped { height: auto; max-height: 3; text-wrap: wrap; display: none; }
    """
    LINES = ("fault", "stopped", "position", "state", "keys")

    game: ReplayedGame

    def __init__(self, game: ReplayedGame, root: Path, hidden: set[str]) -> None:
        super().__init__(game, root, hidden)
        self._watch_controls = WatchControls(self.app._keymap)

    def on_mount(self) -> None:
        self.set_interval(REDRAW_SECONDS, self._draw)

    def show_notice(self, text: str | None) -> None:
        if self.game.refusal:
            self.post_message(self.ControlPressed("leave"))
        super().show_notice(text)

    def take_key(self, key: events.Key, down: bool) -> bool:
        control = self._watch_control(key)
        if control and self.game.taken_over == (control == "watch_again"):
            if down:
                self._run_control(control)
            return True
        if self.game.taken_over or key.key in self.controls.by_key:
            return super().take_key(key, down)
        return "+" not in key.key.removeprefix("shift+")

    def _watch_control(self, key: events.Key) -> str | None:
        """A kitty terminal gives the key and not its sign, so `+` may come as Shift and `=`."""
        by_key = self._watch_controls.by_key
        names = (key.key, key.character if key.is_printable else "", key.key.removeprefix("shift+"))
        return next((by_key[name] for name in names if name in by_key), None)

    def _run_control(self, name: str) -> None:
        game = self.game
        match name:
            case "faster":
                game.set_speed(faster(game.speed))
            case "slower":
                game.set_speed(slower(game.speed))
            case "step":
                game.step()
            case "next_stage":
                game.next_stage()
            case "previous_stage":
                game.previous_stage()
            case "take_over":
                game.take_over()
            case "watch_again":
                self._keyboard.release_all()
                game.watch_again()
            case _:
                super()._run_control(name)
        self._draw()

    def _lines(self) -> dict[str, Content]:
        return super()._lines() | {"stopped": self._stopped(), "position": self._position()}

    def _stopped(self) -> Content:
        """It is known from the start, unless the replay goes differently from the player's run."""
        timeline, playback = self.game.timeline, self.game.playback
        if self.game.taken_over or not timeline or (playback and playback.won_at is not None):
            return Content()
        why = timeline.stopped
        if not why and playback and playback.ended:
            why = f"the player's win did not repeat. The replay stopped {playback.progress.place}"
        return Content.styled(f"Not beaten: {_plain(why, 400)}." if why else "", "$warning")

    def _position(self) -> Content:
        game, timeline, playback = self.game, self.game.timeline, self.game.playback
        if game.finding_since is not None:
            return Content(f"Finding the inputs… {int(time.monotonic() - game.finding_since)} s")
        stage = playback.progress.stage if playback else None
        name = Content.styled(_plain(stage or "", max(self.size.width // 3, 8)), "bold")
        if game.taken_over:
            return _spaced(Content.styled("You are playing", "bold $success"), name)
        if not timeline:
            return Content()
        if playback and stage and stage in timeline.stages:
            unreached = () if timeline.wins else playback.progress.declared
            total = len({*timeline.stages, *unreached})
            name += Content.styled(f" {timeline.stages.index(stage) + 1}/{total}", _MUTED)
        seconds = min(playback.progress.seconds if playback else 0, timeline.seconds)
        clock = Content(f"{clock_time(seconds)} / {clock_time(timeline.seconds)}")
        line = _spaced(name, clock, self._speed())
        if (room := self.size.width - line.cell_length - 5) < 8:
            return line
        done = round(room * seconds / timeline.seconds) if timeline.seconds else room
        bar = Content.assemble(("━" * done, "$accent"), ("─" * (room - done), _MUTED))
        return _spaced(line, bar)

    def _speed(self) -> Content:
        speed, playback = self.game.speed, self.game.playback
        text = Content.styled("max" if speed == math.inf else f"{speed:g}×", "bold")
        if playback and playback.pacer and (reached := playback.pacer.reached):
            text += Content.styled(f" ({reached:.{0 if reached >= 10 else 1}f}× now)", _MUTED)
        return text

    def _state(self) -> Content:
        game, timeline, playback = self.game, self.game.timeline, self.game.playback
        if game.taken_over or self._notice:
            return super()._state()
        if not timeline or (game.fault and not playback):
            return Content()
        if not playback or playback.skipping:
            return Content("Skipping…" if game.position else "Starting…")
        if playback.seconds_to_win is not None:
            text = f"Beaten in {clock_time(playback.seconds_to_win)}"
            text += f", {count(len(timeline.stages), 'stage')}." if timeline.stages else "."
            return Content.styled(text, "bold $success")
        if playback.ended:
            return Content.styled("The playthrough stops here.", "bold $warning")
        if game.paused:
            return Content.styled(f"Paused at frame {playback.progress.frames}", "bold $warning")
        return super()._state()

    def _hints(self) -> list[tuple[str, str]]:
        def keys(*names: str) -> str:
            given = self._watch_controls.keys
            return " ".join(key_name(given[name]) for name in names if name in given)

        if self.game.taken_over:
            leave, *others = super()._hints()
            hints = [leave, (keys("watch_again"), "watch"), *others]
        elif self.game.finding_since is not None:
            hints = [(keys("leave"), "cancel")]
        else:
            hints = [
                (keys("leave"), "leave"),
                (keys("take_over"), "take over"),
                (keys("pause"), "resume" if self.game.paused else "pause"),
                (keys("faster", "slower"), "speed"),
                (keys("previous_stage", "next_stage"), "stage"),
                (keys("step"), "step"),
                (keys("restart"), "again"),
            ]
        return [(key, label) for key, label in hints if key]


class WatchScreen(PlayScreen):
    def _new_area(self, game: LiveGame, root: Path, hidden: set[str]) -> PlayArea:
        assert isinstance(game, ReplayedGame)
        return WatchArea(game, root, hidden)


async def watch_project(app: App[Any], viewer: Viewer, stage: str | None = None) -> None:
    """Raises `UsageError` if the project has no playthrough to watch."""

    def left(_: None) -> None:
        if game.refusal:
            app.notify(str(game.refusal), severity="error", markup=False, timeout=10)

    game = await replayed_game(viewer.project.root, stage=stage)
    app.push_screen(WatchScreen(viewer.project.root, game, viewer), left)


def _plain(text: str, width: int) -> str:
    return one_line(printable(text), width)


def _spaced(*parts: Content) -> Content:
    return Content("   ").join(part for part in parts if part)
