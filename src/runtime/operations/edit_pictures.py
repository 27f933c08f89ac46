"""Snaps, cuts out, slices and otherwise edits pictures: loose files, or a project's asset."""

import json
import posixpath
from abc import abstractmethod
from dataclasses import replace
from pathlib import Path

from pydantic import Field

from ..assets.changes import Changes, add_pictures
from ..assets.library import Library
from ..assets.saving import asset_path, in_game, in_project
from ..assets.style import load_style
from ..imaging.pool import in_pool
from ..imaging.steps import Action, ImageSteps, Processed, run_steps, steps_for
from ..records.assets import Parent
from ..records.errors import UsageError
from .asset_operation import AssetOperation
from .context import Context
from .operation import Operation, Output

_KEEP_CLIPS = ("flip", "resize", "recolour", "outline")


def _edit_with_clips(picture: Path, sheet: Path, data: Path, steps: ImageSteps) -> Processed:
    from ..assets.clip_edits import edit_with_clips

    return edit_with_clips(picture, sheet, data, steps)


class EditArt(AssetOperation):
    """Make a new asset from a picture. clean: cutout, snap to its pixel grid, slice, trim.
    frames: an aligned Phaser atlas."""

    offered_to = ("agent",)
    family = "art"

    path: str
    action: Action
    value: str = Field("", description="Grid 4x2, size 64x32, box x,y,w,h, colours or holes")
    name: str = ""

    async def plan(self, context: Context, library: Library) -> Changes:
        project, asset, value = library.project, library.find(self.path), self.value
        await context.input_path(asset.path)
        if asset.kind in ("sound", "map"):
            raise UsageError(f"{asset.path} is a {asset.kind}. Only pictures can be edited.")
        if self.action == "recolour" and not value.strip():
            value = ",".join(load_style(project).palette)
        steps = steps_for(self.action, value)
        file, (sheet, data) = project.root / asset.path, library.sheet_files(asset)
        for companion in library.companions(asset.path).values():
            await context.input_path(companion)
        if data and self.action in _KEEP_CLIPS:
            processed = await in_pool(_edit_with_clips, file, sheet, data, steps)
        else:
            processed = await in_pool(run_steps, file, asset.path, steps)
        if data and self.action not in (*_KEEP_CLIPS, "frames"):
            kept = f"{asset.stem} keeps them, as do {', '.join(_KEEP_CLIPS)}"
            note = f"The result has no clips: {self.action} cannot keep them. {kept}."
            processed = replace(processed, notes=(*processed.notes, note))
        if self.name or not asset.ships:
            stem = in_project(project, asset_path(self.name or asset.stem, ""))
        else:
            stem = f"{posixpath.splitext(asset.path)[0]}-{self.action}"
        # The result names its source, and keeps its licence.
        parent = Parent(path=in_game(project, asset.path), hash=asset.hash)
        lineage = {"source": "edited", "made_from": (parent,), "maker": self.tool_name()}
        inputs = {"action": self.action, "value": value}
        origin = asset.origin.model_copy(update={**lineage, "inputs": inputs})
        return add_pictures(library, processed, stem, origin, asset.path)


class EditFiles(Operation):
    """`playloom art` has more options, and passes its own steps to the same `run_batch`."""

    offered_to = ("mcp",)

    files: list[str] = Field(min_length=1)
    out: str = Field(description="The folder to write PNG files to")

    @abstractmethod
    def steps(self) -> ImageSteps: ...

    async def run(self, context: Context) -> Output:
        from ..imaging.batch import run_batch

        files = [str(await context.input_path(name)) for name in self.files]
        batch = run_batch(files, context.output_path(self.out), self.steps())
        results = [result async for result in batch]
        lines = [json.dumps(result.as_json(context.root)) for result in results]
        return Output("\n".join(lines), not any(result.error for result in results))


class Snap(EditFiles):
    """Recover the true grid of enlarged or blurry pixel art, and write one pixel a cell."""

    scale: int = Field(1, ge=1, le=64)

    def steps(self) -> ImageSteps:
        return replace(steps_for("snap"), scale=self.scale)


class Cutout(EditFiles):
    """Remove a flat backdrop or a painted checkerboard."""

    def steps(self) -> ImageSteps:
        return steps_for("cutout")


class Slice(EditFiles):
    """Split a sprite sheet into pieces, in reading order."""

    def steps(self) -> ImageSteps:
        return steps_for("slice")
