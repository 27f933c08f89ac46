"""The keys that play keeps from the game, and the messages that they send to the app."""

from collections.abc import Mapping
from dataclasses import dataclass

from textual.binding import Binding
from textual.message import Message

LABELS = {"full_screen": "full screen", "moment": "this moment"}
"""How the line of keys shows a control, where that is not its name."""


class Controls:
    BINDINGS = [
        Binding("ctrl+q,ctrl+c", "leave", "Leave", id="game.leave"),
        Binding("ctrl+f", "full_screen", "Full screen", id="game.full_screen"),
        Binding("ctrl+p", "pause", "Pause or resume", id="game.pause"),
        Binding("ctrl+r", "restart", "Restart", id="game.restart"),
        Binding("ctrl+t", "tuning", "Tuning", id="game.tuning"),
        Binding("ctrl+n", "moment", "Attach this moment to a message", id="game.moment"),
        Binding("ctrl+s", "screenshot", "Save a screenshot", id="game.screenshot"),
        Binding("ctrl+e", "report", "Send the error to the Supervisor", id="game.report"),
    ]

    def __init__(self, keymap: Mapping[str, str]) -> None:
        """A key that the user gave to one control is taken from the one that had it."""
        keys = {each.action: keymap.get(each.id or "", each.key) for each in self.BINDINGS}
        chosen_last = sorted(self.BINDINGS, key=lambda each: each.id in keymap)
        self.by_key = {
            key: each.action for each in chosen_last for key in keys[each.action].split(",")
        }
        self.keys = {
            name: key
            for name, given in keys.items()
            for key in reversed(given.split(","))
            if self.by_key[key] == name
        }
        """The key to show for each control that has one."""


class WatchControls(Controls):
    """While a playthrough is watched. Only the last is a key once the person has taken over."""

    BINDINGS = [
        Binding("escape,q", "leave", "Leave, or cancel", id="watch.leave"),
        Binding("enter,t", "take_over", "Take over", id="watch.take_over"),
        Binding("space", "pause", "Pause or resume", id="watch.pause"),
        Binding("up,plus,equals_sign", "faster", "Faster", id="watch.faster"),
        Binding("down,minus", "slower", "Slower", id="watch.slower"),
        Binding("right,n", "next_stage", "Next stage", id="watch.next_stage"),
        Binding("left,p", "previous_stage", "Previous stage", id="watch.previous_stage"),
        Binding("full_stop", "step", "Step one frame", id="watch.step"),
        Binding("r,home", "restart", "Start again", id="watch.restart"),
        Binding("ctrl+w", "watch_again", "Watch on from where you took over", id="watch.again"),
    ]


@dataclass
class FaultReported(Message):
    text: str
    """A whole message for the Supervisor."""


@dataclass
class MomentCaptured(Message):
    picture: bytes
    """A PNG."""
    text: str
    """The input that led up to it."""


class GameLeft(Message):
    """The game has given the keyboard back."""
