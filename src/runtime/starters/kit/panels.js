// Draws the nine-slice frames of `THEME.atlases.panels` at any size.
"use strict";
{
  /** @typedef {{border: number, scale?: number, text?: string}} NineSlice */

  const MAX_KEPT = 64;
  /** @type {Map<string, HTMLCanvasElement>} */
  const kept = new Map();

  /**
   * Along one side: where each piece lies in the frame, and where it goes. The corners stay, and
   * the middle repeats a whole number of times. Whole pixels leave no seams.
   * @param {number} source The frame's length.
   * @param {number} border
   * @param {number} target The box's length, in the screen's pixels.
   * @param {number} zoom
   * @returns {[number, number, number, number][]}
   */
  function pieces(source, border, target, zoom) {
    const [corner, middle] = [Math.round(border * zoom), source - 2 * border];
    const span = Math.max(target - 2 * corner, 0);
    const count = Math.max(Math.round(span / (middle * zoom)), 1);
    /** @param {number} index */
    const at = (index) => corner + Math.round((span * index) / count);
    /** @type {[number, number, number, number][]} */
    const repeats = Array.from({ length: count }, (_, n) => [border, middle, at(n), at(n + 1) - at(n)]);
    return [[0, border, 0, corner], ...repeats, [source - border, border, target - corner, corner]];
  }

  /** @param {string} name @param {NineSlice} slice @param {number} width @param {number} height */
  function painted(name, { border, scale = 1 }, width, height) {
    const { frame } = K.atlases.panels.frames[name];
    const canvas = Object.assign(document.createElement("canvas"), { width, height });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.imageSmoothingEnabled = !K.atlases.panels.pixel;
    const zoom = Math.min(scale * K.scale, Math.min(width, height) / (2 * border));
    for (const [top, tall, y, h] of pieces(frame.h, border, height, zoom)) {
      for (const [left, wide, x, w] of pieces(frame.w, border, width, zoom)) {
        context.drawImage(K.sheets.panels, frame.x + left, frame.y + top, wide, tall, x, y, w, h);
      }
    }
    return canvas;
  }

  /**
   * Fills a box with a frame: panel, card, card-active, bar, button, or button-hover, -active or
   * -disabled. Returns a colour that can be read on it, or nothing if the theme has no such frame.
   * @param {string} name
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   * @returns {string | undefined}
   */
  K.nineSlice = (name, x, y, width, height) => {
    /** @type {NineSlice | undefined} */
    const slice = K.atlases.panels?.slices?.[name];
    if (!slice) return undefined;
    const [across, down] = [Math.round(width * K.scale), Math.round(height * K.scale)];
    if (across > 0 && down > 0) {
      const key = `${name}/${across}/${down}/${K.scale}`;
      const canvas = kept.get(key) ?? painted(name, slice, across, down);
      kept.delete(key);
      kept.set(key, canvas);
      if (kept.size > MAX_KEPT) kept.delete([...kept.keys()][0]);
      K.g.drawImage(canvas, x, y, across / K.scale, down / K.scale);
    }
    return slice.text || THEME.palette.light;
  };
}
