"""Bringing frames into a style."""

import numpy as np
import pytest
from playloom.runtime.imaging.edits import enlarge
from playloom.runtime.imaging.restyle.finish import Finish
from playloom.runtime.imaging.restyle.frames import restyle
from playloom.runtime.imaging.restyle.grid import cell_of
from playloom.runtime.imaging.sheets import Sprite
from playloom.runtime.imaging.svg import render_svg
from playloom.runtime.records.sprites import Box, Clip, Point, Size, Tileset, Traits

INK = (35, 49, 66)
SMOOTH, PIXEL = Finish(0, "#233142", True), Finish(3, "#233142", True)
LIMITED = ("#233142", "#e04040", "#802020", "#f0e0d0", "#40a050")
FINISHES = [SMOOTH, PIXEL, Finish(4, "#ffffff", True), Finish(3, "#233142", True, LIMITED)]


def ball(radius=36, x=48, more=""):
    shapes = f'<circle cx="{x}" cy="48" r="{radius}" fill="#e04040" {more}/>'
    return render_svg(f'<svg viewBox="0 0 96 96">{shapes}</svg>', 96)


def cells(margin=1, edge=None):
    art = np.zeros((10, 10, 4), np.uint8)
    art[:] = (*(edge or (200, 160, 60)), 255)
    art[1:-1, 1:-1, :3] = np.random.default_rng(1).choice([120, 180, 240], (8, 8, 3))
    for n in range(4):
        art[n, : 4 - n] = art[n, 6 + n :] = art[-1 - n, : 4 - n] = art[-1 - n, 6 + n :] = 0
    if edge:
        solid = np.pad(art[..., 3] > 0, 1)
        inner = solid[:-2, 1:-1] & solid[2:, 1:-1] & solid[1:-1, :-2] & solid[1:-1, 2:]
        art[(art[..., 3] > 0) & ~inner, :3] = edge
    return np.pad(art, ((margin, margin), (margin, margin), (0, 0)))


def one(frame, finish, **options):
    return restyle(Sprite({"0": frame}), finish, **options).frames["0"]


def ink_across(frame, row=48):
    return int((np.abs(frame[row, :48].astype(int) - (*INK, 255)).sum(1) < 60).sum())


@pytest.mark.parametrize("finish", FINISHES)
@pytest.mark.parametrize("is_new", [False, True])
def test_a_second_pass_changes_nothing(finish, is_new):
    for frame in (ball(), ball(48), ball(more='stroke="#000" stroke-width="3"'), cells(), cells(0)):
        once = one(frame, finish, is_new=is_new)
        assert np.array_equal(one(once, finish, is_new=is_new), once)


@pytest.mark.parametrize("finish", [SMOOTH, PIXEL])
def test_flat_art_gets_one_outline_and_light_from_the_upper_left(finish):
    for frame in (ball(), ball(48), ball(more='stroke="#000" stroke-width="3"')):
        made = one(frame, finish, is_new=True)
        assert made.shape == frame.shape and 2 <= ink_across(made) <= 4
        assert made[34, 38, :3].sum() > made[54, 52, :3].sum() > made[68, 66, :3].sum()
        assert cell_of([made]) == finish.cell


def test_a_darker_part_in_the_middle_is_no_shadow():
    frame = ball()
    frame[40:56, 40:56, :3] = frame[40:56, 40:56, :3] * 0.7
    made = one(frame, SMOOTH)
    assert made[68, 66, :3].sum() < frame[68, 66, :3].sum()


def test_art_with_its_own_shading_keeps_it():
    frame = ball()
    frame[48:, :, :3] = frame[48:, :, :3] * 0.7
    assert np.array_equal(one(frame, SMOOTH)[24:72, 24:72], frame[24:72, 24:72])


def test_pixel_art_is_scaled_by_whole_numbers_with_its_anchor_and_hit_box():
    art = cells(0)
    traits = Traits(
        clips={"idle": Clip(frames=("0",), times=(90,))},
        anchor=Point(x=0.5, y=1),
        hitbox=Box(x=4, y=4, w=12, h=16),
    )
    made = restyle(Sprite({"0": enlarge(art, 2)}, traits), PIXEL, is_new=True)
    inner, solid = made.frames["0"][3:-3, 3:-3], enlarge(art, 3)[..., 3] > 0
    assert np.array_equal(inner[solid], enlarge(art, 3)[solid])
    assert tuple(made.frames["0"][18, 0]) == (*INK, 255)
    assert (made.traits.clips, made.traits.pixel) == (traits.clips, 3)
    assert made.traits.hitbox == Box(x=9, y=9, w=18, h=24)
    assert made.traits.anchor.y * 36 == pytest.approx(33)


@pytest.mark.parametrize("finish", [SMOOTH, PIXEL])
def test_pixel_art_in_use_keeps_its_size_and_only_its_outline_changes(finish):
    made = one(enlarge(cells(edge=(10, 0, 0)), 5), finish)
    assert np.array_equal(made, enlarge(cells(edge=INK), 5))


def test_every_frame_is_treated_alike():
    frames = {"clear": ball(30), "touching": ball(30, x=30)}
    made = restyle(Sprite(frames), SMOOTH).frames
    assert ink_across(made["clear"]) == ink_across(made["touching"]) == 3
    for name, frame in frames.items():
        assert np.array_equal(made[name][..., 3], frame[..., 3])


@pytest.mark.parametrize("finish", [SMOOTH, PIXEL])
def test_tiles_ledges_and_glows_get_no_outline_and_tiles_still_repeat(finish):
    waves = (128 + 100 * np.sin(np.add(*np.indices((48, 48))) * np.pi / 24)).astype(np.uint8)
    tile = np.dstack([waves, waves // 2 + 90, waves.T[::-1] // 3 + 150, np.full_like(waves, 255)])
    ledge, glow = tile.copy(), ball(more='opacity=".4"')
    ledge[24:] = 0
    for frame in (tile, ledge, glow):
        made = one(frame, finish, is_smooth=True)
        assert made[..., 3].any() and not (made[..., :3] == INK).all(2).any()
    twice = one(np.tile(tile, (2, 2, 1)), finish, is_smooth=True)
    assert np.array_equal(twice[:48, :48], twice[48:, 48:])


def test_a_tileset_grows_with_its_tiles():
    traits = Traits(tileset=Tileset(size=Size(w=12, h=12)), pixel=1)
    made = restyle(Sprite({"0": cells()}, traits), PIXEL, is_new=True)
    assert made.traits.tileset.size == Size(w=36, h=36)
    assert np.array_equal(made.frames["0"], enlarge(cells(), 3))


def test_pixel_arts_inner_lines_follow_its_outline_and_its_eyes_do_not():
    art = np.zeros((14, 14, 4), np.uint8)
    art[1:13, 1:13] = (0, 0, 0, 255)
    art[2:12, 2:12] = (230, 190, 120, 255)
    art[8, 2:12] = art[4, 5] = (0, 0, 0, 255)  # a belt, and an eye
    after = restyle(Sprite({"0": art}), Finish(outline="#233142")).frames["0"]
    assert after[1, 6, :3].tolist() == after[8, 6, :3].tolist() == [0x23, 0x31, 0x42]
    assert after[4, 5, :3].tolist() == [0, 0, 0]
