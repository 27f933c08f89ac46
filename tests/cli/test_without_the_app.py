"""Tuning, pausing, naming, attaching and conversations, from the command line."""

import json
import re
import subprocess
import threading

from tests.support.endpoint import Say, write
from tests.support.games import GOOD
from tests.support.studio import playloom, wait_until
from tests.tui.stage import png

BALANCE = '\ufeff{\r\n  "Hero": {"speed": 200},\r\n  "hard": false\r\n}\r\n'


def test_tune_lists_sets_all_or_nothing_and_is_undone(studio):
    studio.create({"game/index.html": "", "game/balance.json": BALANCE})
    assert studio.run("tune").stdout == "Hero.speed=200\nhard=off\n"
    for wrong, said in (("hero.sped=1", "Hero.speed"), ("hard=2", "on or off"), ("hard", "NAME=")):
        refused = studio.run("tune", "hero.speed=1", wrong)
        assert refused.returncode == 2 and said in refused.stderr
    assert studio.read("game/balance.json") == BALANCE
    tuned = studio.run("tune", "hero.speed = 2.5", "hard=ON", "--json")
    assert tuned.json == {"Hero.speed": 2.5, "hard": True}
    assert studio.read("game/balance.json") == BALANCE.replace("200", "2.5").replace(
        "false", "true"
    )
    studio.run("undo")
    assert studio.read("game/balance.json") == BALANCE


def test_a_paused_run_refuses_tuning_and_goes_on_with_resume(studio):
    studio.create({"game/balance.json": BALANCE})
    assert studio.run("pause").returncode == 2
    gate = threading.Event()
    studio.endpoint.script(write("game/index.html", GOOD), Say("Done.", hold=gate), "No player.")
    child = studio.start("ask", "go")
    wait_until(lambda: len(studio.endpoint.requests) == 2)
    assert studio.run("pause", "--json").json["ok"] and studio.status()["state"] == "paused"
    refused = studio.run("tune", "hard=on")
    assert refused.returncode == 2 and "A run is changing" in refused.stderr
    resumed = studio.start("resume")
    wait_until(lambda: studio.status()["state"] == "running")
    gate.set()
    assert (resumed.wait(120), child.wait(120)) == (0, 0)
    assert studio.run("name", 1, " first  cut ").stdout == "Version 1 is “first cut”.\n"
    assert studio.run("versions", "--json").json[0]["name"] == "first cut"


def test_two_verifies_at_once_both_give_a_verdict(studio):
    studio.create({"game/index.html": GOOD})
    children = [studio.start("verify") for _ in range(2)]
    assert [child.wait(120) for child in children] == [0, 0]


def test_attachments_reach_the_model_in_the_conversation_that_was_chosen(studio, tmp_path):
    studio.create()
    (picture := tmp_path / "sketch.png").write_bytes(png())
    (notes := tmp_path / "notes.txt").write_text("the moon is green")
    studio.ask("First answer.", text="first question")
    flags = ("--chat", "new", "--attach", picture, "--attach", notes)
    assert studio.ask("Second answer.", text="second", flags=flags).returncode == 0
    sent = json.dumps(studio.endpoint.requests[-1])
    assert "moon is green" in sent and "data:image/png" in sent and "first question" not in sent
    _, first = studio.run("chat", "--json").json
    studio.ask("Third answer.", flags=("--chat", first["id"]))
    printed = studio.run("chat", first["id"]).stdout
    assert "First answer." in printed and "Third answer." in printed and "Second" not in printed
    assert studio.run("chat", first["id"], "--json").last["type"] == "run.finished"
    assert studio.run("ask", "x", "--chat", "nowhere").returncode == 2


def test_a_suggested_command_works_as_it_is_printed(studio, tmp_path):
    studio.configure(tables="[budget]\nrequests = 1\n")
    studio.create({"game/index.html": "a draft"})
    waiting = studio.ask(write("game/index.html", GOOD), "Done.")
    assert waiting.returncode == 3
    for suggested in re.findall("`(.+?)`", waiting.stderr):
        assert subprocess.run(suggested, shell=True, capture_output=True).returncode == 0
    assert studio.status()["verified"]
    packaged = studio.run("package", "-o", tmp_path / "a.zip", "--json").json
    assert (packaged["path"], packaged["verified"]) == (str(tmp_path / "a.zip"), True)
    assert packaged["revision"] == studio.status()["revision"]
    assert studio.run("package").stdout.endswith(f"/dot-{packaged['revision'][:8]}.zip\n")


def test_from_just_above_a_project_the_error_names_it(studio):
    studio.create()
    refused = playloom("status", cwd=studio.root.parent)
    assert refused.returncode == 2 and "--dir project" in refused.stderr


def test_a_remix_with_a_model_counts_its_request_and_points_to_another_mode(studio):
    studio.create()
    first = studio.ask(Say("{}", input_tokens=321), flags=("--mode", "remix", "--detach"))
    assert first.returncode == 0
    wait_until(lambda: any(row["input"] == 321 for row in studio.run("usage", "--json").json))
    studio.run("stop")
    assert "--mode studio" in studio.run("ask", "more", "--mode", "remix").stderr


def test_a_model_is_told_of_a_remix_in_the_order_that_it_happened(studio):
    (studio.home / "config.toml").write_text("")
    studio.create().run("ask", "catch lanterns", "--detach")
    wait_until(lambda: studio.status()["revision"])
    studio.run("stop")
    studio.configure()
    studio.ask("It is a catcher.", text="What is it?")
    idea, account, question = studio.endpoint.requests[-1]["messages"][1:4]
    assert "catch lanterns" in idea["content"] and account["role"] == "assistant"
    assert "What is it?" in question["content"] and "lanterns" not in question["content"]
