"""Describes a map, and keeps a rendered preview of it."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

from ..imaging.files import png, read_bytes
from ..imaging.formats.limits import reading
from ..records.errors import EXPECTED, UsageError
from ..records.maps import Layer, TileMap
from ..records.messages import Json
from ..records.text import count, first_few
from ..settings.home import write_atomically
from ..workspace.storage.objects import digest
from .atlases import read_sprite
from .formats.map_files import read_map
from .formats.map_preview import render
from .library import Asset, Library

MAX_NAMED = 30
MAX_PREVIEWS = 50


def map_details(library: Library, asset: Asset) -> Json:
    sheet, data = library.sheet_files(asset)
    try:
        tile_map = read_map(data or sheet)
    except EXPECTED as error:
        return {"problem": str(error)}
    facts = {"name", "bounds", "cell", "orientation", "properties", "neighbours"}
    layers = [_layer(each) for each in tile_map.layers]
    found = {"map": tile_map.model_dump(include=facts) | {"layers": layers}}
    try:
        return found | {"preview": str(_preview(library, tile_map, sheet, data or sheet))}
    except EXPECTED as error:
        return found | {"problem": f"There is no preview. {error}"}


def _layer(layer: Layer) -> Json:
    kinds = Counter(each.type or each.name or each.shape for each in layer.objects)
    values = list((layer.grid.names or {}).values()) if layer.grid else []
    facts = {"name": layer.name, "visible": layer.visible, "tiles": len(layer.tiles)}
    return facts | {"objects": dict(kinds), "values": values}


def _preview(library: Library, tile_map: TileMap, sheet: Path, data: Path) -> Path:
    folder = library.project.state / "previews"
    if folder.is_symlink():  # older pictures in it are deleted
        raise UsageError(f"{folder} is a link. Remove it.")
    file = folder / f"{digest(read_bytes(sheet) + read_bytes(data))[:16]}.png"
    if not file.is_file():
        art = read_sprite(sheet, data)
        with reading(data.name, "map"):
            write_atomically(file, png(render(tile_map, art)))
        with suppress(OSError):
            newest_first = sorted(folder.glob("*.png"), key=lambda each: -each.stat().st_mtime)
            for old in newest_first[MAX_PREVIEWS:]:
                old.unlink()
    return file


def map_rows(found: Json) -> list[tuple[str, str]]:
    """`map_details` as labels and texts."""
    facts, objects = found["map"], Counter[str]()
    for layer in facts["layers"]:
        objects.update(layer["objects"])
    size = "{w}x{h} pixels".format(**facts["bounds"]), "cells of {w}x{h}".format(**facts["cell"])
    rows = [
        ("Map", ", ".join([*size, facts["orientation"]])),
        ("Layers", first_few([_describe(each) for each in facts["layers"]], MAX_NAMED)),
        ("Objects", first_few([f"{kind} ({n})" for kind, n in objects.items()], MAX_NAMED)),
        ("Properties", first_few(list(facts["properties"]), MAX_NAMED)),
        ("Next to", first_few([f"{n['name']} ({n['side']})" for n in facts["neighbours"]], 8)),
        ("Preview", found.get("preview", "")),
    ]
    return [(label, text) for label, text in rows if text]


def _describe(layer: Json) -> str:
    amounts = ((layer["tiles"], "tile"), (sum(layer["objects"].values()), "object"))
    notes = [count(*each) for each in amounts if each[0]]
    notes += [f"values {' '.join(layer['values'][:12])}"] if layer["values"] else []
    notes += [] if layer["visible"] else ["hidden"]
    return f"{layer['name']} ({', '.join(notes)})" if notes else str(layer["name"])
