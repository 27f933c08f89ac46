// Walks to the nearest drop, keeps clear of enemies and their shots, and dashes when cornered.
const LIKED = ["bolt", "orbit", "storm", "might", "nova", "haste", "tough"]; // Upgrades, best first.
const BEAT = 0.15; // Seconds between decisions.
const WAYS = [0, -1, 1].flatMap((x) => [0, -1, 1].map((y) => ({ x, y })));
let going = WAYS[0];

/** @typedef {Point & {kind?: string, vx: number, vy: number, r: number}} Threat */

function steer() {
  const { hero } = game;
  const goal = K.nearest(hero, game.drops, 450) ?? livingBoss() ?? hero;
  /** @type {Threat[]} */
  const threats = [...game.foes, ...game.bullets].filter((threat) => K.distance(threat, hero) < 240);

  /** @param {Point} way */
  function cost(way) {
    const stride = (B.player.speed * 0.2) / (Math.hypot(way.x, way.y) || 1);
    const there = { x: hero.x + way.x * stride, y: hero.y + way.y * stride };
    let sum = K.distance(there, goal) + (way === going ? 0 : 20);
    for (const { kind, x, y, vx, vy, r } of threats) {
      const gap = K.distance(there, { x: x + vx * 0.2, y: y + vy * 0.2 }) - r;
      sum += Math.max(0, (kind && FOES[kind].boss ? 150 : 75) - gap) ** 2 / 6;
    }
    return sum;
  }

  const costs = WAYS.map(cost);
  going = WAYS[costs.indexOf(Math.min(...costs))];
  const cornered = threats.some((threat) => K.distance(threat, hero) < threat.r + 28);
  return [...bot.arrows(going.x, going.y), ...(cornered && hero.recharge <= 0 ? ["Space"] : [])];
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
