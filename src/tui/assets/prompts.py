"""The questions behind each action of the assets screen. Each gives the work to do, or `None`."""

import asyncio
import re
from dataclasses import dataclass

from ...runtime.records.errors import UsageError
from ...runtime.studio import app_operations as operations
from ...runtime.studio import assets
from ...runtime.studio.assets import Action, Asset, Library
from ..formatting import truncate
from ..screens.dialogs import Ask, Confirm, Pick
from ..typed_paths import typed_paths
from ..widgets.blocks import Row

_GRID = "Its grid, such as 4x2. Leave this empty to find the pieces."
EDITS: dict[Action, tuple[str, str]] = {
    "clean": ("cut out, snap, slice and trim", ""),
    "cutout": ("remove a flat backdrop", "Type holes to remove enclosed backdrop too."),
    "snap": ("recover the pixel grid", ""),
    "slice": ("split a sheet into pieces", _GRID),
    "frames": ("make an aligned animation", _GRID),
    "resize": ("make it larger or smaller", "A size, such as 64x32, or just a width."),
    "crop": ("keep one part", "Left, top, width and height, such as 0,0,32,32."),
    "trim": ("remove the empty margin", ""),
    "flip": ("mirror it", "horizontal, or vertical. Empty is horizontal."),
    "recolour": ("map to a palette", "Colours, or how many to keep. Empty is the style's palette."),
    "outline": ("draw a line round it", "A colour. Empty is black."),
}
FROM_STOCK = {
    "sprite": ("Sprite", "from the stock", "A word or an emoji, such as ghost."),
    "effect": ("Sound effect", "made here", "Such as jump, coin or explosion."),
    "music": ("Music", "a loop, made here", "A mood, such as calm or spooky."),
}
STYLE_KEYS = {
    "style": ("Look", "smooth or pixel."),
    "pixel_size": ("Pixel size", "The side of a pixel-art cell, 1 to 8."),
    "outline": ("Outline", "A colour, or none."),
    "light": ("Light", "upper-left shades flat art; none does not."),
    "setting": ("Setting", "Such as forest."),
    "palette": ("Palette", "Colours, such as #1a1c2c #ef7d57."),
    "description": ("Description", "For the image model: 16-bit pixel art with dark outlines."),
    "reference": ("Reference", "For the image model: the name of a picture to match."),
}
PURPOSES = {
    "character": "one sprite",
    "icons": "a sheet, cut into pieces",
    "tiles": "a set of 16",
    "backdrop": "a wide background",
    "animation": "clips that the prompt names",
    "mockup": "a whole screen, to look at",
    "cover": "for the game's page",
}


@dataclass(frozen=True)
class Job:
    label: str
    operation: operations.AssetChange


