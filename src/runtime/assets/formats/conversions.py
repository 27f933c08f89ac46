"""Adds the one shape beside the files of an import, and leaves those files as they are."""

import json
import posixpath
import re
from collections.abc import Callable, Mapping

from ...imaging.files import MAX_PIXELS, decode, is_animated, png
from ...imaging.formats.animations import read_animation
from ...imaging.formats.aseprite import is_aseprite, read_aseprite
from ...imaging.formats.atlas_json import Page, is_atlas, on_one_pivot, read_pages, sprite_from
from ...imaging.formats.clips import FEET
from ...imaging.formats.grids import grid_atlas
from ...imaging.formats.limits import MAX_FRAMES, Budget, reading
from ...imaging.formats.parts import ASEPRITE, PackParts, Parts
from ...imaging.layouts import Layout
from ...imaging.sheets import Sprite, pack, unpack
from ...records.errors import UsageError
from ...records.maps import MAP
from ...records.sprites import CLIPS, Atlas, Traits
from ...records.text import numbered, slug
from ..library import PICTURES
from ..saving import naming_sheet
from .ldtk import is_project, read_ldtk
from .map_files import Level, level_files
from .tiled import is_map, read_tiled
from .tiled_tilesets import is_tileset, read_tileset
from .tilesets import SourceTileset
from .tmx import read_document

DOCUMENTS = (".json", ".tsx", ".tsj", ".tmx", ".tmj", ".ldtk")
"""In the order of converting: the first to describe a picture gives it its JSON."""
_MARKS = (b'"frames"', b'"tilewidth"', b'"jsonVersion"', b"<tileset", b"<map")


