"""Makes a game from a starter, with no agent."""

import asyncio
import re
from dataclasses import dataclass, replace

from ...assets.stock.things import Thing
from ...providers.client import Client
from ...records.errors import ProviderError, ProviderSetupError
from ...records.messages import Reply, Usage
from ...records.text import one_line
from ..catalogue import Starter, starters
from .assembly import assemble
from .design import Design, make_design
from .idea_parser import MAX_IDEA, ParsedIdea, clean_title, parse_idea, unused_words
from .media import mood
from .model_choices import UnusableAnswer, apply_answer, choice_prompt

_LABELS = {
    "hero": "Player", "ally": "Allies", "foe": "Enemies", "boss": "Boss", "hazard": "Hazards",
    "prize": "Prizes", "piece": "Pieces", "home": "Goal",
}  # fmt: skip


@dataclass(frozen=True)
class Remix:
    files: dict[str, bytes]
    """Keyed by path within the game's folder."""
    summary: str
    """Markdown that tells the user what was chosen, and whether a model was used."""
    usage: Usage | None = None
    cost: float | None = None
    notes: tuple[str, ...] = ()
    """About files that were in the folder already."""
    player: bytes | None = None
    """No file of the game's: it goes among the project's playtests."""
    design: Design | None = None


async def remix(
    idea: str,
    client: Client | None = None,
    starter: Starter | None = None,
    title: str = "",
    pixel: bool = False,
) -> Remix:
    """A `starter`, `title` or `pixel` that is given overrides what the idea suggests."""
    parsed = parse_idea(idea)
    parsed = replace(parsed, title=clean_title(title) or parsed.title)
    reply = Reply()
    how_chosen = "No model was used: these choices come from the words of your idea."
    next_step = "set up a model: /model in the app, or `--model PROVIDER/NAME`"
    if client:
        parsed, how_chosen, reply = await _ask_model(idea, parsed, client)
        next_step = "ask for it in another mode: /mode in the app, or `--mode studio`"
    parsed = replace(parsed, pixel=parsed.pixel or pixel)
    chosen = await asyncio.to_thread(make_design, idea, parsed, starter)
    files = await asyncio.to_thread(assemble, chosen)
    notes = [how_chosen]
    if not client and (unused := unused_words(idea, chosen.starter, chosen.setting)):
        more = " and more" if len(unused) > 12 else ""
        notes.append(f"It made nothing of: {', '.join(unused[:12])}{more}.")
    if len(idea) > MAX_IDEA:
        notes.append(f"It read only the first {MAX_IDEA:,} of your {len(idea):,} characters.")
    if parsed.starter is None:
        notes.append("The idea suggests none of the starters, so one was picked for it.")
    if not parsed.named_genre:
        kinds = ", ".join(each.genre[0] for each in starters().values() if each != chosen.starter)
        notes.append(f"For another kind of game, start a new one whose idea names it: {kinds}.")
    notes.append(
        "Remix dresses a starter and cannot write new rules. Tune it with Ctrl+T while you play, "
        f"or in `balance.json`. For anything more, {next_step}."
    )
    summary = f"{describe(chosen)}\n\n{' '.join(notes)}"
    return Remix(
        files, summary, reply.usage, reply.cost, player=chosen.starter.player(), design=chosen
    )


async def _ask_model(
    idea: str, parsed: ParsedIdea, client: Client
) -> tuple[ParsedIdea, str, Reply]:
    instead = "so these choices come from the words of your idea."
    try:
        reply = await client.complete(choice_prompt(idea, parsed))
        # Given a schema, LM Studio may send the whole answer as reasoning.
        parsed, unknown = apply_answer(idea, parsed, reply.text.strip() or reply.reasoning)
    except ProviderSetupError:
        raise
    except ProviderError as error:
        cause = _escaped(one_line(str(error), 200))
        return parsed, f"The model did not answer ({cause}), {instead}", Reply(cost=0)
    except UnusableAnswer as error:
        return parsed, f"The model's answer could not be used ({error}), {instead}", reply
    missing = f" There is no sprite for its {_escaped(', '.join(unknown))}." if unknown else ""
    return parsed, f"A model chose what your idea left open, in one request.{missing}", reply


def describe(chosen: Design) -> str:
    starter, parsed = chosen.starter, chosen.parsed
    lines = [f"**{_escaped(chosen.title)}**, from the {starter.name} starter: {starter.summary}.\n"]
    for part, label in _LABELS.items():
        choices = (chosen.sprites[name] for name, r in starter.roles.items() if r.part == part)
        if names := dict.fromkeys(_display_name(choice.thing, parsed) for choice in choices):
            lines.append(f"- {label}: {', '.join(names)}")
    look = "pixel art" if parsed.pixel else "backdrop"
    lines.append(f"- Setting: {chosen.setting.name} {look} and palette, {mood(chosen)} music")
    lines.append(f"- Tuning: {parsed.pace} pace, {parsed.challenge} difficulty")
    shown = {choice.thing for choice in chosen.sprites.values()}
    named = (each for group in parsed.things.values() for each in group)
    if unused := [each.name for each in named if each not in shown]:
        lines.append(f"- No role for: {', '.join(unused[:8])}")
    return "\n".join(lines)


def _display_name(thing: Thing, parsed: ParsedIdea) -> str:
    """Names a thing, adding the idea's own word if the stock has only something similar."""
    name, word = thing.name.replace("-", " "), parsed.words.get(thing, "")
    same = not word.isascii() or word in name or name.removesuffix("y") in word.replace("-", " ")
    return name if same else f"{name} (for “{_escaped(word)}”)"


def _escaped(text: str) -> str:
    """Stops a user's or a model's words from being read as Markdown."""
    return re.sub(r"([\\`*_\[\]<>&~|])", r"\\\1", text)
