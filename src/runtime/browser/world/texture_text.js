// Reads the words that a WebGL game draws on a 2D canvas, and then shows as a texture.

/** With more lines than this, a texture that is not a whole screen is an atlas: only parts show. */
const MAX_LABEL_LINES = 4;

/**
 * @typedef {{text: string, x: number, y: number}} DrawnText
 * @typedef {{texture: WebGLTexture | null, frame: number}} Binding
 * @typedef {object} Textures
 * @property {number} unit The active one.
 * @property {Binding[]} bound By unit, each with the frame in which it was last bound or filled.
 * @property {WeakMap<WebGLTexture, DrawnText[]> | null} words Null until a texture has any.
 * @property {WebGLProgram | null} program
 * @property {WeakMap<WebGLTexture, number>} readAt The frame in which each was last read out.
 */

/** @type {WeakMap<WebGLRenderingContext, Textures>} */
const texturesByContext = new WeakMap();
/** @type {WeakMap<WebGLProgram, number>} */
const samplerCounts = new WeakMap();

/**
 * @param {object} prototype
 * @param {string} names
 * @param {(textures: Textures, values: any[], gl: WebGLRenderingContext) => unknown} react
 */
function afterGlCalls(prototype, names, react) {
  for (const name of names.split(" ")) {
    wrap(prototype, name, (/** @type {Function} */ call) =>
      /** @this {WebGLRenderingContext} @param {any[]} values */
      function (...values) {
        call.apply(this, values);
        let textures = texturesByContext.get(this);
        if (!textures) {
          textures = { unit: 0, bound: [], words: null, program: null, readAt: new WeakMap() };
          texturesByContext.set(this, textures);
        }
        react(textures, values, this);
      });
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

/**
 * @param {WebGLRenderingContext} gl
 * @param {WebGLProgram} program
 */
function samplersIn(gl, program) {
  if (!samplerCounts.has(program)) {
    const length = gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) ?? 0;
    const uniforms = Array.from({ length }, (_, index) => gl.getActiveUniform(program, index));
    const sizes = uniforms.map((uniform) => (uniform?.type === gl.SAMPLER_2D ? uniform.size : 0));
    samplerCounts.set(program, sizes.reduce((sum, size) => sum + size, 0));
  }
  return samplerCounts.get(program);
}

for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
  afterGlCalls(prototype, "useProgram", (textures, [program]) => (textures.program = program));
  afterGlCalls(prototype, "activeTexture", (textures, [unit], gl) => (textures.unit = unit - gl.TEXTURE0));
  afterGlCalls(prototype, "bindTexture", (textures, [target, texture], gl) => {
    if (target === gl.TEXTURE_2D) textures.bound[textures.unit] = { texture, frame: clock.frame };
  });

  afterGlCalls(prototype, "texImage2D texSubImage2D", (textures, values, gl) => {
    const binding = textures.bound[textures.unit];
    if (!binding?.texture || values[0] !== gl.TEXTURE_2D || readingPhaser) return;
    const source = values.at(-1);
    const texts = drawings.has(source) ? textsOnTexture(source, gl.canvas) : [];
    if (texts.length) (textures.words ??= new WeakMap()).set(binding.texture, texts);
    else textures.words?.delete(binding.texture);
    binding.frame = clock.frame;
  });

  const draws = "drawArrays drawElements drawArraysInstanced drawElementsInstanced";
  afterGlCalls(prototype, draws, ({ bound, words, program, readAt }, _, gl) => {
    if (!words || !program) return;
    bound.forEach(({ texture, frame }, unit) => {
      if (!texture || !words.has(texture) || readAt.get(texture) === clock.frame) return;
      // Engines leave a texture bound when they are done with it.
      const samplers = samplersIn(gl, program);
      if (!(frame === clock.frame ? samplers : unit === 0 && samplers === 1)) return;
      readAt.set(texture, clock.frame);
      for (const { text, x, y } of words.get(texture) ?? []) noteText(gl.canvas, text, x, y);
    });
  });
}
