"""Gives a design its setting's effects, panels and font."""

from collections.abc import Mapping

from ...assets.downloads import cached
from ...assets.fonts.catalogue import find_font, fitting_word
from ...assets.fonts.letters import letters_in
from ...assets.fonts.making import font_asset
from ...assets.stock.extras import make_extra
from ...assets.stock.specs import Look
from .design import Design
from .media import Media


def add_extras(design: Design, media: Media) -> None:
    look = Look(design.setting.name, "pixel" if design.parsed.pixel else "smooth")
    for name in ("effects", "panels"):
        [made] = make_extra(name, look, design.setting)
        media.assets.append(made.asset)
        media.atlases[name] = f"assets/{name}.json"


def add_cached_font(design: Design, media: Media, texts: Mapping[str, str]) -> dict[str, str]:
    """Returns what the theme gains. A remix never waits for a download."""
    word = fitting_word(design.setting.name, design.parsed.pixel)
    font = find_font(word, design.parsed.language == "zh")
    if (tarball := cached(font.download)) is None:
        return {}
    media.assets.append(font_asset("font", font, tarball, letters_in(texts)).asset)
    return {"font": media.assets[-1].path}
