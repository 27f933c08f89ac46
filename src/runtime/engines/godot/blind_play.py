"""Checks a Godot project: loads every script and scene, then plays it with and without input."""

import asyncio
import random
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ...browser.keyboard import find_key
from ...playtest.scenarios import scenario_file
from ...records.errors import UsageError
from ...records.finding_codes import finding
from ...records.playtest import Finding, Report, verdict_of
from ...records.text import count
from ...workspace.file_lists import is_pinned
from ..engine import Files, PlayOptions
from .input_response import first_response
from .moves import FRAMES_A_SECOND, LEFT, Move, key, moves_for, wait
from .pictures import is_blank, save_evidence
from .project_file import IGNORE, PROJECT_FILE, read_settings, value
from .runner import DriverResult, Run, Runner, ready_runner

HOLD_SECONDS = 0.25
RANDOM_INPUTS = 40
EMPTY_SCENE = "addons/playloom/empty.tscn"
USUAL_KEYS = ("Right", "Up", "Left", "Down", "Space", "d", "w", "a", "s", "Enter")
_EMPTY_SCENE_TEXT = b'[gd_scene format=2]\n[node name="A" type="Node"]'
_LOADED = (".gd", ".tscn", ".tres", ".scn")
_NOT_STEERING = re.compile(r"^ui_|pause|quit|exit|restart|reset|mute|menu|fullscreen|debug", re.I)


class Input(NamedTuple):
    step: str
    begin: list[Move]
    end: list[Move]


async def check(files: Files, play: PlayOptions) -> Report:
    async with ready_runner(files) as runner:
        name = f"Godot {runner.godot.version}"
        loaded = _loadable(files)
        runner.sandbox.write(f"game/{EMPTY_SCENE}", _EMPTY_SCENE_TEXT)
        moves: list[Move] = [["load", f"res://{each}"] for each in loaded]
        loading = await runner.run(moves, scene=f"res://{EMPTY_SCENE}")
        inputs = _inputs(loading.result or DriverResult())
        # An autoload may well throw when it finds no main scene, which is no fault of the game's.
        problems = [fault for fault in loading.errors if fault.code != "exception"]
        if missing := _no_main_scene(files):
            problems.append(missing)
        elif problems and loading.result:
            # A broken file that the game never uses must not hide the faults of the rest.
            rest = (await runner.run(_whole_play(inputs, play.seed), play.seed)).errors
            if not {fault.identity for fault in rest} & {fault.identity for fault in problems}:
                problems += rest
        if problems:
            summary = f"{name} cannot load all of it."
            return Report(verdict="fail", findings=tuple(problems), summary=summary, seed=play.seed)
        run = await runner.run(_whole_play(inputs, play.seed), play.seed, drawing=True)
        findings, controls, doubt = await _judge(runner, run, inputs, play.seed)
        if not any(each.is_error for each in findings):
            findings += [each for path in play.scenarios for each in await _replay(runner, path)]
    findings = list({each.identity: each for each in findings}.values())
    seconds = round(run.result.frames / FRAMES_A_SECOND, 1) if run.result else 0
    played = f" and played it for {seconds:.0f} seconds" if seconds else ""
    return Report(
        verdict=verdict_of(findings, conclusive=not doubt),
        findings=tuple(findings),
        summary=f"{name} loaded {count(len(loaded), 'file')}{played}. {doubt}".strip(),
        seed=play.seed,
        controls=controls,
        not_reached=("a phone's screen", "sound", "the exported game"),
        seconds=seconds,
        evidence=await asyncio.to_thread(save_evidence, run.pictures, play.out) if play.out else {},
    ).with_headline()


async def _judge(
    runner: Runner, run: Run, inputs: Sequence[Input], seed: int
) -> tuple[list[Finding], tuple[str, ...], str]:
    """The findings, the input that was shown to steer, and why there is no verdict, if so."""
    findings = list(run.findings)
    if run.errors:
        return findings, (), ""
    if run.result is None:
        return findings, (), "The game quit while it was played, so it was not judged."
    if await asyncio.to_thread(is_blank, run.pictures):
        findings.append(finding("blank", "Every picture of the game is one flat colour."))
        return findings, (), ""
    idle = [await runner.run(_steering(inputs, idle=True), seed, drawing=True) for _ in range(2)]
    findings += [fault for each in idle for fault in each.findings]
    if not (idle[0].result and idle[1].result):
        return findings, (), "The game quit when it was left alone, so it was not judged."
    response = first_response(run.result.looks, idle[0].result.looks, idle[1].result.looks)
    if response == "none" and run.pictures:
        message = (
            "After Enter, Space and the first button, the game ran exactly the same with input as "
            f"without. Tried: {', '.join(each.step for each in inputs)}."
        )
        remedy = (
            "Follow one input to the screen: the action's name in project.godot, whether "
            "the script is attached, and whether the game ever leaves its title."
        )
        return [*findings, finding("ignores-input", message, remedy=remedy)], (), ""
    if not isinstance(response, int):
        return findings, (), "Input was not shown to change what is on the screen."
    unseen = "Its picture was not checked: that needs xvfb and a Godot that can draw."
    return findings, (inputs[max(response - 2, 0)].step,), "" if run.pictures else unseen


