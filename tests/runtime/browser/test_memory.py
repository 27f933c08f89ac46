"""Memory is a fault only when it grows without end, or endangers the machine."""

import pytest
from playloom.runtime.browser import memory
from playloom.runtime.browser.watchdog import GameAborted

pytestmark = pytest.mark.asyncio(loop_scope="module")
PICTURES = """<script>const pictures = [];
function loadPicture() {
  const pen = new OffscreenCanvas(2048, 2048).getContext("2d");
  pen.fillRect(0, 0, 2048, 2048);
  pen.getImageData(0, 0, 1, 1);
  pictures.push(pen);
}
%s</script>"""
PRELOADS = PICTURES % "for (let i = 0; i < 24; i++) setTimeout(loadPicture, i * 400);"


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    """A picture takes 16 MB, and an empty tab about 100."""
    monkeypatch.setattr(memory, "LARGE_BYTES", 350 << 20)
    monkeypatch.setattr(memory, "RISE_BYTES", 30 << 20)
    monkeypatch.setattr(memory, "MAX_BYTES", 800 << 20)


async def test_a_game_that_preloads_large_pictures_plays_on_and_loads_again(tester, game):
    async with tester.open(game(PRELOADS)) as page:
        for _ in range(3):
            await page.run(*["wait 1"] * 35)
            assert await page.evaluate("pictures.length") == 24
            assert page.faults.findings == []
            await page.load()


async def test_memory_that_keeps_growing_is_reported_before_it_is_a_danger(tester, game):
    async with tester.open(game(PICTURES % "setInterval(loadPicture, 1500)")) as page:
        with pytest.raises(GameAborted):
            await page.run(*["wait 1"] * 60)
    [fault] = page.faults.findings
    assert (fault.code, "grows" in fault.message) == ("out-of-memory", True)


async def test_a_tab_is_not_blamed_for_anothers_memory(tester, game, monkeypatch):
    async with tester.open(game(PRELOADS)) as large:
        small = await large.open_second_tab()
        await small.load()
        await large.run("wait 10")
        monkeypatch.setattr(memory, "MIN_FREE_BYTES", 1 << 60)
        await small.run("wait 0.1")
        with pytest.raises(GameAborted):
            await large.run("wait 0.1")
    assert (small.faults.findings, large.faults.findings[0].code) == ([], "out-of-memory")
