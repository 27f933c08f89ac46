"""Brings every picture that a game loads into the project's style, and keeps the originals."""

import json
import posixpath
from dataclasses import replace

from pydantic import ValidationError

from ..imaging.files import open_picture
from ..records.assets import Parent
from ..records.errors import EXPECTED, UsageError, explain
from ..records.sprites import COMPANIONS
from ..records.text import count, first_few, numbered
from ..workspace.references.used_files import used_files
from ..workspace.storage.objects import digest
from .changes import Changes
from .library import Asset, Library
from .restyling import restyled, role_of
from .saving import ORIGINALS, NewAsset, files_for, in_game
from .stock.pictures import make_pictures
from .stock.specs import Batch, Look, SpriteSpec
from .style import Style
from .uses import theme_following

_RESTYLED = "restyled"
"""In a record's inputs: the asset's first parent is its original."""


def apply_style(library: Library, style: Style) -> Changes:
    if not (style.is_set or style.palette):
        raise UsageError("The project has no style to apply. Set one, as with --style pixel.")
    project, recipes = library.project, _Recipes(style)
    changed: list[NewAsset] = []
    originals: dict[str, NewAsset] = {}
    left, problems = [], []
    for asset in _loaded_pictures(library):
        is_raw = asset.origin.inputs.get("raw") or asset.kind == "map"
        if is_raw or not asset.path.lower().endswith(".png"):
            left.append(posixpath.basename(asset.path))
            continue
        try:
            now = library.copy(asset, asset.path)
            new = recipes.redrawn(now) or _from_original(library, asset, style, originals)
        except EXPECTED as error:
            problems.append(f"{asset.path} was left as it is. {explain(error)}")
            continue
        if new.files != now.files:
            changed.append(new)
    notes = [f"Left as they are, being raw, maps or not PNG: {first_few(left)}."] if left else []
    if not changed:
        return Changes(
            "The game's pictures are in its style.", {}, tuple(notes), False, tuple(problems)
        )
    if originals:
        notes.append(f"The originals are in {posixpath.dirname(min(originals))}/.")
    names = first_few([posixpath.basename(asset.path) for asset in changed])
    files = files_for(project, [*originals.values(), *changed]) | theme_following(project, changed)
    summary = f"Restyled {count(len(changed), 'picture')}: {names}."
    return Changes(summary, files, tuple(notes), True, tuple(problems))


def _loaded_pictures(library: Library) -> list[Asset]:
    project, prefix = library.project, library.project.game_prefix
    files = {path.removeprefix(prefix): project.root / path for path in library.shipped}
    owners = {
        path.removeprefix(prefix): asset
        for asset in library.assets
        if asset.ships and asset.kind != "sound"
        for path in (asset.path, *library.companions(asset.path).values())
    }
    used = used_files(files, [*owners], project.settings.entry)
    return list({owners[path].path: owners[path] for path in sorted(used)}.values())


def _from_original(
    library: Library, asset: Asset, style: Style, originals: dict[str, NewAsset]
) -> NewAsset:
    """Styles never pile up. An original that is not kept yet is added to `originals`."""
    project, origin, source = library.project, asset.origin, asset
    if origin.inputs.get(_RESTYLED) and origin.made_from:
        kept = (each for each in library.assets if each.hash == origin.made_from[0].hash)
        source = next((each for each in kept if not each.ships), asset)
    before = library.copy(source, asset.path)
    new = restyled(before, style.finish, role_of(origin))
    if new is before or source is not asset:
        return new if new is before else replace(new, origin=origin)
    folder = project.relative(project.folder("art") / posixpath.basename(ORIGINALS[:-1]))
    stems = (
        stem
        for stem in numbered(f"{folder}/{asset.stem}")
        if f"{stem}.png".casefold() not in map(str.casefold, originals)
        and not any((project.root / (stem + end)).exists() for end in (".png", *COMPANIONS))
    )
    path = f"{next(stems)}.png"
    originals[path] = library.copy(asset, path)
    parents = (Parent(path=in_game(project, path), hash=digest(before.content)), *origin.made_from)
    lineage = {"made_from": parents, "inputs": {**origin.inputs, _RESTYLED: True}}
    return replace(new, origin=origin.model_copy(update=lineage))


class _Recipes:
    """What `make_sprites` made is drawn again, which looks better than changing its pixels."""

    def __init__(self, style: Style) -> None:
        self._style = style
        self._batches: dict[str, Batch] = {}

    def redrawn(self, asset: NewAsset) -> NewAsset | None:
        origin = asset.origin
        is_as_made = origin.source in ("stock", "drawn", "generated") and not origin.made_from
        if origin.maker != "make_sprites" or not is_as_made:
            return None
        if (key := json.dumps(origin.inputs, sort_keys=True)) not in self._batches:
            try:
                self._batches[key] = self._make(key)
            except (ValidationError, UsageError, TypeError, ValueError):
                return None
        made = self._batches[key].assets
        found = (each for each in made if len(made) == 1 or each.path == asset.path)
        new = next(found, None)
        is_sheet = ".json" in asset.companions
        if new is None or not (is_sheet or _size(new) == _size(asset)):
            return None
        fits = asset.companions.keys() <= new.companions.keys()
        return replace(new, path=asset.path) if fits else None

    def _make(self, recipe: str) -> Batch:
        given = json.loads(recipe)
        look = Look(
            setting=given.get("setting", ""),
            style=self._style.style or given.get("style", "smooth"),
            palette=self._style.palette or tuple(given.get("palette", ())),
            seed=given.get("seed", 0),
            screen=tuple(given.get("screen", Look.screen)),
            tile=given.get("tile", Look.tile),
        )
        sprites = [SpriteSpec.model_validate(each) for each in given.get("sprites", ())]
        scenery, extras = given.get("scenery", ()), given.get("extras", ())
        return make_pictures(self._style.applied_to(look), sprites, scenery, extras=extras)


def _size(asset: NewAsset) -> tuple[int, int]:
    with open_picture(asset.content, asset.path) as picture:
        return picture.size
