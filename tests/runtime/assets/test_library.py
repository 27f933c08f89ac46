"""The library knows where each asset came from, and changes it without loss."""

import json
import zipfile

import numpy as np
import pytest
from playloom.runtime.assets import changes
from playloom.runtime.assets.credits import credits_to_add
from playloom.runtime.assets.details import clip_preview, details
from playloom.runtime.assets.imports import import_assets
from playloom.runtime.assets.library import Library
from playloom.runtime.assets.licences import licence_in
from playloom.runtime.assets.saving import NewAsset, files_for
from playloom.runtime.assets.style import load_style
from playloom.runtime.assets.swap import use_instead
from playloom.runtime.assets.uses import sharing_warnings
from playloom.runtime.audio.effects import effect
from playloom.runtime.audio.files import encode as encode_sound
from playloom.runtime.imaging.files import decode_frames
from playloom.runtime.operations.context import Context
from playloom.runtime.operations.edit_pictures import EditArt
from playloom.runtime.records.assets import Origin
from playloom.runtime.records.errors import UsageError
from playloom.runtime.records.events import VersionCreated
from playloom.runtime.studio.projects import create_project, open_project
from playloom.runtime.workspace.game_lookup import Game
from playloom.runtime.workspace.workspace import Workspace

from tests.support.pixel_art import encode, load, over, sprite

HERO, OTHER = encode(sprite(1)), encode(sprite(2, 30))
STOCK = Origin(
    source="stock", prompt="witch", licence="CC-BY-4.0", credit="Drawn by the set's makers"
)
SCRIPT = b'\xef\xbb\xbfload("assets/hero.png");\r\nload("superhero.png", "x/hero.png"); // \xe9\r\n'
LICENCE = "\ufeff\r\n\tTiny Pack (1.0)\r\n\r\n\tCreated by Example Studio\r\n\tLicense: CC0\r\n"


class Bench:
    def __init__(self, project):
        self.project, self.root, self.workspace = project, project.root, Workspace(project)

    @property
    def library(self):
        return Library(self.project)

    def write(self, files):
        self.workspace.apply(self.workspace.prepare(getattr(files, "files", files)))
        return files

    def do(self, change, *names, **more):
        return self.write(change(self.library, *map(self.library.find, names), **more))

    async def edit(self, path, action, value="", name=""):
        operation = EditArt(path=path, action=action, value=value, name=name)
        return (await operation.run(Context(game=Game.of_project(self.project)))).changes

    def credits(self, revision=None):
        manifest = self.workspace.objects.get_manifest(
            revision or self.workspace.snapshots.revision()
        )
        return credits_to_add(self.project, manifest, {})["CREDITS.txt"].decode()


@pytest.fixture
def bench(tmp_path):
    made = Bench(create_project(tmp_path / "project", "Test"))
    made.write(
        {
            "game/game.js": SCRIPT,
            **files_for(made.project, [NewAsset("assets/hero.png", HERO, STOCK)]),
        }
    )
    return made


def test_dropped_files_appear_with_no_licence_even_when_the_game_has_one(bench):
    bench.write(
        {"game/LICENSE": b"MIT License", "game/Pic.PNG": OTHER, "art/idea.png": encode(sprite(3))}
    )
    bench.write({"game/jump.wav": encode_sound(effect("jump"))})
    found = {each.path: (each.kind, each.licence, each.ships) for each in bench.library.assets}
    assert found == {
        "game/assets/hero.png": ("picture", "CC-BY-4.0", True),
        "game/Pic.PNG": ("picture", "unknown", True),
        "game/jump.wav": ("sound", "unknown", True),
        "art/idea.png": ("picture", "unknown", False),
    }
    assert [each.stem for each in bench.library.search(" WITCH ")] == ["hero"]
    assert [each.stem for each in bench.library.search(kind="sound")] == ["jump"]


def test_a_record_follows_a_moved_file_and_a_changed_file_keeps_only_its_credit(bench):
    bench.write(
        {"game/moved.png": HERO, "game/assets/hero.png": OTHER, "game/.assets/bad.json": b"{"}
    )
    moved, changed = map(bench.library.find, ["moved", "hero"])
    assert moved.origin == STOCK
    assert (changed.licence, changed.origin.credit) == ("unknown", STOCK.credit)


