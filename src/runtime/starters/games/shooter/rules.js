// The rules: outlast each stage's waves, then beat its boss.
"use strict";
const B = K.balance;
let game;

const fieldWidth = () => Math.min(K.W, 820);
const level = (upgrade) => game.levels[upgrade] ?? 0;
const maxLives = () => B.player.lives + level("tough");
const onScreen = ({ x, y }, margin) =>
  x > -margin && x < K.W + margin && y > -margin && y < K.H + margin;
const livingBoss = () => game.foes.find((foe) => FOES[foe.kind].boss);
const multiplier = () => Math.min(5, 1 + Math.floor(game.streak / 20));

function newGame({ stage = 0, levels = {} } = {}) {
  const hero = { x: K.W / 2, y: K.H * 0.8, vx: 0, safe: 0, reload: 0, shield: false, aim: null };
  game = { hero, score: 0, kills: 0, streak: 0, power: 1 + stage, bombs: B.player.bombs, levels };
  Object.assign(game, { lives: maxLives(), foes: [], shots: [], bullets: [], drops: [] });
  startStage(stage);
}

function startStage(stage) {
  Object.assign(game, { stage, wave: 0, queue: [], nextWave: 0.6, phase: "waves" });
  K.banner(K.say("stage", { n: stage + 1, of: STAGES.length }));
}

function update(dt) {
  moveHero(game.hero, dt);
  fire(game.hero, dt);
  // Not Space or a click, which players press to fire without thinking.
  if (K.pressed("alt")) bomb();
  if (game.phase === "waves") sendWaves(dt);
  for (const foe of game.foes) moveFoe(foe, FOES[foe.kind], dt);
  for (const shot of game.shots) moveShot(shot, dt);
  for (const bullet of game.bullets) moveBullet(bullet, dt);
  for (const drop of game.drops) moveDrop(drop, dt);
  for (const list of ["foes", "shots", "bullets", "drops"]) {
    game[list] = game[list].filter(
      (thing) => !thing.gone && onScreen(thing, list === "foes" ? 130 : 30),
    );
  }
  if (game.lives <= 0) finish(false);
}

function moveHero(hero, dt) {
  const before = hero.x;
  const axis = K.axis();
  if (axis.x || axis.y || K.touching) hero.aim = null;
  else if (K.pointer.moved) hero.aim = { x: K.pointer.x, y: K.pointer.y };
  hero.x += axis.x * B.player.speed * dt;
  hero.y += axis.y * B.player.speed * dt;
  if (hero.aim) {
    const step = Math.min(K.distance(hero, hero.aim), B.player.speed * 1.8 * dt);
    const { vx, vy } = K.polar(K.angle(hero, hero.aim), step);
    Object.assign(hero, { x: hero.x + vx, y: hero.y + vy });
  } else if (K.touching && K.pointer.down) {
    // A finger drags from anywhere, so that it never hides the hero.
    Object.assign(hero, { x: hero.x + K.pointer.dx * 1.3, y: hero.y + K.pointer.dy * 1.3 });
  }
  Object.assign(hero, {
    x: K.clamp(hero.x, 24, K.W - 24),
    y: K.clamp(hero.y, 80, K.H - 30),
    r: B.player.radius,
  });
  hero.vx = K.lerp(hero.vx, (hero.x - before) / dt, 0.2);
  hero.safe -= dt;
}

function fire(hero, dt) {
  if ((hero.reload -= dt) > 0) return;
  hero.reload = 1 / (B.gun.shotsPerSecond * (1 + 0.25 * level("rapid")));
  const shoot = (x, y, lean) => game.shots.push({ x, y, r: 9, angle: lean - Math.PI / 2 });
  for (let barrel = 0; barrel < game.power; barrel++) {
    const side = barrel - (game.power - 1) / 2;
    shoot(hero.x + side * 15, hero.y - 26 + Math.abs(side) * 7, Math.trunc(side) * 0.07);
  }
  if (level("wingman")) for (const side of [-1, 1]) shoot(hero.x + side * 58, hero.y, side * 0.2);
  K.play("shoot", { volume: 0.2, pitch: K.random(0.95, 1.05) });
}

function bomb() {
  if (game.bombs <= 0 || game.hero.safe > B.player.safeSeconds / 2) return;
  game.bombs -= 1;
  game.hero.safe = B.player.safeSeconds;
  game.hero.attackedAt = K.time;
  clearBullets();
  for (const foe of game.foes) damage(foe, B.drops.bombDamage);
  K.ring(game.hero.x, game.hero.y, Math.max(K.W, K.H));
  K.flash();
  K.shake(14);
  K.play("explosion");
}

