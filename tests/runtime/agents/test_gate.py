"""Only a playtest verifies, and only Playloom's own faults block."""

import asyncio
import json
import zipfile
from contextlib import AsyncExitStack
from itertools import pairwise

from playloom.runtime.engines.revision_checks import Checks
from playloom.runtime.records.events import PlaytestProgressed, PlaytestStarted
from playloom.runtime.records.playtest import Report
from playloom.runtime.store.log import Journal
from playloom.runtime.studio.activity import Activity
from playloom.runtime.studio.viewer import open_viewer

from tests.support import staged_game
from tests.support.endpoint import call, error, write
from tests.support.games import GOOD, NO_PLAYER, THROWS
from tests.support.studio import playloom

PAGE = "game/index.html"


def ending(run):
    return run.returncode, run.last["status"], run.last["verified"]


def test_a_fault_of_ours_blocks_until_it_is_mended_whichever_run_made_it(studio):
    studio.configure("repairs = 1")
    run = studio.create().ask(write(PAGE, THROWS), "It works!", "Really, it does!")
    assert ending(run) == (1, "failed", False)
    assert studio.read(PAGE) == THROWS and studio.run("versions", "--json").json == []

    question = studio.ask("It is a dot.")
    assert ending(question) == (0, "completed", False) and not question.events("playtest.started")

    assert ending(studio.ask(write(PAGE, THROWS), "Fixed.", "Fixed.")) == (1, "failed", False)

    studio.write("game/mine.txt", "the user's own file does not make the fault theirs")
    assert ending(studio.ask(write("game/b.txt", "b"), "Done.", "Done.")) == (1, "failed", False)

    studio.endpoint.script(write(PAGE, GOOD), "Mended.")
    assert ending(studio.run("resume", "--json")) == (0, "completed", True)
    assert studio.status()["verified"]
    studio.write("game/mine.txt", "edited")
    assert not studio.status()["verified"]


def test_a_fault_that_came_with_the_users_files_is_reported_not_blamed(studio):
    studio.create({PAGE: THROWS})
    move_it = call("edit_file", path=PAGE, old="<title>", new="\n\n<title>")
    run = studio.ask(move_it, "Done.")
    assert ending(run) == (0, "completed", False)
    assert "your own files" in run.last["message"] and not run.events("version.created")

    studio.configure("repairs = 0")
    ours = call("edit_file", path=PAGE, old="<title>", new="<script>mine()</script><title>")
    run = studio.ask(ours, "Done.")
    assert ending(run) == (1, "failed", False) and "mine is not defined" in run.last["message"]


def test_words_are_not_a_game(studio):
    studio.endpoint.otherwise = lambda request: "Your game is ready!"
    assert ending(studio.run("new", "a dot", "--json")) == (1, "failed", False)
    assert "there is no game" in studio.endpoint.told()


def test_with_no_browser_the_work_is_kept_and_can_be_resumed(studio):
    studio.configure('browser = "/no/such/browser"')
    run = studio.create().ask(write(PAGE, GOOD), *NO_PLAYER)
    assert ending(run) == (4, "failed", False) and "`browser` setting" in run.stderr
    assert studio.run("doctor").returncode == studio.run("verify").returncode == 4
    studio.configure()
    assert ending(studio.run("resume", "--json")) == (0, "completed", True)
    assert len(studio.endpoint.requests) == 2 + 1  # for a player


def test_the_doctor_reports_bad_settings_among_its_checks(studio):
    studio.configure('modle = "x"')
    done = studio.run("doctor", "--json")
    statuses = {check["name"]: check["status"] for check in done.json["checks"]}
    assert (done.returncode, statuses["settings"], statuses["browser"]) == (2, "error", "ok")


def test_a_fault_that_one_seed_showed_is_not_outvoted_by_another(studio):
    async def record_failure():
        async with open_viewer(studio.root) as viewer, AsyncExitStack() as stack:
            checks, journal = Checks(viewer.workspace, None, stack), Journal(viewer.log)
            real = await checks.playtest(journal, await viewer.workspace.revision())
            await journal.record(real.model_copy(update={"report": Report(verdict="fail", seed=7)}))
            await checks.playtest(journal, real.revision)
            return real.report.verdict, (await viewer.status()).verified

    studio.create({PAGE: GOOD})
    assert asyncio.run(record_failure()) == ("pass", False)


