// A look at the game, far cheaper than a screenshot: a fingerprint, a tiny sketch, and the text.

const CELLS = 16;
const SAMPLES = 4;
const copyPens = [];
let lastSeen = [];

function newPen() {
  return document.createElement("canvas").getContext("2d", { willReadFrequently: true });
}
const cellPen = newPen();

function prepare(pen, width, height) {
  if (pen.canvas.width === width && pen.canvas.height === height) ownPen.clearRect.call(pen, 0, 0, width, height);
  else Object.assign(pen.canvas, { width, height });
  pen.imageSmoothingEnabled = false;
}

/** A canvas's pixels, at half size when it is large. A tainted or empty canvas gives none. */
function readCanvas(canvas, index) {
  if (!canvas.width || !canvas.height) return null;
  const shrink = Math.max(canvas.width * canvas.height > 1e5 ? 2 : 1, canvas.width / 800, canvas.height / 800);
  const [width, height] = [canvas.width, canvas.height].map((side) => Math.ceil(side / shrink));
  const pen = (copyPens[index] ??= newPen());
  prepare(pen, width, height);
  try {
    ownPen.drawImage.call(pen, pictureOf(canvas), 0, 0, width, height);
    const pixels = new Int32Array(pen.getImageData(0, 0, width, height).data.buffer);
    return { ...hashPixels(pixels, width, height), values: pixels, copy: pen.canvas };
  } catch {
    copyPens[index] = null;
    return null;
  }
}

/** Less the rim: after a clear that is off by half a pixel, it depends on when Chromium flushed. */
function hashPixels(pixels, width, height) {
  const rim = Math.min(width, height) > 64 ? 1 : 0;
  const first = pixels[rim * width + rim];
  let [hash, varied] = [0, 0];
  for (let y = rim; y < height - rim; y++) {
    for (let at = y * width + rim, end = (y + 1) * width - rim; at < end; at++) {
      hash = (Math.imul(hash ^ pixels[at], 16777619) + (hash >>> 15)) | 0;
      varied |= pixels[at] ^ first;
    }
  }
  return { hash, flat: varied ? null : first };
}

/** The last look, roughly: backgrounds and canvases in the order of the page. */
function sketch(pen, width, height) {
  prepare(pen, width, height);
  pen.setTransform(width / view.width(), 0, 0, height / view.height(), 0, 0);
  const sides = (box) => [box.left, box.top, box.right - box.left, box.bottom - box.top];
  for (const { element, style, box, whole, pixels } of lastSeen) {
    if (opacityOf(style.backgroundColor) > 0) {
      pen.fillStyle = style.backgroundColor;
      ownPen.fillRect.call(pen, ...sides(element === document.body ? viewBox() : box));
    }
    if (pixels) ownPen.drawImage.call(pen, pixels.copy, ...sides(whole));
  }
  pen.resetTransform();
  return pen.getImageData(0, 0, width, height);
}

/** The mean brightness of each cell of a coarse grid, as hexadecimal. */
function cells() {
  const { data, width } = sketch(cellPen, CELLS * SAMPLES, CELLS * SAMPLES);
  const sums = new Array(CELLS * CELLS).fill(0);
  for (let at = 0; at < width * width; at++) {
    const cell = Math.floor(at / width / SAMPLES) * CELLS + Math.floor(at % width / SAMPLES);
    sums[cell] += data[4 * at] + data[4 * at + 1] + data[4 * at + 2];
  }
  return sums.map((sum) => Math.round(sum / 3 / SAMPLES ** 2).toString(16).padStart(2, "0")).join("");
}

const childFrames = (elements) => elements.filter(({ element }) =>
  /^i?frame$/.test(element.localName) && element.contentDocument && element.contentWindow.__playloom);

function look() {
  const { elements, ...seen } = survey();
  let stage = null;
  elements.filter(({ element }) => element.localName === "canvas").forEach((item, index) => {
    item.pixels = readCanvas(item.element, index);
    seen.hash = mix(seen.hash, item.pixels?.hash ?? 0);
    if (!stage || area(item.box) >= area(stage.box)) stage = item;
  });
  stage = stage && (panelOver(stage, elements) ?? stage);
  lastSeen = elements;
  const shown = stage && overlap(stage.box, viewBox());
  const sight = {
    ...seen,
    cells: cells(),
    stage: shown && area(shown) > 150 * 100 ? shown : null,
    stageHash: stage?.pixels?.hash ?? 0,
    flat: stage && takesInput(stage) ? stage.pixels?.flat ?? null : null,
    scene: childFrames(elements).length ? null : sceneOf(elements, stage),
    wipes: wipesOf(elements.map(({ element }) => element)),
    listens: [...listenedKinds],
    idle: !timers.size && !frameRequests.size && !hasWorkers
      && !document.getAnimations().some(({ playState }) => playState === "running"),
    dialogs: dialogs.said.splice(0),
    brokenPictures: [...brokenPictures],
  };
  for (const frame of childFrames(elements)) addFrame(sight, frame);
  return sight;
}

/** A game's own canvas, where a larger one behind it is only the page's background. */
function panelOver(backdrop, elements) {
  return elements.find((item) => item.pixels && item !== backdrop && backdrop.floating
    && area(backdrop.box) > area(viewBox()) * 0.9 && area(item.box) > area(viewBox()) / 8
    && area(item.box) < area(backdrop.box) && isAmid(item, backdrop) && takesInput(item)
    && (opacityOf(item.style.backgroundColor) === 1 || item.pixels.values[0] >>> 24 === 255));
}

/** A canvas that lies behind the page or lets clicks through is decoration. */
function takesInput({ element, box }) {
  const { x, y } = middleOf(overlap(box, viewBox()));
  return area(box) > 200 * 150 && document.elementFromPoint(x, y) === element;
}

function addFrame(sight, { element, whole, box }) {
  const inner = element.contentWindow.__playloom.look();
  const moved = (item) => ({ ...item, x: Math.round(item.x + whole.left), y: Math.round(item.y + whole.top) });
  const movedBox = ({ left, top, right, bottom }) => ({
    left: left + whole.left, top: top + whole.top, right: right + whole.left, bottom: bottom + whole.top,
  });
  for (const button of inner.buttons) button.box = movedBox(button.box);
  for (const name of ["texts", "buttons", "fields"]) sight[name].push(...inner[name].map(moved));
  for (const name of ["listens", "dialogs", "brokenPictures"]) sight[name].push(...inner[name]);
  sight.hash = mix(sight.hash, inner.hash);
  sight.idle &&= inner.idle;
  sight.stage ??= overlap(box, viewBox());
}
