// The rules: reach each level's goal, stomping foes and gathering on the way.
"use strict";
const B = K.balance;
let game;

const level = (upgrade) => game.levels[upgrade] ?? 0;
const maxLives = () => B.player.lives + level("tough");

function newGame({ stage = 0, levels = {} } = {}) {
  game = { score: 0, coins: 0, gems: 0, allGems: 0, levels };
  game.lives = maxLives();
  startLevel(stage);
}

function levelRows(names) {
  const sections = names.map((name) => {
    const width = Math.max(...SECTIONS[name].map((row) => row.length));
    return [...Array(ROWS).fill(""), ...SECTIONS[name]]
      .slice(-ROWS)
      .map((row) => row.padEnd(width));
  });
  return Array.from({ length: ROWS }, (_, row) => sections.map((rows) => rows[row]).join(""));
}

function startLevel(stage) {
  const map = K.tilemap(levelRows(LEVELS[stage]), { size: TILE, solid: "#?x", ledges: "=" });
  const [checkpoint] = map.take("@");
  Object.assign(game, {
    stage,
    map,
    checkpoint,
    clock: 0,
    over: false,
    metBoss: false,
    hero: newHero(checkpoint),
    goal: map.take("G")[0],
    flags: map.take("C"),
    springs: map.take("S").map((spot) => ({ ...spot, y: spot.y + 12, w: 36, h: 24, sprung: -1 })),
    ledges: map
      .take("-")
      .map(({ x, y }) => ({ x, home: x, top: y - TILE / 2, w: TILE * 2, dx: 0 })),
    pickups: map.take(Object.keys(PICKUPS)).map((spot) => ({ ...spot, r: 20 })),
    foes: map.take(Object.keys(FOES)).map(newFoe),
  });
  game.allGems += game.pickups.filter((pickup) => PICKUPS[pickup.letter].gem).length;
  watchHero(1);
  K.banner(
    K.say("level", { n: stage + 1, of: LEVELS.length }),
    K.say(stage === LEVELS.length - 1 ? "lastLevel" : "reach"),
  );
}

function newFoe({ letter, x, y }) {
  const { size, boss } = FOES[letter];
  const body = { x, y: y + TILE / 2 - size * 0.4, w: size * 0.7, h: size * 0.8, vx: 0, vy: 0 };
  return {
    ...body,
    letter,
    home: { x, y },
    facing: -1,
    age: 0,
    wait: 1,
    stunned: 0,
    hits: boss ? B.foes.bossHits : 1,
  };
}

function update(dt) {
  if (game.over) return;
  game.clock += dt;
  game.ledges.forEach((ledge, index) => {
    ledge.dx = ledge.home + Math.sin(game.clock * 1.3 + index * Math.PI) * TILE * 1.8 - ledge.x;
    ledge.x += ledge.dx;
  });
  moveHero(game.hero, dt);
  for (const foe of game.foes) {
    if (Math.abs(foe.x - game.hero.x) > 680) continue;
    if (FOES[foe.letter].boss && foe.x - game.hero.x < TILE * 6) game.metBoss = true;
    moveFoe(foe, FOES[foe.letter], dt);
    if (K.hit(foe, game.hero)) meet(foe, FOES[foe.letter], game.hero);
  }
  game.foes = game.foes.filter((foe) => foe.hits > 0 && foe.y < game.map.height + 100);
  touchThings(game.hero, dt);
  watchHero(0.1);
  if (game.lives <= 0) finish(false);
  else if (Math.abs(game.hero.x - game.goal.x) < 28 && !livingBoss()) clearLevel();
}

const livingBoss = () => game.foes.find((foe) => FOES[foe.letter].boss);

// The camera looks ahead, and on a tall screen leaves room below for thumbs.
function watchHero(rate) {
  const { hero, map } = game;
  K.follow({ x: hero.x + hero.facing * 40 + hero.vx * 0.25, y: 0 }, { bounds: map, rate });
  K.camera.y = map.height - K.H + Math.max(0, K.H - 600) * 0.42;
}

function moveFoe(foe, kind, dt) {
  const rage = kind.boss ? 1 + 0.25 * (B.foes.bossHits - foe.hits) : 1;
  const speed = (B.foes.speed + game.stage * B.foes.speedPerLevel) * kind.speed * rage;
  foe.age += dt;
  foe.stunned -= dt;
  if (kind.flies) {
    const phase = (foe.age * speed) / 70;
    foe.facing = Math.cos(phase) > 0 ? 1 : -1;
    return void Object.assign(foe, {
      x: foe.home.x + Math.sin(phase) * 80,
      y: foe.home.y + Math.sin(phase * 2) * 22,
    });
  }
  const ahead = game.map.at(foe.x + foe.facing * foe.w * 0.6, foe.y + foe.h / 2 + 4);
  const strayed = (foe.x - foe.home.x) * foe.facing > TILE * (kind.boss ? 8 : 3);
  if (foe.wall || strayed || (foe.grounded && ahead === " ")) foe.facing *= -1;
  if (kind.hop && foe.grounded && foe.stunned <= 0 && (foe.wait -= dt) <= 0) {
    Object.assign(foe, {
      vy: -kind.hop,
      wait: 1.3 / rage,
      facing: Math.sign(game.hero.x - foe.x) || 1,
    });
  }
  foe.vx = foe.stunned > 0 ? 0 : foe.facing * speed;
  foe.vy += B.jump.gravity * dt;
  const falling = foe.vy;
  game.map.move(foe, dt);
  if (kind.boss && foe.grounded && falling > 400) K.shake(7);
}

