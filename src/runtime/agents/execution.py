"""Takes a run from its start to `run.finished`, in whichever mode."""

import asyncio
import os
import traceback
from contextlib import suppress

from ..balance.offline_copy import refresh_in_run
from ..engines.verification import beaten, latest_playtest, passed
from ..operations.start_game import GameExists
from ..records import events
from ..records.errors import EXPECTED, NeedsUser, PlayloomError, explain
from ..records.events import SUPERVISOR, Note, RunFinished, RunResumed
from ..records.text import count
from ..settings.project import load_project
from .agent import run_agent
from .budget import BudgetDeclined, run_cost
from .gate import Accepted, Gate, PlayerWanted
from .remix_mode import remix_game, write_engine_starter
from .roles import load_role
from .run import Run
from .tools import plan
from .tools.delegate import delegate_tool
from .tools.task_graph import run_tasks
from .user_messages import unseen_answers

_STATUSES: dict[type, events.RunStatus] = {NeedsUser: "needs-user", BudgetDeclined: "cancelled"}
STOPPED = RunFinished(
    status="cancelled", message="Stopped. The work so far is kept.", exit_status=1
)


async def execute_run(run: Run) -> RunFinished:
    """Returns the event to record, however the run ends."""
    try:
        async with run.stack:
            if isinstance(run.start, RunResumed):
                await run.budget.load()
                if await run.journal.log.latest(events.RunWriting, run=run.journal.scope.run):
                    await run.writing.take_turn()
            accepted = await (remix_game(run) if run.start.mode == "remix" else _lead(run))
        end = RunFinished(status="completed", message=accepted.message, verified=accepted.verified)
    except asyncio.CancelledError:
        if not run.control.stopped:
            raise
        end = STOPPED
    except Exception as error:
        if os.environ.get("PLAYLOOM_DEBUG"):
            traceback.print_exc()
        cause = explain(error)
        end = RunFinished(
            status=_STATUSES.get(type(cause), "failed"),
            message=str(cause),
            exit_status=cause.exit_status,
            failure="game-exists" if isinstance(cause, GameExists) else None,
        )
    run.steering.closed = True
    return await _with_final_state(run, end)


async def _with_final_state(run: Run, end: RunFinished) -> RunFinished:
    """Adds the run's cost, and the game's revision and whether that one is verified and beaten."""
    log, completed = run.journal.log, end.status == "completed"
    revision, playtest, cost, message = None, None, None, end.message
    with suppress(*EXPECTED):
        wrote = await log.latest(events.FilesChanged, run=run.journal.scope.run)
        if wrote and not completed:  # for a completed run, the gate has done this
            await refresh_in_run(run.workspace, run.journal)
        revision = await run.workspace.revision()
        project = load_project(run.workspace.root)  # the user may have changed it meanwhile
        playtest = await latest_playtest(log, project, revision) if completed else None
    with suppress(*EXPECTED):
        cost = await run_cost(log, run.journal.scope.run)
    if end.verified and not passed(playtest):
        message += " Files changed while it was played, so the game as it now stands has not."
    game = {"revision": revision, "verified": passed(playtest), "beaten": beaten(playtest)}
    return end.model_copy(update={**game, "cost": cost, "message": message})


async def _lead(run: Run) -> Accepted:
    gate = Gate(run)
    journal = run.journal.for_agent(SUPERVISOR)
    verdict, repairs = Accepted(), 0

    async def check_completion() -> Note | None:
        nonlocal verdict, repairs
        judged = await gate.judge(run.start.options.must_build)
        if isinstance(judged, Accepted):
            verdict = judged
            if judged.verified:
                await plan.close_plan(journal)
            return None
        if isinstance(judged, PlayerWanted):
            return judged.note
        repairs += 1
        if repairs > run.settings.repairs:
            # The model reads this if the user asks it to try again.
            await journal.record(judged.note)
            tried = count(run.settings.repairs, "repair")
            raise PlayloomError(f"{judged.cause}\nGave up after {tried}; the work is kept.")
        return judged.note

    if not isinstance(run.start, RunResumed):
        for note in filter(None, [await gate.last_run_note(), await unseen_answers(journal)]):
            await journal.record(note)
    if run.start.options.must_build:
        await write_engine_starter(run)
    role = load_role(run.start.mode)
    tools = [*plan.TOOLS, delegate_tool(), run_tasks]
    await run_agent(run, SUPERVISOR, role, tools, check_completion)
    return verdict
