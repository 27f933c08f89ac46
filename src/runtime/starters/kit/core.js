// The kit's core: the screen, the fixed-step loop, scenes, timers and saved values.
"use strict";
const K = { W: 0, H: 0, scale: 1, time: 0, clock: 0, balance: {}, options: {}, modal: null };
{
  const STEP = 1 / 60;
  const SHORT_SIDE = 540;
  const MAX_ASPECT = 2.4;
  const canvas = (K.canvas = document.querySelector("canvas"));
  const g = (K.g = canvas.getContext("2d", { alpha: false }));
  const scenes = {};
  let scene = {};
  let upcoming = null;
  let timers = [];
  let frozen = 0;
  let fade = 0;

  K.clamp = (value, low, high) => Math.max(low, Math.min(high, value));
  K.lerp = (from, to, share) => from + (to - from) * share;
  K.toward = (value, goal, most) => value + K.clamp(goal - value, -most, most);
  K.random = (low = 0, high = 1) => low + Math.random() * (high - low);
  K.pick = (list) => list[Math.floor(Math.random() * list.length)];
  K.distance = (a, b) => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
  K.angle = (from, to) => Math.atan2(to.y - from.y, to.x - from.x);
  K.polar = (angle, speed) => ({ vx: Math.cos(angle) * speed, vy: Math.sin(angle) * speed });
  K.shuffle = (list) =>
    list
      .map((item) => [Math.random(), item])
      .sort((a, b) => a[0] - b[0])
      .map((pair) => pair[1]);
  K.weighted = (weights) => {
    let roll = Math.random() * Object.values(weights).reduce((sum, weight) => sum + weight, 0);
    return Object.keys(weights).find((key) => (roll -= weights[key]) < 0);
  };
  K.ease = {
    linear: (t) => t,
    in: (t) => t * t,
    out: (t) => 1 - (1 - t) ** 3,
    back: (t) => 1 + 2.7 * (t - 1) ** 3 + 1.7 * (t - 1) ** 2,
  };

  const storageKey = (key) => `${THEME.id ?? THEME.title}:${key}`;
  // Storage throws in private windows and sandboxed frames; the game then just forgets.
  K.save = (key, value) => {
    try {
      localStorage.setItem(storageKey(key), JSON.stringify(value));
    } catch {}
  };
  K.saved = (key, otherwise) => {
    try {
      return JSON.parse(localStorage.getItem(storageKey(key))) ?? otherwise;
    } catch {
      return otherwise;
    }
  };

  K.after = (seconds, done) => timers.push({ age: 0, seconds, done });
  K.tween = (target, goals, seconds, { ease = "out", done } = {}) => {
    const starts = { ...target };
    const tick = (share) => {
      for (const key in goals) target[key] = K.lerp(starts[key], goals[key], K.ease[ease](share));
    };
    timers.push({ age: 0, seconds, done, tick });
  };
  K.hitstop = (seconds = 0.06) => (frozen = Math.max(frozen, seconds));

  K.scene = (name, definition) => (scenes[name] = definition);
  K.go = (name, argument) => {
    if (!scenes[name]) throw new Error(`No scene "${name}". Define it with K.scene(name, {...}).`);
    upcoming = { name, argument };
  };
  window.gameState = () => ({
    scene: K.sceneName,
    stage: K.sceneName === "title" ? null : K.sceneName,
    menu: K.modal?.name ?? null,
    options: K.modal?.names ?? [],
    selected: K.modal?.names?.[K.modal.index] ?? null,
    result: K.result,
    ...scene.state?.(),
  });

  function enter({ name, argument }) {
    Object.assign(K, { sceneName: name, time: 0, modal: null, result: null });
    Object.assign(K.camera, { x: 0, y: 0, zoom: 1 });
    [scene, upcoming, timers, frozen, fade] = [scenes[name], null, [], 0, 1];
    K.effects.clear();
    K.input.settle();
    scene.enter?.(argument);
    scene.layout?.();
  }

  function runTimers() {
    for (const timer of [...timers]) {
      timer.age += STEP;
      timer.tick?.(Math.min(1, timer.age / timer.seconds));
      if (timer.age < timer.seconds) continue;
      timers.splice(timers.indexOf(timer), 1);
      timer.done?.();
    }
  }

  K.step = () => {
    if (upcoming) enter(upcoming);
    K.clock += STEP;
    fade = Math.max(0, fade - STEP * 5);
    // Presses made during a hit-stop are kept for the step after it.
    if (frozen > 0) return void (frozen -= STEP);
    K.input.poll();
    if (K.pressed("mute")) K.mute();
    if (K.modal) K.modal.update(STEP);
    else if (K.pressed("pause") && K.sceneName !== "title") K.pause();
    else {
      K.time += STEP;
      runTimers();
      if (!K.result) scene.update?.(STEP);
    }
    scene.layout?.();
    K.audio.follow((!K.result && scene.music?.()) || undefined);
    K.effects.update(STEP);
    K.input.settle();
    if (upcoming) enter(upcoming);
  };

  K.render = () => {
    g.resetTransform();
    g.clearRect(0, 0, canvas.width, canvas.height);
    g.scale(K.scale, K.scale);
    g.imageSmoothingEnabled = !THEME.pixelArt;
    K.input.targets.length = 0;
    scene.back ? scene.back(g) : K.backdrop();
    g.save();
    const { x, y, zoom } = K.camera;
    const shake = K.effects.offset();
    const whole = (units) => Math.round(units * K.scale) / K.scale;
    g.translate(whole(shake.x - x * zoom), whole(shake.y - y * zoom));
    g.scale(zoom, zoom);
    scene.draw?.(g);
    K.effects.drawWorld(g);
    g.restore();
    scene.hud?.(g);
    K.effects.drawScreen(g);
    if (K.modal) {
      K.input.targets.length = 0;
      K.modal.draw(g);
    } else if (K.sceneName !== "title") K.input.draw(g);
    K.drawCorner(g);
    if (fade > 0) K.rect(0, 0, K.W, K.H, K.tone(THEME.palette.ink, fade * 0.8));
  };

  K.resize = () => {
    const [width, height] = [innerWidth || SHORT_SIDE, innerHeight || SHORT_SIDE];
    const aspect = K.clamp(width / height, 1 / MAX_ASPECT, MAX_ASPECT);
    const fitted =
      aspect > 1 ? [SHORT_SIDE * aspect, SHORT_SIDE] : [SHORT_SIDE, SHORT_SIDE / aspect];
    [K.W, K.H] = K.options.size ?? fitted;
    const fit = Math.min(width / K.W, height / K.H);
    K.scale = fit * Math.min(devicePixelRatio, 2);
    Object.assign(canvas, { width: Math.round(K.W * K.scale), height: Math.round(K.H * K.scale) });
    Object.assign(canvas.style, { width: `${K.W * fit}px`, height: `${K.H * fit}px` });
  };

  function loop() {
    let last = performance.now();
    let owed = 0;
    // A playtest calls this only for frames that it looks at, so drawing must change no rule.
    window.drawWhenSeen = () => K.render();
    requestAnimationFrame(function frame(now) {
      requestAnimationFrame(frame);
      const elapsed = K.clamp((now - last) / 1000, 0, 0.1);
      last = now;
      // Timestamps jitter, so a frame that is nearly one step counts as exactly one.
      owed += Math.abs(elapsed - STEP) < 0.001 ? STEP : elapsed;
      if (owed < STEP) return;
      for (; owed >= STEP; owed -= STEP) K.step();
      window.drawWhenSeen();
    });
  }

  K.start = async (options = {}) => {
    K.options = options;
    document.title = THEME.title;
    K.resize();
    await K.load();
    K.input.listen();
    K.resize();
    addEventListener("resize", () => {
      K.resize();
      scene.layout?.();
      K.render();
    });
    document.addEventListener("visibilitychange", () => document.hidden && K.pause());
    K.go("title");
    K.step();
    K.render();
    loop();
  };
}
