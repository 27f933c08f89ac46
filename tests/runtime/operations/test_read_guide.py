from playloom.runtime.starters.catalogue import FOLDER

from tests.support.endpoint import call

KIT = {f"game/kit/{path.name}": path.read_text("utf-8") for path in FOLDER.glob("kit/*.js")}


def test_a_guide_names_what_a_games_older_kit_lacks(studio):
    studio.create(KIT).ask(call("read_guide", topic="tiles"), "Done.")
    assert "K.tiles" in studio.endpoint.told(1) and "is older" not in studio.endpoint.told(1)
    (studio.root / "game/kit/tiles.js").unlink()
    studio.ask(call("read_guide", topic="tiles"), "Done.")
    assert "is older, and lacks K.tiles." in studio.endpoint.told(3)
