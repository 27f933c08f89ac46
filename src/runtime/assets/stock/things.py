"""The stock's vocabulary. A "thing" is anything that has a stock sprite, such as a fox."""

import difflib
import tomllib
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any

from ...records.errors import UsageError
from . import twemoji
from .words import Phrase, listed, matches, phrase

_UNLIKE_THEIR_EMOJI = ("potion", "pearl")
_BEFORE_A_NOUN = phrase(
    "a an the my your his her its each every one some little tiny baby rubber hungry falling "
    "of with from dodge dodges dodging avoid avoids avoiding catch catches catching collect "
    "collects collecting eat eats eating swat deliver delivers delivering"
)


@dataclass(frozen=True)
class Thing:
    name: str
    emoji: str
    kind: str = "item"
    facing: str = "front"
    flies: bool = False
    settings: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    chinese: str = ""
    own: bool = False
    """Whether it is Playloom's own drawing, a figure or an item, which needs no credit."""
    figure: bool = False
    """Whether it is a figure on a rig, which has clips."""
    emoji_facing: str = "front"

    def turned(self, wanted: str | None) -> str:
        """Returns the way that it will face. A side view can be mirrored, but not rotated."""
        if wanted is None or self.facing == "front":
            return self.facing
        if self.facing in ("left", "right") and self.kind not in ("shot", "weapon"):
            return next((side for side in ("left", "right") if side in wanted), self.facing)
        return wanted


@dataclass(frozen=True)
class Mention:
    thing: Thing
    word: str
    """As written in the text."""
    start: int
    end: int
    plural: bool


@dataclass(frozen=True)
class Vocabulary:
    things: dict[str, Thing]
    words: dict[Phrase, Thing]
    marks: dict[Phrase, str]
    """The `?` or `-` on a word that is not always a noun. things.toml explains them."""
    places: dict[Phrase, str]
    ignored: list[Phrase]


@cache
def load_table(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))


@cache
def figure_recipes() -> dict[str, str]:
    groups = load_table("figures/cast").values()
    return {name: text for group in groups for name, text in group.items()}


@cache
def vocabulary() -> Vocabulary:
    kinds = dict(load_table("things"))
    known = Vocabulary({}, {}, {}, {}, [phrase(word) for word in listed(**kinds.pop("ignore"))])
    for kind, lines in kinds.items():
        for name, line in lines.items():
            emoji, pose, settings, english, chinese = (part.strip() for part in line.split("|"))
            marked = [name.replace("-", " "), *listed(english, chinese)]
            words = tuple(dict.fromkeys(word.rstrip("?-") for word in marked))
            figure, facing = name in figure_recipes(), pose.split()[0]
            faces = "up" if kind == "vehicle" and facing.startswith("up") else "right"
            known.things[name] = each = Thing(
                name, emoji, kind, faces if figure else facing, "flies" in pose,
                tuple(settings.split()), words, chinese.split()[0],
                name in load_table("items") or figure, figure, facing,
            )  # fmt: skip
            known.words.update({phrase(word): each for word in (*words, emoji) if word})
            known.marks.update({phrase(w[:-1]): w[-1] for w in marked if w[-1] in "?-"})
    for name, place in load_table("scene_settings").items():
        for word in (name, *listed(place["english"], place["chinese"])):
            known.places[phrase(word)] = name
    return known


def list_things(kind: str | None = None, setting: str | None = None) -> list[Thing]:
    """Lists things of a kind. With a setting, lists only that setting's, the best suited first."""
    found = [each for each in vocabulary().things.values() if kind in (None, each.kind)]
    if setting is None:
        return found
    found = [each for each in found if setting in each.settings]
    return sorted(found, key=lambda each: each.settings.index(setting))


def mentioned(text: str) -> list[Mention]:
    known = vocabulary()
    phrases = {key: key for key in (*known.places, *known.words)}
    found = []
    for match in matches(text, phrases | dict.fromkeys(known.ignored, ())):
        mark = known.marks.get(match.value)
        noun = match.previous in _BEFORE_A_NOUN
        if match.value in known.words and (mark is None or (mark == "?" and noun)):
            word = text[match.start : match.end]
            each = known.words[match.value]
            found.append(Mention(each, word, match.start, match.end, match.plural))
    return found


def find_thing(word: str) -> Thing:
    """Finds by name, synonym or emoji. In a phrase such as "big red dragon", the last noun wins."""
    known, word = vocabulary(), word.strip()
    if file := twemoji.file_of(word):
        known_as = known.words.get(phrase(word))
        if known_as and twemoji.file_of(known_as.emoji) == file:
            if known_as.figure and known_as.emoji_facing != "right":
                return replace(known_as, facing=known_as.emoji_facing, own=False, figure=False)
            if not known_as.figure and known_as.name not in _UNLIKE_THEIR_EMOJI:
                return replace(known_as, own=False)
        return _from_emoji(word)
    found = list(matches(word, known.words))
    if found and (found[0].start, found[0].end) == (0, len(word)):
        return found[0].value
    if emoji := twemoji.unicode_names().get(" ".join(phrase(word))):
        return _from_emoji(emoji)
    if found:
        return found[-1].value
    near = ", ".join(each.name for each in search(word, 5))
    hint = f"Nearest: {near}." if near else "Try a plainer word, or an emoji."
    raise UsageError(f"The stock has no `{word[:60]}`. {hint}")


def search(query: str, limit: int = 12) -> list[Thing]:
    """Searches by word, then by setting or kind, by Unicode name, and by similar spelling."""
    from .world_props.names import prop_name, props_in

    known, query = vocabulary(), query[:200]
    words = set(phrase(query))
    places = [match.value for match in matches(query, known.places)]
    kinds = {match.value for match in matches(query, {(k,): k for k in load_table("things")})}
    candidates = [each for place in places for each in list_things(setting=place)]
    if kinds:
        candidates = [each for each in candidates or list_things() if each.kind in kinds]
    named = list(matches(query, known.words))
    longer = [range(each.start, each.end) for each in named]
    props = [
        prop_name(prop.value).replace(" ", "-")
        for prop in props_in(query)
        if not any(prop.start in span and len(span) > prop.end - prop.start for span in longer)
    ]
    found = [known.things.get(name) or Thing(name, "", "scenery", own=True) for name in props]
    found += [match.value for match in named] + candidates
    if words:
        found += [each for key, each in known.words.items() if words <= set(key)]
        found += [
            find_thing(emoji)
            for name, emoji in twemoji.unicode_names().items()
            if words <= set(name.split()) or emoji in words
        ]
    if not found:
        spellings = {" ".join(key): each for key, each in known.words.items()}
        close = difflib.get_close_matches(" ".join(phrase(query)), spellings, limit, 0.75)
        found = [spellings[word] for word in close]
    return list(dict.fromkeys(found))[:limit]


def _from_emoji(emoji: str) -> Thing:
    names = {each: name for name, each in twemoji.unicode_names().items()}
    code_points = " ".join(f"{ord(character):x}" for character in emoji)
    name = names.get(emoji.replace("\ufe0f", ""), f"emoji {code_points}")
    return Thing(name.replace(" ", "-"), emoji, words=(name,))
