"""Describes the sprites and sounds to make, and the batch that results. Light to import."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from ...imaging.restyle.finish import Finish
from ...records.assets import Origin
from ...records.errors import UsageError
from ...records.text import numbered_files
from ..saving import NewAsset

DEFAULT_INK = "#221c2e"
"""The outline's colour where no setting gives one."""
Style = Literal["smooth", "pixel"]
Variant = Literal["calm", "tense", "boss", "win", "lose"]
Scenery = Literal["backdrop", "tiles", "floor"]
MAX_PROMPT = 4000


class Spec(BaseModel):
    # Subclasses have no docstrings, which would be sent to the model with every request.
    model_config = ConfigDict(frozen=True, defer_build=True, extra="forbid")

    name: str


class SpriteSpec(Spec):
    stock: str = Field("", description="words (`old witch with a lantern`) or emoji; default: name")
    svg: str = ""
    grid: str = Field(
        "", description="lines: `k=#223 r=red`, then a row of pixels each; . is clear"
    )
    size: int | None = Field(None, description="width; default 96, or the svg's own from 48 up")
    facing: Literal["left", "right", "up", "down"] | None = None
    tint: str = Field("", description="repaint in this colour")
    view: Literal["side", "top", "portrait"] | None = None
    rig: str = Field("", description="animates an svg: guide `figures`")
    join: str = Field("", description="guide `tiles`")

    @property
    def is_still_drawing(self) -> bool:
        return bool(self.svg or self.grid) and not (self.stock or self.rig.strip() or self.join)


@dataclass(frozen=True)
class Fill:
    """The file that a sprite to join names as its `stock`."""

    content: bytes
    origin: Origin


class EffectSpec(Spec):
    like: str = Field("", description="default: name")
    pitch: float = 1
    length: float = 1
    seed: int = 0


class MusicSpec(Spec):
    mood: str = ""
    tempo: float | None = None
    key: str = ""
    seed: int = 0
    variants: list[Variant] = []
    notes: str = Field(
        "",
        description="instead of mood, lines like `piano: C4 E4:0.5 r:0.5 C4+G4:2` (:beats), "
        "`bass: C2:4`, `drums: kick hat snare hat`; short parts repeat",
    )


class PromptSpec(Spec):
    prompt: str = Field(max_length=MAX_PROMPT)
    kind: Literal["effect", "music"] = "effect"
    seconds: float | None = None


@dataclass(frozen=True)
class Look:
    """What the pictures of one game share."""

    setting: str = ""
    style: Style = "smooth"
    palette: tuple[str, ...] = ()
    seed: int = 0
    screen: tuple[int, int] = (960, 540)
    tile: int = 48
    cell: int = 3
    """The side of a pixel-art cell."""
    finish: Finish | None = None
    """What the project's style does to a drawing."""
    raw: bool = False
    """Drawings stay just as they were drawn."""

    @property
    def tile_cell(self) -> int:
        """Outside a style, a tile's cells grow with it."""
        return self.cell if self.finish else 0


@dataclass(frozen=True)
class Extra:
    """What `effects`, `neon panels` or `title=spooky font` asks for."""

    kind: str
    choice: str
    name: str

    @classmethod
    def parse(cls, text: str) -> "Extra":
        name, _, wish = text.rpartition("=")
        words = wish.lower().replace(":", " ").split()
        for kind in ("effects", "panels", "font"):
            if found := [
                word for word in words if word.removesuffix("s") == kind.removesuffix("s")
            ]:
                choice = " ".join(word for word in words if word not in found)
                return cls(kind, choice, name.strip() or kind)
        raise UsageError("Ask for `effects`, `panels`, `font`, or one such as `neon panels`.")


@dataclass(frozen=True)
class MadeAsset:
    asset: NewAsset
    about: str
    """Its size, and what else one must know to use it."""
    stand_in: str = ""
    """What was asked for and is not drawn."""
    key_frames: bytes = b""
    """A PNG of some frames of its clips."""


@dataclass
class Batch:
    made: list[MadeAsset] = field(default_factory=list)
    failed: list[tuple[str, str]] = field(default_factory=list)
    """The name of each spec that was refused, and why."""
    sheet: bytes = b""

    @property
    def assets(self) -> list[NewAsset]:
        return [each.asset for each in self.made]

    @property
    def credits(self) -> list[str]:
        return sorted({asset.origin.credit for asset in self.assets} - {""})

    def attempt(self, name: str, make: Callable[[], Iterable[MadeAsset]]) -> None:
        """One bad spec does not stop the others. A name that is used twice gets a number."""
        try:
            results = list(make())
        except UsageError as error:
            self.failed.append((name, str(error)))
            return
        for made in results:
            self.add(made)

    def add(self, made: MadeAsset) -> None:
        taken = {asset.path.casefold() for asset in self.assets}
        path = next(p for p in numbered_files(made.asset.path) if p.casefold() not in taken)
        self.made.append(replace(made, asset=replace(made.asset, path=path)))
