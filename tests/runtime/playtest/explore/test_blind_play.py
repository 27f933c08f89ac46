"""Faults that a game's working parts can hide, each beside a sound game that looks much like it."""

import pytest

pytestmark = pytest.mark.asyncio(loop_scope="module")

RAFT = """<!doctype html><meta charset="utf-8"><body style="margin: 0">
<canvas id="view" width="480" height="360" style="background: #024"></canvas><script>
const pen = view.getContext("2d"), held = {}, shots = [];
let x = 240, y = 200, ticks = 0, bombs = 0, aim = [0, 0], muted = false, rowed = 0;
onkeydown = (event) => { held[event.code] = true; event.preventDefault(); };
onkeyup = (event) => { held[event.code] = false; };
function frame() {
  x = Math.min(Math.max(x + 2 * (!!held.ArrowRight - !!held.ArrowLeft), 0), 460);
  y = Math.min(Math.max(y + 2 * (!!held.ArrowDown - !!held.ArrowUp), 60), 300);
  if (held.Space) shots.push({ x, y });
  if (held.KeyB && bombs) shots.length = 0;
  pen.clearRect(0, 0, 480, 360);
  pen.fillStyle = "#fc6";
  pen.fillText("Arrows to move, Space to shoot", 10, 20);
  pen.fillRect(x, y, 20, 20);
  for (const shot of shots.slice(-5)) pen.fillRect(shot.x, shot.y -= 3, 4, 8);
  /* more */
  if (++ticks) requestAnimationFrame(frame);
}
frame();
</script>"""
NO_KEYS = {"held[event.code] = true": "0", "Arrows to move, Space to shoot": "Ducks"}
CROSSHAIR = """view.onpointermove = (event) => { aim = [event.x, event.y]; };
  pen.strokeRect(aim[0] - 9, aim[1] - 9, 18, 18);"""
MUTE = """view.onclick = (event) => { if (event.x > 420 && event.y < 60) muted = !muted; };
  pen.fillRect(430, 10, 40, muted ? 20 : 40);"""
UNSEEN_HERO = {
    "pen.fillRect(x, y, 20, 20);": "pen.fillText(`Distance ${x + y}`, 300, 20);",
    "if (held.Space) shots.push({ x, y });": "",
    ", Space to shoot": "",
}


def raft(changes=(), more=""):
    page = RAFT.replace("/* more */", more)
    for old, new in dict(changes).items():
        assert old in page
        page = page.replace(old, new)
    return page


def codes(report):
    return [f.code for f in report.findings if f.code not in ("no-touch", "phone-overflow")]


@pytest.mark.parametrize(
    ("changes", "found"),
    [
        ({"held.Space": "held.Spacebar"}, [("dead-control", "Space")]),
        ({"held.ArrowLeft": "held.Left"}, [("dead-control", "ArrowLeft")]),
        (
            {"held.Arrow": "held.", "held.Space": "held.Space || held.Enter"},
            [("dead-control", "ArrowLeft ArrowRight ArrowUp ArrowDown")],
        ),
        ({"held.ArrowUp": "held.Up"}, [("silent-control", "ArrowUp")]),
        ({"Arrows to": "Arrows or WASD to"}, [("silent-control", "a d w s")]),
        ({"to shoot": "to shoot, B for a bomb"}, [("silent-control", "b")]),
        ({"held.Space": "bombs", "to shoot": "to shoot. Ammo: 0"}, [("silent-control", "Space")]),
        ({"x = 240": "x = 0"}, []),
        ({"!!held.ArrowDown - !!held.ArrowUp": "0"}, []),
        ({"shots.push({ x, y })": "flash = 2", "pen.fillRect(x, y, 20, 20);": (
            "pen.fillRect(x, y, 20, flash-- > 0 ? 40 : 20);"), "ticks = 0": "ticks = 0, flash = 0"},
         []),
    ],
    ids=["shot", "left", "arrows", "up", "wasd", "bomb", "ammo", "wall", "sideways", "flash"],
)  # fmt: skip
async def test_a_dead_control_is_an_error_only_where_it_has_no_excuse(tester, game, changes, found):
    report = await tester.play(game(raft(changes)))
    named = [(f.code, f.subject) for f in report.findings if f.code in codes(report)]
    assert named == found, report.describe()
    assert (report.verdict == "fail") == any(code == "dead-control" for code, _ in found)


@pytest.mark.parametrize(
    ("more", "errors", "clue"),
    [
        (MUTE, ["ignores-input"], "A switch at the side"),
        (CROSSHAIR + "view.onclick = () => {};", ["ignores-input"], "follows the pointer"),
        (CROSSHAIR + "view.onclick = (event) => shots.push({ x: event.x, y: 350 });", [], "click"),
        (CROSSHAIR + "view.onclick = () => {}; if (Math.hypot(aim[0] - x, aim[1] - y) < 40)"
         " x = (x + 170) % 400;", [], "moving the pointer"),
        ("view.onclick = () => {}; pen.fillRect(20, 320, 60, 30); view.onpointerdown = (event) =>"
         " { if (event.x < 90 && event.y > 310) x = (x + 7) % 400; };", [], "click"),
    ],
    ids=["mute", "crosshair", "gallery", "chase", "corner"],
)  # fmt: skip
async def test_a_switch_or_a_crosshair_is_no_steering(tester, game, more, errors, clue):
    report = await tester.play(game(raft(NO_KEYS, more)))
    assert [fault.code for fault in report.errors] == errors, report.describe()
    assert clue in report.describe()


