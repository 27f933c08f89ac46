// The game's picture without its HUD, so that a score or a frame cannot pass for the game.

/** The share of each side of the canvas in which a HUD or a frame lies. */
const HUD_MARGIN = 0.2;
const HUD_TEXT_REACH = 28;
const EDGE_LEVEL = 6;

/**
 * @typedef {{left: number, top: number, right: number, bottom: number}} Box
 * @typedef {{hash: number, values: Int32Array, copy: HTMLCanvasElement}} Pixels
 * @typedef {object} Shown An element, as the survey found it.
 * @property {Element} element
 * @property {CSSStyleDeclaration} style
 * @property {Box} box
 * @property {DOMRect} whole
 * @property {string} paint Its looks, apart from its place and text.
 * @property {Pixels | null} [pixels]
 */

/** @param {string} text */
const withoutNumbers = (text) => text.replace(/-?\d[\d.,]*/g, "");

/**
 * @param {Shown} item
 * @param {Shown} stage
 */
function isAmid(item, { box }) {
  const { x, y } = middleOf(item.box);
  const shares = [(x - box.left) / (box.right - box.left), (y - box.top) / (box.bottom - box.top)];
  return shares.every((share) => share > HUD_MARGIN && share < 1 - HUD_MARGIN);
}

/**
 * Marks the pixels under the words and numbers along the top and foot of a canvas. The marks are
 * coarse, so that they stay as they are when a number grows.
 * @param {Shown} stage
 * @param {HTMLCanvasElement} copy
 */
function hudOf(stage, { width, height }) {
  const [covered, { whole }] = [new Uint8Array(width * height), stage];
  let words = "";
  for (const { text, x, y } of canvasTexts(stage)) {
    const down = (y - whole.top) / whole.height;
    if ((down > HUD_MARGIN && down < 1 - HUD_MARGIN) || !/\d|\p{L}{2}/u.test(text)) continue;
    words += withoutNumbers(text);
    const [across, reach] = [(x - whole.left) / whole.width, (text.length * 8) / whole.width];
    const left = Math.max(Math.floor((across - reach) * 4) / 4, 0) * width;
    const right = Math.min(Math.ceil((across + reach) * 4) / 4, 1) * width;
    const [upper, lower] = [-HUD_TEXT_REACH, HUD_TEXT_REACH].map((offset) =>
      Math.round(((Math.round((y - whole.top) / 8) * 8 + offset) / whole.height) * height));
    for (let row = Math.max(upper, 0); row < Math.min(lower, height); row++) {
      covered.fill(1, row * width + left, row * width + right);
    }
  }
  return { covered, words };
}

/**
 * Whether anything stands out within `margin` of the sides. A gradient does not.
 * @param {Pixels} pixels
 * @param {Uint8Array} covered
 * @param {number} margin
 */
function hasEdges({ values, copy: { width, height } }, covered, margin) {
  const bytes = new Uint8Array(values.buffer);
  const [left, upper] = [width, height].map((side) => Math.ceil(side * margin) + 1);
  for (let y = upper; y < height - upper; y++) {
    for (let at = y * width + left; at < (y + 1) * width - left; at++) {
      const before = at - width - 1;
      if (values[at] === values[before] || covered[at] || covered[before]) continue;
      for (let part = 0; part < 4; part++) {
        if (Math.abs(bytes[4 * at + part] - bytes[4 * before + part]) > EDGE_LEVEL) return true;
      }
    }
  }
  return false;
}

/**
 * A fingerprint of all that is shown but the numbers of the HUD, and whether the canvas is bare.
 * @param {Shown[]} elements
 * @param {Shown | null} stage
 */
function sceneOf(elements, stage) {
  if (!stage?.pixels) return null;
  const { covered, words } = hudOf(stage, stage.pixels.copy);
  const { values } = stage.pixels;
  let hash = mixText(0, words);
  for (let at = 0; at < values.length; at++) if (!covered[at]) hash = mix(hash, values[at]);
  let overlaid = stage.style.pointerEvents === "none";
  for (const item of elements) {
    if (item === stage) continue;
    const [text, amid, { whole }] = [ownText(item.element), isAmid(item, stage), item];
    const isHud = !amid && (text || item.element.firstElementChild);
    const place = isHud ? [whole.top, whole.left >> 7] : [whole.top, whole.left, whole.width, whole.height];
    hash = mixText(hash, place.join() + (isHud ? withoutNumbers(text) : text) + item.paint);
    hash = mix(hash, item.pixels?.hash ?? 0);
    const isSmaller = area(item.box) < area(stage.box) / 2;
    overlaid ||= amid && (isSmaller || Boolean(text) || Boolean(item.pixels));
  }
  const bare = !overlaid && !hasEdges(stage.pixels, covered, HUD_MARGIN / 2);
  return { hash, bare };
}
