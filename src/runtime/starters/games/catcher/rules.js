// The rules: meet each round's quota in time, and touch nothing that hurts.
"use strict";
const B = K.balance;
let game;

const groundY = () => K.H - (K.H > K.W ? 190 : 64);
const quota = () => Math.ceil(ROUNDS[game.round].quota * B.round.quotaScale);
const level = (upgrade) => game.levels[upgrade] ?? 0;
const reach = () => B.player.reach * (1 + 0.2 * level("wide"));
const heroSize = () => reach() * 1.85;
const maxLives = () => B.player.lives + level("tough");
const multiplier = () =>
  Math.min(B.combo.maxMultiplier, 1 + Math.floor(game.combo / B.combo.perMultiplier));

function newGame() {
  const hero = {
    x: K.W / 2,
    y: groundY(),
    vx: 0,
    facing: 1,
    dash: 0,
    recharge: 0,
    safe: 0,
    squash: 0,
    aim: null,
  };
  game = { hero, score: 0, combo: 0, bestCombo: 0, lives: B.player.lives, levels: {}, powers: {} };
  startRound(0);
}

function startRound(round) {
  Object.assign(game, {
    round,
    caught: 0,
    items: [],
    queue: [],
    rest: 0.2,
    lane: K.W / 2,
    over: false,
  });
  Object.assign(game, { timeLeft: B.round.seconds, nextPower: B.powers.every / 2 });
  game.boss = ROUNDS[round].boss && { x: K.W / 2, y: -60, age: 0, next: 2.5 };
  K.banner(K.say("round", { n: round + 1, of: ROUNDS.length }), K.say("quota", { n: quota() }));
}

function update(dt) {
  moveHero(game.hero, dt);
  if (game.over) return;
  for (const power in game.powers) if ((game.powers[power] -= dt) <= 0) delete game.powers[power];
  const flow = game.powers.slow ? dt * B.powers.slowTo : dt;
  release(flow);
  if (game.boss) moveBoss(game.boss, flow);
  for (const item of game.items) fall(item, flow);
  game.items = game.items.filter((item) => !item.gone);
  game.timeLeft -= flow;
  if (game.lives <= 0) finish(false, "outOfLives");
  else if (game.caught >= quota()) clearRound();
  else if (game.timeLeft <= 0) finish(false, "outOfTime");
}

function moveHero(hero, dt) {
  const speed = B.player.speed * (1 + 0.18 * level("swift"));
  let steer = K.axis().x;
  if (steer) hero.aim = null;
  else if (K.pointer.moved || K.pointer.down) hero.aim = K.pointer.x;
  if (hero.aim !== null) steer = K.clamp((hero.aim - hero.x) / 36, -1.3, 1.3);
  if (Math.abs(steer) > 0.2) hero.facing = Math.sign(steer);
  for (const timer of ["dash", "recharge", "safe"]) hero[timer] -= dt;
  if ((K.pressed("action") || (K.pointer.pressed && !K.touching)) && hero.recharge <= 0) {
    Object.assign(hero, {
      dash: 0.14,
      dashedAt: K.time,
      recharge: B.player.dashRecharge / (1 + 0.4 * level("swift")),
    });
    K.play("dash");
  }
  hero.vx = hero.dash > 0 ? hero.facing * B.player.dashSpeed : K.lerp(hero.vx, steer * speed, 0.35);
  if (hero.dash > 0)
    K.burst(hero.x, hero.y + 16, { count: 2, speed: 70, size: 8, colour: THEME.palette.light });
  hero.x = K.clamp(hero.x + hero.vx * dt, 36, K.W - 36);
  hero.y = groundY();
  hero.squash *= 0.85;
}

function drop(kind, x, y = -30) {
  game.items.push({ kind, x: K.clamp(x, 36, K.W - 36), y, age: 0 });
}

// Each pattern starts near the last, so that a perfect run is possible.
function release(dt) {
  const room = Math.min(K.W / 2 - 150, 330);
  if (!game.queue.length && (game.rest -= dt) <= 0) {
    const side = K.pick([-1, 1]);
    game.lane = K.clamp(game.lane + K.random(-190, 190), K.W / 2 - room, K.W / 2 + room);
    game.rest = B.falling.rest;
    game.queue = PATTERNS[K.weighted(ROUNDS[game.round].patterns)]().map(
      ([kind, offset, beat]) => ({
        kind: kind === "prize" && Math.random() < 0.05 * level("lucky") ? "rare" : kind,
        x: game.lane + offset * side,
        wait: beat * B.falling.spacing,
      }),
    );
  }
  for (const next of game.queue) if ((next.wait -= dt) <= 0) drop(next.kind, next.x);
  game.queue = game.queue.filter((next) => next.wait > 0);
  if (game.powers.frenzy && Math.random() < dt * 3)
    drop("prize", game.hero.x + K.random(-200, 200));
  if ((game.nextPower -= dt) > 0) return;
  game.nextPower = B.powers.every;
  const heart = game.lives < maxLives() ? 3 : 0;
  drop(K.weighted({ magnet: 2, slow: 1, shield: 2, heart }), game.lane + K.random(-150, 150));
}

function moveBoss(boss, dt) {
  boss.age += dt;
  boss.x = K.W / 2 + Math.sin(boss.age * 0.7) * Math.min(K.W / 2 - 70, 380);
  boss.y = K.lerp(boss.y, 125 + Math.sin(boss.age * 3) * 14, 0.05);
  if ((boss.next -= dt) > 0) return;
  Object.assign(boss, { next: B.round.throwEvery, threwAt: boss.age });
  drop(ROUNDS[game.round].boss, boss.x, boss.y + 30);
}

