"""A user's own files arrive with their metadata, and stay as they were."""

import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playloom.runtime.assets.atlases import sprite_of
from playloom.runtime.assets.details import detail_rows, details
from playloom.runtime.assets.library import Library
from playloom.runtime.assets.style import Style
from playloom.runtime.assets.style_applying import apply_style
from playloom.runtime.operations.context import Context
from playloom.runtime.operations.manage_assets import ImportAssets
from playloom.runtime.records.errors import UsageError
from playloom.runtime.studio.projects import create_project
from playloom.runtime.workspace.game_lookup import Game

from tests.support import art_files as made
from tests.support.art_files import flat, noise, packed, save, tmx, tsx, walker
from tests.support.pixel_art import encode, load

WALK = ["walk_2.png", "walk_1.png", "idle.png"]


class Desk:
    def __init__(self, folder):
        self.project, self.own = create_project(folder / "project", "Test"), folder / "own"
        self.assets = self.project.game / "assets"

    async def take(self, files, *names, options="", root=None):
        sources = [str(save(self.own, files) / name) for name in names]
        context = Context(game=Game.of_project(self.project), root=root)
        return (await ImportAssets.with_options(sources, options).run(context)).changes

    def show(self, name):
        library = Library(self.project)
        return details(library, library.find(name), [])

    def clips(self, name):
        return {key: clip["frames"] for key, clip in self.show(name)["clips"].items()}

    def sprite(self, name):
        library = Library(self.project)
        return sprite_of(library, library.find(name))


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


def gif(times):
    first, *rest = (Image.fromarray(flat((60 * n, 0, 0))) for n in range(len(times)))
    first.save(
        buffer := io.BytesIO(), "GIF", save_all=True, append_images=rest, duration=times, loop=0
    )
    return buffer.getvalue()


async def test_an_aseprite_file_becomes_a_sheet_and_is_kept(desk):
    done = await desk.take({"cat.ase": walker()}, "cat.ase")
    assert done.made == ["game/assets/cat.png"] and desk.clips("cat") == {"idle": 2, "walk": 3}
    assert np.array_equal(desk.sprite("cat").frames["3"], noise(3))
    assert (desk.project.root / "art/originals/cat.ase").read_bytes() == walker()
    assert "already" in (await desk.take({}, "cat.ase")).notes[0]


@pytest.mark.parametrize("names", [["sheet.png"], ["sheet.json"], ["sheet.json", "sheet.png"]])
async def test_naming_a_sheet_or_its_json_imports_both_as_they_are(desk, names):
    sheet, data, _ = packed(WALK)
    text = "\ufeff" + json.dumps(data, indent=1).replace("\n", "\r\n")
    done = await desk.take({"sheet.png": sheet, "sheet.json": text}, *names)
    assert (done.made, done.notes, done.problems) == (["game/assets/sheet.png"], (), ())
    assert desk.clips("sheet") == {"walk": 2, "idle": 1}
    for name in ("sheet.png", "sheet.json"):
        assert (desk.assets / name).read_bytes() == (desk.own / name).read_bytes()


async def test_a_pair_follows_a_new_name_and_is_found_under_another(desk):
    save(desk.assets, {"pics.png": noise(9)})
    sheet, data, _ = packed(WALK, image="C:\\art\\Pics.png")
    done = await desk.take({"pics.png": sheet, "frames.json": data}, "pics.png")
    assert done.made == ["game/assets/pics-2.png"] and desk.clips("pics-2")["walk"] == 2
    assert json.loads((desk.assets / "pics-2.json").read_text())["meta"]["image"] == "pics-2.png"


async def test_json_that_lies_beside_a_sheet_gives_clips_wherever_its_frames_are(desk):
    sheet, data, _ = packed(WALK, meta={"note": "x" * 5000})
    save(desk.assets, {"sheet.png": sheet, "sheet.json": {"meta": data["meta"]} | data})
    assert desk.clips("sheet") == {"walk": 2, "idle": 1}