async def test_an_edit_is_a_new_asset_that_names_its_source(bench):
    first = VersionCreated(number=1, revision=bench.workspace.snapshots.revision(), summary="")
    await bench.edit("hero", "flip")
    await bench.edit("hero", "flip", "vertical")
    library = bench.library
    old, new = (details(library, library.find(name), [first]) for name in ("hero", "hero-flip"))
    assert (bench.root / "game/assets/hero.png").read_bytes() == HERO
    assert sorted(old["made_into"]) == ["game/assets/hero-flip-2.png", "game/assets/hero-flip.png"]
    assert (old["used_by"], old["versions"]) == (["game/game.js"], [1])
    assert (new["made_from"], new["licence"], new["versions"]) == ([old["path"]], "CC-BY-4.0", [])


def test_renaming_updates_what_names_it_and_no_other_byte(bench):
    bench.write({"game/css/a.css": b"url(../assets/hero.png) url(/assets/hero.png?v=2)"})
    bench.do(changes.rename, "hero", name="White Witch")
    assert (bench.root / "game/game.js").read_bytes() == SCRIPT.replace(
        b"assets/hero", b"assets/White-Witch"
    )
    assert (bench.root / "game/css/a.css").read_text().count("assets/White-Witch.png") == 2
    assert [(each.stem, each.origin) for each in bench.library.assets] == [("White-Witch", STOCK)]


def test_nothing_is_renamed_over_or_deleted_while_in_use(bench):
    bench.write({"game/assets/other.png": OTHER})
    with pytest.raises(UsageError, match="exists already"):
        bench.do(changes.rename, "other", name="hero")
    with pytest.raises(UsageError, match=r"used by game/game\.js"):
        bench.do(changes.delete, "hero")


def test_use_instead_keeps_the_old_asset_and_the_old_versions_credits(bench):
    before = bench.workspace.snapshots.revision()
    bench.write({"art/mine.png": OTHER})
    bench.do(changes.set_licence, "mine", licence=" Own", credit=None)
    swap = bench.do(use_instead, "mine", "hero")
    assert swap.replay and "24x20 and is now 30x20" in swap.notes[1]
    assert (bench.root / "game/assets/hero.png").read_bytes() == OTHER
    assert bench.library.find("art/replaced/hero.png").origin == STOCK
    assert STOCK.credit not in bench.credits() and "Made for this game" in bench.credits()
    assert (
        f"{STOCK.credit}\nLicence: CC-BY-4.0 (https://creativecommons.org/licenses/by/4.0/)"
        in bench.credits(before)
    )


def test_a_stand_in_of_another_format_is_pointed_at(bench):
    bench.write({"art/photo.jpg": encode(sprite(2), "JPEG")})
    bench.do(use_instead, "photo", "hero")
    assert b'"assets/hero.jpg"' in (bench.root / "game/game.js").read_bytes()
    assert [each.path for each in bench.library.assets if each.ships] == ["game/assets/hero.jpg"]


async def test_an_atlas_plays_and_moves_with_its_json(bench):
    row = np.hstack([np.pad(sprite(seed), ((6, 6), (6, 6), (0, 0))) for seed in range(3)])
    bench.write({"art/sheet.png": encode(over(row, 255))})
    await bench.edit("sheet", "frames", "", "walk")
    bench.do(changes.rename, "walk", name="run")
    picture, data = (bench.root / f"game/assets/run.{suffix}" for suffix in ("png", "json"))
    assert bench.library.find("run").kind == "animation"
    assert json.loads(data.read_text())["meta"]["image"] == "run.png"
    assert len(decode_frames(clip_preview(picture, data, "default"), "")[0]) == 3


async def test_a_pack_imports_whole_with_its_licence_and_only_once(bench, tmp_path):
    members = {
        "License.txt": LICENCE,
        "Tiles/a b.png": OTHER,
        "Tiles/cut.png": OTHER[:99],
        "map.tmx": "<map/>",
    }
    with zipfile.ZipFile(pack := tmp_path / "Tiny Pack.ZIP", "w") as archive:
        for name, content in members.items():
            archive.writestr(f"tiny/{name}", content)
        for name in ("../out.png", "/abs.png", "__MACOSX/x.png", "tiny/.env"):
            archive.writestr(name, HERO)
    done = bench.write(await import_assets(bench.library, [pack]))
    assert {path for path in done.files if "/.assets/" not in path} == {
        f"game/assets/Tiny-Pack/{name}" for name in members if "cut" not in name
    }
    assert ["cut.png" in problem for problem in done.problems] == [True]
    assert "Tiny Pack (1.0). Created by Example Studio\nLicence: CC0-1.0" in bench.credits()
    assert not (await import_assets(bench.library, [pack])).files


