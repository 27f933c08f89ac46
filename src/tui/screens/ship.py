"""What has been proved about the game, what stands between it and shipping, and its package."""

from textual.binding import Binding

from ...runtime.records.commands import Check
from ...runtime.records.errors import EXPECTED, PastLimits, explain
from ...runtime.studio.app_operations import Package, PackageOutput
from ...runtime.studio.history.versions import Version
from ...runtime.studio.operations import UserContext
from ...runtime.studio.readiness import download_command, headline, shipping_facts, version_status
from ..formatting import display_path, elapsed, now, truncate
from ..keymap import load_keymap
from ..session import Session, SessionUpdate, Subscriber
from ..theme import Tone
from ..typed_paths import typed_path
from ..widgets.blocks import Block, heading, marked, paragraph
from ..widgets.document import Document
from .page import ColumnPage

SECTIONS: dict[str, tuple[str, str, Tone]] = {
    "obstacle": ("In the way", "✗", "error"),
    "proved": ("Proved", "✓", "success"),
    "advice": ("Worth a look", "!", "warning"),
    "plain": ("The game", "·", "muted"),
}


class ShipScreen(Subscriber, ColumnPage):
    TITLE = "Ship"
    AUTO_FOCUS = "Document"
    BINDINGS = [
        Binding("enter,z", "package", "Package", id="ship.package"),
        Binding(
            "Z", "package(True)", "Package past itch.io's limits", id="ship.anyway", show=False
        ),
        Binding("c", "copy", "Copy", id="ship.copy"),
        Binding("t,f6", "playtest", "Playtest", id="ship.playtest"),
    ]

    def __init__(self, session: Session, version: Version | None = None) -> None:
        super().__init__(session)
        self._version = version
        self._document = Document()
        self.body = [self._document]
        self._result: PackageOutput | None = None
        self._file = ""
        """As last given to /package, for another try."""
        self._checking = False
        self._packaging = self._step_began = ""
        """The step that packaging is at, if any, and when that began."""
        self._facts: list[Block] = []

    async def session_updated(self, update: SessionUpdate) -> None:
        checking = bool(self.session.activity.checking)
        if update.status or checking != self._checking:
            self._checking = checking
            await self._fill()

    @property
    def _is_open(self) -> bool:
        """Packaging goes on after the user has left this screen."""
        return self in self.session.app.screen_stack and self._document.is_attached

    async def _fill(self) -> None:
        viewer, version = self.session.viewer, self._version
        try:
            status = await (version_status(viewer, version) if version else viewer.status())
            facts = await shipping_facts(viewer, status)
        except EXPECTED as error:
            if self._is_open:
                self._document.show([marked("✗", "error", str(explain(error)))])
            return
        if not self._is_open:
            return
        blocks = self._package_blocks()
        if not blocks and not self._packaging:
            blocks.append(paragraph(headline(facts, status, is_current=not version), "strong"))
        for standing, (title, mark, tone) in SECTIONS.items():
            if texts := [truncate(fact.text, 1000) for fact in facts if fact.standing == standing]:
                blocks += [heading(title), *(marked(mark, tone, text) for text in texts)]
        self._facts = blocks
        self._show()
        self.retitle(note=f"revision {status.revision[:8]}" if status.revision else "")

    def _show(self) -> None:
        """The facts, under what is being done and for how long."""
        activity, doing = self.session.activity, []
        if self._packaging:
            doing.append(f"{self._packaging}  {elapsed(self._step_began)}")
        if activity.checking:
            clock = "" if self._packaging else f"  {elapsed(activity.checking)}"
            doing.append(activity.playing.capitalize() + clock)
        self.tick_while(bool(doing), 1, self._show)
        self._document.show([*(marked("●", "primary", text) for text in doing), *self._facts])

    def _package_blocks(self) -> list[Block]:
        if self._result is None:
            return []
        package = self._result.package
        blocks = [
            paragraph("✓ Packaged", "success"),
            paragraph(truncate(package.path.name), "strong"),
            paragraph(f"in {display_path(package.path.parent)}"),
        ]
        for text in filter(None, (self._result.shown, package.play_summary)):
            blocks.append(paragraph(text, "muted"))
        blocks += [marked("·", "muted", note) for note in package.notes]
        blocks += [marked("!", "warning", warning) for warning in self._result.warnings]
        if command := download_command(package.path):
            advice = paragraph("To fetch it, run this on your own machine:", "muted", gap=True)
            blocks += [advice, paragraph(command, "accent")]
        return blocks

    def _show_step(self, step: str) -> None:
        self._packaging, self._step_began = step, now().isoformat()
        if self._is_open:
            self._show()

    async def package(self, name: str = "", anyway: bool = False) -> None:
        if self._packaging:
            return
        operation = Package(
            out=str(typed_path(name, self.session.root)) if name else "",
            version=self._version.number if self._version else None,
            anyway=anyway,
        )
        self._file, self._result = name, None
        self._packaging, self._step_began = "Packaging it", now().isoformat()
        if self._is_open:
            self.refresh_bindings()
        try:
            await self.session.reload_project()
            await self._fill()
            context = UserContext.of(self.session.viewer, on_step=self._show_step)
            self._result = await operation.run(context)
        except PastLimits as error:
            key = load_keymap().get("ship.anyway", "Z")
            way = f"For another host, press {key} on the Ship screen."
            raise PastLimits(f"{error} {way}") from None
        finally:
            self._packaging = ""
            if self._is_open:
                await self._fill()
                self.refresh_bindings()
            elif result := self._result:
                lines = [f"Packaged: {display_path(result.package.path)}", *result.package.notes]
                self.session.app.show_message("\n".join([*lines, *result.warnings]))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        idle = not self._packaging
        offered = {"copy": self._result, "playtest": idle and not self._version, "package": idle}
        return bool(offered.get(action, True))

    def action_package(self, anyway: bool = False) -> None:
        self.app.run_task(self.package(self._file, anyway))

    def action_copy(self) -> None:
        if self._result:
            path = self._result.package.path
            self.app.copy(download_command(path) or str(path))

    def action_playtest(self) -> None:
        self._result = None
        self.app.run_task(self.session.send(Check(conversation=self.session.conversation)))
