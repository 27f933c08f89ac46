// The siege's screen, keys and loop.
import { GOAL, newGame, tick } from "./rules.mjs";

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
/** @type {Set<string>} */
const keys = new Set();
let game = newGame();
let screen = "title";

/**
 * @param {string} text
 * @param {number} y
 */
function say(text, y) {
  Object.assign(ctx, { fillStyle: "#fff", font: "20px serif", textAlign: "center" });
  ctx.fillText(text, 240, y);
}

function draw() {
  ctx.fillStyle = `hsl(${100 + game.wave * 35} 25% 22%)`;
  ctx.fillRect(0, 0, 480, 600);
  ctx.fillStyle = "#e76f51";
  for (const { x, y, size } of game.raiders) ctx.fillRect(x - size, y - size, size * 2, size * 2);
  ctx.fillStyle = "#ccc";
  for (const { x, y } of game.arrows) ctx.fillRect(x - 1, y, 3, 16);
  ctx.fillRect(0, 570, 480, 30);
  ctx.fillRect(game.x - 10, 544, 20, 26);
  if (screen === "title") say("Siege. A and D move, Space shoots.", 260);
  else say(`Wave ${game.wave}   Score ${game.score} of ${GOAL}   Lives ${game.lives}`, 28);
  if (screen === "over") say("Game over", 260);
  if (screen !== "play") say(screen === "title" ? "Press Enter to start" : "Press Enter to play again", 300);
  else if (game.score >= GOAL) say("The town is saved! Hold on as long as you can.", 60);
}

addEventListener("keydown", ({ code }) => {
  keys.add(code);
  if (code !== "Enter" || screen === "play") return;
  game = newGame();
  screen = "play";
});
addEventListener("keyup", ({ code }) => keys.delete(code));
setInterval(() => {
  if (screen === "play") tick(game, keys);
  if (game.lives <= 0) screen = "over";
  draw();
}, 1000 / 30);

Object.assign(window, {
  gameState: () => ({
    stage: game.wave ? `wave ${game.wave}` : null,
    result: screen === "over" ? "lost" : null,
    winAt: { score: GOAL },
    ...game,
  }),
});
