"""Builds remixes, and gives their players."""

from playloom.runtime.playtest.playthrough.player import Player
from playloom.runtime.starters.catalogue import starters
from playloom.runtime.starters.remix.assembly import assemble
from playloom.runtime.starters.remix.design import make_design
from playloom.runtime.starters.remix.idea_parser import parse_idea

IDEAS = {
    "catcher": "catch falling lanterns in a basket",
    "defence": "defend the castle from goblins",
    "match": "糖果三消",
    "platformer": "a fox jumps through the forest collecting acorns",
    "shooter": "a spaceship shoots aliens",
    "survivor": "a witch survives a graveyard",
}


def save(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return {name: folder / name for name in files}


def build(idea, folder, starter=None):
    return save(assemble(make_design(idea, parse_idea(idea), starter)), folder)


def player(name, more=""):
    """The starter's own, with any more script after it."""
    return Player("player.js", starters()[name].player().decode() + more)
