"""Writes the credits file that a package includes."""

import re
from collections.abc import Mapping

from ..records.assets import OWN
from ..records.text import numbered_files
from ..settings.project import Project
from ..workspace.storage.objects import Manifest, Objects
from .library import OriginRecords, is_asset
from .licences import folder_origins


def is_credits(path: str) -> bool:
    return re.fullmatch(r"credits(-\d+)?\.txt", path, re.I) is not None


def credits_to_add(
    project: Project, manifest: Manifest, game: Mapping[str, bytes]
) -> dict[str, bytes]:
    """Returns a new credits file, unless the `game`'s own already give every required credit."""
    existing = {path.lower(): content for path, content in game.items() if is_credits(path)}
    groups = _assets_by_terms(project, manifest)
    text = b"\n".join(existing.values()).decode("utf-8", "replace")
    if not groups or (existing and all(credit in text for credit, _ in groups)):
        return {}
    name = next(name for name in numbered_files("CREDITS.txt") if name.lower() not in existing)
    return {name: _credits_file(groups)}


def _assets_by_terms(project: Project, manifest: Manifest) -> dict[tuple[str, str], list[str]]:
    """Groups asset paths by their credit and licence."""
    objects, records = Objects(project.state / "objects"), OriginRecords(project)
    origin_from_licence = folder_origins(manifest, lambda path: objects.get(manifest[path]), top="")
    groups: dict[tuple[str, str], list[str]] = {}
    for path in sorted(path for path in manifest if is_asset(path) or path.endswith(".woff")):
        origin = records.origin(path, manifest[path]) or origin_from_licence(path)
        is_modified = origin.licence != OWN and bool(origin.made_from or origin.source == "stock")
        line = f"{path} (modified)" if is_modified else path
        groups.setdefault((origin.credit, origin.licence), []).append(line)
    return groups


def _credits_file(groups: dict[tuple[str, str], list[str]]) -> bytes:
    sections = ["Credits"]
    for credit, licence in sorted(groups, key=lambda key: (not key[0], key)):
        terms = "Made for this game" if licence == OWN else f"Licence: {_with_url(licence)}"
        files = (f"  {path}" for path in groups[credit, licence])
        sections.append("\n".join([*filter(None, [credit]), terms, *files]))
    return ("\n\n".join(sections) + "\n").encode("utf-8", "replace")


def _with_url(licence: str) -> str:
    terms, _, version = licence.lower().removeprefix("cc-").rpartition("-")
    if licence.startswith("CC-BY") and version[:1].isdigit():
        return f"{licence} (https://creativecommons.org/licenses/{terms}/{version}/)"
    return licence or "unknown"
