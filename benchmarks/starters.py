"""What a remix costs beside its playtest, and each starter's frame rate and package size.

python -m benchmarks.starters [--quick] [--sheet FILE.png]
"""

import argparse
import asyncio
import io
import statistics
import time
from pathlib import Path
from typing import Any

from PIL import Image
from playloom.runtime.browser.file_server import serve
from playloom.runtime.browser.launcher import launch
from playloom.runtime.playtest import playthrough
from playloom.runtime.playtest.playtester import Playtester
from playloom.runtime.playtest.playthrough.player_run import PlayerRun
from playloom.runtime.starters.remix.design import make_design
from playloom.runtime.starters.remix.idea_parser import parse_idea

from benchmarks.scratch import scratch_studio
from tests.runtime.starters.playing import IDEAS, build, player
from tests.support.studio import playloom

BOT = Path(playthrough.__file__).parent / "bot"
BUSY_AFTER = {"catcher": 100, "defence": 125, "platformer": 8, "shooter": 150, "survivor": 200}
"""Seconds that its player plays first, to reach a crowded screen."""
TWENTY = (
    *IDEAS.values(),
    "a ninja cat jumps across rooftops",
    "a penguin catches fish and dodges icicles",
    "defend the farm from hungry wolves",
    "a submarine shoots sharks in the deep sea",
    "match three gems in a cave",
    "a retro pixel platformer about a knight in a dungeon",
    "a dragon flies over a volcano and blasts demons",
    "a chef fights hordes of cockroaches",
    "熊猫在竹林里跳跃收集竹子",
    "a cowboy survives waves of scorpions",
    "tower defence with robots in a neon world",
    "小猫钓鱼",
    "the quiet feeling of a Tuesday afternoon",
    "a bee shoots down crows in the sky",
)
STEERING = """{
  const driver = {frame: 0, notes: []}, world = {chance: () => 0, aside: (run) => run()};
  %s
  const bot = helpers;
  (() => { %s })();
  const choices = (function* () {
    for (;;) {
      const answer = player(driver.state);
      answer?.next ? yield* answer : yield answer;
    }
  })();
  let held = {keys: [], pointer: {}};
  window.applyPlayer = () => {
    Object.assign(driver, {frame: driver.frame + 1, state: gameState()});
    let choice;
    do choice = choices.next().value; while (choice === THINKING);
    const {keys = [], pointer = {}} = Array.isArray(choice) ? {keys: choice} : choice ?? {};
    const send = (type, codes, others) => codes.filter((code) => !others.includes(code))
      .forEach((code) => dispatchEvent(new KeyboardEvent(type, {code})));
    send("keyup", held.keys, keys);
    send("keydown", keys, held.keys);
    const place = {clientX: pointer.x, clientY: pointer.y};
    if (pointer.x) dispatchEvent(new PointerEvent("pointermove", place));
    if (!pointer.down !== !held.pointer.down)
      dispatchEvent(new PointerEvent(pointer.down ? "pointerdown" : "pointerup", place));
    held = {keys, pointer};
  };
}"""
"""Runs a player on the real clock, where a playtest's own driver cannot."""
FRAMES = """new Promise((resolve) => {
  const stamps = [];
  requestAnimationFrame(function frame(now) {
    applyPlayer();
    stamps.push(now) < 300 ? requestAnimationFrame(frame) : resolve(stamps);
  });
})"""


def timed(*arguments: object) -> float:
    start = time.perf_counter()
    assert playloom(*arguments).returncode == 0, arguments
    return time.perf_counter() - start


async def frames(name: str, game: Path) -> tuple[float, float]:
    """Frames a second on the real clock at 1280x720, and the page's CPU milliseconds a frame."""
    files = {path.relative_to(game).as_posix(): path for path in game.rglob("*.*")}
    async with launch() as browser:
        with serve(lambda: files) as port:
            tab = await browser.open_tab(f"http://127.0.0.1:{port}/")

            async def evaluate(code: str) -> Any:
                options = {"expression": code, "awaitPromise": True, "returnByValue": True}
                return (await tab.call("Runtime.evaluate", **options))["result"].get("value")

            async def cpu() -> float:
                metrics = (await tab.call("Performance.getMetrics"))["metrics"]
                return float(
                    next(each["value"] for each in metrics if each["name"] == "ProcessTime")
                )

            await tab.resize(1280, 720)
            await tab.call("Performance.enable")
            while await evaluate("gameState().scene") != "title":
                await asyncio.sleep(0.05)
            helpers = "".join((BOT / f"{part}.js").read_text() for part in ("search", "helpers"))
            await evaluate(STEERING % (helpers, player(name).source))
            steps = BUSY_AFTER.get(name, 20) * 60
            await evaluate(f"for (let n = 0; n < {steps}; n++) applyPlayer(), K.step()")
            assert await evaluate("gameState().score") > 0, f"{name} was not played"
            await evaluate("new Promise((done) => setTimeout(done, 500))")
            before = await cpu()
            stamps = await evaluate(FRAMES)
            spent = await cpu() - before
    return (len(stamps) - 1) * 1000 / (stamps[-1] - stamps[0]), spent * 1000 / len(stamps)


async def sheet(target: Path, folder: Path) -> None:
    width, height = 400, 300
    picture = Image.new("RGB", (width * 5, height * 4))
    async with Playtester() as tester:
        for index, idea in enumerate(TWENTY):
            name = make_design(idea, parse_idea(idea)).starter.folder.name
            async with tester.open(build(idea, folder / str(index)), seed=index) as page:
                seconds = {"survivor": 42, "defence": 40, "platformer": 6}.get(name, 9)
                run = PlayerRun(page, player(name))
                while run.progress.seconds < seconds and not run.stop:
                    await run.advance(seconds * 60, seen=True)
                shot = Image.open(io.BytesIO(await page.screenshot()))
                spot = (index % 5 * width, index // 5 * height)
                picture.paste(shot.resize((width, height), Image.Resampling.LANCZOS), spot)
    picture.save(target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one starter only")
    parser.add_argument("--sheet", type=Path, help="only draw twenty remixes into this picture")
    options = parser.parse_args()
    with scratch_studio() as studio:
        folder = studio.home / "games"
        (studio.home / "config.toml").unlink()
        if options.sheet:
            return asyncio.run(sheet(options.sheet, folder))
        print("starter      new s  playtest s  ratio    fps  CPU ms/frame  ZIP KB")
        ratios = []
        for name in ["survivor"] if options.quick else IDEAS:
            project, archive = folder / name, folder / f"{name}.zip"
            whole = timed("new", IDEAS[name], "--dir", project)
            alone = timed("playtest", project)
            timed("package", "--dir", project, "-o", archive)
            rate, cost = asyncio.run(frames(name, project / "game"))
            ratios.append(whole / alone)
            print(
                f"{name:<11}{whole:7.1f}{alone:12.1f}{ratios[-1]:7.2f}{rate:7.1f}{cost:14.1f}"
                f"{archive.stat().st_size / 1000:8.0f}",
                flush=True,
            )
        print(f"median ratio {statistics.median(ratios):.2f}")
    return None


if __name__ == "__main__":
    main()
