// Gives a player's inputs to a canvas game as events made in the page, which is many times faster
// than asking the browser for real ones. Whatever needs the browser's own response is left to it.

/** @typedef {{frame: number, keys: string[], pointer: [number, number] | null, button: string, scroll: number[], panes: number[][]}} Held */

const devices = {
  /** @type {Element | null} What the last real pointer event went to. */
  hovered: null,
  /** Whether the button was pressed by an event made here, and whether the game refused that press. */
  pressed: false,
  refused: false,
  /** A page may play sound only after a real input. */
  used: false,
};

const isPlain = (/** @type {Element | null} */ element) =>
  element === document.body || element instanceof HTMLCanvasElement;

/** @param {string[]} codes */
const modifiersOf = (codes) => ({
  shiftKey: codes.some((code) => code.startsWith("Shift")),
  ctrlKey: codes.some((code) => code.startsWith("Control")),
  altKey: codes.some((code) => code.startsWith("Alt")),
});

/**
 * Sends an event, and lets the promises that it settled run, as the browser would.
 * @param {Element} target
 * @param {Event} event
 */
async function dispatch(target, event) {
  const allowed = target.dispatchEvent(event);
  for (let turn = 0; turn < 8; turn++) await null;
  return allowed;
}

const BUBBLING = { bubbles: true, cancelable: true, composed: true, view: window };

/** @param {string} code @param {string[]} held The keys that are down afterwards. */
async function sendKey(code, held) {
  const [value, , keyCode] = settings.keys[code.toLowerCase()];
  const modifiers = modifiersOf(held);
  const key = modifiers.shiftKey && value.length === 1 ? value.toUpperCase() : value;
  const details = { ...BUBBLING, ...modifiers, key, code, keyCode };
  const [target, down] = [document.activeElement ?? document.body, held.includes(code)];
  const allowed = await dispatch(target, new KeyboardEvent(down ? "keydown" : "keyup", details));
  const charCode = key === "Enter" ? 13 : key.length === 1 ? key.charCodeAt(0) : 0;
  if (down && allowed && charCode) {
    await dispatch(target, new KeyboardEvent("keypress", { ...details, charCode, keyCode: charCode }));
  }
}

/** @param {Element} target @param {Held} before @param {Held} after */
async function sendPointer(target, before, after) {
  const [[x, y], [oldX, oldY]] = [after.pointer ?? [0, 0], before.pointer ?? [0, 0]];
  const place = { ...BUBBLING, ...modifiersOf(after.keys), clientX: x, clientY: y, screenX: x, screenY: y };
  const mouse = { pointerId: 1, pointerType: "mouse", isPrimary: true };
  /** @param {string} kind @param {MouseEventInit} details */
  const both = async (kind, details) => {
    const button = kind === "move" ? -1 : 0;
    const allowed = await dispatch(target, new PointerEvent(`pointer${kind}`, { ...place, ...mouse, ...details, button }));
    if (kind === "down") devices.refused = !allowed;
    return !devices.refused && dispatch(target, new MouseEvent(`mouse${kind}`, { ...place, ...details }));
  };
  if (x !== oldX || y !== oldY) {
    await both("move", { buttons: Number(devices.pressed), movementX: x - oldX, movementY: y - oldY });
  }
  if (after.button === before.button) return;
  devices.pressed = after.button !== "none";
  if (devices.pressed) {
    if ((await both("down", { buttons: 1, detail: 1 })) && target instanceof HTMLElement) target.focus({ preventScroll: true });
  } else {
    await both("up", { detail: 1 });
    devices.refused = false;
    await dispatch(target, new PointerEvent("click", { ...place, ...mouse, detail: 1 }));
  }
}

/**
 * Gives the game the change from one input to the next. False if that is the browser's to do.
 * @param {Held} before
 * @param {Held} after
 */
async function deliver(before, after) {
  const pointed = String(before.pointer) !== String(after.pointer) || before.button !== after.button;
  const target = pointed && after.pointer ? document.elementFromPoint(...after.pointer) : null;
  const onCanvas = target instanceof HTMLCanvasElement && target === devices.hovered;
  const ownButton = (before.button === "none" || devices.pressed) && after.button !== "right";
  const plainKeys = isPlain(document.activeElement) && !after.keys.includes("Tab");
  if (settings.realEvents || !devices.used || !plainKeys || (pointed && !(onCanvas && ownButton))) {
    devices.used ||= after.keys.length > 0 || after.button !== "none";
    devices.hovered = target ?? devices.hovered;
    devices.pressed &&= after.button === before.button;
    return false;
  }
  let held = before.keys;
  for (const code of before.keys.filter((code) => !after.keys.includes(code))) {
    await sendKey(code, (held = held.filter((other) => other !== code)));
  }
  for (const code of after.keys.filter((code) => !before.keys.includes(code))) {
    await sendKey(code, (held = [...held, code]));
  }
  if (target) await sendPointer(target, before, after);
  return true;
}
