"""Balance from the command line, an agent, MCP and the app."""

import pytest
from PIL import Image

from tests.support.endpoint import call
from tests.support.mcp_client import mcp_text
from tests.support.studio import playloom
from tests.tui.driver import using

IDLE = """<!doctype html><meta charset=utf-8><p>Wait</p><script>
gameState = () => ({ stage: "等待", result: performance.now() > 2500 ? "won" : null });
</script>"""
FILES = {"game/index.html": IDLE, "playtests/player.js": "window.player = () => [];"}
ROW = "等待 | 1/1 0.0 0:02 | 1/1 0.0 0:02 | 1/1 0.0 0:02"


def test_with_no_player_it_says_what_to_write(tmp_path):
    (tmp_path / "index.html").write_text(IDLE)
    run = playloom("balance", tmp_path)
    assert run.returncode == 2 and "Write playtests/player.js" in run.stderr


@pytest.mark.browser
def test_the_command_advises_and_writes_the_plot(tmp_path):
    (tmp_path / "index.html").write_text(IDLE)
    (player := tmp_path / "bot.js").write_text(FILES["playtests/player.js"])
    options = ("--player", player, "--seeds", "1", "--out", tmp_path / ".out", "--json")
    run = playloom("balance", tmp_path, *options)
    assert (run.returncode, [f["code"] for f in run.json["findings"]]) == (0, ["wins-idle"])
    assert run.json["stages"][0]["skills"]["novice"]["wins"] == 1
    assert Image.open(tmp_path / ".out" / run.json["plot"]).format == "PNG"


@pytest.mark.browser
@pytest.mark.slow
async def test_the_balancer_and_mcp_get_the_table(studio):
    task = call("delegate", role="balancer", task="Measure", acceptance=[])
    studio.create(FILES).ask(task, call("balance", seeds=1), "Measured.", "Done.")
    assert ROW in studio.endpoint.told(2)
    assert ROW in await mcp_text(studio.root, "balance", seeds=1)


@pytest.mark.browser
@pytest.mark.slow
async def test_the_app_shows_the_bars_and_the_plot(studio):
    async with using(studio.create(FILES).root) as user:
        user.send("/balance")
        await user.sees("doing nothing wins", "■■■■■■■■■■   5/5")
        user.press("p")
        await user.no_longer_sees("5/5")
        assert user.app.screen.query_one("Picture").size.height > 10
