"""Steps that are timed to the frame, and those in seconds, which stored scenarios rely on."""

import pytest
from playloom.runtime.browser.steps import parse_step
from playloom.runtime.engines.godot.moves import moves_for
from playloom.runtime.playtest.scenarios import scenario_file

COUNTER = """<meta name="viewport" content="width=device-width"><body style="touch-action:none">
<p style="height:600px">Floor 2f</p><script>
const down = new Set(), held = {};
let frames = 0, dragged = 0;
onkeydown = (event) => down.add(event.code);
onkeyup = (event) => down.delete(event.code);
onpointerdown = (event) => down.add(event.pointerType);
onpointerup = (event) => down.delete(event.pointerType);
onpointermove = (event) => { if (event.buttons) dragged = event.clientX; };
requestAnimationFrame(function frame() {
  requestAnimationFrame(frame);
  frames++;
  for (const name of down) held[name] = (held[name] ?? 0) + 1;
});
window.gameState = () => ({ frames, held, dragged });
</script>"""


async def played(tester, files, steps, screen="desktop"):
    """The frames that the game saw pass, for how many each input was down, and the last drag."""
    async with tester.open(files, screen=screen) as page:
        before = await page.state()
        await page.run(*steps)
        after = await page.state()
    return after["frames"] - before["frames"], after["held"], after["dragged"]


@pytest.mark.asyncio(loop_scope="module")
async def test_frames_pass_exactly_and_seconds_keep_their_rest(tester, game):
    files = game(COUNTER)
    keys = ["press Space 3f", "wait 1F", "down a 0f", "down b 2f", "up a 5f", "up b 0f"]
    assert await played(tester, files, keys) == (11, {"Space": 3, "KeyA": 2, "KeyB": 7}, 0)
    pointer = ["click 9 9 1f", "drag 9 9 90 9 7f", "mousedown 9 9 2f", "move 70 9 3f", "mouseup 1f"]
    assert await played(tester, files, pointer) == (14, {"mouse": 13}, 70)
    assert await played(tester, files, pointer, "phone") == (14, {"touch": 13}, 70)
    strays = ["mouseup 0f", "mousedown 9 9", "mousedown 9 9", "tap 9 9 1f", "mouseup"]
    assert await played(tester, files, strays, "phone") == (4, {"touch": 3}, 0)
    seconds = ["press Space 0.05", "down a", "up a", "move 9 9", "click Floor 2f", "drag 9 9 90 9"]
    frames = (3 + 9) + 1 + 1 + 9 + (2 + 5 + 9) + (3 + 12 + 9)
    assert await played(tester, files, seconds) == (
        frames,
        {"Space": 3, "KeyA": 1, "mouse": 19},
        90,
    )


@pytest.mark.asyncio(loop_scope="module")
async def test_until_in_frames_stops_at_the_first_frame_that_holds(tester, game):
    steps = ["down a 0f", "until 60f state held.KeyA >= 7", "expect state held.KeyA == 7"]
    report = await tester.replay(game(COUNTER), scenario_file.check({"steps": steps}))
    assert report.findings == ()


@pytest.mark.parametrize(
    "step", ["wait 1.5f", "press a -1f", "wait 36001f", "wheel 3f", "move 1f 2"]
)
def test_frames_are_whole_and_only_a_duration(step):
    with pytest.raises(ValueError, match=step):
        parse_step(step)


@pytest.mark.parametrize("step", ["press a 1f", "down a 2", "mousedown 1 1", "mouseup"])
def test_godot_says_what_it_cannot_time(step):
    assert moves_for(["wait 3f"]) == [["wait", 3]]
    with pytest.raises(ValueError, match="in Godot, inputs cannot be timed"):
        moves_for([step])
