"""An agent edits pictures and keeps the library."""

from playloom.runtime.imaging.edits import enlarge

from tests.runtime.starters.playing import save
from tests.support import art_files
from tests.support.endpoint import Say, call
from tests.support.figures import with_clips
from tests.support.pixel_art import encode, load, over, sprite


def test_an_agent_cleans_a_picture_sees_it_and_is_told_of_its_mistakes(studio):
    studio.create({"art/keep": ""})
    (studio.root / "art/raw.png").write_bytes(encode(over(enlarge(sprite(1), 9), (0, 255, 0))))
    done = studio.ask(
        call("edit_art", path="raw", action="clean", name="hero"),
        call("edit_art", path="hero", action="snap"),
        call("edit_art", path="hero", action="resize", value="big"),
        call("assets", action="rename", path="hero", to="witch"),
        call("assets", action="show", path="witch"),
        call("assets", action="list"),
        call("assets", action="import", path="../outside.zip"),
        call("assets", action="delete", path="witch"),
        Say("Done."),
    )
    made, snap, resize, _, show, listing, outside, _ = results = done.events("tool.finished")
    assert [result["ok"] for result in results] == [
        True,
        False,
        False,
        True,
        True,
        True,
        False,
        True,
    ]
    assert "game/assets/hero.png: 22x18" in made["output"]
    picture = made["images"][0]["hash"]
    assert load(studio.root / ".playloom/objects" / picture[:2] / picture[2:]).shape[0] >= 256
    assert "no pixel grid" in snap["output"] and "64x32" in resize["output"]
    assert "Made from: art/raw.png" in show["output"] and "witch.png: 22x18" in listing["output"]
    assert "outside the project" in outside["output"]
    assert "generate_art" not in str(studio.endpoint.requests[0]["tools"])


def test_a_drawn_sprite_can_be_read_back_to_draw_a_variant(studio):
    svg = "<svg viewBox='0 0 9 9'><circle cx='4' cy='4' r='3'/></svg>"
    drawn = call("make_sprites", sprites=[{"name": "dot", "svg": svg}])
    done = studio.create().ask(drawn, call("assets", action="show", path="dot"), "Done.")
    assert svg in done.events("tool.finished")[1]["output"]


def test_an_agent_is_shown_a_figures_clips(studio):
    studio.create()
    save(with_clips("elf").files, studio.root / "game")
    done = studio.ask(
        call("assets", action="list"), call("assets", action="show", path="elf"), "Ok"
    )
    listing, show = done.events("tool.finished")
    assert listing["output"].endswith("frames in elf.clips.json") and "\n" not in listing["output"]
    assert "move (4 frames" in show["output"] and show["images"][0]["name"] == "clips of elf"


def test_an_agent_imports_a_sheet_and_a_map_and_sees_the_map(studio):
    studio.create({"art/keep": ""})
    own = {"tiles.png": art_files.TILE_SHEET, "tiles.tsx": art_files.tsx()}
    art_files.save(studio.root / "art", own | {"cave.tmx": art_files.tmx()})
    done = studio.ask(
        call("assets", action="import", path="art/tiles.png", to="--grid 4x1 --clips spin"),
        call("assets", action="show", path="assets/tiles.png"),
        call("assets", action="import", path="art/cave.tmx"),
        call("assets", action="show", path="cave"),
        call("edit_art", path="cave", action="flip"),
        Say("Done."),
    )
    _, sheet, _, cave, edit = done.events("tool.finished")
    assert "spin (4 frames" in sheet["output"] and "Layers: ground (5 tiles)" in cave["output"]
    assert len(cave["images"]) == 1 and "is a map" in edit["output"]
