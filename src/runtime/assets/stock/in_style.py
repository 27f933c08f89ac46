"""Finishes new art: adds an item's clip, and brings the rest into the project's style."""

import re
from dataclasses import replace

from PIL import Image

from ...imaging.files import open_picture
from ...imaging.restyle.finish import Finish
from ...imaging.sheets import Sprite, pack
from ...records.sprites import CLIPS, Atlas
from ..restyling import restyled, role_of
from ..saving import NewAsset
from .png import png
from .specs import DEFAULT_INK, Batch, Look, MadeAsset, SpriteSpec

_SIZE = re.compile(r"^(\d+)x(\d+)")


def clip_files(sprite: Sprite) -> dict[str, bytes]:
    sheet, atlas = pack(sprite)
    return {f"{CLIPS}.png": png(Image.fromarray(sheet)), f"{CLIPS}.json": atlas}


def with_idle_clip(made: MadeAsset, idle: Sprite | None) -> MadeAsset:
    if idle is None:
        return made
    asset = replace(made.asset, companions=clip_files(idle))
    return replace(made, asset=asset, about=f"{made.about}, clips idle")


def in_style(made: MadeAsset, spec: SpriteSpec, look: Look, has_setting: bool) -> MadeAsset:
    """The stock is drawn in the style, but without a setting it has an outline of its own."""
    asset, finish, is_drawing = made.asset, look.finish, spec.is_still_drawing
    if is_drawing and look.raw:
        return _raw(made)
    if finish is None:
        return made
    if not is_drawing:
        if has_setting or look.palette or finish.outline in ("", DEFAULT_INK):
            return made
        return replace(made, asset=restyled(asset, finish, "finished"))
    may_resize = not (spec.grid and spec.size)
    return _changed(made, restyled(asset, finish, is_new=may_resize, is_smooth=not spec.grid))


def pack_items_in_style(batch: Batch, finish: Finish | None, raw: bool) -> Batch:
    """An artist's work is neither shaded nor outlined anew. The pack keeps the original."""

    def styled(made: MadeAsset) -> MadeAsset:
        if raw or not (finish and made.asset.path.endswith(".png")):
            return _raw(made) if raw else made
        return _changed(made, restyled(made.asset, finish, role_of(made.asset.origin), is_new=True))

    return batch if finish == Finish() else replace(batch, made=[*map(styled, batch.made)])


def _raw(made: MadeAsset) -> MadeAsset:
    """`assets style --apply` then leaves it alone too."""
    origin = made.asset.origin
    origin = origin.model_copy(update={"inputs": {**origin.inputs, "raw": True}})
    return replace(made, asset=replace(made.asset, origin=origin))


def _changed(made: MadeAsset, asset: NewAsset) -> MadeAsset:
    if asset is made.asset:
        return made
    about = made.about
    if ".json" not in asset.companions:
        with open_picture(asset.content, asset.path) as picture:
            about = _SIZE.sub(f"{picture.width}x{picture.height}", about)
    elif (scale := _frame_width(asset) / _frame_width(made.asset)) != 1:
        about = _SIZE.sub(
            lambda size: "x".join(f"{int(n) * scale:.0f}" for n in size.groups()), about
        )
    return replace(made, asset=asset, about=f"{about}; restyled to match (`raw` keeps it as drawn)")


def _frame_width(asset: NewAsset) -> int:
    return next(
        iter(Atlas.model_validate_json(asset.companions[".json"]).frames.values())
    ).sourceSize.w
