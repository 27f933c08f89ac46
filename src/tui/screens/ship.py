"""What has been proved about the game, what stands between it and shipping, and its package."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical

from ...runtime.records.commands import Check
from ...runtime.records.errors import EXPECTED, explain
from ...runtime.records.events import PlaytestFinished
from ...runtime.settings.login import ssh_login
from ...runtime.studio import views
from ...runtime.studio.readiness import shipping_facts
from ...runtime.studio.shipping import Shipped, ship
from ...runtime.studio.verifying import verify
from ..session import News, Session
from ..theme import Tone
from ..typed_paths import typed_path
from ..widgets.blocks import Block, heading, marked, paragraph
from ..widgets.document import Document
from ..wording import brief, place
from .column import Column

SECTIONS: dict[str, tuple[str, str, Tone]] = {
    "obstacle": ("In the way", "✗", "error"),
    "proved": ("Proved", "✓", "success"),
    "advice": ("Worth a look", "!", "warning"),
}


class ShipScreen(Column):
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

    def __init__(self, session: Session, version: views.Version | None = None) -> None:
        super().__init__()
        self._session, self._version = session, version
        self._document = Document()
        self._shipped: Shipped | None = None
        self._checking = self._packaging = False

    def body(self) -> ComposeResult:
        yield Vertical(self._document, id="column")

    async def on_mount(self) -> None:
        self._session.listen(self, self._hear)
        await self._fill()

    async def _hear(self, news: News) -> None:
        checking = bool(self._session.activity.checking)
        if news.status or checking != self._checking:
            self._checking = checking
            await self._fill()

    async def _status(self) -> views.Status:
        if (version := self._version) is None:
            return self._session.status or await self._session.viewer.status()
        where = {"revision": version.revision}
        playtest = await self._session.log.latest(PlaytestFinished, where=where)
        return views.Status(views.RunView(), version.revision, playtest, version.number)

    async def _fill(self) -> None:
        try:
            status = await self._status()
            facts = await shipping_facts(self._session.viewer, status)
        except EXPECTED as error:
            self._document.show([marked("✗", "error", str(explain(error)))])
            return
        ready = all(fact.standing != "obstacle" for fact in facts)
        title = "Ready to ship" if ready else "Not ready to ship"
        if ready and not status.playtest:
            title = "Not playtested" if self._version else "Packaging will playtest it first"
        blocks = self._package_blocks() or [paragraph(title, "strong")]
        if self._packaging:
            doing = "Playtesting it first" if self._checking else "Packaging it"
            blocks = [marked("●", "primary", f"{doing}, then playing the package …")]
        elif self._checking:
            blocks.append(marked("●", "primary", "Playing it in a browser …", gap=True))
        for standing, (title, mark, tone) in SECTIONS.items():
            texts = [brief(fact.text, 1000) for fact in facts if fact.standing == standing]
            blocks += [heading(title)] * bool(texts) + [marked(mark, tone, text) for text in texts]
        self._document.show(blocks)
        self.retitle(note=f"revision {status.revision[:8]}" if status.revision else "")

    def _package_blocks(self) -> list[Block]:
        if (shipped := self._shipped) is None:
            return []
        blocks = [paragraph("✓ Packaged", "success"), paragraph(brief(shipped.path.name), "strong")]
        blocks.append(paragraph(f"in {place(shipped.path.parent)}"))
        blocks += [paragraph(shipped.account, "muted")] * bool(shipped.account)
        blocks += [marked("!", "warning", warning) for warning in shipped.warnings]
        if command := self._scp():
            blocks.append(
                paragraph("To fetch it, run this on your own machine:", "muted", gap=True)
            )
            blocks.append(paragraph(command, "accent"))
        return blocks

    def _scp(self) -> str | None:
        if self._shipped is None or (login := ssh_login()) is None:
            return None
        return login.fetching(self._shipped.path)

    async def package(self, name: str = "", anyway: bool = False) -> None:
        target = typed_path(name, self._session.root) if name else None
        number = self._version.number if self._version else None
        if self._packaging:
            return
        self._shipped, self._packaging = None, True
        try:
            await self._fill()
            if (await self._status()).playtest is None and not number:
                await verify(self._session.viewer)
            self._shipped = await ship(self._session.viewer, target, number, anyway)
        finally:
            self._packaging = False
            if self.is_attached:
                await self._fill()
                self.refresh_bindings()
            elif self._shipped:
                self._session.app.inform(f"Packaged: {place(self._shipped.path)}")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return {"copy": bool(self._shipped), "playtest": not self._version}.get(action, True)

    def action_package(self, anyway: bool = False) -> None:
        self.shell.attempt(self.package(anyway=anyway))

    def action_copy(self) -> None:
        if self._shipped:
            self.shell.copy(self._scp() or str(self._shipped.path))

    def action_playtest(self) -> None:
        self._shipped = None
        self.shell.attempt(self._session.send(Check(conversation=self._session.conversation)))
