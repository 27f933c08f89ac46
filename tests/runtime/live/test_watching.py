import asyncio
import io
import math
from contextlib import asynccontextmanager

import pytest
from PIL import Image
from playloom.runtime.graphics.bitmaps import Encoding
from playloom.runtime.graphics.sizing import frame
from playloom.runtime.live.game import Viewport
from playloom.runtime.live.terminal_keys import find_key
from playloom.runtime.live.watching.speed import Pacer, faster, parse_speed, slower
from playloom.runtime.live.watching.timeline import Timeline
from playloom.runtime.playtest.playthrough.player_run import PlayerRun, Stop
from playloom.runtime.playtest.playthrough.progress import Mark
from playloom.runtime.playtest.playthrough.recording import Recording
from playloom.runtime.records.errors import UsageError
from playloom.runtime.studio.watch_playthrough import replayed_game

from tests.support.staged_game import PAGE, PLAYER, changed

CAMERA = Viewport((640, 360), (256, 192))
MEADOW, CAVE, PEAK = (0x22, 0x77, 0x33), (0x33, 0x33, 0x44), (0x66, 0x88, 0xAA)


async def until(condition):
    async with asyncio.timeout(90):
        while not condition():
            await asyncio.sleep(0.02)


@asynccontextmanager
async def watching(folder, page=PAGE, player=PLAYER, paused=False, **options):
    (folder / "index.html").write_text(page)
    (folder / "playtests").mkdir()
    (folder / "playtests/player.js").write_text(player)
    game = await replayed_game(folder, **options)
    game.watch(game, CAMERA)
    game.pause(paused)
    async with asyncio.TaskGroup() as tasks:
        running = tasks.create_task(game.run())
        yield game
        running.cancel()


def colour(game):
    png = game.frame()
    return png and Image.open(io.BytesIO(png)).convert("RGB").getpixel((5, 5))


async def arrives(game):
    await until(lambda: game.playback and game.playback.target is None)
    return game.playback.progress


async def says(game, script):
    async with asyncio.timeout(90):
        while not await game._page.evaluate(script):
            await asyncio.sleep(0.02)


@pytest.mark.browser
async def test_stages_are_skipped_and_stepped_and_the_person_plays_on_from_there(tmp_path):
    lazy = changed("  draw();\n});", "  drawWhenSeen();\n});\nwindow.drawWhenSeen = draw;")
    lazy += "<script>onclick = (event) => window.clicked = [event.x, event.y] + ''</script>"
    async with watching(tmp_path, lazy, paused=True, stage=" CAVE", speed=math.inf) as game:
        start = (await arrives(game)).frames
        await until(lambda: colour(game) == CAVE)
        game.next_stage()
        await until(lambda: colour(game) == PEAK)
        game.previous_stage()
        assert (await arrives(game)).frames == start
        game.key(find_key("left", False), True)  # a watcher's keys are not the game's
        for _ in range(3):
            game.step()
        assert (await arrives(game)).frames == start + 3
        assert await game._page.evaluate("[player.x, ...keys]") == [29, "ArrowRight"]

        game.take_over()
        await until(lambda: game.position > start + 20)
        state = await game._page.evaluate("[level, player.x, keys.size, innerWidth, innerHeight]")
        assert state == [1, 29, 0, 1024, 768] and game.playback.pacer.speed == 1
        game.key(find_key("left", False), True)
        game.mouse("mousePressed", (0.25, 0.5), button="left", clickCount=1)
        game.mouse("mouseReleased", (0.25, 0.5), button="left", clickCount=1)
        await says(game, "player.x === 0 && window.clicked === '256,384'")

        game.restart()
        await until(lambda: game.window is None and colour(game) == MEADOW)
        await says(game, "level === null && !window.__playloom")
        game.watch_again()
        game.pause(True)
        assert (await arrives(game)).frames == start + 3
        game.pause(False)
        await until(lambda: game.playback.ended)
        assert game.playback.won_at == game.timeline.recording.frames and not game.fault


@pytest.mark.browser
async def test_a_key_pressed_at_the_take_over_is_not_let_go_with_the_players(tmp_path):
    async with watching(tmp_path, paused=True, stage="3") as game:
        start = (await arrives(game)).frames
        game.take_over()
        game.key(find_key("right", False), True)
        await until(lambda: game.position > start + 10)
        assert await game._page.evaluate("[level, ...keys]") == [2, "ArrowRight"]


@pytest.mark.browser
async def test_a_loss_is_shown_to_its_end_and_a_mended_player_is_used_on_starting_again(tmp_path):
    stops = changed("const near", 'if (state.stage === "cave") throw "oops";\nconst near', PLAYER)
    async with watching(tmp_path, player=stops, speed=math.inf) as game:
        await until(lambda: game.playback and game.playback.ended and colour(game) == CAVE)
        assert game.playback.won_at is None
        assert game.timeline.stopped.startswith("the player failed in the stage `cave`, at 0:02")
        (tmp_path / "playtests/player.js").write_text(PLAYER)
        game.restart()
        await until(lambda: game.playback and game.playback.won_at)


