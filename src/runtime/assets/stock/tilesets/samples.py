"""Small joined-up worlds, which show a tileset with its props and a game's sprites."""

from collections.abc import Sequence

from PIL import Image

from ....imaging.sheets import Sprite
from ....imaging.tilemaps import draw_map

_SIDE = (
    "                    ",
    "                    ",
    "         ===        ",
    "                 ###",
    "####H        www ###",
    "####H       wwww####",
    "###wH   ^^  wwww####",
    "##########~~~#######",
    "##########~~~#######",
)
_SIDE_LEGEND = {
    "#": ["ground"],
    "w": ["wall"],
    "H": ["wall", "ladder"],
    "^": ["hazard"],
    "~": ["liquid"],
    "=": ["ledge"],
}
_SIDE_PROPS = (
    ("tree-standing", 1.2, 4), ("plant-idle", 2.4, 4), ("sign-idle", 5.2, 7),
    ("flower-idle", 7.5, 7), ("chest-open", 11.1, 2), ("door-closed", 14.6, 7),
    ("torch-burning", 13.3, 5.9), ("crate-whole", 17.6, 3), ("rock-whole", 19.1, 3),
)  # fmt: skip
_SIDE_SPOTS = ((6.4, 7), (3.7, 4), (14.5, 4), (9.3, 2), (11, 5.6), (6.5, 3), (16.5, 5), (8.6, 5))
_TOP = (
    "######  ..     #####",
    "####    ..      ####",
    "##      ..         #",
    "        ............",
    "  ~~~   ............",
    "~~~~~~   .          ",
    "~~~~~    .     ##   ",
    "~~~     ...   ###   ",
    "~~      ...         ",
)
_TOP_LEGEND = {
    " ": ["ground"],
    "#": ["ground", "wall"],
    ".": ["ground", "path"],
    "~": ["ground", "liquid"],
}
_TOP_PROPS = (
    ("tree-standing", 13, 2.6), ("pot-whole", 4.7, 2.2), ("barrel-whole", 15.2, 2.6),
    ("plant-idle", 11, 1.7), ("flower-idle", 1, 4.2), ("chest-closed", 18.3, 6.6),
    ("campfire-burning", 12.3, 7.4), ("rock-whole", 5.6, 8.2), ("tree-chopped", 18.4, 8.5),
)  # fmt: skip
_TOP_SPOTS = (
    (9, 4.6),
    (12.2, 5),
    (15.2, 4.8),
    (6.7, 3.6),
    (9.5, 8.4),
    (18, 5),
    (7, 6.4),
    (3.2, 3.8),
)
_PATCH = ("       ", " ##  # ", " ####  ", "  #### ", "       ")


def sample_world(
    tileset: Sprite, props: Sprite, cast: Sequence[Image.Image], behind: Image.Image
) -> Image.Image:
    """`behind` is stretched to fill what the tiles leave clear."""
    side = tileset.traits.view == "side"
    land = draw_map(tileset, *((_SIDE, _SIDE_LEGEND) if side else (_TOP, _TOP_LEGEND)))
    tile = land.height // len(_SIDE)
    whole = max(behind.width * land.height // land.width, 1)
    world = behind.crop((0, max(behind.height - whole, 0), *behind.size)).resize(land.size)
    world.alpha_composite(land)
    things = [
        (y, x, Image.fromarray(props.frames[props.traits.clips[clip].frames[0]]))
        for clip, x, y in (_SIDE_PROPS if side else _TOP_PROPS)
    ]
    for (x, y), each in zip(_SIDE_SPOTS if side else _TOP_SPOTS, cast, strict=False):
        shown = each.copy()
        shown.thumbnail((tile * 2, tile * 2))
        things.append((y, x, shown))
    cell = tileset.traits.pixel or 1
    for y, x, picture in sorted(things, key=lambda thing: thing[0]):
        left, top = (
            round(at / cell) * cell
            for at in (x * tile - picture.width / 2, y * tile - picture.height)
        )
        world.alpha_composite(picture, (left, top + cell))
    return world


def sample_patch(tileset: Sprite) -> Image.Image:
    """All of a tileset's roles on one patch, which has every kind of corner."""
    assert tileset.traits.tileset
    patch = draw_map(tileset, _PATCH, {"#": [*tileset.traits.tileset.roles]})
    return patch.crop(patch.getbbox())
