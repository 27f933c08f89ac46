"""Keeps `kit/offline.js` in step with balance.json and the atlases, which file:// may not fetch."""

import asyncio
import json
import re
from codecs import BOM_UTF8
from collections.abc import Mapping
from contextlib import suppress

from ..assets import theme_atlases
from ..records.errors import EXPECTED, UsageError
from ..records.events import FilesChanged, VersionCreated
from ..records.text import json_problem
from ..store.log import Journal, Log
from ..workspace.file_lists import game_files
from ..workspace.workspace import Workspace
from .values import FILE

PATH = "kit/offline.js"
_HEADER = b"// Generated from balance.json, and read only on file://. Edit balance.json instead.\n"
_CALL = re.compile(rb"^applyBalance\((.*)\);(?=\r?$)", re.M)
_ATLASES = re.compile(rb"^K\.atlasCopies = .*;\r?\n", re.M)


def script(balance: bytes) -> bytes:
    """The whole copy, for a new game."""
    return _HEADER + _call(balance) + b"\n"


def refreshed(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """What to replace among a game's files, when it is packaged or its balance is written.

    Only the lines that hold the values are replaced, so that any other code in the copy stays.
    """
    copy = files.get(PATH, b"")
    if FILE not in files or not copy.removeprefix(BOM_UTF8).startswith(_HEADER.rstrip()):
        return {}
    if theme_atlases.THEME in files:
        copy = _with_atlases(copy, files)
    try:
        call = _call(files[FILE])
    except ValueError as error:
        raise UsageError(f"balance.json is not valid JSON: {json_problem(error)}.") from None
    for line in reversed(list(_CALL.finditer(copy))):
        with suppress(ValueError):
            json.loads(line[1])
            return {PATH: copy[: line.start()] + call + copy[line.end() :]}
    # A formatter or a person rewrote that line. A later call overrides its values.
    ending = b"\r\n" if b"\r\n" in copy else b"\n"
    return {PATH: copy.removesuffix(ending) + ending + call + ending}


def _with_atlases(copy: bytes, files: Mapping[str, bytes]) -> bytes:
    atlases = {}
    for path in _atlas_paths(files[theme_atlases.THEME]):
        with suppress(KeyError, ValueError):  # the playtest reports one that is missing or broken
            data = json.loads(files[path])
            # Agents read the copy, so listing a private file as an atlas must not put it there.
            if isinstance(data, dict) and data.keys() & {"frames", "textures"}:
                atlases[path] = data
    ending = b"\r\n" if b"\r\n" in copy else b"\n"
    text = json.dumps(atlases, separators=(",", ":")).encode()
    line = b"K.atlasCopies = %s;%s" % (text, ending) if atlases else b""
    header, newline, rest = _ATLASES.sub(b"", copy).partition(b"\n")
    return header + newline + line + rest


def _atlas_paths(theme: bytes) -> list[str]:
    return sorted(set(theme_atlases.listed(theme.decode(errors="replace"), "atlases").values()))


def _call(balance: bytes) -> bytes:
    return f"applyBalance({json.dumps(json.loads(balance))});".encode()


def copy_for(workspace: Workspace, balance: bytes) -> dict[str, bytes]:
    """The offline copy to write along with this balance, by project path, if the game has one."""
    prefix = workspace.project.game_prefix
    with suppress(*EXPECTED):  # the playtest reports broken JSON
        copy = workspace.read(prefix + PATH) or b""
        files = {FILE: balance, PATH: copy}
        if copy and (theme := workspace.read(prefix + theme_atlases.THEME)):
            files[theme_atlases.THEME] = theme
            shipped = game_files(workspace.project)
            for path in filter(shipped.__contains__, _atlas_paths(theme)):
                files[path] = workspace.read(prefix + path) or b""
        fresh = refreshed(files)
        return {prefix + path: content for path, content in fresh.items()}
    return {}


def _outdated(workspace: Workspace) -> dict[str, bytes]:
    """What to write if the copy differs from the balance on disk."""
    with suppress(*EXPECTED):
        if balance := workspace.read(workspace.project.game_prefix + FILE):
            fresh = copy_for(workspace, balance)
            return {path: data for path, data in fresh.items() if data != workspace.read(path)}
    return {}


async def refresh_in_run(workspace: Workspace, journal: Journal) -> None:
    """After a command or an external agent changed the balance. Undoing the run undoes this too."""
    if files := await asyncio.to_thread(_outdated, workspace):
        changes = await asyncio.to_thread(workspace.prepare, files)
        await journal.record(FilesChanged(changes=changes))
        await asyncio.to_thread(workspace.apply, changes)


async def refresh(workspace: Workspace) -> None:
    """After a hand edit. Only generated values change, so there is nothing for undo to list."""
    if files := await asyncio.to_thread(_outdated, workspace):
        with suppress(*EXPECTED):  # a project that is read-only can still be looked at
            await asyncio.to_thread(lambda: workspace.apply(workspace.prepare(files)))


async def refresh_unless_saved(workspace: Workspace, log: Log) -> None:
    """A game that is a saved version stays that version, until it is changed or played again."""
    if await asyncio.to_thread(_outdated, workspace):
        with suppress(*EXPECTED):
            same = {"revision": await workspace.revision() or ""}
            if not await log.latest(VersionCreated, where=same):
                await refresh(workspace)
