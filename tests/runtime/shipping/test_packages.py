"""Packages keep itch.io's rules, and are played once more."""

import asyncio
import io
import zipfile

import pytest
from PIL import Image
from playloom.runtime.browser.launcher import launch
from playloom.runtime.records.finding_codes import finding
from playloom.runtime.records.playtest import Report
from playloom.runtime.shipping import contents, itch_limits, single_file
from playloom.runtime.shipping.package_check import check_package

from tests.support.games import GOOD


def picture():
    Image.new("RGB", (3, 2), "red").save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("at_limit", "past", "said"),
    [
        (dict.fromkeys(map(str, range(1000)), 1), {"one more": 1}, "1,001 files"),
        ({"a" * 240: 1}, {"b" * 241: 1}, "longer than 240"),
        ({"a": 200_000_000}, {"a": 200_000_001}, "for a file is 200 MB"),
        (dict.fromkeys("abcde", 100_000_000), {"f": 1}, "limit is 500 MB"),
    ],
)
def test_each_limit_is_exact(at_limit, past, said):
    assert itch_limits.broken_limits(at_limit) == []
    [problem] = itch_limits.broken_limits(at_limit | past)
    assert said in problem


def test_paths_that_fail_only_on_itch_are_named():
    script = b'load("/art/hero.png"); load("art/Hero.png"); load(base + "/art/b.png", "art/b.png")'
    files = dict.fromkeys(["index.html", "art/hero.png", "art/b.png", "art/B.png"], b"")
    twins, absolute, case = itch_limits.pitfalls(files | {"js/a.js": script}, "index.html")
    assert "art/B.png and art/b.png" in twins
    assert "js/a.js asks for /art/hero.png" in absolute and "the file is art/hero.png" in case


def test_any_first_page_is_reached_from_index_html():
    assert contents.with_index({"Index.HTML": b"a"}, "Index.HTML") == {"index.html": b"a"}
    assert b"0;my%20game/a.html" in contents.with_index({}, "my game/a.html")["index.html"]


def test_past_a_limit_nothing_is_written_and_no_browser_is_only_a_warning(studio, tmp_path):
    studio.configure('browser = "/no/such/browser"')
    long = f"game/{'a' * 120}/{'b' * 120}"
    studio.create({"game/index.html": GOOD, long: ""})
    (studio.root / "game/hero.png").write_bytes(picture())
    refused = studio.run("package", "-o", tmp_path / "a.zip")
    assert refused.returncode == 2 and not (tmp_path / "a.zip").exists()
    run = studio.run("package", "-o", tmp_path / "a.zip", "--anyway")
    assert run.returncode == 0 and "longer than 240" in run.stderr and "not played" in run.stderr
    assert b"hero.png" in zipfile.ZipFile(tmp_path / "a.zip").read("CREDITS.txt")


@pytest.mark.browser
async def test_a_path_that_works_only_at_the_root_is_found_by_playing_the_package(tmp_path):
    async def tried(prefix):
        loads = f'<script>new Image().src = "{prefix}" + "hero" + ".png"</script>'
        files = {"index.html": (GOOD + loads).encode(), "hero.png": picture()}
        (tmp_path / "a.zip").write_bytes(contents.as_zip(files))
        return await check_package(tmp_path / "a.zip", None, Report(verdict="pass"))

    good, bad = await tried("./"), await tried("/")
    assert good.summary and not good.warnings
    assert not bad.summary and "hero.png" in bad.warnings[0] and "not relative" in bad.warnings[0]


@pytest.mark.browser
async def test_what_the_playtest_said_of_a_stores_frame_is_said_again(tmp_path):
    (tmp_path / "a.zip").write_bytes(contents.as_zip({"index.html": GOOD.encode()}))
    found = (finding("embed-scroll", "It scrolls."), finding("no-touch", "No tap."))
    check = await check_package(tmp_path / "a.zip", None, Report(verdict="pass", findings=found))
    assert check.summary and [text[:11] for text in check.warnings] == ["It scrolls."]


PAGE = """\ufeff<!DOCTYPE html><title>灯</title><link rel="stylesheet" href="css/a.css">
<script type="importmap">{"imports": {"lib/": "./js/lib/"}}</script>
<script src="js/first.js?v=2"></script><script type="module" src="/js/main.js"></script>
<body><img id="still" src="art/my%20hero.png"><p id="out"></p>"""
MAIN = """import { one } from "./lib/one.js"; import * as same from "lib/one.js";
const width = (image) => image.decode().then(() => image.naturalWidth);
const made = Object.assign(new Image(), { src: new URL("../art/my hero.png", import.meta.url) });
const request = new XMLHttpRequest(); request.open("GET", "level.json", false); request.send();
out.innerHTML = '<img src="art/my%20hero.png">';
const canvas = document.createElement("canvas").getContext("2d");
const seen = [first, one, same.one === one, (await import("./lib/one.js")).one, await width(made),
  await width(still), await width(out.firstChild), (await (await fetch("./level.json")).json()).a,
  request.responseText.length, getComputedStyle(out).backgroundImage.slice(0, 10),
  document.title, document.compatMode];
canvas.drawImage(made, 0, 0);
seen.push(canvas.getImageData(0, 0, 1, 1).data[0]);
console.log(seen.join("|"));
"""


async def first_words(path):
    """What a page logs or throws first, when it is opened as by a double click."""
    said = asyncio.Queue()

    def hear(method, event):
        if method == "Runtime.consoleAPICalled":
            said.put_nowait(event["args"][0]["value"])
        elif method == "Runtime.exceptionThrown":
            said.put_nowait(event)

    async with launch(None) as browser, asyncio.timeout(120):
        tab = await browser.open_tab()
        tab.listen(hear)
        await tab.call("Runtime.enable")
        await tab.call("Page.navigate", url=path.as_uri())
        return await said.get()


@pytest.mark.browser
async def test_one_page_opened_from_disk_gives_a_game_its_files_however_it_asks(tmp_path):
    files = {
        "index.html": PAGE.encode(),
        "css/a.css": b"p { background: url('../art/my%20hero.png') }",
        "js/first.js": b'var first = "</script><!--";',
        "js/main.js": MAIN.encode(),
        "js/lib/one.js": b"export const one = 1;",
        "level.json": b'{"a": 7}',
        "art/my hero.png": picture(),
        "CREDITS.txt": b"</template><script>first = 0</script>",
    }
    page = single_file.as_page(files, "index.html")
    assert page == single_file.as_page(dict(reversed(files.items())), "index.html")
    (tmp_path / "game.html").write_bytes(page)
    assert (
        await first_words(tmp_path / "game.html")
        == '</script><!--|1|true|1|3|3|3|7|8|url("blob:|灯|CSS1Compat|255'
    )
