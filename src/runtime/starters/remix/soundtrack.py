"""The sounds that a starter carries: its effects, its theme, stings, and music for a boss."""

from ...assets.saving import NewAsset
from ...audio.compose import music
from ...audio.effects import effect
from ...audio.files import encode
from ...records.assets import OWN, Origin
from .design import Design

_MENU_SOUNDS = ("click", "start", "powerup")
_QUALITY, _BOSS_QUALITY = 0.1, 0.0
"""Lower than usual, since music is half of a starter's ZIP. A fight's noise hides more loss."""


def soundtrack(design: Design, mood: str) -> dict[str, NewAsset]:
    """By the name that the game's code uses."""

    def asset(file: str, content: bytes, about: str) -> NewAsset:
        origin = Origin(source="generated", prompt=about, licence=OWN)
        return NewAsset(f"assets/{file}", content, origin)

    def piece(stem: str, variant: str) -> NewAsset:
        quality = _BOSS_QUALITY if variant == "boss" else _QUALITY
        content = encode(music(mood, design.seed, variant=variant), "ogg", quality)
        return asset(f"{stem}.ogg", content, f"{mood} music {variant}".strip())

    sounds = {
        name: asset(f"{name}.wav", encode(effect(name, design.seed)), name)
        for name in (*design.starter.sounds, *_MENU_SOUNDS)
    }
    sounds |= {name: piece(name, name) for name in ("win", "lose")}
    sounds["music"] = piece("music", "")
    if "boss" in design.starter.roles:
        sounds["musicBoss"] = piece("music-boss", "boss")
    return sounds
