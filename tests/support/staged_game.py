"""A small game of three stages, with a player, for tests of the playthrough."""

PAGE = """<!doctype html><meta name=viewport content="width=device-width">
<style>body { margin: 0 } canvas { max-width: 100% }</style>
<canvas width=400 height=300></canvas>
<script>
const pen = document.querySelector("canvas").getContext("2d");
const STAGES = ["meadow", "cave", "peak"], COLOURS = ["#273", "#334", "#68a"];
const keys = new Set();
var player = { x: 20, y: 0, rise: 0 };
let level = null, result = null, lives = 3, score = 0, pit = 200;
function begin(next) {
  level = next; player.x = 20; pit = 150 + Math.random() * 100;
}
function restart() {
  result = null; lives = 3; score = 0; begin(0);
}
function neverCalled() {}
addEventListener("keydown", (event) => {
  keys.add(event.code);
  if (event.code === "Enter" && (level === null || result)) restart();
});
addEventListener("keyup", (event) => keys.delete(event.code));
function update() {
  player.x = Math.max(player.x + 3 * (keys.has("ArrowRight") - keys.has("ArrowLeft")), 0);
  if (keys.has("Space") && !player.y) player.rise = 6;
  player.y = Math.max(player.y + player.rise, 0);
  player.rise -= 0.4;
  if (!player.y && Math.abs(player.x - pit) < 15) {
    player.x = 20;
    if (--lives === 0) result = "lost";
  }
  if (player.x < 380) return;
  score += 10;
  if (level === 2) result = "won"; else begin(level + 1);
}
function draw() {
  pen.fillStyle = COLOURS[level ?? 0]; pen.fillRect(0, 0, 400, 300);
  pen.fillStyle = "#fff"; pen.font = "20px sans-serif";
  if (level === null) return pen.fillText("Press Enter to start", 100, 150);
  if (result) return pen.fillText(`You ${result}. Press Enter to play again`, 30, 150);
  pen.fillRect(player.x - 8, 230 - player.y, 16, 20);
  pen.fillStyle = "#000"; pen.fillRect(pit - 15, 250, 30, 50);
}
requestAnimationFrame(function frame() {
  requestAnimationFrame(frame);
  if (level !== null && !result) update();
  draw();
});
window.gameState = () => ({
  stage: STAGES[level] ?? null, stages: STAGES, result, lives, score, x: player.x, pit,
});
</script>"""

PLAYER = """window.player = (state) => {
  if (!state.stage) return { keys: ["Enter"] };
  const near = state.pit - state.x < 45 && state.x < state.pit;
  return { keys: near ? ["ArrowRight", "Space"] : ["ArrowRight"] };
};
"""


def changed(old, new, text=PAGE):
    assert text.count(old) == 1
    return text.replace(old, new)
