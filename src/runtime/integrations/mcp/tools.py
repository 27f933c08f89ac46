"""The tools of `playloom mcp serve`: operations, with an argument that says where to work."""

import json
from dataclasses import replace

from pydantic import Field

from ...operations import balance, package, packs, playtest
from ...operations.catalogue import operations_for
from ...operations.context import Context
from ...operations.operation import Operation, Output
from ...operations.sounds import MakeSounds
from ...operations.sprites import MakeSprites
from ...operations.start_game import StartGame
from ...records.errors import PastLimits


class OnGame(Operation):
    path: str = Field(".", description="The game's folder, or a Playloom project")
    entry: str | None = Field(None, description="The page to start from. Default: index.html")


class IntoFolder(Operation):
    out: str = Field(description="The game's folder")


class Playtest(OnGame, playtest.Playtest):
    """Play a web game in a real browser. Returns a verdict, each fault with its file and line, and
    pictures of the play, then of a phone. Its saved scenarios and its player are played too."""

    async def run(self, context: Context) -> playtest.PlaytestOutput:
        output = await super().run(context)
        report = output.played.report
        fields = report.model_dump(mode="json", exclude={"evidence"}, exclude_none=True)
        fields["pictures"] = playtest.describe_pictures(report)
        text = json.dumps(fields, ensure_ascii=False, separators=(",", ":"))
        return replace(output, text=text, ok=True)


class Balance(OnGame, balance.Balance):
    """Run a web game's playtests/player.js with slower reactions, at three skills on several seeds.
    Returns wins, deaths and time by stage. Takes up to 5 minutes."""


class Package(OnGame, package.Package):
    """Package a web game as a ZIP for itch.io, or as one .html file."""

    out: str = Field(description="The file to write")

    async def run(self, context: Context) -> package.PackageOutput:
        try:
            return await super().run(context)
        except PastLimits as error:
            raise PastLimits(f"{error} For another host, set `anyway`.") from None


class Sprites(IntoFolder, MakeSprites):
    """Make stock sprites (most everyday things exist), your own svg or pixel grids, backdrops and
    tiles in one style, under assets/ in the game's folder."""


class Sound(IntoFolder, MakeSounds):
    """Make sound effects (jump, coin, hit, shoot, explosion, win ...) and music loops (happy, calm,
    spooky, tense ...), under assets/ in the game's folder."""


class SearchPacks(packs.SearchPacks, IntoFolder):
    """Search free artists' packs of animated pixel art, tiles, backdrops, sounds and music. Give
    all that a game needs at once, as ["ninja", "slime", "coin sound"]: results keep to one pack."""

    out: str = Field(".", description="The game's folder, whose pack is preferred")


class AddFromPacks(IntoFolder, packs.AddFromPacks):
    """Download items that search_packs found, as ID or NAME=ID, into assets/ in the game's folder.
    An animation is a sheet with a TexturePacker JSON that names its clips."""


class Remix(IntoFolder):
    """Make a whole playable game for an idea from a starter, with art and sound, to build on."""

    idea: str = Field(min_length=1, max_length=10_000)
    out: str = Field(description="A folder with no game in it")

    async def run(self, context: Context) -> Output:
        return await StartGame(starter="", idea=self.idea).run(context)


def served_tools() -> dict[str, type[Operation]]:
    """By name. An `external` operation is left out, as nothing here could ask the user first."""
    offered: list[type[Operation]] = [Playtest, Balance, Sprites, Sound, Remix, Package]
    offered += [SearchPacks, AddFromPacks]
    offered += operations_for("mcp").values()
    return {each.tool_name(): each for each in offered if each.effect != "external"}
