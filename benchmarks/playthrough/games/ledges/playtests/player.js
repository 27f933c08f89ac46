// Searches each level with the game's own physics, a tenth of a second at a time.
window.player = function* () {
  yield* bot.press("Enter");
  while (!bot.state.result) {
    const stage = bot.state.stage;
    const moves = yield* bot.search({
      start: { hero: /** @type {Hero} */ (bot.state.hero), done: false },
      moves: [["ArrowRight"], ["ArrowRight", "Space"], [], ["ArrowLeft"]],
      step(s, keys) {
        for (let frame = 0; frame < 6 && !s.done; frame++) {
          const met = moveHero(s.hero, new Set(keys));
          if (met === "dead") return false;
          s.done = met === "flag";
        }
      },
      goal: (s) => s.done,
      key: (s) => [Math.round(s.hero.x / 4), s.hero.y, s.hero.vy],
      distance: (s) => -s.hero.x,
    });
    for (const keys of moves) if (bot.state.stage === stage) yield* bot.hold(keys, 0.1);
  }
};
