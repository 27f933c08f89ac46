import asyncio

import pytest
from playloom.tui.panels.preview import PreviewPanel
from playloom.tui.pictures.app import PictureApp
from playloom.tui.play.area import PlayArea
from playloom.tui.play.screen import PlayScreen
from playloom.tui.widgets.composer import Composer
from textual.widgets import Input

from tests.support import staged_game
from tests.tui.driver import using

GAME = """<body style="background: red"><p>Hi<script>
const paint = (colour) => document.body.style.background = colour;
onkeydown = ({ key }) => key == "x" ? boom() : paint({ Escape: "blue", Tab: "lime" }[key]);
onclick = () => paint("yellow");
</script>"""


class Bench(PictureApp):
    AUTO_FOCUS = "Input"
    BINDINGS = [("escape", "quit")]

    def __init__(self, root):
        super().__init__()
        self.panel, self.heard = PreviewPanel(root), []

    def compose(self):
        yield Input()
        yield self.panel

    def on_fault_reported(self, message):
        self.heard.append(message)

    on_moment_captured = on_game_left = on_fault_reported

    async def until(self, condition):
        async with asyncio.timeout(90):
            while not condition():
                await asyncio.sleep(0.02)

    async def shows(self, colour):
        await self.until(
            lambda: getattr(self.screen.get_style_at(30, 12).bgcolor, "name", 0) == colour
        )


async def test_playing_in_the_panel_and_on_the_whole_screen(studio):
    app = Bench(studio.create({"game/index.html": GAME}).root)
    async with app.run_test(size=(60, 24)) as pilot:
        await pilot.press("tab", "enter")
        await app.shows("#ff0000")
        await pilot.press("escape")
        await app.shows("#0000ff")
        await pilot.click(offset=(30, 12))
        await app.shows("#ffff00")

        await pilot.press("x")
        game = app.query_one(PlayArea).game
        await app.until(lambda: game.fault)
        assert "boom is not defined" in str(app.query_one("#fault").render())
        await pilot.press("ctrl+e")
        await app.until(lambda: app.heard)
        text = app.heard.pop().text
        assert "index.html:3" in text and "KeyX down" in text

        await pilot.press("ctrl+f")
        await app.until(lambda: isinstance(app.screen, PlayScreen) and app.focused)
        await app.shows("#ffff00")
        await pilot.press("tab")
        await app.shows("#00ff00")
        await pilot.press("ctrl+s")
        await app.until(lambda: list(studio.root.glob("exports/screenshots/*.png")))
        await pilot.press("ctrl+n")
        await app.until(lambda: app.heard and not isinstance(app.screen, PlayScreen))
        assert app.heard.pop().picture.startswith(b"\x89PNG") and game.paused

        app.panel.play()
        await app.until(lambda: app.query_one(PlayArea).view.has_focus)
        await pilot.press("ctrl+q")
        await app.until(lambda: app.heard)
        await pilot.press("tab")
        assert isinstance(app.focused, Input) and not game.paused
        await pilot.press("tab", "x")
        await app.until(lambda: not app.query(PlayArea))


@pytest.mark.browser
async def test_the_playthrough_is_watched_from_the_panel_and_by_a_command(studio):
    studio.create({"game/index.html": staged_game.PAGE})
    async with using(studio.root) as user:
        user.send("/watch")
        await user.sees("The game has no player")
        (studio.root / "playtests").mkdir(exist_ok=True)
        (studio.root / "playtests/player.js").write_text("player = () => { for (;;); }")
        user.app.screen.go("preview")
        await user.sees("w watch")
        user.press("w")
        await user.sees("Finding the inputs", "esc cancel")
        user.press("escape")
        await user.no_longer_sees("Finding the inputs")

        stops = staged_game.changed('["ArrowRight", "Space"]', '["ArrowRight"]', staged_game.PLAYER)
        (studio.root / "playtests/player.js").write_text(stops)
        user.app.screen.go("chat")
        await user.until(lambda: isinstance(user.app.focused, Composer))
        user.send("/watch Meadow")
        await user.sees("Not beaten: the player lost in the stage `meadow`", "meadow 1/3")
        user.press("right")
        await user.sees("The playthrough stops here.")
