"""`SKILL.md` skills from the project and the user: listed by description, loaded on demand."""

import re
from pathlib import Path

from ..records.errors import ToolError
from ..records.text import one_line
from ..settings.home import home
from ..settings.project import Project
from ..settings.toml import suggest
from ..settings.user import Settings
from ..workspace.listing import web_files
from .context import ToolContext
from .tool import Arguments, Tool, tool

PROJECT_FOLDERS = ("skills", ".claude/skills", ".agents/skills")
MAX_LISTED = 40


def find_skills(project: Project) -> dict[str, Path]:
    """A project's skill wins, and is never reached through a link, which could lead anywhere."""
    own = [path for folder in PROJECT_FOLDERS for path in (project.root / folder).glob("*/*")]
    paths = [*sorted(home().glob("skills/*/*")), *sorted(p for p in own if p.resolve() == p)]
    return {p.parent.name.lower(): p for p in paths if p.name.lower() == "skill.md"}


def describe_skills(project: Project) -> str:
    skills = list(find_skills(project).items())[:MAX_LISTED]
    return "\n".join(f"- {name}: {_description(path)}" for name, path in skills)


def _description(path: Path) -> str:
    import yaml

    text = path.read_text("utf-8-sig", "replace")
    head = re.match(r"\s*---[ \t]*\n(.*?)\n---", text, re.S)
    try:
        fields = yaml.load(head[1], yaml.BaseLoader) if head else None
        return one_line({key.lower(): value for key, value in fields.items()}["description"], 200)  # type: ignore[union-attr]
    except (yaml.YAMLError, AttributeError, KeyError, TypeError):
        return one_line(text, 200)


class LoadSkill(Arguments):
    """Read a skill's instructions, or another of its files."""

    name: str
    file: str = ""


@tool("read")
async def load_skill(context: ToolContext, arguments: LoadSkill) -> str:
    skills = find_skills(context.workspace.project)
    if (path := skills.get(arguments.name.strip().lower())) is None:
        raise ToolError(f"There is no such skill. {suggest(arguments.name, [*skills])}")
    files = sorted(web_files(path.parent).keys() - {path.name})
    if arguments.file and arguments.file not in files:
        raise ToolError(f"The skill has no such file. {suggest(arguments.file, files)}")
    text = (path.parent / (arguments.file or path.name)).read_text("utf-8-sig", "replace")
    return (
        f"{text}\n\nIts other files: {', '.join(files)}" if files and not arguments.file else text
    )


def optional_tools(project: Project, settings: Settings) -> tuple[Tool, ...]:
    return (load_skill,) if find_skills(project) else ()
