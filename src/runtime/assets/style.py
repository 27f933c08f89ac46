"""The project's art style, which `art/style.toml` stores and all new art is brought into."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from ..imaging.restyle.finish import Finish
from ..records.errors import UsageError
from ..settings import toml
from ..settings.project import Project
from ..settings.toml import Table
from .stock.specs import DEFAULT_INK, Look

_FILE = "style.toml"


def _parse_colours(given: object) -> object:
    from ..imaging.palette import hex_colour, parse_colour

    words = given.replace(",", " ").split() if isinstance(given, str) else given
    if not isinstance(words, list | tuple):
        return given
    try:
        return [hex_colour(parse_colour(str(word))) for word in words]
    except UsageError as error:
        raise ValueError(str(error)) from None


def _word(given: object) -> object:
    return "-".join(given.lower().split()) if isinstance(given, str) else given


def _parse_outline(given: object) -> object:
    if not isinstance(given, str) or _word(given) in ("", "none"):
        return _word(given)
    if not isinstance(colours := _parse_colours([given]), list):
        return given
    return colours[0]


class Style(Table):
    description: str = Field("", max_length=4000)
    palette: Annotated[tuple[str, ...], BeforeValidator(_parse_colours), Field(max_length=256)] = ()
    reference: str = ""
    """The path of a picture in the project."""
    style: Annotated[Literal["", "smooth", "pixel"], BeforeValidator(_word)] = ""
    pixel_size: int = Field(Look.cell, ge=1, le=8)
    outline: Annotated[str, BeforeValidator(_parse_outline)] = ""
    """A colour, or `none`."""
    light: Annotated[Literal["", "upper-left", "none"], BeforeValidator(_word)] = ""
    setting: str = Field("", max_length=200)

    @property
    def is_set(self) -> bool:
        return bool(self.style or self.outline or self.light)

    @property
    def finish(self) -> Finish:
        cell = self.pixel_size if self.style == "pixel" else 0
        outline = "" if self.outline == "none" else self.outline
        return Finish(cell, outline, self.light == "upper-left", self.palette)

    def applied_to(self, look: Look) -> Look:
        """The look's own style, palette and setting win."""
        cell = self.pixel_size if look.style == "pixel" else 0
        finish = replace(self.finish, cell=cell, palette=look.palette) if self.is_set else None
        setting = look.setting.strip() or self.setting
        return replace(look, setting=setting, cell=self.pixel_size, finish=finish)

    def lacking(self, style: str, setting: str = "", ink: str = DEFAULT_INK) -> dict[str, object]:
        """What to record, from the first art of a game. Nothing that is set is changed."""
        values = {"style": style, "outline": ink, "light": "upper-left", "setting": setting}
        found: dict[str, object] = {k: v for k, v in values.items() if v and not getattr(self, k)}
        if "style" in found and "pixel_size" not in self.model_fields_set:
            found["pixel_size"] = self.pixel_size
        return found


def load_style(project: Project) -> Style:
    return toml.read(project.folder("art") / _FILE, Style)


def style_after(project: Project, files: Mapping[str, bytes | None]) -> Style:
    """As it will be once these files are written."""
    path = project.folder("art") / _FILE
    content = files.get(project.relative(path))
    return toml.parse(content.decode("utf-8-sig"), path, Style) if content else load_style(project)


def style_files(project: Project, **changes: object) -> dict[str, bytes]:
    """Returns the style file with these changes made, and the user's comments kept."""
    import tomlkit

    path = project.folder("art") / _FILE
    load_style(project)  # refuses a damaged file before it is edited
    document = tomlkit.parse(toml.read_text(path))
    for key, value in changes.items():
        document[next((given for given in document if given.lower() == key), key)] = value
    text = tomlkit.dumps(document)
    toml.parse(text, path, Style)
    return {project.relative(path): toml.encoded_like(path, text)}
