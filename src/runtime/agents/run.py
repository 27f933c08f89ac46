"""What the agents of one run share. Its connections are each opened on first use."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..engines.revision_checks import Checks
from ..providers.client import Client
from ..records.events import RunStarted
from ..settings.endpoints import resolve_model
from ..settings.user import Settings
from ..store.log import Journal
from ..tools.play_sessions import PlaySessions
from ..workspace.workspace import Workspace
from .background_jobs import Jobs
from .budget import BudgetTracker
from .permissions import Permissions
from .questions import Questions
from .roles import Role
from .run_control import RunControl, Steering
from .team import Team
from .write_access import WriteAccess

if TYPE_CHECKING:
    from ..integrations.mcp.client import Connection


@dataclass(eq=False)
class Run:
    start: RunStarted
    journal: Journal
    workspace: Workspace
    settings: Settings
    turn: asyncio.Lock

    def __post_init__(self) -> None:
        start, workspace, settings = self.start, self.workspace, self.settings
        self.stack = AsyncExitStack()
        """Closes the run's browser, connections and commands when it ends."""
        self.checks = Checks(workspace, settings.browser, self.stack)
        self.plays = PlaySessions(settings.browser)
        self.stack.push_async_callback(self.plays.close_all)
        self.questions = Questions(workspace.root, start)
        self.permissions = Permissions(start, settings, self.questions)
        self.budget = BudgetTracker(settings.budget, self.journal, self.questions)
        self.control = RunControl()
        self.steering = Steering(start.options)
        self.writing = WriteAccess(workspace, self.journal, self.turn)
        self.team = Team(settings.specialists)
        self.jobs = Jobs()
        self._clients: dict[str, Client] = {}
        self._servers: dict[str, Connection] | None = None

    def model_for(self, role: Role) -> str:
        return role.model or self.start.model or ""

    async def client(self, model: str) -> Client:
        if model not in self._clients:
            self._clients[model] = Client(resolve_model(self.settings, model))
            await self.stack.enter_async_context(self._clients[model])
        return self._clients[model]

    async def mcp_servers(self) -> "dict[str, Connection]":
        from ..integrations.mcp.client import connect_all

        if self._servers is None:
            self._servers = await self.stack.enter_async_context(connect_all(self.workspace.root))
        return self._servers
