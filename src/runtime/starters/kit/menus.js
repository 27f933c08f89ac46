// The title screen, and what stops play: pause, a choice of cards, and the ending.
"use strict";
{
  const KEPT_SCORES = 5;

  K.scores = () => K.saved("scores", []);

  // A list that keys, pad and pointer can all pick from. `place` gives each option's box.
  function open(name, options, { wait, place, draw, cancel }) {
    const pick = (option) => {
      if (K.modal !== modal || modal.age < wait) return; // a press meant for the game picks nothing
      K.modal = null;
      K.play("click");
      option.pick?.();
    };
    const modal = {
      name,
      options,
      names: options.map((option) => option.name ?? option.label),
      age: 0,
      index: 0,
      update(dt) {
        modal.age += dt;
        const move =
          (K.pressed("right") || K.pressed("down")) - (K.pressed("left") || K.pressed("up"));
        const hovered = options.findIndex((_, index) => K.inside(K.pointer, place(index)));
        modal.index = (modal.index + move + options.length) % options.length;
        if (K.pointer.moved && hovered >= 0) modal.index = hovered;
        if (K.pressed("action")) pick(options[modal.index]);
        else if (cancel && (K.pressed("pause") || K.pointer.pressed)) pick(options[0]);
      },
      draw(g) {
        g.globalAlpha = Math.min(1, 0.2 + modal.age * 5);
        K.rect(0, 0, K.W, K.H, K.tone(THEME.palette.ink, 0.72));
        options.forEach((option, index) => {
          const { x, y, w, h } = place(index);
          const label = option.text === undefined ? option.label : "";
          K.button(label, x, y, w, h, () => pick(option), {
            active: index === modal.index,
            card: option.text !== undefined,
          });
        });
        draw(modal);
        g.globalAlpha = 1;
      },
    };
    K.modal = modal;
  }

  const column = (top) => (index) => ({
    x: K.W / 2 - 130,
    y: K.H / 2 + top + index * 68,
    w: 260,
    h: 56,
  });
  const heading = (text, y, size = 44) =>
    K.text(text, K.W / 2, K.H / 2 + y, { size, colour: THEME.palette.accent, width: K.W - 40 });
  const named = (name, pick) => ({ name, label: K.say(name), pick });
  const restart = (word) => named(word, () => K.go("play"));
  const home = () => named("home", () => K.go("title"));
  const controls = () =>
    K.touching && THEME.text?.touch ? K.say("touch") : (THEME.text?.keys ?? "");

  K.pause = () => {
    if (K.modal || K.result || K.sceneName === "title") return;
    open("pause", [named("resume"), restart("restart"), home()], {
      wait: 0,
      cancel: true,
      place: column(-80),
      draw() {
        heading(K.say("paused"), -135);
        K.text(controls(), K.W / 2, K.H / 2 + 165, { size: 18, wrap: K.W - 60 });
      },
    });
  };

  K.choose = (title, cards) => {
    if (!cards.length) return;
    const options = cards.map((card) => ({ text: "", ...card }));
    const pitch = Math.min(112, 400 / options.length);
    const top = 36 - (options.length * pitch) / 2;
    const place = (index) => ({
      x: K.W / 2 - 235,
      y: K.H / 2 + top + index * pitch,
      w: 470,
      h: pitch - 14,
    });
    open("choice", options, {
      wait: 0.4,
      place,
      draw(modal) {
        heading(title, top - 46, 36);
        options.forEach(({ label, text, sprite }, index) => {
          const { x, y, w, h } = place(index);
          const active = index === modal.index;
          const style = {
            align: "left",
            outline: false,
            colour: THEME.palette[active ? "ink" : "light"],
          };
          const left = sprite ? 104 : 24;
          const angle = active ? Math.sin(modal.age * 6) * 0.12 : 0;
          if (sprite) K.sprite(sprite, x + 54, y + h / 2, h * 0.7, { angle });
          K.text(label, x + left, y + h * (text ? 0.33 : 0.5), {
            ...style,
            size: 24,
            width: w - left - 16,
          });
          K.text(text, x + left, y + h * 0.68, { ...style, size: 17, width: w - left - 16 });
        });
      },
    });
  };

  // Offers three of the upgrades that are below their `max`, and counts the pick in `levels`.
  K.offer = (upgrades, levels, done, title = K.say("choose")) => {
    const names = Object.keys(upgrades).filter(
      (name) => (levels[name] ?? 0) < (upgrades[name].max ?? Infinity),
    );
    if (!names.length) return done?.();
    K.choose(
      title,
      K.shuffle(names)
        .slice(0, 3)
        .map((name) => ({
          name,
          label: K.say(name) + (levels[name] ? ` ${levels[name] + 1}` : ""),
          text: THEME.text?.[`${name}Text`] ?? "",
          sprite: upgrades[name].sprite,
          pick() {
            levels[name] = (levels[name] ?? 0) + 1;
            done?.(name);
          },
        })),
    );
  };

  K.end = (won, { title, score, text = "", retry } = {}) => {
    if (K.result) return;
    K.result = won ? "won" : "lost";
    const record = score > (K.scores()[0] ?? 0);
    if (score > 0)
      K.save("scores", [...K.scores(), score].sort((a, b) => b - a).slice(0, KEPT_SCORES));
    const best = K.scores();
    K.sting(won ? "win" : "lose");
    const again = named("retry", () => K.go("play", retry));
    const options = retry && !won ? [again, restart("restart")] : [restart("again"), home()];
    K.after(0.7, () =>
      open(K.result, options, {
        wait: 0.3,
        place: column(78),
        draw({ age }) {
          if (won) confetti(age);
          heading(title ?? K.say(K.result), -170, 56);
          const middle = K.H / 2 - (score === undefined ? 35 : 112);
          K.text(text, K.W / 2, middle, { size: 20, wrap: K.W - 60 });
          if (score === undefined) return;
          K.text(Math.round(score * K.ease.out(Math.min(1, age * 1.5))), K.W / 2, K.H / 2 - 45, {
            size: 64,
          });
          if (record) heading(K.say("record"), 8, 22);
          if (best.length)
            K.text(`${K.say("best")}  ${best.join(" · ")}`, K.W / 2, K.H / 2 + 42, {
              size: 16,
              width: K.W - 60,
            });
        },
      }),
    );
  };

  function confetti(age) {
    const colours = [THEME.palette.accent, THEME.palette.light, "#ff4d6d", "#4dd2ff"];
    for (let index = 0; index < 60; index++) {
      const x = ((index * 0.618) % 1) * K.W + Math.sin(age * 2 + index) * 24;
      const y = ((age * (110 + (index % 7) * 24) - (index % 11) * 30) % (K.H + 20)) - 10;
      K.rect(x, y, 9, 10 * Math.sin(age * 7 + index), colours[index % 4]);
    }
  }

  // Rows of THEME.text keys, each with the sprites that it speaks of.
  function drawLegend(groups, y) {
    const widths = groups.map(
      ([key, names]) => Math.max(names.length * 42, K.textWidth(K.say(key), 15)) + 28,
    );
    const total = widths.reduce((sum, width) => sum + width, 0);
    const fit = Math.min(1, (K.W - 32) / total);
    let left = (K.W - total * fit) / 2;
    const colour = K.panel(left - 10, y - 10, total * fit + 20, 100, 0.72);
    groups.forEach(([key, names], group) => {
      const middle = left + (widths[group] * fit) / 2;
      K.text(K.say(key), middle, y + 18, {
        size: 15,
        colour,
        outline: false,
        width: widths[group] * fit - 10,
      });
      names.forEach((name, index) => {
        const bob = Math.sin(K.time * 3 + index + group * 2) * 2;
        K.sprite(
          name,
          middle + (index - (names.length - 1) / 2) * 42 * fit,
          y + 56 + bob,
          38 * fit,
        );
      });
      left += widths[group] * fit;
    });
  }

  function begin() {
    K.play("start");
    K.go("play");
  }

  K.scene("title", {
    back: (g) => (K.options.titleBack ? K.options.titleBack(g) : K.backdrop()),
    update() {
      if (K.pressed("action") || K.pointer.pressed) begin();
    },
    hud() {
      const { accent, ink, light } = THEME.palette;
      const [x, spread] = [K.W / 2, Math.min(1.45, K.H / 540)];
      const at = (offset) => K.H / 2 + offset * spread;
      const title = { size: 62, width: K.W - 70 };
      K.text(THEME.title, x, at(-200) + 5, { ...title, colour: ink });
      K.text(THEME.title, x, at(-200), { ...title, colour: accent });
      K.text(THEME.text?.goal ?? "", x, at(-132), { size: 19, wrap: Math.min(680, K.W - 50) });
      const star = K.options.star ?? "hero";
      if (K.images[star] ?? K.atlases[star]) {
        const hop = Math.abs(Math.sin(K.time * 3));
        K.glow(x, at(-42), 95 * spread, light, 0.4);
        const { width: across, height: down } = K.spriteSize(star);
        const width = 104 * spread * Math.min(1, (1.2 * across) / down);
        K.sprite(star, x, at(-36) - hop * 12, width, { squash: (0.4 - hop) * 0.08, clip: "idle" });
      }
      if (K.options.legend) drawLegend(Object.entries(K.options.legend), at(72) - 44);
      K.text(controls(), x, at(144), { size: 17, wrap: K.W - 50 });
      const grow = Math.sin(K.time * 4) * 3;
      K.button(K.say("play"), x - 110 - grow, at(204) - 27, 220 + grow * 2, 54, begin, {
        active: true,
        size: 26,
      });
      const [best] = K.scores();
      if (best) K.text(`${K.say("best")} ${best}`, 16, 28, { size: 18, align: "left" });
      const small = [K.touching ? "" : K.say("system"), THEME.credit].filter(Boolean).join(" · ");
      K.text(small, x, K.H - 14, { size: 12, width: K.W - 20 });
    },
  });
}
