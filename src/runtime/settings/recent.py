"""The projects that were opened here, in `projects.json`."""

import json
from contextlib import suppress
from pathlib import Path

from .home import home, write_atomically


def projects() -> list[Path]:
    """Newest first. A folder may have moved since."""
    with suppress(OSError, ValueError, TypeError):
        return [Path(root) for root in json.loads((home() / "projects.json").read_bytes())]
    return []


def remember(root: Path) -> None:
    _save([root, *(other for other in projects() if other != root)])


def forget(root: Path) -> None:
    _save([other for other in projects() if other != root])


def _save(roots: list[Path]) -> None:
    if roots != projects():
        write_atomically(home() / "projects.json", json.dumps([*map(str, roots)]).encode())
