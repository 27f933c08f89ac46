"""Says why an attempt did not win, and whether that is the player's doing or the game's."""

from ...records.finding_codes import finding
from ...records.playtest import Finding
from ...records.text import one_line, well_formed
from .attempt import Attempt, Search
from .player_run import PLAYER_SECONDS, Stop
from .proof import SLACK_FRAMES, frame_of

_STOPPING = (
    "exception",
    "hang",
    "out-of-memory",
    "frozen",
    "missing-script",
    "missing-page",
    "state-nan",
)
"""Errors that can keep a sound player from getting on."""


def explain(attempt: Attempt) -> tuple[str, Finding | None]:
    """Where and why it stopped, in words that follow "not beaten:", and a finding about the player.
    There is none when an error of the game's is the likely cause."""
    proof, search = attempt.proof, attempt.search
    if proof.out_of_time:
        return f"the time ran out {proof.progress.place}", None
    if not search or any(_stopped_by(fault, search) for fault in proof.findings):
        stage = f" in the stage `{proof.progress.stage}`" if proof.progress.stage else ""
        return f"the game failed{stage}", None
    code, short, detail = _cause(search, attempt)
    state = proof.state.text if code == "win-not-repeated" else search.state.text
    state = state or proof.state.text
    lines = [f"State: {well_formed(state)}"] if state else []
    lines += [f"The player noted at {one_line(note, 220)}" for note in search.notes]
    message = f"{short[0].upper()}{short[1:]}{detail and ': '}{detail}."
    subject = search.progress.stage or ""
    return short, finding(code, message, subject=subject, stack="\n".join(lines) or None)


def _stopped_by(fault: Finding, search: Search) -> bool:
    """A player that throws or hangs is excused only by an error in the stage where it did."""
    if fault.code not in _STOPPING:
        return False
    if search.stop.cause not in ("error", "hang"):
        return True
    entered = search.progress.reached.get(search.progress.stage, 0)
    return entered > 0 and frame_of(fault) >= entered - SLACK_FRAMES


def _cause(search: Search, attempt: Attempt) -> tuple[str, str, str]:
    """A code, the cause in short, and its details."""
    stop, place, replayed = search.stop, search.progress.place, attempt.proof.progress
    if stop.cause != "won":
        return why_stopped(stop, place)
    mark = search.progress.first_difference(replayed)
    parted = f"they part at {mark.frame / 60:.1f} s, and " if mark else ""
    ended = "lost" if replayed.result == "lost" else "stood"
    detail = f"{parted}the replay {ended} {replayed.place}"
    return "win-not-repeated", "the player's win did not repeat in a fresh page", detail


def why_stopped(stop: Stop, place: str) -> tuple[str, str, str]:
    """The same, for a player that did not win in its own page."""
    assert stop.cause != "won"
    match stop.cause:
        case "error":
            return "player-error", f"the player failed {place}", stop.detail
        case "hang" | "aborted":
            return "player-hang", f"the player hung {place}", stop.detail
        case "lost":
            return "player-lost", f"the player lost {place}", stop.detail
        case "no-state":
            return "no-game-state", "the game does not say when it is won", stop.detail
        case "time":
            detail = f"it may take {PLAYER_SECONDS} seconds of real time"
            return "player-slow", f"the player ran out of time {place}", detail
        case "stalled":
            return "player-stalled", f"the player stalled {place}", stop.detail
