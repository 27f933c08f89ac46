// Follows `window.gameState`: the stage, the result, and numbers that have gone wrong.

const AUDITED_TICKS = 10;
const MAX_AUDITED_VALUES = 1500;
const MAX_DECLARED_STAGES = 500;
const LIVES = /^(lives|hearts)(_?left)?$/i;

/** @typedef {Record<string, any>} GameState */
/** @typedef {{stage: string | null, result: string | null, lives: number | null, deaths: number | null}} Standing */

const progress = {
  /** Why the state could not be read, the last time. */
  problem: "",
  standing: "",
  declared: 0,
  /** In how many frames the game has asked for another. */
  looped: 0,
  /** @type {Map<string, boolean>} Whether each path was a proper number when it was first seen. */
  numbers: new Map(),
};

/** @returns {GameState | null} */
function readState() {
  const page = /** @type {{gameState?: unknown}} */ (window);
  try {
    const found = aside(() => (typeof page.gameState === "function" ? page.gameState() : page.gameState));
    const usable = found && typeof found === "object" && !(found instanceof Node);
    progress.problem = usable ? "" : "the game has no window.gameState that gives an object";
    return usable ? found : null;
  } catch (error) {
    progress.problem = `window.gameState throws ${error}`;
    return null;
  }
}

/** A getter may throw, or use chance. @param {GameState} part @param {string | number} name */
function partOf(part, name) {
  try {
    return aside(() => part[name]);
  } catch {
    return undefined;
  }
}

/**
 * What an endless game must reach, from `winAt: {score: 1000}`.
 * @param {GameState | null} exposed
 */
const goalOf = (exposed) => Object.entries(exposed?.winAt ?? {}).filter(([, least]) => typeof least === "number");

/** @param {GameState | null} exposed @returns {Standing} */
function standingOf(exposed) {
  const { stage, result, lives, deaths } = exposed ?? {};
  const goal = goalOf(exposed);
  const valueAt = (/** @type {string} */ path) => path.split(".").reduce((part, name) => part?.[name], exposed);
  const reached = goal.length > 0 && goal.every(([path, least]) => Number(valueAt(path)) >= least);
  return {
    stage: ["string", "number"].includes(typeof stage) && stage !== "" ? String(stage).slice(0, 80) : null,
    result: reached ? "won" : result === "won" || result === "lost" ? result : null,
    lives: Number.isSafeInteger(lives) ? lives : null,
    deaths: Number.isSafeInteger(deaths) ? deaths : null,
  };
}

/** The game's standing, if it has changed since the last call. */
function newStanding() {
  const exposed = readState();
  const standing = standingOf(exposed);
  const stages = Array.isArray(exposed?.stages) ? exposed.stages.slice(0, MAX_DECLARED_STAGES) : [];
  const [text, grew] = [JSON.stringify(standing), stages.length > progress.declared];
  if (text === progress.standing && !grew) return null;
  progress.standing = text;
  progress.declared = Math.max(progress.declared, stages.length);
  const names = grew ? stages.filter((/** @type {unknown} */ name) => typeof name !== "object") : [];
  return {
    ...standing,
    declared: names.map((/** @type {unknown} */ name) => String(name).slice(0, 80)),
    goal: goalOf(exposed).map((part) => part.join(" ")).join(" and "),
  };
}

