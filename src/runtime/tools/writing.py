"""Tools that change the project's files."""

import asyncio
import re
from pathlib import PurePosixPath

from ..records.arguments import Arguments
from ..records.base import new_id
from ..records.changes import ABSENT, Change
from ..records.errors import ToolError
from ..records.text import REDACTED, count
from ..workspace.edits import BOM, replace
from ..workspace.privacy.private_files import Privacy
from ..workspace.privacy.secrets import is_secret
from ..workspace.storage import disk
from ..workspace.workspace import Workspace
from . import charsets, redaction_marks
from .context import ToolContext
from .reading import read_existing, read_permitted, refuse_secrets
from .tool import tool

MAX_WRITTEN_BYTES = 5 << 20
_ESCAPED = r"\\x[89a-f][0-9a-f]"
"""How read_file shows a byte of another encoding."""
_MULTIBYTE = "[\udc80-\udcff]+[0-9@-~]?"
"""In GBK and Shift-JIS, the last byte of a character may look like ASCII."""


def _encode(text: str) -> bytes:
    """Bytes that were not UTF-8 in the file go back as they were."""
    content = text.encode("utf-8", "surrogateescape")
    if len(content) > MAX_WRITTEN_BYTES:
        raise ToolError(f"That is past the limit of {MAX_WRITTEN_BYTES >> 20} MB. Split the file.")
    return content


class WriteFile(Arguments):
    """Create or replace a file, with its folders."""

    path: str
    content: str


@tool("write")
async def write_file(context: ToolContext, arguments: WriteFile) -> str:
    name = context.workspace.name(arguments.path, write=True)
    old, text = context.workspace.read(name) or b"", arguments.content
    if old:
        await refuse_secrets(context.workspace, name)
    if not charsets.is_utf8(old):
        raise charsets.encoding_error(name)
    original = old.decode()
    text = redaction_marks.unmask(text, original.removeprefix(BOM), context.journal.log.secrets)
    content = _encode(charsets.match_line_endings(original, text))
    charsets.check_declared(context.workspace, name, old, content)
    await context.write({name: content})
    return f"Wrote {name} ({count(len(arguments.content.splitlines()), 'line')})."


class EditFile(Arguments):
    """Replace `old` with `new`. It must match one place, unless `all`."""

    path: str
    old: str
    new: str
    all: bool = False


@tool("write")
async def edit_file(context: ToolContext, arguments: EditFile) -> str:
    name, keys = context.workspace.name(arguments.path, write=True), context.journal.log.secrets
    content = await read_permitted(context, name)
    charsets.refuse_binary(name, content)
    original = text = content.decode("utf-8", "surrogateescape")
    if not charsets.is_utf8(content):
        if not (arguments.old + arguments.new).isascii() or re.search(_ESCAPED, arguments.new):
            raise charsets.encoding_error(name)
        text = original = content.decode("ascii", "surrogateescape")
    if REDACTED in arguments.old:
        text = redaction_marks.mask(text, keys)
    edited = replace(text, arguments.old, arguments.new, everywhere=arguments.all)
    if edited == text:
        raise ToolError("That edit changes nothing: `new` is what the file already holds.")
    if re.findall(_MULTIBYTE, edited) != re.findall(_MULTIBYTE, text):
        raise charsets.encoding_error(name)
    written = _encode(redaction_marks.unmask(edited, original, keys))
    charsets.check_declared(context.workspace, name, content, written)
    await context.write({name: written}, "Edit", in_place=True)
    if not arguments.all:
        return f"Edited {name}."
    mark = new_id()  # `old` may match loosely, so only `replace` knows where
    places = replace(text, arguments.old, mark, everywhere=True).count(mark)
    return f"Edited {name} in {count(places, 'place')}."


def _contents(workspace: Workspace, path: str) -> tuple[str, disk.Tree]:
    """A file, a link itself, or all that a folder holds, whether or not git ignores it."""
    name, given = workspace.name(path, write=True), PurePosixPath(path)
    if (workspace.root / given).is_symlink():
        name = str(PurePosixPath(workspace.name(str(given.parent)), given.name))
    if name == ".":
        raise ToolError("That is the whole project. Name a file or a folder in it.")
    if not disk.lstat(workspace.root, name):
        read_existing(workspace, name)
    pinned = workspace.project.pinned
    if pinned.exists() and pinned.is_relative_to(workspace.root / name):
        workspace.name(workspace.project.relative(pinned), write=True)
    return name, disk.scan(workspace.root, name)


class DeleteFile(Arguments):
    """Delete a file or folder."""

    path: str


@tool("write")
async def delete_file(context: ToolContext, arguments: DeleteFile) -> str:
    workspace = context.workspace

    def plan() -> tuple[str, tuple[Change, ...], list[str]]:
        name, inside = _contents(workspace, arguments.path)
        secret = set(filter(Privacy(workspace.project).holds_secrets, inside.files))
        left = secret | {path for path in inside.folders if disk.is_unstored(path)}
        paths = sorted(inside.files.keys() - secret)
        changes = (Change.between(path, workspace.state(path), ABSENT) for path in paths)
        return name, tuple(changes), sorted(left)

    name, changes, left = await asyncio.to_thread(plan)
    await context.change(changes, "Delete")
    if left:
        return (
            f"Deleted {count(len(changes), 'file')} in {name}. Secrets, installed packages and "
            f"repositories are left: {', '.join(left[:20])}."
        )
    return f"Deleted {name} ({count(len(changes), 'file')})."


class MoveFile(Arguments):
    """Move or rename a file or folder. Never replaces a file."""

    path: str
    to: str

    def summary(self) -> str:
        return f"{self.path} → {self.to}"


@tool("write")
async def move_file(context: ToolContext, arguments: MoveFile) -> str:
    workspace = context.workspace
    source, inside = await asyncio.to_thread(_contents, workspace, arguments.path)
    target = workspace.name(arguments.to, write=True)
    if f"{target}/".startswith(f"{source}/") and source not in inside.files:
        raise ToolError(f"{source} cannot be moved into itself.")
    changes = await asyncio.to_thread(_moves, workspace, inside, source, target)
    await context.change(changes, "Move")
    return f"Moved {source} to {target}. Update whatever refers to it."


def _moves(workspace: Workspace, inside: disk.Tree, source: str, target: str) -> tuple[Change, ...]:
    privacy, changes = Privacy(workspace.project), []
    for old in sorted([*inside.files, *inside.folders]):
        new = target + old.removeprefix(source)
        if disk.lstat(workspace.root, new):
            raise ToolError(f"{new} exists. Delete it first, or give another full path.")
        if old in inside.folders:
            changes.append(Change.folder_move(old, new))
            continue
        if not any(map(is_secret, old.split("/"))):
            if privacy.holds_secrets(old):
                raise ToolError(f"{old} seems to hold secrets, so only the user may move it.")
            workspace.name(str(PurePosixPath(new).parent), write=True)
        state = workspace.state(old)
        changes += [Change.between(old, state, ABSENT), Change.between(new, ABSENT, state)]
    return tuple(changes)


TOOLS = (write_file, edit_file, delete_file, move_file)
