"""Reads one of the guides to making games."""

import asyncio

from pydantic import Field

from ..records.errors import UsageError
from ..starters.guide_index import guide, lacking_in_kit, topics
from .context import Context
from .operation import Operation, Output


class ReadGuide(Operation):
    """Read a one-page guide. `kit` is the reference for a game that has kit/; `libraries` adds
    Phaser or three.js."""

    effect = "read"
    family = "starting"

    topic: str = Field(json_schema_extra={"enum": [*topics()]})

    async def run(self, context: Context) -> Output:
        if (topic := self.topic.strip().lower()) not in topics():
            raise UsageError(f"There is no such guide. Choose from: {', '.join(topics())}.")
        text = guide(topic)
        if lacking := await asyncio.to_thread(lacking_in_kit, context.game.folder, text):
            text += (
                f"\nThis game's copy of the kit is older, and lacks {', '.join(lacking)}. "
                "Read kit/ before you rely on anything else above."
            )
        return Output(text)
