"""The hosted sound model, against a stand-in."""

import threading

import pytest
from playloom.runtime.audio.loudness import EFFECT_LUFS, MUSIC_LUFS, loudness
from playloom.runtime.providers import spending
from playloom.runtime.settings.keys import known_secrets
from playloom.runtime.settings.user import load_settings

from tests.support.endpoint import Say, call
from tests.support.sound_endpoint import KEY, sound_endpoint
from tests.support.sounds import decoded
from tests.support.studio import wait_until

NAMED_KEY = 'api_key_env = "NOISE"\n'
PRICES = """[prices."elevenlabs/music_v2"]
minute = 0.6
[prices."elevenlabs/eleven_text_to_sound_v2"]
minute = 1.2
"""
DOOR = ("sound", "generate", "a creaking door", "--name", "door")


@pytest.fixture
def model(studio, monkeypatch):
    monkeypatch.setenv("NOISE", KEY)
    with sound_endpoint() as server:
        studio.create().configure(tables=server.tables + NAMED_KEY + PRICES)
        yield server


def level(studio, path):
    return loudness(*decoded((studio.root / path).read_bytes()))


def stored(studio):
    return b"".join(path.read_bytes() for path in studio.root.rglob("*") if path.is_file())


def test_an_agent_buys_and_synthesises_in_one_call(studio, model):
    wanted = [
        {"name": "door", "prompt": "吱呀"},
        {"name": "theme", "prompt": "a waltz", "kind": "music", "seconds": 10},
    ]
    make = call("make_sounds", effects=[{"name": "jump"}], generate=wanted)
    refused = studio.ask(make, Say("I may not.")).events("tool.finished")[0]["output"]
    assert "door: Refused" in refused and "theme: It was not asked for" in refused
    assert not model.requests
    studio.ask(make, Say("Done."), flags=["--approve", "all"])
    effect, music = model.requests
    assert (effect["text"], effect["key"], music["force_instrumental"]) == ("吱呀", KEY, True)
    levels = [level(studio, f"game/assets/{n}") for n in ("jump.wav", "door.wav", "theme.ogg")]
    assert levels == pytest.approx([EFFECT_LUFS, EFFECT_LUFS, MUSIC_LUFS], abs=0.5)
    assert level(studio, "art/originals/theme.mp3") < -30
    assert spending.totals().day == pytest.approx(0.12)
    assert "elevenlabs/music_v2" in studio.run("usage", "--by", "model").stdout
    assert KEY.encode() not in stored(studio)


def test_a_crash_never_pays_twice(studio, model):
    model.replies.append(release := threading.Event())
    studio.endpoint.script(call("make_sounds", generate=[{"name": "a", "prompt": "b"}]), Say("?"))
    child = studio.start("ask", "make it", "--approve", "all")
    wait_until(lambda: model.requests)
    child.kill()
    child.wait()
    release.set()
    resumed = studio.run("resume", "--json", "--approve", "all")
    assert "unknown" in resumed.events("tool.finished")[0]["output"] and len(model.requests) == 1


@pytest.mark.parametrize(
    ("status", "body", "words", "cost"),
    [
        (401, {"detail": {"message": f"Bad key {KEY}"}}, "Check the key in NOISE", 0),
        (400, {"detail": {"data": {"prompt_suggestion": "a door"}}}, "suggests: a door", 0),
        (422, {"detail": [{"msg": "too long"}]}, "422: too long", 0),
        (500, b"<html>", "may have been charged", 0.02),
        (200, b"no sound at all", "kept as art/originals/door.mp3", 0.02),
    ],
)
def test_a_failure_is_explained_counted_and_not_repeated(studio, model, status, body, words, cost):
    model.replies.append((status, body))
    failed = studio.run(*DOOR)
    assert failed.returncode == 2 and words in failed.stderr and KEY not in failed.stderr
    assert len(model.requests) == 1 and spending.totals().day == pytest.approx(cost)


def test_nothing_is_sent_that_could_not_work_or_be_counted(studio, model):
    assert "0.5 to 30 s" in studio.run(*DOOR, "--seconds", "31").stderr
    studio.configure(tables=model.tables + "[budget]\ndollars_per_day = 1")
    assert "`minute`" in studio.run(*DOOR).stderr
    studio.configure()
    assert "under [sound]" in studio.run(*DOOR).stderr and not model.requests
    studio.ask(Say("Hello."))
    assert b"paid request to a sound" not in studio.endpoint.bodies[-1]


def test_the_vendors_key_goes_to_no_other_address(studio, model, monkeypatch):
    monkeypatch.setenv("ELEVENLABS_API_KEY", KEY)
    studio.configure(tables=model.tables)
    assert studio.run(*DOOR, "--json").json["output"].endswith("game/assets/door.wav")
    assert model.requests[0]["key"] is None and KEY in known_secrets(load_settings())
