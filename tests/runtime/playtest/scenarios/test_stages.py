"""Starting at a stage of the playthrough."""

import json

import pytest
from playloom.runtime.playtest.playthrough.known_inputs import known_inputs
from playloom.runtime.playtest.playthrough.player import Player
from playloom.runtime.playtest.playthrough.player_run import PlayerRun
from playloom.runtime.playtest.playthrough.recording import dump_recordings
from playloom.runtime.playtest.scenarios import scenario_file
from playloom.runtime.playtest.scenarios.stages import Stages
from playloom.runtime.workspace.file_lists import saved_scenarios

from tests.support.staged_game import PAGE, PLAYER, changed

pytestmark = pytest.mark.asyncio(loop_scope="module")


def stages_of(source=PLAYER):
    return Stages(Player("player.js", source))


async def replay(tester, files, stages, stage, *steps, **more):
    scenario = scenario_file.check({"stage": stage, "steps": steps, **more})
    return await tester.replay(files, scenario, stages=stages)


async def test_a_stage_begins_with_no_key_held_and_the_player_runs_once(tester, game, monkeypatch):
    runs, run = [], PlayerRun.run
    monkeypatch.setattr(PlayerRun, "run", lambda *given: runs.append(given[2]) or run(*given))
    files, stages = game(PAGE), stages_of()
    at_rest = ("wait 1", "expect state x == 20")
    for stage, steps, screen in [
        (" CAVE ", (*at_rest, "expect state stage == cave"), "desktop"),
        ("End", ("expect state result == won",), "desktop"),
        ("peak", (*at_rest, "expect state score == 20", "js innerWidth"), "phone"),
    ]:
        report = await replay(tester, files, stages, stage, *steps, screen=screen)
        assert report.findings == ()
    assert "gave 390" in report.summary
    [fault] = (await replay(tester, files, stages, "moon")).findings
    assert "no stage `moon`. Its stages: meadow, cave, peak." in fault.message
    assert runs == ["desktop", "phone"]


async def test_the_end_is_where_a_failing_player_stopped(tester, game):
    throws = "if (state.stage === 'cave' && state.x > 60) throw Error('lost my way');\nconst near"
    files, stages = game(PAGE), stages_of(changed("const near", throws, PLAYER))
    there = ("expect state stage == cave", "expect state x == 62")
    assert (await replay(tester, files, stages, "end", *there)).findings == ()
    [fault] = (await replay(tester, files, stages, "peak")).findings
    assert "meadow, cave." in fault.message and "lost my way" in fault.message


async def test_a_stored_win_is_used_unless_the_player_has_changed(tester, game):
    files, player = game(PAGE), Player("player.js", PLAYER)
    async with tester.site(files, "index.html") as site:
        recording, _ = await known_inputs(site, player, {})
    stored = dump_recordings({"desktop": recording})
    files = game(changed("x: player.x, pit,", "x: player.x,"))  # The player cannot see the pit.
    for source, result in ((PLAYER, "won"), (f"{PLAYER}// edited", "lost")):
        stages = Stages(Player("player.js", source), stored)
        report = await replay(tester, files, stages, "end", f"expect state result == {result}")
        assert (report.verdict, report.findings) == ("pass", ())


async def test_a_stage_out_of_reach_says_why(tester, game):
    cheat = stages_of("window.player = () => { level = 2; result = 'won'; return {}; };")
    [fault] = (await replay(tester, game(PAGE), cheat, "peak")).findings
    assert "in a fresh page the player's inputs go differently" in fault.message
    [fault] = (await replay(tester, game(PAGE), Stages(), "peak")).findings
    assert "with no player.js" in fault.message
    broken = game(changed("score += 10;", "scoer += 10;"))
    report = await replay(tester, broken, stages_of(), "peak")
    assert "on the way: Uncaught ReferenceError: scoer" in report.findings[-1].message


@pytest.mark.slow
async def test_a_playtest_plays_scenarios_from_their_stage(tester, game, tmp_path):
    folder = tmp_path / "playtests"
    (folder / "pinned").mkdir(parents=True)
    for name, stage in {"holds": "cave", "gone": "moon", "pinned/gone": 7}.items():
        scenario = {"stage": stage, "steps": ["expect state score == 10"]}
        (folder / f"{name}.json").write_text(json.dumps(scenario))
    player = Player("player.js", PLAYER)
    report = await tester.play(game(PAGE), scenarios=saved_scenarios(folder), player=player)
    missed = {fault.code: fault.message for fault in report.findings if "scenario" in fault.code}
    assert "no stage `7`" in missed["pinned-scenario"]
    assert "no stage `moon`" in missed["scenario-missed"]
    assert "1 saved scenario held." in report.summary
