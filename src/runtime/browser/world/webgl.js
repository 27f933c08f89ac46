// Puts off WebGL draws until something needs their result: in software, a 3D frame can take seconds.
//
// A draw waits if its target was cleared in the same frame. Most are never run, since a later frame
// clears that target again. They are run when the game reads the target back or uses it in a later
// frame, when it stops redrawing it, and for a screenshot. A look draws a small draft instead.
// What waits depends only on the game's own calls, so two plays of it give the same looks.

const KEPT_FRAMES = 4;
const STEADY_FRAMES = 10;
const ALL_BITS = GL.COLOR_BUFFER_BIT | GL.DEPTH_BUFFER_BIT | GL.STENCIL_BUFFER_BIT;
let frameIsSeen = true;

/**
 * @typedef {object} GLDraw A draw, clear or blit, with what was bound for it.
 * @property {GLCall} call
 * @property {GLTarget} target
 * @property {number[]} viewport
 * @property {number[]} scissor
 * @property {GLSample[]} samples
 * @property {GLProgram} [program]
 * @property {GLTarget} [source] Of a blit.
 * @property {boolean} [fullSize] It copies from something that has no draft.
 */

/** @type {Set<GLContext>} Those whose screen lacks draws. */
const unpresented = new Set();

wrap(HTMLCanvasElement.prototype, "getContext", (/** @type {Function} */ get) =>
  /** @type {(this: HTMLCanvasElement, ...values: any[]) => unknown} */ (function (...values) {
    const [kind, options] = values;
    if (!/webgl/.test(kind)) return get.apply(this, values);
    const gl = get.call(this, kind, { ...options, preserveDrawingBuffer: true, antialias: false });
    if (gl && !glContexts.has(gl)) {
      const context = new GLContext(gl, !options?.preserveDrawingBuffer);
      glContexts.set(gl, context).set(this, context);
    }
    return gl;
  }));

/** @type {(streak: { frame: number, length: number }) => number} The clock counts two for each frame. */
function extendStreak(streak) {
  if (streak.frame !== clock.frame) streak.length = streak.frame >= clock.frame - 2 ? streak.length + 1 : 1;
  streak.frame = clock.frame;
  return streak.length;
}

/** @param {GLSurface} surface */
const isScreen = ({ image }) => !image.object;
/** @param {GLFrame} frame The surfaces that no later frame has drawn afresh. */
const awaiting = (frame) => [...frame.written].filter((surface) => surface.frame === frame);
/** @param {GLFrame} frame It draws something for the first time, and so perhaps for the only time. */
const isFirstDrawing = (frame) => awaiting(frame).some(({ frames }) => frames === 1);
/** @type {(context: GLContext, surface: GLSurface) => boolean} */
const isWritten = ({ frames }, surface) => frames.some(({ written }) => written.has(surface));

/** @type {(context: GLContext, call: GLCall) => GLFrame} The frame to record this call in. */
function currentFrame(context, call) {
  const { frames } = context;
  const last = frames[frames.length - 1];
  if (last?.number === clock.frame) return last;
  const frame = new GLFrame(call.selection);
  frames.push(frame);
  return frame;
}

/** @param {GLContext} context Between calls of the game's, when every setting is as recorded. */
function dropOldFrames(context) {
  while (context.frames.length > KEPT_FRAMES) {
    const [oldest] = context.frames;
    if (awaiting(oldest).length) runFrames(context, [oldest], true);
    context.frames.shift();
    for (const call of oldest.deletions) {
      const image = glImages.get(call.values[0]);
      if (image) dropDrafts(context, image);
      for (const [key, texture] of context.textures) if (texture === call.values[0]) context.textures.set(key, null);
      runWithUniforms(context, call);
    }
    oldest.calls = oldest.undo = oldest.deletions = [];
  }
}

/** @type {(context: GLContext, draw: GLDraw) => void} */
function runDraw(context, { call, target, source, samples, viewport: [x, y, width, height], scissor: [left, bottom, wide, high] }) {
  const { gl } = context;
  gl.bindFramebuffer(GL.FRAMEBUFFER, target.object);
  if (source) gl.bindFramebuffer(GL.READ_FRAMEBUFFER, source.object);
  gl.viewport(x, y, width, height);
  gl.scissor(left, bottom, wide, high);
  for (const { unit, target: kind, image } of samples) borrowUnit(context, unit, kind, image?.object ?? null);
  runGL(call);
}

