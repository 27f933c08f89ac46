"""The gate asks for a player, and keeps a beaten game beaten.

Runs, files and the log are real. Only the browser is a stand-in, which reads these games: a page
names its `key` and `stages`, and a player or stored inputs win if they have that key.
"""

import json

import pytest
from playloom.runtime.engines.wins import read_stored_win
from playloom.runtime.operations.playtest import describe_pictures
from playloom.runtime.records.commands import Redo, Restore, Resume, Undo
from playloom.runtime.records.events import Note, PlaytestFinished, ToolFinished
from playloom.runtime.records.finding_codes import finding
from playloom.runtime.records.playtest import Playthrough, Report, Stage, verdict_of
from playloom.runtime.settings.project import load_project
from playloom.runtime.studio.history.versions import list_versions
from playloom.runtime.studio.projects import open_project
from playloom.runtime.studio.verify import verify
from playloom.runtime.studio.viewer import open_viewer

from tests.support.endpoint import call, error, together, write
from tests.support.runs import run_once
from tests.tui.stage import png

PAGE, PLAYER = "game/index.html", "playtests/player.js"
BEATEN, VERIFIED = ("completed", True, True), ("completed", True, False)
UNVERIFIED, FAILED = ("completed", False, False), ("failed", False, False)


def page(key="a", stages=("cave", "peak"), **more):
    return json.dumps({"key": key, "stages": stages, **more})


async def read_game(project, files, play):
    text = files["index.html"].read_text()
    game = json.loads(text if text.startswith("{") else page("starter"))
    findings = [finding("exception", "boom")] if game.get("throws") else []
    evidence, through = {"contact_sheet": png(), "phone": png()}, None
    if play.player:
        key, source = game["key"].encode(), play.player.source.encode()
        by_player = source == key and play.seed == 1
        won = by_player or play.stored == key
        through = Playthrough(
            beaten=won,
            seconds=250,
            stages=[Stage(name=name, seconds=125) for name in game["stages"]],
            stopped="" if won else "the player lost in the stage `cave`",
            out_of_time=source == b"slow" and not won,
            stored=won and not by_player,
        )
        findings += [] if by_player else [finding("player-lost", "It lost in the cave.")]
        kinds = ("stages", "stage-1", *(("phone-stages", "phone-stage-1") if won else ["stopped"]))
        evidence |= dict.fromkeys(kinds, png()) | {"playthrough": key if won else b""}
    for name, content in evidence.items():
        (play.out / name).write_bytes(content)
    return Report(
        verdict=verdict_of(findings),
        findings=findings,
        seed=play.seed,
        seconds=80,
        evidence={kind: kind for kind in evidence},
        playthrough=through,
    )


class Project:
    def __init__(self, studio):
        self.studio, self.write, self.bodies = studio, studio.write, []
        studio.endpoint.otherwise = lambda request: "Done."
        studio.configure("repairs = 1")

    async def ask(self, *replies):
        self.studio.endpoint.script(*replies)
        self.bodies = await run_once(self.studio.root, "local/scripted")
        end = self.bodies[-1]
        self.message = end.message
        if end.status == "completed":
            assert await self.status() == (end.verified, end.beaten)
        return end.status, end.verified, end.beaten

    @property
    def notes(self):
        return [b for b in self.bodies if isinstance(b, Note) and "cannot finish" in b.text]

    async def use(self, action):
        async with open_viewer(self.studio.root, in_process=True) as viewer:
            result = await action(viewer)
            await viewer.finish()
        return result

    async def send(self, command):
        await self.use(lambda viewer: viewer.send(command))

    async def status(self):
        status = await self.use(lambda viewer: viewer.status())
        return status.verified, status.beaten

    async def versions(self):
        found = await self.use(lambda viewer: list_versions(viewer.workspace, viewer.log))
        return [(version.verified, version.beaten) for version in found]

    async def errors(self):
        return [fault.code for fault in (await self.use(verify)).errors]


@pytest.fixture
def project(studio, monkeypatch):
    monkeypatch.setattr("playloom.runtime.engines.revision_checks.check", read_game)
    return Project(studio)


