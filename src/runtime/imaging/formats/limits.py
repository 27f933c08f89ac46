"""Turns a damaged or oversized file into a message that names it, before it costs much."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from ..files import BadFile

MAX_TEXT_BYTES = 64 << 20
MAX_FRAMES = 16_384
"""In one sheet or tileset."""
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


class Budget:
    def __init__(self, limit: int, what: str) -> None:
        self._limit, self._what, self._spent = limit, what, 0

    def spend(self, amount: int, name: str) -> None:
        self._spent += abs(amount)
        if self._spent > self._limit:
            raise BadFile(f"{name} is past the limit of {self._limit:,} {self._what}.")


def inflate(data: bytes, size: int, name: str) -> bytes:
    """Unpacks exactly `size` bytes, and never more."""
    unpacked = zlib.decompressobj(_ZLIB_OR_GZIP).decompress(data, size + 1)
    if len(unpacked) != size:
        amount = "more" if len(unpacked) > size else "less"
        raise BadFile(f"{name} is damaged: its compressed data holds {amount} than its size says.")
    return unpacked


@contextmanager
def reading(name: str, kind: str) -> Iterator[None]:
    """For the code that takes a file's fields at their word."""
    try:
        yield
    except KeyError as error:
        raise BadFile(f"{name} is not a whole {kind}: it lacks {str(error)[:60]}.") from None
    except (
        ValueError, IndexError, TypeError, AttributeError, ArithmeticError, RecursionError,
        struct.error, zlib.error,
    ):  # fmt: skip
        raise BadFile(f"{name} is damaged, or is no {kind}. Save it again.") from None