/** @type {(context: GLContext, frames: GLFrame[], withScreen: boolean) => void} Their draws then wait no more. */
function runFrames(context, frames, withScreen) {
  /** @param {GLSurface} surface */
  const isDue = (surface) => withScreen || !isScreen(surface);
  const due = frames.filter((frame) => awaiting(frame).some(isDue));
  const shown = withScreen && context.screen.surfaces[0].frame;
  if (due.length) {
    replayFrom(context, due[0], (draw, frame) => {
      if (due.includes(frame) && (draw.target.object || frame === shown)) runDraw(context, draw);
    });
  }
  for (const frame of frames) {
    for (const surface of [...frame.written].filter(isDue)) {
      if (surface.frame === frame) surface.frame = null;
      frame.written.delete(surface);
    }
    if (!frame.written.size) frame.sampled.clear();
    frame.calls = frame.calls.filter((call) => !("target" in call && (withScreen || call.target.object)));
  }
}

/** @type {(context: GLContext, withScreen?: boolean) => void} Runs the draws that wait. */
function catchUp(context, withScreen = false) {
  const lacksScreen = withScreen && context.screen.surfaces[0].frame;
  runFrames(context, context.frames, withScreen);
  if (lacksScreen && extendStreak(context.streaks.needed) >= STEADY_FRAMES) context.immediate = true;
}

/** @type {(context: GLContext, surfaces: GLSurface[]) => void} */
function beforeReading(context, surfaces) {
  for (const surface of surfaces) surface.neededAt = clock.frame;
  if (surfaces.some(({ frame }) => frame)) catchUp(context, surfaces.some(isScreen));
}

/** @param {unknown} source What the page is about to copy a picture from, which may be a WebGL canvas. */
function beforeCopying(source) {
  const context = source instanceof HTMLCanvasElement && glContexts.get(source);
  if (context && context.screen.surfaces[0].frame) catchUp(context, true);
}

/**
 * A frame that is redrawn all the time may show a texture as it is a frame later.
 * @type {(context: GLContext, image: GLImage) => void}
 */
function beforeChanging(context, image) {
  for (const frame of context.frames) {
    const needsIt = frame.sampled.has(image) && (frame.number === clock.frame || isFirstDrawing(frame));
    if (needsIt) catchUp(context, awaiting(frame).some(isScreen));
  }
  for (const surface of image.surfaces.values()) if (isWritten(context, surface)) catchUp(context, isScreen(surface));
}

/** @type {(context: GLContext, target: GLTarget) => boolean} */
function scissorCovers({ enabled, scissor: [x, y, width, height] }, { size }) {
  return !enabled.has(GL.SCISSOR_TEST) || (x <= 0 && y <= 0 && x + width >= size.width && y + height >= size.height);
}

/**
 * Runs a draw, or lets it wait. It changes the surfaces in `bits`, and wholly replaces those in `replaced`.
 * @type {(context: GLContext, call: GLCall, bits: number, replaced: number, inputs?: Partial<GLDraw>) => void}
 */
