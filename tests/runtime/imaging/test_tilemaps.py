"""Choosing tiles by edge rules."""

from playloom.runtime.imaging.tilemaps import choose, masks_of, reduced, tiles_at
from playloom.runtime.records.sprites import Size, TileRole, Tileset


def test_each_rule_has_its_known_number_of_shapes():
    assert [len(masks_of(rule)) for rule in ("none", "sides", "corners", "blob")] == [1, 16, 16, 47]


def test_a_corner_counts_only_between_its_two_sides():
    assert [reduced(mask, "blob") for mask in (0b111, 0b011, 0b11000001, 0b10000001)] == [
        7,
        1,
        193,
        1,
    ]


def test_a_lacking_mask_keeps_its_sides_before_its_corners():
    role = TileRole(rule="blob", tiles={255: ("inner",), 0b01111100: ("top",), 0b01010101: ()})
    assert choose(role, 0b01010101, 0, 0) == "inner"
    assert choose(role, 0b01010100, 0, 0) == "top"
    assert choose(TileRole(tiles={}), 0, 0, 0) is None


def test_variants_are_spread_evenly():
    role = TileRole(tiles={0: tuple("abcd")})
    chosen = [choose(role, 0, column, row) for column in range(-20, 20) for row in range(-20, 20)]
    assert all(340 < chosen.count(each) < 460 for each in "abcd")


def test_the_edge_of_a_map_goes_on_and_short_rows_are_empty():
    role = TileRole(rule="sides", tiles={mask: (str(mask),) for mask in masks_of("sides")})
    tileset = Tileset(size=Size(w=1, h=1), roles={"ground": role})
    assert [*tiles_at(tileset, ["#", "##"], {"#": ["ground"]}, 0, 0)] == [str(1 + 16 + 64)]
