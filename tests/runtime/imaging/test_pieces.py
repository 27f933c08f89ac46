"""Slicing sheets, and aligning their frames."""

import json

import numpy as np
import pytest
from PIL import Image
from playloom.runtime.imaging.files import UnsuitablePicture, decode_frames
from playloom.runtime.imaging.pieces import by_grid, by_parts
from playloom.runtime.imaging.steps import ImageSteps, run_steps, steps_for

from tests.support.pixel_art import Damage, encode, enlarged, load, over, sprite


def sheet(*boxes, size=(300, 400)):
    pixels = np.zeros((*size, 4), np.uint8)
    for left, top, width, height in boxes:
        pixels[top : top + height, left : left + width] = (200, 80, 40, 255)
    return pixels


def boxes(pixels, gap=None):
    return [piece.box for piece in by_parts(pixels, gap)]


def test_pieces_come_in_reading_order_whatever_their_heights():
    drawn = [
        (10, 50, 40, 40),
        (110, 10, 50, 80),
        (220, 14, 40, 40),
        (12, 170, 40, 40),
        (110, 150, 40, 70),
    ]
    assert boxes(sheet(*drawn)) == drawn


def test_a_detached_bit_stays_with_its_owner_and_a_speck_is_dropped():
    pixels = sheet((20, 40, 60, 60), (46, 26, 8, 8), (200, 40, 60, 60), (140, 200, 2, 2))
    assert boxes(pixels) == [(20, 26, 60, 74), (200, 40, 60, 60)]


def test_a_small_sprite_by_itself_is_a_piece():
    assert len(boxes(sheet((10, 10, 120, 120), (200, 60, 12, 12), (260, 10, 120, 120)))) == 3


def test_equal_frames_close_together_stay_apart_unless_a_gap_joins_them():
    pixels = sheet(
        *[(10 + 32 * column, 10 + 90 * row, 30, 30) for row in (0, 1) for column in (0, 1)]
    )
    assert (len(boxes(pixels)), len(boxes(pixels, gap=2)), len(boxes(pixels, gap=1))) == (4, 2, 4)


def test_a_piece_holds_nothing_of_a_neighbour_that_reaches_into_its_box():
    pixels = sheet((10, 10, 20, 100), (10, 10, 100, 20), (90, 80, 90, 60))
    assert [int((piece.pixels[..., 3] > 0).sum()) for piece in by_parts(pixels)] == [3600, 5400]


def test_a_grid_gives_whole_cells_and_skips_empty_ones():
    pieces = by_grid(sheet((5, 5, 9, 9), (305, 160, 9, 9)), 4, 2)
    assert [piece.box for piece in pieces] == [(0, 0, 100, 150), (300, 150, 100, 150)]


def test_a_sheet_with_no_flat_backdrop_asks_for_its_grid():
    tiles = over(np.random.default_rng(0).integers(0, 256, (64, 64, 4), np.uint8), 0)
    with pytest.raises(UnsuitablePicture, match=r"tiles\.png.*give its grid"):
        run_steps(encode(tiles), "tiles.png", ImageSteps(slice=True))


def test_clean_turns_a_models_sheet_into_the_sprites_that_it_shows():
    sprites = [sprite(seed) for seed in range(3)]
    art = np.hstack([np.pad(each, ((4, 4), (4, 4), (0, 0))) for each in sprites])
    damage = Damage(9.3, drift=0.04, blur=1, noise=3, quality=88)
    picture, _ = enlarged(over(art, (255, 0, 255)), damage, np.random.default_rng(0))
    made = run_steps(encode(picture), "sheet", steps_for("clean"))
    for content, truth in zip(made.files.values(), sprites, strict=True):
        assert np.abs(load(content).astype(int) - truth[1:-1, 1:-1]).max() < 32


