"""Searches the artists' packs, shows an item in motion, and adds it to the game."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial

from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.worker import Worker

from ...runtime.records.errors import EXPECTED, explain
from ...runtime.records.text import count
from ...runtime.studio import packs
from ...runtime.studio.operations import UserContext
from ..base_app import as_task
from ..screens.dialogs import Ask
from ..screens.split import TwoPanes
from ..session import Session
from ..widgets.blocks import Block, Row, marked, paragraph
from ..widgets.document import Document
from ..widgets.field import Field
from ..widgets.picture import Picture
from ..widgets.rows import Rows
from .views import Waveform

MAX_ROWS = 200
REST_SECONDS = 0.15
"""The cursor rests this long before an item is downloaded, so passing over it costs nothing."""
_NOTHING = "Nothing matches. Try a plainer word, such as knight, coin or music."


class PacksScreen(TwoPanes):
    TITLE = "Artists' packs"
    AUTO_FOCUS = "Field"
    DEFAULT_CSS = """
    PacksScreen #list { min-width: 34; }
    PacksScreen #list Field { margin: 0 1; }
    PacksScreen #item > Horizontal { height: 1fr; }
    PacksScreen #item > Document { height: 7; border-top: solid $border-blurred; }
    """
    BINDINGS = [
        Binding("a", "add(False)", "Add", id="packs.add"),
        Binding("n", "add(True)", "Add as", id="packs.add_as"),
        Binding("slash,ctrl+f", "search", "Search", id="packs.search"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rows, self.document = Rows(), Document()
        self.rows.always_marked = True
        self._search = Field(placeholder="knight, slime, battle music…")
        self._picture, self._waveform = Picture(loop=True), Waveform()
        self._waveform.display = False
        self._shown: packs.Item | None = None
        views = Horizontal(self._picture, self._waveform)
        self._item = Vertical(views, self.document, id="item", classes="box")
        listing = Vertical(self._search, self.rows, id="list", classes="box")
        self.body = [Horizontal(listing, self._item)]

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self._restart("search", partial(self._find, self._search.value))

    def _restart(self, group: str, work: Callable[[], Coroutine[None, None, None]]) -> Worker[None]:
        """Takes a function, since a coroutine that is cancelled before it starts warns."""
        return self.run_worker(work, group=group, exclusive=True)

    async def _find(self, query: str) -> None:
        with self.app.showing_errors():
            found = await asyncio.to_thread(packs.find, self.session.viewer.project, query)
            rows: list[Block] = [
                Row(item, item.name, item.kind, item.pack.name) for item in found[:MAX_ROWS]
            ]
            self.rows.fill(rows or [paragraph(_NOTHING, "muted")], found[0] if found else None)
            self.retitle(note=count(len(found), "item"))

    def on_input_submitted(self) -> None:
        self.set_focus(self.rows)

    @property
    def item(self) -> packs.Item | None:
        return self.rows.value if isinstance(self.rows.value, packs.Item) else None

    def on_rows_moved(self) -> None:
        if self._shown is not self.item:
            self._shown = self.item
            self.refresh_bindings()
            self._restart("item", partial(self._show, self.item))

    async def _show(self, item: packs.Item | None) -> None:
        self._item.border_title = Content(item.id if item else "")
        self._picture.display, self._waveform.display = True, False
        self._picture.placeholder = "Loading…" if item else ""
        self._picture.show(None)
        if not item:
            self.document.show([])
            return
        terms = paragraph(f"{item.pack.licence}. {item.pack.credit}", "muted")
        self.document.show(facts := [paragraph(item.about), terms])
        await asyncio.sleep(REST_SECONDS)
        try:
            preview = await packs.preview(item)
        except EXPECTED as error:
            self._picture.placeholder = "No preview"
            self._picture.show(None)
            self.document.show([marked("✗", "error", str(explain(error))), *facts])
            return
        if isinstance(preview, bytes):
            self._picture.show(preview)
        else:
            self._waveform.levels = preview
            self._picture.display, self._waveform.display = False, True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self.item) if action == "add" else super().check_action(action, parameters)

    def action_search(self) -> None:
        self.remove_class("-reading")
        self.set_focus(self._search)

    def action_back(self) -> None:
        if self._search.has_focus:
            self.dismiss()
        else:
            super().action_back()

    @as_task
    async def action_add(self, ask_name: bool) -> None:
        if not (item := self.item):
            return
        hint = "The name of a stock picture or sound puts this in its place."
        name = await Ask(f"Add {item.name} as", detail=hint).ask() if ask_name else ""
        if name is None:
            return
        app, waiting = self.app, "A run is changing the game. This will be added when it ends."
        context = UserContext.of(self.session.viewer, on_wait=lambda: app.show_message(waiting))
        app.show_message(f"Adding {item.name}…")
        output = await packs.AddFromPacks(items=[f"{name}={item.id}"]).run(context)
        app.show_message(" ".join([f"Added {output.paths[0]}.", *output.changes.notes]))
