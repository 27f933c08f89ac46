"""The kit, in a real browser."""

import asyncio
import json
import re

import pytest
from playloom.runtime.balance import offline_copy
from playloom.runtime.browser.launcher import launch
from playloom.runtime.starters.catalogue import FOLDER
from playloom.runtime.starters.guide_index import guide

from tests.runtime.starters.playing import build, save


@pytest.fixture
async def page(tester, games):
    async with tester.open(games["survivor"]) as opened:
        await opened.run("press Enter", "wait 0.2")
        yield opened
        assert not any(f.is_error for f in opened.faults.findings)


async def run_right(page):
    before = (await page.state())["x"]
    await page.run("press ArrowRight 0.5", "wait 0.3")
    return (await page.state())["x"] - before


async def test_pause_holds_the_game_and_new_tuning_is_felt_at_once(page):
    usual = await run_right(page)
    await page.run("press p")
    assert usual > 80 and await run_right(page) == 0
    await page.run("press Escape")
    assert await page.evaluate("applyBalance({player: {speed: 100}})") is True
    assert await run_right(page) == pytest.approx(usual / 2, rel=0.05)


async def test_tuning_as_people_type_it_is_read_or_named(tester, tmp_path):
    files = build("a witch survives a graveyard", tmp_path)
    values = json.loads(files["balance.json"].read_text())
    values["player"][" Speed"] = values["player"].pop("speed")
    values["Player"] = values.pop("player") | {"luck": "7"}
    files["balance.json"].write_text(json.dumps(values), "utf-8-sig")
    async with tester.open(files) as page:
        await page.run("press Enter", "wait 0.2")
        assert await run_right(page) > 80
        assert ['luck is "7"' in fault.message for fault in page.faults.findings] == [True]


async def test_a_scene_hears_typing_and_words_its_own_ending(page):
    await page.evaluate("""window.heard = "";
      K.scene("quiz", {update() { if ((heard += K.typed) == "q7") K.end(true, {title: heard}); }});
      K.go("quiz")""")
    await page.run("wait 0.1", "type q7", "wait 1")
    assert "q7" in (await page.look()).lines


async def test_a_gamepad_steers(page):
    await page.evaluate("navigator.getGamepads = () => [null, {axes: [0, -1], buttons: []}]; 0")
    await page.evaluate("dispatchEvent(new Event('gamepadconnected'))")
    await page.run("wait 0.5")
    assert (await page.state())["y"] < -80


async def test_the_world_s_rules(page):
    seen = await page.evaluate("""{
      const map = K.tilemap(["    ", " =  ", "   #", "####"], {size: 10});
      const moved = (x, y, vx, vy) => {
        const body = {x, y, w: 4, h: 4, vx, vy};
        map.move(body, 1);
        return [body.x, body.y, body.grounded, body.wall];
      };
      [moved(5, 5, 0, 9000), moved(15, 5, 0, 50), moved(15, 25, 0, -20), moved(5, 25, 9000, 0),
       [[0, 0], [8, 0], [8, 8], [9, 0]].map(([x, y]) =>
         K.hit({x: 0, y: 0, w: 10, h: 10}, {x, y, r: 4}))]
    }""")
    falls_fast, lands_on_ledge, rises_through_ledge, meets_wall, hits = seen
    assert falls_fast == [5, 28, True, 0] and lands_on_ledge == [15, 8, True, 0]
    assert rises_through_ledge == [15, 5, False, 0] and meets_wall == [28, 25, False, 1]
    assert hits == [True, True, False, False]


async def test_a_rehearsal_foretells_the_game_and_leaves_no_trace(page):
    await page.evaluate("""window.map = K.tilemap(["?"]);
      K.scene("toy", {
        enter: () => (game = {x: 0, jumps: 0}),
        update: window.rules = () => {
          game.x += K.axis().x;
          if (!K.pressed("action")) return;
          game.jumps += 1;
          map.set(0, 0, "x");
          K.camera.x = 9;
          K.after(0.1, () => (game.late = true));
          K.end(true, {score: 5});
        },
        state: () => ({...game, tile: map.at(0, 0), camera: K.camera.x, scores: K.scores()}),
      });
      K.go("toy")""")
    await page.run("wait 0.1")
    before = await page.state()
    tried = await page.evaluate("""[[], ["Enter"]].map((down) => {
      const real = game;
      const copy = (game = {...game});
      const result = K.rehearse(rules, ["KeyD", "Space"], 10, down);
      game = real;
      return [result, copy];
    })""")
    assert tried == [["won", {"x": 1, "jumps": 1}], [None, {"x": 10, "jumps": 0}]]
    await page.run("wait 1")
    assert await page.state() == before and before["stage"] == "toy"
    await page.run("press Space", "wait 0.2")
    after = await page.state()
    assert [after[key] for key in ("result", "tile", "camera", "late")] == ["won", "x", 9, True]


