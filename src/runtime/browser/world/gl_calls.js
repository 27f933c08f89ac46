// Records a WebGL context's calls frame by frame, so that a recent frame can be played again.

const GL = WebGL2RenderingContext;

/**
 * @typedef {object} GLSelection What the calls that name no object apply to.
 * @property {WebGLProgram | null} program
 * @property {WebGLVertexArrayObject | null} vertexArray
 * @property {WebGLBuffer | null} arrayBuffer
 * @property {WebGLBuffer | null} uniformBuffer
 *
 * @typedef {{ owner: object, method: Function, values: any[], selection: GLSelection }} GLCall
 * @typedef {{ call?: GLCall, frame?: GLFrame }} GLSetting The call that last set it, and when.
 * @typedef {(context: GLContext, call: GLCall) => unknown} GLHook
 */

/** The calls of one frame. Its draws have not been run. */
class GLFrame {
  number = clock.frame;
  /** @type {(GLCall | GLDraw)[]} */
  calls = [];
  /** @type {GLCall[]} These put back the settings that it changed. */
  undo = [];
  /** @type {GLCall[]} Held back for as long as it may be played again. */
  deletions = [];
  /** @type {Set<GLSurface>} */
  written = new Set();
  /** @type {Set<GLImage>} */
  sampled = new Set();
  /** @type {Set<WebGLBuffer>} The buffers whose data is among its calls. */
  uploaded = new Set();

  /** @param {GLSelection} selection As it began. */
  constructor(selection) {
    this.selection = selection;
  }
}

class GLContext {
  /** @type {GLFrame[]} The oldest first. */
  frames = [];
  /** @type {Map<unknown, GLSetting>} */
  settings = new Map();
  /** @type {GLSelection} */
  selection = { program: null, vertexArray: null, arrayBuffer: null, uniformBuffer: null };
  /** @type {GLCall | undefined} In WebGL 1, this belongs to an extension. */
  bindVertexArray;
  /** @type {Set<GLSetting>} */
  unsentUniforms = new Set();
  /** @type {Set<number>} */
  enabled = new Set();
  /** @type {Map<number, WebGLTexture | null>} By `textureKey`. */
  textures = new Map();
  unit = 0;
  /** Our own calls pass the hooks by. */
  replaying = false;
  /** Draws run at once, since this game does something that cannot be played again. */
  immediate = false;
  /** In how many frames in a row the screen was drawn on, and was needed at once. */
  streaks = { drawn: { frame: -1, length: 0 }, needed: { frame: -1, length: 0 } };
  /** When the game last read the screen's pixels. */
  readAt = -Infinity;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {boolean} wipes Whether the game expects each frame to start with an empty screen.
   */
  constructor(gl, wipes) {
    this.gl = gl;
    this.wipes = wipes;
    this.screen = this.drawTarget = this.readTarget = screenTarget(gl);
    this.viewport = this.scissor = [0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight];
  }
}

/** @type {WeakMap<object, GLContext>} By WebGL context, canvas and extension. */
const glContexts = new WeakMap();
/** @type {Map<string, (method: Function) => Function>} */
const glHooks = new Map();

/** @param {GLCall} call */
const runGL = ({ owner, method, values }) => method.apply(owner, values);

/** @type {(names: string, hook: GLHook) => void} The hook runs the call, or does not. */
function hookGL(names, hook) {
  /** @param {Function} method */
  const hooked = (method) => /** @type {(this: object, ...values: any[]) => unknown} */ (function (...values) {
    const context = glContexts.get(this);
    if (!context || context.replaying) return method.apply(this, values);
    return hook(context, { owner: this, method, values, selection: context.selection });
  });
  for (const name of names.split(" ")) {
    glHooks.set(name, hooked);
    for (const { prototype } of [WebGLRenderingContext, GL]) wrap(prototype, name, hooked);
  }
}

