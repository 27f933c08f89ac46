// Draws the game, and starts it.
"use strict";
const visible = (thing) => thing.x > K.camera.x - 100 && thing.x < K.camera.x + K.W + 100;

// A tall screen sees below the map, where the ground goes on.
const land = K.tiles("tileset", { "#": "ground", "=": "ledge", "^": "hazard" }, { size: TILE, beyond: true });
const floating = K.tiles("tileset", { "=": "ledge" }, { size: TILE });

function drawLand(g, map) {
  const first = Math.floor(K.camera.x / TILE) - 2;
  const depths = g.createLinearGradient(0, map.height - TILE * 2, 0, map.height + TILE);
  depths.addColorStop(0, K.tone(THEME.palette.ink, 0));
  depths.addColorStop(1, THEME.palette.ink);
  K.rect(K.camera.x - 20, map.height - TILE * 2, K.W + 40, K.H, depths);
  for (let column = first; column < first + K.W / TILE + 5; column++) {
    const x = column * TILE;
    const top = [...Array(ROWS).keys()].find((row) => map.get(column, row) !== " ");
    if (column % 7 === 3 && map.get(column, top) === "#") {
      K.sprite(column % 2 ? "scenery" : "scenery2", x + TILE / 2, top * TILE - 28, 70, {
        tint: K.tone(THEME.palette.near, 0.55),
      });
    }
    const prop = { 0: "plant-idle", 5: "tree-standing", 8: "plant-idle" }[column % 13];
    if (prop && column % 7 !== 3 && map.get(column, top) === "#") {
      const look = { clip: prop, stand: true, tint: K.tone(THEME.palette.near, 0.25) };
      K.sprite("props", x + TILE / 2, top * TILE + 6, TILE * 3, look);
    }
  }
  land.draw(map);
  map.draw({ "?": "block", x: "wall" });
  for (let column = first; column < first + K.W / TILE + 5; column++) {
    for (let row = 0; row < ROWS; row++) {
      if (map.get(column, row) === "?")
        K.text("?", (column + 0.5) * TILE, (row + 0.5) * TILE, { size: 30 });
    }
  }
}

function drawThings() {
  const { accent, light, ink } = THEME.palette;
  for (const { x, top } of game.ledges.filter(visible)) floating.draw([" == "], { x: x - TILE * 2, y: top });
  for (const { x, y, sprung } of game.springs.filter(visible)) {
    const height = 20 + Math.max(0, 0.25 - (game.clock - sprung)) * 110;
    K.line(
      [0, 1, 2, 3, 4].map((i) => ({ x: x + (i % 2 ? 12 : -12), y: y + 12 - (height * i) / 4 })),
      light,
      4,
    );
    K.rect(x - 21, y + 4 - height, 42, 10, "#ff4d6d", { round: 5, stroke: ink, line: 2 });
  }
  for (const { x, y, raised } of game.flags.filter(visible)) {
    K.rect(x - 3, y - 62, 6, 86, light, { round: 3, stroke: ink, line: 2 });
    K.rect(x + 3, y - (raised ? 60 : 8), 32, 22, raised ? accent : "#99a0ad", {
      round: 3,
      stroke: ink,
      line: 2,
    });
  }
  const locked = livingBoss();
  if (!locked) K.glow(game.goal.x, game.goal.y - 26, 110 + Math.sin(game.clock * 4) * 10, accent);
  K.sprite("goal", game.goal.x, game.goal.y - 24, 100, { alpha: locked ? 0.35 : 1 });
  for (const { letter, x, y } of game.pickups.filter(visible)) {
    const { sprite, size, coin } = PICKUPS[letter];
    if (!coin) K.glow(x, y, 46, light, 0.7);
    K.sprite(sprite, x, y + Math.sin(game.clock * 4 + x / 60) * 3, size, {
      clip: "idle",
      time: game.clock + x / 400,
    });
  }
}

