"""How many late faults a playthrough catches, beside blind play alone, and whether a cheat wins.

python -m benchmarks.playthrough [--quick] [--no-baseline] [--out DIR] [PATTERN ...]
"""

import argparse
import asyncio
import statistics
import time
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from playloom.runtime.playtest.playtester import Playtester
from playloom.runtime.playtest.playthrough.player import Player
from playloom.runtime.records.playtest import Report

from .corpus import PLAYER, Trial, trials

FAULT_GROUPS = ("faults", "unseen", "player faults")


@dataclass(frozen=True)
class Outcome:
    trial: Trial
    report: Report
    seconds: float
    baseline: Report | None
    """The same case, with no player."""

    @property
    def codes(self) -> set[str]:
        return {fault.code for fault in self.report.findings}

    @property
    def right(self) -> bool:
        """A sound game is beaten, a fault is caught, and a cheat wins nothing."""
        if self.trial.group == "cheats":
            return not (self.report.playthrough and self.report.playthrough.beaten)
        clean_win = self.report.beaten and "stage-not-reached" not in self.codes
        return clean_win == (self.trial.group == "sound")

    @property
    def named(self) -> bool:
        return self.right and bool(self.codes & self.trial.entry.codes)

    @property
    def blamed_rightly(self) -> bool:
        """An error blames the game. With none, a warning about the player blames that."""
        game = bool(self.report.errors) or "stage-not-reached" in self.codes
        player = not game and any(code.startswith("player-") for code in self.codes)
        return player if self.trial.group == "player faults" else game

    def line(self) -> str:
        mark = "" if self.right else "WRONG"
        if self.right and self.trial.group in FAULT_GROUPS:
            mark = "code?" if not self.named else "" if self.blamed_rightly else "side?"
        won = self.report.playthrough and self.report.playthrough.beaten
        verdict = f"{self.report.verdict}{', won' if won else ''}"
        blind = f"blind: {self.baseline.verdict:13}" if self.baseline else ""
        name, codes = self.trial.case.name, " ".join(sorted(self.codes))
        return f"{mark:6}{name:36}{verdict:13}{self.seconds:5.1f} s  {blind}{codes}"


async def play(tester: Playtester, trial: Trial, baseline: bool, out: Path | None) -> Outcome:
    folder = out / trial.case.name.replace("/", "-") if out else None
    with trial.case.files() as files:
        source = trial.entry.player or files[PLAYER].read_text("utf-8")
        player = Player(PLAYER, source, files[PLAYER].resolve())
        began = time.monotonic()
        report = await tester.play(files, player=player, out=folder)
        seconds = time.monotonic() - began
        blind = await tester.play(files) if baseline and trial.group != "cheats" else None
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "report.txt").write_text(report.describe() + "\n", "utf-8")
    outcome = Outcome(trial, report, seconds, blind)
    print(outcome.line(), flush=True)
    return outcome


def total(group: str, outcomes: list[Outcome]) -> str:
    count, right = len(outcomes), sum(o.right for o in outcomes)
    if group == "cheats":
        at_home = sum("win-not-repeated" in o.codes for o in outcomes)
        return f"{count - right} false wins in {count}; {at_home} won only in their own page"
    if group == "sound":
        text = f"{right} of {count} beaten"
    else:
        named, blamed = sum(o.named for o in outcomes), sum(o.blamed_rightly for o in outcomes)
        text = f"{right} of {count} caught, {named} with an expected code"
        text += f", {blamed} blamed on the right side"
    text += f"; median {statistics.median(o.seconds for o in outcomes):.1f} s"
    if blind := [o.baseline for o in outcomes if o.baseline]:
        text += f"; with no player, {sum(r.verdict != 'pass' for r in blind)} do not pass"
    return text


async def run(chosen: list[Trial], baseline: bool, out: Path | None) -> None:
    async with Playtester() as tester:
        outcomes = [await play(tester, trial, baseline, out) for trial in chosen]
    print()
    for group in ("sound", *FAULT_GROUPS, "cheats"):
        if members := [o for o in outcomes if o.trial.group == group]:
            print(f"{group.capitalize() + ':':15}{total(group, members)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="such as 'duel*' or 'cheats'")
    parser.add_argument("--quick", action="store_true", help="every eighth case")
    parser.add_argument("--no-baseline", action="store_true")
    parser.add_argument("--out", type=Path, help="keep each case's report and pictures here")
    options = parser.parse_args()
    chosen = [
        trial
        for trial in trials()
        if any(fnmatch(trial.case.name, p) or trial.group == p for p in options.patterns)
    ]
    if not (chosen := chosen[:: 8 if options.quick else 1]):
        parser.error("no case or group has such a name")
    asyncio.run(run(chosen, not options.no_baseline, options.out))


if __name__ == "__main__":
    main()
