"""Chooses the look of new art: what was asked for, or else the project's style."""

from dataclasses import replace
from typing import Literal

from ..assets.stock.specs import Look
from ..assets.style import Style, load_style
from ..settings.project import find_project, load_project
from .context import Context


def project_style(context: Context) -> Style | None:
    """That of the project which the files go into, if any."""
    root = None if context.output else find_project(context.game.folder)
    return load_style(load_project(root)) if root else None


def style_for(
    style: Style | None,
    asked: Look,
    wanted: Literal["smooth", "pixel", "raw"] | None,
    is_only_drawings: bool,
) -> tuple[Look, dict[str, object]]:
    """Also returns what to record. Drawings alone, with no look named, do not set a style."""
    from ..assets.stock.scene_settings import find_setting

    named = None if wanted == "raw" else wanted
    look = replace(asked, style=named or (style and style.style) or "smooth", raw=wanted == "raw")
    if style is None:
        return look, {}
    look, lacking = replace(look, palette=look.palette or style.palette), {}
    if text := look.setting.strip() or style.setting:
        setting = find_setting(text)
        lacking = style.lacking(look.style, setting.name, setting.palette.ink)
    elif named or not is_only_drawings:
        lacking = style.lacking(look.style)
    return style.model_copy(update=lacking).applied_to(look), lacking
