"""No byte that the user made is destroyed without a stored copy or their yes."""

import json
import os
import resource
import shutil
import sqlite3
import sys
import threading
from contextlib import closing

import pytest
from playloom.runtime.records.commands import Redo, Send, Undo
from playloom.runtime.records.errors import PlayloomError
from playloom.runtime.records.events import RunFinished, ToolFinished
from playloom.runtime.studio.viewer import open_viewer
from playloom.runtime.workspace.storage import staging
from playloom.runtime.workspace.tracking import checkpoints, tracer

from tests.support.endpoint import call, together, write
from tests.support.games import GOOD, NO_PLAYER
from tests.support.safekeeping import on_disk
from tests.support.studio import wait_until
from tests.tui.driver import using

MINE = {
    ".gitignore": "raw/\n",
    "raw/hero.psd": "layers",
    "server/app.js": "app",
    "server/.env": "TOKEN=mine",
    "server/node_modules/lib/index.js": "installed",
    "server/.git/HEAD": "ref",
    "server/pyvenv.cfg": "home = /usr/bin",
    "exports/old.zip": "zip",
}
COMMANDS = [
    "rm -rf raw exports",
    "mkdir art; mv raw/hero.psd art/",
    "mv server backend",
    "cd raw; echo x > ../raw/./hero.psd; chmod 600 ../run.sh",
    "ln -s $PWD/raw /tmp/link; : > /tmp/link/hero.psd; echo hidden > /dev/stdout",
    "rm link run.sh; mkdir run.sh; ln -s raw run.sh/again",
    "mv caf* cafe.txt",
    "cp -al raw copy; echo x > copy/hero.psd",
    "rm server/app.js",
]


def create(studio):
    studio.create(MINE | {"run.sh": "#!/bin/sh", os.fsdecode(b"caf\xe9.txt"): "odd"})
    (studio.root / "run.sh").chmod(0o755)
    (studio.root / "link").symlink_to("raw/hero.psd")
    return on_disk(studio.root)


async def run_in_process(viewer):
    await viewer.send(Send(text="work"))
    await viewer.finish()
    assert (await viewer.log.latest(RunFinished)).status == "completed"


@pytest.mark.parametrize("traced", [True, False])
@pytest.mark.parametrize("command", COMMANDS)
async def test_whatever_a_command_does_is_undone_and_redone(studio, monkeypatch, command, traced):
    assert tracer.can_trace()
    monkeypatch.setattr(tracer, "can_trace", lambda: traced)
    before = create(studio)
    studio.endpoint.script(call("run_command", command=command), "Done.")
    async with open_viewer(studio.root, in_process=True) as viewer:
        await run_in_process(viewer)
        assert (await viewer.log.latest(ToolFinished)).ok
        assert (after := on_disk(studio.root)) != before
        await viewer.send(Undo())
        assert on_disk(studio.root) == before
        await viewer.send(Redo())
        assert on_disk(studio.root) == after


def test_a_package_that_the_user_patched_is_stored_and_the_rest_is_not(studio):
    studio.create({f"node_modules/{name}": "x" for name in ("a/plain.js", ".package-lock.json")})
    for file in (studio.root / "node_modules").rglob("*"):
        os.utime(file, (1, 1))
    studio.write("node_modules/a/patched.js", "mine")
    reinstall = "rm -rf node_modules; mkdir -p node_modules/b; echo new > node_modules/b/b.js"
    studio.ask(call("run_command", command=f"{reinstall}; chmod +x node_modules/b/*"), "Done.")
    assert studio.run("undo", "--json").json["files"] == ["node_modules/a/patched.js"]
    assert studio.read("node_modules/a/patched.js") == "mine"


def test_a_file_past_the_games_limit_is_stored_when_a_command_deletes_it(studio):
    studio.create({"film.mov": "start"})
    os.truncate(studio.root / "film.mov", 201 << 20)
    studio.ask(call("run_command", command="rm film.mov"), "Done.")
    assert not (studio.root / "film.mov").exists() and studio.run("undo").returncode == 0
    assert (studio.root / "film.mov").stat().st_size == 201 << 20


