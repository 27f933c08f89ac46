"""The tool that runs shell commands."""

import asyncio

from pydantic import Field

from ..records.arguments import Arguments
from ..settings import hints
from .changes import name_changes
from .context import Permission, PermissionRequest, ToolContext
from .redaction_marks import refuse_marks
from .tool import Result, tool


class RunCommand(Arguments):
    """Run bash at the project's root, sandboxed: no network, no home folder, perhaps no Node or
    Python. To try the game, use playtest."""

    command: str = Field(min_length=1, max_length=100_000, pattern=r"^[^\x00]*$")
    timeout: int = Field(60, ge=1, le=600, description="Seconds")
    network: bool = Field(False, description="Needs the user's approval")


@tool("external")
async def run_command(context: ToolContext, arguments: RunCommand) -> Result:
    from ..workspace.sandbox import processes

    sandbox = await permit_command(context, arguments.command, arguments.network)
    async with (
        context.unknown_effects(sandboxed=sandbox) as effects,
        processes.start(
            arguments.command,
            context.workspace.project,
            sandbox=sandbox,
            network=arguments.network,
            readable=context.settings.sandbox_paths,
            tracer=effects.tracer,
        ) as process,
    ):
        try:
            status = await asyncio.wait_for(process.collect(), arguments.timeout)
            ending = f"Exit status {status}."
        except TimeoutError:
            status, ending = 1, f"Stopped: it timed out after {arguments.timeout} seconds."
    if process.flooded:
        ending = "Stopped: it printed too much. Send its output through `head` or to a file."
    if names := name_changes(context.changes, limit=20):
        ending += f" Changed: {names}"
    return Result(f"{process.take_output().rstrip()}\n{ending}".lstrip(), ok=status == 0)


async def permit_command(context: ToolContext, command: str, network: bool) -> bool:
    """Get approval to run a command. Returns whether there is a sandbox to run it in."""
    from ..workspace.sandbox.isolation import sandbox_problem

    refuse_marks(command)
    permission: Permission
    if await asyncio.to_thread(sandbox_problem):
        permission = "unsandboxed"
        text = f"Run a command with NO sandbox (see `{hints.command('doctor')}`)"
    elif network:
        permission, text = "network", "Run a command that uses the network"
    else:
        permission, text = "command", "Run a command"
    await context.permit(PermissionRequest(permission, text, command))
    return permission != "unsandboxed"


TOOLS = (run_command,)
