"""Finding things and settings in what people write."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playloom.runtime.assets.stock import twemoji
from playloom.runtime.assets.stock.scene_settings import (
    find_setting,
    scene_settings,
    suggested_setting,
)
from playloom.runtime.assets.stock.things import (
    figure_recipes,
    find_thing,
    list_things,
    load_table,
    mentioned,
    search,
)
from playloom.runtime.audio.moods import MOODS
from playloom.runtime.records.errors import UsageError


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a witch survives a graveyard", "witch"),
        ("\ufeff  WOLVES chase the Knight's\r\nmice ", "wolf knight mouse"),
        ("a space-ship against waves of zombies", "spaceship zombie"),
        ("a bird flies past pipes", "bird pipe"),
        ("a frog catches flies", "frog fly"),
        ("jump and duck, with the arrow keys", ""),
        ("a duck that catalogues cattle", "duck cow"),
        ("熊猫马上去找猫头鹰", "panda owl"),
        ("貓咪吃魚，躲開殭屍", "cat fish zombie"),
        ("用鼠标让cat吃🍕", "cat pizza"),
        ("在花园里接住落下的灯笼", "lantern"),
        ("🧙🏽‍♀️👻", "witch ghost"),
    ],
)
def test_a_text_mentions_things_in_order(text, names):
    assert [mention.thing.name for mention in mentioned(text)] == names.split()


def test_a_mention_knows_its_place_and_number():
    text = "ﬁve ＣＡＴＳ and a ghost"
    found = [(text[each.start : each.end], each.plural) for each in mentioned(text)]
    assert found == [("ＣＡＴＳ", True), ("ghost", False)]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("女巫在墓地求生", "graveyard"),
        ("a penguin in the desert", "desert"),
        ("a penguin dodges snowmen", "snow"),
        ("at night, in the woods", "forest"),
        ("collect candy in a cave", "cave"),
        ("press space to make the shark jump", "ocean"),
        ("a crab on the beach; space jumps", "beach"),
        ("something abstract", None),
    ],
)
def test_a_named_place_beats_the_home_of_the_cast(text, name):
    assert getattr(suggested_setting(text), "name", None) == name


def test_a_thing_is_found_by_synonym_description_emoji_or_unicode_name():
    asked = (" Sorceress ", "big red dragon", "enemy_bat_2", "南瓜", "🐈", "saxophone", "🎷")
    expected = ["witch", "dragon", "bat", "pumpkin", "cat", "saxophone", "saxophone"]
    assert [find_thing(word).name for word in asked] == expected


def test_search_takes_settings_kinds_and_misspellings():
    assert {"ghost", "gravestone"} <= {each.name for each in search("墓地", 50)}
    assert {each.kind for each in search("graveyard monsters")} == {"monster"}
    assert search("pengiun")[0].name == "penguin"
    with pytest.raises(UsageError, match="Nearest: penguin"):
        find_thing("pengiun")
    with pytest.raises(UsageError, match="Choose from: meadow"):
        find_setting("qqq")


def test_the_vocabulary_is_whole():
    assert all(each.own or twemoji.file_of(each.emoji) for each in list_things())
    assert {*load_table("items"), *figure_recipes()} == {
        each.name for each in list_things() if each.own
    }
    assert {name for each in list_things() for name in each.settings} == set(scene_settings())
    assert [
        w for w, n in Counter(w for each in list_things() for w in each.words).items() if n > 1
    ] == []
    assert all(find_thing(each.name) == find_thing(each.chinese) == each for each in list_things())
    for name, place in scene_settings().items():
        assert find_setting(name) == find_setting(place.chinese) == place
        assert place.mood in MOODS


@given(st.text("cats's 猫鱼é-_/.\0\r\u200d\ufe0f🐈🏽Ｃß", max_size=20))
def test_any_text_can_be_read(text):
    assert all(text[each.start : each.end] == each.word for each in mentioned(text))
    assert len(search(text, 3)) <= 3
