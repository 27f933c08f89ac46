"""`playloom packs`, and the agents' two tools, on packs that the tests draw."""

import json
import zipfile

import numpy as np
import pytest
import soundfile
from PIL import Image
from playloom.runtime.imaging.sheets import unpack
from playloom.runtime.records.sprites import Atlas

from tests.support.endpoint import call
from tests.support.games import GOOD
from tests.support.mcp_client import served
from tests.support.packs import CELLS, MIDDLE, RIM, served_packs

THINGS = "maker/art/c0ffee/bog/things.png"


@pytest.fixture(autouse=True)
def host(home, monkeypatch):
    with served_packs(home) as host:
        monkeypatch.setenv("PLAYLOOM_PACKS_URL", host.url)
        yield host


@pytest.fixture
def assets(studio):
    return studio.create().root / "game/assets"


def pixels(path):
    return np.array(Image.open(path).convert("RGBA"))


def sprite(path):
    return unpack(pixels(path), Atlas.model_validate_json(path.with_suffix(".json").read_text()))


def files(folder):
    return {path for path in folder.rglob("*") if path.is_file()}


def test_a_search_needs_no_network_and_prefers_the_games_pack(studio, assets, host):
    [found] = studio.run("packs", "search", "Gribbles", "--json").json
    assert [found[key] for key in ("id", "kind", "pack", "licence")] == [
        "bog/gribble", "figure", "bog", "CC0-1.0",
    ]  # fmt: skip
    assert found["clips"] == {"idle": {"frames": 1}, "walk": {"frames": 2}, "die": {"frames": 1}}
    assert studio.run("packs", "search", "zonk", "--json").json[0]["pack"] == "bog"
    assert host.asked == []
    studio.run("packs", "add", "wozzle")
    assert studio.run("packs", "search", "zonk", "--json").json[0]["pack"] == "fen"


def test_items_arrive_in_the_one_shape_as_one_change(studio, assets):
    items = "hero=bog/gribble", "mire-tiles", "mire-backdrop", "zonk-sound", "mire-music"
    done = studio.run("packs", "add", *items)
    assert done.returncode == 0, done.stderr
    hero = sprite(assets / "hero.png")
    walk, die = hero.traits.clips["walk"], hero.traits.clips["die"]
    colours = [tuple(hero.frames[name][8, 8]) for name in (*walk.frames, *walk.directions["up"])]
    assert colours == [CELLS[0], CELLS[2], CELLS[1], CELLS[3]]
    assert (walk.times, walk.loop, die.loop, die.directions) == ((120, 80), True, False, {})
    assert (hero.traits.pixel, hero.traits.facing, hero.frames["0"].shape) == (
        2,
        "down",
        (16, 16, 4),
    )

    tiles = sprite(assets / "mire-tiles.png")
    role = tiles.traits.tileset.roles["mire"]
    assert (role.rule, role.solid, len(role.tiles)) == ("sides", True, 16)
    for mask, [name] in role.tiles.items():
        tile = tiles.frames[name]
        edges = {1: tile[0, 4], 4: tile[4, -1], 16: tile[-1, 4], 64: tile[4, 0]}
        assert all(tuple(edge) == (MIDDLE if mask & bit else RIM) for bit, edge in edges.items())

    flat, near = pixels(assets / "mire-backdrop.png"), pixels(assets / "mire-backdrop-layer2.png")
    assert (tuple(flat[0, 0]), tuple(flat[6, 0]), near[0, 0, 3]) == (MIDDLE, CELLS[0], 0)
    assert soundfile.info(assets / "zonk-sound.wav").duration < 0.3
    music = soundfile.info(assets / "mire-music.ogg")
    assert (music.format, music.duration) == ("OGG", 9)
    assert studio.run("undo").returncode == 0
    assert files(studio.root / "game") == set()


@pytest.mark.browser
def test_credits_follow_a_renamed_file_into_the_package(studio, assets, tmp_path):
    studio.run("packs", "add", "bog/zonk")
    assert studio.run("assets", "rename", "zonk", "gem").returncode == 0
    studio.write("game/index.html", GOOD + '<img hidden src="assets/gem.png">')
    done = studio.run("package", "-o", tmp_path / "game.zip")
    assert done.returncode == 0, done.stderr
    credits = zipfile.ZipFile(tmp_path / "game.zip").read("CREDITS.txt").decode()
    assert "bog by a test\nLicence: CC0-1.0\n  assets/gem.png" in credits


def test_a_users_file_is_never_replaced_nor_another_item_unasked(studio, assets):
    studio.write("game/assets/hero.json", "mine")
    studio.write("game/assets/quib.png", "mine")
    for _ in range(2):
        studio.run("packs", "add", "hero=gribble", "bog/quib", "bog/zonk", "fen/zonk")
    assert sorted(path.name for path in files(assets)) == [
        "hero-2.json", "hero-2.png", "hero.json",
        "quib-2.png", "quib.png", "zonk-2.png", "zonk.png",
    ]  # fmt: skip
    assert studio.read("game/assets/hero.json") == studio.read("game/assets/quib.png") == "mine"
    done = studio.run("packs", "add", "a=bog/zonk", "A=fen/zonk")
    assert done.returncode == 2 and "both named" in done.stderr


