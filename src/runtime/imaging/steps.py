"""Describes the steps to apply to a picture, and parses their arguments.

This module is quick to import. `pipeline` does the work, and loads only in the worker process.
"""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ..records.errors import UsageError
from .clip_lists import ClipRequest

Anchor = Literal["feet", "centre", "none"]
Action = Literal[
    "clean", "snap", "cutout", "slice", "frames", "trim", "resize", "crop", "flip", "recolour",
    "outline",
]  # fmt: skip


@dataclass(frozen=True)
class ImageSteps:
    """The steps run in the order of these fields."""

    crop: tuple[int, int, int, int] | None = None
    cutout: bool = False
    holes: bool = False
    snap: bool = False
    optional: bool = False
    """Skip a cut-out or a snap that does not suit the picture, instead of failing."""
    slice: bool = False
    grid: tuple[int, int] | None = None
    gap: int | None = None
    animate: Anchor | None = None
    fps: float | None = None
    clips: tuple[ClipRequest, ...] = ()
    is_rough: bool = False
    """A model drew it, so rows that do not match the clips are shared out, and not refused."""
    trim: bool = False
    size: tuple[int | None, int | None] | None = None
    smooth: bool | None = None
    fit: int | None = None
    """Shrink any larger picture so that this is its longest side."""
    flip: Literal["horizontal", "vertical"] | None = None
    palette: tuple[str, ...] = ()
    colours: int | None = None
    outline: str | None = None
    outline_width: int = 1
    scale: int | Literal["auto"] = 1


@dataclass(frozen=True)
class Processed:
    files: dict[str, bytes]
    """Keyed by the ending of the file name: `.png`, `-001.png`, `.json`."""
    facts: dict[str, object] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def named(self, stem: str) -> dict[str, bytes]:
        """Returns the files under their full names, with the picture's name set in an atlas."""
        files = {stem + ending: content for ending, content in self.files.items()}
        if ".json" in self.files:
            atlas = json.loads(self.files[".json"])
            atlas["meta"]["image"] = f"{stem.rpartition('/')[2]}.png"
            files[f"{stem}.json"] = json.dumps(atlas, indent=1).encode()
        return files


def run_steps(source: Path | bytes, name: str, steps: ImageSteps) -> Processed:
    from .pipeline import process

    return process(source, name, steps)


def steps_for(action: Action, value: str = "") -> ImageSteps:
    """Translates an action and its one text argument, as the app and the tools give them."""
    value = value.strip().lower()
    grid = parse_grid(value) if value and action in ("clean", "slice", "frames") else None
    match action:
        case "clean":
            return ImageSteps(
                cutout=True, snap=True, optional=True, slice=True, grid=grid, trim=True
            )
        case "snap":
            return ImageSteps(snap=True, colours=parse_count(value) if value else None)
        case "cutout":
            return ImageSteps(cutout=True, holes=value == "holes")
        case "slice":
            return ImageSteps(slice=True, grid=grid)
        case "frames":
            return ImageSteps(cutout=True, snap=True, optional=True, grid=grid, animate="feet")
        case "trim":
            return ImageSteps(trim=True)
        case "resize":
            return ImageSteps(size=parse_size(value))
        case "crop":
            return ImageSteps(crop=parse_box(value))
        case "flip":
            return ImageSteps(flip="vertical" if value.startswith("v") else "horizontal")
        case "recolour":
            if value.isdecimal() and len(value) < 4:
                return ImageSteps(colours=parse_count(value))
            return ImageSteps(palette=parse_colours(value))
        case "outline":
            return ImageSteps(outline=value or "#000000")


def parse_grid(text: str) -> tuple[int, int]:
    columns, rows = _numbers(text, r"(N)[x×*,](N)", "a grid of columns and rows, such as 4x2")
    return columns, rows


def parse_size(text: str) -> tuple[int | None, int | None]:
    width, height = _numbers(text, r"(?=.*\d)(N)?(?:[x×*,](N)?)?", "a size: 64x32, 64 or x32")
    return width or None, height or None


def parse_box(text: str) -> tuple[int, int, int, int]:
    expected = "a box of left, top, width and height, such as 0,0,32,32"
    left, top, width, height = _numbers(text, r"(\d{1,5}),(\d{1,5}),(N),(N)", expected)
    return left, top, width, height


def parse_count(text: str) -> int:
    if not (text.isdecimal() and len(text) < 4 and 1 <= int(text) <= 256):
        raise UsageError(f"{text[:40]!r} is not a number of colours from 1 to 256.")
    return int(text)


def parse_colours(text: str) -> tuple[str, ...]:
    if not (colours := tuple(text.replace(",", " ").split())):
        raise UsageError("Give the palette's colours, such as #223344,#ff8800.")
    return colours


def _numbers(text: str, pattern: str, expected: str) -> list[int]:
    """Parses the groups of `pattern`, in which `N` stands for a positive integer."""
    compact = re.sub(r"\s*([x×*,])\s*", r"\1", text.strip().lower())
    found = re.fullmatch(pattern.replace("N", r"[1-9]\d{0,4}"), compact)
    if not found:
        raise UsageError(f"{text[:40]!r} is not {expected}.")
    return [int(group or 0) for group in found.groups()]
