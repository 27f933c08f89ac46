"""Tiled's and LDtk's maps, in the one shape."""

import base64
import json
import zlib

import numpy as np
import pytest
from playloom.runtime.assets.formats.ldtk import read_ldtk
from playloom.runtime.assets.formats.map_preview import render
from playloom.runtime.assets.formats.tiled import read_tiled
from playloom.runtime.imaging.files import BadFile
from playloom.runtime.imaging.formats.parts import DiskParts

from tests.support import art_files as made
from tests.support.art_files import DRAWN, TILE_SHEET, TILES, H, save, tile_layer, tmx, tsx


@pytest.fixture
def read(tmp_path):
    def read(text, name="level.tmx", **files):
        files = {key.replace("_", "."): value for key, value in files.items()}
        save(tmp_path, {"tiles.png": TILE_SHEET, "tiles.tsx": tsx(), name: text, **files})
        reader = read_ldtk if name.endswith(".ldtk") else read_tiled
        return reader(DiskParts(), DiskParts.key(tmp_path / name))

    return read


def drawn(level):
    return render(level.map, level.art, max(level.map.bounds.w, level.map.bounds.h), marks=False)


@pytest.mark.parametrize("form", ["csv", "base64", "zlib", "gzip"])
def test_every_encoding_draws_the_same_flipped_tiles(read, form):
    level, _ = read("\ufeff" + tmx(tile_layer(form)))
    assert np.array_equal(drawn(level), DRAWN)
    assert level.map.layers[0].grid.cells == [[1, 2, 3], [0, 1, 2]]
    cells = {"data": np.ravel(made.CELLS).tolist()}
    if form != "csv":
        packing = "" if form == "base64" else form
        cells = {"data": made.cell_text(form), "encoding": "base64", "compression": packing}
    size, tile = {"width": 3, "height": 2}, {"tilewidth": 4, "tileheight": 4}
    layers = [{"type": "tilelayer", "name": "ground", **size, **cells}]
    data = {**size, **tile, "layers": layers, "tilesets": [{"firstgid": 1, "source": "t.tsj"}]}
    sheet = {**tile, "image": "TILES.PNG", "margin": 1, "spacing": 2}
    assert read(data, "level.tmj", t_tsj=sheet)[0].map == level.map


def test_an_infinite_map_keeps_its_coordinates(read):
    chunks = '<chunk x="-2" y="-1" width="2" height="1">0,1</chunk>'
    chunks += '<chunk x="2" y="0" width="2" height="1">2,0</chunk>'
    layer = f'<layer name="a" width="3" height="2"><data encoding="csv">{chunks}</data></layer>'
    level, _ = read(tmx(layer, more='infinite="1"'))
    assert level.map.bounds.model_dump() == {"x": -4, "y": -4, "w": 16, "h": 8}
    assert level.map.layers[0].tiles == [(-4, -4, 1, 0), (8, 0, 2, 0)]
    assert level.map.layers[0].grid.start == (-2, -1)


@pytest.mark.parametrize(
    ("more", "corners"),
    [
        ('orientation="isometric"', [(2, 0), (4, 2), (2, 4), (6, 4), (4, 6)]),
        ('orientation="staggered" staggeraxis="y"', [(0, 0), (4, 0), (8, 0), (6, 2), (10, 2)]),
        (
            'orientation="hexagonal" staggeraxis="x" hexsidelength="2"',
            [(0, 0), (6, 0), (3, 2), (6, 4), (3, 6)],
        ),
    ],
)
def test_other_orientations_are_placed_and_ordered(read, more, corners):
    assert [tile[:2] for tile in read(tmx(more=more))[0].map.layers[0].tiles] == corners


def test_groups_objects_templates_and_properties(read):
    objects = """<objectgroup name="things" draworder="index">
      <object id="1" name="7" class="spawn" x="1" y="2"><point/></object>
      <object id="2" x="1" y="1"><polygon points="0,0 2.5,0 0,3"/></object>
      <object id="3" template="coin.tx" x="4" y="8" rotation="90"><properties>
        <property name="worth" type="int" value="5"/><property name="note">a\nb</property>
      </properties></object></objectgroup>"""
    hidden = tile_layer(more='visible="0" opacity="0.5" offsetx="1"')
    group = f'<group name="g" opacity="0.5" offsetx="10">{hidden}{objects}</group>'
    coin = f"""<template><tileset firstgid="1" source="tiles.tsx"/>
      <object type="coin" gid="{2 | H}"><properties>
      <property name="spins" type="bool" value="true"/></properties></object></template>"""
    ground, things = read(tmx(group), coin_tx=coin)[0].map.layers
    assert (ground.name, ground.visible, ground.opacity) == ("g/ground", False, 0.25)
    assert ground.tiles[0] == (11, 0, 1, 0)
    spawn, ramp, coin = things.objects
    assert (spawn.name, spawn.type, spawn.shape, spawn.x) == ("7", "spawn", "point", 11)
    assert ramp.points == [(0, 0), (2.5, 0), (0, 3)]
    assert (coin.type, coin.tile, coin.flips, coin.x, coin.y, coin.w) == ("coin", 2, 1, 18, 8, 4)
    assert coin.properties == {"spins": True, "worth": 5, "note": "a\nb"}


