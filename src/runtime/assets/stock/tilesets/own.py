"""Gives someone's own fill the joins that the stock's tiles have."""

import re

import numpy as np
from PIL import Image

from ....imaging.edits import is_pixel_art
from ....imaging.files import Pixels, decode, is_svg
from ....imaging.palette import hex_colour, parse_colour
from ....imaging.sheets import Sprite
from ....imaging.svg import render_svg
from ....records.errors import UsageError
from ..drawings import from_grid, from_svg, read_grid
from ..specs import Fill, SpriteSpec
from . import side_view, top_view
from .assembly import PHASES, Assembly
from .edges import CASES, Edges
from .swatch import TURN, UNITS, Field, Grid, Swatch, tone

ROLES = ("ground", "path", "wall", "liquid")
_VARIANTS = 3
_ROUGH = 0.6


def read_join(text: str) -> tuple[str, str | None, str | None]:
    """The role, rim and surface in a text such as `ground rim=#223 surface=green`."""
    role, *options = re.split(r"[\s,]+(?=\w+\s*=)", text.strip().lower()[:200])
    pairs = (each.partition("=") for each in options)
    colours = {key.strip(): value.strip() for key, _, value in pairs}
    if role not in ROLES or colours.keys() - {"rim", "surface"}:
        raise UsageError(
            f"Cannot join as `{text[:60]}`. Give one of {', '.join(ROLES)}, "
            "and after it any of rim=COLOUR and surface=COLOUR."
        )
    return role, _colour(colours.get("rim")), _colour(colours.get("surface"))


def _colour(text: str | None) -> str | None:
    return hex_colour(parse_colour(text)) if text else None


def read_fill(spec: SpriteSpec, file: Fill | None, size: int) -> Pixels:
    """A file may hold a picture, SVG or, if it ends in .txt, a grid."""
    svg, grid = spec.svg, spec.grid
    if file and spec.stock.strip().lower().endswith(".txt"):
        grid = file.content.decode("utf-8-sig", "replace")
    elif file:
        content, name = file.content, spec.stock
        picture = render_svg(content, size, name) if is_svg(content) else decode(content, name)
        if not picture[..., 3].any():
            raise UsageError(f"{name} is blank.")
        return picture
    return np.array(from_svg(svg, size) if svg else from_grid(*read_grid(grid)))


def joined(
    picture: Pixels,
    grid: Grid,
    role: str,
    rim: str | None = None,
    surface: str | None = None,
) -> Sprite:
    """A tileset of that one role. `surface` colours the top of ground or a wall, or the foam."""
    fill = _fill(picture, grid)
    mean = fill.mean((2, 3), keepdims=True)
    made = Assembly(grid, "side" if role == "ground" else "top")
    edges = Edges(grid, 4, top_view.WALL_SPLIT if role == "wall" else UNITS / 2)
    variants = []
    for variant in range(_VARIANTS):
        phases = PHASES if role == "liquid" else PHASES[:1]
        frames = [Swatch(grid, role, variant, CASES) for _ in phases]
        for s, phase in zip(frames, phases, strict=True):
            match role:
                case "ground":
                    side_view.ground(s, edges, fill, rim, _ROUGH)
                    if surface:
                        side_view.surface(
                            s, edges, "grass" if _is_green(surface) else "drips", surface
                        )
                case "path":
                    top_view.path(s, edges, fill, rim or tone(mean, -2), _ROUGH)
                case "wall":
                    top = fill * (tone(surface) / np.maximum(mean, 1)) if surface else fill
                    top_view.wall(
                        s, edges, np.minimum(tone(top, 0.5), 255), tone(fill, -1.6), rim, _ROUGH
                    )
                case "liquid":
                    foam, bank = surface or tone(mean, 6), rim or tone(mean, -3)
                    top_view.shore(s, edges, _swaying(fill, phase), bank, foam, _ROUGH, phase)
        variants.append(frames)
    made.joined(role, edges, variants, solid=role != "path")
    return made.sprite()


def _fill(picture: Pixels, grid: Grid) -> Field:
    """One opaque tile. What is clear takes the colour of the rest."""
    crisp = is_pixel_art(picture) and (grid.pixel or max(picture.shape[:2]) <= grid.side)
    method = (
        Image.Resampling.NEAREST
        if crisp
        else Image.Resampling.BOX
        if grid.pixel
        else Image.Resampling.BICUBIC
    )
    mean = np.average(
        picture[..., :3].reshape(-1, 3), 0, picture[..., 3].ravel().astype(np.float32)
    )
    tile = Image.new("RGBA", (grid.side, grid.side), tuple(map(round, mean)))
    tile.alpha_composite(Image.fromarray(picture).resize(tile.size, method))
    return np.moveaxis(np.asarray(tile, np.float32)[..., :3], -1, 0)[:, None]


def _swaying(fill: Field, phase: float) -> Field:
    side = fill.shape[-1]
    along = np.arange(side)
    shifts = np.rint(np.sin((along / side + phase) * TURN) * side / UNITS).astype(int)
    return fill[..., along[:, None], (along + shifts[:, None]) % side]


def _is_green(colour: str) -> bool:
    return int(tone(colour).argmax()) == 1
