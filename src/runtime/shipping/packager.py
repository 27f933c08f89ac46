"""Packages one revision of a game: builds it, picks its files, writes them and plays the result."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from ..assets.credits import credits_to_add, is_credits
from ..assets.fonts.making import recut
from ..engines.catalogue import engine_for
from ..engines.engine import Files, NotPlayable
from ..records.errors import UsageError
from ..records.playtest import Report
from ..records.text import count, first_few, slug
from ..settings.project import PROJECT_FILE
from ..settings.user import load_settings
from ..workspace.file_lists import DEPENDENCIES, walk
from ..workspace.privacy.secrets import is_secret
from ..workspace.workspace import Workspace
from . import contents, selection, writing
from .selection import GameLocation, LeftOut
from .writing import Written

MAX_PLAYS = 4
"""A package is written again when playing it shows that it needs a file which was left out."""


@dataclass(frozen=True)
class Packaged:
    path: Path
    revision: str
    warnings: tuple[str, ...]
    play_summary: str
    """What playing the package showed, when it showed no fault."""
    left_out: LeftOut
    notes: tuple[str, ...]
    """What was left out, in words."""


class Packager:
    def __init__(
        self, workspace: Workspace, revision: str | None, location: GameLocation | None = None
    ) -> None:
        """`location` is where the game lies, if the workspace holds only a copy of it."""
        project = workspace.project
        self._source = workspace.objects.files(revision) if revision else {}
        if not revision or (not project.needs_build and project.page not in self._source):
            entry = project.game / project.settings.entry
            raise UsageError(f"There is no game to package: {entry} does not exist.")
        self._workspace, self._project, self._revision = workspace, project, revision
        self._location = location or GameLocation(project.root, project.game_prefix)

    def default_target(self) -> Path:
        """Named after the title of the game's page, or else after its folder."""
        name = slug(self._workspace.game_title(self._revision), self._project.root.name)
        return self._project.folder("exports") / f"{name}-{self._revision[:8]}.zip"

    async def write(
        self, target: Path | None, playtest: Report | None, anyway: bool, *, current: bool
    ) -> Packaged:
        """`playtest` is the revision's, and `current` says that the revision is the one on disk."""
        from .package_check import check_package

        target = target or self.default_target()
        writing.check_target(self._project, target)
        built, left_out = await self._build()
        recut_fonts, uncut = await recut(built)
        fonts = {font.path: font.content for font in recut_fonts}
        for plays in range(1, MAX_PLAYS + 1):
            written = await asyncio.to_thread(self._write, built, left_out, target, anyway, fonts)
            # Only a whole play finds an ignored file that the game loads late.
            earlier = None if "ignored" in left_out.values() else playtest
            check = await check_package(target, load_settings().browser, earlier)
            needed = selection.asked_for(left_out, check.missing) & built.keys()
            if not needed or plays == MAX_PLAYS:
                break
            left_out = {name: reason for name, reason in left_out.items() if name not in needed}
        if current:
            left_out |= await asyncio.to_thread(self._secret_files)
        notes = list(selection.describe(left_out))
        if names := written.untagged:
            files = f"{count(len(names), 'file')}: {first_few(names)}"
            notes.append(f"Left out tags, such as place and camera, of {files}.")
        warnings = (*uncut, *written.warnings, *check.warnings)
        return Packaged(target, self._revision, warnings, check.summary, left_out, tuple(notes))

    async def sizes(self) -> tuple[dict[str, int], LeftOut]:
        """The bytes of each file that a plain web game's ZIP would hold, and what it would not."""
        built, left_out = await self._build()
        files = {name: path for name, path in built.items() if name not in left_out}
        return await asyncio.to_thread(self._measure, files), left_out

    def _measure(self, files: Files) -> dict[str, int]:
        manifest = self._workspace.objects.get_manifest(self._revision)
        credited = {name: hash for name, hash in manifest.items() if name in files}
        # Of the game's own files, only its credits need to be read.
        own = {n: path.read_bytes() if is_credits(n) else b"" for n, path in files.items()}
        own |= credits_to_add(self._project, credited, own)
        held = contents.with_index(own, self._project.page)
        return {n: files[n].stat().st_size if n in files else len(held[n]) for n in held}

    def _write(
        self, built: Files, left_out: LeftOut, target: Path, anyway: bool, fonts: dict[str, bytes]
    ) -> Written:
        files = {name: path for name, path in built.items() if name not in left_out}
        manifest = self._workspace.objects.get_manifest(self._revision)
        credited = {n: hash for n, hash in manifest.items() if not _is_left_out(n, files, left_out)}
        return writing.write_package(self._workspace, credited, files, target, anyway, fonts)

    async def _build(self) -> tuple[Files, LeftOut]:
        """The files for a browser, and those that must not ship."""
        project, engine, location = self._project, engine_for(self._project), self._location
        # A subfolder that was once opened as a project has a project file of its own.
        source = {n: path for n, path in self._source.items() if Path(n).name != PROJECT_FILE}
        left_out: LeftOut = {}
        if engine.packs_source:
            needed = engine.needed_suffixes
            left_out = await asyncio.to_thread(selection.from_source, source, location, needed)
            source = {name: path for name, path in source.items() if name not in left_out}
            await asyncio.to_thread(writing.check_keys, self._workspace.objects, source)
        try:
            built = await engine.build(project, source)
        except NotPlayable as error:
            raise error.as_error(project.game_prefix) from None
        if engine.packs_source:
            return built, {name: reason for name, reason in left_out.items() if name not in built}
        page = project.page
        return built, await asyncio.to_thread(selection.from_output, source, built, location, page)

    def _secret_files(self) -> LeftOut:
        """No revision holds them, but the user should hear that they were left out."""
        folder = self._location.root / self._location.prefix
        found = walk(folder, lambda _, entry: entry.name[0] == "." or entry.name in DEPENDENCIES)
        return {name: "secret" for name in found if any(map(is_secret, name.split("/")))}


def _is_left_out(name: str, shipped: Collection[str], left_out: Collection[str]) -> bool:
    """Whether a source file is left out, perhaps under the shorter path that a build gave it."""
    parts = name.split("/")
    return name not in shipped and any("/".join(parts[at:]) in left_out for at in range(len(parts)))
