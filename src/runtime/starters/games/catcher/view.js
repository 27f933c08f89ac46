// Draws the game, and starts it.
"use strict";
function drawItem(item) {
  const kind = KINDS[item.kind];
  const { light } = THEME.palette;
  const near = K.clamp(item.y / groundY(), 0, 1);
  if (kind.blast)
    K.circle(item.x, groundY() + 34, kind.blast * near, "#ff335544", {
      flat: 0.16,
      stroke: "#ff3355",
      line: 2,
    });
  else K.shadow(item.x, groundY() + 36, 18 * near);
  if (kind.power) K.circle(item.x, item.y, 29, K.tone(light, 0.3), { stroke: light, line: 2 });
  else if (kind.hurts)
    K.circle(item.x, item.y, kind.size * 0.62, "#ff223355", { stroke: "#ff3344", line: 2.5 });
  else
    K.glow(item.x, item.y, kind.glow ? 66 : 44, kind.glow ? light : "#ffd84d", kind.glow ? 0.9 : 0.45);
  const moves = K.hasClip(item.kind, "move");
  K.sprite(item.kind, item.x, item.y, kind.size, {
    clip: moves ? "move" : "idle",
    time: item.age,
    angle: kind.spin && !moves ? item.age * kind.spin : Math.sin(item.age * 2.4) * 0.22,
    direction: kind.chase && item.x > game.hero.x ? "left" : "right",
  });
}

function drawHero(hero) {
  const size = heroSize();
  // A picture with no clips hops as it goes.
  const hop = K.hasClip("hero", "move") ? 0 : Math.min(6, Math.abs(hero.vx) / 60);
  const y = hero.y + 40 - size / 2 - Math.abs(Math.sin(hero.x / 34)) * hop;
  K.shadow(hero.x, hero.y + 36, size * 0.45);
  K.glow(
    hero.x,
    y,
    size * 0.9,
    THEME.palette[game.powers.frenzy ? "accent" : "light"],
    game.powers.frenzy ? 0.9 : 0.25,
  );
  K.sprite("hero", hero.x, y, size, {
    ...K.pose("hero", Math.abs(hero.vx) > 40 ? "move" : "idle", K.time, {
      hurt: hero.hurtAt,
      attack: hero.dashedAt,
    }),
    direction: hero.facing < 0 ? "left" : "right",
    angle: hero.vx / 3600,
    squash: hero.squash,
    alpha: hero.safe > 0 && Math.sin(hero.safe * 40) > 0 ? 0.35 : 1,
  });
  if (game.powers.shield) K.circle(hero.x, y, size * 0.68, "#66ddff33", { stroke: "#99eeff" });
  if (hero.recharge > 0)
    K.bar(hero.x - 22, hero.y + 50, 44, 4, 1 - hero.recharge / B.player.dashRecharge);
}

function drawHud() {
  const { accent, light } = THEME.palette;
  const label = `${K.say("round", { n: game.round + 1, of: ROUNDS.length })} · ${Math.min(game.caught, quota())}/${quota()}`;
  K.hud({
    score: game.score,
    lives: game.lives,
    maxLives: maxLives(),
    label,
    progress: game.caught / quota(),
  });
  const seconds = Math.max(0, Math.ceil(game.timeLeft));
  K.text(K.say("seconds", { n: seconds }), K.W / 2, 72, {
    size: seconds <= 10 ? 28 : 18,
    colour: seconds <= 10 ? "#ff6b6b" : light,
  });
  if (game.combo >= 3) {
    K.text(`×${multiplier()}`, K.W - 18, 90, {
      size: 36 + Math.round(game.hero.squash * 10) * 4,
      align: "right",
      colour: accent,
    });
    K.text(K.say("combo", { n: game.combo }), K.W - 18, 122, { size: 16, align: "right" });
  }
  Object.entries(game.powers).forEach(([power, left], index) => {
    K.sprite(power === "frenzy" ? "rare" : power, 30, 104 + index * 36, 30);
    K.bar(52, 101 + index * 36, 56, 6, left / B.powers.seconds);
  });
}

const STAGE_NAMES = ROUNDS.map((_, index) => `round ${index + 1}`);

K.scene("play", {
  enter: newGame,
  update,
  music: () => game.boss && "musicBoss",
  draw() {
    const top = groundY() + 26;
    K.rect(-20, top, K.W + 40, K.H, THEME.palette.ground);
    K.rect(-20, top, K.W + 40, 18, THEME.palette.top);
    if (game.boss)
      K.sprite("boss", game.boss.x, game.boss.y, 104, {
        ...K.pose("boss", "move", game.boss.age, { attack: game.boss.threwAt }),
        direction: Math.cos(game.boss.age * 0.7) < 0 ? "left" : "right",
        squash: Math.max(0, 0.3 - game.boss.next) * 0.6,
      });
    if (game.lives > 0) drawHero(game.hero);
    game.items.forEach(drawItem);
  },
  hud: drawHud,
  state: () => ({
    score: game.score,
    lives: game.lives,
    stage: `round ${game.round + 1}`,
    stages: STAGE_NAMES,
    round: game.round + 1,
    caught: game.caught,
    x: game.hero.x,
  }),
});

K.start({
  touch: { right: { action: "dash" } },
  legend: {
    catch: ["prize", "prize2", "rare"],
    avoid: ["hazard", "foe", "bomb"],
    powers: ["magnet", "slow", "shield"],
  },
});
