"""Makes assets with an image model: prepare, pay once, keep the original, and clean it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from math import dist
from pathlib import Path

from pydantic import ValidationError

from ..imaging.pool import in_pool
from ..imaging.restyle.finish import Finish
from ..imaging.steps import ImageSteps, Processed, run_steps
from ..records.assets import OWN, Origin, Parent
from ..records.errors import PlayloomError, ToolError, UsageError
from ..records.text import money, one_line
from ..settings.home import write_atomically
from ..settings.user import Settings
from ..workspace.paths import safe_path
from ..workspace.storage.objects import digest
from .changes import Changes, add_pictures
from .image_model import ImageModel
from .image_prompts import KEY_COLOURS, RECIPES, ArtRequest, cleanup_steps, full_prompt, key_colour
from .library import Asset, Library
from .paid_requests import Bill
from .saving import NewAsset, asset_files, asset_path, in_game, in_project
from .style import Style, load_style

MAKER = "generate_art"
MAX_SIDE = 1536


@dataclass(frozen=True)
class PreparedRequest:
    """A request that has been checked, and not yet paid for."""

    library: Library
    model: ImageModel
    request: ArtRequest
    prompt: str
    pictures: tuple[bytes, ...]
    stem: str
    style: Style
    key: str | None
    origin: Origin


def saved_request(asset: Asset) -> ArtRequest:
    if asset.origin.maker == MAKER:
        with suppress(ValidationError):
            return ArtRequest.model_validate(asset.origin.inputs)
    raise UsageError(f"{asset.path} has no saved request: an image model did not make it.")


async def prepare(
    library: Library, settings: Settings, request: ArtRequest, *, in_run: bool = False
) -> PreparedRequest:
    """Makes every check that can be made before paying."""
    project, model, style = library.project, ImageModel(settings), load_style(library.project)
    await model.check_budget(in_run=in_run)
    first_words = "-".join(request.prompt.lower().replace("/", " ").split()[:4])[:30]
    stem = in_project(project, asset_path(request.name or first_words, ""))
    source = library.find(request.source) if request.source else None
    if request.kind == "pieces" and not source:
        raise UsageError("Pieces come from a mock-up. Name that as the source.")
    request = request.model_copy(update={"source": source.path if source else ""})
    paths = [safe_path(project.root, path) for path in (request.source, style.reference) if path]
    pictures, colours = await in_pool(_reference_pictures, paths, style.palette)
    subject = f"{request.prompt} {style.description}"
    key = None if model.transparent else key_colour(subject, colours)
    origin = Origin(
        source="model",
        prompt=request.prompt,
        licence=source.origin.licence if source else OWN,
        credit=source.origin.credit if source else "",
        made_from=(library.as_parent(source),) if source else (),
        maker=MAKER,
        inputs={**request.model_dump(), "model": model.name},
    )
    prompt = full_prompt(request, style, key)
    return PreparedRequest(library, model, request, prompt, pictures, stem, style, key, origin)


async def generate(
    prepared: PreparedRequest, on_paid: Callable[[float | None], Awaitable[object]] | None = None
) -> Changes:
    """The original goes straight to `art/originals/`, where no failure or undo can lose it."""
    library, recipe = prepared.library, RECIPES[prepared.request.kind]
    bill = Bill()
    try:
        content = await prepared.model.generate(
            prepared.prompt, prepared.pictures, recipe.shape, recipe.steps.cutout, bill
        )
        original = _save_original(prepared, content)
    finally:
        if on_paid and bill.is_charged:
            await on_paid(bill.cost)
    paid = (f"It cost {money(bill.cost)}.",) if bill.cost else ()
    if not recipe.ships:
        return Changes(f"Made {original}. It does not ship with the game.", {}, paid)
    try:
        steps, palette = cleanup_steps(prepared.request), prepared.style.palette
        made = await in_pool(_clean_up, content, original, steps, prepared.key, palette)
        if prepared.style.is_set:
            made = await in_pool(_in_style, made, prepared.origin, prepared.style.finish)
    except PlayloomError as error:
        raise ToolError(
            f"{one_line(str(error), 400)} The original is kept as {original}: edit that, and do "
            "not pay for it again."
        ) from None
    parent = Parent(path=in_game(library.project, original), hash=digest(content))
    origin = prepared.origin.model_copy(update={"made_from": (parent,)})
    changes = await asyncio.to_thread(add_pictures, library, made, prepared.stem, origin, original)
    return replace(changes, notes=(*changes.notes, *paid))


def _save_original(prepared: PreparedRequest, content: bytes) -> str:
    """Returns its path in the project."""
    project = prepared.library.project
    suffix = {b"\xff": ".jpg", b"R": ".webp", b"<": ".svg"}.get(content[:1], ".png")
    stem = project.relative(project.folder("art") / "originals" / Path(prepared.stem).name)
    original = prepared.library.free_stem(stem, [suffix]) + suffix
    for path, data in asset_files(project, original, content, prepared.origin).items():
        write_atomically(safe_path(project.root, path, write=True), data)
    return original


def _reference_pictures(
    paths: list[Path], palette: tuple[str, ...]
) -> tuple[tuple[bytes, ...], list[tuple[int, int, int]]]:
    """As PNGs that a model can see, and the colours that the subject may have."""
    from ..imaging.edits import enlarge, fit
    from ..imaging.files import decode, png, read_bytes
    from ..imaging.palette import find_palette, parse_colour

    pictures, colours = [], [parse_colour(colour) for colour in palette]
    for path in paths:
        pixels = decode(read_bytes(path), str(path))
        colours += [(int(r), int(g), int(b)) for r, g, b in find_palette(pixels, 16)]
        large = enlarge(pixels, max(512 // max(pixels.shape[:2]), 1))
        pictures.append(png(fit(large, MAX_SIDE)))
    return tuple(pictures), colours


def _in_style(made: Processed, origin: Origin, finish: Finish) -> Processed:
    from .restyling import restyled, role_of

    files = dict(made.files)
    for ending in [each for each in files if each.endswith(".png")]:
        atlas = {".json": files[".json"]} if ending == ".png" and ".json" in files else {}
        asset = NewAsset(f"picture{ending}", files[ending], origin, atlas)
        asset = restyled(asset, finish, role_of(origin), is_new=True)
        files |= {ending: asset.content, **asset.companions}
    return replace(made, files=files)


def _clean_up(
    content: bytes, name: str, steps: ImageSteps, key: str | None, palette: tuple[str, ...]
) -> Processed:
    from ..imaging.files import decode

    # The subject lacks the key colour, so on that backdrop every enclosed patch of it is a hole.
    corner = decode(content, name)[0, 0, :3].tolist()
    used_key_colour = key is not None and dist(corner, bytes.fromhex(KEY_COLOURS[key][0][1:])) < 110
    steps = replace(steps, holes=used_key_colour)
    made = run_steps(content, name, steps)
    # Only pixel art, which has a snap's confidence, gets the palette: it would band smooth shading.
    if palette and "confidence" in made.facts:
        return run_steps(content, name, replace(steps, palette=palette))
    return made
