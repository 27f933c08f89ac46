// Lets a playtest's player try the rules on a copy of the game, unseen and unheard.
"use strict";
{
  const SILENCED = [
    ...["burst", "ring", "popup", "banner", "shake", "flash", "hitstop", "play", "music"],
    ...["after", "tween", "choose", "go", "save", "playClip"],
  ];
  const silence = Object.fromEntries(SILENCED.map((name) => [name, () => {}]));
  const REPLACED = [...SILENCED, "held", "pressed", "released", "end", "camera", "time", "result"];

  /**
   * Calls `update` as if `keys` were held for so many frames. What it does to the game's own data
   * stays, so point that at a copy first. Nothing of the kit's changes, tile maps included.
   * @param {(dt: number) => void} update
   * @param {string[]} keys Key codes.
   * @param {number} frames
   * @param {string[]} before The keys that were down already, and so are not pressed anew.
   * @returns {"won" | "lost" | null} What `K.end` was told.
   */
  K.rehearse = (update, keys, frames, before = []) => {
    const real = REPLACED.map((name) => K[name]);
    const now = keys.flatMap(K.input.actionsOf);
    let last = before.flatMap(K.input.actionsOf);
    Object.assign(K, silence, {
      rehearsing: true,
      camera: { ...K.camera },
      held: (/** @type {string} */ action) => now.includes(action),
      pressed: (/** @type {string} */ action) => now.includes(action) && !last.includes(action),
      released: (/** @type {string} */ action) => last.includes(action) && !now.includes(action),
      end: (/** @type {boolean} */ won) => (K.result ??= won ? "won" : "lost"),
    });
    try {
      for (let frame = 0; frame < frames && !K.result; frame++, last = now) {
        K.time += 1 / 60;
        update(1 / 60);
      }
      return K.result;
    } finally {
      REPLACED.forEach((name, index) => (K[name] = real[index]));
      K.rehearsing = false;
    }
  };
}
