"""Reads what is to be imported: a folder, a ZIP, or a loose file with the files that it names."""

import os
import posixpath
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ..audio.files import sound_info
from ..imaging.files import BadFile, decode_frames, is_svg, open_picture, png, read_bytes
from ..imaging.formats.aseprite import is_aseprite
from ..imaging.formats.atlas_json import is_atlas, pictures_named, read_pages, sprite_from
from ..imaging.formats.parts import ASEPRITE, DiskParts, parse_json
from ..imaging.layouts import Layout
from ..records.errors import EXPECTED, UsageError
from ..workspace.file_lists import DEPENDENCIES, web_files
from ..workspace.privacy.secrets import is_secret
from ..workspace.unzip import open_zip
from .formats.conversions import DOCUMENTS, Converter
from .imports import Source
from .library import SOUNDS, is_asset

MAX_FILES = 10_000
MAX_BYTES = 500 << 20
_MAX_SEARCHED = 200
"""JSON files beside a picture, for the one that names it."""
_CLUTTER = {"__macosx", "thumbs.db", "desktop.ini", *DEPENDENCIES}
_BROWSER_SUFFIXES = {"PNG": ".png", "JPEG": ".jpg", "GIF": ".gif", "WEBP": ".webp", "AVIF": ".avif"}


def read_source(source: Path, layout: Layout, root: Path | None) -> Source:
    """With a `root`, a loose file brings nothing from outside that folder."""
    if source.is_dir() or (source.suffix.lower() == ".zip" and source.is_file()):
        return _pack(source, layout)
    content, suffix = read_bytes(source), source.suffix.lower()
    if is_aseprite(content):
        converter = Converter({(key := f"{source.stem}.aseprite"): content}, layout)
        converter.aseprite(key)
        members = _by_ending(converter, source.stem, without=[key])
        kept = suffix if suffix in ASEPRITE else ".aseprite"
        return Source(source.stem, members, originals={".png": (kept, content)})
    if suffix in ASEPRITE:
        raise BadFile(f"{source} is not an Aseprite file, or is cut short.")
    if suffix == ".ldtkl":
        raise BadFile(f"{source} is one level. Import its project, the .ldtk file.")
    if suffix in DOCUMENTS:
        return _document(source, layout, root)
    return _picture_or_sound(source, content, layout, root)


def _picture_or_sound(source: Path, content: bytes, layout: Layout, root: Path | None) -> Source:
    suffix, shown = _for_browsers(content, str(source))
    if suffix in SOUNDS:
        return Source(source.stem, {suffix: shown})
    notes = []
    if not layout.cuts and (atlas := _atlas_of(source, root)):
        try:
            return _with_atlas(source.stem, DiskParts.key(source), atlas, root)
        except UsageError as error:
            notes.append(f"{source.name} came without its frames. {error}")
    converter = Converter({(key := source.stem + suffix): shown}, layout)
    try:
        converter.picture(key)
    except UsageError as error:
        if layout != Layout():
            raise
        notes.append(f"{source.name} came without clips. {error}")
    if layout.clips and len(converter.files) == 1:
        raise UsageError(f"To give {source.name} clips, give its grid, such as 4x2, or frame size.")
    return Source(source.stem, _by_ending(converter, source.stem), notes=notes)


def _atlas_of(picture: Path, root: Path | None) -> str | None:
    """The JSON beside a picture that names it, or that has its stem and names no other."""
    parts, key = DiskParts(root), DiskParts.key(picture)
    own = parts.find(key, f"{picture.stem}.json")
    others = [each for each in parts.beside(key) if each.lower().endswith(".json")]
    for each in filter(None, [own, *others[:_MAX_SEARCHED]]):
        with suppress(OSError):
            stat = os.stat(each)
            if parts.has(each) and (named := _pictures_in(each, stat.st_ino, stat.st_ctime_ns)):
                found = {parts.find(each, name) for name in named if name} - {None}
                if key in found or (each == own and not found):
                    return each
    return None


@lru_cache(maxsize=2 * _MAX_SEARCHED)
def _pictures_in(atlas: str, *cache_key: int) -> tuple[str, ...]:
    """Nothing for other JSON. A damaged atlas names no picture, and is reported when it is read."""
    with suppress(*EXPECTED):
        if b'"frames"' in (content := read_bytes(Path(atlas))):
            with suppress(BadFile):
                return (
                    tuple(pictures_named(data)) if is_atlas(data := parse_json(content, "")) else ()
                )
            return ("",)
    return ()


def _with_atlas(stem: str, picture: str, atlas: str, root: Path | None) -> Source:
    """The picture and its JSON, under one name. Other pages of a multi-pack join its clips."""
    parts = DiskParts(root)
    data, pages = read_pages(parts, atlas)
    suffix, shown = _for_browsers(parts.read(picture), picture)
    converter = Converter({stem + suffix: shown}, Layout())
    sprite = sprite_from(data, pages, posixpath.basename(atlas))
    converter.loose_atlas(stem + suffix, parts.read(atlas), sprite, pages)
    return Source(stem, _by_ending(converter, stem), parts=_checked(parts.used))


