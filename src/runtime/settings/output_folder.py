"""Writes results into a folder that has no undo, so that no file of the user's is replaced."""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ..records.text import numbered_files
from .home import home, write_atomically


class OutputFolder:
    """A file may be replaced only while it holds the very bytes that Playloom wrote there.

    Their hashes are kept beside the settings, so the folder gets nothing but its results.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        name = _hash(os.fsencode(folder.resolve()))[:32]
        self._record = home() / "outputs" / f"{name}.json"
        self._written: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):
            self._written = dict(json.loads(self._record.read_bytes()))

    def can_write(self, name: str, content: bytes | None = None) -> bool:
        path = self.folder / name
        if not os.path.lexists(path):
            return True
        if path.is_symlink() or not path.is_file():
            return False
        with path.open("rb") as file:
            present = hashlib.file_digest(file, "sha256").hexdigest()
        return present in (self._written.get(name), content is not None and _hash(content))

    def write(self, files: Mapping[str, bytes]) -> None:
        """The caller has checked each name with `can_write`."""
        for name, content in files.items():
            write_atomically(self.folder / name, content)
            self._written[name] = _hash(content)
        with suppress(OSError):  # without the record, the results merely count as the user's
            write_atomically(self._record, json.dumps(self._written).encode())

    def remove(self, name: str) -> None:
        """The caller has checked the name with `can_write`."""
        (self.folder / name).unlink()

    def place(self, files: Mapping[str, bytes]) -> tuple[dict[str, str], list[str]]:
        """Write each file, as `NAME-2` where `NAME` is the user's.

        Returns the name that each got, and a notice for each that was renamed.
        """
        names: dict[str, str] = {}
        for name, content in files.items():
            taken = {*files, *names.values()} - {name}
            free = (each for each in numbered_files(name) if each not in taken)
            names[name] = next(each for each in free if self.can_write(each, content))
        if files:
            self.write({names[name]: content for name, content in files.items()})
        renamed = [name for name in names if names[name] != name]
        return names, [renamed_notice(self.folder / name, Path(names[name])) for name in renamed]


def renamed_notice(path: Path, instead: Path) -> str:
    return f"{path} is not Playloom's to replace, so the result is {instead.name}."


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
