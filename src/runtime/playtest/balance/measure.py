"""Measures a game's balance: the plain run and its replay, the late runs, and the easy wins."""

import asyncio
from collections import deque
from collections.abc import Callable
from functools import partial

from ...browser.page import Site
from ...records.finding_codes import finding
from ...records.playtest import Finding
from ...records.text import clock_time, count
from ..playthrough.attempt import try_player
from ..playthrough.coverage import Coverage
from ..playthrough.easy_wins import try_easy_wins
from ..playthrough.explanation import explain
from ..playthrough.player import Player
from ..playthrough.progress import Progress
from ..playthrough.proof import Proof, prove
from .figures import by_stage, run_name, walls, weaknesses, whole_game
from .report import BalanceReport
from .skilled_run import SKILLS, Run, run_at_skill

MAX_SECONDS = 280.0
"""Of real time. With closing the browser and drawing the plot, it ends within five minutes."""
_RUNS_SHARE = 0.85
"""The rest is kept for replays."""
_EASY_WINS_SHARE = 0.25
_NO_TRIVIAL_GAME = "Look at the player first, and never make a game trivial so that its bot wins."


class Measurement:
    def __init__(
        self, site: Site, player: Player, seeds: int, on_progress: Callable[[str], object]
    ) -> None:
        self._site = site
        self._player = player
        self._on_progress = on_progress
        self._waiting = deque((s, seed) for seed in range(1, seeds + 1) for s in reversed(SKILLS))
        self._total = len(self._waiting)
        self._now = asyncio.get_running_loop().time
        self._end = self._now() + MAX_SECONDS
        self._runs_end = self._now() + MAX_SECONDS * _RUNS_SHARE
        self._runs: list[Run] = []
        self._findings: list[Finding] = []
        self._left_out: list[str] = []

    async def run(self) -> BalanceReport:
        self._on_progress("with instant reactions")
        began = self._now()
        attempt = await try_player(self._site, self._player, 1, self._runs_end, Coverage())
        # A long game's replay needs more time, and no more than a run with its replay took.
        self._runs_end = min(self._runs_end, self._end - min(self._now() - began, MAX_SECONDS / 3))
        plain, search = attempt.proof, attempt.search
        self._findings += [fault for fault in plain.findings if fault.is_error]
        if plain.progress.won:
            time = clock_time(plain.progress.seconds)
            opening = f"With instant reactions, the player wins in {time}."
        else:
            stopped, about_player = explain(attempt)
            self._findings += filter(None, [about_player])
            opening = f"With instant reactions, {stopped}."
            if not (search and search.stop.cause == "lost" and _repeats(search.progress, plain)):
                summary = f"Not measured. {opening}"
                return BalanceReport(
                    summary=summary, confirmed=False, findings=tuple(self._findings)
                )
        await self._play_all(plain)
        self._runs.sort(key=lambda run: (run.recording.seed, run.skill))
        await self._confirm_errors()
        return self._report(opening, plain.progress, await self._confirm_a_win())

    async def _play_all(self, plain: Proof) -> None:
        """In two pages at a time."""

        async def second_page() -> None:
            if plain.progress.won:
                await self._try_easy_wins(plain)
            await self._play_waiting(plain)

        # A TaskGroup would wrap the browser's own errors.
        tasks = [asyncio.create_task(work) for work in (self._play_waiting(plain), second_page())]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        if missing := self._total - len(self._runs):
            self._left_out.insert(0, f"{missing} of {self._total} runs")

    async def _play_waiting(self, plain: Proof) -> None:
        play = partial(run_at_skill, self._site, self._player)
        while self._waiting and self._now() < self._runs_end:
            skill, seed = self._waiting.popleft()
            self._on_progress(f"run {self._total - len(self._waiting)} of {self._total}")
            if run := await play(
                skill, seed, plain.progress, plain.recording.exact, self._runs_end
            ):
                self._runs.append(run)

    async def _try_easy_wins(self, plain: Proof) -> None:
        recording = plain.recording.with_progress(plain.progress)
        keys = len({key for held in recording.inputs for key in held.keys})
        end = min(self._runs_end, self._now() + MAX_SECONDS * _EASY_WINS_SHARE)
        self._findings += await try_easy_wins(self._site, recording, end, Coverage(), keys)
        if self._now() >= end:
            self._left_out.append("some tries at winning by doing nothing or holding one key")

    async def _replay(self, run: Run) -> Proof:
        self._on_progress(f"replaying {run_name(run)}")
        proof = await prove(self._site, run.recording, run.progress.frames, self._end, Coverage())
        for fault in proof.findings:
            message = f"{fault.message} The inputs were those of {run_name(run)}."
            self._findings += (
                [fault.model_copy(update={"message": message})] if fault.is_error else []
            )
        return proof

    async def _confirm_errors(self) -> None:
        """An error in the player's page may be its own doing, so only a replay's is reported."""
        if broken := [run for run in self._runs if run.had_errors or run.ending == "game-failed"]:
            await self._replay(min(broken, key=lambda run: run.progress.frames))

    async def _confirm_a_win(self) -> bool:
        """A player may cheat only when it is in trouble, so the least likely win is replayed."""
        if not (wins := [run for run in self._runs if run.ending == "won"]):
            return True
        run = min(wins, key=lambda r: (list(SKILLS).index(r.skill), -r.progress.frames))
        proof = await self._replay(run)
        if proof.out_of_time:
            self._left_out.append("the replay that confirms the wins")
        elif not _repeats(run.progress, proof):
            message = f"The win of {run_name(run)} went differently in a fresh page."
            self._findings.insert(0, finding("win-not-repeated", message))
        return _repeats(run.progress, proof)

    def _report(self, opening: str, plain: Progress, confirmed: bool) -> BalanceReport:
        runs = self._runs
        skills, stages = (whole_game(runs), by_stage(runs, plain)) if runs else ({}, ())
        findings = [*self._findings, *(walls(stages, skills) if runs else []), *weaknesses(runs)]
        sentences = [f"{count(len(runs), 'run')} with slower reactions.", opening]
        if not confirmed:
            sentences.insert(0, "Do not trust these figures: no replay confirmed their wins.")
        if broken := [run for run in runs if run.ending == "game-failed"]:
            sentences.append(
                f"The game failed in the player's page in {count(len(broken), 'run')}."
            )
        if any(run.ending == "lost" and run.skill == "expert" for run in runs):
            sentences.append(_NO_TRIVIAL_GAME)
        return BalanceReport(
            summary=" ".join(sentences),
            confirmed=confirmed,
            skills=skills,
            stages=stages,
            findings=tuple({fault.identity: fault for fault in findings}.values()),
            left_out=tuple(self._left_out),
        )


def _repeats(own: Progress, proof: Proof) -> bool:
    replayed = proof.progress
    same_end = (own.result, own.deaths) == (replayed.result, replayed.deaths)
    return same_end and not proof.out_of_time and list(own.reached) == list(replayed.reached)
