// Particles, rings, floating numbers, banners, flashes and screen shake.
"use strict";
{
  const MAX_PARTICLES = 320;
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  let particles = [];
  let shake = 0;
  let flash = null;
  let banner = null;

  // Not Math.random: the rules must get the same numbers with effects as without, in K.rehearse.
  let seed = 1;
  const vary = (low, high) => K.lerp(low, high, (seed = (seed * 48271) % 2147483647) / 2147483647);

  function add(particle) {
    if (particles.length >= MAX_PARTICLES) particles.shift();
    particles.push({ vx: 0, vy: 0, gravity: 0, age: 0, ...particle });
  }

  K.burst = (x, y, options = {}) => {
    const { count = 12, speed = 220, size = 5, life = 0.5, gravity = 0 } = options;
    const { angle = 0, spread = Math.PI * 2, sprite } = options;
    const colours = [options.colour ?? options.color ?? THEME.palette.accent].flat();
    for (let index = 0; index < count; index++) {
      const heading = angle + vary(-0.5, 0.5) * spread;
      add({
        x,
        y,
        gravity,
        sprite,
        ...K.polar(heading, speed * vary(0.35, 1)),
        size: size * vary(0.7, 1.2),
        life: life * vary(0.7, 1.2),
        colour: colours[Math.floor(vary(0, colours.length))],
      });
    }
  };
  K.ring = (x, y, radius, colour = THEME.palette.light) =>
    add({ x, y, radius, colour, life: 0.35 });
  K.popup = (text, x, y, colour = THEME.palette.light, size = 22) =>
    add({ text: String(text), x, y, colour, size, vy: -110, life: 0.8 });
  K.playClip = (name, clip, x, y, size, options = {}) => {
    const { linger = 0.2, vx = 0, vy = 0, gravity = 0, ...look } = options;
    const life = K.clipLength(name, clip) + linger;
    add({ x, y, vx, vy, gravity, size, life, linger, sprite: name, look: { ...look, clip } });
  };
  K.effect = (clip, x, y, size = 96, options = {}) => {
    if (K.atlases.effects) K.playClip("effects", clip, x, y, size, { linger: 0.01, ...options });
  };
  K.shake = (amount = 8) => (shake = calm ? 0 : Math.max(shake, amount));
  K.flash = (colour = "#ffffff") => (flash = calm ? null : { colour, left: 0.25 });
  K.banner = (text, detail = "") => (banner = { text, detail, age: 0 });

  K.effects = {
    clear() {
      [particles, shake, flash, banner] = [[], 0, null, null];
    },
    update(dt) {
      for (const particle of particles) {
        particle.age += dt;
        particle.vx *= 0.96;
        particle.vy = particle.vy * 0.96 + particle.gravity * dt;
        particle.x += particle.vx * dt;
        particle.y += particle.vy * dt;
      }
      particles = particles.filter((particle) => particle.age < particle.life);
      shake = shake < 0.3 ? 0 : shake * 0.87;
      if (flash && (flash.left -= dt) <= 0) flash = null;
      if (banner && !K.modal && (banner.age += dt) > 2) banner = null;
    },
    offset: () => ({ x: Math.sin(K.clock * 91) * shake, y: Math.cos(K.clock * 73) * shake }),
    drawWorld(g) {
      for (const { x, y, age, life, size, sprite, look, linger } of particles) {
        if (!look) continue;
        const alpha = (look.alpha ?? 1) * Math.min(1, (life - age) / Math.min(linger, 0.3));
        K.sprite(sprite, x, y, size, { ...look, time: age, loop: false, alpha });
      }
      for (const { x, y, age, life, size, colour, text, radius, sprite, vx, look } of particles) {
        if (look) continue;
        const left = 1 - age / life;
        g.globalAlpha = Math.min(1, left * 2.5);
        if (text) K.text(text, x, y, { size, colour });
        else if (sprite) K.sprite(sprite, x, y, size, { angle: age * 8 * Math.sign(vx) });
        else if (!radius) K.circle(x, y, size * (0.3 + 0.7 * left), colour);
        else
          K.circle(x, y, radius * K.ease.out(1 - left), null, {
            stroke: colour,
            line: 1 + 7 * left,
          });
      }
      g.globalAlpha = 1;
    },
    drawScreen(g) {
      if (flash) K.rect(0, 0, K.W, K.H, K.tone(flash.colour, flash.left * 1.3));
      if (!banner || K.modal) return;
      const y = K.H * 0.3 - 30 * (1 - K.ease.back(Math.min(1, banner.age * 3)));
      g.globalAlpha = K.clamp(Math.min(banner.age * 6, (2 - banner.age) * 3), 0, 1);
      K.text(banner.text, K.W / 2, y, { size: 46, colour: THEME.palette.accent, width: K.W - 40 });
      K.text(banner.detail, K.W / 2, y + 44, { size: 21, width: K.W - 40 });
      g.globalAlpha = 1;
    },
  };
}
