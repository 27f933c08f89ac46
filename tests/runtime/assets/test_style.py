"""One style for a game: recorded, followed by new art, and applied to old."""

import io
import json

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from playloom.cli.main import playloom
from playloom.runtime.assets.library import Library
from playloom.runtime.assets.style import Style, load_style
from playloom.runtime.assets.style_applying import apply_style
from playloom.runtime.imaging.files import decode, png
from playloom.runtime.imaging.restyle.grid import cell_of
from playloom.runtime.imaging.svg import render_svg
from playloom.runtime.operations.start_game import StartGame, files_to_write
from playloom.runtime.settings.project import load_project

from tests.support.endpoint import call

BALL = '<svg viewBox="0 0 96 96"><circle cx="48" cy="48" r="36" fill="#e04040"/></svg>'
PAGE = """<canvas></canvas><script>
const g = document.querySelector("canvas").getContext("2d"), ball = new Image();
ball.src = "assets/ball.png"; new Image().src = "assets/gem.png"; let x = 0;
onkeydown = onpointerdown = () => (x += 7);
(function draw() { g.fillStyle = "#468"; g.fillRect(0, 0, 300, 150);
  g.drawImage(ball, x++ % 200, 20); requestAnimationFrame(draw); })();
</script>"""


@pytest.fixture
def run(studio, monkeypatch):
    monkeypatch.chdir(studio.create({"ball.svg": BALL}).root)
    return lambda line: CliRunner().invoke(playloom, line, catch_exceptions=False)


def picture(studio, name):
    return decode((studio.root / f"game/assets/{name}.png").read_bytes(), name)


def has(pixels, colour):
    return (pixels == (*bytes.fromhex(colour), 255)).all(2).any()


def write(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)


def test_the_first_art_sets_the_style_and_later_art_follows_unless_told(run, studio):
    run("art draw ball.svg")
    assert np.array_equal(picture(studio, "ball"), render_svg(BALL, 96))
    assert not load_style(load_project(studio.root)).is_set
    run("art sprite apple --setting forest --style pixel")
    recorded = Style(style="pixel", outline="#14261f", light="upper-left", setting="forest")
    assert load_style(load_project(studio.root)).model_dump() == recorded.model_dump()
    for line in ("art sprite key", "art draw ball.svg", "art sprite soft=key --style smooth"):
        assert run(line).exit_code == 0
    for name, cell in (("key", 3), ("ball", 3), ("soft", 0)):
        assert cell_of([picture(studio, name)]) == cell and has(picture(studio, name), "14261f")
    run("art draw ball.svg --style raw")
    assert np.array_equal(picture(studio, "ball"), render_svg(BALL, 96))
    assert load_style(load_project(studio.root)).style == "pixel"


def test_a_style_file_as_a_user_types_it_gives_its_cells_and_outline(run, studio):
    text = '\ufeff# mine\r\nStyle = " Pixel "\r\npixel_size = 4\r\noutline = "Maroon"\r\n'
    write(studio.root, {"art/style.toml": text.encode()})
    (studio.root / "grid.txt").write_text("y=gold\n" + "...yy...\n..yyyy..\nyyyyyyyy\n" * 3)
    assert run("art sprite key cat").exit_code == run("art draw grid.txt").exit_code == 0
    assert run("art tiles cave").exit_code == run("art backdrop cave --size 160x96").exit_code == 0
    for name in ("cave-top", "cave-wall", "cave-floor", "cave-near"):
        assert cell_of([picture(studio, name)]) == 4, name
    for name in ("key", "cat", "grid"):
        assert cell_of([picture(studio, name)]) == 4 and has(picture(studio, name), "800000")
    assert studio.read("art/style.toml").lstrip("\ufeff").startswith("# mine")
    for bad in ("--style blurry", "--pixel-size 0", "--outline nocolour", "--light below"):
        assert studio.run("assets", "style", *bad.split()).returncode == 2