async def test_a_missing_part_is_named(desk):
    sheet, data, _ = packed(WALK, image="lost.png")
    done = await desk.take({"a.json": data, "b.json": {"a": 1}}, "a.json", "b.json")
    assert not done.files and "a.json names lost.png" in done.problems[0]
    assert "b.json is not a picture, an atlas" in done.problems[1]
    done = await desk.take({"c.png": sheet, "c.json": '{"frames": ['}, "c.png")
    assert done.made == ["game/assets/c.png"] and "c.json is not valid JSON" in done.notes[0]


@pytest.mark.parametrize(
    ("name", "asset"), [("cat.json", "cat"), ("dog-0.json", "dog"), ("dog-1.png", "dog-1")]
)
async def test_the_pages_of_a_multi_pack_become_one_sprite(desk, name, asset):
    files, pages = {}, []
    for page in (0, 1):
        related = {"related_multi_packs": [f"dog-{1 - page}.json"]}
        sheet, data, frames = packed([f"run{page}"], f"dog-{page}.png", True, page, meta=related)
        files |= {f"dog-{page}.png": sheet, f"dog-{page}.json": data}
        pages.append({"image": f"dog-{page}.png", "frames": data["frames"]})
    await desk.take(files | ({"cat.json": {"textures": pages}} if asset == "cat" else {}), name)
    assert desk.clips(asset) == {"run": 2}
    assert np.array_equal(desk.sprite(asset).frames["run1"], frames["run1"])


async def test_a_gif_stays_and_gains_a_sheet_with_its_times(desk):
    done = await desk.take({"fire.gif": (content := gif([70, 0, 300]))}, "fire.gif")
    assert done.made == ["game/assets/fire.gif"]
    assert (desk.assets / "fire.gif").read_bytes() == content
    assert desk.show("fire")["clips"]["default"]["times"] == [70, 100, 300]
    assert "game/assets/fire.clips.json" in desk.show("fire")["companions"]


async def test_a_gifs_clips_do_not_join_another_picture_of_its_name(desk):
    save(desk.assets, {"fire.png": noise(0)})
    await desk.take({"fire.gif": gif([70, 80])}, "fire.gif")
    assert (desk.clips("fire.png"), desk.clips("fire-sheet")) == ({}, {"default": 2})
    assert (desk.assets / "fire.gif").exists()


@pytest.mark.parametrize("cut", ["--grid 3x2", "--frame=4x4", "--frame 4 --grid 3x2"])
async def test_a_plain_sheet_is_cut_with_its_margin_and_spacing(desk, cut):
    cells = [np.pad(noise(n) * (n != 2), ((1, 1), (1, 1), (0, 0))) for n in range(6)]
    sheet = np.vstack([np.hstack(cells[:3]), np.hstack(cells[3:])])
    options = f"{cut} --margin 1 --spacing 2 --clips idle, die@4"
    await desk.take({"a.png": sheet}, "a.png", options=options)
    assert desk.clips("a") == {"idle": 2, "die": 3}
    assert desk.show("a")["clips"]["die"]["times"] == [250] * 3
    assert np.array_equal(desk.sprite("a").frames["4"], noise(4))
    assert (desk.assets / "a.png").read_bytes() == encode(sheet)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--grid 5x1", "12 pixels wide, which does not hold 5 even columns"),
        ("--grid 3x1 --clips a:0-7", "a has no frame 3"),
        ("--grid 3x1 --clips a,b", "2 clips cannot take a row each of 1 row"),
        ("--clips a", "give its grid"),
    ],
)
async def test_a_layout_that_does_not_fit_imports_nothing(desk, options, message):
    done = await desk.take({"a.png": noise(0, 12)}, "a.png", options=options)
    assert not done.files and message in done.problems[0]


def test_unknown_options_are_explained():
    with pytest.raises(UsageError, match="--grid 4x2"):
        ImportAssets.with_options(["a.png"], "--licence own")


