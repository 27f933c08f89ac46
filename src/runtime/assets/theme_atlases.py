"""Reads and edits `THEME.atlases`, where a game on the kit lists the sheets that it loads."""

import json
import re

THEME = "theme.js"
PLAYER = "kit/sprites.js"
"""A game with an older kit lacks it, and draws only stills."""
PANELS = "kit/panels.js"
"""An older kit lacks it, and takes `THEME.font` for the name of an installed font."""
BY_NAME = {"assets/effects.png": "effects", "assets/panels.png": "panels"}
"""The atlases that the kit itself draws from."""
FONT = "assets/font.woff"

_ENTRY = re.compile(r"""([\w$]+|"[^"\n]*"|'[^'\n]*')\s*:\s*(["'`])([^"'`\n]+)\2""")


def listed(theme: str, group: str) -> dict[str, str]:
    """Paths by their keys as they are written, in `images` or `atlases`."""
    found = _group(theme, group)
    entries = _ENTRY.findall(re.sub(r"(?m)^\s*//.*", "", found[1]) if found else "")
    return {key: path.removeprefix("./") for key, _, path in entries}


def with_atlas(theme: str, picture: str, atlas: str) -> str:
    """Lists `atlas` under each name that `picture` has."""
    named = {key.strip("\"'") for key in listed(theme, "atlases")}
    keys = [key for key, path in listed(theme, "images").items() if path == picture]
    keys = keys or ([BY_NAME[picture]] if picture in BY_NAME else [])
    ending = "\r\n" if "\r\n" in theme else "\n"
    new = (key for key in keys if key.strip("\"'") not in named)
    lines = "".join(f"{ending}    {key}: {json.dumps(atlas, ensure_ascii=False)}," for key in new)
    if lines and (found := _group(theme, "atlases")):
        return theme[: found.start(1)] + lines + theme[found.start(1) :]
    if lines and (found := _group(theme, "images") or _group(theme, "palette")):
        group = f"atlases: {{{lines}{ending}  }},{ending}  "
        return theme[: found.start()] + group + theme[found.start() :]
    return theme


def with_font(theme: str, path: str) -> str:
    ending = "\r\n" if "\r\n" in theme else "\n"
    entry = r"""(?m)((?:^|[{,])[ \t]*["']?font["']?\s*:\s*)(["'`]).*?\2"""
    changed, count = re.subn(entry, lambda found: f'{found[1]}"{path}"', theme, count=1)
    added = rf'\g<0>{ending}  font: "{path}",'
    return changed if count else re.sub(r"\bTHEME\s*=\s*\{", added, theme, count=1)


def without_atlas(theme: str, atlas: str) -> str:
    if not (found := _group(theme, "atlases")):
        return theme
    entry = rf"\s*{_ENTRY.pattern}[ \t]*,?"
    rest = re.sub(entry, lambda e: "" if e[3].removeprefix("./") == atlas else e[0], found[1])
    return theme[: found.start(1)] + rest + theme[found.end(1) :]


def _group(theme: str, name: str) -> re.Match[str] | None:
    return re.search(rf"""["']?\b{name}["']?\s*:\s*\{{([^{{}}]*)\}}""", theme)