async def test_untraced_work_needs_a_yes_for_what_cannot_be_stored(studio, monkeypatch):
    monkeypatch.setattr(tracer, "can_trace", lambda: False)
    monkeypatch.setattr(checkpoints, "MAX_BYTES", 1000)
    studio.create({"big.psd": "x" * 2000})
    studio.endpoint.script(call("run_command", command="rm big.psd"), "Done.")
    async with open_viewer(studio.root, in_process=True) as viewer:
        await run_in_process(viewer)
    assert "no stored copy of 1 file" in studio.endpoint.told() and studio.read("big.psd")


def test_file_tools_move_and_delete_whole_folders_and_links_themselves(studio):
    before = create(studio)
    steps = together(
        call("move_file", path="raw", to="originals"),
        call("move_file", path="server", to="backend"),
        call("move_file", path="run.sh", to="bin/run.sh"),
        call("delete_file", path="exports"),
    )
    run = studio.ask(call("delete_file", path="link"), steps, "Done.")
    assert all(event["ok"] for event in run.events("tool.finished"))
    assert "TOKEN=mine" not in run.stdout
    after = on_disk(studio.root)
    assert after["originals/hero.psd"] == before["raw/hero.psd"]
    assert (
        after["bin/run.sh"] == before["run.sh"] and after["backend/.env"] == before["server/.env"]
    )
    assert not {"raw", "server", "exports", "link"} & set(os.listdir(studio.root))
    assert (studio.run("undo").returncode, on_disk(studio.root)) == (0, before)


def test_undo_gives_back_a_mode_and_keeps_one_that_the_user_set_since(studio):
    studio.create({"private.txt": "a", "edited.sh": "b"})
    (studio.root / "private.txt").chmod(0o600)
    studio.ask(together(call("delete_file", path="private.txt"), write("edited.sh", "c")), "Done.")
    (studio.root / "edited.sh").chmod(0o750)
    studio.run("undo")
    files = on_disk(studio.root)
    assert (files["private.txt"], files["edited.sh"]) == ((b"a", 0o100600), (b"b", 0o100750))


def save_during(studio, command, files):
    wait = "touch waiting; while [ -e waiting ]; do sleep 0.02; done"
    studio.endpoint.script(call("run_command", command=f"{command}; {wait}"), "Done.")
    child = studio.start("ask", "work")
    wait_until((studio.root / "waiting").exists)
    for name, text in files.items():
        studio.write(name, text)
    (studio.root / "waiting").unlink()
    assert child.wait(60) == 0


def test_undo_spares_what_the_user_saved_while_a_command_ran(studio):
    studio.create({"notes.txt": "old", "read.txt": "old"})
    saved = {"notes.txt": "saved", "new.txt": "saved", "read.txt": "saved"}
    save_during(studio, "echo x > made.txt; : <> read.txt", saved)
    assert studio.run("undo", "--json").json["files"] == ["made.txt"]
    assert {name: studio.read(name) for name in saved} == saved


@pytest.mark.parametrize(
    "command",
    [
        "echo command > both.txt",
        "(echo command > both.txt; while :; do :; done) & sleep 1",
    ],
)
def test_a_file_that_both_wrote_is_undone_only_at_the_users_word(studio, command):
    studio.create({"both.txt": "first"})
    save_during(studio, command, {"both.txt": "saved"})
    refused = studio.run("undo")
    assert (refused.returncode, studio.read("both.txt")) == (1, "saved")
    assert "both.txt" in refused.stderr and "undo --anyway" in refused.stderr
    assert (studio.run("undo", "--anyway").returncode, studio.read("both.txt")) == (0, "first")
    assert (studio.run("redo").returncode, studio.read("both.txt")) == (0, "saved")


def test_going_back_anyway_stops_at_what_the_user_saved_in_the_middle_of_the_run(studio):
    def user_saves(request):
        studio.write("a.txt", "saved")
        return call("run_command", command="echo two > a.txt")

    studio.create({"a.txt": "first"}).ask(write("a.txt", "one"), user_saves, "Done.")
    assert [studio.run("undo", *flags).returncode for flags in ([], ["--anyway"])] == [1, 0]
    assert studio.read("a.txt") == "saved"


