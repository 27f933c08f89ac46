"""Image models, against a server that checks each request."""

import threading

import numpy as np
import pytest
from playloom.runtime.assets.details import details
from playloom.runtime.assets.generation import generate, prepare, saved_request
from playloom.runtime.assets.image_prompts import RECIPES, ArtRequest, key_colour
from playloom.runtime.assets.library import Library
from playloom.runtime.records.errors import PlayloomError, UsageError
from playloom.runtime.settings.project import load_project
from playloom.runtime.settings.user import load_settings
from playloom.runtime.workspace.workspace import Workspace

from tests.support.endpoint import Say, call
from tests.support.image_endpoint import ImageEndpoint
from tests.support.pixel_art import Damage, encode, enlarged, load, over, sprite
from tests.support.studio import wait_until

KEY = "paint-key-0123456789"
protocols = pytest.mark.parametrize("protocol", ["openai-images", "openrouter", "gemini"])


def painted(count=1):
    art = np.hstack([np.pad(sprite(seed), ((5, 5), (5, 5), (0, 0))) for seed in range(count)])
    damage = Damage(7.6, blur=0.8, noise=2)
    return encode(enlarged(over(art, (255, 0, 255)), damage, np.random.default_rng(0))[0])


@pytest.fixture
def painter(studio, monkeypatch):
    monkeypatch.setenv("PAINT_KEY", KEY)
    with ImageEndpoint() as server:
        studio.create().configure(tables=server.tables())
        yield server


def library(studio):
    return Library(load_project(studio.root))


async def make(studio, brief):
    changes = await generate(await prepare(library(studio), load_settings(), brief))
    workspace = Workspace(library(studio).project)
    workspace.apply(workspace.prepare(changes.files))
    return changes


@protocols
async def test_a_character_is_painted_cleaned_changed_and_made_again(studio, painter, protocol):
    studio.configure(tables=painter.tables(protocol))
    painter.replies += [painted()] * 3
    await make(studio, ArtRequest(prompt="a 骑士", name="knight"))
    found = load(studio.root / "game/assets/knight.png")
    assert np.abs(found.astype(int) - sprite(0)[1:-1, 1:-1]).max() < 20
    assert (studio.root / "art/originals/knight.png").read_bytes() == painted()
    assert library(studio).parents(library(studio).find("knight")) == ["art/originals/knight.png"]

    style = 'description = "inky"\npalette = ["#000000", "#ffffff"]\n'
    studio.write("art/style.toml", style + 'reference = "art/originals/knight.png"')
    await make(studio, ArtRequest(prompt="give him a cape", source="knight", name="caped"))
    await make(studio, saved_request(library(studio).find("knight")))
    first, second, third = painter.requests
    assert [len(request["pictures"]) for request in painter.requests] == [0, 2, 1]
    assert first["key"] == KEY and "flat magenta" in first["prompt"] and "a 骑士" in third["prompt"]
    assert "Style: inky" in second["prompt"] and "#000000, #ffffff" in second["prompt"]
    assert "magenta" not in second["prompt"]  # the reference has it
    assert set(np.unique(load(studio.root / "game/assets/knight-2.png"))) == {0, 255}


async def test_each_kind_gives_its_own_files(studio, painter):
    made = {}
    for kind in RECIPES:
        painter.replies.append(painted(1 if kind == "character" else 3))
        brief = ArtRequest(
            prompt="x", kind=kind, name=kind, grid="3x1", source="mockup" * (kind == "pieces")
        )
        made[kind] = len((await make(studio, brief)).made)
    shipped = {"character": 1, "icons": 3, "tiles": 3, "backdrop": 1, "pieces": 3, "animation": 1}
    assert made == {**shipped, "mockup": 0, "cover": 0}
    assert library(studio).find("animation").kind == "animation"
    assert len(list((studio.root / "art/originals").iterdir())) == len(RECIPES)


async def test_a_model_with_transparency_is_asked_for_it(studio, painter):
    studio.configure(tables=painter.tables(more='transparent = true\nquality = "Low"'))
    painter.replies.append(encode(sprite(0)))
    await make(studio, ArtRequest(prompt="a cat"))
    assert (painter.requests[0]["background"], painter.requests[0]["quality"]) == (
        "transparent",
        "low",
    )


def test_the_backdrop_is_a_colour_that_the_subject_lacks():
    assert key_colour("a Pink pig", []) == "green"
    assert key_colour("a purple frog", []) == "cyan"
    assert key_colour("a knight", [(240, 20, 230)]) == "green"


async def test_the_original_is_kept_when_cleaning_fails(studio, painter):
    painter.replies.append(painted())
    with pytest.raises(PlayloomError, match=r"only one frame.*kept as art/originals/walk\.png"):
        await make(studio, ArtRequest(prompt="walk", kind="animation"))
    assert saved_request(library(studio).find("walk")).kind == "animation"