async def test_effects_leave_the_rules_their_random_numbers(page):
    await page.evaluate("window.draws = 0; window.random = Math.random; 0")
    assert (
        await page.evaluate("""Math.random = () => ++draws / 1000;
      K.burst(0, 0, {colour: ["red", "blue"]}); Math.random = random; draws""")
        == 0
    )


async def test_the_reference_is_short_and_names_only_what_exists(page):
    reference = guide("kit")
    names = sorted(set(re.findall(r"\bK\.(\w+)", reference + guide("sprites"))))
    assert len(reference.encode()) < 6200 and len(names) > 50
    assert await page.evaluate(f"{json.dumps(names)}.filter((name) => !(name in K))") == []
    for script in FOLDER.glob("games/*/*.js"):
        assert set(re.findall(r"\bK\.(\w+)", script.read_text())) <= set(names), script


@pytest.mark.parametrize(
    ("name", "touch", "changes"),
    [
        ("catcher", "swipe 200 600 60 600 0.5", "x"),
        ("shooter", "swipe 200 600 60 600 0.5", "x"),
        ("survivor", "swipe 200 600 60 600 0.5", "x"),
        ("platformer", "tap 140 783 0.5", "x"),
        ("defence", "tap 40 400", "towers"),
    ],
)
async def test_a_phone_plays_by_touch(tester, games, name, touch, changes):
    async with tester.open(games[name], screen="phone") as page:
        await page.run("tap 195 500", "wait 0.3")
        before = await page.state()
        await page.run(touch, "wait 0.1")
        assert (await page.state())[changes] != before[changes]


async def test_a_swipe_swaps_pieces(tester, games):
    async with tester.open(games["match"], screen="phone") as page:
        await page.run("tap 195 500", "wait 0.3")
        moves = (await page.state())["moves"]
        ends = await page.evaluate("""findMoves()[0]
            .flatMap(({x, y}) => [x - K.camera.x, y - K.camera.y])
            .map((units) => Math.round(units * K.camera.zoom * K.scale)).join(" ")""")
        await page.run(f"swipe {ends}", "wait 0.5")
        assert (await page.state())["moves"] == moves - 1


async def test_a_title_stays_text(tester, tmp_path):
    title = "</title><script>window.ran=1</script>$x"
    async with tester.open(build(f'a catcher called "{title}"', tmp_path)) as page:
        assert await page.evaluate("[document.title, 'ran' in window]") == [title, False]
        assert not any(f.is_error for f in page.faults.findings)


@pytest.mark.browser
async def test_it_plays_from_disk_with_the_tuning_that_was_packaged(games, tmp_path):
    files = {name: path.read_bytes() for name, path in games["catcher"].items()}
    tuned = files["balance.json"].replace(b'"lives": 4', b'"lives": 7').replace(b"\n", b"\r\n")
    files["balance.json"] = b"\xef\xbb\xbf" + tuned
    saved = save(files | offline_copy.refreshed(files), tmp_path)
    async with launch() as browser, asyncio.timeout(90):
        tab = await browser.open_tab(saved["index.html"].as_uri())
        lives = None
        while lives is None:
            press = """for (const type of ["keydown", "keyup"])
                dispatchEvent(new KeyboardEvent(type, {code: "Enter"}))"""
            answer = await tab.call("Runtime.evaluate", expression=f"{press}; gameState().lives")
            lives = answer["result"].get("value")
            await asyncio.sleep(0.05)
    assert lives == 7
    assert offline_copy.refreshed({"balance.json": b"not ours"}) == {}


async def test_high_scores_outlast_a_new_title(page):
    await page.evaluate("K.save('scores', [70]); THEME.title = 'Another name'")
    assert await page.evaluate("K.scores()") == [70]
