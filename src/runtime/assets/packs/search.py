"""Finds items by words in English or Chinese, and casts several things from one pack."""

import difflib
import hashlib
import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from ..stock.words import Phrase, listed, matches, phrase
from .items import KINDS, Item, catalogue

MAX_QUERY = 200
MAKER = "add_from_packs"
_FILLERS = phrase("a an the and or of with in on for some my sprite pack 和 的 一 个 只")
_NAME, _WORD, _TRAIT, _SETTING = 1.0, 0.8, 0.5, 0.3
"""A word counts most in an item's name, and least if it only describes the item's pack."""
_ALIKE, _NEAR = 0.7, 0.65
"""What is left of that, for a word of like meaning and for one of like spelling."""
_COVERED = 0.45

Term = dict[str, float]
"""One thing asked for: the catalogue's words that would answer it, and how well."""


@dataclass(frozen=True)
class Hit:
    item: Item
    covered: float
    """The share of the search that it answers."""
    score: float


class Index:
    def __init__(self, items: Iterable[Item]) -> None:
        self.items = list(items)
        self.words: dict[str, dict[Item, float]] = {}
        for item in self.items:
            group = item.group
            for text, weight in (
                (item.pack.words, _SETTING),
                (" ".join([item.view, *group.clips, *group.roles]), _TRAIT),
                (f"{item.kind} {group.words} {item.words}", _WORD),
                (item.name, _WORD + 0.05),
                (_noun(item), _NAME),
            ):
                for word in _split(text):
                    self.words.setdefault(word, {})[item] = weight

    def hits(self, query: str) -> list[Hit]:
        """The best first."""
        kinds, terms = self._parse(query[:MAX_QUERY])
        answers = [self._answers(term) for term in terms]
        pool = dict.fromkeys(item for answer in answers for item in answer)
        found = []
        # A pack's own words find all of it, unless they name some of its items too.
        is_named = any(max(answer.values(), default=0) >= _COVERED for answer in answers)
        least = _COVERED if is_named else 0.01
        # Any music is better than none, but no picture stands in for a thing that it is not.
        for item in self.items if kinds else pool:
            if kinds and item.kind not in kinds:
                continue
            weights = [answer.get(item, 0) for answer in answers]
            if terms and max(weights) < least and "music" not in kinds & {item.kind}:
                continue
            shares = [1 if weight >= _COVERED else weight for weight in weights]
            covered = sum(shares) / len(terms) if terms else 1
            if item.is_audio and not kinds:
                covered *= 0.9
            plain = 0.1 / len(_split(item.name) or "-") + 0.02 * min(len(item.group.clips), 5)
            score = sum(weights) + plain - 0.02 * KINDS.index(item.kind)
            found.append(Hit(item, round(covered, 2), score))
        return sorted(found, key=lambda hit: (-hit.covered, -hit.score))

    def _answers(self, term: Term) -> dict[Item, float]:
        best: dict[Item, float] = {}
        for word, share in term.items():
            for item, weight in self.words.get(word, {}).items():
                best[item] = max(best.get(item, 0), weight * share)
        return best

    def _parse(self, query: str) -> tuple[set[str], list[Term]]:
        kinds: set[str] = set()
        terms: list[Term] = []
        own = _own_words()
        # Chinese has no spaces, so only the stock's vocabulary can tell 绿龙 from 红包.
        known = {**({} if query.isascii() else _stock_words()), **own}
        rest, end = [], 0
        for match in matches(query, known):
            rest.append(query[end : match.start])
            end, first = match.end, match.value[0]
            if first in _table()["kinds"] and match.value in own.values():
                kinds.add(first)
            else:
                written = self._forms(query[match.start : end])
                terms.append(dict.fromkeys(match.value, _ALIKE) | {first: 1} | written)
        for word in phrase(" ".join([*rest, query[end:]])):
            if word not in _FILLERS and word.isalpha():
                terms.append(self._forms(word) or self._alike(word) or self._near(word))
        return kinds, terms

    def _forms(self, word: str) -> Term:
        """Itself, its singular or plural, and the verb that it comes from."""
        word = " ".join(phrase(word))
        stems = (word[: len(word) - cut] for cut in range(4))
        guesses = {stem + end for stem in stems for end in ("", "y", "f", "fe", "an", "us")}
        known: dict[Phrase, str] = {
            (each,): each for each in (*guesses, "mouse") if each in self.words and each != word
        }
        forms = [word, f"{word}s", *(match.value for match in matches(word, known))]
        if len(verb := re.sub(r"(ing|ed)$", "", word)) > 2 and verb != word:
            forms += [verb, f"{verb}e", re.sub(r"(.)\1$", r"\1", verb)]
        return {each: 1 if each == word else 0.98 for each in forms if each in self.words}

    def _alike(self, word: str) -> Term:
        meant = [each for match in matches(word, _stock_words()) for each in match.value]
        return {each: 0.9 if each == meant[0] else _ALIKE for each in meant if each in self.words}

    def _near(self, word: str) -> Term:
        alike = [each for each in self.words if each[0] == word[0]]
        begun = [each for each in alike if each.startswith(word) and len(word) > 3]
        close = difflib.get_close_matches(word, alike, 2, 0.8) if len(word) > 3 else []
        return dict.fromkeys([*begun, *close], _NEAR)


