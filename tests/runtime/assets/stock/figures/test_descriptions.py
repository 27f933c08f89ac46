"""Words that choose and vary a figure, and what is said of those that cannot."""

import random

import pytest
from playloom.runtime.assets.stock.figures.descriptions import describe, search_remarks
from playloom.runtime.assets.stock.figures.making import draw_still
from playloom.runtime.assets.stock.figures.shading import Finish
from playloom.runtime.assets.stock.pictures import make_pictures
from playloom.runtime.assets.stock.specs import Look, SpriteSpec
from playloom.runtime.assets.stock.things import figure_recipes, find_thing, list_things, load_table

WORDS = load_table("figures/words")


def picture(words):
    return draw_still(describe(words), 48).tobytes()


@pytest.mark.parametrize(
    ("plain", "varied"),
    [
        ("witch", "an old witch"),
        ("an old witch", "an old witch with a lantern"),
        ("a knight with an axe", "a red knight with an axe"),
        ("a fox in a scarf", "a fox in a green scarf"),
        ("a green fox in a scarf", "a fox in a green scarf"),
        ("witch", "witch with a red hat"),
        ("knight", "a knight without a shield"),
        ("girl", "a girl with blue hair"),
        ("slime", "crowned slime"),
        ("car", "crowned car"),
        ("dragon", "baby dragon"),
        ("cat", "cat pirate"),
        ("pirate", "cat pirate"),
        ("skeleton", "skeleton archer"),
        ("dog", "zombie dog"),
    ],
)
def test_words_change_the_picture(plain, varied):
    assert describe(varied).stand_ins == ()
    assert picture(plain) != picture(varied)


@pytest.mark.parametrize(
    ("english", "other"),
    [
        ("an old witch with a lantern", "拿着灯笼的老女巫"),
        ("a witch with a lantern", "女巫拿着灯笼"),
        ("a red knight with an axe", "拿着斧头的红色骑士"),
        ("a fox in a green scarf", "戴着绿色围巾的狐狸"),
        ("a red knight with an axe", "  A RED_Knight, holding an AXE. "),
        ("crowned slime", "slime king"),
        ("crowned slime", "史莱姆王"),
        ("ghost", "ghost_2"),
    ],
)
def test_other_ways_to_say_it_give_the_same_picture(english, other):
    assert describe(other).stand_ins == ()
    assert picture(english) == picture(other)


@pytest.mark.parametrize("table", ["parts", "traits", "colours"])
def test_every_word_of_the_tables_shows(table):
    plain = picture("pilot")
    unchanged = {name for name in WORDS[table] if picture(f"{name} pilot") == plain}
    # The pilot has these already.
    assert unchanged <= {"goggles", "tunic", "friendly", "unarmed", "bald"}


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("capybara", "no `capybara`, so this is its hamster"),
        ("水豚", "no `水豚`, so this is its hamster"),
        ("a knight with a banana", "does not show `banana`"),
        ("a knight riding a horse", "`riding`, `horse`"),
        ("a three-headed dog", "`three`, `headed`"),
        ("a fish in a dress", "`dress`"),
        ("an elf with a crossbow", "no `crossbow`, so this has its bow"),
        ("a knight with a sword and a torch", "`torch`"),
        ("a wombat with a sword", "the stock's sword, and it does not show `wombat`"),
    ],
)
def test_a_stand_in_is_named_as_one(words, said):
    [made] = make_pictures(Look(style="pixel"), [SpriteSpec(name="x", stock=words, size=24)]).made
    assert said in made.stand_in and f"STAND-IN: {made.stand_in}" in made.about


def test_an_emoji_or_an_item_is_no_figure():
    assert [describe(words) for words in ("🦊", "dragon egg", "witch hat", "qqqq")] == [None] * 4
    cat = find_thing("🐈")
    assert (cat.name, cat.facing, cat.own, cat.figure) == ("cat", "left", False, False)


def test_any_mix_of_words_can_be_drawn():
    chance = random.Random(19)
    pools = [[*WORDS[table]] for table in ("traits", "colours", "parts", "targets")]
    for _ in range(120):
        nouns = chance.sample([*figure_recipes()], chance.randint(1, 2))
        trait, colour, part, target = map(chance.choice, pools)
        words = f"{trait} {' '.join(nouns)} with {colour} {chance.choice([part, target])}"
        assert draw_still(describe(words), 16, Finish("pixel")).getbbox(), words


def test_a_search_names_its_stand_ins_and_a_figure_that_it_describes():
    assert search_remarks("cat dog kitten") == []
    assert search_remarks("cat capybara") == ["The stock has no `capybara`: hamster is a stand-in."]
    assert "vary the witch" in search_remarks("an old witch with a lantern")[0]


def test_each_word_for_a_figure_finds_it_and_its_own_names_are_no_stand_ins():
    for thing in (each for each in list_things() if each.figure):
        assert [word for word in thing.words if describe(word).thing != thing] == []
        assert describe(thing.name).stand_ins == describe(thing.chinese).stand_ins == ()


@pytest.mark.parametrize(
    ("words", "trade", "name"),
    [
        ("a herbalist", "herbalist", "farmer"),
        ("merchant", "merchant", "man"),
        ("an old Librarian with a book", "Librarian", "man"),
        ("red locksmith", "locksmith", "man"),
        ("innkeeper_2", "innkeeper", "man"),
        ("a botanist", "botanist", "man"),
        ("washerwoman", "washerwoman", "woman"),
        ("戴着帽子的铁匠", "铁匠", "man"),
    ],
)
def test_a_person_stands_in_for_a_trade_and_says_so(words, trade, name):
    assert describe(words).stand_ins == (f"the stock has no `{trade}`, so this is its {name}",)


@pytest.mark.parametrize("words", ["checklist", "mist", "talisman", "toaster", "chemist's potion"])
def test_a_thing_is_no_trade(words):
    assert describe(words) is None


@pytest.mark.filterwarnings("error")
def test_a_contact_sheet_of_few_colours_gives_no_warning():
    look = Look(style="pixel", palette=("#000000", "#ffffff"))
    assert make_pictures(look, [SpriteSpec(name="fox", size=24)]).sheet
