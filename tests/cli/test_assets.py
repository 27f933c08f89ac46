"""`playloom assets`."""

import zipfile

from playloom.runtime.balance import offline_copy

from tests.runtime.starters.playing import save
from tests.support.figures import CLIPS, with_clips
from tests.support.games import GOOD
from tests.support.pixel_art import encode, sprite


def test_an_import_is_swapped_in_played_credited_and_undone(studio, tmp_path):
    studio.create({"game/index.html": GOOD + '<img src="hero.png">'})
    (hero := studio.root / "game/hero.png").write_bytes(old := encode(sprite(1)))
    (new := tmp_path / "witch.png").write_bytes(encode(sprite(2)))
    terms = ["--licence", "CC-BY-4.0", "--credit", "The pack's makers"]
    imported = studio.run("assets", "import", new, tmp_path / "gone.png", *terms)
    assert imported.returncode == 2 and "gone.png" in imported.stderr
    assert [each["licence"] for each in studio.run("assets", "--json").json] == [
        "CC-BY-4.0",
        "unknown",
    ]

    assert studio.run("assets", "use", "witch", "hero", "--json").json["verdict"] == "pass"
    shown = studio.run("assets", "show", "hero", "--json").json
    assert (shown["used_by"], shown["versions"]) == (["game/index.html"], [1])
    studio.run("package", "-o", tmp_path / "game.zip")
    with zipfile.ZipFile(tmp_path / "game.zip") as archive:
        assert b"The pack's makers" in archive.read("CREDITS.txt")
        assert not any(".assets" in name for name in archive.namelist())

    studio.run("undo")
    assert hero.read_bytes() == old


def test_a_tidy_swap_ships_no_draft_but_keeps_what_a_script_names(studio, tmp_path):
    studio.create({"game/index.html": GOOD + '<img src="hero.png"><img src="assets/witch.png">'})
    (studio.root / "game/hero.png").write_bytes(encode(sprite(1)))
    (new := tmp_path / "witch.png").write_bytes(encode(sprite(2)))
    studio.run("assets", "import", new)
    studio.run("assets", "edit", "witch", "outline")
    studio.run("assets", "edit", "witch-outline", "resize", "64")

    def pictures():
        return [each["path"] for each in studio.run("assets", "--json").json]

    before = pictures()
    assert studio.run("assets", "use", "witch-outline-resize", "hero", "--tidy").returncode == 0
    assert pictures() == [
        "game/assets/witch.png",
        "game/hero.png",
        "art/drafts/witch-outline-resize.png",
        "art/drafts/witch-outline.png",
        "art/replaced/hero.png",
    ]
    studio.run("undo")
    assert pictures() == before


def test_a_figure_is_shown_renamed_and_brought_back_with_its_offline_copy(studio):
    theme = 'const THEME = {atlases: {elf: "assets/elf.clips.json"}};'
    files = {"game/theme.js": theme, "game/balance.json": "{}"}
    studio.configure('browser = "/no/such/browser"')
    studio.create(files | {"game/kit/offline.js": offline_copy.script(b"{}").decode()})
    save(with_clips("elf").files, studio.root / "game")
    shown = studio.run("assets", "show", "elf", "--json").json
    assert {name: clip["frames"] for name, clip in shown["clips"].items()} == CLIPS
    studio.run("assets", "rename", "elf", "imp")
    assert '"assets/imp.clips.json":{"frames"' in studio.read("game/kit/offline.js")
    studio.run("undo")
    names = sorted(file.name for file in (studio.root / "game/assets").iterdir())
    assert names == ["elf.clips.json", "elf.clips.png", "elf.png"]
    assert "imp." not in studio.read("game/kit/offline.js")
