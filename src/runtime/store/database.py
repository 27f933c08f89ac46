"""One connection to a project's SQLite file, shared by the tasks of a process."""

import asyncio
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import aiosqlite

from ..records.errors import PlayloomError
from .migrations import migrate

Statement = tuple[str, Sequence[object]]


class Database:
    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection
        self._lock = asyncio.Lock()
        self._written = asyncio.Event()
        self._writes = 0

    async def read(self, sql: str, *parameters: object) -> list[Any]:
        async with self._lock:
            return list(await self._connection.execute_fetchall(sql, parameters))

    async def write(self, statements: Sequence[Statement], *, durable: bool = True) -> list[int]:
        """Run one transaction and return each statement's row id.

        A cancelled caller waits for it to end, so that no transaction is left open.
        """
        transaction = asyncio.ensure_future(self._transact(statements, durable))
        try:
            return await asyncio.shield(transaction)
        except asyncio.CancelledError:
            await asyncio.wait([transaction])
            raise

    async def _transact(self, statements: Sequence[Statement], durable: bool) -> list[int]:
        db = self._connection
        async with self._lock:
            synchronous = "FULL" if durable else "NORMAL"
            await db.executescript(f"PRAGMA synchronous = {synchronous}; BEGIN IMMEDIATE")
            try:
                ids = [(await db.execute(*statement)).lastrowid or 0 for statement in statements]
                await db.commit()
            except BaseException:
                await db.rollback()
                raise
        self._writes += 1
        self._written.set()
        self._written = asyncio.Event()
        return ids

    async def change_token(self) -> tuple[int, int]:
        """A value that differs after any process has written."""
        [(others,)] = await self.read("PRAGMA data_version")
        return others, self._writes

    async def wait_for_change(self, token: tuple[int, int], seconds: float) -> None:
        """Sleep for `seconds`, or until this process has written since `token`."""
        if self._writes == token[1]:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._written.wait()


@asynccontextmanager
async def open_database(folder: Path) -> AsyncIterator[Database]:
    folder.mkdir(exist_ok=True)
    if not (ignore := folder / ".gitignore").exists():
        ignore.write_text("*\n")
    path = folder / "state.db"
    if _is_lost(path):
        raise _set_aside(folder)
    try:
        async with aiosqlite.connect(path, isolation_level=None, timeout=30) as db:
            await migrate(db)
            yield Database(db)
    except Exception as error:
        if not _is_damage(error):
            raise
        raise _set_aside(folder) from error


@asynccontextmanager
async def read_database(folder: Path) -> AsyncIterator[Database]:
    """Opens it only to read, and makes no file. Raises `PlayloomError` if it cannot be read."""
    path = folder / "state.db"
    if not path.is_file():
        raise PlayloomError(f"There is no history in {folder}.")
    # With no writer there is no write-ahead log, and even a reader would make one.
    mode = "mode=ro" if path.with_name("state.db-wal").exists() else "immutable=1"
    try:
        async with aiosqlite.connect(f"{path.as_uri()}?{mode}", uri=True) as db:
            yield Database(db)
    except aiosqlite.Error as error:
        raise PlayloomError(f"The history in {folder} cannot be read: {error}") from error


def _is_lost(path: Path) -> bool:
    """SQLite treats an empty or missing file as new, but stored objects show that it is not."""
    if path.exists() and path.stat().st_size:
        return False
    # After a reported loss, a new database is expected. It is empty for a moment at first.
    is_new = not path.exists() or time.time() - path.stat().st_mtime <= 5
    if is_new and any(path.parent.glob("damaged-*")):
        return False
    return any(path.parent.glob("objects/*"))


def _set_aside(folder: Path) -> PlayloomError:
    aside = Path(tempfile.mkdtemp(prefix="damaged-", dir=folder))
    for file in folder.glob("state.db*"):
        file.rename(aside / file.name)
    return PlayloomError(
        f"This project's history is damaged or lost, and what is left was set aside in {aside}. "
        "The game's files and their stored copies are untouched. Put back .playloom/state.db from "
        "a backup, or try again to start with a fresh history."
    )


def _is_damage(error: BaseException) -> bool:
    if isinstance(error, BaseExceptionGroup):
        return any(map(_is_damage, error.exceptions))
    name: str = getattr(error, "sqlite_errorname", "")
    return name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))
