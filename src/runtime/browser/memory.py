"""Tells memory that grows without end, or endangers the machine, from a game that needs a lot."""

import os
from contextlib import suppress
from pathlib import Path

_PAGE_BYTES = os.sysconf("SC_PAGESIZE")
_MACHINE_BYTES = os.sysconf("SC_PHYS_PAGES") * _PAGE_BYTES

LARGE_BYTES = 2 << 30
"""A tab is never stopped below this."""
MAX_BYTES = max(LARGE_BYTES, min(4 << 30, _MACHINE_BYTES // 3))
MIN_FREE_BYTES = _MACHINE_BYTES // 16
RISE_BYTES = 100 << 20
_LOADING_SECONDS = 20
_ENDLESS_RISES = 5


class Growth:
    """Counts the times that one loaded game took more memory, once it had had time to load."""

    def __init__(self) -> None:
        self._peak = LARGE_BYTES // 4
        self._rose_at = 0.0
        self._rises = 0

    def would_rise(self, used: int, seconds: float) -> bool:
        return used >= self._peak + RISE_BYTES and seconds >= self._rose_at + 1

    def note(self, used: int, seconds: float) -> None:
        """`used` is in bytes, with garbage collected, and `seconds` is the game's time."""
        if self.would_rise(used, seconds):
            self._rises += seconds > _LOADING_SECONDS
            self._peak = used
        self._rose_at = seconds

    def is_endless(self, used: int) -> bool:
        return used > LARGE_BYTES and self._rises >= _ENDLESS_RISES


def endangers_machine(used: int) -> bool:
    return used > MAX_BYTES or (used > LARGE_BYTES and _free_bytes() < MIN_FREE_BYTES)


def resident_bytes(process: int) -> int:
    """Zero where there is no /proc: the heap's limit still holds."""
    with suppress(OSError):
        return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * _PAGE_BYTES
    return 0


def _free_bytes() -> int:
    with suppress(OSError, IndexError):
        return int(Path("/proc/meminfo").read_text().split("MemAvailable:")[1].split()[0]) << 10
    return _MACHINE_BYTES
