"""Tools that look at the project's files."""

import asyncio
import fnmatch
import posixpath
import re
from collections.abc import Sequence

from pydantic import Field

from ..assets.saving import RECORDS
from ..records.arguments import Arguments
from ..records.errors import ToolError
from ..records.events import FilesChanged, UserMessage
from ..records.text import count
from ..settings.project import PROJECT_FILE
from ..workspace.file_lists import Listing, game_files, project_files, web_files
from ..workspace.privacy.private_files import Privacy
from ..workspace.storage.objects import digest
from ..workspace.storage.snapshots import net_changes
from ..workspace.workspace import Workspace
from .charsets import NOT_UTF8, is_utf8, refuse_binary
from .context import PermissionRequest, ToolContext
from .redaction_marks import LINE_CHARACTERS, cut, mask
from .tool import Result, tool

PAGE_CHARACTERS = 40_000
MAX_LISTED = 300
MAX_MATCHES = 80
MAX_SEARCHED_BYTES = 5 << 20


def read_existing(workspace: Workspace, path: str) -> bytes:
    content = workspace.read(workspace.name(path))
    if content is None:
        import difflib

        close = difflib.get_close_matches(path, files_under(workspace, "."), n=3)
        hint = f"Did you mean {' or '.join(close)}?" if close else "list_files shows what does."
        raise ToolError(f"{path} does not exist. {hint}")
    return content


async def read_permitted(context: ToolContext, path: str) -> bytes:
    content = read_existing(context.workspace, path)
    await permit_reading(context, path)
    return content


async def permit_reading(context: ToolContext, path: str) -> None:
    """What git ignores needs approval, unless the user named it or agents made it."""
    workspace, log = context.workspace, context.journal.log
    name = workspace.name(path)
    files = [name]
    if (workspace.root / name).is_dir():
        inside = await asyncio.to_thread(web_files, workspace.root / name)
        files = [posixpath.normpath(f"{name}/{file}") for file in inside]
    await refuse_secrets(workspace, *files)
    is_private = Privacy(workspace.project).is_private
    if private := await asyncio.to_thread(list, filter(is_private, files)):
        messages = await log.bodies(UserMessage, conversation=context.journal.scope.conversation)
        words = {word.rstrip("./") for m in messages for word in re.findall(r"[\w./-]+", m.text)}
        if not ({name, f"./{name}"} & words or await _were_made_by_agents(context, private)):
            await context.permit(PermissionRequest("private", "Read a file that git ignores", name))


async def refuse_secrets(workspace: Workspace, *names: str) -> None:
    secret = filter(Privacy(workspace.project).holds_secrets, names)
    if name := await asyncio.to_thread(next, secret, None):
        raise ToolError(f"{name} is off limits: it seems to hold secrets.")


async def _were_made_by_agents(context: ToolContext, names: list[str]) -> bool:
    changed = await context.journal.log.bodies(FilesChanged)
    by_agents = net_changes(event for event in changed if event.cause in ("tool", "command"))
    made = {change.path: change.after for change in by_agents if change.before is None}
    read = context.workspace.read
    return all(name in made and made[name] == digest(read(name) or b"") for name in names)


def files_under(workspace: Workspace, path: str) -> Listing:
    name, project = workspace.name(path), workspace.project
    tracked, privacy = project_files(project), Privacy(project)
    shown = {f: stat for f, stat in tracked.items() if not privacy.holds_secrets(f, tracked=True)}
    game = {project.game_prefix + file: stat for file, stat in game_files(project).items()}
    shown |= {
        file: game[file]
        for file in game.keys() - tracked.keys()
        if not (privacy.is_private(file) or privacy.holds_secrets(file))
    }
    records = f"{project.game_prefix}{RECORDS}/"  # Playloom's own, one for each asset
    files = sorted(each for each in shown.items() if not each[0].startswith(records))
    return {file: stat for file, stat in files if name == "." or f"{file}/".startswith(f"{name}/")}


def describe_files(files: Listing, limit: int = MAX_LISTED) -> str:
    lines = [f"{path} ({stat.st_size:,} B)" for path, stat in list(files.items())[:limit]]
    if len(files) > limit:
        lines.append(f"… and {len(files) - limit:,} more. List one folder to see them.")
    return "\n".join(lines) or "No files."