function submitDraw(context, call, bits, replaced, inputs) {
  const { drawTarget: target, viewport, scissor, streaks } = context;
  if (!target.object) {
    const isFirst = streaks.drawn.frame !== clock.frame;
    // Only a game that draws every frame afresh will make up for a skipped one.
    const steady = extendStreak(streaks.drawn) > STEADY_FRAMES && context.wipes && context.readAt < clock.frame - KEPT_FRAMES;
    if (isFirst) drawingOn(context.gl.canvas);
    if (context.immediate && steady && !frameIsSeen) return;
    // The browser would have wiped it, had the picture not been preserved.
    if (isFirst && context.wipes) submitDraw(context, { ...call, owner: context.gl, method: wipeScreen, values: [] }, ALL_BITS, ALL_BITS);
  }
  const frame = currentFrame(context, call);
  dropOldFrames(context);
  /** @type {GLDraw} */
  const draw = { call, target, viewport, scissor, samples: [], ...inputs };
  const written = target.surfaces.filter(({ bit }) => bit & bits);
  const read = draw.source ? [...draw.source.surfaces] : [];
  for (const { image } of draw.samples) if (image?.surfaces.size) read.push(...image.surfaces.values());
  const carried = [...read, ...written.filter(({ bit }) => !(bit & replaced))].filter(({ drawnAt }) => drawnAt !== clock.frame);
  if (carried.length) beforeReading(context, carried);

  const waits = !context.immediate && written.length && target.shrinks && written.every((surface) =>
    surface.frame === frame || (surface.bit & replaced && (isScreen(surface) || surface.neededAt < clock.frame - KEPT_FRAMES)));
  if (waits) {
    draw.fullSize = draw.source?.surfaces.some((surface) => surface.bit & bits && surface.frame !== frame);
    frame.calls.push(draw);
    for (const { image } of draw.samples) if (image) frame.sampled.add(image);
    for (const surface of written) frame.written.add(surface);
    if (!target.object) unpresented.add(context);
  } else {
    if (read.some((surface) => surface.frame)) catchUp(context, read.some(isScreen));
    for (const { image } of written) beforeChanging(context, image);
    runWithUniforms(context, call);
  }
  for (const surface of written) {
    if (surface.drawnAt !== clock.frame) surface.frames++;
    surface.drawnAt = clock.frame;
    surface.frame = waits ? frame : null;
  }
}

/** @this {WebGL2RenderingContext} Clears all of it, whatever the game has masked. */
function wipeScreen() {
  const context = /** @type {GLContext} */ (glContexts.get(this));
  const { replaying } = context;
  const [scissored, depth] = [this.isEnabled(GL.SCISSOR_TEST), this.getParameter(GL.DEPTH_WRITEMASK)];
  const [red, green, blue, alpha] = this.getParameter(GL.COLOR_WRITEMASK);
  context.replaying = true;
  this.disable(GL.SCISSOR_TEST);
  this.depthMask(true);
  this.colorMask(true, true, true, true);
  this.clear(ALL_BITS);
  if (scissored) this.enable(GL.SCISSOR_TEST);
  this.depthMask(depth);
  this.colorMask(red, green, blue, alpha);
  context.replaying = replaying;
}

const DRAWS = "drawArrays drawElements drawArraysInstanced drawElementsInstanced drawRangeElements "
  + "multiDrawArrays multiDrawElements multiDrawArraysInstanced multiDrawElementsInstanced";
hookGL(DRAWS, (context, call) => {
  const { enabled, selection } = context;
  const program = glPrograms.get(selection.program ?? context);
  const bits = GL.COLOR_BUFFER_BIT | (enabled.has(GL.DEPTH_TEST) ? GL.DEPTH_BUFFER_BIT : 0)
    | (enabled.has(GL.STENCIL_TEST) ? GL.STENCIL_BUFFER_BIT : 0);
  copyArrays(call);
  submitDraw(context, call, bits, 0, { program, samples: samplesOf(context, program) });
});

hookGL("clear", (context, call) => {
  /** @param {string} mask */
  const isOpen = (mask) => context.settings.get(mask)?.call?.values.every(Boolean) ?? true;
  const open = (isOpen("colorMask") ? GL.COLOR_BUFFER_BIT : 0) | (isOpen("depthMask") ? GL.DEPTH_BUFFER_BIT : 0)
    | (isOpen("stencilMask") ? GL.STENCIL_BUFFER_BIT : 0);
  const bits = call.values[0] & (open | GL.COLOR_BUFFER_BIT);
  if (bits) submitDraw(context, call, bits, scissorCovers(context, context.drawTarget) ? open : 0);
});

hookGL("clearBufferfv clearBufferiv clearBufferuiv clearBufferfi", (context, call) => {
  copyArrays(call);
  submitDraw(context, call, ALL_BITS, 0);
});

hookGL("blitFramebuffer", (context, call) => {
  const { drawTarget: target, readTarget: source } = context;
  const [left, bottom, right, upper, bits] = call.values.slice(4);
  const covers = !left && !bottom && right >= target.size.width && upper >= target.size.height;
  submitDraw(context, call, bits, covers && scissorCovers(context, target) ? bits : 0, { source });
});

