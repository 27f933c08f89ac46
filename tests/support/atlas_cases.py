"""Frames' names and other keys of an atlas, with its clips: frames by index, then directions'."""

_SLICES = [
    {"name": "hitbox", "keys": [{"bounds": {"x": 1, "y": 2, "w": 3, "h": 5}}]},
    {
        "name": "s",
        "keys": [{"bounds": {"x": 1, "y": 2, "w": 3, "h": 5}, "pivot": {"x": 1, "y": 4}}],
    },
]
_TAGS = [
    {"name": "Run_left", "from": 0, "to": 2, "direction": "pingpong"},
    {"name": "Run_up", "from": 0, "to": 2, "direction": "pingpong_reverse"},
    {"name": "bow", "from": 0, "to": 1, "direction": "pingpong", "repeat": "3"},
]
_EXPORTED = ["cat 0.aseprite", "cat 1.aseprite", "cat 2.aseprite"]
CASES = {
    "natural order": (["walk_10.png", "walk_2.png", "walk_01.png"], {}, {"walk": [[2, 1, 0]]}),
    "directions": (
        [
            "hero/walk-down-2",
            "hero/walk-down-1",
            "hero/walk-right-1",
            "hero/walk-right-2",
            "hero/die",
        ],
        {},
        {"walk": [[2, 3], [1, 0]], "die": [[4]]},
    ),
    "uneven directions": (
        ["walk-up-1", "walk-up-2", "walk-down-1"],
        {},
        {"walk-up": [[0, 1]], "walk-down": [[2]]},
    ),
    "a subject": (
        ["elf_idle (1)", "elf_run (1)", "elf_run (2)"],
        {},
        {"idle": [[0]], "run": [[1, 2]]},
    ),
    "an action is no subject": (
        ["attack_high1", "attack_low1"],
        {},
        {"attack_high": [[0]], "attack_low": [[1]]},
    ),
    "one direction": (["power_up1", "power_up2"], {"array": True}, {"power_up": [[0, 1]]}),
    "folders": (["elf/walk/0001.png", "elf/walk/0002.png"], {}, {"walk": [[0, 1]]}),
    "numbers": (["0", "1"], {}, {"default": [[0, 1]]}),
    "states": (["stand", "duck"], {}, {"stand": [[0]], "duck": [[1]]}),
    "animations": (["a.png", "b.png"], {"animations": {"hit": ["b", "a.png"]}}, {"hit": [[1, 0]]}),
    "no tags": (_EXPORTED, {"meta": {"app": "aseprite.org"}}, {"default": [[0, 1, 2]]}),
    "tags": (
        _EXPORTED,
        {"array": True, "meta": {"frameTags": _TAGS, "slices": _SLICES}},
        {
            "Run_left": [[0, 1, 2, 1]],
            "Run_up": [[2, 1, 0, 1]],
            "bow": [[0, 1, 0, 1]],
            "Run": [[0, 1, 2, 1], [2, 1, 0, 1]],
        },
    ),
}
