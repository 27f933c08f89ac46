import asyncio
import os
import signal
import socket
import subprocess

import httpx
import pytest
from playloom.runtime.browser.launcher import launch
from playloom.runtime.live.page import LivePage

from tests.support import staged_game
from tests.support.games import GOOD
from tests.support.staged_game import changed
from tests.support.studio import PLAYLOOM, playloom, wait_until
from tests.support.terminals import KITTY, Terminal

LISTENS = """<body style="background: red"><p>Hi<script>
const heard = [];
onkeydown = onkeyup = (event) => {
  heard.push(event.type.slice(3) + event.code);
  if (heard.length == 4) throw new Error("\\x1b[2J[b]" + heard.join(" "));
};
</script>"""


@pytest.mark.browser
def test_a_game_is_played_through_sixel_and_its_error_reaches_the_supervisor(studio):
    studio.create({"game/index.html": LISTENS})
    studio.endpoint.script("I will look.")
    with Terminal([*PLAYLOOM, "play", studio.root], size=(100, 25)) as terminal:
        wait_until(lambda: b";2;100;0;0" in terminal.output)
        assert "ctrl+q leave" in terminal.text and "Sound plays only in a browser" in terminal.text
        terminal.type("\x1b[C ")
        wait_until(lambda: "[b]downArrowRight downSpace upSpace upArrowRight" in terminal.text)
        assert b"\x1b[2J" not in terminal.output
        terminal.type("\x05")
        wait_until(lambda: studio.endpoint.requests)
    assert "upArrowRight" in str(studio.endpoint.requests[0]) and terminal.process.returncode == 0


@pytest.mark.browser
def test_a_remapped_key_leaves_and_the_old_one_no_longer_does(tmp_path, home):
    (tmp_path / "index.html").write_text(LISTENS)
    (home / "keys.toml").write_text('[game]\nleave = "ctrl+g"\n')
    with Terminal([*PLAYLOOM, "play", tmp_path], size=(100, 25)) as terminal:
        wait_until(lambda: b";2;100;0;0" in terminal.output and "ctrl+g leave" in terminal.text)
        terminal.type("\x11ab")
        wait_until(lambda: "downKeyB" in terminal.text)
        terminal.type("\x07")
        assert terminal.process.wait(30) == 0


@pytest.mark.browser
def test_kitty_releases_are_real_and_a_signal_leaves_the_terminal_as_it_was(tmp_path):
    (tmp_path / "index.html").write_text(LISTENS)
    with Terminal([*PLAYLOOM, "play", tmp_path], KITTY, size=(100, 25)) as terminal:
        wait_until(lambda: b"a=T" in terminal.output and b"\x1b[=11;1u" in terminal.output)
        terminal.type("\x1b[97u\x1b[100u\x1b[100;1:3u")
        wait_until(lambda: "Held: A " in terminal.text.partition("Held: A D")[2])
        terminal.type("\x1b[97;1:3u")
        wait_until(lambda: "downKeyA downKeyD upKeyD upKeyA" in terminal.text)
        terminal.process.terminate()
        wait_until(lambda: b"\x1b[<u\x1b[?1049l" in terminal.output)
    assert os.listdir(tmp_path) == ["index.html"]


@pytest.mark.browser
async def test_a_browser_is_served_on_loopback_and_reloads(tmp_path):
    page = tmp_path / "index.html"
    page.write_text(
        "<title>One</title><script>applyBalance = (v) => !!(document.title = v.t)</script>"
    )
    (tmp_path / ".gitignore").write_text("private/\n*.bak\n")
    (tmp_path / "private").mkdir()
    secrets = (".env", "private/plan.txt", "config.js.bak", "credentials.json")
    for name in secrets:
        (tmp_path / name).write_text("apiKey = 'not-for-anyone'")
    server = subprocess.Popen(
        [*PLAYLOOM, "play", tmp_path, "--browser", "--port", "0"],
        env=os.environ | {"SSH_CONNECTION": "127.0.0.1 50000 127.0.0.1 2222"},
        stdout=subprocess.PIPE,
        text=True,
    )
    try:
        address = server.stdout.readline().strip()
        port = httpx.URL(address).port
        assert server.stdout.readline().startswith(f"ssh -L {port}:127.0.0.1:{port} -N -p 2222 ")
        assert [name for name in secrets if httpx.get(address + name).status_code != 404] == []
        async with launch() as browser, asyncio.timeout(90):
            tab = await LivePage.open(browser, {}, address)
            await tab.load("index.html", (320, 240))
            for name, text, title in (
                ("balance.json", '{"t": "Two"}', "Two"),
                ("index.html", "<title>Three</title>", "Three"),
            ):
                (tmp_path / name).write_text(text)
                while title not in str(await browser.call("Target.getTargets")):
                    await asyncio.sleep(0.05)
        server.send_signal(signal.SIGINT)
        assert server.wait(30) == 0
    finally:
        server.kill()
        server.communicate()


