"""Someone's own drawing on a rig."""

import io
import json
import re

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from playloom.cli.main import playloom
from playloom.runtime.assets.stock.pictures import make_pictures
from playloom.runtime.assets.stock.specs import Look, SpriteSpec
from playloom.runtime.imaging.sheets import unpack
from playloom.runtime.records.sprites import Atlas
from playloom.runtime.starters.guide_index import guide

EXAMPLE = json.loads(re.search(r"```json\n(.*?)```", guide("figures"), re.S)[1])
HEAD = '<svg viewBox="0 0 20 20"><circle id="head" cx="10" cy="10" r="9" fill="#f0f"/></svg>'
BALL = '<svg viewBox="0 0 20 20"><circle cx="10" cy="10" r="9" fill="#f0f"/></svg>'
WALKER = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 40"><g transform="scale(2)">
<g id="Leg-Near"><rect x="9" y="12" width="2" height="8" fill="#f0f"/></g>
<rect x="6" y="2" width="8" height="11" fill="#0a0"/></g></svg>"""


def made(**spec):
    batch = make_pictures(Look(), [SpriteSpec(**{"name": "x", "size": 64} | spec)])
    assert batch.failed == []
    files = batch.assets[0].companions
    sheet = np.asarray(Image.open(io.BytesIO(files[".clips.png"])).convert("RGBA"))
    return unpack(sheet, Atlas.model_validate_json(files[".clips.json"]))


def magenta(frame):
    red, green, blue, alpha = frame.astype(int).transpose(2, 0, 1)
    return (red > green + 90) & (blue > green + 90) & (alpha > 200)


def test_the_guides_example_has_every_clip():
    sprite = made(**EXAMPLE)
    assert [*sprite.traits.clips] == ["idle", "move", "attack", "hurt", "die"]
    assert len({sprite.frames[n].tobytes() for n in sprite.traits.clips["move"].frames}) == 6


def test_a_drawn_leg_swings_both_ways_and_is_shaded():
    sprite = made(svg=WALKER, rig="biped")
    rest, *steps = (sprite.frames[n] for n in ("idle-right-0", "move-right-0", "move-right-3"))
    middle, ahead, back = (np.argwhere(magenta(each))[:, 1].mean() for each in (rest, *steps))
    assert back < middle - 3 and ahead > middle + 3
    trunk = rest[(rest[..., 1] > 100) & (rest[..., 2] < 90)][:, 1]
    assert np.ptp(trunk) > 40


def test_a_stock_figure_lends_the_parts_that_are_not_drawn():
    frame = made(svg=HEAD, stock="knight").frames["idle-right-0"]
    rows = np.flatnonzero(frame[..., 3].any(1))
    head = np.flatnonzero(magenta(frame).any(1))
    assert head[0] < rows[0] + 6 and head[-1] < rows[-1] - 18
    assert magenta(frame).sum() > 300


@pytest.mark.parametrize("spec", [{"svg": BALL}, {"grid": "m=#f0f\nmm\nmm"}, {"stock": "apple"}])
def test_a_picture_with_no_parts_hops(spec):
    sprite = made(rig="blob", **spec)
    feet = [
        Image.fromarray(sprite.frames[n]).getbbox()[3] for n in sprite.traits.clips["move"].frames
    ]
    assert max(feet) - min(feet) > 8


def test_with_no_rig_a_drawing_stays_as_it_was_drawn():
    [result] = make_pictures(Look(), [SpriteSpec(name="x", svg=HEAD)]).made
    assert result.asset.companions == {} and "`rig`" in result.about


def test_a_part_shows_no_file_of_this_machine(tmp_path):
    Image.new("RGB", (8, 8), "#f0f").save(tmp_path / "secret.png")
    svg = (
        '<svg viewBox="0 0 8 8"><rect width="8" height="8" fill="green"/><g id="head">'
        f'<image href="{tmp_path}/secret.png" width="8" height="8"/></g></svg>'
    )
    assert not any(magenta(each).any() for each in made(svg=svg, rig="biped").frames.values())


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        ({"svg": BALL, "rig": "bipd"}, "no rig"),
        ({"svg": HEAD, "stock": "apple"}, "no parts to lend"),
        ({"svg": "<svg><g></svg>", "rig": "blob"}, "well-formed"),
        ({"svg": BALL.replace("/>", ' opacity=".1"/>'), "rig": "blob"}, "too faint"),
        ({"svg": "<svg>" + '<circle id="leg" r="9"/>' * 40 + "</svg>", "rig": "biped"}, "limit"),
    ],
)
def test_a_bad_drawing_is_refused_with_the_cause(spec, reason):
    [(_, message)] = make_pictures(Look(), [SpriteSpec(name="x", **spec)]).failed
    assert reason in message


def test_the_commands_give_clips_and_name_a_stand_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "me.svg").write_text(HEAD)

    def run(line):
        done = CliRunner().invoke(playloom, f"art {line} --size 32 -o out --json")
        return json.loads(done.stdout)

    assert run("draw me.svg --like 'red knight'")["clips"][1] == "move"
    assert "capybara" in run("sprite pet=capybara --view top")["stand_in"]
    assert (
        "down"
        in json.loads((tmp_path / "out/pet.clips.json").read_text())["clips"]["die"]["directions"]
    )
    face = run("sprite face='an old witch' --view portrait")
    assert "happy" in face["clips"] and "stand_in" not in face
