// Takes potions, fights every monster, takes the key and leaves by the door.
window.player = function* () {
  yield* bot.click("New game");
  yield* bot.until((s) => s.stage);
  while (!bot.state.result) {
    /** @type {string[]} */
    const map = bot.state.map;
    const open = (/** @type {number} */ x, /** @type {number} */ y) => " @kp".includes(map[y]?.[x] ?? "#");
    const wanted = [..."pmkLD"].find((tile) => map.join("").includes(tile)) ?? "D";
    const y = map.findIndex((row) => row.includes(wanted));
    const to = { x: map[y].indexOf(wanted), y };
    bot.log("going for", wanted, to);
    if (open(to.x, to.y)) {
      yield* bot.walk((s) => s, to, open);
      continue;
    }
    const beside = bot.path(bot.state, to, open)?.at(-2);
    if (beside) yield* bot.walk((s) => s, beside, open);
    const { stage, x: fromX, y: fromY } = bot.state;
    const done = (/** @type {any} */ s) => s.result || s.stage !== stage || s.map[y][to.x] !== wanted;
    yield* bot.until(done, bot.arrows(to.x - fromX, to.y - fromY));
  }
};