def test_what_cannot_be_played_is_explained(tmp_path, home):
    def refused(*arguments):
        done = playloom("play", tmp_path, *arguments)
        return done.returncode, done.stderr

    assert refused() == (2, f"Error: There is no index.html in {tmp_path}. It has no page.\n")
    (tmp_path / "index.html").write_text(GOOD)
    status, said = refused()
    assert status == 2 and "needs a terminal" in said and "--browser" in said
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, said = refused("--browser", "--port", taken.getsockname()[1])
    assert status == 2 and "another with --port" in said
    (home / "config.toml").write_text('browser = "/no/such/browser"')
    assert refused()[0] == 4


@pytest.mark.browser
def test_a_playthrough_is_watched_and_taken_over_and_stage_names_stay_text(tmp_path):
    page = changed('"cave"', r'"\x1b[2J[b]cave"', staged_game.PAGE)
    (tmp_path / "index.html").write_text(page)
    (tmp_path / "bot.js").write_text(staged_game.PLAYER)
    command = [*PLAYLOOM, "play", tmp_path, "--watch", "--player", tmp_path / "bot.js"]
    with Terminal([*command, "--speed", "0.01", "--stage", "2"], size=(100, 25)) as terminal:
        wait_until(lambda: "[2J[b]cave 2/3   0:02 / 0:06   0.01×" in terminal.text)
        wait_until(lambda: b'q"1;1;' in terminal.output)
        assert b"\x1b[2J" not in terminal.output
        terminal.type("n")
        wait_until(lambda: "peak 3/3" in terminal.text)
        terminal.type("+" * 10)
        wait_until(lambda: "Beaten in 0:06, 3 stages." in terminal.text)
        terminal.type("t\r")
        wait_until(lambda: "You are playing   meadow" in terminal.text)
    assert terminal.process.returncode == 0
    with Terminal([*command, "--stage", "moon"], size=(100, 25)) as terminal:
        assert terminal.process.wait(90) == 2
        wait_until(lambda: "reaches no stage `moon`. It goes through `meadow`" in terminal.text)


@pytest.mark.browser
def test_a_playthrough_is_drawn_in_kitty_and_a_signal_ends_its_browser(tmp_path):
    (tmp_path / "index.html").write_text(staged_game.PAGE)
    (tmp_path / "bot.js").write_text(staged_game.PLAYER)
    command = [*PLAYLOOM, "play", tmp_path, "--watch", "--player", tmp_path / "bot.js"]
    with Terminal(command, KITTY, size=(100, 25)) as terminal:
        wait_until(lambda: b"a=T" in terminal.output)
        children = subprocess.check_output(["pgrep", "-P", str(terminal.process.pid)]).split()
        terminal.type("\x1b[61;2u")  # Shift and =
        wait_until(lambda: "2×" in terminal.text)
        terminal.process.send_signal(signal.SIGHUP)
        assert terminal.process.wait(60) == 0
    assert subprocess.run(["ps", "-p", b",".join(children)], capture_output=True).returncode == 1


def test_what_cannot_be_watched_is_explained(tmp_path):
    def refused(*arguments):
        done = playloom("play", tmp_path, *arguments)
        assert done.returncode == 2
        return done.stderr

    (tmp_path / "project.godot").write_text("config_version=5\n")
    assert "A Godot game has no playthrough" in refused("--watch")
    (tmp_path / "project.godot").unlink()
    (tmp_path / "index.html").write_text(GOOD)
    assert "has no player" in (said := refused("--watch")) and "--player" in said
    assert "no player at" in refused("--watch", "--player", tmp_path / "absent.js")
    assert "--stage is for --watch" in refused("--stage", "cave")
    assert "Leave --browser out" in refused("--watch", "--browser")
