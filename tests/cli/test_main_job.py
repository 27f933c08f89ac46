"""From one sentence to a verified game and its package."""

import zipfile

import pytest

from tests.support.endpoint import call, write
from tests.support.games import GOOD, NO_PLAYER, THROWS
from tests.support.studio import playloom

pytestmark = pytest.mark.browser


def test_with_no_model_an_idea_becomes_a_verified_game_whose_zip_plays(tmp_path):
    root = tmp_path / "my 灯笼 game"
    made = playloom("new", "catch falling lanterns in a basket", "--dir", root)
    assert made.returncode == 0, made.stderr
    assert "no model was used" in made.stdout.lower()
    status = playloom("status", "--dir", root, "--json").json
    [version] = playloom("versions", "--dir", root, "--json").json
    assert (status["verified"], status["revision"]) == (True, version["revision"])

    assert playloom("package", "--dir", root, "-o", tmp_path / "game.zip").returncode == 0
    zipfile.ZipFile(tmp_path / "game.zip").extractall(tmp_path / "unpacked")
    assert [*root.rglob("player.js"), *(tmp_path / "unpacked").rglob("player.js")] == [
        root / "playtests/player.js"
    ]
    assert playloom("playtest", tmp_path / "unpacked", "--json").json["verdict"] == "pass"

    refused = playloom("ask", "add a boss", "--dir", root)
    assert (refused.returncode, "needs a model" in refused.stderr) == (2, True)


def test_a_coder_builds_and_the_gate_sends_its_fault_back(studio):
    studio.endpoint.script(
        call("delegate", role="coder", task="build it", acceptance=["it moves"]),
        write("game/index.html", THROWS),
        "Built.",
        "All done!",
        call("edit_file", path="game/index.html", old=" lantern.light();", new=""),
        *NO_PLAYER,
    )
    run = studio.run("new", "a dot", "--json")
    assert (run.returncode, run.last["status"], run.last["verified"]) == (0, "completed", True)
    assert "lantern is not defined" in studio.endpoint.told(4)
    assert "game/index.html:7" in studio.endpoint.told(4)
    assert studio.read("game/index.html") == GOOD
    seqs = [event["seq"] for event in run.events()]
    assert seqs == sorted(set(seqs))


def test_a_remix_that_its_player_cannot_win_completes_and_says_so(studio):
    studio.create({"game/balance.json": '{"round": {"seconds": 6}}'})
    run = studio.ask("{}", text="a catcher with lanterns", flags=("--mode", "remix"))
    [end] = run.events("run.finished")
    assert (end["status"], end["beaten"]) == ("completed", False)
    assert "not beaten" in end["message"] and "round 1" in end["message"]
