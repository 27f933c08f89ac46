"""Every tool that needs no agent, by family. A role lists families or single tools."""

from ..operations.catalogue import operations_for
from ..settings.project import Project
from ..settings.user import Settings
from . import assets, commands, git, playing, reading, skills, sprites, web, writing
from .operations import as_tool
from .tool import Tool

FAMILIES = {
    "reading": reading,
    "writing": writing,
    "commands": commands,
    "playing": playing,
    "sprites": sprites,
    "art": assets,
    "git": git,
    "skills": skills,
    "web": web,
}
"""A module has `TOOLS`, or `optional_tools(project, settings)`, or both. All are imported for every
run, so each imports heavy libraries inside its functions."""


def families(project: Project, settings: Settings) -> dict[str, tuple[Tool, ...]]:
    found: dict[str, tuple[Tool, ...]] = {}
    for name, module in FAMILIES.items():
        optional = getattr(module, "optional_tools", lambda *_: ())
        found[name] = (*getattr(module, "TOOLS", ()), *optional(project, settings))
    for operation in operations_for("agent").values():
        if operation.is_available(settings):
            offered = as_tool(operation.for_settings(settings))
            found[operation.family] = (*found.get(operation.family, ()), offered)
    return found


def tool_names() -> list[str]:
    """With the optional tools, whether or not a project has them."""
    defined = (value for module in FAMILIES.values() for value in vars(module).values())
    return [*(value.name for value in defined if isinstance(value, Tool)), *operations_for("agent")]