def _loadable(files: Files) -> list[str]:
    """Add-ons are loaded only if the game uses them: many are for the editor alone."""
    ignored = (name.removesuffix(IGNORE) for name in files if name.endswith(f"/{IGNORE}"))
    skipped = ("addons/", *ignored)
    return sorted(name for name in files if name.endswith(_LOADED) and not name.startswith(skipped))


def _no_main_scene(files: Files) -> Finding | None:
    scene = value(read_settings(files[PROJECT_FILE]), "run/main_scene")
    if scene.startswith("uid://") or scene.removeprefix("res://") in files:
        return None
    message = f"The main scene, {scene}, does not exist." if scene else "There is no main scene."
    remedy = 'Under [application], set run/main_scene="res://NAME.tscn" to a scene that exists.'
    return finding("no-entry", message, remedy=remedy, file=PROJECT_FILE)


def _inputs(loading: DriverResult) -> list[Input]:
    """The keys of the game's own actions first, then the usual ones, then the mouse."""
    steering = [find_key(name) for action, name in loading.keys if not _NOT_STEERING.search(action)]
    menu = {find_key(name) for action, name in loading.keys if not action.startswith("ui_")}
    avoided = menu.difference(steering) | {find_key("Escape")}
    wanted = dict.fromkeys([*steering, *map(find_key, USUAL_KEYS)])
    keys = [each for each in wanted if each and each not in avoided][:16]
    inputs = [Input(f"press {each.name}", [key(each, True)], [key(each, False)]) for each in keys]
    for across, down in ((0.5, 0.5), (0.25, 0.3), (0.75, 0.4), (0.3, 0.7), (0.7, 0.75)):
        x, y = round(loading.size[0] * across), round(loading.size[1] * down)
        begin: list[Move] = [["aim", x, y], ["button", LEFT, True]]
        inputs.append(Input(f"click {x} {y}", begin, [["button", LEFT, False]]))
    return inputs


def _steering(inputs: Sequence[Input], idle: bool) -> list[Move]:
    """Two looks as the game starts, then one for each input."""
    moves = moves_for(["wait 1", "look", "press Enter", "wait 0.3"])
    moves += [["start"], wait(0.3), *moves_for(["press Space", "wait 0.5", "look"])]
    for _, begin, end in inputs:
        if idle:
            begin = end = []
        moves += [*begin, wait(HOLD_SECONDS), ["look"], *end, wait(0.05)]
    return moves


def _whole_play(inputs: Sequence[Input], seed: int) -> list[Move]:
    """Steering, and then long enough at random to meet enemies, an ending and a restart."""
    moves, rng = _steering(inputs, idle=False), random.Random(seed)
    for number in range(1, RANDOM_INPUTS + 1):
        _, begin, end = rng.choice(inputs)
        moves += [*begin, wait(rng.uniform(0.1, 0.8)), *end, wait(0.05)]
        if number % 10 == 0:
            moves += moves_for(["look", "press Enter"])
    return moves


async def _replay(runner: Runner, path: Path) -> list[Finding]:
    pinned = is_pinned(path)
    try:
        scenario = scenario_file.read(path)
        if scenario.stage:
            raise ValueError(f"{path.name} starts at a stage, which a Godot game cannot do.")
        moves = moves_for(scenario.steps)
    except (UsageError, ValueError) as error:
        code = "pinned-scenario" if pinned else "scenario-invalid"
        return [finding(code, str(error), subject=path.name)]
    run = await runner.run(moves, scenario.seed)
    if not (missed := run.result.missed if run.result else "the game quit before its last step"):
        return run.findings
    code = "pinned-scenario" if pinned else "scenario-missed"
    message = f"{scenario.name or path.stem}: {missed}"
    return [*run.findings, finding(code, message, subject=path.name)]