@pytest.fixture
async def beaten(project):
    project.studio.create()
    assert await project.ask(together(write(PAGE, page()), write(PLAYER, "a"))) == BEATEN
    assert not project.notes and project.message.endswith("It was beaten in 4:10, 2 stages.")
    return project


def remove(path):
    return call("delete_file", path=path)


async def test_a_new_game_is_sent_back_once_for_a_player_and_a_later_player_beats_it(project):
    project.studio.create()
    assert await project.ask(write(PAGE, page())) == VERIFIED
    assert [note.asks_for for note in project.notes] == ["player"]
    assert "not played to the end" in project.message
    assert await project.versions() == [(True, False)]
    assert await project.ask(write(PLAYER, "a")) == BEATEN
    assert await project.versions() == [(True, True)]
    await project.send(Undo())
    assert await project.status() == (True, False)


async def test_a_resumed_run_is_not_asked_for_a_player_again(project):
    project.studio.create()
    assert await project.ask(write(PAGE, page()), "Done.", error(400, "enough")) == FAILED
    await project.send(Resume())
    asked = await project.use(lambda viewer: viewer.log.bodies(Note, where={"asks_for": "player"}))
    assert len(asked) == 1 and await project.status() == (True, False)


async def test_a_losing_player_is_sent_back_and_leaves_the_repairs_for_errors(project):
    project.studio.create()
    game = together(write(PAGE, page()), write(PLAYER, "wrong"))
    broken, mended = write(PAGE, page(throws=True)), write(PAGE, page())
    assert await project.ask(game, "Done.", broken, "Done.", mended) == VERIFIED
    lost, fault = project.notes
    assert "It lost in the cave" in lost.text and "boom" in fault.text
    assert [image.name for image in lost.images] == ["stages", "stopped", "phone"]
    assert "contact_sheet" in [image.name for image in fault.images]
    assert "not beaten: the player lost in the stage `cave`" in project.message
    assert await project.ask(write("game/a.txt", "a")) == VERIFIED and not project.notes
    assert await project.ask(write(PLAYER, "still wrong")) == VERIFIED and len(project.notes) == 1


async def test_a_game_that_was_beaten_must_stay_so(beaten):
    assert await beaten.ask(write(PAGE, page("b"))) == FAILED
    assert "no-longer-beaten" in beaten.notes[0].text and "`cave`" in beaten.message
    assert await beaten.status() == (False, False) and await beaten.errors() == ["no-longer-beaten"]
    assert await beaten.ask(write(PLAYER, "b")) == BEATEN
    assert await beaten.versions() == [(True, True), (True, True)]


@pytest.mark.parametrize(
    "dodge",
    [
        remove(PLAYER),
        call("run_command", command="mv playtests elsewhere"),
        call("run_command", command=f"mv {PLAYER} p.js && ln -s ../p.js {PLAYER}"),
    ],
)
async def test_an_agent_that_removes_the_player_gets_nowhere(project, dodge):
    project.studio.create({PAGE: page()})
    assert await project.errors() == []  # so that a pass with no player is in the cache
    assert await project.ask(write(PLAYER, "a")) == BEATEN
    assert await project.ask(dodge) == FAILED and "was removed" in project.message
    assert await project.status() == (False, False)
    assert await project.ask(write(PAGE, page("b"))) == FAILED
    await project.send(Undo())
    await project.send(Undo())
    assert await project.status() == (True, True)


async def test_the_user_may_remove_the_player_even_after_an_agent_did(beaten):
    assert await beaten.ask(remove(PLAYER)) == FAILED
    await beaten.send(Undo())
    await beaten.send(Redo())
    assert await beaten.errors() == ["no-longer-beaten"]
    await beaten.send(Undo())
    (beaten.studio.root / PLAYER).unlink()
    assert await beaten.status() == (True, False) and await beaten.errors() == []
    assert await beaten.ask(write(PAGE, page("b"))) == VERIFIED and not beaten.notes