/** @type {WeakSet<WebGLBuffer>} */
const filledBuffers = new WeakSet();

hookGL("bufferData bufferSubData", (context, call) => {
  const buffer = boundBuffer(context, call.values[0]);
  if (!buffer) return runGL(call);
  if (filledBuffers.has(buffer) && context.frames.some((frame) => !frame.uploaded.has(buffer) && isFirstDrawing(frame))) {
    catchUp(context, true);
  }
  runGL(call);
  copyUpload(call);
  filledBuffers.add(buffer);
  const frame = currentFrame(context, call);
  frame.uploaded.add(buffer);
  frame.calls.push(call);
  return dropOldFrames(context);
});

hookGL("readPixels", (context, call) => {
  if (!context.readTarget.object) context.readAt = clock.frame;
  beforeReading(context, context.readTarget.surfaces);
  runGL(call);
});

// These only allow a driver to forget, and a draw that waits may still need what they name.
hookGL("invalidateFramebuffer invalidateSubFramebuffer", () => {});

hookGL("deleteBuffer deleteTexture deleteProgram deleteFramebuffer deleteRenderbuffer deleteVertexArray", (context, call) => {
  const [object] = call.values;
  if (!object) return;
  if (object === context.drawTarget.object) context.gl.bindFramebuffer(GL.FRAMEBUFFER, null);
  currentFrame(context, call).deletions.push(call);
});

hookGL("beginTransformFeedback beginQuery copyBufferSubData", (context, call) => {
  if (!context.immediate) catchUp(context, true);
  context.immediate = true;
  runGL(call);
});

for (const side of ["width", "height"]) {
  afterSetting(HTMLCanvasElement.prototype, side, (/** @type {HTMLCanvasElement} */ canvas) => {
    const context = glContexts.get(canvas);
    if (!context) return;
    for (const surface of context.screen.surfaces) {
      const { image } = surface;
      surface.frame = null; // Setting a canvas's size wipes it.
      const { drawingBufferWidth: width, drawingBufferHeight: height } = context.gl;
      if (image.width === width && image.height === height) continue;
      dropDrafts(context, image);
      Object.assign(image, { width, height });
    }
  });
}

/** @type {(owner: object, names: string, sourceOf: (self: unknown, values: unknown[]) => unknown) => void} */
function hookCopying(owner, names, sourceOf) {
  for (const name of names.split(" ")) {
    wrap(owner, name, (/** @type {Function} */ copy) => /** @type {(this: unknown, ...values: unknown[]) => unknown} */ (function (...values) {
      beforeCopying(sourceOf(this, values));
      return copy.apply(this, values);
    }));
  }
}

hookCopying(HTMLCanvasElement.prototype, "toDataURL toBlob", (canvas) => canvas);
hookCopying(window, "createImageBitmap", (_, [source]) => source);
for (const owner of [Pen, OffscreenCanvasRenderingContext2D.prototype]) hookCopying(owner, "drawImage createPattern", (_, [source]) => source);

/** @param {GLContext} context Its draws go on waiting, so that a screenshot changes no later look. */
function present(context) {
  const { frame } = context.screen.surfaces[0];
  if (!unpresented.delete(context) || !frame) return;
  replayFrom(context, frame, (draw, from) => from === frame && runDraw(context, draw));
}

/** Draws each WebGL canvas in full. Returns whether that is slow. */
function presentWebGL() {
  const shown = [...unpresented].filter(({ gl }) => /** @type {HTMLCanvasElement} */ (gl.canvas).isConnected);
  const slow = shown.some(({ screen: { surfaces: [{ frame }] } }) => frame && isCostly(frame));
  shown.forEach(present);
  return slow;
}

/** @param {HTMLCanvasElement} canvas What it shows, perhaps smaller. Valid until the next call. */
function pictureOf(canvas) {
  const context = glContexts.get(canvas);
  const frame = context?.screen.surfaces[0].frame;
  if (!context || !frame) return canvas;
  const draft = drawDraft(context, frame);
  if (!draft) present(context);
  return draft ?? canvas;
}
