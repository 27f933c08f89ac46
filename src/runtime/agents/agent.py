"""The agent loop. Each step is chosen from the log, so resuming is the same as carrying on."""

import asyncio
import re
from collections.abc import Iterable

from ..providers.limits import require_context_window
from ..providers.wire import Prompt
from ..records.errors import ContextOverflow, ImagesRefused, ToolError
from ..records.events import NOTE_TAG, SUPERVISOR, AgentFinished, FilesChanged, Note, RequestStarted
from ..records.messages import Reply
from ..settings.external_agents import is_external_agent
from ..tools.changes import name_changes
from ..tools.tool import Tool
from ..workspace.storage.objects import digest
from ..workspace.storage.snapshots import net_changes
from .epochs import Epochs
from .gate import CompletionCheck
from .loop_detector import LoopDetector
from .message_history import History
from .model_request import ModelRequest
from .roles import Role
from .run import Run
from .tool_calls import ToolCalls
from .toolsets import tools_for

_PRINTED_CALL = re.compile(r'\s*(?:```\w*|<tool_call>)?[\s\[]*\{\s*"name"\s*:\s*"(\w+)"')


async def run_agent(
    run: Run,
    name: str,
    role: Role,
    extra_tools: Iterable[Tool] = (),
    check_completion: CompletionCheck | None = None,
) -> str:
    """Runs our own loop over a model, or an external agent. Returns the agent's last reply."""
    if is_external_agent(run.model_for(role)):
        from .external_agent import ExternalAgentRunner

        return await ExternalAgentRunner(run, name, role).work(check_completion)
    agent = Agent(run, name, role, tools_for(run, role, extra_tools))
    try:
        return await agent.work(check_completion)
    finally:
        await run.plays.close(name)


class Agent:
    def __init__(self, run: Run, name: str, role: Role, tools: list[Tool]) -> None:
        self.run = run
        self.role = role
        self.journal = run.journal.for_agent(name)
        self.history = History(self.journal)
        self._tools = {tool.name: tool for tool in tools}
        self._calls = ToolCalls(run, self.history, role.title_for(name), self._tools)
        self._epochs = Epochs(run, self.history, role, tuple(tool.spec() for tool in tools))
        self._loop_detector = LoopDetector()

    async def work(self, check_completion: CompletionCheck | None) -> str:
        """Step until the model asks to finish and nothing objects. Returns its last reply."""
        await self._catch_up()
        while True:
            await self.run.control.wait_while_paused()
            await self.history.load()
            reply = self.history.final_reply
            if self.history.open_calls:
                await self._act()
            elif reply is None:
                await self._query()
            elif problem := self._why_unusable(reply):
                await self._add_note(self._loop_detector.unusable_reply(problem))
            elif check_completion and (objection := await check_completion()):
                await self.journal.record(objection)
            elif await self.run.steering.may_finish(self.history):
                return reply.text

    async def _catch_up(self) -> None:
        """When an agent gets new work, close its old calls and tell it which files have changed."""
        log = self.journal.log
        await self.history.load()
        if (reply := self.history.last_reply) is None:
            return
        ended = await log.latest(AgentFinished, run=reply.run, agent=reply.agent, after=reply.seq)
        if reply.run == self.journal.scope.run and not ended:
            return
        await self._calls.abandon()
        changed = await asyncio.to_thread(self._changed_files)
        # Also name files that it never read: a swapped picture or a tuned value changes the game.
        since = await log.bodies(FilesChanged, after=reply.seq)
        unread = [each for each in since if each.cause not in ("tool", "command")]
        others = name_changes((c for c in net_changes(unread) if c.path not in changed), limit=30)
        if names := ", ".join(filter(None, [*changed, others])):
            text = (
                f"{NOTE_TAG}These files are new or have changed since you last worked, by the "
                f"user's own edits, an undo or other work. Read them before you edit them: {names}"
            )
            await self.journal.record(Note(text=text, seen=changed))

    def _changed_files(self) -> dict[str, str | None]:
        changed = {}
        for path, known in self.history.seen.items():
            try:
                content = self.run.workspace.read(path)
            except (ToolError, OSError):
                content = None
            now = None if content is None else digest(content)
            if now != known:
                changed[path] = now
        return changed

    async def _act(self) -> None:
        results = await self._calls.execute()
        # The whole team's writes count as the lead's progress.
        is_lead = self.history.agent == SUPERVISOR
        written = self.run.writing.written if is_lead else self._calls.written
        if nudge := self._loop_detector.step(results, len(written)):
            await self._add_note(nudge)

    async def _query(self) -> None:
        client = await self.run.client(self.run.model_for(self.role))
        await client.refresh()
        endpoint = client.endpoint
        require_context_window(endpoint, client.info)
        await self.run.budget.before_request()
        await self._epochs.prepare(endpoint)
        # Each overflow shrinks the summary: the real window may be far below the stated one.
        for size in (endpoint.context_window // 4, 6000, 1500, None):
            await self.journal.record(RequestStarted(model=endpoint.name))
            await self.history.load()
            request = ModelRequest(self.journal, client, self.run.budget)
            try:
                reply = await request.send(self._prompt())
            except ContextOverflow:
                if size is None or self.history.last_reply is None:
                    raise
                await self._epochs.compact(endpoint, size)
            except ImagesRefused:
                if size is None or not (self.history.epoch and self.history.epoch.images):
                    raise
                await self._epochs.drop_pictures(endpoint)
            else:
                if not (reply.text.strip() or reply.calls):
                    problem = "The reply was empty."
                    if reply.ending == "length":
                        problem += " It spent all its tokens on reasoning."
                    await self._add_note(self._loop_detector.unusable_reply(problem))
                return

    def _prompt(self) -> Prompt:
        epoch = self.history.epoch
        assert epoch
        return Prompt(
            system=epoch.system,
            turns=self.history.turns,
            tools=epoch.tools,
            read_image=self.run.workspace.objects.get,
            effort=self.role.effort or self.run.settings.effort,
            cache_key=f"{self.history.conversation}-{self.history.agent}",
        )

    def _why_unusable(self, reply: Reply) -> str | None:
        if reply.ending == "length":
            return "The reply was cut off at the output limit."
        printed = _PRINTED_CALL.match(reply.text)
        if printed and printed[1] in self._tools:
            return "The reply printed a tool call as text, which does nothing: make a real call."
        return None

    async def _add_note(self, text: str) -> None:
        await self.journal.record(Note(text=f"{NOTE_TAG}{text}"))
