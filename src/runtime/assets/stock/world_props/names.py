"""The words that ask for a prop."""

from functools import cache

from ..words import Match, Phrase, matches, phrase
from .catalogue import PROPS

_WORDS = {
    "chest": "chest, treasure chest, 宝箱",
    "door": "door, doorway, 门, 木门",
    "crate": "crate, wooden crate, wooden box, 木箱",
    "barrel": "barrel, cask, keg, 木桶",
    "pot": "pot, clay pot, 陶罐, 罐子",
    "lever": "lever, switch, 拉杆, 开关",
    "sign": "sign, signpost, 路牌, 告示牌",
    "torch": "torch, 火把",
    "campfire": "campfire, camp fire, bonfire, 篝火, 营火",
    "fountain": "fountain, 喷泉",
    "meat": "meat, food, 肉, 烤肉",
    "fish": "raw fish, cooked fish, grilled fish, burnt fish, 烤鱼",
    "oak": "tree, oak, oak tree, 树, 大树",
    "pine": "pine, pine tree, fir, 松树",
    "palm": "palm, palm tree, 椰子树",
    "snag": "dead tree, 枯树",
    "cactus": "cactus, 仙人掌",
    "lollipop": "lollipop tree, candy tree",
    "toadstool": "giant mushroom",
    "potted": "potted plant, houseplant, 盆栽",
    "coral": "coral, 珊瑚",
    "lamp": "street lamp, lamp post, lamppost, 路灯",
    "mast": "antenna, radio mast, 天线",
    "pillar": "pillar, column, 石柱",
    "boulder": "rock, boulder, 石头, 岩石",
    "gravestone": "gravestone, tombstone, grave, 墓碑",
    "gumdrop": "gumdrop",
    "crystals": "crystal cluster, ore vein, 矿脉",
    "cone": "traffic cone, 路锥",
    "bush": "bush, shrub, 灌木",
    "fern": "fern, 蕨",
    "reeds": "reed, bulrush, 芦苇",
    "kelp": "kelp, seaweed, 海草",
    "blooms": "wildflower, 野花",
    "mushrooms": "mushroom patch",
}


@cache
def _phrases() -> dict[Phrase, str]:
    return {phrase(word): kind for kind, words in _WORDS.items() for word in words.split(", ")}


def find_prop(text: str) -> tuple[str, str] | None:
    """The kind and the state that the whole text names, as `open chest` or `chest-open` does."""
    words = phrase(text[:200])
    for found in matches(" ".join(words), _phrases()):
        states = PROPS[found.value].states
        spaced = " ".join(words)
        rest = (spaced[: found.start] + spaced[found.end :]).strip()
        if not rest or rest in states:
            return found.value, next((word for word in words if word in states), next(iter(states)))
    return None


def props_in(text: str) -> list[Match[str]]:
    """Each prop that a text names, by its kind."""
    return list(matches(text[:200], _phrases()))


def prop_name(kind: str) -> str:
    return _WORDS[kind].partition(",")[0]