function clearBullets() {
  for (const bullet of game.bullets.splice(0)) K.burst(bullet.x, bullet.y, { count: 2, speed: 60 });
}

function moveShot(shot, dt) {
  const target =
    level("homing") &&
    K.nearest(
      shot,
      game.foes.filter((foe) => foe.y < shot.y),
      240,
    );
  if (target) shot.angle = K.toward(shot.angle, K.angle(shot, target), 3 * dt);
  shot.x += Math.cos(shot.angle) * B.gun.shotSpeed * dt;
  shot.y += Math.sin(shot.angle) * B.gun.shotSpeed * dt;
  const foe = game.foes.find((foe) => !foe.gone && foe.y > 0 && K.hit(shot, foe));
  if (!foe) return;
  shot.gone = true;
  K.effect("hit", shot.x, shot.y, 36);
  damage(foe, B.gun.damage);
}

function moveDrop(drop, dt) {
  const near = game.phase === "clear" || K.distance(drop, game.hero) < B.drops.magnetRange;
  const { vx, vy } = near ? K.polar(K.angle(drop, game.hero), 560) : { vx: 0, vy: 110 };
  Object.assign(drop, { x: drop.x + vx * dt, y: drop.y + vy * dt });
  if (!K.hit(drop, game.hero)) return;
  drop.gone = true;
  game.score += 25 * multiplier();
  if (drop.kind === "prize") return K.play("coin", { volume: 0.6, pitch: K.random(0.95, 1.15) });
  if (drop.kind === "power") game.power = Math.min(B.gun.maxPower, game.power + 1);
  if (drop.kind === "heart") game.lives = Math.min(maxLives(), game.lives + 1);
  if (drop.kind === "bomb") game.bombs += 1;
  if (drop.kind === "shield") game.hero.shield = true;
  K.popup(K.say(drop.kind), drop.x, drop.y - 40, THEME.palette.accent);
  K.play("powerup");
}

function leaveDrop({ x, y }) {
  if (game.kills % B.drops.killsPerPower === 5) {
    const power = game.power < Math.min(B.gun.maxPower, game.stage + 3);
    const kind = power
      ? "power"
      : K.weighted({ shield: 2, bomb: 1, heart: game.lives < maxLives() ? 2 : 0 });
    game.drops.push({ kind, x: K.clamp(x, 30, K.W - 30), y, r: 26 });
  } else if (Math.random() < B.drops.prizeChance) game.drops.push({ kind: "prize", x, y, r: 18 });
}

function hurt() {
  const hero = game.hero;
  if (hero.safe > 0 || game.phase === "clear") return;
  hero.safe = B.player.safeSeconds;
  hero.hurtAt = K.time;
  K.ring(hero.x, hero.y, 120);
  K.hitstop(0.1);
  K.shake(12);
  K.play("hurt");
  if (hero.shield) return void (hero.shield = false);
  Object.assign(game, { lives: game.lives - 1, streak: 0, power: Math.max(1, game.power - 1) });
  K.flash("#ff3355");
}

function clearStage(boss) {
  game.phase = "clear";
  clearBullets();
  K.hitstop(0.25);
  K.flash();
  for (let index = 0; index < 10; index++) {
    const spot = { x: boss.x + K.random(-90, 90), y: boss.y + K.random(-70, 70) };
    K.after(0.01 + index * 0.1, () => explode(spot, 90));
    game.drops.push({ kind: "prize", ...spot, r: 18 });
  }
  K.after(1.8, () => {
    if (game.stage === STAGES.length - 1) return finish(true);
    K.offer(UPGRADES, game.levels, (upgrade) => {
      game.lives = upgrade === "tough" ? maxLives() : Math.min(maxLives(), game.lives + 1);
      game.bombs += upgrade === "arsenal" ? 4 : 1;
      startStage(game.stage + 1);
    });
  });
}

function finish(won) {
  if (!won) {
    K.playClip("hero", "die", game.hero.x, game.hero.y, 64, { direction: "up" });
    explode(game.hero, 120);
  }
  const { score, stage, levels } = game;
  K.end(won, {
    score,
    text: K.say("summary", { stage: stage + 1, n: game.kills }),
    retry: stage && { stage, levels },
  });
}
