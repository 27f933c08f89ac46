"""Puts a design's files together: the kit, the starter's code, its theme, tuning and media."""

import html
import json
from dataclasses import asdict
from string import Template

from ...assets.saving import game_files_for
from ...assets.stock.twemoji import CREDIT
from ...balance import offline_copy
from ..catalogue import FOLDER
from .design import Design
from .dominant_colour import bright_colour
from .extras import add_cached_font, add_extras
from .media import Media, make_media

_KIT_SCRIPTS = (
    "core", "input", "assets", "sound", "draw", "atlases", "sprites", "tiles", "maps", "panels",
    "world", "effects", "hud", "menus", "rehearsal",
)  # fmt: skip
_PACES = {"slow": 0.85, "normal": 1, "fast": 1.18}
_CHALLENGES = {"easy": 0.75, "normal": 1, "hard": 1.2}
_EASY_EXTRA_LIVES = 2


def assemble(design: Design) -> dict[str, bytes]:
    """Returns the game's files, by path within its folder."""
    starter, media, balance = design.starter, make_media(design), _balance(design)
    add_extras(design, media)
    scripts = {"theme.js": _theme(design, media)}
    scripts |= {f"kit/{name}.js": (FOLDER / f"kit/{name}.js").read_bytes() for name in _KIT_SCRIPTS}
    scripts |= {name: (starter.folder / name).read_bytes() for name in starter.scripts}
    page = Template((FOLDER / "page.html").read_text("utf-8")).substitute(
        language=design.parsed.language,
        title=html.escape(design.title),
        icon=next(iter(media.images.values())),
        ink=design.setting.palette.ink,
        scripts="\n".join(f'<script src="{name}"></script>' for name in scripts),
    )
    files = {
        "index.html": page.encode(),
        "balance.json": balance,
        **scripts,
        offline_copy.PATH: offline_copy.script(balance),
        **game_files_for(media.assets),
    }
    return files | offline_copy.refreshed(files)


def _code(design: Design) -> dict[str, str]:
    """All that may hold a letter that the game shows, by path."""
    starter = design.starter
    texts = {f"kit/{n}.js": (FOLDER / f"kit/{n}.js").read_text("utf-8") for n in _KIT_SCRIPTS}
    texts |= {name: (starter.folder / name).read_text("utf-8") for name in starter.scripts}
    return texts | {
        "theme.js": "".join([design.title, CREDIT, *starter.text[design.parsed.language].values()])
    }


def _balance(design: Design) -> bytes:
    starter, parsed = design.starter, design.parsed
    values = json.loads((starter.folder / "balance.json").read_bytes())
    scales = dict.fromkeys(starter.pace, _PACES[parsed.pace])
    scales |= dict.fromkeys(starter.challenge, _CHALLENGES[parsed.challenge])
    for path, scale in scales.items():
        group, name = path.split(".")
        value = values[group][name]
        scaled = round(value * scale, None if value >= 4 else 2)
        values[group][name] = value if scale == 1 else scaled
    if parsed.challenge == "easy" and "lives" in values.get("player", {}):
        values["player"]["lives"] += _EASY_EXTRA_LIVES
    return (json.dumps(values, indent=2) + "\n").encode()


def _theme(design: Design, media: Media) -> bytes:
    roles = design.starter.roles
    theme = {
        "id": f"{design.seed:08x}",
        "title": design.title,
        "language": design.parsed.language,
        "seed": design.seed % 1000,
        "credit": CREDIT if any(asset.origin.credit for asset in media.assets) else "",
        **add_cached_font(design, media, _code(design)),
        "palette": asdict(design.setting.palette),
        "colours": {
            name: bright_colour(choice.thing)
            for name, choice in design.sprites.items()
            if roles[name].part == "piece"
        },
        "images": media.images,
        "atlases": media.atlases,
        "backdrop": media.backdrop,
        "sounds": media.sounds,
        "text": design.starter.text[design.parsed.language],
    }
    lines = ["// Everything that is seen and heard, by the names that the code uses."]
    lines += ['"use strict";', "const THEME = {"]
    for key, value in theme.items():
        if not isinstance(value, dict):
            lines.append(f"  {key}: {_literal(value)},")
        elif value:
            entries = (f"    {name}: {_literal(entry)}," for name, entry in value.items())
            lines += [f"  {key}: {{", *entries, "  },"]
    return "\n".join([*lines, "};\n"]).encode()


def _literal(value: object) -> str:
    """Writes a JavaScript literal that is safe even if the script is inlined in a page."""
    return json.dumps(value, ensure_ascii=False).replace("<", "\\u003c")
