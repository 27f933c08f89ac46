// The `bot` that players use. Each generator yields what to hold, one frame at a time.

const TAP_FRAMES = 3;
const LABEL_SECONDS = 10;
const STEP_SECONDS = 5;
const MAX_NOTES = 8;

/** It counts its own frames, so a hold that begins late is as long. @param {Choice} inputs @param {number} count @returns {Steps} */
function* holdFor(inputs, count) {
  for (let left = Math.max(Math.round(count), 1); left > 0; left--) yield inputs;
}

/** @param {Target} target @returns {Steps<Point>} */
function* placeOf(target) {
  if (target instanceof Element) {
    target.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const box = target.getBoundingClientRect();
    if (!box.width && !box.height) throw new DeadEnd(`The <${target.localName}> to click is not shown.`);
    return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
  }
  if (typeof target !== "string") return { x: target?.x, y: target?.y };
  for (const end = helpers.time + LABEL_SECONDS; helpers.time < end; yield* holdFor(null, 6)) {
    world.revealInPane(target);
    const found = world.locate(target);
    if (found && !found.cover) return { x: found.x, y: found.y };
  }
  throw new DeadEnd(`"${target}" is not there to click. The screen says: ${world.texts().join(" | ").slice(0, 300)}`);
}

/** @type {Bot} */
const helpers = {
  get state() {
    return driver.state;
  },
  get frame() {
    return driver.frame;
  },
  get time() {
    return driver.frame / 60;
  },

  wait: (seconds) => holdFor(null, seconds * 60),
  hold: (inputs, seconds) => holdFor(inputs, seconds * 60),

  *press(...keys) {
    yield* holdFor(keys.flat(), TAP_FRAMES);
    yield* holdFor(null, TAP_FRAMES);
  },

  *type(text) {
    for (const letter of text) yield* helpers.press(...(/[A-Z]/.test(letter) ? ["Shift"] : []), letter);
  },

  *until(done, inputs, seconds = 60) {
    for (const end = helpers.time + seconds; !done(driver.state); ) {
      if (helpers.time >= end) throw new DeadEnd(`bot.until waited ${seconds} s for ${String(done).slice(0, 200)}`);
      yield typeof inputs === "function" ? inputs(driver.state) : inputs;
    }
    noteNeedlessCall("bot.until");
  },

  *click(target, button) {
    const pointer = yield* placeOf(target);
    yield { pointer };
    yield* holdFor({ pointer: { ...pointer, down: true, button } }, TAP_FRAMES);
    yield* holdFor({ pointer }, TAP_FRAMES);
  },

  *drag(from, to, seconds = 0.2) {
    const start = yield* placeOf(from);
    yield { pointer: start };
    yield* holdFor({ pointer: { ...start, down: true } }, TAP_FRAMES);
    const [end, parts] = [yield* placeOf(to), Math.max(Math.round(seconds * 30), 2)];
    for (let part = 1; part <= parts; part++) {
      const [x, y] = [start.x + ((end.x - start.x) * part) / parts, start.y + ((end.y - start.y) * part) / parts];
      yield* holdFor({ pointer: { x, y, down: true } }, 2);
    }
    yield* holdFor({ pointer: end }, TAP_FRAMES);
  },

  *walk(at, to, open) {
    const { stage } = driver.state;
    const ended = () => driver.state.stage !== stage || driver.state.result;
    const here = () => ({ x: Math.round(at(driver.state).x), y: Math.round(at(driver.state).y) });
    while (!ended()) {
      const from = here();
      const way = findPath(from, to, open);
      if (!way) throw new DeadEnd(`bot.walk finds no way from ${from.x},${from.y} to ${to.x},${to.y}.`);
      if (!way.length) return noteNeedlessCall("bot.walk");
      const next = way[0];
      const keys = helpers.arrows(next.x - from.x, next.y - from.y);
      for (let frames = 0; !ended() && here().x === from.x && here().y === from.y; frames++) {
        if (frames > 60 && way.length === 1 && !open(to.x, to.y)) return; // It has bumped into its goal.
        if (frames > STEP_SECONDS * 60) throw new DeadEnd(`bot.walk cannot step from ${from.x},${from.y} to ${next.x},${next.y}.`);
        // Pressed afresh now and then, for a game that takes one step for each press.
        yield frames % 12 === 0 ? null : keys;
      }
    }
  },

  *search(search) {
    const moves = yield* searchStates(search);
    driver.plan = { stage: driver.state.stage };
    return moves;
  },

  path: findPath,
  copy: (value) => deepCopy(value),
  sees: (text) => world.texts().join(" ").toLowerCase().includes(text.toLowerCase()),

  arrows: (x, y = 0, slack = 0) => [
    ...(x < -slack ? ["ArrowLeft"] : x > slack ? ["ArrowRight"] : []),
    ...(y < -slack ? ["ArrowUp"] : y > slack ? ["ArrowDown"] : []),
  ],

  onCanvas(x, y, width, height) {
    const size = (/** @type {Element} */ canvas) => canvas.clientWidth * canvas.clientHeight;
    const [canvas] = [...document.querySelectorAll("canvas")].sort((a, b) => size(b) - size(a));
    if (!canvas) throw new Error("bot.onCanvas finds no canvas.");
    const box = canvas.getBoundingClientRect();
    return {
      x: box.left + (x / (width ?? canvas.width)) * box.width,
      y: box.top + (y / (height ?? canvas.height)) * box.height,
    };
  },

  log(...values) {
    const words = values.map((value) => (typeof value === "string" ? value : JSON.stringify(value)));
    driver.notes = [...driver.notes.slice(1 - MAX_NOTES), `${helpers.time.toFixed(1)} s: ${words.join(" ").slice(0, 200)}`];
  },
};
