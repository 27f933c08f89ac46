"""Has an image model paint an asset."""

from functools import partial

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from ..assets.changes import Changes
from ..assets.image_prompts import Purpose, art_request
from ..settings.user import Settings, load_settings
from .asset_operation import AssetOutput
from .context import Context
from .operation import Operation


class GenerateArt(Operation):
    """Paid: an image model paints an asset, which is then cleaned. art/style.toml (description,
    palette, reference) goes with it."""

    effect = "external"
    offered_to = ("agent",)
    family = "art"

    prompt: str
    kind: Purpose = "character"
    name: str = ""
    source: str = Field("", description="An asset to change; with no prompt, to make again")
    grid: str = ""
    clips: SkipJsonSchema[str] = ""
    """An agent names them in the prompt."""
    again: SkipJsonSchema[str] = ""
    """An asset whose saved request fills in the arguments that are not given."""

    @classmethod
    def is_available(cls, settings: Settings) -> bool:
        return bool(settings.art.model)

    async def run(self, context: Context) -> AssetOutput:
        from ..assets.generation import generate, prepare, saved_request

        library = await context.library()
        given = self.model_dump(exclude={"again"}, exclude_unset=True)
        if self.again:
            saved = saved_request(library.find(self.again)).model_dump()
            request = art_request(**saved | {key: value for key, value in given.items() if value})
        elif self.source and not self.prompt.strip():
            request = saved_request(library.find(self.source))
        else:
            request = art_request(**given)
        if request.source:
            await context.input_path(library.find(request.source).path)
        prepared = await prepare(library, load_settings(), request, in_run=context.in_run)
        await context.approve_payment(prepared.model.name, prepared.prompt)
        changes = await generate(prepared, partial(context.record_payment, prepared.model.name))

        async def already_paid_for() -> Changes:
            return changes

        return AssetOutput.of(await context.save(already_paid_for))
