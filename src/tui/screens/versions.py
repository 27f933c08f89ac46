"""The game's versions, and what each run changed."""

from textual.binding import Binding

from ...runtime.records import events
from ...runtime.records.commands import Check, Command, NameVersion, Redo, Restore, Revert, Undo
from ...runtime.studio.history import diff
from ...runtime.studio.history.versions import Version, list_versions
from ..base_app import as_task
from ..formatting import short_time, truncate
from ..session import SessionUpdate
from ..widgets.blocks import Block, Row, diff_blocks, heading, paragraph
from .dialogs import Ask, Confirm, Pick
from .ship import ShipScreen
from .split import Shown, SplitPage

UNSAVED = "unsaved"
_NEEDS_A_VERSION = ("play", "compare", "name", "restore", "package")


class VersionsScreen(SplitPage):
    TITLE = "Changes and versions"
    BINDINGS = [
        Binding("p", "play", "Play", id="versions.play"),
        Binding("c", "compare", "Compare", id="versions.compare"),
        Binding("n", "name", "Name", id="versions.name"),
        Binding("r", "restore", "Restore", id="versions.restore"),
        Binding("z", "package", "Package", id="versions.package"),
        Binding("u", "undo", "Undo", id="versions.undo"),
        Binding("U", "redo", "Redo", id="versions.redo"),
    ]
    _versions: dict[object, Version] = {}
    """By number, oldest first."""

    async def session_updated(self, update: SessionUpdate) -> None:
        shown = events.VersionNamed | events.PlaytestStarted
        if update.status or any(isinstance(event.body, shown) for event in update.events):
            await self._fill()
            if self.rows.value == UNSAVED:
                self.reload()

    @property
    def _present(self) -> str | None:
        return self.session.status.revision if self.session.status else None

    async def _fill(self) -> None:
        versions = await list_versions(self.session.viewer.workspace, self.session.log)
        self._versions = {each.number: each for each in versions}
        now = self.session.status.version if self.session.status else None
        blocks: list[Block] = [heading("Versions", gap=False)]
        if self._present and now is None:
            playing = self.session.activity.checking
            detail = "being playtested" if playing else "not saved as a version"
            blocks.append(Row(UNSAVED, "Now", detail=detail, mark="○"))
        for each in reversed(versions):
            label = f"v{each.number} {truncate(each.name)}".strip()
            time, summary = short_time(each.time), truncate(each.summary)
            row = Row(each.number, label, time, summary, "✓", "success")
            row.aside = "now" if each.number == now else ""
            row.footnote = each.shown if each.beaten else each.shown.partition("; ")[2]
            if not each.verified:
                row.mark, row.tone, row.aside = "!", "warning", f"{row.aside} unverified".strip()
            blocks.append(row)
        if len(blocks) == 1:
            blocks.append(paragraph("None yet. A playtest that passes makes one.", "muted"))
        if runs := await diff.changed_runs(self.session.viewer):
            blocks.append(heading("Runs"))
        for run in runs:
            note = "undone" if run.undone else short_time(run.time)
            blocks.append(Row(run, truncate(run.text), note))
        self.rows.fill(blocks, now if self.rows.value is None else None)

    async def load(self, value: object) -> Shown:
        if isinstance(value, diff.ChangedRun):
            return value.text, _blocks(await diff.run_diff(self.session.viewer, value.run))
        new = self._versions.get(value)
        earlier = [each for each in self._versions.values() if not new or each.number < new.number]
        return await self._compare(earlier[-1] if earlier else None, new)

    async def _compare(self, old: Version | None, new: Version | None) -> Shown:
        """No `old` is an empty game, and no `new` the game as it stands."""
        title = f"v{new.number}" if new else "now"
        before, after = old.revision if old else None, new.revision if new else self._present
        text = await diff.revision_diff(self.session.viewer, before, after)
        return f"v{old.number} → {title}" if old else title, _blocks(text)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in _NEEDS_A_VERSION or self.rows.value in self._versions

    @as_task
    async def action_compare(self) -> None:
        version = self._versions[self.rows.value]
        rows = [Row(UNSAVED, "The game as it stands")]
        for each in reversed(self._versions.values()):
            if each != version:
                rows.append(Row(each, f"v{each.number}", aside=truncate(each.name or each.summary)))
        if not (other := await Pick(f"Compare v{version.number} with", rows).ask()):
            return
        if isinstance(other, Version):
            self.show(await self._compare(*sorted([version, other], key=lambda v: v.number)))
        else:
            self.show(await self._compare(version, None))
        self.read(True)

    @as_task
    async def action_name(self) -> None:
        version = self._versions[self.rows.value]
        text = await Ask(f"Name v{version.number}", version.name).ask()
        if text is not None:
            await self._send(NameVersion(number=version.number, name=truncate(text, 60)))

    @as_task
    async def action_restore(self) -> None:
        version = self._versions[self.rows.value]
        detail = "The game as it stands is saved first, so nothing is lost."
        if await Confirm(f"Restore v{version.number}?", detail, "restore").ask():
            await self._send(Restore(number=version.number))

    @as_task
    async def action_package(self) -> None:
        version = self._versions[self.rows.value]
        await self.app.push_screen(screen := ShipScreen(self.session, version))
        await screen.package()

    @as_task
    async def action_play(self) -> None:
        from ...runtime.studio.live_play import stored_game
        from ..play.screen import PlayScreen

        version = self._versions[self.rows.value]
        game = await stored_game(self.session.viewer, version.revision)
        self.app.push_screen(PlayScreen(self.session.root, game, hidden={"report"}))

    @as_task
    async def action_undo(self) -> None:
        """Undo the selected run or version. If it is not the latest change, ask which is meant."""
        value, version = self.rows.value, self._versions.get(self.rows.value)
        latest = await diff.latest_change(self.session.viewer)
        if isinstance(value, diff.ChangedRun):
            revert, what = Revert(run=value.run), value.text
            is_latest = latest and latest.target == value.run
        elif version:
            revert, what = Revert(number=version.number), version.summary
            is_now = version.revision == self._present
            is_latest = latest and latest.version == version.number and is_now
        else:
            await self._send(Undo())
            return
        rows = [Row(revert, "Only this change", "later ones stay")]
        if latest:
            undo = Undo(target=latest.target)
            if is_latest:
                await self._send(undo)
                return
            rows.append(Row(undo, "The latest change", truncate(latest.name)))
        chosen = await Pick("Undo which?", rows, None, truncate(what)).ask()
        if isinstance(chosen, Command) and await self._send(chosen) and chosen is revert:
            # No playtest has seen the game that this leaves.
            summary = f"Undid: {truncate(what)}"
            await self._send(Check(conversation=self.session.conversation, summary=summary))

    def action_redo(self) -> None:
        self.app.run_task(self._send(Redo()))

    async def _send(self, command: Command) -> bool:
        if (outcome := await self.session.send(command)) and outcome.message:
            self.app.show_message(outcome.message)
        return outcome is not None


def _blocks(text: str) -> list[Block]:
    return diff_blocks(text) or [paragraph("No file differs.", "muted")]
