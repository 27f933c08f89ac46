"""Finds the files that a map or an atlas names: on disk, or among those of a pack."""

import json
import os
import posixpath
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from ...records.messages import Json
from ...records.text import json_problem, one_line, printable
from ..files import MAX_PIXELS, BadFile, Pixels, decode, read_bytes
from ..frame_sources import PICTURES
from .aseprite import is_aseprite, read_aseprite
from .limits import MAX_TEXT_BYTES, Budget

ASEPRITE = (".aseprite", ".ase")


class Parts(ABC):
    """For one document. A file's key is its path, with forward slashes."""

    def __init__(self) -> None:
        self.used: dict[str, bytes] = {}
        self._pictures: dict[str, Pixels] = {}
        self._pixels = Budget(4 * MAX_PIXELS, "pixels in the pictures that it names")

    @abstractmethod
    def has(self, key: str) -> bool: ...

    @abstractmethod
    def _load(self, key: str) -> bytes: ...

    @abstractmethod
    def beside(self, key: str) -> list[str]:
        """What is in the same folder."""

    def find(self, owner: str, reference: str) -> str | None:
        """A path from another machine may be absolute, or differ in its slashes and its case."""
        written, folder = reference.strip().replace("\\", "/"), posixpath.dirname(owner)
        tries = [] if written.startswith("/") or ":" in written else [written]
        for path in (*tries, posixpath.basename(written)):
            key = posixpath.normpath(posixpath.join(folder, path))
            if self.has(key):
                return key
            alike = (each for each in self.beside(key) if each.casefold() == key.casefold())
            if found := next(filter(self.has, alike), None):
                return found
        return None

    def locate(self, owner: str, reference: str, suffixes: tuple[str, ...], what: str) -> str:
        named = f"{posixpath.basename(owner)} names {printable(one_line(reference, 200))}"
        if not reference.strip().lower().endswith(suffixes):
            raise BadFile(f"{named}, which is not a {what}.")
        if not (key := self.find(owner, reference)):
            raise BadFile(f"{named}, and that {what} is missing. Put it there, and try again.")
        return key

    def read(self, key: str) -> bytes:
        if key not in self.used:
            self.used[key] = self._load(key)
        return self.used[key]

    def picture(self, owner: str, reference: str) -> tuple[str, Pixels]:
        key = self.locate(owner, reference, (*PICTURES, ".tga", *ASEPRITE), "picture")
        if key not in self._pictures:
            content, name = self.read(key), posixpath.basename(key)
            if is_aseprite(content):
                self._pictures[key] = read_aseprite(content, name).frames["0"]
            else:
                self._pictures[key] = decode(content, name)
            self._pixels.spend(self._pictures[key].size // 4, posixpath.basename(owner))
        return key, self._pictures[key]


class PackParts(Parts):
    def __init__(self, members: Mapping[str, bytes]) -> None:
        super().__init__()
        self._members = members

    def has(self, key: str) -> bool:
        return key in self._members

    def _load(self, key: str) -> bytes:
        return self._members[key]

    def beside(self, key: str) -> list[str]:
        folder = posixpath.dirname(key).casefold()
        return [each for each in self._members if each.rpartition("/")[0].casefold() == folder]


class DiskParts(Parts):
    """With a `root`, nothing outside that folder is found."""

    def __init__(self, root: Path | None = None) -> None:
        super().__init__()
        self._root = root and root.resolve()

    @staticmethod
    def key(path: Path) -> str:
        return Path(os.path.abspath(path)).as_posix()

    def has(self, key: str) -> bool:
        return os.path.isfile(key) and (
            not self._root or Path(key).resolve().is_relative_to(self._root)
        )

    def _load(self, key: str) -> bytes:
        return read_bytes(Path(key))

    def beside(self, key: str) -> list[str]:
        with suppress(OSError, ValueError):
            folder = posixpath.dirname(key)
            return [posixpath.join(folder, name) for name in sorted(os.listdir(folder))]
        return []


def parse_json(content: bytes, name: str) -> Json:
    check_text(content, name)
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise BadFile(f"{name} is not valid JSON: {json_problem(error)}.") from None
    return data if isinstance(data, dict) else {}


def check_text(content: bytes, name: str) -> None:
    if len(content) > MAX_TEXT_BYTES:
        raise BadFile(f"{name} is past the limit of {MAX_TEXT_BYTES >> 20} MB for a map or atlas.")
