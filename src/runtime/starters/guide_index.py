"""Short guides that agents load on demand. Each is a page in guides/."""

import re
from pathlib import Path

from .catalogue import FOLDER


def topics() -> list[str]:
    return sorted(page.stem for page in FOLDER.glob("guides/*.md"))


def guide(topic: str) -> str:
    return (FOLDER / "guides" / f"{topic}.md").read_text("utf-8")


def lacking_in_kit(game: Path, text: str) -> list[str]:
    """The kit's functions that a guide names, and that this game's older copy of the kit lacks."""
    if not (game / "kit/core.js").is_file():
        return []
    newer = _kit_names(FOLDER) - _kit_names(game)
    return sorted(newer & set(re.findall(r"\bK\.\w+", text)))


def _kit_names(folder: Path) -> set[str]:
    scripts = (path for path in folder.glob("kit/*.js") if path.is_file())
    source = "".join(path.read_text("utf-8", "replace") for path in scripts)
    return set(re.findall(r"\b(K\.\w+)\s*=(?!=)", source))