@pytest.mark.browser
def test_an_import_stays_as_it_is_until_the_style_is_applied_and_that_can_be_undone(run, studio):
    original = png(render_svg(BALL, 96))
    write(
        studio.root, {"ball.png": original, "spare.png": original, "game/index.html": PAGE.encode()}
    )
    run("art sprite gem --setting forest")
    assert "--apply" in run("assets import ball.png spare.png --licence CC0-1.0").stderr
    before = {path: path.read_bytes() for path in (studio.root / "game/assets").iterdir()}
    assert before[studio.root / "game/assets/ball.png"] == original
    done = run("assets style --style pixel --apply --json")
    assert json.loads(done.stdout)["assets"] == ["game/assets/ball.png", "game/assets/gem.png"]
    for name in ("ball", "gem"):
        assert picture(studio, name).shape == (96, 96, 4) and cell_of([picture(studio, name)]) == 3
    assert (studio.root / "art/originals/ball.png").read_bytes() == original
    assert (studio.root / "game/assets/spare.png").read_bytes() == original
    project = load_project(studio.root)
    library = Library(project)
    assert library.find("game/assets/ball.png").origin.licence == "CC0-1.0"
    assert not apply_style(library, load_style(project)).files
    smooth = apply_style(library, Style(style="smooth", outline="none", light="none"))
    assert smooth.files["game/assets/ball.png"] == original
    assert run("undo").exit_code == 0
    assert {path: path.read_bytes() for path in (studio.root / "game/assets").iterdir()} == before
    assert load_style(project).style == "smooth"


def test_another_programs_atlas_keeps_its_json_and_a_broken_one_is_named(studio):
    sheet = np.hstack([render_svg(BALL, 96)] * 2)
    frames = {f"f{n}": {"frame": {"x": n * 96, "y": 0, "w": 96, "h": 96}} for n in (0, 1)}
    atlas = json.dumps({"frames": frames, "meta": {"image": "a.png"}}).encode()
    page = b'<script>load("a.png", "a.json", "b.png", "b.json")</script>'
    files = {"index.html": page, "a.png": png(sheet), "a.json": atlas, "b.png": png(sheet)}
    write(studio.create().root / "game", files | {"b.json": b'{"frames": 3}'})
    changes = apply_style(Library(load_project(studio.root)), Style(outline="#102030"))
    made = np.asarray(Image.open(io.BytesIO(changes.files["game/a.png"])).convert("RGBA"))
    assert changes.files["game/a.json"] == atlas and has(made, "102030")
    assert np.array_equal(made[:, :96], made[:, 96:])
    assert "game/b.png" not in changes.files and "b.png" in changes.problems[0]


@pytest.mark.parametrize("idea", ["a fox catches apples in a forest", "pixel art space shooter"])
async def test_a_remix_records_its_style_and_is_in_it_already(studio, idea):
    project = load_project(studio.create().root)
    write(
        project.root, files_to_write(project, await StartGame(starter="", idea=idea).plan(project))
    )
    style = load_style(project)
    assert (style.style, style.setting) in (("smooth", "forest"), ("pixel", "space"))
    assert not apply_style(Library(project), style).made
    assert 'panels: "assets/panels.json"' in studio.read("game/theme.js")


def test_an_agent_gets_effects_and_panels_and_can_restyle(studio):
    theme = 'const THEME = {\n  images: {\n    a: "a.png",\n  },\n};\n'
    studio.create({"game/theme.js": theme, "game/kit/sprites.js": ""})
    extras = ["Effects", "neon panels", "plaid panels", "cake"]
    studio.ask(
        call("make_sprites", extras=extras, setting="cave"),
        call("assets", action="restyle"),
        *["Made."] * 4,
        flags=("--mode", "solo"),
    )
    for part in ("clips hit slash", "neon panels", "`plaid` is no look", "NOT made, cake"):
        assert part in studio.endpoint.told(1)
    assert "in its style" in studio.endpoint.told(2)
    for name in ("effects", "panels"):
        assert f'{name}: "assets/{name}.json"' in studio.read("game/theme.js")
