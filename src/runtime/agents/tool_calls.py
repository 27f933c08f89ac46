"""Executes a reply's tool calls. Each is logged before it takes effect, and again after."""

import asyncio
from dataclasses import dataclass
from itertools import groupby

from ..records import errors, events
from ..records.arguments import Arguments
from ..records.changes import Change
from ..records.errors import NeedsUser, ToolError
from ..records.events import Event, FilesChanged, ToolFinished, ToolStarted
from ..records.messages import ToolCall
from ..records.text import head_and_tail, suggest
from ..store.log import B
from ..tools.changes import name_changes
from ..tools.context import UNSEEN, PermissionRequest, ToolContext
from ..tools.redaction_marks import mask
from ..tools.tool import Result, Tool
from ..workspace.storage.diffs import diff
from ..workspace.storage.snapshots import net_changes
from .message_history import History
from .run import Run
from .write_access import FileVersion

MAX_RESULT_CHARACTERS = 48_000
TRUNCATED = (
    "Not run: your reply was cut off in the middle of this call's arguments. Send it again in "
    "smaller pieces, such as several short files."
)
OUTCOME_UNKNOWN = (
    "Interrupted while running; its outcome is unknown, and it was not repeated. Check what it "
    "left before you decide whether to run it again."
)


@dataclass(kw_only=True)
class AgentContext(ToolContext):
    """For tools that need the run itself."""

    run: Run
    role: str
    call_key: str
    """Identifies this call in the whole log, and is the same after a restart."""


