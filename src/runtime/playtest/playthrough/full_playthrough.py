"""A game's whole playthrough: the win and its proof, the phone, the easy wins and the evidence."""

import asyncio
from collections.abc import Awaitable
from dataclasses import replace
from pathlib import Path

from ...browser.page import Site
from ...records.finding_codes import finding
from ...records.playtest import Finding, Playthrough
from ...records.text import first_few
from ...workspace.storage.objects import digest
from .attempt import Attempt, try_player, try_stored
from .coverage import Coverage
from .easy_wins import outplays_idling, try_easy_wins
from .explanation import explain
from .phone import PhonePlay, play_on_phone
from .pictures import write_album
from .player import Player
from .player_run import PLAYER_SECONDS, checks_trust
from .recording import Recordings, dump_recordings
from .result import Result

MAX_SECONDS = 270
"""Of real time, for all of it."""
_EASY_WIN_SECONDS = 20


class FullPlaythrough:
    def __init__(self, site: Site, player: Player, seed: int, stored: Recordings) -> None:
        """`stored` has the inputs of an earlier win, if there was one."""
        self._site = site
        self._player = player
        self._seed = seed
        self._stored = {screen: each for screen, each in stored.items() if each.seed == seed}
        self._coverage = Coverage()
        self._deadline = asyncio.get_running_loop().time() + MAX_SECONDS
        self._player_faults: list[Finding] = []
        """Of a player that failed where the stored inputs still won."""

    async def run(self, out: Path | None) -> Result:
        phone_task = asyncio.ensure_future(self._on_phone())
        try:
            attempt = await self._on_desktop()
            proof, phone, findings = attempt.proof, None, []
            recording = proof.recording.with_progress(proof.progress)
            deadline = self._within(_EASY_WIN_SECONDS)
            if proof.progress.won:
                findings += await try_easy_wins(self._site, recording, deadline, self._coverage)
                steered = not any(fault.code == "wins-idle" for fault in findings)
                phone = await self._completed(await phone_task, attempt)
                findings += phone.findings
            else:
                phone_task.cancel()
                got_far = len(proof.progress.stages()) > 2
                steered = got_far and await outplays_idling(self._site, recording, deadline)
        finally:
            phone_task.cancel()
            await asyncio.gather(phone_task, return_exceptions=True)
        evidence = await asyncio.to_thread(_write_evidence, out, attempt, phone) if out else {}
        return replace(self._result(attempt, phone, findings, evidence), steered=steered)

    def _within(self, seconds: float) -> float:
        return min(self._deadline, asyncio.get_running_loop().time() + seconds)

    async def _on_desktop(self) -> Attempt:
        """Stored inputs go first, unless the player has changed: its author wants to see it run."""
        site, stored, deadline = self._site, self._stored.get("desktop"), self._deadline

        def by_player() -> Awaitable[Attempt]:
            self._coverage = Coverage()
            return try_player(site, self._player, self._seed, deadline, self._coverage)

        if not stored:
            return await by_player()
        if stored.player == digest(self._player.source.encode()):
            replayed = await try_stored(site, stored, deadline, self._coverage)
            return replayed if replayed.proof.progress.won else await by_player()
        if (attempt := await by_player()).proof.progress.won:
            return attempt
        replayed = await try_stored(site, stored, deadline, self._coverage)
        if not replayed.proof.progress.won:
            return attempt
        self._player_faults += filter(None, [explain(attempt)[1]])
        return replayed

    async def _on_phone(self) -> PhonePlay:
        site, seed, deadline = self._site, self._seed, self._within(PLAYER_SECONDS)
        if stored := self._stored.get("phone"):
            play = await play_on_phone(site, stored, seed, stored.exact, deadline)
            if play.progress.won:
                return play
        exact = await asyncio.to_thread(checks_trust, site)
        return await play_on_phone(site, self._player, seed, exact, deadline)

    async def _completed(self, phone: PhonePlay, attempt: Attempt) -> PhonePlay:
        """Where the player did not win on a phone, the desktop's inputs may."""
        if phone.progress.won:
            return phone
        desktop, deadline = attempt.proof.recording, self._within(PLAYER_SECONDS / 2)
        other = await play_on_phone(self._site, desktop, self._seed, desktop.exact, deadline)
        return other if other.progress.won and not phone.findings else phone

    def _result(
        self,
        attempt: Attempt,
        phone: PhonePlay | None,
        findings: list[Finding],
        evidence: dict[str, str],
    ) -> Result:
        proof, search = attempt.proof, attempt.search
        progress, stopped, not_reached = proof.progress, "", []
        findings = [*proof.findings, *findings, *self._player_faults]
        missed = [name for name in progress.declared if name not in progress.reached]
        if not progress.won:
            stopped, about_player = explain(attempt)
            findings += filter(None, [about_player])
            not_reached = [*(f"the stage {name}" for name in missed), "the win"]
        elif missed:
            message = f"The game was won without reaching {first_few([f'`{n}`' for n in missed])}."
            findings.append(finding("stage-not-reached", message))
        if phone and not phone.progress.won:
            names = [s.name for s in progress.stages() if s.name not in phone.progress.reached]
            not_reached += [f"the stage {name} on a phone" for name in names]
            not_reached.append("the win on a phone")
        playthrough = Playthrough(
            beaten=progress.won,
            seconds=round(progress.seconds, 2),
            stages=progress.stages(),
            goal=progress.goal,
            stopped=stopped,
            out_of_time=proof.out_of_time or (not progress.won and _ran_out(attempt)),
            stored=not search,
            never_ran=self._coverage.never_ran() if progress.won else (),
        )
        played = proof.recording.with_progress(progress)
        unique = {fault.identity: fault for fault in reversed(findings)}
        findings, blocked = list(reversed(unique.values())), proof.blocked_scripts
        left = tuple(not_reached)
        return Result(playthrough, findings, blocked, played, left, evidence, proof.restarted)


def _ran_out(attempt: Attempt) -> bool:
    return attempt.search is not None and attempt.search.stop.cause == "time"


def _write_evidence(out: Path, attempt: Attempt, phone: PhonePlay | None) -> dict[str, str]:
    proof, search = attempt.proof, attempt.search
    if search and search.picture and not proof.progress.won:
        proof.album.ending = search.picture
    evidence = write_album(out, proof.album, proof.progress, "desktop")
    recordings: Recordings = {"desktop": proof.recording.with_progress(proof.progress)}
    if phone:
        evidence |= write_album(out, phone.album, phone.progress, "phone")
        recordings |= {"phone": phone.recording} if phone.progress.won else {}
    (out / "playthrough.json").write_bytes(dump_recordings(recordings))
    return evidence | {"playthrough": "playthrough.json"}