function fall(item, dt) {
  const { hero, powers } = game;
  const kind = KINDS[item.kind];
  const speed = (B.falling.speed + game.round * B.falling.speedPerRound) * (groundY() / 476);
  item.age += dt;
  item.y += speed * kind.speed * dt;
  item.x = K.clamp(item.x + Math.cos(item.age * 2.4) * (kind.sway ?? 0) * 2.4 * dt, 24, K.W - 24);
  if (kind.chase && item.y < hero.y - 110) item.x = K.toward(item.x, hero.x, kind.chase * dt);
  const range = powers.magnet || powers.frenzy ? B.powers.magnetRange : 55 + 35 * level("pull");
  if (!kind.hurts && K.distance(item, hero) < range) item.x = K.toward(item.x, hero.x, 520 * dt);
  // Good things are caught generously; bad things must really touch.
  const body = { x: hero.x, y: hero.y, w: reach() * (kind.hurts ? 1 : 2), h: kind.hurts ? 30 : 50 };
  if (K.hit(body, { ...item, r: kind.size * 0.3 })) (kind.hurts ? bump : collect)(item, kind);
  else if (item.y > hero.y + 36) land(item, kind);
}

function collect(item, kind) {
  item.gone = true;
  game.hero.squash = 0.22;
  K.effect("sparkle", item.x, item.y, 72);
  K.burst(item.x, item.y, {
    colour: [THEME.palette.accent, THEME.palette.light],
    angle: -Math.PI / 2,
    spread: 2.4,
    speed: 380,
    gravity: 600,
  });
  if (kind.power) return empower(item.kind);
  game.combo += 1;
  game.bestCombo = Math.max(game.bestCombo, game.combo);
  game.caught += kind.counts ?? 1;
  game.score += kind.points * multiplier();
  K.popup(
    `+${kind.points * multiplier()}`,
    item.x,
    item.y - 30,
    kind.glow && THEME.palette.accent,
    kind.glow ? 32 : 20,
  );
  K.play(kind.glow ? "magic" : "coin", {
    pitch: 2 ** ([0, 2, 4, 5, 7, 9, 11, 12][(game.combo - 1) % 8] / 12) * 0.8,
  });
  if (game.combo % B.combo.frenzyAt === 0 && !game.powers.frenzy) empower("frenzy");
}

function empower(power) {
  if (power === "heart") game.lives = Math.min(maxLives(), game.lives + 1);
  else game.powers[power] = power === "frenzy" ? B.combo.frenzySeconds : B.powers.seconds;
  K.ring(game.hero.x, game.hero.y, 130);
  K.popup(K.say(power), game.hero.x, game.hero.y - 80, THEME.palette.accent, 30);
  K.play("powerup");
}

function bump(item, kind) {
  if (game.hero.dash > 0) return;
  item.gone = true;
  if (kind.blast) return land(item, kind);
  K.burst(item.x, item.y, { colour: "#ff5d5d", count: 16 });
  hurt();
}

function land(item, kind) {
  item.gone = true;
  if (kind.blast) {
    K.effect("blast", item.x, item.y, kind.blast * 2);
    K.ring(item.x, item.y, kind.blast, "#ff9f43");
    K.burst(item.x, item.y, { colour: ["#ff9f43", "#ffe66d"], count: 24, speed: 420, size: 9 });
    K.shake(7);
    K.play("explosion");
    if (Math.abs(item.x - game.hero.x) < kind.blast) hurt();
    return;
  }
  K.effect("dust", item.x, item.y, 64);
  K.burst(item.x, item.y, { colour: THEME.palette.top, count: 5, speed: 110 });
  if (kind.points && !kind.glow && !game.powers.frenzy) game.combo = 0;
}

function hurt() {
  const { hero, powers } = game;
  if (hero.safe > 0 || hero.dash > 0) return;
  if (powers.shield) return K.play("bounce");
  Object.assign(game, { lives: game.lives - 1, combo: 0 });
  Object.assign(hero, { safe: 1.5, hurtAt: K.time });
  K.hitstop(0.1);
  K.shake(12);
  K.flash("#ff3355");
  K.play("hurt");
}

function clearRound() {
  const bonus = Math.ceil(game.timeLeft) * 20;
  for (const item of game.items) K.burst(item.x, item.y);
  if (game.boss) K.playClip("boss", "die", game.boss.x, game.boss.y, 104, { gravity: 1400 });
  Object.assign(game, { over: true, items: [], boss: null, score: game.score + bonus });
  if (game.round === ROUNDS.length - 1) return finish(true, "victory");
  K.banner(K.say("cleared"), K.say("bonus", { n: bonus }));
  K.play("powerup");
  K.after(1.2, () =>
    K.offer(UPGRADES, game.levels, (upgrade) => {
      if (upgrade === "tough") game.lives = maxLives();
      startRound(game.round + 1);
    }),
  );
}

function finish(won, reason) {
  const { hero, lives } = game;
  if (lives <= 0) {
    const look = { direction: hero.facing < 0 ? "left" : "right", linger: Infinity };
    K.playClip("hero", "die", hero.x, hero.y + 40 - heroSize() / 2, heroSize(), look);
  }
  K.end(won, {
    score: game.score,
    text: `${K.say(reason)} ${K.say("bestCombo", { n: game.bestCombo })}`,
  });
}
