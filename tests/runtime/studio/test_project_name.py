"""A project takes its game's title, until the user names it."""

from playloom.runtime.settings.project import load_project, update_project

from tests.support.endpoint import write
from tests.support.games import GOOD


def test_a_project_follows_its_games_title_but_keeps_the_users_name(studio):
    def titled(title):
        return write("game/index.html", GOOD.replace("Dot", title)), "Done."

    def name():
        return load_project(studio.root).settings.name

    studio.endpoint.script(*titled("Dot &amp;\n Dash"), "It needs no player.")
    studio.run("new", "a dot that moves")
    assert name() == "Dot & Dash"
    studio.ask(*titled("Dash"))
    assert name() == "Dash"
    studio.run("undo")
    assert name() == "Dot & Dash"
    studio.run("redo")
    assert name() == "Dash"
    update_project(studio.root, name="Mine")
    assert studio.ask(*titled("Dot")).last["verified"]
    assert name() == "Mine"
