"""The content-addressed store under `.playloom/objects/`."""

import hashlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from ...records.errors import PlayloomError
from ...settings.home import write_atomically

Manifest = dict[str, str]
"""Each file's hash, by path."""
READ_WHOLE_BYTES = 16 << 20
SYNCED_SINGLY = 200
"""Past this many files, one sync of the disk at the end is far quicker than one for each."""


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _digest_of(file: Path) -> str | None:
    with suppress(FileNotFoundError), file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()
    return None


def _encoded(manifest: Manifest) -> bytes:
    return json.dumps(manifest, sort_keys=True, separators=(",", ":")).encode()


def revision_of(folder: Path, names: Iterable[str]) -> str:
    """The revision that these files make, without storing them."""
    return digest(_encoded({name: _digest_of(folder / name) or "" for name in names}))


class Objects:
    """Only their owner may read stored files, since some are copies of private ones."""

    def __init__(self, folder: Path, originals: Callable[[], Iterable[Path]] = tuple) -> None:
        """A stored file that is damaged is replaced from `originals`, if one has its bytes."""
        self.folder = folder
        self._originals = originals
        self._batched: int | None = None

    def batch(self) -> "Objects":
        """The same store, for many files in a row. Call `flush` after them."""
        batch = Objects(self.folder, self._originals)
        batch._batched = 0
        return batch

    def flush(self) -> None:
        if self._batched and self._batched > SYNCED_SINGLY:
            os.sync()
            self._batched = 0

    def path(self, hash: str) -> Path:
        if not re.fullmatch(r"[0-9a-f]{64}", hash):
            raise PlayloomError(f"The project's history names {hash!r}, which is not a hash.")
        return self.folder / hash[:2] / hash[2:]

    def put(self, content: bytes) -> str:
        hash = digest(content)
        if _digest_of(path := self.path(hash)) != hash:
            if self._batched is not None:
                self._batched += 1
            write_atomically(path, content, 0o600, sync=(self._batched or 0) <= SYNCED_SINGLY)
        return hash

    def put_file(self, file: Path) -> str:
        if file.stat().st_size <= READ_WHOLE_BYTES:
            return self.put(file.read_bytes())
        if (hash := _digest_of(file)) and _digest_of(self.path(hash)) == hash:
            return hash
        self.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            (copy := Path(scratch, "copy")).touch(0o600)
            shutil.copyfile(file, copy)
            with copy.open("rb") as opened:
                os.fsync(opened.fileno())
                hash = hashlib.file_digest(opened, "sha256").hexdigest()
            self.path(hash).parent.mkdir(exist_ok=True)
            copy.replace(self.path(hash))
        return hash

    def get(self, hash: str) -> bytes:
        with suppress(FileNotFoundError):
            if digest(content := self.path(hash).read_bytes()) == hash:
                return content
        return self.checked(hash).read_bytes()

    def checked(self, hash: str) -> Path:
        """Where a stored file lies, once its bytes are known to be right."""
        path = self.path(hash)
        if _digest_of(path) == hash:
            return path
        for file in self._originals():
            with suppress(PermissionError):
                if _digest_of(file) == hash and self.put_file(file) == hash:
                    return path
        raise PlayloomError(
            f"The stored file {path} is damaged or missing, and no file in the project has its "
            "bytes. Copy it back from a backup of the project."
        )

    def put_manifest(self, manifest: Manifest) -> str:
        """A manifest's own hash names it. For a game's files, that is the revision."""
        return self.put(_encoded(manifest))

    def get_manifest(self, hash: str | None) -> Manifest:
        return dict(json.loads(self.get(hash))) if hash else {}

    def files(self, revision: str) -> dict[str, Path]:
        """Where each file of a revision lies, to serve or package it."""
        return {name: self.checked(hash) for name, hash in self.get_manifest(revision).items()}
