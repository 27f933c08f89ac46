"""The recent projects, live."""

from pathlib import Path

from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.events import Resize

from ...runtime.records.errors import UsageError
from ...runtime.records.text import count
from ...runtime.studio.overview import Overview, Summary, forget_project, recent_roots
from ...runtime.studio.project_name import rename_project
from ...runtime.studio.projects import is_empty
from ..base_app import as_task
from ..formatting import STATES, display_path, short_time, truncate
from ..typed_paths import typed_path
from ..widgets.blocks import Row
from ..widgets.field import Filter
from ..widgets.picture import Picture
from ..widgets.rows import Rows
from .dialogs import Ask, Confirm
from .new_game import NewGameScreen
from .page import Page

POLL_SECONDS = 1
FIRST_BATCH = 12
"""How many are read before the screen shows. The rest come with the next poll."""
ROOM_FOR_PICTURE = 100


class ProjectsScreen(Page):
    TITLE = "Projects"
    DEFAULT_CSS = """
    ProjectsScreen > Horizontal { height: 1fr; padding: 1 1 0 1; }
    ProjectsScreen.-short > Horizontal { padding: 0; }
    ProjectsScreen Picture { width: 40%; height: 16; margin-left: 1; }
    """
    AUTO_FOCUS = "Filter"
    BINDINGS = [
        Binding("enter", "choose", "Open", id="projects.open", priority=True),
        Binding("ctrl+n", "new", "New", id="projects.new"),
        Binding("ctrl+o", "open_folder", "Folder", id="projects.folder"),
        Binding("f2", "rename", "Rename", id="projects.rename"),
        Binding("f8", "forget", "Forget", id="projects.forget"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._rows = Rows()
        self._filter = Filter(self._rows, "No projects yet.").add_class("box")
        self._picture = Picture(placeholder="No picture yet").add_class("box")
        self._overview = Overview()
        self._summaries: dict[Path, Summary] = {}
        self.body = [Horizontal(Vertical(self._filter, self._rows), self._picture)]

    async def on_mount(self) -> None:
        await self._poll(FIRST_BATCH)
        self._fill()
        self.set_interval(POLL_SECONDS, self._poll)

    def on_resize(self, event: Resize) -> None:
        self._picture.display = event.size.width >= ROOM_FOR_PICTURE

    async def _poll(self, limit: int | None = None) -> None:
        summaries = {root: await self._overview.summary(root) for root in recent_roots()[:limit]}
        if summaries != self._summaries:
            self._summaries = summaries
            self._fill()

    def _fill(self) -> None:
        self._filter.offer([_row(summary) for summary in self._summaries.values()])
        self.retitle(note=count(len(self._summaries), "project"))

    @property
    def _chosen(self) -> Summary | None:
        root = self._rows.value
        return self._summaries.get(root) if isinstance(root, Path) else None

    def on_rows_moved(self) -> None:
        picture = self._chosen.picture if self._chosen else None
        if picture != self._picture.source:
            self._picture.show(picture)

    def action_choose(self) -> None:
        if (chosen := self._chosen) and chosen.state == "moved":
            self.action_open_folder(chosen.root)
        elif chosen:
            self.app.run_task(self.app.navigator.open_project(chosen.root))

    on_rows_chosen = action_choose

    def action_new(self) -> None:
        self.app.push_screen(NewGameScreen())

    @as_task
    async def action_open_folder(self, moved: Path | None = None) -> None:
        if moved:
            text = await Ask("Where is it now?", display_path(moved)).ask()
        else:
            detail = "A project, a game of your own or its ZIP, or an empty folder."
            text = await Ask("Open a folder", display_path(Path.cwd()), detail).ask()
        if not text:
            return
        folder = typed_path(text)
        is_zip = folder.suffix.lower() == ".zip" and folder.is_file()
        if not (is_zip or folder.is_dir()):
            raise UsageError(f"There is no folder at {display_path(folder.absolute())}.")
        if not (is_zip or moved) and is_empty(folder):
            self.app.push_screen(NewGameScreen(folder))
        elif await self.app.navigator.open_game(folder) and moved and moved != folder.resolve():
            forget_project(moved)

    @as_task
    async def action_rename(self) -> None:
        if not (chosen := self._chosen):
            return
        if chosen.problem:
            raise UsageError(chosen.problem)
        if name := await Ask("Rename the project", chosen.name).ask():
            rename_project(chosen.root, name)
            await self._poll()

    @as_task
    async def action_forget(self) -> None:
        if chosen := self._chosen:
            detail = f"It leaves this list. Nothing in {display_path(chosen.root)} is deleted."
            if await Confirm(f"Forget {chosen.name}?", detail, "forget").ask():
                forget_project(chosen.root)
                await self._poll()


def _row(summary: Summary) -> Row:
    mark, tone, state = STATES[summary.state]
    facts = [state]
    if summary.state not in ("new", "moved", "damaged") or summary.verified:
        facts.append(f"verified, {summary.shown}" if summary.verified else "not verified")
    facts.append(display_path(summary.root))
    if summary.state == "damaged":
        facts.append(truncate(summary.problem))
    name, time = truncate(summary.name), short_time(summary.time)
    return Row(summary.root, name, time, " · ".join(facts), mark, tone)
