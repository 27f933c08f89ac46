"""Makes sound effects and music."""

from typing import ClassVar

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from ..assets.stock.specs import Batch, EffectSpec, MusicSpec
from ..records.errors import UsageError
from ..records.text import one_line
from ..settings.user import Settings
from .batch_saving import BatchOutput, save_batch
from .context import Context
from .operation import Caller, Operation

_ADVICE = (
    "With the kit, list them in theme.js: K.music(name) crossfades to a variant, and the sounds "
    "named win and lose are its stings. Without it, start audio on the player's first input, "
    "and loop music with a WebAudio buffer source, since <audio loop> leaves a gap."
)


class MakeSounds(Operation):
    """Make all sounds in one call: effects (.wav) `like` jump flap land step dash bounce coin eat
    pop match heal powerup magic shoot laser swing hit hurt break explosion splash click error alarm
    start win lose; music loops (.ogg) by mood: happy, calm, spooky, tense, heroic, action..."""

    offered_to: ClassVar[tuple[Caller, ...]] = ("agent",)
    family = "sound"

    effects: list[EffectSpec] = Field([], max_length=40)
    music: list[MusicSpec] = Field([], max_length=4)
    music_as_wav: SkipJsonSchema[bool] = False

    def summary(self) -> str:
        return one_line(", ".join(spec.name for spec in (*self.effects, *self.music)))

    @classmethod
    def for_settings(cls, settings: Settings) -> type[Operation]:
        from .generate_sounds import GenerateSounds

        return GenerateSounds if settings.sound.effects or settings.sound.music else cls

    async def run(self, context: Context) -> BatchOutput:
        return await save_batch(context, await self.make(context), _ADVICE)

    async def make(self, context: Context) -> Batch:
        if not (self.effects or self.music):
            raise UsageError(
                'Nothing was asked for. Give `effects`, as in [{"name": "jump"}], or `music`.'
            )
        return await context.compute(_make, self.effects, self.music, self.music_as_wav)


def _make(effects: list[EffectSpec], music: list[MusicSpec], music_as_wav: bool) -> Batch:
    from ..assets.stock.sounds import make_sounds

    return make_sounds(effects, music, "wav" if music_as_wav else "ogg")