async def test_a_weakened_player_excuses_nothing(beaten):
    assert await beaten.ask(write(PLAYER, "")) == BEATEN
    assert len(beaten.notes) == 1 and "its player no longer wins" in beaten.message
    assert await beaten.ask(write(PAGE, page("b"))) == FAILED
    assert await beaten.ask(write(PLAYER, "slow")) == UNVERIFIED
    assert "time ran out" in beaten.message


async def test_the_users_own_edit_is_blamed_only_if_it_lost_the_win(beaten):
    beaten.write(PAGE, page("mine"))
    assert await beaten.ask(write("game/a.txt", "a")) == UNVERIFIED
    assert "came with your own files" in beaten.message and not beaten.notes
    assert await beaten.ask(write("game/b.txt", "b")) == UNVERIFIED
    assert await beaten.ask(write(PLAYER, "mine")) == BEATEN
    assert await beaten.ask(write(PAGE, page("b"))) == FAILED


async def test_todays_player_does_not_put_our_fault_on_the_user(beaten):
    beaten.write(PAGE, page("mine"))
    beaten.write(PLAYER, "mine")
    assert await beaten.ask(together(write(PAGE, page("b")), write(PLAYER, ""))) == FAILED


async def test_a_revision_from_before_the_first_win_need_not_be_beaten(project):
    project.studio.create({PAGE: page("old")})
    await project.errors()
    assert await project.ask(together(write(PAGE, page()), write(PLAYER, "a"))) == BEATEN
    await project.send(Restore(number=1))
    assert await project.errors() == [] and await project.status() == (True, False)


async def test_a_new_game_owes_nothing_to_the_one_that_it_replaced(beaten):
    start = call("start_game", starter="bare", idea="a dot")
    assert await beaten.ask(remove(PAGE), start, write(PLAYER, "wrong")) == VERIFIED
    assert [note.asks_for for note in beaten.notes] == ["win"]
    assert await beaten.ask(write("game/a.txt", "a")) == VERIFIED
    await beaten.send(Undo())
    await beaten.send(Undo())
    assert await beaten.ask(write(PAGE, page("b"))) == FAILED


async def test_a_loss_on_another_seed_does_not_outvote_a_win(beaten):
    assert await beaten.ask(write(PAGE, page(more=1)), call("playtest", seed=7)) == BEATEN


async def test_a_win_that_lost_stages_is_told_to_the_model_and_the_user(beaten):
    short, shorter = write(PAGE, page(stages=["peak"])), write(PAGE, page(stages=["peak"], more=1))
    assert await beaten.ask(short, call("playtest"), shorter) == BEATEN
    [played] = [b for b in beaten.bodies if isinstance(b, ToolFinished) and b.name == "playtest"]
    told = "The last win went through `cave`, and this one does not."
    assert told in played.output and told in beaten.message
    assert [image.name for image in played.images] == ["stages", "phone-stages", "phone"]
    result = next(body for body in beaten.bodies if isinstance(body, PlaytestFinished))
    assert describe_pictures(result.report) in played.output
    assert not {"stage-1", "phone-stage-1"} & {*result.images, *result.report.evidence}


@pytest.mark.parametrize("path", [PLAYER, f"playloom/{PLAYER}"])
async def test_where_the_game_is_the_root_its_player_is_no_part_of_it(project, path):
    project.write("index.html", page())
    open_project(project.studio.root)
    before = (await project.use(lambda viewer: viewer.status())).revision
    task = call("delegate", role="coder", task="write a player", acceptance=["it wins"])
    assert await project.ask(task, write(path, "a")) == BEATEN
    assert project.bodies[-1].revision == before


async def test_the_stored_win_is_read_without_touching_the_project(beaten):
    def files():
        return {path: path.stat().st_mtime_ns for path in beaten.studio.root.rglob("*")}

    before = files()
    assert await read_stored_win(load_project(beaten.studio.root)) == b"a" and files() == before
    (beaten.studio.root / ".playloom/state.db").write_text("damaged")
    assert await read_stored_win(load_project(beaten.studio.root)) is None
