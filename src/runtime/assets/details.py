"""Describes and previews assets, for people and for models."""

from collections.abc import Sequence
from math import ceil, sqrt
from pathlib import Path

from ..records.errors import EXPECTED
from ..records.events import VersionCreated
from ..records.messages import Json
from ..workspace.storage.objects import Objects
from .clip_details import clip_details, clip_rows
from .library import SOUNDS, Asset, Library
from .saving import in_game
from .uses import used_by, versions_with

NO_USES_FOUND = "none found; a script may build its name"
MAX_PREVIEWED = 120
_ROWS = (
    "path", "kind", "size", "problem", "source", "prompt", "licence", "credit", "made_from",
    "made_into", "used_by", "versions",
)  # fmt: skip
_PAUSE_BEFORE_REPEAT = 700


def details(library: Library, asset: Asset, versions: Sequence[VersionCreated]) -> Json:
    objects = Objects(library.project.state / "objects")
    return {
        "path": asset.path,
        "kind": asset.kind,
        "size": describe_size(library, asset),
        "source": asset.origin.source,
        "prompt": asset.origin.prompt,
        "licence": asset.licence,
        "credit": asset.origin.credit,
        "made_from": library.parents(asset),
        "made_into": [each.path for each in library.children(asset)],
        "used_by": used_by(library, asset.path) if asset.ships else [],
        "versions": versions_with(objects, versions, asset.hash),
        "companions": list(library.companions(asset.path).values()),
        **_clips(library, asset),
    }


def _clips(library: Library, asset: Asset) -> Json:
    if asset.kind == "map":
        from .map_details import map_details

        return clip_details(None) | map_details(library, asset)
    if asset.kind != "animation":
        return clip_details(None)
    from .atlases import read_sprite

    sheet, data = library.sheet_files(asset)
    try:
        found = clip_details(read_sprite(sheet, data))
    except EXPECTED as error:
        return clip_details(None) | {"problem": str(error)}
    is_changed = asset.origin.source == "found" and any(
        each.path == in_game(library.project, asset.path) for each in asset.origin.made_from
    )
    if is_changed and sheet != library.project.root / asset.path:
        found["problem"] = (
            f"It was changed in another program, but a game that plays clips draws {sheet.name}. "
            "To show this picture in every clip, use a copy of it instead."
        )
    return found


def detail_rows(found: Json) -> list[tuple[str, str]]:
    """Returns a label and a text for each detail that is not empty."""
    rows = []
    for key in _ROWS:
        value = found.get(key, "")
        if isinstance(value, list):
            shown = value[-8:] if key == "versions" else value[:8]
            more = f" and {len(value) - 8} more" if len(value) > 8 else ""
            value = ", ".join(map(str, shown)) + more
        if value or key == "used_by":
            rows.append((key.replace("_", " ").capitalize(), value or NO_USES_FOUND))
    return [*rows[:3], *clip_rows(found), *_map_rows(found), *rows[3:]]


def _map_rows(found: Json) -> list[tuple[str, str]]:
    if "map" not in found:
        return []
    from .map_details import map_rows

    return map_rows(found)


def describe_size(library: Library, asset: Asset) -> str:
    try:
        return f"{dimensions(library, asset)}, {asset.size / 1000:,.1f} KB"
    except EXPECTED as error:
        return str(error)


def dimensions(library: Library, asset: Asset) -> str:
    """Returns a picture's pixels or a sound's seconds, from the file's header."""
    from ..audio.files import sound_info
    from ..imaging.files import is_svg, open_picture, read_bytes

    file = library.project.root / asset.path
    if asset.kind == "sound":
        return f"{sound_info(file).seconds:.2f} s"
    if is_svg(content := read_bytes(file)):
        return "vector"
    with open_picture(content, file.name) as picture:
        return f"{picture.width}x{picture.height}"


def peaks(sound: Path) -> list[float]:
    """Returns a sound's waveform, or nothing for a damaged file, which `describe_size` reports."""
    from ..audio.files import waveform

    try:
        return waveform(sound, 480)
    except EXPECTED:
        return []


def clip_preview(sheet: Path, data: Path | None, clip: str, direction: str = "") -> bytes | None:
    """Renders one clip as an animated GIF. Returns `None` if it cannot be read."""
    from ..imaging.clip_sheets import cropped_alike
    from ..imaging.frames import preview
    from .atlases import read_sprite

    try:
        sprite = read_sprite(sheet, data)
        shown, frames = sprite.traits.clips[clip], cropped_alike(sprite.frames)
        names = {str(way): each for way, each in shown.directions.items()}.get(direction)
        pictures = [frames[name] for name in (names or shown.frames)[:MAX_PREVIEWED]]
        times = [max(time, 20) for time in shown.times[:MAX_PREVIEWED]]
        times[-1] += 0 if shown.loop else _PAUSE_BEFORE_REPEAT
        return preview(pictures, times)
    except (*EXPECTED, KeyError, ValueError):
        return None


def clips_picture(sheet: Path, data: Path | None) -> bytes | None:
    """Every clip, labelled, for a model. Returns `None` if they cannot be read."""
    from ..imaging.clip_sheets import clip_sheet
    from .atlases import read_sprite

    try:
        return clip_sheet({sheet.stem: read_sprite(sheet, data)})
    except EXPECTED:
        return None


def contact_sheet(files: dict[str, bytes]) -> tuple[list[str], bytes | None]:
    """Returns a line for each file, and one picture of them all for a model to check."""
    import numpy as np
    from PIL import Image

    from ..imaging.edits import enlarge, fit
    from ..imaging.files import decode, png

    paths = [path for path in files if not path.lower().endswith(SOUNDS)]
    pictures = {path: decode(files[path], path) for path in paths}
    sizes = {path: f": {each.shape[1]}x{each.shape[0]}" for path, each in pictures.items()}
    lines = [path + sizes.get(path, "") for path in files]
    if not pictures:
        return lines, None
    columns = ceil(sqrt(len(pictures)))
    side = min(768 // columns, 512)
    sheet = Image.new("RGBA", (columns * side, ceil(len(pictures) / columns) * side), "#6b7280")
    for index, pixels in enumerate(pictures.values()):
        shown = fit(enlarge(pixels, max((side - 8) // max(pixels.shape[:2]), 1)), side - 8)
        corner = (index % columns * side + 4, index // columns * side + 4)
        sheet.alpha_composite(Image.fromarray(shown), corner)
    return lines, png(np.asarray(sheet))
