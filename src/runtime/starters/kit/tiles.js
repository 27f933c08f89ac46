// Draws a map of letters with a tileset, choosing each tile so that it joins its neighbours.
"use strict";
{
  /**
   * @typedef {object} Role
   * @property {"none" | "sides" | "corners" | "blob"} [rule]
   * @property {boolean} [solid]
   * @property {string[]} [behind] Roles that it joins, and runs on under.
   * @property {Record<string, string[]>} tiles For each mask of neighbours, its variants.
   * @typedef {{x: number, y: number, w: number, h: number}} Box
   * @typedef {object} TileAtlas
   * @property {Record<string, {frame: Box, spriteSourceSize: Box, sourceSize: Box}>} frames
   * @property {Record<string, {frames: string[], times: number[]}>} [clips]
   * @property {{size: {w: number, h: number}, roles: Record<string, Role>}} tileset
   * @property {number} [pixel]
   * @typedef {object} LetterGrid A `K.tilemap`, or anything else with letters in cells.
   * @property {(column: number, row: number) => string} get
   * @property {number} [width] With none, it has no end.
   * @property {number} [height]
   * @property {number} [size]
   * @typedef {string[] | string[][] | LetterGrid} TileMap
   * @typedef {object} Chunk
   * @property {string[][]} cells The tiles of each.
   * @property {string[]} clips Those of them that move.
   * @property {string} painted The frames and the size that `canvas` shows.
   * @property {HTMLCanvasElement} canvas
   */

  // Clockwise from above: neighbour n is the bit 1 << n of a mask.
  const AROUND = [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];
  const [SIDES, CORNERS] = [0b01010101, 0b10101010];
  const CHUNK = 4;
  const SPARE_CHUNKS = 24;

  /** @param {number} mask */
  const bits = (mask) => AROUND.filter((_, bit) => (mask >> bit) & 1).length;

  /**
   * A variant that depends on the place alone. The most alike mask stands in for one it lacks.
   * @param {Role} role
   * @param {number} mask
   * @param {number} column
   * @param {number} row
   * @returns {string | undefined}
   */
  function choose({ rule = "none", tiles }, mask, column, row) {
    const corners = (mask << 1) & ((mask >> 1) | (mask << 7)) & mask & CORNERS;
    const sides = mask & SIDES;
    const wanted = { none: 0, sides, corners, blob: sides | corners }[rule];
    let variants = tiles[wanted];
    if (!variants?.length) {
      /** @param {string} key */
      const unlike = (key) => bits((+key ^ wanted) & SIDES) * 5 + bits((+key ^ wanted) & CORNERS);
      const drawn = Object.keys(tiles).filter((key) => tiles[key].length);
      variants = tiles[drawn.sort((a, b) => unlike(a) - unlike(b))[0]];
    }
    const mixed = Math.imul(column, 0x27d4eb2d) ^ Math.imul(row, 0x165667b1);
    return variants?.[(Math.imul(mixed ^ (mixed >>> 15), 0x2c1b3c6d) >>> 12) % variants.length];
  }

  /** A map's size in cells, and its letters. Beyond it, its edge goes on. @param {TileMap} map */
  function reader(map) {
    const listed = Array.isArray(map);
    const lines = listed ? map : [];
    /** @param {number} [length] */
    const cells = (length) => (listed || length === undefined ? Infinity : length / (map.size ?? 1));
    const columns = listed ? Math.max(0, ...lines.map((line) => line.length)) : cells(map.width);
    const rows = listed ? lines.length : cells(map.height);
    /** @param {number} at @param {number} count */
    const within = (at, count) => (count === Infinity ? at : Math.max(0, Math.min(count - 1, at)));
    /** @param {number} column @param {number} row @returns {string} */
    const letter = (column, row) => {
      const [x, y] = [within(column, columns), within(row, rows)];
      return (listed ? lines[y]?.[x] : map.get(x, y)) ?? " ";
    };
    return { columns, rows, letter };
  }

  /**
   * @param {string} name Of a tileset in THEME.atlases.
   * @param {Record<string, string | string[]>} legend The roles that each letter stands for.
   * @param {object} [options]
   * @param {number} [options.size] A tile's width in the world.
   * @param {string} [options.base] A role that lies under every cell.
   * @param {boolean} [options.beyond] Draws the map's edges on to the edge of the screen.
   */
  K.tiles = (name, legend, { size = 48, base, beyond = false } = {}) => {
    const under = base ? [base] : [];
    const meanings = new Map(
      Object.entries(legend).map(([letter, roles]) => [letter, [...under, roles].flat()]),
    );
    /** @param {string} letter */
    const rolesOf = (letter) => meanings.get(letter) ?? under;
    /** @type {Map<string, Chunk>} The least recently seen come first. */
    const chunks = new Map();
    /** @type {TileAtlas | undefined} */
    let checked;
    /** @type {HTMLCanvasElement | undefined} */
    let scratch;

    // Looked up at first use, so that K.tiles may be called before anything has loaded.
    function atlas() {
      if (checked) return checked;
      const found = K.atlases?.[name];
      if (!found?.tileset) throw new Error(`No tileset "${name}" is loaded from THEME.atlases.`);
      const known = Object.keys(found.tileset.roles);
      const unknown = [...under, ...meanings.values()].flat().find((role) => !known.includes(role));
      if (unknown) throw new Error(`No role "${unknown}" in "${name}", which has: ${known}`);
      return /** @type {TileAtlas} */ (checked = found);
    }

    const height = () => (size * atlas().tileset.size.h) / atlas().tileset.size.w;

    /** @param {string} letter */
    const isSolid = (letter) => rolesOf(letter).some((role) => atlas().tileset.roles[role].solid);

    /**
     * @param {(column: number, row: number) => string} letter
     * @param {number} column
     * @param {number} row
     */
    function tilesAt(letter, column, row) {
      const here = rolesOf(letter(column, row));
      if (!here.length) return [];
      const around = AROUND.map(([x, y]) => rolesOf(letter(column + x, row + y)));
      return Object.entries(atlas().tileset.roles).flatMap(([key, role]) => {
        /** @param {string[]} roles */
        const hides = (roles) => roles.some((each) => role.behind?.includes(each));
        const beside = around.some((roles) => roles.includes(key));
        if (!here.includes(key) && !(beside && hides(here))) return [];
        const joins = around.map((roles) => roles.includes(key) || hides(roles));
        const mask = joins.reduce((sum, joined, bit) => sum | (+joined << bit), 0);
        return choose(role, mask, column, row) ?? [];
      });
    }

    /** @param {string} tile @param {number} time */
    function frameOf(tile, time) {
      const clip = atlas().clips?.[tile];
      if (!clip) return tile;
      let left = Math.abs(time * 1000) % clip.times.reduce((sum, each) => sum + each, 0);
      return clip.frames.find((_, index) => (left -= clip.times[index]) < 0) ?? clip.frames[0];
    }

    /**
     * Copies tiles at their own size and scales them together, so that no seam shows between them.
     * @param {Chunk} chunk
     * @param {number} time
     * @param {number} width In the screen's pixels.
     * @param {number} tall
     */
    function paint({ canvas, cells }, time, width, tall) {
      const { frames, tileset, pixel } = atlas();
      const { w, h } = tileset.size;
      scratch ??= Object.assign(document.createElement("canvas"), { width: w * CHUNK, height: h * CHUNK });
      const exact = /** @type {CanvasRenderingContext2D} */ (scratch.getContext("2d"));
      exact.clearRect(0, 0, w * CHUNK, h * CHUNK);
      cells.forEach((tiles, index) => {
        for (const tile of tiles) {
          const { frame: box, spriteSourceSize: place, sourceSize } = frames[frameOf(tile, time)];
          const x = (index % CHUNK) * w + place.x;
          const y = Math.floor(index / CHUNK + 1) * h - sourceSize.h + place.y;
          exact.drawImage(K.sheets[name], box.x, box.y, box.w, box.h, x, y, box.w, box.h);
        }
      });
      Object.assign(canvas, { width, height: tall });
      const scaled = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
      scaled.imageSmoothingEnabled = !pixel && K.g.imageSmoothingEnabled;
      scaled.drawImage(scratch, 0, 0, width, tall);
    }

    /**
     * The chunk that starts at that cell, which is a new one if its letters have changed.
     * @param {ReturnType<typeof reader>} map
     * @param {number} left
     * @param {number} top
     */
    function chunkAt({ letter, columns, rows }, left, top) {
      let letters = `${columns}x${rows}`;
      for (let row = top - 1; row <= top + CHUNK; row++) {
        for (let column = left - 1; column <= left + CHUNK; column++) letters += letter(column, row);
      }
      const key = `${left},${top},${letters}`;
      let chunk = chunks.get(key);
      if (!chunk) {
        /** @param {number} at @param {number} count */
        const shown = (at, count) => beyond || count === Infinity || (at >= 0 && at < count);
        const cells = Array.from({ length: CHUNK * CHUNK }, (_, index) => {
          const [column, row] = [left + (index % CHUNK), top + Math.floor(index / CHUNK)];
          return shown(column, columns) && shown(row, rows) ? tilesAt(letter, column, row) : [];
        });
        const clips = [...new Set(cells.flat())].filter((tile) => atlas().clips?.[tile]);
        chunk = { cells, clips, painted: "", canvas: document.createElement("canvas") };
      }
      chunks.delete(key);
      chunks.set(key, chunk);
      return chunk;
    }

    return {
      /** The legend's solid letters, as `K.tilemap` takes them. */
      get solid() {
        return [...meanings.keys()].filter(isSolid).join("");
      },

      /** Whether a point of the world is solid. @type {(map: TileMap, x: number, y: number) => boolean} */
      solidAt: (map, x, y) => isSolid(reader(map).letter(Math.floor(x / size), Math.floor(y / height()))),

      /** A cell's tiles, from the lowest. @type {(map: TileMap, column: number, row: number) => string[]} */
      at: (map, column, row) => tilesAt(reader(map).letter, column, row),

      /**
       * Draws what the camera sees, with the map's top left at x, y.
       * @param {TileMap} map
       * @param {{x?: number, y?: number, time?: number}} [place]
       */
      draw(map, { x = 0, y = 0, time = K.time } = {}) {
        /** @type {CanvasRenderingContext2D} */
        const g = K.g;
        const { a, d, e, f } = g.getTransform();
        const [across, down] = [a * size * CHUNK, d * height() * CHUNK];
        const [left, top] = [Math.round(e + x * a), Math.round(f + y * d)];
        if (!(across >= 1 && down >= 1)) return;
        const read = reader(map);
        /** @type {(origin: number, step: number, screen: number, cells: number) => number[]} */
        const seen = (origin, step, screen, cells) => {
          const [first, end] = [Math.floor(-origin / step), Math.ceil((screen - origin) / step)];
          if (beyond || cells === Infinity) return [first, end];
          return [Math.max(first, 0), Math.min(end, Math.ceil(cells / CHUNK))];
        };
        const [firstColumn, endColumn] = seen(left, across, K.canvas.width, read.columns);
        const [firstRow, endRow] = seen(top, down, K.canvas.height, read.rows);
        let count = 0;
        g.save();
        g.resetTransform();
        for (let row = firstRow; row < endRow; row++) {
          for (let column = firstColumn; column < endColumn; column++, count++) {
            const chunk = chunkAt(read, column * CHUNK, row * CHUNK);
            if (!chunk.cells.some((tiles) => tiles.length)) continue;
            const [fromX, fromY] = [Math.round(column * across), Math.round(row * down)];
            const width = Math.round((column + 1) * across) - fromX;
            const tall = Math.round((row + 1) * down) - fromY;
            const wanted = `${width}x${tall} ${chunk.clips.map((clip) => frameOf(clip, time))}`;
            if (chunk.painted !== wanted) paint(chunk, time, width, tall);
            chunk.painted = wanted;
            g.drawImage(chunk.canvas, left + fromX, top + fromY);
          }
        }
        g.restore();
        for (const key of chunks.keys()) {
          if (chunks.size <= count * 2 + SPARE_CHUNKS) break;
          chunks.delete(key);
        }
      },
    };
  };
}
