"""TexturePacker's and Aseprite's JSON."""

import numpy as np
import pytest
from playloom.runtime.imaging.files import BadFile
from playloom.runtime.imaging.formats.atlas_json import Page, on_one_pivot, sprite_from

from tests.support.art_files import packed
from tests.support.atlas_cases import CASES


def read(sheet, data):
    return sprite_from(data, [Page(sheet, data)], "sheet.json")


@pytest.mark.parametrize("array", [False, True])
def test_trimmed_and_rotated_frames_come_back_whole(array):
    sheet, data, frames = packed(["a", "b", "c"], array=array)
    found = read(sheet, data).frames
    assert list(found) == list(frames)
    assert all(np.array_equal(found[name], frames[name]) for name in frames)


@pytest.mark.parametrize(("names", "more", "expected"), CASES.values(), ids=CASES)
def test_clips_come_from_tags_animations_or_names(names, more, expected):
    clips = read(*packed(names, **more)[:2]).traits.clips
    found = {
        name: [[names.index(each) for each in way] for way in (c.frames, *c.directions.values())]
        for name, c in clips.items()
    }
    assert found == expected


def test_a_fight_plays_once_and_a_sprite_faces_its_own_frames():
    names = ["walk_up_1", "walk_left_1", "heroAttack1", "heroAttack2"]
    traits = read(*packed(names)[:2]).traits
    assert {name: c.loop for name, c in traits.clips.items()} == {"walk": True, "heroAttack": False}
    assert (traits.facing, traits.clips["walk"].directions) == ("left", {"up": ("walk_up_1",)})


def test_frames_with_their_own_pivots_are_lined_up_on_one():
    sheet, data, frames = packed(["a1", "a2"])
    data["frames"]["a1"]["pivot"] = {"x": 0.25, "y": 1}
    data["frames"]["a2"]["pivot"] = {"x": 0.5, "y": 1}
    assert read(sheet, data).traits.anchor.x == 0.25
    moved = on_one_pivot(read(sheet, data), [Page(sheet, data)])
    assert moved.traits.anchor.x == 0.4
    assert np.array_equal(moved.frames["a1"][:, 2:], frames["a1"])
    assert np.array_equal(moved.frames["a2"][:, :8], frames["a2"])


def test_a_frame_outside_its_picture_or_past_the_limit_is_named():
    sheet, data, _ = packed(["a", "b"])
    with pytest.raises(BadFile, match="frame 'b' outside its picture, which is 7x6"):
        read(sheet[:, :7], data)
    data["frames"]["a"]["sourceSize"] = {"w": 90000, "h": 90000}
    with pytest.raises(BadFile, match=r"sheet\.json is past the limit"):
        read(sheet, data)
