// Tries keys on copies of the game until some get further unhurt, then presses those for real.
const LIKED = ["tough", "swift", "winged"]; // Upgrades, best first.
const MOVES = [["ArrowRight"], ["ArrowRight", "Space"], [], ["Space"], ["ArrowLeft"], ["ArrowLeft", "Space"]];
const BEAT = 8; // Frames for which a move is held.
const STRIDE = 500; // How much further each search must get.
/** @type {string[]} */
let held = [];
let slack = 0; // Frames by which keys have come late, as they do with slow reactions.

/** @param {any} state A `game`, of which only what moves is copied. */
function copyGame(state) {
  const copy = { ...state, hero: { ...state.hero }, flags: [] };
  for (const list of ["foes", "ledges", "springs", "pickups"]) {
    copy[list] = state[list].map((/** @type {Point} */ thing) => ({ ...thing }));
  }
  return copy;
}

/** Plays a move on a copy. False if that costs a life. @param {any} copy @param {string[]} keys */
function play(copy, keys, frames = BEAT) {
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
const isSafe = (state) => state.hero.grounded && play(copyGame(state), [], 5 * BEAT);

/** Whether a move would do no harm if it came late. @param {any} state @param {string[]} keys */
function mayBeLate(state, keys) {
  if (keys === state.keys) return true;
  const late = copyGame(state);
  const jumps = keys.includes("Space") && !state.keys.includes("Space");
  return play(late, state.keys, slack) && (!jumps || late.hero.coyote > 0.02) && play(late, keys, BEAT);
}

/** How far there is to go: to the boss and through its hits, then to the goal. @param {any} state */
function wayLeft({ hero, foes, goal }) {
  const boss = foes.find((/** @type {{letter: string}} */ foe) => FOES[foe.letter].boss);
  return boss ? Math.abs(boss.x - hero.x) + boss.hits * 2 * STRIDE : Math.abs(goal.x - hero.x);
}

/** @param {any} start @param {boolean} careful */
function plan(start, careful) {
  const enough = wayLeft(start) - STRIDE;
  return bot.search({
    start,
    copy: copyGame,
    moves: (s) => [s.keys, ...MOVES.filter((keys) => keys !== s.keys)],
    step: (s, keys) => (!careful || mayBeLate(s, keys)) && play(s, keys),
    goal: (s) => s.over || (wayLeft(s) < enough && isSafe(s)),
    key: ({ hero, keys, clock, foes }) =>
      [hero.x / 20, hero.y / 24, hero.vy / 300, keys.includes("Space"), clock / 1.5, foes.length].map(Math.round).join(),
    distance: (s) => wayLeft(s) + s.clock * 60,
    limit: 5000,
  });
}

function* advance() {
  const foes = game.foes.filter((/** @type {Point} */ foe) => Math.abs(foe.x - game.hero.x) < STRIDE + 900);
  const pickups = game.pickups.filter((/** @type {{letter: string}} */ { letter }) => PICKUPS[letter].power);
  const start = { ...game, keys: held, foes, pickups };
  /** @type {string[][] | undefined} */
  let moves;
  for (const careful of slack ? [true, false] : [false]) {
    try {
      moves ??= yield* plan(start, careful);
    } catch (error) {
      if (!careful) bot.log(`No way on from x = ${Math.round(game.hero.x)}: ${error}`);
    }
  }
  const expected = copyGame(start);
  for (held of moves ?? [MOVES[1], MOVES[0]]) {
    play(expected, held);
    const asked = bot.frame;
    yield held;
    slack = K.clamp(bot.frame - asked - 1, slack, BEAT);
    yield* bot.until((s) => s.menu || s.result || game.over || game.clock > expected.clock - 0.001, held);
    if (game.over || K.distance(game.hero, expected.hero) > 1) return; // It went otherwise: search again.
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
