"""The packs screen, by key presses."""

from tests.support.packs import served_packs
from tests.tui.driver import using


async def test_an_item_is_found_previewed_and_added_under_a_name(studio, monkeypatch):
    studio.create()
    with served_packs(studio.home) as host:
        monkeypatch.setenv("PLAYLOOM_PACKS_URL", host.url)
        del host.files["maker/art/c0ffee/fen/things.png"]
        async with using(studio.root) as user:
            user.press("f4")
            await user.sees("0 assets")
            user.press("p")
            await user.sees("Artists' packs")
            user.press(*"wozzle")
            await user.sees("fen/wozzle", "404")
            user.press(*["backspace"] * 6, *"gribble")
            await user.sees("1 item", "bog/gribble", "clips idle walk die", "bog by a test")
            user.press("enter", "n")
            await user.sees("Add gribble as")
            user.press(*"hero", "enter")
            await user.sees("Added game/assets/hero.png")
            user.press("escape")
            await user.sees("1 asset", "hero.png")
    assert (studio.root / "game/assets/hero.json").exists()
