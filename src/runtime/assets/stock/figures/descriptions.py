"""Reads words such as "an old witch with a lantern" as a figure, and says what it left out."""

import re
from dataclasses import dataclass, replace
from functools import cache

from .. import twemoji
from ..things import Thing, load_table, vocabulary
from ..words import Match, Phrase, listed, matches, phrase
from .recipes import Recipe, dyed, parts, recipe

MAX_LENGTH = 300
_GEAR = ("hat", "held", "shield", "back", "eyewear", "neck", "flash")
_FEATURES = ("skull", "muzzle", "ears", "horns", "tail", "fangs", "tusks", "mane", "tiger-stripes")
_METALS = ("black", "gold", "silver")
_TRADE = re.compile(
    r"(?i)(?<![a-z])(?:[a-z]{2,}(?:[^l\W]|[aeioyl]l)ist|[a-z]{2,}(?:smith|keeper|monger|wright|maker"
    r"|master|mancer|ician|arian|woman)|(?!talis|otto)[a-z]{3,}man)s?(?![a-z])"
    r"|(?:(?!的)[一-鿿]){1,2}[师匠商员]$"
)
"""The endings that name a person by a trade."""
Meanings = dict[str, str]
"""What a phrase may be: a name for each of `colours`, `parts`, `thing` and so on."""


@dataclass(frozen=True)
class Description:
    thing: Thing
    recipe: Recipe
    stand_ins: tuple[str, ...] = ()
    """Each says what was asked for and is not drawn."""


def describe(subject: str | Thing) -> Description | None:
    """None if the words name no figure. An emoji names none: it is Twemoji's own picture."""
    if isinstance(subject, Thing):
        return Description(subject, recipe(subject.name)) if subject.figure else None
    text = subject.strip()[:MAX_LENGTH]
    if twemoji.file_of(text):
        return None
    found = list(matches(text, _lexicon()))
    if not _figure_nouns(found):
        found = _with_trade(text, found)
    if not (nouns := _figure_nouns(found)):
        return None
    things = [vocabulary().things[each.value["thing"]] for each in nouns]
    made = recipe(things[-1].name) if len(things) == 1 else _dressed_as(things[0], things[1])
    notes = [
        f"the stock has no `{text[each.start : each.end]}`, so this is its {thing.name}"
        for each, thing in zip(nouns, things, strict=True)
        if "near-thing" in each.value
    ]
    others = [each for each in found if each not in nouns]
    unused = _vary(made, others, text, notes) + _gaps(text, found)
    if subject.strip()[MAX_LENGTH:]:
        notes.append(f"only the first {MAX_LENGTH} characters were read")
    if unused:
        if " ".join(phrase(text)) in twemoji.unicode_names():
            return None
        notes.append(_not_shown(unused))
    return Description(things[0], made, tuple(notes))


def variation(query: str) -> Description | None:
    """The figure that a search describes, if it varies one and every word of it shows."""
    found = describe(query)
    varies = (
        found and not found.stand_ins and found.recipe.look() != recipe(found.thing.name).look()
    )
    return found if varies else None


def search_remarks(query: str) -> list[str]:
    """What a list of results does not say: which are stand-ins, and that words vary a figure."""
    things = vocabulary().things
    remarks = [
        f"The stock has no `{query[each.start : each.end]}`: {name} is a stand-in."
        for each in matches(query[:MAX_LENGTH], _lexicon())
        if (name := each.value.get("near-thing")) and things[name].figure
    ]
    if varied := variation(query):
        remarks.append(f"These words vary the {varied.thing.name}: give them all to make it so.")
    return remarks


def unshown(text: str, thing: Thing) -> str:
    """For a thing that is no figure, whose picture no word varies: what it leaves out."""
    text = text.strip()[:MAX_LENGTH]
    if twemoji.file_of(text) or phrase(text) == phrase(thing.name):
        return ""
    found = list(matches(text, _lexicon()))
    others = (m for m in found if m.value.get("thing") != thing.name and "fillers" not in m.value)
    words = [text[each.start : each.end] for each in others] + _gaps(text, found)
    return f"this is the stock's {thing.name}, and {_not_shown(words)}" if words else ""


def _not_shown(words: list[str]) -> str:
    return f"it does not show {', '.join(f'`{word[:40]}`' for word in dict.fromkeys(words))}"


