"""Measures how hard a game is, by running its player with slower reactions."""

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import Field

from ..engines.build_and_play import player_of
from ..records.errors import PlayloomError, UsageError
from ..settings.project import project_of_game
from ..settings.user import load_settings
from .context import Context
from .operation import Operation, Output

if TYPE_CHECKING:
    from ..playtest.balance.report import BalanceReport
    from ..playtest.playthrough.player import Player

DEFAULT_SEEDS, MAX_SEEDS = 5, 50
_MAX_SECONDS = 295
"""The measurement ends sooner, unless the browser does not answer."""


@dataclass(frozen=True, kw_only=True)
class BalanceOutput(Output):
    """Its `text` is the table for models."""

    report: "BalanceReport"
    bars: list[str]
    notes: list[str]
    """What follows the bars or the plot."""

    def plot(self) -> bytes | None:
        """A PNG, if there are figures."""
        from ..playtest.balance.plot import draw_plot

        return draw_plot(self.report) if self.report.skills else None


class Balance(Operation):
    """Run the player at three skills. Gives wins, deaths and time by stage. Slow."""

    effect = "read"
    offered_to = ("agent",)

    seeds: int = Field(DEFAULT_SEEDS, ge=1, le=MAX_SEEDS)

    def summary(self) -> str:
        return ""

    async def run(self, context: Context) -> BalanceOutput:
        from ..playtest.balance.tables import bar_table, compact_table, notes

        report = await self._measure(context, await asyncio.to_thread(_find_player, context))
        after = notes(report, context.project.game_prefix)
        text = "\n".join([report.summary, *compact_table(report), *after])
        return BalanceOutput(text, report=report, bars=bar_table(report), notes=after)

    async def _measure(self, context: Context, player: "Player") -> "BalanceReport":
        from ..browser.page import ScriptError
        from ..playtest.balance.measure import Measurement
        from ..playtest.playtester import Playtester
        from ..playtest.playthrough.player import without_player

        files, entry = without_player(await context.playable_files(), player), context.game.entry
        if entry not in files:
            raise UsageError(f"There is no game to measure: {entry} is missing.")
        try:
            async with (
                Playtester(load_settings().browser) as tester,
                asyncio.timeout(_MAX_SECONDS),
                tester.site(files, entry) as site,
            ):
                return await Measurement(site, player, self.seeds, context.on_stage).run()
        except TimeoutError:
            raise PlayloomError("The game is too heavy to be measured here in time.") from None
        except ScriptError as error:
            raise PlayloomError(f"The game's page could not be played: {error}") from None


def _find_player(context: Context) -> "Player":
    from ..playtest.playthrough.player import Player

    if context.player:
        return Player.read(context.player)
    project = context.game.project or project_of_game(context.game.folder) or context.project
    if player := player_of(project):
        return player
    raise UsageError(
        "Balance needs a player, a short script that wins the game. Write "
        f"{project.relative(project.folder('playtests') / 'player.js')}, which defines "
        "window.player = (state) => ({keys: [...]}), and let the game define "
        "window.gameState = () => ({stage, result}). The guide: playloom read-guide player"
    )
