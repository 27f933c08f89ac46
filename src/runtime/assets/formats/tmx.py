"""Reads any of Tiled's files, XML or JSON, in the form of its JSON."""

import codecs
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ...imaging.files import BadFile
from ...imaging.formats.parts import check_text, parse_json
from ...records.messages import Json

_LAYERS = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_LISTS = {
    "tileset": "tilesets", "object": "objects", "tile": "tiles", "wangcolor": "colors",
    "wangtile": "wangtiles",
}  # fmt: skip
_WORDS = {
    "name", "type", "class", "source", "template", "color", "backgroundcolor", "tintcolor",
    "wangid", "terrain", "version", "tiledversion",
}  # fmt: skip


def read_document(content: bytes, name: str) -> Json:
    if not content.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"<"):
        return parse_json(content, name)
    check_text(content, name)

    def refuse(*_: object) -> None:
        raise BadFile(f"{name} declares XML entities, which Tiled never writes.")

    parser, tree = expat.ParserCreate(), TreeBuilder()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.CharacterDataHandler = tree.data
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    try:
        parser.Parse(content.removeprefix(codecs.BOM_UTF8).lstrip(), True)
    except expat.ExpatError as error:
        raise BadFile(f"{name} is not valid XML: {error}.") from None
    root = tree.close()
    return _as_json(root) | {"type": root.tag}


def _as_json(element: Element) -> Json:
    found: Json = {k: v if k in _WORDS else _number(v) for k, v in element.attrib.items()}
    for child in element:
        match element.tag, child.tag:
            case _, "properties":
                found["properties"] = [_property(each) for each in child]
            case "map" | "group", tag if tag in _LAYERS:
                found.setdefault("layers", []).append(_as_json(child) | {"type": _LAYERS[tag]})
            case ("template", tag) | (_, "objectgroup" | "tileoffset" as tag):
                found[tag] = _as_json(child)
            case _, "image":
                if child.find("data") is not None:
                    raise BadFile("A tileset's picture is embedded in it. Save that as a file.")
                found |= {"image": child.get("source"), "transparentcolor": child.get("trans")}
            case _, "data":
                found |= child.attrib | _cells(child)
            case _, "animation" | "wangsets" as tag:
                found[tag] = [_as_json(each) for each in child]
            case _, "terraintypes":
                found["terrains"] = [_as_json(each) for each in child]
            case _, "polygon" | "polyline" as tag:
                pairs = (pair.split(",") for pair in child.attrib["points"].split())
                found[tag] = [{"x": float(x), "y": float(y)} for x, y in pairs]
            case _, "ellipse" | "point" as tag:
                found[tag] = True
            case _, "text":
                found["text"] = {"text": child.text or ""}
            case _, tag if tag in _LISTS:
                found.setdefault(_LISTS[tag], []).append(_as_json(child))
    return found


def _number(text: str) -> object:
    try:
        return int(text) if text.lstrip("-").isdecimal() else float(text)
    except ValueError:
        return text


def _cells(data: Element) -> Json:
    if chunks := data.findall("chunk"):
        return {"chunks": [{k: int(v) for k, v in c.attrib.items()} | _cells(c) for c in chunks]}
    return {"data": [int(tile.get("gid", 0)) for tile in data] or (data.text or "").strip()}


def _property(element: Element) -> Json:
    kind, text = element.get("type", "string"), element.get("value", element.text or "")
    value: object = text
    if kind == "class":
        members = map(_property, element.iterfind("properties/property"))
        value = {each["name"]: each["value"] for each in members}
    elif kind == "list":
        value = [_property(each) for each in element]
    elif kind == "bool":
        value = text.strip().lower() in ("true", "1")
    elif kind in ("int", "float", "object"):
        value = _number(text)
    return {"name": element.get("name", ""), "type": kind, "value": value}
