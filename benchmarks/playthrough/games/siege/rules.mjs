// The rules of an endless siege, 30 ticks a second. Every fourth wave has a ram.
/** @typedef {{x: number, y: number, hp: number, speed: number, worth: number, size: number}} Raider */
/** @typedef {ReturnType<typeof newGame>} Game */

export const GOAL = 400;

export function newGame() {
  const raiders = /** @type {Raider[]} */ ([]);
  const arrows = /** @type {{x: number, y: number}[]} */ ([]);
  return { wave: 0, score: 0, lives: 5, x: 240, reload: 0, calling: false, raiders, arrows };
}

/** @param {Game} game */
async function nextWave(game) {
  game.calling = true;
  game.wave++;
  for (let n = 0; n < 3 + game.wave; n++) {
    const x = 40 + Math.random() * 400;
    game.raiders.push({ x, y: -n * 70, hp: 1, speed: 1.6 + game.wave * 0.2, worth: 10, size: 16 });
  }
  if (game.wave % 4 === 0) game.raiders.push((await import("./ram.mjs")).ram(game.wave));
  game.calling = false;
}

/**
 * @param {Game} game
 * @param {Set<string>} keys
 */
export function tick(game, keys) {
  const way = Number(keys.has("KeyD")) - Number(keys.has("KeyA"));
  game.x = Math.max(20, Math.min(460, game.x + way * 12));
  if (--game.reload <= 0 && keys.has("Space")) {
    game.arrows.push({ x: game.x, y: 540 });
    game.reload = 7;
  }
  for (const arrow of game.arrows) arrow.y -= 22;
  for (const raider of game.raiders) {
    raider.y += raider.speed;
    const reach = raider.size + 4;
    const arrow = game.arrows.find(({ x, y }) => Math.abs(x - raider.x) < reach && Math.abs(y - raider.y) < reach);
    if (arrow) {
      arrow.y = -99;
      if (--raider.hp === 0) game.score += raider.worth;
    }
    if (raider.y > 550) game.lives--;
  }
  game.arrows = game.arrows.filter((arrow) => arrow.y > 0);
  game.raiders = game.raiders.filter((raider) => raider.hp > 0 && raider.y <= 550);
  if (!game.raiders.length && !game.calling) nextWave(game);
}
