"""Tools that play given steps, and save them as a scenario."""

import asyncio
import re
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import field_validator

from ..engines.build_and_play import player_of
from ..engines.wins import stored_win
from ..records.arguments import Arguments
from ..records.errors import ToolError, UsageError
from ..records.messages import Image, Json
from ..records.text import count, one_line
from ..settings.project import PINNED
from ..workspace.file_lists import is_pinned, saved_scenarios
from .context import ToolContext
from .tool import Result, tool

if TYPE_CHECKING:
    from ..playtest.scenarios.scenario_file import Scenario
    from ..playtest.scenarios.session import Turn
    from .agent_browser import AgentBrowser, Build

_NAME = re.compile(r"\w[\w -]{0,59}")
_MAX_SAVED_SECONDS = 180
_MAX_PICTURES = 4


class Play(Arguments):
    """Play on from your last call. `restart`, an edit or a new option starts afresh: at the title,
    a `stage` (`end`: where the player stopped) or after a saved `scenario`. Gives a picture, text
    and gameState. Steps: `press Left+Space 0.5`, `down|up KEY`, `wait 2`, `click X Y`, `click
    LABEL`, `drag X Y X Y`, `mousedown X Y`, `mouseup`, `type TEXT`, `js CODE`, `look`, `expect text
    WORDS`, `until 20 state boss.hp <= 0`. Pixels: 1024x768, phone 390x844. Time passes only in
    steps: 0.15 s after a press or click, 0.1 after `js`, none after frames (`press a 3f`)."""

    steps: tuple[str, ...] = ()
    stage: str | None = None
    restart: bool = False
    scenario: str | None = None
    seed: int | None = None
    screen: Literal["desktop", "phone"] | None = None

    @field_validator("stage", mode="before")
    @classmethod
    def _as_name(cls, stage: object) -> object:
        return str(stage).strip() or None if type(stage) in (str, int, float) else stage

    def summary(self) -> str:
        return one_line("; ".join(filter(None, [self.stage, self.scenario, *self.steps])))


@tool("read")
async def play(context: ToolContext, arguments: Play) -> Result:
    async with context.plays.use(context.journal.scope.agent or "") as browser:
        _, turn = await _play(context, browser, arguments, again=not arguments.steps)
    return await _result(context, turn)


class SavePlay(Play):
    """`play` on, then save: to a .png path, the last picture (a cover); to a name, all steps since
    the fresh start, as a scenario that every playtest checks."""

    to: str

    def summary(self) -> str:
        return one_line(self.to)


@tool("write")
async def save_play(context: ToolContext, arguments: SavePlay) -> Result:
    from ..playtest.evidence import cover

    target = arguments.to.strip()
    is_picture = target.lower().endswith(".png")
    path = target if is_picture else _scenario_path(context, target)
    async with context.plays.use(context.journal.scope.agent or "") as browser:
        build, turn = await _play(context, browser, arguments)
        result = await _result(context, turn)
        try:
            if not result.ok:
                raise ToolError("The play failed.")
            if is_picture:
                content, saved = await asyncio.to_thread(cover, turn.shots[-1]), path
            else:
                scenario = await _proven_scenario(context, browser, build, Path(path).stem)
                content = scenario.dump().encode()
                saved = f"{path}, with {count(len(scenario.steps), 'step')}"
        except ToolError as error:
            return Result(f"Not saved. {error}\n{result.text}", False, result.images)
    await context.write({path: content}, "Save")
    return Result(f"Saved {saved}. {result.text}", True, result.images)


async def _play(
    context: ToolContext, browser: "AgentBrowser", arguments: Play, again: bool = False
) -> tuple["Build", "Turn"]:
    """With `again`, a stage or scenario that is named starts afresh even if it is the same."""
    from ..playtest.playthrough.player import without_player
    from .agent_browser import Build

    steps = _checked({"steps": arguments.steps}).steps
    start = _start(context, arguments, browser.start)
    workspace, revision = context.workspace, await context.game_revision()
    player = await asyncio.to_thread(player_of, workspace.project)
    files = without_player(await context.checks.files(revision), player)
    if (entry := workspace.project.page) not in files:
        raise ToolError(f"The game has no {entry}.")
    stored = await stored_win(context.journal.log, workspace.objects, revision, start.seed)
    build = Build(revision, entry, files, player, stored)
    restart = arguments.restart or (again and bool(arguments.stage or arguments.scenario))
    return build, await browser.play(build, start, steps, restart)


