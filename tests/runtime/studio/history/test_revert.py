"""One earlier change is taken back, and later ones stay."""

from hypothesis import given
from hypothesis import strategies as st
from playloom.runtime.studio.history.revert import revert_lines

from tests.support.endpoint import together, write
from tests.support.games import GOOD, NO_PLAYER
from tests.tui.driver import using

EDITS = st.dictionaries(st.integers(0, 9), st.sampled_from(["change", "add", "drop"]))


def edited(edits):
    lines = []
    for number in range(10):
        line = f"line {number}\r\n"
        made = {"change": [f"other {number}\r\n"], "add": [line, f"new {number}\r\n"], "drop": []}
        lines += [*made.get(edits.get(number), [line]), f"between {number}\r\n"]
    return "".join(lines).encode()


@given(EDITS, EDITS)
def test_edits_to_other_lines_survive(first, later):
    later = {number: edit for number, edit in later.items() if number not in first}
    assert revert_lines(edited({}), edited(first), edited(first | later)) == edited(later)


def test_a_line_that_was_changed_again_is_not_guessed_at():
    assert revert_lines(b"a\nb\n", b"a\nB\n", b"a\nBB\n") is None
    assert revert_lines(b"\0\nb\n", b"\0\nB\n", b"\0\nB\nc\n") is None


def build(studio, *texts):
    studio.create()
    for number, text in enumerate(texts, 1):
        files = together(write("game/index.html", GOOD), write("game/notes.txt", text))
        replies = NO_PLAYER if number == 1 else ["Done."]
        assert studio.ask(files, *replies, text=f"change {number}").last["verified"]


def test_a_version_is_undone_alone_or_not_at_all(studio):
    build(studio, "green\nold\n", "brown\nold\n", "brown\nnew\n")
    assert "Later changes stay" in studio.run("undo", "--only", "2").stdout
    assert studio.read("game/notes.txt") == "green\nnew\n"
    assert [studio.run("undo", "--only", n).returncode for n in ("2", "1", "9")] == [1, 2, 2]
    studio.run("undo")
    assert studio.read("game/notes.txt") == "brown\nnew\n"
    studio.write("game/notes.txt", "mine\nnew\n")
    refused = studio.run("undo", "--only", "2")
    assert refused.returncode == 1 and "game/notes.txt" in refused.stderr
    assert studio.read("game/notes.txt") == "mine\nnew\n"


async def test_the_app_undoes_an_earlier_row_alone_and_playtests_what_is_left(studio):
    build(studio, "green\nold\n", "brown\nold\n", "brown\nnew\n")
    async with using(studio.root) as user:
        user.press("f2")
        await user.sees("v2 → v3")
        user.press("down")
        await user.sees("v1 → v2")
        user.press("u")
        await user.sees("Only this change")
        user.press("enter")
        await user.sees("v4", "Undid: change 2")
    assert studio.read("game/notes.txt") == "green\nnew\n"
