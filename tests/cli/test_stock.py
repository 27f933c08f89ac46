"""The commands and tools that make sprites, scenery and sound."""

import json

import pytest
from click.testing import CliRunner
from PIL import Image
from playloom.cli.main import playloom
from playloom.runtime.audio.files import sound_info
from playloom.runtime.operations.sounds import MakeSounds
from playloom.runtime.operations.sprites import MakeSprites
from playloom.runtime.tools.operations import as_tool
from playloom.runtime.tools.sprites import find_sprites

from tests.support.endpoint import call, together


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(playloom, line, catch_exceptions=False)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_batch_of_sprites_goes_on_past_a_bad_word(run, tmp_path):
    done = run("art sprite hero=witch 南瓜 qqqq cat 🐈 --size 48 -o out --json")
    assert done.exit_code == 1
    assert [json.loads(line)["ok"] for line in done.stdout.splitlines()] == [True] * 4 + [False]
    stills = [name for name in names(tmp_path / "out") if ".clips." not in name]
    assert stills == ["cat-2.png", "cat.png", "hero.png", "南瓜.png"]
    assert "Twemoji" in done.stderr
    assert run("art sprite qqqq -o out").exit_code == 2
    assert "-o DIR" in run("art sprite cat").stderr


def test_drawings_overwrite_neither_each_other_nor_an_input(run, tmp_path):
    svg = '\ufeff<svg viewBox="0 0 2 1"><rect width="2" height="1" fill="red"/></svg>'
    (tmp_path / "a.png").write_text(svg)
    (tmp_path / "a.txt").write_bytes("\ufeffk=blue\r\nk.\r\n.k\r\n".encode())
    done = run("art draw a.png a.txt missing.svg --size 16 -o .")
    assert done.exit_code == 1 and "missing.svg" in done.stderr
    assert (tmp_path / "a.png").read_text() == svg
    made = [line.split()[0] for line in done.stdout.splitlines()]
    assert sorted(made) == ["a-2.png", "a-3.png"]
    assert [Image.open(tmp_path / name).size for name in made] == [(16, 8), (16, 16)]


def test_scenery_search_and_sound_commands(run, tmp_path):
    assert run("art backdrop 太空 --size 160X90 --style PIXEL -o out").exit_code == 0
    assert run("art tiles space --size 16 -o out").exit_code == 0
    assert len(names(tmp_path / "out")) == 17
    assert run("art stock sorceress --sheet found.png").stdout.startswith("witch 女巫: hero")
    assert Image.open(tmp_path / "found.png").width > 96
    (tmp_path / "tune.txt").write_bytes("\ufeffpiano: C4 E4\r\n".encode())
    assert run("sound music --notes tune.txt --tempo 60 --wav -o out").exit_code == 0
    info = run("sound info out/music.wav tune.txt --json")
    good, bad = map(json.loads, info.stdout.splitlines())
    assert (info.exit_code, good["seconds"], bad["ok"]) == (1, 2, False)


def test_music_is_one_file_unless_variants_are_asked_for(run, tmp_path):
    assert run("sound music sad -o one").exit_code == 0
    assert run("sound music sad --variants Win,lose,win -o more").exit_code == 0
    assert names(tmp_path / "one") == ["music.ogg"]
    assert names(tmp_path / "more") == ["music-lose.ogg", "music-win.ogg", "music.ogg"]
    assert "none of calm" in run("sound music sad --variants epic -o more").stderr


def test_a_sound_made_in_a_project_can_be_undone(run, studio):
    studio.create()
    assert run("sound effect boom=explosion --dir project").exit_code == 0
    assert sound_info(studio.root / "game/assets/boom.wav").seconds > 0.5
    assert run("undo --dir project").exit_code == 0
    assert not (studio.root / "game/assets/boom.wav").exists()


def test_a_model_makes_a_whole_set_in_one_turn(studio):
    studio.create({"art/style.toml": 'palette = ["#102030", "#f0e0d0"]'})
    cast = [{"name": "hero", "stock": "cat"}, {"name": "qqqq"}]
    loop = {"name": "theme", "notes": "piano: C4 E4"}
    studio.ask(
        together(
            call("find_sprites", query="kitten"),
            call("make_sprites", sprites=cast, scenery=["tiles"], setting="city", style="pixel"),
            call("make_sounds", effects=[{"name": "jump"}], music=[loop]),
        ),
        *["Made."] * 4,
        flags=("--mode", "solo"),
    )
    told = studio.endpoint.told(1)
    for part in (
        "cat 猫",
        "game/assets/hero.png: 96x96",
        "NOT made, qqqq",
        "clips idle move attack hurt die",
        "theme.ogg: 1.00 s",
    ):
        assert part in told
    assert json.dumps(studio.endpoint.requests[1]).count("data:image/png") == 3
    hero = Image.open(studio.root / "game/assets/hero.png").convert("RGBA")
    assert {colour[:3] for _, colour in hero.getcolors() if colour[3]} == {
        (16, 32, 48),
        (240, 224, 208),
    }
    assert len(names(studio.root / "game/assets")) == len(names(studio.root / "game/.assets")) == 15


def test_the_tools_cost_a_request_little():
    tools = (find_sprites, as_tool(MakeSprites), as_tool(MakeSounds))
    assert sum(len(tool.spec().model_dump_json()) for tool in tools) < 2800


def test_an_earlier_result_that_a_sprite_replaces_is_named(studio):
    assert "Replaced" not in studio.create().run("art", "sprite", "hero=cat").stderr
    assert "Replaced the earlier hero.png." in studio.run("art", "sprite", "hero=witch").stderr


def test_a_view_chooses_the_tileset(run, tmp_path):
    assert run("art tiles cave --view TOP --size 16 -o out").exit_code == 0
    sheets = [f"cave-{name}.{end}" for name in ("props", "tileset-top") for end in ("json", "png")]
    assert names(tmp_path / "out") == ["cave-floor.png", *sheets]


def test_pictures_and_grids_are_joined_and_a_bad_file_stops_no_other(run, tmp_path):
    Image.new("RGB", (20, 30), "teal").save(tmp_path / "moss.png")
    (tmp_path / "Mud.TXT").write_bytes("\ufeffm=brown\r\nmm\r\nmm\r\n".encode())
    (tmp_path / "bad.png").write_text("no")
    done = run("art join moss.png Mud.TXT bad.png gone.png --role path --size 16 -o out --json")
    assert [json.loads(line)["ok"] for line in done.stdout.splitlines()] == [
        True,
        True,
        False,
        False,
    ]
    atlas = json.loads((tmp_path / "out/moss-tileset.json").read_text())
    assert done.exit_code == 1 and len(atlas["tileset"]["roles"]["path"]["tiles"]) == 47


def test_joined_tiles_keep_the_credit_of_their_fill(run, studio):
    studio.create()
    assert run("art sprite fill=🧱 --dir project").exit_code == 0
    done = run("art join project/game/assets/fill.png --size 16 --dir project --json")
    assert "Twemoji" in json.loads(done.stdout)["credit"]
