import numpy as np
import pytest
from playloom.runtime.imaging.files import BadFile
from playloom.runtime.imaging.sheets import Sprite, pack, unpack
from playloom.runtime.records.sprites import Atlas, Clip, Traits


def frames(seed):
    chance, made = np.random.default_rng(seed), {"empty": np.zeros((20, 30, 4), np.uint8)}
    for number in range(9):
        frame = made[str(number)] = np.zeros((20, 30, 4), np.uint8)
        x, y, width, height = chance.integers(1, 10, 4)
        frame[y : y + height, x : x + width] = chance.integers(1, 256, (height, width, 4))
    return made


@pytest.mark.parametrize("seed", range(5))
def test_a_packed_sprite_unpacks_to_the_same_frames_and_clips(seed):
    walk = Clip(frames=("0", "1"), times=(80, 120), directions={"up": ("2", "3")})
    sprite = Sprite(frames(seed), Traits(clips={"walk": walk}, facing="right"))
    sheet, data = pack(sprite)
    again = unpack(sheet, Atlas.model_validate_json(data))
    assert again.traits == sprite.traits and list(again.frames) == list(sprite.frames)
    assert all(np.array_equal(again.frames[name], each) for name, each in sprite.frames.items())


def test_equal_frames_are_stored_once():
    frame = frames(0)["0"]
    once, twice = (pack(Sprite(dict.fromkeys(names, frame)))[0] for names in ("a", "ab"))
    assert once.shape == twice.shape


def test_a_frame_outside_its_sheet_is_refused():
    sheet, data = pack(Sprite(frames(0)))
    with pytest.raises(BadFile, match="lies outside its sheet"):
        unpack(sheet[:3], Atlas.model_validate_json(data))