/** Reports a number that turns NaN, and lives that run out without ending the game. */
function auditState() {
  const exposed = (clock.frame >> 1) % AUDITED_TICKS || !("gameState" in window) ? null : readState();
  if (!exposed) return;
  const stage = standingOf(exposed).stage;
  const report = (/** @type {string} */ code, /** @type {string} */ path, /** @type {string} */ what) => {
    progress.numbers.set(path, false);
    logClue(code, `\`${path}\` ${what}${stage === null ? "" : `, in the stage \`${stage}\``}.`, path, framesLeft);
  };
  /** @type {[string, GameState][]} */
  const queue = [["", exposed]];
  let budget = MAX_AUDITED_VALUES;
  for (const [prefix, part] of queue) {
    const listed = Array.isArray(part);
    for (const name of listed ? part.keys() : Object.keys(part)) {
      if (--budget < 0) return;
      const value = partOf(part, name);
      const isPart = value && typeof value === "object" && !(value instanceof Node) && !ArrayBuffer.isView(value);
      if (!isPart && typeof value !== "number") continue;
      const path = listed ? `${prefix}[]` : prefix ? `${prefix}.${name}` : String(name);
      if (isPart) queue.push([path, value]);
      else if (!progress.numbers.has(path)) progress.numbers.set(path, !Number.isNaN(value));
      else if (!progress.numbers.get(path)) continue;
      else if (Number.isNaN(value)) report("state-nan", path, "has turned NaN");
      // Some games count the last life as 0, and end at -1.
      else if (value < -1 && !exposed.result && !path.includes("[") && LIVES.test(String(name))) {
        report("negative-lives", path, `has fallen to ${value}, and the game goes on`);
      }
    }
  }
}

/** JSON of any value, however large or circular. @param {unknown} whole */
function describe(whole) {
  const seen = new Set();
  const plain = (/** @type {string} */ _, /** @type {unknown} */ value) => {
    if (typeof value === "number") return Number.isFinite(value) ? Math.round(value * 100) / 100 : String(value);
    if (typeof value === "bigint") return String(value);
    if (!value || typeof value !== "object") return value;
    if (seen.has(value) || seen.size > MAX_AUDITED_VALUES || value instanceof Node) return "…";
    seen.add(value);
    return Array.isArray(value) ? value : Object.fromEntries(Object.keys(value).map((name) => [name, partOf(value, name)]));
  };
  return aside(() => JSON.stringify(whole, plain)) ?? "";
}

/** The state for a report: short, and whole enough to tell whether it changes. */
function describeState() {
  const exposed = readState();
  if (!exposed) return { text: "", problem: progress.problem, hash: 0, detailed: false };
  const text = describe(exposed);
  const detailed = Object.keys(exposed).some((name) => !["stage", "stages", "result", "winAt"].includes(name));
  return { text: text.slice(0, 1200), problem: "", hash: mixText(0, text), detailed };
}

/**
 * Plays up to `count` frames. Stops early when the game's standing changes, when it takes long, or
 * when `steer`, which is awaited before each frame, gives false.
 * @param {number} count
 * @param {{seen?: boolean, forget?: boolean, everyFrame?: boolean}} options With `seen` the last frame
 *   is drawn. With `forget`, nobody will look before the game has drawn again.
 * @param {() => Promise<boolean>} [steer]
 */
async function follow(count, { seen, forget, everyFrame = false }, steer) {
  await finishLoading();
  dropPointerStyles();
  lazyDrawing.everyFrame = everyFrame;
  lazyDrawing.sampled = SAMPLED_TICKS[steer ? "player" : "replay"];
  const [deadline, wiped] = [real.now() + SLICE_MS, countWipes()];
  let [left, slow, standing] = [count, false, count ? null : newStanding()];
  while (left > 0 && !leaving && !standing && !slow && (!steer || (await steer())) && !leaving) {
    framesLeft = --left;
    await tick(Boolean(seen) && !left);
    progress.looped += Number(frameRequests.size > 0);
    standing = newStanding();
    slow = real.now() > deadline;
  }
  await finishLoading();
  framesLeft = null;
  if (forget && !standing && left < count && !lazyDrawing.draw) forgetDrawing(wiped(count - left));
  return { left, slow, standing, leaving };
}

// Chromium holds a pointer's move back until the next real frame, unless another event follows it.
// The playtester sends this one for that, and it is not for the game.
listen(window, "keyup", (/** @type {KeyboardEvent} */ event) => {
  if (event.code === "F24") event.stopImmediatePropagation();
});
