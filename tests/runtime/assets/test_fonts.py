"""Fonts: fetched, cut down, kept up with the game's text, and loaded by the kit."""

import asyncio
import io
import shutil
import zipfile

import pytest
from click.testing import CliRunner
from fontTools.ttLib import TTFont
from playloom.cli.main import playloom
from playloom.runtime.assets.downloads import download
from playloom.runtime.assets.fonts.catalogue import find_font
from playloom.runtime.assets.fonts.keeping_up import recut_in_run
from playloom.runtime.assets.fonts.making import recut
from playloom.runtime.playtest.playtester import Playtester
from playloom.runtime.settings.home import home
from playloom.runtime.settings.project import load_project
from playloom.runtime.starters.remix.from_idea import remix
from playloom.runtime.workspace.workspace import Workspace

from tests.runtime.starters.playing import save
from tests.support.fonts import LICENCE, letters_of, served_fonts

THEME = 'const THEME = {\r\n  title: "开始 \\u9f99 &eacute;",\r\n  font: "Georgia",\r\n};\r\n'
PAGE = """<meta charset="utf-8"><style>@font-face {font-family: a; src: url(assets/font.woff)}
</style><body style="font: 40px a" onclick="this.append(1)" onkeydown="this.append(2)">"""


@pytest.fixture
def host(monkeypatch):
    with served_fonts(monkeypatch) as served:
        yield served


@pytest.fixture
def run(studio, host, monkeypatch):
    monkeypatch.chdir(studio.create().root)
    return lambda line: CliRunner().invoke(playloom, line, catch_exceptions=False)


def cut(studio):
    return (studio.root / "game/assets/font.woff").read_bytes()


def test_a_font_is_cut_to_the_games_letters_with_its_licence(run, studio, host):
    studio.write("game/theme.js", THEME)
    studio.write("game/kit/sprites.js", "")
    done = run("art font Spooky")
    assert "Ma Shan Zheng" in done.stdout and "The Box Authors" in done.stderr
    assert {c for c in letters_of(cut(studio)) if not c.isascii()} == set("开始龙éÉ")
    assert set("azAZ09!") <= letters_of(cut(studio))
    assert "Reserved" not in str([*map(str, TTFont(io.BytesIO(cut(studio)))["name"].names)])
    assert studio.read("game/assets/font-licence.txt") == LICENCE
    assert "Georgia" in studio.read("game/theme.js")  # an older kit cannot load a file
    studio.write("game/kit/panels.js", "")
    first = cut(studio)
    assert run("art font spooky").exit_code == 0 and cut(studio) == first and len(host.asked) == 1
    assert 'font: "assets/font.woff"' in studio.read("game/theme.js")
    assert run("art font creepster").exit_code == 0 and "开" not in letters_of(cut(studio))


def test_a_font_that_cannot_be_had_leaves_nothing(run, studio, host):
    assert "Choose from: chunky" in run("art font gothic").stderr
    host.files = dict.fromkeys(host.files, b"another file")
    done = run("art font pixel")
    assert done.exit_code == 2 and "hash is wrong" in done.stderr
    assert not (studio.root / "game/assets").exists()
    assert not (studio.root / "art/style.toml").exists()


def test_npms_own_registry_is_the_default(monkeypatch):
    monkeypatch.delenv("npm_config_registry", raising=False)
    url = find_font("ZCOOL KuaiLe").download.url
    assert url.startswith("https://registry.npmjs.org/@fontsource/zcool-kuaile/-/zcool-kuaile-5.")


def test_a_run_cuts_it_again_and_a_lost_source_is_a_warning(run, studio, host):
    class Journal(list):
        async def record(self, body):
            self.append(body)

    run("art font chinese")
    studio.write("game/story.json", '["胜利"]')
    workspace, journal = Workspace(load_project(studio.root)), Journal()
    for _ in range(2):
        asyncio.run(recut_in_run(workspace, journal))
    assert len(journal) == 1 and set("胜利") <= letters_of(cut(studio))
    studio.write("game/story.json", '["猫"]')
    shutil.rmtree(home() / "downloads")
    host.files.clear()
    files = {name: studio.root / "game" / name for name in ("story.json", "assets/font.woff")}
    assets, [warning] = asyncio.run(recut(files))
    assert not assets and "plain font" in warning


@pytest.mark.browser
def test_a_package_has_the_letters_that_were_typed_since(run, studio):
    studio.write("game/index.html", PAGE + "开始")
    run("art font chinese")
    studio.write("game/index.html", PAGE + "开始游戏")
    assert run("package -o out.zip").exit_code == 0
    with zipfile.ZipFile(studio.root / "out.zip") as package:
        assert set("游戏") <= letters_of(package.read("assets/font.woff"))
        assert package.read("assets/font-licence.txt") == LICENCE.encode()
        assert b"The Box Authors\nLicence: OFL-1.1" in package.read("CREDITS.txt")


@pytest.mark.browser
async def test_a_remix_uses_only_a_cached_font_and_its_text_keeps_its_room(host, tmp_path):
    idea = "a cat catches fish in a meadow"
    plain = await remix(idea)
    assert b"font:" not in plain.files["theme.js"] and not host.asked
    await download(find_font("chunky").download)
    ask = "[K.textWidth('Play again 120', 40), K.textWidth('i', 40) / K.textWidth('W', 40)]"
    seen = []
    async with Playtester() as tester:
        for name, made in (("plain", plain), ("cached", await remix(idea))):
            async with tester.open(save(made.files, tmp_path / name)) as page:
                await page.run("wait 0.1")
                seen.append(await page.evaluate(ask))
    (plain_width, plain_ratio), (width, ratio) = seen
    assert plain_ratio < 0.6 and ratio == 1 and width == pytest.approx(plain_width, rel=0.08)


def test_an_asset_with_a_chinese_name_does_not_make_the_game_chinese(run, studio):
    run("art sprite 狐狸 --size 16")
    studio.write("game/theme.js", 'const THEME = { images: { fox: "assets/狐狸.png" } };')
    assert "Creepster" in run("art font spooky").stdout