async def test_a_crosshair_does_not_hide_that_the_keys_have_stopped(tester, game):
    page = raft(more=CROSSHAIR + "if (ticks > 2400) onkeydown = () => {};")
    assert [fault.code for fault in (await tester.play(game(page))).errors] == ["frozen"]


@pytest.mark.parametrize(
    ("changes", "more", "errors"),
    [
        ({"Arrows to move": "Raft"}, "pen.strokeRect(4, 4, 472, 352);", ["blank"]),
        ({}, "pen.fillRect(200, ticks % 360, 3, 3);", ["blank"]),
        ({"pen.fillText(": "void (", "<script>": '<h1>Raft</h1><p id="hud"></p><script>'},
         "hud.textContent = `Distance ${x + y}`; pen.strokeRect(4, 4, 472, 352);", ["blank"]),
        ({"<canvas": '<canvas id="sky" width="1024" height="768" style="position: fixed;'
          ' z-index: -1"></canvas><canvas', "#024": "#024; margin: 200px 270px",
          "pen.fillText(": "void (", "held[event.code] = true": "0"},
         'sky.getContext("2d").fillRect(ticks % 1000, ticks % 700, 3, 3);', ["blank"]),
        ({}, "pen.fillRect(x, 340, 40, 10);", []),
    ],
    ids=["frame", "stars", "heading", "backdrop", "paddle"],
)  # fmt: skip
async def test_decoration_does_not_hide_a_blank_game(tester, game, changes, more, errors):
    report = await tester.play(game(raft(UNSEEN_HERO | changes, more)))
    assert [fault.code for fault in report.errors] == errors, report.describe()


STORY = """<!doctype html><meta charset="utf-8"><body><script>
const stage = PARENT.appendChild(document.createElement("section"));
function show(page) {
  stage.innerHTML = `<p>Day ${page} on the river.</p>`;
  for (const textContent of page % 9 == 8 ? CHOICES : ["Row", "Drift"]) {
    const onclick = () => show(page + 1);
    stage.append(Object.assign(document.createElement("button"), { textContent, onclick }));
  }
  if (page == LAST) chapters.two();
}
show(0);
</script>"""


def story(parent="document.body", choices=("Land",), last=-1):
    page = STORY.replace("PARENT", parent).replace("CHOICES", str(list(choices)))
    return page.replace("LAST", str(last))


async def test_a_story_is_read_far_past_choices_that_sound_like_a_menu(tester, game):
    report = await tester.play(game(story(choices=("Help", "Exit"), last=300)))
    assert [(f.code, "chapters" in f.message) for f in report.errors] == [("exception", True)]


@pytest.mark.parametrize(
    "parent", ["document.documentElement", "document.body.attachShadow({ mode: 'closed' })"]
)
async def test_a_story_outside_the_body_is_seen(tester, game, parent):
    report = await tester.play(game(story(parent).replace("page + 1", "(page + 1) % 5")))
    assert report.verdict == "pass", report.describe()


@pytest.mark.parametrize(
    ("changes", "more", "found"),
    [
        ({"event.preventDefault();": ""}, "", ["embed-scroll"]),
        ({"event.preventDefault();": "event.stopPropagation();", "onkeydown": "document.onkeydown"},
         "", ["embed-scroll"]),
        ({"event.preventDefault();": "", "held.Arrow": "held.", "held.Left": "held.KeyA",
          "held.Space": "held.KeyD", "Arrows to move, Space to shoot": ""}, "", []),
        ({}, "if (ticks == 900) sessionStorage.best = x;", ["embed-storage"]),
        ({"frame();": "try { if (x) { x += 0; } localStorage.best; } catch {} frame();"}, "", []),
    ],
    ids=["keys", "stopped", "letters", "late-save", "caught"],
)  # fmt: skip
async def test_what_would_break_in_a_stores_frame_is_a_warning(tester, game, changes, more, found):
    report = await tester.play(game(raft(changes, more)))
    assert (report.verdict, codes(report)) == ("pass", found), report.describe()


@pytest.mark.parametrize(
    ("head", "changes", "errors"),
    [
        ('<script src="https://cdn.example/sparkle.js">', {"held[event.code] = true": "0"},
         ["ignores-input"]),
        ('<script src="https://stats.example/counter.js">', {"const pen": "scroe; const pen"},
         ["exception"]),
        ('<script src="https://cdn.example/sparkle.js">', {"const pen": "Sparkle.on(); const pen"},
         ["network-script", "exception"]),
        ('<script src="https://cdn.example/sketch.js">',
         {"const pen": "function setup() { const pen", "\nframe();": "}"}, ["network-script"]),
        ('<script type="module">import("https://cdn.example/a.js").then(() => frame());',
         {"\nframe();": ""}, ["network-script", "exception"]),
    ],
    ids=["unused", "typo", "named", "calls-the-game", "imported"],
)  # fmt: skip
async def test_a_network_script_is_blamed_only_if_missed(tester, game, head, changes, errors):
    report = await tester.play(game(raft({"<canvas": f"{head}</script><canvas"} | changes)))
    assert [fault.code for fault in report.errors] == errors, report.describe()
