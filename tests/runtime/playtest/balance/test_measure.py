"""Late players on real games."""

import pytest
from playloom.runtime.playtest.balance import measure
from playloom.runtime.playtest.playthrough.player import Player

from tests.support.staged_game import PAGE, PLAYER, changed

pytestmark = [pytest.mark.browser, pytest.mark.slow, pytest.mark.asyncio(loop_scope="module")]


@pytest.fixture
def balance(tester, game):
    async def run(page=PAGE, player=PLAYER, seeds=1):
        async with tester.site(game(page), "index.html") as site:
            return await measure.Measurement(site, Player("player.js", player), seeds, str).run()

    return run


def codes(report):
    return [fault.code for fault in report.findings]


def wins(report):
    return [figures.wins for figures in report.skills.values()]


async def test_skills_separate_in_a_game_of_reactions(balance):
    report = await balance(seeds=3)
    novice, average, expert = report.skills.values()
    assert (report.confirmed, codes(report), report.left_out) == (True, [], ())
    assert novice.wins < expert.wins == 3 and novice.deaths > average.deaths >= expert.deaths
    assert [stage.name for stage in report.stages] == ["meadow", "cave", "peak"]


STEPPING = """<!doctype html><p>Take each step once</p><script>
const WAY = "RRURUURRRURUURUR", keys = new Map();
let taken = "";
onkeydown = (event) => keys.set(event.code[5], 0);
onkeyup = (event) => keys.delete(event.code[5]);
requestAnimationFrame(function frame() {
  requestAnimationFrame(frame);
  for (const [key, frames] of keys) {
    if (frames % 4 === 0) taken += key;
    keys.set(key, frames + 1);
  }
});
const result = () => (taken === WAY ? "won" : WAY.startsWith(taken) ? null : "lost");
gameState = () => ({ taken, result: result() });
</script>"""


async def test_a_puzzle_with_repeating_keys_does_not_depend_on_reactions(balance):
    player = """window.player = function* () {
      for (const key of ["Right", "Right", "Up", "Right"]) yield* bot.press(`Arrow${key}`);
      for (const steps of WAY.slice(4).match(/R+|U+/g)) {
        yield* bot.hold([steps[0] === "R" ? "ArrowRight" : "ArrowUp"], (steps.length * 4) / 60);
      }
    };"""
    report = await balance(STEPPING, player)
    assert wins(report) == [1, 1, 1]
    assert report.skills["novice"].seconds > report.skills["expert"].seconds


EXACT = """<!doctype html><p>Press Space on the frame</p><script>
let frame = 0, hits = 0, misses = 0;
onkeydown = () => (frame % 40 === 20 ? hits++ : misses++);
requestAnimationFrame(function tick() { requestAnimationFrame(tick); frame++; });
const result = () => (hits > 5 ? "won" : misses ? "lost" : null);
gameState = () => ({ stage: "drum", due: frame % 40 === 20, result: result() });
</script>"""
DRUMMER = "window.player = (state) => (state.due ? ['Space'] : []);"


async def test_a_stage_that_needs_the_exact_frame_is_a_wall(balance):
    report = await balance(EXACT, DRUMMER, seeds=2)
    assert (codes(report), wins(report), report.stages[0].wall) == (["stage-wall"], [0, 0, 0], True)


async def test_a_planned_move_needs_no_reaction(balance):
    player = """window.player = function* () {
      yield* bot.search({ start: {}, moves: [], step() {}, goal: () => true });
      for (;;) yield bot.state.due ? ["Space"] : [];
    };"""
    assert (await balance(EXACT, player)).skills["expert"].wins == 1


async def test_a_player_that_throws_when_late_makes_no_wall(balance):
    page = changed('misses ? "lost" : null', "null", EXACT)
    player = changed("(state.due ?", "(misses ? lost() : state.due ?", DRUMMER)
    report = await balance(page, player, seeds=2)
    assert codes(report) == ["player-fragile"] and "player.js:1" in report.findings[0].message
    assert [(each.runs, each.failed) for each in report.skills.values()] == [(0, 2)] * 3


async def test_an_error_that_only_a_late_player_meets_is_the_games(balance):
    page = changed("hits++ : misses++", "hits++ : hits ? sigh(misses++) : hits++", EXACT)
    [error] = [fault for fault in (await balance(page, DRUMMER)).findings if fault.is_error]
    assert "sigh is not defined" in error.message and "player on seed 1" in error.message


async def test_a_player_that_never_wins_is_measured_as_far_as_it_gets(balance):
    report = await balance(EXACT, "window.player = () => ['Space'];")
    assert (report.confirmed, wins(report), codes(report)) == (True, [0] * 3, ["player-lost"])


async def test_a_cheat_gets_no_figures(balance):
    report = await balance(player="window.player = () => { result = 'won'; };")
    assert (report.confirmed, report.skills, codes(report)) == (False, {}, ["win-not-repeated"])


async def test_a_player_that_cheats_only_when_late_is_found_out(balance):
    player = changed("(state.due ?", "(misses ? void (hits = 6) : state.due ?", DRUMMER)
    report = await balance(changed('misses ? "lost" : null', "null", EXACT), player)
    assert (report.confirmed, wins(report), codes(report)) == (False, [1] * 3, ["win-not-repeated"])
    assert report.summary.startswith("Do not trust these figures")


async def test_a_key_that_the_player_seldom_uses_is_tried_too(balance):
    page = changed(
        "  if (player.x < 380)",
        "  if (keys.has('Enter') && ++score > 99) result = 'won';\n  if (player.x < 380)",
    )
    assert [fault.message[:18] for fault in (await balance(page)).findings] == [
        "Holding Enter wins"
    ]


async def test_what_there_was_no_time_for_is_named(tester, game):
    def end_at_the_third_run(progress):
        if progress == "run 3 of 6":
            measurement._runs_end = 0

    async with tester.site(game(PAGE), "index.html") as site:
        measurement = measure.Measurement(
            site, Player("player.js", PLAYER), 2, end_at_the_third_run
        )
        report = await measurement.run()
    assert report.left_out[0] == "4 of 6 runs"
    assert [figures.runs for figures in report.skills.values()] == [0, 1, 1]
