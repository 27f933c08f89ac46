"""The tools that play, as a model meets them."""

import json

from PIL import Image

from tests.support.endpoint import call, together
from tests.support.games import GOOD

GAME = GOOD + "<button>Shop</button><script>window.gameState = () => ({ x });</script>"
PINNED = json.dumps({"steps": ["press Left", "expect state x == 127"]})


def test_a_model_plays_step_by_step_and_saves_but_cannot_touch_what_is_pinned(studio):
    studio.create({"game/index.html": GAME, "playtests/pinned/left.json": PINNED})
    holds = ["press Right", "expect state x > 150"]
    calls = together(
        call("play", scenario="left", steps=["click Shop", "look"]),
        call("play", steps=["jump"]),
        call("save_play", steps=holds, to="right"),
        call("save_play", steps=["expect state x == 0"], to="untrue"),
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


def test_a_playtest_shows_the_phone_to_the_coder_and_to_the_supervisor(studio):
    delegate = call("delegate", role="coder", task="x", acceptance=[])
    run = studio.create({"game/index.html": GOOD}).ask(delegate, call("playtest"), "Ok.", "Done.")
    played, delegated = run.events("tool.finished")
    for result in (played, delegated):
        _, phone = (image["hash"] for image in result["images"])
        assert Image.open(studio.root / ".playloom/objects" / phone[:2] / phone[2:]).width == 390
        assert "last picture is on a phone" in result["output"]
    assert studio.endpoint.bodies[-1].count(b"data:image/png") == 2
