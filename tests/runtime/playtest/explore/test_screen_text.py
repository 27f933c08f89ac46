"""What the player makes of the words on a screen."""

from pathlib import Path

import pytest
from playloom.runtime.playtest.explore.named_controls import named_controls
from playloom.runtime.playtest.explore.screen_text import keys_named, prompt_in, purpose_of_label
from playloom.runtime.records import finding_codes


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("Press ENTER to start", "start"),
        ("▶ Play", "start"),
        ("开始游戏", "start"),
        ("GAME OVER", "ending"),
        ("Click to launch", "serve"),
        ("Start wave 3", None),
        ("Player 1", None),
        ("Wins: 3", None),
    ],
)
def test_prompts(line, kind):
    assert prompt_in(line) == kind


@pytest.mark.parametrize(
    ("label", "purpose"),
    [
        *[("New Game", "again"), ("🔊", "aside"), ("Hard", "choice"), ("Roll", "play")],
        *[("Sound: on", "aside"), ("Back to main menu", "aside"), ("How to play", "aside")],
        *[("Quit game", "exit"), ("Share your score", "exit"), ("Pause (P)", "pause")],
        *[("Refuse to help", "play"), ("Save her", "play"), ("Sign the treaty", "play")],
        *[("Ask about the key", "play"), ("Resume the journey", "play")],
    ],
)
def test_buttons(label, purpose):
    assert purpose_of_label(label) == purpose


def test_keys_that_instructions_name():
    assert set(keys_named(("Press J to jump. K: kick", "Q / E turn"))) == {"j", "k", "q", "e"}


@pytest.mark.parametrize(
    ("line", "names", "always"),
    [
        ("← → to run · Space to jump", "ArrowLeft ArrowRight Space", "Space"),
        ("Move: A/D. Fire: Z or X. P to pause", "a d x z", "x z"),
        ("[E] interact, Click to shoot", "click e", ""),
        ("Space to fire missiles", "Space", ""),
        ("Space to shoot once you have a bow", "Space", ""),
        ("Press Space to start", "", ""),
        ("A bomb lies here. Move the mouse to aim the arrow", "", ""),
        ("Turn left or right?", "", ""),
    ],
)
def test_controls_that_a_game_promises(line, names, always):
    named = named_controls((line,))
    assert sorted(named) == names.split()
    assert sorted(name for name in named if named[name].always) == always.split()


def test_the_manual_explains_every_code():
    docs = Path(__file__).parents[4] / "docs"
    pages = ("playtesting.md", "playthrough.md", "engines.md")
    manual = "".join((docs / page).read_text("utf-8") for page in pages)
    assert [
        code for code in finding_codes.ERRORS | finding_codes.WARNINGS if f"`{code}`" not in manual
    ] == []