def test_animated_tiles_are_clips_and_wang_sets_are_roles(read):
    inner = """<tile id="0"><animation><frame tileid="0" duration="80"/>
      <frame tileid="3" duration="120"/></animation></tile>
      <wangsets><wangset name="w" type="corner"><wangcolor name="sea"/><wangcolor name="rock">
      <properties><property name="solid" type="bool" value="true"/></properties></wangcolor>
      <wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/><wangtile tileid="1" wangid="0,1,0,2,0,1,0,1"/>
      <wangtile tileid="2" wangid="0,2,0,2,0,2,0,2"/></wangset></wangsets>"""
    level, (tileset,) = read(tmx(), tiles_tsx=tsx(inner))
    clip = level.art.traits.clips[level.map.tiles[1].name]
    assert clip.times == (80, 120) and np.array_equal(level.art.frames[clip.frames[1]], TILES[3])
    assert [(name, r.rule, r.solid, r.tiles) for name, r in tileset.roles.items()] == [
        ("sea", "none", False, {0: ("animation-0",)}),
        ("rock", "corners", True, {8: ("1",), 170: ("2",)}),
    ]


BOMB = base64.b64encode(zlib.compress(bytes(20_000_000))).decode()
ENTITY = '<!DOCTYPE map [<!ENTITY a "b">]><map>&a;</map>'


@pytest.mark.parametrize(
    ("text", "files", "message"),
    [
        (tmx(source="lost.tsx"), {}, "level.tmx names lost.tsx, and that tileset is missing"),
        (tmx(), {"tiles_tsx": tsx(image="lost.png")}, "tiles.tsx names lost.png, and that picture"),
        (tmx(), {"tiles_tsx": tsx(image="a.txt"), "a_txt": "x"}, "a.txt, which is not a picture"),
        (tmx(), {"tiles_tsx": tsx(image="a.png"), "a_png": "words"}, "a.png is not a picture"),
        (tmx(source="a.json"), {"a_json": {"a": 1}}, "a.json is not a Tiled tileset"),
        (ENTITY, {}, "declares XML entities"),
        (tmx()[:-9], {}, "not valid XML"),
        (tmx(tile_layer("zlib").replace(made.cell_text("zlib"), BOMB)), {}, "holds more than"),
        (tmx(tile_layer("zlib").replace('"3"', '"9999999"')), {}, "past the limit of 2,000,000"),
        (tmx(tile_layer("zlib").replace('"zlib"', '"zstd"')), {}, "format to CSV or zlib"),
        (tmx(tile_layer(cells=[[1, 1, 1], [1, 1, 9]])), {}, "tile 9, which none of its tilesets"),
        (tmx(tile_layer(cells=[[1, 1, 1]])), {}, "'ground' of level.tmx has not 3x2 cells"),
    ],
    ids=range(12),
)
def test_a_bad_map_is_refused_with_its_cause(read, text, files, message):
    with pytest.raises(BadFile, match=message):
        read(text, **files)


def test_ldtk_levels_have_their_tiles_values_and_entities(read):
    outside = {"identifier": "Roof", "iid": "Roof", "externalRelPath": "Roof.ldtkl"}
    inside = made.ldtk_level("Cave") | {"__neighbours": [{"levelIid": "Roof", "dir": "n"}]}
    project = made.ldtk(inside, outside)
    with pytest.raises(BadFile, match=r"Roof\.ldtkl, and that level is missing"):
        read(project, "world.ldtk")
    (cave, roof), _ = read(project, "world.ldtk", Roof_ldtkl=json.dumps(made.ldtk_level("Roof")))
    assert np.array_equal(drawn(cave)[:4], DRAWN[:4]) and cave.map.layers == roof.map.layers
    walls, things = cave.map.layers
    assert (walls.grid.cells[0], walls.grid.names) == ([1, 1, 2], {1: "rock", 2: "lava"})
    (door,) = things.objects
    assert (door.type, door.x, door.y, door.properties) == ("Door", 4, 0, {"key": "gold"})
    assert [(each.name, each.side) for each in cave.map.neighbours] == [("Roof", "up")]
