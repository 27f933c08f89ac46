"""Every figure's clips, views and portrait."""

import io
from itertools import combinations

import numpy as np
import pytest
from PIL import Image
from playloom.runtime.assets.stock.figures.clips import Stage
from playloom.runtime.assets.stock.figures.descriptions import describe
from playloom.runtime.assets.stock.figures.faces import MOODS
from playloom.runtime.assets.stock.figures.making import draw_figure, draw_still
from playloom.runtime.assets.stock.figures.rigs import poses
from playloom.runtime.assets.stock.figures.shading import Finish
from playloom.runtime.assets.stock.scene_settings import scene_settings
from playloom.runtime.assets.stock.things import figure_recipes, list_things, load_table
from playloom.runtime.imaging.sheets import unpack
from playloom.runtime.records.sprites import Atlas

PIXEL = Finish("pixel")
FOUR = ("#0f380f", "#306230", "#8bac0f", "#cfe89f")
ONE_OF_EACH_RIG = (
    "knight", "skier", "cyclist", "chicken", "fox", "spider", "bird", "shark", "frog", "slime",
    "ghost", "snake", "tank", "spaceship",
)  # fmt: skip


def ways(clip):
    return [clip.frames, *clip.directions.values()]


def within(frame, box):
    return frame[box.y : box.y + box.h, box.x : box.x + box.w]


def check_clips(sprite):
    clips = sprite.traits.clips
    assert {name: clip.loop for name, clip in clips.items()} == {
        "idle": True, "move": True, "attack": False, "hurt": False, "die": False,
    }  # fmt: skip
    for name, clip in clips.items():
        for frames in ways(clip):
            distinct = {sprite.frames[each].tobytes() for each in frames}
            assert len(distinct) >= (2 if name in ("idle", "hurt") else 3), frames
    for name, frame in sprite.frames.items():
        alpha = frame[..., 3]
        assert alpha.any() and not (alpha[[0, -1]].any() or alpha[:, [0, -1]].any()), name


def test_every_hero_creature_monster_vehicle_and_cast_is_a_figure():
    kinds = ("hero", "creature", "monster", "vehicle")
    assert all(each.figure for kind in kinds for each in list_things(kind))
    casts = (each for p in scene_settings().values() for each in (*p.heroes, *p.enemies))
    assert all(each.figure for each in casts)


@pytest.mark.parametrize("group", load_table("figures/cast"))
def test_every_figure_has_clips_that_move_and_a_still_that_fills_its_square(group):
    for name in load_table("figures/cast")[group]:
        drawn = draw_figure(describe(name), 96, PIXEL)
        check_clips(drawn.sprite)
        traits = drawn.sprite.traits
        first = drawn.sprite.frames[traits.clips["idle"].frames[0]]
        assert (within(first, traits.body) == np.asarray(drawn.still)).all(), name
        assert within(first, traits.body)[..., 3].sum() == first[..., 3].sum(), name
        left, top, right, bottom = drawn.still.getbbox()
        assert max(right - left, bottom - top) >= 84, name
        assert (within(first, traits.hitbox)[..., 3] > 0).mean() > 0.4, name


def test_no_two_figures_look_alike():
    stills = {
        name: np.asarray(draw_still(describe(name), 24, Finish("pixel", cell=1)), np.int16)
        for name in figure_recipes()
    }
    assert len(stills) >= 200
    for one, other in combinations(stills, 2):
        assert (np.abs(stills[one] - stills[other]).max(2) > 24).mean() > 0.08, (one, other)


@pytest.mark.parametrize("name", ONE_OF_EACH_RIG)
def test_from_above_each_clip_has_three_directions(name):
    sprite = draw_figure(describe(name), 40, view="top", facing="right").sprite
    check_clips(sprite)
    for clip in sprite.traits.clips.values():
        assert set(clip.directions) == {"down", "up"}
        assert len({sprite.frames[frames[0]].tobytes() for frames in ways(clip)}) == 3