/** @type {(names: string, listener: (context: GLContext, call: GLCall) => void) => void} */
function afterGL(names, listener) {
  hookGL(names, (context, call) => {
    runGL(call);
    listener(context, call);
  });
}

hookGL("getExtension", (context, call) => {
  const extension = runGL(call);
  if (!extension || glContexts.has(extension)) return extension;
  glContexts.set(extension, context);
  for (const name in extension) {
    const hooked = glHooks.get(name.replace(/(ANGLE|OES|WEBGL)$/, ""));
    if (hooked) wrap(extension, name, hooked);
  }
  return extension;
});

/** @type {<K, V>(map: { get(key: K): V | undefined, set(key: K, value: V): unknown }, key: K, make: () => V) => V} */
function getOrMake(map, key, make) {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

/** @param {GLCall} call A game fills its arrays anew for the next call. */
function copyArrays({ values }) {
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (typeof value === "object" && value?.slice) values[at] = value.slice(0);
  }
}

/** @type {(context: GLContext, setting: GLSetting, call: GLCall, initial?: (call: GLCall) => GLCall) => void} */
function recordSetting(context, setting, call, initial) {
  const frame = currentFrame(context, call);
  if (setting.frame !== frame) {
    const before = setting.call ?? initial?.(call);
    if (before) frame.undo.push(before);
  }
  setting.call = call;
  setting.frame = frame;
  frame.calls.push(call);
  dropOldFrames(context);
}

/** @type {(settings: Map<unknown, GLSetting>, key: unknown) => GLSetting} */
const settingIn = (settings, key) => getOrMake(settings, key, () => ({}));

/** @type {[string, unknown[]][]} The calls that change one setting, and its first value. */
const GL_SETTINGS = [
  ["blendFunc blendFuncSeparate", [GL.ONE, GL.ZERO, GL.ONE, GL.ZERO]],
  ["blendEquation blendEquationSeparate", [GL.FUNC_ADD, GL.FUNC_ADD]],
  ["blendColor", [0, 0, 0, 0]], ["clearColor", [0, 0, 0, 0]], ["clearDepth", [1]], ["clearStencil", [0]],
  ["colorMask", [true, true, true, true]], ["depthMask", [true]], ["depthFunc", [GL.LESS]], ["depthRange", [0, 1]],
  ["cullFace", [GL.BACK]], ["frontFace", [GL.CCW]], ["polygonOffset", [0, 0]],
  ["stencilFunc", [GL.ALWAYS, 0, 255]], ["stencilOp", [GL.KEEP, GL.KEEP, GL.KEEP]], ["stencilMask", [255]],
];
for (const [names, values] of GL_SETTINGS) {
  afterGL(names, (context, call) =>
    recordSetting(context, settingIn(context.settings, names), call, () => ({ ...call, values })));
}

const CONSTANT_ATTRIBUTES = [1, 2, 3, 4].flatMap((size) => [`vertexAttrib${size}f`, `vertexAttrib${size}fv`]).join(" ");
for (const names of ["stencilFuncSeparate", "stencilOpSeparate", "stencilMaskSeparate", "bindSampler", CONSTANT_ATTRIBUTES]) {
  afterGL(names, (context, call) => {
    copyArrays(call);
    recordSetting(context, settingIn(context.settings, names + call.values[0]), call);
  });
}

for (const name of ["enable", "disable"]) {
  afterGL(name, (context, call) => {
    const [feature] = call.values;
    recordSetting(context, settingIn(context.settings, feature), call, () => ({ ...call, method: context.gl.disable }));
    context.enabled[name === "enable" ? "add" : "delete"](feature);
  });
}

/** @type {(context: GLContext, call: GLCall, change: Partial<GLSelection>) => void} */
function recordSelection(context, call, change) {
  currentFrame(context, call).calls.push(call);
  context.selection = { ...context.selection, ...change };
}

afterGL("useProgram", (context, call) => recordSelection(context, call, { program: call.values[0] }));
afterGL("bindVertexArray", (context, call) => {
  context.bindVertexArray = call;
  recordSelection(context, call, { vertexArray: call.values[0] });
});

