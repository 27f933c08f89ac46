"""One live panel by itself, for a side pane."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.strip import Strip

from ..runtime.records.events import RunStarted
from .chat.progress import Progress
from .chat.view import ChatView
from .formatting import truncate
from .panels.agents import AgentsPanel
from .panels.bars import verification_badge
from .panels.game import GamePanel
from .panels.plan import PlanPanel
from .session import Session, SessionUpdate, Subscriber
from .theme import Theme
from .typeahead import OrderedKeys
from .widgets.canvas import TextCanvas
from .widgets.hints import draw_hints
from .widgets.lines import fit, line, spread


class WatchScreen(Subscriber, Screen[None], OrderedKeys):
    DEFAULT_CSS = "WatchScreen > #title { height: 1; padding: 0 1; background: $surface; }"
    BINDINGS = [Binding("q,ctrl+c", "app.quit", "Quit")]

    def __init__(self, session: Session, panel: str) -> None:
        super().__init__(session)
        self._panel = panel
        self._title = TextCanvas(self._draw_title, id="title")

    def compose(self) -> ComposeResult:
        session = self.session
        yield self._title
        if self._panel == "chat":
            yield ChatView(session)
        elif self._panel == "preview":
            yield GamePanel(session, alone=True).remove_class("box")
        else:
            yield (PlanPanel if self._panel == "plan" else AgentsPanel)(session).remove_class("box")
        yield Progress(session)

    def on_game_left(self) -> None:
        self.app.exit()

    def session_updated(self, update: SessionUpdate) -> None:
        """It follows the conversation in which a run last started."""
        session = self.session
        self._title.redraw()
        for event in update.events:
            if isinstance(event.body, RunStarted) and event.conversation != session.conversation:
                session.app.run_task(session.switch(event.conversation))

    def _draw_title(self, width: int, theme: Theme) -> list[Strip]:
        name = truncate(self.session.viewer.project.settings.name)
        left = line((self._panel.capitalize(), theme.title), (f"  {name}", theme.muted))
        right = verification_badge(self.session, theme, max(width // 2, 18))
        if self._panel != "preview":  # there, the game has the keys and names them itself
            room = width - len(self._panel) - right.cell_length - 2
            right = Strip.join([draw_hints([("q", "quits  ")], room, theme), right])
        return [spread(fit(left, width - right.cell_length - 2), right, width)]
