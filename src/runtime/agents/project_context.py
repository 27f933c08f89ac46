"""What an agent is told about the project at the start of an epoch."""

import asyncio

from ..engines.catalogue import engine_for
from ..engines.wins import player_path
from ..records.events import Notice
from ..settings.project import Project
from ..store.log import Journal
from ..tools.reading import describe_files, files_under
from ..tools.skills import describe_skills
from ..workspace.workspace import Workspace
from .instructions import Instructions, read_instructions


async def project_context(
    workspace: Workspace, journal: Journal, role: str, limit: int, *, external: bool = False
) -> tuple[str, dict[str, str]]:
    """The text, and the hashes of the instructions in it, which get `limit` characters."""
    instructions = await current_instructions(workspace, journal, role, limit)
    # An external agent has no tool to load skills, so it is given their paths.
    skills, warnings = await asyncio.to_thread(describe_skills, workspace.project, paths=external)
    await warn_once(journal, warnings)
    sections = await asyncio.to_thread(_describe_project, workspace)
    sections[f"Skills, {'to read' if external else 'for load_skill'} when one fits"] = skills
    parts = [f"# {title}\n{text}" for title, text in sections.items() if text]
    return "\n\n".join([*parts, *instructions.sections.values()]), instructions.hashes


async def current_instructions(
    workspace: Workspace, journal: Journal, role: str, limit: int
) -> Instructions:
    instructions = await asyncio.to_thread(read_instructions, workspace.project, role, limit)
    await warn_once(journal, instructions.warnings)
    return instructions


async def warn_once(journal: Journal, warnings: list[str]) -> None:
    """Show each warning once in a conversation, however many agents and epochs it has."""
    conversation = journal.scope.conversation
    for text in warnings:
        if not await journal.log.latest(Notice, conversation=conversation, where={"text": text}):
            await journal.record(Notice(text=text, level="warning"))


def _player_place(project: Project) -> str:
    """Said only where it is not the usual path, which the prompts give."""
    path = player_path(project)
    is_unusual = engine_for(project).takes_player and path != "playtests/player.js"
    return f"Here the player's path is {path}. " if is_unusual else ""


def _describe_project(workspace: Workspace) -> dict[str, str]:
    project = workspace.project
    folder = project.game_prefix or "the project's root"
    design = project.relative(project.folder("design"))
    art = project.relative(project.folder("art"))
    return {
        "This project": f"The game folder is {folder}, and the game starts at "
        f"{project.game_prefix}{project.settings.entry}. The design folder is {design}/, and "
        f"the art folder, for what does not ship, is {art}/. "
        f"{_player_place(project)}Platforms: {', '.join(project.settings.platforms)}.\n"
        f"Files, as last listed:\n{describe_files(files_under(workspace, '.'), 50)}",
        "The engine": engine_for(project).briefing(project),
    }
