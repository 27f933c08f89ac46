"""Works out the files of a swap in which either asset has clips."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..imaging import sprite_edits as edit
from ..imaging.files import Pixels, png
from ..imaging.formats.atlas_json import frame_entries, page_for
from ..imaging.sheets import Sprite, pack
from ..records.errors import EXPECTED, UsageError
from ..records.messages import Json
from ..records.sprites import CLIPS, ONLY_CLIP, Box
from ..records.text import first_few
from . import clip_matching as matching
from . import fitting, theme_atlases
from .atlases import sprite_of
from .library import Asset, Library
from .saving import NewAsset, in_game
from .uses import naming_files

_MAX_NAMED = 12
_NAMES_CLIPS = re.compile(rb'"clips"|"frameTags"\s*:\s*\[\s*\{')


@dataclass(frozen=True)
class StandIn:
    """What goes in the old asset's place."""

    asset: NewAsset
    notes: tuple[str, ...] = ()
    is_converted: bool = False
    """The picture is now a PNG, whatever it was."""


def stand_in(library: Library, new: Asset, old: Asset, fit: bool) -> StandIn | None:
    """`None` where clips play no part, so that the swap is of pictures or of whole atlases."""
    old_has, new_has = library.companions(old.path), library.companions(new.path)
    if not old_has:
        return _over_still(library, new, old) if ".json" in new_has else None
    if not (before := _clips_to_keep(library, new, old)):
        return None
    after = sprite_of(library, new)
    if new_has and not (after and _is_figure(after)):
        if ".json" in old_has and ".json" in new_has:
            return None
        raise UsageError(f"{new.path} has no clips that can stand in for those of {old.path}.")
    return _over_clips(library, new, old, after, before, fit)


def takes_clips(library: Library, new: Asset, old: Asset) -> bool:
    return _clips_to_keep(library, new, old) is not None


def _clips_to_keep(library: Library, new: Asset, old: Asset) -> Sprite | None:
    sprite = sprite_of(library, old) if library.companions(old.path) else None
    if not sprite or not _is_figure(sprite):
        return None
    # Frames that no clip names may be unrelated things, so for a still the user names the frame.
    atlas = library.atlas(old.path)
    is_unnamed = atlas and (
        [*sprite.traits.clips] == [ONLY_CLIP] or not _NAMES_CLIPS.search(library.read(atlas))
    )
    return None if is_unnamed and new.kind != "animation" else sprite


def _is_figure(sprite: Sprite) -> bool:
    return bool(sprite.traits.clips) and not sprite.traits.tileset


def _over_still(library: Library, new: Asset, old: Asset) -> StandIn | None:
    """The game draws the whole picture, so it gets one pose, with the clips beside it."""
    sprite, sizes = sprite_of(library, new), {fitting.size(library, each) for each in (new, old)}
    is_sheet = len(sizes) == 1 or fitting.grid(library, old)
    if not sprite or not _is_figure(sprite) or is_sheet:
        return None
    if not sprite.traits.body:
        sprite = edit.with_traits(sprite, body=matching.visible_box(matching.rest_frame(sprite)))
    sprite = _with_shape(sprite, fitting.pixels_of(library, old))
    asset = _asset(library, new, _still(library, sprite, old), _clips(sprite))
    return StandIn(asset, (f"Its clips are beside it: {_listed(sprite.traits.clips)}.",), True)


def _over_clips(
    library: Library, new: Asset, old: Asset, after: Sprite | None, before: Sprite, fit: bool
) -> StandIn:
    atlas = library.atlas(old.path)
    is_edit = old in library.ancestors(new)  # then its turn or size is what the user wanted
    sprite = after or matching.from_still(fitting.pixels_of(library, new), before)
    notes = []
    if turned := matching.faces_away(sprite, before) and not is_edit:
        sprite = edit.flipped(sprite)
        notes.append(f"It was mirrored, to face {before.traits.facing} as the old one did.")
    elif matching.faces_away(sprite, before):
        sprite = edit.with_traits(sprite, facing=before.traits.facing)
    matched = matching.with_names_of(sprite, before)
    notes += _clip_notes(matched, new)
    is_described = atlas and f"{CLIPS}.json" not in library.companions(old.path)
    layout = _foreign_layout(library, atlas) if atlas and is_described else None
    has_all = after and after.frames.keys() >= before.frames.keys()
    if layout and has_all and library.atlas(new.path) and not (turned or notes or fit):
        return StandIn(library.copy(new, old.path))
    exact = fit or bool(layout) or (not is_edit and _relies_on_frames(library, old))
    sprite = matched.sprite
    if exact or not (is_edit and after):
        sprite = matching.placed_like(sprite, before, exact)
    if layout:
        sheet, data = _in_layout(library, old, layout, sprite, before)
        return StandIn(_asset(library, new, sheet, {".json": data}), tuple(notes), True)
    if atlas:
        sheet, data = pack(sprite)
        return StandIn(_asset(library, new, sheet, {".json": data}), tuple(notes), True)
    if after and f"{CLIPS}.png" not in library.companions(new.path):
        still = _still(library, sprite, old)
    elif turned or (exact and fitting.size(library, new) != fitting.size(library, old)):
        still = fitting.pixels_of(library, new)[:, :: -1 if turned else 1]
        still = _fitted(library, still, old) if exact else still
    else:
        return StandIn(
            replace(library.copy(new, old.path), companions=_clips(sprite)), tuple(notes)
        )
    return StandIn(_asset(library, new, still, _clips(sprite)), tuple(notes), True)


