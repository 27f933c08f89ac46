// A placeholder that moves the hero about. Replace it with the game.
"use strict";
const B = K.balance;
let game;

K.scene("play", {
  enter() {
    game = { hero: { x: K.W / 2, y: K.H / 2, r: 28 }, score: 0 };
  },
  update(dt) {
    const { hero } = game;
    hero.x = K.clamp(hero.x + K.axis().x * B.player.speed * dt, hero.r, K.W - hero.r);
    hero.y = K.clamp(hero.y + K.axis().y * B.player.speed * dt, hero.r, K.H - hero.r);
    const { x, y } = K.axis();
    hero.look = { clip: x || y ? "move" : "idle", direction: K.direction(x, y, hero.look?.direction) };
  },
  draw: () => K.sprite("hero", game.hero.x, game.hero.y, 64, game.hero.look),
  hud: () => K.hud({ score: game.score }),
  state: () => ({ score: game.score, x: game.hero.x, y: game.hero.y }),
});

K.start({ touch: { stick: true } });
