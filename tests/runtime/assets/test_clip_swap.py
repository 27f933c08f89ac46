"""A swap keeps the clip names, frames, facing and size that the game relies on."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from playloom.runtime.assets import clip_names
from playloom.runtime.assets.clip_matching import with_names_of
from playloom.runtime.assets.saving import files_for
from playloom.runtime.assets.swap import use_instead
from playloom.runtime.imaging.frames import atlas
from playloom.runtime.imaging.sheets import Sprite
from playloom.runtime.imaging.sprite_edits import with_traits
from playloom.runtime.records.errors import UsageError
from playloom.runtime.records.sprites import Clip, Traits
from playloom.runtime.starters.catalogue import FOLDER

from tests.runtime.assets.test_companions import bench, sprite_named  # noqa: F401
from tests.support.figures import CLIPS, as_sheet, figure, still_of, with_clips
from tests.support.pixel_art import encode, load

THEIRS = {"Stand": 1, "Run": 6, "death": 3, "dance": 2}
RED = np.full((20, 20, 4), (255, 0, 0, 255), np.uint8)


@pytest.fixture
def game(bench):  # noqa: F811
    bench.write({"game/kit/sprites.js": b""})
    bench.add = lambda *assets: bench.write(files_for(bench.project, assets))
    return bench


def colours(sprite, names):
    """Of each frame's lowest pixels, which say whose frame it was."""
    return [tuple(sprite.frames[n][sprite.frames[n][..., 3] > 0][-1][:3].tolist()) for n in names]


@pytest.mark.parametrize("shape", [with_clips, as_sheet])
def test_the_games_clip_names_stay_and_what_is_lacking_is_said(game, shape):
    old = {
        name: (game.root / "game" / name).read_bytes() for name in ("theme.js", "assets/hero.png")
    }
    game.add(shape("wolf", figure(THEIRS, blue=9, facing="left", directions=())))
    notes = " ".join(game.do(use_instead, "wolf", "hero").notes)
    sprite = sprite_named(game, "hero")
    clips = sprite.traits.clips
    assert [*clips][:4] == [*CLIPS] and "dance" in clips
    assert colours(sprite, clips["move"].frames) == [(n * 40, 40, 9) for n in range(6)]
    assert colours(sprite, clips["attack"].frames) == [(0, 0, 9)] and not clips["attack"].loop
    assert colours(sprite, ["move-0", "move-2", "die-down-1"]) == [
        (0, 40, 9),
        (120, 40, 9),
        (40, 80, 9),
    ]
    assert "move plays its Run" in notes and "Lacking in wolf: attack; its Stand stands in" in notes
    assert "not drawn facing down" in notes and sprite.traits.facing == "right"
    expected = still_of(figure(THEIRS, blue=9))
    assert np.array_equal(load(game.root / "game/assets/hero.png"), expected)
    assert np.array_equal(still_of(sprite), expected)
    assert (game.root / "game/theme.js").read_bytes() == old["theme.js"]
    assert (game.root / "art/replaced/hero.png").read_bytes() == old["assets/hero.png"]
    assert sprite_named(game, "replaced/hero").traits == figure().traits


def test_frames_keep_their_size_for_a_games_own_code_and_the_kit_gets_every_pixel(game):
    game.add(
        with_clips("big", figure(blue=9, size=32, facing="left")),
        with_clips("bigger", figure(size=64)),
    )
    assert "16x16 and is now 32x32" in game.do(use_instead, "big", "hero").notes[-1]
    assert sprite_named(game, "hero").traits.body.w == 32
    game.write({"game/main.js": b'load("assets/hero.clips.json")'})
    game.do(use_instead, "bigger", "hero")
    sprite, wanted = sprite_named(game, "hero"), figure(size=32)
    assert sprite.traits == wanted.traits
    assert all(np.array_equal(sprite.frames[name], wanted.frames[name]) for name in wanted.frames)
    assert np.array_equal(load(game.root / "game/assets/hero.png"), still_of(wanted))