@pytest.mark.browser
async def test_a_game_that_needs_real_events_is_still_seen_to_win(tmp_path):
    page = changed("keys.add(event.code);", 'keys.add(event.code); real = event["isTru" + "sted"];')
    page = changed("3 * (keys", "(window.real ? 2 : 3) * (keys", page)
    async with watching(tmp_path, page, changed("45", "30", PLAYER), speed=math.inf) as game:
        await until(lambda: game.playback and game.playback.ended)
        assert game.playback.won_at and game.timeline.recording.exact


@pytest.mark.browser
async def test_webgl_is_seen(tmp_path):
    page = """<body style="margin: 0"><canvas></canvas><script>
    const gl = document.querySelector("canvas").getContext("webgl");
    let frames = 0;
    requestAnimationFrame(function frame() {
      requestAnimationFrame(frame);
      gl.clearColor(0, ++frames < 90, frames >= 90, 1);
      gl.clear(gl.COLOR_BUFFER_BIT);
    });
    gameState = () => ({ result: frames >= 90 ? "won" : null });
    </script>"""
    async with watching(tmp_path, page, "player = () => ({})", paused=True, speed=8) as game:
        await until(lambda: colour(game) == (0, 255, 0))
        game.pause(False)
        await until(lambda: colour(game) == (0, 0, 255))


@pytest.mark.browser
@pytest.mark.slow
async def test_a_projects_stored_win_is_watched_and_the_player_is_not_run(studio, monkeypatch):
    studio.create({"game/index.html": PAGE, "playtests/player.js": PLAYER}).run("verify")
    players, start = [], PlayerRun.__init__

    def spy(self, page, player, **options):
        players.append(player.name)
        start(self, page, player, **options)

    monkeypatch.setattr(PlayerRun, "__init__", spy)
    game = await replayed_game(studio.root)
    async with asyncio.TaskGroup() as tasks:
        running = tasks.create_task(game.run())
        await arrives(game)
        assert players == ["inputs"] and game.timeline.wins
        (studio.root / "playtests/player.js").write_text(f"{PLAYER}// edited")
        game.restart()
        await arrives(game)
        assert players == ["inputs", "playtests/player.js"]
        running.cancel()


@pytest.mark.browser
async def test_the_games_own_error_is_shown_with_only_its_own_calls(tmp_path):
    page = changed("function update() {", "function update() { if (level === 1) boom();")
    async with watching(tmp_path, page, speed=math.inf) as game:
        await until(lambda: game.fault)
        calls = [line.split()[1] for line in game.fault.splitlines()[1:]]
        assert "boom is not defined" in game.fault and calls == ["update", "frame"]


def test_stages_are_found_by_name_or_number_and_walked_in_order():
    marks = (Mark(0, None), Mark(10, "2"), Mark(50, "\x1b[2JHub"), Mark(80, "2"))
    timeline = Timeline(Recording(seed=1, inputs=(), frames=120, marks=marks), Stop("lost"))
    assert [timeline.start_of(name) for name in ("1", "2", "\x1b[2jhub ")] == [10, 10, 50]
    assert [timeline.next_stage(at) for at in (0, 10, 79, 80, 130)] == [10, 50, 80, 120, 130]
    assert [timeline.previous_stage(at) for at in (120, 80, 79, 10)] == [80, 50, 10, 0]
    with pytest.raises(UsageError) as refused:
        timeline.start_of("3")
    assert str(refused.value) == (
        "The playthrough reaches no stage `3`. It goes through `2`, `\ufffd[2JHub`. "
        "Then the player lost in the stage `2`, at 0:02."
    )


@pytest.mark.parametrize("speed", [0.01, 0.1, 1, 3, 32])
def test_a_speed_is_kept_and_time_that_was_lost_is_not_made_up(speed):
    pacer, now, frames = Pacer(speed, 0), 0, 0
    while now < 100:
        now += pacer.wait(now) + 0.003
        frames += (due := max(pacer.due(now), 1))
        pacer.played(due, now)
    assert frames == pytest.approx(100 * 60 * speed, abs=speed + 1) and not pacer.reached
    assert pacer.due(now + 60) <= 1 + 15 * speed


def test_speeds_are_read_as_people_type_them():
    assert [parse_speed(text) for text in ("2", " 0.5X", "4×", "MAX")] == [2, 0.5, 4, math.inf]
    for text in ("0", "-1", "nan", "", "fast"):
        with pytest.raises(UsageError, match="or `max`"):
            parse_speed(text)
    assert (faster(3), slower(3), faster(32), slower(0.05)) == (4, 2, math.inf, 0.05)


def test_a_fixed_window_keeps_its_shape_in_any_room():
    for room in ((200, 30), (40, 60)):
        framing = frame(room, Encoding("sixel", (8, 16)), window=(1024, 768))
        assert framing.page == (1024, 768)
        assert framing.capture[0] / framing.capture[1] == pytest.approx(4 / 3, rel=0.02)
