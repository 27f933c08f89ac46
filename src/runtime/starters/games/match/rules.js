// The rules: meet each level's goals before the moves run out.
"use strict";
const B = K.balance;
let game;

const level = (upgrade) => game.levels[upgrade] ?? 0;
const goalsMet = () => Object.values(game.goals).every((left) => left <= 0);

function newGame({ stage = 0, levels = {} } = {}) {
  game = { score: 0, levels, hammers: B.level.hammers, bestChain: 0 };
  startLevel(stage);
}

function startLevel(stage) {
  const { board, moves, collect } = LEVELS[stage];
  Object.assign(game, {
    stage,
    moves: Math.round(moves * B.level.movesScale) + 3 * level("spare"),
    goals: {},
  });
  Object.assign(game, {
    busy: false,
    picked: null,
    hammering: false,
    idle: 0,
    hint: null,
    beams: [],
  });
  layBoard(board);
  game.cursor = cellAt(3, 3);
  for (const [kind, count] of Object.entries(collect))
    game.goals[kind] = Math.round(count * B.level.goalScale);
  for (const cover of ["ice", "crate"]) {
    const count = game.cells.filter((cell) => cell[cover]).length;
    if (count) game.goals[cover] = count;
  }
  for (const cell of K.shuffle(game.cells.filter((cell) => cell.piece)).slice(0, level("gift")))
    cell.piece.special = "rainbow";
  K.banner(
    K.say("level", { n: stage + 1, of: LEVELS.length }),
    K.say(game.goals.crate ? "crateTip" : game.goals.ice ? "iceTip" : "firstTip"),
  );
}

function update(dt) {
  const step = [K.pressed("right") - K.pressed("left"), K.pressed("down") - K.pressed("up")];
  const next = cellAt(game.cursor.column + step[0], game.cursor.row + step[1]);
  if (next && next !== game.cursor) {
    game.cursor = next;
    if (game.picked) choose(next);
  }
  if (K.pressed("action")) choose(game.cursor);
  if (K.pressed("alt")) toggleHammer();
  const spot = K.pointer.world;
  const pointed = cellAt(Math.floor(spot.x / TILE), Math.floor(spot.y / TILE));
  if (pointed && K.pointer.pressed) choose((game.cursor = pointed));
  else if (game.picked && K.pointer.down && K.pointer.moved && pointed !== game.picked) {
    choose(K.nearest(spot, neighbours(game.picked)));
  }
  game.idle = game.busy ? 0 : game.idle + dt;
  game.hint = game.idle > B.feel.hintAfter ? (game.hint ?? K.pick(findMoves())) : null;
}

function toggleHammer() {
  Object.assign(game, { hammering: !game.hammering && game.hammers > 0, picked: null });
}

function choose(cell) {
  const { picked } = game;
  if (game.busy) return;
  if (game.hammering) return smash(cell);
  game.picked = null;
  if (!cell.piece || cell === picked) return;
  if (picked && neighbours(picked).includes(cell)) return swap(picked, cell);
  game.picked = cell;
  K.play("click");
}

function smash(cell) {
  Object.assign(game, { hammering: false, hammers: game.hammers - 1, busy: true, chain: 0 });
  K.shake(8);
  pop([cell, ...neighbours(cell)]);
}

function slide(a, b, done) {
  exchange(a, b);
  K.tween(a.piece, { x: a.x, y: a.y }, B.feel.swapSeconds);
  K.tween(b.piece, { x: b.x, y: b.y }, B.feel.swapSeconds, { done });
}

function swap(a, b) {
  Object.assign(game, { busy: true, chain: 0 });
  K.play("dash", { volume: 0.4 });
  slide(a, b, () => {
    if (!combines(a, b) && !findMatches().length) {
      K.play("bounce", { pitch: 0.6 });
      return slide(a, b, () => (game.busy = false));
    }
    game.moves -= 1;
    if (!combines(a, b)) return settle([b, a]);
    [a.piece.target, b.piece.target] = [b.piece.kind, a.piece.kind];
    pop([a, b].every((cell) => cell.piece.special === "rainbow") ? game.cells : [a, b]);
  });
}

