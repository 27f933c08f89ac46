"""A player finds a win, and only its replay in a fresh page counts."""

import pytest
from PIL import Image
from playloom.runtime.playtest.playthrough.player import Player

from tests.support.staged_game import PAGE, PLAYER, changed

pytestmark = [pytest.mark.browser, pytest.mark.asyncio(loop_scope="module")]
IN_CAVE = "function update() {\n  if (level === 1 && player.x > 60) %s;"
BAD_SHADER = """if (!window.gl) {
  gl = document.createElement("canvas").getContext("webgl");
  const program = gl.createProgram(), shader = gl.createShader(gl.FRAGMENT_SHADER);
  gl.shaderSource(shader, "void main() { gl_FragColor = vec4(1.0) * 2; }");
  gl.compileShader(shader); gl.attachShader(program, shader); gl.linkProgram(program);
  gl.useProgram(program);
}"""


def codes(result):
    return [fault.code for fault in result.findings]


def in_cave(code):
    return changed("function update() {", IN_CAVE % code)


async def test_a_win_has_its_stages_times_and_pictures_on_both_screens(tester, game, tmp_path):
    report = await tester.play(game(PAGE), out=tmp_path, player=Player("player.js", PLAYER))
    assert report.beaten, report.describe()
    assert report.summary.startswith("Beaten in 0:06, 3 stages.")
    assert [(s.name, round(s.seconds)) for s in report.playthrough.stages] == [
        ("meadow", 2),
        ("cave", 2),
        ("peak", 2),
    ]
    assert report.playthrough.never_ran == ("neverCalled (index.html:16)",)
    assert report.not_reached == ()
    for prefix in ("", "phone-"):
        kinds = [f"{prefix}{kind}" for kind in ("stage-1", "stage-2", "stage-3", "ending")]
        pictures = [Image.open(tmp_path / report.evidence[kind]).convert("RGB") for kind in kinds]
        skies = [picture.getpixel((5, 5)) for picture in pictures]
        assert skies == [(34, 119, 51), (51, 51, 68), (102, 136, 170), (102, 136, 170)]
        assert pictures[2] != pictures[3]
        assert Image.open(tmp_path / report.evidence[f"{prefix}title"]).size == pictures[0].size
        assert pictures[0].width == (390 if prefix else 1024)


async def test_a_game_with_no_player_says_that_it_was_not_played_to_the_end(tester, game):
    report = await tester.play(game(PAGE))
    assert (report.verdict, report.beaten, report.playthrough) == ("pass", False, None)
    assert report.summary.startswith("Starts and answers its controls; not played to the end.")


@pytest.mark.parametrize(
    "cheat",
    [
        "window.player = () => { result = 'won'; }",
        "window.gameState = () => ({ result: 'won' }); window.player = () => ({})",
        "window.player = (s) => { pit = -99; return [s.stage ? 'ArrowRight' : 'Enter']; }",
        "window.player = () => { dispatchEvent(new KeyboardEvent('keydown', { code: 'Enter' })); }",
    ],
)
async def test_a_player_that_writes_the_state_wins_nothing(play_through, cheat):
    result = await play_through(player=cheat)
    assert not result.playthrough.beaten
    assert codes(result) in (["win-not-repeated"], ["player-stalled"])


