// Loads a player, asks it before each frame what to hold, and notes its answers.

const THINKING_MS = 300;
const world = __playloom;

const driver = {
  /** @type {(state: any) => unknown} */
  player: () => null,
  /** @type {Iterator<unknown> | null} The steps that the player has begun. */
  steps: null,
  /** A generator function is run once, and any other function again whenever its steps end. */
  runsOnce: false,
  finished: false,
  /** @type {{stage: unknown} | null} Where the current steps last searched, and so follow a plan. */
  plan: null,
  /** Whether the player's own code is running, which tells whose fault a hang is. */
  choosing: false,
  frame: settings.frame,
  /** @type {any} */
  state: {},
  /** @type {Held} */
  held: settings.held,
  /** @type {Held[]} Not yet reported. */
  changes: [],
  /** @type {Held | null} Chosen, and waiting for its frame. */
  delayed: null,
  /** @type {Held | null} What was held before the last change. */
  previous: null,
  /** The frame for which the player has been asked. */
  asked: settings.asked,
  /** Whether the browser is to send the last change as real events. */
  wantsEvents: false,
  /** @type {string[]} */
  notes: [],
  /** @type {{message: string, stack: string, deadEnd: boolean} | null} */
  error: null,
  gameChance: 0,
  ownChance: settings.seed + 1,
};

/**
 * Runs the player's code with random numbers of its own. Timers that it sets off, as by trying the
 * game's rules on a copy, never fire: the replay would not have them.
 * @template T
 * @param {() => T} run
 */
function asPlayer(run) {
  const newest = world.lastTimer();
  driver.gameChance = world.chance();
  driver.choosing = true;
  try {
    return world.aside(() => {
      const result = run();
      driver.ownChance = world.chance();
      return result;
    }, driver.ownChance);
  } catch (error) {
    const deadEnd = error instanceof DeadEnd;
    const stack = String(/** @type {Error} */ (error)?.stack ?? "");
    driver.error = { message: deadEnd ? error.message : String(error), stack, deadEnd };
    return null;
  } finally {
    driver.choosing = false;
    if (world.lastTimer() > newest) for (const id of world.timers.keys()) if (id > newest) world.timers.delete(id);
  }
}

/** @param {any} value @returns {value is Iterator<unknown>} */
const areSteps = (value) => typeof value?.next === "function";

/** The player's answer for this frame. Steps that end at once take no frame. */
function nextChoice() {
  for (let fresh = false; !driver.finished; ) {
    if (!driver.steps) {
      if (fresh) break;
      const answer = driver.player.call(window, driver.state);
      if (!areSteps(answer)) return answer;
      [driver.steps, fresh] = [answer, true];
    }
    const { done, value } = driver.steps.next(driver.state);
    if (areSteps(value)) throw new Error("The player yields steps whole. Write `yield*` before a helper, not `yield`.");
    if (!done) return value;
    [driver.steps, driver.plan, driver.finished] = [null, null, driver.runsOnce];
  }
  return null;
}

/** @param {any} choice @returns {Held} */
function heldFor(choice) {
  const inputs = Array.isArray(choice) ? { keys: choice } : choice || {};
  if (typeof inputs.then === "function") throw new Error("A player cannot be async. Use a generator: function* and yield.");
  if (typeof inputs !== "object" || !(Array.isArray(inputs.keys ?? []) || inputs.keys instanceof Set)) {
    throw new Error(`The player gave ${JSON.stringify(choice)}, not inputs such as {keys: ["Space"]}.`);
  }
  const codes = [...(inputs.keys ?? [])].filter(Boolean).map((name) => {
    const known = Object.hasOwn(settings.keys, String(name).toLowerCase());
    if (!known) throw new Error(`${JSON.stringify(name)} is not a key. Use codes such as ArrowLeft, Space, KeyA, Digit1.`);
    return settings.keys[String(name).toLowerCase()][1];
  });
  const before = driver.held;
  const keys = [...new Set([...before.keys.filter((code) => codes.includes(code)), ...codes])];
  const held = { ...before, frame: driver.frame, keys, button: "none" };
  if (!inputs.pointer) return held;
  const { x = before.pointer?.[0], y = before.pointer?.[1], down, button } = inputs.pointer;
  if (!Number.isFinite(x) || !Number.isFinite(y)) throw new Error(`The player points at ${x}, ${y}.`);
  const within = (/** @type {number} */ value, /** @type {number} */ size) => Math.min(Math.max(Math.round(value), 0), size - 1);
  held.pointer = [within(x, world.view.width()), within(y, world.view.height())];
  held.button = down ? (button === "right" ? "right" : "left") : "none";
  if (!differ(held, before)) return held;
  held.scroll = [Math.round(world.view.scrollX()), Math.round(world.view.scrollY())];
  held.panes = world.panesAt(...held.pointer);
  return held;
}

