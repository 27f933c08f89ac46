"""Every starter, in a real browser."""

import asyncio
import io
import zipfile

import pytest
from playloom.runtime.browser.page import open_page
from playloom.runtime.playtest.playthrough.player_run import PlayerRun
from playloom.runtime.starters.catalogue import bare_starter, starters

from tests.runtime.starters.playing import build, player

pytestmark = pytest.mark.browser
every_starter = pytest.mark.parametrize("name", starters())
# Whoever does nothing is safe for ever in these, so they need a careless player.
CARELESS = {
    "platformer": "['ArrowRight', ...(K.time % 1.5 < 0.5 ? ['Space'] : [])]",
    "match": "((game.moves = Math.min(game.moves, 1)), careful(s))",
}
LOSES_FIRST = """
const careful = window.player;
let lost = false;
window.player = (s) => ((lost ||= s.result === "lost") || !s.stage || s.menu ? careful(s) : %s);
"""
WATCHES_DRAWING = """
const [render, rules] = [K.render, () => JSON.stringify([game, K.camera, K.time])];
K.render = () => {
  const before = rules();
  render();
  if (rules() !== before) throw new Error("Drawing changed what the rules read.");
};
"""


@every_starter
async def test_its_player_plays_again_after_a_loss_and_wins_every_stage(tester, games, name):
    script = player(name, LOSES_FIRST % CARELESS.get(name, "[]") + WATCHES_DRAWING)
    async with tester.site(games[name], "index.html") as site, open_page(site) as page:
        run = PlayerRun(page, script)
        stop = await run.run(1, "phone", asyncio.get_running_loop().time() + 300)
        marks = run.progress.marks
        assert stop.cause == "won" and not page.faults.findings
        assert marks[0].stage is None and "lost" in [mark.result for mark in marks]
        assert [stage.name for stage in run.progress.stages()] == [*run.progress.declared]
        lost = next(mark for mark in marks if mark.result == "lost")
        assert marks[-1].frame - lost.frame > 60 * 60

        await page.run("wait 2")
        state = await page.state()
        assert [state[key] for key in ("menu", "options", "selected")] == [
            "won", ["again", "home"], "again",
        ]  # fmt: skip
        assert await page.evaluate("K.scores()[0]") == state["score"]
        await page.run("press Enter", "wait 0.2")
        state = await page.state()
        assert (state["result"], state["score"]) == (None, 0)


@every_starter
async def test_it_is_beaten_and_passes_the_playtest_with_no_warning(tester, games, name):
    report = await tester.play(games[name], player=player(name))
    assert (report.verdict, list(report.findings)) == ("pass", [])
    assert report.playthrough.beaten


async def test_the_bare_kit_starts_and_moves(tester, tmp_path):
    async with tester.open(build("a fox", tmp_path, bare_starter())) as page:
        await page.run("press Enter", "wait 0.2")
        before = await page.state()
        await page.run("press ArrowLeft 0.5")
        assert (await page.state())["x"] < before["x"] - 100
        assert not any(f.is_error for f in page.faults.findings)


@every_starter
def test_it_packages_under_a_megabyte(games, name):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, path in games[name].items():
            archive.write(path, member)
    assert buffer.tell() < 1_000_000