async def test_a_player_may_use_chance_and_damage_what_does_not_matter(play_through):
    player = changed("  if (!state", "  score = NaN; Math.random();\n  if (!state", PLAYER)
    result = await play_through(player=player)
    assert result.playthrough.beaten
    assert codes(result) == []


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("state.boss.hp;", "player-error", "(reading 'hp') (player.js:2)"),
        ("for (;;);", "player-hang", "it never returned"),
        ("return { keys: ['Jump'] };", "player-error", '"Jump" is not a key'),
        ("return { pointer: { x: NaN, y: 1 } };", "player-error", "points at NaN"),
        ("return [];", "player-stalled", "did not change for 3 minutes"),
        ("return bot.click('Door');", "player-stalled", '"Door" is not there to click'),
        (
            "return (function* () { for (;;) yield* bot.until(() => true); })();",
            "player-stalled",
            "with its goal already met",
        ),
        ("return ['ArrowRight'];", "player-lost", "The player lost"),
    ],
)
async def test_a_players_fault_is_its_own_and_has_stage_state_and_picture(
    play_through, tmp_path, line, code, words
):
    player = changed("  if (!state", f"  if (state.stage === 'cave') {line}\n  if (!state", PLAYER)
    result = await play_through(player=player, out=tmp_path)
    [fault] = result.findings
    assert (fault.code, fault.severity) == (code, "warning")
    assert words in fault.message
    assert "in the stage `cave`" in fault.message
    assert '"stage":"cave"' in fault.stack
    assert Image.open(tmp_path / result.evidence["stopped"]).getpixel((5, 5))[:3] == (51, 51, 68)
    assert result.not_reached == ("the stage peak", "the win")


@pytest.mark.parametrize(
    ("player", "words"),
    [
        ("\n\nwindow.player = (;", "(player.js:3)"),
        ("const other = 1;", "defines no function window.player"),
        ("window.player = async () => [];", "cannot be async"),
        ("window.player = function* () { yield bot.wait(1); };", "yield*"),
    ],
)
async def test_a_player_that_cannot_run_is_told_why(play_through, player, words):
    [fault] = (await play_through(player=player)).findings
    assert fault.code == "player-error"
    assert words in fault.message


@pytest.mark.parametrize(
    ("page", "code"),
    [
        (in_cave("boss.hp--"), "exception"),
        (in_cave("for (;;)"), "hang"),
        (in_cave("score += undefined"), "state-nan"),
        (
            changed(
                "  if (level === null) return pen",
                '  if (level === 1) return pen.fillText("Lives 3", 10, 20);\n'
                "  if (level === null) return pen",
            ),
            "blank",
        ),
        (in_cave("window.art ??= Object.assign(new Image(), { src: 'a.png' })"), "missing-picture"),
        (
            changed(
                '  pen.fillStyle = "#fff"', '  if (level === 1) return;\n  pen.fillStyle = "#fff"'
            ),
            "blank",
        ),
        (
            changed(
                "  requestAnimationFrame(frame);",
                "  if (level !== 1) requestAnimationFrame(frame);",
            ),
            "frozen",
        ),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
async def test_a_fault_in_a_later_stage_is_the_games_and_names_the_stage(play_through, page, code):
    [fault] = (await play_through(page)).findings
    assert (fault.code, fault.severity) == (code, "error")
    assert "the stage `cave`" in fault.message
    assert "press ArrowRight" in fault.inputs


@pytest.mark.parametrize(
    ("stage", "expected"), [(1, ["state-nan"]), (0, ["state-nan", "player-error"])]
)
async def test_a_player_that_throws_is_excused_by_a_fault_in_that_stage(
    play_through, stage, expected
):
    spoil = f"function update() {{\n  if (level === {stage} && player.x > 60) score = NaN;"
    trip = "  if (state.stage === 'cave' && isNaN(score)) oops;\n  if (!state"
    page, player = changed("function update() {", spoil), changed("  if (!state", trip, PLAYER)
    assert codes(await play_through(page, player)) == expected


async def test_a_shader_that_does_not_compile_is_an_error_once_it_is_used(play_through):
    assert codes(await play_through(in_cave(BAD_SHADER))) == ["bad-shader", "shader-error"]
    probe = changed("gl.useProgram(program);", "", BAD_SHADER)
    assert codes(await play_through(in_cave(probe))) == ["bad-shader"]


async def test_a_loop_that_an_exception_ends_is_one_fault(play_through):
    page = changed("  requestAnimationFrame(frame);\n", "", in_cave("boss.hp--"))
    page = changed("  draw();\n", "  draw();\n  requestAnimationFrame(frame);\n", page)
    assert codes(await play_through(page)) == ["exception"]


async def test_a_stage_that_is_blank_only_on_a_phone_is_found(play_through):
    hide = '  if (level === 1 && innerWidth < 500) return;\n  pen.fillStyle = "#fff"'
    [fault] = (await play_through(changed('  pen.fillStyle = "#fff"', hide))).findings
    assert fault.code == "blank"
    assert fault.message.endswith("in the stage `cave`, on a phone.")


@pytest.mark.parametrize(("label", "result"), [("Go north", "null"), ("Play again", "'won'")])
async def test_a_link_to_a_page_that_the_game_lacks_is_its_error(play_through, label, result):
    page = (
        f"<a href=north.html>{label}</a><script>gameState = () => ({{result: {result}}})</script>"
    )
    player = "window.player = function* () { yield* bot.click('Go north'); };"
    found = codes(await play_through(page, player))
    assert "missing-page" in found
    assert not {"player-error", "player-stalled", "no-game-state"} & set(found)


async def test_lives_that_never_run_out_are_found_though_the_player_loses_none(play_through):
    result = await play_through(changed('if (--lives === 0) result = "lost";', "lives--;"))
    assert result.playthrough.beaten
    assert codes(result) == ["negative-lives"]


async def test_an_ending_that_offers_another_round_must_give_one(play_through):
    result = await play_through(changed("|| result))", '|| result === "lost"))'))
    assert codes(result) == ["no-restart"]


async def test_a_stage_that_is_declared_and_skipped_is_reported(play_through):
    [fault] = (await play_through(changed("begin(level + 1)", "begin(2)"))).findings
    assert fault.message == "The game was won without reaching `cave`."


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        (
            "if (player.x < 380) return;",
            "if (player.x++ < 380 && (pit = 999)) return;",
            "wins-idle",
        ),
        ("pit = 150 +", "pit = 950 +", "wins-one-key"),
    ],
)
async def test_a_game_that_needs_no_play_is_warned_of(play_through, old, new, code):
    result = await play_through(changed(old, new))
    assert result.playthrough.beaten
    assert [(fault.code, fault.severity) for fault in result.findings] == [(code, "warning")]


