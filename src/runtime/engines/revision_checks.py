"""Plays a project's revisions, and records each result against its revision."""

import asyncio
import mimetypes
import re
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..records.events import PlaytestFinished, PlaytestProgressed, PlaytestStarted
from ..records.messages import Image
from ..records.playtest import Report
from ..store.log import Journal, Log
from ..workspace.workspace import Workspace
from .build_and_play import Played, built_files, collect_evidence, without_secrets
from .catalogue import check
from .engine import Files, PlayOptions
from .stay_beaten import is_outdated, judged, with_lost_stages
from .verification import Conditions
from .wins import player_path, stored_win

if TYPE_CHECKING:
    from ..playtest.playtester import Playtester
    from ..playtest.playthrough.player import Player

_ONE_STAGE = re.compile(r"(phone-)?(title|stage-\d+)")


class Checks:
    """Playtests revisions in one browser, which starts when needed and closes with `stack`."""

    def __init__(self, workspace: Workspace, browser: str | None, stack: AsyncExitStack) -> None:
        self._workspace = workspace
        self._browser = browser
        self._stack = stack
        self.lock = asyncio.Lock()
        """Held while the browser plays: a play that fails closes it, which would end another."""

    @cached_property
    def tester(self) -> "Playtester":
        from ..playtest.playtester import Playtester

        return self._stack.push_async_exit(Playtester(self._browser))

    async def files(self, revision: str) -> Files:
        """What a browser plays for a revision: its own files, or its build."""
        source = await asyncio.to_thread(self._source, revision)
        return await built_files(self._workspace.project, source)

    async def playtest(self, journal: Journal, revision: str, seed: int = 1) -> PlaytestFinished:
        async with self.lock:
            result = await self.result(journal, revision, seed, announce=True)
            await journal.record(result)
            return result

    async def trace(
        self, log: Log, revision: str, seed: int, player: str | None = None
    ) -> PlaytestFinished:
        """Plays an earlier revision outside any run. `player` is a stored one, for today's."""
        async with self.lock:
            result = await self.result(Journal(log), revision, seed, player=player)
        if not result.cached:
            update = {"traced": True, "report": result.played, "as_played": None}
            await Journal(log).record(result.model_copy(update=update))
        return result

    async def result(
        self,
        journal: Journal,
        revision: str,
        seed: int = 1,
        *,
        announce: bool = False,
        player: str | None = None,
    ) -> PlaytestFinished:
        """A conclusive result from the log, or else that of a new play, which is not recorded."""
        log, project, objects = journal.log, self._workspace.project, self._workspace.objects
        other = await asyncio.to_thread(objects.get, player) if player else None
        now = await asyncio.to_thread(Conditions, project, other)
        key = {"revision": revision, "conditions": await asyncio.to_thread(now.cache_key, seed)}
        hashes = {"setup": now.setup, "scenarios": now.scenarios}
        known = await log.latest_event(PlaytestFinished, where=key)
        if known and not await is_outdated(log, known):
            update = {"cached": True, "traced": False, **hashes}
            result = await judged(log, project, known.body.model_copy(update=update))
            if "inconclusive" not in (result.report.verdict, result.played.verdict):
                return result
        source = await asyncio.to_thread(self._source, revision)
        if announce:
            await journal.record(PlaytestStarted(revision=revision))

        async def record_progress(stage: str) -> None:
            if announce:
                await journal.record(PlaytestProgressed(stage=stage))

        stored = await stored_win(log, objects, revision, seed)
        player = "" if now.player is None else objects.put(now.player)

        async def play(out: Path) -> Report:
            script, scenarios = self._player(player) if player else None, now.scenario_files
            options = PlayOptions(
                self.tester, seed, out, scenarios, record_progress, script, stored
            )
            return await check(project, source, options)

        report, images = self._store(await collect_evidence(play))
        report = await with_lost_stages(log, revision, report)
        fields = {**key, **hashes, "player": player, "report": report, "images": images}
        return await judged(log, project, PlaytestFinished.model_validate(fields))

    def _player(self, hash: str) -> "Player":
        """From the store, so that an edit made meanwhile cannot pass for what was hashed."""
        from ..playtest.playthrough.player import Player

        name = player_path(self._workspace.project)
        return replace(Player.read(self._workspace.objects.path(hash), name), path=None)

    def _store(self, played: Played) -> tuple[Report, dict[str, Image]]:
        """Stores the evidence, less the stages' full pictures, which the sheets have in small."""
        evidence = played.report.evidence
        kept = {kind: name for kind, name in evidence.items() if not _ONE_STAGE.fullmatch(kind)}
        images = {}
        for kind, name in kept.items():
            media_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
            hash = self._workspace.objects.put(played.files[name])
            images[kind] = Image(hash=hash, media_type=media_type, name=name)
        return played.report.model_copy(update={"evidence": kept}), images

    def _source(self, revision: str) -> Files:
        return without_secrets(self._workspace.project, self._workspace.objects.files(revision))
