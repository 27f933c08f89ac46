"""Commands that play, check, inspect and ship the game."""

from ...runtime.records.commands import Check, Redo, Undo
from ...runtime.records.errors import UsageError
from ..chat.playtests import PlaytestEntry
from ..chat.view import edit_location
from ..screens.reader import Reader
from .slash import Workbench, send_and_show, slash


@slash("play", "Play the game", "f5", hinted=True)
async def play(bench: Workbench, _: str) -> None:
    if await bench.session.viewer.workspace.revision() is None:
        raise UsageError("There is no game to play yet. Say what to make.")
    bench.game.preview.full_screen()


@slash("watch", "Watch the game's playthrough, and take over", argument="[stage]")
async def watch(bench: Workbench, stage: str) -> None:
    await bench.game.preview.watch_playthrough(stage or None)


@slash("playtest", "Playtest the game now, with no model", "f6")
async def playtest(bench: Workbench, _: str) -> None:
    bench.chat.view.follow()
    await bench.session.send(Check(conversation=bench.session.conversation))


@slash("balance", "Plot how hard each stage is, with no model")
async def balance(bench: Workbench, _: str) -> None:
    from ..screens.balance import BalanceScreen

    bench.app.push_screen(BalanceScreen(bench.session))


@slash("finding", "Open the last playtest's finding in $EDITOR", "f10")
async def finding(bench: Workbench, _: str) -> None:
    session, playtest = bench.session, bench.session.last_playtest
    prefix = session.viewer.project.game_prefix
    locations = PlaytestEntry(playtest, prefix).locations() if playtest else []
    if not locations:
        raise UsageError("The last playtest found nothing that names a file.")
    await edit_location(session, locations)


@slash("versions", "Show changes and versions", "f2", hinted=True)
async def versions(bench: Workbench, _: str) -> None:
    from ..screens.versions import VersionsScreen

    bench.app.push_screen(VersionsScreen(bench.session))


@slash("diff", "Show what the last run changed")
async def diff(bench: Workbench, _: str) -> None:
    from ...runtime.studio.history.diff import changed_runs, run_diff

    if not (runs := await changed_runs(bench.session.viewer)):
        raise UsageError("No run has changed a file yet.")
    text = await run_diff(bench.session.viewer, runs[0].run)
    bench.app.push_screen(Reader(runs[0].text[:200], text))


@slash("files", "Browse the project's files", "f3", hinted=True)
async def files(bench: Workbench, _: str) -> None:
    from ..screens.files import FilesScreen

    bench.app.push_screen(FilesScreen(bench.session))


@slash("assets", "Browse and edit the art and sound", "f4", hinted=True)
async def assets(bench: Workbench, _: str) -> None:
    from ..assets.screen import AssetsScreen

    bench.app.push_screen(AssetsScreen(bench.session))


@slash("ship", "See what is proved, and package the game", "f7", hinted=True)
async def ship(bench: Workbench, _: str) -> None:
    from ..screens.ship import ShipScreen

    bench.app.push_screen(ShipScreen(bench.session))


@slash("package", "Package the game as a ZIP, or one .html file", argument="[file]")
async def package(bench: Workbench, name: str) -> None:
    from ..screens.ship import ShipScreen

    await bench.app.push_screen(screen := ShipScreen(bench.session))
    await screen.package(name)


@slash("undo", "Undo the latest run or edit")
async def undo(bench: Workbench, _: str) -> None:
    await send_and_show(bench, Undo())


@slash("redo", "Bring back what was undone")
async def redo(bench: Workbench, _: str) -> None:
    await send_and_show(bench, Redo())
