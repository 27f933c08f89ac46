// Stands where good things will land, unless something that hurts gets there too.
const LIKED = ["pull", "tough", "lucky", "swift"]; // Upgrades, best first.
const BEAT = 0.1; // Seconds between decisions.
let going = 0;

/** What is gained and risked by walking to `x` and staying there. @param {number} x */
function worthOf(x) {
  const { hero } = game;
  const falling = (B.falling.speed + game.round * B.falling.speedPerRound) * (groundY() / 476);
  const pace = falling * (game.powers.slow ? B.powers.slowTo : 1);
  let worth = -Math.abs(x - hero.x) / 2000;
  for (const item of game.items) {
    const kind = KINDS[item.kind];
    const due = (hero.y - item.y) / (pace * kind.speed);
    /** @param {number} seconds */
    const gap = (seconds) => Math.abs(K.toward(hero.x, x, B.player.speed * Math.max(0, seconds)) - item.x);
    if (!kind.hurts && gap(due) < reach()) worth += (kind.counts ?? 1) / (Math.max(0, due) + 0.3) ** 2;
    if (!kind.hurts || due > 0.7) continue;
    const nearest = Math.min(gap(due - 0.15), gap(due - 0.05), gap(due + 0.05), gap(due + 0.15));
    worth -= Math.max(0, (kind.blast ?? reach() / 2 + 15) + 30 - nearest) / (Math.max(0, due) + 0.1);
  }
  return worth;
}

function steer() {
  const { x } = game.hero;
  let best = { way: 0, worth: -Infinity };
  for (let steps = -10; steps <= 10; steps++) {
    const way = Math.sign(steps);
    const habit = way === going ? 0.1 : 0;
    const worth = worthOf(K.clamp(x + steps * B.player.speed * BEAT, 36, K.W - 36)) + habit;
    if (worth > best.worth) best = { way, worth };
  }
  going = best.way;
  const trapped = best.worth < -150; // A dash passes through anything.
  return [...bot.arrows(going), ...(trapped && game.hero.recharge <= 0 ? ["Space"] : [])];
}

/** @param {{options: string[], selected: string}} menu After a loss, the first option tries again. */
function* useMenu({ options, selected }) {
  const wanted = LIKED.find((name) => options.includes(name)) ?? options[0];
  if (selected !== wanted) return yield* bot.press("ArrowDown");
  yield* bot.wait(0.4); // A menu that has just opened ignores a pick.
  yield* bot.press("Enter");
}

window.player = (s) => {
  if (!s.stage) return bot.press("Enter");
  if (s.menu) return useMenu(s);
  return bot.hold(s.result ? [] : steer(), BEAT);
};
