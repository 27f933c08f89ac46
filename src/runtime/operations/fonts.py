"""Adds the fonts that were asked for to a batch of new art."""

import asyncio
from contextlib import suppress

from ..assets.stock.specs import Batch, Extra, Look
from ..records.errors import UsageError
from .context import Context


def is_font(text: str) -> bool:
    with suppress(UsageError):
        return Extra.parse(text).kind == "font"
    return False


async def add_fonts(context: Context, batch: Batch, wishes: list[str], look: Look) -> None:
    """A font that cannot be had does not stop the rest."""
    if not wishes:
        return
    from ..assets.downloads import DownloadError, download
    from ..assets.fonts.catalogue import find_font, fitting_word
    from ..assets.fonts.letters import is_chinese, letters_in, read_texts
    from ..assets.fonts.making import font_asset
    from ..assets.stock.scene_settings import suggested_setting
    from ..workspace.file_lists import game_files

    game, setting = context.project.game, suggested_setting(look.setting)
    names = await asyncio.to_thread(game_files, context.project) if game.is_dir() else {}
    texts = await asyncio.to_thread(read_texts, {name: game / name for name in names})
    usual = fitting_word(setting.name if setting else "", look.style == "pixel")
    for wish in wishes:
        extra = Extra.parse(wish)
        try:
            font = find_font(extra.choice or usual, is_chinese(texts))
            tarball = await download(font.download)
            made = [await context.compute(font_asset, extra.name, font, tarball, letters_in(texts))]
        except (UsageError, DownloadError) as error:
            batch.failed.append((wish, str(error)))
        else:
            batch.attempt(wish, made.copy)
