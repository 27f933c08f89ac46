// Follows what WebGL draws on: textures, renderbuffers, framebuffers and the screen.

/**
 * @typedef {object} GLSurface The colour, depth or stencil of an image, or of one face of a cube.
 * @property {GLImage} image
 * @property {number} bit Its bit in a call to `clear`.
 * @property {GLFrame | null} frame The frame that holds the draws which it still lacks.
 * @property {number} frames In how many frames it was drawn on.
 * @property {number} drawnAt
 * @property {number} neededAt When it was last read back, or used by a later frame.
 *
 * @typedef {{ unit: number, target: number, image: GLImage | null }} GLSample
 */

/** A texture or a renderbuffer. */
class GLImage {
  width = 0;
  height = 0;
  /** @type {number} */
  target = GL.RENDERBUFFER;
  /** @type {Map<number, (width: number, height: number) => void>} How to make each face at another size. */
  allocations = new Map();
  /** @type {Map<number, GLCall>} */
  parameters = new Map();
  /** @type {Map<string, GLSurface>} */
  surfaces = new Map();
  /** @type {Map<number, object>} Smaller copies, by how many times smaller. */
  drafts = new Map();

  /** @param {object | null} object Null for the screen. */
  constructor(object) {
    this.object = object;
  }
}

/** A framebuffer. */
class GLTarget {
  /** @type {Map<number, { image: GLImage, face: number, level: number }>} */
  attachments = new Map();
  /** @type {GLSurface[]} */
  surfaces = [];
  /** @type {GLCall | undefined} */
  drawBuffers;
  /** @type {Map<number, WebGLFramebuffer>} */
  drafts = new Map();

  /** @param {WebGLFramebuffer | null} object Null for the screen. */
  constructor(object) {
    this.object = object;
  }

  get size() {
    return this.surfaces[0]?.image ?? { width: 0, height: 0 };
  }

  /** Whether a smaller copy can be made of it. */
  get shrinks() {
    for (const { image, level } of this.attachments.values()) if (level || !image.allocations.size) return false;
    return true;
  }

  /** @type {(point: number, image: GLImage | null, face: number, level: number) => void} */
  attach(point, image, face, level) {
    if (image) this.attachments.set(point, { image, face, level });
    else this.attachments.delete(point);
    this.drafts.clear();
    this.surfaces = [...this.attachments].flatMap(([at, { image, face }]) =>
      (ATTACHMENT_BITS.get(at) ?? [GL.COLOR_BUFFER_BIT]).map((bit) =>
        getOrMake(image.surfaces, `${face} ${bit}`, () => ({ image, bit, frame: null, frames: 0, drawnAt: -1, neededAt: -Infinity }))));
  }
}

/** @type {Map<number, number[]>} */
const ATTACHMENT_BITS = new Map();
ATTACHMENT_BITS.set(GL.DEPTH_ATTACHMENT, [GL.DEPTH_BUFFER_BIT]).set(GL.STENCIL_ATTACHMENT, [GL.STENCIL_BUFFER_BIT]);
ATTACHMENT_BITS.set(GL.DEPTH_STENCIL_ATTACHMENT, [GL.DEPTH_BUFFER_BIT, GL.STENCIL_BUFFER_BIT]);

/** @type {WeakMap<object, GLImage>} */
const glImages = new WeakMap();
/** @type {WeakMap<WebGLFramebuffer, GLTarget>} */
const glTargets = new WeakMap();

/** @param {object} object */
const imageOf = (object) => glImages.get(object) ?? getOrMake(glImages, object, () => new GLImage(object));
/** @type {(unit: number, target: number) => number} */
const textureKey = (unit, target) => unit << 16 | target;
/** @type {(context: GLContext, binding: number) => GLTarget} */
const boundTarget = (context, binding) => (binding === GL.READ_FRAMEBUFFER ? context.readTarget : context.drawTarget);

/** @type {(context: GLContext, face: number) => GLImage | null} */
function boundTexture({ textures, unit }, face) {
  const ofCube = face >= GL.TEXTURE_CUBE_MAP_POSITIVE_X && face <= GL.TEXTURE_CUBE_MAP_NEGATIVE_Z;
  const texture = textures.get(textureKey(unit, ofCube ? GL.TEXTURE_CUBE_MAP : face));
  return texture ? imageOf(texture) : null;
}

/** @param {WebGL2RenderingContext} gl */
function screenTarget(gl) {
  const [screen, colour, depth] = [new GLTarget(null), new GLImage(null), new GLImage(null)];
  colour.target = GL.TEXTURE_2D;
  colour.allocations.set(0, (width, height) => gl.texImage2D(GL.TEXTURE_2D, 0, GL.RGBA, width, height, 0, GL.RGBA, GL.UNSIGNED_BYTE, null));
  depth.allocations.set(0, (width, height) => gl.renderbufferStorage(GL.RENDERBUFFER, GL.DEPTH_STENCIL, width, height));
  for (const image of [colour, depth]) Object.assign(image, { width: gl.drawingBufferWidth, height: gl.drawingBufferHeight });
  screen.attach(GL.COLOR_ATTACHMENT0, colour, GL.TEXTURE_2D, 0);
  const attributes = gl.getContextAttributes();
  if (attributes?.depth || attributes?.stencil) screen.attach(GL.DEPTH_STENCIL_ATTACHMENT, depth, GL.RENDERBUFFER, 0);
  return screen;
}

