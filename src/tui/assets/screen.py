"""The library: every picture and sound in the project, and what can be done to each."""

import asyncio
from collections.abc import Awaitable
from typing import get_args

from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.widgets import Input
from textual.worker import Worker

from ...runtime.records.commands import Undo
from ...runtime.records.errors import PlayloomError
from ...runtime.records.events import VersionCreated
from ...runtime.records.text import count
from ...runtime.studio.app_operations import Changes, GenerateArt
from ...runtime.studio.assets import Asset, Kind, Library, can_generate_again, source_picture
from ...runtime.studio.operations import UserContext
from ...runtime.studio.verify import verify
from ..base_app import as_task
from ..screens.dialogs import Confirm
from ..screens.split import TwoPanes
from ..session import Session, SessionUpdate
from ..widgets.blocks import Block, paragraph
from ..widgets.field import Field
from ..widgets.rows import Rows
from .packs import PacksScreen
from .prompts import Job, Prompts
from .views import AssetRow, AssetView

_KINDS = (None, *get_args(Kind))
_NEEDS_AN_ASSET = ("edit", "compare", "use", "rename", "delete", "licence", "again")
_EMPTY = "No pictures or sounds yet. Press i to import some, or n to make one."


class _Declined(Exception):
    """The user chose not to pay."""