@cache
def _lexicon() -> dict[Phrase, Meanings]:
    known: dict[Phrase, Meanings] = {}
    tables = dict(load_table("figures/words"))
    grammar = {key: listed(*line.split("|")) for key, line in tables.pop("grammar").items()}
    same = {phrase(word) for word in grammar.pop("same")}
    for key, thing in vocabulary().words.items():
        known[key] = {"thing": thing.name}
        word, first = "".join(key), thing.chinese
        alike = word in first or first in word or key == phrase(thing.emoji)
        if not (alike or key in same or key == phrase(thing.name)):
            known[key]["near-thing"] = thing.name
    for kind, words in grammar.items():
        for word in words:
            known.setdefault(phrase(word), {})[kind] = kind
    for kind, table in tables.items():
        for name, line in table.items():
            for word in (name, *listed(*line.split("|")[:2])):
                meanings = known.setdefault(phrase(word.lstrip("~")), {})
                meanings |= {kind: name, "near-part": name} if word[0] == "~" else {kind: name}
    return known


def _with_trade(text: str, found: list[Match[Meanings]]) -> list[Match[Meanings]]:
    """A person stands in for a trade that the stock lacks, such as a locksmith."""
    trade = _TRADE.search(text)
    if not trade or " ".join(phrase(text)) in twemoji.unicode_names():
        return found
    start, end = trade.span()
    if any(each.start < end <= each.end for each in found):
        return found
    name = "woman" if "woman" in trade[0].lower() else "man"
    person = Match({"thing": name, "near-thing": name}, start, end, False, "")
    return [*(m for m in found if m.end <= start), person, *(m for m in found if m.start >= end)]


def _figure_nouns(found: list[Match[Meanings]]) -> list[Match[Meanings]]:
    """The figure, or a creature and the role that it is dressed for: "a cat pirate"."""
    things, nouns = vocabulary().things, list[Match[Meanings]]()
    for each in found:
        if "links" in each.value and nouns and things[nouns[-1].value["thing"]].figure:
            break
        if "thing" in each.value and "colours" not in each.value:
            nouns.append(each)
        elif each.value.get("parts", "").endswith("hat") and each is found[-1]:
            return []
    if not nouns or not things[nouns[-1].value["thing"]].figure:
        return []
    figures = [each for each in nouns if things[each.value["thing"]].figure]
    figures = [each for each in figures if "parts" not in each.value] or figures
    figures = [each for each in figures if "fillers" not in each.value] or figures
    plain = [each for each in figures if "traits" not in each.value]
    if not plain or figures[-1].value.get("traits") in ("undead", "ghostly", "robotic"):
        plain.append(([each for each in figures if not _is_role(each)] or figures)[-1])
    roles = [each for each in plain if _is_role(each)]
    species = [e for e in plain if e not in roles and things[e.value["thing"]].kind != "vehicle"]
    if roles and species and plain[-1] in (*roles, *species):
        return [species[-1], roles[-1]]
    return plain[-1:]


def _is_role(noun: Match[Meanings]) -> bool:
    name = noun.value["thing"]
    return name in load_table("figures/cast")["people"] and name not in ("robot", "teddy", "tooth")


def _dressed_as(species: Thing, role: Thing) -> Recipe:
    """One that walks on two legs, or else has the head for it, wears the role's clothes too."""
    made, worn = recipe(species.name), recipe(role.name)
    faced = any(s.kind == "eye" and s.bone == "head" for p in made.parts.values() for s in p.shapes)
    if (
        species.kind == "creature"
        and faced
        and made.settings["rig"] in ("quadruped", "biped", "strutter")
    ):
        for slot in ("hair", "beard", "skull", "ears"):
            worn.parts.pop(slot, None)
        if "helm" in worn.names:
            worn.add(["helmet"])
        for slot, part in made.parts.items():
            if slot in _FEATURES or slot.startswith("like="):
                shapes = tuple(s for s in part.shapes if s.bone in ("head", "jaw", "tail"))
                joints = tuple(joint for joint in part.joints if joint.bone == "jaw")
                worn.parts[f"own {slot}"] = replace(part, shapes=shapes, joints=joints)
        kept = ("fur", "fur-texture", "belly", "paws", "beak", "hair", "wing")
        worn.settings |= {key: made.settings[key] for key in kept if key in made.settings}
        return worn.add(["skin=fur"])
    slots = [*_GEAR]
    if made.wears_clothes:
        slots.append("outfit")
        made.settings |= {"coat": worn.colour("coat"), "coat-texture": "cloth", "main": "coat"}
    made.parts |= {slot: worn.parts[slot] for slot in slots if slot in worn.parts}
    made.settings |= {key: worn.colour(key) for key in ("hat", "trim")}
    made.settings |= {key: worn.settings[key] for key in ("grip", "magic")}
    return made.add(["helmet"]) if "helm" in worn.names else made


