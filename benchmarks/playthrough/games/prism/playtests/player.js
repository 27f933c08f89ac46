// Waits where the ball will land, off centre, so as to send it at a brick.
window.player = (s) => {
  if (!s.stage || s.ball.held) return bot.click(bot.onCanvas(240, 450, 480, 560));
  if (s.result || s.ball.dy < 0) return;
  const { x, y, dx, dy } = s.ball;
  const unfolded = Math.abs(x - 8 + (dx * (505 - y)) / dy) % 928;
  const landing = 8 + Math.min(unfolded, 928 - unfolded);
  const brick = s.bricks.at(-1);
  const angle = brick ? Math.atan2(brick.x - landing, 505 - brick.y) : 0;
  const offset = Math.max(-40, Math.min(40, angle * 55));
  return bot.hold({ pointer: bot.onCanvas(landing - offset, 450, 480, 560) }, 0.2);
};
