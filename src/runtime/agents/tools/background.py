"""The tool for commands that keep running, such as a dev server. Each shows as an agent."""

import asyncio
from typing import Literal

from pydantic import Field

from ...records.arguments import Arguments
from ...records.errors import ToolError
from ...records.events import AgentFinished, AgentStarted
from ...records.text import one_line
from ...tools.commands import permit_command
from ...tools.tool import tool
from ..background_jobs import Job
from ..tool_calls import AgentContext

MAX_JOBS = 4


class Background(Arguments):
    """A command that keeps running until the run ends. read gives its new output."""

    action: Literal["start", "read", "write", "stop"]
    text: str = Field("", pattern=r"^[^\x00]*$", description="The command, or its input")
    name: str = ""
    network: bool = False

    def summary(self) -> str:
        return one_line(f"{self.action} {self.name} {self.text}")


@tool("external")
async def background(context: AgentContext, arguments: Background) -> str:
    jobs = context.run.jobs.by_name
    name = await _start(context, arguments) if arguments.action == "start" else arguments.name
    if (job := jobs.get(name)) is None:
        raise ToolError(f"No command is named {name!r}. There are: {', '.join(jobs) or 'none'}.")
    if arguments.action == "write" and not job.task.done():
        await permit_command(context, f"{name} <<< {arguments.text}", job.network)
        job.process.write(arguments.text.removesuffix("\n") + "\n")
    elif arguments.action == "stop":
        job.process.kill()
    await asyncio.wait([job.task], timeout=1)
    state = "is running" if job.process.status is None else f"ended ({job.process.status})"
    return f"{job.process.take_output()}\n{name} {state}.".lstrip()


async def _start(context: AgentContext, arguments: Background) -> str:
    from ...workspace.sandbox import processes

    run = context.run
    if sum(not job.task.done() for job in run.jobs.by_name.values()) >= MAX_JOBS:
        raise ToolError(f"{MAX_JOBS} commands are running. Stop one first.")
    sandbox = await permit_command(context, arguments.text, arguments.network)
    log, conversation = run.journal.log, run.journal.scope.conversation
    earlier = await log.events(AgentStarted, conversation=conversation, where={"role": "command"})
    name = f"command-{len(earlier) + 1}"
    journal = run.journal.for_agent(name)
    tracking = context.unknown_effects(sandboxed=sandbox, record=journal.record)
    tracker = await run.stack.enter_async_context(tracking)
    await journal.record(AgentStarted(role="command", task=arguments.text))
    starting = processes.start(
        arguments.text,
        run.workspace.project,
        sandbox=sandbox,
        network=arguments.network,
        readable=run.settings.sandbox_paths,
        takes_input=True,
        tracer=tracker.tracer,
    )
    process = await run.stack.enter_async_context(starting)

    async def watch() -> None:
        status = await process.collect()
        await tracker.record(ended=True)
        if status < 0:  # ended by a signal
            await journal.record(AgentFinished(status="cancelled"))
        else:
            await journal.record(AgentFinished(status="failed" if status else "completed"))

    async def end() -> None:
        process.kill()
        await asyncio.wait([task], timeout=1)

    task = asyncio.create_task(watch())
    run.jobs.by_name[name] = Job(process, tracker, task, arguments.network)
    run.stack.push_async_callback(end)
    return name
