// Clues to what would go wrong in a frame on another site's page, as on itch.io.

/** @type {Set<string>} */
const embeddingClues = new Set();

/**
 * @param {"scrolls" | "storage"} kind
 * @param {string} subject
 */
function logEmbeddingClue(kind, subject) {
  if (embeddingClues.has(subject)) return;
  embeddingClues.add(subject);
  logClue(kind, subject);
}

/**
 * Called once the game's listeners have had an event, and before its default is prevented here.
 * @param {KeyboardEvent | WheelEvent} event
 */
function noteScrolling(event) {
  if (event.defaultPrevented || !event.isTrusted) return;
  const { target } = event;
  if (!("key" in event)) return event.type === "wheel" && logEmbeddingClue("scrolls", "wheel");
  if (target instanceof Element && target.matches("input, textarea, select, [contenteditable]")) return;
  if (event.key.startsWith("Arrow")) logEmbeddingClue("scrolls", event.key);
  // Space presses a button that has the focus, and its keypress can still be prevented.
  const presses = target instanceof Element && target.matches("button");
  if (event.key === " " && !presses && !listenedTypes.has("keypress")) logEmbeddingClue("scrolls", "Space");
}

// A key whose propagation the game stopped is seen only now.
/** @type {KeyboardEvent | null} */
let lastKeyDown = null;
listen(window, "keydown", (/** @type {KeyboardEvent} */ event) => (lastKeyDown = event));
listen(window, "keyup", () => lastKeyDown && noteScrolling(lastKeyDown));

for (const name of ["localStorage", "sessionStorage"]) {
  wrapProperty(window, name, "get", (/** @type {() => Storage} */ get) => () => {
    const caller = /http:\S+:\d+:\d+/.exec(new Error().stack ?? "");
    if (caller) logEmbeddingClue("storage", caller[0]);
    return get.call(window);
  });
}
