"""A project's name: its idea at first, then its game's title, until the user gives it another."""

import html
import re

from ..records.events import RunStarted, VersionCreated
from ..records.text import one_line, printable
from ..settings.project import load_project, update_project
from ..store.log import Log
from ..workspace.workspace import Workspace

_RUNS_RECALLED = 50
_VERSIONS_RECALLED = 4
"""More than the last, since an undo brings an earlier title back and leaves the name."""


def as_name(text: str) -> str:
    return one_line(printable(text), 48)


def game_title(workspace: Workspace, revision: str) -> str:
    """That of its page. Empty when there is none."""
    page = workspace.objects.files(revision).get(workspace.project.page)
    title = page and re.search(r"(?i)<title>([^<]*)", page.read_text("utf-8", "replace"))
    return as_name(html.unescape(title[1])) if title else ""


async def follow_title(workspace: Workspace, log: Log, revision: str) -> None:
    name, title = load_project(workspace.root).settings.name, game_title(workspace, revision)
    if title in ("", name):
        return
    starts = await log.bodies(RunStarted, last=_RUNS_RECALLED)
    versions = await log.bodies(VersionCreated, last=_VERSIONS_RECALLED)
    ideas = (as_name(start.text) for start in starts)
    if name in ideas or any(name == game_title(workspace, each.revision) for each in versions):
        update_project(workspace.root, name=title)
