"""The kit draws imported maps, and finds in an atlas the clips that the library lists."""

import json

import numpy as np
import pytest
from playloom.runtime.assets.import_sources import read_source
from playloom.runtime.imaging.formats.atlas_json import Page, sprite_from
from playloom.runtime.imaging.layouts import Layout
from playloom.runtime.starters.catalogue import FOLDER
from playloom.runtime.starters.remix.assembly import _KIT_SCRIPTS

from tests.runtime.starters.playing import save
from tests.support import art_files as made
from tests.support.atlas_cases import CASES

pytestmark = pytest.mark.browser
THEME = """const THEME = {
  title: "Test", text: {}, images: {},
  palette: {ink: "#000000", accent: "#ffffff", light: "#ffffff", sky: "#000000"},
  atlases: {cave: "cave.map.json", world: "world.map.json"},
};"""
GAME = """K.scene("play", {});
K.start({});
window.drawn = (time, options) => {
  K.g.resetTransform();
  K.g.clearRect(0, 0, 24, 16);
  K.time = time;
  K.map("cave", 2).draw(options);
  return [...K.g.getImageData(0, 0, 24, 16).data];
};
"""
MOVING = '<tile id="0" class="sea"><animation><frame tileid="0" duration="100"/>'
MOVING += '<frame tileid="3" duration="100"/></animation></tile>'
COIN = '<objectgroup name="things"><object type="coin" gid="4" x="0" y="8"/></objectgroup>'


async def test_maps_and_atlases_work_in_a_game(tester, tmp_path):
    own = {"tiles.png": made.TILE_SHEET, "tiles.tsx": made.tsx(MOVING)}
    own |= {"cave.tmx": made.tmx(made.tile_layer() + COIN)}
    folder = made.save(tmp_path / "own", own | {"world.ldtk": made.ldtk(made.ldtk_level("A"))})
    scripts = {f"kit/{n}.js": (FOLDER / f"kit/{n}.js").read_bytes() for n in _KIT_SCRIPTS}
    scripts = {"theme.js": THEME.encode(), **scripts, "game.js": GAME.encode()}
    html = "<canvas></canvas>" + "".join(f'<script src="{name}"></script>' for name in scripts)
    files = {"index.html": html.encode(), "balance.json": b"{}", **scripts}
    files |= {key[1:]: data for key, data in read_source(folder, Layout(), None).members.items()}
    async with tester.open(save(files, tmp_path / "game")) as page:
        await page.run("wait 0.1")

        async def drawn(call):
            return np.reshape(await page.evaluate(call), (16, 24, 4))[::2, ::2, :3]

        assert np.array_equal(await drawn("drawn(0, {except: ['coin']})"), made.DRAWN[..., :3])
        later = await drawn("drawn(0.15)")
        assert np.array_equal(later[:, :4], np.vstack([made.TILES[3]] * 2)[..., :3])
        ask = """[K.map("cave", 2).at("ground", 7, 7).type, K.map("cave", 2).at("ground", 7, 8),
          K.map("world").at("Walls", 9, 0).type, K.map("world", 3).objects("Door")[0].x]"""
        assert await page.evaluate(ask) == ["sea", None, "lava", 12]
        for names, more, _ in CASES.values():
            sheet, data, _ = made.packed(names, **more)
            traits = json.loads(sprite_from(data, [Page(sheet, data)], "").traits.model_dump_json())
            found = await page.evaluate(f"JSON.stringify(K.readAtlas({json.dumps(data)}))")
            found = {"facing": None, "hitbox": None, "anchor": {"x": 0.5, "y": 1}} | json.loads(
                found
            )
            found["clips"] = {k: {"directions": {}} | clip for k, clip in found["clips"].items()}
            keys = ("clips", "facing", "hitbox", "anchor")
            assert [found[key] for key in keys] == [traits[key] for key in keys]
        assert not any(f.is_error for f in page.faults.findings)
