// Shapes, text and backdrops. Whatever is costly to draw is drawn once and kept.
"use strict";
{
  const FONT =
    'ui-rounded, "Avenir Next", "Segoe UI", Roboto, "Noto Sans", "Noto Sans CJK SC", sans-serif';
  const g = K.g;
  const kept = new Map();
  const isFontFile = /\.(woff2?|ttf|otf)$/i.test(THEME.font ?? "");
  let family = isFontFile ? FONT : (THEME.font ?? FONT);
  let fontScale = 1;

  addEventListener("resize", () => kept.clear());

  K.cached = (key, width, height, paint) => {
    if (!kept.has(key)) {
      const canvas = document.createElement("canvas");
      Object.assign(canvas, { width: Math.ceil(width), height: Math.ceil(height) });
      const context = canvas.getContext("2d");
      context.imageSmoothingEnabled = !THEME.pixelArt;
      context.imageSmoothingQuality = "high";
      paint(context, canvas.width, canvas.height);
      kept.set(key, canvas);
    }
    return kept.get(key);
  };

  K.tone = (colour, alpha) =>
    /^#[\da-f]{6}$/i.test(colour)
      ? colour +
        Math.round(K.clamp(alpha, 0, 1) * 255)
          .toString(16)
          .padStart(2, "0")
      : `color-mix(in srgb, ${colour} ${K.clamp(alpha, 0, 1) * 100}%, transparent)`;

  function image(name) {
    if (K.images[name]) return K.images[name];
    throw new Error(`No image "${name}" in THEME.images, which has: ${Object.keys(K.images)}`);
  }

  function paint(fill, { stroke, line = 3 }) {
    if (fill) {
      g.fillStyle = fill;
      g.fill();
    }
    if (stroke) {
      Object.assign(g, {
        strokeStyle: stroke,
        lineWidth: line,
        lineJoin: "round",
        lineCap: "round",
      });
      g.stroke();
    }
  }

  K.rect = (x, y, width, height, fill, options = {}) => {
    g.beginPath();
    if (options.round) g.roundRect(x, y, width, height, options.round);
    else g.rect(x, y, width, height);
    paint(fill, options);
  };

  K.circle = (x, y, radius, fill, options = {}) => {
    const size = Math.max(0, radius);
    g.beginPath();
    g.ellipse(x, y, size, size * (options.flat ?? 1), 0, 0, Math.PI * 2);
    paint(fill, options);
  };

  K.line = (points, stroke, line = 3) => {
    g.beginPath();
    for (const point of points) g.lineTo(point.x, point.y);
    paint(null, { stroke, line });
  };

  K.glow = (x, y, radius, colour, alpha = 0.6) => {
    const light = K.cached(`glow/${colour}`, 64, 64, (context) => {
      context.fillStyle = context.createRadialGradient(32, 32, 4, 32, 32, 32);
      context.fillStyle.addColorStop(0, colour);
      context.fillStyle.addColorStop(1, K.tone(colour, 0));
      context.fillRect(0, 0, 64, 64);
    });
    const before = g.globalAlpha;
    g.globalAlpha *= K.clamp(alpha, 0, 1);
    g.drawImage(light, x - radius, y - radius, radius * 2, radius * 2);
    g.globalAlpha = before;
  };

  K.shadow = (x, y, radius) => K.circle(x, y, radius, "#00000038", { flat: 0.35 });

  K.bar = (x, y, width, height, share, colour = THEME.palette.accent) => {
    const framed = height >= 10 && K.nineSlice("bar", x - 6, y - 6, width + 12, height + 12);
    if (!framed) K.rect(x - 2, y - 2, width + 4, height + 4, K.tone(THEME.palette.ink, 0.75), { round: height });
    if (share > 0) K.rect(x, y, width * Math.min(1, share), height, colour, { round: framed ? 3 : height });
  };

  // Breaks between phrases if each fits, and else between words, into lines of even length.
  function wrapped(text, width) {
    const measure = (line) => g.measureText(line.trim()).width;
    const phrases = text.split(/(?<=[·。] ?|\. )(?! )/);
    const words = text.match(/[\u2e80-\u9fff][，。！？、：；]?|[^\s\u2e80-\u9fff]+\s*|\s+/g);
    const whole = phrases.every((phrase) => measure(phrase) <= width);
    const even = measure(text) / Math.ceil(measure(text) / width);
    const lines = [""];
    for (const piece of whole ? phrases : words) {
      const full =
        measure(lines.at(-1) + piece) > width || (!whole && measure(lines.at(-1)) >= even);
      if (full && lines.at(-1)) lines.push(piece);
      else lines[lines.length - 1] += piece;
    }
    return lines.map((line) => line.trim().replace(/ ?·$/, ""));
  }

  K.textWidth = (text, size) => {
    g.font = `800 ${size * fontScale}px ${family}`;
    return g.measureText(text).width;
  };

  // The usual font stays behind it for any letter that it lacks. A wide one is drawn smaller, so
  // that text takes the room that it took before.
  K.loadFont = async () => {
    if (!isFontFile) return;
    const face = new FontFace("Game Font", `url("${THEME.font}")`, { weight: "100 900" });
    await face.load().catch(() => Promise.reject(new Error(`Cannot load ${THEME.font}`)));
    document.fonts.add(face);
    const sample = THEME.language === "zh" ? "开始游戏" : "Play again 120";
    const usual = K.textWidth(sample, 40);
    family = `"Game Font", ${FONT}`;
    fontScale = Math.min(THEME.language === "zh" ? 1 : 1.2, usual / K.textWidth(sample, 40));
  };

  K.text = (value, x, y, options = {}) => {
    const { light, ink } = THEME.palette;
    const {
      colour = options.color ?? light,
      outline = ink,
      align = "center",
      width,
      wrap,
    } = options;
    const text = String(value);
    let size = options.size ?? 20;
    const natural = K.textWidth(text, size);
    if (natural > width) K.textWidth(text, (size = Math.floor((size * width) / natural)));
    const tooLong = (line) => wrap && g.measureText(line).width > wrap;
    const lines = text.split("\n").flatMap((line) => (tooLong(line) ? wrapped(line, wrap) : line));
    Object.assign(g, { textAlign: align, textBaseline: "middle", lineJoin: "round" });
    Object.assign(g, { fillStyle: colour, strokeStyle: typeof outline === "string" ? outline : ink, lineWidth: size * 0.2 });
    lines.forEach((line, index) => {
      const middle = y + (index - (lines.length - 1) / 2) * size * 1.25;
      if (outline) g.strokeText(line, x, middle);
      g.fillText(line, x, middle);
    });
  };

  // Repeats a picture in whole device pixels, which is both seamless and a plain copy.
  function repeat(name, scale, left, top, rows) {
    const source = image(name);
    const size = [source.width * scale * K.scale, source.height * scale * K.scale];
    const tile = K.cached(`${name}@${size}`, ...size, (context, width, height) => {
      // Only shrinking by more than half needs the best filter, which is slow on a large picture.
      if (width * 2 >= source.width) context.imageSmoothingQuality = "low";
      context.drawImage(source, 0, 0, width, height);
    });
    const first = (offset, span) => -(((Math.round(offset * K.scale) % span) + span) % span);
    const startY = rows ? first(top, tile.height) : K.canvas.height - tile.height;
    g.save();
    g.resetTransform();
    for (let y = startY; y < K.canvas.height; y += tile.height) {
      for (let x = first(left, tile.width); x < K.canvas.width; x += tile.width)
        g.drawImage(tile, x, y);
    }
    g.restore();
  }

  K.floor = (name = "floor", x = K.camera.x, y = K.camera.y) => repeat(name, 1, x, y, true);

  K.backdrop = (scroll = K.camera.x) => {
    const layers = Object.entries(THEME.backdrop ?? {});
    if (!layers.length) return K.rect(0, 0, K.W, K.H, THEME.palette.sky);
    const cover = K.H / image(layers[0][0]).height;
    for (const [name, speed] of layers) repeat(name, cover, scroll * speed, 0, false);
  };
}