/** @param {Held} a @param {Held} b */
const differ = (a, b) => a.button !== b.button || String(a.keys) !== String(b.keys) || String(a.pointer) !== String(b.pointer);

/**
 * How many frames late a less skilled player acts on a choice. It decides nothing meanwhile.
 * Letting go is never late, or a tap would become a hold, and one move of a puzzle two. Nor is
 * tapping the same thing again, which takes no new decision. A planned move is no reaction, but can slip.
 * @param {Held} held
 */
function lateness(held) {
  const before = driver.held;
  if (!settings.skill || !differ(held, keptOf(before, held))) return 0;
  const tapsOn = driver.previous && held.frame - before.frame <= TAP_FRAMES && !differ(before, keptOf(held, before));
  if (tapsOn && !differ(held, /** @type {Held} */ (driver.previous))) return 0;
  const { reaction, slips, slipFrames } = settings.skill;
  const isPlanned = driver.plan && driver.plan.stage === driver.state.stage;
  return (isPlanned ? 0 : Math.floor(Math.random() * (reaction + 1))) + (Math.random() < slips ? slipFrames : 0);
}

/** What is left of `before` when all that `after` lacks is let go. @param {Held} before @param {Held} after */
const keptOf = (before, after) => ({
  ...before,
  keys: before.keys.filter((code) => after.keys.includes(code)),
  button: before.button === after.button ? before.button : "none",
});

/** Asks the player, unless it is still acting on its last answer. False while it thinks. */
function choose() {
  if (driver.delayed) return true;
  const state = world.readState();
  driver.state = state ?? {};
  const answered = asPlayer(() => {
    let choice = nextChoice();
    for (const end = world.realNow() + THINKING_MS; choice === THINKING && world.realNow() < end; ) choice = nextChoice();
    if (choice === THINKING) return false;
    const held = heldFor(choice);
    if (differ(held, driver.held)) driver.delayed = { ...held, frame: held.frame + lateness(held) };
    return true;
  });
  return Boolean(answered) || (!state && waitsForState());
}

/** A player that trips over a state which is not there yet is asked afresh at the next frame. */
function waitsForState() {
  if (!driver.error?.message.startsWith("TypeError")) return false;
  const note = `it had no state to read, and threw ${driver.error.message}`.slice(0, 200);
  if (!driver.notes.at(-1)?.endsWith(note)) helpers.log(note);
  [driver.error, driver.steps] = [null, null];
  return true;
}

/** Sets the inputs for the next frame. False if that frame cannot be played yet. */
async function steer() {
  if (driver.error) return false;
  if (driver.asked < driver.frame) {
    if (!choose()) return false;
    driver.asked = driver.frame;
    const [before, chosen] = [driver.held, driver.delayed ?? driver.held];
    const isDue = chosen.frame <= driver.frame;
    const after = isDue ? chosen : { ...keptOf(before, chosen), frame: driver.frame };
    if (isDue) driver.delayed = null;
    if (differ(after, before)) {
      [driver.previous, driver.held] = [before, after];
      driver.changes.push(after);
      driver.wantsEvents = !(await deliver(before, after));
      if (driver.wantsEvents || world.isLeaving()) return false;
    }
  }
  driver.frame++;
  return true;
}

function takeReport() {
  const { choosing, error, finished, notes, wantsEvents } = driver;
  driver.wantsEvents = false;
  return { changes: driver.changes.splice(0), choosing, error, finished, notes, wantsEvents };
}

/**
 * Games often have a `player` of their own, which the script must not replace.
 * @param {(bot: Bot) => unknown} script Runs the player's file, and gives its own `player`, if any.
 */
function loadPlayer(script) {
  const page = /** @type {{player?: unknown}} */ (window);
  const [before, owned] = [page.player, Object.hasOwn(window, "player")];
  asPlayer(() => {
    const declared = script.call(window, helpers);
    const found = page.player === before ? declared : page.player;
    if (owned) page.player = before;
    else if (before !== undefined) delete page.player;
    if (typeof found !== "function" || found === before) throw new Error("The file defines no function window.player.");
    driver.player = /** @type {typeof driver.player} */ (found);
    driver.runsOnce = found.constructor.name === "GeneratorFunction";
  });
}

Object.defineProperty(window, "__player", {
  value: {
    load: loadPlayer,
    takeReport,
    /** @param {number} count @param {object} options */
    async play(count, options) {
      const result = await world.follow(count, options, steer);
      return { ...result, ...takeReport(), state: result.leaving ? null : world.describeState() };
    },
  },
});