@dataclass(frozen=True)
class Prompts:
    library: Library

    async def edit(self, asset: Asset) -> Job | None:
        rows = [Row(name, name.capitalize(), about) for name, (about, _) in EDITS.items()]
        if assets.has_image_model():
            kind = "animation" if asset.kind == "animation" else "character"
            rows.append(Row(kind, "Repaint", "with the image model; paid"))
            rows.append(Row("pieces", "Take pieces", "from a mock-up; paid"))
        action = await Pick(f"Edit {asset.stem}", rows).ask()
        if action not in EDITS:
            return await self._paint(str(action), asset.path) if action else None
        question = EDITS[action][1]
        value = await Ask(action.capitalize(), detail=question).ask() if question else ""
        if value is None:
            return None
        operation = operations.EditArt(path=asset.path, action=action, value=value)
        return Job(f"Editing {asset.stem}", operation)

    async def use(self, asset: Asset) -> Job | None:
        paths, likeliest = assets.swap_candidates(self.library, asset)
        rows = [Row(path, path.removeprefix(self.library.project.game_prefix)) for path in paths]
        if not (path := await Pick(f"Use {asset.stem} instead of", rows, likeliest).ask()):
            return None
        old = self.library.find(str(path))
        if not (placement := await self._placement(asset, old)):
            return None
        frame, fit = placement
        target = f"{old.path}#{frame}" if frame else old.path
        return Job("Swapping", operations.SwapAsset(new=asset.path, old=target, fit=fit, tidy=True))

    async def _placement(self, new: Asset, old: Asset) -> tuple[str, bool] | None:
        """The frames that the new picture goes into, and whether it takes the old one's size."""
        if frames := assets.frame_choices(self.library, new, old):
            rows = [Row(name, truncate(label)) for name, label in frames.items()]
            frame = await Pick("Which frame?", rows).ask()
            return (str(frame), False) if frame else None
        if not (sizes := await asyncio.to_thread(assets.size_choice, self.library, new, old)):
            return "", False
        rows = [
            Row("fit", f"Fit it to {sizes.old}", "as the old one"),
            Row("keep", f"Keep {sizes.new}"),
            Row("ask", "Put it in frames…", "if the old one is a sheet"),
        ]
        if grid := sizes.grid:
            rows.insert(0, Row(grid, "Put it in each frame", f"the old one has {grid} frames"))
        choice = await Pick("Which size?", rows).ask()
        if choice in ("fit", "keep"):
            return "", choice == "fit"
        if choice == "ask":
            detail = f"The columns and rows of {old.stem}, such as 3x1."
            choice = await Ask("Which frames?", grid, detail).ask()
        return (str(choice), False) if choice else None

    async def import_files(self) -> Job | None:
        detail = (
            "The path of a picture, sound, Aseprite file, map, folder or ZIP. Or drag it here. "
            "After a plain sheet, add such as --grid 4x2 --clips idle,walk."
        )
        if not (text := await Ask("Import", detail=detail).ask()):
            return None
        paths, *options = re.split(r"\s(?=--(?:grid|frame|clips|fps|margin|spacing)\b)", text)
        sources = [*map(str, typed_paths(paths))]
        return Job("Importing", operations.ImportAssets.with_options(sources, " ".join(options)))

    async def rename(self, asset: Asset) -> Job | None:
        name = await Ask("Rename", asset.stem).ask()
        if not name or name == asset.stem:
            return None
        return Job("Renaming", operations.RenameAsset(name=asset.path, new_name=name))

    async def delete(self, asset: Asset) -> Job | None:
        detail = "Undo brings it back."
        if users := assets.files_using(self.library, asset):
            detail = f"It is used by {', '.join(users[:5])}. {detail}"
        if not await Confirm(f"Delete {asset.stem}?", detail, "delete").ask():
            return None
        return Job("Deleting", operations.DeleteAsset(name=asset.path, force=True))

    async def licence(self, asset: Asset) -> Job | None:
        detail = "A name such as CC-BY-4.0, own, or unknown."
        if (terms := await Ask("Licence", asset.origin.licence, detail).ask()) is None:
            return None
        credit = await Ask("Credit", asset.origin.credit, "Who made it.").ask()
        return Job("Saving", operations.SetLicence(name=asset.path, terms=terms, credit=credit))

    async def style(self) -> Job | None:
        style = assets.load_style(self.library.project)
        now = {key: str(getattr(style, key)) for key in STYLE_KEYS}
        now["palette"] = " ".join(style.palette)
        rows = [Row(key, label, truncate(now[key])) for key, (label, _) in STYLE_KEYS.items()]
        rows.append(Row("apply", "Restyle the game", "every picture that it uses"))
        if not (key := str(await Pick("Style", rows).ask() or "")):
            return None
        if key == "apply":
            return Job("Restyling", operations.SetStyle(apply=True))
        label, detail = STYLE_KEYS[key]
        if (value := await Ask(label, now[key], detail).ask()) is None:
            return None
        if key == "pixel_size" and not value.strip().isdecimal():
            raise UsageError("The pixel size is a whole number from 1 to 8.")
        return Job("Saving", operations.SetStyle.model_validate({key: value.strip()}))

    async def generate(self) -> Job | None:
        rows = [Row(kind, label, about) for kind, (label, about, _) in FROM_STOCK.items()]
        detail = "No image model is set. With one under [art] in the settings, it can paint too."
        if assets.has_image_model():
            rows += [Row(kind, kind.capitalize(), f"{to}; paid") for kind, to in PURPOSES.items()]
            detail = ""
        kind = str(await Pick("Make a new asset", rows, detail=detail).ask())
        if kind not in FROM_STOCK:
            return await self._paint(kind) if kind in PURPOSES else None
        label, _, question = FROM_STOCK[kind]
        word = await Ask(label, detail=question).ask()
        return Job("Making it", _from_stock(kind, word.lower())) if word else None

    async def again(self, asset: Asset) -> Job | None:
        return Job("Painting", operations.GenerateArt(prompt="", again=asset.path))

    async def _paint(self, kind: str, source: str = "") -> Job | None:
        if not (prompt := await Ask("What should it paint?").ask() or "").strip():
            return None
        arguments = {"prompt": prompt, "kind": kind, "source": source}
        return Job("Painting", operations.GenerateArt.model_validate(arguments))


def _from_stock(kind: str, word: str) -> operations.AssetChange:
    if kind == "sprite":
        return operations.MakeSprites(sprites=[operations.SpriteSpec(name=word, stock=word)])
    if kind == "effect":
        return operations.MakeSounds(effects=[operations.EffectSpec(name=word, like=word)])
    return operations.MakeSounds(music=[operations.MusicSpec(name=word, mood=word)])
