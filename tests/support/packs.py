"""Two small packs that are drawn here, described in a catalogue and served on loopback."""

import hashlib
import io
from contextlib import contextmanager

import numpy as np
import soundfile
from PIL import Image

from tests.support.file_host import file_host

HEAD = """
repository = "maker/art"
commit = "c0ffee"
folder = "{name}"
licence = "CC0-1.0"
credit = "{name} by a test"
view = "top"
scale = 2
"""
BOG = """
[[group]]
kind = "figure"
source = "folk/{}.png"
grid = "2x3"
facing = "down"
directions = { up = 1 }
clips.idle = "0"
clips.walk = "0 2 @120 80"
clips.die = "4 @300 once fixed"
items = '''
gribble | old gribble | hero
'''

[[group]]
kind = "item"
source = "things.png#{} 0 4 4"
items = '''
zonk | 0
quib | 4
'''

[[group]]
kind = "tileset"
source = "ground.png"
tile = 4
roles.mire = "0 0 3 3 solid"
items = "mire-tiles"

[[group]]
kind = "backdrop"
source = "far.png + things.png@0 2"
parallax = true
items = "mire-backdrop"

[[group]]
kind = "sound"
source = "{}.wav"
items = "zonk-sound | blip"

[[group]]
kind = "music"
source = "{}.wav"
items = "mire-music | tune"
"""
FEN = """
[[group]]
kind = "item"
source = "things.png#{} 0 4 4"
items = '''
zonk | 4
quib | 0
wozzle | 0
'''
"""
CELLS = [(40 * n, 255 - 40 * n, 9, 255) for n in range(6)]
"""The colour of each frame of the gribble."""
RIM, MIDDLE = (9, 9, 9, 255), (90, 200, 90, 255)


def _png(pixels):
    buffer = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(buffer, "PNG")
    return buffer.getvalue()


def _blocks(rows, side):
    return np.array(rows).repeat(side, 0).repeat(side, 1)


def _wav(seconds, silence=0):
    tone = 0.3 * np.sin(np.arange(int(8000 * seconds)) / 3)
    soundfile.write(buffer := io.BytesIO(), np.pad(tone, (0, 8000 * silence)), 8000, format="WAV")
    return buffer.getvalue()


def _files():
    ground = np.full((12, 12, 4), RIM)
    ground[1:-1, 1:-1] = MIDDLE
    return {
        "folk/old gribble.png": _png(_blocks([CELLS[:2], CELLS[2:4], CELLS[4:]], 8)),
        "things.png": _png(_blocks([CELLS[:2]], 4)),
        "ground.png": _png(ground),
        "far.png": _png(_blocks([[MIDDLE]], 8)),
        "blip.wav": _wav(0.2, silence=2),
        "tune.wav": _wav(9),
    }


@contextmanager
def served_packs(home):
    files, folder = _files(), home / "packs"
    folder.mkdir(parents=True)
    hashes = "".join(
        f"{hashlib.sha256(data).hexdigest()}  {path}\n" for path, data in files.items()
    )
    for name, groups in {"bog": BOG, "fen": FEN}.items():
        (folder / f"{name}.toml").write_text(HEAD.format(name=name) + groups)
        (folder / f"{name}.sha256").write_text(hashes)
    served = {f"maker/art/c0ffee/{n}/{path}": files[path] for n in ("bog", "fen") for path in files}
    with file_host(served) as host:
        yield host
