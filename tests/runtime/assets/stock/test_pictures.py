"""Sprites, scenery and drawings."""

import io
from functools import reduce

import numpy as np
import pytest
from PIL import Image, ImageOps
from playloom.runtime.assets.stock.backdrops import backdrop
from playloom.runtime.assets.stock.drawings import from_grid, from_svg, read_grid
from playloom.runtime.assets.stock.pictures import make_pictures
from playloom.runtime.assets.stock.png import png
from playloom.runtime.assets.stock.scene_settings import scene_settings
from playloom.runtime.assets.stock.scenery import SceneryPainter
from playloom.runtime.assets.stock.specs import Look, SpriteSpec
from playloom.runtime.assets.stock.sprites import sprite
from playloom.runtime.assets.stock.things import find_thing, list_things
from playloom.runtime.records.errors import UsageError

FOUR = ("#0f380f", "#306230", "#8bac0f", "#cfe89f")


def flatten(layers):
    return reduce(Image.alpha_composite, (layer.image for layer in layers))


def colours_of(image):
    pixels = np.asarray(image.convert("RGBA"))
    return {
        "#" + bytes(each).hex() for each in np.unique(pixels[pixels[..., 3] > 0][:, :3], axis=0)
    }


def has_seam(image, axis):
    """Whether the step from the last line round to the first is greater than any inside."""
    pixels = np.asarray(image.convert("RGBa"), float)
    steps = np.abs(np.roll(pixels, -1, axis) - pixels).mean((1 - axis, 2))
    return steps[-1] > steps[:-1].max() * 1.25 + 0.3


def test_the_seam_measure_sees_a_seam():
    assert has_seam(Image.linear_gradient("L").convert("RGBA"), 0)


@pytest.mark.parametrize("name", scene_settings())
def test_scenery_repeats_without_a_seam(name):
    place = scene_settings()[name]
    layers = backdrop(place, 320, 180, seed=1)
    assert all(layer.image.getbbox() for layer in layers)
    assert not any(has_seam(layer.image, 1) for layer in layers)
    assert flatten(layers).getchannel("A").getextrema() == (255, 255)
    painter = SceneryPainter(place, Look())
    made = painter.tiles()
    assert not any(has_seam(tile, 1) for tile in made.values())
    for tile in (made["fill"], made["wall"], painter.floor()):
        assert not has_seam(tile, 0) and not has_seam(tile, 1)
        assert tile.getchannel("A").getextrema() == (255, 255)
    assert made["top"].crop((0, 24, 48, 48)) == made["fill"].crop((0, 24, 48, 48))


