"""Keeps each agent's `play` session between its calls, and limits how many are open."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .agent_browser import AgentBrowser

MAX_OPEN = 4
"""Of browsers. One that is in the middle of a call is never closed to keep to this."""


class PlaySessions:
    def __init__(self, program: str | None) -> None:
        self._program = program
        self._browsers: dict[str, AgentBrowser] = {}
        """By agent, the least recently used first."""
        self._locks = defaultdict[str, asyncio.Lock](asyncio.Lock)

    @asynccontextmanager
    async def use(self, agent: str) -> AsyncIterator["AgentBrowser"]:
        """The calls of one reply take their turns in the order that they ask."""
        from .agent_browser import AgentBrowser

        async with self._locks[agent]:
            browser = self._browsers.pop(agent, None) or AgentBrowser(self._program)
            self._browsers[agent] = browser
            busy = [name for name, lock in self._locks.items() if lock.locked()]
            idle = [name for name, it in self._browsers.items() if it.is_open and name not in busy]
            for name in idle[: max(len(busy) + len(idle) - MAX_OPEN, 0)]:
                if not self._locks[name].locked():
                    await self.close(name)
            yield browser

    async def close(self, agent: str) -> None:
        async with self._locks[agent]:
            if browser := self._browsers.get(agent):
                await browser.close()

    async def close_all(self) -> None:
        for agent in list(self._browsers):
            await self.close(agent)
