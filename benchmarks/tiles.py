"""Draws every setting's sample worlds, and measures the CPU time and size of tiles and props.

python -m benchmarks.tiles FOLDER [SETTING...]
"""

import sys
import time
from pathlib import Path

from PIL import Image
from playloom.runtime.assets.stock.png import png
from playloom.runtime.assets.stock.scene_settings import find_setting, scene_settings
from playloom.runtime.assets.stock.scenery import SceneryPainter
from playloom.runtime.assets.stock.specs import Look

from .stock import report, zipped


def main() -> None:
    folder, *names = sys.argv[1:] or sys.exit(__doc__)
    Path(folder).mkdir(parents=True, exist_ok=True)
    costs: dict[str, list[tuple[float, float]]] = {}
    for setting in map(find_setting, names or scene_settings()):
        worlds = Image.new("RGB", (1920, 864))
        for column, style in enumerate(("smooth", "pixel")):
            painter = SceneryPainter(setting, Look(style=style))
            for kind, props in (("tiles", True), ("floor", False)):
                start = time.process_time()
                parts = list(painter.parts(kind, props))
                files = [
                    file for part in parts for file in (png(part.image), *part.companions.values())
                ]
                cost = time.process_time() - start, zipped(files) / 1000
                costs.setdefault(f"{style} {kind}{' and props' if props else ''}", []).append(cost)
            for row, scene in enumerate(painter.scenes(["backdrop", "tiles", "floor"], [])):
                worlds.paste(scene, (column * scene.width, row * scene.height))
        worlds.save(Path(folder) / f"{setting.name}.png", compress_level=1)
    for label, measured in costs.items():
        report(f"{label}, CPU seconds", [seconds for seconds, _ in measured], 2)
        report(f"{label}, zipped KB", [size for _, size in measured], 0)


if __name__ == "__main__":
    main()