def frames_of(made):
    data, pixels = json.loads(made.named("art/walk")["art/walk.json"]), load(made.files[".png"])
    assert data["meta"]["image"] == "walk.png"
    assert data["meta"]["size"] == {"w": pixels.shape[1], "h": pixels.shape[0]}
    places = [entry["frame"] for entry in data["frames"].values()]
    return [pixels[p["y"] :, p["x"] :][: p["h"], : p["w"]] for p in places], data["frames"]


def test_a_body_stays_still_while_its_sword_swings():
    pixels = sheet(
        (20, 30, 21, 40), (120, 37, 21, 40), (141, 50, 30, 3), (263, 24, 21, 40), (238, 40, 25, 3)
    )
    frames, entries = frames_of(run_steps(encode(pixels), "walk", ImageSteps(animate="feet")))
    feet = [np.flatnonzero(frame[-2, :, 3]).tolist() for frame in frames]
    assert len(feet[0]) == 21 and feet == [feet[0]] * 3
    (pivot,) = {tuple(entry["pivot"].values()) for entry in entries.values()}
    height, width = frames[0].shape[:2]
    assert (round(pivot[0] * width), round(pivot[1] * height)) == (feet[0][10], height - 1)


def test_a_gif_keeps_its_timing_and_with_no_anchor_its_motion(tmp_path):
    first, *rest = (Image.fromarray(sheet((5, top, 8, 8), size=(40, 20))) for top in (20, 12, 4))
    first.save(
        tmp_path / "hop.gif", save_all=True, append_images=rest, duration=[50, 80, 120], disposal=2
    )
    made = run_steps(tmp_path / "hop.gif", "hop", ImageSteps(animate="none"))
    frames, entries = frames_of(made)
    assert [int(frame[..., 3].any(1).argmax()) for frame in frames] == [17, 9, 1]
    assert [entry["duration"] for entry in entries.values()] == [50, 80, 120]
    assert decode_frames(made.files["-preview.gif"], "")[1] == [50, 80, 120]


def test_a_folders_frames_go_in_natural_order_and_share_one_palette(tmp_path):
    for number in (1, 2, 10):
        (tmp_path / f"Walk{number}.PNG").write_bytes(encode(sprite(number, 14 + number)))
    made = run_steps(tmp_path, "walk", ImageSteps(animate="feet", colours=3))
    assert [int(frame[..., 3].any(0).sum()) for frame in frames_of(made)[0]] == [13, 14, 22]
    assert len(np.unique(load(made.files[".png"]).reshape(-1, 4), axis=0)) == 4


def test_a_video_is_sampled_and_cut_out(tmp_path):
    av = pytest.importorskip("av")
    with av.open(str(tmp_path / "run.mp4"), "w") as video:
        stream = video.add_stream("mpeg4", 24, width=160, height=96, bit_rate=2_000_000)
        for step in range(24):
            pixels = over(sheet((20 + 3 * step, 30, 30, 40), size=(96, 160)), (0, 255, 0))
            video.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "rgba")))
        video.mux(stream.encode())
    frames, _ = frames_of(run_steps(tmp_path / "run.mp4", "run", steps_for("frames")))
    assert len(frames) == 12
    assert all(abs((frame[..., 3] > 127).sum() - 1200) < 120 for frame in frames)


@pytest.mark.parametrize(("side", "step"), [(16, 32), (12, 16), (7, 32), (8, 24), (32, 48)])
def test_evenly_spaced_sprites_are_not_taken_for_enlarged_pixels(side, step):
    places = [(4 + x * step, 4 + y * step, side, side) for y in range(4) for x in range(6)]
    picture = encode(sheet(*places, size=(4 * step + 4, 6 * step + 4)))
    pieces = run_steps(picture, "sheet", steps_for("clean")).files.values()
    assert [load(each).shape[:2] for each in pieces] == [(side, side)] * 24
    facts = run_steps(picture, "sheet", steps_for("frames")).facts
    assert (facts["frames"], facts["width"]) == (24, side)
