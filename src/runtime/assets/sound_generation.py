"""Makes an asset of a sound model's reply: keeps the original, then trims, loops and levels it."""

import posixpath

from ..records.assets import OWN, Origin, Parent
from ..records.errors import ToolError, UsageError
from ..settings.home import write_atomically
from ..workspace.paths import safe_path
from ..workspace.storage.objects import digest
from .library import Library
from .saving import NewAsset, asset_files, asset_path, in_game
from .stock.specs import MadeAsset, PromptSpec


def keep_original(library: Library, spec: PromptSpec, model: str, content: bytes) -> Origin:
    """It goes straight to `art/originals/`, where no failure or undo can lose it.

    Returns the origin of what is made from it.
    """
    project, inputs = library.project, {**spec.model_dump(exclude_none=True), "model": model}
    origin = Origin(
        source="model", prompt=spec.prompt, licence=OWN, maker="make_sounds", inputs=inputs
    )
    name = posixpath.basename(asset_path(spec.name, ""))
    stem = library.free_stem(project.relative(project.folder("art") / "originals" / name), [".mp3"])
    for path, data in asset_files(project, f"{stem}.mp3", content, origin).items():
        write_atomically(safe_path(project.root, path, write=True), data)
    parent = Parent(path=in_game(project, f"{stem}.mp3"), hash=digest(content))
    return origin.model_copy(update={"made_from": (parent,)})


def finished(spec: PromptSpec, content: bytes, origin: Origin, music_as: str) -> MadeAsset:
    """Under the name and format that the synthesiser would give it."""
    from ..audio.files import sound_info
    from ..audio.mastering import as_effect, as_loop

    try:
        if spec.kind == "effect":
            suffix, content = "wav", as_effect(content, "The reply")
        else:
            suffix, content = music_as, as_loop(content, "The reply", music_as)
    except UsageError as error:
        kept = origin.made_from[0].path.removeprefix("../")
        raise ToolError(f"{error} It is kept as {kept}.") from None
    about = f"{sound_info(content).seconds:.2f} s, {len(content) / 1000:.0f} KB"
    return MadeAsset(NewAsset(asset_path(spec.name, f".{suffix}"), content, origin), about)
