"""The base of an operation, and of its output."""

import re
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from ..records.arguments import Arguments, Effect
from ..settings.user import Settings
from .context import Context

Caller = Literal["cli", "agent", "mcp"]


@dataclass(frozen=True)
class Output:
    text: str
    ok: bool = True
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    """PNG files by name, which only models are shown."""

    async def for_model(self) -> "Output":
        """Override this to give a model more than a person needs."""
        return self


class Operation(Arguments):
    """A subclass's fields are its arguments, and its docstring is its help."""

    effect: ClassVar[Effect] = "write"
    offered_to: ClassVar[tuple[Caller, ...]] = ("cli", "agent", "mcp")
    """The callers that offer it by themselves. Leave one out to give it a hand-written form."""
    family: ClassVar[str] = "operations"
    """The family of tools that a role lists to get it."""

    @abstractmethod
    async def run(self, context: Context) -> Output:
        """Raises `UsageError` for bad input."""

    @classmethod
    def tool_name(cls) -> str:
        """`CountLines` gives `count_lines`."""
        return re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()

    @classmethod
    def is_available(cls, settings: Settings) -> bool:
        """Whether to offer it to an agent."""
        return True

    @classmethod
    def for_settings(cls, settings: Settings) -> "type[Operation]":
        """The form to offer an agent. Arguments that cannot work yet would only cost it tokens."""
        return cls
