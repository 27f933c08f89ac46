"""Renders SVG, with every reference to anything outside it removed first."""

import copy
import io
import re
from collections.abc import Callable, Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
import resvg_py
from PIL import Image

from .files import BadFile, Pixels, check_size

NAMESPACE = "http://www.w3.org/2000/svg"
_INTERNAL_LINK = re.compile(r"\s*(#|data:image/(png|jpe?g|gif|webp)[;,])")
_LENGTH = re.compile(r"\s*(\d*\.?\d+(?:e\d)?)\s*(px|pt|mm|cm|in)?\s*")
_PIXELS_PER_UNIT = {None: 1, "px": 1, "pt": 96 / 72, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}
_GROUPS = ("g", "a", "svg", "switch")
_DRAWN = (
    *_GROUPS,
    "path",
    "rect",
    "circle",
    "ellipse",
    "line",
    "polyline",
    "polygon",
    "text",
    "image",
    "use",
)


def render_svg(text: str | bytes, width: int | None = None, name: str = "The SVG") -> Pixels:
    """Renders at its own size, or at `width` and in its own shape."""
    root = _parse(text, name)
    if root.tag == "svg":
        root.set("xmlns", NAMESPACE)
    for element in root.iter():
        for key, value in list(element.attrib.items()):
            if key.rpartition("}")[2] == "href" and not _INTERNAL_LINK.match(value):
                del element.attrib[key]
    own_width, own_height = _intrinsic_size(root)
    scale = width / own_width if width else 1
    width, height = width or max(round(own_width), 1), max(round(own_height * scale), 1)
    check_size(width, height, name, BadFile)
    root.attrib.setdefault("viewBox", f"0 0 {own_width} {own_height}")
    root.attrib.update(width=str(width), height=str(height))
    try:
        content = resvg_py.svg_to_bytes(
            svg_string=ElementTree.tostring(root, "unicode"),
            dpi=96,
            skip_system_fonts=root.find(".//{*}text") is None,
        )
    except (ValueError, RecursionError) as error:
        raise BadFile(f"{name} cannot be drawn ({error}).") from None
    return np.array(Image.open(io.BytesIO(content)).convert("RGBA"))


def svg_layers(
    text: str, is_layer: Callable[[str], bool], width: int, limit: int
) -> list[tuple[str, Pixels]]:
    """Renders alone each element whose id `is_layer`, in the order of drawing.

    A layer leaves out the layers inside it. What is in no layer is one more, with an empty id.
    """
    root = _parse(text, "The SVG")

    def drawn(element: Element) -> bool:
        return element.tag.rpartition("}")[2] in _DRAWN

    def owners(parent: Element, owner: Element) -> Iterator[Element]:
        for child in filter(drawn, parent):
            own = child if is_layer(child.get("id", "")) else owner
            yield from owners(child, own) if child.tag.rpartition("}")[2] in _GROUPS else [own]

    def only(parent: Element, layer: Element, inside: bool) -> Element:
        """Hidden elements become definitions, which a `use` can still refer to."""
        kept = copy.copy(parent)
        for index, child in enumerate(parent):
            within = child is layer or (inside and not is_layer(child.get("id", "")))
            if within or layer in child.iter():
                kept[index] = only(child, layer, within)
            elif drawn(child):
                kept[index] = Element(
                    root.tag.replace("}svg", "}defs") if "}" in root.tag else "defs"
                )
                kept[index].append(child)
        return kept

    try:
        layers = list(dict.fromkeys(owners(root, root)))
        if len(layers) > limit:
            raise BadFile(f"The SVG has {len(layers)} parts, and the limit is {limit}.")
        texts = [ElementTree.tostring(only(root, each, each is root)) for each in layers]
    except RecursionError:
        raise BadFile("The SVG's groups are nested too deeply.") from None
    names = ["" if each is root else each.get("id", "") for each in layers]
    return [(name, render_svg(each, width)) for name, each in zip(names, texts, strict=True)]


def svg_size(text: str | bytes, name: str) -> tuple[int, int]:
    width, height = _intrinsic_size(_parse(text, name))
    return max(round(width), 1), max(round(height), 1)


def _parse(text: str | bytes, name: str) -> Element:
    try:
        root = ElementTree.fromstring(text.strip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise BadFile(f"{name} is not well-formed XML ({error}).") from None
    if root.tag not in ("svg", f"{{{NAMESPACE}}}svg"):
        raise BadFile(f"{name} must have <svg> as its outermost element.")
    return root


def _intrinsic_size(root: Element) -> tuple[float, float]:
    width, height = _length(root.get("width", "")), _length(root.get("height", ""))
    box = [_length(number) for number in re.split(r"[\s,]+", root.get("viewBox", "").strip())[2:4]]
    across, down = box if len(box) == 2 and all(box) else (100, 100)
    scale = width / across or height / down or 1  # a missing length is 0
    return width or across * scale, height or down * scale


def _length(text: str) -> float:
    found = _LENGTH.fullmatch(text)
    return min(float(found[1]) * _PIXELS_PER_UNIT[found[2]], 1e9) if found else 0
