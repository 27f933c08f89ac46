"""A starter's whole verdict beside an earlier commit's, and its playthrough's speed.

python -m benchmarks.verdict [--baseline COMMIT] [--rounds N] [STARTER ...]
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from playloom.runtime.playtest.playtester import Playtester
from playloom.runtime.playtest.playthrough.attempt import search_inputs, try_stored
from playloom.runtime.playtest.playthrough.coverage import Coverage

from benchmarks.baseline import BASELINE, export
from benchmarks.scratch import scratch_studio
from tests.runtime.starters.playing import IDEAS, player


def timed(source: Path | None, *arguments: object) -> float:
    environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    command = [sys.executable, "-P", "-m", "playloom", *map(str, arguments)]
    start = time.perf_counter()
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return time.perf_counter() - start


async def speeds(name: str, game: Path) -> tuple[float, float, float]:
    """The game seconds of a win, and the real ones of the player's run and of its replay."""
    files = {path.relative_to(game).as_posix(): path for path in game.rglob("*.*")}
    async with Playtester() as tester, tester.site(files, "index.html") as site:
        start = asyncio.get_running_loop().time()
        search = await search_inputs(site, player(name), 1, start + 300)
        found = asyncio.get_running_loop().time()
        proof = (await try_stored(site, search.recording, start + 300, Coverage())).proof
        assert proof.progress.won, name
        return proof.progress.seconds, found - start, asyncio.get_running_loop().time() - found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("starters", nargs="*", default=list(IDEAS))
    parser.add_argument("--baseline", default=BASELINE, metavar="COMMIT")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with scratch_studio() as studio:
        (studio.home / "config.toml").unlink()
        baseline, ratios = export(options.baseline, studio.home / "baseline"), []
        print("starter   baseline s  now s  ratio   game s  times real time: replay, with player")
        for name in options.starters:
            old, new, out = (studio.home / f"{name}-{each}" for each in ("old", "new", "out"))
            timed(baseline, "new", IDEAS[name], "--dir", old)
            timed(None, "new", IDEAS[name], "--dir", new)
            # With `--player`, no stored win saves the player's run.
            own = ("--player", new / "playtests/player.js")
            rounds = [
                (
                    timed(baseline, "playtest", old, "--out", out),
                    timed(None, "playtest", new, "--out", out, *own),
                )
                for _ in range(options.rounds)
            ]
            before, now = map(statistics.median, zip(*rounds, strict=True))
            ratios.append(now / before)
            seconds, search, replay = asyncio.run(speeds(name, new / "game"))
            print(
                f"{name:<12}{before:8.1f}{now:7.1f}{ratios[-1]:7.2f}{seconds:9.0f}"
                f"{seconds / replay:25.0f}{seconds / (search + replay):13.0f}",
                flush=True,
            )
        print(f"median ratio {statistics.median(ratios):.2f}")


if __name__ == "__main__":
    main()
