// Clues for a repair, which the browser itself keeps quiet about.

const MAX_LISTENERS = 10;
const logClue = console.debug.bind(console, "playloom-clue");

// The browser reports an exception just after this event, but knows nothing of game time.
let framesLeft = null;
listen(window, "error", (event) => event.target === window && window === top && logClue("frames-left", framesLeft));

// A canvas silently draws nothing at a position that is not a number.
const notNumbers = new Set();

for (const [name, from] of [["fillRect", 0], ["arc", 0], ["translate", 0], ["moveTo", 0], ["drawImage", 1]]) {
  wrap(Pen, name, (draw) => function () {
    if (Number.isNaN(arguments[from] + arguments[from + 1]) && !notNumbers.has(name)) {
      notNumbers.add(name);
      logClue("not-a-number", `${name}() is given the position ${arguments[from]}, ${arguments[from + 1]}.`);
    }
    return draw.apply(this, arguments);
  });
}

/** Those with a mistake in their source. A library may compile one as a probe, but never uses it. */
const miswrittenPrograms = new WeakSet();

for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
  wrap(prototype, "useProgram", (use) => function (program) {
    if (miswrittenPrograms.delete(program)) logClue("shader-error", "The game draws with a shader that does not compile.");
    use.call(this, program);
  });
  wrap(prototype, "linkProgram", (link) => function (program) {
    link.call(this, program);
    miswrittenPrograms.delete(program);
    if (this.getProgramParameter(program, this.LINK_STATUS) !== false) return;
    const logs = this.getAttachedShaders(program).map((shader) => this.getShaderInfoLog(shader));
    if (logs.some((log) => /ERROR: \d+:\d+/.test(log))) miswrittenPrograms.add(program);
    logClue("bad-shader", `A WebGL program does not link: ${logs.join(" ")} ${this.getProgramInfoLog(program)}`);
  });
}

/** Where the game listens for input, and whether any came there. */
const listenerPlaces = new Map();

wrap(EventTarget.prototype, "addEventListener", (add) => function (type, ...rest) {
  if (/^(key|mouse|pointer)(down|move)$|click|submit|drop/.test(type) && listenerPlaces.size < MAX_LISTENERS) {
    const place = /at .*?(http:\S+?):(\d+):\d+/.exec(new Error().stack);
    if (place && !listenerPlaces.has(place[0])) {
      const target = this ?? window;
      const on = target instanceof Element ? nameOf(target) : target === document ? "document" : "window";
      const entry = { type, on, url: place[1], line: Number(place[2]), heard: false };
      listenerPlaces.set(place[0], entry);
      listen(target, type, () => (entry.heard = true), { once: true, passive: true, capture: true });
    }
  }
  return add.call(this ?? window, type, ...rest);
});