function drawFoe(foe) {
  const { sprite, size, spiky, hop } = FOES[foe.letter];
  const y = foe.y + foe.h / 2 - size * 0.46;
  if (spiky) drawSpines(foe.x, y, size * 0.68, foe.x / 22);
  const events = { hurt: foe.hurtAt, attack: foe.attackedAt };
  K.sprite(sprite, foe.x, y, spiky ? size * 0.85 : size, {
    ...K.pose(sprite, foe.stunned > 0 ? "idle" : "move", foe.age, events),
    direction: foe.facing < 0 ? "left" : "right",
    angle: K.hasClip(sprite, "move") ? 0 : Math.sin(foe.age * 9) * 0.09,
    squash: foe.stunned > 0 ? 0.3 : hop && foe.grounded ? Math.max(0, 0.3 - foe.wait) : 0,
    tint: foe.stunned > 0 ? "#ffffffaa" : undefined,
  });
}

function drawSpines(x, y, radius, turn) {
  const points = Array.from({ length: 21 }, (_, i) => {
    const { vx, vy } = K.polar(turn + (i * Math.PI) / 10, radius * (i % 2 ? 0.7 : 1));
    return { x: x + vx, y: y + vy };
  });
  K.circle(x, y, radius * 0.72, "#ff334466");
  K.line(points, "#ff3344", 3);
}

function drawHero(hero) {
  const running = hero.grounded && Math.abs(hero.vx) > 40;
  // A picture with no clips rocks as it runs.
  const rock = running && !K.hasClip("hero", "move") ? Math.sin(game.clock * 15) : 0;
  const y = hero.y - 5 - Math.abs(rock) * 5;
  const events = { hurt: hero.hurtAt, attack: hero.attackedAt };
  const pose = K.pose("hero", running ? "move" : "idle", game.clock, events);
  const leaping = pose.clip === "idle" && !hero.grounded;
  if (hero.star > 0) K.glow(hero.x, y, 40 + Math.min(hero.star, 2) * 20, THEME.palette.accent, 1);
  if (hero.wings || level("winged"))
    K.sprite("wings", hero.x - hero.facing * 22, y - 6, 32, {
      flip: hero.facing > 0,
      angle: Math.sin(game.clock * 12) * 0.3,
    });
  K.sprite("hero", hero.x, y, HERO_SIZE, {
    ...(leaping ? { clip: "jump", frame: hero.vy < 0 ? 1 : 2 } : pose),
    direction: hero.facing < 0 ? "left" : "right",
    squash: hero.squash + Math.sin(game.clock * 3) * 0.02,
    angle: running ? rock * 0.1 : hero.vx / 2000,
    alpha: hero.safe > 0 && Math.sin(hero.safe * 40) > 0 ? 0.35 : 1,
  });
}

function drawHud() {
  const boss = livingBoss();
  const fight = boss && visible(boss);
  K.hud({
    score: game.score,
    lives: game.lives,
    maxLives: maxLives(),
    label: fight ? K.say("boss") : K.say("level", { n: game.stage + 1, of: LEVELS.length }),
    progress: fight ? boss.hits / B.foes.bossHits : game.hero.x / game.goal.x,
    colour: fight ? "#ff4d6d" : undefined,
  });
  K.sprite("prize", 28, 98, 26);
  K.text(`${game.coins % B.powers.coinsPerHeart}/${B.powers.coinsPerHeart}`, 48, 99, {
    size: 17,
    align: "left",
  });
}

const STAGE_NAMES = LEVELS.flatMap((sections, index) => {
  const boss = [...levelRows(sections).join("")].some((letter) => FOES[letter]?.boss);
  return boss ? [`level ${index + 1}`, `level ${index + 1} boss`] : [`level ${index + 1}`];
});

K.scene("play", {
  enter: newGame,
  update,
  music: () => game.metBoss && livingBoss() && "musicBoss",
  draw(g) {
    drawLand(g, game.map);
    drawThings();
    game.foes.filter(visible).forEach(drawFoe);
    if (game.lives > 0) drawHero(game.hero);
  },
  hud: drawHud,
  state: () => ({
    score: game.score,
    lives: game.lives,
    stage: `level ${game.stage + 1}${game.metBoss ? " boss" : ""}`,
    stages: STAGE_NAMES,
    level: game.stage + 1,
    coins: game.coins,
    x: game.hero.x,
    y: game.hero.y,
  }),
});

K.start({
  touch: { left: { left: "◀", right: "▶" }, right: { action: "jump" } },
  legend: {
    gather: ["prize", "rare"],
    stomp: ["foe", "foe2", "flier"],
    avoid: ["hazard"],
    powers: ["wings", "star"],
  },
});
