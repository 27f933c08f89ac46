"""Tells a model how to load and draw what it has added."""

import json
import posixpath
import re
import string
from collections.abc import Sequence

from ..saving import NewAsset

_PLAIN_PARALLAX = 0.2


def how_to_use(assets: Sequence[NewAsset]) -> str:
    groups = _theme_entries(assets)
    lines = ["With the kit, put these in THEME:"]
    for key, entries in groups.items():
        text = re.sub(r'"([A-Za-z_]\w*)":', r"\1:", json.dumps(entries, ensure_ascii=False))
        lines += [f"{key}: {text}"] if entries else []
    if groups["backdrop"]:
        lines.append("`backdrop` lists the layers of one backdrop only, from back to front.")
    tilesets = [each for each in assets if each.origin.inputs["kind"] == "tileset"]
    if len(groups["atlases"]) > len(tilesets):
        lines.append(
            'Draw with K.sprite(name, x, y, width, {clip: "walk", direction: "left"}): '
            "read_guide(\"sprites\"). A size above is the body's, not the sheet's."
        )
    lines += dict.fromkeys(map(_how_to_draw_tiles, tilesets))
    if groups["atlases"]:
        lines.append("Without the kit, each JSON is a TexturePacker hash that also has `clips`.")
    return "\n".join(lines)


def _how_to_draw_tiles(asset: NewAsset) -> str:
    name = posixpath.splitext(posixpath.basename(asset.path))[0]
    roles = json.loads(asset.companions[".json"])["tileset"].get("roles")
    if not roles:
        return 'Draw a tile with no role by K.drawFrame(name, "COLUMN,ROW", left, top, w, h).'
    legend = json.dumps(dict(zip(string.ascii_lowercase, roles, strict=False)))
    return f'Draw a map with K.tiles("{name}", {legend}).draw(rows): read_guide("tiles").'


def _theme_entries(assets: Sequence[NewAsset]) -> dict[str, dict[str, object]]:
    groups: dict[str, dict[str, object]] = {
        key: {} for key in ("images", "atlases", "backdrop", "sounds")
    }
    layered = [each.origin.inputs["id"] for each in assets if "parallax" in each.origin.inputs]
    for asset in assets:
        stem, suffix = posixpath.splitext(asset.path)
        name, inputs = posixpath.basename(stem), asset.origin.inputs
        if inputs["id"] in layered and "parallax" not in inputs:
            continue
        if atlas := next((end for end in asset.companions if end.endswith(".json")), None):
            groups["atlases"][name] = stem + atlas
        if atlas != ".json":
            groups["images" if suffix == ".png" else "sounds"][name] = asset.path
        if inputs["kind"] == "backdrop":
            groups["backdrop"][name] = inputs.get("parallax", _PLAIN_PARALLAX)
    return groups
