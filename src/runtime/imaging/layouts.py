"""What a user says about a picture that has no JSON: how it is cut, and what its clips are."""

from dataclasses import dataclass

from ..records.errors import UsageError
from .clip_lists import ClipRequest, parse_clips
from .steps import parse_grid, parse_size


@dataclass(frozen=True)
class Layout:
    grid: tuple[int, int] | None = None
    frame: tuple[int, int] | None = None
    margin: int = 0
    spacing: int = 0
    clips: tuple[ClipRequest, ...] = ()
    fps: float | None = None

    @property
    def cuts(self) -> bool:
        return bool(self.grid or self.frame)


def parse_layout(
    grid: str, frame: str, margin: int, spacing: int, clips: str, fps: float | None
) -> Layout:
    size = None
    if frame.strip():
        width, height = parse_size(frame)
        size = width or height or 1, height or width or 1
    cells = parse_grid(grid) if grid.strip() else None
    layout = Layout(cells, size, margin, spacing, parse_clips(clips), fps or None)
    if (margin or spacing) and not layout.cuts:
        raise UsageError("A margin or spacing needs a grid, such as 4x2, or a frame size.")
    return layout
