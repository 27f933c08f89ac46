// Search over copies of a game's state, and ways across a grid.

/** Yielded by work that takes no game time, so that a long search is not taken for a hang. */
const THINKING = Object.freeze({});
const STATES_A_TURN = 50;
const MAX_GRID_CELLS = 250_000;
const MAX_NEEDLESS_CALLS = 1000;

/** A helper cannot get on. The game may be the cause as well as the player. */
class DeadEnd extends Error {}

const needless = { frame: -1, calls: 0 };

/**
 * For a helper that ends without taking a frame. A loop round it would never let the game go on.
 * @param {string} helper
 */
function noteNeedlessCall(helper) {
  needless.calls = needless.frame === driver.frame ? needless.calls + 1 : 1;
  needless.frame = driver.frame;
  if (needless.calls < MAX_NEEDLESS_CALLS) return;
  throw new DeadEnd(`${helper} is called again and again with its goal already met, and the game has not moved on.`);
}

/** @param {any} value @param {Map<object, object>} copies @returns {any} */
function deepCopy(value, copies = new Map()) {
  if (!value || typeof value !== "object" || Object.isFrozen(value) || value instanceof EventTarget) return value;
  if (copies.has(value)) return copies.get(value);
  if (ArrayBuffer.isView(value) || value instanceof Date) return structuredClone(value);
  const kind = Object.getPrototypeOf(value);
  const copy = Array.isArray(value) ? [] : value instanceof Map ? new Map() : value instanceof Set ? new Set()
    : kind === Object.prototype ? {} : Object.create(kind);
  copies.set(value, copy);
  if (Array.isArray(value)) for (const item of value) copy.push(deepCopy(item, copies));
  else if (value instanceof Map) for (const [key, item] of value) copy.set(deepCopy(key, copies), deepCopy(item, copies));
  else if (value instanceof Set) for (const item of value) copy.add(deepCopy(item, copies));
  else for (const name of Object.keys(value)) copy[name] = deepCopy(value[name], copies);
  return copy;
}

/** @template {{rank: number, order: number}} Item */
class Queue {
  /** @type {Item[]} A binary heap. Among equals the oldest comes first. */
  items = [];

  /** @param {number} a @param {number} b */
  #swapIfBefore(a, b) {
    const [one, other] = [this.items[a], this.items[b]];
    if (!one || (one.rank - other.rank || one.order - other.order) >= 0) return false;
    [this.items[a], this.items[b]] = [other, one];
    return true;
  }

  /** @param {Item} item */
  add(item) {
    let at = this.items.push(item) - 1;
    while (at && this.#swapIfBefore(at, (at - 1) >> 1)) at = (at - 1) >> 1;
  }

  take() {
    const [first, last] = [this.items[0], this.items.pop()];
    if (!last || !this.items.length) return first;
    this.items[0] = last;
    for (let at = 0; ; ) {
      const [left, right] = [this.items[2 * at + 1], this.items[2 * at + 2]];
      const child = 2 * at + (right && (right.rank - left.rank || right.order - left.order) < 0 ? 2 : 1);
      if (!this.#swapIfBefore(child, at)) return first;
      at = child;
    }
  }
}

/** @param {string} _ @param {unknown} value */
const withCollections = (_, value) => (value instanceof Set || value instanceof Map ? [...value] : value);

/**
 * Each copy carries the game's chance with it, so a plan holds even where the rules throw dice.
 * @template State, Move
 * @param {Search<State, Move>} search
 * @returns {Steps<Move[]>}
 */
function* searchStates({ start, moves, step, goal, key, distance, copy = deepCopy, limit = 200_000 }) {
  /** @typedef {{state?: State, chance: number, rank: number, order: number, move?: Move, from?: Node}} Node */
  const keyOf = (/** @type {State} */ state) => {
    const value = key ? key(state) : state;
    return typeof value === "object" ? JSON.stringify(value, withCollections) : value;
  };
  if (goal(start)) {
    noteNeedlessCall("bot.search");
    return [];
  }
  /** @type {Queue<Node>} */
  const open = new Queue();
  open.add({ state: copy(start), chance: driver.gameChance, rank: 0, order: 0 });
  const seen = new Set([keyOf(start)]);
  for (let from, turns = 1; (from = open.take()); turns++) {
    const before = /** @type {State} */ (from.state);
    delete from.state; // Only the way here is needed from now on.
    for (const move of typeof moves === "function" ? moves(before) : moves) {
      const copied = copy(before);
      const [result, chance] = world.aside(() => [step(copied, move), world.chance()], from.chance);
      if (result === false) continue;
      const state = result && typeof result === "object" ? result : copied;
      /** @type {Node} */
      const node = { state, chance, move, from, order: seen.size, rank: 0 };
      if (goal(state)) {
        const found = [];
        for (let at = node; at.from; at = at.from) found.push(/** @type {Move} */ (at.move));
        return found.reverse();
      }
      if (seen.size === seen.add(keyOf(state)).size) continue;
      node.rank = distance?.(state) ?? 0;
      open.add(node);
    }
    if (seen.size > limit) throw new DeadEnd(`bot.search gave up after ${limit} states. Give it a coarser key, or a distance.`);
    if (turns % STATES_A_TURN === 0) yield THINKING;
  }
  throw new DeadEnd(`bot.search tried all ${seen.size} states that it could reach, and none is the goal.`);
}

/** @type {Bot["path"]} */
function findPath(from, to, open) {
  /** @typedef {{x: number, y: number, from?: Cell}} Cell */
  /** @type {Map<string, Cell>} A map is walked in the order that it grows, so it is the queue too. */
  const cells = new Map([[`${from.x},${from.y}`, { x: from.x, y: from.y }]]);
  for (const cell of cells.values()) {
    if (cell.x === to.x && cell.y === to.y) {
      const way = [];
      for (let at = cell; at.from; at = at.from) way.push({ x: at.x, y: at.y });
      return way.reverse();
    }
    if (cells.size > MAX_GRID_CELLS) break;
    for (const [across, down] of [[1, 0], [-1, 0], [0, 1], [0, -1]]) {
      const [x, y] = [cell.x + across, cell.y + down];
      const allowed = () => (x === to.x && y === to.y) || open(x, y);
      if (!cells.has(`${x},${y}`) && allowed()) cells.set(`${x},${y}`, { x, y, from: cell });
    }
  }
  return null;
}
