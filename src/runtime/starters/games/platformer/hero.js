// How the hero runs, jumps and gets hurt.
"use strict";
const HERO_SIZE = 56;

function newHero(spot) {
  return {
    x: spot.x,
    y: spot.y,
    w: 28,
    h: 42,
    vx: 0,
    vy: 0,
    facing: 1,
    squash: 0,
    coyote: 0,
    buffer: 0,
    safe: 0,
    star: 0,
    chain: 0,
  };
}

function moveHero(hero, dt) {
  const steer = K.axis().x;
  const speed = B.player.speed * (level("swift") ? 1.15 : 1) * (hero.star > 0 ? 1.15 : 1);
  if (steer) hero.facing = Math.sign(steer);
  hero.vx = K.toward(
    hero.vx,
    steer * speed,
    B.player.acceleration * (hero.grounded ? 1 : 0.75) * dt,
  );
  for (const timer of ["coyote", "buffer", "safe", "star"]) hero[timer] -= dt;
  jump(hero);

  // Letting go cuts a jump short, and falling is quicker than rising.
  const cut = hero.jumping && !K.held("action") && !K.held("up");
  const weight = hero.vy > 0 ? B.jump.fallScale : cut ? B.jump.cutScale : 1;
  hero.vy = Math.min(B.jump.maxFall, hero.vy + B.jump.gravity * weight * dt);
  const falling = hero.vy;
  hero.feet = hero.y + hero.h / 2;
  game.map.move(hero, dt);
  ride(hero);
  hero.x = K.clamp(hero.x, hero.w / 2, game.map.width - hero.w / 2);
  hero.squash *= 0.82;
  if (hero.ceiling) bumpBlock(hero);
  if (hero.grounded) touchDown(hero, falling);
  if (game.map.touches({ x: hero.x, y: hero.y - 10, w: 8, h: 8 }, "^") && hurt()) launch(hero, 620);
  if (hero.y > game.map.height + 80) fallOut();
}

// A press just before landing (buffer) or just after leaving a ledge (coyote) still counts.
function jump(hero) {
  if (K.pressed("action") || K.pressed("up")) hero.buffer = B.jump.buffer;
  const inAir = hero.coyote <= 0;
  if (hero.buffer <= 0 || (inAir && !(hero.spare && (hero.wings || level("winged"))))) return;
  launch(hero, B.jump.speed * (inAir ? 0.85 : 1));
  Object.assign(hero, { buffer: 0, jumping: true, spare: !inAir });
  puff(hero, 6);
  K.play("jump", { pitch: inAir ? 1.3 : 1 });
}

function launch(hero, speed) {
  Object.assign(hero, {
    vy: -speed,
    coyote: 0,
    jumping: false,
    spare: true,
    grounded: false,
    squash: -0.25,
  });
}

function touchDown(hero, falling) {
  Object.assign(hero, { coyote: B.jump.coyote, spare: true, chain: 0 });
  if (falling < 400) return;
  hero.squash = 0.28;
  puff(hero, 7);
  K.play("land", { volume: 0.5 });
}

function ride(hero) {
  for (const ledge of game.ledges) {
    const over = Math.abs(hero.x - ledge.x) < (ledge.w + hero.w) / 2;
    if (!over || hero.vy < 0 || hero.feet > ledge.top + 1 || hero.y + hero.h / 2 < ledge.top)
      continue;
    Object.assign(hero, { x: hero.x + ledge.dx, y: ledge.top - hero.h / 2, vy: 0, grounded: true });
  }
}

function puff(hero, count) {
  K.effect("dust", hero.x, hero.y + hero.h / 2 - 6, 72);
  K.burst(hero.x, hero.y + hero.h / 2, {
    count,
    speed: 130,
    life: 0.3,
    colour: THEME.palette.light,
    angle: -Math.PI / 2,
    spread: 3,
  });
}

// Returns whether it did hurt.
function hurt() {
  const hero = game.hero;
  if (hero.safe > 0 || hero.star > 0) return false;
  Object.assign(hero, {
    safe: B.player.safeSeconds,
    hurtAt: game.clock,
    wings: false,
    vx: -hero.facing * 300,
    vy: -320,
  });
  game.lives -= 1;
  K.hitstop(0.1);
  K.shake(10);
  K.flash("#ff3355");
  K.play("hurt");
  return true;
}

function fallOut() {
  Object.assign(game.hero, { safe: 0, star: 0 });
  hurt();
  if (game.lives > 0) game.hero = { ...newHero(game.checkpoint), safe: B.player.safeSeconds };
}
