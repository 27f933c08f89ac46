"""Each operation gives the same result from the command line, an agent, MCP and the app."""

import asyncio
import base64
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from playloom.runtime.assets.stock.pictures import make_pictures
from playloom.runtime.assets.stock.sounds import make_sounds
from playloom.runtime.assets.stock.specs import EffectSpec, Look, SpriteSpec
from playloom.runtime.imaging.edits import enlarge

from tests.support.endpoint import call
from tests.support.games import GOOD, THROWS
from tests.support.image_endpoint import ImageEndpoint
from tests.support.mcp_client import call_mcp, mcp_text
from tests.support.pixel_art import encode, load, over, sprite
from tests.support.studio import playloom
from tests.tui.driver import using

EVERY_CALLER = ("cli", "agent", "mcp", "app")
MINE = encode(sprite(5))


@pytest.fixture
def no_browser(studio):
    """So that no run's gate spends time on a playtest that the test is not about."""
    studio.configure(top='browser = "none-here"')


async def perform(studio, caller, *, cli=(), agent=None, mcp=None, app=()):
    """Returns what the caller was told. In `app`, a tuple is keys and then the text to wait for."""
    if caller == "cli":
        run = await asyncio.to_thread(studio.run, *cli)
        return run.stdout + run.stderr
    if caller == "agent":
        name, arguments = agent
        studio.ask(call(name, **arguments), *["Done."] * 6, flags=["--approve", "all"])
        return studio.endpoint.told(1)
    if caller == "mcp":
        return (await call_mcp(studio.root, mcp[0], **mcp[1])).content[0].text
    async with using(studio.root) as user:
        for keys, shown in app:
            if isinstance(keys, str):
                user.send(keys)
            else:
                user.press(*keys)
            await user.sees(shown)
        return user.screen


def new_in_app(kind, question, word, listed="2 assets"):
    opening = [(["f4"], listed), (["n"], "Make a new asset")]
    return [*opening, (kind, question), (word, "Made ")]


MAKERS = {
    "ghost.png": {
        "cli": ("art", "sprite", "ghost"),
        "agent": ("make_sprites", {"sprites": [{"name": "ghost"}]}),
        "mcp": ("sprites", {"out": ".", "sprites": [{"name": "ghost"}]}),
        "app": new_in_app("sprite", "A word or an emoji", "ghost"),
    },
    "coin.wav": {
        "cli": ("sound", "effect", "coin"),
        "agent": ("make_sounds", {"effects": [{"name": "coin"}]}),
        "mcp": ("sound", {"out": "game", "effects": [{"name": "coin"}]}),
        "app": new_in_app("effect", "Such as jump", "coin"),
    },
}


def expected(name, saved_as):
    if name == "ghost.png":
        batch = make_pictures(Look(), [SpriteSpec(name="ghost")])
    else:
        batch = make_sounds([EffectSpec(name="coin")])
    return replace(batch.assets[0], path=saved_as).files


@pytest.mark.parametrize("caller", EVERY_CALLER)
@pytest.mark.parametrize("name", MAKERS)
async def test_a_result_goes_beside_the_users_file_and_over_an_earlier_result(
    studio, no_browser, caller, name
):
    assets, second = studio.create().root / "game/assets", name.replace(".", "-2.")
    earlier = (
        ("art", "sprite", "ghost-2=cat") if "png" in name else ("sound", "effect", "coin-2=hit")
    )
    studio.run(*earlier)
    (assets / name).write_bytes(MINE)
    before = (assets / second).read_bytes()
    assert second in await perform(studio, caller, **MAKERS[name])
    files = {path.name: path.read_bytes() for path in assets.iterdir()}
    assert files == {name: MINE, **expected(name, second)}
    studio.run("undo")
    assert (assets / second).read_bytes() == before


@pytest.mark.parametrize("caller", EVERY_CALLER)
@pytest.mark.parametrize("action", ["snap", "cutout", "slice"])
async def test_a_picture_is_edited_alike(studio, no_browser, tmp_path, caller, action):
    figure = sprite(1)
    source, result = {
        "snap": (enlarge(figure, 7), figure),
        "cutout": (over(enlarge(figure, 7), (0, 255, 0)), enlarge(figure, 7)),
        "slice": (np.hstack([np.pad(figure, ((9, 9), (9, 9), (0, 0)))] * 2), figure[1:-1, 1:-1]),
    }[action]
    game = studio.create({"game/notes.txt": ""}).root / "game"
    (game / "hero.png").write_bytes(encode(source))
    await perform(
        studio,
        caller,
        cli=("assets", "edit", "hero", action),
        agent=("edit_art", {"path": "hero", "action": action}),
        mcp=(action, {"files": ["game/hero.png"], "out": "game"}),
        app=[(["f4"], "1 asset"), (["e"], "Edit hero"), (action, "")]
        + ([] if action == "snap" else [([], "Type holes" if action == "cutout" else "Its grid")])
        + [([] if action == "snap" else ["enter"], "Made ")],
    )
    playloom("art", action, game / "hero.png", "-o", tmp_path / "loose")
    made, loose = sorted(game.glob("hero-*.png")), sorted(tmp_path.glob("loose/*.png"))
    assert [path.read_bytes() for path in made] == [path.read_bytes() for path in loose]
    assert len(made) == (2 if action == "slice" else 1)
    assert (load(made[0])[..., 3] > 127).sum() == (result[..., 3] > 127).sum()


