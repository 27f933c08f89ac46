// Moves to the open lane of the next gate.
window.player = (s) => {
  if (!s.stage) return bot.press("Space");
  if (s.next && s.next.open !== s.lane) return bot.press(...bot.arrows(s.next.open - s.lane));
};
