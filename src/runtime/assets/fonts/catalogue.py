"""The fonts that can be had, where each comes from, and which one a word asks for."""

import os
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from ...records.errors import UsageError
from ..downloads import Download

NPM = "https://registry.npmjs.org"
_SETTING_FONTS = {
    "sci-fi": "space neon",
    "fantasy": "dungeon castle",
    "spooky": "graveyard",
    "rounded": "candy sky kitchen snow",
}


@dataclass(frozen=True)
class Font:
    id: str
    title: str
    words: str
    version: str
    sha256: str
    subsets: str
    weight: int
    chinese: str = ""

    @property
    def download(self) -> Download:
        """npm reads its variables in any letter case, so this does too."""
        named = (value for key, value in os.environ.items() if key.lower() == "npm_config_registry")
        registry = next(named, "").strip().rstrip("/") or NPM
        return Download(
            f"{registry}/@fontsource/{self.id}/-/{self.id}-{self.version}.tgz", self.sha256
        )


@cache
def fonts() -> dict[str, Font]:
    table = tomllib.loads(files(__package__).joinpath("catalogue.toml").read_text("utf-8"))
    return {name: Font(name, **entry) for name, entry in table.items()}


def fitting_word(setting: str, is_pixel: bool) -> str:
    found = (word for word, names in _SETTING_FONTS.items() if setting in names.split())
    return "pixel" if is_pixel else next(found, "chunky")


def find_font(text: str, is_chinese: bool = False) -> Font:
    """A font's own name gives that font. A word such as `spooky` suits the game's language."""
    word = "-".join(text.lower().split())
    for font in fonts().values():
        if word.replace("-", "") == font.id.replace("-", ""):
            return font
        if word in font.words.split():
            return fonts()[font.chinese] if is_chinese and font.chinese else font
    choices = ", ".join(font.words.split()[0] for font in fonts().values())
    raise UsageError(f"`{text[:40]}` is no font. Choose from: {choices}.")
