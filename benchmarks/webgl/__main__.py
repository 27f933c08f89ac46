"""Playtests one game drawn in canvas 2D and in WebGL, and gives the ratio of their times.

python -m benchmarks.webgl [--quick] [--three DIR]
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from playloom.runtime.browser.devtools import Browser
from playloom.runtime.playtest.playtester import Playtester

GAMES = Path(__file__).with_name("games")
BASELINE = "canvas"


async def follow_cpu(browser: Browser, seconds: dict[int, float]) -> None:
    """Keep each process's CPU time, since a tab's process goes when the tab closes."""
    while True:
        for process in (await browser.call("SystemInfo.getProcessInfo"))["processInfo"]:
            seconds[process["id"]] = process["cpuTime"]
        await asyncio.sleep(0.2)


async def measure(files: dict[str, Path], entry: str) -> tuple[float, float]:
    """The wall time and the browser's CPU time of one verdict, in a browser that has started."""
    cpu: dict[int, float] = {}
    cpu: dict[int, float] = {}
    async with Playtester() as tester:
        async with tester.open(files, entry=f"{BASELINE}.html") as page:
            following = asyncio.create_task(follow_cpu(page.site.browser, cpu))
        await asyncio.sleep(0.5)
        began, launching = time.perf_counter(), sum(cpu.values())
        with tempfile.TemporaryDirectory() as out:
            report = await tester.play(files, entry, out=Path(out))
        following.cancel()
        if report.verdict != "pass" or report.not_reached:
            raise SystemExit(f"{entry}: {report.describe()}")
        return time.perf_counter() - began, sum(cpu.values()) - launching


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one round, not the median of three")
    parser.add_argument("--three", type=Path, help="the folder of npm's `three` package")
    options = parser.parse_args()
    files = {path.name: path for path in GAMES.iterdir()}
    names = [BASELINE, "webgl"]
    if three := options.three:
        if not (three / "build/three.module.js").is_file():
            parser.error(f"{three} has no build/three.module.js")
        files |= {f"three/{p.relative_to(three).as_posix()}": p for p in three.rglob("*.js")}
        names.append("three")
    rounds = [
        {name: asyncio.run(measure(files, f"{name}.html")) for name in names}
        for _ in range(1 if options.quick else 3)
    ]
    print("drawn with   wall s  ratio   CPU s  ratio   (target: 3)")
    for name in names:
        row = f"{name:<11}"
        for kind in (0, 1):
            seconds = statistics.median(each[name][kind] for each in rounds)
            ratio = statistics.median(each[name][kind] / each[BASELINE][kind] for each in rounds)
            row += f"{seconds:8.1f}{ratio:7.2f}"
        print(row)


if __name__ == "__main__":
    main()
