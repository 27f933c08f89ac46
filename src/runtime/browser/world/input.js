// Lets a play go unheard, and notes which kinds of input the game listens for.

const INPUT_EVENTS = {
  keys: "keydown keyup keypress",
  buttons:
    "mousedown mouseup pointerdown pointerup pointercancel click dblclick auxclick contextmenu " +
    "wheel mousewheel dragstart drop",
  moves:
    "mousemove pointermove pointerrawupdate mouseover mouseout mouseenter mouseleave " +
    "pointerover pointerout pointerenter pointerleave",
  touches: "touchstart touchmove touchend touchcancel",
  forms: "input change submit",
};
const kindOfEvent = new Map(
  Object.entries(INPUT_EVENTS).flatMap(([kind, types]) => types.split(" ").map((t) => [t, kind])),
);
const PRESSES = ["click", "mousedown", "pointerdown", "mouseup", "pointerup", "dblclick"];
const input = { deaf: [], clicked: null, pointer: null };
const listenedKinds = new Set();
const listenedTypes = new Set();
const pressable = new WeakSet();

function noteListener(target, type) {
  listenedTypes.add(type);
  if (kindOfEvent.has(type)) listenedKinds.add(kindOfEvent.get(type));
  if (PRESSES.includes(type) && target instanceof Element) pressable.add(target);
}

wrap(EventTarget.prototype, "addEventListener", (add) => function (type, ...rest) {
  noteListener(this, type);
  return add.call(this ?? window, type, ...rest);
});

/** Handlers can also be properties or attributes, such as `onclick`. */
function noteHandlers(target) {
  for (const type of HANDLER_TYPES) if (target["on" + type]) noteListener(target, type);
}
const HANDLER_TYPES = [
  ...PRESSES, "keydown", "keyup", "keypress", "mousemove", "pointermove", "mouseover", "mouseenter",
  "touchstart", "touchend",
];

// Registered before any of the game's, so these listeners come first.
listen(window, "keydown wheel touchmove", preventDefaultLast);
for (const [kind, types] of Object.entries(INPUT_EVENTS)) {
  listen(window, types, (event) => {
    if (!event.isTrusted || !top.__playloom.input.deaf.includes(kind)) return;
    event.stopImmediatePropagation();
    if (["click", "submit", "dragstart"].includes(event.type)) event.preventDefault();
  });
}

// When an element slides under a resting pointer, the browser says so at a real frame, whose game
// time differs from play to play.
listen(window, "mouseover mouseout mouseenter mouseleave pointerover pointerout pointerenter pointerleave",
  (event) => {
    const last = input.pointer;
    if (event.isTrusted && last?.x === event.screenX && last?.y === event.screenY) {
      event.stopImmediatePropagation();
    }
  });
listen(window, "mousemove", (event) => (input.pointer = { x: event.screenX, y: event.screenY }));

// Input never scrolls the page, or a game that prevents it would seem to respond. Nor do keys press
// the button that was last clicked: that would start the game again at every jump.
listen(window, "click", (event) => {
  if (event.isTrusted && event.detail) input.clicked = event.target.closest?.("button, a, input");
});

function preventDefault(event) {
  const { target, key } = event;
  noteScrolling(event);
  if (event.type !== "keydown") return event.cancelable && event.preventDefault();
  if (target.isContentEditable || target.matches?.("textarea, select, input:not([type=button])")) return;
  const presses = (key === " " || key === "Enter") && target.matches?.("button, a, input");
  if (presses ? target === input.clicked : /^( |Arrow|Page|Home|End|Tab)/.test(key)) {
    event.preventDefault();
  }
}

/** After the game's own listeners, since some ignore an event that is already prevented. */
function preventDefaultLast(event) {
  if (top.__playloom.input.deaf.length) return preventDefault(event);
  window.removeEventListener(event.type, preventDefault);
  listen(window, event.type, preventDefault, { passive: false });
}

// The window never really loses focus or changes size, though a screenshot can make it say so.
let windowSize = "";
listen(window, "load", () => (windowSize = `${view.width()}x${view.height()}`), {});
listen(window, "resize blur focus", (event) => {
  const [before, now] = [windowSize, (windowSize = `${view.width()}x${view.height()}`)];
  const alone = window === top && !view.frameCount();
  if (event.isTrusted && event.target === window && alone && before === now) {
    event.stopImmediatePropagation();
  }
});

// A headless browser has no pointer to lock and no screen to fill.
let lockedElement = null;

function setPointerLock(element) {
  lockedElement = element;
  const announce = () => document.dispatchEvent(new Event("pointerlockchange", { bubbles: true }));
  schedule(announce, 0, [], false);
  return Promise.resolve();
}

Element.prototype.requestPointerLock = function () { return setPointerLock(this); };
Document.prototype.exitPointerLock = () => void setPointerLock(null);
fix(Document.prototype, "pointerLockElement", () => lockedElement);
Element.prototype.requestFullscreen = () => Promise.resolve();
Element.prototype.webkitRequestFullscreen = Element.prototype.webkitRequestFullScreen = () => {};
Document.prototype.exitFullscreen = () => Promise.resolve();