def _start(context: ToolContext, arguments: Play, last: "Scenario") -> "Scenario":
    """What is not given stays as it was, except after `restart`. A scenario brings its own."""
    start: Json = {"steps": ()} if arguments.restart else last.model_dump()
    if arguments.scenario:
        start = _saved(context, arguments.scenario).model_dump()
    elif arguments.stage:
        start |= {"name": "", "steps": ()}
    given = arguments.model_dump(include={"seed", "screen", "stage"}, exclude_none=True)
    if given.get("stage", "").casefold() == last.stage.casefold() != "":
        given["stage"] = last.stage
    return _checked(start | given)


def _saved(context: ToolContext, name: str) -> "Scenario":
    from ..playtest.scenarios import scenario_file

    paths = saved_scenarios(context.workspace.project.folder("playtests"))
    wanted = _stem(name).lower()
    if not (path := next((p for p in paths if p.stem.lower() == wanted), None)):
        names = ", ".join(p.stem for p in paths) or "none"
        raise ToolError(f"There is no scenario {name}. Saved ones: {names}.")
    try:
        return scenario_file.read(path)
    except UsageError as error:
        raise ToolError(str(error)) from None


def _checked(content: Json, refusal: str = "Not played. ") -> "Scenario":
    from ..playtest.scenarios import scenario_file

    try:
        return scenario_file.check(content)
    except ValueError as error:
        raise ToolError(f"{refusal}{error}.") from None


async def _result(context: ToolContext, turn: "Turn") -> Result:
    """It has no verdict, which only a whole playtest gives."""
    prefix = context.workspace.project.game_prefix
    lines = [turn.summary, *(fault.describe(prefix) for fault in turn.findings)]
    captions, images = await asyncio.to_thread(_pictures, context, turn)
    if len(images) > 1:
        lines.append(f"Pictures: {'; '.join(captions)}.")
    return Result("\n".join(lines), turn.ok, images)


def _pictures(context: ToolContext, turn: "Turn") -> tuple[list[str], tuple[Image, ...]]:
    """At full size, but for a sheet of those that are too many. The last is never on it."""
    from ..playtest.evidence import Shot, contact_sheet
    from ..workspace.storage.model_images import store_picture

    shots = list(turn.shots)
    if len(shots) > _MAX_PICTURES:
        extra = shots[_MAX_PICTURES - 2 : -1]
        shots[_MAX_PICTURES - 2 : -1] = [
            Shot(contact_sheet(extra), f"a sheet of {len(extra)} more")
        ]
    images = (store_picture(context.workspace.objects, shot.png, "play.png")[0] for shot in shots)
    return [one_line(shot.caption, 40) for shot in shots], tuple(images)


async def _proven_scenario(
    context: ToolContext, browser: "AgentBrowser", build: "Build", name: str
) -> "Scenario":
    """The session's steps, once they have held from a fresh load. Raises `ToolError`."""
    from ..playtest.scenarios.session import has_check

    session = browser.session
    if not has_check(session.played):
        raise ToolError("It checks nothing. Add an `expect` or `until` step.")
    if session.seconds > _MAX_SAVED_SECONDS:
        raise ToolError(f"A scenario may last {_MAX_SAVED_SECONDS} game seconds at most.")
    scenario = _checked(session.start.model_dump() | {"name": name, "steps": session.played}, "")
    report = await browser.replay(build, scenario)
    if report.verdict != "pass":
        prefix = context.workspace.project.game_prefix
        causes = [fault.describe(prefix) for fault in report.errors] or [report.summary]
        steps = count(len(scenario.steps), "step")
        raise ToolError("\n".join([f"The session's {steps} failed from a fresh load:", *causes]))
    return scenario


def _scenario_path(context: ToolContext, target: str) -> str:
    """Refuses the folder of pinned scenarios, and the name of any pinned one."""
    project, name = context.workspace.project, _stem(target)
    folder = project.folder("playtests")
    pinned = [path.stem.lower() for path in saved_scenarios(folder) if is_pinned(path)]
    if name.lower() in pinned or PINNED in map(str.lower, Path(target).parent.parts):
        raise ToolError(
            "Only the user may pin a scenario or change a pinned one. Use another name."
        )
    if not _NAME.fullmatch(name):
        raise ToolError(
            "Give `to` as a name of letters, digits and hyphens, or a path ending .png."
        )
    return project.relative(folder / f"{name}.json")


def _stem(name: str) -> str:
    return re.sub(r"(?i)\.json$", "", Path(name.strip()).name)


TOOLS = (play, save_play)
