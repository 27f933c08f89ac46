"""Blind play's errors stand in a beaten game, unless the win's inputs show them to be mistaken."""

import pytest
from playloom.runtime.playtest.playthrough import second_opinion
from playloom.runtime.records.finding_codes import finding

from tests.support.staged_game import PAGE, changed

pytestmark = [pytest.mark.browser, pytest.mark.asyncio(loop_scope="module")]
HALTS = changed(
    "function update() {", 'function update() {\n  if (window.halted ||= keys.has("KeyM")) return;'
)


@pytest.fixture
def mistaken(tester, game, play_through, monkeypatch):
    monkeypatch.setattr(second_opinion, "MAX_SECONDS", 120)  # A busy machine must not decide.

    async def ask(page, faults, steps=()):
        result = await play_through(page)
        assert result.playthrough.beaten
        async with tester.site(game(page), "index.html") as site:
            refuted = await second_opinion.mistaken(site, faults, steps, result.recording)
        return [fault in refuted for fault in faults]

    return ask


async def test_a_control_is_not_dead_if_the_win_needs_it(mistaken):
    names = ("Space", "x", "Space x")
    faults = [finding("dead-control", "It does nothing.", subject=name) for name in names]
    assert await mistaken(PAGE, faults) == [True, False, False]


@pytest.mark.parametrize(("steps", "plays_on"), [((), True), (("press m 0.1",), False)])
async def test_a_game_is_not_frozen_if_the_wins_inputs_get_on_from_there(mistaken, steps, plays_on):
    frozen = finding("frozen", "The picture stops.")
    assert await mistaken(HALTS, [frozen], ("press Enter", *steps)) == [plays_on]
