"""Chooses how large a streamed game is drawn: as large as there is room and time for."""

import math
from dataclasses import dataclass

from .bitmaps import Encoding
from .terminal import Pair

MAX_SIZE = (1280, 720)
MIN_PAGE = (640, 360)
DENSE_CELL = 28
"""From this cell height the screen is taken to be dense, and each pixel is drawn twice as large."""
MIN_SCALE = 0.25
MIN_SCALE_ON_FAST_LINK = 0.6
"""On a fast link, slow frames mean a busy machine, and a tiny picture would hardly help."""
SLOW_FPS, AIMED_FPS, AMPLE_FPS = 15, 20, 32
SHRINK_AFTER, GROW_AFTER = 0.8, 3.0
LULL_SECONDS = 0.5


@dataclass(frozen=True)
class Framing:
    cells: Pair
    capture: Pair
    """The size in pixels that the browser is asked for."""
    page: Pair
    """The window that the game is given, which stays the same while the picture shrinks."""


def frame(room: Pair, encoding: Encoding, scale: float = 1, window: Pair | None = None) -> Framing:
    """The sizes for a game in `room` cells, between 4:3 and 21:9 in shape, or in that of a
    `window` whose size is fixed."""
    narrowest, widest = (window, window) if window else ((4, 3), (21, 9))
    cell = encoding.cell
    density = 2 if cell[1] >= DENSE_CELL else 1
    width, height = room[0] * cell[0] / density, room[1] * cell[1] / density
    height = min(height, width * narrowest[1] / narrowest[0])
    width = min(width, height * widest[0] / widest[1])
    fit = min(1, MAX_SIZE[0] / width, MAX_SIZE[1] / height)

    def cells(share: float) -> Pair:
        columns, rows = width * density / cell[0] * share, height * density / cell[1] * share
        return max(int(columns + 1e-6), 1), max(int(rows + 1e-6), 1)

    def pixels(cells: Pair) -> Pair:
        return max(cells[0] * cell[0] // density, 1), max(cells[1] * cell[1] // density, 1)

    page = pixels(cells(fit))
    enlarge = max(1, MIN_PAGE[0] / page[0], MIN_PAGE[1] / page[1])
    page = window or (round(page[0] * enlarge), round(page[1] * enlarge))
    if encoding.protocol == "blocks":
        shown = cells(scale)
        return Framing(shown, (shown[0] * 3, round(shown[0] * 3 * page[1] / page[0]) or 1), page)
    return Framing(cells(fit * scale), pixels(cells(fit * scale)), page)


class Scale:
    """Shrinks the picture while frames take too long to send, and slowly grows it back."""

    def __init__(self) -> None:
        self.value = 1.0
        self._trend = 0
        self._since = self._last = 0.0
        self._frames = 0

    def reset_if_idle(self, now: float) -> None:
        """Nothing is moving, so there is time for the full size."""
        if now - self._last > GROW_AFTER:
            self.value = 1.0

    def record(self, seconds: float, now: float, fast_link: bool = False) -> None:
        """`seconds` is what a frame has lately cost."""
        trend = 0
        if seconds > 1 / SLOW_FPS:
            trend = -1
        elif seconds < 1 / AMPLE_FPS:
            trend = 1
        # A game that draws now and then is not held up, however long each frame takes.
        lull, self._last = now - self._last > LULL_SECONDS + 2 * seconds, now
        if lull or trend != self._trend:
            self._trend, self._since, self._frames = trend, now, 0
        self._frames += 1
        delay = SHRINK_AFTER if trend < 0 else GROW_AFTER
        if trend and self._frames >= 4 and now - self._since >= delay:
            # The cost goes with the area.
            factor = min(math.sqrt(1 / AIMED_FPS / max(seconds, 1e-4)), 1.5)
            smallest = MIN_SCALE_ON_FAST_LINK if fast_link else MIN_SCALE
            self.value = min(max(self.value * factor, smallest), 1)
            self._since, self._frames = now, 0
