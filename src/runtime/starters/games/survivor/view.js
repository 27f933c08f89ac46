// Draws the game, and starts it.
"use strict";
const PLOT = 290;
const visible = ({ x, y }) =>
  K.inside({ x, y }, { x: K.camera.x - 90, y: K.camera.y - 90, w: K.W + 180, h: K.H + 180 });

// The field has no end: each plot's scenery follows from where it lies.
function drawScenery() {
  const tint = K.tone(THEME.palette.ground, 0.5);
  for (let row = Math.floor(K.camera.y / PLOT) - 1; row * PLOT < K.camera.y + K.H + 60; row++) {
    for (
      let column = Math.floor(K.camera.x / PLOT) - 1;
      column * PLOT < K.camera.x + K.W + 60;
      column++
    ) {
      const hash = Math.abs(Math.sin(column * 127.1 + row * 311.7 + 5) * 43758);
      const [x, y] = [(column + (hash % 0.8)) * PLOT, (row + ((hash * 7) % 0.8)) * PLOT];
      K.sprite(hash % 2 < 1 ? "scenery" : "scenery2", x, y, 48 + (hash % 22), { tint, alpha: 0.6 });
    }
  }
}

function drawFoe(foe) {
  const { size, charges, heavy } = FOES[foe.kind];
  const stride = Math.sin(game.clock * 9 + foe.gait);
  if (windingUp(foe) && charges) {
    K.line(
      [foe, { x: foe.x + Math.cos(foe.angle) * 250, y: foe.y + Math.sin(foe.angle) * 250 }],
      "#ff334440",
      foe.r * 2,
    );
  }
  K.shadow(foe.x, foe.y + size * 0.42, size * 0.34);
  K.sprite(foe.kind, foe.x, foe.y, size, {
    ...K.pose(foe.kind, Math.hypot(foe.vx, foe.vy) > 12 ? "move" : "idle", game.clock + foe.gait, {
      attack: foe.attackedAt + foe.gait,
      hurt: heavy ? null : foe.hurtAt + foe.gait,
    }),
    direction: facing(foe),
    squash: K.hasClip(foe.kind, "move") ? 0 : stride * 0.06,
    tint: foe.flash > 0 ? "#ffffffcc" : windingUp(foe) ? "#ff334488" : undefined,
  });
  if (heavy) K.bar(foe.x - 30, foe.y - size * 0.58, 60, 5, foe.health / foe.full, "#ff4d6d");
}

function drawHero(hero) {
  const pace = Math.min(1, Math.hypot(hero.vx, hero.vy) / 150);
  // A picture with no clips rocks as it walks.
  const stride = K.hasClip("hero", "move") ? 0 : Math.sin(game.clock * 14) * pace;
  // Weapons fire all the time, so the hero is seen to strike only when standing.
  const events = { hurt: hero.hurtAt, attack: pace > 0.2 ? null : hero.attackedAt };
  const pose = K.pose("hero", pace > 0.2 ? "move" : "idle", game.clock, events);
  const { vx, vy } = K.polar(pose.clip === "attack" ? hero.aim : hero.heading, 1);
  K.circle(hero.x, hero.y + 24, 24, "#00000038", {
    flat: 0.38,
    stroke: THEME.palette.accent,
    line: 2.5,
  });
  K.sprite("hero", hero.x, hero.y - 3 - Math.abs(stride) * 5, HERO_SIZE, {
    ...pose,
    direction: K.direction(vx, vy),
    angle: stride * 0.1,
    alpha: hero.safe > 0 && Math.sin(hero.safe * 40) > 0 ? 0.35 : 1,
  });
  if (hero.recharge > 0)
    K.bar(hero.x - 20, hero.y + 40, 40, 3, 1 - hero.recharge / B.player.dashRecharge);
}

function draw() {
  const { accent, light } = THEME.palette;
  drawScenery();
  K.glow(game.hero.x, game.hero.y, 130, light, 0.22);
  for (const { kind, x, y, worth } of game.drops.filter(visible)) {
    if (worth !== 1) K.glow(x, y, 32, accent);
    K.sprite(kind, x, y + Math.sin(game.clock * 5 + x) * 2, worth === 1 ? 22 : worth ? 28 : 40, {
      clip: "idle",
      time: game.clock + x / 100,
    });
  }
  game.foes.filter(visible).forEach(drawFoe);
  if (game.lives > 0) drawHero(game.hero);
  for (const { x, y, angle } of blades()) K.sprite("orbit", x, y, 40, { angle: angle * 3 });
  for (const { x, y, angle } of game.bolts) {
    K.glow(x, y, 24, accent);
    K.sprite("shot", x, y, 28, { angle });
  }
  if (game.arc?.until > game.clock) {
    K.line(game.arc.points, "#66ddffaa", 9);
    K.line(game.arc.points, "#ffffff", 3);
  }
  for (const { x, y } of game.bullets) {
    K.circle(x, y, 9, "#ff2255", { stroke: "#440011", line: 2 });
    K.circle(x, y, 4.5, "#ffffff");
  }
}

function drawHud() {
  const boss = livingBoss();
  K.hud({
    score: game.score,
    lives: game.lives,
    maxLives: maxLives(),
    label: boss
      ? K.say("boss")
      : K.say("countdown", { time: minutes(Math.max(0, B.run.seconds - game.clock)) }),
    progress: boss ? boss.health / boss.full : game.clock / B.run.seconds,
    colour: "#ff4d6d",
  });
  K.bar(96, K.H - 22, K.W - 114, 10, game.gems / gemsNeeded());
  K.text(K.say("rank", { n: game.rank }), 16, K.H - 17, { size: 18, align: "left", width: 72 });
  Object.entries(game.levels).forEach(([upgrade, rank], index) => {
    K.sprite(UPGRADES[upgrade].sprite, 28, 102 + index * 32, 26);
    K.text(rank, 48, 108 + index * 32, { size: 14 });
  });
}

// Each of the EVENTS begins a stage.
const STAGE_NAMES = [
  "wave 1",
  ...EVENTS.map(({ kind }, index) => `wave ${index + 2}${FOES[kind].boss ? " boss" : ""}`),
];

K.scene("play", {
  enter: newGame,
  update,
  music: () => livingBoss() && "musicBoss",
  back: () => K.floor(),
  draw,
  hud: drawHud,
  state: () => ({
    score: game.score,
    lives: game.lives,
    stage: STAGE_NAMES[game.event],
    stages: STAGE_NAMES,
    rank: game.rank,
    foes: game.foes.length,
    x: game.hero.x,
    y: game.hero.y,
  }),
});

K.start({
  touch: { stick: true, right: { action: "dash" } },
  legend: {
    avoid: ["foe", "foe2", "foe3", "foe4"],
    gather: ["prize", "chest", "heart"],
    beat: ["boss"],
  },
});
