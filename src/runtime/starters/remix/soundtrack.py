"""The sounds that a starter carries: its effects, its theme, stings, and music for a boss."""

from ...assets.saving import NewAsset
from ...audio.compose import compose
from ...audio.effects import effect
from ...audio.files import encode_small
from ...audio.forms import MIN_SECONDS
from ...audio.score import render_score
from ...records.assets import OWN, Origin
from .design import Design

_MENU_SOUNDS = ("click", "start", "powerup")
_BOSS_SECONDS = 30
"""A fight is short, and a starter's ZIP must stay under a megabyte."""


def soundtrack(design: Design, mood: str) -> dict[str, NewAsset]:
    """By the name that the game's code uses."""

    def asset(file: str, content: bytes, about: str) -> NewAsset:
        origin = Origin(source="generated", prompt=about, licence=OWN)
        return NewAsset(f"assets/{file}", content, origin)

    def piece(stem: str, variant: str) -> NewAsset:
        seconds = _BOSS_SECONDS if variant == "boss" else MIN_SECONDS
        sound = render_score(compose(mood, design.seed, variant=variant, seconds=seconds))
        content = encode_small(sound, "ogg", quality=0 if variant == "boss" else 0.1)
        return asset(f"{stem}.ogg", content, f"{mood} music {variant}".strip())

    sounds = {
        name: asset(f"{name}.wav", encode_small(effect(name, design.seed), "wav"), name)
        for name in (*design.starter.sounds, *_MENU_SOUNDS)
    }
    sounds |= {name: piece(name, name) for name in ("win", "lose")}
    sounds["music"] = piece("music", "")
    if "boss" in design.starter.roles:
        sounds["musicBoss"] = piece("music-boss", "boss")
    return sounds
