// Reads the words that a WebGL game draws on a 2D canvas, and then shows as a texture.

/** With more lines than this, a texture that is not a whole screen is an atlas: only parts show. */
const MAX_LABEL_LINES = 4;

/**
 * @typedef {{text: string, x: number, y: number}} DrawnText
 * @typedef {object} Label A texture with words on it.
 * @property {DrawnText[]} texts
 * @property {number} boundAt The frame in which it was last bound or filled.
 * @property {number} readAt The frame in which its words were last noted.
 */

/** @type {WeakMap<object, Label>} By texture. */
const textureLabels = new WeakMap();
/** @type {WeakSet<GLContext>} */
const labelledContexts = new WeakSet();

/** @type {(names: string, react: (context: GLContext, values: any[]) => void) => void} */
function afterGamesGLCalls(names, react) {
  /** @param {Function} method */
  const watched = (method) => /** @type {(this: object, ...values: any[]) => void} */ (function (...values) {
    method.apply(this, values);
    const context = glContexts.get(this);
    if (context && !context.replaying) react(context, values);
  });
  for (const name of names.split(" ")) {
    for (const { prototype } of [WebGLRenderingContext, GL]) wrap(prototype, name, watched);
  }
}

/**
 * A texture in the shape of the screen is taken to cover it. Where any other lies is not known, so
 * its words are put in a corner, where they cannot pass for a prompt that stands in the way.
 * @param {HTMLCanvasElement} source
 * @param {{width: number, height: number}} target
 * @returns {DrawnText[]}
 */
function textsOnTexture(source, target) {
  /** @type {DrawnText[]} */
  const texts = drawings.get(source)?.texts ?? [];
  const [across, down] = [target.width / source.width, target.height / source.height];
  const isScreen = across <= 2 && Math.abs(across / down - 1) < 0.03;
  if (isScreen) return texts.map(({ text, x, y }) => ({ text, x: x * across, y: y * down }));
  const lines = [...new Set(texts.map(({ text }) => text))];
  return lines.length > MAX_LABEL_LINES ? [] : lines.map((text) => ({ text, x: 0, y: 0 }));
}

afterGamesGLCalls("texImage2D texSubImage2D", (context, values) => {
  const texture = context.textures.get(textureKey(context.unit, values[0]));
  if (!texture || readingPhaser) return;
  const source = values.at(-1);
  const texts = drawings.has(source) ? textsOnTexture(source, context.gl.canvas) : [];
  if (!texts.length) return void textureLabels.delete(texture);
  textureLabels.set(texture, { texts, boundAt: clock.frame, readAt: -1 });
  labelledContexts.add(context);
});

afterGamesGLCalls("bindTexture", (_, [, texture]) => {
  const label = textureLabels.get(texture);
  if (label) label.boundAt = clock.frame;
});

afterGamesGLCalls("drawArrays drawElements drawArraysInstanced drawElementsInstanced", (context) => {
  if (!labelledContexts.has(context)) return;
  const samples = samplesOf(context, glPrograms.get(context.selection.program ?? context));
  for (const { image } of samples) {
    const label = image?.object && textureLabels.get(image.object);
    // A sprite batch has many samplers, and leaves a texture bound when it is done with it.
    if (!label || label.readAt === clock.frame || (samples.length > 4 && label.boundAt !== clock.frame)) continue;
    label.readAt = clock.frame;
    for (const { text, x, y } of label.texts) noteText(context.gl.canvas, text, x, y);
  }
});
