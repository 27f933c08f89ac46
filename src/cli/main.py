"""The entry point: finds a command, loads only that one, and turns errors into exit statuses."""

import gc
import importlib
import os
import sys
from typing import TYPE_CHECKING

import click

from .. import __version__

if TYPE_CHECKING:
    from ..runtime.operations.operation import Operation

MODULES = {
    "runs": ("new", "ask", "resume", "answer", "stop", "pause"),
    "status": ("status", "usage"),
    "open": ("open",),
    "playtest": ("playtest", "verify"),
    "balance": ("balance",),
    "tune": ("tune",),
    "package": ("package",),
    "history": ("versions", "name", "undo", "redo", "restore", "diff", "clean"),
    "chat": ("chat",),
    "grants": ("grants",),
    "play": ("play",),
    "app": ("app", "watch", "own"),
    "art": ("art",),
    "assets": ("assets",),
    "packs": ("packs",),
    "sound": ("sound",),
    "mcp": ("mcp",),
    "doctor": ("doctor",),
}
"""The commands that each module of this folder defines, in the order of the help."""
COMMANDS = {name: module for module, names in MODULES.items() for name in names}
HIDDEN = ("app", "own")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS, *_operations()]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            from .operations import command_for

            operation = _operations().get(cmd_name)
            return command_for(cmd_name, operation) if operation else None
        defined = vars(importlib.import_module(f".{COMMANDS[cmd_name]}", __package__)).values()
        return next(c for c in defined if isinstance(c, click.Command) and c.name == cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """`playloom [DIR]` is the app."""
        first = args[0] if args else "."
        if ctx.resilient_parsing or first in (*COMMANDS, *ctx.help_option_names, "--version"):
            return super().parse_args(ctx, args)
        if first.startswith("-") or os.path.exists(first):
            return super().parse_args(ctx, ["app", *args])
        if first not in _operations():
            from ..runtime.records.text import suggest

            shown = [name for name in self.list_commands(ctx) if name not in HIDDEN]
            ctx.fail(f"`{first}` is no command or folder. {suggest(first, shown)}")
        return super().parse_args(ctx, args)


def _operations() -> "dict[str, type[Operation]]":
    """Those that get a command by themselves. Importing them is slow, so it is a last resort."""
    from ..runtime.operations.catalogue import operations_for

    found = {name.replace("_", "-"): each for name, each in operations_for("cli").items()}
    return {name: each for name, each in found.items() if name not in COMMANDS}


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="playloom")
def playloom() -> None:
    """A game studio in the terminal. With no command, or a folder, it opens the app.

    \b
    Examples:
      playloom
      playloom new "catch falling lanterns in a basket" --dir lanterns
      playloom playtest path/to/any/web/game
    """
    gc.freeze()  # the command has been imported by now
    gc.enable()


def main() -> None:
    # httpx loads its own command line, with rich and pygments, whenever they are installed.
    sys.modules["httpx._main"] = None  # type: ignore[assignment]
    # Or pydantic looks for plugins in every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Imports make many objects and little garbage, and at exit none is worth looking for.
    gc.disable()
    gc.set_threshold(20_000)
    try:
        playloom(prog_name="playloom")
    except Exception as error:
        if os.environ.get("PLAYLOOM_DEBUG"):
            raise
        from ..runtime.records.errors import explain
        from .output import echo_err

        problem = explain(error)
        echo_err(f"Error: {problem}")
        sys.exit(problem.exit_status)
    finally:
        gc.freeze()
