"""Finds inputs to watch or to start from, as quickly as can be, and with no proof."""

import asyncio

from ...browser.page import Screen, Site, open_page
from .play import PAUSE_FRAMES
from .player import Player
from .player_run import PLAYER_SECONDS, PlayerRun, Stop, checks_trust
from .recording import Recording, Recordings


async def known_inputs(
    site: Site,
    player: Player,
    stored: Recordings,
    seed: int = 1,
    screen: Screen = "desktop",
    *,
    exact: bool = False,
) -> tuple[Recording, Stop]:
    """The stored inputs if they still win, else the player's, as far as it gets.

    `exact` is for a game whose replay has gone differently from the player's quick run.
    """
    deadline = asyncio.get_running_loop().time() + PLAYER_SECONDS
    known = stored.get(screen)
    if exact and known and not known.exact:
        known = known.model_copy(update={"exact": True})
    exact = known.exact if known else exact or await asyncio.to_thread(checks_trust, site)
    if known and known.seed == seed:
        async with open_page(site) as page:
            limit = known.frames + 5 * PAUSE_FRAMES
            run = PlayerRun(page, Player.of_inputs(known.inputs), exact=exact, limit=limit)
            if (stop := await run.run(seed, screen, deadline)).cause == "won":
                return known.with_progress(run.progress), stop
    async with open_page(site) as page:
        run = PlayerRun(page, player, exact=exact)
        stop = await run.run(seed, screen, deadline)
        return run.recording(), stop
