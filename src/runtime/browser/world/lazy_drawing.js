// Draws a game only when it is looked at, if it draws through `window.drawWhenSeen`.

/** Primes, so that no part of a blink or a cycle is always missed. A player's own run is not judged. */
const SAMPLED_TICKS = { blind: 29, replay: 11, player: Infinity };
const lazyDrawing = {
  /** @type {Function | undefined} */
  draw: undefined,
  /** @type {unknown[] | null} The arguments of a call that was put off. */
  owed: null,
  everyFrame: false,
  /** One unseen frame in so many is drawn too, so that a fault in the drawing shows. */
  sampled: SAMPLED_TICKS.blind,
  /** A person is watching, who would see the canvas emptied after a sample. */
  watched: false,
};

/**
 * Runs code that is no part of the rules. However often it runs, the game gets the same chance.
 * @template T
 * @param {() => T} run
 * @param {number} [state] Where its own random numbers start.
 */
function aside(run, state = mix(chanceState, clock.frame)) {
  const [chance, reads] = [chanceState, clock.reads];
  chanceState = state;
  try {
    return run();
  } finally {
    [chanceState, clock.reads] = [chance, reads];
  }
}

function drawOwed() {
  const { draw, owed } = lazyDrawing;
  lazyDrawing.owed = null;
  try {
    if (draw && owed) aside(() => draw(...owed));
  } catch (error) {
    reportError(error);
  }
}

/** Brings the screen up to date for a person. It then keeps its picture through unseen frames. */
function drawForWatcher() {
  lazyDrawing.watched = true;
  drawOwed();
  presentWebGL();
}

/** @param {unknown[]} values */
function drawWhenSeen(...values) {
  lazyDrawing.owed = values;
  if (frameIsSeen || lazyDrawing.everyFrame) return drawOwed();
  if (lazyDrawing.watched || (clock.frame >> 1) % lazyDrawing.sampled) return;
  forgetDrawing(wipedBy(drawOwed));
  lazyDrawing.owed = values;
}

Object.defineProperty(window, "drawWhenSeen", {
  configurable: true,
  get: () => lazyDrawing.draw && drawWhenSeen,
  set(draw) {
    lazyDrawing.draw = draw;
  },
});

// A game may learn where its buttons are by drawing them.
listen(window, "pointerdown", drawOwed);

/** @type {WeakMap<HTMLCanvasElement, number>} How often each had been wiped when it was emptied. */
const forgottenAt = new WeakMap();
/** @param {HTMLCanvasElement} canvas */
const wipeCount = (canvas) => drawings.get(canvas)?.wipes ?? 0;

/**
 * Returns a function that gives the canvases that were wiped at least so many times since now.
 * @returns {(times: number) => HTMLCanvasElement[]}
 */
function countWipes() {
  const before = [...drawnCanvases].map((canvas) => ({ canvas, wipes: wipeCount(canvas) }));
  return (times) =>
    before.filter(({ canvas, wipes }) => wipeCount(canvas) - wipes >= times).map(({ canvas }) => canvas);
}

/** @param {() => void} draw */
function wipedBy(draw) {
  const wiped = countWipes();
  draw();
  return wiped(1);
}

/**
 * Chromium paints what a canvas has queued when the page yields, which costs several times as much
 * as the game's own frame. Clearing the canvas drops the queue.
 * @param {HTMLCanvasElement[]} canvases
 */
function forgetDrawing(canvases) {
  for (const canvas of canvases) {
    const pen = canvas.isConnected && !canvasesInUse.has(canvas) && canvas.getContext("2d");
    if (!pen) continue;
    pen.save();
    pen.resetTransform();
    ownPen.clearRect.call(pen, 0, 0, canvas.width, canvas.height);
    pen.restore();
    forgottenAt.set(canvas, wipeCount(canvas));
  }
}

/** Whether a canvas was emptied here, and the game has not drawn it afresh since. */
const lacksDrawing = () => [...drawnCanvases].some((canvas) => forgottenAt.get(canvas) === wipeCount(canvas));