@pytest.mark.quick
@pytest.mark.parametrize("caller", ["cli", "agent", "app"])
async def test_a_swap_keeps_the_old_picture(studio, no_browser, caller):
    game = studio.create({"game/notes.txt": ""}).root / "game"
    old, new = encode(sprite(1)), encode(sprite(2))
    (game / "a-new.png").write_bytes(new)
    (game / "hero.png").write_bytes(old)
    await perform(
        studio,
        caller,
        cli=("assets", "use", "a-new", "hero"),
        agent=("assets", {"action": "use", "path": "a-new", "to": "hero"}),
        app=[(["f4"], "2 assets"), (["u"], "instead of"), (["enter"], "in place of")],
    )
    assert (game / "hero.png").read_bytes() == new
    assert (studio.root / "art/replaced/hero.png").read_bytes() == old


@pytest.mark.parametrize("caller", ["cli", "agent", "app"])
async def test_generated_art_is_paid_for_once_and_its_original_kept(studio, monkeypatch, caller):
    monkeypatch.setenv("PAINT_KEY", "a-key-for-the-stand-in")
    picture = encode(over(enlarge(np.pad(sprite(1), ((5, 5), (5, 5), (0, 0))), 8), (255, 0, 255)))
    with ImageEndpoint() as painter:
        studio.create().configure(top='browser = "none-here"', tables=painter.tables())
        painter.replies.append(picture)
        await perform(
            studio,
            caller,
            cli=("assets", "generate", "knight"),
            agent=("generate_art", {"prompt": "knight"}),
            app=[
                *new_in_app("character", "should it paint", "knight", "0 assets")[:-1],
                ("knight", "Pay "),
                (["y"], "Made "),
            ],
        )
        assert len(painter.requests) == 1
    assert (studio.root / "art/originals/knight.png").read_bytes() == picture
    assert load(studio.root / "game/assets/knight.png").shape == (18, 22, 4)


@pytest.mark.parametrize("caller", EVERY_CALLER)
async def test_a_new_game_keeps_the_users_files_and_never_replaces_a_game(
    studio, no_browser, caller
):
    idea = "a fox catches apples"
    studio.create({"game/assets/music.ogg": "mine"})
    if caller != "agent":  # with no model, a message is a remix
        (studio.home / "config.toml").write_text('browser = "none-here"')
    ways = {
        "cli": ("ask", idea, "--mode", "remix"),
        "agent": ("start_game", {"starter": "catcher", "idea": idea}),
        "mcp": ("remix", {"idea": idea, "out": "."}),
        "app": [(idea, "Kept as they were")],
    }
    assert "Kept as they were: assets/music.ogg" in await perform(studio, caller, **ways)
    assert studio.read("game/assets/music.ogg") == "mine" and "<script" in studio.read(
        "game/index.html"
    )
    assert "window.player =" in studio.read("playtests/player.js")
    listed = studio.run("assets", "list", "music.ogg", "--json").json
    assert [each["source"] for each in listed] == ["found"]
    studio.write("game/index.html", GOOD)
    studio.endpoint.requests.clear()
    studio.endpoint.replies.clear()
    ways["app"] = [(idea, "never replaces")]
    assert "never replaces" in await perform(studio, caller, **ways)
    assert studio.read("game/index.html") == GOOD


@pytest.mark.parametrize("caller", EVERY_CALLER)
async def test_a_playtest_finds_the_same_fault(studio, caller):
    studio.create({"game/index.html": THROWS})
    if caller == "cli":
        told = playloom("playtest", studio.root).stdout
    else:
        ways = {"agent": ("playtest", {}), "mcp": ("playtest", {})}
        told = await perform(studio, caller, **ways, app=[(["f6"], "lantern is not defined")])
    assert "lantern is not defined" in told


@pytest.mark.parametrize("caller", ["cli", "mcp", "app"])
async def test_a_game_that_was_never_played_is_verified_and_then_packaged(studio, caller):
    studio.create({"game/index.html": GOOD})
    told = await perform(
        studio,
        caller,
        cli=("package", "-o", studio.root / "dot.zip"),
        mcp=("package", {"out": "dot.zip"}),
        app=[("/package dot.zip", "Packaged")],
    )
    assert "not verified" not in told and studio.status()["verified"]
    assert zipfile.ZipFile(studio.root / "dot.zip").read("index.html").decode() == GOOD


@pytest.mark.browser
async def test_a_playtest_over_mcp_serves_no_secret(tmp_path):
    hidden = base64.b64encode(b"credentials.json").decode()  # a file that a game names is served
    fetching = f'fetch(atob("{hidden}")).then(r => r.text()).then(t => {{ throw Error(t) }})'
    (tmp_path / "index.html").write_text(f"{GOOD}<script>{fetching}</script>")
    (tmp_path / "credentials.json").write_text(json.dumps({"token": "hunter-two"}))
    told = await mcp_text(tmp_path, "playtest")
    assert "credentials.json" in told and "hunter-two" not in told