def test_a_seed_fixes_a_backdrop():
    first, again, other = (
        png(flatten(backdrop(scene_settings()["city"], 180, 320, "pixel", seed)))
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_every_own_item_and_a_sample_of_the_rest_fill_their_square():
    items = (each for each in list_things() if each.own and not each.figure)
    for each in {*items, *list_things()[::16]}:
        left, top, right, bottom = sprite(each, 32, facing="up").getbbox()
        assert max(right - left, bottom - top) >= 24, each.name


@pytest.mark.parametrize("size", [96, 98])
def test_pixel_art_keeps_to_its_grid_and_palette(size):
    whole = sprite(find_thing("fox"), size, FOUR, "pixel")
    assert whole.size == (size, size)
    picture = whole.crop((0, size - 96, 96, size))
    cells = picture.resize((32, 32), Image.Resampling.NEAREST)
    assert cells.resize((96, 96), Image.Resampling.NEAREST) == picture
    assert set(np.unique(picture.getchannel("A"))) == {0, 255}
    assert len(colours_of(picture)) >= 3 and colours_of(picture) <= set(FOUR)


def test_a_cat_is_mirrored_and_a_rocket_is_turned():
    left, right, up = (sprite(find_thing("cat"), facing=way) for way in ("left", "right", "up"))
    gap = np.abs(np.asarray(ImageOps.mirror(left), float) - np.asarray(right))
    assert gap.mean() < 2 and left != right and right == up
    x, y, far_x, far_y = sprite(find_thing("rocket"), facing="up").getbbox()
    assert far_y - y > 1.3 * (far_x - x)


def test_small_pngs_lose_nothing():
    for picture in (sprite(find_thing("cat"), style="pixel"), sprite(find_thing("cat"))):
        assert Image.open(io.BytesIO(png(picture))).convert("RGBA").tobytes() == picture.tobytes()


def test_a_grid_reads_the_same_however_it_was_saved():
    clean = from_grid(*read_grid("k=#112233 r=red\n.k.\nkrk"))
    assert from_grid(*read_grid("\r\n k = #112233, r=RED \r\n\r\n  .k. \r\nkrk\t\r\n")) == clean
    assert [clean.getpixel((x, 1)) for x in (0, 1)] == [(17, 34, 51, 255), (255, 0, 0, 255)]
    assert clean.getpixel((0, 0))[3] == 0


def test_svg_shows_no_file_of_this_machine(tmp_path):
    Image.new("RGB", (8, 8), "red").save(tmp_path / "secret.png")
    picture = from_svg(
        f'<svg viewBox="0 0 8 8"><rect width="8" height="8" fill="blue"/>'
        f'<image href="{tmp_path}/secret.png" width="8" height="8"/></svg>'
    )
    assert colours_of(picture) == {"#0000ff"}


@pytest.mark.parametrize(
    ("order", "reason"),
    [
        ({"stock": "qqqq"}, "no `qqqq`"),
        ({"stock": "cat", "size": 9000}, "8 to 1024"),
        ({"stock": "cat", "tint": "reddish"}, "not a colour"),
        ({"stock": "cat", "svg": '<svg><circle r="9"/></svg>'}, "only one"),
        ({"svg": "<svg><g></svg>"}, "well-formed"),
        ({"svg": '<svg viewBox="0 0 9 9"/>'}, "blank"),
        ({"grid": "k=#000\nkk\nkx"}, "Row 2 has `x`"),
        ({"grid": "k=#000\n" + "k" * 500}, "1 to 128"),
        ({"grid": "k=#000"}, "1 to 128"),
        ({"name": "../cat"}, "cannot name"),
    ],
)
def test_a_bad_order_is_refused_and_the_rest_is_made(order, reason):
    batch = make_pictures(Look(), [SpriteSpec(name="ghost"), SpriteSpec(**{"name": "x"} | order)])
    [(_, message)] = batch.failed
    assert reason in message
    assert [asset.path for asset in batch.assets] == ["assets/ghost.png"]


def test_a_name_that_is_used_twice_in_any_letter_case_gets_a_number():
    batch = make_pictures(Look(), [SpriteSpec(name=name) for name in ("ghost", "Ghost", "👻")])
    names = [asset.path.removeprefix("assets/") for asset in batch.assets]
    assert names == ["ghost.png", "Ghost-2.png", "ghost-3.png"]


def test_only_twemoji_needs_credit():
    batch = make_pictures(Look(), [SpriteSpec(name="👻"), SpriteSpec(name="witch")])
    assert [asset.origin.licence for asset in batch.assets] == ["CC-BY-4.0", "own"]
    assert len(batch.credits) == 1 and "Twemoji" in batch.credits[0]


def test_pixel_scenery_keeps_to_a_given_palette():
    batch = make_pictures(
        Look("forest", "pixel", FOUR, screen=(240, 135)), [], ["backdrop", "tiles"]
    )
    assert len(batch.assets) == 12
    assert all(
        colours_of(Image.open(io.BytesIO(each.content))) <= set(FOUR) for each in batch.assets
    )
    with pytest.raises(UsageError, match="needs a setting"):
        make_pictures(Look(), [], ["floor"])
