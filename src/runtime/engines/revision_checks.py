"""Plays a project's revisions, and records each result against its revision."""

import asyncio
import mimetypes
from contextlib import AsyncExitStack
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..records.events import PlaytestFinished, PlaytestProgressed, PlaytestStarted
from ..records.messages import Image
from ..records.playtest import Report
from ..store.log import Journal
from ..workspace.workspace import Workspace
from .build_and_play import built_files, collect_evidence, player_of, without_secrets
from .catalogue import check
from .engine import Files, PlayOptions
from .verification import Conditions
from .wins import stored_win

if TYPE_CHECKING:
    from ..playtest.playtester import Playtester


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

    async def result(
        self, journal: Journal, revision: str, seed: int = 1, *, announce: bool = False
    ) -> PlaytestFinished:
        """A conclusive result from the log, or else that of a new play, which is not recorded."""
        project, objects = self._workspace.project, self._workspace.objects
        now = await asyncio.to_thread(Conditions, project)
        key = {"revision": revision, "conditions": await asyncio.to_thread(now.cache_key, seed)}
        hashes = {"setup": now.setup, "scenarios": now.scenarios}
        known = await journal.log.latest(PlaytestFinished, where=key)
        if known and known.report.verdict != "inconclusive":
            return known.model_copy(update={"cached": True, **hashes})
        source = await asyncio.to_thread(self._source, revision)
        if announce:
            await journal.record(PlaytestStarted(revision=revision))

        async def record_progress(stage: str) -> None:
            if announce:
                await journal.record(PlaytestProgressed(stage=stage))

        stored = await stored_win(journal.log, objects, revision, seed)

        async def play(out: Path) -> Report:
            player, scenarios = player_of(project), now.scenario_files
            options = PlayOptions(
                self.tester, seed, out, scenarios, record_progress, player, stored
            )
            return await check(project, source, options)

        played = await collect_evidence(play)
        images = {}
        for kind, name in played.report.evidence.items():
            media_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
            kept = objects.put(played.files[name])
            images[kind] = Image(hash=kept, media_type=media_type, name=name)
        fields = {**key, **hashes, "report": played.report, "images": images}
        return PlaytestFinished.model_validate(fields)

    def _source(self, revision: str) -> Files:
        return without_secrets(self._workspace.project, self._workspace.objects.files(revision))