class Converter:
    """Files are keyed by their paths."""

    def __init__(self, members: Mapping[str, bytes], layout: Layout) -> None:
        self.files = dict(members)
        self.made_from: dict[str, tuple[str, ...]] = {}
        """For each new picture, the files that its pixels come from."""
        self.notes: list[str] = []
        self._layout = layout
        self._taken = {key.casefold() for key in members}
        self._done: set[str] = set()
        self._tilesets: set[tuple[str, str]] = set()

    def convert_all(self) -> None:
        """What cannot be converted is still imported as a file, with a note."""
        members = dict(self.files)

        def document(key: str) -> None:
            if any(mark in members[key] for mark in _MARKS):
                self.document(PackParts(members), key)

        steps: list[tuple[str, Callable[[str], None]]] = [(end, document) for end in DOCUMENTS]
        steps += [(end, self.aseprite) for end in ASEPRITE]
        steps += [(end, self.picture) for end in PICTURES]
        for ending, step in steps:
            for key in members:
                if key.lower().endswith(ending) and key not in self._done:
                    try:
                        step(key)
                    except UsageError as error:
                        self.notes.append(f"{key} is kept, but was not converted. {error}")

    def document(self, parts: Parts, key: str) -> None:
        """An atlas, a map or a tileset. Any other JSON is left alone."""
        name = posixpath.basename(key)
        with reading(name, "map, tileset or atlas"):
            data = read_document(parts.read(key), name)
        levels: list[Level] = []
        tilesets: list[SourceTileset] = []
        if is_atlas(data):
            return self._atlas(parts, key)
        if is_project(data):
            levels, tilesets = read_ldtk(parts, key)
        elif is_map(data) or name.lower().endswith((".tmx", ".tmj")):
            level, tilesets = read_tiled(parts, key)
            levels = [level]
        elif is_tileset(data):
            tilesets = [read_tileset(parts, key).art]
        self._add(parts.used)
        stem = posixpath.splitext(key)[0]
        for level in levels:
            own = stem if len(levels) == 1 else f"{stem}-{slug(level.map.name, 'level')}"
            free = next(each for each in numbered(own) if self._is_free(each + MAP))
            with reading(name, "map"):
                self._put(free + MAP, *level_files(level), level.pictures)
        for tileset in tilesets:
            self._tileset(tileset)
        return None

    def aseprite(self, key: str) -> None:
        if not is_aseprite(self.files[key]):  # .ase is also a file of colour swatches
            return
        stem, sprite = posixpath.splitext(key)[0], read_aseprite(self.files[key], _name(key))
        exported = self._picture_named(stem)
        if self._layout.cuts and len(sprite.frames) == 1 and not exported:
            self._add({f"{stem}.png": png(sprite.frames["0"])})
            self.picture(f"{stem}.png")
        elif len(sprite.frames) > 1 or sprite.traits != Traits(anchor=FEET):
            if exported not in self._done:
                self._place(sprite, stem, (key,), exported)
        elif not exported:
            self._add({f"{stem}.png": png(sprite.frames["0"])})

    def picture(self, key: str) -> None:
        """An animation, or a sheet that the layout cuts."""
        content, name, stem = self.files[key], _name(key), posixpath.splitext(key)[0]
        if is_animated(content, name):
            if self._is_free(stem + CLIPS) or self._picture_named(stem) != key:
                self._place(read_animation(content, name, self._layout), stem, (key,), key)
        elif self._layout.cuts:
            atlas = grid_atlas(pixels := decode(content, name), self._layout, name)
            if not self._describe(key, _as_json(atlas)):
                self._place(unpack(pixels, atlas), stem, (key,), key)

    def loose_atlas(self, picture: str, atlas: bytes, sprite: Sprite, pages: list[Page]) -> None:
        """For a picture that takes its JSON with it under a new name."""
        stem = posixpath.splitext(picture)[0]
        if len(pages) == 1:
            self._add({f"{stem}.json": atlas})
        if len(pages) > 1 or not picture.endswith(".png"):
            self._place(on_one_pivot(sprite, pages), stem, (picture,), picture)

    def _atlas(self, parts: Parts, key: str) -> None:
        data, pages = read_pages(parts, key)
        sprite, pictures = sprite_from(data, pages, _name(key)), tuple(each.key for each in pages)
        self._add(parts.used)
        stems = [posixpath.splitext(each)[0] for each in parts.used if each not in pictures]
        is_beside = (key, pictures[0]) == (f"{stems[0]}.json", f"{stems[0]}.png")
        if len(pages) > 1:
            stem = re.sub(r"(?<=[^/\d_-])[_-]?\d+$", "", stems[0]) if stems[1:] else stems[0]
            first = self._picture_named(stem)
            self._place(on_one_pivot(sprite, pages), stem, pictures, first)
        elif not is_beside and not self._describe(pictures[0], parts.read(key)):
            own = None if pictures[0] in self._done else pictures[0]
            stem = posixpath.splitext(own)[0] if own else stems[0]
            self._place(on_one_pivot(sprite, pages), stem, pictures, own)
        self._done.update(parts.used)

    def _tileset(self, tileset: SourceTileset) -> None:
        """A collection of pictures gets a sheet only if that has more to say than they do."""
        key, has_meaning = tileset.key, bool(tileset.roles or tileset.clips)
        pictures = tuple(dict.fromkeys(tile.picture for tile in tileset.tiles.values()))
        identity = key, repr((tileset.size, tileset.roles, tileset.clips))
        is_wanted = has_meaning or (pictures == (key,) and key not in self._done)
        if is_wanted and identity not in self._tilesets and 0 < len(tileset.tiles) <= MAX_FRAMES:
            self._tilesets.add(identity)
            if not (tileset.is_as_saved and self._describe(key, _as_json(tileset.atlas()))):
                sprite = tileset.sprite()
                pixels = sum(each.size for each in sprite.frames.values()) // 4
                Budget(MAX_PIXELS, "pixels in its tiles").spend(pixels, _name(key))
                own = None if key in self._done else key
                self._place(sprite, posixpath.splitext(key)[0], pictures, own)
        self._done.update(pictures)

    def _describe(self, picture: str, atlas: bytes) -> bool:
        """Puts a JSON file beside a picture, if the kit can load the two as they are."""
        data = f"{posixpath.splitext(picture)[0]}.json"
        if not picture.endswith(".png") or data.casefold() in self._taken:
            return False
        self._add({data: naming_sheet(atlas, _name(picture))})
        self._done.add(picture)
        return True

    def _place(self, sprite: Sprite, stem: str, sources: tuple[str, ...], own: str | None) -> None:
        """As a sheet of that name, or else as the clips of the picture `own`, which has it."""
        sheet, atlas = pack(sprite)
        namesake = self._picture_named(stem)
        if not self._is_free(stem) and namesake in (None, own) and self._is_free(stem + CLIPS):
            if not namesake:
                self._add({f"{stem}.png": png(next(iter(sprite.frames.values())))})
                self.made_from[f"{stem}.png"] = sources
            self._done.add(namesake or f"{stem}.png")
            stem += CLIPS
        self._put(next(filter(self._is_free, numbered(stem))), png(sheet), atlas, sources)

    def _put(self, stem: str, sheet: bytes, atlas: bytes, sources: tuple[str, ...]) -> None:
        self._add({f"{stem}.png": sheet, f"{stem}.json": naming_sheet(atlas, f"{_name(stem)}.png")})
        self.made_from[f"{stem}.png"] = sources
        self._done.add(f"{stem}.png")

    def _add(self, files: Mapping[str, bytes]) -> None:
        self.files |= files
        self._taken.update(key.casefold() for key in files)

    def _is_free(self, stem: str) -> bool:
        return all((stem + end).casefold() not in self._taken for end in (*PICTURES, ".json"))

    def _picture_named(self, stem: str) -> str | None:
        """The one that the library gives this stem's clips to."""
        return next((stem + end for end in PICTURES if stem + end in self.files), None)


def _name(key: str) -> str:
    return posixpath.basename(key)


def _as_json(atlas: Atlas) -> bytes:
    data = atlas.model_dump(exclude_none=True)
    whole = {"frames": data.pop("frames"), **data, "meta": {"app": "playloom", "scale": "1"}}
    return json.dumps(whole, separators=(",", ":")).encode()
