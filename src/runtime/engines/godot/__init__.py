"""Godot 3 and 4 projects, written in GDScript."""

import asyncio
import json
import os
from pathlib import Path, PurePosixPath

from ...records.playtest import Report
from ...settings.project import Project
from ...workspace.file_lists import entries
from ...workspace.references.string_literals import GODOT
from ..build_cache import cached_build, files_in
from ..engine import Engine, Files, PlayOptions
from .installations import find_programs
from .project_file import IGNORE, PROJECT_FILE, read_version

DIALECTS = {
    3: "Write Godot 3 GDScript (`onready var`, `export var`, `yield`, `instance()`, "
    '`connect("signal", self, "method")`, KinematicBody2D) and scenes with `format=2`.',
    4: "Write Godot 4 GDScript (`@onready`, `@export`, `await`, `instantiate()`, "
    "`signal.connect(method)`, CharacterBody2D) and scenes with `format=3`.",
}
_STARTER = Path(__file__).parent / "starter"
_GODOT_4 = {
    "\tupdate()": "\tqueue_redraw()",
    "rand_range(": "randf_range(",
    "onready var": "@onready var",
    "PoolVector2Array": "PackedVector2Array",
    "BUTTON_LEFT": "MOUSE_BUTTON_LEFT",
    ".clamped(": ".limit_length(",
}
"""The scripts are written for Godot 3, and these are all that Godot 4 spells differently."""


class Godot(Engine):
    entry = PROJECT_FILE
    extra_tools = ("play",)
    withheld_tools = ("start_game", "read_guide", "save_play", "balance")
    takes_player = False
    packs_source = True
    needed_suffixes = (*GODOT, ".cfg", ".gdextension", ".gdns", ".gdnlib", ".res", ".scn", ".uid")

    def recognise(self, root: Path) -> dict[str, str] | None:
        if (root / PROJECT_FILE).is_file():
            return {"game": ".", "entry": PROJECT_FILE}
        folders = (each for each in entries(root) if each.is_dir(follow_symlinks=False))
        games = [f.name for f in folders if f.name[0] != "." and Path(f, PROJECT_FILE).is_file()]
        if len(games) != 1 or (root / "index.html").exists():
            return None
        return {"game": games[0], "entry": PROJECT_FILE}

    def describe(self, project: Project) -> str:
        return f"a Godot {read_version(project.game / PROJECT_FILE)} project"

    def briefing(self, project: Project) -> str:
        version = read_version(project.game / PROJECT_FILE)
        return (
            f"This is not a web game: it is a Godot {version} project, and res:// is the game "
            f"folder. {DIALECTS.get(version.major, '')} Indent as the file does. There is no "
            "editor: edit .gd, .tscn and project.godot as text. `playtest` imports a copy, loads "
            "every script and scene, runs the main scene with input, and gives errors by file and "
            "line. `play` runs steps of your own."
        )

    def starter(self, name: str) -> dict[str, bytes]:
        return starter_files(name, max((each.version.major for each in find_programs()), default=4))

    def availability(self) -> str:
        found = [f"Godot {each.version} is at {each.path}" for each in find_programs()]
        return "; ".join(found) or "Godot is not installed, so Godot projects are not checked."

    def conditions(self, project: Project) -> object:
        return find_programs()

    async def build(self, project: Project, files: Files) -> Files:
        from .web_export import export, templates_stamp

        files = await asyncio.to_thread(_with_ignore_files, project, files)
        conditions = await asyncio.to_thread(lambda: (find_programs(), templates_stamp()))
        return files_in(await cached_build(files, conditions, lambda made: export(files, made)))

    async def check(self, project: Project, files: Files, play: PlayOptions) -> Report:
        from .blind_play import check

        return await check(await asyncio.to_thread(_with_ignore_files, project, files), play)


def starter_files(name: str, major: int) -> dict[str, bytes]:
    files = {path.name: path.read_text("utf-8") for path in _STARTER.glob("*.gd")}
    if major >= 4:
        for old, new in _GODOT_4.items():
            files = {file: text.replace(old, new) for file, text in files.items()}
    for path in (_STARTER / str(min(major, 4))).iterdir():
        files[path.name] = path.read_text("utf-8")
    title = json.dumps(name, ensure_ascii=False)
    files[PROJECT_FILE] = files[PROJECT_FILE].replace('"Firefly"', title)
    return {file: text.encode() for file, text in sorted(files.items())}


def _with_ignore_files(project: Project, files: Files) -> Files:
    """Add the `.gdignore` files that are on disk now, since no revision holds a dotfile."""
    folders = {folder for name in files for folder in PurePosixPath(name).parents[:-1]}
    names = (f"{folder}/{IGNORE}" for folder in folders)
    return {**files, **{name: Path(os.devnull) for name in names if (project.game / name).exists()}}


ENGINE = Godot()
