"""`slice`, `clean` and `frames` read the atlas beside a sheet."""

import json
from dataclasses import replace

import numpy as np
import pytest
from playloom.runtime.imaging.clip_lists import parse_clips
from playloom.runtime.imaging.files import BadFile, UnsuitablePicture, decode
from playloom.runtime.imaging.steps import run_steps, steps_for

from tests.support.art_files import noise, packed, save, walker


@pytest.fixture
def touching(tmp_path):
    sheet, data, frames = packed(["stand", "duck", "jump"])
    sheet[..., 3] = 255
    sheet[5, 0] = 0
    return save(tmp_path, {"sheet.png": sheet, "sheet.json": data}), frames


def run(file, action, **more):
    return run_steps(file, file.name, replace(steps_for(action), **more))


@pytest.mark.parametrize("name", ["sheet.png", "sheet.json"])
def test_pieces_are_the_atlas_frames_by_name(touching, name):
    folder, frames = touching
    sliced, cleaned = run(folder / name, "slice"), run(folder / name, "clean")
    assert list(sliced.files) == list(cleaned.files) == ["-stand.png", "-duck.png", "-jump.png"]
    assert sliced.facts["boxes"][1] == [6, 0, 5, 3] and sliced.facts["names"] == list(frames)
    assert np.array_equal(decode(sliced.files["-duck.png"], ""), frames["duck"])
    assert np.array_equal(decode(cleaned.files["-duck.png"], ""), noise(1, 3, 5))


def test_frames_keep_their_numbers_and_gain_clips(touching):
    atlas = json.loads(run(touching[0] / "sheet.png", "frames").files[".json"])
    assert list(atlas["frames"]) == ["0", "1", "2"]
    assert {"pivot", "duration", "rotated", "sourceSize"} <= atlas["frames"]["0"].keys()
    clips = {name: clip["frames"] for name, clip in atlas["clips"].items()}
    assert clips == {"stand": ["0"], "duck": ["1"], "jump": ["2"]}
    assert atlas["hitbox"] == {"x": 0, "y": 0, "w": 3, "h": 5}


def test_an_aseprite_file_keeps_its_tags_and_times(tmp_path):
    file = save(tmp_path, {"cat.aseprite": walker()}) / "cat.aseprite"
    assert list(run(file, "slice").files) == [f"-00{n}.png" for n in range(1, 6)]
    walk = json.loads(run(file, "frames", cutout=False).files[".json"])["clips"]["walk"]
    assert (walk["frames"], walk["times"]) == (["2", "3", "4"], [70, 80, 90])


def test_a_grid_overrules_the_atlas_and_a_broken_one_is_named(touching):
    folder = touching[0]
    assert list(run(folder / "sheet.png", "slice", grid=(2, 1)).files) == ["-001.png", "-002.png"]
    save(folder, {"sheet.json": '{"frames": {'})
    assert "sheet.json is not valid JSON" in run(folder / "sheet.png", "slice").notes[0]
    with pytest.raises(BadFile, match="not valid JSON"):
        run(folder / "sheet.json", "slice")


def test_a_frames_name_cannot_choose_another_folder_or_replace_another_piece(tmp_path):
    sheet, data, _ = packed(["../../up.png", "UP", "a/b"])
    save(tmp_path, {"sheet.png": sheet, "sheet.json": data})
    assert list(run(tmp_path / "sheet.png", "slice").files) == ["-up.png", "-UP-2.png", "-a-b.png"]


def test_a_plain_sheets_rows_can_be_named(tmp_path):
    cells = [np.pad(noise(n, 9, 9), ((4, 4), (4, 4), (0, 0))) for n in range(4)]
    file = (
        save(tmp_path, {"a.png": np.vstack([np.hstack(cells[:2]), np.hstack(cells[2:])])}) / "a.png"
    )
    assert list(json.loads(run(file, "frames").files[".json"])["clips"]) == ["default"]
    clips = json.loads(run(file, "frames", clips=parse_clips("idle, die@5")).files[".json"])[
        "clips"
    ]
    assert clips["die"] == {
        "frames": ["2", "3"],
        "times": [200, 200],
        "loop": False,
        "directions": {},
    }
    with pytest.raises(UnsuitablePicture, match="3 clips cannot take a row each of 2 rows"):
        run(file, "frames", clips=parse_clips("a,b,c"))
