// The rules: build beside the road, and let too few through to empty the base's hearts.
"use strict";
const B = K.balance;
let game;

const level = (upgrade) => game.levels[upgrade] ?? 0;
const centre = (column, row) => ({ x: (column + 0.5) * TILE, y: (row + 0.5) * TILE });
const at = (things, spot) => things.find((thing) => K.distance(thing, spot) < 1);
const buildable = (spot) =>
  !at(game.road, spot) && !at(game.scenery, spot) && !at(game.towers, spot);
const resting = () => !game.queue.length && !game.foes.length;

function newGame() {
  // On a tall screen the map lies on its side.
  const tall = K.H > K.W;
  const place = (column, row) => (tall ? centre(row, column) : centre(column, row));
  const corners = ROADS[THEME.seed % ROADS.length].map((corner) => place(...corner));
  const cells = Array.from({ length: COLUMNS * ROWS }, (_, index) =>
    place(index % COLUMNS, Math.floor(index / COLUMNS)),
  );
  const road = cells.filter((cell) =>
    corners
      .slice(1)
      .some(
        (end, index) =>
          K.distance(corners[index], cell) + K.distance(cell, end) <
          K.distance(corners[index], end) + 1,
      ),
  );
  const scenery = cells.filter(
    (cell, index) => (index * 7 + THEME.seed) % 11 === 0 && !at(road, cell),
  );
  game = {
    corners,
    cells,
    road,
    scenery,
    width: (tall ? ROWS : COLUMNS) * TILE,
    height: (tall ? COLUMNS : ROWS) * TILE,
  };
  Object.assign(game, {
    towers: [],
    foes: [],
    shots: [],
    beams: [],
    queue: [],
    levels: {},
    wave: 0,
    paid: 0,
    clock: 0,
  });
  Object.assign(game, {
    score: 0,
    lives: B.player.lives,
    gold: B.player.gold,
    rest: B.waves.breakSeconds,
    speed: 1,
    kind: "archer",
    struck: -1,
  });
  game.cursor = K.nearest({ x: game.width / 2, y: game.height / 2 }, cells.filter(buildable));
}

function update(dt) {
  steer();
  for (let step = 0; step < game.speed && !K.modal && !K.result; step++) advance(dt);
}

function advance(dt) {
  game.clock += dt;
  runWaves(dt);
  for (const foe of game.foes) walk(foe, dt);
  for (const tower of game.towers) aim(tower, dt);
  for (const shot of game.shots) fly(shot, dt);
  for (const list of ["foes", "shots"]) game[list] = game[list].filter((thing) => !thing.gone);
  game.beams = game.beams.filter((beam) => beam.until > game.clock);
  if (game.lives <= 0) finish(false);
}

function runWaves(dt) {
  if (game.queue.length && (game.queue[0].wait -= dt) <= 0) spawn(game.queue.shift().kind);
  if (!resting()) return;
  if (game.paid < game.wave) return payWave();
  if ((game.rest -= dt) <= 0) callWave();
}

function callWave() {
  if (!resting() || game.paid < game.wave) return;
  game.gold += Math.floor(Math.max(0, game.rest) * B.waves.earlyGoldPerSecond);
  const kinds = Object.entries(WAVES[game.wave++]).flatMap(([kind, count]) =>
    Array(count).fill(kind),
  );
  game.queue = kinds.map((kind) => ({ kind, wait: FOES[kind].gap }));
  K.banner(K.say("wave", { n: game.wave, of: WAVES.length }));
  K.play("alarm", { volume: 0.6 });
}

function payWave() {
  Object.assign(game, {
    paid: game.wave,
    rest: B.waves.breakSeconds,
    gold: game.gold + B.waves.bonus,
  });
  if (game.wave === WAVES.length) return finish(true);
  K.play("powerup");
  if (game.wave % B.waves.upgradeEvery) return;
  K.offer(UPGRADES, game.levels, (upgrade) => {
    if (upgrade === "walls") game.lives += 5;
  });
}

function spawn(kind) {
  const { health, flies } = FOES[kind];
  const full =
    health *
    B.foes.health *
    (1 +
      (game.wave - 1) * B.foes.healthPerWave +
      (game.wave - 1) ** 2 * B.foes.healthPerWave * 0.06);
  // Fliers cut every other corner.
  const route = game.corners.filter(
    (_, index, all) => !flies || index % 2 === 0 || index === all.length - 1,
  );
  game.foes.push({
    kind,
    ...route[0],
    route: route.slice(1),
    health: full,
    full,
    walked: 0,
    slowed: 0,
    flash: 0,
    facing: 1,
  });
}

function walk(foe, dt) {
  const kind = FOES[foe.kind];
  const [next] = foe.route;
  const chill = foe.slowed > game.clock ? TOWERS.frost.slow - 0.15 * level("chill") : 1;
  const stride = Math.min(K.distance(foe, next), B.foes.speed * kind.speed * chill * dt);
  const { vx, vy } = K.polar(K.angle(foe, next), stride);
  Object.assign(foe, { x: foe.x + vx, y: foe.y + vy, walked: foe.walked + stride });
  if (Math.abs(vx) > 0.1) foe.facing = Math.sign(vx);
  foe.direction = K.direction(vx, vy, foe.direction);
  if (K.distance(foe, next) < 0.01) foe.route.shift();
  if (foe.route.length) return;
  foe.gone = true;
  K.playClip(foe.kind, "attack", foe.x, foe.y - 5, kind.size, { direction: foe.direction });
  Object.assign(game, { lives: Math.max(0, game.lives - (kind.costs ?? 1)), struck: game.clock });
  K.burst(foe.x, foe.y, { colour: "#ff4d6d", count: 18 });
  K.shake(8);
  K.play("hurt");
}

function finish(won) {
  game.score += game.lives * 200;
  K.end(won, {
    score: game.score,
    text: K.say(won ? "held" : "fell", { n: won ? game.lives : game.wave }),
  });
}