def test_a_file_that_a_job_holds_open_is_undone_after_a_tool_has_edited_it(studio):
    start = call("background", action="start", text="exec 3>>a.txt; echo job >&3; sleep 600")
    studio.create({"a.txt": "first\n"})

    def edit(request):
        wait_until(lambda: "job" in studio.read("a.txt"))
        return call("edit_file", path="a.txt", old="first", new="tool")

    studio.ask(start, edit, "Done.")
    assert (studio.run("undo").returncode, studio.read("a.txt")) == (0, "first\n")


def test_a_damaged_record_of_a_command_blocks_nothing(studio):
    studio.create().ask(write("a.txt", "a"), "Done.")
    studio.write(".playloom/commands/1.jsonl", "\0\0\0\n")
    studio.write("game/huge.bin", "")
    os.truncate(studio.root / "game/huge.bin", 201 << 20)
    assert studio.run("undo", "--json").json["files"] == ["a.txt"]
    assert (studio.root / ".playloom/commands/1.damaged").exists()


def test_a_long_running_command_is_undone_too(studio):
    def user_saves(request):
        wait_until(lambda: not (studio.root / "raw").exists())
        studio.write("mine.txt", "saved")
        return write("log.txt", "then a tool")

    before = create(studio)
    start = call("background", action="start", text="echo x > log.txt; rm -rf raw; sleep 600")
    studio.ask(start, call("read_file", path="log.txt"), user_saves, "Done.")
    assert studio.read("log.txt") == "then a tool" and studio.run("undo").returncode == 0
    assert studio.read("mine.txt") == "saved"
    (studio.root / "mine.txt").unlink()
    assert on_disk(studio.root) == before


# It reports one tool call, and then thinks until the user has saved.
AGENT = """
import json, os, pathlib, shutil, sys, time
def send(**message): print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)
def report(kind, status):
    update = {"sessionUpdate": kind, "toolCallId": "1", "title": "rm", "status": status}
    send(method="session/update", params={"sessionId": "s", "update": update})
for line in sys.stdin:
    ask = json.loads(line)
    if ask.get("method") == "session/prompt":
        report("tool_call", "in_progress")
        shutil.rmtree("raw")
        report("tool_call_update", "completed")
        while not os.path.exists("mine.txt"): time.sleep(0.02)
    result = {"protocolVersion": 1, "sessionId": "s", "stopReason": "end_turn"}
    if "id" in ask: send(id=ask["id"], result=result)
"""


def test_an_external_agents_work_is_told_from_the_users_by_its_reports(studio):
    studio.configure(tables=f"[agents.mine]\ncommand = {json.dumps([sys.executable, '-c', AGENT])}")
    create(studio)
    child = studio.start("ask", "work", "--model", "agent/mine", "--json")
    next(line for line in child.stdout if '"tool.finished"' in line)
    threading.Timer(1, studio.write, ["mine.txt", "saved"]).start()
    assert child.wait(60) == 0
    assert studio.run("undo", "--json").json["files"] == ["raw/hero.psd"]
    assert (studio.read("mine.txt"), studio.read("raw/hero.psd")) == ("saved", "layers")


def two_versions(studio):
    studio.create()
    game = {"index.html": GOOD, "balance.json": '{"speed": 1}', "notes.txt": "a\n\nb\n"}
    studio.ask(together(*(write(f"game/{n}", text) for n, text in game.items())), *NO_PLAYER)
    studio.write("game/mine.txt", "by hand")
    studio.write("game/notes.txt", "a\n\nmine\n")
    edit = call("edit_file", path="game/notes.txt", old="a", new="A")
    assert studio.ask(edit, "Done.", text="shout").last["verified"]


def test_undoing_one_version_keeps_what_the_user_did_before_its_run(studio):
    two_versions(studio)
    assert "version 2, “shout”" in studio.run("undo", "--only", "2").stdout
    assert (studio.read("game/mine.txt"), studio.read("game/notes.txt")) == (
        "by hand",
        "a\n\nmine\n",
    )


