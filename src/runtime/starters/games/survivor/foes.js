// The horde: where it comes from, how it moves and how it falls.
"use strict";
function sendFoes(dt) {
  const share = game.clock / B.run.seconds;
  const rate =
    B.foes.perSecond + (Math.min(game.clock, B.run.seconds) / 60) * B.foes.perSecondPerMinute;
  game.owed += dt * rate * (livingBoss() ? 0.4 : 1);
  for (; game.owed >= 1; game.owed--) {
    const ready = Object.entries(FOES).filter(([, kind]) => share >= kind.from);
    const kind = K.weighted(Object.fromEntries(ready.map(([name, kind]) => [name, kind.weight])));
    if (game.foes.length < B.foes.most) spawn(kind, K.random(0, Math.PI * 2));
  }
  const event = EVENTS[game.event];
  if (!event || share < event.at) return;
  game.event += 1;
  for (let index = 0; index < event.count; index++)
    spawn(event.kind, (index * Math.PI * 2) / event.count);
  K.banner(K.say(event.say));
  K.play("alarm");
}

// Just beyond the edge of the screen.
function offScreen(angle) {
  const [across, down] = [Math.cos(angle), Math.sin(angle)];
  const reach = Math.min(K.W / 2 / Math.abs(across), K.H / 2 / Math.abs(down)) + 60;
  return { x: game.hero.x + across * reach, y: game.hero.y + down * reach };
}

function spawn(kind, angle) {
  const { size, health, boss } = FOES[kind];
  const full = boss
    ? B.run.bossHealth
    : health * B.foes.health * (1 + (game.clock / 60) * B.foes.healthPerMinute);
  game.foes.push({
    kind,
    ...offScreen(angle),
    r: size * 0.36,
    health: full,
    full,
    vx: 0,
    vy: 0,
    flash: 0,
    cycle: K.random(0, 1.5),
    gait: K.random(0, 6),
  });
}

// A special attack comes every four seconds, after standing still as a warning.
const windingUp = (foe) => foe.cycle > 3.3;
const facing = (foe) => K.direction(game.hero.x - foe.x, FOES[foe.kind].boss ? 0 : game.hero.y - foe.y);

function moveFoe(foe, kind, dt) {
  const hero = game.hero;
  const distance = K.distance(foe, hero);
  if (distance > Math.max(K.W, K.H) * 0.85) Object.assign(foe, offScreen(K.angle(foe, hero)));
  if ((kind.charges || kind.volley) && (distance < 340 || windingUp(foe)))
    foe.cycle += dt * (kind.boss ? 1.3 : 1);
  if (!windingUp(foe)) foe.angle = K.angle(foe, hero);
  if (foe.cycle >= 4) attack(foe, kind);
  const standOff = kind.volley && !kind.boss && distance < 230;
  const walk = K.polar(foe.angle, windingUp(foe) || standOff ? 0 : B.foes.speed * kind.speed);
  foe.vx = K.lerp(foe.vx, walk.vx, foe.rushing > game.clock ? 0 : 0.14);
  foe.vy = K.lerp(foe.vy, walk.vy, foe.rushing > game.clock ? 0 : 0.14);
  foe.x += foe.vx * dt;
  foe.y += foe.vy * dt;
  foe.flash -= dt;
  if (distance >= foe.r + hero.r) return;
  if (!(foe.attackedAt > game.clock - 0.6)) foe.attackedAt = game.clock;
  hurt();
}

function attack(foe, kind) {
  Object.assign(foe, { cycle: 0, attackedAt: game.clock });
  if (kind.charges) Object.assign(foe, K.polar(foe.angle, 430), { rushing: game.clock + 0.55 });
  for (let index = 0; index < (kind.volley ?? 0); index++) {
    const angle = foe.angle + (index * Math.PI * 2) / kind.volley;
    game.bullets.push({ x: foe.x, y: foe.y, r: 6, life: 4, ...K.polar(angle, 170) });
  }
}

// Sorted by y, a foe need only be compared with the few that follow it.
function spreadOut(foes) {
  foes.sort((a, b) => a.y - b.y);
  foes.forEach((foe, index) => {
    for (let next = index + 1; next < foes.length && foes[next].y - foe.y < 36; next++) {
      const other = foes[next];
      const overlap = foe.r + other.r - K.distance(foe, other);
      if (overlap <= 0) continue;
      const { vx, vy } = K.polar(K.angle(foe, other), overlap * 0.2);
      if (!FOES[foe.kind].heavy) [foe.x, foe.y] = [foe.x - vx, foe.y - vy];
      if (!FOES[other.kind].heavy) [other.x, other.y] = [other.x + vx, other.y + vy];
    }
  });
}

function damage(foe, strength, from, push = 1) {
  if (foe.gone || K.result) return;
  const kind = FOES[foe.kind];
  const amount = Math.round(strength * B.weapons.damage * (1 + 0.25 * level("might")));
  foe.health -= amount;
  Object.assign(foe, { flash: 0.07, hurtAt: game.clock });
  if (push && !kind.heavy) Object.assign(foe, K.polar(K.angle(from, foe), 230 * push));
  K.play("hit", { volume: 0.3, pitch: K.random(0.9, 1.3) });
  if (foe.health > 0) return K.popup(amount, foe.x, foe.y - foe.r, undefined, 14);
  foe.gone = true;
  K.playClip(foe.kind, "die", foe.x, foe.y, kind.size, { direction: facing(foe) });
  game.kills += 1;
  game.score += kind.boss ? 5000 : kind.gems * 10;
  K.effect("hit", foe.x, foe.y, kind.size);
  K.burst(foe.x, foe.y, {
    count: kind.size / 7,
    speed: kind.size * 4,
    colour: [THEME.palette.light, THEME.palette.accent],
  });
  if (kind.heavy) K.shake(12);
  if (kind.heavy) K.play("explosion");
  if (kind.boss) return finish(true);
  leave("prize", foe, kind.gems);
  if (kind.chest) leave("chest", { x: foe.x + 30, y: foe.y });
  else if (Math.random() < B.run.heartChance)
    leave(K.pick(["heart", "magnet"]), { x: foe.x + 20, y: foe.y });
}
