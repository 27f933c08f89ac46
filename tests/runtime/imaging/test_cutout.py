"""Cutting out removes the backdrop, all of it, and nothing else."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from playloom.runtime.imaging.cutout import cutout, separate
from playloom.runtime.imaging.edits import enlarge
from playloom.runtime.imaging.files import UnsuitablePicture
from playloom.runtime.imaging.pipeline import process
from playloom.runtime.imaging.steps import ImageSteps
from playloom.runtime.imaging.svg import render_svg

from tests.support.pixel_art import encode, load, over, spoil, sprite

SUBJECT = np.pad(enlarge(sprite(1), 6), ((20, 20), (20, 20), (0, 0)))
DISC = render_svg('<svg viewBox="0 0 160 160"><circle cx="80" cy="80" r="50" fill="#c22"/></svg>')
GREEN = (0, 255, 0)


def overlap(found, truth):
    found, truth = found[..., 3] > 127, truth[..., 3] > 127
    return (found & truth).sum() / (found | truth).sum()


@pytest.mark.parametrize("colour", [GREEN, (255, 255, 255), (0, 0, 0), (128, 128, 128)])
def test_crisp_art_on_any_colour_comes_back_exactly(colour):
    assert np.array_equal(cutout(over(SUBJECT, colour)), SUBJECT)
    assert np.array_equal(cutout(over(sprite(1), colour)), sprite(1))


@pytest.mark.parametrize("damage", [{"noise": 4}, {"noise": 14}, {"noise": 2, "quality": 75}])
@pytest.mark.parametrize("colour", [GREEN, (255, 255, 255), (150, 60, 200)])
def test_a_noisy_backdrop_goes(colour, damage):
    found = cutout(spoil(over(SUBJECT, colour), np.random.default_rng(0), **damage))
    assert overlap(found, SUBJECT) > 0.985


def test_the_backdrops_colour_inside_the_subject_stays_unless_holes_are_asked_for():
    picture = over(DISC, GREEN)
    picture[70:90, 70:90, :3] = GREEN
    assert cutout(picture)[80, 80].tolist() == [*GREEN, 255]
    assert cutout(picture, holes=True)[80, 80, 3] == 0


@pytest.mark.parametrize("blur", [0, 1, 3])
def test_soft_edges_keep_their_alpha_and_none_of_the_backdrop(blur):
    soft = spoil(DISC, None, blur=blur)
    found = cutout(over(soft, GREEN))
    edge = (soft[..., 3] > 40) & (soft[..., 3] < 215)
    assert np.abs(found[edge, 3].astype(int) - soft[edge, 3]).mean() < 14
    assert found[found[..., 3] > 0, 1].max() < 0x22 + 25


def figure(tunic):
    """It has no outline, and a gap inside one arm."""
    picture = Image.new("RGBA", (128, 128))
    draw = ImageDraw.Draw(picture)
    draw.line((54, 46, 16, 66, 54, 90), "#f0be96", 7)
    draw.rectangle((51, 41, 78, 94), tunic)
    draw.circle((65, 26), 16, "#f0be96")
    draw.rectangle((55, 95, 74, 116), "#32201c")
    return np.array(picture)


@pytest.mark.parametrize(("quality", "subsampling"), [(95, 0), (85, 2), (75, 1), (60, 2)])
@pytest.mark.parametrize(
    ("backdrop", "tunic"),
    [
        ((8, 162, 24), (34, 139, 34)),
        ((255, 0, 255), (220, 20, 215)),
        ((30, 80, 220), (50, 100, 235)),
        ((255, 255, 255), (236, 236, 240)),
        ((90, 210, 220), (50, 230, 220)),
    ],
)
def test_a_shade_near_the_backdrops_is_kept_whole_in_a_jpeg(backdrop, tunic, quality, subsampling):
    truth = figure(tunic)
    picture = load(encode(over(truth, backdrop), "JPEG", quality=quality, subsampling=subsampling))
    kept, cleared = separate(picture, holes=False), separate(picture, holes=True)
    for found in (kept, cleared):
        assert (found.pixels[44:92, 54:76, 3] == 255).mean() > 0.99
    assert (kept.has_holes, kept.pixels[66, 40, 3]) == (True, 255)
    assert (cleared.has_holes, cleared.pixels[66, 40, 3]) == (False, 0)
    assert overlap(cleared.pixels, truth) > 0.93


def test_a_small_enclosed_shade_is_not_a_hole():
    picture = over(spoil(DISC, None, blur=1), (200, 200, 200))
    picture[40:120, 70:90, :3] = 0
    picture[78:82, 78:82, :3] = 186
    assert cutout(spoil(picture, None, quality=98), holes=True)[78:82, 78:82, 3].min() == 255


def test_a_wide_glow_is_not_taken_for_a_shade():
    glow = spoil(np.pad(DISC, ((30, 30), (30, 30), (0, 0))), None, blur=7)
    found, faint = cutout(over(glow, (90, 110, 90))), (glow[..., 3] > 0) & (glow[..., 3] < 100)
    assert found[faint, 3].max() < 200


def test_a_kept_gap_is_pointed_out():
    def notes(subject, holes=False):
        content = encode(over(subject, GREEN), "JPEG", quality=85)
        return process(content, "hero.jpg", ImageSteps(cutout=True, holes=holes)).notes

    (note,) = notes(figure("#228b22"))
    assert "--holes" in note
    assert notes(figure("#228b22"), holes=True) == notes(DISC) == ()


@pytest.mark.parametrize("square", [5, 16.4])
def test_a_checkerboard_goes_even_from_a_hole_and_a_white_eye_stays(square):
    truth = DISC.copy()
    truth[62:98, 44:80] = 0
    truth[70:90, 95:115] = 255
    checks = np.where((np.indices((160, 160)) // square).sum(0) % 2, 255, 204)[..., None]
    found = cutout(spoil(over(truth, checks), np.random.default_rng(0), noise=2))
    assert overlap(found, truth) > 0.98
    assert (found[80, 60, 3], found[80, 105, 3]) == (0, 255)


def test_the_subject_may_touch_the_border():
    assert overlap(cutout(over(DISC[:100], GREEN)), DISC[:100]) > 0.99


def test_a_picture_that_is_cut_out_already_is_left_as_it_is():
    assert np.array_equal(cutout(DISC), DISC)


@pytest.mark.parametrize("name", ["gradient", "faint gradient", "noise", "sky and ground"])
def test_a_backdrop_that_is_not_flat_is_refused(name):
    ramp = np.array(Image.linear_gradient("L").resize((160, 160)))[..., None]
    backdrop = {
        "gradient": ramp,
        "faint gradient": 100 + ramp // 4,
        "noise": np.random.default_rng(0).integers(0, 256, (160, 160, 3)),
        "sky and ground": np.where(ramp > 215, (40, 140, 40), (120, 180, 250)),
    }[name]
    with pytest.raises(UnsuitablePicture, match="not flat"):
        cutout(over(DISC, backdrop))


def test_a_picture_with_no_subject_is_refused():
    with pytest.raises(UnsuitablePicture, match="no subject"):
        cutout(np.full((40, 40, 4), 255, np.uint8))
