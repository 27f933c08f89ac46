// Draws the game, and starts it.
"use strict";
const BAR = 104;
const barTop = () => K.H - BAR - (K.H > K.W ? 40 : 0);

const paving = K.tiles("tileset", { "#": "path" }, { size: TILE });

// The road runs on to the edge of the screen.
function roadAt(column, row) {
  const { x, y } = centre(column, row);
  const [start, next] = game.corners;
  const leadsIn = start.y === next.y ? y === start.y && x <= start.x : x === start.x && y <= start.y;
  return leadsIn || game.road.some((cell) => cell.x === x && cell.y === y) ? "#" : " ";
}

function drawMap() {
  const { ink, light } = THEME.palette;
  paving.draw({ get: roadAt });
  for (const cell of game.cells) {
    if (buildable(cell)) K.rect(cell.x - 27, cell.y - 27, 54, 54, K.tone(ink, 0.1), { round: 9 });
  }
  if (resting()) drawFootsteps();
  game.scenery.forEach(({ x, y }, index) =>
    K.sprite(index % 2 ? "scenery" : "scenery2", x, y - 2, 48),
  );
  const base = game.corners.at(-1);
  const struck = game.clock - game.struck < 0.2;
  K.glow(base.x, base.y, 70, light, 0.5);
  K.sprite("base", base.x, base.y - 10, 78, {
    tint: struck ? "#ff3344aa" : undefined,
    squash: struck ? 0.12 : 0,
  });
}

// Between waves, marks run along the road to show the way that enemies will come.
function drawFootsteps() {
  game.corners.slice(1).forEach((end, index) => {
    const [from, length] = [game.corners[index], K.distance(game.corners[index], end)];
    for (let along = (K.time * 50) % 30; along < length; along += 30) {
      K.circle(
        K.lerp(from.x, end.x, along / length),
        K.lerp(from.y, end.y, along / length),
        4,
        K.tone(THEME.palette.ink, 0.35),
      );
    }
  });
}

function drawTower({ x, y, kind, rank, size, fired, direction }) {
  K.circle(x, y + 12, 26, TOWERS[kind].colour, { flat: 0.6, stroke: THEME.palette.ink, line: 2.5 });
  K.sprite(kind, x, y - 8, (42 + rank * 4) * size, {
    ...K.pose(kind, "idle", game.clock, { attack: fired }),
    direction,
    squash: K.hasClip(kind, "attack") ? 0 : Math.max(0, 0.15 - (game.clock - fired)) * 1.3,
  });
  for (let pip = 0; pip < rank; pip++) {
    K.circle(x + (pip - (rank - 1) / 2) * 12, y + 24, 4.5, "#ffd84d", {
      stroke: THEME.palette.ink,
      line: 1.5,
    });
  }
}

function drawFoe(foe) {
  const { size, flies, armour } = FOES[foe.kind];
  // A picture with no clips rocks as it walks.
  const rock = K.hasClip(foe.kind, "move") ? 0 : Math.sin(foe.walked / 9);
  const y = foe.y - (flies ? 22 : 5) - Math.abs(rock) * 4;
  const hurt = K.pose(foe.kind, "move", game.clock, { hurt: foe.hurtAt });
  K.shadow(foe.x, foe.y + size * 0.35, size * 0.34);
  K.sprite(foe.kind, foe.x, y, size, {
    // Its steps follow the distance, so that a chilled foe walks slowly.
    ...(hurt.clip === "hurt" ? hurt : { clip: "move", time: foe.walked / 60 }),
    direction: foe.direction,
    angle: rock * 0.1,
    tint: foe.flash > game.clock ? "#ffffffaa" : foe.slowed > game.clock ? "#55ccff77" : undefined,
  });
  if (armour) K.sprite("shield", foe.x + foe.facing * size * 0.3, y + size * 0.25, size * 0.42);
  if (foe.health < foe.full)
    K.bar(foe.x - 16, y - size * 0.6, 32, 3, foe.health / foe.full, "#ff4d6d");
}

function drawCursor() {
  const { light } = THEME.palette;
  const hovered = !K.touching && pointedCell();
  const plan = [hovered, game.cursor].find(
    (cell) => cell && (buildable(cell) || at(game.towers, cell)),
  );
  if (plan) {
    const tower = at(game.towers, plan) ?? { kind: game.kind, rank: 1 };
    K.circle(plan.x, plan.y, range(tower), K.tone(light, 0.1), {
      stroke: K.tone(light, 0.6),
      line: 2,
    });
    if (buildable(plan)) K.sprite(game.kind, plan.x, plan.y - 4, 44, { alpha: 0.55 });
  }
  K.rect(game.cursor.x - 29, game.cursor.y - 29, 58, 58, null, { round: 10, stroke: light });
}