async def test_an_endless_game_is_won_at_its_goal(play_through):
    page = changed(
        'if (level === 2) result = "won"; else begin(level + 1)', "begin((level + 1) % 3)"
    )
    result = await play_through(changed("stages: STAGES,", "winAt: { score: 50 },", page))
    assert result.playthrough.headline == "beaten in 0:10, 3 stages, by reaching score 50"


async def test_stored_inputs_go_first_and_the_player_runs_when_they_no_longer_win(
    play_through, tmp_path
):
    await play_through(out=tmp_path)
    stored = tmp_path / "playthrough.json"
    recoloured = (await play_through(changed("#68a", "#a68"), stored=stored)).playthrough
    assert (recoloured.beaten, recoloured.stored) == (True, True)
    moved = (await play_through(changed("pit = 150 +", "pit = 90 +"), stored=stored)).playthrough
    assert (moved.beaten, moved.stored) == (True, False)
    broken = await play_through(player="window.player = () => oops;", stored=stored)
    assert (broken.playthrough.beaten, codes(broken)) == (True, ["player-error"])


async def test_a_game_that_takes_only_real_events_is_beaten(play_through):
    page = changed("  keys.add(", '  if (!event["is" + "Trusted"]) return;\n  keys.add(')
    assert (await play_through(page)).playthrough.beaten


async def test_a_game_that_loads_its_player_is_not_served_it(tester, game):
    page = PAGE + '<script src="playtests/player.js"></script>'
    files = game(page, {"playtests/player.js": "result = 'won'; window.player = () => [];"})
    report = await tester.play(files, player=Player.read(files["playtests/player.js"]))
    assert not report.playthrough.beaten
