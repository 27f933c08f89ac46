// Builds a mix of towers where they see the most road, then upgrades them, and hurries each wave.
const LIKED = ["sharp", "rich", "lookout"]; // Upgrades, best first.
const PLAN = ["archer", "archer", "archer", "cannon", "frost", "sniper", "archer", "cannon", "sniper", "sniper"];
const BUILT_BEFORE_UPGRADES = 7;

/** @param {Point} cell */
function clickCell({ x, y }) {
  const { camera } = K;
  return bot.click(bot.onCanvas((x - camera.x) * camera.zoom, (y - camera.y) * camera.zoom, K.W, K.H));
}

/** The free cell from which a tower of this kind reaches the most road. @param {string} kind */
function bestCell(kind) {
  /** @type {{cells: Point[], road: Point[]}} */
  const { cells, road } = game;
  /** @param {Point} cell */
  const seen = (cell) => road.filter((part) => K.distance(part, cell) < range({ kind, rank: 1 })).length;
  return cells.filter(buildable).sort((a, b) => seen(b) - seen(a))[0];
}

function defend() {
  /** @type {(Point & {kind: string, rank: number})[]} */
  const towers = game.towers;
  const weak = towers.length >= BUILT_BEFORE_UPGRADES && towers.find(({ rank }) => rank < B.towers.maxLevel);
  // One click selects a tower, and the next upgrades it.
  if (weak && game.gold >= price(weak.kind, weak.rank)) return clickCell(weak);
  const kind = PLAN[towers.length % PLAN.length];
  const cell = !weak && game.gold >= price(kind) && bestCell(kind);
  if (cell) return kind === game.kind ? clickCell(cell) : bot.press(`Digit${Object.keys(TOWERS).indexOf(kind) + 1}`);
  return resting() || game.speed === 1 ? bot.press("KeyN") : bot.wait(0.25);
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
  return s.result ? null : defend();
};