async def test_loose_files_overwrite_nothing_and_get_the_suffix_of_their_bytes(bench, tmp_path):
    loose = {
        "hero.png": OTHER,
        "hero.tif": encode(sprite(3), "TIFF"),
        "photo.png": encode(sprite(4), "JPEG"),
    }
    loose |= {"beep.mp3": encode_sound(effect("coin")), "notes.zip": b"text"}
    for name, content in loose.items():
        (tmp_path / name).write_bytes(content)
    done = bench.write(await import_assets(bench.library, [tmp_path / name for name in loose]))
    names = [path.removeprefix("game/assets/") for path in done.made]
    assert names == ["hero-2.png", "hero-3.png", "photo.jpg", "beep.wav"]
    assert np.array_equal(load(bench.root / "game/assets/hero-3.png"), sprite(3))
    assert "unknown" in done.summary and "notes.zip" in done.problems[0]


@pytest.mark.parametrize(
    ("text", "licence"),
    [
        ("http://creativecommons.org/publicdomain/zero/1.0/", "CC0-1.0"),
        ("cc by-sa 3.0, see creativecommons.org/licenses/by-sa/3.0/", "CC-BY-SA-3.0"),
        ("Attribution-NonCommercial 4.0 International", "CC-BY-NC-4.0"),
        ("Art is CC0 and music is CC-BY 4.0", ""),
        ("This pack is not CC0.", ""),
        ("Free to use in your games!", ""),
    ],
)
def test_a_licence_is_named_only_when_its_text_is_plain(text, licence):
    assert licence_in(text) == licence


async def test_a_game_opened_in_place_and_its_style(tmp_path):
    (tmp_path / "index.html").write_text('<img src="hero.png">')
    (tmp_path / "hero.png").write_bytes(HERO)
    bench = Bench(open_project(tmp_path))
    bench.write({"playloom/art/style.toml": b'\xef\xbb\xbf# mine\r\nPalette = "F00, blue"\r\n'})
    bench.write(changes.set_style(bench.library, {"description": "bold", "reference": "hero"}))
    assert load_style(bench.project).model_dump(exclude_defaults=True) == {
        "description": "bold",
        "palette": ("#ff0000", "#0000ff"),
        "reference": "hero.png",
    }
    await bench.edit("hero", "recolour")
    assert set(np.unique(load(tmp_path / "hero-recolour.png"))) == {0, 255}
    assert "# mine" in (tmp_path / "playloom/art/style.toml").read_text()


def test_a_stand_in_is_fitted_to_the_old_size_or_into_one_frame(bench):
    red = np.full((10, 20, 4), (255, 0, 0, 255), np.uint8)
    box = {"x": 4, "y": 2, "w": 8, "h": 4}
    atlas = {"frames": {"ball": {"frame": box}, "bat": {"frame": box | {"x": 14}, "rotated": True}}}
    bench.write({"art/red#1.png": encode(red), "game/sheet.png": HERO})
    bench.write({"game/sheet.json": json.dumps(atlas).encode()})
    bench.do(use_instead, "red#1", "hero", fit=True)
    fitted = load(bench.root / "game/assets/hero.png")
    assert fitted.shape == (20, 24, 4) and (fitted[..., 3] > 0).sum() == 24 * 12

    with pytest.raises(UsageError, match="sheet#FRAME, from: ball, bat"):
        bench.do(use_instead, "red#1", "sheet")
    assert bench.library.find_frame("red#1")[1] == ""
    for name in ("game/sheet.png#ball", "game/sheet.png#bat"):
        library = bench.library
        bench.write(use_instead(library, library.find("red#1"), *library.find_frame(name)))
    expected = sprite(1).copy()
    expected[2:6, 4:12] = expected[2:10, 14:18] = red[0, 0]
    assert (load(bench.root / "game/sheet.png") == expected).all()
    assert json.loads((bench.root / "game/sheet.json").read_bytes()) == atlas


