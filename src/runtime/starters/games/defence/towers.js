// Building, upgrading and selling towers, and how they fight.
"use strict";
const price = (kind, rank = 0) =>
  Math.round((TOWERS[kind].cost * B.towers.costScale * (1 + rank * 0.25)) / 5) * 5;
const refund = (tower) => Math.floor(tower.spent * B.player.refund);
const range = ({ kind, rank }) =>
  B.towers.range *
  TOWERS[kind].range *
  (1 + (rank - 1) * B.towers.rangePerLevel + 0.15 * level("lookout"));
const strength = ({ kind, rank }) =>
  B.towers.damage *
  TOWERS[kind].damage *
  (1 + (rank - 1) * B.towers.damagePerLevel) *
  (1 + 0.2 * level("sharp"));

function steer() {
  const kinds = Object.keys(TOWERS);
  const step = {
    x: K.pressed("right") - K.pressed("left"),
    y: K.pressed("down") - K.pressed("up"),
  };
  game.cursor =
    at(game.cells, { x: game.cursor.x + step.x * TILE, y: game.cursor.y + step.y * TILE }) ??
    game.cursor;
  game.kind = kinds.find((_, index) => K.pressed(`tower${index + 1}`)) ?? game.kind;
  if (K.pressed("alt")) game.kind = kinds[(kinds.indexOf(game.kind) + 1) % kinds.length];
  if (K.pressed("action")) at(game.towers, game.cursor) ? upgrade() : build();
  if (K.pressed("sell")) sell();
  if (K.pressed("hurry")) hurry();
  const cell = K.pointer.pressed && pointedCell();
  if (!cell) return;
  const again = cell === game.cursor;
  game.cursor = cell;
  if (!at(game.towers, cell)) build();
  else if (again) upgrade();
}

const pointedCell = () =>
  game.cells.find((cell) => K.hit({ ...cell, w: TILE, h: TILE }, K.pointer.world));

function hurry() {
  if (resting()) callWave();
  else game.speed = game.speed === 1 ? 2 : 1;
}

function refuse(reason) {
  K.popup(K.say(reason), K.clamp(game.cursor.x, 70, game.width - 70), game.cursor.y - 20, "#ff8a8a", 17);
  K.play("bounce", { pitch: 0.6 });
}

function spend(tower, cost) {
  game.gold -= cost;
  Object.assign(tower, { rank: tower.rank + 1, spent: tower.spent + cost, size: 0.3 });
  K.tween(tower, { size: 1 }, 0.3, { ease: "back" });
  K.ring(tower.x, tower.y, range(tower), TOWERS[tower.kind].colour);
  K.play("magic", { pitch: 0.8 + tower.rank * 0.15 });
}

function build() {
  if (!buildable(game.cursor)) return refuse("blocked");
  if (game.gold < price(game.kind)) return refuse("poor");
  game.towers.push({
    ...game.cursor,
    kind: game.kind,
    rank: 0,
    spent: 0,
    reload: 0,
    fired: -1,
    direction: "down",
  });
  spend(game.towers.at(-1), price(game.kind));
}

function upgrade() {
  const tower = at(game.towers, game.cursor);
  if (!tower) return;
  if (tower.rank >= B.towers.maxLevel) return refuse("maxed");
  if (game.gold < price(tower.kind, tower.rank)) return refuse("poor");
  spend(tower, price(tower.kind, tower.rank));
}

function sell() {
  const tower = at(game.towers, game.cursor);
  if (!tower) return;
  game.gold += refund(tower);
  game.towers = game.towers.filter((other) => other !== tower);
  K.effect("smoke", tower.x, tower.y, 72);
  K.burst(tower.x, tower.y, { sprite: "coin", size: 18, count: 6 });
  K.play("coin");
}

const canStrike = (tower, foe) =>
  !foe.gone && !(TOWERS[tower.kind].groundOnly && FOES[foe.kind].flies);
const distanceLeft = (foe) =>
  foe.route.reduce(
    (sum, corner, index) => sum + K.distance(foe.route[index - 1] ?? foe, corner),
    0,
  );

function aim(tower, dt) {
  if ((tower.reload -= dt) > 0) return;
  const kind = TOWERS[tower.kind];
  const near = game.foes.filter(
    (foe) => canStrike(tower, foe) && K.distance(tower, foe) <= range(tower),
  );
  if (!near.length) return;
  // A piercing tower picks the toughest; the others, whoever is nearest the base.
  const [target] = near.sort((a, b) =>
    kind.pierces ? b.health - a.health : distanceLeft(a) - distanceLeft(b),
  );
  Object.assign(tower, {
    reload: kind.reload,
    fired: game.clock,
    direction: K.direction(target.x - tower.x, target.y - tower.y),
  });
  if (kind.slow) {
    for (const foe of near)
      damage(Object.assign(foe, { slowed: game.clock + 1.2 + tower.rank * 0.3 }), tower);
    K.ring(tower.x, tower.y, range(tower), K.tone(kind.colour, 0.6));
  } else if (kind.shot) {
    game.shots.push({ x: tower.x, y: tower.y - 14, angle: 0, tower, target });
    K.play("shoot", { volume: 0.25, pitch: kind.splash ? 0.6 : K.random(1, 1.2) });
  } else {
    game.beams.push({
      points: [
        { x: tower.x, y: tower.y - 14 },
        { x: target.x, y: target.y },
      ],
      colour: kind.colour,
      until: game.clock + 0.14,
    });
    damage(target, tower);
    K.play("laser", { volume: 0.35 });
  }
}

function fly(shot, dt) {
  const { tower, target } = shot;
  const { splash, colour } = TOWERS[tower.kind];
  shot.angle = K.angle(shot, target);
  const { vx, vy } = K.polar(shot.angle, (splash ? 300 : 480) * dt);
  Object.assign(shot, { x: shot.x + vx, y: shot.y + vy });
  if (K.distance(shot, target) > 10) return;
  shot.gone = true;
  if (!splash) return damage(target, tower);
  for (const foe of game.foes)
    if (canStrike(tower, foe) && K.distance(foe, shot) < splash) damage(foe, tower);
  K.ring(shot.x, shot.y, splash, colour);
  K.effect("blast", shot.x, shot.y, splash * 1.5);
  K.burst(shot.x, shot.y, { colour: [colour, "#ffe66d"], count: 8 });
  K.play("explosion", { volume: 0.3, pitch: 1.3 });
}

function damage(foe, tower) {
  if (foe.gone) return;
  const { armour = 0, bounty, size } = FOES[foe.kind];
  foe.health -= strength(tower) * (TOWERS[tower.kind].pierces ? 1 : 1 - armour);
  foe.flash = game.clock + 0.06;
  // Under steady fire it flinches only now and then.
  if (!(foe.hurtAt > game.clock - 1.2)) foe.hurtAt = game.clock;
  if (foe.health > 0) return;
  const gold = Math.round(bounty * B.foes.bounty * (1 + 0.2 * level("rich")));
  foe.gone = true;
  K.playClip(foe.kind, "die", foe.x, foe.y - 5, size, { direction: foe.direction });
  game.gold += gold;
  game.score += Math.round(bounty * 20);
  K.burst(foe.x, foe.y, {
    count: size / 5,
    speed: size * 4,
    colour: [THEME.palette.light, THEME.palette.accent],
  });
  K.popup(`+${gold}`, foe.x, foe.y - 10, "#ffd84d", 16);
  K.play("coin", { volume: 0.4, pitch: K.random(0.9, 1.2) });
}