def test_a_long_playtest_says_how_far_it_has_got(studio, monkeypatch):
    async def stages():
        async with open_viewer(studio.root) as viewer, AsyncExitStack() as stack:
            checks = Checks(viewer.workspace, None, stack)
            await checks.playtest(Journal(viewer.log), await viewer.workspace.revision())
            events = await viewer.log.events(PlaytestStarted, PlaytestProgressed)
        activity = Activity()
        return [activity.apply(event) or activity.playing for event in events]

    monkeypatch.setattr("playloom.runtime.playtest.full_playtest.PROGRESS_SECONDS", 0.02)
    studio.create({PAGE: GOOD, "playtests/idle.json": '{"steps": ["wait 20"]}'})
    first, *later = asyncio.run(stages())
    assert first == "playing it in a browser" and all(a != b for a, b in pairwise(later))
    assert any("game second" in stage for stage in later) and "playing it: scenario 1 of 1" in later


def test_a_file_that_came_during_the_last_playtest_is_owned_up_to(studio):
    studio.create({PAGE: GOOD}).endpoint.script(write("game/a.txt", "a"), "Done.")
    child = studio.start("ask", "a dot", "--json")
    for line in child.stdout:
        if (event := json.loads(line))["type"] == "playtest.started":
            studio.write("game/late.txt", "mine")
    assert not event["verified"] and "as it now stands has not" in event["message"]


def test_only_a_verified_finish_ticks_off_the_active_steps(studio):
    steps = [{"title": "Build", "state": "active"}, {"title": "Later"}]
    studio.create({PAGE: GOOD})
    for work, first in (([], "active"), ([write("game/a.txt", "a")], "done")):
        run = studio.ask(call("update_plan", steps=steps), *work, "Done.")
        states = [step["state"] for step in run.events("plan.updated")[-1]["steps"]]
        assert states == [first, "pending"]


def test_the_next_turn_is_told_once_what_the_gate_decided(studio):
    studio.create().ask(write(PAGE, GOOD), *NO_PLAYER)
    studio.ask("It is a dot.")
    assert "Verified: version 1" in studio.endpoint.told()
    assert "has changed" not in studio.endpoint.told()
    studio.ask(write("game/a.txt", "a"), error(400, "enough"), text="more")
    assert studio.endpoint.told(-2) == "more"

    studio.ask(write("game/b.txt", "b"), "Done.")
    assert "made no version" in studio.endpoint.told(-2)
    studio.run("undo")
    studio.ask(error(400, "enough"))
    studio.endpoint.script("Back.")
    studio.run("resume")
    told = studio.endpoint.told()
    assert told.count("Verified: version 2") == 1 and "The game has changed since" in told


def test_a_real_game_is_beaten_and_then_no_longer(studio, tmp_path):
    player = write("playtests/player.js", staged_game.PLAYER)
    studio.configure("repairs = 0")
    run = studio.create().ask(write(PAGE, staged_game.PAGE), "Done.", player, "Done.")
    assert ending(run) == (0, "completed", True) and run.last["beaten"] is True
    assert "beaten in 0:06, 3 stages" in run.last["message"] and studio.status()["beaten"] is True
    assert [version["beaten"] for version in studio.run("versions", "--json").json] == [True]
    assert playloom("playtest", studio.root, "--json").json["playthrough"]["stored"]
    assert "beaten in 0:06" in studio.run("package", "-o", tmp_path / "a.zip").stderr
    assert "player.js" not in str(zipfile.ZipFile(tmp_path / "a.zip").namelist())

    run = studio.ask(write(PAGE, staged_game.changed("rise = 6", "rise = 1")), "Done.")
    assert ending(run) == (1, "failed", False) and "was beaten" in run.last["message"]
    shown = [image["name"] for image in run.events("message.note")[-1]["images"]]
    assert shown[:2] == ["stages.png", "stopped.png"] and "contact-sheet.png" not in shown
