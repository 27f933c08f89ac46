"""Games and players that were written from the contract alone."""

import pytest
from playloom.runtime.engines import build_and_play
from playloom.runtime.playtest.playthrough.player import Player
from playloom.runtime.records.playtest import Report
from playloom.runtime.workspace.game_lookup import find_game

from tests.support.staged_game import PAGE, PLAYER, changed

pytestmark = [pytest.mark.browser, pytest.mark.asyncio(loop_scope="module")]

SHOP = """<!doctype html><h1>Shop</h1><div style="height: 120px; overflow: auto"></div><script>
let stage = 0, result = null;
const WANTED = [19, 2, 11], list = document.querySelector("div");
for (let n = 0; n < 20; n++) {
  const button = Object.assign(document.createElement("button"), { textContent: `Ware ${n}.` });
  button.style = "display: block; height: 40px";
  button.onclick = () => {
    if (n !== WANTED[stage]) result = "lost"; else if (stage === 2) result = "won"; else stage++;
  };
  list.append(button);
}
window.gameState = () => ({ stage, result, wanted: WANTED[stage] });
</script>"""
WAVES = """<!doctype html><canvas width=400 height=300></canvas><script>
const pen = document.querySelector("canvas").getContext("2d");
let frames = 0, x = 200, result = null;
addEventListener("keydown", (event) => { if (event.code === "Left") x -= 20; });
requestAnimationFrame(function frame() {
  requestAnimationFrame(frame);
  if (++frames === 3600) result = "lost";
  pen.fillStyle = "#235"; pen.fillRect(0, 0, 400, 300);
  pen.fillStyle = "#fc4"; pen.fillRect(x, 250, 30, 30); pen.fillRect(90, frames % 300, 20, 20);
});
window.gameState = () => ({ stage: Math.min(Math.floor(frames / 600), 3), result, x });
</script>"""


def outcome(result):
    return result.playthrough.beaten, [fault.describe() for fault in result.findings]


async def test_a_player_may_read_a_state_that_is_defined_late(play_through):
    page = changed("window.gameState = () => ({", "setTimeout(() => window.gameState = () => ({")
    page = changed("x: player.x, pit,\n});", "x: player.x, pit, player }), 2000);", page)
    player = changed("  if (!state", "  state.player.x;\n  if (!state", PLAYER)
    assert outcome(await play_through(page, player)) == (True, [])


async def test_a_player_is_not_blamed_for_a_state_that_never_comes(play_through):
    page = changed("window.gameState =", "const gameState =")
    [fault] = (await play_through(page, "window.player = (s) => s.hero.keys;")).findings
    assert fault.code == "no-game-state"


async def test_a_state_may_have_parts_that_cannot_be_read(play_through):
    odd = "lives: Number.MAX_VALUE, player, foe: { get x() { return null.x; } },"
    page = changed("lives, score,", odd) + "<script>player.self = player</script>"
    assert outcome(await play_through(page)) == (True, [])


async def test_a_game_that_makes_its_own_player_late_is_not_given_ours(play_through):
    page = changed("var player = { x: 20, y: 0, rise: 0 };", "")
    page = changed("begin(0);", "window.player = { x: 20, y: 0, rise: 0 }; begin(0);", page)
    page = changed("x: player.x,", "x: window.player?.x,", page)
    page = changed("  draw();", "  draw(); if (window.player) player.x.toFixed();", page)
    page = changed('event.code === "Enter"', 'event.code === "Enter" && frames++', page)
    page = changed("let level", "let frames = 0, level", page)
    player = changed('return { keys: ["Enter"] }', 'return bot.press("Enter")', PLAYER)
    assert outcome(await play_through(page, player)) == (True, [])


@pytest.mark.parametrize(
    "target", ["`Ware ${s.wanted}.`", "document.querySelectorAll('button')[s.wanted]"]
)
async def test_a_list_that_scrolls_is_scrolled_in_the_replay_too(play_through, target):
    result = await play_through(SHOP, f"window.player = (s) => bot.click({target});")
    assert outcome(result) == (True, [])
    assert [stage.name for stage in result.playthrough.stages] == ["0", "1", "2"]


async def test_stages_that_pass_by_themselves_do_not_show_that_controls_work(tester, game):
    player = Player("player.js", "window.player = () => ({ keys: ['ArrowLeft'] });")
    report = await tester.play(game(WAVES), player=player)
    assert report.verdict == "fail", report.describe()


async def test_a_stage_that_took_play_shows_that_controls_work_without_a_win(play_through):
    give_up = "  if (state.stage === 'peak') return ['ArrowRight'];\n  if (!state"
    page = changed("player.x < 380", "player.x < 390")
    result = await play_through(page, changed("  if (!state", give_up, PLAYER))
    assert (result.playthrough.beaten, result.steered) == (False, True)


async def test_a_game_with_a_player_has_a_playthrough_though_it_cannot_be_played(
    tmp_path, monkeypatch
):
    async def too_heavy(*_):
        return Report(verdict="inconclusive")

    monkeypatch.setattr(build_and_play, "check", too_heavy)
    (tmp_path / "index.html").write_text(PAGE)
    (player := tmp_path / "player.js").write_text(PLAYER)
    played = await build_and_play.play_game(find_game(tmp_path), player=player)
    assert played.report.playthrough.beaten is False
    assert (await build_and_play.play_game(find_game(tmp_path))).report.playthrough is None
