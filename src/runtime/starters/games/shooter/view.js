// Draws the game, and starts it.
"use strict";
function drawGround() {
  K.floor("floor", 0, -K.time * 50);
  const { light, ground } = THEME.palette;
  for (let index = 0; index < 5; index++) {
    const travel = K.time * 50 + (index * (K.H + 200)) / 5;
    const x = (((index + Math.floor(travel / (K.H + 200)) * 5) * 0.618) % 1) * K.W;
    K.sprite(index % 2 ? "scenery" : "scenery2", x, (travel % (K.H + 200)) - 100, 90, {
      alpha: 0.45,
      tint: K.tone(ground, 0.6),
    });
  }
  for (let index = 0; index < 14; index++) {
    const y = ((K.time * (260 + index * 22) + index * 170) % (K.H + 80)) - 60;
    K.rect(((index * 0.618) % 1) * K.W, y, 2, 22 + index * 2, K.tone(light, 0.16));
  }
}

function drawFoe(foe) {
  const { size, move, reload } = FOES[foe.kind];
  const winding = move === "dive" && foe.age > 0.8 && foe.age < 1.5;
  if (winding) K.line([foe, game.hero], "#ff334444", 3);
  if (reload && foe.reload < 0.35) K.glow(foe.x, foe.y + foe.r / 2, size * 0.7, "#ff3366", 0.8);
  K.sprite(foe.kind, foe.x + (winding ? Math.sin(foe.age * 70) * 3 : 0), foe.y, size, {
    ...K.pose(foe.kind, "move", foe.age, { attack: foe.attackedAt, hurt: foe.hurtAt }),
    direction: "down",
    angle: move === "tumble" ? foe.age * foe.side : foe.vx / -900,
    squash: K.hasClip(foe.kind, "move") ? 0 : Math.sin(foe.age * 6) * 0.04,
    tint: foe.flash > 0 ? "#ffffffaa" : undefined,
  });
}

function drawHero(hero) {
  const { accent, ink } = THEME.palette;
  const look = {
    ...K.pose("hero", "move", K.time, { hurt: hero.hurtAt, attack: hero.attackedAt }),
    direction: "up",
    angle: hero.vx / 1700,
    alpha: hero.safe > 0 && Math.sin(hero.safe * 40) > 0 ? 0.35 : 1,
  };
  K.glow(hero.x, hero.y + 32, 26 + Math.sin(K.time * 40) * 5, accent, 0.9);
  if (level("wingman"))
    for (const side of [-1, 1]) K.sprite("hero", hero.x + side * 58, hero.y + 16, 32, look);
  K.sprite("hero", hero.x, hero.y, 64, look);
  // Only this dot can be hit.
  if (game.bullets.length) K.circle(hero.x, hero.y, 4, "#ffffff", { stroke: ink, line: 2 });
  if (hero.shield) K.circle(hero.x, hero.y, 42, "#66ddff33", { stroke: "#99eeff" });
}

function draw() {
  for (const { kind, x, y } of game.drops) {
    if (kind !== "prize")
      K.circle(x, y, 25 + Math.sin(K.time * 8) * 2, "#ffffff44", { stroke: "#ffffff", line: 2 });
    K.sprite(kind, x, y, kind === "prize" ? 26 : 36, { clip: "idle" });
  }
  for (const { x, y, angle } of game.shots) {
    K.line(
      [
        { x, y },
        { x: x - Math.cos(angle) * 26, y: y - Math.sin(angle) * 26 },
      ],
      K.tone(THEME.palette.accent, 0.55),
      7,
    );
    K.sprite("shot", x, y, 22, { angle });
  }
  game.foes.forEach(drawFoe);
  if (game.lives > 0) drawHero(game.hero);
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
    label: boss ? K.say("boss") : K.say("stage", { n: game.stage + 1, of: STAGES.length }),
    progress: boss ? boss.health / boss.full : game.wave / STAGES[game.stage].waves.length,
    colour: boss ? "#ff4d6d" : undefined,
  });
  K.sprite("bomb", 28, 98, 26);
  K.text(`×${game.bombs}`, 46, 99, { size: 18, align: "left" });
  if (multiplier() > 1)
    K.text(`×${multiplier()}`, K.W - 18, 88, {
      size: 34,
      align: "right",
      colour: THEME.palette.accent,
    });
}

const STAGE_NAMES = STAGES.flatMap((_, index) => [`stage ${index + 1}`, `stage ${index + 1} boss`]);

K.scene("play", {
  enter: newGame,
  update,
  music: () => livingBoss() && "musicBoss",
  back: drawGround,
  draw,
  hud: drawHud,
  state: () => ({
    score: game.score,
    lives: game.lives,
    stage: `stage ${game.stage + 1}${game.phase === "waves" ? "" : " boss"}`,
    stages: STAGE_NAMES,
    foes: game.foes.length,
    x: game.hero.x,
    y: game.hero.y,
  }),
});

K.start({
  touch: { right: { alt: "bombButton" } },
  legend: {
    shoot: ["foe", "foe2", "foe3", "hazard"],
    gather: ["prize"],
    powers: ["power", "shield", "bomb"],
  },
});
