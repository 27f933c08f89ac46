"""The operations that the app runs. The app imports them from here, as it does all else."""

from ..assets.changes import Changes
from ..assets.stock.specs import EffectSpec, MusicSpec, SpriteSpec
from ..operations.asset_operation import AssetOperation
from ..operations.balance import Balance, BalanceOutput
from ..operations.edit_pictures import EditArt
from ..operations.generate_art import GenerateArt
from ..operations.manage_assets import (
    DeleteAsset,
    ImportAssets,
    RenameAsset,
    SetLicence,
    SetStyle,
    SwapAsset,
)
from ..operations.package import Package, PackageOutput
from ..operations.sounds import MakeSounds
from ..operations.sprites import MakeSprites

__all__ = [
    "Balance", "BalanceOutput", "Changes", "DeleteAsset", "EditArt", "EffectSpec", "GenerateArt",
    "ImportAssets", "MakeSounds", "MakeSprites", "MusicSpec", "Package", "PackageOutput",
    "RenameAsset", "SetLicence", "SetStyle", "SpriteSpec", "SwapAsset",
]  # fmt: skip

AssetChange = AssetOperation | GenerateArt | MakeSprites | MakeSounds
"""The output of each has `changes`."""
