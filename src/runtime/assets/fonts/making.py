"""Makes a game's font, and cuts it again when the game's text has changed.

A cut font ends with a label that names its source and its letters, so it needs no other record.
"""

import asyncio
import re
from collections.abc import Mapping
from pathlib import Path

from ...imaging.pool import in_pool
from ...records.assets import Origin
from ...records.text import one_line
from ...workspace.storage.objects import digest
from ..downloads import DownloadError, download
from ..saving import NewAsset, asset_path
from ..stock.specs import MadeAsset
from .catalogue import Font, fonts
from .letters import letters_in, read_texts

_LABEL = re.compile(rb"playloom-font ([a-z0-9-]+) [0-9a-f]{16}(?=\0*$)")


def _label(font: Font, letters: str) -> str:
    return f"playloom-font {font.id} {digest(letters.encode())[:16]}"


def font_asset(name: str, font: Font, tarball: bytes, letters: str) -> MadeAsset:
    from .cutting import cut

    content, licence, lacking = cut(font, tarball, letters, _label(font, letters))
    credit = f"Font adapted from {font.title}. {one_line(licence.strip().splitlines()[0], 200)}"
    origin = Origin(source="stock", prompt=font.title, licence="OFL-1.1", credit=credit)
    asset = NewAsset(asset_path(name, ".woff"), content, origin, {"-licence.txt": licence.encode()})
    about = f"{font.title}, {len(letters) - len(lacking)} letters, and more as the text gains them"
    return MadeAsset(asset, about)


def _stale(files: Mapping[str, Path]) -> tuple[dict[str, Font], str]:
    """The fonts that were cut for another text, by path, and today's letters."""
    woffs = (name for name in files if name.lower().endswith(".woff"))
    labels = {name: found for name in woffs if (found := _LABEL.search(files[name].read_bytes()))}
    letters = letters_in(read_texts(files)) if labels else ""
    known = ((name, fonts().get(found[1].decode()), found[0]) for name, found in labels.items())
    return {n: f for n, f, label in known if f and label != _label(f, letters).encode()}, letters


async def recut(files: Mapping[str, Path]) -> tuple[list[NewAsset], list[str]]:
    """Returns the fonts to replace among a game's files, and a warning for each that cannot be."""
    stale, letters = await asyncio.to_thread(_stale, files)
    assets, warnings = [], []
    for path, font in stale.items():
        try:
            tarball = await download(font.download)
        except DownloadError as error:
            warnings.append(f"New letters will not be in {path}, but in a plain font. {error}")
            continue
        made = (await in_pool(font_asset, "font", font, tarball, letters)).asset
        assets.append(NewAsset(path, made.content, made.origin))
    return assets, warnings
