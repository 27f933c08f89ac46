"""`playloom play`."""

import asyncio
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import click

from .options import EXISTING_PATH, PATH, graphics_option
from .output import echo, echo_err


@click.command()
@click.argument("path", required=False, type=EXISTING_PATH)
@graphics_option
@click.option("--browser", is_flag=True, help="Serve it to your own browser, which has sound.")
@click.option("--port", type=click.IntRange(0, 65535), help="The loopback port for --browser.")
@click.option("--entry", help="The page to start from. Default: index.html.")
@click.option("--watch", is_flag=True, help="Watch the game's playthrough. Enter takes over.")
@click.option("--speed", metavar="X", help="For --watch: such as 0.5, 4 or max. Default: 1.")
@click.option("--stage", metavar="NAME", help="For --watch: the stage to start at.")
@click.option("--player", type=PATH, help="For --watch. Default: playtests/player.js.")
def play(
    path: Path | None,
    graphics: str | None,
    browser: bool,
    port: int | None,
    entry: str | None,
    watch: bool,
    speed: str | None,
    stage: str | None,
    player: Path | None,
) -> None:
    """Play a project or any web game's folder, here in the terminal.

    It reloads when the files change. Ctrl+Q leaves. Sound plays only with --browser.
    """
    from ..runtime.records.errors import UsageError
    from ..runtime.settings import hints
    from ..runtime.settings.project import find_project
    from ..runtime.settings.user import load_settings
    from ..runtime.workspace.game_lookup import find_game

    for name, value in (("--speed", speed), ("--stage", stage), ("--player", player)):
        if value is not None and not watch:
            raise UsageError(f"{name} is for --watch. Add --watch, or leave {name} out.")
    if watch and browser:
        raise UsageError("A playthrough is watched in the terminal. Leave --browser out.")
    path = path or find_project(Path()) or Path()
    game = find_game(path, entry)
    if above := game.outside_reference():
        echo_err(f"Warning: {above.advice('play')}")
    if browser:
        from ..runtime.engines.build_and_play import files_to_share
        from ..runtime.live.file_watcher import WatchedFolder
        from ..runtime.live.reload_server import serve_live

        watched = WatchedFolder(path, entry, files_to_share)
        with suppress(KeyboardInterrupt):
            asyncio.run(serve_live(watched, port, _announce, echo_err))
        return
    if port is not None:
        raise UsageError("--port is for --browser. Add --browser, or leave --port out.")

    from ..runtime.browser.launcher import find_browser
    from ..runtime.engines.build_and_play import player_to_watch
    from ..runtime.live.watching.speed import parse_speed

    times = 1 if speed is None else parse_speed(speed)
    if watch:
        player_to_watch(game, player)
    find_browser(load_settings().browser)
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        same = (path, "--entry", entry) if entry else (path,)
        if watch:
            chosen = (*same, "--player", player) if player else same
            raise UsageError(
                "Watching needs a terminal (over SSH, use `ssh -t`). For a picture of every stage, "
                f"use `{hints.command('playtest', *chosen, '--out', '.evidence')}`."
            )
        raise UsageError(
            "Playing needs a terminal (over SSH, use `ssh -t`). Without one, use "
            f"`{hints.command('play', *same, '--browser')}` or "
            f"`{hints.command('playtest', *same)}`."
        )

    from ..tui.play.app import play_alone, watch_alone

    root = game.project.root if game.project else None
    if watch:
        app = asyncio.run(
            watch_alone(root, path, entry, graphics, player=player, speed=times, stage=stage)
        )
    else:
        app = asyncio.run(play_alone(root, path, entry, graphics))
    if advice := app.capabilities.graphics.advice:
        echo_err(f"{app.capabilities.graphics.reason} {advice}")
    if app.sent:
        status = hints.in_project(find_project(path) or path, "status")
        echo_err(f"The Supervisor has your message. `{status}` shows how far it is.")
    sys.exit(app.return_code)


def _announce(port: int, address: str) -> None:
    from ..runtime.settings.environment import without_keys
    from ..runtime.settings.hints import tunnel

    echo(address)
    if command := tunnel(port):
        echo_err("This machine is remote. Run this on your own, then open the address there:")
        echo(command)
    elif sys.stdout.isatty() and _has_desktop():
        opener = "open" if sys.platform == "darwin" else "xdg-open"
        with suppress(OSError):  # the address is on the screen
            subprocess.Popen([opener, address], env=without_keys())
    echo_err("The page reloads when the files change. Ctrl+C stops.")


def _has_desktop() -> bool:
    return sys.platform == "darwin" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())
