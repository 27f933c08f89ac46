"""What is known about one picture or sound."""

from typing import Literal

from pydantic import JsonValue

from .base import Record

Source = Literal["stock", "drawn", "generated", "model", "edited", "imported", "pack", "found"]
"""`drawn`: from SVG, pixels or notes that an agent wrote. `generated`: by Playloom's own code.
`model`: by an image or sound model. `pack`: from an artist's pack in the catalogue.
`found`: a file in the folder that has no record."""

OWN = "own"
"""The licence of what was made for this project, and needs no credit."""


class Parent(Record):
    """An asset as it was when another was made from it."""

    path: str
    hash: str


class Origin(Record):
    source: Source
    prompt: str = ""
    licence: str = ""
    """Empty when unknown."""
    credit: str = ""
    made_from: tuple[Parent, ...] = ()
    maker: str = ""
    """The tool or command that `inputs` are for."""
    inputs: dict[str, JsonValue] = {}


class AssetRecord(Record):
    """Stored in the game's hidden `.assets/` folder, and matched to a file by its bytes."""

    format: int = 1
    path: str
    """In the game's folder, or starting with `../` for a file that does not ship."""
    hash: str
    origin: Origin
