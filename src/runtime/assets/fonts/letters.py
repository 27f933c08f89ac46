"""Finds the letters that a game may show."""

import html
import re
import string
from collections.abc import Mapping
from pathlib import Path

_TEXT = (
    ".html", ".htm", ".js", ".mjs", ".jsx", ".ts", ".tsx", ".vue", ".svelte", ".css", ".json",
    ".md", ".csv", ".tsv", ".xml", ".yaml", ".yml", ".toml", ".ink", ".po", ".gd", ".tscn", ".tres",
    ".txt", ".tmj", ".tmx", ".ldtk",
)  # fmt: skip
_ALWAYS = string.ascii_letters + string.digits + string.punctuation + " \u00a0·…×–—‘’“”"
_ESCAPE = re.compile(r"\\u\{([0-9a-fA-F]{1,5})\}|\\u([0-9a-fA-F]{4})|\\x([0-9a-fA-F]{2})")
_CHINESE = re.compile("[\u4e00-\u9fff]")
_FILE_NAME = re.compile(
    r"[\u4e00-\u9fff][\w./-]{0,80}\.(?:png|jpe?g|gif|webp|svg|json|wav|ogg|mp3)\b", re.IGNORECASE
)


def read_texts(files: Mapping[str, Path]) -> dict[str, str]:
    """With escapes and entities spelled out."""
    texts = {}
    for name, path in files.items():
        if name.lower().endswith(_TEXT):
            text = html.unescape(path.read_text("utf-8-sig", "ignore"))
            texts[name] = _ESCAPE.sub(lambda found: chr(int(found[found.lastindex or 0], 16)), text)
    return texts


def letters_in(texts: Mapping[str, str]) -> str:
    """In both cases, since a script or a style sheet may change that."""
    found = "".join(set().union(_ALWAYS, *texts.values()))
    every = {*found, *found.upper(), *found.lower()}
    return "".join(sorted(each for each in every if each.isprintable() or each in "\u00a0\u3000"))


def is_chinese(texts: Mapping[str, str]) -> bool:
    """Neither an asset's name nor the kit, which has menus in Chinese, tells the language."""
    own = (_FILE_NAME.sub("", text) for name, text in texts.items() if not name.startswith("kit/"))
    return sum(len(_CHINESE.findall(text)) for text in own) >= 2
