// Keeps shooting, under the nearest raider.
window.player = (s) => {
  if (!s.stage) return bot.press("Enter");
  /** @type {Point[]} */
  const raiders = s.raiders;
  const gap = (raiders.toSorted((a, b) => b.y - a.y)[0]?.x ?? 240) - s.x;
  return Math.abs(gap) < 10 ? ["Space"] : ["Space", gap > 0 ? "KeyD" : "KeyA"];
};
