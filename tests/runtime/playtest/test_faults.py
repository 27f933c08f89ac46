"""What the browser reports, and what is cut off."""

import pytest
from playloom.runtime.playtest.scenarios.scenario_file import Scenario

from tests.support.games import GOOD

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def findings(tester, files, *steps):
    return (await tester.replay(files, Scenario(steps=steps))).findings


async def test_a_late_exception_has_its_place_time_and_input(tester, game):
    script = (
        "function boss() {\n  hero.shield.raise();\n}\nonkeyup = () => setTimeout(boss, 40000);"
    )
    files = game('<script src="js/boss.js"></script>', {"js/boss.js": script})
    [fault] = await findings(tester, files, "press x", "wait 41")
    assert (fault.code, fault.file, fault.line, fault.column) == ("exception", "js/boss.js", 2, 3)
    assert fault.stack == "at boss (js/boss.js:2)"
    assert fault.time == pytest.approx(40.6, abs=0.2)
    assert fault.inputs == ("press x", "wait 41")


async def test_a_fault_keeps_its_identity_across_edits_and_no_other_shares_it(tester, game):
    page = """<img src="level1.png"><img src="level2.png"><script>%s
    setTimeout(function first() { null.x; }); setTimeout(function second() { null.x; });
    setInterval(() => { throw new Error(`lost at ${Date.now()}`); }, 100);</script>"""
    before, after = [await findings(tester, game(page % lines)) for lines in ("", "\n\n\n")]
    assert len({fault.identity for fault in before}) == 5
    assert {f.identity for f in before} == {f.identity for f in after}


async def test_only_what_a_game_cannot_do_without_is_an_error(tester, game):
    page = """<link rel="icon" href="icon.png"><link rel="stylesheet" href="https://fonts.example/a">
    <script async src="https://analytics.example/tag.js"></script>
    <img src="Hero.png"><img src="empty.png"><script src="gone.js"></script>
    <script>
    new Audio("pop.mp3").play();
    fetch("levels.json");
    console.error("low on %s", "fuel");
    const late = Promise.reject(new Error("handled in time"));
    setTimeout(() => late.catch(() => {}), 99);
    </script>"""
    found = await findings(tester, game(page, {"art/hero.png": "", "empty.png": ""}), "wait 1")
    assert sorted((fault.severity, fault.code) for fault in found) == [
        *[("error", "missing-picture")] * 2,
        ("error", "missing-script"),
        ("warning", "audio-rejected"),
        *[("warning", "blocked-request")] * 2,
        ("warning", "console-error"),
        ("warning", "missing-file"),
        ("warning", "missing-sound"),
    ]
    assert any("The game has art/hero.png" in fault.message for fault in found)


@pytest.mark.parametrize(
    ("script", "code"),
    [
        ("function spin() {\nwhile (true) {}\n}\nspin();", "hang"),
        ("const all = [];\nfunction spin() { for (;;) all.push(new Uint8Array(1e8).fill(1)); }\n"
         "onkeydown = spin;", "out-of-memory"),
    ],
)  # fmt: skip
async def test_a_runaway_game_is_cut_off_and_the_next_game_plays(
    tester, game, script, code, monkeypatch
):
    # Where fresh memory is slow to come by, filling gigabytes would count as a hang first.
    monkeypatch.setattr("playloom.runtime.browser.memory.MAX_BYTES", 500 << 20)
    [fault] = await findings(tester, game(f"<script>{script}</script>"), "press a")
    assert (fault.code, fault.line, "at spin" in fault.stack) == (code, 2, True)
    assert await findings(tester, game(GOOD), "press a") == ()


async def test_a_page_that_reloads_for_ever_is_a_hang(tester, game):
    page = "<script>setTimeout(() => location.reload(), 50)</script>"
    assert [fault.code for fault in await findings(tester, game(page), "wait 2")] == ["hang"]


async def test_a_missing_picture_is_placed_where_its_name_is_written(tester, game):
    scripts = {
        "a.js": '// superhero.png\nconst HERO = "art/hero.png";',
        "b.js": "new Image().src = HERO;",
    }
    page = '<script src="a.js"></script>\n\n\n<script src="b.js"></script>'
    [fault] = await findings(tester, game(page, scripts), "wait 0.1")
    assert (fault.code, fault.file, fault.line) == ("missing-picture", "a.js", 2)


async def test_console_warnings_and_logged_errors_are_shown_as_the_console_prints_them(
    tester, game
):
    page = """<script>
    console.warn("%cNo tileset %s", "color: red", "reef");
    console.log("ready");
    try { JSON.parse("{"); } catch (error) { console.log(error); }
    </script>"""
    first, second = await findings(tester, game(page), "wait 0.1")
    assert (first.code, first.message, first.line) == ("console-warning", "No tileset reef", 2)
    assert (second.code, second.message[:11]) == ("console-warning", "SyntaxError")
