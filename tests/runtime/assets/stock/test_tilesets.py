"""Tilesets that join, and someone's own fill given the same joins."""

import io
import random
from itertools import product

import numpy as np
import pytest
from PIL import Image
from playloom.runtime.assets.stock.pictures import make_pictures
from playloom.runtime.assets.stock.scene_settings import scene_settings
from playloom.runtime.assets.stock.specs import Look, SpriteSpec
from playloom.runtime.assets.stock.tilesets.settings import tileset
from playloom.runtime.assets.stock.tilesets.terrains import terrain
from playloom.runtime.imaging.sheets import Sprite, pack, unpack
from playloom.runtime.imaging.tilemaps import draw_map, masks_of
from playloom.runtime.records.sprites import Atlas

BLUE = '<svg viewBox="0 0 8 8"><rect width="8" height="8" fill="#3060c0"/></svg>'


def random_rows(seed):
    dice = random.Random(seed)
    return ["".join(dice.choices("# ", (3, 1), k=9)) for _ in range(9)]


def seams(sprite, role, seed, frame=0):
    """How many tile edges of a random map differ from that of the straight tile, which repeats."""
    size, rows = sprite.traits.tileset.size.w, random_rows(seed)

    def drawn(cells, turned):
        lines = ["".join(" #"[int(cell)] for cell in row) for row in (cells.T if turned else cells)]
        pixels = np.asarray(draw_map(sprite, lines, {"#": [role]}, frame).convert("RGBa"), float)
        return (pixels.swapaxes(0, 1) if turned else pixels).reshape(len(cells), size, -1, size, 4)

    cell = size // 16  # a notch's point lies in the first and the last
    broken, cells = 0, np.array([[*row] for row in rows]) == "#"
    for turned in (False, True):
        tiles, pairs = drawn(cells, turned), cells[:, :-1] & cells[:, 1:]
        straight = {
            ends: drawn(np.array([[ends[0]], [True], [ends[1]]]), turned)[1, :, 0]
            for ends in product((False, True), repeat=2)
        }
        for row, column in np.argwhere(pairs[1:-1]) + np.array((1, 0)):
            wanted = straight[bool(pairs[row - 1, column]), bool(pairs[row + 1, column])]
            for found, at in ((tiles[row, :, column], -1), (tiles[row, :, column + 1], 0)):
                broken += abs(found[:, at] - wanted[:, at])[cell:-cell].mean() > 6
    return broken


def read(asset):
    sheet = np.asarray(Image.open(io.BytesIO(asset.content)).convert("RGBA"))
    return unpack(sheet, Atlas.model_validate_json(asset.companions[".json"]))


def own_tiles(fill, join):
    drawing = {"svg" if fill.startswith("<") else "grid": fill}
    return make_pictures(Look(), [SpriteSpec(name="own", join=join, **drawing)])


def test_the_seam_measure_sees_wrong_tiles():
    sprite = tileset(terrain("meadow"), "side", 32, only=["ground"])
    frames = sprite.frames | {"ground-124-0": sprite.frames["ground-255-0"]}
    frames |= {"ground-241-0": sprite.frames["ground-31-0"]}
    assert seams(Sprite(frames, sprite.traits), "ground", 0) > 0


@pytest.mark.parametrize("view", ["side", "top"])
@pytest.mark.parametrize(("seed", "name"), enumerate(scene_settings()))
def test_every_mask_has_a_tile_and_neighbours_agree(seed, name, view):
    sprite = tileset(terrain(name), view, 32, seed=seed)
    for key, role in sprite.traits.tileset.roles.items():
        assert sorted(role.tiles) == masks_of(role.rule)
        used = {tile for variants in role.tiles.values() for tile in variants}
        assert all(role.tiles.values()) and used <= {*sprite.frames, *sprite.traits.clips}
        if role.rule == "blob":
            assert seams(sprite, key, seed, frame=seed) == 0, key


