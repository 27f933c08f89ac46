"""Hands a task to a specialist with a fresh context, and reports what the log shows it did."""

import asyncio
from dataclasses import replace

from pydantic import Field, create_model

from ...engines.verification import latest_playtest
from ...records import events
from ...records.arguments import Arguments
from ...records.errors import MissingError, ProviderError, ProviderSetupError, ToolError, UsageError
from ...records.events import SUPERVISOR, AgentFinished, AgentStarted, Event, FilesChanged, Note
from ...records.text import one_line, suggest
from ...settings.external_agents import EXTERNAL_WINDOW, is_external_agent
from ...tools.changes import measure_changes, name_changes
from ...tools.operations import playtest_result
from ...tools.tool import Result, Tool, tool
from ...workspace.storage.snapshots import net_changes
from ..agent import run_agent
from ..loop_detector import Stuck
from ..roles import Role, specialists
from ..run import Run
from ..tool_calls import AgentContext
from ..user_messages import quote, user_words

MAX_SEND_BACKS = 2


class Delegate(Arguments):
    role: str
    task: str = Field(min_length=1)
    acceptance: list[str] = Field(description="True when done")
    agent: str | None = Field(None, description="To send work back: its name, as coder-1")

    def summary(self) -> str:
        return one_line(f"{self.agent or self.role}: {self.task}")


@tool("read")  # only the specialist's own calls have effects, and each recovers from a crash
async def delegate(context: AgentContext, arguments: Delegate) -> Result:
    role = find_role(arguments.role)
    run, key, acceptance = context.run, context.call_key, tuple(arguments.acceptance)
    task = AgentStarted(role=role.name, task=arguments.task, acceptance=acceptance, call=key)
    await run.permissions.require_plan(context.journal, task.for_model, key)
    done = await assign(run, task, arguments.agent)
    playtest = await current_playtest(run)
    return replace(playtest, text=f"{done.result}\n{playtest.text}", ok=done.status == "completed")


def delegate_tool() -> Tool:
    roles = "; ".join(f"{role.name} {role.description}" for role in specialists().values())
    text = f"Give a specialist a task, and wait. Roles: {roles}."
    return replace(delegate, arguments=create_model("Delegate", __base__=Delegate, __doc__=text))


def find_role(name: str) -> Role:
    roles = specialists()
    if (role := roles.get(name.strip().lower())) is None:
        raise ToolError(f"There is no role `{name}`. {suggest(name, [*roles])}")
    return role


async def assign(run: Run, task: AgentStarted, agent: str | None = None) -> AgentFinished:
    """Have a specialist do a task. A resumed run gets the earlier result, or continues the work."""
    log, same = run.journal.log, {"call": task.call}
    if done := await log.latest(AgentFinished, run=run.journal.scope.run, where=same):
        return done
    async with run.team.slots:
        # Locked so that names are unique, and no message from the user misses the new specialist.
        async with run.steering.lock:
            earlier = await log.events(AgentStarted, run=run.journal.scope.run, where=same)
            started = earlier[0] if earlier else await _start(run, task, agent)
            work = asyncio.create_task(run_agent(run, started.agent, find_role(task.role)))
            run.team.add(started.agent, work)
        return await _await_result(run, started, task, work)


async def _start(run: Run, task: AgentStarted, agent: str | None) -> Event:
    log, scope, same_role = run.journal.log, run.journal.scope, {"role": task.role}
    team = await log.events(AgentStarted, conversation=scope.conversation, where=same_role)
    names = {event.agent for event in team}
    if agent is None:
        agent, note = f"{task.role}-{len(names) + 1}", await _brief(run, task)
    elif agent not in names or agent in run.team.names:
        raise ToolError(f"No idle {task.role} is named {agent}. Leave `agent` out for a new one.")
    elif sum((e.agent, e.run) == (agent, scope.run) for e in team) > MAX_SEND_BACKS:
        raise ToolError(f"{agent} has had its repairs. Fix it yourself, or tell the user.")
    else:
        note = Note(text=f"# More from the Supervisor\n{task.for_model}", brief=True)
    started, _ = await run.journal.for_agent(agent).record(task, note)
    return started


async def _brief(run: Run, task: AgentStarted) -> Note:
    log, conversation = run.journal.log, run.journal.scope.conversation
    model = run.model_for(find_role(task.role))
    if is_external_agent(model):
        size = EXTERNAL_WINDOW
    else:
        size = (await run.client(model)).endpoint.context_window
    texts = [*(await user_words(log, conversation)).values()]
    words = "\n---\n".join(await quote(run.workspace, run.journal, texts, size // 2))
    text = f"# The user's own words, oldest first\n{words}\n\n"
    if goal := await log.latest(events.GoalUpdated, conversation=conversation):
        text += f"# The goal\n{goal.text}\n\n"
    messages = await log.bodies(events.UserMessage, conversation=conversation, agent=SUPERVISOR)
    images = tuple(image for message in messages for image in message.images)[-3:]
    return Note(text=f"{text}# Your task\n{task.for_model}", images=images, brief=True)


async def _await_result(
    run: Run, started: Event, task: AgentStarted, work: asyncio.Task[str]
) -> AgentFinished:
    journal = run.journal.for_agent(started.agent)
    done = AgentFinished(status="completed", call=task.call)
    try:
        report = await work
    except ProviderSetupError:
        raise  # only the user can fix it
    except (Stuck, ProviderError, UsageError, MissingError) as error:
        done, report = AgentFinished(status="failed", call=task.call), str(error)
    except asyncio.CancelledError:
        done, report = AgentFinished(status="cancelled", call=task.call), "The user stopped it."
        if (current := asyncio.current_task()) and current.cancelling():  # the whole run is ending
            if run.control.stopped:
                await journal.record(done)
            raise
    finally:
        run.team.remove(started.agent)
    log, name = journal.log, started.agent
    changed = await log.bodies(FilesChanged, run=started.run, agent=name, after=started.seq)
    changes = net_changes(changed)
    head = f"{name} {done.status}. Files changed: {name_changes(changes) or 'none'}"
    if sizes := await asyncio.to_thread(measure_changes, run.workspace.objects, changes):
        head += f"\nIn lines: {sizes}"
    done = done.model_copy(update={"result": f"{head}\nIts own account: {report}"})
    await journal.record(done)
    return done


async def current_playtest(run: Run) -> Result:
    revision = await run.workspace.revision()
    playtest = await latest_playtest(run.journal.log, run.workspace.project, revision)
    if playtest is None:
        return Result("The game as it stands has not been played yet.")
    shown = playtest_result(playtest, run.workspace)
    return replace(shown, text=f"Recorded for the game as it stands: {shown.text}")
