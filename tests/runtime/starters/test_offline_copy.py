"""A game that is opened from disk plays with the values in its balance.json."""

import zipfile

import pytest
from playloom.runtime.balance import offline_copy

from tests.support.endpoint import call, write
from tests.support.games import GOOD

pytestmark = pytest.mark.browser
COPY = f"game/{offline_copy.PATH}"


def balance(speed):
    return f'{{"speed": {speed}}}'


def copy_of(speed):
    return offline_copy.script(balance(speed).encode()).decode()


@pytest.fixture
def game(studio):
    studio.configure('browser = "/no/such/browser"')
    return studio.create(
        {"game/index.html": GOOD, "game/balance.json": balance(1), COPY: copy_of(1)}
    )


def test_tuning_and_its_undo(game):
    game.run("tune", "speed=2")
    assert game.read(COPY) == copy_of(2)
    assert game.run("undo").returncode == 0 and game.read(COPY) == copy_of(1)


def test_an_agents_command_and_its_undo(game):
    game.ask(call("run_command", command="sed -i s/1/3/ game/balance.json"), "Done.")
    assert game.read(COPY) == copy_of(3)
    assert game.run("undo").returncode == 0 and game.read(COPY) == copy_of(1)


@pytest.mark.parametrize("command", ["status", "verify", "package"])
def test_a_hand_edit_is_followed_once_playloom_looks(game, command):
    game.write("game/balance.json", f"\ufeff{balance(4)}\r\n")
    game.run(command)
    assert game.read(COPY) == copy_of(4)


def test_undoing_a_run_keeps_an_earlier_hand_edit(game):
    game.write("game/balance.json", balance(5))
    game.ask(write("game/a.txt", "a"), "Done.")
    assert game.run("undo", "--json").json["files"] == ["game/a.txt"]
    assert game.read(COPY) == copy_of(5)


def test_broken_json_leaves_the_copy(game):
    game.write("game/balance.json", "{")
    assert game.run("status").returncode == 0 and game.read(COPY) == copy_of(1)


def test_code_added_to_the_copy_outlasts_an_agents_tuning_and_ships(game, tmp_path):
    game.write(COPY, (copy_of(1) + "cheat();\n").replace("\n", "\r\n"))
    game.ask(write("game/balance.json", balance(7)), "Done.")
    assert game.read(COPY) == (copy_of(7) + "cheat();\n").replace("\n", "\r\n")
    game.write("game/balance.json", balance(8))
    game.run("package", "-o", tmp_path / "game.zip")
    with zipfile.ZipFile(tmp_path / "game.zip") as package:
        assert package.read(offline_copy.PATH).decode() == game.read(COPY)
    assert game.read(COPY) == (copy_of(8) + "cheat();\n").replace("\n", "\r\n")


def test_a_copy_whose_own_line_was_rewritten_is_kept_and_overridden(game):
    game.write(COPY, mine := copy_of(1).replace(balance(1), "{speed: fast ? 2 : 1}"))
    game.ask(write("game/balance.json", balance(7)), "Done.")
    game.run("tune", "speed=8")
    assert game.read(COPY) == f"{mine}applyBalance({balance(8)});\n"


def test_listing_a_secret_as_an_atlas_does_not_copy_it(game):
    game.write("game/credentials.json", '{"password": "marmalade"}')
    game.write("game/hero.json", '{"frames": {"stand": {}}}')
    theme = 'const THEME = {atlases: {a: "credentials.json", hero: "hero.json"}};'
    game.ask(write("game/theme.js", theme), "Done.")
    assert "stand" in game.read(COPY) and "marmalade" not in game.read(COPY)