@protocols
async def test_a_failure_is_explained_and_never_repeated(studio, painter, protocol):
    studio.configure(tables=painter.tables(protocol))
    (hang_up := threading.Event()).set()
    failures = {
        "may have been charged": hang_up,
        "overloaded.*not repeated": (503, {"error": {"message": "overloaded"}}),
        r"key was refused.*\[key removed\]": (401, {"error": {"message": f"bad {KEY}"}}),
        "^paint/brush answered 403: Your organization must be verified.*account may use": (
            403,
            {"error": {"message": "Your organization must be verified to use the model"}},
        ),
        "safety system.*Change the prompt": (400, {"error": {"message": "image safety system"}}),
        "no picture: PROHIBITED": (200, {"promptFeedback": {"blockReason": "PROHIBITED"}}),
    }
    for number, (message, reply) in enumerate(failures.items(), 1):
        painter.replies.append(reply)
        with pytest.raises(PlayloomError, match=message):
            await make(studio, ArtRequest(prompt="a cat"))
        assert len(painter.requests) == number


async def test_a_picture_given_as_a_link_is_downloaded_without_the_key(studio, painter):
    painter.files["/v1/cat.png"] = painted()
    with ImageEndpoint() as another:
        links = [f"{painter.url}/cat.png", f"{painter.url}/gone.png", f"{another.url}/cat.png"]
        painter.replies.extend((200, {"data": [{"url": url, "b64_json": None}]}) for url in links)
        await make(studio, ArtRequest(prompt="a cat", name="cat"))
        assert (studio.root / "art/originals/cat.png").read_bytes() == painted()
        for link in links[1:]:
            with pytest.raises(PlayloomError, match=f"Do not pay for it again.*{link}$"):
                await make(studio, ArtRequest(prompt="a cat"))
    assert not another.download_headers
    assert [KEY in str(headers) for headers in painter.download_headers] == [False, False]


async def test_a_mistake_is_found_before_paying(studio, painter):
    for mistake in ({"source": "nothing"}, {"grid": "wide"}, {"name": ".."}, {"kind": "pieces"}):
        with pytest.raises(UsageError):
            await make(studio, ArtRequest(prompt="a cat", **mistake))
    assert not painter.requests


def test_an_agent_needs_leave_to_pay_and_a_crash_never_pays_twice(studio, painter):
    paint = call("generate_art", prompt="a cat")
    refused = studio.ask(paint, Say("I may not."))
    assert "Refused" in refused.events("tool.finished")[0]["output"] and not painter.requests

    painter.replies.append(release := threading.Event())
    studio.endpoint.script(paint, Say("It is unknown."))
    child = studio.start("ask", "paint", "--approve", "all")
    wait_until(lambda: painter.requests)
    child.kill()
    child.wait()
    release.set()
    resumed = studio.run("resume", "--json", "--approve", "all")
    assert "unknown" in resumed.events("tool.finished")[0]["output"] and len(painter.requests) == 1


def test_the_command_line_paints_again_with_a_change(studio, painter):
    painter.replies += [painted(), painted(2)]
    studio.run("assets", "generate", "a cat", "--name", "cat")
    again = studio.run("assets", "generate", "--again", "cat", "--kind", "icons", "--json")
    assert again.json["assets"] == ["game/assets/cat-001.png", "game/assets/cat-002.png"]
    assert "a cat" in painter.requests[1]["prompt"]


async def test_a_models_art_is_brought_into_the_games_style(studio, painter):
    studio.write("art/style.toml", 'style = "pixel"\npixel_size = 4')
    painter.replies.append(painted())
    await make(studio, ArtRequest(prompt="a knight", name="knight"))
    found, cells = load(studio.root / "game/assets/knight.png"), sprite(0)[1:-1, 1:-1]
    assert np.abs(found.astype(int) - cells.repeat(4, 0).repeat(4, 1)).max() < 20
    assert (studio.root / "art/originals/knight.png").read_bytes() == painted()


def rows_of_figures(*counts):
    def row(count):
        figures = [np.pad(sprite(0) * (n < count), ((6, 6), (6, 6), (0, 0))) for n in range(3)]
        return np.hstack(figures)

    return encode(np.vstack([row(count) for count in counts]))


@pytest.mark.parametrize(
    ("asked", "rows", "expected"),
    [
        ({"prompt": "a knight walking, then dying"}, (3, 2), {"walk": 3, "die": 2}),
        ({"prompt": "a walking knight", "clips": "bow,die"}, (2, 3), {"bow": 2, "die": 3}),
        ({"prompt": "a knight: idle, attack"}, (2, 2, 2), {"idle": 3, "attack": 3}),
        ({"prompt": "a candle"}, (3, 3), {"default": 6}),
    ],
)
async def test_an_animation_arrives_with_a_clip_for_each_row(
    studio, painter, asked, rows, expected
):
    painter.replies.append(rows_of_figures(*rows))
    changes = await make(studio, ArtRequest(kind="animation", name="it", **asked))
    shown = details(library(studio), library(studio).find("game/assets/it.png"), [])
    assert {name: clip["frames"] for name, clip in shown["clips"].items()} == expected
    assert shown["hitbox"]["h"] == 18 and shown["anchor"]["y"] == 0.95
    assert any("shared evenly" in note for note in changes.notes) == (len(rows) == 3)
    if "die" in expected:
        assert not shown["clips"]["die"]["loop"] and "row 2: die" in painter.requests[0]["prompt"]
