"""A picture, its sheet of clips and its JSON are saved, shown and changed as one asset."""

import json
from dataclasses import replace

import numpy as np
import pytest
from playloom.runtime.assets import changes
from playloom.runtime.assets.atlases import read_sprite
from playloom.runtime.assets.details import clips_picture, detail_rows, details
from playloom.runtime.assets.saving import files_for
from playloom.runtime.assets.stock.specs import Batch, MadeAsset
from playloom.runtime.assets.swap import use_instead
from playloom.runtime.imaging.files import decode
from playloom.runtime.imaging.frames import atlas
from playloom.runtime.operations.batch_saving import save_batch
from playloom.runtime.operations.context import Context
from playloom.runtime.operations.start_game import StartGame
from playloom.runtime.records.errors import UsageError
from playloom.runtime.studio.projects import create_project
from playloom.runtime.workspace.game_lookup import Game
from playloom.runtime.workspace.references.used_files import used_files

from tests.runtime.assets.test_library import Bench
from tests.support.figures import CLIPS, STOCK, as_sheet, figure, still_of, with_clips
from tests.support.pixel_art import load

THEME = b"""const THEME = {\r
  images: {\r
    hero: "assets/hero.png",\r
  },\r
  atlases: {\r
    hero: "assets/hero.clips.json",\r
  },\r
};\r
"""


class Undoable(Context):
    can_undo = True

    async def save(self, plan):
        return Bench(self.project).write(await plan())


@pytest.fixture
def bench(tmp_path):
    made = Bench(create_project(tmp_path / "project", "Test"))
    made.write({"game/theme.js": THEME, **files_for(made.project, [with_clips("hero")])})
    return made


def shown(bench, name):
    return details(bench.library, bench.library.find(name), [])


def sprite_named(bench, name):
    return read_sprite(*bench.library.sheet_files(bench.library.find(name)))


@pytest.fixture(params=["project", "folder"])
def place(request, tmp_path):
    """A folder of results, and a function that saves assets there."""
    project = create_project(tmp_path / "project", "Test")
    output = tmp_path / "out" if request.param == "folder" else None
    folder = output or project.game / "assets"
    folder.mkdir(parents=True, exist_ok=True)

    async def save(*assets):
        context = Context(game=Game.of_project(project), output=output)
        await save_batch(context, Batch([MadeAsset(each, "") for each in assets]))
        return sorted(file.name for file in folder.iterdir())

    return folder, save


@pytest.mark.parametrize("taken", ["hero.png", "hero.clips.png", "hero.clips.json"])
async def test_a_users_file_renames_the_whole_group(place, taken):
    folder, save = place
    await save(with_clips("hero"))
    (folder / taken).write_bytes(b"mine")
    before = {file: file.read_bytes() for file in folder.iterdir()}
    names = await save(with_clips("hero", figure(blue=9)))
    assert names[:3] == ["hero-2.clips.json", "hero-2.clips.png", "hero-2.png"]
    assert {file: file.read_bytes() for file in before} == before
    assert json.loads((folder / names[0]).read_bytes())["meta"]["image"] == "hero-2.clips.png"
    assert await save(replace(with_clips("hero"), companions={})) == [*names[2:]]


async def test_a_new_result_replaces_the_group_and_leaves_no_stale_companion(place):
    folder, save = place
    (folder / "hero.json").write_text('{"lives": 3}')
    await save(with_clips("hero"), as_sheet("fire"))
    still = replace(with_clips("hero"), companions={})
    names = await save(still, with_clips("fire"), replace(still, path="assets/fire.clips.png"))
    assert names == [
        *("fire-2.clips.json", "fire-2.clips.png", "fire-2.png", "fire.clips.png"),
        *("fire.json", "fire.png", "hero.json", "hero.png"),
    ]
    assert "fire.json" not in await save(replace(still, path="assets/fire.png"))


async def test_the_theme_follows_a_result_that_gains_or_loses_its_clips(bench):
    bench.write({"game/kit/sprites.js": b""})
    context = Undoable(game=Game.of_project(bench.project))
    still = replace(with_clips("hero"), companions={})
    await save_batch(context, Batch([MadeAsset(still, "")]))
    assert b"clips" not in (bench.root / "game/theme.js").read_bytes()
    await save_batch(context, Batch([MadeAsset(with_clips("hero"), "")]))
    assert (bench.root / "game/theme.js").read_bytes() == THEME


def test_the_group_is_one_animation_with_its_clips(bench):
    assert [(a.path, a.kind) for a in bench.library.assets] == [
        ("game/assets/hero.png", "animation")
    ]
    found = shown(bench, "hero")
    assert {name: clip["frames"] for name, clip in found["clips"].items()} == CLIPS
    attack = {"frames": 3, "times": [100] * 3, "loop": False, "directions": ["right", "down"]}
    assert found["clips"]["attack"] == attack
    assert "attack (3 frames, 0.3 s, once)" in dict(detail_rows(found))["Clips"]
    assert "hit box 12x12 at 8,12" in dict(detail_rows(found))["Frame"]
    sheet = decode(clips_picture(*bench.library.sheet_files(bench.library.assets[0])), "")
    colours = {tuple(each) for each in sheet.reshape(-1, 4).tolist()}
    assert all(tuple(frame[-1, 12]) in colours for frame in figure().frames.values())


