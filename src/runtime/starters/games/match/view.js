// Draws the game, and starts it.
"use strict";
const SIDE = 180;
const wide = () => K.W >= 700;
const boardSize = () => [game.grid[0].length * TILE, game.grid.length * TILE];

function drawPiece(cell) {
  const { kind, special, x, y, size } = cell.piece;
  if (y < -TILE / 2) return;
  const lively = cell === game.picked || game.hint?.includes(cell);
  const look = {
    // A figure among the pieces keeps still, until it is picked, hinted at or popped.
    ...(lively && { clip: "move" }),
    ...(cell.piece.popped && { clip: "hurt", frame: 1 }),
    angle: lively ? Math.sin(K.time * 12) * 0.16 : 0,
    alpha: K.clamp(y / TILE + 0.5, 0, 1),
  };
  const pulse = Math.sin(K.time * 6);
  if (special !== "rainbow")
    K.circle(x, y, 28 * size, K.tone(THEME.colours?.[kind] ?? "#ffffff", 0.3 * look.alpha));
  if (special) K.glow(x, y, 48 * size, "#ffffff", 0.75 + pulse * 0.2);
  if (special === "row" || special === "column") {
    const [across, down] = special === "row" ? [1, 0] : [0, 1];
    for (const way of [-size, size]) {
      const point = (along, aside) => ({
        x: x + way * (across * along + down * aside),
        y: y + way * (down * along + across * aside),
      });
      const arrow = [point(22 + pulse, -10), point(30 + pulse, 0), point(22 + pulse, 10)];
      K.line(arrow, THEME.palette.ink, 8);
      K.line(arrow, "#ffffff", 4);
    }
  }
  const drawn = special === "rainbow" ? "rainbow" : kind;
  K.sprite(
    drawn,
    x,
    y,
    (special && drawn === kind ? 42 : 50) * size * (cell === game.picked ? 1.18 : 1),
    look,
  );
  if (special === "bomb") K.sprite("bomb", x + 15, y + 14, (30 + pulse * 2) * size);
}

function draw() {
  const { accent, light } = THEME.palette;
  const [width, height] = boardSize();
  if (!K.nineSlice("card", -12, -12, width + 24, height + 24))
    K.panel(-8, -8, width + 16, height + 16, 0.86);
  for (const { x, y, column, row, ice } of game.cells) {
    if (ice) K.rect(x - 29, y - 29, 58, 58, "#9fe0ffbb", { round: 8, stroke: "#e6f8ff", line: 3 });
    else K.rect(x - 31, y - 31, 62, 62, K.tone(light, (column + row) % 2 ? 0.07 : 0.13));
  }
  for (const cell of game.cells) if (cell.piece) drawPiece(cell);
  for (const { x, y, crate } of game.cells) if (crate) K.sprite("block", x, y, 62);
  for (const { points, until } of game.beams)
    if (until > K.time) K.line(points, light, (until - K.time) * 50);
  if (K.touching && !game.picked) return;
  const { x, y } = game.cursor;
  K.rect(x - 31, y - 31, 62, 62, null, {
    round: 10,
    stroke: game.picked || game.hammering ? accent : light,
  });
  if (game.hammering) K.sprite("hammer", x + 20, y - 20, 44, { angle: Math.sin(K.time * 9) * 0.3 });
}

function drawGoal([kind, left], x, y) {
  K.sprite(spriteOf(kind), x - 24, y, 42);
  K.text(left > 0 ? left : "✓", x + 4, y + 1, {
    size: 26,
    align: "left",
    colour: left > 0 ? THEME.palette.light : "#7bd88f",
  });
}

function drawCounts(x, y) {
  K.text(K.say("moves"), x, y, { size: 16 });
  K.text(game.moves, x, y + 36, {
    size: 50,
    colour: game.moves <= 4 ? "#ff6b6b" : THEME.palette.accent,
  });
}

function drawHammer(x, y) {
  K.button(`      ×${game.hammers}`, x - 60, y, 120, 54, toggleHammer, {
    active: game.hammering,
    disabled: !game.hammers,
  });
  K.sprite("hammer", x - 28, y + 27, 38);
}

function drawHud() {
  const { x: cameraX, y: cameraY, zoom } = K.camera;
  const [left, top] = [(-8 - cameraX) * zoom, (-8 - cameraY) * zoom];
  const goals = Object.entries(game.goals);
  const label = K.say("level", { n: game.stage + 1, of: LEVELS.length });
  if (wide()) {
    const [x, height] = [left - SIDE / 2, K.H - top - 14];
    K.panel(x - 78, top, 156, height, 0.86);
    K.text(label, x, top + 26, { size: 18, width: 140 });
    K.text(game.score, x, top + 58, { size: 28 });
    drawCounts(x, top + 104);
    goals.forEach((goal, index) => drawGoal(goal, x, top + 204 + index * 52));
    return drawHammer(x, top + height - 74);
  }
  K.hud({ score: game.score, label });
  K.panel(left, top - 106, K.W - left * 2, 94, 0.86);
  drawCounts(left + 64, top - 84);
  goals.forEach((goal, index) => drawGoal(goal, left + 200 + index * 112, top - 59));
  drawHammer(K.W / 2, top + (boardSize()[1] + 16) * zoom + 14);
}

const STAGE_NAMES = LEVELS.map((_, index) => `level ${index + 1}`);

K.scene("play", {
  enter: newGame,
  update,
  layout() {
    const margins = wide()
      ? { left: SIDE + 10, right: 22, top: 66, bottom: 22 }
      : { left: 20, right: 20, top: 180, bottom: 90 };
    K.frame(...boardSize(), margins);
  },
  back: () => K.backdrop(0),
  draw,
  hud: drawHud,
  state: () => ({
    score: game.score,
    stage: STAGE_NAMES[game.stage],
    stages: STAGE_NAMES,
    level: game.stage + 1,
    moves: game.moves,
    goals: game.goals,
    busy: game.busy,
  }),
});

K.start({ star: "piece1", legend: { match: PIECES, powers: ["bomb", "rainbow", "hammer"] } });
