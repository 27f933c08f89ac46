"""Writes a game with no agent: a remix, or the starter that an engine needs to begin with."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from ..balance.values import FILE, read_values
from ..engines.catalogue import starter_for
from ..operations.start_game import GameExists, StartGame, check_no_game, files_to_write
from ..records.errors import EXPECTED, PlayloomError
from ..records.events import SUPERVISOR, AssistantMessage, Body, FilesChanged, RequestStarted
from ..settings import hints
from ..settings.external_agents import is_external_agent
from .gate import Accepted, Gate, Rejected
from .run import Run


async def remix_game(run: Run) -> Accepted:
    await run.writing.take_turn()
    if not await _finish_writing(run):
        await _write_remix(run)
    judged = await Gate(run).judge(must_build=True)
    if isinstance(judged, Rejected):
        raise PlayloomError(judged.cause)
    assert isinstance(judged, Accepted), "a remix has no model to ask for a player"
    return judged


def _game_exists(run: Run) -> GameExists:
    need, remedy = "a model", "Set one up with /model in the app, or pass --model PROVIDER/NAME."
    if run.start.model:
        need, remedy = "another mode", "Choose one with /mode in the app, or pass --mode studio."
    with suppress(*EXPECTED):
        balance = run.workspace.read(run.workspace.project.game_prefix + FILE)
        if balance and read_values(balance):
            remedy += (
                " Its speeds, lives and other numbers need no model: press Ctrl+T while you play, "
                f"or use `{hints.in_project(run.workspace.root, 'tune')}`."
            )
    cause = f"Changing a game needs {need}: remix only makes new games, and never replaces one."
    return GameExists(f"{cause} {remedy}")


async def _write_remix(run: Run) -> None:
    project, model = run.workspace.project, run.start.model or ""
    try:
        await check_no_game(project)
    except GameExists:
        raise await asyncio.to_thread(_game_exists, run) from None
    client = None
    if is_external_agent(model) or project.needs_build:
        model = ""
    elif model:
        await run.journal.for_agent(SUPERVISOR).record(RequestStarted(model=model))
        client = await run.client(model)
    made = await StartGame(starter="", idea=run.start.text).plan(project, client)
    reply = AssistantMessage(text=made.summary, model=model, usage=made.usage, cost=made.cost)
    await _write(run, files_to_write(project, made), reply)


async def write_engine_starter(run: Run) -> None:
    if await _finish_writing(run) or await run.workspace.revision():
        return
    if made := await starter_for(run.workspace.project):
        await run.writing.take_turn()
        prefix = run.workspace.project.game_prefix
        await _write(run, {prefix + name: data for name, data in made.files.items()})


async def _write(run: Run, files: Mapping[str, bytes | None], *also: Body) -> None:
    workspace = run.workspace
    changes = await asyncio.to_thread(workspace.prepare, files)
    journal = run.journal.for_agent(SUPERVISOR)
    changed = FilesChanged(changes=changes, call="starter")
    await workspace.write(changes, lambda: journal.record(changed, *also))


async def _finish_writing(run: Run) -> bool:
    """If a resumed run had begun to write a starter, write the rest and return True."""
    written = await run.journal.log.latest(FilesChanged, run=run.journal.scope.run)
    if written is None or written.call != "starter":
        return False
    await asyncio.to_thread(run.workspace.apply, written.changes)
    return True
