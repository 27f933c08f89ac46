// Follows WebGL programs: their uniforms, which textures they read, and how they bear being shrunk.

const LONG_SHADER = 8000;
const SAMPLER_TARGETS = new Map([
  ...[GL.SAMPLER_2D, GL.SAMPLER_2D_SHADOW, GL.INT_SAMPLER_2D, GL.UNSIGNED_INT_SAMPLER_2D].map((type) => [type, GL.TEXTURE_2D]),
  ...[GL.SAMPLER_CUBE, GL.SAMPLER_CUBE_SHADOW, GL.INT_SAMPLER_CUBE, GL.UNSIGNED_INT_SAMPLER_CUBE].map((type) => [type, GL.TEXTURE_CUBE_MAP]),
  ...[GL.SAMPLER_3D, GL.INT_SAMPLER_3D, GL.UNSIGNED_INT_SAMPLER_3D].map((type) => [type, GL.TEXTURE_3D]),
  ...[GL.SAMPLER_2D_ARRAY, GL.SAMPLER_2D_ARRAY_SHADOW, GL.INT_SAMPLER_2D_ARRAY, GL.UNSIGNED_INT_SAMPLER_2D_ARRAY].map((type) => [type, GL.TEXTURE_2D_ARRAY]),
].map(([type, target]) => [Number(type), Number(target)]));

/**
 * @typedef {object} GLProgram
 * @property {Map<unknown, GLSetting>} uniforms By name.
 * @property {{ target: number, elements: GLSetting[] }[]} samplers
 * @property {boolean} costly Its fragment shader is long, as those that light a scene are.
 * @property {boolean} countsPixels It would draw something else on a smaller picture.
 */

/** @type {WeakMap<WebGLProgram, GLProgram>} */
const glPrograms = new WeakMap();
/** @type {WeakMap<WebGLUniformLocation, GLSetting>} */
const glUniforms = new WeakMap();

/** @param {string} name */
const uniformKey = (name) => name.replace(/\[0\]$/, "");

afterGL("linkProgram", ({ gl }, { values: [program] }) => {
  const uniforms = new Map();
  const samplers = [];
  for (let index = gl.getProgramParameter(program, GL.ACTIVE_UNIFORMS) - 1; index >= 0; index--) {
    const { name = "", type = 0, size = 0 } = gl.getActiveUniform(program, index) ?? {};
    const target = SAMPLER_TARGETS.get(type);
    if (!target) continue;
    const names = Array.from({ length: size }, (_, at) => uniformKey(`${uniformKey(name)}[${at}]`));
    samplers.push({ target, elements: names.map((element) => settingIn(uniforms, element)) });
  }
  const fragment = gl.getAttachedShaders(program)?.find((shader) => gl.getShaderParameter(shader, GL.SHADER_TYPE) === GL.FRAGMENT_SHADER);
  const source = (fragment && gl.getShaderSource(fragment)) ?? "";
  const withoutNoise = source.replace(/\/\/.*|(rand|noise|hash|dither)\w*\s*\(\s*gl_FragCoord/gi, "");
  const countsPixels = /gl_FragCoord(?!\.[zw]\b)|texelFetch/.test(withoutNoise);
  glPrograms.set(program, { uniforms, samplers, costly: source.length > LONG_SHADER, countsPixels });
});

hookGL("getUniformLocation", (_, call) => {
  const location = runGL(call);
  const program = glPrograms.get(call.values[0]);
  if (location && program) glUniforms.set(location, settingIn(program.uniforms, uniformKey(String(call.values[1]))));
  return location;
});

/** @param {GLCall} call */
const zeroUniform = (call) => {
  const isList = call.values.some((value) => value?.map);
  return { ...call, values: call.values.map((value, at) => value?.map?.(() => 0) ?? (at && !isList ? 0 : value)) };
};

// Uniforms are most of a frame's calls, and only a draw shows them, so they wait with the draws.
hookGL(Object.keys(GL.prototype).filter((name) => /^uniform(\d|Matrix)/.test(name)).join(" "), (context, call) => {
  const { values } = call;
  const setting = glUniforms.get(values[0]);
  const last = setting?.call?.values;
  const mayThrow = last?.length !== values.length || typeof last.at(-1) !== typeof values.at(-1) || values.at(-1) === null;
  if (mayThrow) runGL(call);
  if (!setting) return;
  copyArrays(call);
  context.unsentUniforms.add(setting);
  recordSetting(context, setting, call, zeroUniform);
});

/** @param {GLContext} context */
function sendUniforms({ gl, unsentUniforms, selection }) {
  let { program } = selection;
  for (const { call } of unsentUniforms) {
    if (!call) continue;
    if (call.selection.program !== program) gl.useProgram((program = call.selection.program));
    runGL(call);
  }
  if (program !== selection.program) gl.useProgram(selection.program);
  unsentUniforms.clear();
}

/** @type {(context: GLContext, call: GLCall) => unknown} For a call that depends on uniforms. */
function runWithUniforms(context, call) {
  context.replaying = true;
  sendUniforms(context);
  context.replaying = false;
  return runGL(call);
}

hookGL("getUniform", runWithUniforms);

/** @type {(context: GLContext, program: GLProgram | undefined) => GLSample[]} What a draw would read now. */
function samplesOf(context, program) {
  const samples = [];
  for (const { target, elements } of program?.samplers ?? []) {
    const all = elements[0].call?.values[1];
    for (let at = 0; at < elements.length; at++) {
      const own = elements[at].call?.values[1];
      const unit = Number(own?.[0] ?? own ?? all?.[at] ?? 0);
      const texture = context.textures.get(textureKey(unit, target));
      samples.push({ unit, target, image: texture ? imageOf(texture) : null });
    }
  }
  return samples;
}