class ToolCalls:
    def __init__(self, run: Run, history: History, role: str, tools: dict[str, Tool]) -> None:
        self._run = run
        self._journal = history.journal
        self._history = history
        self._role = role
        self._tools = tools
        self.written: set[FileVersion] = set()
        """This agent's share of `WriteAccess.written`."""

    async def execute(self) -> list[tuple[ToolCall, ToolFinished]]:
        """Run every open call, in order. Consecutive calls that only read run in parallel."""
        results: list[tuple[ToolCall, ToolFinished]] = []
        pauses: list[NeedsUser] = []

        async def collect_result(call: ToolCall) -> None:
            try:
                results.append((call, await self._execute_one(call)))
            except NeedsUser as pause:  # raised once the parallel calls have finished
                pauses.append(pause)

        batches: list[list[ToolCall]] = []
        for only_reads, neighbours in groupby(self._history.open_calls, self._is_read):
            calls = list(neighbours)
            batches += [calls] if only_reads else [[call] for call in calls]
        for batch in batches:
            await self._run.control.wait_while_paused()
            async with asyncio.TaskGroup() as group:
                for call in batch:
                    group.create_task(collect_result(call))
            await self._history.load()
            if pauses:
                raise pauses[0]
        return results

    async def abandon(self) -> None:
        """Give a result to each call that earlier work left open."""
        for call in self._history.open_calls:
            started = await self._logged(ToolStarted, call)
            may_have_acted = started and not self._is_read(call)
            text = OUTCOME_UNKNOWN if may_have_acted else "Not done: the work was stopped."
            await self._abort(call, self._context(call), text)

    async def _abort(self, call: ToolCall, context: ToolContext, text: str) -> None:
        """Fail a call. Names the files changed since, as its specialists' reports are lost."""
        reply = self._reply
        changed = await self._journal.log.bodies(FilesChanged, run=reply.run, after=reply.seq)
        if paths := name_changes(net_changes(changed)):
            text += f" Before it stopped, these files changed: {paths}"
        await self._finish(call, context, Result(text, ok=False))

    @property
    def _reply(self) -> Event:
        """The reply that made the open calls."""
        assert self._history.last_reply
        return self._history.last_reply

    def _is_read(self, call: ToolCall) -> bool:
        return call.name not in self._tools or self._tools[call.name].effect == "read"

    async def _execute_one(self, call: ToolCall) -> ToolFinished:
        context = self._context(call)
        started = await self._logged(ToolStarted, call)
        try:
            tool, arguments = await self._parse(call, log_start=not started)
            if tool.effect == "read":
                result = await tool.run(context, arguments)
            else:
                async with self._run.writing.lock, self._run.jobs.excluding_changes():
                    await self._run.writing.take_turn()
                    recovered = None
                    if started:
                        recovered = await self._recover(call, context, started.summary)
                    result = recovered or await tool.run(context, arguments)
        except errors.ProviderError:
            raise
        except (ToolError, errors.UsageError, errors.MissingError) as error:
            result = Result(str(error), ok=False)
        except OSError as error:
            problem = errors.explain(error)
            if isinstance(problem, errors.DiskFull):
                raise
            result = Result(str(problem), ok=False)
        except asyncio.CancelledError:
            if self._run.control.stopped:
                await self._abort(call, context, "Stopped by the user.")
            raise
        result = Result(result) if isinstance(result, str) else result
        return await self._finish(call, context, result)

    async def _parse(self, call: ToolCall, log_start: bool) -> tuple[Tool, Arguments]:
        summary = path = ""
        try:
            if call.truncated:
                raise ToolError(TRUNCATED)
            if (tool := self._tools.get(call.name)) is None:
                hint = suggest(call.name, [*self._tools])
                raise ToolError(f"No tool is named `{call.name}`. {hint}")
            arguments = tool.parse(call.arguments)
            summary = arguments.summary()
            if call.name in ("write_file", "edit_file"):
                path = dict(arguments)["path"]
        finally:
            if log_start:
                started = ToolStarted(call=call.id, name=call.name, summary=summary, path=path)
                await self._journal.record(started)
        if self._run.permissions.rule(call.name, self._role) == "deny":
            raise ToolError(f"The user's settings forbid {call.name}. Do without it.")
        return tool, arguments

    async def _recover(self, call: ToolCall, context: ToolContext, summary: str) -> Result | None:
        """What became of a call that a crash interrupted. `None` if it never took effect."""
        if await self._logged(events.CommandStarted, call):
            text = f"`{summary}` was interrupted. Its outcome is unknown; it was not repeated."
            await self._journal.record(events.Notice(text=text, level="warning"))
            return Result(OUTCOME_UNKNOWN, ok=False)
        if not (changed := await self._logged(FilesChanged, call)):
            return None
        context.changes = changed.changes
        context.seen |= {change.path: change.after for change in changed.changes}
        if others := await asyncio.to_thread(context.workspace.apply, changed.changes):
            return Result(f"{', '.join(others)} changed meanwhile. Read it again.", ok=False)
        return Result(f"Done. Changed: {', '.join(context.seen)}")

    async def _logged(self, kind: type[B], call: ToolCall) -> B | None:
        """This call's event of a kind. Models reuse ids, so look only after the call's reply."""
        reply = self._reply
        return await self._journal.log.latest(
            kind, run=reply.run, agent=reply.agent, after=reply.seq, where={"call": call.id}
        )

    async def _finish(self, call: ToolCall, context: ToolContext, result: Result) -> ToolFinished:
        patch = ""
        if context.changes:
            patch = await asyncio.to_thread(diff, context.workspace.objects, context.changes)
            self.written |= {(change.path, change.after) for change in context.changes}
            self._run.writing.written |= self.written
        output = mask(result.text, self._journal.log.secrets)
        finished = ToolFinished(
            call=call.id,
            name=call.name,
            ok=result.ok,
            output=head_and_tail(output, MAX_RESULT_CHARACTERS),
            diff=patch,
            images=result.images,
            seen=context.seen,
        )
        await self._journal.record(finished)
        return finished

    def _context(self, call: ToolCall) -> AgentContext:
        run, journal = self._run, self._journal
        call_key = f"{self._reply.seq}/{call.id}"

        async def permit(request: PermissionRequest) -> None:
            plan = f"{request.text}\n{request.detail}"
            await run.permissions.require_plan(journal, plan, call_key)
            rule = run.permissions.rule(call.name, self._role)
            await run.permissions.require(journal, request, rule, call_key)
            if request.permission == "paid":
                await run.budget.before_request(picture=True)

        def guard(change: Change) -> bool:
            """Whether the agent has seen all that the user put in the file."""
            run.team.claim(self._history.agent, change.path)
            known = (self._history.seen | context.seen).get(change.path, change.before)
            by_the_team = known != UNSEEN and (change.path, change.before) in run.writing.written
            return change.before in (None, known) or by_the_team

        context = AgentContext(
            workspace=run.workspace,
            settings=run.settings,
            checks=run.checks,
            plays=run.plays,
            journal=journal,
            call=call.id,
            permit=permit,
            guard=guard,
            run=run,
            role=self._role,
            call_key=call_key,
        )
        return context
