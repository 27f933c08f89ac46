"""Finds the files that a game uses, by following the paths in its pages, scripts and data."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import unquote

from ..file_lists import SERVED_AT_ROOT
from .string_literals import GODOT, PAGES, READABLE, SCRIPTS, WILDCARD, Literals, literals

MAX_SOURCE_BYTES = 32 << 20
MEDIA = (
    ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".bmp", ".ico", ".ktx2", ".hdr",
    ".wav", ".ogg", ".oga", ".opus", ".mp3", ".m4a", ".aac", ".flac", ".mid", ".mp4", ".webm",
    ".ttf", ".otf", ".woff", ".woff2", ".fnt", ".atlas", ".glb", ".gltf", ".wasm",
    ".tmx", ".tmj", ".ldtk",
)  # fmt: skip
"""What a computed path may lead to when it does not say the type of its file."""
_SENSITIVE = re.compile(r"secret(?:s|\.|/)|credential|passw|private|service.?account|api.?key")
_PATH = re.compile(r"[\w./@+*() -]+")


def used_files(
    files: Mapping[str, Path], candidates: Collection[str], entry: str = "index.html"
) -> set[str]:
    """Those of `candidates` that the game names, itself or through files that it names.

    The search starts at the game's pages, so that what only a deploy script reads is not found.
    """
    candidates = set(candidates) & files.keys()
    if not candidates:
        return set()
    reached = {name for name in files if name not in candidates and _is_entry_point(name, files)}
    reached |= {entry} & files.keys()
    page_folders = {posixpath.dirname(name) for name in reached if name.endswith(PAGES)}
    references = _References(files, page_folders)
    waiting = candidates | {name for name in files if name.lower().endswith(READABLE)}
    while reached:
        waiting -= reached
        for name in reached:
            with suppress(OSError):
                readable = name.lower().endswith(READABLE)
                if readable and files[name].stat().st_size <= MAX_SOURCE_BYTES:
                    references.add_file(name, literals(name, files[name].read_bytes()))
        reached = set(filter(references.leads_to, waiting))
        reached.update(filter(references.mentions_script, waiting - candidates))
    return candidates - waiting


def looks_private(path: str) -> bool:
    """Such a file counts as used only when the game spells out that part of its name."""
    return _SENSITIVE.search(path.lower()) is not None


def _is_entry_point(name: str, files: Mapping[str, Path]) -> bool:
    """Whether a browser, Godot or a bundler may start at this file, though nothing names it."""
    if "package.json" in files and name.startswith("src/") and name.endswith(SCRIPTS):
        return True
    return name.lower().endswith((*PAGES, *GODOT))


class _References:
    """What the files read so far say about paths, all in lower case."""

    def __init__(self, files: Collection[str], pages: Collection[str]) -> None:
        self._files = {name.lower() for name in files}
        self._bases = {"", *SERVED_AT_ROOT, *(folder.lower() for folder in pages)}
        self._paths: set[str] = set()
        """Strings that look like paths, as each folder that they may count from resolves them."""
        self._loose: set[str] = set()
        """Strings that name no file as they stand: a loader may add a folder or a type."""
        self._words: set[str] = set()
        self._patterns: dict[str, set[str]] = defaultdict(set)
        """Computed paths, by the folder that they start with."""
        self._endings: set[str] = set()
        """Computed paths whose start is unknown."""
        self._constants: dict[str, set[str]] = defaultdict(set)
        self._tails: set[tuple[str, str]] = set()

    def add_file(self, source: str, found: Literals) -> None:
        for name, value in found.constants:
            self._constants[name].add(value)
        self._tails |= found.tails
        assigned = {name for name, _ in found.constants}
        tails = found.tails | {each for each in self._tails if each[0] in assigned}
        sums = {value + tail for name, tail in tails for value in self._constants[name]}
        bases = {*self._bases, posixpath.dirname(source.lower())}
        for string in found.strings | sums:
            text = unquote(re.split(r"[?#]", string)[0]).strip().lower().replace("\\", "/")
            self._add(re.sub(r"^(\*?res:/|[@~](?=/))", "", text), bases)

    def _add(self, text: str, bases: Collection[str]) -> None:
        if not text or "://" in text:
            return
        self._words.update(text.split("/"))
        paths = {posixpath.normpath(posixpath.join(base, text.lstrip("/"))) for base in bases}
        if WILDCARD not in text:
            if "/" in text or "." in text:
                self._paths |= paths
            if paths.isdisjoint(self._files):
                self._loose.add(re.sub(r"^(\.*/)+", "", text))
        elif not _PATH.fullmatch(text):
            return
        elif not text.lstrip("./").startswith(WILDCARD):
            if "/" in text or "." in text:
                for path in paths:
                    self._patterns[posixpath.dirname(path.partition(WILDCARD)[0])].add(path)
            if re.search(r"\.\w+$", text):
                self._endings.add(f"{WILDCARD}/{text.lstrip('./')}")
        else:
            self._endings.add(text.lstrip("./"))
            if WILDCARD not in (rest := text.lstrip("./*")):
                self._loose.add(rest)

    def mentions_script(self, name: str) -> bool:
        """Module loaders name a script in many ways, all of which hold its bare name."""
        file = posixpath.basename(name.lower())
        return file.endswith(SCRIPTS) and not self._words.isdisjoint((file, _stem(file)))

    def leads_to(self, name: str) -> bool:
        path = name.lower().removesuffix(".import")  # Godot's settings for a file go with it
        atlas = path.removesuffix(".png") + ".json"  # a loader finds a sheet from its JSON
        if path.endswith(".png") and atlas in self._paths and atlas in self._files:
            return not looks_private(path) or path in self._paths
        return path in self._paths or self._named_in_parts(path) or self._matches_computed(path)

    def _named_in_parts(self, path: str) -> bool:
        """As in `setPath("art")` and `load("hero.png")`, or `import "./levels"`."""
        if path.endswith((*SCRIPTS, *MEDIA)) and _stem(path) in self._paths:
            return True
        if path.endswith(SCRIPTS) and _stem(path).removesuffix("/index") in self._paths:
            return True
        for folders, rest in _splits(path):
            if self._words.issuperset(folders) and not looks_private("/".join([*folders, ""])):
                if rest in self._loose:
                    return True
                typed = not looks_private(path) and self._adds_extension(path)
                if typed and _stem(rest) in self._loose:
                    return True
        return False

    def _matches_computed(self, path: str) -> bool:
        sensitive = _SENSITIVE.findall(path)
        for folders, _ in _splits(path):
            for pattern in self._patterns.get("/".join(folders), ()):
                typed = path.endswith(MEDIA) or pattern.endswith(posixpath.splitext(path)[1] or "/")
                if typed and all(w in pattern for w in sensitive) and fnmatchcase(path, pattern):
                    return True
        if sensitive:
            return False
        folder = posixpath.dirname(path)
        if folder and folder in self._paths and path.endswith(MEDIA) and self._adds_extension(path):
            return True
        # The rest of the name must say more than the file's type, as `BASE + "tile" + n + ".png"`.
        return any(
            re.search(r"\w", _stem(ending)) and fnmatchcase(path, ending)
            for ending in self._endings
            if not ending.endswith(WILDCARD)
            or (ending.endswith(f"/{WILDCARD}") and path.endswith(MEDIA))
        )

    def _adds_extension(self, path: str) -> bool:
        """Whether the game adds this file's type to some name."""
        suffix = posixpath.splitext(path)[1]
        if path.endswith(MEDIA) and not self._loose.isdisjoint((suffix, suffix[1:])):
            return True
        return bool(suffix) and any(ending.endswith(WILDCARD + suffix) for ending in self._endings)


def _stem(path: str) -> str:
    return posixpath.splitext(path)[0]


def _splits(path: str) -> Iterator[tuple[list[str], str]]:
    parts = path.split("/")
    return ((parts[:at], "/".join(parts[at:])) for at in range(len(parts)))
