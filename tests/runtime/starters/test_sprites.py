"""The kit's sprites and clips, in a real browser."""

import asyncio
import json

import pytest
from playloom.runtime.assets.saving import game_files_for
from playloom.runtime.balance import offline_copy
from playloom.runtime.browser.launcher import launch
from playloom.runtime.shipping.single_file import as_page
from playloom.runtime.starters.catalogue import FOLDER
from playloom.runtime.starters.remix.assembly import _KIT_SCRIPTS

from tests.runtime.starters.playing import save
from tests.support.figures import as_sheet, figure, with_clips

pytestmark = pytest.mark.browser
THEME = """const THEME = {
  title: "Test", pixelArt: true, text: {},
  palette: {ink: "#000000", accent: "#ffffff", light: "#ffffff", sky: "#000000"},
  images: {hero: "assets/hero.png", plain: "assets/hero.png"},
  atlases: {hero: "assets/hero.clips.json", 'bat': './assets/bat.json'},
};"""
GAME = """K.scene("play", {});
window.started = K.start({star: "bat"});
window.drawn = (draw) => {
  K.g.resetTransform();
  K.g.imageSmoothingEnabled = false;
  K.g.clearRect(0, 0, 64, 64);
  draw();
  return K.g.getImageData(0, 0, 64, 64).data;
};
window.colour = (name, look) => [...drawn(() => K.sprite(name, 1, -7, 32, look)).slice(0, 3)];
window.same = (a, b) => String(drawn(a)) === String(drawn(b)) && drawn(a).some((v) => v == 255);
"""


@pytest.fixture
def files():
    scripts = {f"kit/{n}.js": (FOLDER / f"kit/{n}.js").read_bytes() for n in _KIT_SCRIPTS}
    scripts = {"theme.js": THEME.encode(), **scripts, "game.js": GAME.encode()}
    page = "<canvas></canvas>" + "".join(f'<script src="{name}"></script>' for name in scripts)
    bat = as_sheet("bat", figure({"Fly": 3, "death": 2}, blue=200, facing="left", directions=()))
    made = {"index.html": page.encode(), "balance.json": b"{}", **scripts}
    made |= {offline_copy.PATH: offline_copy.script(b"{}")}
    made |= game_files_for([with_clips("hero"), bat])
    return made | offline_copy.refreshed(made)


CASES = {
    'colour("hero", {clip: "move", time: 0.25})': [80, 40, 0],
    'colour("hero", {clip: "walk", time: 0.55, direction: "down"})': [40, 60, 0],
    'colour("hero", {clip: "attack", time: 9, direction: "up"})': [80, 80, 0],
    'colour("hero", {clip: "dance", time: 0.1})': [40, 0, 0],
    'colour("hero", {frame: "die-1"})': [40, 120, 0],
    'colour("bat", {clip: "move", time: 0.2})': [80, 0, 200],
    'colour("bat", {clip: "die", time: 5})': [40, 40, 200],
    'same(() => K.sprite("hero", 30, 30, 32, {clip: "idle", time: 0}),'
    '     () => K.sprite("plain", 30, 30, 32, {clip: "idle"}))': True,
    'same(() => K.sprite("hero", 30, 30, 32, {clip: "idle", time: 0, direction: "left"}),'
    '     () => K.sprite("plain", 30, 30, 32, {flip: true}))': True,
    'same(() => K.sprite("hero", 30, 46, 32, {time: 0, stand: true}),'
    '     () => K.sprite("plain", 30, 30, 32))': True,
    'same(() => K.drawFrame("hero", "idle-0", 6, -2, 48, 48),'
    '     () => K.sprite("plain", 30, 30, 32))': True,
    'same(() => K.sprite("bat", 30, 30, 32, {time: 0, direction: "right"}),'
    '     () => K.sprite("bat", 30, 30, 32, {time: 0, flip: true}))': True,
    'K.hitbox("hero", 100, 100, 32, {direction: "left"})': {"x": 96, "y": 104, "w": 24, "h": 24},
    '["hero", "bat", "plain"].map((name) => K.clipLength(name, "run"))': [0.4, 0.3, 0],
    '["run", "hurt"].map((clip) => K.hasClip("hero", clip))': [True, False],
    '[5.25, 6].map((now) => K.pose("hero", "move", now, {hurt: 5, attack: 5}))': [
        {"clip": "attack", "time": 0.25, "loop": False},
        {"clip": "move", "time": 6},
    ],
    """(K.playClip("hero", "die", 1, -7, 32), [0.15, 1].map((dt) => {
      K.effects.update(dt);
      return [...drawn(() => K.effects.drawWorld(K.g)).slice(0, 3)];
    }))""": [[40, 120, 0], [0, 0, 0]],
}


async def test_clips_are_drawn_by_name(tester, files, tmp_path):
    async with tester.open(save(files, tmp_path)) as page:
        await page.run("wait 0.1")
        seen = await page.evaluate(f"[{','.join(CASES)}]")
        assert dict(zip(CASES, seen, strict=True)) == CASES
        assert not any(f.is_error for f in page.faults.findings)


async def test_atlases_load_from_disk_and_in_a_single_file(files, tmp_path):
    saved = save(files | {"one/game.html": as_page(files, "index.html")}, tmp_path)
    ask = "started.then(() => [K.clipLength('bat', 'die'), K.sheets.hero.width > 0])"
    async with launch() as browser, asyncio.timeout(90):
        for name in ("index.html", "one/game.html"):
            tab, answer = await browser.open_tab(saved[name].as_uri()), None
            while not answer:
                await asyncio.sleep(0.05)
                found = await tab.call(
                    "Runtime.evaluate",
                    expression=f"window.started && {ask}.catch(String).then(JSON.stringify)",
                    awaitPromise=True,
                )
                answer = found["result"].get("value")
            assert json.loads(answer) == [0.2, True]


async def test_a_starters_hero_walks_turns_and_falls(tester, games):
    watch = """window.looks = []; window.sprite = K.sprite;
      K.sprite = (name, x, y, size, look) => {
        if (name === "hero") looks.push([look.clip, look.direction]);
        sprite(name, x, y, size, look);
      }; 0"""
    async with tester.open(games["survivor"]) as page:
        await page.run("press Enter", "wait 0.2")
        await page.evaluate(watch)
        seen = []
        for change in ("0", "K.axis = () => ({x: 0, y: -1})", "hurt()", "game.lives = 0"):
            await page.evaluate(f"game.foes = []; {change}; 0")
            await page.run("wait 0.15")
            seen.append(await page.evaluate("K.render(), looks.at(-1).join(' ').trim()"))
        assert seen == ["idle right", "move up", "hurt up", "die"]
        moving = "['hero', ...Object.keys(FOES)].filter((name) => !K.hasClip(name, 'move'))"
        assert await page.evaluate(moving) == []
