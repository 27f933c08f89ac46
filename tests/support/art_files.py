"""Builds the files that Aseprite, TexturePacker, Tiled and LDtk save."""

import base64
import gzip
import json
import struct
import zlib

import numpy as np

from .pixel_art import encode


def noise(seed, width=4, height=4):
    """Opaque, and unlike any of its own flips."""
    pixels = np.random.default_rng(seed).integers(0, 256, (height, width, 4), np.uint8)
    pixels[..., 3] = 255
    return pixels


def flat(colour, width=4, height=4):
    return np.full((height, width, len(colour)), colour, np.uint8)


def save(folder, files):
    for name, content in files.items():
        if isinstance(content, dict):
            content = json.dumps(content)
        content = encode(content) if isinstance(content, np.ndarray) else content
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def _text(words):
    return struct.pack("<H", len(words.encode())) + words.encode()


def chunk(kind, data):
    return struct.pack("<IH", len(data) + 6, kind) + data


def layer(flags=1, kind=0, level=0, mode=0, opacity=255):
    head = struct.pack("<HHH4xHB3x", flags, kind, level, mode, opacity) + _text("layer")
    return chunk(0x2004, head + (bytes(4) if kind == 2 else b""))


def _cel(index, x, y, opacity, kind, z, data):
    return chunk(0x2005, struct.pack("<HhhBHh5x", index, x, y, opacity, kind, z) + data)


def cel(index, values, x=0, y=0, opacity=255, z=0, data=None):
    size = struct.pack("<HH", values.shape[1], len(values))
    return _cel(index, x, y, opacity, 2, z, size + (data or zlib.compress(values.tobytes())))


def linked(index, frame):
    return _cel(index, 0, 0, 255, 1, 0, struct.pack("<H", frame))


def tilemap(index, cells):
    masks = 0x1FFFFFFF, 1 << 31, 1 << 30, 1 << 29
    head = struct.pack("<HHHIIII10x", len(cells[0]), len(cells), 32, *masks)
    return _cel(index, 0, 0, 255, 3, 0, head + zlib.compress(np.array(cells, "<u4").tobytes()))


def tileset(*tiles):
    data = zlib.compress(np.vstack([tiles[0] * 0, *tiles]).tobytes())
    head = struct.pack("<IIIHH16x", 0, 6, len(tiles) + 1, *tiles[0].shape[1::-1])
    return chunk(0x2023, head + _text("") + struct.pack("<I", len(data)) + data)


def palette(*colours):
    entries = b"".join(struct.pack("<H4B", 0, *colour) for colour in colours)
    return chunk(0x2019, struct.pack("<III8x", len(colours), 0, len(colours) - 1) + entries)


def tags(*spans):
    """Each is a name, its first and last frames, a direction and a number of repeats."""
    listed = b"".join(struct.pack("<HHBH10x", *span) + _text(name) for name, *span in spans)
    return chunk(0x2018, struct.pack("<H8x", len(spans)) + listed)


def slice_of(name, box, pivot=None):
    key = struct.pack("<IiiII", 0, *box) + (struct.pack("<ii", *pivot) if pivot else b"")
    return chunk(0x2022, struct.pack("<II4x", 1, 2 if pivot else 0) + _text(name) + key)


def aseprite(*frames, size=(4, 4), depth=32, flags=1, clear=0):
    """Each frame is a list of chunks. Frame n lasts 50 + 10n milliseconds."""
    body = b""
    for index, chunks in enumerate(frames):
        data = b"".join(chunks)
        head = len(data) + 16, 0xF1FA, len(chunks), 50 + 10 * index, len(chunks)
        body += struct.pack("<IHHH2xI", *head) + data
    head = len(body) + 128, 0xA5E0, len(frames), *size, depth, flags, 100, clear
    return struct.pack("<IHHHHHIH8xB99x", *head) + body


def walker():
    """Five frames, which are `noise(0)` to `noise(4)`."""
    first = [layer(), tags(("idle", 0, 1, 0, 0), ("walk", 2, 4, 0, 0)), cel(0, noise(0))]
    return aseprite(first, *([cel(0, noise(seed))] for seed in range(1, 5)))


