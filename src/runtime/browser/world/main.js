// What the playtester calls.

const SLICE_MS = 400;
const stopped = () => leaving;

const innerWorlds = () => Array.from({ length: view.frameCount() }, (_, index) => window[index])
  .flatMap((frame) => {
    try {
      return frame.__playloom ?? [];
    } catch {
      return []; // of another origin
    }
  });

async function tick(seen) {
  if (document.fonts.status === "loading") hold(document.fonts.ready, 3000);
  if (loads.size) await finishLoading();
  if (leaving) return;
  clock.frame++;
  frameIsSeen = seen;
  readPhaserText();
  await runTimers(clock.now + FRAME_MS, stopped);
  if (loads.size) await finishLoading(); // A timer may have begun one.
  if (!leaving && advanceAnimations()) {
    await realFrame();
    await realPause(0);
  }
  await runFrameRequests(stopped);
  if (view.frameCount()) for (const world of innerWorlds()) await world.tick(seen);
  auditState();
  frameIsSeen = true;
  clock.frame++; // What input draws between two frames is a drawing of its own.
}

/**
 * Plays `count` frames, and then looks if asked. Returns early, with the number `left`, when that
 * takes long: a call that does not return is then a hang, and never just a slow game.
 */
async function advance(count, looking, deaf, unseenCanvases) {
  unseen.canvases = unseenCanvases;
  await finishLoading();
  const deadline = real.now() + SLICE_MS;
  dropPointerStyles();
  while (count > 0 && !leaving) {
    framesLeft = --count;
    await tick(count === 0);
    if (count && real.now() > deadline) return { left: count };
  }
  if (!leaving) drawOwed();
  await finishLoading();
  framesLeft = null;
  input.deaf = deaf;
  return leaving ? { leaving, left: count, dialogs: dialogs.said } : { left: 0, sight: looking ? look() : null };
}

/** Scrolls to the game, as a player would when it lies below a heading or an introduction. */
function scrollToStage() {
  const [stage] = survey().elements.filter(({ element }) => element.localName === "canvas")
    .sort((a, b) => area(b.box) - area(a.box));
  if (stage && area(overlap(stage.box, viewBox())) < Math.min(area(stage.box), area(viewBox())) * 0.7) {
    stage.element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  }
  return [view.width(), view.height()];
}

/** Where some visible text is, scrolling to it if need be. A button wins, then the closest match. */
function locate(label) {
  drawOwed();
  const find = () => {
    const { buttons, texts } = view.frameCount() ? look() : survey();
    const wanted = tidy(label).toLowerCase();
    return [...buttons.filter((b) => !b.cover), ...buttons, ...texts]
      .map((item) => ({ ...item, words: (item.text ?? (item.label || item.name)).toLowerCase() }))
      .filter(({ words }) => words.includes(wanted))
      .sort((a, b) => a.words.length - b.words.length)[0];
  };
  const found = find();
  if (!found || (found.x >= 0 && found.x < view.width() && found.y >= 0 && found.y < view.height())) return found;
  scrollBy({ left: found.x - view.width() / 2, top: found.y - view.height() / 2, behavior: "instant" });
  return find();
}

/** Why a canvas that is being drawn on cannot be seen, when no other can. */
function lostCanvas() {
  const shown = survey().elements.filter(({ element }) => element.localName === "canvas");
  if (shown.some(({ box, whole }) => area(box) > Math.min(area(whole) / 5, area(viewBox()) / 2))) return null;
  const candidates = new Set([...document.querySelectorAll("canvas"), ...drawnCanvases]);
  const canvas = [...candidates].find((candidate) => drawings.has(candidate));
  if (!canvas) return null;
  const box = canvas.getBoundingClientRect();
  const say = (why, outside = false) => ({ why: `${nameOf(canvas)} ${why}`, outside });
  if (!canvas.isConnected) return say("is drawn on but was never added to the page");
  if (!canvas.checkVisibility({ opacityProperty: true, visibilityProperty: true })) {
    return say("is drawn on but hidden by display, visibility or opacity");
  }
  if (area(box) < 100) return say(`is drawn on but measures ${box.width}x${box.height}`);
  if (area(overlap(box, reachableBox())) > area(box) / 5) return say("is drawn on but covered or clipped");
  return say(`lies at ${Math.round(box.left)},${Math.round(box.top)}, outside the ${view.width()}x${view.height()} view`, true);
}

/** How far a page reaches past the sides of the screen, in pixels. */
function overflow() {
  const width = Math.min(screen.width, view.width());
  const parts = survey().elements.filter(({ element }) => element.matches("canvas, button"));
  const reach = parts.map(({ whole }) => Math.max(whole.right - width, -whole.left));
  return Math.round(Math.max(document.documentElement.scrollWidth - screen.width, ...reach));
}

function state() {
  const exposed = typeof window.gameState === "function" ? window.gameState() : window.gameState;
  return exposed === undefined || exposed instanceof Node ? null : JSON.stringify(exposed);
}

Object.defineProperty(window, "__playloom", {
  value: {
    input, tick, advance, look, spots, locate, scrollToStage, lostCanvas, overflow, state, forget,
    follow, readState, describe, describeState, aside, drawOwed, lacksDrawing, timers, view,
    drawForWatcher, panesAt, restoreScroll, revealInPane,
    builtins: { Array, Map, Set, Element },
    realNow: real.now,
    lastTimer: () => clock.lastId,
    hasLooped: () => progress.looped > 30,
    isLeaving: () => leaving,
    chance: () => chanceState,
    texts: () => (drawOwed(), survey().texts.map(({ text }) => text)),
    stageMatters: () => lastSeen.some(({ pixels, floating, element }) =>
      pixels && (!floating || drawnCanvases.has(element))),
    listeners: () => [...listenerPlaces.values()],
    present: () => [presentWebGL(), ...innerWorlds().map((world) => world.present())].includes(true),
    pause: () => realPause(5),
    stay: () => void (leaving = false),
    dropSelection: () => getSelection().type === "Range" && getSelection().removeAllRanges(),
  },
});
