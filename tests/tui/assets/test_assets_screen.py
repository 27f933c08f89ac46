"""The assets screen, by key presses."""

import threading

import numpy as np
import pytest
from playloom.runtime.audio.effects import effect
from playloom.runtime.audio.files import encode as encode_sound
from playloom.runtime.imaging.edits import enlarge

from tests.runtime.starters.playing import save
from tests.support.endpoint import Say, write
from tests.support.figures import with_clips
from tests.support.pixel_art import encode, load, over, sprite
from tests.tui.driver import using


@pytest.fixture
def game(studio):
    studio.create({"game/game.js": 'load("hero.png")'})
    (studio.root / "game/hero.png").write_bytes(encode(over(enlarge(sprite(1), 9), (0, 255, 0))))
    (studio.root / "game/jump.wav").write_bytes(encode_sound(effect("jump")))
    return studio.root / "game"


async def test_a_picture_is_cleaned_compared_swapped_in_and_undone(game):
    async with using(game.parent) as user:
        user.press("f4")
        await user.sees("2 assets", "216x180", "game/game.js")
        user.press("e")
        await user.sees("Edit hero")
        user.press("enter")
        await user.sees("Before", "After", "22x18")
        user.press("u")
        await user.sees("Use hero-clean instead of")
        user.press("enter")
        await user.sees("Fit it to 216x180", "Keep 22x18")
        user.press("down", "enter")
        await user.sees("4 assets")
        assert (game.parent / "art/drafts/hero-clean.png").exists()
        assert not (game / "hero-clean.png").exists()
        assert load(game / "hero.png").shape == (18, 22, 4)
        user.press("z")
        await user.sees("3 assets")
        assert load(game / "hero.png").shape == (180, 216, 4)


async def test_a_swap_into_a_strip_offers_its_frames_first(game):
    (game / "run.png").write_bytes(encode(np.hstack([sprite(2)] * 4)))
    async with using(game.parent) as user:
        user.press("f4")
        await user.sees("3 assets", "216x180")
        user.press("u")
        await user.sees("Use hero instead of")
        user.press("enter")
        await user.sees("Put it in each frame", "4x1 frames")
        user.press("enter")
        await user.sees("4 assets")
    assert (np.array(np.hsplit(load(game / "run.png"), 4))[:, 10, 0] == (0, 255, 0, 255)).all()


async def test_a_narrow_screen_searches_filters_and_shows_dropped_files(game):
    async with using(game.parent, size=(40, 20)) as user:
        user.press("f4")
        await user.sees("2 assets")
        (game / "[b]new.png").write_bytes(b"not a picture")
        await user.sees("3 assets", "[b]new.png")
        user.press("slash")
        user.send("JUMP")
        await user.sees("1 asset")
        user.press("f", "f")
        await user.sees("0 animations", "Nothing matches.")
        user.press("f")
        await user.sees("1 sound")
        user.press("enter")
        await user.sees("█", "Licence")
        user.press("n")
        await user.sees("No image model")


async def test_during_a_run_new_assets_come_at_once_and_a_rename_waits_for_its_end(game, studio):
    gate = threading.Event()
    studio.endpoint.script(
        write("game/more.js", 'load("hero.png")'), write("game/last.js", 'load("hero.png")')
    )
    studio.endpoint.script(Say("Done.", hold=gate))
    async with using(game.parent) as user:
        user.send("add more")
        await user.until((game / "last.js").exists)
        user.press("f4")
        await user.sees("2 assets")
        user.press("e")
        await user.sees("Edit hero")
        user.press("enter")
        await user.sees("3 assets")
        user.press("slash")
        user.send("hero.png")
        await user.sees("1 asset")
        user.press("r")
        await user.sees("Rename")
        user.send("knight")
        await user.sees("A run is changing the game.")
        user.press("escape")
        await user.sees("Type to steer")
        assert (game / "hero.png").exists() and user.app.session.viewer.pending_edits
        studio.write("game/late.js", 'load("hero.png")')
        gate.set()
        await user.until(lambda: not (game / "hero.png").exists())
    assert studio.read("game/late.js") == studio.read("game/more.js") == 'load("knight.png")'


async def test_keys_go_through_a_figures_clips_and_directions(game):
    save(with_clips("elf").files, game)
    async with using(game.parent) as user:
        user.press("f4")
        await user.sees("3 assets", "idle · right · 1/4", "move (4 frames")
        user.press("full_stop", "t")
        await user.sees("move · down · 2/4")
        user.press("comma", "comma")
        await user.sees("die · down · 4/4")


async def test_each_key_of_the_style_is_set_alone(game):
    (file := game.parent / "art/style.toml").parent.mkdir(exist_ok=True)
    file.write_text('style = "pixel"\n')
    async with using(game.parent) as user:
        user.press("f4")
        await user.sees("2 assets")
        user.press("s")
        await user.sees("Pixel size", "Outline", "Light", "Setting", "Restyle the game")
        user.press("down", "enter")
        await user.sees("1 to 8")
        user.press("backspace", "5", "enter")
        await user.sees("Set the project's style")
    assert file.read_text() == 'style = "pixel"\npixel_size = 5\n'
