// Finds the shortest solution of each room.
window.player = function* () {
  yield* bot.press("Space");
  while (!bot.state.result) {
    const keys = yield* bot.search({
      start: board,
      moves: ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"],
      step: (s, key) => (push(s, key) ? s : false),
      goal: solved,
      key: (s) => [s.you, s.barrels],
    });
    for (const key of keys) yield* bot.press(key);
  }
};
