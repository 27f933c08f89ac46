"""Offers operations to agents, with their permissions, checkpoints and recorded playtests."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ..assets.changes import Changes
from ..engines.build_and_play import Played
from ..operations.context import Plan, ProjectContext
from ..operations.operation import Operation, Output
from ..operations.playtest import playtest_output
from ..records.errors import ProviderError, ToolError
from ..records.events import CommandStarted, PictureGenerated, PlaytestFinished
from ..records.messages import Image
from ..workspace.game_lookup import Game
from ..workspace.workspace import Workspace
from .context import PermissionRequest, ToolContext
from .reading import permit_reading
from .tool import Result, Tool


@dataclass(kw_only=True)
class ToolCallContext(ProjectContext):
    call: ToolContext
    in_run = True

    async def input_path(self, name: str) -> Path:
        path = await super().input_path(name)
        await permit_reading(self.call, name)
        return path

    async def save(self, plan: Plan) -> Changes:
        changes = await plan()
        await self.call.write(changes.files)
        return changes

    async def playtest(self, seed: int) -> Played:
        revision = await self.call.game_revision()
        result = await self.call.checks.playtest(self.call.journal, revision, seed)
        return _with_evidence(result, self.workspace)

    async def playable_files(self) -> Mapping[str, Path]:
        """As stored, so that another agent's edits do not change them meanwhile."""
        return await self.call.checks.files(await self.call.game_revision())

    async def approve_payment(self, model: str, prompt: str, what: str = "a picture") -> None:
        text = f"Pay {model} for {what}, and keep it in art/originals"
        await self.call.permit(PermissionRequest("paid", text, prompt))
        await self.call.journal.record(CommandStarted(call=self.call.call))

    async def record_payment(self, model: str, cost: float | None) -> None:
        await self.call.journal.record(PictureGenerated(model=model, cost=cost))


def as_tool(operation: type[Operation]) -> Tool:
    return Tool(operation.tool_name(), operation, operation.effect, run_operation)


async def run_operation(call: ToolContext, operation: Operation) -> Result:
    workspace = call.workspace
    game, root, log = Game.of_project(workspace.project), workspace.root, call.journal.log
    context = ToolCallContext(call=call, game=game, root=root, workspace=workspace, log=log)
    try:
        output = await operation.run(context)
    except ProviderError as error:  # an image model's trouble must not end the run
        raise ToolError(str(error)) from None
    return await asyncio.to_thread(as_result, await output.for_model(), workspace)


def as_result(output: Output, workspace: Workspace) -> Result:
    put = workspace.objects.put
    images = (Image(hash=put(content), name=name) for name, content in output.pictures.items())
    return Result(output.text, output.ok, tuple(images))


def playtest_result(result: PlaytestFinished, workspace: Workspace) -> Result:
    """A recorded playtest, as the `playtest` tool shows it."""
    played = _with_evidence(result, workspace)
    return as_result(playtest_output(played, workspace.project.game_prefix), workspace)


def _with_evidence(result: PlaytestFinished, workspace: Workspace) -> Played:
    get = workspace.objects.get
    names = {kind: image.name or kind for kind, image in result.images.items()}
    files = {names[kind]: get(image.hash) for kind, image in result.images.items()}
    return Played(result.report.model_copy(update={"evidence": names}), files)
