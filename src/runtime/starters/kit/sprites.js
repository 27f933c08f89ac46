// Draws pictures, and the frames and clips of atlases, by name.
"use strict";
{
  /**
   * @typedef {{x: number, y: number, w: number, h: number}} Box
   * @typedef {"left" | "right" | "up" | "down"} Direction
   * @typedef {object} Frame
   * @property {Box} frame In the sheet.
   * @property {Box} spriteSourceSize Where those pixels lie in the whole frame.
   * @property {{w: number, h: number}} sourceSize
   * @property {boolean} [rotated]
   * @property {number} [duration]
   * @property {{x: number, y: number}} [pivot]
   * @typedef {object} Clip
   * @property {string[]} frames
   * @property {number[]} times Milliseconds.
   * @property {boolean} [loop]
   * @property {Partial<Record<Direction, string[]>>} [directions]
   * @typedef {object} Art An atlas, with what its JSON leaves out filled in.
   * @property {Map<string, Frame>} frames
   * @property {Record<string, Clip>} clips
   * @property {Map<string, Clip | null>} chosen The clip that answers for each name asked for.
   * @property {Box} [body]
   * @property {Box} [hitbox]
   * @property {{x: number, y: number}} [anchor]
   * @property {Direction} [facing]
   * @typedef {object} Look
   * @property {string} [clip]
   * @property {number} [time] Seconds into the clip.
   * @property {boolean} [loop]
   * @property {Direction} [direction]
   * @property {boolean} [stand] Puts the anchor at x, y, in place of the middle.
   * @property {number | string} [frame]
   * @property {number} [frames] Of a horizontal strip that has no atlas.
   * @property {number} [fps]
   * @property {number} [angle]
   * @property {boolean} [flip]
   * @property {number} [squash]
   * @property {number} [alpha]
   * @property {string} [tint]
   */

  const MEANINGS = [
    ["idle", "stand", "standing", "default"],
    ["move", "walk", "run", "fly", "swim", "drive", "walking", "running", "flying"],
    ["attack", "strike", "slash", "shoot", "cast", "punch"],
    ["hurt", "hit", "damage"],
    ["die", "death", "dead"],
  ];
  /** @type {Record<string, string>} */
  const NEXT_BEST = { jump: "move", fall: "move", climb: "move", dash: "move", die: "hurt" };
  /** @type {CanvasRenderingContext2D} */
  const g = K.g;
  /** @type {WeakMap<object, Art>} */
  const known = new WeakMap();

  /** @param {string} name @returns {Art | undefined} */
  function artOf(name) {
    const atlas = K.atlases[name];
    if (!atlas || known.has(atlas)) return known.get(atlas);
    known.set(atlas, { ...K.readAtlas(atlas), chosen: new Map() });
    return known.get(atlas);
  }

  /** @param {string} clip */
  function meaning(clip) {
    const word = clip.toLowerCase();
    return MEANINGS.find((words) => words.includes(word))?.[0] ?? word;
  }

  /** The clip of that name, or of the same meaning. @param {Art} art @param {string} name */
  function alike(art, name) {
    const names = Object.keys(art.clips);
    const found = names.includes(name) ? name : names.find((n) => meaning(n) === meaning(name));
    return found === undefined ? undefined : art.clips[found];
  }

  /** That clip, or else what stands in for it. @param {Art} art @param {string} name */
  function clipOf(art, name) {
    if (!art.chosen.has(name)) {
      const next = [name, NEXT_BEST[meaning(name)] ?? "idle", "idle", "move"];
      const found = next.map((each) => alike(art, each)).find(Boolean);
      art.chosen.set(name, found ?? Object.values(art.clips)[0] ?? null);
    }
    return art.chosen.get(name);
  }

  /** @param {Clip} clip */
  const lengthOf = (clip) => clip.times.reduce((sum, time) => sum + time, 0);

  /** @param {Clip} clip @param {Look} look */
  function indexIn(clip, { frame, time = K.time, loop = clip.loop ?? true }) {
    if (typeof frame === "number") return Math.floor(Math.abs(frame)) % clip.frames.length;
    let left = loop ? Math.abs(time * 1000) % lengthOf(clip) : time * 1000;
    let index = 0;
    while (index < clip.times.length - 1 && (left -= clip.times[index]) >= 0) index++;
    return index;
  }

  /**
   * Whether to mirror a sprite. Only left and right mirror each other.
   * @param {Direction | undefined} facing
   * @param {Direction | undefined} direction
   */
  const turnsAway = (facing, direction) => direction === (facing === "left" ? "right" : "left");

  /** @param {string} name @param {Art} art @param {Look} look */
  function moment(name, art, look) {
    const clip = typeof look.frame === "string" ? null : clipOf(art, look.clip ?? "idle");
    const drawn = look.direction && clip?.directions?.[look.direction];
    let key = look.frame;
    if (clip) key = (drawn ?? clip.frames)[indexIn(clip, look)];
    else if (typeof key !== "string") key = [...art.frames.keys()][(key ?? 0) % art.frames.size];
    const frame = frameOf(name, art, key);
    const { w, h } = frame.sourceSize;
    const body = art.body ?? { x: 0, y: 0, w, h };
    const anchor = art.anchor ?? frame.pivot ?? { x: 0.5, y: 1 };
    const middle = { x: body.x + body.w / 2, y: body.y + body.h / 2 };
    const origin = look.stand ? { x: anchor.x * w, y: anchor.y * h } : middle;
    const mirrored = !look.flip === (!drawn && turnsAway(art.facing, look.direction));
    return { key, frame, body, origin, mirrored };
  }

  /** @param {string} name @param {Art | undefined} art @param {string} key */
  function frameOf(name, art, key) {
    const frame = art?.frames.get(key);
    if (frame) return frame;
    if (!art) throw new Error(`No "${name}" in THEME.atlases: ${Object.keys(K.atlases)}`);
    throw new Error(`No frame "${key}" in "${name}": ${[...art.frames.keys()].slice(0, 40)}`);
  }

  /** @param {string} name @returns {HTMLImageElement} */
  function picture(name) {
    if (K.images[name]) return K.images[name];
    const names = Object.keys({ ...K.images, ...K.atlases });
    throw new Error(`No image "${name}" in THEME.images or THEME.atlases, which have: ${names}`);
  }

  /**
   * A figure that is asked for no clip is drawn from its still.
   * @param {string} name
   * @param {Look} look
   */
  function animated(name, { clip, direction, stand, frame, frames }) {
    const art = frames && K.images[name] ? undefined : artOf(name);
    const hasStill = K.images[name] && /\.clips\.json/.test(THEME.atlases?.[name] ?? "");
    return hasStill && !clip && !direction && !stand && frame === undefined ? undefined : art;
  }

  /**
   * A copy of a part of a picture near the size shown: shrinking by more than half looks jagged.
   * @param {string} key
   * @param {CanvasImageSource} source
   * @param {Box} box
   * @param {number} shrink
   * @param {string | undefined} tint
   * @param {boolean | undefined} rotated
   * @returns {HTMLCanvasElement}
   */
  function prepared(key, source, { x, y, w, h }, shrink, tint, rotated) {
    /** @type {(context: CanvasRenderingContext2D, width: number, height: number) => void} */
    const paint = (context, width, height) => {
      if (rotated) {
        context.setTransform(0, -1, 1, 0, 0, height);
        context.drawImage(source, x, y, h, w, 0, 0, height, width);
        context.resetTransform();
      } else context.drawImage(source, x, y, w, h, 0, 0, width, height);
      if (!tint) return;
      context.globalCompositeOperation = "source-atop";
      context.fillStyle = tint;
      context.fillRect(0, 0, width, height);
    };
    return K.cached(`${key}/${shrink}/${tint}`, w / shrink, h / shrink, paint);
  }

  /** @param {number} scale World units for each pixel of a picture. */
  function shrinkFor(scale) {
    const excess = 1 / (scale * K.scale * K.camera.zoom);
    return excess >= 4 ? 4 : excess >= 2 ? 2 : 1;
  }

  /**
   * @param {string} name
   * @param {string} key
   * @param {Frame} frame
   * @param {number} left Of the whole frame.
   * @param {number} top
   * @param {number} across The scale.
   * @param {number} down
   * @param {string} [tint]
   */
  function paintFrame(name, key, frame, left, top, across, down, tint) {
    const { frame: box, spriteSourceSize: place, rotated } = frame;
    const [x, y] = [left + place.x * across, top + place.y * down];
    const [width, height, shrink] = [box.w * across, box.h * down, shrinkFor(across)];
    const sheet = K.sheets[name];
    if (shrink > 1 || tint || rotated) {
      const copy = prepared(`${name}#${key}`, sheet, box, shrink, tint, rotated);
      g.drawImage(copy, x, y, width, height);
    } else g.drawImage(sheet, box.x, box.y, box.w, box.h, x, y, width, height);
  }

  /** @param {string} name @param {number} size @param {Look} look */
  function paintPicture(name, size, look) {
    const { squash = 0, tint, frames = 1, fps = 10, time = K.time } = look;
    const whole = picture(name);
    const shrink = shrinkFor((size * frames) / whole.width);
    const box = { x: 0, y: 0, w: whole.width, h: whole.height };
    const source = shrink > 1 || tint ? prepared(name, whole, box, shrink, tint, false) : whole;
    const cell = source.width / frames;
    const index = Math.floor(typeof look.frame === "number" ? look.frame : time * fps) % frames;
    const width = size * (1 + squash);
    const height = ((size * source.height) / cell) * (1 - squash);
    const top = look.stand ? -height : -height / 2;
    if (!look.flip === turnsAway(K.atlases[name]?.facing, look.direction)) g.scale(-1, 1);
    g.drawImage(source, index * cell, 0, cell, source.height, -width / 2, top, width, height);
  }

  /**
   * Draws a picture, or a moment of a clip. A figure's body takes the place of its still.
   * @param {string} name
   * @param {number} x
   * @param {number} y
   * @param {number} size The width.
   * @param {Look} look
   */
  K.sprite = (name, x, y, size, look = {}) => {
    const { angle = 0, squash = 0, alpha = 1 } = look;
    if (size <= 0) return;
    const art = animated(name, look);
    const shown = art ? moment(name, art, look) : void picture(name);
    g.save();
    g.globalAlpha *= K.clamp(alpha, 0, 1);
    g.translate(x, look.stand ? y : y + (size * squash) / 2); // squashing keeps the feet in place
    if (angle) g.rotate(angle);
    if (shown) {
      const { key, frame, body, origin, mirrored } = shown;
      const [across, down] = [(size * (1 + squash)) / body.w, (size * (1 - squash)) / body.w];
      if (mirrored) g.scale(-1, 1);
      paintFrame(name, key, frame, -origin.x * across, -origin.y * down, across, down, look.tint);
    } else paintPicture(name, size, look);
    g.restore();
  };

  /**
   * Draws one whole frame of an atlas, by default at its own size.
   * @param {string} name
   * @param {string} key
   * @param {number} left
   * @param {number} top
   * @param {number} [width]
   * @param {number} [height]
   */
  K.drawFrame = (name, key, left, top, width, height) => {
    const frame = frameOf(name, artOf(name), String(key));
    const { w, h } = frame.sourceSize;
    const across = (width ?? w) / w;
    paintFrame(name, key, frame, left, top, across, height === undefined ? across : height / h);
  };

  /** The pixels of a picture, or of the body in its frames. @param {string} name */
  K.spriteSize = (name) => {
    const art = animated(name, {});
    const body = art && moment(name, art, {}).body;
    return body ? { width: body.w, height: body.h } : picture(name);
  };

  /**
   * Whether a sprite moves in a clip of that meaning, with no stand-in.
   * @param {string} name
   * @param {string} clip
   */
  K.hasClip = (name, clip) => {
    const art = artOf(name);
    const found = art && clipOf(art, clip);
    return Boolean(art && found && found === alike(art, clip) && found.frames.length > 1);
  };

  /** Seconds, which are 0 for a plain picture. @param {string} name @param {string} clip */
  K.clipLength = (name, clip) => {
    const art = artOf(name);
    const found = art && clipOf(art, clip);
    return found ? lengthOf(found) / 1000 : 0;
  };

  /**
   * The clip to show, and the time into it: that of the first event that is still playing.
   * @param {string} name
   * @param {string} usual
   * @param {number} now
   * @param {Record<string, number | null | undefined>} events When each clip last began.
   * @returns {Look}
   */
  K.pose = (name, usual, now, events = {}) => {
    for (const clip in events) {
      const time = now - (events[clip] ?? -Infinity);
      if (time >= 0 && time < K.clipLength(name, clip) && K.hasClip(name, clip)) {
        return { clip, time, loop: false };
      }
    }
    return { clip: usual, time: now };
  };

  /**
   * The hit box of what `K.sprite` draws with these arguments, or else all of it.
   * @param {string} name
   * @param {number} x
   * @param {number} y
   * @param {number} size
   * @param {Look} look
   * @returns {Box} With x, y at its middle, for `K.hit`.
   */
  K.hitbox = (name, x, y, size, look = {}) => {
    const art = artOf(name);
    if (!art) {
      const h = (size * picture(name).height * (look.frames ?? 1)) / picture(name).width;
      return { x, y: look.stand ? y - h / 2 : y, w: size, h };
    }
    const { body, origin, mirrored } = moment(name, art, look);
    const [box, scale] = [art.hitbox ?? body, size / body.w];
    return {
      x: x + (box.x + box.w / 2 - origin.x) * (mirrored ? -scale : scale),
      y: y + (box.y + box.h / 2 - origin.y) * scale,
      w: box.w * scale,
      h: box.h * scale,
    };
  };

  /**
   * The way that something with this velocity faces. A diagonal counts as sideways.
   * @param {number} vx
   * @param {number} vy
   * @param {Direction} otherwise For when it stands still.
   * @returns {Direction}
   */
  K.direction = (vx, vy, otherwise = "right") => {
    if (Math.abs(vy) > Math.abs(vx) * 1.2) return vy < 0 ? "up" : "down";
    return vx < 0 ? "left" : vx > 0 ? "right" : otherwise;
  };
}
