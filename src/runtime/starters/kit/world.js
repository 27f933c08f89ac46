// Collisions, tile maps and the camera. A body's x and y are its centre.
"use strict";
{
  const SKIN = 0.01;

  K.inside = (point, { x, y, w, h }) =>
    point.x >= x && point.x < x + w && point.y >= y && point.y < y + h;

  // Bodies are boxes {w, h}, circles {r} or points, in any pairing.
  K.hit = (a, b) => {
    const gapX = Math.abs(a.x - b.x) - ((a.w ?? 0) + (b.w ?? 0)) / 2;
    const gapY = Math.abs(a.y - b.y) - ((a.h ?? 0) + (b.h ?? 0)) / 2;
    const reach = (a.r ?? 0) + (b.r ?? 0);
    if (gapX >= reach || gapY >= reach) return false;
    return Math.max(0, gapX) ** 2 + Math.max(0, gapY) ** 2 <= reach ** 2;
  };

  K.nearest = (from, bodies, within = Infinity) => {
    let best = null;
    for (const body of bodies) {
      const distance = K.distance(from, body);
      if (distance < within) [best, within] = [body, distance];
    }
    return best;
  };

  K.camera = { x: 0, y: 0, zoom: 1 };

  K.follow = (target, { bounds, rate = 0.12 } = {}) => {
    const camera = K.camera;
    const [width, height] = [K.W / camera.zoom, K.H / camera.zoom];
    const within = (value, room) => (bounds ? Math.min(Math.max(value, 0), room) : value);
    camera.x = K.lerp(camera.x, within(target.x - width / 2, bounds?.width - width), rate);
    camera.y = K.lerp(camera.y, within(target.y - height / 2, bounds?.height - height), rate);
  };

  K.frame = (width, height, { top = 0, bottom = 0, left = 0, right = 0 } = {}) => {
    const [roomX, roomY] = [K.W - left - right, K.H - top - bottom];
    const zoom = Math.min(roomX / width, roomY / height);
    K.camera.zoom = zoom;
    K.camera.x = width / 2 - (left + roomX / 2) / zoom;
    K.camera.y = height / 2 - (top + roomY / 2) / zoom;
  };

  K.tilemap = (rows, { size = 48, solid = "#", ledges = "=" } = {}) => {
    const columns = Math.max(...rows.map((row) => row.length));
    const cells = rows.map((row) => [...row.padEnd(columns)]);
    const cell = (units) => Math.floor(units / size);
    const centre = (column, row) => ({ x: (column + 0.5) * size, y: (row + 0.5) * size });
    const get = (column, row) => cells[row]?.[column] ?? " ";

    function touches({ x, y, w, h }, letters, firstRow = cell(y - h / 2)) {
      for (let row = firstRow; row <= cell(y + h / 2 - SKIN); row++) {
        for (let column = cell(x - w / 2); column <= cell(x + w / 2 - SKIN); column++) {
          if (letters.includes(get(column, row))) return true;
        }
      }
      return false;
    }

    function slide(body, dx, dy) {
      body.x += dx;
      if (dx && touches(body, solid)) {
        body.wall = Math.sign(dx);
        const edge = dx > 0 ? cell(body.x + body.w / 2 - SKIN) : cell(body.x - body.w / 2) + 1;
        body.x = edge * size - (body.wall * body.w) / 2;
        body.vx = 0;
      }
      const rowBelow = cell(body.y + body.h / 2 - SKIN) + 1;
      body.y += dy;
      if (!dy || !(touches(body, solid) || (dy > 0 && touches(body, ledges, rowBelow)))) return;
      const edge = dy > 0 ? cell(body.y + body.h / 2 - SKIN) : cell(body.y - body.h / 2) + 1;
      body.y = edge * size - (Math.sign(dy) * body.h) / 2;
      body[dy > 0 ? "grounded" : "ceiling"] = true;
      body.vy = 0;
    }

    return {
      size,
      get,
      touches,
      width: columns * size,
      height: rows.length * size,
      at: (x, y) => get(cell(x), cell(y)),
      set(x, y, letter) {
        if (!K.rehearsing && cells[cell(y)]?.[cell(x)]) cells[cell(y)][cell(x)] = letter;
      },
      take(letters) {
        const found = [];
        cells.forEach((line, row) =>
          line.forEach((letter, column) => {
            if (!letters.includes(letter)) return;
            found.push({ letter, ...centre(column, row) });
            line[column] = " ";
          }),
        );
        return found;
      },
      move(body, dt) {
        Object.assign(body, { grounded: false, ceiling: false, wall: 0 });
        // Short hops, so that nothing is fast enough to pass through a tile.
        const hops = Math.ceil((Math.hypot(body.vx, body.vy) * dt * 2) / size);
        for (let hop = 0; hop < hops; hop++)
          slide(body, (body.vx * dt) / hops, (body.vy * dt) / hops);
      },
      draw(images) {
        const { x, y, zoom } = K.camera;
        const overlap = 1 / K.scale; // hides seams at fractional scales
        for (let row = cell(y) - 1; row <= cell(y + K.H / zoom) + 1; row++) {
          for (let column = cell(x) - 1; column <= cell(x + K.W / zoom) + 1; column++) {
            const entry = images[get(column, row)];
            const name = typeof entry === "function" ? entry(column, row) : entry;
            if (name) K.sprite(name, (column + 0.5) * size, (row + 0.5) * size, size + overlap);
          }
        }
      },
    };
  };
}
