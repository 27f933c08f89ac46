"""What to ask an image model for each kind of asset, and how to clean what it sends."""

import re
from dataclasses import dataclass, replace
from math import dist
from typing import TYPE_CHECKING, Literal

from ..imaging.clip_lists import ClipRequest, clips_in_prompt, parse_clips, plays_once
from ..imaging.steps import ImageSteps, parse_grid
from ..records.base import Record
from ..records.errors import UsageError
from .style import Style

if TYPE_CHECKING:
    from ..providers.protocols.images import Shape

MAX_PROMPT = 8000
MAX_CLIPS = 10
Purpose = Literal[
    "character", "icons", "tiles", "backdrop", "mockup", "pieces", "animation", "cover"
]


class ArtRequest(Record):
    """A request to an image model. It is saved with each result, so that it can be repeated."""

    prompt: str
    kind: Purpose = "character"
    name: str = ""
    source: str = ""
    """An asset to change or work from."""
    grid: str = ""
    clips: str = ""
    """For an animation, whose prompt otherwise names them."""


@dataclass(frozen=True)
class Recipe:
    template: str
    steps: ImageSteps
    shape: "Shape" = "square"
    grid: str = ""
    ships: bool = True


_SPRITE = ImageSteps(cutout=True, snap=True, optional=True, trim=True)
_SCENE = ImageSteps(snap=True, optional=True)
_SEPARATED = (
    "Leave wide empty gaps, so that none touches another or the border. No labels or grid lines."
)
RECIPES: dict[Purpose, Recipe] = {
    "character": Recipe(
        "One game sprite: {prompt}. Show all of it, centred, with room on every side. No text.",
        replace(_SPRITE, fit=256),
    ),
    "icons": Recipe(
        "A sheet of separate game icons at one scale, {layout}: {prompt}. " + _SEPARATED,
        replace(_SPRITE, slice=True, fit=128),
    ),
    "tiles": Recipe(
        "A tile set of equal tiles, {layout}, that fill the picture with no gaps, borders or text: "
        "{prompt}. Each repeats without a seam, and is seen straight on.",
        replace(_SCENE, slice=True, fit=128),
        grid="4x4",
    ),
    "backdrop": Recipe(
        "A game's background: {prompt}. Fill the picture. Keep the contrast low and the middle "
        "quiet, so that sprites stand out. No characters, interface or text.",
        _SCENE,
        "wide",
    ),
    "mockup": Recipe(
        "A screenshot of a finished game, with its interface: {prompt}. No device or window frame.",
        ImageSteps(),
        "wide",
        ships=False,
    ),
    "pieces": Recipe(
        "Draw these parts of a game screen again, each whole, unchanged and by itself, {layout}: "
        "{prompt}. " + _SEPARATED,
        replace(_SPRITE, slice=True, fit=512),
        "wide",
    ),
    "animation": Recipe(
        "The frames of {what}, {layout}: {prompt}. Every frame has "
        "the same subject, scale and view. " + _SEPARATED,
        replace(_SPRITE, animate="feet", fit=192, is_rough=True),
        "wide",
        "4x2",
    ),
    "cover": Recipe(
        "A game's cover, which reads well as a thumbnail: {prompt}.",
        ImageSteps(),
        "wide",
        ships=False,
    ),
}
KEY_COLOURS = {
    "magenta": ("#ff00ff", "magenta|pink|purple|violet|fuchsia|rose|lilac|粉|紫"),
    "green": (
        "#00ff00",
        "green|lime|emerald|grass|leaf|leaves|tree|plant|frog|slime|goblin|绿|草|树",
    ),
    "cyan": ("#00ffff", "cyan|teal|turquoise|aqua|blue|ice|water|青|蓝|冰"),
    "blue": ("#0000ff", "blue|navy|indigo|violet|sapphire|蓝"),
}


def art_request(**given: object) -> ArtRequest:
    if not str(given.get("prompt") or "").strip():
        raise UsageError("The prompt is empty. Say what to paint.")
    request = ArtRequest.model_validate({key: value for key, value in given.items() if value})
    if len(request.prompt) > MAX_PROMPT:
        raise UsageError(f"The prompt is past the limit of {MAX_PROMPT:,} characters.")
    return request


def cleanup_steps(request: ArtRequest) -> ImageSteps:
    recipe = RECIPES[request.kind]
    # A model keeps to a grid only roughly, so sprites are found by their outlines instead.
    grid = parse_grid(request.grid or recipe.grid) if request.kind == "tiles" else None
    return replace(recipe.steps, grid=grid, clips=_clips(request))


def _clips(request: ArtRequest) -> tuple[ClipRequest, ...]:
    """A grid with another number of rows overrules those of the prompt, which may mean less."""
    if request.kind != "animation":
        if request.clips:
            raise UsageError("Only an animation has clips.")
        return ()
    clips = parse_clips(request.clips) or clips_in_prompt(request.prompt)
    if any(each.span for each in clips) or len(clips) > MAX_CLIPS:
        raise UsageError(f"Name at most {MAX_CLIPS} clips, such as idle,walk. Each takes a row.")
    if len(clips) < 2 or not request.grid or parse_grid(request.grid)[1] == len(clips):
        return clips
    if request.clips:
        raise UsageError(f"Each clip takes a row, so the grid needs {len(clips)} rows.")
    return ()


def _animation(clips: tuple[ClipRequest, ...]) -> str:
    if len(clips) > 1:
        rows = "; ".join(f"row {row}: {clip.name}" for row, clip in enumerate(clips, 1))
        return f"{len(clips)} animations, one in each row from left to right ({rows})"
    loops = not clips or not plays_once(clips[0].name)
    words = ["one", "looping" if loops else "", clips[0].name if clips else "", "animation"]
    return f"{' '.join(filter(None, words))} in reading order"


def key_colour(words: str, colours: list[tuple[int, int, int]]) -> str:
    """Names the chroma key colour that is furthest from every colour that the subject may have."""

    def safety(name: str) -> float:
        code, related_words = KEY_COLOURS[name]
        named = re.search(rf"(?<![a-z])({related_words})", words.lower())
        nearest = min((dist(bytes.fromhex(code[1:]), each) for each in colours), default=200)
        return min(nearest, 200) - (150 if named else 0)

    return max(KEY_COLOURS, key=safety)


def full_prompt(request: ArtRequest, style: Style, key: str | None) -> str:
    """Writes the prompt. `key` names the chroma key colour, and `None` asks for transparency."""
    recipe, layout = RECIPES[request.kind], "in tidy rows"
    clips = _clips(request)
    if grid := request.grid or (f"4x{len(clips)}" if len(clips) > 1 else recipe.grid):
        layout = "in {} columns and {} rows".format(*parse_grid(grid))
    prompt = request.prompt.strip().rstrip(".")
    lines = [recipe.template.format(prompt=prompt, layout=layout, what=_animation(clips))]
    if request.source:
        lines.append("Work from the first picture, and keep all that this does not ask to change.")
    if style.reference:
        lines.append("Match the style of the last picture, and not its subject.")
    if style.description:
        lines.append(f"Style: {style.description}")
    if style.palette:
        lines.append(f"Palette: {', '.join(style.palette)}.")
    if recipe.steps.cutout and key:
        lines.append(
            f"The background is one flat {key} ({KEY_COLOURS[key][0]}), which appears nowhere "
            "else. No shadow, floor, gradient or checkerboard."
        )
    elif recipe.steps.cutout:
        lines.append("The background is transparent, with no shadow or floor.")
    return "\n".join(lines)
