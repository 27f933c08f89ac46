"""Opening a game of one's own, and choosing where and how a new one is made."""

import zipfile
from pathlib import Path

import pytest
from playloom.runtime.settings.project import load_project
from playloom.tui.play.controls import Controls
from playloom.tui.typed_paths import typed_path, typed_paths

from tests.tui.driver import using

PAGES = ("about.html", "notes.html", "pong/index.html")


@pytest.fixture
def site(tmp_path):
    for name in PAGES:
        (path := tmp_path / "my site" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("<p>Hi")
    return tmp_path / "my site"


async def test_a_folder_with_no_index_asks_for_its_page_and_changes_nothing_until_then(site):
    async with using(site) as user:
        await user.sees("Which page does it start from?", *PAGES)
        user.press("escape")
        await user.sees("No projects yet.")
        assert not (site / "playloom.toml").exists()
        user.press("ctrl+o")
        await user.sees("Open a folder")
        user.send(str(site).replace(" ", "\\ "))
        await user.sees("Which page")
        user.press("enter")
        await user.sees("What shall we change?")
    assert load_project(site).settings.entry == "pong/index.html"


async def test_started_in_a_games_folder_it_offers_that_game(site, studio, monkeypatch):
    monkeypatch.chdir(site / "pong")
    async with using(None) as user:
        await user.sees("Open the game in this folder?")
        assert not (site / "pong/playloom.toml").exists()
        user.press("enter")
        await user.sees("What shall we change?")


async def test_a_page_that_needs_the_folder_above_is_offered_it(site):
    (site / "lib.js").write_text("")
    (site / "pong/index.html").write_text('<script src="../lib.js"></script>')
    async with using(site / "pong") as user:
        await user.sees("Which folder is the game?", "../lib.js")
        user.press("enter")
        await user.sees("What shall we change?")
        user.press("ctrl+o")
        await user.sees("forget")
        user.press("ctrl+q")
        await user.sees("twice quits")
    assert load_project(site).settings.entry == "pong/index.html"
    assert not (site / "pong/playloom.toml").exists()


async def test_a_zip_with_no_index_asks_too(site, tmp_path):
    with zipfile.ZipFile(tmp_path / "pack.zip", "w") as archive:
        for name in PAGES:
            archive.write(site / name, name)
    async with using(site) as user:
        await user.sees("Which page")
        user.press("escape")
        await user.sees("No projects yet.")
        user.press("ctrl+o")
        await user.sees("Open a folder")
        user.send(str(tmp_path / "pack.zip"))
        await user.sees("Which page")
        user.send("notes")
        await user.sees("What shall we change?")
    assert load_project(tmp_path / "pack").settings.entry == "notes.html"


async def test_a_new_game_goes_in_the_folder_and_engine_that_were_chosen(studio, tmp_path):
    async with using(tmp_path / "unused") as user:
        await user.sees("What shall we make?")
        user.press("f3")
        await user.sees("Where shall it go?")
        user.send(str(studio.root))
        user.press("f4")
        await user.sees("needs only a browser")
        user.send("godot")
        await user.sees("with Godot, in")
        user.send("a maze")
        await user.until((studio.root / "playloom.toml").exists)
        await user.sees("Plan")
    assert load_project(studio.root).settings.engine == "godot"
    assert not (tmp_path / "unused").exists()


async def test_the_doctor_is_in_the_app_too(studio):
    async with using(studio.create().root) as user:
        user.send("/doctor")
        await user.sees("✓ browser", "local/scripted")


def test_paths_are_read_as_typed_or_dropped(site):
    page = site / "about.html"
    for text in (f" {page} ", f"'{page}'", str(page).replace(" ", "\\ "), page.as_uri()):
        assert typed_paths(text) == [page]
    assert typed_paths("a.png 'b c.png'") == [Path("a.png"), Path("b c.png")]
    assert typed_path("my game.zip", site) == site / "my game.zip"
    assert typed_path("Ann's.zip") == Path("Ann's.zip")


def test_a_key_given_to_one_control_of_play_is_taken_from_another():
    controls = Controls({"game.leave": "f10,ctrl+p"})
    assert controls.by_key["ctrl+p"] == "leave" and "ctrl+q" not in controls.by_key
    assert controls.keys["leave"] == "f10" and "pause" not in controls.keys
