"""A tiny font in an npm tarball, served on loopback in place of every font of the catalogue."""

import hashlib
import io
import string
import tarfile
from contextlib import contextmanager
from dataclasses import replace

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from playloom.runtime.assets.fonts.catalogue import fonts

from tests.support.file_host import file_host

LICENCE = "Copyright 2020 The Box Authors\n\nSIL Open Font License, Version 1.1\n"
_SUBSETS = {"latin": string.printable[:95] + "éÉñ", "chinese-simplified": "开始游戏胜利龙猫"}


def _woff(letters):
    """Each letter is a box, twice as wide as a usual one."""
    names = {ord(letter): f"uni{ord(letter):04X}" for letter in letters}
    order, glyphs = [".notdef", *names.values()], {}
    for name in order:
        pen = TTGlyphPen(None)
        pen.moveTo((50, 0))
        for point in ((50, 700), (1050, 700), (1050, 0)):
            pen.lineTo(point)
        pen.closePath()
        glyphs[name] = pen.glyph()
    builder = FontBuilder(1000, isTTF=True)
    builder.setupGlyphOrder(order)
    builder.setupCharacterMap(names)
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(order, (1100, 50)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Reserved Box", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.font.flavor, buffer = "woff", io.BytesIO()
    builder.save(buffer)
    return buffer.getvalue()


def letters_of(content):
    return set(map(chr, TTFont(io.BytesIO(content)).getBestCmap()))


@contextmanager
def served_fonts(monkeypatch):
    members = {"package/LICENSE": LICENCE.encode()}
    for subset, letters in _SUBSETS.items():
        woff = _woff(letters)
        members |= {f"package/files/{name}-{subset}-400-normal.woff": woff for name in fonts()}
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    pins = {"sha256": hashlib.sha256(buffer.getvalue()).hexdigest(), "weight": 400}
    with file_host() as host:
        for name, font in list(fonts().items()):
            subsets = "latin" if font.chinese else "chinese-simplified latin"
            monkeypatch.setitem(fonts(), name, replace(font, subsets=subsets, **pins))
            host.files[f"npm/@fontsource/{name}/-/{name}-{font.version}.tgz"] = buffer.getvalue()
        monkeypatch.setenv("npm_config_registry", f"{host.url}/npm/")
        yield host
