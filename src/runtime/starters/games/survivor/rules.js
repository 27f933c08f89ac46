// The rules: last until the boss comes, growing stronger on what the fallen leave, then beat it.
"use strict";
const B = K.balance;
const MOST_DROPS = 150;
const HERO_SIZE = 58;
let game;

const level = (upgrade) => game.levels[upgrade] ?? 0;
const maxLives = () => B.player.lives + level("tough");
const gemsNeeded = () => B.run.firstLevelGems + (game.rank - 1) * B.run.gemsPerLevel;
const livingBoss = () => game.foes.find((foe) => FOES[foe.kind].boss);

function newGame() {
  const hero = { x: 0, y: 0, r: 13, vx: 0, vy: 0, heading: 0, safe: 0, dash: 0, recharge: 0 };
  game = {
    hero,
    clock: 0,
    score: 0,
    kills: 0,
    gems: 0,
    rank: 1,
    lives: B.player.lives,
    levels: { bolt: 1 },
    reloads: {},
  };
  Object.assign(game, { foes: [], bolts: [], bullets: [], drops: [], owed: 8, event: 0 });
  K.follow(hero, { rate: 1 });
  K.banner(K.say("survive"));
}

function update(dt) {
  game.clock += dt;
  moveHero(game.hero, dt);
  sendFoes(dt);
  for (const foe of game.foes) moveFoe(foe, FOES[foe.kind], dt);
  spreadOut(game.foes);
  useWeapons(dt);
  for (const bullet of game.bullets) {
    Object.assign(bullet, { x: bullet.x + bullet.vx * dt, y: bullet.y + bullet.vy * dt });
    bullet.gone = (bullet.life -= dt) < 0;
    if (K.hit(bullet, game.hero)) hurt();
  }
  for (const drop of game.drops) attract(drop, dt);
  for (const list of ["foes", "bullets", "drops"])
    game[list] = game[list].filter((thing) => !thing.gone);
  K.follow(game.hero);
  if (game.lives <= 0) finish(false);
  else if (game.gems >= gemsNeeded() && !K.result) rankUp();
}

function moveHero(hero, dt) {
  let { x, y } = K.axis();
  if (!K.touching && K.pointer.down && K.distance(hero, K.pointer.world) > 10) {
    ({ vx: x, vy: y } = K.polar(K.angle(hero, K.pointer.world), 1));
  }
  if (x || y) hero.heading = Math.atan2(y, x);
  for (const timer of ["safe", "dash", "recharge"]) hero[timer] -= dt;
  if (K.pressed("action") && hero.recharge <= 0) {
    Object.assign(
      hero,
      { dash: 0.2, recharge: B.player.dashRecharge },
      K.polar(hero.heading, B.player.dashSpeed),
    );
    K.play("dash");
  }
  const speed = B.player.speed * (1 + 0.14 * level("swift"));
  if (hero.dash > 0)
    K.burst(hero.x, hero.y + 14, { count: 2, speed: 50, size: 8, colour: THEME.palette.light });
  else
    Object.assign(hero, {
      vx: K.lerp(hero.vx, x * speed, 0.3),
      vy: K.lerp(hero.vy, y * speed, 0.3),
    });
  hero.x += hero.vx * dt;
  hero.y += hero.vy * dt;
}

// When too many lie about, the oldest is folded into the new one.
function leave(kind, { x, y }, worth = 0) {
  const oldest =
    game.drops.length >= MOST_DROPS &&
    worth &&
    game.drops.find((drop) => drop.worth && !drop.speed && !drop.gone);
  if (oldest) oldest.gone = true;
  game.drops.push({ kind, x, y, worth: worth + (oldest ? oldest.worth : 0), speed: 0 });
}

function attract(drop, dt) {
  const distance = K.distance(drop, game.hero);
  if (drop.gone || (!drop.speed && distance > B.player.pickupRange * (1 + 0.6 * level("pull"))))
    return;
  drop.speed += 1500 * dt;
  const { vx, vy } = K.polar(K.angle(drop, game.hero), Math.min(distance, drop.speed * dt));
  Object.assign(drop, { x: drop.x + vx, y: drop.y + vy, gone: distance < 22 });
  if (!drop.gone) return;
  game.gems += drop.kind === "chest" ? gemsNeeded() : drop.worth;
  if (drop.kind === "prize")
    return K.play("coin", { volume: 0.4, pitch: 0.9 + (0.6 * game.gems) / gemsNeeded() });
  if (drop.kind === "magnet") for (const other of game.drops) other.speed ||= 1;
  else game.lives = Math.min(maxLives(), game.lives + 1);
  K.ring(drop.x, drop.y, 110);
  K.play("powerup");
}

function rankUp() {
  game.gems -= gemsNeeded();
  game.rank += 1;
  K.play("powerup");
  K.offer(
    UPGRADES,
    game.levels,
    (upgrade) => {
      if (upgrade === "tough") game.lives = Math.min(maxLives(), game.lives + 2);
      game.hero.safe = Math.max(game.hero.safe, 0.6);
      K.ring(game.hero.x, game.hero.y, 150, THEME.palette.accent);
    },
    K.say("rankUp", { n: game.rank }),
  );
}

function hurt() {
  const hero = game.hero;
  if (hero.safe > 0 || hero.dash > -0.1) return;
  hero.safe = B.player.safeSeconds;
  hero.hurtAt = game.clock;
  game.lives -= 1;
  for (const foe of game.foes) {
    if (K.distance(foe, hero) < 140)
      Object.assign(foe, K.polar(K.angle(hero, foe), 620), { rushing: 0 });
  }
  K.hitstop(0.1);
  K.shake(11);
  K.flash("#ff3355");
  K.play("hurt");
}

const minutes = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

function finish(won) {
  if (!won) K.playClip("hero", "die", game.hero.x, game.hero.y - 3, HERO_SIZE, { linger: Infinity });
  K.end(won, {
    score: game.score,
    text: K.say("summary", { time: minutes(game.clock), n: game.kills, rank: game.rank }),
  });
}
