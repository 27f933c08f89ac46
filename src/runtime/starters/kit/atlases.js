// Reads the JSON of Aseprite or TexturePacker as it is, with the clips that `assets show` lists.
"use strict";
{
  /**
   * @typedef {{x: number, y: number, w: number, h: number}} Box
   * @typedef {{x: number, y: number}} Point
   * @typedef {{frame: Box, sourceSize: Box, duration?: number, pivot?: Point}} Frame
   * @typedef {{frames: string[], times: number[], loop: boolean, directions?: object}} Clip
   * @typedef {[string, Clip][]} Clips
   * @typedef {{name: string, from: number, to: number, direction?: string, repeat?: string}} Tag
   * @typedef {{name: string, keys: {bounds: Box, pivot?: Point, center?: Box}[]}} Slice
   */

  const WAYS = {
    right: ["right", "east", "side"],
    left: ["left", "west"],
    down: ["down", "south", "front"],
    up: ["up", "north", "back"],
  };
  const ONCE = ["jump", "attack", "hurt", "die", "hit", "dead", "death"];
  const ACTIONS = [...ONCE, "idle", "walk", "run", "fly", "swim", "climb", "move"];
  const SUFFIX = /\.(png|jpe?g|gif|webp|svg|bmp|tga|psd|ase|aseprite)$/i;
  const ANCHOR = /pivot|anchor|origin|feet/i;
  const [FRAME_TIME, MAX_REPEATS] = [100, 16];

  /** Each with the marks that follow it. @param {string} name @returns {string[]} */
  const words = (name) => name.match(/[^ _\-./#(]+?(?:[ _\-./#(]+|$|(?<=[a-z])(?=[A-Z]))/g) ?? [];
  /** @param {string} text */
  const bare = (text) => text.replace(/^[ _\-./#(]+|[ _\-./#(]+$/g, "");
  /** @param {string} word */
  const wayOf = (word) =>
    Object.entries(WAYS).find(([, all]) => all.includes(bare(word).toLowerCase()))?.[0];
  /** @param {string} name */
  const loops = (name) =>
    !words(name).some((word) => word.toLowerCase().split(/[^a-z]/).some((w) => ONCE.includes(w)));

  /** @param {Map<string, Frame>} all @param {string[]} frames @param {boolean} loop */
  function clip(all, frames, loop) {
    return { frames, times: frames.map((name) => all.get(name)?.duration || FRAME_TIME), loop };
  }

  /** @param {Map<string, Frame>} frames @param {Tag[]} tags @returns {Clips} */
  function tagged(frames, tags) {
    /** @type {Map<string, Clip>} */
    const clips = new Map();
    for (const { name, from, to, direction = "", repeat } of tags) {
      const span = [...frames.keys()].slice(from, to + 1);
      const count = Math.min(Number(repeat ?? 0), MAX_REPEATS);
      if (direction.endsWith("reverse")) span.reverse();
      const bounces = direction.startsWith("pingpong") && span.length > 1;
      const cycle = bounces ? [...span, ...span.slice(1, -1).reverse()] : span;
      const played = Array(count || 1).fill(cycle).flat();
      if (bounces && count) played.length = count * (span.length - 1) + 1;
      const wanted = name.trim() || "default";
      let free = wanted;
      for (let n = 2; clips.has(free); n++) free = `${wanted}-${n}`;
      if (played.length) clips.set(free, clip(frames, played, !count));
    }
    return [...clips];
  }

  /** `hero/walk-2.png` is a frame of `hero/walk`. @param {Map<string, Frame>} frames */
  function byName(frames) {
    /** @type {Map<string, [number, string][]>} */
    const groups = new Map();
    for (const name of frames.keys()) {
      const text = name.trim().replace(SUFFIX, "").replace(/\)$/, "");
      const label = text.replace(/\d+$/, "");
      if (!groups.has(bare(label))) groups.set(bare(label), []);
      groups.get(bare(label))?.push([Number(text.slice(label.length)), name]);
    }
    const sizes = new Set([...frames.values()].map(({ sourceSize: { w, h } }) => `${w}x${h}`));
    if (frames.size < 2 || (groups.size === frames.size && sizes.size > 1)) return [];
    return [...groups].map(([label, found]) => {
      const names = found.sort((a, b) => a[0] - b[0]).map((each) => each[1]);
      return /** @type {Clips[0]} */ ([label, clip(frames, names, loops(label))]);
    });
  }

  /** `hero_idle` and `hero_walk` are `idle` and `walk`. @param {Clips} clips @returns {Clips} */
  function withoutSubject(clips) {
    const [first = [], ...others] = clips.map(([name]) => words(name).slice(0, -1));
    let shared = 0;
    for (const [index, word] of first.entries()) {
      if (ACTIONS.includes(bare(word).toLowerCase())) break;
      if (others.some((each) => each[index] !== word)) break;
      if (others.length || word.includes("/")) shared = index + 1;
    }
    const names = clips.map(([name]) => words(name).slice(shared).join("") || "default");
    return new Set(names).size < names.length ? clips : names.map((n, at) => [n, clips[at][1]]);
  }

  /** Joins `walk-down` and `walk-up` into `walk`, where they are as long. @param {Clips} clips */
  function withDirections(clips) {
    /** @type {Map<string, Record<string, Clip>>} */
    const families = new Map();
    for (const [name, each] of clips) {
      const [word, another] = words(name).filter(wayOf);
      if (!word || another) continue;
      const base = bare(words(name).filter((w) => w !== word).join("")) || "default";
      families.set(base, { [String(wayOf(word))]: each, ...families.get(base) });
    }
    const whole = [...families].filter(([base, family]) => {
      const lengths = Object.values(family).map((each) => each.frames.length);
      return lengths.length > 1 && new Set(lengths).size === 1 && !clips.some(([n]) => n === base);
    });
    const facing = Object.keys(WAYS).find((way) => whole.some(([, family]) => family[way]));
    /** @type {Clips} */
    const joined = clips.map(([name, each]) => {
      const [base, family] = whole.find(([, f]) => Object.values(f).includes(each)) ?? [];
      if (!base || !family) return [name, each];
      const ways = Object.keys(WAYS).filter((way) => family[way]);
      const others = ways.filter((way) => way !== facing).map((way) => [way, family[way].frames]);
      return [base, { ...family[ways[0]], directions: Object.fromEntries(others) }];
    });
    return { joined: [...new Map(joined)], facing };
  }

  /** @param {Slice[]} slices @param {Box} size */
  function sliced(slices, size) {
    const keys = slices.flatMap(({ name, keys }) => (keys[0] ? [{ name, ...keys[0] }] : []));
    const held = keys.find(({ name }) => ANCHOR.test(name)) ?? keys.find(({ pivot }) => pivot);
    const others = keys.filter(({ name }) => !ANCHOR.test(name));
    const lone = others.length === 1 && !others[0].center ? others[0] : undefined;
    const box = (others.find(({ name }) => /hit|hurt|colli|body|box/i.test(name)) ?? lone)?.bounds;
    const hitbox = box?.w && box.h ? box : undefined;
    if (!held) return { hitbox };
    const { bounds, pivot = { x: bounds.w / 2, y: bounds.h / 2 } } = held;
    const anchor = { x: (bounds.x + pivot.x) / size.w, y: (bounds.y + pivot.y) / size.h };
    return { hitbox, anchor };
  }

  /** @param {any} atlas @param {Map<string, Frame>} frames */
  function impliedClips({ meta, animations }, frames) {
    const stems = new Map([...frames.keys()].map((name) => [name.replace(SUFFIX, ""), name]));
    /** @type {Clips} */
    const listed = Object.entries(animations ?? {}).flatMap(([name, wanted]) => {
      const names = [wanted].flat().flatMap((n) => (frames.has(n) ? n : (stems.get(n) ?? [])));
      return names.length ? [[name, clip(frames, names, loops(name))]] : [];
    });
    const given = meta?.frameTags?.length ? tagged(frames, meta.frameTags) : listed;
    const { joined, facing } = withDirections(given.length ? given : byName(frames));
    if (!given.length && /aseprite/i.test(meta?.app ?? "") && joined.length < 2) {
      const all = clip(frames, [...frames.keys()], true);
      return { clips: frames.size > 1 ? { default: all } : {} };
    }
    const clips = given.length ? [...given, ...joined] : withoutSubject(joined);
    return { clips: Object.fromEntries(clips), facing };
  }

  /** The JSON, with its frames in a Map and what it leaves out filled in. @param {any} atlas */
  K.readAtlas = (atlas) => {
    const entries = Object.entries((atlas.textures?.[0] ?? atlas).frames);
    const isNamed = new Set(entries.map(([, entry]) => entry.filename)).size === entries.length;
    /** @type {Map<string, Frame>} */
    const frames = new Map();
    for (const [key, entry] of entries) {
      const { w, h } = entry.frame;
      const whole = { sourceSize: { w, h }, spriteSourceSize: { x: 0, y: 0, w, h } };
      frames.set((isNamed && entry.filename) || key, { ...whole, pivot: entry.anchor, ...entry });
    }
    if (atlas.clips || atlas.tileset) return { clips: {}, ...atlas, frames };
    const [first] = frames.values();
    const boxes = sliced(atlas.meta?.slices ?? [], first.sourceSize);
    return { ...boxes, ...impliedClips(atlas, frames), frames };
  };
}
