"""Agents start games and read guides, through the real command line."""

import json

import pytest
from playloom.runtime.operations.read_guide import ReadGuide
from playloom.runtime.operations.start_game import StartGame
from playloom.runtime.starters.catalogue import starters
from playloom.runtime.tools.operations import as_tool

from tests.support.endpoint import call, error, together


def results(studio, *replies):
    """The run ends at the last reply, before anything is played."""
    return studio.ask(*replies, error(400, "enough")).events("tool.finished")


def test_a_starter_can_be_edited_at_once_and_is_never_laid_over_a_game(studio):
    tuned = '\ufeff{"player": {"speed": 123, "mana": 3},\r\n"spells": [1]}'
    studio.create({"game/assets/music.ogg": "the user's own", "game/balance.json": tuned})
    started, edited, again = results(
        studio,
        call("start_game", starter="Survivor", idea="a witch fights frogs", title="Hex"),
        call("edit_file", path="game/balance.json", old='"lives": 5', new='"lives": 9'),
        call("start_game", starter="bare", idea="a cat"),
    )
    assert started["ok"] and edited["ok"] and "foe-frog.png" in studio.read("game/theme.js")
    for expected in ("# The kit", 'title: "Hex"', studio.read("game/rules.js").strip()):
        assert expected in started["output"]
    assert studio.read("game/assets/music.ogg") == "the user's own"
    assert not again["ok"] and "never replaces" in again["output"]
    balance = json.loads(studio.read("game/balance.json"))
    assert {"lives": 9, "speed": 123, "mana": 3}.items() <= balance["player"].items()
    assert json.dumps(balance) in studio.read("game/kit/offline.js")
    assert balance["spells"] == [1] and "already in balance.json" in started["output"]


def test_wrong_names_list_the_right_ones_and_tuning_is_not_overwritten(studio):
    studio.create({"game/balance.json": '{"player": "quick"}'})
    feel, guide, starter, tuned = results(
        studio,
        together(
            call("read_guide", topic=" Feel"),
            call("read_guide", topic="cooking"),
            call("start_game", starter="chess", idea="chess"),
            call("start_game", starter="bare", idea="chess"),
        ),
    )
    outputs = [each["output"] for each in (feel, guide, starter, tuned)]
    for words in ("# Game feel", "libraries", "survivor, bare", "player` to be an object"):
        assert any(words in output for output in outputs)
    assert [path.name for path in (studio.root / "game").iterdir()] == ["balance.json"]


@pytest.mark.parametrize("starter", ["match", "bare"])
def test_an_earlier_game_s_player_goes_with_the_start_and_undo_brings_it_back(studio, starter):
    studio.create({"playtests/Player.js": "// of another game"})
    [started] = results(studio, call("start_game", starter=starter, idea="sweets"))
    players = [path.read_bytes() for path in (studio.root / "playtests").glob("*.js")]
    assert players == ([starters()["match"].player()] if starter == "match" else [])
    assert "playtests/Player.js was written for another game" in started["output"]
    assert all(source.decode().strip() in started["output"] for source in players)
    assert studio.run("undo").returncode == 0
    assert studio.read("playtests/Player.js") == "// of another game"
    assert not (studio.root / "game/index.html").exists()


def test_the_schemas_are_small():
    specs = [as_tool(each).spec().model_dump() for each in (StartGame, ReadGuide)]
    assert len(json.dumps(specs, separators=(",", ":"))) <= 1200
