"""Aseprite's own files."""

import zlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playloom.runtime.imaging.files import BadFile
from playloom.runtime.imaging.formats.aseprite import read_aseprite
from playloom.runtime.records.sprites import Box, Point

from tests.support import art_files as ase
from tests.support.art_files import aseprite, cel, flat, layer, noise

RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)


def read(*frames, **header):
    return read_aseprite(aseprite(*frames, **header), "a.aseprite")


def corner(*chunks, **header):
    return tuple(read(chunks, **header).frames["0"][0, 0].tolist())


def test_grey_and_indexed_pixels_keep_their_transparency():
    assert corner(layer(), cel(0, flat((90, 200))), depth=16) == (90, 90, 90, 200)
    colours = ase.palette(RED, BLUE)
    assert corner(colours, layer(), cel(0, flat((0,))), depth=8, clear=1) == RED
    assert corner(colours, layer(), cel(0, flat((1,))), depth=8, clear=1)[3] == 0
    assert corner(colours, layer(flags=9), cel(0, flat((1,))), depth=8, clear=1) == BLUE


def test_hidden_layers_hidden_groups_and_references_are_left_out():
    layers = layer(), layer(flags=0), layer(flags=0, kind=1), layer(level=1), layer(flags=65)
    assert corner(*layers, cel(0, flat(RED)), *(cel(n, flat(BLUE)) for n in (1, 3, 4))) == RED


def test_opacity_multiplies_and_a_group_has_one_only_where_the_file_says_so():
    assert corner(layer(opacity=128), cel(0, flat(RED), opacity=128)) == (255, 0, 0, 64)
    group = layer(kind=1, opacity=51), layer(level=1), layer(level=1)
    cels = cel(1, flat(RED)), cel(2, flat(BLUE))
    assert corner(*group, *cels, flags=3) == (0, 0, 255, 51)
    assert corner(*group, *cels, flags=1) == BLUE


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        (1, (41, 61, 41)),
        (2, (214, 194, 214)),
        (3, (173, 122, 82)),
        (4, (51, 102, 51)),
        (5, (204, 153, 204)),
        (6, (255, 255, 255)),
        (7, (0, 0, 0)),
        (8, (82, 133, 173)),
        (9, (180, 114, 89)),
        (10, (153, 51, 153)),
        (11, (173, 133, 173)),
        (12, (65, 142, 218)),
        (13, (167, 114, 87)),
        (14, (95, 135, 175)),
        (15, (105, 35, 0)),
        (16, (255, 255, 255)),
        (17, (153, 0, 0)),
        (18, (255, 170, 64)),
    ],
)
def test_blend_modes(mode, expected):
    colour = (20, 60, 100, 255) if 12 <= mode <= 15 else (51, 153, 204, 255)
    under, over = flat((204, 102, 51, 255)), flat(colour)
    layers = layer(), layer(mode=mode)
    assert corner(*layers, cel(0, under), cel(1, over))[:3] == pytest.approx(expected, abs=1)
    assert corner(*layers, cel(1, over)) == colour


def test_cels_are_placed_linked_and_ordered():
    first = [layer(), layer(), cel(0, noise(1)), cel(1, noise(2), x=-1, y=2)]
    frames = read(first, [ase.linked(0, 0)], [cel(0, noise(1), z=1), cel(1, noise(2))]).frames
    assert np.array_equal(frames["0"][2:, :3], noise(2)[:2, 1:])
    assert np.array_equal(frames["0"][:2], noise(1)[:2])
    assert np.array_equal(frames["1"], noise(1)) and np.array_equal(frames["2"], noise(1))


def test_a_tilemap_layer_is_drawn_with_its_flips():
    chunks = [ase.tileset(*ase.TILES), layer(kind=2), ase.tilemap(0, ase.CELLS)]
    assert np.array_equal(read(chunks, size=(12, 8)).frames["0"], ase.DRAWN)


def test_tags_are_clips_and_slices_are_the_anchor_and_the_hit_box():
    spans = [("a", 0, 2, 0, 0), ("b", 0, 2, 1, 0), ("c", 0, 2, 2, 0), ("d", 0, 2, 3, 0)]
    spans += [("e", 0, 2, 2, 2), ("a", 1, 1, 0, 1)]
    slices = ase.slice_of("Hit Box", (1, 0, 2, 3)), ase.slice_of("hand", (1, 1, 2, 2), (0, 2))
    traits = read([layer(), ase.tags(*spans), *slices], [], []).traits
    assert {name: ("".join(c.frames), c.loop) for name, c in traits.clips.items()} == {
        "a": ("012", True),
        "b": ("210", True),
        "c": ("0121", True),
        "d": ("2101", True),
        "e": ("01210", False),
        "a-2": ("1", False),
    }
    assert traits.clips["c"].times == (50, 60, 70, 60)
    assert (traits.anchor, traits.hitbox) == (Point(x=0.25, y=0.75), Box(x=1, y=0, w=2, h=3))


def test_what_is_oversized_or_cut_short_is_refused_by_name():
    with pytest.raises(BadFile, match=r"a\.aseprite is past the limit"):
        read([layer()], size=(60000, 60000))
    with pytest.raises(BadFile, match="holds more than its size says"):
        read([layer(), cel(0, noise(0), data=zlib.compress(bytes(5_000_000)))])
    with pytest.raises(BadFile, match=r"a\.aseprite is damaged"):
        read_aseprite(ase.walker()[:-30], "a.aseprite")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(128, len(ase.walker()) - 1), st.integers(0, 255))
def test_a_changed_byte_gives_frames_or_a_message(at, value):
    content = bytearray(ase.walker())
    content[at] = value
    try:
        assert len(read_aseprite(bytes(content), "a.aseprite").frames) == 5
    except BadFile as error:
        assert "a.aseprite" in str(error)