def test_a_still_plays_in_every_clip_of_what_it_replaces(game):
    game.write({"art/red.png": encode(RED)})
    notes = " ".join(game.do(use_instead, "red", "hero").notes)
    sprite = sprite_named(game, "hero")
    assert (game.root / "game/assets/hero.png").read_bytes() == encode(RED)
    assert {n: clip.times for n, clip in sprite.traits.clips.items()} == {
        name: (count * 100,) for name, count in CLIPS.items()
    }
    assert all(np.array_equal(sprite.frames[name], RED) for name in figure().frames)
    assert "idle, move, attack, die; the still picture stands in" in notes


@pytest.mark.parametrize("shape", [with_clips, as_sheet])
def test_an_animation_brings_its_clips_to_a_still(game, shape):
    game.add(replace(with_clips("hero"), companions={}), shape("wolf", figure(blue=9)))
    game.write(dict.fromkeys(["game/assets/hero.clips.png", "game/assets/hero.clips.json"]))
    game.write({"game/theme.js": b'const THEME = {\n  images: {hero: "assets/hero.png"},\n};'})
    game.do(use_instead, "wolf", "hero")
    assert np.array_equal(load(game.root / "game/assets/hero.png"), still_of(figure(blue=9)))
    assert [*sprite_named(game, "hero").traits.clips] == [*CLIPS]
    assert (
        'atlases: {\n    hero: "assets/hero.clips.json",'
        in (game.root / "game/theme.js").read_text()
    )


def test_an_even_sheet_keeps_its_layout_and_its_json(game):
    files = atlas([RED] * 2, [50, 60], (0.5, 1))
    game.write({"game/walk.png": files[".png"], "game/walk.json": files[".json"]})
    game.do(use_instead, "hero", "walk")
    sprite = sprite_named(game, "walk")
    assert load(game.root / "game/walk.png").shape == (20, 40, 4)
    assert (
        json.loads((game.root / "game/walk.json").read_bytes())["frames"]
        == json.loads(files[".json"])["frames"]
    )
    assert colours(sprite, ["0", "1"]) == [(0, 40, 0), (80, 40, 0)]


def test_clips_that_are_named_for_directions_get_those_directions(game):
    names = dict.fromkeys(["walk_left", "walk_right", "walkDown"], 2)
    game.add(as_sheet("npc", with_traits(figure(names, directions=()), facing=None)))
    game.do(use_instead, "hero", "npc")
    sprite = sprite_named(game, "npc")
    left, right, down = (sprite.traits.clips[name].frames for name in names)
    assert colours(sprite, [right[1], down[1]]) == [(40, 40, 0), (40, 60, 0)]
    assert np.array_equal(sprite.frames[left[1]], sprite.frames[right[1]][:, ::-1])


async def test_a_flip_of_the_old_one_is_not_turned_back(game):
    await game.edit("hero", "flip")
    game.do(use_instead, "hero-flip", "hero")
    sprite = sprite_named(game, "hero")
    assert np.array_equal(sprite.frames["move-1"], figure().frames["move-1"][:, ::-1])
    assert sprite.traits.facing == "right"


def test_no_other_file_is_overwritten_for_a_companion(game):
    game.write({"game/a.png": encode(RED), "game/a.clips.json": b"mine"})
    with pytest.raises(UsageError, match="another file has"):
        game.do(use_instead, "hero", "a.png")


def test_the_kit_gives_names_the_same_meanings():
    script = (FOLDER / "kit/sprites.js").read_text()
    rows = re.findall(r"\[\".*\]", script.partition("MEANINGS")[2].partition("];")[0])
    assert tuple(tuple(json.loads(row)) for row in rows) == clip_names.MEANINGS
    line = re.search(r"NEXT_BEST = (.*)", script)[1]
    assert dict(re.findall(r'(\w+): "(\w+)"', line)) == clip_names.NEXT_BEST


def test_a_figure_with_one_unturned_clip_is_not_said_to_lack_a_direction():
    still = Clip(frames=("front",), times=(100,))
    turning = still.model_copy(update={"directions": {"right": ("side",)}})
    frames = dict.fromkeys(("front", "side"), np.full((4, 4, 4), 255, np.uint8))
    old = Sprite(frames, Traits(clips={"walk": still, "die": still}, facing="right"))
    for walk, undrawn in ((turning, set()), (still, {"right"})):
        new = Sprite(frames, Traits(clips={"walk": walk, "die": still}, facing="down"))
        assert with_names_of(new, old).undrawn == undrawn
