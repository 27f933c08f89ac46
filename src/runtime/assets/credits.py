"""The credits file that a package carries."""

from ..records.assets import OWN
from ..settings.project import Project
from ..workspace.objects import Manifest, Objects
from .library import Records, is_asset
from .licences import folder_origins

CREDITS_NAME = "CREDITS.txt"


def credits_file(project: Project, manifest: Manifest) -> bytes | None:
    """For the revision with these files. `None` when it has no picture or sound."""
    objects, records = Objects(project.state / "objects"), Records(project)
    beside = folder_origins(manifest, lambda path: objects.get(manifest[path]), top="")
    groups: dict[tuple[str, str], list[str]] = {}
    for path in sorted(filter(is_asset, manifest)):
        origin = records.origin(path, manifest[path]) or beside(path)
        changed = origin.licence != OWN and bool(origin.made_from or origin.source == "stock")
        groups.setdefault((origin.credit, origin.licence), []).append(
            path + " (modified)" * changed
        )
    if not groups:
        return None
    sections = ["Credits"]
    for credit, licence in sorted(groups, key=lambda key: (not key[0], key)):
        terms = "Made for this game" if licence == OWN else f"Licence: {_with_address(licence)}"
        files = (f"  {path}" for path in groups[credit, licence])
        sections.append("\n".join([*filter(None, [credit]), terms, *files]))
    return ("\n\n".join(sections) + "\n").encode("utf-8", "replace")


def _with_address(licence: str) -> str:
    terms, _, version = licence.lower().removeprefix("cc-").rpartition("-")
    if licence.startswith("CC-BY") and version[:1].isdigit():
        return f"{licence} (https://creativecommons.org/licenses/{terms}/{version}/)"
    return licence or "unknown"