@pytest.mark.parametrize("view", ["side", "top"])
@pytest.mark.parametrize("name", ["forest", "volcano", "neon"])
def test_pixel_tiles_are_whole_cells_with_hard_alpha_and_liquid_moves(name, view):
    sprite = tileset(terrain(name), view, 48, "pixel")
    frames = np.array([*sprite.frames.values()])
    assert sprite.traits.pixel == 3 and set(np.unique(frames[..., 3])) == {0, 255}
    assert (frames[:, ::3, ::3].repeat(3, 1).repeat(3, 2) == frames).all()
    for clip in sprite.traits.clips.values():
        assert len({sprite.frames[each].tobytes() for each in clip.frames}) > 1


def test_inner_tiles_are_opaque_and_vary():
    side, top = (tileset(terrain("meadow"), view, 24) for view in ("side", "top"))
    for sprite, mask in ((side, 255), (top, 0)):
        names = {*sprite.traits.tileset.roles["ground"].tiles[mask]}
        assert len({sprite.frames[name].tobytes() for name in names}) >= 6
        assert all(sprite.frames[name][..., 3].min() == 255 for name in names)


def test_water_leaves_no_gap_at_its_banks():
    legend = {"#": ["ground"], "~": ["liquid"]}
    pool = draw_map(tileset(terrain("meadow"), "side"), ["#~~#", "#~~#", "####"], legend)
    assert pool.getchannel("A").getextrema() == (255, 255)


def test_a_seed_fixes_the_bytes():
    sheets = [pack(tileset(terrain("cave"), "top", 16, seed=seed))[0] for seed in (1, 1, 2)]
    assert sheets[0].tobytes() == sheets[1].tobytes() != sheets[2].tobytes()


@pytest.mark.parametrize("style", ["smooth", "pixel"])
@pytest.mark.parametrize("size", [8, 13, 50])
def test_odd_sizes_keep_their_size(size, style):
    batch = make_pictures(Look("desert", style, tile=size), scenery=["tiles", "floor"])
    made = {asset.path.removeprefix("assets/desert-")[:-4]: asset for asset in batch.assets}
    assert len(made) == len(batch.assets) == 10 and not batch.failed
    for name in ("top", "fill", "platform", "wall", "block", "spikes"):
        assert Image.open(io.BytesIO(made[name].content)).size == (size, size)
    for name, side in (("tileset-side", size), ("tileset-top", size), ("props", size * 3)):
        assert {frame.shape for frame in read(made[name]).frames.values()} == {(side, side, 4)}


@pytest.mark.parametrize("role", ["ground", "path", "wall", "liquid"])
@pytest.mark.parametrize("fill", [BLUE, "b=#3060c0\nbb\nb."])
def test_ones_own_fill_gets_every_join(fill, role):
    sprite = read(own_tiles(fill, f"{role} rim=red").assets[0])
    assert sorted(sprite.traits.tileset.roles[role].tiles) == masks_of("blob")
    assert seams(sprite, role, 1) == 0
    alone = np.asarray(draw_map(sprite, ["   ", " # ", "   "], {"#": [role]}), int)
    assert (alone[..., 0] > alone[..., 2] + 100).any() and not alone[48, 48, 3]
    inner = np.asarray(draw_map(sprite, ["#"], {"#": [role]}), int)
    assert abs(inner - (0x30, 0x60, 0xC0, 255)).max() < 12


def test_a_surface_lies_only_on_top():
    sprite = read(own_tiles(BLUE, " Ground, surface = #40D040 ").assets[0])
    drawn = np.asarray(draw_map(sprite, [" ", "#", "#", " "], {"#": ["ground"]}), int)
    green = np.flatnonzero((drawn[..., 1] > drawn[..., 2] + 40).any(1))
    assert 48 <= green.min() < 52 and green.max() < 72


@pytest.mark.parametrize(
    ("fill", "join", "why"),
    [
        ("<svg", "path", "well-formed"),
        ("ab\nba", "path", "no colour"),
        ("", "path", "one of svg, grid"),
        (BLUE, "path rim=qq", "qq"),
        (BLUE, "lava", "one of ground, path"),
        (BLUE, "path edge=red", "rim=COLOUR"),
    ],
)
def test_a_bad_fill_is_named(fill, join, why):
    ((name, reason),) = own_tiles(fill, join).failed
    assert name == "own" and why in reason
