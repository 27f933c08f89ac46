"""Items in relief, effects and panels."""

import numpy as np
import pytest
from playloom.runtime.assets.stock.colours import lightness
from playloom.runtime.assets.stock.effects import EFFECTS, effects
from playloom.runtime.assets.stock.panels import LOOKS, SETTING_LOOKS, default_look, panels
from playloom.runtime.assets.stock.scene_settings import scene_settings
from playloom.runtime.assets.stock.sprites import flat_picture, idle_clip, sprite
from playloom.runtime.assets.stock.things import find_thing, load_table, vocabulary
from playloom.runtime.imaging.palette import hex_colour
from playloom.runtime.imaging.restyle.grid import cell_of

STYLES = ["smooth", "pixel"]


def test_every_own_item_is_a_thing_with_shapes():
    for name in load_table("items"):
        thing = vocabulary().things[name]
        assert thing.own and (flat_picture(thing, 24)[..., 3] > 0).mean() > 0.15, name


def test_an_emoji_gives_twemojis_picture_under_the_things_name():
    emoji, word = find_thing("🍎"), find_thing("apple")
    assert (emoji.name, emoji.own, word.own) == ("apple", False, True)
    assert sprite(emoji, 32).tobytes() != sprite(word, 32).tobytes()


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("word", ["🔴", "orange"])
def test_things_are_lit_from_the_upper_left(word, style):
    light = np.asarray(sprite(find_thing(word), style=style))[..., :3].sum(2)
    assert light[34:42, 28:36].mean() > light[72:80, 62:70].mean() + 60


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("name", ["coin", "gem", "heart", "shuriken", "fire", "fireball"])
def test_an_idle_clip_starts_as_the_still_and_moves(name, style):
    frames = list(idle_clip(find_thing(name), 48, style=style).frames.values())
    assert np.array_equal(frames[0], np.asarray(sprite(find_thing(name), 48, style=style)))
    assert len({frame.tobytes() for frame in frames}) >= 3
    assert cell_of(frames) == (3 if style == "pixel" else 0)


@pytest.mark.parametrize("style", STYLES)
def test_each_effect_plays_once_in_the_settings_colours(style):
    palette = scene_settings()["cave"].palette
    made = effects([*EFFECTS], palette, style)
    for name, clip in made.traits.clips.items():
        frames = [made.frames[key] for key in clip.frames]
        assert not clip.loop and all(frame[..., 3].any() for frame in frames), name
        assert len({frame.tobytes() for frame in frames}) == len(frames)
    assert palette.accent in map(hex_colour, made.frames["hit-1"][48, :, :3])
    assert cell_of(made.frames.values()) == (3 if style == "pixel" else 0)


def test_text_can_be_read_on_every_settings_panels():
    assert set(" ".join(SETTING_LOOKS.values()).split()) <= scene_settings().keys()
    assert {*map(default_look, scene_settings())} == {*LOOKS}
    for name, setting in scene_settings().items():
        made = panels(default_look(name), setting.palette, "pixel")
        for key, frame in made.frames.items():
            text, face = made.traits.slices[key].text, frame[len(frame) // 2, 40, :3]
            assert abs(lightness(text) - lightness(hex_colour(face))) > 0.35, (name, key)
            if key != "panel":
                assert text == (setting.palette.ink if "active" in key else setting.palette.light)
