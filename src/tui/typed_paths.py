"""Reads paths as a user types them, or as a terminal pastes files that are dropped on it."""

import os
import shlex
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote


def typed_paths(text: str, base: Path = Path()) -> list[Path]:
    """Quoted, escaped or as `file://` addresses. Text that names a file as it stands is one."""
    words = [text := text.strip()]
    if not os.path.lexists(base / os.path.expanduser(text)):
        with suppress(ValueError):  # an odd quote is part of the name
            words = shlex.split(text)
    names = (unquote(word[7:]) if word.startswith("file://") else word for word in words)
    return [base / os.path.expanduser(name) for name in names]


def find_file(text: str, root: Path) -> Path | None:
    """From a project's root, else from where the app was started."""
    return next(filter(os.path.isfile, (typed_path(text, at) for at in (root, Path.cwd()))), None)


def typed_path(text: str, base: Path = Path()) -> Path:
    """Where only one is meant, a bare space is part of its name."""
    paths = typed_paths(text, base)
    return paths[0] if len(paths) == 1 else base / os.path.expanduser(text.strip())
