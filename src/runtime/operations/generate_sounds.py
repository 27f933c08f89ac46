"""`make_sounds` as it is when a sound model is set: it can also pay for sounds."""

from dataclasses import replace
from typing import TYPE_CHECKING

from pydantic import Field

from ..assets.saving import asset_path
from ..assets.stock.specs import Batch, MadeAsset, PromptSpec
from ..records.errors import PlayloomError
from ..records.text import money, one_line
from ..settings.user import load_settings
from .context import Context
from .sounds import MakeSounds

if TYPE_CHECKING:
    from ..assets.sound_model import SoundModel


class GenerateSounds(MakeSounds):
    __doc__ = f"{MakeSounds.__doc__} Each of `generate` is one paid request to a sound model."

    effect = "external"
    offered_to = ()

    generate: list[PromptSpec] = Field([], max_length=12)

    @classmethod
    def tool_name(cls) -> str:
        return MakeSounds.tool_name()

    def summary(self) -> str:
        return one_line(", ".join(s.name for s in (*self.effects, *self.music, *self.generate)))

    async def make(self, context: Context) -> Batch:
        from ..assets.sound_model import SoundModel

        if not self.generate:
            return await super().make(context)
        settings = load_settings()
        models = [SoundModel(settings, spec, in_run=context.in_run) for spec in self.generate]
        for spec in self.generate:
            asset_path(spec.name, "")  # a bad name is refused before anything is paid
        batch = await super().make(context) if self.effects or self.music else Batch()
        for index, (spec, model) in enumerate(zip(self.generate, models, strict=True)):
            try:
                batch.add(await self._buy(context, spec, model))
            except PlayloomError as error:
                batch.failed.append((spec.name, str(error)))
                unsent = f"It was not asked for, since {spec.name} failed."
                batch.failed += [(each.name, unsent) for each in self.generate[index + 1 :]]
                break
        return batch

    async def _buy(self, context: Context, spec: PromptSpec, model: "SoundModel") -> MadeAsset:
        from ..assets.paid_requests import Bill
        from ..assets.sound_generation import finished, keep_original

        await context.approve_payment(model.name, spec.prompt, f"{model.seconds:g} s of sound")
        library, bill = await context.library(), Bill()
        try:
            content = await model.generate(bill)
            origin = keep_original(library, spec, model.name, content)
        finally:
            if bill.is_charged:
                await context.record_payment(model.name, bill.cost)
        music_as = "wav" if self.music_as_wav else "ogg"
        made = await context.compute(finished, spec, content, origin, music_as)
        return replace(made, about=f"{made.about}, {money(bill.cost)}") if bill.cost else made