afterGL("viewport", (context, { values }) => void (context.viewport = values));
afterGL("scissor", (context, { values }) => void (context.scissor = values));
afterGL("activeTexture", (context, { values }) => void (context.unit = values[0] - GL.TEXTURE0));
afterGL("bindTexture", (context, { values: [target, texture] }) => {
  context.textures.set(textureKey(context.unit, target), texture);
  if (texture) imageOf(texture).target = target;
});
afterGL("texParameteri texParameterf", (context, call) =>
  void boundTexture(context, call.values[0])?.parameters.set(call.values[1], call));
afterGL("drawBuffers", ({ drawTarget }, call) => {
  copyArrays(call);
  if (drawTarget.object) drawTarget.drawBuffers = call;
});

afterGL("bindFramebuffer", (context, { values: [binding, object] }) => {
  const target = object ? getOrMake(glTargets, object, () => new GLTarget(object)) : context.screen;
  if (binding !== GL.READ_FRAMEBUFFER) context.drawTarget = target;
  if (binding !== GL.DRAW_FRAMEBUFFER) context.readTarget = target;
});

/** @type {[string, (values: any[]) => [object | null, number, number]][]} */
const ATTACHING_CALLS = [
  ["framebufferTexture2D", ([, , face, texture, level]) => [texture, face, level]],
  ["framebufferRenderbuffer", ([, , face, buffer]) => [buffer, face, 0]],
  ["framebufferTextureLayer", ([, , texture, level, layer]) => [texture, layer, level]],
];
for (const [name, read] of ATTACHING_CALLS) {
  hookGL(name, (context, call) => {
    const [[binding, point], [object, face, level]] = [call.values, read(call.values)];
    const target = boundTarget(context, binding);
    const old = target.attachments.get(point);
    const changes = target.object && !(old?.image.object === object && old.face === face && old.level === level);
    if (changes && target.surfaces.some((surface) => isWritten(context, surface))) catchUp(context);
    runGL(call);
    if (!changes) return;
    target.attach(point, object ? imageOf(object) : null, face, level);
  });
}

/** @type {(context: GLContext, image: GLImage, face: number, size: number[], allocate?: (width: number, height: number) => void) => void} */
function noteAllocation(context, image, face, [width, height], allocate) {
  dropDrafts(context, image);
  Object.assign(image, { width, height });
  if (allocate) image.allocations.set(face, allocate);
  else image.allocations.clear();
}

/** @type {(names: string, note?: (context: GLContext, image: GLImage, values: any[]) => void) => void} */
function hookTextureChange(names, note) {
  hookGL(names, (context, call) => {
    const image = boundTexture(context, call.values[0]);
    if (names.startsWith("copy")) beforeReading(context, context.readTarget.surfaces);
    if (image) beforeChanging(context, image);
    beforeCopying(call.values.at(-1));
    runGL(call);
    if (image) note?.(context, image, call.values);
  });
}

hookTextureChange("texSubImage2D texImage3D texSubImage3D compressedTexImage2D compressedTexSubImage2D generateMipmap");
hookTextureChange("copyTexImage2D copyTexSubImage2D copyTexSubImage3D");
hookTextureChange("texImage2D", (context, image, [face, level, stored, ...rest]) => {
  const [width, height, , format, type] = rest;
  /** @type {(width: number, height: number) => void} */
  const allocate = (wide, high) => context.gl.texImage2D(face, 0, stored, wide, high, 0, format, type, null);
  if (!level) noteAllocation(context, image, face, [width, height], rest.length > 3 ? allocate : undefined);
});
hookTextureChange("texStorage2D", (context, image, [face, , stored, ...size]) =>
  noteAllocation(context, image, face, size, (width, height) => context.gl.texStorage2D(face, 1, stored, width, height)));

hookGL("renderbufferStorage renderbufferStorageMultisample", (context, call) => {
  const { gl } = context;
  const [stored, ...size] = call.values.slice(-3);
  const image = imageOf(gl.getParameter(GL.RENDERBUFFER_BINDING) ?? {});
  beforeChanging(context, image);
  runGL(call);
  noteAllocation(context, image, 0, size, (width, height) => gl.renderbufferStorage(GL.RENDERBUFFER, stored, width, height));
});

/** @type {(context: GLContext, work: () => void) => void} Then binds again what the game had bound. */
function withOwnCalls(context, work) {
  const { gl, viewport: [x, y, width, height], scissor: [left, bottom, wide, high] } = context;
  const renderbuffer = gl.getParameter(GL.RENDERBUFFER_BINDING);
  context.replaying = true;
  try {
    work();
    gl.bindFramebuffer(GL.FRAMEBUFFER, context.drawTarget.object);
    if (gl instanceof GL) gl.bindFramebuffer(GL.READ_FRAMEBUFFER, context.readTarget.object);
    gl.bindRenderbuffer(GL.RENDERBUFFER, renderbuffer);
    gl.viewport(x, y, width, height);
    gl.scissor(left, bottom, wide, high);
    for (const [key, texture] of context.textures) {
      gl.activeTexture(GL.TEXTURE0 + (key >> 16));
      gl.bindTexture(key & 0xffff, texture);
    }
    gl.activeTexture(GL.TEXTURE0 + context.unit);
  } finally {
    context.replaying = false;
  }
}

/** @type {(context: GLContext, unit: number, target: number, texture: object | null) => void} In `withOwnCalls`. */
function borrowUnit({ gl, textures }, unit, target, texture) {
  if (!textures.has(textureKey(unit, target))) textures.set(textureKey(unit, target), null);
  gl.activeTexture(GL.TEXTURE0 + unit);
  gl.bindTexture(target, texture);
}
