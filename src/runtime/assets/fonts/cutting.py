"""Cuts a font out of its npm tarball, down to some letters."""

import io
import logging
import tarfile

from fontTools import subset
from fontTools.merge import Merger
from fontTools.ttLib import TTFont
from fontTools.ttLib.sfnt import WOFFFlavorData

from .catalogue import Font

FAMILY = "Game Font"
"""The OFL lets a font reserve its name, which a cut copy may then not have."""
_WINDOWS_ENGLISH = (3, 1, 0x409)


def cut(font: Font, tarball: bytes, letters: str, label: str) -> tuple[bytes, str, str]:
    """Returns a WOFF that ends with `label`, its licence, and the letters that it lacks."""
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    names = [
        f"package/files/{font.id}-{each}-{font.weight}-normal.woff" for each in font.subsets.split()
    ]
    members = {}
    with tarfile.open(fileobj=io.BytesIO(tarball), mode="r|gz") as archive:
        for member in archive:
            if member.name in (*names, "package/LICENSE") and (file := archive.extractfile(member)):
                members[member.name] = file.read()
    lacking, parts = set(map(ord, letters)), []
    for name in names:
        part = TTFont(io.BytesIO(members[name]), recalcTimestamp=False, recalcBBoxes=False)
        if found := lacking & part.getBestCmap().keys():
            lacking -= found
            parts.append(_subset(part, found))
    whole = parts[0] if len(parts) == 1 else _merged(parts)
    table = whole["name"]
    table.names = [each for each in table.names if each.nameID in (0, 13, 14)]
    for number, text in ((1, FAMILY), (2, "Regular"), (4, FAMILY), (6, "GameFont")):
        table.setName(text, number, *_WINDOWS_ENGLISH)
    whole.flavor, whole.flavorData = "woff", WOFFFlavorData()
    whole.flavorData.privData = label.encode()
    licence = members["package/LICENSE"].decode("utf-8-sig")
    return _saved(whole).getvalue(), licence, "".join(map(chr, sorted(lacking)))


def _subset(part: TTFont, wanted: set[int]) -> TTFont:
    options = subset.Options(hinting=False, name_IDs=[0, 13, 14], notdef_outline=True)
    options.drop_tables += ["STAT", "gasp", "vhea", "vmtx"]
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=wanted)
    cutter.subset(part)
    part.flavor = None
    return part


def _merged(parts: list[TTFont]) -> TTFont:
    whole = Merger().merge([_saved(part) for part in parts])
    whole.recalcTimestamp = False
    whole["head"].created = whole["head"].modified = parts[0]["head"].created
    return whole


def _saved(font: TTFont) -> io.BytesIO:
    buffer = io.BytesIO()
    font.save(buffer)
    buffer.seek(0)
    return buffer
