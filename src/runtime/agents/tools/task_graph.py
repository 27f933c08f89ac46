"""Runs a team's task graph: each task starts when its inputs are ready."""

import asyncio
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from pydantic import Field

from ...records.arguments import Arguments
from ...records.errors import NeedsUser, ToolError
from ...records.events import AgentStarted, PlanUpdated, Step
from ...records.text import count, head_and_tail
from ...tools.tool import Result, tool
from ..tool_calls import AgentContext
from .delegate import assign, current_playtest, find_role


class Task(Arguments):
    id: str = Field(min_length=1)
    role: str
    title: str = Field(description="A few words, for the user")
    task: str
    acceptance: list[str]
    after: list[str] = Field([], description="Ids of tasks whose files it needs")


class RunTasks(Arguments):
    """Run a graph of specialists' tasks, and wait for all. A failure blocks only what depends on
    it. With no tasks, retries what failed or was blocked."""

    tasks: list[Task] = Field([], max_length=24)

    def summary(self) -> str:
        return count(len(self.tasks), "task") if self.tasks else "retry"


@tool("read")  # only the specialists' own calls have effects
async def run_tasks(context: AgentContext, arguments: RunTasks) -> Result:
    tasks = [task.model_dump() | {"role": find_role(task.role).name} for task in arguments.tasks]
    steps = [Step.model_validate(task) for task in tasks]
    if not steps:
        conversation = context.journal.scope.conversation
        plan = await context.journal.log.latest(PlanUpdated, conversation=conversation)
        steps = [step for step in plan.steps if step.task] if plan else []
    graph = TaskGraph(context, steps)
    await graph.record_plan()
    outline = "\n".join(map(_outline, steps))
    await context.run.permissions.require_plan(context.journal, outline, context.call_key)
    results = await graph.run()
    playtest = await current_playtest(context.run)
    ok = all(step.state == "done" for step in graph.steps.values())
    return replace(playtest, text="\n\n".join([*results, playtest.text]), ok=ok)


def _outline(step: Step) -> str:
    after = f", after {', '.join(step.after)}" if step.after else ""
    return f"- {step.id} ({step.role}{after}): {step.title}"


class TaskGraph:
    def __init__(self, context: AgentContext, steps: list[Step]) -> None:
        self._context = context
        self.steps = {step.id: step for step in steps}
        self._ended = {step.id: asyncio.Event() for step in steps}
        self._results: dict[str, str] = {}
        self._needs_user: NeedsUser | None = None
        if not steps or len(self.steps) < len(steps):
            raise ToolError("Give at least one task, each with an id of its own.")
        if unknown := {id for step in steps for id in step.after} - self.steps.keys():
            raise ToolError(f"`after` names {', '.join(sorted(unknown))}: no task has that id.")
        try:
            TopologicalSorter({step.id: step.after for step in steps}).prepare()
        except CycleError as error:
            cycle = " → ".join(error.args[1])
            raise ToolError(f"The tasks form a cycle: {cycle}. Remove one `after`.") from None

    async def record_plan(self) -> None:
        await self._context.journal.record(PlanUpdated(steps=tuple(self.steps.values())))

    async def run(self) -> list[str]:
        async with asyncio.TaskGroup() as group:
            for step in self.steps.values():
                group.create_task(self._run_step(step))
        if self._needs_user:
            raise self._needs_user
        return [f"## {id}\n{self._results[id]}" for id in self.steps if id in self._results]

    async def _run_step(self, step: Step) -> None:
        for id in step.after:
            await self._ended[id].wait()
        try:
            if step.state != "done" and not self._needs_user:
                await self._attempt(step)
        except NeedsUser as pause:
            self._needs_user = pause
        self._ended[step.id].set()

    async def _attempt(self, step: Step) -> None:
        if missing := [id for id in step.after if self.steps[id].state != "done"]:
            self._results[step.id] = f"Blocked by {', '.join(missing)}."
            await self._set_state(step, "blocked")
            return
        await self._set_state(step, "active")
        text, call = step.task, f"{self._context.call_key}/{step.id}"
        for id in step.after:
            if id in self._results:
                text += f"\n\nFrom the task `{id}`: {head_and_tail(self._results[id], 3000)}"
        task = AgentStarted(role=step.role, task=text, acceptance=step.acceptance, call=call)
        done = await assign(self._context.run, task)
        self._results[step.id] = done.result
        await self._set_state(step, "done" if done.status == "completed" else "failed")

    async def _set_state(self, step: Step, state: str) -> None:
        self.steps[step.id] = step.model_copy(update={"state": state})
        await self.record_plan()