def packed(names, image="sheet.png", array=False, first=0, **more):
    """A sheet, its JSON and the whole frames. All are trimmed, and every other one is rotated."""
    sheet, entries, frames = np.zeros((6, 6 * len(names), 4), np.uint8), {}, {}
    for index, name in enumerate(names):
        piece, turned = noise(first + index, 3, 5), index % 2 == 1
        frames[name] = np.pad(piece, ((2, 1), (1, 4), (0, 0)))
        stored = np.rot90(piece, -1) if turned else piece
        sheet[: len(stored), 6 * index :][:, : stored.shape[1]] = stored
        entries[name] = {
            "frame": {"x": 6 * index, "y": 0, "w": 3, "h": 5},
            "rotated": turned,
            "trimmed": True,
            "spriteSourceSize": {"x": 1, "y": 2, "w": 3, "h": 5},
            "sourceSize": {"w": 8, "h": 8},
        }
    listed = [{"filename": name, **each} for name, each in entries.items()] if array else entries
    meta = {"image": image, **more.pop("meta", {})}
    return sheet, {"frames": listed, "meta": meta, **more}, frames


TILES = [noise(seed) for seed in range(4)]
TILE_SHEET = np.hstack([np.pad(tile, ((1, 1), (1, 1), (0, 0))) for tile in TILES])
H, V, D = 1 << 31, 1 << 30, 1 << 29
CELLS = [[1, 2 | H, 3 | V], [0, 1 | D, 2 | D | H]]
DRAWN = np.vstack(
    [
        np.hstack([TILES[0], TILES[1][:, ::-1], TILES[2][::-1]]),
        np.hstack([TILES[0] * 0, TILES[0].swapaxes(0, 1), np.rot90(TILES[1], -1)]),
    ]
)


def tsx(inner="", image="tiles.png"):
    return (
        '<tileset name="t" tilewidth="4" tileheight="4" margin="1" spacing="2">'
        f'<image source="{image}"/>{inner}</tileset>'
    )


def cell_text(form, cells=CELLS):
    data = np.array(cells, "<u4")
    if form == "csv":
        return ",\r\n".join(",".join(map(str, row)) for row in cells)
    compress = {"base64": bytes, "zlib": zlib.compress, "gzip": gzip.compress}[form]
    return base64.b64encode(compress(data.tobytes())).decode()


def tile_layer(form="csv", name="ground", cells=CELLS, more=""):
    encoding = "csv" if form == "csv" else "base64"
    packing = f' compression="{form}"' if form in ("zlib", "gzip") else ""
    data = f'<data encoding="{encoding}"{packing}>\n{cell_text(form, cells)}\n</data>'
    return f'<layer name="{name}" width="3" height="2" {more}>{data}</layer>'


def tmx(inner=None, source="tiles.tsx", more=""):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<map width="3" height="2" tilewidth="4" tileheight="4" {more}>'
        f'<tileset firstgid="1" source="{source}"/>{inner or tile_layer()}</map>'
    )


def ldtk_level(name):
    grid = {"__gridSize": 4, "__cWid": 3, "__cHei": 2, "__opacity": 1, "visible": True}
    tiles = [
        {"px": [4 * n, 0], "src": [1 + 6 * n, 1], "f": flips, "t": n, "a": 1}
        for n, flips in enumerate((0, 1, 2))
    ]
    door = {
        "__identifier": "Door",
        "iid": "a",
        "px": [6, 8],
        "__pivot": [0.5, 1],
        "width": 4,
        "height": 8,
        "fieldInstances": [{"__identifier": "key", "__value": "gold"}],
    }
    walls = {"__identifier": "Walls", "__type": "IntGrid", "layerDefUid": 7, "__tilesetDefUid": 1}
    walls |= {"intGridCsv": [1, 1, 2, 0, 0, 0], "autoLayerTiles": tiles}
    things = {"__identifier": "Things", "__type": "Entities", "entityInstances": [door]}
    layers = [grid | things, grid | walls]
    return {"identifier": name, "iid": name, "pxWid": 12, "pxHei": 8, "layerInstances": layers}


def ldtk(*levels):
    sheet = {"uid": 1, "relPath": "tiles.png", "tileGridSize": 4, "padding": 1, "spacing": 2}
    values = [{"value": 1, "identifier": "rock"}, {"value": 2, "identifier": "lava"}]
    defs = {"tilesets": [sheet], "layers": [{"uid": 7, "intGridValues": values}]}
    return {"jsonVersion": "1.5.3", "defs": defs, "levels": list(levels)}