/** @type {WeakMap<object, Map<unknown, GLSetting>>} */
const vertexSettings = new WeakMap();
/** @type {(context: GLContext, key: string) => GLSetting} */
const vertexSetting = (context, key) =>
  settingIn(getOrMake(vertexSettings, context.selection.vertexArray ?? context, () => new Map()), key);

afterGL("vertexAttribPointer vertexAttribIPointer", (context, call) =>
  recordSetting(context, vertexSetting(context, `pointer${call.values[0]}`), call));
afterGL("vertexAttribDivisor", (context, call) =>
  recordSetting(context, vertexSetting(context, `divisor${call.values[0]}`), call, () => ({ ...call, values: [call.values[0], 0] })));
afterGL("enableVertexAttribArray disableVertexAttribArray", (context, call) =>
  recordSetting(context, vertexSetting(context, `enabled${call.values[0]}`), call, () => ({ ...call, method: context.gl.disableVertexAttribArray })));

afterGL("bindBuffer", (context, call) => {
  const [target, buffer] = call.values;
  if (target === GL.ELEMENT_ARRAY_BUFFER) recordSetting(context, vertexSetting(context, "elements"), call);
  if (target === GL.ARRAY_BUFFER) recordSelection(context, call, { arrayBuffer: buffer });
  if (target === GL.UNIFORM_BUFFER) recordSelection(context, call, { uniformBuffer: buffer });
});
afterGL("bindBufferBase bindBufferRange", (context, call) => {
  const [target, index, uniformBuffer] = call.values;
  if (target !== GL.UNIFORM_BUFFER) return;
  recordSetting(context, settingIn(context.settings, `block${index}`), call);
  context.selection = { ...context.selection, uniformBuffer };
});

/** @type {(context: GLContext, target: number) => WebGLBuffer | null} Of those that draws read. */
function boundBuffer(context, target) {
  if (target === GL.ELEMENT_ARRAY_BUFFER) return vertexSetting(context, "elements").call?.values[1];
  if (target === GL.UNIFORM_BUFFER) return context.selection.uniformBuffer;
  return target === GL.ARRAY_BUFFER ? context.selection.arrayBuffer : null;
}

/** @param {GLCall} call `bufferData` or `bufferSubData`, which may take a small part of a large array. */
function copyUpload(call) {
  const at = call.values.slice(0, 3).findIndex((value) => typeof value === "object");
  const [data, from = 0, length] = [call.values[at], ...call.values.slice(3)];
  if (data?.slice) call.values = call.values.slice(0, 3).with(at, data.slice(from, length ? from + length : undefined));
}

/** @type {(context: GLContext, selection: GLSelection) => void} */
function selectGL({ gl, bindVertexArray }, { program, vertexArray, arrayBuffer, uniformBuffer }) {
  gl.useProgram(program);
  if (bindVertexArray) runGL({ ...bindVertexArray, values: [vertexArray] });
  gl.bindBuffer(GL.ARRAY_BUFFER, arrayBuffer);
  if (gl instanceof GL) gl.bindBuffer(GL.UNIFORM_BUFFER, uniformBuffer);
}

/**
 * Goes back to the start of `first`, and runs every call since, leaving the draws to `draw`.
 * @type {(context: GLContext, first: GLFrame, draw: (draw: GLDraw, frame: GLFrame) => void) => void}
 */
function replayFrom(context, first, draw) {
  const frames = context.frames.slice(context.frames.indexOf(first));
  withOwnCalls(context, () => {
    sendUniforms(context);
    let selection;
    for (const call of frames.flatMap(({ undo }) => undo).reverse()) {
      if (call.selection !== selection) selectGL(context, (selection = call.selection));
      runGL(call);
    }
    selectGL(context, first.selection);
    for (const frame of frames) {
      for (const call of frame.calls) {
        if ("target" in call) draw(call, frame);
        else runGL(call);
      }
    }
  });
}
