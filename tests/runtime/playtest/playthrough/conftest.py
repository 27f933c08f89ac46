import pytest
from playloom.runtime.playtest.playthrough.full_playthrough import FullPlaythrough
from playloom.runtime.playtest.playthrough.player import Player
from playloom.runtime.playtest.playthrough.recording import load_recordings

from tests.support.staged_game import PAGE, PLAYER


@pytest.fixture
def play_through(tester, game):
    """The playthrough alone, without blind play."""

    async def play(page=PAGE, player=PLAYER, others=(), out=None, stored=None):
        recordings = load_recordings(stored.read_bytes()) if stored else {}
        async with tester.site(game(page, others), "index.html") as site:
            return await FullPlaythrough(site, Player("player.js", player), 1, recordings).run(out)

    return play
