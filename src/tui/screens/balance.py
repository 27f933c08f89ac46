"""Measures the game's balance, and shows the plot or the same figures as text."""

import asyncio

from textual.binding import Binding

from ...runtime.records.errors import EXPECTED, explain
from ...runtime.studio.app_operations import Balance, BalanceOutput
from ...runtime.studio.operations import UserContext
from ..session import Session
from ..widgets.blocks import Block, code_blocks, marked, paragraph
from ..widgets.document import Document
from ..widgets.picture import Picture
from .page import Page


class BalanceScreen(Page):
    TITLE = "Balance"
    AUTO_FOCUS = "Document"
    DEFAULT_CSS = """
    BalanceScreen > Document { margin-top: 1; }
    BalanceScreen > Picture { display: none; height: 3fr; }
    BalanceScreen.-plot > Picture { display: block; }
    """
    BINDINGS = [Binding("p", "switch", "Plot or table", id="balance.switch")]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._picture, self._document = Picture(), Document()
        self.body = [self._picture, self._document]
        self._output: BalanceOutput | None = None

    def on_mount(self) -> None:
        self.app.start_pictures(self)
        self.run_worker(self._measure())  # leaving the screen cancels it

    async def _measure(self) -> None:
        self._show_progress("starting")
        try:
            await self._session.reload_project()
            context = UserContext.of(self._session.viewer, on_stage=self._show_progress)
            output = await Balance().run(context)
        except EXPECTED as error:
            self._document.show([marked("✗", "error", str(explain(error)))])
            return
        self._picture.show(plot := await asyncio.to_thread(output.plot))
        await self.app.capabilities.known.wait()
        self._output = output
        # In blocks of colour, the plot's words cannot be read.
        self._show(bool(plot) and self.app.capabilities.encoding.protocol != "blocks")
        self.refresh_bindings()

    def _show_progress(self, progress: str) -> None:
        note = paragraph("It takes five minutes at most. Escape stops it.", "muted", gap=True)
        self._document.show([marked("●", "primary", f"Playing it: {progress}"), note])

    def _show(self, as_plot: bool) -> None:
        if not (output := self._output):
            return
        self.set_class(as_plot, "-plot")
        blocks: list[Block] = [paragraph(output.report.summary, "strong")]
        blocks += [marked("!", "warning", note.removeprefix("- ")) for note in output.notes]
        if output.bars and not as_plot:
            blocks += code_blocks("\n".join(output.bars), numbered=False)
        self._document.show(blocks)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "switch" or self._picture.source is not None

    def action_switch(self) -> None:
        self._show(not self.has_class("-plot"))