async def test_after_tuning_a_runs_row_undoes_that_run_and_each_undo_has_a_name(studio):
    two_versions(studio)
    studio.run("tune", "speed=7")
    assert "“Tuned speed to 7”" in studio.run("undo").stdout
    assert "“Tuned speed to 7”" in studio.run("redo").stdout
    async with using(studio.root) as user:
        user.press("f2")
        await user.sees("Runs", "not saved as a version")
        user.press("end", "up")
        await user.sees("─ shout ─")
        user.press("u")
        await user.sees("Only this change", "Tuned speed to 7")
        user.press("enter")
        await user.sees("Undid “shout”")
    assert studio.read("game/notes.txt") == "a\n\nmine\n" and "7" in studio.read(
        "game/balance.json"
    )


def two_runs(studio):
    studio.create({"a.txt": "small", "b.txt": "x" * 3_000_000}).ask(write("first.txt", "1"), "Ok.")
    before = on_disk(studio.root)
    studio.ask(together(write("a.txt", "new"), write("b.txt", "new")), "Ok.")
    return before, on_disk(studio.root)


def test_an_undo_that_meets_a_full_disk_changes_nothing(studio):
    before, after = two_runs(studio)
    limit = (2_000_000, 2_000_000)
    full = studio.run("undo", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
    assert (full.returncode, "disk is full" in full.stderr, on_disk(studio.root)) == (
        1,
        True,
        after,
    )
    assert (studio.run("undo").returncode, on_disk(studio.root)) == (0, before)


async def test_an_undo_that_fails_midway_is_finished_by_trying_again(studio, monkeypatch):
    def fail_once_begun(draft, target):
        if target.name == "b.txt":
            raise OSError(28, "No space left on device")
        os.replace(draft, target)

    before, _ = two_runs(studio)
    monkeypatch.setattr(staging.shutil, "move", fail_once_begun)
    async with open_viewer(studio.root, in_process=True) as viewer:
        with pytest.raises(PlayloomError, match="disk is full"):
            await viewer.send(Undo())
    assert (studio.run("undo").returncode, on_disk(studio.root)) == (0, before)
    assert studio.run("undo", "--json").json["files"] == ["first.txt"]


def test_an_emptied_stored_file_heals_from_the_one_on_disk(studio):
    studio.create({"game/index.html": GOOD, "game/big.txt": "x" * 400_000})
    revision = studio.status()["revision"]
    for file in studio.root.glob(".playloom/objects/*/*"):
        file.write_bytes(b"")
    assert studio.run("verify").returncode == 0 and studio.status()["revision"] == revision
    shutil.rmtree(studio.root / "game")
    assert studio.run("restore", "1").returncode == 0
    assert (studio.read("game/index.html"), len(studio.read("game/big.txt"))) == (GOOD, 400_000)


@pytest.mark.parametrize("lose", [lambda file: file.write_bytes(b""), lambda file: file.unlink()])
def test_a_lost_history_is_reported_and_its_stored_files_are_not_cleaned(studio, lose):
    studio.create({"a.txt": "mine"}).ask(write("a.txt", "new"), "Done.")
    stored = set(studio.root.glob(".playloom/objects/*/*"))
    for file in stored:
        os.utime(file, (0, 0))
    lose(studio.root / ".playloom/state.db")
    status = studio.run("status")
    assert (status.returncode, "damaged or lost" in status.stderr) == (1, True)
    assert studio.run("clean").returncode == 2 and all(file.exists() for file in stored)
    assert studio.ask("Hello.").returncode == 0


def test_a_copied_history_cannot_make_undo_reach_outside_the_project(studio, tmp_path):
    studio.create({"a.txt": "old"}).ask(write("a.txt", "new"), "Done.")
    (tmp_path / "a.txt").write_text("new")
    with closing(sqlite3.connect(studio.root / ".playloom/state.db")) as db, db:
        db.execute("UPDATE events SET payload = replace(payload, '\"a.txt', '\"../a.txt')")
    assert studio.run("undo", "--anyway").returncode == 1
    assert (tmp_path / "a.txt").read_text() == "new"
