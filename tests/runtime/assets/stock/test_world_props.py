"""Props with states."""

import json

import pytest
from playloom.runtime.assets.stock.pictures import describe, make_pictures, stock_sheet
from playloom.runtime.assets.stock.scene_settings import scene_settings
from playloom.runtime.assets.stock.specs import Look, SpriteSpec
from playloom.runtime.assets.stock.things import search
from playloom.runtime.assets.stock.tilesets.swatch import Grid
from playloom.runtime.assets.stock.tilesets.terrains import terrain
from playloom.runtime.assets.stock.world_props.catalogue import PROPS, one_prop, setting_props
from playloom.runtime.assets.stock.world_props.names import _WORDS, find_prop, prop_name


@pytest.mark.parametrize("kind", PROPS)
def test_each_frame_differs_stands_on_its_foot_and_is_not_cut_off(kind):
    frames = [*one_prop(kind, terrain("meadow"), "#223344", 64).frames.values()]
    assert len({frame.tobytes() for frame in frames}) == len(frames)
    assert frames[0][-8:, :, 3].any()
    for alpha in (frame[..., 3] for frame in frames):
        assert max((edge > 200).sum() for edge in (alpha[0], alpha[:, 0], alpha[:, -1])) <= 2


def test_every_setting_has_the_same_clips_and_its_own_plants():
    only = ("tree", "rock", "plant", "flower")
    made = [
        setting_props(terrain(name), "#223344", Grid(16, True), only) for name in scene_settings()
    ]
    assert len({tuple(each.traits.clips) for each in made}) == 1
    assert len({each.frames["tree-0"].tobytes() for each in made}) == len(made)


def test_fire_and_water_loop_and_a_door_stays_open():
    clips = setting_props(terrain("dungeon"), "#223344", Grid(16, True)).traits.clips
    for name in ("torch-burning", "campfire-burning", "fountain-flowing"):
        assert clips[name].loop and len(clips[name].frames) == 4
    opening = clips["door-opening"]
    assert not opening.loop
    assert opening.frames[::3] == (*clips["door-closed"].frames, *clips["door-open"].frames)


def test_every_prop_has_a_name():
    assert {find_prop(words.partition(",")[0])[0] for words in _WORDS.values()} == set(PROPS)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (" Chest ", ("chest", "closed")), ("chest-open", ("chest", "open")),
        ("trees", ("oak", "standing")), ("cooked fish", ("fish", "cooked")),
        ("篝火", ("campfire", "burning")), ("palm tree", ("palm", "standing")),
        ("fish", None), ("rock golem", None), ("tree frog", None), ("🚪", None),
    ],
)  # fmt: skip
def test_only_the_whole_name_asks_for_a_prop(text, found):
    assert find_prop(text) == found


def test_a_prop_by_name_is_a_still_with_clips():
    specs = [
        SpriteSpec(name="loot", stock=word, size=60, tint=tint)
        for word, tint in (("chest", ""), ("open chest", ""), ("chest", "blue"))
    ]
    batch = make_pictures(Look(), specs)
    assert len({asset.content for asset in batch.assets}) == 3
    assert batch.made[0].about.startswith("60x60") and not batch.credits
    assert [*json.loads(batch.assets[0].companions[".clips.json"])["clips"]] == [
        "closed",
        "opening",
        "open",
    ]


def test_a_search_finds_every_prop_by_a_name_that_makes_it():
    for kind in _WORDS:
        name = prop_name(kind)
        assert kind in [(find_prop(each.name) or [""])[0] for each in search(name)], name
    [lever] = search("拉杆")
    assert describe(lever) == "lever: scenery, clips off on"
    assert stock_sheet([lever]) != stock_sheet(search("fern"))


@pytest.mark.parametrize(
    ("words", "clip", "lacks"),
    [
        ("rusty lever", "on", "`rusty`"),
        ("a wooden door", "opening", "`wooden`"),
        ("golden open chest", "closed", "`golden`"),
        ("a lever", "on", ""),
    ],
)
def test_a_described_prop_keeps_its_states(words, clip, lacks):
    [made] = make_pictures(Look(), [SpriteSpec(name="it", stock=words, size=32)]).made
    assert clip in made.asset.clips
    assert made.stand_in.rpartition(" ")[2] == lacks
