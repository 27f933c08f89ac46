"""Every tool that needs no agent, by family. A role lists families or single tools."""

from importlib import import_module
from types import ModuleType

from ..settings.project import Project
from ..settings.user import Settings
from .tool import Tool

FAMILIES = (
    "reading",
    "writing",
    "commands",
    "playing",
    "starting",
    "sprites",
    "art",
    "sound",
    "git",
    "skills",
    "web",
)


def families(project: Project, settings: Settings) -> dict[str, tuple[Tool, ...]]:
    """A family has `TOOLS`, or `optional_tools(project, settings)`, or both.

    All are imported for every run, so each imports heavy libraries inside its functions.
    """
    found = {}
    for name, module in _modules().items():
        optional = getattr(module, "optional_tools", lambda *_: ())
        found[name] = (*getattr(module, "TOOLS", ()), *optional(project, settings))
    return found


def tool_names() -> list[str]:
    """With the optional tools, whether or not a project has them."""
    defined = (value for module in _modules().values() for value in vars(module).values())
    return [value.name for value in defined if isinstance(value, Tool)]


def _modules() -> dict[str, ModuleType]:
    return {name: import_module(f".{name}", __package__) for name in FAMILIES}
