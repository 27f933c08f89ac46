"""Tells a model how to load and draw what it has added."""

import json
import posixpath
import re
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
    if groups["atlases"]:
        lines.append(
            'Draw with K.sprite(name, x, y, width, {clip: "walk", direction: "left"}). A size '
            "above is the body's, not the sheet's. Without the kit, each JSON is a TexturePacker "
            "hash that also has `clips`."
        )
    return "\n".join(lines)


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
