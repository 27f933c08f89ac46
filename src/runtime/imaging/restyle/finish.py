"""Says what a style does to art. Light to import."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["subject", "finished", "surface"]
"""A subject stands before a backdrop. A finished one has its light and its outline. A surface,
such as a tile or a backdrop, takes neither."""


@dataclass(frozen=True)
class Finish:
    cell: int = 0
    """The side of a pixel-art cell, or 0 for smooth art."""
    outline: str = ""
    """A colour. With none, outlines are neither added nor changed."""
    light: bool = False
    """Whether flat art is shaded."""
    palette: tuple[str, ...] = ()