def _relies_on_frames(library: Library, old: Asset) -> bool:
    """Whether the game may count on the frames' size. The kit scales any to the width asked for."""
    companions = library.companions(old.path)
    users = naming_files(library, [*companions.values()])
    by_kit = [library.project.game_prefix + theme_atlases.THEME]
    return users != by_kit and (bool(users) or ".json" in companions)


def _clip_notes(matched: matching.Matched, new: Asset) -> list[str]:
    notes = []
    if renamed := [f"{ours} plays its {theirs}" for ours, theirs in matched.renamed.items()]:
        notes.append(f"The game's clip names stay: {_listed(renamed)}.")
    stand_ins: dict[str, list[str]] = {}
    for name, other in matched.lacking.items():
        stand_ins.setdefault(other, []).append(name)
    for other, names in stand_ins.items():
        what = "the still picture" if other == matching.STILL else f"its {other}"
        notes.append(f"Lacking in {new.stem}: {_listed(names)}; {what} stands in.")
    if matched.undrawn and matching.STILL not in stand_ins:
        notes.append(f"It is not drawn facing {' or '.join(sorted(matched.undrawn))}.")
    return notes


def _listed(names: list[str] | Json) -> str:
    return first_few(list(names), _MAX_NAMED)


def _foreign_layout(library: Library, atlas: str) -> Json | None:
    """The JSON of another program, or of an even sheet, whose own keys the game may read."""
    with suppress(*EXPECTED, ValueError):
        data: Json = json.loads(library.read(atlas))
        is_packed = "clips" in data and not any(
            "duration" in each for each in frame_entries(data).values()
        )
        return None if is_packed else data
    return None


def _in_layout(
    library: Library, old: Asset, data: Json, sprite: Sprite, before: Sprite
) -> tuple[Pixels, bytes]:
    """The old frames, with new pixels. Each stays where it was, unless they were packed tightly."""
    frames = {
        name: fitting.letterboxed(sprite.frames[name], *each.shape[1::-1])
        for name, each in before.frames.items()
    }
    entries = frame_entries(page_for(data, Path(old.path).name))
    boxes = {name: tuple(int(entries[name]["frame"][key]) for key in "xywh") for name in frames}
    is_whole = all(boxes[name][2:] == each.shape[1::-1] for name, each in frames.items())
    is_upright = not any(entry.get("rotated") for entry in entries.values())
    if is_whole and is_upright and len(set(boxes.values())) == len(boxes):
        sheet = fitting.pixels_of(library, old).copy()
        for name, (x, y, w, h) in boxes.items():
            sheet[y : y + h, x : x + w] = frames[name]
        return sheet, library.read(library.companions(old.path)[".json"])
    sheet, packed = pack(Sprite(frames))
    places = json.loads(packed)
    for name in frames:
        entries[name] |= places["frames"][name] | {"rotated": False}
    data["meta"] = data.get("meta", {}) | {"size": places["meta"]["size"]}
    return sheet, json.dumps(data, indent=1).encode()


def _with_shape(sprite: Sprite, still: Pixels) -> Sprite:
    """Widens or heightens the body, keeping its feet, until it has the shape of the still."""
    body, shape = edit.body_of(sprite), still.shape[1] / still.shape[0]
    w, h = max(body.w, round(body.h * shape)), max(body.h, round(body.w / shape))
    box = Box(x=body.x - (w - body.w) // 2, y=body.y + body.h - h, w=w, h=h)
    return edit.with_traits(sprite, body=box)


def _still(library: Library, sprite: Sprite, old: Asset) -> Pixels:
    body, rest = edit.body_of(sprite), Sprite({"": matching.rest_frame(sprite)})
    return _fitted(library, edit.reframed(rest, -body.x, -body.y, body.w, body.h).frames[""], old)


def _fitted(library: Library, pixels: Pixels, old: Asset) -> Pixels:
    height, width = fitting.pixels_of(library, old).shape[:2]
    return fitting.letterboxed(pixels, width, height)


def _clips(sprite: Sprite) -> dict[str, bytes]:
    sheet, data = pack(sprite)
    return {f"{CLIPS}.png": png(sheet), f"{CLIPS}.json": data}


def _asset(library: Library, new: Asset, picture: Pixels, companions: dict[str, bytes]) -> NewAsset:
    content, origin = png(np.ascontiguousarray(picture)), fitting.combined_origin(library, new)
    return NewAsset(in_game(library.project, new.path), content, origin, companions)