def _vary(made: Recipe, found: list[Match[Meanings]], text: str, notes: list[str]) -> list[str]:
    """Applies each phrase in turn, and returns those that it could not."""
    unused: list[str] = []
    colour, lacks, linked, hands = "", False, False, 0
    for index, each in enumerate(found):
        meanings, word = each.value, text[each.start : each.end]
        before = made.look()
        if "colours" in meanings:
            rest = (m for m in found[index + 1 :] if m.value.keys() != {"fillers"})
            after = next(rest, None)
            adjoins = after and not _has_noun(text[each.end : after.start])
            if after and adjoins and after.value.keys() & {"parts", "targets", "thing"}:
                colour = meanings["colours"]
                continue
            _paint(made, made.settings["main"], meanings["colours"])
            continue
        if "without" in meanings:
            lacks = True
            continue
        if "parts" in meanings:
            name = meanings["parts"]
            slot = "hat" if name == "hat" else parts()[name][0]
            hands += slot == "held" and not lacks
            if lacks:
                made.add([f"-{slot}"])
            elif (slot == "held" and hands > 1) or not _wear(made, name, slot, colour):
                unused.append(word)
            elif "near-part" in meanings:
                notes.append(f"the stock has no `{word}`, so this has its {name}")
        elif "targets" in meanings and not lacks:
            if colour:
                _paint(made, meanings["targets"], colour)
            if colour and made.look() == before:
                unused.append(word)
        elif "traits" in meanings and not (
            lacks or (linked and meanings["traits"] != "dark-skinned")
        ):
            _add_trait(made, meanings["traits"], colour)
            if made.look() == before and meanings["traits"] not in ("angry", "friendly", "male"):
                unused.append(word)
        elif "fillers" in meanings:
            linked = linked or ("links" in meanings and word.isascii())
            continue
        else:
            unused.append(word)
        colour, lacks = "", False
    return unused


def _has_noun(text: str) -> bool:
    return any("thing" in each.value for each in matches(text, _lexicon()))


def _paint(made: Recipe, target: str, colour: str) -> None:
    if target == made.settings["main"] and colour in _METALS and "armour" in made.names:
        made.settings["steel"] = colour
    made.settings[target] = colour


def _wear(made: Recipe, name: str, slot: str, colour: str) -> bool:
    if slot in ("outfit", "ride") and not made.wears_clothes:
        return False
    if name == "hat" and slot in made.parts:
        made.parts[slot] = dyed(made.parts[slot], colour) if colour else made.parts[slot]
        return True
    if name == "crown" and "helm" in made.names:
        made.parts["helm"] = made.parts["hat"]
        made.add(["-hat"])
    if slot == "hair" and "helm" in made.names:
        made.add(["helmet"])
    name = "cap" if name == "hat" else name
    made.add([f"{name}:{colour}" if colour else name])
    if name == "armour" and colour:
        made.settings["steel"] = colour
    return True


def _add_trait(made: Recipe, name: str, colour: str) -> None:
    if colour:
        _paint(made, made.settings["main"], colour)
    for word in load_table("figures/words")["traits"][name].split("|")[2].split():
        key, _, value = word.partition("=")
        if key == "main":
            made.settings[made.settings["main"]] = value
        elif key == "age":
            made.add(["stance=stoop"] if made.settings["stance"] == "none" else [])
            if made.wears_clothes and "skull" in made.parts and "human" in made.names:
                made.add(["wrinkles"])
            else:
                made.add(["grey-brows"])
        elif word in parts():
            if parts()[word][0] != "hair" or made.wears_clothes:
                _wear(made, word, parts()[word][0], "")
        else:
            made.add([word])


def _gaps(text: str, found: list[Match[Meanings]]) -> list[str]:
    """The words that nothing knows. Numbers, as in `ghost_2`, are no part of a description."""
    for each in reversed(found):
        text = f"{text[: each.start]} {text[each.end :]}"
    return [word for word in re.findall(r"[^\W\d_]+", text) if len(word) > 1 or not word.isascii()]
