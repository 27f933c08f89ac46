"""A playtest that runs out of time still reports, and says what it left out."""

import asyncio
import json

import pytest
from playloom.runtime.playtest import full_playtest
from playloom.runtime.playtest.explore.blind_play import BlindPlay
from playloom.runtime.playtest.scenarios.runner import ScenarioRunner

from tests.support.games import GOOD

pytestmark = pytest.mark.asyncio(loop_scope="module")
LATER = "the later part of blind play"


@pytest.fixture
def run_out_after(monkeypatch):
    """The play stalls once a method has run, and its time is then up."""
    waits = []

    async def finishes_by(deadline, work):
        stalled = asyncio.Event()
        waits.append(stalled)
        task, stall = asyncio.create_task(work), asyncio.create_task(stalled.wait())
        await asyncio.wait([task, stall], return_when=asyncio.FIRST_COMPLETED)
        stall.cancel()
        return await finishes(0, outcome(task))

    async def outcome(task):
        await task

    def patch(owner, name):
        method = getattr(owner, name)

        async def then_stall(*values):
            await method(*values)
            waits[-1].set()
            await asyncio.Future()

        monkeypatch.setattr(owner, name, then_stall)

    finishes = full_playtest._finishes_by
    monkeypatch.setattr(full_playtest, "_finishes_by", finishes_by)
    return patch


async def test_a_game_that_never_gets_going_is_inconclusive(tester, game, monkeypatch):
    monkeypatch.setattr(full_playtest, "PLAY_SECONDS", 1)
    report = await tester.play(game("<script>for (;;);</script>"))
    assert (report.verdict, report.findings) == ("inconclusive", ())
    assert report.not_reached[0] == "whether its controls work"
    assert "Time ran out, so not judged: whether its controls work" in report.summary


@pytest.mark.parametrize(("script", "verdict"), [("", "pass"), ("<script>null.x</script>", "fail")])
async def test_what_was_found_in_time_counts(
    tester, game, run_out_after, tmp_path, script, verdict
):
    run_out_after(BlindPlay, "find_controls")
    report = await tester.play(game(GOOD + script), out=tmp_path / "out")
    assert (report.verdict, report.not_reached[:2]) == (verdict, (LATER, "a phone's screen"))
    assert {"screenshot", "contact_sheet", "trace"} <= report.evidence.keys()
    assert json.loads((tmp_path / "out/trace.json").read_text())["steps"]


async def test_blind_play_is_shortened_before_it_is_cut_off(tester, game, monkeypatch):
    monkeypatch.setattr(full_playtest, "_LAST_PHASES_SHARE", 1)
    report = await tester.play(game(GOOD))
    assert (report.verdict, report.not_reached[0]) == ("pass", LATER)
    assert report.seconds < 30
    assert "a phone's screen" not in report.not_reached


@pytest.mark.parametrize(("folder", "verdict"), [("", "pass"), ("pinned", "inconclusive")])
async def test_only_a_pinned_scenario_must_be_played(
    tester, game, run_out_after, tmp_path, folder, verdict
):
    run_out_after(BlindPlay, "find_controls")
    run_out_after(ScenarioRunner, "run")
    paths = [tmp_path / "playtests/a.json", tmp_path / "playtests" / folder / "b.json"]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text('{"steps": ["wait 1"]}')
    report = await tester.play(game(GOOD), scenarios=paths)
    assert report.verdict == verdict
    assert {"the scenario a.json", "the scenario b.json"} < set(report.not_reached)
