"""Whole playtests of games in many styles. The benchmark plays the rest of this corpus."""

import pytest
from playloom.runtime.playtest.scenarios import scenario_file

from benchmarks.playtest.corpus import cases
from tests.support.games import GOOD

pytestmark = pytest.mark.asyncio(loop_scope="module")
CASES = {case.name: case for case in cases()}


async def play(tester, name):
    with CASES[name].files() as files:
        return await tester.play(files)


@pytest.mark.parametrize(
    ("name", "control", "ends"),
    [
        ("snake", "ArrowUp", True),
        ("bricks", "move", True),
        ("pairs", "click", None),
        ("sorter", "drag", False),
    ],
)
async def test_a_good_game_passes_and_its_controls_are_found(tester, name, control, ends):
    report = await play(tester, name)
    assert (report.verdict, report.errors) == ("pass", []), report.describe()
    assert control in report.controls
    assert ends in (None, "a second round" not in report.not_reached)


@pytest.mark.parametrize(
    ("name", "clue"),
    [
        ("snake/start-covered", 'land on <canvas id="view">'),
        ("snake/keys-on-canvas", "never received any input"),
        ("snake/flag-not-reset", "Play again"),
        ("runner/no-jump", "Space"),
        ("noughts/turn-never-returns", "Thinking"),
        ("noughts/over-not-reset", "cannot be played again"),
        ("orbit/bad-shader", "does not link"),
        ("dodger/out-of-view", "outside the 1024x768 view"),
        ("lanterns/library-from-network", "https://cdn.example/tween.js"),
    ],
)
async def test_a_broken_game_fails_with_the_right_code_and_a_clue(tester, name, clue):
    report = await play(tester, name)
    assert [fault.code for fault in report.errors] == [CASES[name].fault["code"]]
    assert report.verdict == "fail"
    assert clue in report.describe()


async def test_a_game_for_touch_alone_passes_with_a_warning(tester, game):
    page = GOOD.replace("onkeydown =", "const unused =").replace(
        "onpointerdown = () => { x += 31; draw(); };",
        'addEventListener("touchstart", () => { x += 31; draw(); });',
    )
    report = await tester.play(game(page))
    assert (report.verdict, [f.code for f in report.findings]) == ("pass", ["touch-only"])


async def test_a_phone_that_cannot_hold_or_steer_the_game_is_a_warning(tester, game):
    page = GOOD.replace("onpointerdown =", "const unused =").replace('width="320"', 'width="700"')
    report = await tester.play(game(page))
    assert report.verdict == "pass"
    assert [fault.code for fault in report.findings] == ["phone-overflow", "no-touch"]


async def test_a_game_that_cannot_be_repeated_is_inconclusive(tester, game):
    page = """<p id="out"></p><script>
    const real = new File([], "now").lastModified; // the real clock
    onkeydown = () => {};
    setInterval(() => { out.textContent = `${real} ${Date.now()}`; }, 50);
    </script>"""
    report = await tester.play(game(page))
    assert (report.verdict, "differently each time" in report.summary) == ("inconclusive", True)


async def test_a_game_with_no_entry_page_fails(tester):
    assert [f.code for f in (await tester.play({})).errors] == ["no-entry"]


@pytest.mark.parametrize("words", ["Paused<br>Restart", "已暂停<br>重新开始"])
async def test_a_pause_menu_that_offers_a_restart_is_no_ending(tester, game, words):
    menu = """<meta charset="utf-8">
    <div id="menu" hidden style="position: fixed; inset: 0; background: #888">
    <p style="position: fixed; left: 130px; top: 90px">WORDS</p></div><script>
    addEventListener("keydown", (event) => { if (event.key == "p") menu.hidden = !menu.hidden; });
    </script>"""
    report = await tester.play(game(GOOD + menu.replace("WORDS", words)))
    assert (report.verdict, "an ending" in report.not_reached) == ("pass", True)


async def test_a_small_control_drawn_in_a_corner_counts_as_touch(tester, game):
    page = """<meta name="viewport" content="width=device-width"><body style="margin: 0">
    <canvas id="view" width="390" height="840" style="display: block"></canvas><script>
    const pen = view.getContext("2d");
    let x = 0;
    function draw() {
      pen.clearRect(0, 0, 390, 840);
      pen.fillText("Go", 20, 820);
      for (let i = 0; i < 60; i++) pen.fillRect(x % 30 + i % 6 * 60, (i / 6 | 0) * 60, 30, 30);
    }
    onkeydown = () => { x += 7; draw(); return false; };
    onpointerdown = (event) => { if (event.x < 50 && event.y > 800) onkeydown(); };
    draw();
    </script>"""
    report = await tester.play(game(page))
    assert report.findings == () and "it answers touch" in report.summary


async def test_a_hang_on_the_phone_alone_leaves_a_trace_that_repeats_it(tester, game, tmp_path):
    files = game(GOOD + '<script>addEventListener("touchstart", () => { for (;;); })</script>')
    [fault] = (await tester.play(files, out=tmp_path)).errors
    assert (fault.code, "on a phone" in fault.message) == ("hang", True)
    trace = scenario_file.read(tmp_path / "trace.json")
    assert trace.screen == "phone" and trace.steps[-1].startswith("tap")


DEAF = """<!doctype html><body style="margin:0"><canvas width="400" height="400"></canvas>
<p>{words}</p><div id="widget" style="position:absolute; left:{left}px; top:0; width:80px;
height:48px; background:#0cc" onclick="this.textContent = `${{++n}} {unit}`">0 {unit}</div>
<script>
let n = 0, y = 0;
const pen = document.querySelector("canvas").getContext("2d");
(function draw() {{
  pen.fillStyle = "#123"; pen.fillRect(0, 0, 400, 400);
  pen.fillStyle = "#fc6"; pen.fillRect(150, y++ % 380, 20, 20);
  requestAnimationFrame(draw);
}})();
</script>"""


@pytest.mark.parametrize(
    ("words", "left", "unit"), [("Arrow keys move", 500, "likes"), ("Falling", 0, "FPS")]
)
async def test_a_widget_is_no_control_of_a_game_that_never_listens(tester, game, words, left, unit):
    report = await tester.play(game(DEAF.format(words=words, left=left, unit=unit)))
    assert [fault.code for fault in report.errors] == ["ignores-input"], report.describe()


@pytest.mark.parametrize(
    ("words", "speed", "errors"),
    [
        ("Arrow keys to move", 0, ["ignores-input"]),
        ("Arrow keys to move", 9, []),
        ("Move the mouse to aim the arrow", 0, []),
    ],
)
async def test_clicks_do_not_excuse_dead_keys_that_the_game_names(
    tester, game, words, speed, errors
):
    page = """<body style="margin: 0"><canvas width="800" height="600"></canvas><script>
    const pen = document.querySelector("canvas").getContext("2d");
    let x = 400, muted = false;
    function draw() {
      pen.clearRect(0, 0, 800, 600);
      pen.fillText("WORDS", 300, 40);
      pen.fillRect(x, 500, 60, 60);
      if (!muted) pen.fillRect(700, 20, 50, 50);
    }
    onkeydown = ({ key }) => { x += SPEED * ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0); draw(); };
    onpointerdown = () => { muted = !muted; draw(); };
    draw();
    </script>"""
    report = await tester.play(game(page.replace("WORDS", words).replace("SPEED", str(speed))))
    assert [fault.code for fault in report.errors] == errors, report.describe()