def test_a_stand_in_fills_each_frame_of_a_strip_that_has_no_atlas(bench):
    red = np.full((20, 24, 4), (255, 0, 0, 255), np.uint8)
    strip = encode(np.hstack([sprite(1)] * 3))
    for frame in ("all", "3 X 1"):
        bench.write({"art/red.png": encode(red), "game/walk.png": strip})
        bench.do(use_instead, "red", "game/walk.png", frame=frame)
        assert (load(bench.root / "game/walk.png") == np.hstack([red] * 3)).all()

    bench.write({"game/walk.png": strip})
    for frame in ("0", "99x1"):
        with pytest.raises(UsageError, match="columns and rows"):
            bench.do(use_instead, "red", "game/walk.png", frame=frame)
    whole = bench.do(use_instead, "red", "game/walk.png", fit=True)
    assert "replace walk#3x1" in whole.notes[-1]
    assert "frames" not in " ".join(bench.do(use_instead, "red", "hero").notes)


async def test_an_import_that_nothing_uses_is_pointed_out(bench, tmp_path):
    assert sharing_warnings(bench.library) == []
    (tmp_path / "rough.png").write_bytes(OTHER)
    bench.write(await import_assets(bench.library, [tmp_path / "rough.png"]))
    unnamed, unlicensed = sharing_warnings(bench.library)
    assert "any script: game/assets/rough.png" in unnamed and "unknown licence" in unlicensed


ATLAS = b'{"frames": {}, "meta": {"image": "walk.png"}}'


def test_an_atlas_goes_only_with_the_picture_that_it_describes(bench):
    others = {"game/walk.wav": b"sound", "game/walk.webp": OTHER}
    bench.write({"game/walk.png": HERO, "game/walk.json": ATLAS, **others})
    bench.do(changes.rename, "walk.webp", name="poster")
    bench.do(changes.delete, "walk.wav")
    assert (bench.root / "game/walk.json").read_bytes() == ATLAS
    assert "game/walk.json" in bench.do(changes.delete, "walk.png").summary


def test_a_picture_is_used_by_what_loads_only_its_atlas(bench):
    bench.write({"game/walk.png": HERO, "game/walk.json": ATLAS, "game/a.js": b'load("walk.json")'})
    with pytest.raises(UsageError, match=r"used by game/a\.js"):
        bench.do(changes.delete, "walk.png")


@pytest.mark.parametrize("source", ["src/App.jsx", "src/App.vue", "public/room.gltf", "src/a.js"])
def test_a_bundlers_sources_and_public_folder_count_as_uses(bench, source):
    bench.write({"game/public/art/bat.png": OTHER, f"game/{source}": b'"art/bat.png"'})
    with pytest.raises(UsageError, match=f"used by game/{source}"):
        bench.do(changes.delete, "bat")
    bench.do(changes.rename, "bat", name="owl")
    assert (bench.root / "game" / source).read_bytes() == b'"art/owl.png"'


def test_deleting_what_a_computed_path_may_load_plays_the_game_again(bench):
    page = b'<script>load("tiles/" + n + ".png")</script>'
    bench.write({"game/index.html": page, "game/tiles/1.png": OTHER, "game/spare.png": OTHER})
    assert bench.do(changes.delete, "tiles/1").replay
    assert not bench.do(changes.delete, "spare").replay


@pytest.mark.parametrize(
    ("other", "why"), [("./a.png", "holds ./a.png twice"), ("a.png/b.png", "the same name")]
)
async def test_a_pack_whose_names_clash_is_refused_whole(bench, tmp_path, other, why):
    with zipfile.ZipFile(pack := tmp_path / "pack.zip", "w") as archive:
        archive.writestr("a.png", OTHER)
        archive.writestr(other, HERO)
    done = await import_assets(bench.library, [pack])
    assert not done.files and why in done.problems[0]


async def test_a_packs_names_are_read_as_utf8_though_its_zip_does_not_say_so(bench, tmp_path):
    with zipfile.ZipFile(pack := tmp_path / "pack.zip", "w") as archive:
        archive.writestr("######.png", OTHER)
    pack.write_bytes(pack.read_bytes().replace(b"######", "灯笼".encode()))
    assert (await import_assets(bench.library, [pack])).made == ["game/assets/pack/灯笼.png"]


def test_setting_the_style_keeps_the_files_line_endings_and_mark(bench):
    bench.write({"art/style.toml": '\ufeff# Mine\r\ndescription = "a"\r\n'.encode()})
    bench.write(changes.set_style(bench.library, {"description": "b"}))
    assert (bench.root / "art/style.toml").read_bytes().decode() == (
        '\ufeff# Mine\r\ndescription = "b"\r\n'
    )