def test_a_person_strikes_forward_and_ends_lying_on_the_ground():
    sprite = draw_figure(describe("knight")).sprite
    idle, windup, strike, fallen = (
        Image.fromarray(sprite.frames[sprite.traits.clips[clip].frames[index]]).getbbox()
        for clip, index in (("idle", 0), ("attack", 0), ("attack", 2), ("die", -1))
    )
    assert windup[2] < idle[2] < strike[2] - 10
    assert fallen[3] == idle[3] and fallen[3] - fallen[1] < 0.7 * (idle[3] - idle[1])
    height = len(sprite.frames["idle-right-0"])
    assert sprite.traits.anchor.y * height == pytest.approx(idle[3], abs=1)


@pytest.mark.parametrize("size", [96, 98, 300])
def test_pixel_clips_keep_to_their_grid_and_palette(size):
    drawn = draw_figure(describe("fox"), size, Finish("pixel", FOUR))
    assert drawn.still.size == (size, size)
    cell = drawn.sprite.traits.pixel
    for frame in drawn.sprite.frames.values():
        art = frame[len(frame) % cell :, : frame.shape[1] // cell * cell]
        assert (art[::cell, ::cell].repeat(cell, 0).repeat(cell, 1) == art).all()
        assert set(np.unique(art[..., 3])) == {0, 255}
        shown = np.unique(art.view("<u4")[art[..., 3:] > 0]).view(np.uint8).reshape(-1, 4)
        assert {"#" + bytes(each[:3]).hex() for each in shown} <= set(FOUR)


def test_facing_and_tint_change_the_still_and_the_clips_alike():
    right, left = (draw_figure(describe("cat"), 48, facing=way) for way in ("right", "left"))
    blue = draw_figure(describe("cat"), 48, Finish(tint="#2040ff"))
    assert left.sprite.traits.facing == "left"
    assert (np.asarray(left.still)[:, ::-1] == np.asarray(right.still)).all()
    for name, frame in right.sprite.frames.items():
        assert (left.sprite.frames[name][:, ::-1] == frame).all()
        tinted = blue.sprite.frames[name].sum((0, 1))
        assert tinted[2] > tinted[0] and frame[..., 0].sum() > frame[..., 2].sum()


def test_the_same_words_give_the_same_files_which_hold_the_frames():
    first, again = (draw_figure(describe("a fox in a green scarf"), 64) for _ in range(2))
    files = first.companions()
    assert files == again.companions()
    sheet = np.asarray(Image.open(io.BytesIO(files[".clips.png"])).convert("RGBA"))
    read = unpack(sheet, Atlas.model_validate_json(files[".clips.json"]))
    for name, frame in first.sprite.frames.items():
        assert np.abs(read.frames[name].astype(int) - frame).mean() < 0.5


@pytest.mark.parametrize("size", [8, 17])
def test_the_smallest_sizes_are_drawn(size):
    for finish in (PIXEL, Finish()):
        still = draw_figure(describe("witch"), size, finish).still
        assert still.size == (size, size) and still.getbbox()


@pytest.mark.parametrize("name", ["witch", "knight", "fox", "slime", "shark", "car"])
def test_a_portrait_has_a_different_picture_for_each_mood(name):
    drawn = draw_figure(describe(name), 96, PIXEL, "front")
    assert tuple(drawn.sprite.traits.clips) == MOODS and drawn.still.size == (96, 96)
    assert len({frame.tobytes() for frame in drawn.sprite.frames.values()}) == len(MOODS)


def test_every_vehicle_moves_from_above_even_in_whole_cells():
    for name in load_table("figures/cast")["vehicles"]:
        stage = Stage(describe(name).recipe.figure(), "top", 96, PIXEL)
        for clip in ("idle", "move"):
            drawn = (stage.draw(pose, "up") for pose in poses(stage.figure, clip))
            assert len({(each.top, each.pixels.tobytes()) for each in drawn}) > 1, name


def test_a_dark_portrait_has_one_outline_in_every_mood():
    finish = Finish("pixel", scene_settings()["graveyard"].palette)
    for name in ("vampire", "ninja", "villain"):
        frames = draw_figure(describe(name), 96, finish, "front").sprite.frames.values()
        assert len({each[40:][each[40:, :, 3] > 0][0].tobytes() for each in frames}) == 1, name
