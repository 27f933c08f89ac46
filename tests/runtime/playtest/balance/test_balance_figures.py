"""What runs add up to, and how that is shown."""

import io

import pytest
from PIL import Image
from playloom.runtime.playtest.balance.figures import by_stage, walls, weaknesses, whole_game
from playloom.runtime.playtest.balance.plot import draw_plot
from playloom.runtime.playtest.balance.report import BalanceReport
from playloom.runtime.playtest.balance.skilled_run import SKILLS, Run
from playloom.runtime.playtest.balance.tables import bar_table, compact_table, notes
from playloom.runtime.playtest.playthrough.progress import Mark, Progress
from playloom.runtime.playtest.playthrough.recording import Recording
from rich.cells import cell_len

ENDINGS = {"W": "won", "L": "lost", "P": "player-failed", "G": "game-failed"}


def run(skill, letter, stages):
    """Ten seconds in each stage, and then a screen that names none."""
    marks = [Mark(600 * at, stage) for at, stage in enumerate([*stages, None])]
    progress = Progress(marks, 600 * len(stages) + 1)
    progress.deaths[stages[-1] if stages else None] += 2 * (letter == "L")
    recording = Recording(seed=1, inputs=(), frames=0)
    return Run(skill, ENDINGS[letter], progress, recording, "it threw")


def report(endings, stages=("field", "cave")):
    by_skill = zip(SKILLS, endings.split(), strict=True)
    runs = [run(skill, letter, stages) for skill, letters in by_skill for letter in letters]
    rows, skills = by_stage(runs, Progress()), whole_game(runs)
    found = (*walls(rows, skills), *weaknesses(runs))
    return BalanceReport(summary="", confirmed=True, skills=skills, stages=rows, findings=found)


@pytest.mark.parametrize(
    ("endings", "codes"),
    [
        ("LL LL LL", ["stage-wall"]),
        ("LL LL LLWW", ["stage-wall"]),
        ("L LL LL", []),
        ("LLLL LLLL L", []),
        ("LLLL LLLL LWW", []),
        ("LL LW LW", []),
        ("PPP PPP PPP", ["player-fragile"]),
        ("LLL LLL PPP", ["player-fragile"]),
        ("GGG GGG GGG", []),
    ],
)
def test_a_wall_needs_enough_runs_that_the_game_decided(endings, codes):
    assert [(f.code, f.subject) for f in report(endings).findings] == [(c, "cave") for c in codes]


def test_a_game_that_names_no_stage_can_be_a_wall():
    [wall] = report("LL LL LL", ()).findings
    assert wall.message.startswith("The game is a wall") and "player first" in wall.remedy


def test_a_loss_counts_against_the_last_stage_alone():
    assert compact_table(report("LL LWP WW"))[1:] == [
        "stage | novice | average | expert",
        "field | 2/2 0.0 0:10 | 3/3 0.0 0:10 | 2/2 0.0 0:10",
        "cave | 0/2 2.0 - | 1/2 1.0 0:10 (1 failed) | 2/2 0.0 0:10",
        "Whole game | 0/2 2.0 - | 1/2 1.0 0:20 (1 failed) | 2/2 0.0 0:20",
    ]


def test_a_long_game_shows_its_hardest_stages():
    long = report("LL LL LL", [f"room {number}" for number in range(60)])
    assert [row.name for row in long.rows()][-3:] == ["room 18", "room 59", "Whole game"]
    assert notes(long, "")[0] == "The 40 easiest of 60 stages are not shown."


def test_any_name_keeps_the_bars_in_line_and_can_be_drawn():
    named = report("L W W", ["幽暗的洞穴" * 9, "é <b>&\x1b[2J\n\uffff"])
    lines = [line for line in bar_table(named) if "expert" in line]
    assert len({cell_len(line) for line in lines}) == 1 and "\x1b" not in "".join(lines)
    assert Image.open(io.BytesIO(draw_plot(named))).format == "PNG"


def test_the_plots_bars_are_as_long_as_the_share_of_wins():
    plot = Image.open(io.BytesIO(draw_plot(report("WLLL WWLL WWWW", ()))))
    pixels = {colour: n for n, colour in plot.crop((0, 110, 420, plot.height)).getcolors(9999)}
    novice, average, expert = (pixels[c] for c in ((240, 176, 63), (86, 180, 233), (63, 199, 154)))
    assert (novice / expert, average / expert) == pytest.approx((0.25, 0.5), abs=0.01)