MAP = {
    "maps/cave.tmx": tmx(source="../sets/tiles.tsx"),
    "sets/tiles.tsx": tsx('<tile id="1" class="rock"/>'),
    "sets/tiles.png": made.TILE_SHEET,
    "sets/notes.txt": "not for the game",
}


async def test_a_map_brings_what_it_names_and_nothing_else(desk):
    await desk.take(MAP, "maps/cave.tmx")
    folder = desk.assets / "cave"
    found = {path.relative_to(folder).as_posix() for path in folder.rglob("*.*")}
    added = {"maps/cave.map.png", "maps/cave.map.json", "sets/tiles.json"}
    assert found == MAP.keys() - {"sets/notes.txt"} | added
    shown = desk.show("cave")
    assert shown["kind"] == "map" and ("Layers", "ground (5 tiles)") in detail_rows(shown)
    assert np.array_equal(load(shown["preview"])[::133, ::133], made.DRAWN)
    assert list(desk.show("tiles")["roles"]) == ["rock"]


async def test_old_previews_are_not_cleared_through_a_link(desk, tmp_path):
    await desk.take(MAP, "maps/cave.tmx")
    previews, photos = Path(desk.show("cave")["preview"]).parent, tmp_path / "photos"
    photos.mkdir()
    for number in range(60):
        (photos / f"{number}.png").touch()
    shutil.rmtree(previews)
    previews.symlink_to(photos)
    shown = desk.show("cave")
    assert len([*photos.iterdir()]) == 60 and "is a link" in shown["problem"]


async def test_a_caller_with_a_folder_brings_nothing_from_outside_it(desk):
    done = await desk.take(MAP, "maps/cave.tmx", root=desk.own / "maps")
    assert not done.files and "../sets/tiles.tsx" in done.problems[0]
    (desk.own / "maps/tiles.tsx").symlink_to(desk.own / "sets/tiles.tsx")
    assert not (await desk.take({}, "maps/cave.tmx", root=desk.own / "maps")).files


@pytest.mark.parametrize("zipped", [False, True])
async def test_a_pack_is_converted_beside_its_own_files(desk, zipped):
    sheet, data, _ = packed(WALK, image="elf_sheet.png")
    files = MAP | {"cat.aseprite": walker(), "fire.gif": gif([50, 60]), "lost.tmx": tmx()}
    files |= {"elf_sheet.png": sheet, "elf.json": data, "sets/LICENSE": "CC0", "data.json": "[1"}
    files |= {"sets/w.ldtk": made.ldtk(made.ldtk_level("A"), made.ldtk_level("B"))}
    save(desk.own / "pack", files)
    shutil.make_archive(desk.own / "pack", "zip", desk.own / "pack")
    done = await desk.take({}, name := "pack.zip" if zipped else "pack")
    assert not done.problems and ["names tiles.tsx" in note for note in done.notes] == [True]
    for each in files:
        assert (desk.assets / "pack" / each).read_bytes() == (desk.own / "pack" / each).read_bytes()
    assert [len(desk.clips(each)) for each in ("cat", "fire", "elf_sheet")] == [2, 1, 2]
    maps = {each.stem: each.licence for each in Library(desk.project).search(kind="map")}
    assert maps == dict.fromkeys(["cave.map", "w-a.map", "w-b.map"], "CC0-1.0")
    assert not (await desk.take({}, name)).files


async def test_a_new_style_keeps_a_map_and_the_layout_of_a_plain_sheet(desk):
    await desk.take(MAP, "maps/cave.tmx")
    await desk.take({"a.png": noise(0, 48, 16)}, "a.png", options="--grid 3x1")
    loads = 'fetch("assets/cave/maps/cave.map.json"); fetch("assets/a.json")'
    save(desk.project.game, {"index.html": f"<script>{loads}</script>"})
    done = apply_style(Library(desk.project), Style(palette=("#000000", "#ffffff")))
    assert not any(".map." in path for path in done.files) and "cave.map.png" in done.notes[0]
    assert done.files["game/assets/a.json"] == (desk.assets / "a.json").read_bytes()