class AssetsScreen(TwoPanes):
    TITLE = "Assets"
    DEFAULT_CSS = "AssetsScreen #list { min-width: 34; } AssetsScreen #list Field { margin: 0 1; }"
    BINDINGS = [
        Binding("e", "do('edit')", "Edit", id="assets.edit"),
        Binding("u", "do('use')", "Use instead", id="assets.use"),
        Binding("full_stop", "clip(1)", "Clip", id="assets.next_clip"),
        Binding("comma", "clip(-1)", "Previous clip", show=False, id="assets.previous_clip"),
        Binding("t", "turn", "Turn", id="assets.turn"),
        Binding("c", "compare", "Compare", id="assets.compare"),
        Binding("i", "do('import_files')", "Import", id="assets.import"),
        Binding("p", "packs", "Packs", id="assets.packs"),
        Binding("slash,ctrl+f", "search", "Search", id="assets.search"),
        Binding("f", "filter", "Filter", id="assets.filter"),
        Binding("n", "do('generate')", "New", id="assets.generate"),
        Binding("a", "do('again')", "Again", id="assets.again"),
        Binding("r", "do('rename')", "Rename", id="assets.rename"),
        Binding("d,delete", "do('delete')", "Delete", id="assets.delete"),
        Binding("z", "undo", "Undo", id="assets.undo"),
        Binding("l", "do('licence')", "Licence", id="assets.licence"),
        Binding("s", "do('style')", "Style", id="assets.style"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.rows, self.view = Rows(), AssetView()
        self.document = self.view.facts
        self.rows.always_marked = True
        self._search = Field(placeholder="/ to search")
        self._library: Library | None = None
        self._versions: list[VersionCreated] = []
        self._kind: Kind | None = None
        self._comparing = False
        self._shown: object = None
        self._job: Job | None = None
        self._worker: Worker[None] | None = None
        listing = Vertical(self._search, self.rows, id="list", classes="box")
        self.body = [Horizontal(listing, self.view)]

    def session_updated(self, update: SessionUpdate) -> None:
        if update.status or update.files:
            self._reread()

    def _reread(self) -> None:
        self.run_worker(self._guarded(self._read()), group="library", exclusive=True)

    async def _guarded(self, work: Awaitable[None]) -> None:
        with self.app.showing_errors():
            await work

    async def _read(self, choose: str | None = None) -> None:
        library = await asyncio.to_thread(Library, self.session.viewer.project)
        versions = await self.session.viewer.log.bodies(VersionCreated)
        same = self._library and (self._library.files, self._library.assets, self._versions)
        if choose or same != (library.files, library.assets, versions):
            self._library, self._versions = library, versions
            self._fill(choose)

    def _fill(self, choose: str | None = None) -> None:
        if not (library := self._library):
            return
        found = library.search(self._search.value, self._kind)
        blocks: list[Block] = [AssetRow(self.rows, library, each) for each in found]
        nothing = paragraph("Nothing matches." if library.assets else _EMPTY, "muted")
        self.rows.fill(blocks or [nothing], choose)
        if self.is_attached:
            idle = count(len(found), self._kind or "asset")
            self.retitle(note=f"● {self._job.label}… esc cancels" if self._job else idle)

    @property
    def asset(self) -> Asset | None:
        return self.rows.selected.asset if isinstance(self.rows.selected, AssetRow) else None

    def on_rows_moved(self) -> None:
        asset, library = self.asset, self._library
        if self._shown == (wanted := (asset, library, self._comparing)):
            return
        self._shown = wanted
        self.refresh_bindings()
        if asset and library:
            show = self.view.show(library, asset, self._versions, self._comparing)
            self.run_worker(self._guarded(show), group="item", exclusive=True)
        else:
            self.workers.cancel_group(self, "item")
            self.view.clear()

    def on_input_changed(self) -> None:
        self._fill()

    def on_input_submitted(self) -> None:
        self.set_focus(self.rows)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        asset, action = self.asset, str(parameters[0]) if action == "do" else action
        if action in ("clip", "turn"):
            return self.view.has_clips if action == "clip" else self.view.has_directions
        if action not in _NEEDS_AN_ASSET:
            return super().check_action(action, parameters)
        if not (asset and self._library):
            return False
        return {
            "edit": asset.kind != "sound",
            "again": can_generate_again(asset),
            "compare": action == "compare" and source_picture(self._library, asset) is not None,
        }.get(action, True)

    def action_back(self) -> None:
        if self._job and self._worker:
            self._worker.cancel()
            is_paid = isinstance(self._job.operation, GenerateArt)
            caution = " It may still be charged for." if is_paid else ""
            self.app.show_message(f"Cancelled.{caution}")
            return
        if self._search.has_focus:
            self._search.clear()
        super().action_back()

    def action_search(self) -> None:
        self.remove_class("-reading")
        self.set_focus(self._search)

    def action_packs(self) -> None:
        self.app.push_screen(PacksScreen(self.session), lambda _: self._reread())

    def action_filter(self) -> None:
        self._kind = _KINDS[(_KINDS.index(self._kind) + 1) % len(_KINDS)]
        self._fill()

    def action_compare(self) -> None:
        self._comparing = not self._comparing
        self.on_rows_moved()

    def action_clip(self, steps: int) -> None:
        self._play(steps, 0)

    def action_turn(self) -> None:
        self._play(0, 1)

    def _play(self, clips: int, turns: int) -> None:
        if self.asset and self._library:
            play = self.view.play(self._library, self.asset, clips, turns)
            self.run_worker(self._guarded(play), group="item", exclusive=True)

    @as_task
    async def action_undo(self) -> None:
        self.app.show_message((await self.session.viewer.send(Undo())).message)
        await self._read()

    def action_do(self, name: str) -> None:
        """Ask the questions of the `Prompts` method with this name, and run its job."""
        if self._job:
            self.app.show_message(f"{self._job.label} is under way.")
        elif self._library:
            ask = getattr(Prompts(self._library), name)
            asking = ask(self.asset) if name in _NEEDS_AN_ASSET else ask()
            self._worker = self.app.run_task(self._run_job(asking), group="assets")

    async def _run_job(self, asking: Awaitable[Job | None]) -> None:
        if not (job := await asking):
            return
        viewer, app = self.session.viewer, self.app

        def on_wait() -> None:
            self._end(job)
            app.show_message("A run is changing the game. This will be done as soon as it ends.")

        context = UserContext.of(viewer, on_wait=on_wait, confirm_payment=self._confirm_payment)
        try:
            self._job = job
            self._fill()
            changes = (await job.operation.run(context)).changes
        except _Declined:
            return
        finally:
            self._end(job)
        again = ["Playing it again…"] if changes.replay else []
        app.show_message(" ".join([changes.summary, *changes.notes, *again]))
        if changes.problems:
            app.show_error(PlayloomError("\n".join(changes.problems[:5])))
        if self.is_attached:
            await self._show_result(changes)
        if changes.replay and (report := await verify(viewer, changes.summary)):
            if report.verdict == "pass":
                passed = "✓ It still passes its playtest, which cannot judge the look: play it."
                app.show_message(f"{passed} {report.shown_sentence}")
            else:
                app.show_error(PlayloomError(report.describe(viewer.project.game_prefix)))

    async def _confirm_payment(self, model: str, prompt: str) -> None:
        if not await Confirm(f"Pay {model} for one picture?", prompt[:700], "send").ask():
            raise _Declined

    def _end(self, job: Job) -> None:
        """Frees the screen for another job, and lets Escape close it."""
        if self._job is job:
            self._job = None
            self._fill()

    async def _show_result(self, changes: Changes) -> None:
        self._comparing = not changes.replay
        if changes.made:
            self._kind = None
            with self.prevent(Input.Changed):
                self._search.clear()
        # A swap lists its backup first.
        made = changes.made[::-1] if changes.replay else changes.made
        await self._read(made[0] if made else None)
