"""The tools that play, as a model meets them."""

import json

import pytest
from PIL import Image
from playloom.runtime.playtest.scenarios.scenario_file import Scenario
from playloom.runtime.tools import play_sessions
from playloom.runtime.tools.agent_browser import Build

from tests.support.endpoint import call, together, write
from tests.support.games import GOOD
from tests.support.staged_game import PAGE, PLAYER, changed

GAME = GOOD + "<button>Shop</button><script>window.gameState = () => ({ x });</script>"
PINNED = json.dumps({"steps": ["press Left", "expect state x == 127"]})


def test_a_model_plays_step_by_step_and_saves_but_cannot_touch_what_is_pinned(studio):
    studio.create({"game/index.html": GAME, "playtests/pinned/left.json": PINNED})
    holds = ["press Right", "expect state x > 150"]
    calls = together(
        call("play", scenario="left", steps=["click Shop", "look"]),
        call("play", steps=["jump"]),
        call("save_play", steps=holds, to="right", restart=True),
        call("save_play", steps=["expect state x == 0"], to="untrue", restart=True),
        call("save_play", steps=holds, to="Left.json"),
        call("save_play", steps=holds, to="playtests/pinned/more.json"),
        call("save_play", steps=["press Right"], to="art/cover.png"),
    )
    run = studio.ask(calls, "Done.", flags=["--mode", "solo"])
    said = {int(e["call"].rpartition("_")[2]): e["output"] for e in run.events("tool.finished")}
    assert 'State: {"x": 158}' in said[0] and "Buttons: Shop" in said[0]
    assert "the scenario's 2 steps" in said[0] and "the scenario's" not in said[3]
    assert "Steps are: wait SECONDS" in said[1]
    assert "Not saved" in said[3] and "x is 150" in said[3]
    assert "Only the user" in said[4] and "Only the user" in said[5]
    folder = studio.root / "playtests"
    assert sorted(path.name for path in folder.rglob("*.json")) == ["left.json", "right.json"]
    assert json.loads(studio.read("playtests/right.json"))["steps"] == holds
    assert studio.read("playtests/pinned/left.json") == PINNED
    assert Image.open(studio.root / "art/cover.png").width < 1024


def results(studio, *calls):
    """Of the calls of one reply, in their order."""
    run = studio.ask(together(*calls), "Done.", flags=["--mode", "solo"])
    finished = {int(e["call"].rpartition("_")[2]): e for e in run.events("tool.finished")}
    return [finished[number] for number in range(len(calls))]


def size_of(studio, image):
    return Image.open(
        studio.root / ".playloom/objects" / image["hash"][:2] / image["hash"][2:]
    ).size


def test_a_session_goes_on_and_is_saved_whole(studio):
    studio.create({"game/index.html": GAME})
    looks = ["press Right 1f", "look"] * 5
    first, missed, saved, many, faulty, later, unsaved, again = results(
        studio,
        call("play", steps=["press Right", "look", "press Right 2f"]),
        call("play", steps=["press Left", "until 4f state x == 0", "press Left"]),
        call("save_play", steps=["expect state x == 161"], to="whole"),
        call("play", steps=looks),
        call("play", steps=["js setTimeout(() => lantern.light())"]),
        call("play", steps=["wait 1f"]),
        call("save_play", to="faulty"),
        call("play", steps=["wait 1f"], restart=True),
    )
    assert first["output"].startswith("Started afresh at the title. Played 0.27 s (16 frames).")
    assert [size_of(studio, image) for image in first["images"]] == [(1024, 768)] * 2
    assert missed["output"].startswith("Went on.") and "Step 2, " in missed["output"]
    steps = ["press Right", "look", "press Right 2f", "press Left", "wait 4f"]
    expected = {"name": "whole", "seed": 1, "screen": "desktop"}
    expected["steps"] = [*steps, "expect state x == 161"]
    assert saved["ok"] and json.loads(studio.read("playtests/whole.json")) == expected
    full = [size_of(studio, image) == (1024, 768) for image in many["images"]]
    assert full == [True, True, False, True] and "a sheet of 2 more" in many["output"]
    assert not faulty["ok"] and "lantern is not defined" in faulty["output"]
    assert later["ok"] and "lantern" not in later["output"]
    assert "failed from a fresh load" in unsaved["output"] and "lantern" in unsaved["output"]
    assert not (studio.root / "playtests/faulty.json").exists()
    assert '{"x": 150}' in again["output"]


