"""The workbench's top bar, with its tabs, and its status line."""

from collections.abc import Callable, Sequence

from rich.cells import cell_len
from rich.style import Style
from textual import events
from textual.strip import Strip

from ...runtime.records.text import money
from ...runtime.studio.activity import Activity
from ..formatting import short_number, truncate
from ..session import Session
from ..theme import Theme
from ..widgets.canvas import Canvas
from ..widgets.lines import BLANK, fit, line, spaced, spread

_UNDERLINE = Style(underline=True)
Tab = tuple[str, str, bool]
"""Its title, its badge, and whether it is the one shown."""


def verification_badge(session: Session, theme: Theme, room: int) -> Strip:
    """What has been proved about the game as it stands, in the longest form that has `room`."""
    if (status := session.status) is None or status.revision is None:
        return BLANK
    if status.playtest and status.verified:
        report, version = status.playtest.report, f" v{status.version}" if status.version else ""
        shown = report.shown if report.beaten else report.shown_briefly
        forms = [f"verified{version} · {each}" for each in (shown, report.shown_briefly)]
        forms.append(f"{version} {report.shown_briefly}".strip())
        forms.append(f"verified{version}")
        words = next((form for form in forms if cell_len(form) + 2 <= room), forms[-1])
        mark, style = "✓", theme.success
    elif status.playtest and status.playtest.report.verdict == "fail":
        mark, words, style = "✗", "playtest failed", theme.error
    elif status.playtest:
        mark, words, style = "!", "not verified", theme.warning
    elif session.activity.checking:
        mark, words, style = "●", "being played", theme.primary
    elif session.last_playtest:
        mark, words, style = "!", "playtest stale", theme.warning
    else:
        mark, words, style = "○", "not played", theme.muted
    return line((mark if room < 18 else f"{mark} {words}", style))


class TopBar(Canvas):
    DEFAULT_CSS = "TopBar { height: 1; padding: 0 1; background: $surface; }"

    def __init__(
        self, session: Session, tabs: Callable[[], Sequence[Tab]], choose: Callable[[str], None]
    ) -> None:
        super().__init__()
        self._session, self._tabs, self._choose = session, tabs, choose
        self._ends: list[tuple[int, str]] = []

    def draw(self, width: int, theme: Theme) -> list[Strip]:
        session, self._ends = self._session, []
        name = truncate(session.viewer.project.settings.name)
        if not (tabs := self._tabs()):
            left = line(("Playloom", theme.title), (" › ", theme.muted), (name, theme.strong))
            if not session.title.startswith(name.rstrip("…")):
                left = Strip.join([left, line((f" › {truncate(session.title)}", theme.muted))])
            room = max(width - left.cell_length - 2, width // 2)
            return [spread(left, verification_badge(session, theme, room), width)]
        left, roomy = BLANK, width >= 60
        for title, badge, shown in tabs:
            text = f"{title} {badge}".strip() if roomy else title
            if badge == "?" and not roomy:
                text += badge
            style = theme.title + _UNDERLINE if shown else theme.muted
            left = Strip.join([left, line((text, style), ("   " if roomy else " ", theme.text))])
            self._ends.append((left.cell_length, title.lower()))
        room = width - left.cell_length
        right = verification_badge(session, theme, room)
        named = fit(line((name, theme.strong)), room - right.cell_length - 2)
        if room - right.cell_length > min(cell_len(name) + 1, 12):
            right = spaced(named, right)
        return [Strip.join([left, line((" " * (room - right.cell_length), theme.text)), right])]

    def on_click(self, event: events.Click) -> None:
        if title := next((title for end, title in self._ends if event.x <= end), None):
            self._choose(title)


ALLOWED = {"ask": "asks first", "edits": "edits allowed", "all": "all allowed"}


def status_line(session: Session, width: int, theme: Theme) -> list[Strip]:
    options, settings = session.options, session.app.settings
    model = options.model or settings.model
    mode: str = (options.mode or settings.mode) if model else "remix"
    approve = options.approve or settings.approve
    if session.run.live and (start := session.activity.start):
        model, mode, approve = start.model, start.mode, start.approve
    roomy = width >= 70
    model = truncate(model or "no model")
    if options.plan_first and roomy:
        mode += " · plan first"
    allowed = ALLOWED[approve] if roomy else approve
    style = theme.warning if approve == "all" else theme.muted
    choices = line((f" · {mode} · ", theme.muted), (allowed, style))
    right = _usage(session.activity, width, theme)
    named = line((model if roomy else model.rpartition("/")[2], theme.text))
    named = fit(named, width - choices.cell_length - right.cell_length - 2)
    return [spread(Strip.join([named, choices]), right, width)]


def _usage(activity: Activity, width: int, theme: Theme) -> Strip:
    """The context, tokens and cost; with little room, only the one that matters most."""
    context, roomy = activity.context or 0, width >= 70
    is_filling = context > 0.7
    used = [f"context {context:.0%}"] if context else []
    if context >= 1:
        used = ["context full, to be compacted" if width >= 100 else "context full"]
    if activity.tokens and (roomy or not used):
        used.append(f"{short_number(activity.tokens)} tokens")
    if activity.dollars and roomy:
        used.append(money(activity.dollars))
    elif activity.dollars and not is_filling:
        used = [money(activity.dollars)]
    return line((" · ".join(used), theme.warning if is_filling else theme.muted))
