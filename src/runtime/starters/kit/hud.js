// Words, panels, buttons, and the strip of score, hearts and progress.
"use strict";
{
  const WORDS = {
    en: {
      play: "Play",
      paused: "Paused",
      resume: "Resume",
      restart: "Restart",
      again: "Play again",
      home: "Title screen",
      won: "You win!",
      lost: "Game over",
      score: "Score",
      best: "Best",
      record: "New best!",
      choose: "Choose an upgrade",
      retry: "Retry this level",
      system: "P pause · M mute",
    },
    zh: {
      play: "开始游戏",
      paused: "已暂停",
      resume: "继续",
      restart: "重新开始",
      again: "再玩一次",
      home: "返回标题",
      won: "胜利！",
      lost: "游戏结束",
      score: "得分",
      best: "最高分",
      record: "新纪录！",
      choose: "选择一项升级",
      retry: "重试本关",
      system: "P 暂停 · M 静音",
    },
  };
  const HEART = new Path2D("M0 9C-16-2-8-15 0-6C8-15 16-2 0 9Z");
  const SPEAKER = new Path2D("M-10-4H-5L1-9V9L-5 4H-10Z");
  const WAVES = new Path2D("M5-4Q8 0 5 4M8-8Q14 0 8 8");
  const CROSS = new Path2D("M5-4L12 4M12-4L5 4");
  const BARS = new Path2D("M-7-8H-2V8H-7ZM2-8H7V8H2Z");
  const g = K.g;

  K.say = (key, values = {}) => {
    const text = THEME.text?.[key] ?? (WORDS[THEME.language] ?? WORDS.en)[key] ?? key;
    return String(text).replace(/\{(\w+)\}/g, (whole, name) => values[name] ?? whole);
  };

  K.panel = (x, y, width, height, alpha = 0.8) => {
    const { ink, light } = THEME.palette;
    const readable = K.nineSlice("panel", x, y, width, height);
    if (readable) return readable;
    K.rect(x, y, width, height, K.tone(ink, alpha), {
      round: 16,
      stroke: K.tone(light, 0.2),
      line: 2,
    });
    return light;
  };

  K.button = (label, x, y, w, h, click, { active = false, disabled = false, size = 22, card = false } = {}) => {
    const { accent, ink, light } = THEME.palette;
    const hover = !K.touching && !disabled && K.inside(K.pointer, { x, y, w, h });
    const stroke = hover ? light : active ? ink : K.tone(light, 0.35);
    K.rect(x, y + 4, w, h, "#00000055", { round: 14 });
    const state = disabled ? "-disabled" : active ? "-active" : hover ? "-hover" : "";
    const frame = card ? (active ? "card-active" : "card") : `button${state}`;
    if (!K.nineSlice(frame, x, y, w, h)) {
      K.rect(x, y, w, h, active ? accent : K.tone(ink, 0.92), { round: 14, stroke, line: 2.5 });
    }
    const colour = active ? ink : K.tone(light, disabled ? 0.4 : 1);
    K.text(label, x + w / 2, y + h / 2, { size, colour, outline: false, width: w - 16 });
    K.input.targets.push({ x, y, w, h, click: disabled ? () => {} : click });
  };

  function icon(x, y, filled, colour, stroked, stroke = colour) {
    g.save();
    g.translate(x, y);
    Object.assign(g, { fillStyle: colour, strokeStyle: stroke, lineWidth: 2, lineCap: "round" });
    g.fill(filled);
    if (stroked) g.stroke(stroked);
    g.restore();
  }

  K.hud = ({ score, lives = 0, maxLives = lives, label, progress, colour } = {}) => {
    const { ink, light } = THEME.palette;
    if (score !== undefined) K.text(score, 16, 28, { size: 30, align: "left", width: 130 });
    const width = Math.min(300, K.W - 320);
    const step = Math.min(26, ((K.W - width) / 2 - 22) / maxLives);
    for (let index = 0; index < maxLives; index++) {
      const full = index < lives;
      const y = score === undefined ? 28 : 64;
      icon(
        27 + index * step,
        y,
        HEART,
        full ? "#ff4d6d" : K.tone(ink, 0.5),
        HEART,
        full ? ink : K.tone(light, 0.5),
      );
    }
    if (label) K.text(label, K.W / 2, 22, { size: 19, width: width + 20 });
    if (progress !== undefined) K.bar((K.W - width) / 2, 41, width, 10, progress, colour);
  };

  K.drawCorner = () => {
    const { ink, light } = THEME.palette;
    const round = (x, click, filled, stroked) => {
      if (!K.nineSlice("button", x - 21, 9, 42, 42)) K.circle(x, 30, 20, K.tone(ink, 0.6));
      icon(x, 30, filled, light, stroked);
      K.input.targets.push({ x: x - 25, y: 0, w: 50, h: 60, click });
    };
    const silent = !Object.keys(THEME.sounds ?? {}).length;
    if (!silent) round(K.W - 30, K.mute, SPEAKER, K.muted ? CROSS : WAVES);
    if (K.sceneName !== "title" && !K.modal) round(K.W - (silent ? 30 : 80), K.pause, BARS);
  };
}