def _split(text: str) -> Sequence[str]:
    return _ascii_words(text) if text.isascii() else phrase(text)


@lru_cache(maxsize=4096)
def _ascii_words(text: str) -> list[str]:
    return re.findall("[a-z]+", text.lower())


def _noun(item: Item) -> str:
    """`green-ninja` is a ninja, and `ninja-star` is not."""
    words = _split(item.name.removesuffix(f"-{item.kind}"))
    return words[-1] if words else ""


@cache
def _table() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


@cache
def _own_words() -> dict[Phrase, tuple[str, ...]]:
    entries = {**_table()["same"], **_table()["kinds"]}
    return {
        phrase(w): (meant,) for meant, line in entries.items() for w in listed(*line.split("|"))
    }


@cache
def _stock_words() -> dict[Phrase, tuple[str, ...]]:
    """For each of its words, the English ones for that thing or place. Slow, so read if needed."""
    from ..stock.things import vocabulary

    known: dict[Phrase, tuple[str, ...]] = {k: (v,) for k, v in vocabulary().places.items()}
    for key, thing in vocabulary().words.items():
        single = (word for word in thing.words if word.isascii() and word.isalpha())
        known[key] = (thing.name.rpartition("-")[2], *single)
    return known


@lru_cache(maxsize=1)
def _index(items: tuple[Item, ...]) -> Index:
    return Index(items)


def _hits(query: str) -> list[Hit]:
    items = catalogue()
    if exact := items.get(query.strip().lower()):
        return [Hit(exact, 1, 1)]
    return _index(tuple(items.values())).hits(query)


def search(query: str, used: Sequence[str] = ()) -> list[Item]:
    """Of items that answer equally much of it, those of the `used` packs come first."""
    order = {name: place for place, name in enumerate(used)}
    hits = sorted(_hits(query), key=lambda h: (-h.covered, order.get(h.item.pack.name, len(order))))
    return [hit.item for hit in hits]


@dataclass(frozen=True)
class Part:
    query: str
    own: list[Hit]
    """From the chosen pack."""
    others: list[Hit]
    """From other packs, if they answer more of it."""


def cast(queries: Sequence[str], used: Sequence[str], each: int) -> tuple[str, list[Part]]:
    """Chooses the one pack that answers most, unless the game's own answers half as much."""
    found = [_hits(query) for query in queries]
    worth: dict[str, float] = {}
    for hits in found:
        for name, hit in {hit.item.pack.name: hit for hit in reversed(hits)}.items():
            gain = (hit.covered**2 + hit.score / 10) * (0.3 if hit.item.is_audio else 1)
            worth[name] = worth.get(name, 0) + gain
    pack = max(worth, key=worth.__getitem__, default="")
    pack = next((name for name in used if pack and worth.get(name, 0) >= worth[pack] / 2), pack)
    parts = []
    for query, hits in zip(queries, found, strict=True):
        own = [hit for hit in hits if hit.item.pack.name == pack]
        best = own[0].covered if own else 0
        others = [hit for hit in hits if hit.covered > best and hit.covered == hits[0].covered]
        parts.append(Part(query, [hit for hit in own if hit.covered == best][:each], others[:2]))
    return pack, parts


def item_ids(game: Path) -> dict[str, str]:
    """The items that a game's folder holds unchanged, by path."""
    found = {}
    for file in (game / ".assets").glob("*.json"):
        with suppress(OSError, ValueError, LookupError, TypeError):
            record = json.loads(file.read_bytes())
            if (origin := record["origin"])["maker"] != MAKER:
                continue
            asset = game / record["path"]
            if asset.is_file() and hashlib.sha256(asset.read_bytes()).hexdigest() == record["hash"]:
                found[record["path"]] = str(origin["inputs"]["id"])
    return found


def packs_used(game: Path) -> list[str]:
    """The most used first."""
    counts = Counter(id.partition("/")[0] for id in sorted(set(item_ids(game).values())))
    return [name for name, _ in counts.most_common()]
