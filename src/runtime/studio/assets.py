"""What the app shows of the asset library, and the choices that it offers."""

from dataclasses import dataclass
from pathlib import Path

from ..assets import fitting
from ..assets.clip_swap import takes_clips
from ..assets.details import clip_preview, detail_rows, details, peaks
from ..assets.library import Asset, Kind, Library
from ..assets.style import load_style
from ..assets.uses import used_by
from ..imaging.pool import in_pool
from ..imaging.steps import Action
from ..operations.generate_art import GenerateArt
from ..settings.user import load_settings
from ..workspace.storage.objects import Objects

__all__ = ["Action", "Asset", "Kind", "Library", "detail_rows", "details", "load_style"]


def has_image_model() -> bool:
    return GenerateArt.is_available(load_settings())


def can_generate_again(asset: Asset) -> bool:
    return asset.origin.maker == GenerateArt.tool_name()


def files_using(library: Library, asset: Asset) -> list[str]:
    return used_by(library, asset.path) if asset.ships else []


def source_picture(library: Library, asset: Asset) -> Path | None:
    """What a picture was made from: in the library, or else in the project's history."""
    for parent in asset.origin.made_from if asset.kind != "sound" else ():
        if found := library.with_hash(parent.hash):
            return library.project.root / found.path
        if (stored := Objects(library.project.state / "objects").path(parent.hash)).exists():
            return stored
    return None


async def waveform(library: Library, sound: Asset) -> list[float]:
    return await in_pool(peaks, library.project.root / sound.path)


async def animation(library: Library, asset: Asset, clip: str, direction: str) -> bytes | None:
    """One clip of a picture that has an atlas, as a GIF."""
    sheet, data = library.sheet_files(asset)
    return await in_pool(clip_preview, sheet, data, clip, direction) if data else None


def swap_candidates(library: Library, new: Asset) -> tuple[list[str], str | None]:
    """The assets that `new` could replace, and the likeliest of them."""
    paths = [
        each.path
        for each in library.assets
        if each.ships and each != new and (each.kind == "sound") == (new.kind == "sound")
    ]
    parents = library.parents(new)
    # What it was made from is the likeliest if the game shows that, and else the least likely.
    unused = {path for path in parents if not used_by(library, path)}
    paths.sort(key=lambda path: path in unused)
    return paths, next((path for path in parents if path not in unused), None)


@dataclass(frozen=True)
class SizeChoice:
    """The new picture can be fitted to the old one, kept as it is, or put in each frame."""

    old: str
    new: str
    grid: str
    """Of the old one, if it looks like a sheet of frames."""


def _goes_whole(library: Library, new: Asset, old: Asset) -> bool:
    """Whether a swap has no frame to ask for: `new` is a sheet, or takes over the old clips."""
    return bool(library.atlas(new.path)) or takes_clips(library, new, old)


def frame_choices(library: Library, new: Asset, old: Asset) -> dict[str, str]:
    """Labels by frame name, where a single picture goes into an atlas."""
    frames = {} if _goes_whole(library, new, old) else fitting.frames(library, old)
    choices = {name: name for name in frames}
    if choices:
        choices.setdefault(fitting.ALL_FRAMES, "Every frame")
    return choices


def size_choice(library: Library, new: Asset, old: Asset) -> SizeChoice | None:
    """`None` when there is nothing to choose."""
    if _goes_whole(library, new, old):
        return None
    grid = fitting.lost_grid(library, new, old)
    choice = SizeChoice(fitting.size(library, old), fitting.size(library, new), grid)
    return choice if choice.old != choice.new or grid else None
