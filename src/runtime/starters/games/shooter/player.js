// Lines up under an enemy or goes for a power-up, and sidesteps what is about to hit it.
const LIKED = ["wingman", "homing", "rapid"]; // Upgrades, best first.
const BEAT = 0.1; // Seconds between decisions.
const WAYS = [0, -1, 1].flatMap((x) => [0, -1, 1].map((y) => ({ x, y })));
let going = WAYS[0];

/** @typedef {Point & {kind: string, vx: number, vy: number, r: number}} Thing */

function steer() {
  /** @type {{hero: Point, foes: Thing[], bullets: Thing[], drops: Thing[]}} */
  const { hero, foes, bullets, drops } = game;
  const power = K.nearest(hero, drops.filter(({ kind, y }) => kind !== "prize" && y > K.H * 0.4));
  const foe = livingBoss() ?? K.nearest(hero, foes.filter(({ y }) => y < hero.y - 60));
  const goal = power ?? { x: foe?.x ?? K.W / 2, y: K.H * 0.82 };
  const threats = [...bullets, ...foes].filter((threat) => K.distance(threat, hero) < 260);

  /** Where the hero is after going that way. @param {Point} way @param {number} seconds */
  function after({ x, y }, seconds) {
    const stride = (B.player.speed * seconds) / (Math.hypot(x, y) || 1);
    return { x: K.clamp(hero.x + x * stride, 24, K.W - 24), y: K.clamp(hero.y + y * stride, 80, K.H - 30) };
  }

  /** @param {Point} way */
  function danger(way) {
    let sum = 0;
    for (const seconds of [0.04, 0.1, 0.17, 0.25, 0.35]) {
      const there = after(way, Math.min(seconds, BEAT * 1.5));
      for (const { x, y, vx, vy, r } of threats) {
        sum += Math.max(0, r + 28 - K.distance(there, { x: x + vx * seconds, y: y + vy * seconds })) / seconds;
      }
    }
    return sum;
  }

  const costs = WAYS.map((way) => 2 * danger(way) + Math.max(30, K.distance(after(way, BEAT), goal)) + (way === going ? 0 : 15));
  going = WAYS[costs.indexOf(Math.min(...costs))];
  return [...bot.arrows(going.x, going.y), ...(danger(going) > 300 ? ["KeyX"] : [])]; // X is the bomb.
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