def test_a_session_keeps_its_stage_through_edits(studio):
    studio.create({"game/index.html": PAGE, "playtests/player.js": PLAYER})
    stops = changed("const near", "if (state.score) throw Error('tired');\nconst near", PLAYER)
    done = results(
        studio,
        call("play", stage="Cave", steps=["press Right 3f"]),
        call("play", stage="moon"),
        call("play", stage="cave", steps=["press Right 2f"]),
        call("save_play", steps=["expect state x == 35"], to="cave"),
        write("game/index.html", changed("x + 3 *", "x + 4 *")),
        call("play", steps=["press Right 3f"]),
        call("play", stage="end"),
        write("playtests/player.js", stops),
        call("play", steps=["wait 1f"]),
    )
    cave, unknown, on, saved, _, edited, won, _, stopped = (each["output"] for each in done)
    assert "afresh at the stage `cave`" in cave and '"x": 29' in cave
    assert "Its stages: meadow, cave, peak" in unknown
    assert on.startswith("Went on.") and '"x": 35' in on
    assert saved.startswith("Saved playtests/cave.json, with 3 steps")
    assert json.loads(studio.read("playtests/cave.json"))["stage"] == "Cave"
    assert "(the game changed) at the stage `cave`" in edited and '"x": 32' in edited
    assert "where the player won" in won and "You won" in won
    assert "(the player changed) at the end, where the player failed in the stage `cave`" in stopped


@pytest.mark.browser
@pytest.mark.asyncio
async def test_sessions_are_apart_bounded_and_outlive_a_hang_or_a_lost_browser(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(play_sessions, "MAX_OPEN", 2)
    monkeypatch.setattr("playloom.runtime.browser.watchdog.HANG_SECONDS", 1)
    (tmp_path / "index.html").write_text(GAME)
    build = Build("1", "index.html", {"index.html": tmp_path / "index.html"}, None, None)
    sessions, browsers = play_sessions.PlaySessions(None), {}

    async def play(agent, *steps):
        async with sessions.use(agent) as browser:
            turn = await browser.play(build, Scenario(steps=()), steps, restart=False)
            if browser.is_open:
                browsers[agent] = browser.session._page.site.browser
            return turn

    try:
        await play("a", "press Right")
        assert '{"x": 127}' in (await play("b", "press Left")).summary
        assert '{"x": 184}' in (await play("a", "press Right")).summary
        await play("c")
        assert [name for name, each in browsers.items() if each.closed] == ["b"]
        assert "afresh (the last session was closed)" in (await play("b")).summary
        assert [fault.code for fault in (await play("b", "js for (;;);")).findings] == ["hang"]
        assert "afresh (the last play was cut off)" in (await play("b")).summary
        await browsers["b"].call("Browser.close")
        assert "afresh (the last page was lost)" in (await play("b")).summary
    finally:
        await sessions.close_all()
    assert all(each.closed for each in browsers.values())


def test_a_playtest_shows_the_phone_to_the_coder_and_to_the_supervisor(studio):
    delegate = call("delegate", role="coder", task="x", acceptance=[])
    run = studio.create({"game/index.html": GOOD}).ask(delegate, call("playtest"), "Ok.", "Done.")
    played, delegated = run.events("tool.finished")
    for result in (played, delegated):
        _, phone = (image["hash"] for image in result["images"])
        assert Image.open(studio.root / ".playloom/objects" / phone[:2] / phone[2:]).width == 390
        assert "(2) blind play on a phone" in result["output"]
    assert studio.endpoint.bodies[-1].count(b"data:image/png") == 2