def test_a_broken_atlas_is_named_and_a_still_has_no_clips(bench):
    bench.write(
        {"game/assets/hero.clips.json": b'{"frames": 3}', "game/a.png": with_clips("a").content}
    )
    assert shown(bench, "a")["clips"] == shown(bench, "hero")["clips"] == {}
    assert "hero.clips.json" in shown(bench, "hero")["problem"]


def test_a_still_that_was_painted_over_can_take_the_place_of_its_clips(bench):
    mine = with_clips("mine", figure(blue=9)).content
    assert "problem" not in shown(bench, "hero")
    bench.write({"game/assets/hero.png": mine, "art/mine.png": mine})
    assert "draws hero.clips.png" in shown(bench, "hero")["problem"]
    bench.do(use_instead, "mine", "hero")
    assert np.array_equal(sprite_named(bench, "hero").frames["move-2"], decode(mine, ""))
    assert "problem" not in shown(bench, "assets/hero")


def test_an_atlas_with_no_clips_plays_as_one(bench):
    files = atlas(list(figure().frames.values())[:3], [50, 60, 70], (0.5, 0.9))
    old = json.dumps({key: json.loads(files[".json"])[key] for key in ("frames", "meta")}).encode()
    bench.write({"game/old.png": files[".png"], "game/old.json": b"\xef\xbb\xbf" + old})
    found = shown(bench, "old")
    assert [clip["times"] for clip in found["clips"].values()] == [[50, 60, 70]]
    assert found["anchor"] == {"x": 0.5, "y": 0.9}


def test_rename_licence_and_delete_take_the_whole_group(bench):
    bench.do(changes.rename, "hero", name="witch")
    assert (bench.root / "game/theme.js").read_bytes() == THEME.replace(b"/hero", b"/witch")
    assert shown(bench, "witch")["used_by"] == ["game/theme.js"]
    bench.do(changes.set_licence, "witch", licence="CC0-1.0", credit="Ann")
    assert STOCK.credit not in bench.credits() and "witch.clips.png" in bench.credits()
    bench.write({"game/theme.js": b'load("assets/witch.clips.json")'})
    with pytest.raises(UsageError, match="used by"):
        bench.do(changes.delete, "witch")
    bench.do(changes.delete, "witch", force=True)
    assert not list(bench.root.glob("game/assets/*"))


@pytest.mark.parametrize(
    ("action", "value"),
    [("flip", ""), ("flip", "v"), ("resize", "32"), ("outline", "red"), ("recolour", "3")],
)
async def test_an_edit_keeps_the_clips_in_step_with_the_still(bench, action, value):
    assert (await bench.edit("hero", action, value, "new")).made == ["game/assets/new.png"]
    sprite, still = sprite_named(bench, "new"), load(bench.root / "game/assets/new.png")
    body = sprite.traits.body
    assert np.array_equal(sprite.frames["idle-0"][body.y :, body.x :][: body.h, : body.w], still)
    assert not np.array_equal(still, still_of(figure()))
    assert {name: len(clip.frames) for name, clip in sprite.traits.clips.items()} == CLIPS
    assert sprite.traits.facing == ("left" if (action, value) == ("flip", "") else "right")
    assert sprite.traits.hitbox.x == {"resize": 16, "outline": 9}.get(
        action, 4 if sprite.traits.facing == "left" else 8
    )


async def test_a_sheet_is_edited_frame_by_frame_and_other_edits_say_what_is_lost(bench):
    bench.write(files_for(bench.project, [as_sheet("bat")]))
    await bench.edit("bat", "flip")
    flipped = sprite_named(bench, "bat-flip").frames
    assert all(np.array_equal(flipped[n], each[:, ::-1]) for n, each in figure().frames.items())
    assert "no clips" in (await bench.edit("hero", "trim")).notes[0]


def test_a_sheet_ships_with_the_json_that_the_game_names(bench):
    bench.write({"game/index.html": b'<script src="theme.js"></script>', "game/assets/x.png": b""})
    game = bench.project.game
    files = {file.relative_to(game).as_posix(): file for file in game.rglob("*.*")}
    ignored = [name for name in files if name.startswith("assets/")]
    assert used_files(files, ignored) == set(ignored) - {"assets/x.png"}


async def test_a_starter_puts_no_clips_beside_a_picture_of_the_users(tmp_path):
    project = create_project(tmp_path / "project", "Test")
    Bench(project).write({"game/assets/hero-fox.png": with_clips("fox").content})
    files = (await StartGame(starter="bare", idea="a fox").plan(project)).files
    assert not [name for name in files if "hero-fox" in name]
    assert b"hero-fox.png" in files["theme.js"] and b"hero-fox.clips" not in files["theme.js"]
    assert b"hero-fox.clips" not in files["kit/offline.js"] and b"foe-" in files["kit/offline.js"]
