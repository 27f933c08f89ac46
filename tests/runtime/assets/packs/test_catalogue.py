"""The built-in catalogue is whole, and a search finds what its words say."""

import re
import subprocess
import sys

import pytest
from playloom.runtime.assets.packs.files import downloads_of
from playloom.runtime.assets.packs.items import BUILT_IN, KINDS, catalogue, find_item
from playloom.runtime.assets.packs.search import cast, search
from playloom.runtime.records.errors import UsageError


def test_every_item_has_its_hashes_and_clips_that_fit_its_grid():
    items = catalogue().values()
    lines = "".join(re.findall(r"(?s)items = '''\n(.*?)'''", "".join(map(_text, _tomls()))))
    assert len(items) == len(lines.splitlines()) > 1400, "two items have one id"
    for item in items:
        assert item.kind in KINDS and re.fullmatch(r"[a-z0-9-]+/[a-z0-9-]+", item.id)
        assert all(len(each.hash) == 64 for each in downloads_of(item).values())
        assert not any(re.search("preview|mockup", path) for path in item.files)
        for clip in item.clips.values():
            turn = max(item.group.directions.values(), default=0) if clip.turns else 0
            assert max(clip.frames) + turn < item.grid[0] * item.grid[1] * len(item.stacks), item.id
            assert len(clip.times) == len(clip.frames) and min(clip.times) > 0, item.id


def _tomls():
    return BUILT_IN.glob("*.toml")


def _text(file):
    return file.read_text()


def test_files_are_asked_for_at_the_makers_commit_or_the_given_host(monkeypatch):
    path = (
        "/sparklinlabs/superpowers-asset-packs/e8674a03ab4456802f71f848c4df79eccca23f7a"
        "/medieval-fantasy/monsters/king%20skeleton.png"
    )
    [wanted] = downloads_of(find_item("skeleton-king")).values()
    assert wanted.url == f"https://raw.githubusercontent.com{path}"
    monkeypatch.setenv("PLAYLOOM_PACKS_URL", "http://127.0.0.1:1/ ")
    [wanted] = downloads_of(find_item(" Medieval-Fantasy/Skeleton-King")).values()
    assert wanted.url == f"http://127.0.0.1:1{path}"


@pytest.mark.parametrize(
    ("words", "first"),
    [
        ("  NINJAS ", "green-ninja"), ("忍者", "green-ninja"), ("绿色的龙", "green-dragon"),
        ("mice", "mouse"), ("skelton", "skeleton"), ("sorceress", "witch"),
        ("coin", "coin"), ("coins sfx", "gold-sound-1"), ("爆炸音效", "explosion-sound-1"),
        ("forest background", "forest-backdrop"), ("snow tiles", "snow-tiles"),
        ("space-shooter/moon", "moon"), ("flying dinosaur", "pterodactyl"),
        ("iron armor", "iron-armour"), ("T-rex", "tyrannosaurus"),
    ],
)  # fmt: skip
def test_plurals_case_chinese_and_near_words_find_the_thing(words, first):
    assert search(words)[0].name == first


@pytest.mark.parametrize("words", ["", "the", "zzzz", "\0\x1b[", "qqqq sound", "x" * 100_000])
def test_words_that_name_nothing_find_nothing(words):
    assert search(words) == []


def test_a_packs_name_lists_it_unless_it_names_some_items():
    assert {item.pack.name for item in search("prehistoric")} == {"prehistoric-platformer"}
    assert all("ninja" in item.name for item in search("ninja"))


def test_the_games_pack_comes_first_only_where_it_answers_as_well():
    assert search("bat", ["medieval-fantasy"])[0].id == "medieval-fantasy/bat"
    assert search("blue bat", ["medieval-fantasy"])[0].id == "prehistoric-platformer/blue-bat"


def test_a_cast_keeps_to_one_pack_and_names_what_only_another_has():
    things = ["caveman", "bat", "chest", "hit sound", "calm music", "tank", "zzzz"]
    pack, parts = cast(things, [], each=2)
    assert pack == "prehistoric-platformer"
    assert [(bool(p.own), bool(p.others)) for p in parts] == [
        *[(True, False)] * 5, (False, True), (False, False),
    ]  # fmt: skip
    assert cast(["bat", "chest"], ["medieval-fantasy"], 2)[0] == "medieval-fantasy"


def test_an_unclear_or_unknown_name_says_what_to_type():
    with pytest.raises(UsageError, match=r"may be medieval-fantasy/bat or .* Say which"):
        find_item("bat")
    with pytest.raises(UsageError, match="ninja-adventure/green-ninja"):
        find_item("ninja-adventure/gren-ninja")


def test_a_damaged_catalogue_of_the_users_is_named(home):
    (home / "packs").mkdir()
    (home / "packs/mine.toml").write_text('licence = "MIT"\n[[group]]\n')
    with pytest.raises(UsageError, match=r"mine\.toml is not a pack's catalogue"):
        search("bat")


def test_a_search_imports_nothing_heavy():
    code = (
        "import sys; from playloom.cli.main import playloom\n"
        "playloom(['packs', 'search', '忍者', 'wizzard'], standalone_mode=False)\n"
        "assert not {'numpy', 'PIL', 'httpx', 'textual', 'soundfile'} & {*sys.modules}"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "green-ninja" in done.stdout
