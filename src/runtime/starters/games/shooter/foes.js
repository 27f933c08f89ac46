// Sends the waves, and runs the enemies and their bullets.
"use strict";
function sendWaves(dt) {
  const { waves } = STAGES[game.stage];
  const quiet = !game.foes.length && !game.queue.length;
  game.nextWave -= quiet ? dt * 4 : dt;
  for (const next of game.queue)
    if ((next.wait -= dt) <= 0) spawn(next.kind, next.place, next.side);
  game.queue = game.queue.filter((next) => next.wait > 0);
  if (game.nextWave > 0) return;
  if (game.wave < waves.length) {
    const side = K.pick([-1, 1]);
    for (const [kind, place, wait] of WAVES[waves[game.wave++]]()) {
      game.queue.push({ kind, side, wait, place: 0.5 + (place - 0.5) * side });
    }
    game.nextWave = B.waves.gap;
  } else if (quiet) {
    game.phase = "boss";
    spawn("boss", 0.5, 1);
    K.banner(K.say("boss"));
    K.play("alarm");
  }
}

function spawn(kind, place, side) {
  const { size, health, boss } = FOES[kind];
  const growth = 1 + game.stage * B.foes.healthPerStage * (boss ? 2 : 1);
  const full = (boss ? B.waves.bossHealth : health) * B.foes.health * growth;
  const x = K.W / 2 + (place - 0.5) * (fieldWidth() - 80);
  game.foes.push({
    kind,
    side,
    x,
    y: -size * 0.7,
    r: size * 0.42,
    health: full,
    full,
    age: 0,
    reload: K.random(1, 1.8),
    volley: 0,
    flash: 0,
    post: K.random(100, K.H * 0.32),
  });
}

function moveFoe(foe, kind, dt) {
  const step = dt * B.foes.speed;
  foe.age += step;
  foe.flash -= dt;
  Object.assign(foe, MOVES[kind.move](foe));
  foe.x += foe.vx * step;
  foe.y +=
    foe.vy * step * (kind.move === "weave" || kind.move === "tumble" ? Math.sqrt(K.H / 540) : 1);
  if (K.hit({ ...foe, r: foe.r * 0.8 }, game.hero) && game.hero.safe <= 0) {
    hurt();
    damage(foe, 5);
  }
  // Nothing fires from so close that it cannot be dodged.
  if (
    !kind.reload ||
    (foe.reload -= dt) > 0 ||
    K.distance(foe, game.hero) < 130 ||
    foe.y > K.H * 0.6
  )
    return;
  foe.reload = kind.reload * (kind.boss ? 0.55 + (0.45 * foe.health) / foe.full : 1);
  foe.attackedAt = foe.age;
  const volleys = kind.boss ? STAGES[game.stage].boss : [kind.fire];
  const speed = B.foes.shotSpeed + game.stage * B.foes.shotSpeedPerStage;
  for (const angle of VOLLEYS[volleys[foe.volley++ % volleys.length]](
    K.angle(foe, game.hero),
    foe,
  )) {
    game.bullets.push({ x: foe.x, y: foe.y + foe.r / 2, r: 6, ...K.polar(angle, speed) });
  }
  K.play("laser", { volume: 0.3 });
}

function moveBullet(bullet, dt) {
  bullet.x += bullet.vx * dt;
  bullet.y += bullet.vy * dt;
  if (!K.hit(bullet, game.hero)) return;
  bullet.gone = true;
  hurt();
}

function damage(foe, amount) {
  if (foe.gone) return;
  const kind = FOES[foe.kind];
  foe.health -= amount;
  if (foe.flash < -0.08) foe.flash = 0.04;
  // Under steady fire it flinches only now and then.
  if (!(foe.hurtAt > foe.age - 1.2)) foe.hurtAt = foe.age;
  if (foe.health > 0) return K.play("hit", { volume: 0.25 });
  foe.gone = true;
  game.kills += 1;
  game.streak += 1;
  game.score += kind.points * multiplier();
  K.popup(kind.points * multiplier(), foe.x, foe.y, undefined, 17);
  K.playClip(foe.kind, "die", foe.x, foe.y, kind.size, { direction: "down", alpha: 0.6, gravity: 500 });
  explode(foe, kind.size);
  leaveDrop(foe);
  if (kind.boss) clearStage(foe);
}

function explode({ x, y }, size) {
  K.effect("blast", x, y, size * 1.6);
  K.burst(x, y, {
    count: size / 4,
    speed: size * 5,
    size: size / 8,
    colour: [THEME.palette.accent, THEME.palette.light, "#ff9f43"],
  });
  K.ring(x, y, size * 0.8);
  K.shake(size / 20);
  K.play("explosion", { volume: size / 150, pitch: K.random(0.9, 1.1) * (1.8 - size / 150) });
}
