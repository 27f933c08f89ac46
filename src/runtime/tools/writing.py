"""Tools that change the project's files."""

from ..records.base import new_id
from ..records.errors import ToolError
from ..records.text import count
from ..workspace.workspace import Workspace
from .context import ToolContext
from .reading import files_under, read_existing
from .tool import Arguments, tool

MAX_WRITTEN_BYTES = 5 << 20


def _encode(text: str) -> bytes:
    """Bytes that were not UTF-8 in the file go back as they were."""
    content = text.encode("utf-8", "surrogateescape")
    if len(content) > MAX_WRITTEN_BYTES:
        raise ToolError(f"That is past the limit of {MAX_WRITTEN_BYTES >> 20} MB. Split the file.")
    return content


class WriteFile(Arguments):
    """Create a file, or replace all of it. Folders are made as needed."""

    path: str
    content: str


@tool("write")
async def write_file(context: ToolContext, arguments: WriteFile) -> str:
    name = context.workspace.name(arguments.path, write=True)
    await context.write({name: _encode(arguments.content)})
    return f"Wrote {name} ({count(len(arguments.content.splitlines()), 'line')})."


class EditFile(Arguments):
    """Replace `old` with `new` in a file. `old` must match one place, unless `all` is true."""

    path: str
    old: str
    new: str
    all: bool = False


@tool("write")
async def edit_file(context: ToolContext, arguments: EditFile) -> str:
    from ..workspace.edits import replace

    name = context.workspace.name(arguments.path, write=True)
    content = read_existing(context.workspace, name)
    text = content.decode("utf-8", "surrogateescape")
    edited = replace(text, arguments.old, arguments.new, everywhere=arguments.all)
    if edited == text:
        raise ToolError("That edit changes nothing: `new` is what the file already holds.")
    await context.write({name: _encode(edited)}, "Edit", in_place=True)
    if not arguments.all:
        return f"Edited {name}."
    mark = new_id()  # `old` may match loosely, so only `replace` knows where
    places = replace(text, arguments.old, mark, everywhere=True).count(mark)
    return f"Edited {name} in {count(places, 'place')}."


def _file_or_folder(workspace: Workspace, name: str) -> dict[str, bytes]:
    if name == ".":
        raise ToolError("That is the whole project. Name a file or a folder in it.")
    names = files_under(workspace, name) if (workspace.root / name).is_dir() else [name]
    return {file: read_existing(workspace, file) for file in names}


class DeleteFile(Arguments):
    """Delete a file, or the files in a folder."""

    path: str


@tool("write")
async def delete_file(context: ToolContext, arguments: DeleteFile) -> str:
    name = context.workspace.name(arguments.path, write=True)
    files = _file_or_folder(context.workspace, name)
    await context.write(dict.fromkeys(files), "Delete")
    return f"Deleted {name} ({count(len(files), 'file')})."


class MoveFile(Arguments):
    """Move or rename a file or folder. Never replaces a file."""

    path: str
    to: str

    def summary(self) -> str:
        return f"{self.path} → {self.to}"


@tool("write")
async def move_file(context: ToolContext, arguments: MoveFile) -> str:
    workspace = context.workspace
    source, target = (workspace.name(path, write=True) for path in (arguments.path, arguments.to))
    files = _file_or_folder(workspace, source)
    moved = {target + name.removeprefix(source): content for name, content in files.items()}
    for name in moved:
        if (workspace.root / name).exists():
            raise ToolError(f"{name} exists. Delete it first, or give another full path.")
    await context.write({**dict.fromkeys(files), **moved}, "Move")
    return f"Moved {source} to {target}. Update whatever refers to it."


TOOLS = (write_file, edit_file, delete_file, move_file)
