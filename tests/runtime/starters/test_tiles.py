"""The kit's tile maps, in a real browser."""

import json
import random

import pytest
from playloom.runtime.assets.stock.png import png
from playloom.runtime.assets.stock.scenery import sheet_part
from playloom.runtime.assets.stock.tilesets.settings import tileset
from playloom.runtime.assets.stock.tilesets.terrains import terrain
from playloom.runtime.imaging.sheets import Sprite
from playloom.runtime.imaging.tilemaps import draw_map, tiles_at
from playloom.runtime.starters.catalogue import FOLDER
from playloom.runtime.starters.remix.assembly import _KIT_SCRIPTS

from tests.runtime.starters.playing import save

pytestmark = pytest.mark.browser
LEGEND = {"#": ["ground"], "w": ["wall"], "~": ["liquid"], "=": ["ledge"], "H": ["wall", "ladder"]}
DICE = random.Random(3)
ROWS = ["".join(DICE.choices("#w~=H ", (9, 2, 2, 1, 1, 2), k=14)) for _ in range(11)]
THEME = """const THEME = {
  title: "Test", text: {}, images: {}, atlases: {whole: "whole.json", sparse: "sparse.json"},
  palette: {ink: "#000000", accent: "#ffffff", light: "#ffffff", sky: "#000000"},
};"""
GAME = f"""const [ROWS, LEGEND] = {json.dumps([ROWS, LEGEND])};
const land = K.tiles("whole", LEGEND, {{size: 16}});
K.scene("play", {{}});
K.start();
const chosen = (name) => ROWS.map((line, row) =>
  [...line].map((_, column) => K.tiles(name, LEGEND).at(ROWS, column, row)));
const drawn = (map, place, scale = 1) => {{
  K.g.setTransform(scale, 0, 0, scale, 0, 0);
  K.rect(0, 0, 400, 400, "#ff00ff");
  land.draw(map, place);
  return [...K.g.getImageData(0, 0, 96, 96).data];
}};
const copies = (draw) => {{
  const prototype = CanvasRenderingContext2D.prototype, real = prototype.drawImage;
  let count = 0;
  prototype.drawImage = function (...all) {{ count++; real.apply(this, all); }};
  draw();
  prototype.drawImage = real;
  return count;
}};
"""


def with_few_masks(sprite):
    """As an imported tileset may be: other rules, and most masks lacking."""
    roles = sprite.traits.tileset.roles
    few = {
        name: role.model_copy(update={"rule": rule, "tiles": dict([*role.tiles.items()][::5])})
        for (name, role), rule in zip(roles.items(), ["corners", "sides", "blob"] * 2, strict=True)
    }
    joined = sprite.traits.tileset.model_copy(update={"roles": few})
    return Sprite(sprite.frames, sprite.traits.model_copy(update={"tileset": joined}))


async def test_the_kit_chooses_and_draws_as_python_does(tester, tmp_path):
    whole = tileset(terrain("meadow"), "side", 16, "pixel")
    sprites = {"whole": whole, "sparse": with_few_masks(whole)}
    files = {f"kit/{n}.js": (FOLDER / f"kit/{n}.js").read_bytes() for n in _KIT_SCRIPTS}
    files = {"theme.js": THEME.encode(), **files, "game.js": GAME.encode()}
    html = "<canvas></canvas>" + "".join(f'<script src="{name}"></script>' for name in files)
    files |= {"index.html": html.encode(), "balance.json": b"{}"}
    for name, sprite in sprites.items():
        part = sheet_part(name, sprite)
        files |= {f"{name}.png": png(part.image), f"{name}.json": part.companions[".json"]}
    async with tester.open(save(files, tmp_path)) as page:
        await page.run("wait 0.1")
        for name, sprite in sprites.items():
            assert await page.evaluate(f"chosen('{name}')") == [
                [[*tiles_at(sprite.traits.tileset, ROWS, LEGEND, x, y)] for x in range(14)]
                for y in range(11)
            ]
        for frame in (0, 2):
            world = draw_map(whole, ROWS, LEGEND, frame).crop((40, 24, 136, 120))
            wanted = [
                each if each[3] else (255, 0, 255, 255) for each in world.get_flattened_data()
            ]
            seen = await page.evaluate(
                f"drawn(ROWS, {{x: -40, y: -24, time: {frame * 0.2 + 0.1}}})"
            )
            assert bytes(seen) == b"".join(map(bytes, wanted))
        facts = await page.evaluate("""(() => {
          const block = Array(2000).fill("#".repeat(2000)), map = K.tilemap(ROWS, {size: 16});
          const gaps = drawn(block, {x: -0.4}, 1.37).filter((v, i) => i % 4 == 2 && v > 200);
          const [first, again] = [0, 0].map(() => copies(() => drawn(block, {x: -900}, 3)));
          const before = String(drawn(map, {time: 0}));
          map.set(8, 8, map.at(8, 8) === "#" ? " " : "#");
          let error;
          try { K.tiles("whole", {x: "lava"}).solid; } catch (thrown) { error = thrown.message; }
          return {
            gaps: gaps.length, cached: again * 10 < first, culled: first < 2000, error,
            changed: before !== String(drawn(map, {time: 0})), solid: land.solid,
            points: [8, 24].map((x) => land.solidAt(["#~"], x, 8)),
          };
        })()""")
        assert facts.pop("error").startswith('No role "lava" in "whole", which has: wall,')
        assert facts == {
            "gaps": 0, "cached": True, "culled": True, "changed": True, "solid": "#",
            "points": [True, False],
        }  # fmt: skip