def test_a_still_that_the_game_draws_whole_stays_a_still(studio, assets):
    studio.run("packs", "add", "hero=bog/zonk")
    studio.run("packs", "add", "hero=gribble")
    assert pixels(assets / "hero.png").shape == (16, 16, 4)
    assert "walk" in sprite(assets / "hero.clips.png").traits.clips


def test_a_plain_folder_takes_items_too(studio):
    studio.root.mkdir()
    added = studio.run("packs", "add", "gribble", "--json").json
    assert (added["id"], added["output"]) == ("bog/gribble", f"{studio.root}/assets/gribble.png")
    assert "walk" in sprite(studio.root / "assets/gribble.png").traits.clips


@pytest.mark.parametrize("fault", ["hash is wrong", "cut short"])
def test_a_bad_download_leaves_nothing_in_the_game_or_the_cache(studio, assets, host, fault):
    if fault == "cut short":
        host.cut.add(THINGS)
    else:
        host.files[THINGS] = host.files[THINGS.replace("things", "far")]
    done = studio.run("packs", "add", "gribble", "bog/zonk")
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1 and "things.png" in done.stderr and fault in done.stderr
    assert files(studio.root / "game") == files(studio.home / "downloads") == set()


def test_an_agent_casts_a_game_in_two_calls(studio, assets):
    search = call("search_packs", things=["gribble", "zonks", "mire tiles", "zonk sound", "wozzle"])
    add = call("add_from_packs", items=["hero=bog/gribble", "gem=bog/zonk", "gem=bog/zonk-sound"])
    studio.ask(search, add, "Done.")
    _, found, added = (json.dumps(each["messages"]) for each in studio.endpoint.requests[:3])
    assert "From bog." in found and "fen/zonk" not in found
    assert "fen/wozzle: item (another pack)" in found
    assert (found.count("data:image/png"), added.count("data:image/png")) == (1, 2)
    told = json.loads(added)
    text = next(each["content"] for each in reversed(told) if each["role"] == "tool")
    assert "game/assets/hero.png: 16x16 figure, top view, 2 directions, clips idle walk die" in text
    assert 'images: {gem: "assets/gem.png"}\natlases: {hero: "assets/hero.json"}' in text
    assert 'sounds: {gem: "assets/gem.wav"}' in text
    assert 'read_guide("sprites")' in text and "K.tiles" not in text


def test_an_agent_is_told_how_to_draw_a_packs_tiles(studio, assets):
    studio.ask(call("add_from_packs", items=["land=bog/mire-tiles"]), "Done.")
    told, roles = studio.endpoint.told(1), sprite(assets / "land.png").traits.tileset.roles
    [line] = [each for each in told.splitlines() if each.startswith("Draw a map with K.tiles(")]
    assert all(f'"{word}"' in line for word in ("land", "tiles", *roles))
    assert "K.sprite(name, x, y, width, {clip" not in told


def test_offline_an_agent_is_told_once_to_use_the_stock(studio, assets, host):
    studio.configure("offline = true")
    studio.ask(call("search_packs", things=["gribble", "zonk"]), "Done.")
    told = studio.endpoint.told()
    assert "bog/gribble" in told and told.count("offline = true") == 1 and "use the stock" in told
    assert host.asked == []


async def test_mcp_has_both_tools(studio, host, tmp_path):
    async with served(tmp_path) as client:
        found = await client.call_tool("search_packs", {"things": ["gribble"]})
        added = await client.call_tool("add_from_packs", {"items": ["gribble"], "out": "web"})
    assert "bog/gribble" in found.content[0].text and found.content[1].type == "image"
    assert not added.is_error and "walk" in sprite(tmp_path / "web/assets/gribble.png").traits.clips


def test_an_item_takes_the_games_pixel_size_unless_it_is_wanted_raw(studio, assets):
    studio.write("art/style.toml", 'style = "pixel"\npixel_size = 5')
    assert "restyled" in studio.run("packs", "add", "big=bog/gribble").stdout
    studio.run("packs", "add", "--raw", "own=bog/gribble")
    big, own = sprite(assets / "big.png"), sprite(assets / "own.png")
    assert (big.traits.clips, big.traits.pixel) == (own.traits.clips, 5)
    for name, frame in own.frames.items():
        cells = frame[:: own.traits.pixel, :: own.traits.pixel]
        assert np.array_equal(big.frames[name], cells.repeat(5, 0).repeat(5, 1))


def test_a_tileset_that_is_replaced_names_the_roles_that_went(studio, assets):
    assert "lacks" not in studio.run("packs", "add", "land=mire-tiles").stderr
    assert "lacks" not in studio.run("packs", "add", "land=mire-tiles").stderr
    said = studio.run("packs", "add", "land=gribble").stderr
    assert "lacks the roles" in said and "mire" in said