function meet(foe, kind, hero) {
  if (foe.stunned > 0) return;
  const stomped = !kind.spiky && hero.feet < foe.y && hero.vy > foe.vy - 50;
  if (!stomped && (hero.star <= 0 || kind.boss)) {
    if (hurt()) foe.attackedAt = foe.age;
    return;
  }
  if (stomped) launch(hero, B.bounce.stomp * (K.held("action") || K.held("up") ? 1.3 : 1));
  Object.assign(foe, { hits: foe.hits - 1, stunned: 1.1, hurtAt: foe.age });
  hero.attackedAt = game.clock;
  hero.chain += 1;
  K.hitstop(0.05);
  K.shake(kind.boss ? 12 : 4);
  K.effect("hit", foe.x, foe.y - 14, 80);
  K.burst(foe.x, foe.y, { count: 14, colour: [THEME.palette.light, THEME.palette.accent] });
  K.play("hit", { pitch: 0.9 + hero.chain * 0.12 });
  if (foe.hits > 0) return;
  game.score += kind.points * hero.chain;
  K.popup(kind.points * hero.chain, foe.x, foe.y - 30);
  K.playClip(kind.sprite, "die", foe.x, foe.y + foe.h / 2 - kind.size * 0.46, kind.size, {
    direction: foe.facing < 0 ? "left" : "right",
    gravity: foe.grounded ? 0 : 1600,
  });
}

function touchThings(hero, dt) {
  game.pickups = game.pickups.filter((pickup) => {
    if (Math.abs(pickup.x - hero.x) > 140) return true;
    if (level("pull") && K.distance(pickup, hero) < 140) {
      pickup.x = K.toward(pickup.x, hero.x, 420 * dt);
      pickup.y = K.toward(pickup.y, hero.y, 420 * dt);
    }
    return !K.hit(pickup, hero) || void collect(pickup);
  });
  for (const spring of game.springs) {
    if (hero.vy < 0 || !K.hit(spring, hero)) continue;
    spring.sprung = game.clock;
    launch(hero, B.bounce.spring);
    K.play("bounce");
  }
  for (const flag of game.flags) {
    if (flag.raised || hero.x < flag.x) continue;
    flag.raised = true;
    game.checkpoint = { x: flag.x, y: flag.y };
    K.popup(K.say("checkpoint"), flag.x, flag.y - 60, THEME.palette.accent);
    K.play("magic");
  }
}

function collect({ letter, x, y }) {
  const { points = 0, coin, gem, power } = PICKUPS[letter];
  game.score += points;
  K.effect("sparkle", x, y, coin ? 48 : 96);
  K.burst(x, y, { count: coin ? 5 : 20, speed: coin ? 140 : 300 });
  if (power) return empower(power);
  K.play(gem ? "magic" : "coin", { pitch: K.random(0.95, 1.1) });
  if (gem) game.gems += 1;
  if (gem) K.popup(points, x, y - 20, THEME.palette.accent, 28);
  if (coin && ++game.coins % B.powers.coinsPerHeart === 0) empower("heart");
}

function empower(power) {
  const hero = game.hero;
  if (power === "heart") game.lives = Math.min(maxLives(), game.lives + 1);
  if (power === "wings") hero.wings = true;
  if (power === "star") hero.star = B.powers.starSeconds;
  K.popup(K.say(power), hero.x, hero.y - 56, THEME.palette.accent, 24);
  K.ring(hero.x, hero.y, 90);
  K.play("powerup");
}

function bumpBlock(hero) {
  const y = hero.y - hero.h / 2 - TILE / 2;
  const x = [0, -hero.w / 2, hero.w / 2]
    .map((side) => hero.x + side)
    .find((x) => game.map.at(x, y) === "?");
  if (x === undefined) return;
  const letter = K.weighted(BLOCK_PRIZES);
  game.map.set(x, y, "x");
  K.burst(x, y - TILE, {
    count: 3,
    sprite: PICKUPS[letter].sprite,
    size: 32,
    angle: -Math.PI / 2,
    spread: 1,
    speed: 520,
    gravity: 1200,
  });
  for (let count = PICKUPS[letter].coin ? 3 : 1; count > 0; count--) collect({ letter, x, y });
}

function clearLevel() {
  const bonus = Math.max(0, Math.round(90 - game.clock)) * 10;
  Object.assign(game, { over: true, score: game.score + bonus });
  K.burst(game.goal.x, game.goal.y - 40, {
    count: 50,
    speed: 600,
    gravity: 500,
    life: 1.1,
    colour: [THEME.palette.accent, THEME.palette.light, "#ff4d6d"],
  });
  if (game.stage === LEVELS.length - 1) return finish(true);
  K.banner(K.say("cleared"), K.say("bonus", { n: bonus }));
  K.play("powerup");
  K.after(1.3, () =>
    K.offer(UPGRADES, game.levels, () => {
      game.lives = maxLives();
      startLevel(game.stage + 1);
    }),
  );
}

function finish(won) {
  const { score, stage, levels, hero } = game;
  if (!won) {
    const look = { direction: hero.facing < 0 ? "left" : "right", linger: Infinity };
    K.playClip("hero", "die", hero.x, hero.y - 5, HERO_SIZE, look);
  }
  const text = K.say("summary", { level: stage + 1, n: game.gems, of: game.allGems });
  K.end(won, { score, text, retry: stage && { stage, levels } });
}
