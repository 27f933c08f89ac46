// Loaded when the first ram comes.
/** @param {number} wave */
export function ram(wave) {
  return { x: 240, y: -60, hp: wave * 2, speed: 1, worth: 50, size: 36 };
}
