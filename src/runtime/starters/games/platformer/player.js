// Tries keys on copies of the game until some get further unhurt, then presses those for real.
const LIKED = ["tough", "swift", "winged"]; // Upgrades, best first.
const MOVES = [["ArrowRight"], ["ArrowRight", "Space"], [], ["Space"], ["ArrowLeft"], ["ArrowLeft", "Space"]];
const BEAT = 8; // Frames for which a move is held.
const STRIDE = 500; // How much further each search must get.

/** @param {any} state A `game`, of which only what moves is copied. */
function copyGame(state) {
  const copy = { ...state, hero: { ...state.hero }, flags: [] };
  for (const list of ["foes", "ledges", "springs", "pickups"]) {
    copy[list] = state[list].map((/** @type {Point} */ thing) => ({ ...thing }));
  }
  return copy;
}

/** Plays a move on a copy. False if that costs a life. @param {any} copy @param {string[]} keys */
function tryMove(copy, keys, frames = BEAT) {
  const real = game;
  game = copy;
  try {
    K.rehearse(update, keys, frames, copy.keys);
  } finally {
    game = real;
  }
  copy.keys = keys;
  return copy.lives >= real.lives && copy.hero.y < copy.map.height;
}

/** @param {any} state */
const isSafe = (state) => state.hero.grounded && tryMove(copyGame(state), [], 5 * BEAT);

/** How far there is to go: to the boss and through its hits, then to the goal. @param {any} state */
function wayLeft({ hero, foes, goal }) {
  const boss = foes.find((/** @type {{letter: string}} */ foe) => FOES[foe.letter].boss);
  return boss ? Math.abs(boss.x - hero.x) + boss.hits * 2 * STRIDE : Math.abs(goal.x - hero.x);
}

/** @type {string[]} */
let held = [];

function* advance() {
  const near = (/** @type {Point} */ thing) => Math.abs(thing.x - game.hero.x) < STRIDE + 900;
  const start = { ...game, keys: held, foes: game.foes.filter(near), pickups: game.pickups.filter(near) };
  const enough = wayLeft(start) - STRIDE;
  /** @type {string[][]} */
  let moves = [["ArrowRight", "Space"], ["ArrowRight"]];
  try {
    moves = yield* bot.search({
      start,
      copy: copyGame,
      moves: (s) => [s.keys, ...MOVES.filter((keys) => keys !== s.keys)],
      step: tryMove,
      goal: (s) => s.over || (wayLeft(s) < enough && isSafe(s)),
      key: ({ hero, keys, clock, foes }) =>
        [hero.x / 20, hero.y / 24, hero.vy / 300, keys.includes("Space"), clock / 1.5, foes.length].map(Math.round).join(),
      distance: (s) => wayLeft(s) + s.clock * 60,
      limit: 10_000,
    });
  } catch (error) {
    bot.log(`Jumps blindly at x = ${Math.round(game.hero.x)}: ${error}`);
  }
  const expected = copyGame(start);
  for (held of moves) {
    tryMove(expected, held);
    yield* bot.until((s) => s.menu || s.result || game.over || game.clock > expected.clock - 0.001, held);
    if (game.over || K.distance(game.hero, expected.hero) > 1) return; // A late key: search again.
  }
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
  return s.result || game.over ? (held = []) : advance();
};
