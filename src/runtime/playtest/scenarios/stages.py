"""Takes a page to the start of a stage, by replaying the inputs of the game's player."""

import asyncio
from dataclasses import dataclass

from ...browser.page import Page, Screen, Site, open_page
from ...records.text import first_few, one_line
from ...workspace.storage.objects import digest
from ..playthrough.known_inputs import known_inputs
from ..playthrough.play import PAUSE_FRAMES
from ..playthrough.player import Player
from ..playthrough.player_run import MAX_FRAMES, MINUTE, PLAYER_SECONDS, PlayerRun, Stop
from ..playthrough.progress import Mark
from ..playthrough.recording import Recording, load_recordings
from ..playthrough.replay import Replay
from .scenario_file import Scenario

END = "end"
"""In place of a stage's name: the win, or where the player stopped."""
_MAX_LISTED = 60
_ENDINGS = {
    "won": "won",
    "error": "failed",
    "hang": "hung",
    "aborted": "was cut off",
    "stalled": "stalled",
    "lost": "lost",
    "no-state": "had no state to read",
    "time": "ran out of time",
}


class StageNotReached(Exception):
    """Its message says why, as part of a sentence."""


@dataclass(frozen=True)
class _Route:
    recording: Recording
    stop: Stop

    @property
    def ending(self) -> str:
        detail = f" ({self.stop.detail})" if self.stop.detail else ""
        return f"the player {_ENDINGS[self.stop.cause]} {self.recording.progress().place}{detail}"

    @property
    def last_frame(self) -> int:
        """A run that is cut off has not counted the frames of its last stretch."""
        if self.stop.cause == "aborted":
            return self.recording.frames + PAUSE_FRAMES
        return max([self.recording.frames, *(held.frame for held in self.recording.inputs[-1:])])

    def start_of(self, name: str) -> Mark | None:
        """`None` for `END`, unless the game has a stage of that name."""
        marks = [mark for mark in self.recording.marks if mark.stage]
        alike = [mark for mark in marks if _folded(mark.stage or "") == _folded(name)]
        if alike:
            return next((mark for mark in alike if mark.stage == name), alike[0])
        if _folded(name) == END:
            return None
        names = first_few([*dict.fromkeys(mark.stage or "" for mark in marks)], _MAX_LISTED)
        raise StageNotReached(
            f"the playthrough has no stage `{one_line(name)}`. Its stages: {names or 'none'}. "
            f"At `{END}`, {self.ending}"
        )


class Stages:
    """For one game and player. It finds the inputs once for each seed and screen."""

    def __init__(self, player: Player | None = None, stored: bytes | None = None) -> None:
        """`stored` is a win's `playthrough` evidence. It is used if this same player made it."""
        self._player = player
        self._stored = stored
        self._routes: dict[tuple[int, Screen], _Route] = {}

    async def load(self, page: Page, start: Scenario) -> str:
        """Load the game afresh, go to where `start` begins, and let go of all input. Returns that
        place in words. Raises `StageNotReached`, with the game loaded all the same."""
        if not (start.stage and (player := self._player)):
            await page.load(start.seed, start.screen)
            if not start.stage:
                return "the title"
            name = one_line(start.stage)
            raise StageNotReached(f"the stage `{name}` cannot be reached with no player.js")
        seed, screen = start.seed, start.screen
        route = await self._route(page.site, player, seed, screen)
        try:
            place, arrived = await _follow(page, route, start.stage)
        except StageNotReached as error:
            raise StageNotReached(f"{error}{await _game_error(page, route)}") from None
        if not arrived and not route.recording.exact:
            route = self._routes[seed, screen] = await _run(page.site, player, seed, screen, True)
            place, arrived = await _follow(page, route, start.stage)
        if not arrived and route.start_of(start.stage):
            raise StageNotReached(f"the stage `{start.stage}` was not reached: {place}")
        return place if arrived else f"the end: {route.ending}, but {place}"

    async def _route(self, site: Site, player: Player, seed: int, screen: Screen) -> _Route:
        if known := self._routes.get((seed, screen)):
            return known
        stored = load_recordings(self._stored) if self._stored else {}
        if "desktop" in stored and stored["desktop"].player != digest(player.source.encode()):
            stored = {}
        route = _Route(*await known_inputs(site, player, stored, seed, screen))
        if screen == "phone" and route.stop.cause != "won":  # The desktop's inputs may win there.
            desktop = await self._route(site, player, seed, "desktop")
            if desktop.stop.cause == "won":
                won = desktop.recording
                limit = won.frames + 5 * PAUSE_FRAMES
                other = await _run(
                    site, Player.of_inputs(won.inputs), seed, screen, won.exact, limit
                )
                route = other if other.stop.cause == "won" else route
        self._routes[seed, screen] = route
        return route


async def _run(
    site: Site, player: Player, seed: int, screen: Screen, exact: bool, limit: int = MAX_FRAMES
) -> _Route:
    async with open_page(site) as page:
        run = PlayerRun(page, player, exact=exact, limit=limit)
        stop = await run.run(seed, screen, asyncio.get_running_loop().time() + PLAYER_SECONDS)
        return _Route(run.recording(), stop)


async def _follow(page: Page, route: _Route, stage: str) -> tuple[str, bool]:
    """Returns where it stands, and whether that is where the player stood."""
    mark, replay = route.start_of(stage), Replay(page, route.recording)
    progress, expected = replay.progress, mark or route.recording.progress()
    await replay.start()
    await replay.advance_to(mark.frame if mark else route.last_frame)
    await replay.let_go()
    if progress.stage != expected.stage or (not mark and progress.result != expected.result):
        return (
            f"in a fresh page the player's inputs go differently, and end {progress.place}",
            False,
        )
    return f"the stage `{mark.stage}`" if mark else f"the end, where {route.ending}", True


async def _game_error(page: Page, route: _Route) -> str:
    """Load the game. Returns an error that may have stopped the player, as text to append."""
    replay = Replay(page, route.recording)
    await replay.start()
    if route.stop.cause == "won":
        return ""
    newest = max((mark.frame for mark in route.recording.marks), default=0)
    await replay.advance_to(min(route.last_frame, newest + MINUTE))
    if not (fault := next((each for each in page.faults.findings if each.is_error), None)):
        return ""
    place = f" ({fault.file}:{fault.line})" if fault.line else ""
    return f". The game had an error on the way: {fault.message.rstrip('.')}{place}"


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
