"""The helpers that make players short, each on a game that needs it."""

import pytest

pytestmark = [pytest.mark.browser, pytest.mark.asyncio(loop_scope="module")]


def outcome(result):
    return result.playthrough.beaten, [fault.describe() for fault in result.findings]


def scene(stage, body):
    script = f"gameState = () => ({{stage: '{stage}', result: window.result}})"
    return f"<!doctype html><h1>{stage}</h1>{body}<script>{script}</script>"


async def test_labels_are_clicked_across_pages_and_below_the_fold(play_through):
    door = "<form action=end.html onsubmit='return word.value === \"Ada 7\"'><input id=word></form>"
    pages = {
        "door.html": scene("door", door),
        "end.html": scene("end", "<button onclick='result = `won`'>Take the crown</button>"),
    }
    player = """window.player = function* (state) {
      if (state.stage === "gate") yield* bot.click("go north");
      if (state.stage === "end") yield* bot.click("crown");
      if (state.stage !== "door") return;
      yield* bot.click(document.querySelector("input"));
      yield* bot.type("Ada 7");
      yield* bot.press("Enter");
    };"""
    first = scene("gate", "<p style='height: 1200px'></p><a href=door.html>Go north</a>")
    result = await play_through(first, player, pages)
    assert outcome(result) == (True, [])
    assert [stage.name for stage in result.playthrough.stages] == ["gate", "door", "end"]


MAZE = """<!doctype html><pre></pre><script>
class Map {}
const WALLS = ["#######", "#   # #", "# # # #", "# #   #", "#######"];
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let game = { x: 1, y: 3, gold: 0, dug: new Set() };
function move(state, key) {
  const [x, y] = [state.x + (STEPS[key]?.[0] ?? 0), state.y + (STEPS[key]?.[1] ?? 0)];
  if (WALLS[y][x] === "#") return false;
  Object.assign(state, { x, y });
  state.gold = (state.gold * 3 + Math.floor(Math.random() * 50)) % 50;
  state.dug.add(x);
}
onkeydown = (event) => (move(game, event.code), document.querySelector("pre").append(game.gold));
gameState = () => ({ ...game, result: GOAL ? "won" : null });
</script>"""


async def test_a_grid_is_walked_round_its_walls(play_through):
    player = """function* player() {
      yield* bot.walk((state) => state, { x: 5, y: 1 }, (x, y) => WALLS[y][x] !== "#");
    }"""
    page = MAZE.replace("GOAL", "game.x === 5 && game.y === 1")
    assert outcome(await play_through(page, player)) == (True, [])


async def test_a_search_sees_the_dice_that_the_game_will_throw(play_through):
    player = """window.player = function* () {
      const keys = yield* bot.search({
        start: game, moves: Object.keys(STEPS), step: move, goal: (s) => s.x === 5 && s.gold === 7,
      });
      for (const key of keys) yield* bot.press(key);
    };"""
    page = MAZE.replace("GOAL", "game.x === 5 && game.gold === 7")
    assert outcome(await play_through(page, player)) == (True, [])


async def test_a_search_with_no_way_says_so_with_the_players_notes(play_through):
    player = """window.player = function* () {
      bot.log("from", bot.state.x);
      yield* bot.search({ start: game, moves: Object.keys(STEPS), step: move,
        key: (s) => [s.x, s.y], distance: (s) => -s.x, goal: (s) => s.x === 9 });
    };"""
    [fault] = (await play_through(MAZE.replace("GOAL", "false"), player)).findings
    assert fault.code == "player-stalled"
    assert "tried all 11 states" in fault.message
    assert "(player.js:3)" in fault.message
    assert "0.0 s: from 1" in fault.stack


DRAGGING = """<!doctype html><meta name=viewport content="width=device-width">
<canvas width=200 height=200 style="width: 90vmin"></canvas><script>
const canvas = document.querySelector("canvas"), pen = canvas.getContext("2d");
let buttons = [], gems = 0, holding = false;
const at = (event) => [event.offsetX, event.offsetY].map((n) => (n * 200) / canvas.clientWidth);
canvas.onpointerdown = (event) => (holding = Math.abs(at(event)[0] - buttons[0]) < 10);
canvas.onmouseup = (event) => (gems += holding && at(event)[1] > 150);
window.drawWhenSeen = () => {
  pen.fillStyle = "#246"; pen.fillRect(0, 0, 200, 200);
  pen.fillStyle = "#fff"; pen.fillRect(10 + gems * 30, 10 + Math.random(), 20, 20);
  buttons = [20 + gems * 30];
};
(function frame() { requestAnimationFrame(frame); drawWhenSeen(); })();
gameState = () => ({ gems, result: gems === 5 ? "won" : null });
</script>"""


async def test_drags_reach_buttons_that_a_lazily_drawn_game_places_by_drawing(play_through):
    player = """window.player = ({ gems }) =>
      bot.drag(bot.onCanvas(20 + gems * 30, 20), bot.onCanvas(100, 180));"""
    result = await play_through(DRAGGING, player)
    assert outcome(result) == (True, [])
    assert result.not_reached == ()
    assert result.playthrough.seconds < 2


async def test_a_level_that_is_imported_late_arrives_in_the_replay_too(play_through):
    page = """<!doctype html><p>Wait for it</p><script>
    let stage = "one", hits = 0, ticks = 0;
    setInterval(() => ticks++, 16);
    onkeydown = () => stage === "one"
      ? import("./two.js").then(() => ((stage = "two"), (ticks = 0)))
      : (hits = ticks % 20 < 2 ? hits + 1 : 0);
    gameState = () => ({ stage, ticks, result: hits > 3 ? "won" : null });
    </script>"""
    player = """window.player = (s) =>
      (s.stage === "one" ? bot.frame % 9 === 0 : s.ticks % 20 === 0) && ["Space"];"""
    assert outcome(await play_through(page, player, {"two.js": ""})) == (True, [])