def _document(source: Path, layout: Layout, root: Path | None) -> Source:
    """An atlas of one picture is that picture's. Anything else gets a folder, as a pack does."""
    parts, key, converter = DiskParts(root), DiskParts.key(source), Converter({}, layout)
    if source.suffix.lower() == ".json" and is_atlas(parse_json(parts.read(key), source.name)):
        pages = read_pages(parts, key)[1]
        if len(pages) == 1 and not is_aseprite(parts.read(pages[0].key)):
            return _with_atlas(source.stem, pages[0].key, key, root)
    converter.document(parts, key)
    if len(converter.files) == 1:
        raise BadFile(f"{source} is not a picture, an atlas, a Tiled map or an LDtk project.")
    _check_size(source, list(map(len, parts.used.values())))
    top = posixpath.commonpath([posixpath.dirname(each) for each in converter.files]).rstrip("/")
    for each in parts.used:
        if not _is_wanted(each.removeprefix(f"{top}/")):
            raise BadFile(f"{source.name} needs {each}, which is hidden or private. Move it.")
    members = {each.removeprefix(top): content for each, content in converter.files.items()}
    return Source(source.stem, members, parts=_checked(parts.used))


def _checked(keys: Collection[str]) -> list[Path]:
    if secret := next((key for key in keys if is_secret(Path(key).resolve().name)), None):
        raise BadFile(f"{secret} has the name of a secret, so is not imported.")
    return [*map(Path, keys)]


def _by_ending(converter: Converter, stem: str, without: Collection[str] = ()) -> dict[str, bytes]:
    return {k.removeprefix(stem): v for k, v in converter.files.items() if k not in without}


def _pack(source: Path, layout: Layout) -> Source:
    if source.is_dir():
        listing = {name: s for name, s in web_files(source).items() if _is_wanted(name)}
        _check_size(source, [each.st_size for each in listing.values()])
        members = {name: (source / name).read_bytes() for name in listing}
    else:
        members = _unzipped(source)
    while _in_one_folder(members):
        members = {name.partition("/")[2]: content for name, content in members.items()}
    accepted, refused = {}, []
    for name, content in sorted(members.items()):
        try:
            if is_asset(name):  # its name stays, since the pack's own data files refer to it
                _for_browsers(content, f"{source.name}/{name}")
            accepted[name] = content
        except UsageError as error:
            refused.append(str(error))
    converter = Converter(accepted, layout)
    converter.convert_all()
    if not any(map(is_asset, converter.files)):
        problems = [*refused, *converter.notes, f"{source} holds no picture or sound."]
        return Source(source.stem, {}, problems)
    files = {f"/{name}": content for name, content in converter.files.items()}
    return Source(source.resolve().stem, files, refused, converter.notes, converter.made_from)


def _in_one_folder(paths: Collection[str]) -> bool:
    return all("/" in path for path in paths) and len({path.split("/")[0] for path in paths}) == 1


def _unzipped(source: Path) -> dict[str, bytes]:
    with open_zip(source, _is_wanted) as (archive, members):
        _check_size(source, [member.file_size for member in members.values()])
        return {
            "/".join(parts): archive.open(member).read(member.file_size + 1)
            for parts, member in members.items()
        }


def _is_wanted(name: str) -> bool:
    """Rejects hidden, secret and junk files, and so also absolute paths and those with `..`."""
    return name.isprintable() and name == name.strip() and not any(map(_is_junk, name.split("/")))


def _is_junk(part: str) -> bool:
    is_hidden = not part or part.startswith(".")
    return is_hidden or part.lower() in _CLUTTER or is_secret(part) or len(part.encode()) >= 250


def _check_size(source: Path, sizes: list[int]) -> None:
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_BYTES or max(sizes, default=0) > MAX_BYTES // 4:
        raise UsageError(
            f"{source} is past the limit of {MAX_FILES:,} files, {MAX_BYTES >> 20} MB in all and "
            f"{MAX_BYTES >> 22} MB for one. Import only the part that the game needs."
        )


def _for_browsers(content: bytes, name: str) -> tuple[str, bytes]:
    """Validates a file. Returns its true suffix and its bytes, converted if a browser needs it."""
    looks_like_sound = content.startswith((b"OggS", b"ID3")) or content[8:12] == b"WAVE"
    if looks_like_sound or name.lower().endswith(SOUNDS):
        return f".{sound_info(content, name).format}", content
    frames, _ = decode_frames(content, name)
    if is_svg(content):
        return ".svg", content
    with open_picture(content, name) as picture:
        suffix = _BROWSER_SUFFIXES.get(picture.format or "") if picture.mode != "CMYK" else None
    return (suffix, content) if suffix else (".png", png(frames[0]))
