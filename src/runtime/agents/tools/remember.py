"""The tool that keeps notes beyond a conversation."""

from codecs import BOM_UTF8
from typing import Literal

from pydantic import Field

from ...records.arguments import Arguments
from ...records.text import one_line
from ...settings.home import write_atomically
from ...tools.context import PermissionRequest
from ...tools.tool import tool
from ..instructions import memory_name, user_memory
from ..tool_calls import AgentContext


class Remember(Arguments):
    """Keep a fact for later conversations: a decision, a trap, a taste. No secrets."""

    note: str = Field(min_length=1, max_length=500)
    scope: Literal["project", "role", "user"] = Field(
        "project",
        description="user: their stated taste for all games; they are asked",
    )


@tool("write")
async def remember(context: AgentContext, arguments: Remember) -> str:
    line = f"- {one_line(arguments.note, 500)}".encode()

    def extended(notes: bytes) -> bytes:
        ending = b"\r\n" if b"\r\n" in notes else b"\n"
        if line in notes.removeprefix(BOM_UTF8).splitlines():
            return notes
        if notes and not notes.endswith(b"\n"):
            notes += ending
        return notes + line + ending

    if arguments.scope == "user":
        request = PermissionRequest("user-memory", "Remember for all projects", arguments.note)
        await context.permit(request)
        path = user_memory().resolve()  # it may be a link into the user's dotfiles
        write_atomically(path, extended(path.read_bytes() if path.exists() else b""))
        return "Kept for all of the user's projects."
    topic = context.role if arguments.scope == "role" else "project"
    name = memory_name(context.workspace.project, topic)
    await context.write({name: extended(context.workspace.read(name) or b"")}, in_place=True)
    return f"Kept in {name}."