class ReadFile(Arguments):
    """Read a text file, in pages if long."""

    path: str
    offset: int = Field(1, ge=0, description="First line")
    limit: int = Field(1000, ge=1, description="Lines")


@tool("read")
async def read_file(context: ToolContext, arguments: ReadFile) -> str:
    content = await read_permitted(context, arguments.path)
    context.seen[context.workspace.name(arguments.path)] = digest(content)
    refuse_binary(arguments.path, content)
    lines = _lines(content, context.journal.log.secrets)
    total = len(lines) if lines[-1] else len(lines) - 1
    first = max(arguments.offset, 1)
    if total and first > total:
        raise ToolError(f"{arguments.path} has only {count(total, 'line')}.")
    page, room = [], PAGE_CHARACTERS
    longest = PAGE_CHARACTERS - 100 if arguments.limit == 1 else LINE_CHARACTERS
    for line in lines[first - 1 : min(first - 1 + arguments.limit, total)]:
        line = cut(line, longest)
        if (room := room - len(line) - 1) < 0:
            break
        page.append(line)
    last = first + len(page) - 1
    if first > 1 or last < total:
        more = f" Continue with offset: {last + 1}." if last < total else ""
        page.append(f"[Lines {first}-{last} of {total}.{more}]")
    if not is_utf8(content):
        page.append(NOT_UTF8)
    return "\n".join(page) if total else "[The file is empty.]"


def _lines(content: bytes, keys: Sequence[str]) -> list[str]:
    """Keys are hidden before any line is cut, so that no part of one shows."""
    text = content.decode("utf-8-sig" if is_utf8(content) else "ascii", "backslashreplace")
    return mask(text, keys).replace("\r\n", "\n").split("\n")


class ListFiles(Arguments):
    """List all files under a folder, with sizes."""

    path: str = "."


@tool("read")
async def list_files(context: ToolContext, arguments: ListFiles) -> str:
    return describe_files(await asyncio.to_thread(files_under, context.workspace, arguments.path))


class Search(Arguments):
    """Find lines with a text, in any case. | separates alternatives."""

    text: str = Field(min_length=1)
    path: str = "."
    glob: str = Field("*", description="Such as *.js")


@tool("read")
async def search(context: ToolContext, arguments: Search) -> str:
    keys = context.journal.log.secrets
    return await asyncio.to_thread(_search, context.workspace, arguments, keys)


def _search(workspace: Workspace, arguments: Search, keys: Sequence[str]) -> str:
    """Plain text, since a model's regular expression could take hours and cannot be stopped."""
    text = arguments.text.lower()
    wanted = [text] if "||" in text else [part for part in text.split("|") if part] or [text]
    matches = []
    for path, stat in files_under(workspace, arguments.path).items():
        if stat.st_size > MAX_SEARCHED_BYTES or not fnmatch.fnmatch(path, f"*{arguments.glob}"):
            continue
        if path == PROJECT_FILE and PROJECT_FILE not in arguments.path:
            continue  # it repeats the game's title, and a model that renames would try to edit it
        if b"\0" in (content := (workspace.root / path).read_bytes()):
            continue
        for number, line in enumerate(_lines(content, keys), 1):
            at = max(line.lower().find(part) for part in wanted)
            if at >= 0:
                matches.append(f"{path}:{number}: {line[max(at - 100, 0) : at + 150].strip()}")
            if len(matches) == MAX_MATCHES:
                return "\n".join([*matches, "… there may be more. Narrow the search."])
    signs = any(sign in part for part in wanted for sign in "\\*+?[(^$")
    literal = " Apart from |, the text is literal, not a regular expression." if signs else ""
    return "\n".join(matches) or f"No matches.{literal}"


class ViewImage(Arguments):
    """Look at a picture file."""

    path: str


@tool("read")
async def view_image(context: ToolContext, arguments: ViewImage) -> Result:
    from ..workspace.storage.model_images import store_picture

    path, objects = arguments.path, context.workspace.objects
    content = await read_permitted(context, path)
    image, (width, height) = await asyncio.to_thread(store_picture, objects, content, path)
    return Result(f"{path} is {width}x{height} pixels.", images=(image,))


TOOLS = (read_file, list_files, search, view_image)
