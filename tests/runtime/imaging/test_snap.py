"""Snapping recovers the art that was enlarged, and refuses what has no grid."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from playloom.runtime.imaging.edits import enlarge
from playloom.runtime.imaging.files import UnsuitablePicture
from playloom.runtime.imaging.snap import snap

from tests.support.pixel_art import Damage, enlarged, over, spoil, sprite

ART = over(sprite(1, 32, 26), (90, 160, 200))


def share_right(found, truth):
    assert found.shape == truth.shape
    return (np.abs(found.astype(int) - truth).max(2) <= 16).mean()


@pytest.mark.parametrize("pitch", [2, 3, 3.4, 4, 7.5, 8, 16, 23.7, 48])
def test_crisp_art_comes_back_exactly(pitch):
    picture, truth = enlarged(sprite(2), Damage(pitch), np.random.default_rng(0))
    assert np.array_equal(snap(picture).pixels, truth)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "damage",
    [
        Damage(6.3, blur=1.1, noise=5),
        Damage(8, quality=80),
        Damage(11.4, drift=0.1, jitter=0.08, blur=1),
        Damage(9.2, cut=True, quality=90),
        Damage(7.7, method=Image.Resampling.BILINEAR),
        Damage(12.5, method=Image.Resampling.LANCZOS),
        Damage(17.3, 0.06, 0.05, 2, 3, 75, True),
    ],
    ids=["blur", "jpeg", "drift", "cut", "bilinear", "lanczos", "everything"],
)
def test_damage_is_undone(damage, seed):
    picture, truth = enlarged(ART, damage, np.random.default_rng(seed))
    assert share_right(snap(picture).pixels, truth) > 0.97


def test_wide_empty_margins_are_counted_and_alpha_is_hard():
    art = np.pad(sprite(3), ((40, 9), (3, 55), (0, 0)))
    picture, truth = enlarged(art, Damage(6.6, blur=1), np.random.default_rng(0))
    found = snap(picture).pixels
    assert np.array_equal(found[..., 3], truth[..., 3])
    assert share_right(found, truth) > 0.99


def test_the_wide_margins_of_a_drifting_grid_are_usually_counted_exactly():
    art = over(np.pad(sprite(3, 60, 56), ((16, 14), (15, 17), (0, 0))), (90, 160, 200))
    errors = []
    for seed in range(6):
        picture, truth = enlarged(art, Damage(6.4, drift=0.1), np.random.default_rng(seed))
        errors.append(np.abs(np.subtract(snap(picture).pixels.shape, truth.shape)).sum())
    assert sum(errors) <= 1


@pytest.mark.parametrize("damage", [Damage(3.3), Damage(3.6, blur=0.6)])
def test_an_icon_of_few_cells_is_a_grid(damage):
    art = over(np.pad(sprite(4, 9, 9), ((1, 1), (1, 1), (0, 0))), (90, 160, 200))
    picture, truth = enlarged(art, damage, np.random.default_rng(0))
    assert snap(picture).pixels.shape == truth.shape


def test_faint_art_is_found_under_noise():
    art = over(sprite(1, 48, 40), (90, 160, 200))
    art[..., :3] = 120 + art[..., :3] // 12
    picture, truth = enlarged(art, Damage(6.7, blur=1, noise=3), np.random.default_rng(0))
    assert snap(picture).pixels.shape == truth.shape


@pytest.mark.parametrize(("cut", "columns"), [(3, 32), (7, 31)])
def test_a_border_cell_counts_when_most_of_it_shows(cut, columns):
    assert snap(enlarge(ART, 10)[:, cut:]).pixels.shape[1] == columns


def test_cells_need_not_be_square():
    assert np.array_equal(snap(ART.repeat(12, 0).repeat(7, 1)).pixels, ART)


def test_cells_of_random_colours_are_a_grid():
    art = over(np.random.default_rng(0).integers(0, 256, (12, 14, 4), np.uint8), 0)
    assert np.array_equal(snap(enlarge(art, 9)).pixels, art)


def test_noise_does_not_multiply_the_colours():
    picture, truth = enlarged(ART, Damage(9.5, noise=5), np.random.default_rng(0))
    found, true = (
        len(np.unique(each.reshape(-1, 4), axis=0)) for each in (snap(picture).pixels, truth)
    )
    assert found <= 2 * true


def gridless():
    rng = np.random.default_rng(4)
    coarse = Image.fromarray(rng.integers(0, 256, (12, 12, 3), np.uint8))
    clouds = np.array(coarse.resize((400, 400), Image.Resampling.BICUBIC).convert("RGBA"))
    ramp = np.array(Image.radial_gradient("L").convert("RGBA"))
    circles = Image.new("RGBA", (400, 400), "white")
    for x, y, radius in rng.integers(20, 300, (9, 3)).tolist():
        ImageDraw.Draw(circles).circle((x, y), radius / 3, (x % 256, y % 256, 90))
    bands = 100 + np.indices((300, 300)).sum(0) / 10.6
    return {
        "clouds": clouds,
        "jpeg blocks": spoil(ramp, rng, quality=40),
        "banded gradient": over(np.full((300, 300, 4), 0, np.uint8), bands[..., None]),
        "circles": np.array(circles),
        "noise": over(rng.integers(0, 256, (200, 200, 4), np.uint8), 0),
        "already 1x": sprite(5, 64, 64),
        "1x tile sheet": np.tile(over(sprite(6, 16, 16), 40), (8, 8, 1)),
        "one colour": np.full((90, 90, 4), 255, np.uint8),
        "empty": np.zeros((90, 90, 4), np.uint8),
        "one pixel": ART[:1, :1],
        "one row": enlarge(ART, 9)[100:101],
    }


@pytest.mark.parametrize("name", gridless())
def test_a_picture_with_no_grid_is_refused(name):
    with pytest.raises(UnsuitablePicture, match="no pixel grid"):
        snap(gridless()[name])
