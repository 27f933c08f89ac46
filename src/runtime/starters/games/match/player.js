// Makes the swap that does most for the goals, and uses its hammers when moves run short.
const LIKED = ["spare", "gift", "smith"]; // Upgrades, best first.

/** @typedef {Point & {ice: boolean, crate: boolean, piece: any}} Cell */

/** What clearing these cells does for the goals, with all that special pieces take along. @param {Cell[]} cells */
function worthOf(cells) {
  const cleared = new Set(cells);
  for (const cell of cleared) {
    const blast = BLASTS[cell.piece?.special];
    if (blast) for (const other of game.cells) if (blast(cell, other)) cleared.add(other);
  }
  let worth = 0;
  for (const cell of new Set([...cleared, ...cells.flatMap(neighbours)])) if (cell.crate) worth += 3;
  for (const { ice, piece, y } of cleared) {
    const cascades = y / TILE / 20; // A low match stirs more of the board.
    worth += cascades + (ice ? 3 : 0) + (game.goals[piece?.kind] > 0 ? 1.5 : 0);
  }
  return worth;
}

/** @param {Cell[]} pair */
function worthOfSwap([a, b]) {
  if (combines(a, b)) return 10 + worthOf([a, b]);
  exchange(a, b);
  const matches = [a, b].map((cell) => matchedAt(cell)).filter(Boolean);
  const worth = worthOf(matches.flatMap(({ cells }) => cells)) + 7 * matches.filter(({ special }) => special).length;
  exchange(a, b);
  return worth;
}

/** @template T @param {T[]} options @param {(option: T) => number} worth */
const bestOf = (options, worth) =>
  options.map((option) => ({ option, worth: worth(option) })).sort((a, b) => b.worth - a.worth)[0].option;

/** @param {Point} cell */
const onScreen = ({ x, y }) => bot.onCanvas((x - K.camera.x) * K.camera.zoom, (y - K.camera.y) * K.camera.zoom, K.W, K.H);

function* move() {
  if (game.hammering) {
    return yield* bot.click(onScreen(bestOf(game.cells, (cell) => worthOf([cell, ...neighbours(cell)]))));
  }
  if (game.moves <= 2 && game.hammers) return yield* bot.press("KeyX");
  for (const cell of bestOf(findMoves(), worthOfSwap)) {
    yield* bot.hold({ pointer: { ...onScreen(cell), down: true } }, 0.05);
  }
  yield* bot.wait(0.05);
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
  return s.result || s.busy ? null : move();
};
