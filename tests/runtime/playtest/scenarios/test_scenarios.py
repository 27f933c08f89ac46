"""Scenario files, and what a playtest makes of them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playloom.runtime.browser.steps import parse_step
from playloom.runtime.playtest.scenarios import scenario_file
from playloom.runtime.records.errors import UsageError
from playloom.runtime.workspace.file_lists import saved_scenarios

from tests.support.games import GOOD

SCORED = (
    GOOD
    + """<p id="news"></p><script>
window.gameState = () => ({ hero: { x }, items: [1, 2] });
addEventListener("keydown", () => setTimeout(() => { news.textContent = "Boss  beaten"; }, 3000));
</script>"""
)


def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path):
    path = tmp_path / "a.json"
    text = '{"screen": " Phone",\r\n"Steps": ["  PRESS left + SPACE 0.5s ", "", "Click 3, 4"]}\r\n'
    for encoding in ("utf-8-sig", "utf-16"):
        path.write_bytes(text.encode(encoding))
        scenario = scenario_file.read(path)
        press, click = map(parse_step, scenario.steps)
        assert ([key.name for key in press.keys], press.seconds) == (["ArrowLeft", "Space"], 0.5)
        assert (click.verb, click.numbers, scenario.screen) == ("click", (3, 4), "phone")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not JSON"),
        ('{"steps": [\n"wait 1",\n]}', "remove the comma after the last item, on line 2"),
        ('{"steps": [], "Steps": []}', "given twice"),
        ("[]", "should be an object"),
        ("{}", "`steps`"),
        ('{"steps": [], "pinned": true}', "`pinned`"),
        ('{"steps": ["wait 1", "jump"]}', "step 2, `jump`: not a step"),
        ('{"steps": ["press Banana"]}', "no such key"),
        ('{"steps": ["wait -1"]}', "from 0 to 600"),
        ('{"steps": ["expect state score"]}', "a condition is"),
        (json.dumps({"steps": ["wait 600"] * 4}), "the limit is 1,800"),
        (" " * 1_000_001, "larger than"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(UsageError, match=cause):
        scenario_file.read(tmp_path / "a.json")


WORDS = ["press", "click", "until", "expect", "state", "text", "drag", "1", "-2.5", "+", "==", "'"]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=7))
def test_any_words_are_a_step_or_a_clear_refusal(words):
    try:
        step = parse_step(" ".join(words))
    except ValueError as error:
        assert str(error).startswith("`")
    else:
        assert parse_step(step.source) == step


@pytest.mark.asyncio(loop_scope="module")
async def test_a_miss_is_a_warning_unless_the_user_pinned_it(tester, game, tmp_path):
    folder = tmp_path / "playtests"
    (folder / "pinned").mkdir(parents=True)
    for name, steps in {
        "holds": [
            *("press Left", "expect no text beaten", "until 5 text boss beaten"),
            *("expect state hero.x == 127", "expect state items.length >= 2"),
        ],
        "missed": ["press Left", "until 1 text beaten"],
        "invalid": ["fly"],
        "pinned/kept": ["press Right", "expect state hero.x < 0"],
    }.items():
        (folder / f"{name}.json").write_text(json.dumps({"steps": steps}))
    report = await tester.play(game(SCORED), scenarios=saved_scenarios(folder))
    assert [(fault.severity, fault.code, fault.subject) for fault in report.findings] == [
        ("error", "pinned-scenario", "kept.json"),
        ("warning", "scenario-invalid", "invalid.json"),
        ("warning", "scenario-missed", "missed.json"),
    ]
    assert "hero.x is 167" in report.errors[0].message
    assert "1 saved scenario held." in report.summary


@pytest.mark.asyncio(loop_scope="module")
async def test_a_script_skips_ahead_and_its_throw_is_a_miss(tester, game):
    steps = ["js const far = 300; x = far; new Promise(() => {}) // no wait", "js const far = 1"]
    steps += ["expect state hero.x == 300", "js nothing()", "wait 1"]
    report = await tester.replay(game(SCORED), scenario_file.check({"steps": steps}))
    [fault] = report.findings
    assert fault.message.startswith("Step 4") and "nothing is not defined" in fault.message


@pytest.mark.asyncio(loop_scope="module")
async def test_a_script_that_throws_a_string_is_quoted(tester, game):
    report = await tester.replay(
        game(SCORED), scenario_file.Scenario(steps=("js throw 'no boss'",))
    )
    assert report.findings[0].message.endswith("did not hold: it threw no boss.")


@pytest.mark.asyncio(loop_scope="module")
async def test_a_script_tells_its_value_even_if_that_is_circular(tester, game):
    steps = ["wait 0.1", "js 6 * 7", "js window", "js JSON.stringify([document.hidden])"]
    steps += ["js const card = { up: true }; card.twin = card; [card]"]
    report = await tester.replay(game(SCORED), scenario_file.check({"steps": steps}))
    circular = 'Step 5 gave [{"up":true,"twin":"…"}].'
    assert f"Step 2 gave 42. Step 4 gave [false]. {circular} At the end" in report.summary


@pytest.mark.asyncio(loop_scope="module")
async def test_text_within_other_text_is_reported_once(tester, game):
    page = """<p>Score: <span>5 <b>points</b></span></p>
    <p style="text-transform: uppercase">Press <kbd>Space</kbd></p>
    <div>Bag<div>Score</div></div>
    <button><div>Sword</div><div>12 gold</div></button>
    <button style="text-transform: uppercase">Flee</button><input type="button" value="Rest">"""
    steps = ("expect text 5 points press space", "expect text Sword 12 gold", "click Space")
    report = await tester.replay(game(page), scenario_file.Scenario(steps=steps))
    assert report.findings == ()
    said = "Score: 5 points | PRESS SPACE | Bag | Score | Sword | 12 gold | Flee | Rest"
    assert f"the screen says `{said}`" in report.summary


def test_hidden_files_folders_and_links_are_not_saved_scenarios(tmp_path):
    for name in ("boss.JSON", "._boss.json", "old.json/a.json", "elsewhere/b.json"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("{}")
    (tmp_path / "pinned").symlink_to(tmp_path / "elsewhere")
    assert saved_scenarios(tmp_path) == [tmp_path / "boss.JSON"]
