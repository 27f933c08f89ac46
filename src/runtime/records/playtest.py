"""What a playtest found."""

from collections.abc import Iterable
from typing import Literal

from .base import Record
from .text import clock_time, count, first_few

Verdict = Literal["pass", "fail", "inconclusive"]
Severity = Literal["error", "warning"]


class Finding(Record):
    code: str
    severity: Severity
    message: str
    remedy: str = ""
    subject: str = ""
    """Distinguishes it from others with its code and file. It holds no line, time or count."""
    file: str | None = None
    """Relative to the game's folder."""
    line: int | None = None
    column: int | None = None
    stack: str | None = None
    url: str | None = None
    time: float | None = None
    """In game seconds."""
    inputs: tuple[str, ...] = ()
    """The last steps before it. The trace has them all."""
    in_playthrough: bool = False
    """The playthrough found it, whether or not blind play did too."""

    @property
    def is_error(self) -> bool:
        return self.severity == "error"

    @property
    def is_about_player(self) -> bool:
        """Whether it says why a player did not win."""
        return self.code.startswith("player-") or self.code in ("win-not-repeated", "no-game-state")

    @property
    def identity(self) -> tuple[str, str | None, str]:
        """What stays the same when a fault outlives an edit that moves its line."""
        return self.code, self.file, self.subject

    def describe(self, prefix: str = "") -> str:
        line = f":{self.line}" if self.line else ""
        place = f" ({prefix}{self.file}{line})" if self.file else ""
        details = self.stack.splitlines() if self.stack else []
        if self.time is not None:
            after = f"after: {'; '.join(self.inputs)}" if self.inputs else "before any input"
            details.append(f"When: {self.time:.1f} s, {after}")
        if self.remedy:
            details.append(f"Remedy: {self.remedy}")
        return "\n  ".join([f"- {self.severity} {self.code}: {self.message}{place}", *details])


def verdict_of(findings: Iterable[Finding], conclusive: bool = True) -> Verdict:
    if any(finding.is_error for finding in findings):
        return "fail"
    return "pass" if conclusive else "inconclusive"


class Stage(Record):
    name: str
    seconds: float
    """Game time in it, over all visits."""
    deaths: int = 0


class Playthrough(Record):
    """How far a player's inputs got, when a fresh page replayed them."""

    beaten: bool
    seconds: float
    stages: tuple[Stage, ...] = ()
    """In the order that they were first reached."""
    goal: str = ""
    """What an endless game counts as its win, such as `score 1000`."""
    stopped: str = ""
    """Where and why it ended, if not in a win."""
    out_of_time: bool = False
    """It was cut off by the playtest's time limit, so it shows nothing against the game."""
    stored: bool = False
    """The inputs are those of an earlier win."""
    never_ran: tuple[str, ...] = ()
    """The game's functions that were never called, each as `name (file:line)`."""

    @property
    def headline(self) -> str:
        if not self.beaten:
            return f"not beaten: {self.stopped}"
        stages = f", {count(len(self.stages), 'stage')}" if self.stages else ""
        goal = f", by reaching {self.goal}" if self.goal else ""
        return f"beaten in {clock_time(self.seconds)}{stages}{goal}"


class Report(Record):
    verdict: Verdict
    findings: tuple[Finding, ...] = ()
    summary: str = ""
    seed: int = 1
    controls: tuple[str, ...] = ()
    """The inputs that were shown to steer the game."""
    not_reached: tuple[str, ...] = ()
    seconds: float = 0
    """How long the game was played, in game time."""
    evidence: dict[str, str] = {}
    """Files under the output folder, by kind: `screenshot`, `phone` and `contact_sheet` are PNG,
    `clip` is GIF and `trace` is JSON. `playtest/playthrough/pictures.py` adds more."""
    playthrough: Playthrough | None = None
    """`None` for a game with no player."""

    @property
    def beaten(self) -> bool:
        """Whether it was played to a win, and has no error."""
        return self.verdict == "pass" and bool(self.playthrough and self.playthrough.beaten)

    @property
    def shown(self) -> str:
        """What a pass has shown of the game, in the words that every screen uses."""
        if self.playthrough and self.playthrough.beaten:
            return self.playthrough.headline
        if self.playthrough:
            return f"starts and answers its controls; {self.playthrough.headline}"
        return "starts and answers its controls; not played to the end"

    @property
    def shown_briefly(self) -> str:
        if self.playthrough is None:
            return "not played to the end"
        return "beaten" if self.playthrough.beaten else "not beaten"

    @property
    def shown_sentence(self) -> str:
        return f"It was {self.shown}." if self.beaten else f"It {self.shown}."

    def with_headline(self) -> "Report":
        """Its summary begins with what was shown, or with how far a failing game was played."""
        failed = self.playthrough.headline if self.playthrough else ""
        if not (head := self.shown if self.verdict == "pass" else failed):
            return self
        return self.model_copy(update={"summary": f"{head[0].upper()}{head[1:]}. {self.summary}"})

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_error]

    def describe(self, prefix: str = "") -> str:
        """The report for a person or a model. `prefix` goes before each file's path."""
        head = f"Playtest: {self.verdict}. {self.summary}".rstrip()
        lines = [head, *(finding.describe(prefix) for finding in self.findings)]
        if self.playthrough and self.playthrough.stages:
            stages = [f"{each.name} {clock_time(each.seconds)}" for each in self.playthrough.stages]
            lines.insert(1, f"Stages: {first_few(stages, 40)}.")
        if self.playthrough and self.playthrough.never_ran:
            names = first_few(self.playthrough.never_ran, 12)
            lines.append(f"Code that never ran in the playthrough: {names}.")
        return "\n".join(lines)
