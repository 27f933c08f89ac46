"""A playtest in the chat: its verdict, its findings and its picture."""

from dataclasses import dataclass

from textual.strip import Strip

from ...runtime.records.events import PlaytestFinished
from ...runtime.records.playtest import Finding
from ...runtime.records.text import count
from ..formatting import truncate
from ..theme import Theme
from ..widgets.lines import box, indent, line, prose, wrap
from .entries import Entry

_PLAYTHROUGH = {
    "stages": "Every stage",
    "ending": "The ending",
    "stopped": "Where the player stopped",
    "phone-stages": "Every stage on a phone",
    "phone-ending": "The ending on a phone",
    "phone-stopped": "Where the player stopped on a phone",
}
"""Its pictures come first, under these titles."""


def _title(kind: str) -> str:
    return _PLAYTHROUGH.get(kind) or kind.replace("_", " ").capitalize()


@dataclass(eq=False)
class PlaytestEntry(Entry):
    result: PlaytestFinished
    prefix: str
    """The game's folder in the project."""

    def __post_init__(self) -> None:
        images = self.result.images
        kinds = dict.fromkeys([*(kind for kind in _PLAYTHROUGH if kind in images), *images])
        self.pictures = [
            images[kind].model_copy(update={"name": _title(kind)})
            for kind in kinds
            if images[kind].media_type.startswith("image/")
        ]

    @property
    def folds(self) -> bool:
        return bool(self.result.report.findings)

    def locations(self) -> list[tuple[str, int | None]]:
        findings = self.result.report.findings
        return list(dict.fromkeys((self.prefix + f.file, f.line) for f in findings if f.file))

    def source(self) -> str:
        return self.result.report.describe(self.prefix)

    def draw(self, width: int, theme: Theme) -> list[Strip]:
        report, inner = self.result.report, width - 4
        title, style = {
            "pass": ("✓ Playtest passed", theme.success),
            "fail": ("✗ Playtest failed", theme.error),
            "inconclusive": ("! Playtest inconclusive", theme.warning),
        }[report.verdict]
        rows = prose(truncate(report.summary, 600), theme.text, inner) if report.summary else []
        findings = report.findings[: None if self.expanded else 4]
        for finding in findings:
            rows += self._finding(finding, inner, theme)
        if more := len(report.findings) - len(findings):
            rows.append(line((f"… {count(more, 'more finding')}", theme.muted)))
        image = self.result.images.get("stages") or self.result.images.get("screenshot")
        rows += self.reserve(image, len(rows) + 1, width, 9)
        return box(line((title, style + theme.strong)), rows, style, width)

    def _finding(self, finding: Finding, width: int, theme: Theme) -> list[Strip]:
        mark, style = ("✗", theme.error) if finding.severity == "error" else ("!", theme.warning)
        pieces = [(truncate(finding.message, 2000 if self.expanded else 300), theme.text)]
        if finding.file:
            number = f":{finding.line}" if finding.line else ""
            pieces.append((f" {self.prefix}{truncate(finding.file)}{number}", theme.accent))
        if self.expanded:
            more = (text for text in (finding.stack, finding.remedy) if text)
            pieces += [(f"\n{text[:2000]}", theme.muted) for text in more]
        return indent(wrap(pieces, width - 2), (f"{mark} ", style))
