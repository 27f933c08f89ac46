// Weapons fire by themselves, every `reload` seconds, once their upgrade has a level.
"use strict";
const WEAPONS = {
  bolt: {
    reload: 0.62,
    fire(hero, rank) {
      const target = K.nearest(hero, game.foes, B.weapons.range);
      if (!target) return false;
      Object.assign(hero, { attackedAt: game.clock, aim: K.angle(hero, target) });
      for (let index = 0; index < rank; index++) {
        const angle = K.angle(hero, target) + Math.ceil(index / 2) * (index % 2 ? 0.16 : -0.16);
        game.bolts.push({
          x: hero.x,
          y: hero.y,
          r: 13,
          angle,
          life: 0.6,
          pierce: rank >= 4 ? 2 : 1,
          struck: [],
        });
      }
      K.play("shoot", { volume: 0.3, pitch: K.random(0.9, 1.1) });
    },
  },
  orbit: {
    reload: 0.1,
    fire(hero) {
      for (const blade of blades()) {
        for (const foe of game.foes) {
          if (foe.cut > game.clock || !K.hit(blade, foe)) continue;
          foe.cut = game.clock + 0.35;
          damage(foe, 1.1, hero);
        }
      }
    },
  },
  nova: {
    reload: 2.4,
    fire(hero, rank) {
      const r = 105 + rank * 26;
      for (const foe of game.foes)
        if (K.hit({ ...hero, r }, foe)) damage(foe, 0.8 + rank * 0.5, hero, 2.2);
      K.ring(hero.x, hero.y, r, THEME.palette.accent);
      K.play("magic", { volume: 0.3 });
    },
  },
  storm: {
    reload: 1.9,
    fire(hero, rank) {
      const path = [hero];
      for (let jump = 0; jump < 1 + rank * 2; jump++) {
        const next = K.nearest(
          path.at(-1),
          game.foes.filter((foe) => !path.includes(foe)),
          230,
        );
        if (next) path.push(next);
      }
      if (path.length === 1) return false;
      for (const foe of path.slice(1)) damage(foe, 1.6 + rank * 0.4, hero, 0);
      const jagged = path.flatMap(({ x, y }) => [
        { x: x + K.random(-26, 26), y: y + K.random(-26, 26) },
        { x, y },
      ]);
      game.arc = { points: jagged.slice(1), until: game.clock + 0.16 };
      K.play("laser", { volume: 0.35 });
    },
  },
};

function blades() {
  const count = level("orbit") && level("orbit") + 1;
  return Array.from({ length: count }, (_, index) => {
    const angle = game.clock * 3.2 + (index * Math.PI * 2) / count;
    return {
      x: game.hero.x + Math.cos(angle) * 88,
      y: game.hero.y + Math.sin(angle) * 88,
      r: 22,
      angle,
    };
  });
}

function useWeapons(dt) {
  for (const [name, weapon] of Object.entries(WEAPONS)) {
    game.reloads[name] = (game.reloads[name] ?? 0) - dt * (1 + 0.18 * level("haste"));
    if (!level(name) || game.reloads[name] > 0) continue;
    if (weapon.fire(game.hero, level(name)) !== false)
      game.reloads[name] = weapon.reload * B.weapons.reload;
  }
  for (const bolt of game.bolts) {
    bolt.x += Math.cos(bolt.angle) * B.weapons.boltSpeed * dt;
    bolt.y += Math.sin(bolt.angle) * B.weapons.boltSpeed * dt;
    bolt.life -= dt;
    const foe = game.foes.find(
      (foe) => !foe.gone && K.hit(bolt, foe) && !bolt.struck.includes(foe),
    );
    if (!foe) continue;
    damage(foe, 1.25, game.hero);
    if (bolt.struck.push(foe) >= bolt.pierce) bolt.life = 0;
  }
  game.bolts = game.bolts.filter((bolt) => bolt.life > 0);
}
