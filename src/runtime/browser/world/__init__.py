"""The script that is injected before a game, to control its clock and chance and to observe it."""

import json
from importlib.resources import files

NAME = "playloom-world"
"""What the script is called in a stack."""

_PARTS = (
    *("hooks", "clock", "chance", "loading", "sound", "input", "dialogs", "dragging"),
    *("animations", "canvas", "gl_calls", "gl_programs", "gl_targets", "gl_drafts", "webgl"),
    *("survey", "sight", "spots", "clues", "unseen", "lazy_drawing", "progress"),
    *("embedding", "texture_text", "scene", "scrolling", "main"),
)
"""They share one scope, and each uses only those before it while it is set up."""
_SOURCE = "\n".join((files(__name__) / f"{part}.js").read_text("utf-8") for part in _PARTS)


def script(seed: int) -> str:
    settings = json.dumps({"seed": seed % 2**32})
    return f"((settings) => {{ 'use strict';\n{_SOURCE}\n}})({settings});\n//# sourceURL={NAME}"
