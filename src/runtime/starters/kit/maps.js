// Draws a map that was imported from Tiled or LDtk, and answers what is where in it.
"use strict";
{
  /**
   * @typedef {{x: number, y: number, w: number, h: number}} Box
   * @typedef {Box & {name: string, type: string, angle: number, tile?: number, flips: number,
   *   visible: boolean, properties: Record<string, any>}} MapObject
   * @typedef {object} Grid
   * @property {{w: number, h: number}} size
   * @property {number[][]} cells
   * @property {number[]} start
   * @property {Record<number, string>} [names]
   * @typedef {object} Layer
   * @property {string} name
   * @property {number} x
   * @property {number} y
   * @property {boolean} visible
   * @property {number} opacity
   * @property {{x: number, y: number}} parallax
   * @property {boolean[]} repeat
   * @property {Grid} [grid]
   * @property {number[][]} tiles Left, top, tile, flips and perhaps opacity.
   * @property {MapObject[]} objects
   * @typedef {object} TileMap
   * @property {Box} bounds
   * @property {string} orientation
   * @property {string} [background]
   * @property {{x: number, y: number}} parallax_origin
   * @property {Record<number, {name: string, type?: string, properties?: object}>} tiles
   * @property {Layer[]} layers
   */

  const [MIRROR, FLIP, TRANSPOSE, TURN_60, TURN_120] = [1, 2, 4, 8, 16];
  const BAND = 128;
  /** @type {CanvasRenderingContext2D} */
  const g = K.g;
  /** @type {WeakMap<Layer, Map<string, number[]>>} The tiles that touch each square of the map. */
  const indexes = new WeakMap();

  /**
   * @param {string} name Of a NAME.map.json in THEME.atlases.
   * @param {number} [scale] World units for each pixel of the map.
   */
  K.map = (name, scale = 1) => {
    const atlas = K.atlases[name];
    if (!atlas?.map) throw new Error(`No map "${name}" has been loaded from THEME.atlases.`);
    /** @type {TileMap} */
    const map = atlas.map;
    /** @template {Box} T @param {T} box @returns {T} */
    const scaled = (box) => {
      return { ...box, x: box.x * scale, y: box.y * scale, w: box.w * scale, h: box.h * scale };
    };

    /** @param {string} wanted */
    function layer(wanted) {
      const found = map.layers.find((each) => each.name === wanted);
      if (found) return found;
      throw new Error(`No layer "${wanted}" in "${name}": ${map.layers.map((each) => each.name)}`);
    }

    /** @param {number} tile @returns {string} */
    function frameOf(tile) {
      /** @type {{frames: string[], times: number[]} | undefined} */
      const clip = atlas.clips[map.tiles[tile].name];
      if (!clip) return map.tiles[tile].name;
      let left = (K.time * 1000) % clip.times.reduce((sum, time) => sum + time);
      return clip.frames[Math.max(0, clip.times.findIndex((time) => (left -= time) < 0))];
    }

    /** @param {number} tile @param {number} flips */
    function sizeOf(tile, flips) {
      const { w, h } = atlas.frames[frameOf(tile)].sourceSize;
      return flips & TRANSPOSE ? [h, w] : [w, h];
    }

    /** @param {number} tile @param {number} flips @param {Box} box */
    function paint(tile, flips, { x, y, w, h }) {
      if (!flips) return K.drawFrame(name, frameOf(tile), x, y, w, h);
      g.save();
      g.translate(x + w / 2, y + h / 2);
      g.rotate((((flips & TURN_60 ? 1 : 0) + (flips & TURN_120 ? 2 : 0)) * Math.PI) / 3);
      g.scale(flips & MIRROR ? -1 : 1, flips & FLIP ? -1 : 1);
      if (flips & TRANSPOSE) g.transform(0, 1, 1, 0, 0, 0);
      const [across, down] = flips & TRANSPOSE ? [h, w] : [w, h];
      K.drawFrame(name, frameOf(tile), -across / 2, -down / 2, across, down);
      g.restore();
    }

    /** @param {Box} box */
    function squares({ x, y, w, h }) {
      const keys = [];
      for (let row = Math.floor(y / BAND); row * BAND < y + h; row++) {
        for (let at = Math.floor(x / BAND); at * BAND < x + w; at++) keys.push(`${at},${row}`);
      }
      return keys;
    }

    /** In the order of drawing. @param {Layer} each @param {Box} view */
    function tilesIn(each, view) {
      const index = indexes.get(each) ?? new Map();
      if (!indexes.has(each)) {
        indexes.set(each, index);
        each.tiles.forEach(([x, y, tile, flips], at) => {
          const [w, h] = sizeOf(tile, flips);
          for (const key of squares({ x, y, w, h })) {
            if (!index.get(key)?.push(at)) index.set(key, [at]);
          }
        });
      }
      const found = new Set(squares(view).flatMap((key) => index.get(key) ?? []));
      return [...found].sort((a, b) => a - b).map((at) => each.tiles[at]);
    }

    /**
     * Each tile's edges go on whole pixels of the screen, or seams would show between them.
     * @param {Layer} each
     * @param {Box} view
     */
    function drawTiles(each, view) {
      const [{ a, b, d, e, f }, alpha] = [g.getTransform(), g.globalAlpha];
      /** @type {(at: number, by: number, from: number) => number} */
      const snapped = (at, by, from) => (b ? at : (Math.round(at * by + from) - from) / by);
      for (const [left, top, tile, flips, opacity = 1] of tilesIn(each, view)) {
        const [w, h] = sizeOf(tile, flips);
        const [x, y] = [snapped(left, a, e), snapped(top, d, f)];
        g.globalAlpha = alpha * opacity;
        paint(tile, flips, { x, y, w: snapped(left + w, a, e) - x, h: snapped(top + h, d, f) - y });
      }
      g.globalAlpha = alpha;
    }

    /** @param {MapObject} object */
    function drawObject({ tile, flips, angle, x, y, w, h }) {
      if (!tile) return;
      g.save();
      g.translate(x, y);
      g.rotate((angle * Math.PI) / 180);
      paint(tile, flips, { x: 0, y: 0, w, h });
      g.restore();
    }

    /** What the canvas shows, in the units that it now draws in. */
    function visible() {
      const { width, height } = g.canvas;
      const back = g.getTransform().inverse();
      const screen = [0, width].flatMap((x) => [0, height].map((y) => ({ x, y })));
      const corners = screen.map((corner) => back.transformPoint(corner));
      const [xs, ys] = [corners.map((each) => each.x), corners.map((each) => each.y)];
      const [x, y] = [Math.min(...xs), Math.min(...ys)];
      return { x, y, w: Math.max(...xs) - x, h: Math.max(...ys) - y };
    }

    /** @type {(at: number, step: number, from: number, span: number, on: boolean) => number[]} */
    const copies = (at, step, from, length, repeats) => {
      const first = at + Math.floor((from - at) / step) * step;
      const count = Math.ceil(length / step) + 1;
      return repeats ? Array.from({ length: count }, (_, n) => first + n * step) : [at];
    };

    /** @param {Layer} each @param {string[]} except */
    function drawLayer(each, except) {
      g.save();
      g.scale(scale, scale);
      const { x, y, w, h } = visible();
      const [dx, dy] = [x + w / 2 - map.parallax_origin.x, y + h / 2 - map.parallax_origin.y];
      g.translate(dx * (1 - each.parallax.x), dy * (1 - each.parallax.y));
      g.globalAlpha *= each.opacity;
      const view = visible();
      drawTiles(each, view);
      for (const object of each.objects) {
        if (!object.tile || !object.visible || except.includes(object.type)) continue;
        for (const top of copies(object.y, object.h, view.y, view.h, each.repeat[1])) {
          for (const left of copies(object.x, object.w, view.x, view.w, each.repeat[0])) {
            drawObject({ ...object, x: left, y: top });
          }
        }
      }
      g.restore();
    }

    return {
      data: map,
      bounds: scaled(map.bounds),
      layer,
      /** Draws one of `objects`, wherever the game has moved it. */
      drawObject,

      /**
       * @param {object} [options]
       * @param {string[]} [options.layers] By default all that are visible, over the background.
       * @param {string[]} [options.except] Types of objects that the game draws itself.
       * @param {boolean} [options.smooth] By default, pixels stay crisp where they are enlarged.
       */
      draw({ layers, except = [], smooth = scale * K.camera.zoom < 1 } = {}) {
        g.save();
        g.imageSmoothingEnabled = smooth;
        if (!layers && map.background) {
          const { x, y, w, h } = scaled(map.bounds);
          g.fillStyle = map.background;
          g.fillRect(x, y, w, h);
        }
        const chosen = layers?.map(layer) ?? map.layers.filter((each) => each.visible);
        for (const each of chosen) drawLayer(each, except);
        g.restore();
      },

      /** Copies in world units: of those with this type or name, or all. @param {string} [kind] */
      objects(kind) {
        const all = map.layers.flatMap((each) => each.objects);
        const found = all.filter((each) => !kind || each.type === kind || each.name === kind);
        return found.map((each) => {
          const copy = scaled(JSON.parse(JSON.stringify(each)));
          copy.points &&= copy.points.map((/** @type {number[]} */ p) => p.map((n) => n * scale));
          return /** @type {MapObject} */ (copy);
        });
      },

      /**
       * What is at a point of a layer: a tile's number, type and properties, or an IntGrid's value
       * and its name as `type`. It is null for an empty cell.
       * @param {string} wanted
       * @param {number} x
       * @param {number} y
       */
      at(wanted, x, y) {
        const { grid, x: left, y: top } = layer(wanted);
        if (!grid || map.orientation !== "orthogonal") {
          throw new Error(`The layer "${wanted}" of "${name}" has no grid of square cells.`);
        }
        const column = Math.floor((x / scale - left) / grid.size.w) - grid.start[0];
        const row = Math.floor((y / scale - top) / grid.size.h) - grid.start[1];
        const value = grid.cells[row]?.[column];
        if (!value) return null;
        const about = grid.names ? { type: grid.names[value], properties: {} } : map.tiles[value];
        const { type = "", properties = {} } = about;
        return { value, type, properties };
      },
    };
  };
}
