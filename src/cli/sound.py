"""`playloom sound`."""

from pathlib import Path
from typing import Any, get_args

import click

from ..runtime.assets.stock.specs import MAX_PROMPT, EffectSpec, MusicSpec, PromptSpec, Variant
from ..runtime.operations.generate_sounds import GenerateSounds
from ..runtime.operations.sounds import MakeSounds
from ..runtime.records.errors import UsageError, explain
from ..runtime.settings import hints
from .batches import make, read_drawing_or_notes, saving_options, split_name
from .options import PATH, folder_and_json_options, json_option, seed_option
from .output import echo, echo_err, echo_json


@click.group()
def sound() -> None:
    """Make sound effects and music.

    \b
    Examples:
      playloom sound effect jump coin boom=explosion
      playloom sound music spooky --tempo 100 --key "D minor" -o out
      playloom sound music heroic --variants boss,win,lose
    """


@sound.command()
@click.argument("effects", nargs=-1, required=True, metavar="[NAME=]EFFECT...")
@click.option("--pitch", default=1.0, help="A factor from 0.25 to 4.")
@click.option("--length", default=1.0, help="A factor from 0.25 to 4.")
@seed_option
@saving_options
def effect(effects: tuple[str, ...], pitch: float, length: float, seed: int, **saving: Any) -> None:
    """Make effects, as WAV files."""
    specs = [
        EffectSpec(name=name, like=like, pitch=pitch, length=length, seed=seed)
        for name, like in map(split_name, effects)
    ]
    make(MakeSounds.model_construct(effects=specs), **saving)  # with no limit on their number


def _variants(context: click.Context, option: click.Parameter, text: str) -> list[str]:
    words, known = text.lower().replace(",", " ").split(), get_args(Variant)
    if unknown := [word for word in words if word not in (*known, "all")]:
        raise click.BadParameter(f"`{unknown[0]}` is none of {', '.join(known)} and all.")
    return [*known] if "all" in words else words


@sound.command()
@click.argument("mood", default="")
@click.option("--notes", type=PATH, help="A file of notes, instead of MOOD.")
@click.option("--tempo", type=float, help="Beats a minute, from 40 to 240.")
@click.option("--key", default="", help="Such as C, F# or 'A minor'.")
@click.option("--name", default="music", show_default=True)
@click.option(
    "--variants", default="", metavar="LIST", callback=_variants,
    help="Also write NAME-calm and so on: any of calm,tense,boss,win,lose, or all.",
)  # fmt: skip
@click.option("--wav", is_flag=True, help="Write WAV, not Ogg Vorbis.")
@seed_option
@saving_options
def music(
    mood: str, notes: Path | None, tempo: float | None, key: str, name: str, wav: bool, seed: int,
    variants: list[Variant], **saving: Any,
) -> None:  # fmt: skip
    """Make a seamless loop, in a MOOD or from written notes."""
    if bool(mood) == bool(notes):
        moods = hints.command("sound", "list")
        raise click.UsageError(f"Give either a MOOD or --notes. `{moods}` has the moods.")
    written = read_drawing_or_notes(notes) if notes else ""
    spec = MusicSpec(
        name=name, mood=mood, tempo=tempo, key=key, seed=seed, notes=written, variants=variants
    )
    make(MakeSounds(music=[spec], music_as_wav=wav), **saving)


@sound.command()
@click.argument("prompt")
@click.option("--name", required=True)
@click.option("--music", is_flag=True, help="Make a loop, not an effect.")
@click.option("--seconds", type=float, help="Default: 1 for an effect, and 66 for music.")
@click.option("--wav", is_flag=True, help="Write music as WAV, not Ogg Vorbis.")
@folder_and_json_options
def generate(
    prompt: str, name: str, music: bool, seconds: float | None, wav: bool, **saving: Any
) -> None:
    """Have the sound model make an effect or music. Each use is one paid request."""
    if len(prompt) > MAX_PROMPT:
        raise click.UsageError(f"The prompt is past the limit of {MAX_PROMPT:,} characters.")
    spec = PromptSpec(
        name=name, prompt=prompt, kind="music" if music else "effect", seconds=seconds
    )
    make(GenerateSounds(generate=[spec], music_as_wav=wav), None, **saving)


@sound.command("list")
def list_names() -> None:
    """List the effects, moods, instruments and drums."""
    from ..runtime.audio.effects import EFFECTS
    from ..runtime.audio.instruments import DRUMS, INSTRUMENTS
    from ..runtime.audio.moods import MOODS

    lists = {"Effects": EFFECTS, "Moods": MOODS, "Instruments": INSTRUMENTS, "Drums": DRUMS}
    for title, names in lists.items():
        echo(f"{title}: {', '.join(names)}")


@sound.command()
@click.argument("files", nargs=-1, required=True, type=PATH)
@json_option
def info(files: tuple[Path, ...], as_json: bool) -> None:
    """Show the length, peak and waveform of WAV, OGG and MP3 files."""
    from ..runtime.audio.files import sound_info, waveform

    failures = 0
    for path in files:
        try:
            facts, peaks = sound_info(path), waveform(path, 32)
        except (UsageError, OSError) as error:
            failures += 1
            echo_err(f"Error: {explain(error)}")
            if as_json:
                echo_json({"input": str(path), "ok": False, "error": str(explain(error))})
            continue
        if as_json:
            echo_json({"input": str(path), "ok": True, **vars(facts), "peak": round(max(peaks), 3)})
        else:
            bars = "".join("▁▂▃▄▅▆▇█"[min(int(peak * 8), 7)] for peak in peaks)
            echo(f"{bars}  {path}  {facts.format}, {facts.seconds:.2f} s, peak {max(peaks):.2f}")
    if failures:
        raise click.exceptions.Exit(2 if failures == len(files) else 1)