function settle(moved) {
  const matches = findMatches(moved);
  if (matches.length)
    return pop(
      matches.flatMap((match) => match.cells),
      matches.filter((match) => match.special),
    );
  if (game.chain >= 3)
    K.popup(
      K.say(game.chain >= 5 ? "amazing" : "great"),
      (game.grid[0].length * TILE) / 2,
      TILE * 3,
      THEME.palette.accent,
      54,
    );
  if (goalsMet()) return clearLevel();
  if (game.moves <= 0) return finish(false);
  if (!findMoves().length) {
    K.banner(K.say("shuffled"));
    deal();
  }
  game.busy = false;
}

// Clears cells and whatever their special pieces reach, then makes the specials that were earned.
function pop(cells, earned = []) {
  const hit = new Set(cells);
  for (const cell of hit)
    if (cell.piece?.special) for (const other of detonate(cell)) hit.add(other);
  const made = earned.map(({ cell, special }) => ({
    cell,
    piece: { kind: cell.piece.kind, special, x: cell.x, y: cell.y, size: 1.6 },
  }));
  game.bestChain = Math.max(game.bestChain, ++game.chain);
  const points = (hit.size * B.score.piece + made.length * B.score.special) * game.chain;
  game.score += points;
  K.popup(points, cells[0].x, cells[0].y);
  K.play("match", { pitch: Math.min(2, 2 ** ((game.chain - 1) / 6)) });
  for (const cell of [...hit, ...cells.flatMap(neighbours)]) crack(cell, "crate");
  for (const cell of hit) {
    crack(cell, "ice");
    if (!cell.piece) continue;
    if (game.goals[cell.piece.kind] > 0) game.goals[cell.piece.kind] -= 1;
    cell.piece.popped = true;
    K.tween(cell.piece, { size: 0 }, B.feel.popSeconds, { ease: "in" });
    K.effect("sparkle", cell.x, cell.y, TILE);
    K.burst(cell.x, cell.y, {
      count: 6,
      size: 7,
      colour: THEME.colours?.[cell.piece.kind],
      gravity: 500,
    });
  }
  K.after(B.feel.popSeconds, () => {
    for (const cell of hit) cell.piece = null;
    for (const { cell, piece } of made) K.tween((cell.piece = piece), { size: 1 }, 0.3);
    if (made.length) K.play("magic");
    refill();
    K.after(B.feel.fallSeconds, () => settle());
  });
}

function detonate(cell) {
  const { piece } = cell;
  piece.target ??= piece.kind;
  const reached = game.cells.filter((other) => BLASTS[piece.special](cell, other));
  if (piece.special === "bomb") K.ring(cell.x, cell.y, TILE * 2.6, THEME.palette.accent);
  else
    game.beams = [
      ...game.beams.slice(-30),
      ...reached.map((other) => ({ points: [cell, other], until: K.time + 0.25 })),
    ];
  K.shake(7);
  K.play("explosion", { volume: 0.6, pitch: 1.2 });
  return reached;
}

function crack(cell, cover) {
  if (!cell[cover]) return;
  cell[cover] = false;
  game.goals[cover] -= 1;
  K.burst(cell.x, cell.y, {
    count: 4,
    sprite: spriteOf(cover),
    size: 20,
    speed: 320,
    gravity: 900,
  });
  K.play("break", { volume: 0.6 });
}

function clearLevel() {
  const bonus = game.moves * B.score.spareMove;
  game.score += bonus;
  if (game.stage === LEVELS.length - 1) return finish(true);
  K.banner(K.say("cleared"), K.say("bonus", { n: bonus }));
  K.play("powerup");
  K.after(1.3, () =>
    K.offer(UPGRADES, game.levels, (upgrade) => {
      game.hammers += upgrade === "smith" ? 4 : 1;
      startLevel(game.stage + 1);
    }),
  );
}

function finish(won) {
  const { score, stage, levels } = game;
  const text = K.say(won ? "victory" : "outOfMoves", { level: stage + 1, n: game.bestChain });
  K.end(won, { score, text, retry: stage && { stage, levels } });
}