function draw() {
  drawMap();
  drawCursor();
  game.towers.forEach(drawTower);
  game.foes.toSorted((a, b) => a.y - b.y).forEach(drawFoe);
  for (const { x, y, angle, tower } of game.shots)
    K.sprite(TOWERS[tower.kind].shot, x, y, 22, { angle });
  for (const { points, colour } of game.beams) {
    K.line(points, colour, 7);
    K.line(points, "#ffffff", 2.5);
  }
}

function drawShop() {
  const { ink, light } = THEME.palette;
  const kinds = Object.keys(TOWERS);
  const pitch = Math.min(124, (K.W - 12) / (kinds.length + 2));
  const [left, y, w] = [K.W / 2 - (pitch * (kinds.length + 2)) / 2 + 3, barTop() + 32, pitch - 6];
  kinds.forEach((kind, index) => {
    const [x, active] = [left + index * pitch, kind === game.kind];
    const affordable = game.gold >= price(kind);
    K.button("", x, y, w, 62, () => (game.kind = kind), { active });
    K.sprite(kind, x + w * 0.29, y + 31, Math.min(46, w * 0.48), {
      alpha: affordable || active ? 1 : 0.45,
    });
    K.text(price(kind), x + w * 0.75, y + 32, {
      size: 20,
      width: w * 0.42,
      colour: affordable ? "#ffffff" : "#ff8a8a",
    });
    if (!K.touching)
      K.text(index + 1, x + w - 11, y + 12, {
        size: 11,
        outline: false,
        colour: active ? ink : light,
      });
  });
  const tower = at(game.towers, game.cursor);
  const x = left + kinds.length * pitch;
  K.button(tower ? K.say("sellFor", { n: refund(tower) }) : K.say("sell"), x, y, w, 62, sell, {
    disabled: !tower,
    size: 17,
  });
  const next = resting()
    ? K.say("call", { n: Math.max(0, Math.ceil(game.rest)) })
    : `▶ ×${game.speed}`;
  K.button(next, x + pitch, y, w, 62, hurry, { size: 17 });
  const upgradable = tower && tower.rank < B.towers.maxLevel;
  const hint = upgradable
    ? K.say(K.touching ? "upgradeTouch" : "upgradeKeys", {
        name: K.say(tower.kind),
        n: price(tower.kind, tower.rank),
      })
    : `${K.say(game.kind)} · ${K.say(`${game.kind}Text`)}`;
  K.text(hint, K.W / 2, y - 15, { size: 16, width: K.W - 24 });
}

function drawHud() {
  K.sprite("coin", 28, 30, 28);
  K.text(game.gold, 48, 31, { size: 24, align: "left", colour: "#ffd84d" });
  K.sprite("heart", 128, 30, 26);
  K.text(game.lives, 146, 31, { size: 24, align: "left" });
  const coming = resting() && Object.keys(WAVES[game.wave] ?? {});
  const label = K.say("wave", {
    n: Math.min(WAVES.length, game.wave + Boolean(coming)),
    of: WAVES.length,
  });
  const x = K.W / 2 - (K.H > K.W ? 10 : 0);
  K.text(label, x, coming ? 16 : 30, { size: 19, width: K.W - 380 });
  if (coming)
    coming.forEach((kind, index) =>
      K.sprite(kind, x + (index - (coming.length - 1) / 2) * 30, 42, 28),
    );
  drawShop();
}

const STAGE_NAMES = WAVES.map((wave, index) => `wave ${index + 1}${wave.boss ? " boss" : ""}`);

K.scene("play", {
  enter: newGame,
  update,
  music: () => WAVES[game.wave - 1]?.boss && "musicBoss",
  layout() {
    K.frame(game.width, game.height, { top: 58, bottom: K.H - barTop(), left: 12, right: 12 });
  },
  back: () => K.floor("floor", 0, 0),
  draw,
  hud: drawHud,
  state: () => ({
    score: game.score,
    lives: game.lives,
    gold: game.gold,
    stage: STAGE_NAMES[Math.max(0, game.wave - 1)],
    stages: STAGE_NAMES,
    wave: game.wave,
    towers: game.towers.length,
    foes: game.foes.length,
  }),
});

K.start({
  star: "base",
  keys: {
    tower1: ["Digit1"],
    tower2: ["Digit2"],
    tower3: ["Digit3"],
    tower4: ["Digit4"],
    sell: ["Backspace", "Delete"],
    hurry: ["KeyN", "KeyF"],
  },
  legend: { build: Object.keys(TOWERS), stop: Object.keys(FOES) },
});
